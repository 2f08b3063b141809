//! What charts need to know of the screen that they are on.

use leptos::prelude::*;
use terrace::chart::Theme;
use wasm_bindgen::prelude::*;
use web_sys::MediaQueryList;

use crate::lasting::LastingSignal;

#[derive(Clone, Copy)]
pub struct Display {
    pub theme: LastingSignal<Theme>,
    /// Device pixels to a CSS pixel.
    pub ratio: LastingSignal<f64>,
    /// Of a chart's type and lines.
    pub magnification: LastingSignal<f64>,
    /// Whether any chart has been painted yet.
    pub has_painted: LastingSignal<bool>,
}

impl Display {
    pub fn watch() -> Self {
        let display = Self {
            theme: LastingSignal::new(Theme::Light),
            ratio: LastingSignal::new(1.0),
            magnification: LastingSignal::new(1.0),
            has_painted: LastingSignal::new(false),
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
