//! The listeners that scripts register with `throng.on`, and the mapping from replica events to their events.

use js_sys::Function;
use throng_share::protocol::CharacterId;
use throng_share::replica::{Replica, ReplicaEvent};
use wasm_bindgen::{JsCast, JsValue};

use super::state::{create_entity_object, get_status_value, parse_json, to_js_character_id};
use crate::platform::dom;
use crate::platform::js::create_object;

pub const EVENT_NAMES: [&str; 6] = ["status", "enter", "change", "leave", "chat", "message"];

#[derive(PartialEq)]
pub struct ScriptListener {
    /// One of [`EVENT_NAMES`].
    pub event_name: &'static str,
    pub callback: Function,
}

#[derive(Default)]
pub struct ScriptListeners {
    listeners: Vec<ScriptListener>,
}

impl ScriptListeners {
    pub fn add_listener(&mut self, listener: ScriptListener) {
        self.listeners.push(listener);
    }

    pub fn remove_listener(&mut self, listener: &ScriptListener) {
        self.listeners.retain(|other| other != listener);
    }

    /// Queues the listener calls for `event`. `replica` is `None` if there is no session.
    pub fn emit_replica_event(&self, event: &ReplicaEvent, replica: Option<&Replica>) {
        let emit_entity =
            |event_name, entity| self.queue_calls(event_name, &|| create_entity_object(entity, replica));
        match event {
            ReplicaEvent::StatusChanged => self.queue_calls("status", &|| get_status_value(replica)),
            ReplicaEvent::Entered(entity) => emit_entity("enter", entity),
            ReplicaEvent::Changed(entity) => emit_entity("change", entity),
            ReplicaEvent::Left(entity) => emit_entity("leave", entity),
            ReplicaEvent::ViewCleared(entities) => {
                for entity in entities {
                    emit_entity("leave", entity);
                }
            }
            ReplicaEvent::Resynced(diffs) => {
                for diff in diffs {
                    if let Some(entity) = &diff.client {
                        emit_entity("leave", entity);
                    }
                    if let Some(entity) = &diff.server {
                        emit_entity("enter", entity);
                    }
                }
            }
            ReplicaEvent::Chat { id, character, name, text, .. } => {
                self.queue_calls("chat", &|| {
                    create_chat_object(
                        id.map_or(JsValue::NULL, |id| id.0.into()),
                        *character,
                        name,
                        text,
                        JsValue::NULL,
                    )
                });
            }
            ReplicaEvent::Whisper { from, to, text, from_character, .. } => {
                self.queue_calls("chat", &|| {
                    create_chat_object(JsValue::NULL, *from_character, from, text, (**to).into())
                });
            }
            ReplicaEvent::Message { kind, data } => {
                self.queue_calls("message", &|| {
                    create_object(&[("kind", (**kind).into()), ("data", parse_json(data))]).into()
                });
            }
            _ => {}
        }
    }

    /// Runs each listener in its own microtask. It can then call `throng` methods, because the application state
    /// is no longer borrowed, and an exception in it does not affect other listeners.
    fn queue_calls(&self, event_name: &str, create_detail: &dyn Fn() -> JsValue) {
        for listener in self.listeners.iter().filter(|listener| listener.event_name == event_name) {
            let call = listener.callback.bind1(&JsValue::NULL, &create_detail());
            dom::get_window().queue_microtask(call.unchecked_ref());
        }
    }
}

fn create_chat_object(
    entity_id: JsValue,
    character: Option<CharacterId>,
    name: &str,
    text: &str,
    recipient: JsValue,
) -> JsValue {
    create_object(&[
        ("id", entity_id),
        ("character", to_js_character_id(character)),
        ("name", name.into()),
        ("text", text.into()),
        ("to", recipient),
    ])
    .into()
}
