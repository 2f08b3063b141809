use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Numbers;

/// A line to draw, by ascending `x`. NaN in `y` breaks it. An `x` past the last `y` repeats that.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub x: Numbers,
    pub y: Numbers,
}

impl Trace {
    /// Keeps the lowest and the highest point of each of `columns` equal stretches of `span`, in order.
    /// At that many pixels across, the line looks as it would with every point.
    pub fn thinned(points: impl IntoIterator<Item = (f64, f64)>, span: Range<f64>, columns: usize) -> Self {
        let mut thinner = Thinner::new(span, columns);
        points.into_iter().for_each(|(x, y)| thinner.push(x, y));
        thinner.finish()
    }

    pub fn points(&self) -> impl Iterator<Item = (f64, f64)> + Clone + '_ {
        self.between(0, self.x.len())
    }

    /// The points within `span`, and one more on each side so that a line runs to its edges.
    pub fn around(&self, span: &Range<f64>) -> impl Iterator<Item = (f64, f64)> + Clone + '_ {
        let Range { start, end } = self.places_around(span);
        self.between(start, end)
    }

    /// The `x` and `y` of each of `columns` equal stretches of `span` that has any of the points
    /// [around](Self::around) it. Slices are several times as quick to run over as points.
    pub fn columns(&self, span: &Range<f64>, columns: usize) -> impl Iterator<Item = (&[f64], &[f64])> {
        let (left, width) = (span.start, (span.end - span.start) / columns.max(1) as f64);
        let Range { mut start, end } = self.places_around(span);
        std::iter::from_fn(move || {
            let x = self.x[start..end].first()?;
            let column_end = left + (((x - left) / width).floor() + 1.0) * width;
            let stop = if start < self.y.len() {
                start + 1 + self.x[start + 1..end.min(self.y.len())].partition_point(|&x| x < column_end)
            } else {
                start + 1
            };
            let y = self.y.get(start..stop).or(self.y.last().map(std::slice::from_ref))?;
            Some((&self.x[std::mem::replace(&mut start, stop)..stop], y))
        })
    }

    fn places_around(&self, span: &Range<f64>) -> Range<usize> {
        let start = self.x.partition_point(|&x| x < span.start).saturating_sub(1);
        start..(self.x.partition_point(|&x| x <= span.end) + 1).min(self.x.len())
    }

    fn between(&self, start: usize, end: usize) -> impl Iterator<Item = (f64, f64)> + Clone + '_ {
        let y = self.y.get(start..).unwrap_or_default().iter().chain(self.y.last());
        self.x[start..end].iter().copied().zip(y.copied())
    }
}

impl FromIterator<(f64, f64)> for Trace {
    fn from_iter<I: IntoIterator<Item = (f64, f64)>>(points: I) -> Self {
        let (x, y): (Vec<f64>, Vec<f64>) = points.into_iter().unzip();
        Self { x: x.into(), y: y.into() }
    }
}

/// [`Trace::thinned`], for points that arrive one at a time.
pub(super) struct Thinner {
    start: f64,
    width: f64,
    column_end: f64,
    /// The column's lowest and highest points so far.
    extremes: Option<[(f64, f64); 2]>,
    kept: (Vec<f64>, Vec<f64>),
}

impl Thinner {
    pub fn new(span: Range<f64>, columns: usize) -> Self {
        let width = (span.end - span.start) / columns.max(1) as f64;
        Self {
            start: span.start,
            width,
            column_end: f64::NEG_INFINITY,
            extremes: None,
            kept: Default::default(),
        }
    }

    #[inline]
    pub fn push(&mut self, x: f64, y: f64) {
        if x >= self.column_end {
            self.close_column();
            self.column_end = self.start + (((x - self.start) / self.width).floor() + 1.0) * self.width;
        }
        match &mut self.extremes {
            // A gap shows only where it fills a column.
            Some([low, high]) if !low.1.is_nan() => {
                if y < low.1 {
                    *low = (x, y);
                } else if y > high.1 {
                    *high = (x, y);
                }
            }
            _ => self.extremes = Some([(x, y); 2]),
        }
    }

    fn close_column(&mut self) {
        let Some([low, high]) = self.extremes.take() else { return };
        let ordered = if low.0 <= high.0 { [low, high] } else { [high, low] };
        self.kept.extend(ordered.into_iter().take(if low.1 < high.1 { 2 } else { 1 }));
    }

    pub fn finish(mut self) -> Trace {
        self.close_column();
        Trace { x: self.kept.0.into(), y: self.kept.1.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_each_columns_extremes_are_kept() {
        let spike_or_wave = |i: u32| if i == 54_321 { 9.0 } else { f64::from(i).sin() };
        let trace = Trace::thinned((0..100_000).map(|i| (f64::from(i), spike_or_wave(i))), 0.0..1e5, 100);
        assert_eq!(trace.x.len(), 200);
        assert!(trace.x.is_sorted());
        assert!(trace.points().any(|point| point == (54_321.0, 9.0)));
    }

    #[test]
    fn sparse_points_and_their_gaps_are_untouched() {
        let y = vec![1.0, f64::NAN, 3.0];
        let trace = Trace::thinned([0.0, 1.0, 2.0].into_iter().zip(y.clone()), 0.0..3.0, 100);
        assert_eq!(trace.y, y.into());
    }
}
