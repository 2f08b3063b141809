//! Changing the simulation by hand: drawing the signal, and dragging a source away from it.

use std::ops::Range;

use leptos::{ev, prelude::*};
use terrace::Numbers;
use terrace::chart::{Cell, Frame, Ink, Mark, lab};
use terrace::lab::{Setting, Shape};

use super::Stage;
use super::controls::SettingSlider;
use crate::analysis::Analysis;
use crate::widgets::{Chart, Pointer};

const DRAWN_LEVELS: usize = 100;
/// The keyboard moves among this many blocks.
const BLOCKS: usize = 20;
const KEY_STEP: f64 = 0.25;

/// Short enough to keep a link short.
fn rounded(level: f64) -> f64 {
    (level * 20.0).round() / 20.0
}

impl Stage {
    /// Changes the levels along `along`, a part of the span from 0 to 1.
    fn redraw(self, along: Range<f64>, level: impl Fn(f64) -> f64) {
        let truth = &self.draw.get_untracked().truth;
        self.edit(|scenario| {
            let count = DRAWN_LEVELS.min(truth.len());
            let mut levels = match &scenario.shape {
                Shape::Drawn(levels) => levels.clone(),
                _ => (0..count).map(|k| rounded(truth[(k * truth.len()).div_ceil(count)])).collect(),
            };
            let place = |share: f64| share.clamp(0.0, 1.0) * levels.len() as f64;
            let changed = (place(along.start) + 1e-6) as usize..(place(along.end) - 1e-6).ceil() as usize;
            levels
                .iter_mut()
                .take(changed.end)
                .skip(changed.start)
                .for_each(|old| *old = rounded(level(*old)));
            scenario.shape = Shape::Drawn(levels);
        });
    }

    /// An axis around the truth that does not move while `is_held`.
    fn axis(self, margin: f64, is_held: impl Fn() -> bool + Send + Sync + 'static) -> Memo<Range<f64>> {
        Memo::new(move |last: Option<&Range<f64>>| {
            let bounds = Numbers::from(self.draw.read().truth.clone()).bounds();
            last.filter(|_| is_held())
                .cloned()
                .unwrap_or((bounds.start - margin).floor()..(bounds.end + margin).ceil())
        })
    }
}

#[component]
pub(super) fn DrawSignal(stage: Stage) -> impl IntoView {
    let (stroke, block) = (RwSignal::new(None::<(f64, f64)>), RwSignal::new(None::<usize>));
    let axis = stage.axis(1.0, move || stroke.get().is_some());
    let stretch = |block: usize| block as f64 / BLOCKS as f64..(block + 1) as f64 / BLOCKS as f64;
    let plot = Signal::derive(move || {
        let (truth, y) = (&stage.draw.get().truth, axis.get());
        let cursor = block.get().map(stretch).map(|along| Cell {
            x: along.start * truth.len() as f64..along.end * truth.len() as f64,
            y: y.clone(),
            strength: 0.2,
        });
        Some(lab::sketch(truth, y, vec![Mark::Cells(cursor.into_iter().collect()).inked(Ink::Accent)]))
    });
    // A stroke is level, at the height where it began, so that what is drawn is steps.
    let pointer = move |action: Pointer, frame: Frame| match (action, stroke.get_untracked()) {
        (Pointer::Press(x, y), _) => stroke.set(Some((frame.x.share(x), frame.y.value(y)))),
        (Pointer::Drag(x, _), Some((from, level))) => {
            stage.redraw(from.min(frame.x.share(x))..from.max(frame.x.share(x)), |_| level)
        }
        (Pointer::Release, _) => stroke.set(None),
        _ => {}
    };
    let key = move |event: ev::KeyboardEvent| {
        let at = block.get_untracked().unwrap_or(0);
        match event.key().as_str() {
            "ArrowLeft" => block.set(Some(at.saturating_sub(1))),
            "ArrowRight" => block.set(Some((at + 1).min(BLOCKS - 1))),
            "ArrowUp" => stage.redraw(stretch(at), |level| level + KEY_STEP),
            "ArrowDown" => stage.redraw(stretch(at), |level| level - KEY_STEP),
            _ => return,
        }
        block.update(|block| *block = block.or(Some(at)));
        event.prevent_default();
    };
    view! {
        <section>
            <h2>"Draw the true signal"</h2>
            <p class="aside">"Drag sideways to lay a level. Or use the arrow keys: left and right choose a stretch, up and down move it."</p>
            <div tabindex=0 role="application" aria-label="Draw the true signal" on:keydown=key on:blur=move |_| block.set(None)>
                <Chart plot label="The true signal" class="sketch" pointer />
            </div>
        </section>
    }
}

#[component]
pub(super) fn PullSource(stage: Stage, analysis: Analysis) -> impl IntoView {
    let grip = RwSignal::new(None::<f64>);
    let axis = stage.axis(3.0, move || grip.get().is_some());
    let is_kept = Memo::new(move |_| {
        analysis
            .outcome
            .get()
            .and_then(|outcome| *outcome.selection.verdicts.first()?)
            .map(|verdict| verdict.is_kept())
    });
    let plot = Signal::derive(move || {
        let draw = stage.draw.get();
        let values = &draw.sources.first()?.values;
        let points = values
            .iter()
            .enumerate()
            .map(|(j, &value)| ((j as f64 + 0.5) * draw.truth.len() as f64 / values.len() as f64, value));
        let ink = if is_kept.get() == Some(true) { Ink::Accent } else { Ink::Faint };
        Some(lab::sketch(&draw.truth, axis.get(), vec![Mark::Dots(points.collect()).inked(ink).sized(2.0)]))
    });
    let pointer = move |action: Pointer, frame: Frame| match (action, grip.get_untracked()) {
        (Pointer::Press(_, y), _) => grip.set(Some(frame.y.value(y) - stage.scenario.read_untracked().pull)),
        (Pointer::Drag(_, y), Some(from)) => {
            stage.edit(|scenario| scenario.pull = rounded(frame.y.value(y) - from))
        }
        (Pointer::Release, _) => grip.set(None),
        _ => {}
    };
    let verdict = move || {
        is_kept.get().map_or("There is no source.", |is_kept| {
            if is_kept { "Algorithm 1 keeps it." } else { "Algorithm 1 drops it." }
        })
    };
    view! {
        <section class="pull">
            <h2>"Drag the first source away"</h2>
            <p class="aside"><strong>{verdict}</strong></p>
            <Chart plot label="The first source, over the true signal" class="sketch vertical" pointer />
            <SettingSlider stage setting=Setting::Pull />
        </section>
    }
}
