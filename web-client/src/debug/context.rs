//! The application state that the overlay borrows for one call.

use throng_share::replica::Replica;

use crate::net::ClientSession;
use crate::render::Renderer;

pub struct DebugContext<'a> {
    pub session: Option<&'a mut ClientSession>,
    pub renderer: &'a Renderer,
}

impl DebugContext<'_> {
    pub fn get_replica(&self) -> Option<&Replica> {
        self.session.as_ref().map(|session| &session.replica)
    }
}
