//! The kinds of noise that a series may have, as a lattice to search, and their state-space form.

use std::ops::{Add, Mul};

use super::priors;

/// What the third state does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Memory {
    None,
    /// AR(1) noise about the level.
    Swing,
    /// AR(1) noise in the slope, so that the level curves smoothly.
    Glide,
}

/// Each number is a place on a ladder of [`priors`], strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Noise {
    pub memory: Memory,
    persistence: usize,
    strength: usize,
    /// Of a random walk in the level.
    drift: Option<usize>,
}

/// The noises open to a series of one length.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    /// The rungs of each ladder. Both are 0 where the level may only step.
    drifts: usize,
    glides: usize,
}

impl Noise {
    pub const WHITE: Self = Self { memory: Memory::None, persistence: 0, strength: 0, drift: None };

    const fn with(self, memory: Memory, persistence: usize, strength: usize) -> Self {
        Self { memory, persistence, strength, ..self }
    }

    const fn drifting(self, rung: usize) -> Self {
        Self { drift: Some(rung), ..self }
    }

    /// Whether the level itself wanders.
    pub fn wanders(self) -> bool {
        self.drift.is_some() || self.memory == Memory::Glide
    }

    /// A swing that is seen through white noise is something that the series did. One that is not is its noise.
    pub fn swings_in_signal(self) -> bool {
        self.memory == Memory::Swing && self.strength > 0
    }

    /// A shock that takes very long to die away could not be told from a step, and is called one.
    pub fn has_shocks(self) -> bool {
        self.memory != Memory::None && self.dynamics().rho <= priors::SLOWEST_SHOCK
    }

    pub fn dynamics(self) -> Dynamics {
        let (rho, swing) = match self.memory {
            Memory::None => (0.0, 0.0),
            Memory::Swing => {
                (priors::SWING_PERSISTENCE[self.persistence], priors::SWING_STRENGTH[self.strength])
            }
            Memory::Glide => (priors::GLIDE_PERSISTENCE[self.persistence], priors::GLIDE.at(self.strength)),
        };
        let feeds = f64::from(self.memory == Memory::Glide);
        let drift = self.drift.map_or(0.0, |rung| priors::DRIFT.at(rung) * (1.0 + swing * (1.0 - feeds)));
        let total = 1.0 + swing + drift;
        Dynamics { rho, feeds, white: 1.0 / total, drift: drift / total, swing: swing / total }
    }
}

impl Lattice {
    pub fn new(bins: usize, may_wander: bool) -> Self {
        let rungs = |ladder: priors::Ladder, power: i32| {
            let weakest = priors::WEAKEST_WANDERING / (bins as f64).powi(power);
            (0..).take_while(|&rung| may_wander && (rung < 4 || ladder.at(rung) > weakest)).count()
        };
        Self { drifts: rungs(priors::DRIFT, 1), glides: rungs(priors::GLIDE, 2) }
    }

    /// How many persistences and strengths there are.
    fn extent(self, memory: Memory) -> (usize, usize) {
        match memory {
            Memory::None => (1, 1),
            Memory::Swing if self.drifts == 0 => (priors::SWING_PERSISTENCE.len(), 1),
            Memory::Swing => (priors::SWING_PERSISTENCE.len(), priors::SWING_STRENGTH.len()),
            Memory::Glide => (priors::GLIDE_PERSISTENCE.len(), self.glides),
        }
    }

    fn holds(self, noise: Noise) -> bool {
        let (persistences, strengths) = self.extent(noise.memory);
        noise.persistence < persistences
            && noise.strength < strengths
            && noise.drift.is_none_or(|rung| rung < self.drifts)
    }

    pub fn log_prior(self, noise: Noise) -> f64 {
        let (persistences, strengths) = self.extent(noise.memory);
        let points = persistences * strengths * noise.drift.map_or(1, |_| self.drifts);
        let kind = match self.drifts {
            0 => priors::STEADY_NOISE_KINDS[noise.memory as usize],
            _ => priors::NOISE_KINDS[noise.memory as usize][usize::from(noise.drift.is_some())],
        };
        (kind / points as f64).ln()
    }

    /// Where a search starts. The first is wrong by little whatever the truth, so it leads the way.
    pub fn seeds(self) -> impl Iterator<Item = Noise> {
        let white = Noise::WHITE;
        let seeds = [
            white.drifting(3),
            white.with(Memory::Swing, 1, 0),
            white,
            white.with(Memory::Swing, 3, 0),
            white.drifting(0),
            white.with(Memory::Glide, 1, 0),
            white.with(Memory::Glide, 2, 3),
        ];
        seeds.into_iter().filter(move |&noise| self.holds(noise))
    }

    pub fn neighbours(self, noise: Noise) -> impl Iterator<Item = Noise> {
        let beside = |rung: usize| [rung.wrapping_sub(1), rung + 1];
        let mut near = Vec::new();
        match noise.drift {
            Some(rung) => {
                near.extend(beside(rung).map(|rung| noise.drifting(rung)));
                near.push(Noise { drift: None, ..noise });
            }
            None => near.extend([2, self.drifts.wrapping_sub(1)].map(|rung| noise.drifting(rung))),
        }
        if noise.memory == Memory::None {
            near.extend([(0, 0), (2, 1)].map(|(rho, strength)| noise.with(Memory::Swing, rho, strength)));
            near.extend([1, 3].map(|strength| noise.with(Memory::Glide, 1, strength)));
        } else {
            near.extend(beside(noise.persistence).map(|persistence| Noise { persistence, ..noise }));
            near.extend(beside(noise.strength).map(|strength| Noise { strength, ..noise }));
            near.push(noise.with(Memory::None, 0, 0));
        }
        near.into_iter().filter(move |&noise| self.holds(noise))
    }
}

/// The level, the slope and the swing.
pub(super) type State<T = f64> = [T; 3];

/// One number, or several side by side.
pub(super) trait Lanes: Copy + Add<Output = Self> + Mul<f64, Output = Self> {}
impl<T: Copy + Add<Output = T> + Mul<f64, Output = T>> Lanes for T {}

/// The transition `T` and the observation `Z`, with the variances of the disturbances, which add up to 1.
#[derive(Clone, Copy)]
pub(super) struct Dynamics {
    pub rho: f64,
    /// 1 if the swing moves the level, and 0 if it is added to it.
    pub feeds: f64,
    pub white: f64,
    pub drift: f64,
    pub swing: f64,
}

impl Dynamics {
    /// `T x`.
    #[inline]
    pub fn advance<T: Lanes>(&self, [level, slope, swing]: State<T>) -> State<T> {
        [level + (slope + swing * self.feeds), slope, swing * self.rho]
    }

    /// `Tᵀ x`.
    #[inline]
    pub fn retreat<T: Lanes>(&self, [level, slope, swing]: State<T>) -> State<T> {
        [level, level + slope, level * self.feeds + swing * self.rho]
    }

    /// `Z x`.
    #[inline]
    pub fn observe<T: Lanes>(&self, [level, _, swing]: State<T>) -> T {
        level + swing * self.shows()
    }

    #[inline]
    pub fn shows(&self) -> f64 {
        1.0 - self.feeds
    }

    /// The swing's variance in the long run.
    pub fn settled_swing(&self) -> f64 {
        self.swing / (1.0 - self.rho * self.rho)
    }
}
