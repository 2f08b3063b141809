use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::arguments::{options as read_options, plain_data};
use super::{Floats, to_js};
use crate::lab::{Contender, Figure, Placement, Scenario, Setting, Study, Summary, Sweep};

#[derive(Default, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields)]
struct StudyOptions {
    /// 1, 2 or 3. Give this or `sweep`.
    figure: Option<u8>,
    /// Of a figure's deviating points. The default is "random".
    placement: Option<Placement>,
    sweep: Option<Setting>,
    /// For `sweep`. The default is four usual ones.
    values: Option<Vec<f64>>,
    /// For `sweep`. The default is the paper's starred settings.
    scenario: Option<Scenario>,
    /// The default is the paper's, and then "adaptive".
    estimators: Option<Vec<Contender>>,
    /// The default is 100.
    trials: Option<usize>,
    /// The default is 1.
    seed: Option<u64>,
}

#[derive(Serialize, Tsify)]
pub(super) struct StudyResult {
    /// In the order of each point's means.
    estimators: Vec<String>,
    panels: Vec<StudyPanel>,
}

#[derive(Serialize, Tsify)]
struct StudyPanel {
    title: String,
    setting: String,
    points: Vec<Summary>,
}

#[derive(Serialize, Tsify)]
struct Simulated {
    #[tsify(type = "Float64Array")]
    truth: Floats,
    #[tsify(type = "Float64Array")]
    target: Floats,
    #[tsify(type = "Float64Array[]")]
    sources: Vec<Floats>,
}

#[derive(Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
struct SimulateOptions {
    /// The default is 1.
    #[tsify(optional)]
    seed: Option<u64>,
}

/// One simulated data set, as the Lab draws it.
#[wasm_bindgen(unchecked_return_type = "Simulated")]
pub fn simulate(
    #[wasm_bindgen(unchecked_optional_param_type = "Scenario")] scenario: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "SimulateOptions")] options: &JsValue,
) -> Result<JsValue, JsError> {
    let (scenario, SimulateOptions { seed }): (Scenario, _) =
        (plain_data(scenario, "scenario", &[])?, read_options(options, &[])?);
    scenario.check()?;
    let draw = scenario.draw(seed.unwrap_or(1));
    let sources = draw.sources.iter().map(|source| Floats::from(&*source.values)).collect();
    to_js(&Simulated {
        truth: draw.truth.as_slice().into(),
        target: Floats::from(&*draw.target.values),
        sources,
    })
}

/// Runs one of the paper's figures, or a sweep of one setting.
#[wasm_bindgen(unchecked_return_type = "StudyResult")]
pub fn study(
    #[wasm_bindgen(unchecked_param_type = "StudyOptions")] options: &JsValue,
) -> Result<JsValue, JsError> {
    let StudyOptions { figure, placement, sweep, values, scenario, estimators, trials, seed } =
        read_options(options, &[])?;
    let sweeps = match (figure, sweep) {
        (Some(number @ 1..=3), None) if values.is_none() && scenario.is_none() => {
            let figure = Figure::ALL[usize::from(number) - 1];
            figure.sweeps(
                placement.unwrap_or(Placement::Random),
                &estimators.unwrap_or_else(|| figure.contenders()),
            )
        }
        (None, Some(setting)) if placement.is_none() => {
            let scenario = scenario.unwrap_or_default();
            let values = values.unwrap_or_else(|| setting.usual_values(&scenario));
            vec![Sweep::of(
                &scenario,
                setting,
                &values,
                &estimators.unwrap_or_else(|| Figure::One.contenders()),
            )?]
        }
        _ => {
            return Err(JsError::new(
                "options: give figure (1, 2 or 3) with any placement, or else sweep with any values and scenario",
            ));
        }
    };
    run(sweeps, trials.unwrap_or(100), seed)
}

pub(super) fn run(sweeps: Vec<Sweep>, trials: usize, seed: Option<u64>) -> Result<JsValue, JsError> {
    let results = Study { title: String::new(), sweeps, trials, seed: seed.unwrap_or(1) }.run()?;
    let panel = |sweep: &Sweep| StudyPanel {
        title: sweep.title.clone(),
        setting: sweep.setting.clone(),
        points: results.summaries(sweep),
    };
    to_js(&StudyResult {
        estimators: results.study.names(),
        panels: results.study.sweeps.iter().map(panel).collect(),
    })
}
