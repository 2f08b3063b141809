//! The answer in words: one sentence, and the table of changes.

use super::{Answer, PanelView};
use crate::adaptive::Adaptive;
use crate::solve::Change;
use crate::wording::{counted, grouped, last_place, signed, to_step};

/// Below this, the headline gives its step's probability.
const SURE: f64 = 0.9;
const NO_CHANGE: &str = "No change of level";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChangeTable {
    pub caption: String,
    pub header: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
}

fn size(change: &Change) -> f64 {
    change.after - change.before
}

impl Adaptive {
    fn listed(&self) -> impl ExactSizeIterator<Item = Change> + '_ {
        self.changes.iter().map(|change| Change {
            index: change.index,
            before: change.before,
            after: change.after,
        })
    }

    /// "3 level changes; the largest, +4.1, from October 2008 (+12%, its own); 5 of 13 sources used."
    pub fn headline(&self, panel: &PanelView) -> String {
        let largest_move = self.moves.iter().max_by(|a, b| a.size.abs().total_cmp(&b.size.abs()));
        let nothing = match (&self.bends[..], largest_move, self.course.name()) {
            ([bend], ..) => format!("No step, but the trend bends at {}", panel.bins.label(bend.index)),
            (_, Some(found), _) => format!("No step, but {}", found.describe(&panel.bins)),
            (.., Some(course)) => {
                let [first, last] =
                    [0, self.levels.len() - 1].map(|bin| to_step(self.levels[bin], panel.precision));
                format!("No step, only {course}, from {first} to {last}")
            }
            _ => NO_CHANGE.to_owned(),
        };
        let detail = |place: usize| {
            let step = &self.changes[place];
            let whose = (!panel.sources.is_empty()).then(|| step.origin.name().to_owned());
            let doubt = (step.probability < SURE).then(|| format!("{:.0}% likely", 100.0 * step.probability));
            let details: Vec<String> =
                step.percent.map(percent).into_iter().chain(whose).chain(doubt).collect();
            if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) }
        };
        headline(
            panel,
            self.listed(),
            (&nothing, &detail),
            self.sources.iter().filter(|source| source.is_kept).count(),
        )
    }
}

impl Answer {
    pub fn headline(&self, panel: &PanelView) -> String {
        headline(panel, self.fit.steps.changes(), (NO_CHANGE, &|_| String::new()), self.fit.sources.len())
    }
}

/// "10 to 17 May 2013", for two labels that end alike.
fn span(first: &str, last: &str) -> String {
    let mut words: Vec<&str> = first.split(' ').collect();
    let alike = words[1..].iter().rev().zip(last.rsplit(' ')).take_while(|(a, b)| *a == b).count();
    words.truncate(words.len() - alike);
    format!("{} to {last}", words.join(" "))
}

fn percent(value: f64) -> String {
    format!("{}%", signed(value, last_place(value, 2).min(1.0)))
}

/// `nothing` is said if there is no change, and `detail` of the largest, given its place.
fn headline(
    panel: &PanelView,
    changes: impl ExactSizeIterator<Item = Change>,
    (nothing, detail): (&str, &dyn Fn(usize) -> String),
    used: usize,
) -> String {
    let count = changes.len();
    let largest = changes.enumerate().max_by(|a, b| size(&a.1).abs().total_cmp(&size(&b.1).abs()));
    let found = largest.map_or(nothing.to_owned(), |(place, largest)| {
        let (which, from) =
            (if count == 1 { "," } else { "; the largest," }, panel.bins.label(largest.index));
        let size = signed(size(&largest), panel.precision);
        format!("{}{which} {size}, from {from}{}", counted(count, "level change"), detail(place))
    });
    match panel.sources.len() {
        0 => format!("{found}."),
        _ if used == 0 => format!("{found}; no source used."),
        all => format!("{found}; {used} of {} used.", counted(all, "source")),
    }
}

impl ChangeTable {
    /// The `most` largest of `changes`, in time order. `more` gives the cells that follow a change's size.
    fn new(
        panel: &PanelView,
        changes: impl Iterator<Item = Change>,
        most: usize,
        what: &str,
        more: impl Fn(usize) -> Vec<String>,
    ) -> Self {
        let mut changes: Vec<(usize, Change)> = changes.enumerate().collect();
        let mut caption = format!("{}. {what}", panel.caption());
        if changes.len() > most {
            caption += &format!(" These are the {most} largest of {}.", grouped(changes.len() as u64));
            changes.select_nth_unstable_by(most, |a, b| size(&b.1).abs().total_cmp(&size(&a.1).abs()));
            changes.truncate(most);
            changes.sort_by_key(|(place, _)| *place);
        }
        let row = |(place, change): (usize, Change)| {
            let [before, after] = [change.before, change.after].map(|level| to_step(level, panel.precision));
            [
                vec![panel.bins.label(change.index), before, after, signed(size(&change), panel.precision)],
                more(place),
            ]
            .concat()
        };
        Self {
            caption,
            header: vec!["New level from", "Before", "After", "Size"],
            rows: changes.into_iter().map(row).collect(),
        }
    }

    pub fn of_adaptive(panel: &PanelView, fit: &Adaptive, most: usize) -> Self {
        let what = if fit.changes.is_empty() {
            "No step has a probability of 50% or more."
        } else {
            "Each step with a probability of 50% or more, net of trend and cycles."
        };
        let (has_percents, has_sources) =
            (fit.changes.iter().any(|step| step.percent.is_some()), !panel.sources.is_empty());
        let mut table = Self::new(panel, fit.listed(), most, what, |place| {
            let change = &fit.changes[place];
            let [low, high] = [-change.margin, change.margin]
                .map(|margin| signed(change.after - change.before + margin, panel.precision));
            let [earliest, latest] = [change.earliest, change.latest].map(|bin| panel.bins.label(bin));
            let probability = if change.probability > 0.99 {
                "over 99%".to_owned()
            } else {
                format!("{:.0}%", 100.0 * change.probability)
            };
            let dates = if earliest == latest { earliest } else { span(&earliest, &latest) };
            let share = has_percents.then(|| change.percent.map_or("–".to_owned(), percent));
            let whose =
                has_sources.then(|| ["Its own", "Shared", "Sources only"][change.origin as usize].to_owned());
            [format!("{low} to {high}"), probability, dates].into_iter().chain(share).chain(whose).collect()
        });
        table.header.extend(["95% interval", "Probability", "Likely dates"]);
        table
            .header
            .extend(has_percents.then_some("Percent").into_iter().chain(has_sources.then_some("Whose")));
        table
    }

    pub fn of_l0(panel: &PanelView, answer: &Answer, most: usize) -> Self {
        let what = if answer.strengths.is_empty() {
            "The L0 fit holds one level."
        } else {
            "From the L0 fit. How sure: the size over its standard error."
        };
        // Choosing the date from the data flatters a change, so the bar is higher than for a planned test.
        let sureness = |place: usize| match answer.strengths[place] {
            strength if !strength.is_finite() => "Exact fit".to_owned(),
            strength @ 6.0.. => format!("Strong, {strength:.0}×"),
            strength @ 4.0.. => format!("Fair, {strength:.1}×"),
            strength => format!("Weak, {strength:.1}×"),
        };
        let mut table =
            Self::new(panel, answer.fit.steps.changes(), most, what, |place| vec![sureness(place)]);
        table.header.push("How sure");
        table
    }
}
