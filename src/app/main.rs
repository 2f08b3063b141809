//! The page. It holds no statistics: it turns choices into requests, and reports into views.

mod analysis;
mod data;
mod display;
mod estimate;
mod keeping;
mod lab;
mod lasting;
mod link;
mod loading;
mod parts;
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
mod timing;
mod widgets;

fn main() {
    leptos::prelude::document()
        .query_selector(".starting")
        .ok()
        .flatten()
        .iter()
        .for_each(web_sys::Element::remove);
    leptos::mount::mount_to_body(shell::App);
}
