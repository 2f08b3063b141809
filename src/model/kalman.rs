//! Kalman's filter and the disturbance smoother, for a state of three.
//!
//! The notation is Durbin and Koopman's. Every variance is relative to the noise's, which is integrated out.

use super::event::{ByKind, Event};
use super::noise::{Dynamics, Lanes, State};

/// A symmetric matrix over the level, the slope and the swing.
#[derive(Clone, Copy, Default)]
pub(super) struct Symmetric {
    ll: f64,
    ls: f64,
    lw: f64,
    ss: f64,
    sw: f64,
    ww: f64,
}

#[inline]
pub(super) fn dot<T: Lanes>(a: State<T>, b: State) -> T {
    a[0] * b[0] + (a[1] * b[1] + a[2] * b[2])
}

impl Symmetric {
    #[inline]
    pub fn times<T: Lanes>(&self, x: State<T>) -> State<T> {
        let Self { ll, ls, lw, ss, sw, ww } = *self;
        [dot(x, [ll, ls, lw]), dot(x, [ls, ss, sw]), dot(x, [lw, sw, ww])]
    }

    /// `T P Tᵀ`.
    #[inline]
    fn advanced(self, dynamics: &Dynamics) -> Self {
        let (Self { ll, ls, lw, ss, sw, ww }, Dynamics { rho, feeds, .. }) = (self, *dynamics);
        let row = [ll + (ls + feeds * lw), ls + (ss + feeds * sw), lw + (sw + feeds * ww)];
        let [ll, ls, lw] = dynamics.advance(row);
        Self { ll, ls, lw, ss, sw: rho * sw, ww: rho * rho * ww }
    }

    /// `Tᵀ N T`.
    #[inline]
    pub fn retreated(self, dynamics: &Dynamics) -> Self {
        let (Self { ll, ls, lw, ss, sw, ww }, Dynamics { rho, feeds, .. }) = (self, *dynamics);
        let fed = feeds * ll + rho * lw;
        Self {
            ll,
            ls: ll + ls,
            lw: fed,
            ss: ll + 2.0 * ls + ss,
            sw: fed + feeds * ls + rho * sw,
            ww: feeds * fed + rho * (feeds * lw + rho * ww),
        }
    }
}

/// What the filter does with one bin's value. Both are 0 where it is missing.
#[derive(Clone, Copy, Default)]
pub(super) struct Gain {
    /// How far the state moves for each unit of error.
    pub pull: State,
    /// Of the forecast.
    pub precision: f64,
}

impl Gain {
    /// Takes in `value`, and returns the error with which `state` foresaw it.
    #[inline]
    pub fn update<T: Lanes>(&self, dynamics: &Dynamics, state: &mut State<T>, value: T) -> T {
        let error = value + dynamics.observe(*state) * -1.0;
        *state = std::array::from_fn(|k| state[k] + error * self.pull[k]);
        error
    }

    /// One step back: from `r` at the next bin and this bin's error, the scores for an event here.
    #[inline]
    pub fn score<T: Lanes>(&self, dynamics: &Dynamics, next: ByKind<T>, error: T) -> ByKind<T> {
        let [level, slope, swing] = dynamics.retreat([next[0], next[1], next[2]]);
        let spike = error * self.precision + dot([level, slope, swing], self.pull) * -1.0;
        [level + spike, slope, swing + spike * dynamics.shows(), spike]
    }

    /// One step back for `N`, with the precision of a spike here.
    #[inline]
    pub fn inform(&self, dynamics: &Dynamics, next: Symmetric) -> (Symmetric, f64) {
        let (later, shows) = (next.retreated(dynamics), dynamics.shows());
        let [l, s, w] = later.times(self.pull);
        let spike = self.precision + dot([l, s, w], self.pull);
        let information = Symmetric {
            ll: later.ll - 2.0 * l + spike,
            ls: later.ls - s,
            lw: later.lw - w + shows * (spike - l),
            ss: later.ss,
            sw: later.sw - shows * s,
            ww: later.ww + shows * (spike - 2.0 * w),
        };
        (information, spike)
    }
}

pub(super) fn precisions(information: &Symmetric, spike: f64) -> ByKind {
    [information.ll, information.ss, information.ww, spike]
}

/// The values to filter, and the size of their noise bin by bin.
#[derive(Clone, Copy)]
pub(super) struct Observations<'a> {
    pub y: &'a [f64],
    /// Multiplies the white noise.
    pub shape: &'a [f64],
    /// Multiplies every disturbance.
    pub volatility: &'a [f64],
    /// Of the first level about zero.
    pub start_variance: f64,
}

pub(super) struct Filter {
    pub dynamics: Dynamics,
    pub gains: Vec<Gain>,
    /// Of each forecast.
    pub errors: Vec<f64>,
    pub log_determinant: f64,
}

impl Filter {
    /// `events` are in order. `keep` sees the state's variance once each bin is taken in.
    #[inline(never)]
    pub fn new(
        data: Observations,
        dynamics: Dynamics,
        mut events: &[Event],
        mut keep: impl FnMut(&Symmetric),
    ) -> Self {
        let (mut gains, mut errors) = (Vec::with_capacity(data.y.len()), Vec::with_capacity(data.y.len()));
        let unsettled = (dynamics.settled_swing() - dynamics.swing) * data.volatility[0];
        let mut p = Symmetric { ll: data.start_variance, ww: unsettled, ..Symmetric::default() };
        let (mut state, mut log_determinant, mut product) = ([0.0; 3], 0.0, 1.0);
        for (bin, ((&y, shape), volatility)) in data.y.iter().zip(data.shape).zip(data.volatility).enumerate()
        {
            let mut white = dynamics.white * shape * volatility;
            p.ll += dynamics.drift * volatility;
            p.ww += dynamics.swing * volatility;
            while let [event, rest @ ..] = events
                && event.bin == bin
            {
                *[&mut p.ll, &mut p.ss, &mut p.ww, &mut white][event.kind as usize] += event.variance;
                events = rest;
            }
            let (mut gain, mut error) = (Gain::default(), 0.0);
            if !y.is_nan() {
                let shows = dynamics.shows();
                let [l, s, w] = [p.ll + shows * p.lw, p.ls + shows * p.sw, p.lw + shows * p.ww];
                let foreseen = l + shows * w;
                let variance = white + if foreseen > 0.0 { foreseen } else { 0.0 };
                let precision = 1.0 / variance;
                gain = Gain { pull: [l * precision, s * precision, w * precision], precision };
                error = gain.update(&dynamics, &mut state, y);
                p = Symmetric {
                    ll: p.ll - l * gain.pull[0],
                    ls: p.ls - l * gain.pull[1],
                    lw: p.lw - l * gain.pull[2],
                    ss: p.ss - s * gain.pull[1],
                    sw: p.sw - s * gain.pull[2],
                    ww: p.ww - w * gain.pull[2],
                };
                // A logarithm at every bin would take longer than all the rest.
                product *= variance;
                if !(1e-100..1e100).contains(&product) {
                    (log_determinant, product) = (log_determinant + product.ln(), 1.0);
                }
            }
            keep(&p);
            gains.push(gain);
            errors.push(error);
            (state, p) = (dynamics.advance(state), p.advanced(&dynamics));
        }
        Self { dynamics, gains, errors, log_determinant: log_determinant + product.ln() }
    }

    /// The sum of the squared `errors`, each over its variance.
    pub fn squares(&self, errors: &[f64]) -> f64 {
        errors.iter().zip(&self.gains).map(|(error, gain)| error * error * gain.precision).sum()
    }

    /// Visits the smoothed state at each bin, last first, of the series whose forecasts missed by `errors`.
    /// `variances` are those that `keep` saw.
    pub fn smooth<T: Lanes + Default>(
        &self,
        errors: &[T],
        variances: &[Symmetric],
        mut visit: impl FnMut(usize, State<T>, T),
    ) {
        let (dynamics, mut state) = (&self.dynamics, State::<T>::default());
        let filter = |(gain, &error): (&Gain, &T)| {
            let value = error + dynamics.observe(state);
            gain.update(dynamics, &mut state, value);
            let filtered = state;
            state = dynamics.advance(state);
            (filtered, value)
        };
        let filtered: Vec<(State<T>, T)> = self.gains.iter().zip(errors).map(filter).collect();
        let mut scores = ByKind::<T>::default();
        for (bin, (state, value)) in filtered.into_iter().enumerate().rev() {
            let shift = variances[bin].times(dynamics.retreat([scores[0], scores[1], scores[2]]));
            visit(bin, std::array::from_fn(|k| state[k] + shift[k]), value);
            scores = self.gains[bin].score(dynamics, scores, errors[bin]);
        }
    }
}
