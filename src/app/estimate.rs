//! The Estimate screen.

use leptos::prelude::*;

use crate::analysis::Analysis;
use crate::data::DataPanel;
use crate::loading::{Loader, Offered};
use crate::results::{Evidence, Fit};
use crate::settings::SettingsPanel;
use crate::store::Store;
use crate::takeaway::{Exhibit, exhibit};

#[component]
pub fn EstimateScreen(store: Store, loader: Loader, add: Callback<Vec<Offered>>) -> impl IntoView {
    let mut analysis = Analysis::new(
        Signal::derive(move || store.request()),
        Signal::derive(move || store.with(|workspace| workspace.settings.clone())),
        Callback::new(move |settings| store.edit(|workspace| workspace.settings = settings)),
    );
    let set_transform = move |transform| {
        let target = store.listing.get_untracked().target().map(|item| item.id);
        store.edit_data(|data| data.transforms.extend(target.map(|id| (id, transform))));
    };
    analysis.set_transform = Some(Callback::new(set_transform));
    exhibit(Exhibit::Estimate(store, analysis));
    let is_busy =
        move || analysis.is_busy() || loader.current.read().is_some() || loader.awaits_example.get();
    view! {
        <main class="screen" class:stale=move || analysis.is_stale() aria-busy=move || is_busy().to_string()>
            <Fit analysis />
            <DataPanel store loader analysis add />
            <SettingsPanel analysis />
            <Evidence analysis />
        </main>
    }
}
