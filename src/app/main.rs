//! The page. It holds no statistics: it turns choices into requests, and reports into views.

mod analysis;
mod data;
mod display;
mod estimate;
mod keeping;
mod lab;
mod link;
mod loading;
mod results;
mod route;
mod saving;
mod settings;
mod shared;
mod shell;
mod sparse;
mod store;
mod study;
mod takeaway;
mod widgets;

fn main() {
    wasm_bindgen_futures::spawn_local(async {
        let restored = keeping::restored().await;
        leptos::prelude::document()
            .query_selector(".starting")
            .ok()
            .flatten()
            .iter()
            .for_each(web_sys::Element::remove);
        leptos::mount::mount_to_body(|| shell::Shell(shell::ShellProps { restored }));
    });
}
