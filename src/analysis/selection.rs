//! Algorithms 1 and 2, staged so that moving τ recomputes no statistic.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::stage::Stage;
use super::{AnalysisError, Borrow, Progress, Settings, Threshold};
use crate::solve::noise;
use crate::transfer::{Deviation, Reference, ScaledPanel, Width, best_subset};

/// What Algorithm 1 made of the sources.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    /// One for each source; `None` where it shares no point with the target.
    pub verdicts: Vec<Option<Verdict>>,
    /// The nearest source that covers enough of the target: Algorithm 2's reference.
    pub nearest: Option<usize>,
    /// Whether τ had to be raised to keep the nearest source.
    pub is_raised: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub deviation: Deviation,
    /// `None` if nothing needed it, or if no source can be the reference.
    pub threshold: Option<f64>,
}

impl Verdict {
    pub fn is_kept(&self) -> bool {
        self.threshold.is_some_and(|threshold| self.deviation.is_within(threshold))
    }
}

impl Selection {
    /// The sources that overlap the target, nearest first.
    pub fn ranked(&self) -> Vec<(usize, Verdict)> {
        let mut ranked: Vec<_> =
            self.verdicts.iter().enumerate().filter_map(|(k, verdict)| Some((k, (*verdict)?))).collect();
        ranked.sort_by(|a, b| a.1.deviation.statistic.total_cmp(&b.1.deviation.statistic));
        ranked
    }

    /// τ, if it is the same for every source.
    pub fn shared_threshold(&self) -> Option<f64> {
        let mut thresholds = self.verdicts.iter().flatten().map(|verdict| verdict.threshold);
        let first = thresholds.next()?;
        first.filter(|_| thresholds.all(|other| other == first))
    }

    /// A positive stretch of τ that runs from keeping no source to keeping all.
    pub fn threshold_range(&self) -> std::ops::Range<f64> {
        let statistics = self
            .verdicts
            .iter()
            .flatten()
            .map(|verdict| verdict.deviation.statistic)
            .filter(|&value| value > 0.0);
        let (low, high) =
            statistics.fold((f64::NAN, f64::NAN), |(low, high), value| (low.min(value), high.max(value)));
        let margin = (high / low).powf(0.12).max(1.1);
        if low > 0.0 { low / margin..high * margin } else { 0.1..10.0 }
    }

    /// The sources that `borrow` pools, ascending. Those that miss the target altogether are left out.
    pub fn set(&self, borrow: &Borrow) -> Vec<usize> {
        let verdicts =
            || self.verdicts.iter().enumerate().filter_map(|(k, verdict)| Some((k, verdict.as_ref()?)));
        let kept = || verdicts().filter(|(_, verdict)| verdict.is_kept());
        match borrow {
            Borrow::None => Vec::new(),
            Borrow::One(source) => {
                verdicts().map(|(k, _)| k).filter(|&k| source.or(self.nearest) == Some(k)).collect()
            }
            Borrow::All => verdicts().map(|(k, _)| k).collect(),
            Borrow::Given(set) => verdicts().map(|(k, _)| k).filter(|k| set.contains(k)).collect(),
            Borrow::Selected => kept().map(|(k, _)| k).collect(),
            Borrow::Subset => best_subset(kept().map(|(k, verdict)| (k, verdict.deviation.points)).collect()),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Selector {
    deviations: Stage<Width, Vec<Option<Deviation>>>,
    reference: Stage<usize, Reference>,
    permuted: Stage<(usize, usize, usize, u64), Vec<f64>>,
    target_noise: Stage<(), f64>,
}

impl Selector {
    /// Without `needs_threshold`, Algorithm 2 is not run.
    pub fn select(
        &mut self,
        scaled: &ScaledPanel,
        settings: &Settings,
        needs_threshold: bool,
        progress: Progress,
    ) -> Result<Selection, AnalysisError> {
        let width = settings.screening_width();
        let deviations = self.deviations.get(width, || {
            progress("Comparing the sources with the target", 0.0);
            Deviation::of_all(scaled, width)
        });
        let nearest = Reference::choose(scaled, &deviations);
        let (mut shared, mut is_raised) = (None, false);
        match (settings.threshold, nearest.and_then(|k| Some((k, deviations[k]?)))) {
            (Threshold::Fixed(threshold), _) => shared = Some(threshold),
            (Threshold::Permutation, Some((k, own))) if needs_threshold => {
                let quantile = Reference::quantile(
                    &self.permute(scaled, k, own.width, settings, progress)?,
                    settings.quantile,
                );
                (shared, is_raised) = (Some(quantile.max(own.statistic)), own.statistic > quantile);
            }
            _ => {}
        }
        let mut verdict = |deviation: Deviation| {
            let Threshold::Theory(guess) = settings.threshold else {
                return Verdict { deviation, threshold: shared };
            };
            let variance = self.target_noise.get((), || noise::variance(scaled.panel.y().iter().copied()));
            Verdict {
                deviation,
                threshold: Some(guess.threshold(scaled.panel.bins.len(), deviation.points, *variance)),
            }
        };
        Ok(Selection {
            verdicts: deviations.iter().map(|deviation| deviation.map(&mut verdict)).collect(),
            nearest,
            is_raised,
        })
    }

    fn permute(
        &mut self,
        scaled: &ScaledPanel,
        k: usize,
        width: usize,
        &Settings { permutations, seed, .. }: &Settings,
        progress: Progress,
    ) -> Result<Arc<Vec<f64>>, AnalysisError> {
        let fit = || Reference::fit(scaled, k, &mut |done| progress("Fitting the nearest source", done));
        let reference = self.reference.try_get(k, fit)?;
        Ok(self.permuted.get((k, width, permutations, seed), || {
            reference.permuted_statistics(width, permutations, seed, &mut |done| progress("Choosing τ", done))
        }))
    }
}
