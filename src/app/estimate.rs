//! The Estimate screen.

use leptos::prelude::*;
use terrace::export::{Sheet, how_files_were_read, script};

use crate::analysis::Analysis;
use crate::data::DataPanel;
use crate::loading::{Loader, Offered};
use crate::results::{Evidence, Fit};
use crate::settings::SettingsPanel;
use crate::store::Store;
use crate::takeaway::offer;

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
    offer(move || {
        let data = store.data.get();
        let mut dossier = analysis.dossier(|request, nearest| {
            script::of_files(&data.files, &store.listing.read(), request, nearest)
        })?;
        dossier.sections.insert(0, ("How the files were read", how_files_were_read(&data.files)));
        // The script needs a file for data that never was one.
        let unsaved =
            data.files.iter().filter_map(|file| Some((file.stand_in_name()?, file.contents.clone())));
        Some(unsaved.fold(dossier, |dossier, (name, contents)| {
            dossier.with_sheet(&name, move || {
                Sheet::of_series(&Vec::from_iter(contents.entries.iter().map(|entry| &entry.series)))
            })
        }))
    });
    let is_busy = move || analysis.is_busy() || loader.current.read().is_some();
    view! {
        <main class="screen" class:stale=move || analysis.is_stale() aria-busy=move || is_busy().to_string()>
            <Fit analysis />
            <DataPanel store loader analysis add />
            <SettingsPanel analysis />
            <Evidence analysis />
        </main>
    }
}
