use std::sync::Arc;

use super::Workspace;

const MOST_STEPS: usize = 100;
/// Undoing keeps removed data alive, so it reaches back past only this many changes of what is loaded.
const MOST_DATA_STEPS: usize = 8;
/// Changes of settings closer than this many milliseconds are one step, as in a drag.
const ONE_GESTURE: f64 = 400.0;

/// The workspaces before and after the present one.
#[derive(Debug, Default)]
pub struct History {
    past: Vec<Workspace>,
    future: Vec<Workspace>,
    /// When a setting last changed, if nothing else has happened since.
    gesture: Option<f64>,
}

impl History {
    /// Notes a change at `time`, in milliseconds.
    pub fn record(&mut self, before: Workspace, after: &Workspace, time: f64) {
        let is_setting = Arc::ptr_eq(&before.data, &after.data) && before.has_data_of(after);
        if is_setting
            && (before.framing, &before.settings, &before.sparse)
                == (after.framing, &after.settings, &after.sparse)
        {
            return;
        }
        let continues = is_setting && self.gesture.is_some_and(|last| time - last < ONE_GESTURE);
        self.gesture = is_setting.then_some(time);
        self.future.clear();
        self.past.extend((!continues).then_some(before));
        let mut data_steps =
            (1..self.past.len()).rev().filter(|&step| !self.past[step].has_data_of(&self.past[step - 1]));
        let oldest =
            data_steps.nth(MOST_DATA_STEPS - 1).unwrap_or(0).max(self.past.len().saturating_sub(MOST_STEPS));
        self.past.drain(..oldest);
    }

    /// Every workspace that undoing or redoing can reach.
    pub fn others(&self) -> impl Iterator<Item = &Workspace> {
        self.past.iter().chain(&self.future)
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, present: &mut Workspace) {
        self.gesture = None;
        self.future.extend(self.past.pop().map(|earlier| std::mem::replace(present, earlier)));
    }

    pub fn redo(&mut self, present: &mut Workspace) {
        self.past.extend(self.future.pop().map(|later| std::mem::replace(present, later)));
    }
}
