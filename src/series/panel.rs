use std::ops::Range;

use super::{Aligned, Bins, Framing, Input, Series, SeriesError, Transform, observed_range};
use crate::wording::{counted, listed};
use crate::{Note, limits};

/// The target and its sources, on the target's bins.
#[derive(Clone, Debug)]
pub struct Panel {
    pub bins: Bins,
    pub target: Column,
    pub sources: Vec<Column>,
}

/// One series of a panel.
#[derive(Clone, Debug)]
pub struct Column {
    /// After its transform.
    pub series: Series,
    pub transform: Transform,
    pub aligned: Aligned,
    /// The series' points that lie within the bins.
    pub used: Range<usize>,
    /// The bins in which both this and the target were observed.
    pub shared_bins: usize,
    /// What was missing or went unused. The messages leave out the series' name.
    pub notes: Vec<Note>,
}

impl Panel {
    pub fn new(target: &Input, sources: &[Input], framing: &Framing) -> Result<Self, SeriesError> {
        limits::SOURCES.check(sources.len() as u64)?;
        limits::VALUES
            .check(sources.iter().chain([target]).map(|input| input.series.values.len() as u64).sum())?;
        target.series.check("target")?;
        for (k, source) in sources.iter().enumerate() {
            source.series.check(&format!("sources[{k}]"))?;
        }
        let (bins, target) = Column::target(target, framing)?;
        limits::CELLS.check(bins.len() as u64 * sources.len() as u64)?;
        let sources = sources.iter().map(|source| Column::source(source, &bins, &target.aligned));
        Ok(Self { sources: sources.collect::<Result<_, _>>()?, target, bins })
    }

    /// The same, as if the target had not been observed in `bins`.
    pub fn without(&self, bins: impl Iterator<Item = usize>) -> Self {
        let (mut panel, mut target, mut y) = (self.clone(), self.target.clone(), self.y().to_vec());
        for bin in bins {
            (y[bin], target.aligned.counts[bin], target.aligned.coverage[bin]) = (f64::NAN, 0.0, 0.0);
        }
        target.aligned.means = y.into();
        panel.set_target(target);
        panel
    }

    /// `target` must be on the same bins.
    pub(crate) fn set_target(&mut self, target: Column) {
        let counts = &target.aligned.counts;
        for source in &mut self.sources {
            source.shared_bins = shared_bins(&source.aligned.counts, counts);
        }
        self.target = Column { shared_bins: shared_bins(counts, counts), ..target };
    }

    /// Every series' notes, each with its name.
    pub fn notes(&self) -> impl Iterator<Item = Note> + '_ {
        [&self.target].into_iter().chain(&self.sources).flat_map(|column| {
            column
                .notes
                .iter()
                .map(|note| Note::new(&note.kind, format!("{}: {}", column.series.name, note.message)))
        })
    }

    /// The target's value in each bin.
    pub fn y(&self) -> &[f64] {
        &self.target.aligned.means
    }
}

impl Column {
    fn target(Input { series, transform }: &Input, framing: &Framing) -> Result<(Bins, Self), SeriesError> {
        let (series, mut notes) = transform.apply(series)?;
        let (bins, mut aligned, used) = framing.frame(&series)?;
        if transform.sum {
            aligned.add_up();
        }
        let gaps: Vec<usize> =
            (0..bins.len()).filter(|&bin| aligned.counts[bin] == 0.0 && bins.is_due(bin)).collect();
        if let Some(&first) = gaps.first() {
            let which = if gaps.len() == 1 { "at" } else { "the first at" };
            let message = format!(
                "{}, {which} {}. Gaps get no weight.",
                counted(gaps.len(), "missing value"),
                bins.label(first)
            );
            notes.push(Note::new("missing", message));
        }
        notes.extend(partly_covered(&aligned, transform));
        let shared_bins = aligned.counts.iter().filter(|&&count| count > 0.0).count();
        Ok((bins, Self { series, transform: *transform, aligned, used, shared_bins, notes }))
    }

    fn source(
        Input { series, transform }: &Input,
        bins: &Bins,
        target: &Aligned,
    ) -> Result<Self, SeriesError> {
        let (series, mut notes) = transform.apply(series)?;
        let source = &series;
        let mut aligned = Aligned::source(source, bins);
        if transform.sum {
            aligned.add_up();
        }
        let shared_bins = shared_bins(&aligned.counts, &target.counts);
        if source.observed_range().is_empty() {
            notes.push(Note::new("no-overlap", "It has no numbers."));
        } else if shared_bins == 0 {
            notes.push(Note::new("no-overlap", no_overlap(source, bins)));
        } else {
            notes.extend(by_position(source, bins));
            notes.extend(unused(source, &aligned, bins));
            let empty = aligned.counts.iter().filter(|&&count| count == 0.0).count();
            if empty > 0 {
                notes.push(Note::new(
                    "missing",
                    format!("No value in {empty} of the target's {}.", counted(bins.len(), "bin")),
                ));
            }
            notes.extend(partly_covered(&aligned, transform));
        }
        Ok(Self { series, transform: *transform, used: aligned.points(), aligned, shared_bins, notes })
    }
}

fn shared_bins(counts: &[f64], others: &[f64]) -> usize {
    counts.iter().zip(others).filter(|&(&a, &b)| a > 0.0 && b > 0.0).count()
}

fn partly_covered(aligned: &Aligned, transform: &Transform) -> Option<Note> {
    let count = aligned.coverage.iter().filter(|&&share| 0.0 < share && share < 1.0).count();
    let scaled = if transform.sum { "scaled up to a whole sum, " } else { "" };
    let message = format!("{} only partly covered, {scaled}and weighted down.", counted(count, "bin"));
    (count > 0 && aligned.is_regular).then(|| Note::new("partial", message))
}

fn by_position(source: &Series, bins: &Bins) -> Option<Note> {
    let message = match (source.times.is_some(), bins.cadence.is_some()) {
        (false, true) => "It has no dates, so it is spread evenly over the target's span.",
        (true, false) => "The target has no dates, so this is spread evenly over its span.",
        _ => return None,
    };
    Some(Note::new("by-position", message))
}

fn no_overlap(source: &Series, bins: &Bins) -> String {
    let (Some(times), Some(cadence), Some(_)) = (&source.times, source.cadence(), bins.cadence) else {
        return "It has no value where the target has one.".to_owned();
    };
    let observed = source.observed_range();
    let (from, to) = (cadence.label(times[observed.start]), cadence.label(times[observed.end - 1]));
    let (start, end) = (bins.label(0), bins.label(bins.len() - 1));
    format!(
        "It does not overlap the target: it runs from {from} to {to}, and the target from {start} to {end}."
    )
}

fn unused(source: &Series, aligned: &Aligned, bins: &Bins) -> Option<Note> {
    let (times, cadence) = (source.times.as_ref().filter(|_| bins.cadence.is_some())?, source.cadence()?);
    let used = aligned.points();
    let (mut count, mut stretches) = (0, Vec::new());
    for outside in [0..used.start, used.end..times.len()] {
        let values = &source.values[outside.clone()];
        let observed = observed_range(values);
        let label = |point: usize| cadence.label(times[outside.start + point]);
        count += values.iter().filter(|value| !value.is_nan()).count();
        match observed.len() {
            0..=2 => stretches.extend(observed.map(label)),
            _ => stretches.push(format!("{} to {}", label(observed.start), label(observed.end - 1))),
        }
    }
    let message =
        format!("{} unused, outside the target's span: {}.", counted(count, "value"), listed(&stretches, 4));
    (count > 0).then(|| Note::new("unused", message))
}
