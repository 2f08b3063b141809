//! What charts need to know of the screen that they are on.

use leptos::prelude::*;
use terrace::chart::Theme;
use wasm_bindgen::prelude::*;
use web_sys::MediaQueryList;

#[derive(Clone, Copy)]
pub struct Display {
    pub theme: RwSignal<Theme>,
    /// Device pixels to a CSS pixel.
    pub ratio: RwSignal<f64>,
    /// Of a chart's type and lines.
    pub magnification: RwSignal<f64>,
}

impl Display {
    pub fn watch() -> Self {
        let display = Self {
            theme: RwSignal::new(Theme::Light),
            ratio: RwSignal::new(1.0),
            magnification: RwSignal::new(1.0),
        };
        display.follow_theme();
        display.follow_ratio();
        display
    }

    fn follow_theme(self) {
        let query = when_changed("(prefers-color-scheme: dark)", move || self.follow_theme());
        self.theme.set(if query.is_some_and(|query| query.matches()) { Theme::Dark } else { Theme::Light });
    }

    fn follow_ratio(self) {
        let ratio = window().device_pixel_ratio();
        when_changed(&format!("(resolution: {ratio}dppx)"), move || self.follow_ratio());
        self.ratio.set(ratio);
    }
}

/// Calls `react` the first time that the query's answer changes.
fn when_changed(query: &str, react: impl FnOnce() + 'static) -> Option<MediaQueryList> {
    let list = window().match_media(query).ok()??;
    let watched = list.clone();
    let once = Closure::once_into_js(move || {
        watched.set_onchange(None);
        react();
    });
    list.set_onchange(Some(once.unchecked_ref()));
    Some(list)
}
