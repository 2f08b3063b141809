//! The target and the sources, in the target's standard deviations, each with its noise.

use super::levels::{self, Level, OUTLIERS};
use super::{Effort, noise};
use crate::Note;
use crate::series::{Column, Panel};
use crate::solve::Moments;
use crate::solve::likelihood::outlier_probability;
use crate::solve::posterior::Noisy;

/// A source must share this many bins with the target to be judged by it.
const FEWEST_SHARED: usize = 2;

pub(super) struct Prepared {
    /// A value here is `(value − centre) / unit`.
    pub centre: f64,
    pub unit: f64,
    pub is_constant: bool,
    pub y: Vec<f64>,
    pub variance: Vec<f64>,
    /// `variance`, with outliers made as good as missing, for least squares.
    pub wary_variance: Vec<f64>,
    /// The share of a source value's noise that its whole bin has in common.
    pub lasting: f64,
    /// The target's level on its own.
    pub alone: Level,
    /// In an order that depends only on their values.
    pub sources: Vec<Source>,
    pub source_count: usize,
    pub effort: Effort,
    pub notes: Vec<Note>,
}

pub(super) struct Source {
    /// Its place in the panel, and those of its exact copies.
    pub places: Vec<usize>,
    pub means: Vec<f64>,
    pub variance: Vec<f64>,
}

impl Prepared {
    pub fn new(panel: &Panel, effort: Effort, progress: &mut dyn FnMut(f64)) -> Self {
        let y = panel.y();
        let largest = y.iter().fold(f64::MIN_POSITIVE, |largest, y| y.abs().max(largest));
        let moments = Moments::of(y.iter().map(|y| y / largest));
        let (centre, spread) = (moments.mean * largest, moments.variance().sqrt() * largest);
        let is_constant = spread == 0.0;
        let unit = if is_constant { 1.0 } else { spread };
        let mut y: Vec<f64> = y.iter().map(|y| (y - centre) / unit).collect();
        let mut places: Vec<usize> = (0..panel.sources.len()).filter(|_| !is_constant).collect();
        let key = |k: usize| {
            let aligned = &panel.sources[k].aligned;
            aligned
                .means
                .iter()
                .chain(aligned.values())
                .map(|value| if value.is_nan() { f64::NEG_INFINITY } else { *value })
        };
        places.sort_by(|&a, &b| key(a).partial_cmp(key(b)).unwrap_or(std::cmp::Ordering::Equal));
        let source = |(done, copies): (usize, &[usize])| {
            progress(done as f64 / places.len() as f64);
            Source::new(copies, &panel.sources[copies[0]], &y, (centre, unit))
        };
        let mut sources: Vec<Source> =
            places.chunk_by(|&a, &b| key(a).eq(key(b))).enumerate().filter_map(source).collect();

        let shape: Vec<f64> = panel
            .target
            .aligned
            .coverage
            .iter()
            .map(|&share| if share > 0.0 { 1.0 / share } else { 1.0 })
            .collect();
        let variance =
            noise::of_bins(&y, &noise::with_shared_loudness(&y, shape, &shared_loudness(panel, &sources)));
        let is_noisy = levels::typical(&variance, &y) > 10.0 * noise::LEAST_VARIANCE;
        let echo = |source: Source| {
            let name = &panel.sources[source.places[0]].series.name;
            Note::new(
                "copy-of-target",
                format!("{name} repeats the target, noise and all, so it was not used."),
            )
        };
        let notes = sources.extract_if(.., |source| is_noisy && source.echoes(&y)).map(echo).collect();

        let alone = levels::smooth(Noisy { y: &y, variance: &variance }, OUTLIERS, effort);
        let wary = |i: usize| {
            variance[i]
                / (1.0
                    - outlier_probability(
                        y[i] - alone.signal.mean[i],
                        variance[i] + alone.signal.variance[i],
                        OUTLIERS,
                    ))
                .max(1e-9)
        };
        let wary_variance = (0..y.len()).map(wary).collect();

        // Candidates set outliers aside, so they would all miss what a long tail adds to the mean.
        let lean = levels::skew(Noisy { y: &y, variance: &variance }, &alone.signal, OUTLIERS);
        y.iter_mut().for_each(|y| *y += lean);
        Self {
            centre,
            unit,
            is_constant,
            y,
            variance,
            wary_variance,
            lasting: noise::lasting(sources.iter().map(|source| &panel.sources[source.places[0]].aligned)),
            alone,
            sources,
            source_count: panel.sources.len(),
            effort,
            notes,
        }
    }

    pub fn len(&self) -> usize {
        self.y.len()
    }

    /// The bins in which both the target and `values` are observed.
    pub fn shared<'a>(&'a self, values: &'a [f64]) -> impl Iterator<Item = usize> + Clone + 'a {
        (0..self.len()).filter(|&i| !self.y[i].is_nan() && !values[i].is_nan())
    }
}

/// How loud the sources are in each bin, as the mean of their log variances per value.
fn shared_loudness(panel: &Panel, sources: &[Source]) -> Vec<f64> {
    let mut logs = vec![0.0; panel.bins.len()];
    for source in sources {
        let counts = &panel.sources[source.places[0]].aligned.counts;
        let own: Vec<f64> =
            source.variance.iter().zip(counts).map(|(variance, count)| variance * count).collect();
        let usual = levels::typical(&own, &source.means);
        let loud = logs.iter_mut().zip(own).filter(|(_, own)| *own > 0.0 && (own / usual - 1.0).abs() > 1e-6);
        loud.for_each(|(log, own)| *log += (own / usual).ln() / sources.len() as f64);
    }
    logs
}

impl Source {
    fn new(places: &[usize], column: &Column, y: &[f64], (centre, unit): (f64, f64)) -> Option<Self> {
        let means: Vec<f64> = column.aligned.means.iter().map(|mean| (mean - centre) / unit).collect();
        let shared = means.iter().zip(y).filter(|(mean, y)| !mean.is_nan() && !y.is_nan()).count();
        // Noise is measured in the source's own spread, as its floor is relative.
        let spread = Moments::of(means.iter().copied()).variance().sqrt();
        let is_usable = shared >= FEWEST_SHARED
            && (1e-40..1e40).contains(&spread)
            && means.iter().all(|mean| mean.is_nan() || mean.abs() < 1e50);
        is_usable.then(|| {
            let own: Vec<f64> = means.iter().map(|mean| mean / spread).collect();
            let variance = noise::of_source(&column.aligned, &own, unit * spread)
                .iter()
                .map(|variance| variance * spread * spread)
                .collect();
            Self { places: places.to_vec(), means, variance }
        })
    }

    /// Whether it is the target again, in any units.
    fn echoes(&self, y: &[f64]) -> bool {
        let pairs = || self.means.iter().zip(y).filter(|(mean, y)| !mean.is_nan() && !y.is_nan());
        let (own, target) =
            (Moments::of(pairs().map(|pair| *pair.0)), Moments::of(pairs().map(|pair| *pair.1)));
        let product: f64 = pairs().map(|(mean, y)| (mean - own.mean) * (y - target.mean)).sum();
        own.weight > 3.0 && product * product > (1.0 - 1e-10) * own.squares * target.squares
    }
}
