//! The l0 fit, by dynamic programming with functional pruning.
//!
//! The best cost so far, as a function of the last segment's level, is a few pieces of parabolas.
//! A segment start that owns no piece can never be optimal, so it is dropped. That leaves about
//! `log n` starts alive, with or without changes in the data.

use super::Moments;
use super::observed::{Points, Run};

/// Up to level `upper`, from where the piece before ends, the best last segment begins at `start`.
#[derive(Clone, Copy)]
struct Piece {
    upper: f64,
    start: usize,
    /// The segment's points. `squares` includes the cost of all that comes before it.
    segment: Moments,
}

/// Minimises `Σ w (y − θ)² + price · changes`, with at least `min_length` points in a segment.
pub(super) fn solve(points: &Points, price: f64, min_length: usize) -> Vec<Run> {
    let count = points.len();
    let whole = points.moments(0, count);
    if price >= whole.squares || count / 2 < min_length {
        return vec![Run { end: count, level: whole.mean }];
    }
    if price == 0.0 && min_length == 1 {
        return points.y.iter().enumerate().map(|(i, &level)| Run { end: i + 1, level }).collect();
    }
    let last_start = last_starts(points, price, min_length);
    let mut runs = Vec::new();
    let mut end = count;
    while end > 0 {
        let start = last_start[end];
        runs.push(Run { end, level: points.moments(start, end).mean });
        end = start;
    }
    runs.reverse();
    runs
}

/// For each prefix, where the last segment of its best fit starts.
///
/// With a minimum length the pieces lag that far behind, and the points between are added on top.
fn last_starts(points: &Points, price: f64, min_length: usize) -> Vec<usize> {
    let count = points.len();
    let (lowest, highest) = points.bounds;
    let windows = if min_length > 1 { windows(points, min_length) } else { Vec::new() };
    let mut best = vec![f64::INFINITY; count + 1];
    let mut last_start = vec![0; count + 1];
    let mut pieces = vec![Piece { upper: highest, start: 0, segment: Moments::default() }];
    let mut spare = Vec::new();
    for (i, (y, w)) in points.pairs().enumerate().take(count + 1 - min_length) {
        if best[i].is_finite() {
            let opening = Moments { weight: 0.0, mean: y, squares: best[i] + price };
            cap(&pieces, lowest, i, opening, &mut spare);
            std::mem::swap(&mut pieces, &mut spare);
        }
        let mut cheapest = (f64::INFINITY, 0);
        for piece in &mut pieces {
            let grown = piece.segment.with(y, w);
            let cost = windows.get(i).map_or(grown, |&window| piece.segment.joined(window)).squares;
            if cost < cheapest.0 {
                cheapest = (cost, piece.start);
            }
            piece.segment = grown;
        }
        (best[i + min_length], last_start[i + min_length]) = cheapest;
    }
    last_start
}

/// Hands every level at which `pieces` cost more than `opening` to a new segment from `start`.
#[inline]
fn cap(pieces: &[Piece], lowest: f64, start: usize, opening: Moments, capped: &mut Vec<Piece>) {
    let open_up_to = |capped: &mut Vec<Piece>, upper: f64| match capped.last_mut() {
        Some(last) if last.start == start => last.upper = upper,
        _ => capped.push(Piece { upper, start, segment: opening }),
    };
    capped.clear();
    let mut lower = lowest;
    for piece in pieces {
        let Moments { weight, mean, squares } = piece.segment;
        let room = opening.squares - squares;
        let (below, above) = (mean - lower, piece.upper - mean);
        if weight * below * below < room && weight * above * above < room {
            capped.push(*piece);
        } else {
            let reach = (room / weight).sqrt();
            let (from, to) = (lower.max(mean - reach), piece.upper.min(mean + reach));
            if room > 0.0 && from < to {
                if from > lower {
                    open_up_to(capped, from);
                }
                capped.push(Piece { upper: to, ..*piece });
                if to < piece.upper {
                    open_up_to(capped, piece.upper);
                }
            } else {
                open_up_to(capped, piece.upper);
            }
        }
        lower = piece.upper;
    }
}

/// The moments of every `length` points in a row, in linear time and without subtraction:
/// each window is the tail of one block joined to the head of the next.
fn windows(points: &Points, length: usize) -> Vec<Moments> {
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
