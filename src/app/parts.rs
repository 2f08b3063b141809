//! The parts of the page whose code is fetched after the first chart, or when they are first shown.
//!
//! The build moves whatever only a `wasm_split` function reaches into that function's module. The
//! modules share one memory, so values and signals pass between them as they are.

use leptos::{prelude::*, reactive::computed::ScopedFuture, task::spawn_local};
use terrace::worker::{Attached, DataJob, Failure, OpenJob};
use terrace::workspace::{Example, Workspace};
use wasm_split_helpers::{SplitLoaderError, wasm_split};
use web_sys::Blob;

use crate::analysis::Analysis;
use crate::keeping::Keeper;
use crate::link::Link;
use crate::loading::{Loader, Offered};
use crate::route::Route;
use crate::store::Store;
use crate::takeaway::{self, Exhibits, Figure};

pub type Fetched<T> = Result<T, SplitLoaderError>;
pub type Task<T> = std::pin::Pin<Box<dyn Future<Output = T>>>;
type Fetch = Box<dyn Fn() -> Task<Fetched<ViewFn>>>;

pub const UNFETCHED: &str =
    "A part of terrace could not be fetched. Check the connection, or reload the page.";

#[wasm_split(evidence, fallible)]
pub fn evidence(analysis: Analysis) -> Fetched<ViewFn> {
    Ok((move || view! { <crate::results::Evidence analysis /> }).into())
}

#[wasm_split(lab, fallible, preload(fetch_lab))]
pub fn lab(route: Route, store: Store) -> Fetched<ViewFn> {
    Ok(crate::lab::screen(route, store))
}

#[wasm_split(sparse, fallible, preload(fetch_sparse))]
pub fn sparse(route: Route, store: Store, dropped: RwSignal<Vec<Offered>, LocalStorage>) -> Fetched<ViewFn> {
    Ok(crate::sparse::screen(route, store, dropped))
}

#[wasm_split(dialogs, fallible, preload(fetch_dialogs))]
pub fn export_dialog(exhibits: Exhibits, is_open: RwSignal<bool>) -> Fetched<ViewFn> {
    Ok((move || view! { <takeaway::ExportDialog exhibits is_open /> }).into())
}

#[wasm_split(dialogs, fallible)]
pub fn chart_dialog(exhibits: Exhibits, figure: Figure) -> Fetched<ViewFn> {
    Ok((move || view! { <takeaway::ChartDialog exhibits figure /> }).into())
}

#[wasm_split(dialogs, fallible)]
pub fn project_dialog(exhibits: Exhibits, keeper: Keeper, is_open: RwSignal<bool>) -> Fetched<ViewFn> {
    Ok((move || view! { <takeaway::ProjectDialog exhibits keeper is_open /> }).into())
}

#[wasm_split(dialogs, fallible)]
pub fn preview(store: Store, loader: Loader) -> Fetched<ViewFn> {
    Ok((move || view! { <crate::data::Preview store loader /> }).into())
}

#[wasm_split(examples, fallible, preload(fetch_examples))]
pub fn example(example: Example) -> Fetched<Workspace> {
    Ok(example.open())
}

#[wasm_split(keeping, fallible, preload(fetch_keeping))]
pub fn choice_bytes(workspace: &Workspace) -> Fetched<Vec<u8>> {
    Ok(workspace.choice_bytes())
}

#[wasm_split(keeping, fallible)]
pub fn data_blob(
    link: Link<DataJob>,
    workspace: Workspace,
) -> Fetched<Task<Option<Result<Attached, Failure>>>> {
    Ok(Box::pin(link.once(DataJob(workspace))))
}

#[wasm_split(keeping, fallible)]
pub fn opened(link: Link<OpenJob>, file: Blob) -> Fetched<Task<Option<Result<Workspace, Failure>>>> {
    Ok(Box::pin(link.once(OpenJob(Attached(file)))))
}

/// So that nothing waits for the network later. What fails here is tried again when it is needed.
pub async fn fetch_all() {
    fetch_keeping().await.ok();
    fetch_dialogs().await.ok();
    fetch_examples().await.ok();
    fetch_lab().await.ok();
    fetch_sparse().await.ok();
}

/// A view whose code may still have to be fetched. Any state that comes with it is made once, and
/// lives as long as the component that made this.
#[derive(Clone, Copy)]
pub struct Deferred {
    view: RwSignal<Option<Result<ViewFn, ()>>>,
    fetch: StoredValue<Fetch, LocalStorage>,
    is_asked: StoredValue<bool>,
}

impl Deferred {
    pub fn new<F: Future<Output = Fetched<ViewFn>> + 'static>(fetch: impl Fn() -> F + 'static) -> Self {
        Self::boxed(Box::new(move || Box::pin(fetch())))
    }

    fn boxed(fetch: Fetch) -> Self {
        let owner = Owner::current().unwrap_or_default().downgrade();
        let fetch = move || -> Task<_> {
            Box::pin(owner.upgrade().unwrap_or_default().with(|| ScopedFuture::new_untracked(fetch())))
        };
        Self {
            view: RwSignal::new(None),
            fetch: StoredValue::new_local(Box::new(fetch)),
            is_asked: StoredValue::new(false),
        }
    }

    fn ask(self) {
        if !std::mem::replace(&mut *self.is_asked.write_value(), true) {
            let fetching = self.fetch.with_value(|fetch| fetch());
            self.view.set(None);
            spawn_local(async move {
                let view = fetching.await.map_err(drop);
                self.is_asked.try_set_value(view.is_ok());
                self.view.try_set(Some(view));
            });
        }
    }

    pub fn is_awaited(self) -> bool {
        self.view.read().is_none()
    }

    /// `waiting` stands in until the view has arrived.
    pub fn show(self, waiting: fn() -> AnyView) -> AnyView {
        self.ask();
        let view = move || {
            match self.view.get() {
            Some(Ok(view)) => untrack(|| view.run()),
            Some(Err(())) => view! {
                <p class="problem banner" role="alert">{UNFETCHED}<button class="quiet" on:click=move |_| self.ask()>"Try again"</button></p>
            }
            .into_any(),
            None => waiting(),
        }
        };
        view.into_any()
    }
}

/// A dialog that is open while `is_open` holds.
pub fn dialog(is_open: impl Fn() -> bool + Send + Sync + 'static, deferred: Deferred) -> impl IntoView {
    let is_open = Memo::new(move |_| is_open());
    move || is_open.get().then(|| deferred.show(|| ().into_any()))
}
