//! Handing text and files to the user.

use js_sys::{Array, Object, Promise, Reflect};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{Blob, BlobPropertyBag, ClipboardItem, HtmlAnchorElement, Url};

use crate::parts::Task;

/// A download may start well after the click.
const KEPT_FOR: std::time::Duration = std::time::Duration::from_secs(60);
const PLAIN: &str = "text/plain";

pub fn blob(parts: &[JsValue], kind: &str) -> Option<Blob> {
    let options = BlobPropertyBag::new();
    options.set_type(kind);
    Blob::new_with_blob_sequence_and_options(&Array::from_iter(parts), &options).ok()
}

pub fn download(name: &str, blob: &Blob) -> Option<()> {
    let (url, link) = (
        Url::create_object_url_with_blob(blob).ok()?,
        document().create_element("a").ok()?.unchecked_into::<HtmlAnchorElement>(),
    );
    link.set_href(&url);
    link.set_download(name);
    link.click();
    set_timeout(move || drop(Url::revoke_object_url(&url)), KEPT_FOR);
    Some(())
}

pub fn download_text(name: &str, kind: &str, text: &str) {
    blob(&[text.into()], kind).and_then(|blob| download(name, &blob));
}

/// Text for a [`CopyButton`] that need not be waited for.
pub fn at_hand(text: &str) -> Task<Option<Blob>> {
    Box::pin(std::future::ready(blob(&[text.into()], PLAIN)))
}

/// The clipboard is claimed during the click, as browsers require, and filled when the text is ready.
fn copy(text: Promise) -> Option<Promise> {
    // A page that is not served securely has no clipboard.
    let kinds = window().is_secure_context().then(Object::new)?;
    Reflect::set(&kinds, &PLAIN.into(), &text).ok()?;
    let item = ClipboardItem::new_with_record_from_str_to_blob_promise(kinds.unchecked_ref()).ok()?;
    Some(window().navigator().clipboard().write(&Array::of1(&item)))
}

/// A button that copies text, and says whether that worked.
#[component]
pub fn CopyButton(
    label: &'static str,
    #[prop(into)] text: Callback<(), Task<Option<Blob>>>,
) -> impl IntoView {
    let said = RwSignal::new(label);
    let press = move |_| {
        let text = text.run(());
        let text = future_to_promise(async {
            text.await.and_then(|text| blob(&[text.into()], PLAIN)).map(Into::into).ok_or(JsValue::NULL)
        });
        let (is_written, copied) = (JsFuture::from(text.clone()), copy(text).map(JsFuture::from));
        spawn_local(async move {
            let outcome = match copied {
                _ if is_written.await.is_err() => "Not copied",
                Some(copied) => copied.await.map_or("Not allowed", |_| "Copied"),
                None => "Not allowed",
            };
            said.try_set(outcome);
            set_timeout(move || _ = said.try_set(label), std::time::Duration::from_secs(2));
        });
    };
    view! { <button class="quiet" aria-live="polite" on:click=press>{said}</button> }
}
