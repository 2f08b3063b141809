//! One chart, to be saved or read as a table.

use leptos::{prelude::*, task::spawn_local};
use plotters::prelude::{BLACK, Color, DrawingBackend};
use plotters_canvas::CanvasBackend;
use terrace::chart::{Surface, Theme};
use terrace::worker::Subject;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, HtmlCanvasElement};

use super::{Exhibits, Figure, file_name, writer::Writing};
use crate::display::Display;
use crate::saving::{CopyButton, download, download_text};
use crate::timing::pause;
use crate::widgets::{Checkbox, Dialog, Table};

/// Some 380 dots to the inch.
const PNG_RATIO: f64 = 4.0;
/// Browsers refuse a canvas with a longer side.
const LONGEST_SIDE: f64 = 8000.0;
const POINTS_SHOWN: usize = 100;

impl Figure {
    /// As on screen, unless that is too small to stand alone.
    pub(super) fn surface(self, theme: Theme) -> Option<Surface> {
        let (width, height) = self.size.get()?;
        Some(Surface {
            width: width.max(440.0).round(),
            height: height.max(110.0).round(),
            ratio: 1.0,
            theme,
        })
    }

    /// Making so large a canvas, drawing on it and encoding it each take a task of their own.
    fn save_png(self, theme: Theme) -> Option<()> {
        let (plot, surface, title) = (self.plot.get()?, self.surface(theme)?, self.label.get());
        let whole = surface.framed();
        let ratio = PNG_RATIO.min(LONGEST_SIDE / whole.width.max(whole.height));
        let canvas: HtmlCanvasElement = document().create_element("canvas").ok()?.unchecked_into();
        canvas.set_width((whole.width * ratio) as u32);
        canvas.set_height((whole.height * ratio) as u32);
        let mut backend = CanvasBackend::with_canvas_object(canvas.clone())?;
        spawn_local(async move {
            pause().await;
            // A canvas takes its memory at the first mark.
            backend.draw_pixel((0, 0), BLACK.to_rgba().to_backend_color()).ok();
            pause().await;
            plot.draw_titled(&mut backend, Surface { ratio, ..surface }, &title);
            pause().await;
            let save = Closure::once_into_js(move |blob: Option<Blob>| {
                _ = blob.and_then(|blob| download(&format!("{}.png", file_name(&title)), &blob))
            });
            canvas.to_blob(save.unchecked_ref()).ok();
        });
        Some(())
    }
}

#[component]
pub fn ChartDialog(exhibits: Exhibits, figure: Figure) -> impl IntoView {
    let (writer, display) = (exhibits.writer, use_context::<Display>());
    let on_screen = move || display.map_or(Theme::Light, |display| display.theme.get());
    let is_light = RwSignal::new(false);
    let theme = move || if is_light.get() { Theme::Light } else { on_screen() };
    let name = move || file_name(&figure.label.get());
    let plot = move || figure.plot.get().unwrap_or_default();
    let rows = move || plot().to_sheet(POINTS_SHOWN).to_text();
    let save_svg = move |_| {
        if let Some((plot, surface)) = figure.plot.get().zip(figure.surface(theme())) {
            download_text(
                &format!("{}.svg", name()),
                "image/svg+xml",
                &plot.to_svg(surface, &figure.label.get()),
            );
        }
    };
    view! {
        <Dialog title=figure.label close=move || exhibits.opened.set(None)>
            <Writing writer />
            <div class="pair actions">
                <button on:click=save_svg>"Save SVG"</button>
                <button on:click=move |_| _ = figure.save_png(theme())>"Save PNG"</button>
                <button on:click=move |_| writer.save_csv(name(), Subject::Chart(plot()))>"Save CSV"</button>
                <CopyButton label="Copy the numbers" text=move || writer.tabbed(Subject::Chart(plot())) />
                <div hidden=move || on_screen() == Theme::Light>
                    <Checkbox label="On white, for print" value=is_light set=move |is_on| is_light.set(is_on) />
                </div>
            </div>
            <p class="aside">"The chart as a table, with up to "{POINTS_SHOWN}" points of each series. The CSV has them all."</p>
            <Table label="The chart as a table" rows=Signal::derive(rows) />
        </Dialog>
    }
}
