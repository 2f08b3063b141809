use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::arguments::{input, list, options as read_options};
use super::{Floats, to_js};
use crate::analysis::{self, EstimateOptions, Request};
use crate::{Note, limits};

#[derive(Serialize, Tsify)]
struct Estimate {
    /// One value for each of the target's bins, gaps included.
    #[tsify(type = "Float64Array")]
    fit: Floats,
    /// Each bin's time. A calendar period is given by its start.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Float64Array")]
    times: Option<Floats>,
    /// The target's value in each bin.
    #[tsify(type = "Float64Array")]
    target: Floats,
    changes: Vec<Change>,
    sources: Vec<Source>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lambda: Option<f64>,
    notes: Vec<Note>,
}

#[derive(Serialize, Tsify)]
struct Change {
    /// The new level's first bin.
    index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<f64>,
    before: f64,
    after: f64,
}

#[derive(Serialize, Tsify)]
struct Source {
    name: String,
    /// Whether the fit borrowed from it.
    kept: bool,
    /// Its mean in each bin, before any scaling.
    #[tsify(type = "Float64Array")]
    aligned: Floats,
    /// Algorithm 1's, unless it shares no point with the target.
    #[serde(skip_serializing_if = "Option::is_none")]
    statistic: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    threshold: Option<f64>,
}

/// Fits the target's levels, borrowing from the sources.
#[wasm_bindgen(unchecked_return_type = "Estimate")]
pub fn estimate(
    #[wasm_bindgen(unchecked_param_type = "Input")] target: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "readonly Input[]")] sources: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "EstimateOptions")] options: &JsValue,
) -> Result<JsValue, JsError> {
    let options: EstimateOptions = read_options(options, &[])?;
    let (framing, settings) = (options.framing()?, options.settings()?);
    let target = input(target, "target", "target")?;
    let sources = list(sources, "sources")?;
    limits::SOURCES.check(sources.length().into())?;
    let mut values = target.series.values.len() as u64;
    let read_source = |(k, source)| {
        let source = input(&source, &format!("sources[{k}]"), &format!("source {k}"))?;
        values += source.series.values.len() as u64;
        limits::VALUES.check(values)?;
        Ok(source)
    };
    let sources = sources.iter().enumerate().map(read_source).collect::<Result<_, JsError>>()?;
    to_js(&Estimate::from(analysis::estimate(&Request { target, sources, framing, settings })?))
}

impl From<analysis::Estimate> for Estimate {
    fn from(estimate: analysis::Estimate) -> Self {
        let (panel, fit) = (&estimate.scaled.panel, &estimate.fit);
        let times = panel.bins.cadence.map(|_| &*panel.bins.stamps);
        let changes = fit.steps.changes().map(|change| Change {
            index: change.index,
            time: times.map(|times| times[change.index]),
            before: change.before,
            after: change.after,
        });
        let sources = panel.sources.iter().zip(&estimate.selection.verdicts).enumerate().map(
            |(k, (source, verdict))| Source {
                name: source.series.name.clone(),
                kept: fit.sources.contains(&k),
                aligned: Floats::from(&*source.aligned.means),
                statistic: verdict.map(|verdict| verdict.deviation.statistic),
                threshold: verdict.and_then(|verdict| verdict.threshold),
            },
        );
        Self {
            fit: fit.steps.to_vec().as_slice().into(),
            times: times.map(Floats::from),
            target: panel.y().into(),
            changes: changes.collect(),
            sources: sources.collect(),
            lambda: Some(fit.lambda),
            notes: estimate.notes(),
        }
    }
}
