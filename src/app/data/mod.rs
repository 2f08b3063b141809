//! The data panel: what is loaded, and the part that each series plays.

mod files;
mod preview;
mod series_list;
mod target;
mod transforms;

use leptos::prelude::*;

use crate::analysis::Analysis;
use crate::loading::{Loader, Offered};
use crate::parts::{self, Deferred};
use crate::store::Store;
pub use preview::Preview;

#[component]
pub fn DataPanel(
    store: Store,
    loader: Loader,
    analysis: Analysis,
    add: Callback<Vec<Offered>>,
) -> impl IntoView {
    view! {
        <section class="side data" aria-label="Data">
            <files::Files store loader add />
            {parts::dialog(move || loader.previewed.read().is_some(), Deferred::new(move || parts::preview(store, loader)))}
            <Show when=move || store.listing.read().target().is_some()>
                <target::TargetControls store analysis />
                <series_list::SeriesList store analysis />
            </Show>
        </section>
    }
}
