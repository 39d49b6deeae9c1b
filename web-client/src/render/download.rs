//! Downloads a batch of files concurrently, and counts their bytes as they arrive.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use js_sys::{Array, Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{Blob, ReadableStreamDefaultReader, Response};

use super::progress_bar::{LoadPhase, LoadProgress};
use crate::platform::dom;

/// The time between a failed download and the next attempt.
pub const RETRY_DELAY: Duration = Duration::from_secs(2);

struct BatchDownload {
    phase: LoadPhase,
    /// Counted after decompression.
    received_bytes: Cell<usize>,
    /// The sum of the `Content-Length` headers received so far.
    total_bytes: Cell<usize>,
    /// The number of files for which no `Content-Length` has been received.
    unsized_file_count: Cell<usize>,
}

/// Holds the latest batch. Dropping it, or starting another batch, cancels the downloads.
#[derive(Default)]
pub struct DownloadSlot(RefCell<Option<Rc<BatchDownload>>>);

impl DownloadSlot {
    /// The future resolves to an array with one `Blob` for each of `paths`, which are relative to `root_url`.
    pub fn fetch_files(&self, phase: LoadPhase, root_url: &str, paths: &[String]) -> JsFuture {
        let download = Rc::new(BatchDownload {
            phase,
            received_bytes: Cell::new(0),
            total_bytes: Cell::new(0),
            unsized_file_count: Cell::new(paths.len()),
        });
        let files = Array::new();
        for path in paths {
            let request = dom::get_window().fetch_with_str(&format!("{root_url}{path}"));
            files.push(&future_to_promise(read_response(request, Rc::downgrade(&download))));
        }
        self.0.replace(Some(download));
        Promise::all(&files).into()
    }

    /// Returns `None` before the first batch.
    pub fn get_progress(&self) -> Option<LoadProgress> {
        let slot = self.0.borrow();
        let download = slot.as_ref()?;
        let total_bytes = if download.unsized_file_count.get() == 0 { download.total_bytes.get() } else { 0 };
        Some(LoadProgress {
            phase: download.phase,
            received_bytes: download.received_bytes.get(),
            total_bytes,
        })
    }
}

/// Returns the content of the first of `files`, which come from [`DownloadSlot::fetch_files`].
pub async fn read_first_file(files: JsFuture) -> Result<Vec<u8>, JsValue> {
    let file: Blob = files.await?.unchecked_into::<Array>().get(0).unchecked_into();
    Ok(Uint8Array::new(&JsFuture::from(file.array_buffer()).await?).to_vec())
}

async fn read_response(request: Promise, download: Weak<BatchDownload>) -> Result<JsValue, JsValue> {
    let response: Response = JsFuture::from(request).await?.unchecked_into();
    let Some(body) = response.body().filter(|_| response.ok()) else {
        return Err(format!("GET {} returned HTTP status {}", response.url(), response.status()).into());
    };
    let length_bytes = response.headers().get("content-length")?.and_then(|text| text.parse::<u32>().ok());
    if let Some((download, length_bytes)) = download.upgrade().zip(length_bytes) {
        download.total_bytes.update(|bytes| bytes + length_bytes as usize);
        download.unsized_file_count.update(|count| count - 1);
    }
    let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
    let chunks = Array::new();
    loop {
        let chunk = Reflect::get(&JsFuture::from(reader.read()).await?, &"value".into())?;
        let Some(download) = download.upgrade() else {
            // On a slow link, the rest of this file would delay the assets of the current map.
            let _ = reader.cancel();
            return Err(JsValue::NULL);
        };
        if chunk.is_undefined() {
            return Ok(Blob::new_with_u8_array_sequence(&chunks)?.into());
        }
        download.received_bytes.update(|bytes| bytes + chunk.unchecked_ref::<Uint8Array>().length() as usize);
        chunks.push(&chunk);
    }
}
