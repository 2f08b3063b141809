//! The page. It holds no statistics: it turns choices into requests, and reports into views.

mod analysis;
mod data;
mod display;
mod estimate;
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
mod widgets;

fn main() {
    leptos::mount::mount_to_body(shell::Shell);
}
