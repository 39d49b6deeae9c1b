//! The agent's only output interface.

use throng_share::protocol::Close;

/// The sending half of a websocket. No method may block.
pub trait FrameSink: Send {
    /// Sends one frame. Returns the number of buffered bytes that the network has not accepted yet.
    fn send_frame(&mut self, frame: &[u8]) -> usize;

    /// Retries writing the buffered bytes. Returns the number of bytes that remain buffered.
    fn retry_write(&mut self) -> usize;

    /// Sends a websocket ping, which a browser answers even if the tab is frozen.
    fn send_keep_alive(&mut self);

    /// Sends a close frame with the code and text of `close`, and ends the connection.
    fn send_close(self, close: &Close);

    /// Loads the memory that [`FrameSink::send_frame`] reads into the CPU cache.
    fn prefetch_state(&self) {}
}
