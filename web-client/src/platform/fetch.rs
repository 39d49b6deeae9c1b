//! Downloads one file.

use js_sys::Uint8Array;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::Response;

use super::dom;

/// Returns `None` after a network error or an HTTP error status.
pub async fn fetch_bytes(url: &str) -> Option<Vec<u8>> {
    let response: Response =
        JsFuture::from(dom::get_window().fetch_with_str(url)).await.ok()?.unchecked_into();
    let buffer = JsFuture::from(response.ok().then(|| response.array_buffer())?.ok()?).await.ok()?;
    Some(Uint8Array::new(&buffer).to_vec())
}
