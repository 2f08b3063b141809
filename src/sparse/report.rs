//! A request from the Sparse screen, and what it is told.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::simulation::relative_error;
use super::{Choices, Design, Groups, Simulation, SparseError, SparseFit, SparseMethod, SparseSettings, fit};
use crate::import::Records;
use crate::solve::Moments;
use crate::wording::{brief, counted};
use crate::{Note, Numbers};

const FOLDS: usize = 5;

/// Data with names, before it is standardised.
#[derive(Clone, Debug)]
pub struct Problem {
    /// One column after another.
    pub cells: Vec<f64>,
    pub y: Vec<f64>,
    pub response: String,
    pub names: Vec<String>,
    pub groups: Groups,
    pub group_names: Vec<String>,
    pub truth: Option<Vec<f64>>,
    /// The true `s`, `s0` and `sigma`.
    pub told: Option<[f64; 3]>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoadedTable {
    pub name: String,
    pub records: Arc<Records>,
    pub choices: Choices,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SparseRequest {
    /// Without a table, the data is simulated.
    pub table: Option<LoadedTable>,
    pub simulation: Simulation,
    /// Its seed also draws the simulation. Where `s`, `s0` or `sigma` is unset, the truth stands in, or an estimate.
    pub settings: SparseSettings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SparseReport {
    pub fit: SparseFit,
    /// As they were used.
    pub settings: SparseSettings,
    pub response: String,
    /// One to a line, since there may be very many.
    names: String,
    pub group_names: Vec<String>,
    pub group_of_column: Numbers,
    /// Each column's standard deviation over the response's, which makes coefficients comparable.
    pub scales: Numbers,
    pub truth: Option<Numbers>,
    pub observed: Numbers,
    pub fitted: Numbers,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MethodError {
    pub method: SparseMethod,
    /// The mean squared error on held-out rows, and its standard error.
    pub error: f64,
    pub standard_error: f64,
}

impl Problem {
    /// Of the rows that `keeps` accepts.
    pub fn design(&self, keeps: impl Fn(usize) -> bool) -> Result<Design, SparseError> {
        let rows: Vec<usize> = (0..self.y.len()).filter(|&row| keeps(row)).collect();
        let cells = self
            .cells
            .chunks_exact(self.y.len().max(1))
            .flat_map(|column| rows.iter().map(|&row| column[row]));
        let mut kept = Vec::with_capacity(rows.len() * self.names.len());
        kept.extend(cells);
        Design::from_columns(kept, &rows.iter().map(|&row| self.y[row]).collect::<Vec<_>>(), &self.groups)
    }

    fn predict(&self, fit: &SparseFit) -> Vec<f64> {
        let mut fitted = vec![fit.intercept; self.y.len()];
        for (column, coefficient) in self
            .cells
            .chunks_exact(self.y.len())
            .zip(fit.coefficients.iter())
            .filter(|(_, value)| **value != 0.0)
        {
            fitted.iter_mut().zip(column).for_each(|(fitted, value)| *fitted += coefficient * value);
        }
        fitted
    }

    /// `settings` with just what its method needs, taken from the truth where it is unset.
    pub fn settings(&self, settings: SparseSettings) -> SparseSettings {
        needed(settings, self.told.unwrap_or([f64::NAN; 3]))
    }

    /// The same, with the adaptive fit on `design` standing in for a truth that is not known.
    fn settings_for(&self, design: &Design, settings: SparseSettings) -> Result<SparseSettings, SparseError> {
        if self.told.is_some() || !settings.method.is_told() {
            return Ok(self.settings(settings));
        }
        let first = fit(
            design,
            &SparseSettings { method: SparseMethod::Adaptive, ..Default::default() },
            false,
            &|_| String::new(),
            &mut |_| {},
        )?;
        let (size, s) =
            (first.support.len() as f64, self.groups.touched_by(&first.support).len().max(1) as f64);
        let standardised = design
            .columns
            .iter()
            .map(|(column, units)| first.coefficients[*column] * units.scale / design.response.scale);
        let variance = design
            .residuals(standardised.map(|value| if value.is_nan() { 0.0 } else { value }).enumerate())
            .norm_squared()
            / (design.rows() - size - 1.0);
        Ok(needed(
            settings,
            [
                s,
                (size / s).round().max(1.0),
                (variance.sqrt() * design.response.scale).max(f64::MIN_POSITIVE),
            ],
        ))
    }
}

fn needed(settings: SparseSettings, [s, s0, sigma]: [f64; 3]) -> SparseSettings {
    let method = settings.method;
    SparseSettings {
        s: method.is_told().then(|| settings.s.unwrap_or(s)),
        s0: matches!(method, SparseMethod::Dsiht | SparseMethod::Iht).then(|| settings.s0.unwrap_or(s0)),
        sigma: (method == SparseMethod::Dsiht).then(|| settings.sigma.unwrap_or(sigma)),
        ..settings
    }
}

impl SparseRequest {
    pub fn load(&mut self, name: String, records: Records) {
        self.table =
            Some(LoadedTable { name, choices: Choices::usual(&records), records: Arc::new(records) });
        self.settings = SparseSettings { s: None, s0: None, sigma: None, ..self.settings };
    }

    pub fn problem(&self) -> Result<Problem, SparseError> {
        self.table.as_ref().map_or_else(
            || self.simulation.draw(self.settings.seed),
            |table| table.choices.problem(&table.records),
        )
    }

    pub fn report(&self, progress: &mut dyn FnMut(f64)) -> Result<SparseReport, SparseError> {
        let problem = self.problem()?;
        let design = problem.design(|_| true)?;
        let settings = problem.settings_for(&design, self.settings)?;
        let mut fit = fit(&design, &settings, true, &|column| problem.names[column].clone(), progress)?;
        fit.notes.extend(problem.notes.iter().cloned());
        let mut scales = vec![0.0; design.width];
        design.columns.iter().for_each(|(column, units)| {
            scales[*column] = units.scale / design.response.scale.max(f64::MIN_POSITIVE)
        });
        Ok(SparseReport {
            fitted: problem.predict(&fit).into(),
            fit,
            settings,
            names: problem.names.iter().map(|name| name.replace('\n', " ") + "\n").collect(),
            group_of_column: problem.groups.of_column.iter().map(|&group| group as f64).collect(),
            scales: scales.into(),
            response: problem.response,
            group_names: problem.group_names,
            truth: problem.truth.map(Into::into),
            observed: problem.y.into(),
        })
    }

    /// By five-fold cross-validation. A method that cannot run on the folds is left out.
    pub fn held_out_errors(&self, progress: &mut dyn FnMut(f64)) -> Result<Vec<MethodError>, SparseError> {
        let problem = self.problem()?;
        let mut squares = SparseMethod::ALL.map(|_| Vec::new());
        for fold in 0..FOLDS {
            let design = problem.design(|row| row % FOLDS != fold)?;
            for (done, (method, squares)) in SparseMethod::ALL.into_iter().zip(&mut squares).enumerate() {
                progress(
                    (fold * SparseMethod::ALL.len() + done) as f64 / (FOLDS * SparseMethod::ALL.len()) as f64,
                );
                let settings = problem.settings_for(&design, SparseSettings { method, ..self.settings })?;
                let fitted = fit(&design, &settings, false, &|_| String::new(), &mut |_| {})
                    .map(|fit| problem.predict(&fit))
                    .unwrap_or_default();
                squares.extend(
                    fitted
                        .iter()
                        .zip(&problem.y)
                        .skip(fold)
                        .step_by(FOLDS)
                        .map(|(fitted, y)| (fitted - y).powi(2)),
                );
            }
        }
        let errors = SparseMethod::ALL
            .into_iter()
            .zip(squares)
            .filter(|(_, squares)| squares.len() == problem.y.len())
            .map(|(method, squares)| {
                let moments = Moments::of(squares.into_iter());
                MethodError {
                    method,
                    error: moments.mean,
                    standard_error: (moments.variance() / moments.weight).sqrt(),
                }
            });
        Ok(errors.collect())
    }
}

impl SparseReport {
    pub fn names(&self) -> Vec<&str> {
        self.names.lines().collect()
    }

    pub fn groups(&self) -> Groups {
        Groups::new(self.group_of_column.iter().map(|&group| group as usize))
    }

    /// "12 of 400 columns selected, in 4 of 40 groups."
    pub fn headline(&self) -> String {
        let (support, all) = (&self.fit.support, counted(self.scales.len(), "column"));
        match self.groups().touched_by(support).len() {
            0 => format!("None of the {all} stands out from the noise."),
            groups => format!(
                "{} of {all} selected, in {groups} of {}.",
                support.len(),
                counted(self.group_names.len(), "group")
            ),
        }
    }

    /// A header, then a row for each column selected.
    pub fn selected_rows(&self) -> Vec<Vec<String>> {
        let (names, fit) = (self.names(), &self.fit);
        let more = [("Score", &fit.scores), ("Truth", &self.truth)];
        let more = || more.iter().filter_map(|(name, values)| Some((*name, values.as_ref()?)));
        let header = ["Column", "Group", "Coefficient"]
            .into_iter()
            .chain(more().map(|(name, _)| name))
            .map(str::to_owned)
            .collect();
        let row = |&column: &usize| {
            let labels =
                [names[column].to_owned(), self.group_names[self.group_of_column[column] as usize].clone()];
            labels
                .into_iter()
                .chain(
                    [&fit.coefficients]
                        .into_iter()
                        .chain(more().map(|(_, values)| values))
                        .map(|values| brief(values[column])),
                )
                .collect()
        };
        [header].into_iter().chain(fit.support.iter().map(row)).collect()
    }

    /// How the selection compares with the truth, where that is known.
    pub fn against_truth(&self) -> Option<String> {
        let truth = self.truth.as_ref()?;
        let (real, found) = (
            truth.iter().filter(|value| **value != 0.0).count(),
            self.fit.support.iter().filter(|&&column| truth[column] != 0.0).count(),
        );
        let error = brief(relative_error(&self.fit.coefficients, truth));
        Some(format!(
            "It found {found} of the {real} true columns, and {} others. Its relative error is {error}.",
            self.fit.support.len() - found
        ))
    }
}
