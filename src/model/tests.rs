//! The filter's shortcuts, against the same model written out as one dense covariance.

use nalgebra::{DMatrix, DVector};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::event::{Event, Kind};
use super::evidence::{Evidence, Removal};
use super::noise::{Dynamics, Lattice};
use super::problem::{Account, Problem};
use super::{Grain, Model, Role, Start, Summary, Term, Weight, priors};

const BINS: usize = 24;
const START: f64 = 7.0;

/// What an event of size 1 adds to each value.
fn column(dynamics: &Dynamics, kind: Kind, from: usize) -> DVector<f64> {
    let mut state = [0.0; 3];
    DVector::from_fn(BINS, |bin, _| {
        state = dynamics.advance(state);
        if bin == from && kind != Kind::Spike {
            state[kind as usize] = 1.0;
        }
        dynamics.observe(state) + f64::from(bin == from && kind == Kind::Spike)
    })
}

/// The inverse covariance, with zeros for the gaps, and the covariance's log determinant.
fn dense(problem: &Problem, account: &Account) -> (DMatrix<f64>, f64) {
    let (dynamics, mut covariance) = (account.noise.dynamics(), DMatrix::from_element(BINS, BINS, START));
    let mut add = |column: DVector<f64>, variance: f64| covariance += &column * column.transpose() * variance;
    for (bin, volatility) in problem.volatility.iter().enumerate() {
        let swing = if bin == 0 { dynamics.settled_swing() } else { dynamics.swing };
        let white = dynamics.white * problem.model.shape[bin];
        for (kind, variance) in [(Kind::Step, dynamics.drift), (Kind::Shock, swing), (Kind::Spike, white)] {
            add(column(&dynamics, kind, bin), variance * volatility);
        }
    }
    account.events.iter().for_each(|event| add(column(&dynamics, event.kind, event.bin), event.variance));
    let term = &problem.model.terms[0];
    term.columns.iter().for_each(|values| {
        add(DVector::from_fn(BINS, |bin, _| values[bin % values.len()]), term.least_variance)
    });
    let seen: Vec<usize> = (0..BINS).filter(|&bin| !problem.y[bin].is_nan()).collect();
    let picks = DMatrix::<f64>::identity(BINS, BINS).select_rows(&seen);
    let root = (&picks * covariance * picks.transpose()).cholesky().unwrap();
    (picks.transpose() * root.inverse() * picks, root.ln_determinant())
}

fn cases() -> impl Iterator<Item = (Problem, Account)> {
    Lattice::new(BINS, true).seeds().zip(0..).map(|(noise, seed)| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut draw = |count: usize| (0..count).map(|_| random.random_range(0.5..2.0)).collect::<Vec<f64>>();
        let mut y = draw(BINS);
        (y[5], y[6], y[BINS - 1]) = (f64::NAN, f64::NAN, f64::NAN);
        let columns = [BINS, 7, BINS, 4, BINS, BINS].map(&mut draw).to_vec().into();
        let mut problem = Problem::new(Model {
            y,
            shape: draw(BINS).into(),
            grain: Grain { least_variance: 1e-12, least_spike: 0.0 },
            terms: vec![Term {
                role: Role::Source,
                columns,
                least_variance: 0.7,
                log_odds: 0.0,
                is_presumed: true,
            }],
            start: Start::Near(START),
            may_trend: true,
            spikes_are_errors: true,
            step_rates: [priors::STEPS; 2],
            step_variance: 4.0,
            hints: Vec::new(),
            unrest: Vec::new(),
        });
        problem.volatility = draw(BINS);
        let places = [
            (0, Kind::Bend),
            (4, Kind::Spike),
            (8, Kind::Step),
            (11, Kind::Shock),
            (14, Kind::Bend),
            (17, Kind::Step),
        ];
        let events = places.map(|(bin, kind)| Event { bin, kind, variance: 3.0 }).to_vec();
        (problem, Account { noise, events, rungs: vec![Some(0)] })
    })
}

fn values(problem: &Problem) -> DVector<f64> {
    DVector::from_fn(BINS, |bin, _| if problem.y[bin].is_nan() { 0.0 } else { problem.y[bin] })
}

#[track_caller]
fn assert_near(found: f64, wanted: f64) {
    assert!((found - wanted).abs() < 1e-6 * (1.0 + wanted.abs()), "{found} is not {wanted}");
}

#[test]
fn the_likelihood_is_the_dense_one() {
    for (problem, account) in cases() {
        let ((inverse, log_determinant), y) = (dense(&problem, &account), values(&problem));
        let solution = problem.solve(account, false);
        assert_near(solution.squares, y.dot(&(inverse * &y)));
        assert_near(solution.filter.log_determinant - 2.0 * solution.regression.log_price, log_determinant);
    }
}

#[test]
fn the_evidence_for_every_event_is_the_dense_one_with_and_without_each_other() {
    for (problem, account) in cases() {
        let (solution, y) = (problem.solve(account.clone(), false), values(&problem));
        let (evidence, mut removal) = (Evidence::new(&problem, &solution), Removal::default());
        for absent in (0..account.events.len()).map(Some).chain([None]) {
            let mut fewer = account.clone();
            absent.map(|place| fewer.events.remove(place));
            let inverse = dense(&problem, &fewer).0;
            let view = absent.map_or(evidence.view(0..BINS), |place| evidence.without(place, &mut removal).0);
            for (kind, bin) in
                Kind::ALL.into_iter().flat_map(|kind| view.bins.clone().map(move |bin| (kind, bin)))
            {
                let (column, (score, precision)) =
                    (column(&solution.filter.dynamics, kind, bin), view.measure(kind, bin));
                assert_near(score, column.dot(&(&inverse * &y)));
                assert_near(precision, column.dot(&(&inverse * &column)));
            }
        }
    }
}

#[test]
fn a_gap_is_predicted_as_a_value_held_out_of_the_dense_model_is() {
    for (mut problem, mut account) in cases() {
        // With no event to average over, only the smoother is left.
        (problem.model.step_variance, problem.model.may_trend, problem.model.grain.least_spike) =
            (0.0, false, f64::MAX);
        account.events.clear();
        let mut summary = Summary::default();
        summary.add(&problem, &account, Weight { fit: 1.0, listing: 1.0 });
        let noise = problem.solve(account.clone(), false).squares / problem.freedom;
        for bin in [5, BINS - 1] {
            problem.y[bin] = 0.0;
            let inverse = dense(&problem, &account).0;
            assert_near(summary.value.mean[bin], -(&inverse * values(&problem))[bin] / inverse[(bin, bin)]);
            assert_near(summary.value.variance[bin], noise / inverse[(bin, bin)]);
            problem.y[bin] = f64::NAN;
        }
    }
}
