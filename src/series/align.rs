//! One series on the target's bins.

use std::ops::Range;

use super::bins::first_point;
use super::calendar::{month_index, month_start, weekdays_before};
use super::{Bins, Cadence, Series};
use crate::Numbers;

/// A source counts as coarser than the target past this ratio of their steps.
const COARSER: f64 = 1.15;

#[derive(Clone, Debug)]
pub struct Aligned {
    /// The mean of the values in each bin; NaN where there are none.
    pub means: Numbers,
    /// The values observed in each bin. A coarser series' value is shared out among its bins.
    pub counts: Vec<f64>,
    /// The share of each bin that was observed: 1 throughout for complete data.
    pub coverage: Vec<f64>,
    /// Whether it is known how many values a bin should have. If not, `coverage` is relative to the mean.
    pub is_regular: bool,
    values: Numbers,
    matching: Matching,
}

#[derive(Clone, Debug)]
enum Matching {
    /// Bin `i` holds the points from `bounds[i]` up to `bounds[i + 1]`.
    Finer { bounds: Vec<u32> },
    /// Point `first + j` covers the bins `spans[j]`.
    Coarser { first: usize, spans: Vec<Range<u32>> },
}

impl Aligned {
    /// By the calendar where both have dates, and otherwise by position.
    pub(super) fn source(source: &Series, bins: &Bins) -> Self {
        let count = source.values.len();
        let (kept, whole) = bins.place();
        match (source.times.as_deref(), bins.cadence) {
            (Some(times), Some(target)) => {
                let cadence = Cadence::infer(times);
                if cadence.step() > COARSER * target.step() {
                    Self::coarser(source, period_spans(times, cadence, bins), bins)
                } else {
                    Self::averaged(source, Some(cadence), 0..count, bins)
                }
            }
            _ if count < whole => {
                let bin = |point| first_point(point, count, whole).clamp(kept.start, kept.end) - kept.start;
                let share = count as f64 / whole as f64;
                Self::coarser(source, (0..count).map(|point| (bin(point)..bin(point + 1), share)), bins)
            }
            _ => Self::averaged(source, None, 0..count, bins),
        }
    }

    /// The mean of `points` in each bin. Without a `cadence`, they are placed by position.
    pub(super) fn averaged(
        series: &Series,
        cadence: Option<Cadence>,
        points: Range<usize>,
        bins: &Bins,
    ) -> Self {
        let bounds = bounds(series, cadence, points, bins);
        let (means, counts): (Vec<f64>, Vec<f64>) = bounds
            .windows(2)
            .map(|pair| mean_and_count(&series.values[pair[0] as usize..pair[1] as usize]))
            .unzip();
        let coverage = match (cadence, series.times.as_deref()) {
            (Some(Cadence::Irregular(_)), _) => relative(&counts),
            (Some(cadence), Some([origin, ..])) => {
                let due: Vec<f64> =
                    bins.edges.iter().map(|&edge| due_before(edge, cadence, *origin)).collect();
                counts
                    .iter()
                    .zip(due.windows(2))
                    .map(|(count, due)| (count / (due[1] - due[0]).max(1.0)).min(1.0))
                    .collect()
            }
            _ => counts
                .iter()
                .zip(bounds.windows(2))
                .map(|(count, pair)| count / f64::from(pair[1] - pair[0]).max(1.0))
                .collect(),
        };
        Self {
            means: means.into(),
            counts,
            coverage,
            is_regular: !matches!(cadence, Some(Cadence::Irregular(_))),
            values: series.values.clone(),
            matching: Matching::Finer { bounds },
        }
    }

    /// The target on its own bins, where a repeated time counts double.
    pub(super) fn own(target: &Series, cadence: Option<Cadence>, points: Range<usize>, bins: &Bins) -> Self {
        let mut aligned = Self::averaged(target, cadence, points, bins);
        aligned.coverage.clone_from(&aligned.counts);
        aligned.is_regular = false;
        aligned
    }

    /// The one value nearest each bin's middle, if it is within `reach` of it.
    pub(super) fn thinned(
        target: &Series,
        cadence: Option<Cadence>,
        points: Range<usize>,
        bins: &Bins,
        reach: f64,
    ) -> Self {
        let bounds = bounds(target, cadence, points, bins);
        let middle_of = |point: usize| match (cadence, &target.times) {
            (Some(cadence), Some(times)) if cadence.is_calendar() => {
                let (start, end) = cadence.period(times[point]);
                start.midpoint(end)
            }
            (_, Some(times)) => times[point],
            _ => point as f64 + 0.5,
        };
        let pick = |(bin, pair): (usize, &[u32])| {
            let observed =
                (pair[0] as usize..pair[1] as usize).filter(|&point| !target.values[point].is_nan());
            let distances = observed.map(|point| ((middle_of(point) - bins.middle(bin)).abs(), point));
            let nearest =
                distances.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|(distance, _)| *distance <= reach);
            nearest.map_or(f64::NAN, |(_, point)| target.values[point])
        };
        let means: Numbers = bounds.windows(2).enumerate().map(pick).collect();
        let counts: Vec<f64> = means.iter().map(|mean| f64::from(!mean.is_nan())).collect();
        let matching = Matching::Finer { bounds: (0..=bins.len() as u32).collect() };
        Self { values: means.clone(), means, coverage: counts.clone(), counts, is_regular: true, matching }
    }

    /// From each point's bins, and the share of the point that each of them gets.
    fn coarser(source: &Series, spans: impl Iterator<Item = (Range<usize>, f64)>, bins: &Bins) -> Self {
        let (mut sums, mut hits, mut counts) =
            (vec![0.0; bins.len()], vec![0.0; bins.len()], vec![0.0; bins.len()]);
        let mut kept = Vec::new();
        for ((span, share), &value) in spans.zip(source.values.iter()) {
            for bin in span.clone().filter(|_| !value.is_nan()) {
                sums[bin] += value;
                hits[bin] += 1.0;
                counts[bin] += share;
            }
            kept.push(span.start as u32..span.end as u32);
        }
        let first = kept.iter().position(|span| !span.is_empty()).unwrap_or(0);
        kept.truncate(kept.iter().rposition(|span| !span.is_empty()).map_or(0, |last| last + 1));
        kept.drain(..first);
        let means = sums.iter().zip(&hits).map(|(sum, hits)| sum / hits).collect();
        let coverage = hits.iter().map(|hits: &f64| hits.min(1.0)).collect();
        Self {
            means,
            counts,
            coverage,
            is_regular: true,
            values: source.values.clone(),
            matching: Matching::Coarser { first, spans: kept },
        }
    }

    /// Turns means into sums, and each value into the sum that it implies. A partly covered bin is
    /// scaled up, or its sum would pass for a fall. A coarser value is shared out among its bins.
    pub(super) fn add_up(&mut self) {
        let whole = |(&count, share): (&f64, &f64)| if self.is_regular { count / share } else { count };
        let factors: Vec<f64> = self.counts.iter().zip(&self.coverage).map(whole).collect();
        self.means = self.means.iter().zip(&factors).map(|(mean, factor)| mean * factor).collect();
        let mut values = self.values.to_vec();
        match &self.matching {
            Matching::Finer { bounds } => {
                for (pair, factor) in bounds.windows(2).zip(factors) {
                    values[pair[0] as usize..pair[1] as usize].iter_mut().for_each(|value| *value *= factor);
                }
            }
            Matching::Coarser { first, spans } => {
                for (value, span) in
                    values[*first..].iter_mut().zip(spans).filter(|(_, span)| !span.is_empty())
                {
                    *value *= factors[span.start as usize];
                }
            }
        }
        self.values = values.into();
    }

    pub fn is_coarser(&self) -> bool {
        matches!(self.matching, Matching::Coarser { .. })
    }

    /// The series' points that lie within the bins.
    pub fn points(&self) -> Range<usize> {
        match &self.matching {
            Matching::Finer { bounds } => bounds[0] as usize..bounds[bounds.len() - 1] as usize,
            Matching::Coarser { first, spans } => *first..first + spans.len(),
        }
    }

    /// The values of [`Self::points`].
    pub fn values(&self) -> &[f64] {
        &self.values[self.points()]
    }

    /// The points in each bin. A coarser series has none of its own in any.
    pub fn points_by_bin(&self) -> impl Iterator<Item = &[f64]> {
        let bounds = if let Matching::Finer { bounds } = &self.matching { &bounds[..] } else { &[] };
        bounds.windows(2).map(|pair| &self.values[pair[0] as usize..pair[1] as usize])
    }

    /// Calls `visit(place, value, target's value)` wherever both are observed, at the coarser side's
    /// pace for a coarser series and at the series' own otherwise. `place` is in bins, with a fraction.
    pub fn for_each_pair(&self, target: &[f64], mut visit: impl FnMut(f64, f64, f64)) {
        match &self.matching {
            Matching::Finer { bounds } => {
                for (bin, (pair, &level)) in
                    bounds.windows(2).zip(target).enumerate().filter(|(_, (_, y))| !y.is_nan())
                {
                    let values = &self.values[pair[0] as usize..pair[1] as usize];
                    let width = 1.0 / values.len() as f64;
                    for (j, &value) in values.iter().enumerate().filter(|(_, value)| !value.is_nan()) {
                        visit(bin as f64 + (j as f64 + 0.5) * width, value, level);
                    }
                }
            }
            Matching::Coarser { first, spans } => {
                for (span, &value) in spans.iter().zip(&self.values[*first..]) {
                    let (level, count) = mean_and_count(&target[span.start as usize..span.end as usize]);
                    if count > 0.0 && !value.is_nan() {
                        visit(f64::from(span.start + span.end) / 2.0, value, level);
                    }
                }
            }
        }
    }
}

fn bounds(series: &Series, cadence: Option<Cadence>, points: Range<usize>, bins: &Bins) -> Vec<u32> {
    let Some(times) = series.times.as_deref().filter(|_| cadence.is_some()) else {
        let (kept, whole) = bins.place();
        return (kept.start..=kept.end)
            .map(|bin| first_point(bin, whole, series.values.len()) as u32)
            .collect();
    };
    let mut point = points.start;
    let first_from = |&edge: &f64| {
        point += times[point..points.end].iter().take_while(|&&time| time < edge).count();
        point as u32
    };
    bins.edges.iter().map(first_from).collect()
}

/// The bins whose middles lie in each point's period, and the share of the period that one bin is.
fn period_spans<'a>(
    times: &'a [f64],
    cadence: Cadence,
    bins: &'a Bins,
) -> impl Iterator<Item = (Range<usize>, f64)> + 'a {
    let middles: Vec<f64> = (0..bins.len()).map(|bin| bins.middle(bin)).collect();
    let bin_width = bins.cadence.map_or(1.0, Cadence::step);
    times.iter().map(move |&time| {
        let (start, mut end) = cadence.period(time);
        let next =
            times.get(times.partition_point(|&other| other <= time)).filter(|_| !cadence.is_calendar());
        if let Some(&next) = next
            .filter(|&&next| matches!(cadence, Cadence::Irregular(_)) || next - time < 1.5 * cadence.step())
        {
            end = next;
        }
        let bin_from = |time: f64| middles.partition_point(|&middle| middle < time);
        (bin_from(start)..bin_from(end), (bin_width / (end - start)).min(1.0))
    })
}

/// How many values a complete series would have had before `time`, from a fixed start.
fn due_before(time: f64, cadence: Cadence, origin: f64) -> f64 {
    match cadence {
        Cadence::Months(months) => {
            let begun = month_index(time) + i32::from(time > month_start(month_index(time)));
            (f64::from(begun - month_index(cadence.period(origin).0)) / f64::from(months)).ceil()
        }
        Cadence::Weekdays => weekdays_before(time),
        _ => ((time - origin) / cadence.step()).ceil(),
    }
}

/// Counts as multiples of their mean over the bins that have any.
fn relative(counts: &[f64]) -> Vec<f64> {
    let mean = counts.iter().sum::<f64>() / counts.iter().filter(|&&count| count > 0.0).count() as f64;
    counts.iter().map(|&count| if count > 0.0 { count / mean } else { 0.0 }).collect()
}

/// Summed from the first value, so that a constant gives itself back exactly.
fn mean_and_count(values: &[f64]) -> (f64, f64) {
    let mut observed = values.iter().filter(|value| !value.is_nan());
    let Some(&first) = observed.next() else { return (f64::NAN, 0.0) };
    let (sum, count) = observed.fold((0.0, 1.0), |(sum, count), value| (sum + (value - first), count + 1.0));
    (first + sum / count, count)
}
