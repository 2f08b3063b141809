//! The forward pass.

use super::{ChangePrior, Noisy, StepModel};
use crate::solve::likelihood::{NORMAL_PEAK, Score, exp_of_negative, outlier_density};

/// Starts are merged and dropped once in this many steps.
const TIDY_EVERY: usize = 4;
const NEGLIGIBLE: f64 = 1e-9;
/// The learnt rate of changes has a beta prior worth this many changes.
const PRIOR_CHANGES: f64 = 0.7;
/// Levels follow Student's t with 7 degrees of freedom, whose density peaks at this.
const LEVEL_PEAK: f64 = 0.384_991_450_832_267_3;

/// One belief for each live start, oldest first, as parallel arrays so that updates vectorise.
/// Belief 0 is that the level is exactly zero, whenever that began.
#[derive(Clone, Default)]
pub(super) struct Beliefs {
    pub weight: Vec<f64>,
    pub mean: Vec<f64>,
    pub variance: Vec<f64>,
    /// The expected number of changes so far.
    changes: Vec<f64>,
    start: Vec<u32>,
}

impl Beliefs {
    fn push(&mut self, weight: f64, mean: f64, variance: f64, changes: f64, start: usize) {
        self.weight.push(weight);
        self.mean.push(mean);
        self.variance.push(variance);
        self.changes.push(changes);
        self.start.push(start as u32);
    }

    fn truncate(&mut self, len: usize) {
        for column in [&mut self.weight, &mut self.mean, &mut self.variance, &mut self.changes] {
            column.truncate(len);
        }
        self.start.truncate(len);
    }
}

/// The chance of a change is `floor + slope × changes so far`.
#[derive(Clone, Copy)]
struct Hazard {
    floor: f64,
    slope: f64,
}

#[derive(Clone)]
pub(super) struct Filter<'a> {
    pub model: &'a StepModel<'a>,
    data: Noisy<'a>,
    pub beliefs: Beliefs,
    pub score: Score,
    /// Of belief 0 after the last step, the share that has only just begun.
    pub just_zero: f64,
    /// If the last step ended in tidying: where each belief went, and with what weight.
    pub moves: Vec<(u32, f64)>,
    expected: f64,
    squares: Vec<f64>,
    trusted: Vec<f64>,
}

impl<'a> Filter<'a> {
    pub fn new(model: &'a StepModel<'a>, data: Noisy<'a>) -> Self {
        let mut beliefs = Beliefs::default();
        beliefs.push(model.at_zero, 0.0, 0.0, 0.0, 0);
        // The first segment, before any value is seen. It lives on through a gap or an outlier.
        beliefs.push(1.0 - model.at_zero, 0.0, model.spread, 0.0, 0);
        let (squares, trusted, moves) = Default::default();
        Self {
            model,
            data,
            beliefs,
            score: Score::EMPTY,
            just_zero: 0.0,
            moves,
            expected: 0.0,
            squares,
            trusted,
        }
    }

    fn hazard(&self, position: usize) -> Hazard {
        match self.model.changes {
            _ if position == 0 => Hazard { floor: 0.0, slope: 0.0 },
            ChangePrior::Known(chances) => Hazard { floor: chances[position], slope: 0.0 },
            ChangePrior::About(count) => {
                let slope = 1.0 / (position as f64 + 2.0 + PRIOR_CHANGES * self.data.y.len() as f64 / count);
                Hazard { floor: PRIOR_CHANGES * slope, slope }
            }
        }
    }

    /// For each belief, the chance that it holds and that its segment ends before `position`.
    pub fn endings(&self, position: usize) -> impl Iterator<Item = f64> + '_ {
        let Hazard { floor, slope } = if position < self.data.y.len() {
            self.hazard(position)
        } else {
            Hazard { floor: 1.0, slope: 0.0 }
        };
        self.beliefs
            .weight
            .iter()
            .zip(&self.beliefs.changes)
            .map(move |(weight, changes)| weight * (floor + slope * changes))
    }

    pub fn step(&mut self, position: usize) {
        let (hazard, at_zero) = (self.hazard(position), self.model.at_zero);
        let Beliefs { weight, changes, .. } = &mut self.beliefs;
        let from_zero = weight[0] * (hazard.floor + hazard.slope * changes[0]);
        let (mut ended, mut counted) = (0.0, 0.0);
        for (weight, changes) in weight.iter_mut().zip(changes.iter()) {
            let ending = *weight * (hazard.floor + hazard.slope * changes);
            *weight -= ending;
            ended += ending;
            counted += ending * changes;
        }
        let changes = 1.0 + counted / (ended + f64::MIN_POSITIVE);
        let to_zero = at_zero * (ended - from_zero).max(0.0);
        let mut newcomer = (ended - to_zero, 0.0, self.model.spread);
        let mut entering = to_zero;

        let y = self.data.y[position];
        if !y.is_nan() {
            self.observe(y, self.data.variance[position], &mut newcomer, &mut entering);
        }
        let beliefs = &mut self.beliefs;
        beliefs.weight[0] += entering;
        self.just_zero = entering / (beliefs.weight[0] + f64::MIN_POSITIVE);
        beliefs.changes[0] += self.just_zero * (changes - beliefs.changes[0]);
        beliefs.push(newcomer.0, newcomer.1, newcomer.2, changes, position);
        self.moves.clear();
        if let Some(resolution) = self.model.resolution.filter(|_| position % TIDY_EVERY == TIDY_EVERY - 1) {
            self.tidy(position, resolution);
        }
    }

    /// Weighs every belief by how well it foresaw `y`, and moves it towards `y` unless that is an outlier.
    fn observe(&mut self, y: f64, noise: f64, newcomer: &mut (f64, f64, f64), entering: &mut f64) {
        let odd = outlier_density(y - self.expected, noise, self.model.outliers);

        let Beliefs { weight, mean, variance, .. } = &mut self.beliefs;
        let count = weight.len();
        self.squares.resize(count, 0.0);
        self.trusted.resize(count, 0.0);
        let (weight, mean, variance) = (&mut weight[..count], &mut mean[..count], &mut variance[..count]);
        let (squares, trusted) = (&mut self.squares[..count], &mut self.trusted[..count]);
        for k in 0..count {
            let precision = 1.0 / (variance[k] + noise);
            let error = y - mean[k];
            let square = error * error * precision;
            let density = NORMAL_PEAK * precision.sqrt() * exp_of_negative(-0.5 * square);
            let trust = density / (density + odd);
            let pull = variance[k] * precision;
            trusted[k] = weight[k] * density;
            squares[k] = trusted[k] * square;
            weight[k] *= density + odd;
            mean[k] += trust * pull * error;
            variance[k] += trust * pull * ((1.0 - trust) * pull * error * error - variance[k]);
        }

        let reach = self.model.spread + noise;
        let tail = 1.0 + y * y / (7.0 * reach);
        let spread = self.model.spread * (7.0 / 8.0) * tail;
        let pull = spread / (spread + noise);
        *newcomer = (newcomer.0 * LEVEL_PEAK / (reach.sqrt() * tail.powi(4)), pull * y, pull * noise);
        *entering *= NORMAL_PEAK / noise.sqrt() * exp_of_negative(-0.5 * y * y / noise);

        let (mut total, mut inlying, mut squared, mut level) =
            (newcomer.0 + *entering, 0.0, 0.0, newcomer.0 * newcomer.1);
        for k in 0..count {
            total += weight[k];
            inlying += trusted[k];
            squared += squares[k];
            level += weight[k] * mean[k];
        }
        let scale = 1.0 / total;
        weight.iter_mut().chain([&mut newcomer.0, entering]).for_each(|weight| *weight *= scale);
        self.score.add(total, squared * scale, inlying * scale);
        self.expected = level * scale;
    }

    /// A start stands for the block that begins there and is as long as its lowest set bit. Once it is
    /// `resolution` such lengths old, it joins the block before it.
    fn tidy(&mut self, position: usize, resolution: usize) {
        let Beliefs { weight, mean, variance, changes, start } = &mut self.beliefs;
        self.moves.push((0, weight[0]));
        let mut last = 0;
        for k in 1..weight.len() {
            let own = weight[k];
            if own < NEGLIGIBLE {
                self.moves.push((0, 0.0));
                continue;
            }
            let mut block = start[k] as usize;
            while block > 0 && (position - block) >> block.trailing_zeros() >= resolution {
                block &= block - 1;
            }
            if last > 0 && start[last] as usize >= block {
                weight[last] += own;
                let (share, gap) = (own / weight[last], mean[k] - mean[last]);
                mean[last] += share * gap;
                variance[last] += share * (variance[k] - variance[last] + (1.0 - share) * gap * gap);
                changes[last] += share * (changes[k] - changes[last]);
            } else {
                last += 1;
                (weight[last], mean[last], variance[last], changes[last]) =
                    (own, mean[k], variance[k], changes[k]);
                start[last] = block as u32;
            }
            self.moves.push((last as u32, own));
        }
        self.beliefs.truncate(last + 1);
    }
}
