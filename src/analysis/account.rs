//! All that the adaptive estimator found besides steps, in sentences.

use crate::Note;
use crate::adaptive::{Adaptive, Course, Move, Origin};
use crate::series::calendar::{HOUR, WEEK};
use crate::series::{Bins, Cadence};
use crate::wording::{brief, listed};

/// Of each kind of finding, in one sentence.
const MOST_NAMED: usize = 3;

impl Origin {
    pub fn name(self) -> &'static str {
        match self {
            Self::Own => "its own",
            Self::Shared => "shared with its sources",
            Self::Sources => "seen only in its sources",
        }
    }
}

impl Course {
    pub(super) fn name(self) -> Option<&'static str> {
        match self {
            Self::Steady => None,
            Self::Rising => Some("a rising trend"),
            Self::Falling => Some("a falling trend"),
            Self::Wandering => Some("a wandering trend"),
        }
    }
}

impl Move {
    /// "a dip of 11.0 from Q1 2008 to Q2 2009".
    pub(super) fn describe(&self, bins: &Bins) -> String {
        let what =
            [["fall", "rise"], ["dip", "surge"]][usize::from(self.returns)][usize::from(self.size > 0.0)];
        let (size, first, last) = (brief(self.size.abs()), bins.label(self.first), bins.label(self.last));
        if first == last {
            format!("a {what} of {size} in {first}")
        } else {
            format!("a {what} of {size} from {first} to {last}")
        }
    }
}

impl Adaptive {
    /// The trend and cycles, the bends, the large moves and the changes in the noise, then the fit's own notes.
    pub fn account(&self, bins: &Bins) -> Vec<Note> {
        let cycles: Vec<&str> = self.cycles.iter().map(|cycle| cycle.name()).collect();
        let cycles = match cycles[..] {
            [] => None,
            [cycle] => Some(format!("a {cycle} cycle")),
            _ => Some(format!("{} cycles", listed(&cycles, cycles.len()))),
        };
        let period = match bins.cadence {
            Some(Cadence::Months(12)) => "year",
            Some(Cadence::Months(3)) => "quarter",
            Some(Cadence::Months(1)) => "month",
            Some(Cadence::Every(WEEK)) => "week",
            Some(Cadence::Daily | Cadence::Weekdays) => "day",
            Some(Cadence::Every(HOUR)) => "hour",
            _ => "value",
        };
        let structure = self.course.name().map(str::to_owned).into_iter().chain(cycles);
        let bends = self.bends.iter().map(|bend| {
            format!(
                "{} (from {} to {} per {period})",
                bins.label(bend.index),
                brief(bend.before),
                brief(bend.after)
            )
        });
        let mut moves: Vec<&Move> = self.moves.iter().collect();
        moves.sort_by(|a, b| b.size.abs().total_cmp(&a.size.abs()));
        let noises = self.noise_changes.iter().map(|change| {
            format!("{} ({} to {})", bins.label(change.index), brief(change.before), brief(change.after))
        });
        let sentences: [(&str, &str, Vec<String>); 4] = [
            ("structure", "The fit allows for", structure.collect()),
            ("bend", "The slope changes at", bends.collect()),
            (
                "move",
                "No step, being gradual or soon undone:",
                moves.iter().map(|found| found.describe(bins)).collect(),
            ),
            ("noise-change", "The size of the noise changes at", noises.collect()),
        ];
        let said = sentences.into_iter().filter(|(.., items)| !items.is_empty());
        said.map(|(kind, lead, items)| Note::new(kind, format!("{lead} {}.", listed(&items, MOST_NAMED))))
            .chain(self.notes.clone())
            .collect()
    }
}
