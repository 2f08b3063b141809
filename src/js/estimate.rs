use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::arguments::{input, list, options as read_options, property};
use super::{Floats, Indices, to_js};
use crate::adaptive::{NoiseChange, Origin, Relation, Shift};
use crate::analysis::{self, AdaptiveEstimate, EstimateOptions, Request};
use crate::series::{Column, Cycle, Panel};
use crate::{Note, limits};

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct Estimate {
    /// One value for each of the target's bins, gaps included.
    #[tsify(type = "Float64Array")]
    fit: Floats,
    /// Each bin's time. A calendar period is given by its start.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Float64Array")]
    times: Option<Floats>,
    /// The fit without its cycles and passing swings, from "adaptive": the trend, with every step and bend.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Float64Array")]
    levels: Option<Floats>,
    /// The 95% band, from "adaptive".
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Float64Array")]
    lower: Option<Floats>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Float64Array")]
    upper: Option<Floats>,
    /// For each bin, the probability that a new level starts there, from "adaptive".
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Float64Array")]
    change_probability: Option<Floats>,
    /// The bins whose values were set aside, from "adaptive".
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Uint32Array")]
    outliers: Option<Indices>,
    #[serde(skip_serializing_if = "Option::is_none")]
    relation: Option<Relation>,
    /// The target's value in each bin.
    #[tsify(type = "Float64Array")]
    target: Floats,
    changes: Vec<Change>,
    /// Changes of slope, from "adaptive".
    #[serde(skip_serializing_if = "Option::is_none")]
    bends: Option<Vec<Bend>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    noise_changes: Option<Vec<DeviationChange>>,
    /// Large moves that are too gradual or too brief to be steps, from "adaptive".
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<Move>>,
    /// The cycles that "adaptive" found.
    #[serde(skip_serializing_if = "Option::is_none")]
    cycles: Option<Vec<Cycle>>,
    /// They add up to `fit`, from "adaptive".
    #[serde(skip_serializing_if = "Option::is_none")]
    parts: Option<Parts>,
    sources: Vec<Source>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lambda: Option<f64>,
    notes: Vec<Note>,
}

#[derive(Serialize, Tsify)]
struct Parts {
    /// The target's own course, with its own steps.
    #[tsify(type = "Float64Array")]
    trend: Floats,
    #[tsify(type = "Float64Array")]
    cycle: Floats,
    /// What the sources explain beyond cycles, their steps included.
    #[tsify(type = "Float64Array")]
    borrowed: Floats,
}

/// `before` and `after` are slopes, per bin.
#[derive(Serialize, Tsify)]
struct Bend {
    index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<f64>,
    before: f64,
    after: f64,
    probability: f64,
    earliest: usize,
    latest: usize,
}

/// `before` and `after` are the noise's standard deviations.
#[derive(Serialize, Tsify)]
struct DeviationChange {
    index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<f64>,
    before: f64,
    after: f64,
}

#[derive(Serialize, Tsify)]
struct Move {
    /// Its first and last bins.
    first: usize,
    last: usize,
    /// How far it went at most.
    size: f64,
}

#[derive(Default, Serialize, Tsify)]
struct Change {
    /// The new level's first bin.
    index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<f64>,
    before: f64,
    after: f64,
    /// Of a step from `earliest` to `latest`. This and the rest are from "adaptive".
    #[serde(skip_serializing_if = "Option::is_none")]
    probability: Option<f64>,
    /// The range of bins at which the new level likely starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    earliest: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    latest: Option<usize>,
    /// The 95% interval of `after - before` reaches this far either way.
    #[serde(skip_serializing_if = "Option::is_none")]
    margin: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<Origin>,
    /// The size as a percent of `before`, in a series that is never negative.
    #[serde(skip_serializing_if = "Option::is_none")]
    percent: Option<f64>,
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
    /// Its share of the estimate, from "adaptive".
    #[serde(skip_serializing_if = "Option::is_none")]
    weight: Option<f64>,
    /// −1 if it moves against the target. From "adaptive", for a source with any weight.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "1 | -1")]
    sign: Option<i32>,
    /// By how many bins it moves before the target.
    #[serde(skip_serializing_if = "Option::is_none")]
    lead: Option<i32>,
}

/// Fits the target's levels, borrowing from the sources.
#[wasm_bindgen(unchecked_return_type = "Estimate")]
pub fn estimate(
    #[wasm_bindgen(unchecked_param_type = "Input")] target: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "readonly Input[]")] sources: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "EstimateOptions")] options: &JsValue,
) -> Result<JsValue, JsError> {
    let request = request(target, sources, options, false)?;
    match request.settings.is_adaptive {
        true => to_js(&Estimate::from(analysis::adaptive(&request, &mut |_, _| {})?)),
        false => to_js(&Estimate::from(analysis::estimate(&request)?)),
    }
}

/// Each estimator's error on held-out values of the target. The second row is the baseline: no sources.
#[wasm_bindgen(unchecked_return_type = "HeldOutError[]")]
pub fn check(
    #[wasm_bindgen(unchecked_param_type = "Input")] target: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "readonly Input[]")] sources: &JsValue,
    #[wasm_bindgen(
        unchecked_optional_param_type = "Omit<EstimateOptions, 'method' | 'use' | 'lambda' | 'threshold' | 'minSize'>"
    )]
    options: &JsValue,
) -> Result<JsValue, JsError> {
    if let Some(name) = ["method", "use", "lambda", "threshold", "minSize"]
        .into_iter()
        .find(|name| property(options, name).is_some())
    {
        return Err(JsError::new(&format!(
            "options.{name} does not apply: the check fits and tunes every estimator, and lists no steps"
        )));
    }
    to_js(&analysis::check(&request(target, sources, options, true)?, &mut |_, _| {})?.rows)
}

fn request(
    target: &JsValue,
    sources: &JsValue,
    options: &JsValue,
    is_check: bool,
) -> Result<Request, JsError> {
    let options: EstimateOptions = read_options(options, &[])?;
    let (framing, settings) = (options.framing()?, options.settings()?);
    let structure = options.structure(is_check || settings.is_adaptive)?;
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
    Ok(Request { target, sources, framing, settings, structure })
}

impl Estimate {
    /// The parts that every method has.
    fn new(panel: &Panel, fit: &[f64], changes: impl Iterator<Item = Change>, notes: Vec<Note>) -> Self {
        let times = panel.bins.cadence.map(|_| &*panel.bins.stamps);
        let source = |column: &Column| Source {
            name: column.series.name.clone(),
            kept: false,
            aligned: Floats::from(&*column.aligned.means),
            statistic: None,
            threshold: None,
            weight: None,
            sign: None,
            lead: None,
        };
        Self {
            fit: fit.into(),
            times: times.map(Floats::from),
            levels: None,
            lower: None,
            upper: None,
            change_probability: None,
            outliers: None,
            relation: None,
            bends: None,
            noise_changes: None,
            moves: None,
            cycles: None,
            parts: None,
            target: panel.y().into(),
            changes: changes
                .map(|change| Change { time: times.map(|times| times[change.index]), ..change })
                .collect(),
            sources: panel.sources.iter().map(source).collect(),
            lambda: None,
            notes,
        }
    }
}

impl From<analysis::Estimate> for Estimate {
    fn from(estimate: analysis::Estimate) -> Self {
        let fit = &estimate.fit;
        let changes = fit.steps.changes().map(|step| Change {
            index: step.index,
            before: step.before,
            after: step.after,
            ..Change::default()
        });
        let mut result = Self::new(&estimate.scaled.panel, &fit.steps.to_vec(), changes, estimate.notes());
        fit.sources.iter().for_each(|&k| result.sources[k].kept = true);
        for (source, verdict) in result.sources.iter_mut().zip(&estimate.selection.verdicts) {
            source.statistic = verdict.map(|verdict| verdict.deviation.statistic);
            source.threshold = verdict.and_then(|verdict| verdict.threshold);
        }
        Self { lambda: Some(fit.lambda), ..result }
    }
}

impl From<AdaptiveEstimate> for Estimate {
    fn from(estimate: AdaptiveEstimate) -> Self {
        let fit = &estimate.fit;
        let changes = fit.changes.iter().map(|change| Change {
            index: change.index,
            time: None,
            before: change.before,
            after: change.after,
            probability: Some(change.probability),
            earliest: Some(change.earliest),
            latest: Some(change.latest),
            margin: Some(change.margin),
            origin: Some(change.origin),
            percent: change.percent,
        });
        let mut result = Self::new(&estimate.panel, &fit.fit, changes, estimate.notes());
        for (source, borrowed) in result.sources.iter_mut().zip(&fit.sources) {
            (source.kept, source.weight) = (borrowed.is_kept, Some(borrowed.weight));
            if borrowed.weight > 0.0 {
                (source.sign, source.lead) =
                    (Some(if borrowed.is_opposed { -1 } else { 1 }), Some(borrowed.lead as i32));
            }
        }
        let [levels, lower, upper, change_probability] =
            [&fit.levels, &fit.lower, &fit.upper, &fit.change_probability]
                .map(|values| Some(Floats::from(&**values)));
        let bins = &estimate.panel.bins;
        let time = |index: usize| bins.cadence.map(|_| bins.stamps[index]);
        let bend = |&Shift { index, before, after, probability, earliest, latest, .. }: &Shift| Bend {
            index,
            time: time(index),
            before,
            after,
            probability,
            earliest,
            latest,
        };
        let noise_change = |&NoiseChange { index, before, after }: &NoiseChange| DeviationChange {
            index,
            time: time(index),
            before,
            after,
        };
        let [trend, cycle, borrowed] =
            [&fit.parts.trend, &fit.parts.cycle, &fit.parts.borrowed].map(|values| Floats::from(&**values));
        Self {
            bends: Some(fit.bends.iter().map(bend).collect()),
            noise_changes: Some(fit.noise_changes.iter().map(noise_change).collect()),
            moves: Some(
                fit.moves
                    .iter()
                    .map(|found| Move { first: found.first, last: found.last, size: found.size })
                    .collect(),
            ),
            cycles: Some(fit.cycles.clone()),
            parts: Some(Parts { trend, cycle, borrowed }),
            levels,
            lower,
            upper,
            change_probability,
            outliers: Some(fit.outliers.as_slice().into()),
            relation: Some(fit.relation),
            ..result
        }
    }
}
