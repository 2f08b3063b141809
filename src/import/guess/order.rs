//! Day first or month first, where every date in the sample allows both.

use crate::import::cell::date::{self, DateStyle};
use crate::import::votes::OrderVotes;
use crate::import::{DateOrder, Separator};
use crate::series::calendar;

/// Of the orders that read most dates, the one with the evenest steps; failing that, the customary one.
pub fn guess(cells: &[&str], separator: Option<Separator>) -> DateOrder {
    let style = DateStyle::default();
    let mut votes = OrderVotes::default();
    for cell in cells {
        votes.count(cell, style, date::read(cell, style));
    }
    let looks_european =
        separator == Some(Separator::Semicolon) || cells.iter().all(|cell| !cell.contains('/'));
    let merit = |&order: &DateOrder| {
        let mut times: Vec<f64> = cells
            .iter()
            .filter_map(|cell| date::read(cell, style.with_order(order)))
            .map(|stamp| stamp.time)
            .collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        let starts_months = times.len() > 1
            && times.iter().all(|&time| time == calendar::month_start(calendar::month_index(time)));
        let is_usual = order != DateOrder::YearFirst;
        (
            even_steps(&times),
            is_usual,
            looks_european && order == DateOrder::DayFirst,
            starts_months,
            order == DateOrder::MonthFirst,
        )
    };
    votes.best().max_by_key(merit).unwrap_or(style.order)
}

/// How many steps are no longer than the median one, give or take a weekend or a long month.
fn even_steps(times: &[f64]) -> usize {
    let mut steps: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
    steps.sort_by(f64::total_cmp);
    let median = steps.get(steps.len().saturating_sub(1) / 2).copied().unwrap_or(0.0);
    steps.iter().filter(|&&step| step <= 4.5 * median).count()
}
