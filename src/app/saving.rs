//! Handing text and files to the user.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, Url};

/// A download may start well after the click.
const KEPT_FOR: std::time::Duration = std::time::Duration::from_secs(60);

pub fn blob(part: &JsValue, kind: &str) -> Option<Blob> {
    let options = BlobPropertyBag::new();
    options.set_type(kind);
    Blob::new_with_blob_sequence_and_options(&js_sys::Array::of1(part), &options).ok()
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
    blob(&text.into(), kind).and_then(|blob| download(name, &blob));
}

/// Without the byte-order mark, Excel reads UTF-8 as something else.
pub fn download_csv(name: &str, sheet: &terrace::export::Sheet) {
    download_text(&format!("{name}.csv"), "text/csv", &format!("\u{feff}{}", sheet.separated(b',')));
}

/// A button that copies text, and says whether that worked.
#[component]
pub fn CopyButton(label: &'static str, #[prop(into)] text: Callback<(), String>) -> impl IntoView {
    let said = RwSignal::new(label);
    let copy = move |_| {
        // A page that is not served securely has no clipboard.
        let promise =
            window().is_secure_context().then(|| window().navigator().clipboard().write_text(&text.run(())));
        leptos::task::spawn_local(async move {
            let is_copied = match promise {
                Some(promise) => wasm_bindgen_futures::JsFuture::from(promise).await.is_ok(),
                None => false,
            };
            said.try_set(if is_copied { "Copied" } else { "Not allowed" });
            set_timeout(move || _ = said.try_set(label), std::time::Duration::from_secs(2));
        });
    };
    view! { <button class="quiet" aria-live="polite" on:click=copy>{said}</button> }
}
