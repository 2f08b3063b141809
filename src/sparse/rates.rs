//! Minimax rates in the location model, up to constants. The sums of terms, and the rates for `u > q`
//! and for `u ≤ q` with `m > d`, are reconstructed from the paper's prose.

use std::f64::consts::E;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use super::known::last_threshold;
use super::{Groups, SparseError, locate, positive, require, within};

/// The signal's height is tried at these multiples of the threshold, for the worst case.
const HEIGHTS: [f64; 6] = [0.6, 0.8, 1.0, 1.15, 1.3, 2.0];
const SIMULATED_ENTRIES: f64 = 400_000.0;

/// What is assumed of the coefficients.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Space {
    /// At most `s` groups are nonzero, each in at most `s0` entries.
    L0L0,
    /// At most `s` groups are nonzero, each with `Σ|β|^q ≤ R`.
    L0Lq,
    /// The sum over the groups of their `ℓq` norms to the power `u` is at most `R`.
    LuLq,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub space: Space,
    pub m: f64,
    pub d: f64,
    pub n: f64,
    pub sigma: f64,
    pub s: f64,
    pub s0: f64,
    pub radius: f64,
    pub u: f64,
    pub q: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Regime {
    /// The groups are counted, so the cost of finding them adds to that within them.
    Counted,
    /// `u > q`: as hard as one long sparse vector.
    Ungrouped,
    /// `u ≤ q` and `m > d`.
    ManyGroups,
    /// `u ≤ q` and `m ≤ d`.
    FewGroups,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rate {
    pub regime: Regime,
    /// Each named. The rate is their sum.
    pub terms: Vec<(&'static str, f64)>,
    /// The condition of the theorem that fails, if one does.
    pub outside: Option<&'static str>,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            space: Space::L0L0,
            m: 100.0,
            d: 20.0,
            n: 200.0,
            sigma: 1.0,
            s: 5.0,
            s0: 4.0,
            radius: 1.5,
            u: 0.5,
            q: 0.75,
        }
    }
}

impl Regime {
    pub fn name(self) -> &'static str {
        match self {
            Self::Counted => "few groups, by count",
            Self::Ungrouped => "u > q: the groups do not help",
            Self::ManyGroups => "u ≤ q, m > d: both terms count",
            Self::FewGroups => "u ≤ q, m ≤ d: one group dominates",
        }
    }
}

impl Rate {
    pub fn total(&self) -> f64 {
        self.terms.iter().map(|(_, value)| value).sum()
    }
}

impl Setup {
    pub fn rate(&self) -> Result<Rate, SparseError> {
        let Self { space, m, d, n, sigma, s, s0, radius, u, q } = *self;
        [("m", m), ("d", d), ("n", n)]
            .into_iter()
            .try_for_each(|(name, value)| within(name, value, 2.0, 1e9))?;
        positive("sigma", sigma)?;
        let exponent =
            |name, value: f64| require(name, value, value > 0.0 && value <= 1.0, "above 0 and at most 1");
        let w = sigma * sigma / n;
        let (by_entry, by_group) = (w * d.ln(), w * m.ln());
        let unless = |holds: bool, condition| (!holds).then_some(condition);
        if space != Space::L0L0 {
            positive("R", radius).and(exponent("q", q))?;
        }
        if space != Space::LuLq {
            within("s", s, 1.0, m)?;
            let finding = ("Finding the groups", w * s * (E * m / s).ln());
            let (within_groups, outside) = match space {
                Space::L0L0 => within("s0", s0, 1.0, d).map(|()| {
                    (
                        w * s * s0 * (E * d / s0).ln(),
                        unless(m >= 4.0 * s && d >= 4.0 * s0, "m ≥ 4s and d ≥ 4s₀"),
                    )
                })?,
                _ => (
                    s * radius * by_entry.powf(1.0 - q / 2.0),
                    unless(
                        (1.0..=d).contains(&(radius * by_entry.powf(-q / 2.0))),
                        "1 ≤ R (w log d)^(−q/2) ≤ d",
                    ),
                ),
            };
            return Ok(Rate {
                regime: Regime::Counted,
                terms: vec![finding, ("Within the groups", within_groups)],
                outside,
            });
        }
        exponent("u", u)?;
        let outside = unless(
            [by_entry, by_group].iter().all(|level| (1.0..=m).contains(&(radius * level.powf(-u / 2.0)))),
            "1 ≤ R (w log d)^(−u/2), R (w log m)^(−u/2) ≤ m",
        )
        .or(unless(
            (1.0..=d).contains(&(radius.powf(q / u) * by_entry.powf(-q / 2.0))),
            "1 ≤ R^(q/u) (w log d)^(−q/2) ≤ d",
        ));
        let one_group = ("Within the groups", radius.powf(q / u) * by_entry.powf(1.0 - q / 2.0));
        let (regime, terms) = match (u > q, m > d) {
            (true, _) => (
                Regime::Ungrouped,
                vec![("Over all entries", radius * (by_entry + by_group).powf(1.0 - u / 2.0))],
            ),
            (_, true) => (
                Regime::ManyGroups,
                vec![("Finding the groups", radius * by_group.powf(1.0 - u / 2.0)), one_group],
            ),
            _ => (Regime::FewGroups, vec![one_group]),
        };
        Ok(Rate { regime, terms, outside })
    }

    /// DSIHT's mean squared error at the worst of several signal heights. Only the first space has an
    /// estimator, and only a modest size is simulated.
    pub fn simulated_error(&self, seed: u64) -> Result<Option<f64>, SparseError> {
        self.rate()?;
        if self.space != Space::L0L0 || self.m * self.d > SIMULATED_ENTRIES {
            return Ok(None);
        }
        let ([m, d, s, s0], noise) =
            ([self.m, self.d, self.s, self.s0].map(|size| size as usize), self.sigma / self.n.sqrt());
        let (groups, random) =
            (Groups::new((0..m * d).map(|entry| entry / d)), &mut Xoshiro256PlusPlus::seed_from_u64(seed));
        let (trials, mut worst) =
            ((SIMULATED_ENTRIES / (self.m * self.d)).clamp(3.0, 200.0) as usize, 0.0_f64);
        for height in HEIGHTS.map(|height| height * last_threshold(&groups, self.s, self.s0, noise * noise)) {
            let truth = |entry: usize| if entry / d < s && entry % d < s0 { height } else { 0.0 };
            let mut total = 0.0;
            for _ in 0..trials {
                let z: Vec<f64> = (0..m * d)
                    .map(|entry| truth(entry) + noise * random.sample::<f64, _>(StandardNormal))
                    .collect();
                total += locate(&z, &groups, s as f64, s0 as f64, noise)?
                    .iter()
                    .enumerate()
                    .map(|(entry, value)| (value - truth(entry)).powi(2))
                    .sum::<f64>();
            }
            worst = worst.max(total / trials as f64);
        }
        Ok(Some(worst))
    }
}
