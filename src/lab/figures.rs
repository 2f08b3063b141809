//! The paper's figures, and sweeps of one's own, as studies.

use super::{
    Contender, Deviations, Experiment, LabError, Lengths, Placement, Scenario, Setting, Shape, Sweep,
};
use crate::solve::Penalty;
use crate::sparse::{Knob, Simulation};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    /// Scenario 1: evenly spaced changes.
    One,
    /// Ever shorter sources.
    Two,
    /// Scenario 2: unevenly spaced changes.
    Three,
}

impl Sweep {
    pub fn of(
        scenario: &Scenario,
        setting: Setting,
        values: &[f64],
        contenders: &[Contender],
    ) -> Result<Self, LabError> {
        values.iter().try_for_each(|&value| setting.check(value))?;
        Ok(Self::unchecked(scenario, setting, values, contenders))
    }

    pub fn sparse(design: &Simulation, knob: Knob, values: &[f64]) -> Self {
        let point = |&value: &f64| {
            let mut design = *design;
            knob.set(&mut design, value);
            (knob.of(&design), Experiment::Sparse(design))
        };
        Self {
            title: knob.about().0.to_owned(),
            setting: knob.about().0.to_owned(),
            points: values.iter().map(point).collect(),
        }
    }

    fn unchecked(scenario: &Scenario, setting: Setting, values: &[f64], contenders: &[Contender]) -> Self {
        let point = |&value: &f64| {
            let mut scenario = scenario.clone();
            setting.set(&mut scenario, value);
            (setting.of(&scenario), Experiment::Transfer(scenario, contenders.to_vec()))
        };
        let label = setting.label(scenario).to_owned();
        Self { title: label.clone(), setting: label, points: values.iter().map(point).collect() }
    }
}

impl Figure {
    pub const ALL: [Self; 3] = [Self::One, Self::Two, Self::Three];

    pub fn title(self) -> &'static str {
        match self {
            Self::One => "Figure 1: evenly spaced changes",
            Self::Two => "Figure 2: ever shorter sources",
            Self::Three => "Figure 3: unevenly spaced changes",
        }
    }

    /// The paper's estimators in it, and ours.
    pub fn contenders(self) -> Vec<Contender> {
        let pooled = [Contender::All, Contender::Subset, Contender::Precision]
            .into_iter()
            .flat_map(|kind| [Penalty::L1, Penalty::L0].map(kind));
        let theirs = if self == Self::Two { pooled.collect() } else { Contender::published() };
        [theirs, vec![Contender::Adaptive]].concat()
    }

    pub fn sweeps(self, placement: Placement, contenders: &[Contender]) -> Vec<Sweep> {
        if self == Self::Two {
            let counts: Vec<f64> = (1..=10).map(f64::from).collect();
            return vec![Sweep::unchecked(
                &Scenario { placement, ..Scenario::FALLING },
                Setting::Sources,
                &counts,
                contenders,
            )];
        }
        let shape = if self == Self::One { Shape::Even } else { Shape::Uneven };
        let row = |(deviations, number): (Deviations, u8)| {
            let scenario = Scenario::starred(shape.clone(), deviations, placement);
            [Setting::Deviation, Setting::Share, Setting::Informative, Setting::Signal].map(|setting| Sweep {
                title: format!(
                    "Configuration {number}: {}",
                    setting.label(&scenario).rsplit(' ').next().unwrap_or_default()
                ),
                ..Sweep::unchecked(&scenario, setting, &setting.usual_values(&scenario), contenders)
            })
        };
        [(Deviations::Shifted, 1), (Deviations::Scattered, 2)].into_iter().flat_map(row).collect()
    }
}

impl Scenario {
    /// Figure 2's: ten informative sources, from 2,000 points down to 200.
    pub const FALLING: Self =
        Self { sources: 10, points: 2000, lengths: Lengths::Falling, shape: Shape::Even, ..Self::STARRED };
}
