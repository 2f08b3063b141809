//! The Estimate screen.

use leptos::prelude::*;

use crate::analysis::Analysis;
use crate::data::DataPanel;
use crate::loading::{Loader, Offered};
use crate::parts::{self, Deferred};
use crate::results::Fit;
use crate::settings::SettingsPanel;
use crate::store::Store;
use crate::takeaway::{Exhibit, exhibit};

#[component]
pub fn EstimateScreen(store: Store, loader: Loader, add: Callback<Vec<Offered>>) -> impl IntoView {
    let analysis = Analysis::new(
        Signal::derive(move || store.request()),
        Signal::derive(move || store.with(|workspace| workspace.settings.clone())),
        Callback::new(move |settings| store.edit(|workspace| workspace.settings = settings)),
    );
    exhibit(Exhibit::Estimate(store, analysis));
    let evidence = Deferred::new(move || parts::evidence(analysis));
    let awaits_evidence = move || analysis.is_under_way.get() && evidence.is_awaited();
    let is_busy = move || {
        analysis.is_busy()
            || loader.current.read().is_some()
            || loader.awaits_example.get()
            || awaits_evidence()
    };
    view! {
        <main class="screen" class:stale=move || analysis.is_stale() aria-busy=move || is_busy().to_string()>
            <Fit analysis />
            <DataPanel store loader analysis add />
            <SettingsPanel analysis />
            {move || analysis.is_under_way.get().then(|| evidence.show(|| ().into_any()))}
        </main>
    }
}
