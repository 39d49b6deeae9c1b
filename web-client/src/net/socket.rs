//! One WebSocket connection, with its events translated to replica inputs.

use gloo_events::EventListener;
use js_sys::Uint8Array;
use throng_share::protocol::{Close, DisconnectReason};
use throng_share::replica::Input;
use wasm_bindgen::JsCast;
use web_sys::{BinaryType, CloseEvent, Event, MessageEvent, WebSocket};

/// Dropping it closes the connection and removes the listeners, so it emits nothing afterwards.
pub struct ClientSocket {
    socket: WebSocket,
    _listeners: [EventListener; 3],
}

impl ClientSocket {
    /// Connects to `url`. Calls `emit` with [`Input::Opened`], [`Input::Frame`] and [`Input::Closed`].
    pub fn new(url: &str, emit: impl Fn(Input) + Clone + 'static) -> Result<ClientSocket, Close> {
        let socket = WebSocket::new(url).map_err(|_| {
            DisconnectReason::Lost
                .with_detail(format_args!("the browser refuses to connect to {url} from this page"))
        })?;
        socket.set_binary_type(BinaryType::Arraybuffer);
        let add_listener = |event_type: &'static str, to_input: fn(&Event) -> Input| {
            let emit = emit.clone();
            EventListener::new(&socket, event_type, move |event| emit(to_input(event)))
        };
        let _listeners = [
            add_listener("open", |_| Input::Opened),
            add_listener("message", |event| {
                Input::Frame(Uint8Array::new(&event.unchecked_ref::<MessageEvent>().data()).to_vec())
            }),
            add_listener("close", |event| {
                let event: &CloseEvent = event.unchecked_ref();
                Input::Closed(Close::from_close_frame(event.code(), &event.reason()))
            }),
        ];
        Ok(ClientSocket { socket, _listeners })
    }

    /// Discards `frame` unless the socket is open.
    pub fn send_frame(&self, frame: &[u8]) {
        if self.socket.ready_state() == WebSocket::OPEN {
            // A send failure also closes the socket, and the `close` listener reports that.
            let _ = self.socket.send_with_u8_array(frame);
        }
    }
}

impl Drop for ClientSocket {
    fn drop(&mut self) {
        let _ = self.socket.close();
    }
}
