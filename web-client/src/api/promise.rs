//! A promise that a `window.throng` method returns, and that the application settles later.

use js_sys::{Function, Promise};
use wasm_bindgen::{JsError, JsValue, UnwrapThrowExt};

pub struct ScriptPromise {
    pub(super) promise: Promise,
    resolve: Function,
    reject: Function,
}

impl ScriptPromise {
    pub(super) fn new() -> ScriptPromise {
        let mut callbacks = None;
        let promise = Promise::new(&mut |resolve, reject| callbacks = Some((resolve, reject)));
        let (resolve, reject) = callbacks.unwrap_throw();
        ScriptPromise { promise, resolve, reject }
    }

    pub fn resolve(self) {
        let _ = self.resolve.call1(&JsValue::UNDEFINED, &JsValue::UNDEFINED);
    }

    /// Rejects with an `Error` whose message is `error_text`.
    pub fn reject(self, error_text: &str) {
        let _ = self.reject.call1(&JsValue::UNDEFINED, &JsError::new(error_text).into());
    }
}
