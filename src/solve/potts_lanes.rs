//! The l0 fit at several low prices at once.
//!
//! At a low price segments are short, so the plain recursion over recent starts is quick, and
//! every price can share each segment's cost. A start is dropped by the rule of PELT.

use wide::f64x2;

use super::observed::{Points, Run};

const LANES: usize = 8;
/// With more starts alive than this, on average, one functional pruning for each price is quicker.
const MOST_STARTS: usize = 120;

type Costs = [f64x2; LANES / 2];

/// The fit at each price, unless segments prove too long for this to pay.
pub(super) fn solve<'a>(
    points: &'a Points,
    prices: &[f64; LANES],
) -> Option<impl DoubleEndedIterator<Item = Vec<Run>> + 'a> {
    let price: Costs = std::array::from_fn(|k| f64x2::from([prices[2 * k], prices[2 * k + 1]]));
    // For each prefix, its least cost with the price of the change after it.
    let mut best = Vec::<Costs>::with_capacity(points.len() + 1);
    best.push([f64x2::ZERO; LANES / 2]);
    let (mut oldest, mut work) = (0, 0);
    for end in 1..=points.len() {
        work += end - oldest;
        if work > MOST_STARTS * (end + 100) {
            return None;
        }
        let (mut least, mut longest) = ([f64x2::splat(f64::INFINITY); LANES / 2], 0.0);
        for (before, squares) in best[oldest..].iter().rev().zip(squares_back_from(points, end)) {
            least = std::array::from_fn(|k| least[k].fast_min(before[k] + squares));
            longest = squares;
        }
        let costs: Costs = std::array::from_fn(|k| least[k] + price[k]);
        // One start can be judged for free. If it goes, the next has to be looked at.
        while oldest + 1 < end
            && (0..LANES / 2)
                .all(|k| costs[k].fast_max(best[oldest][k] + longest) == best[oldest][k] + longest)
        {
            oldest += 1;
            longest = squares_back_from(points, end).take(end - oldest).last().unwrap_or(0.0);
        }
        best.push(costs);
    }
    let prices = *prices;
    Some(
        (0..LANES).map(move |lane| {
            trace_back(points, |end| best[end][lane / 2].to_array()[lane % 2], prices[lane])
        }),
    )
}

/// The sum of squares of each segment that ends at `end`, from the shortest.
#[inline]
fn squares_back_from(points: &Points, end: usize) -> impl Iterator<Item = f64> {
    let origin = points.y[end - 1];
    points.y[..end].iter().zip(&points.w[..end]).rev().scan(
        [0.0; 3],
        move |[weight, sum, squares], (y, w)| {
            let gap = y - origin;
            (*weight, *sum, *squares) = (*weight + w, *sum + w * gap, *squares + w * gap * gap);
            Some(*squares - *sum * *sum / *weight)
        },
    )
}

/// The same arithmetic gives the same cost, to the bit, so each segment's start can be found again.
fn trace_back(points: &Points, best: impl Fn(usize) -> f64, price: f64) -> Vec<Run> {
    let (mut runs, mut end) = (Vec::new(), points.len());
    while end > 0 {
        let mut starts = (0..end).rev().zip(squares_back_from(points, end));
        let start = starts
            .find(|&(start, squares)| best(start) + squares + price <= best(end))
            .map_or(0, |(start, _)| start);
        runs.push(Run { end, level: points.moments(start, end).mean });
        end = start;
    }
    runs.reverse();
    runs
}
