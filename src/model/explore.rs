//! The search over kinds of noise. Each one starts from the events of a neighbour.

use super::event::{Event, Kind};
use super::noise::Noise;
use super::problem::{Account, Problem, Solution};
use super::search::{bends_first, climb, plain_steps};
use super::term::add_columns;
use super::{priors, volatility};

const TREND: Event = Event { bin: 0, kind: Kind::Bend, variance: 1.0 };

pub(super) struct Found {
    pub account: Account,
    pub score: f64,
}

impl Found {
    fn new(Solution { account, score, .. }: Solution) -> Self {
        Self { account, score }
    }

    /// A guess at its evidence: every event could also have been at other bins.
    pub fn promise(&self) -> f64 {
        let permanent = self.account.events.iter().filter(|event| event.kind.is_permanent()).count();
        self.score + priors::PLACES_PER_EVENT.ln() * permanent as f64
    }
}

/// The best account under each noise that was tried, best first. Nothing is refined that cannot reach `bar`.
pub(super) fn explore(problem: &mut Problem, bar: f64) -> Vec<Found> {
    let noise = problem.lattice.seeds().next().unwrap_or(Noise::WHITE);
    let rungs =
        problem.model.terms.iter().map(|term| term.is_presumed.then_some(priors::PRESUMED_RUNG)).collect();
    let mut pilot =
        Account { noise, events: problem.model.may_trend.then_some(TREND).into_iter().collect(), rungs };
    problem.refit_held(&mut pilot);
    let seeded = if problem.is_long() { Explorer::seeded_thriftily } else { Explorer::seeded };
    let mut found = seeded(problem, pilot, bar).found;
    for _ in 0..priors::ADAPTING_ROUNDS {
        let (mut best, score) = (found[0].account.clone(), found[0].score);
        if score + slack(problem, &best) < bar {
            return found;
        }
        problem.refit_held(&mut best);
        let refitted = volatility::adapt(problem, problem.solve(best, false));
        let gain = refitted.score - score;
        if gain == 0.0 {
            break;
        }
        if problem.is_long() {
            found = vec![Found::new(climb(problem, refitted, f64::MIN))];
            break;
        }
        if gain < priors::WORTH_WEIGHING {
            let rescored =
                found.into_iter().filter(|other| other.promise() + priors::WORTH_SEARCHING > score);
            found = rescored.map(|other| Found::new(problem.solve(other.account, false))).collect();
            break;
        }
        found = Explorer::seeded(problem, refitted.account, bar).found;
    }
    let mut explorer =
        Explorer { problem, tried: found.iter().map(|found| found.account.noise).collect(), found, bar };
    explorer.spread();
    explorer.found
}

/// How much a search might yet gain on an account that has not been searched.
pub(super) fn slack(problem: &Problem, account: &Account) -> f64 {
    priors::WORTH_SEARCHING
        + priors::SLACK_PER_EVENT * account.events.len() as f64
        + priors::SLACK * problem.freedom.sqrt()
}

/// White noise, with the steps that are plain to see once the terms of `solution` are taken out.
fn plain_start(problem: &Problem, solution: &Solution) -> Option<Account> {
    let mut rest = problem.y.clone();
    add_columns(&mut rest, problem.free_terms(), &solution.regression.coefficients, -1.0);
    let events = plain_steps(&rest, problem.model.grain.least_variance);
    let is_of_use = problem.model.step_variance > 0.0 && !events.is_empty();
    is_of_use.then(|| Account { noise: Noise::WHITE, events, rungs: solution.account.rungs.clone() })
}

struct Explorer<'a> {
    problem: &'a Problem,
    found: Vec<Found>,
    tried: Vec<Noise>,
    bar: f64,
}

impl<'a> Explorer<'a> {
    fn seeded(problem: &'a Problem, pilot: Account, bar: f64) -> Self {
        let mut explorer = Self { problem, found: Vec::new(), tried: Vec::new(), bar };
        let pilot = climb(problem, problem.solve(pilot, true), f64::MIN);
        let (noise, stepping) = (pilot.account.noise, plain_start(problem, &pilot));
        explorer.keep(pilot);
        stepping.into_iter().for_each(|account| explorer.search(account, f64::INFINITY));
        for seed in problem.lattice.seeds().filter(|&seed| seed != noise) {
            let from = explorer.found.iter().position(|found| found.account.noise == noise).unwrap_or(0);
            explorer.search_from(if seed == Noise::WHITE { from } else { 0 }, seed, true);
        }
        if explorer.found[0].account.noise.wanders() {
            let line =
                Account { noise: Noise::WHITE, events: vec![TREND], ..explorer.found[0].account.clone() };
            let polyline = bends_first(problem, problem.solve(line, false)).account;
            explorer.search(polyline.clone(), slack(problem, &polyline));
        }
        explorer
    }

    /// In a long series the evidence is so plain that only the best start need be searched.
    fn seeded_thriftily(problem: &'a Problem, pilot: Account, bar: f64) -> Self {
        let mut explorer = Self { problem, found: Vec::new(), tried: Vec::new(), bar };
        let first = problem.solve(pilot.clone(), true);
        let stepping = plain_start(problem, &first).map(|account| problem.solve(account, false));
        let others = problem.lattice.seeds().skip(1).map(|noise| Account { noise, ..first.account.clone() });
        let others: Vec<Account> = others.collect();
        let solved = others.into_iter().map(|account| problem.solve(account, false)).chain(stepping);
        let start = solved.fold(first, |best, next| if next.score > best.score { next } else { best });
        explorer.keep(climb(problem, start, bar - slack(problem, &pilot)));
        explorer
    }

    fn best(&self) -> f64 {
        self.found.first().map_or(f64::MIN, Found::promise)
    }

    fn keep(&mut self, solution: Solution) {
        let new = Found::new(solution);
        match self.found.iter_mut().find(|found| found.account.noise == new.account.noise) {
            Some(known) if known.score < new.score => *known = new,
            Some(_) => {}
            None => self.found.push(new),
        }
        self.found.sort_by(|a, b| b.promise().total_cmp(&a.promise()));
    }

    fn search(&mut self, mut account: Account, slack: f64) {
        let prior = self.problem.event_prior(&account);
        account.events.retain(|event| prior.allows(event.kind, event.bin));
        account
            .events
            .iter_mut()
            .for_each(|event| event.variance = event.variance.max(prior.variances[event.kind as usize]));
        let (start, best) = (self.problem.solve(account, true), self.found[0].score);
        if start.score + slack > best {
            self.keep(climb(self.problem, start, best - priors::WORTH_SEARCHING));
        }
    }

    fn search_from(&mut self, parent: usize, noise: Noise, is_far: bool) {
        let mut account = Account { noise, ..self.found[parent].account.clone() };
        // Wandering may have stood in for a trend, and for bends.
        let has_settled = self.found[parent].account.noise.wanders() && !noise.wanders();
        if has_settled && account.events.iter().all(|event| event.place() != TREND.place()) {
            account.events.push(TREND);
            account.events.sort_by_key(Event::place);
        }
        let near = priors::WORTH_SEARCHING + (account.events.len() as f64).sqrt();
        self.search(
            account.clone(),
            if is_far || has_settled { slack(self.problem, &account) } else { near },
        );
    }

    /// Tries the neighbours of every noise that is near the best.
    fn spread(&mut self) {
        self.found.sort_by(|a, b| b.promise().total_cmp(&a.promise()));
        while self.tried.len() < priors::MOST_NOISES
            && self.found[0].score + slack(self.problem, &self.found[0].account) > self.bar
        {
            let near =
                self.found.iter().take_while(|found| found.promise() + priors::WORTH_SPREADING > self.best());
            let untried = near.enumerate().find_map(|(parent, found)| {
                let noise = self
                    .problem
                    .lattice
                    .neighbours(found.account.noise)
                    .find(|noise| !self.tried.contains(noise));
                Some((parent, noise?))
            });
            let Some((parent, noise)) = untried else { break };
            self.tried.push(noise);
            self.search_from(parent, noise, false);
        }
    }
}
