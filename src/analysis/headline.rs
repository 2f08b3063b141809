use super::{Outcome, PanelView};
use crate::solve::Change;
use crate::wording::{counted, signed};

impl Outcome {
    /// "3 level changes; the largest, +4.1, from October 2008; 5 of 13 sources used".
    pub fn headline(&self, panel: &PanelView) -> String {
        let fit = &self.answer.fit;
        headline(panel, fit.steps.changes(), fit.sources.len())
    }
}

fn headline(panel: &PanelView, changes: impl ExactSizeIterator<Item = Change>, used: usize) -> String {
    let count = changes.len();
    let size = |change: &Change| change.after - change.before;
    let found = match changes.max_by(|a, b| size(a).abs().total_cmp(&size(b).abs())) {
        None => "No change of level".to_owned(),
        Some(largest) => {
            let (which, from) =
                (if count == 1 { "," } else { "; the largest," }, panel.bins.label(largest.index));
            format!(
                "{}{which} {}, from {from}",
                counted(count, "level change"),
                signed(size(&largest), panel.precision)
            )
        }
    };
    match panel.sources.len() {
        0 => found,
        _ if used == 0 => format!("{found}; no source used"),
        all => format!("{found}; {used} of {} used", counted(all, "source")),
    }
}
