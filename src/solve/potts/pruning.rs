//! The l0 fit by dynamic programming with functional pruning.
//!
//! The best cost so far, as a function of the last segment's level, is a few pieces of parabolas.
//! A segment start that owns no piece can never be optimal, so it is dropped. That leaves about
//! `log n` starts alive, with or without changes in the data.

use crate::solve::points::{Points, Run};
use crate::solve::{Moments, larger, smaller};

/// Joining points rounds their sum of squares. At a price that equals it, the flat fit should still win the tie.
const ROUNDING: f64 = 1e-13;
const BETWEEN_REPORTS: usize = 2048;

/// Up to level `upper`, from where the piece before ends, the best last segment begins at `start`.
#[derive(Clone, Copy)]
struct Piece {
    upper: f64,
    start: usize,
    /// The segment's points. `squares` includes the cost of all that comes before it.
    segment: Moments,
}

pub(super) fn solve(
    points: Points,
    price: f64,
    min_length: usize,
    progress: &mut dyn FnMut(f64),
) -> Vec<Run> {
    let (whole, mut end) = (points.moments(), points.len());
    if price >= whole.squares * (1.0 - ROUNDING) || end / 2 < min_length {
        return vec![Run { end, level: whole.mean }];
    }
    let (last_start, mut runs) = (last_starts(points, price, min_length, progress), Vec::new());
    while end > 0 {
        runs.push(Run { end, level: points.part(last_start[end]..end).moments().mean });
        end = last_start[end];
    }
    runs.reverse();
    runs
}

/// For each prefix, where the last segment of its best fit starts.
///
/// With a minimum length the pieces lag that far behind, and the points between are added on top.
fn last_starts(points: Points, price: f64, min_length: usize, progress: &mut dyn FnMut(f64)) -> Vec<usize> {
    let count = points.len();
    let (lowest, highest) = points.bounds;
    let windows = if min_length > 1 { windows(points, min_length) } else { Vec::new() };
    let mut best = vec![(f64::INFINITY, 0); count + 1];
    let mut pieces = vec![Piece { upper: highest, start: 0, segment: Moments::default() }];
    let (mut alive, mut next) = (1, Vec::new());
    for (i, (y, w)) in points.pairs().enumerate().take(count + 1 - min_length) {
        if (i + 1).is_multiple_of(BETWEEN_REPORTS) {
            progress(i as f64 / count as f64);
        }
        if next.len() <= 2 * alive {
            next.resize(4 * alive, pieces[0]);
        }
        let (room, window) = (&mut next[..], windows.get(i));
        let opening = best[i].0 + price;
        let opened = Moments { weight: w, mean: y, squares: opening };
        let mut cheapest = (opening + window.map_or(0.0, |window| window.squares), i);
        // Levels up to `covered` have their piece. Those passed over go to the segment that opens here.
        let (mut lower, mut covered, mut kept) = (lowest, lowest, 0);
        for piece in &pieces[..alive] {
            let (from, to) = piece.levels_below(opening, std::mem::replace(&mut lower, piece.upper));
            if from < to {
                if from > covered {
                    room[kept] = Piece { upper: from, start: i, segment: opened };
                    kept += 1;
                }
                let segment = piece.segment.with(y, w);
                let cost = window.map_or(segment, |&window| piece.segment.joined(window)).squares;
                if cost <= cheapest.0 {
                    cheapest = (cost, piece.start);
                }
                room[kept] = Piece { upper: to, start: piece.start, segment };
                (covered, kept) = (to, kept + 1);
            }
        }
        room[kept] = Piece { upper: highest, start: i, segment: opened };
        alive = kept + usize::from(covered < highest);
        best[i + min_length] = cheapest;
        std::mem::swap(&mut pieces, &mut next);
    }
    best.into_iter().map(|(_, start)| start).collect()
}

impl Piece {
    /// Its levels, which begin at `lower`, at which it costs less than `limit`.
    #[inline]
    fn levels_below(&self, limit: f64, lower: f64) -> (f64, f64) {
        let Moments { weight, mean, squares } = self.segment;
        let (room, farthest) = (limit - squares, larger(mean - lower, self.upper - mean));
        if weight * farthest * farthest < room {
            return (lower, self.upper);
        }
        let reach = (larger(room, 0.0) / weight).sqrt();
        (larger(mean - reach, lower), smaller(mean + reach, self.upper))
    }
}

/// The moments of every `length` points in a row, in linear time and without subtraction:
/// each window is the tail of one block joined to the head of the next.
fn windows(points: Points, length: usize) -> Vec<Moments> {
    let count = points.len();
    let mut windows = vec![Moments::default(); count];
    let mut tail = Moments::default();
    for (i, (y, w)) in points.pairs().enumerate().rev() {
        tail = if (i + 1).is_multiple_of(length) { Moments::default() } else { tail }.with(y, w);
        windows[i] = tail;
    }
    let mut head = Moments::default();
    for (i, (y, w)) in points.pairs().enumerate().skip(length) {
        head = if i.is_multiple_of(length) { Moments::default() } else { head }.with(y, w);
        if !(i + 1).is_multiple_of(length) {
            windows[i + 1 - length] = windows[i + 1 - length].joined(head);
        }
    }
    windows
}
