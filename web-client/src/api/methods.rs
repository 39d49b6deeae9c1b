//! The methods of `window.throng`. They validate their arguments and emit [`ApiCall`]s.

use js_sys::{JSON, Reflect};
use throng_share::Point;
use throng_share::protocol::{MAX_MESSAGE_BYTES, Notice};
use throng_share::replica::Input;
use wasm_bindgen::prelude::*;

use super::listeners::{EVENT_NAMES, ScriptListener};
use super::promise::ScriptPromise;
use crate::platform::dom;
use crate::platform::js::create_object;

pub enum ApiCall {
    SendInput(Input),
    /// `query` is `NAME` or `MAP#NAME`.
    GoTo {
        query: String,
        promise: ScriptPromise,
    },
    AddListener(ScriptListener),
    RemoveListener(ScriptListener),
}

/// Defines `window.throng` and dispatches `throng-ready`. `get_state` implements `throng.state()`.
///
/// Page scripts run synchronously during this call, so the application state must not be borrowed.
pub fn install_global(emit: fn(ApiCall), get_state: fn() -> Result<JsValue, JsError>) {
    let create_method = |parse_call: fn(JsValue, JsValue) -> Result<ApiCall, JsError>| {
        Closure::<dyn Fn(JsValue, JsValue) -> Result<JsValue, JsError>>::new(move |first, second| {
            let call = parse_call(first, second)?;
            let result = match &call {
                ApiCall::GoTo { promise, .. } => promise.promise.clone().into(),
                _ => JsValue::UNDEFINED,
            };
            emit(call);
            Ok(result)
        })
        .into_js_value()
    };
    let throng = create_object(&[
        ("state", Closure::<dyn Fn() -> Result<JsValue, JsError>>::new(get_state).into_js_value()),
        ("moveTo", create_method(parse_move_to)),
        ("goTo", create_method(parse_go_to)),
        ("say", create_method(parse_say)),
        ("send", create_method(parse_send)),
        ("on", create_method(|name, callback| parse_listener(name, callback).map(ApiCall::AddListener))),
        ("off", create_method(|name, callback| parse_listener(name, callback).map(ApiCall::RemoveListener))),
    ]);
    let window = dom::get_window();
    Reflect::set(&window, &"throng".into(), &throng).unwrap_throw();
    window.dispatch_event(&web_sys::Event::new("throng-ready").unwrap_throw()).unwrap_throw();
}

fn parse_move_to(x: JsValue, y: JsValue) -> Result<ApiCall, JsError> {
    let position = x.as_f64().zip(y.as_f64()).filter(|(x, y)| (x + y).is_finite());
    let (x, y) = position.ok_or_else(|| JsError::new("moveTo takes two numbers, in metres"))?;
    Ok(ApiCall::SendInput(Input::MoveTo(Point::from_metres(x, y))))
}

fn parse_go_to(name: JsValue, _: JsValue) -> Result<ApiCall, JsError> {
    let query = name.as_string().ok_or_else(|| JsError::new("goTo takes a string: NAME or MAP#NAME"))?;
    Ok(ApiCall::GoTo { query, promise: ScriptPromise::new() })
}

fn parse_say(text: JsValue, _: JsValue) -> Result<ApiCall, JsError> {
    let text = text.as_string().ok_or_else(|| JsError::new("say takes a string"))?;
    Ok(ApiCall::SendInput(Input::Say(text)))
}

fn parse_send(kind: JsValue, data: JsValue) -> Result<ApiCall, JsError> {
    let json = JSON::stringify(&if data.is_undefined() { JsValue::NULL } else { data });
    let message = kind.as_string().zip(json.ok().and_then(|json| json.as_string()));
    let message = message.filter(|(kind, data)| kind.len() + data.len() <= MAX_MESSAGE_BYTES);
    let (kind, data) = message.ok_or_else(|| JsError::new(&Notice::InvalidMessage.to_string()))?;
    Ok(ApiCall::SendInput(Input::Message { kind, data }))
}

fn parse_listener(event_name: JsValue, callback: JsValue) -> Result<ScriptListener, JsError> {
    let event_name = EVENT_NAMES.into_iter().find(|name| event_name == *name);
    let (event_name, callback) = event_name
        .zip(callback.dyn_into().ok())
        .ok_or_else(|| JsError::new(&format!("name an event ({}) and a function", EVENT_NAMES.join(", "))))?;
    Ok(ScriptListener { event_name, callback })
}
