//! A canvas that follows its box, the theme and the pixel ratio, and paints at most once a frame.

use std::time::Duration;

use js_sys::Array;
use leptos::{ev::PointerEvent, html::Canvas, html::Div, prelude::*};
use plotters_canvas::CanvasBackend;
use terrace::chart::{Frame, Plot, Surface};
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlCanvasElement, IntersectionObserver, IntersectionObserverEntry, ResizeObserver};

use crate::display::Display;
use crate::takeaway::{Exhibit, Exhibits, Figure, exhibit};
use crate::timing::{Delay, in_a_frame};

/// A chart that is out of view waits this long for a drag or a zoom to end.
const OUT_OF_VIEW_DELAY: Duration = Duration::from_millis(200);

/// What the pointer does over a chart. Places are in CSS pixels from its top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pointer {
    Hover(f64, f64),
    Press(f64, f64),
    Drag(f64, f64),
    Release,
    Leave,
}

#[component]
pub fn Chart(
    plot: Signal<Option<Plot>>,
    /// What the chart shows, for those who cannot see it.
    #[prop(into)]
    label: Signal<String>,
    #[prop(optional)] class: &'static str,
    /// Where the data landed when it was last painted.
    #[prop(default = RwSignal::new(None))]
    frame: RwSignal<Option<Frame>>,
    /// Whether a legend elsewhere serves for this chart too.
    #[prop(optional)]
    shares_legend: bool,
    #[prop(optional, into)] pointer: Option<Callback<(Pointer, Frame)>>,
) -> impl IntoView {
    let (holder, canvas) = (NodeRef::<Div>::new(), NodeRef::<Canvas>::new());
    let (size, is_in_view) = watch(holder);
    let display = use_context::<Display>();
    let (pending, delay) = (StoredValue::new(None), Delay::new());
    let paint_pending = move || {
        let Some((plot, surface, magnification)) = pending.try_update_value(Option::take).flatten() else {
            return;
        };
        let painted = canvas.get_untracked().and_then(|canvas| paint(&canvas, plot, surface, magnification));
        if let Some(display) =
            display.filter(|display| painted.is_some() && !display.has_painted.get_untracked())
        {
            // By the next frame, this one is on show.
            request_animation_frame(move || display.has_painted.set(true));
        }
        frame.try_maybe_update(|frame| (std::mem::replace(frame, painted) != *frame, ()));
    };
    Effect::new(move |_| {
        let ((width, height), display) = (size.get()?, display?);
        let surface = Surface { width, height, ratio: display.ratio.get(), theme: display.theme.get() };
        let mut plot = plot.get();
        plot.iter_mut()
            .flat_map(|plot| &mut plot.layers)
            .filter(|_| shares_legend)
            .for_each(|layer| layer.name = None);
        pending.set_value(Some((plot, surface, display.magnification.get())));
        if is_in_view.get() {
            delay.cancel();
            in_a_frame(paint_pending);
        } else {
            delay.restart(OUT_OF_VIEW_DELAY, move || in_a_frame(paint_pending));
        }
        Some(())
    });

    let (figure, exhibits) = (Figure { label, plot, size }, use_context::<Exhibits>());
    exhibit(Exhibit::Figure(figure));
    let tell = move |event: &PointerEvent, action: fn(f64, f64) -> Pointer| {
        if let Some(((pointer, frame), holder)) =
            pointer.zip(frame.get_untracked()).zip(holder.get_untracked())
        {
            let corner = holder.get_bounding_client_rect();
            pointer.run((
                action(
                    f64::from(event.client_x()) - corner.left(),
                    f64::from(event.client_y()) - corner.top(),
                ),
                frame,
            ));
        }
    };
    let is_held = move |event: &PointerEvent| {
        holder.get_untracked().is_some_and(|holder| holder.has_pointer_capture(event.pointer_id()))
    };
    view! {
        <div
            class=format!("chart {class}")
            node_ref=holder
            on:pointerdown=move |event| {
                if let Some(holder) = holder.get_untracked().filter(|_| pointer.is_some() && event.button() == 0) {
                    holder.set_pointer_capture(event.pointer_id()).ok();
                    tell(&event, Pointer::Press);
                }
            }
            on:pointermove=move |event| tell(&event, if is_held(&event) { Pointer::Drag } else { Pointer::Hover })
            on:lostpointercapture=move |event| tell(&event, |_, _| Pointer::Release)
            on:pointerleave=move |event| tell(&event, |_, _| Pointer::Leave)
        >
            <canvas node_ref=canvas role="img" aria-label=label />
            <button
                class="quiet chart-menu"
                title="Save, or read as a table"
                aria-label=move || format!("Save or read the chart: {}", label.get())
                hidden=move || frame.read().is_none()
                on:pointerdown=|event| event.stop_propagation()
                on:click=move |_| exhibits.iter().for_each(|exhibits| exhibits.opened.set(Some(figure)))
            >
                "↓"
            </button>
        </div>
    }
}

fn paint(
    canvas: &HtmlCanvasElement,
    plot: Option<Plot>,
    surface: Surface,
    magnification: f64,
) -> Option<Frame> {
    let [width, height] = [surface.width, surface.height].map(|length| (length * surface.ratio).floor());
    // Setting the size also clears it. The CSS size is a whole number of device pixels, so nothing is resampled.
    canvas.set_width(width as u32);
    canvas.set_height(height as u32);
    let style = web_sys::HtmlElement::style(canvas);
    style.set_property("width", &format!("{}px", width / surface.ratio)).ok()?;
    style.set_property("height", &format!("{}px", height / surface.ratio)).ok()?;
    Some(plot?.draw_magnified(
        &mut CanvasBackend::with_canvas_object(canvas.clone())?,
        surface,
        magnification,
    ))
}

struct Observers {
    resize: ResizeObserver,
    view: IntersectionObserver,
    _listeners: [Closure<dyn FnMut(Array)>; 2],
}

impl Drop for Observers {
    fn drop(&mut self) {
        self.resize.disconnect();
        self.view.disconnect();
    }
}

/// The element's size while it has one, and whether it is in view.
fn watch(holder: NodeRef<Div>) -> (RwSignal<Option<(f64, f64)>>, RwSignal<bool>) {
    let (size, is_in_view) = (RwSignal::new(None), RwSignal::new(true));
    let observers = StoredValue::new_local(None);
    let observe = move |element: Element| -> Option<Observers> {
        let measured = element.clone();
        let listeners: [Closure<dyn FnMut(Array)>; 2] = [
            Closure::new(move |_| {
                let area = measured.get_bounding_client_rect();
                size.try_set(
                    (area.width() > 0.0 && area.height() > 0.0).then(|| (area.width(), area.height())),
                );
            }),
            Closure::new(move |entries: Array| {
                let is_seen = entries.at(-1).unchecked_into::<IntersectionObserverEntry>().is_intersecting();
                is_in_view.try_maybe_update(|known| (std::mem::replace(known, is_seen) != is_seen, ()));
            }),
        ];
        let resize = ResizeObserver::new(listeners[0].as_ref().unchecked_ref()).ok()?;
        let view = IntersectionObserver::new(listeners[1].as_ref().unchecked_ref()).ok()?;
        resize.observe(&element);
        view.observe(&element);
        Some(Observers { resize, view, _listeners: listeners })
    };
    Effect::new(move || observers.set_value(holder.get().and_then(|holder| observe(holder.into()))));
    (size, is_in_view)
}
