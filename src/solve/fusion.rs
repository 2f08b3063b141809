//! The l1 fit at every price.
//!
//! As the price rises, each segment's level moves in a straight line, and neighbours that meet fuse
//! for good. Up to any price, what happens within one segment of that price's fit does not depend on the
//! others. So a long series is fused in rounds, a short stretch at a time, which stays in the cache.

use super::earliest::Earliest;
use super::points::Points;
use super::taut_string;

/// This many segments are fused as one stretch.
const FEW: usize = 200;
/// A round goes up to this many times the price at which neighbours typically meet.
const ROUND: f64 = 16.0;
const SAMPLES: usize = 64;

/// A level as a function of the price.
#[derive(Clone, Copy, Default)]
pub(super) struct Line {
    pub at_zero: f64,
    pub slope: f64,
}

/// `T` is whatever the caller keeps about each segment.
#[derive(Clone, Copy)]
pub(super) struct Segment<T> {
    pub first: u32,
    pub line: Line,
    pub kept: T,
    weight: f64,
    /// The sign of the step out of it less that of the step into it. Signs never change.
    turn: i8,
}

impl<T: Default> Segment<T> {
    #[inline]
    fn new(first: u32, weight: f64, mean: f64, turn: i8) -> Self {
        let line = Line { at_zero: mean, slope: f64::from(turn) / weight };
        Self { first, line, kept: T::default(), weight, turn }
    }

    /// Through the means and not the sums, so that equal values stay exactly equal.
    #[inline]
    fn joined(&self, next: &Self) -> Self {
        let (weight, gap) = (self.weight + next.weight, next.line.at_zero - self.line.at_zero);
        Self::new(self.first, weight, self.line.at_zero + gap * (next.weight / weight), self.turn + next.turn)
    }

    #[inline]
    pub fn of_point(points: Points, i: usize) -> Self {
        // A tie counts as a rise, and fuses at price 0.
        let step = |i: usize| match points.y.get(i.wrapping_sub(1)).zip(points.y.get(i)) {
            Some((before, after)) => 1 - 2 * i8::from(after < before),
            None => 0,
        };
        Self::new(i as u32, points.w[i], points.y[i], step(i + 1) - step(i))
    }

    /// The price, from `now` on, at which it meets the segment after it, as things stand.
    #[inline]
    fn meets(&self, next: &Self, now: f64) -> f64 {
        let (gap, closing) = (next.line.at_zero - self.line.at_zero, self.line.slope - next.line.slope);
        // Parallel lines give an infinity, of either sign.
        let price = (gap / closing).abs();
        if price > now && gap.abs() > 1e-14 * self.line.at_zero.abs() { price } else { now }
    }
}

pub(super) struct Fusion<'a, T> {
    pub price: f64,
    pub left: &'a Segment<T>,
    pub right: &'a Segment<T>,
    pub fused: Line,
}

/// Reports every fusion, each after those that made its two segments. `report` says what to keep about the new one.
pub(super) fn trace<T: Copy + Default>(points: Points, report: &mut impl FnMut(Fusion<T>) -> T) {
    let mut stretch = Stretch::default();
    let (mut left, mut price, mut may_split) = (Vec::new(), 0.0, true);
    while price < f64::MAX {
        let count = if left.is_empty() { points.len() } else { left.len() };
        let segment = |k: usize| left.get(k).copied().unwrap_or_else(|| Segment::of_point(points, k));
        let typical = (may_split && count > FEW).then(|| typical_meeting(count, segment, price)).flatten();
        let until = typical.map_or(f64::MAX, |typical| (ROUND * typical).min(f64::MAX));
        let (mut segments, mut survivors) = ((0..count).map(segment).peekable(), Vec::new());
        let ends = match typical {
            Some(_) => taut_string::solve(points, until).iter().map(|run| run.end).collect(),
            None => vec![points.len()],
        };
        for end in ends {
            let within = std::iter::from_fn(|| segments.next_if(|segment| (segment.first as usize) < end));
            stretch.fuse(within, price..until, report, &mut survivors);
        }
        may_split = 4 * survivors.len() < 3 * count;
        (left, price) = (survivors, until);
    }
}

/// The median over some neighbours, unless none of them are closing, as on a ramp.
fn typical_meeting<T: Default>(count: usize, segment: impl Fn(usize) -> Segment<T>, now: f64) -> Option<f64> {
    let samples = (0..SAMPLES).map(|k| k * ((count - 1) / SAMPLES) + k % 2);
    let meetings = samples.map(|k| segment(k).meets(&segment(k + 1), now));
    let mut prices: Vec<u64> =
        meetings.filter(|&price| price > now && price.is_finite()).map(f64::to_bits).collect();
    prices.sort_unstable();
    prices.get(prices.len() / 2).map(|&bits| f64::from_bits(bits))
}

/// Some neighbouring segments, as a linked list.
#[derive(Default)]
struct Stretch<T> {
    segments: Vec<Segment<T>>,
    /// The places of the segments before and after each.
    links: Vec<(usize, usize)>,
    /// When each segment meets the one before it.
    meetings: Earliest,
}

impl<T: Copy + Default> Stretch<T> {
    #[inline(never)]
    fn fuse(
        &mut self,
        segments: impl Iterator<Item = Segment<T>>,
        prices: std::ops::Range<f64>,
        report: &mut impl FnMut(Fusion<T>) -> T,
        survivors: &mut Vec<Segment<T>>,
    ) {
        self.segments.clear();
        self.segments.extend(segments);
        let segments = &mut self.segments[..];
        let count = segments.len();
        self.links.clear();
        self.links.extend((0..count).map(|k| (k.wrapping_sub(1), k + 1)));
        let meeting = |segments: &[Segment<T>], left: usize, right: usize, now: f64| {
            segments.get(left).zip(segments.get(right)).map_or(f64::INFINITY, |(a, b)| a.meets(b, now))
        };
        self.meetings.start((0..count).map(|k| meeting(segments, k.wrapping_sub(1), k, prices.start)));
        while let (price, right) = self.meetings.first()
            && price <= prices.end
        {
            let (left, next) = self.links[right];
            let (a, b) = (&segments[left], &segments[right]);
            let fused = a.joined(b);
            segments[left] =
                Segment { kept: report(Fusion { price, left: a, right: b, fused: fused.line }), ..fused };
            self.links[left].1 = next;
            self.meetings.set(right, f64::INFINITY);
            self.meetings.set(left, meeting(segments, self.links[left].0, left, price));
            if next < count {
                self.links[next].0 = left;
                self.meetings.set(next, meeting(segments, left, next, price));
            }
        }
        let places = std::iter::successors(Some(0), |&k: &usize| self.links.get(k).map(|link| link.1));
        survivors.extend(places.map_while(|k| segments.get(k)));
    }
}

/// The price of each fusion, ascending. At any price, the fit has as many changes as there are larger knots.
pub(super) fn knots(points: Points) -> Vec<f64> {
    let mut knots = Vec::with_capacity(points.len());
    trace(points, &mut |fusion| knots.push(fusion.price.to_bits()));
    knots.sort_unstable();
    knots.into_iter().map(f64::from_bits).collect()
}
