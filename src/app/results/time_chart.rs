//! A chart along the target's time axis. All of them zoom and pan together.

use std::ops::Range;

use leptos::{ev, html::Div, prelude::*};
use terrace::chart::{Frame, Plot};

use crate::analysis::Analysis;
use crate::widgets::{Chart, Pointer};

const FEWEST_BINS: f64 = 4.0;

/// A read-out's rows, each a name and a value.
pub type Readout = Vec<(String, String)>;

impl Analysis {
    /// Scales the view by `factor` about the point `share` of the way along it.
    pub fn zoom_by(self, factor: f64, share: f64) {
        let Some((panel, span)) = untrack(|| self.panel.get().zip(self.span())) else { return };
        let (whole, width) = (panel.bins.span(), span.end - span.start);
        let scaled = (width * factor).max(FEWEST_BINS * (whole.end - whole.start) / panel.bins.len() as f64);
        let start = span.start + share * (width - scaled);
        self.view(start..start + scaled);
    }

    fn pan(self, from: &Range<f64>, share: f64) {
        let shift = share * (from.end - from.start);
        self.view(from.start + shift..from.end + shift);
    }

    fn view(self, wanted: Range<f64>) {
        let Some(whole) = self.panel.get_untracked().map(|panel| panel.bins.span()) else { return };
        let width = wanted.end - wanted.start;
        let start = wanted.start.min(whole.end - width).max(whole.start);
        let zoom = (width < 0.999 * (whole.end - whole.start)).then_some(start..start + width);
        if zoom != self.zoom.get_untracked() {
            self.zoom.set(zoom);
        }
    }
}

#[component]
pub fn TimeChart(
    analysis: Analysis,
    plot: Signal<Option<Plot>>,
    #[prop(into)] label: Signal<String>,
    class: &'static str,
    /// What to say of the bin under the pointer.
    #[prop(optional, into)]
    readout: Option<Callback<(usize,), Readout>>,
) -> impl IntoView {
    let (holder, frame) = (NodeRef::<Div>::new(), RwSignal::new(None::<Frame>));
    let (grip, hovered) = (StoredValue::new(None::<(f64, Range<f64>)>), RwSignal::new(None::<f64>));
    let pointer = move |action: Pointer, frame: Frame| match action {
        Pointer::Hover(x, _) => hovered.set(frame.x.pixels.contains(&x).then_some(x)),
        Pointer::Press(x, _) => {
            hovered.set(Some(x));
            grip.set_value(Some((frame.x.share(x), frame.x.data)));
        }
        Pointer::Drag(x, _) => {
            hovered.set(Some(x));
            grip.get_value()
                .into_iter()
                .for_each(|(from, span)| analysis.pan(&span, from - frame.x.share(x)));
        }
        Pointer::Release => grip.set_value(None),
        Pointer::Leave => hovered.set(None),
    };
    let share_at = move |event: &ev::MouseEvent| {
        let x = f64::from(event.client_x()) - holder.get_untracked()?.get_bounding_client_rect().left();
        Some(frame.get_untracked()?.x.share(x).clamp(0.0, 1.0))
    };
    // A plain wheel scrolls the page. A pinch arrives as a wheel with Ctrl held.
    let wheel = move |event: ev::WheelEvent| {
        if let Some(share) = share_at(&event).filter(|_| event.ctrl_key() || event.meta_key()) {
            event.prevent_default();
            analysis.zoom_by((event.delta_y().clamp(-30.0, 30.0) / 100.0).exp(), share);
        }
    };
    let key = move |event: ev::KeyboardEvent| {
        let Some(span) = untrack(|| analysis.span())
            .filter(|_| !event.ctrl_key() && !event.meta_key() && !event.alt_key())
        else {
            return;
        };
        match event.key().as_str() {
            "+" | "=" => analysis.zoom_by(0.5, 0.5),
            "-" => analysis.zoom_by(2.0, 0.5),
            "ArrowLeft" => analysis.pan(&span, -0.2),
            "ArrowRight" => analysis.pan(&span, 0.2),
            _ => return,
        }
        event.prevent_default();
    };
    let tooltip = move || {
        let (readout, x, frame, panel) = (readout?, hovered.get()?, frame.get()?, analysis.panel.get()?);
        let bin = panel.bins.nearest(frame.x.value(x));
        let x = frame.x.pixel(panel.bins.middle(bin));
        let rows =
            readout.run((bin,)).into_iter().map(|(name, value)| view! { <dt>{name}</dt><dd>{value}</dd> });
        let (top, bottom) =
            (frame.y.pixels.start.min(frame.y.pixels.end), frame.y.pixels.start.max(frame.y.pixels.end));
        let [left, top, height] = [x, top, bottom - top].map(|pixels| format!("{pixels}px"));
        Some(view! {
            <div class="readout" class:flipped={frame.x.share(x) > 0.5} style:left=left style:top=top style:height=height>
                <div><strong>{panel.bins.label(bin)}</strong><dl>{rows.collect_view()}</dl></div>
            </div>
        })
    };
    view! {
        <div
            class="time-chart"
            class:zoomed=move || analysis.zoom.read().is_some()
            node_ref=holder
            tabindex=readout.map(|_| 0)
            role=readout.map(|_| "group")
            aria-label=readout.map(|_| "Time chart: plus and minus zoom, and the arrow keys pan")
            on:wheel=wheel
            on:keydown=key
            on:dblclick=move |event| analysis.zoom_by(0.5, share_at(&event).unwrap_or(0.5))
        >
            <Chart plot label class frame pointer />
            {tooltip}
        </div>
    }
}
