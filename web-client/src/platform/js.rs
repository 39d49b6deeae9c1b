//! Constructors for JavaScript values.

use js_sys::{Array, Object, Reflect, Uint8Array};
use wasm_bindgen::{JsValue, UnwrapThrowExt};
use web_sys::Blob;

pub fn create_object(properties: &[(&str, JsValue)]) -> Object {
    let object = Object::new();
    for (name, value) in properties {
        Reflect::set(&object, &(*name).into(), value).unwrap_throw();
    }
    object
}

pub fn create_blob(bytes: &[u8]) -> Blob {
    Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).unwrap_throw()
}
