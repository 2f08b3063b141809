//! The l1 fit at every price, in one pass.
//!
//! As the price rises, each segment's level moves in a straight line, and neighbours that meet fuse
//! for good. So the whole path is one sequence of fusions.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::observed::Points;

/// A level as a function of the price.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub at_zero: f64,
    pub slope: f64,
}

/// A segment, stored at its first point.
#[derive(Clone, Copy)]
struct Segment {
    weight: f64,
    sum: f64,
    /// The price at which it meets the segment before it, as things stand.
    meets_at: f64,
    previous: u32,
    next: u32,
    /// The signs of the steps into it and out of it, which never change.
    step_in: i8,
    step_out: i8,
}

impl Segment {
    fn line(self) -> Line {
        Line { at_zero: self.sum / self.weight, slope: f64::from(self.step_out - self.step_in) / self.weight }
    }
}

/// Segment `right` joins segment `left`. Segments are named by their first points.
#[derive(Clone, Copy)]
pub(super) struct Fusion {
    pub price: f64,
    pub left: usize,
    pub right: usize,
}

pub(super) struct Path {
    segments: Vec<Segment>,
    /// Prices are not negative, so their bits sort as they do.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    price: f64,
}

impl Path {
    pub fn new(points: &Points) -> Self {
        let count = points.len();
        // A tie counts as a rise, and fuses at price 0.
        let step = |i: usize| match i {
            _ if i == 0 || i == count => 0,
            _ if points.y[i] < points.y[i - 1] => -1,
            _ => 1,
        };
        let segment = |(i, (y, w)): (usize, (f64, f64))| Segment {
            weight: w,
            sum: w * y,
            meets_at: f64::INFINITY,
            previous: i.saturating_sub(1) as u32,
            next: i as u32 + 1,
            step_in: step(i),
            step_out: step(i + 1),
        };
        let segments = points.pairs().enumerate().map(segment).collect();
        let mut path = Self { segments, queue: BinaryHeap::new(), price: 0.0 };
        let meetings = (1..count).filter_map(|right| path.plan_meeting(right)).collect::<Vec<_>>();
        path.queue = meetings.into();
        path
    }

    /// The next fusion, which [`Self::fuse`] then carries out.
    pub fn next_fusion(&mut self) -> Option<Fusion> {
        loop {
            let Reverse((bits, right)) = self.queue.pop()?;
            let segment = self.segments[right as usize];
            if segment.meets_at.to_bits() == bits {
                return Some(Fusion {
                    price: segment.meets_at,
                    left: segment.previous as usize,
                    right: right as usize,
                });
            }
        }
    }

    pub fn fuse(&mut self, Fusion { price, left, right }: Fusion) {
        self.price = price;
        let joining = self.segments[right];
        self.segments[right].meets_at = f64::INFINITY;
        let segment = &mut self.segments[left];
        segment.weight += joining.weight;
        segment.sum += joining.sum;
        segment.next = joining.next;
        segment.step_out = joining.step_out;
        if let Some(next) = self.after(left) {
            self.segments[next].previous = left as u32;
        }
        for right in [self.before(left).map(|_| left), self.after(left)].into_iter().flatten() {
            let meeting = self.plan_meeting(right);
            self.queue.extend(meeting);
        }
    }

    pub fn line(&self, segment: usize) -> Line {
        self.segments[segment].line()
    }

    pub fn before(&self, segment: usize) -> Option<usize> {
        (segment > 0).then(|| self.segments[segment].previous as usize)
    }

    pub fn after(&self, segment: usize) -> Option<usize> {
        Some(self.segments[segment].next as usize).filter(|&next| next < self.segments.len())
    }

    fn plan_meeting(&mut self, right: usize) -> Option<Reverse<(u64, u32)>> {
        let segment = self.segments[right];
        let (a, b) = (self.line(segment.previous as usize), segment.line());
        let (gap, closing) = (b.at_zero - a.at_zero, a.slope - b.slope);
        let price = match closing {
            _ if gap.abs() <= 1e-14 * a.at_zero.abs() => self.price,
            0.0 => f64::INFINITY,
            _ => gap / closing,
        };
        let price = if price > self.price { price } else { self.price };
        self.segments[right].meets_at = price;
        price.is_finite().then_some(Reverse((price.to_bits(), right as u32)))
    }
}

/// The price of each fusion, ascending. At any price, the fit has as many changes as there are larger knots.
pub(super) fn knots(points: &Points) -> Vec<f64> {
    let mut path = Path::new(points);
    let mut knots = Vec::with_capacity(points.len());
    while let Some(fusion) = path.next_fusion() {
        path.fuse(fusion);
        knots.push(fusion.price);
    }
    knots
}
