//! Each result as a sheet, with dates and full precision.

use super::{Cell, Sheet};
use crate::adaptive::Adaptive;
use crate::analysis::{Outcome, PanelView};
use crate::lab::{Draw, Results};
use crate::series::Bins;
use crate::series::calendar::iso_time;
use crate::sparse::SparseReport;
use crate::{Numbers, Series};

fn time_heading(bins: &Bins, dated: &str) -> String {
    if bins.cadence.is_some() { dated.to_owned() } else { dated.replace("date", "point") }
}

/// A date, or a point counted from 1.
fn time_cell(bins: &Bins, bin: usize) -> Cell {
    if bins.cadence.is_some() { iso_time(bins.stamps[bin]).into() } else { (bins.stamps[bin] + 1.0).into() }
}

impl Sheet {
    fn with_column(mut self, name: impl ToString, values: impl Iterator<Item = f64>) -> Self {
        self.header.push(name.to_string());
        self.rows.iter_mut().zip(values).for_each(|(row, value)| row.push(value.into()));
        self
    }

    pub fn of_fits(panel: &PanelView, outcome: &Outcome, adaptive: Option<&Adaptive>) -> Self {
        let bins = &panel.bins;
        let mut sheet = Self {
            rows: (0..bins.len()).map(|bin| vec![time_cell(bins, bin)]).collect(),
            ..Self::new([time_heading(bins, "date")])
        };
        sheet = sheet.with_column(panel.caption(), panel.target.trace.y.iter().copied());
        if let Some(fit) = adaptive {
            let columns = [
                ("adaptive estimate", &fit.fit),
                ("lower 95%", &fit.lower),
                ("upper 95%", &fit.upper),
                ("level", &fit.levels),
                ("probability of a change", &fit.change_probability),
                ("own trend", &fit.parts.trend),
                ("cycles", &fit.parts.cycle),
                ("explained by the sources", &fit.parts.borrowed),
            ];
            sheet = columns
                .into_iter()
                .fold(sheet, |sheet, (name, values)| sheet.with_column(name, values.iter().copied()));
            sheet = sheet.with_column(
                "outlier",
                (0..bins.len()).map(|bin| fit.outliers.binary_search(&bin).is_ok().into()),
            );
        }
        [&outcome.chosen]
            .into_iter()
            .chain(&outcome.overlays)
            .fold(sheet, |sheet, fit| sheet.with_column(fit.estimator.name(), fit.steps.to_vec().into_iter()))
    }

    /// Those of the paper's L0 fit if it gives the answer, and otherwise the adaptive estimator's.
    pub fn of_changes(panel: &PanelView, outcome: &Outcome, adaptive: Option<&Adaptive>) -> Self {
        let bins = &panel.bins;
        let row = |index, before: f64, after: f64, more: Vec<Cell>| {
            [vec![time_cell(bins, index), before.into(), after.into(), (after - before).into()], more]
                .concat()
        };
        let mut sheet = Self::new([
            time_heading(bins, "new level from date"),
            "before".into(),
            "after".into(),
            "size".into(),
        ]);
        if let Some(answer) = &outcome.answer {
            sheet.rows = answer
                .fit
                .steps
                .changes()
                .map(|change| row(change.index, change.before, change.after, Vec::new()))
                .collect();
            return sheet.with_column("size over its standard error", answer.strengths.iter().copied());
        }
        sheet.header.extend(
            [
                "size, lower 95%",
                "size, upper 95%",
                "probability",
                "earliest date",
                "latest date",
                "percent",
                "origin",
            ]
            .map(|name| time_heading(bins, name)),
        );
        for change in adaptive.iter().flat_map(|fit| &fit.changes) {
            let size = change.after - change.before;
            let more = vec![
                (size - change.margin).into(),
                (size + change.margin).into(),
                change.probability.into(),
                time_cell(bins, change.earliest),
                time_cell(bins, change.latest),
                change.percent.unwrap_or(f64::NAN).into(),
                change.origin.name().into(),
            ];
            sheet.rows.push(row(change.index, change.before, change.after, more));
        }
        sheet
    }

    pub fn of_source_statistics(panel: &PanelView, outcome: &Outcome, adaptive: Option<&Adaptive>) -> Self {
        let verdicts = || outcome.selection.verdicts.iter();
        let rows = panel
            .sources
            .iter()
            .map(|source| vec![source.name.clone().into(), source.transform.describe().into()])
            .collect();
        let sheet = Self { rows, ..Self::new(["source", "transform"]) }
            .with_column(
                "distance",
                verdicts().map(|verdict| verdict.map_or(f64::NAN, |verdict| verdict.deviation.statistic)),
            )
            .with_column(
                "tau",
                verdicts().map(|verdict| verdict.and_then(|verdict| verdict.threshold).unwrap_or(f64::NAN)),
            )
            .with_column(
                "kept by Algorithm 1",
                verdicts().map(|verdict| verdict.is_some_and(|verdict| verdict.is_kept()).into()),
            );
        let Some(fit) = adaptive else { return sheet };
        sheet
            .with_column("adaptive weight", fit.sources.iter().map(|source| source.weight))
            .with_column("used by adaptive", fit.sources.iter().map(|source| source.is_kept.into()))
            .with_column("moves the other way", fit.sources.iter().map(|source| source.is_opposed.into()))
            .with_column("periods ahead", fit.sources.iter().map(|source| source.lead as f64))
    }

    pub fn of_study(results: &Results) -> Self {
        let mut sheet = Self::new([
            "panel",
            "setting",
            "value",
            "estimator",
            "trials",
            "mean loss",
            "standard error",
            "true set found",
        ]);
        for sweep in &results.study.sweeps {
            for point in results.summaries(sweep) {
                for (k, name) in results.study.names().into_iter().enumerate() {
                    let labels = [
                        sweep.title.clone().into(),
                        sweep.setting.clone().into(),
                        point.value.into(),
                        name.into(),
                    ];
                    sheet.rows.push(
                        labels
                            .into_iter()
                            .chain(
                                [point.trials as f64, point.means[k], point.standard_errors[k], point.right]
                                    .map(Cell::from),
                            )
                            .collect(),
                    );
                }
            }
        }
        sheet
    }

    pub fn of_coefficients(report: &SparseReport) -> Self {
        let (fit, groups) = (
            &report.fit,
            report.group_of_column.iter().map(|&group| report.group_names[group as usize].clone()),
        );
        let rows = report
            .names()
            .into_iter()
            .zip(groups)
            .map(|(name, group)| vec![name.into(), group.into()])
            .collect();
        let mut sheet = Self { rows, ..Self::new(["column", "group"]) };
        let columns = [
            ("coefficient", Some(&fit.coefficients)),
            ("refitted on those selected", Some(&fit.selected)),
            ("score", fit.scores.as_ref()),
            ("truth", report.truth.as_ref()),
        ];
        for (name, values) in columns.into_iter().filter_map(|(name, values)| Some((name, values?))) {
            sheet = sheet.with_column(name, values.iter().copied());
        }
        sheet.rows.insert(
            0,
            vec!["(intercept)".into(), "".into(), fit.intercept.into(), fit.selected_intercept.into()],
        );
        sheet
    }

    /// The truth and the target. Sources are of other lengths, so they have a sheet of their own.
    pub fn of_target(draw: &Draw) -> Self {
        Self::of_series(&[&draw.target, &Series::undated("Truth", draw.truth.clone())])
    }

    /// Series that share their times, or have none. A shorter one is spread over the rows, with gaps between.
    pub fn of_series(series: &[&Series]) -> Self {
        let (length, times) = (
            series.iter().map(|series| series.values.len()).max().unwrap_or(0),
            series.first().and_then(|series| series.times.as_ref()),
        );
        let rows = (0..length)
            .map(|row| {
                times.iter().filter_map(|times| times.get(row)).map(|&time| iso_time(time).into()).collect()
            })
            .collect();
        let spread = |values: &Numbers| {
            let mut cells = vec![f64::NAN; length];
            values.iter().enumerate().for_each(|(i, &value)| {
                cells[(i as u64 * length as u64).div_ceil(values.len() as u64) as usize] = value
            });
            cells.into_iter()
        };
        series.iter().fold(Self { rows, ..Self::new(times.map(|_| "date")) }, |sheet, series| {
            sheet.with_column(&series.name, spread(&series.values))
        })
    }
}
