use serde::{Deserialize, Serialize};

use super::least_squares::Solver;
use super::{Design, SparseError, Step, adaptive, averaging, known, positive, require, within};
use crate::wording::{counted, listed};
use crate::{Note, Numbers};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum SparseMethod {
    /// The adaptive fit, refined by averaging over supports.
    #[default]
    Averaged,
    Adaptive,
    Dsiht,
    Iht,
    GroupIht,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub struct SparseSettings {
    /// The default is "averaged". It and "adaptive" take no `s`, `s0` or `sigma`.
    pub method: SparseMethod,
    /// The number of groups that matter.
    pub s: Option<f64>,
    /// The number of columns that matter in each. It may be fractional.
    pub s0: Option<f64>,
    /// The standard deviation of the noise.
    pub sigma: Option<f64>,
    /// For "averaged". The default is 0.
    pub seed: u64,
}

/// In the input's column order and units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SparseFit {
    /// For the averaged method, the mean over supports: it has the least error, and is not sparse.
    pub coefficients: Numbers,
    pub intercept: f64,
    /// The columns selected, ascending.
    pub support: Vec<usize>,
    /// Least squares on the support alone.
    pub selected: Numbers,
    pub selected_intercept: f64,
    /// For the averaged method, how often each column was in. They are scores, and not calibrated.
    pub scores: Option<Numbers>,
    /// The thresholding steps, if they were asked for. The baselines have none.
    pub steps: Vec<Step>,
    pub notes: Vec<Note>,
}

impl SparseMethod {
    pub const ALL: [Self; 5] = [Self::Averaged, Self::Adaptive, Self::Dsiht, Self::Iht, Self::GroupIht];

    pub fn name(self) -> &'static str {
        match self {
            Self::Averaged => "Averaged",
            Self::Adaptive => "Adaptive",
            Self::Dsiht => "DSIHT",
            Self::Iht => "IHT",
            Self::GroupIht => "Group IHT",
        }
    }

    /// Whether it must be told the sparsity.
    pub fn is_told(self) -> bool {
        !matches!(self, Self::Averaged | Self::Adaptive)
    }
}

impl SparseSettings {
    /// `[s, s0, sigma]` as the method needs them, and a note on any that it was given and cannot use.
    fn check(&self, design: &Design) -> Result<([f64; 3], Option<Note>), SparseError> {
        let (method, groups) = (self.method.name(), &design.groups);
        let given = [("s", self.s), ("s0", self.s0), ("sigma", self.sigma)];
        let needed = match self.method {
            SparseMethod::Averaged | SparseMethod::Adaptive => 0,
            SparseMethod::GroupIht => 1,
            SparseMethod::Iht => 2,
            SparseMethod::Dsiht => 3,
        };
        self.s.map_or(Ok(()), |s| {
            within("s", s, 1.0, groups.count()).and(require("s", s, s.fract() == 0.0, "a whole number"))
        })?;
        self.s0.map_or(Ok(()), |s0| within("s0", s0, 1.0, groups.size()))?;
        self.sigma.map_or(Ok(()), |sigma| positive("sigma", sigma))?;
        if let Some(&(name, _)) = given[..needed].iter().find(|(_, value)| value.is_none()) {
            return Err(SparseError::Needs { name, method });
        }
        let spare: Vec<&'static str> =
            given[needed..].iter().filter(|(_, value)| value.is_some()).map(|(name, _)| *name).collect();
        if let (0, Some(&name)) = (needed, spare.first()) {
            return Err(SparseError::Unwanted { name, method });
        }
        let [s, s0, sigma] = given.map(|(_, value)| value.unwrap_or(0.0));
        let mut sizes: Vec<usize> = groups.members.iter().map(Vec::len).collect();
        sizes.sort_unstable();
        let (rows, columns) = match self.method {
            SparseMethod::Iht => (design.y.len(), ((s * s0).round() as usize).min(design.columns.len())),
            SparseMethod::GroupIht => (design.y.len(), sizes.iter().rev().take(s as usize).sum()),
            _ => (design.y.len(), 0),
        };
        if columns + 1 >= rows {
            return Err(SparseError::TooManyColumns { method, columns, rows });
        }
        Ok((
            [s, s0, sigma],
            (!spare.is_empty()).then(|| {
                Note::new("unused-option", format!("{method} has no use for {}.", listed(&spare, 3)))
            }),
        ))
    }
}

/// Fits `design`. `names` name columns in notes, and `progress` hears the share done.
pub fn fit(
    design: &Design,
    settings: &SparseSettings,
    with_steps: bool,
    names: &dyn Fn(usize) -> String,
    progress: &mut dyn FnMut(f64),
) -> Result<SparseFit, SparseError> {
    let ([s, s0, sigma], spare) = settings.check(design)?;
    let (solver, mut steps) = (&mut Solver::new(design), with_steps.then(Vec::new));
    let is_constant = design.response.scale == 0.0;
    let mut solution = match settings.method {
        _ if is_constant => solver.solve(Vec::new()),
        SparseMethod::Averaged | SparseMethod::Adaptive => {
            adaptive::adaptive(solver, &mut steps, &mut |done| progress(0.8 * done))
        }
        SparseMethod::Dsiht => known::dsiht(solver, s, s0, sigma / design.response.scale, &mut steps),
        SparseMethod::Iht => known::iht(solver, (s * s0).round() as usize),
        SparseMethod::GroupIht => known::group_iht(solver, s as usize),
    };
    let (mut mean, mut scores) = (solution.dense(design), None);
    if settings.method == SparseMethod::Averaged && !is_constant {
        let (averaged, own_scores) =
            averaging::average(solver, mean, settings.seed, &mut |done| progress(0.8 + 0.2 * done));
        solution = solver.solve((0..averaged.len()).filter(|&column| own_scores[column] > 0.5).collect());
        let mut in_order = vec![0.0; design.width];
        design.columns.iter().zip(own_scores).for_each(|((column, _), score)| in_order[*column] = score);
        (mean, scores) = (averaged, Some(in_order.into()));
    }

    let place = |column: usize| design.columns[column].0;
    let constant = (0..design.width)
        .filter(|column| design.columns.binary_search_by_key(column, |(place, _)| *place).is_err());
    let note = |kind, columns: Vec<String>, what: &str| {
        (!columns.is_empty()).then(|| {
            Note::new(
                kind,
                format!("{} {what}, and given 0: {}.", counted(columns.len(), "column"), listed(&columns, 5)),
            )
        })
    };
    let notes = [
        spare,
        note("constant-column", constant.map(names).collect(), "found constant"),
        note(
            "collinear",
            solution.redundant.iter().map(|&column| names(place(column))).collect(),
            "found to repeat others",
        ),
        is_constant.then(|| {
            Note::new("constant-response", "The response is constant, so the fit is its intercept alone.")
        }),
    ];
    let mut steps = steps.unwrap_or_default();
    steps.iter_mut().for_each(|step| {
        step.columns = step.columns.iter().map(|&column| place(column as usize) as f64).collect()
    });
    let ((intercept, coefficients), (selected_intercept, selected)) =
        (design.in_input_units(&mean), design.in_input_units(&solution.dense(design)));
    Ok(SparseFit {
        coefficients: coefficients.into(),
        intercept,
        support: solution
            .support
            .iter()
            .filter(|column| !solution.redundant.contains(column))
            .map(|&column| place(column))
            .collect(),
        selected: selected.into(),
        selected_intercept,
        scores,
        steps,
        notes: notes.into_iter().flatten().collect(),
    })
}
