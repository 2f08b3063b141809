//! The backward pass.
//!
//! What follows a change says nothing of what went before it. So, given that a segment ends at some
//! position, the forward pass's beliefs there are already final.

use super::Posterior;
use super::filter::Filter;

/// The forward pass is recorded this many steps at a time, and replayed for each such block,
/// so that memory does not grow with the number of live starts.
const BLOCK: usize = 2048;

/// A belief's final probability, and its level's first two moments times that.
type Mass = [f64; 3];

#[derive(Default)]
struct Recording {
    /// For each step: where its beliefs and its moves begin, and the filter's `just_zero`.
    steps: Vec<(usize, usize, f64)>,
    /// Each belief's chance of ending after the step, with its level's mean and mean square.
    endings: Vec<Mass>,
    moves: Vec<(u32, f64)>,
}

impl Recording {
    fn replay(&mut self, mut filter: Filter, positions: std::ops::Range<usize>) {
        self.steps.clear();
        self.endings.clear();
        self.moves.clear();
        for position in positions {
            filter.step(position);
            self.steps.push((self.endings.len(), self.moves.len(), filter.just_zero));
            let beliefs = &filter.beliefs;
            let levels = beliefs.mean.iter().zip(&beliefs.variance);
            self.endings.extend(
                filter
                    .endings(position + 1)
                    .zip(levels)
                    .map(|(chance, (mean, variance))| [chance, *mean, mean * mean + variance]),
            );
            let share =
                |&(to, weight): &(u32, f64)| (to, weight / (beliefs.weight[to as usize] + f64::MIN_POSITIVE));
            self.moves.extend(filter.moves.iter().map(share));
        }
    }
}

pub(super) fn smooth(mut filter: Filter, len: usize) -> Posterior {
    let at_zero = filter.model.at_zero;
    let mut checkpoints = vec![filter.clone()];
    for position in 0..len.saturating_sub(1) / BLOCK * BLOCK {
        filter.step(position);
        if (position + 1).is_multiple_of(BLOCK) {
            checkpoints.push(filter.clone());
        }
    }
    let (mut posterior, mut recording) = (Posterior::zeros(len), Recording::default());
    let (mut masses, mut spare): (Vec<Mass>, Vec<Mass>) = Default::default();
    // The probabilities that a free level, or a level of zero, begins at the next position.
    let (mut begins_free, mut begins_zero) = (1.0, 0.0);
    for (block, checkpoint) in checkpoints.into_iter().enumerate().rev() {
        let positions = block * BLOCK..len.min((block + 1) * BLOCK);
        recording.replay(checkpoint, positions.clone());
        for (position, &(first_belief, first_move, just_zero)) in positions.zip(&recording.steps).rev() {
            let endings = &recording.endings[first_belief..];
            masses.resize(endings.len(), Mass::default());
            let free_share = if position + 1 == len { 1.0 } else { 1.0 - at_zero };
            let of_free: f64 = endings[1..].iter().map(|ending| ending[0]).sum();
            let per_free = begins_free / (endings[0][0] + free_share * of_free + f64::MIN_POSITIVE);
            let per_ending = free_share * per_free + begins_zero / (of_free + f64::MIN_POSITIVE);
            masses[0][0] += per_free * endings[0][0];
            let mut total = masses[0];
            for (mass, &[chance, mean, square]) in masses[1..].iter_mut().zip(&endings[1..]) {
                let ends = per_ending * chance;
                *mass = [mass[0] + ends, mass[1] + ends * mean, mass[2] + ends * square];
                total = [total[0] + mass[0], total[1] + mass[1], total[2] + mass[2]];
            }
            let mean = total[1] / total[0];
            (posterior.mean[position], posterior.variance[position]) =
                (mean, (total[2] / total[0] - mean * mean).max(0.0));
            posterior.at_zero[position] = masses[0][0];

            if first_move < recording.moves.len() {
                spare.clear();
                spare.extend(
                    recording.moves[first_move..]
                        .iter()
                        .map(|&(to, share)| masses[to as usize].map(|part| share * part)),
                );
                std::mem::swap(&mut masses, &mut spare);
            }
            begins_free = masses.pop().map_or(0.0, |newcomer| newcomer[0]);
            begins_zero = just_zero * masses[0][0];
            masses[0][0] -= begins_zero;
            posterior.change[position] = (begins_free + begins_zero).min(1.0);
            recording.endings.truncate(first_belief);
            recording.moves.truncate(first_move);
        }
    }
    posterior
}
