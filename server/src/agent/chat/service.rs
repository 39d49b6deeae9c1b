//! Applies mutes and rate limits to chat, and delivers whispers.

use std::sync::Arc;

use throng_share::Time;
use throng_share::protocol::{Notice, Notification, PlayerName};

use super::query::{PlayerQuery, QueryAnswer, Whisper};
use crate::agent::connections::ConnectionRegistry;
use crate::agent::limits::RateLimiter;
use crate::agent::players::{PlayerRegistry, PlayerSelector};
use crate::agent::send::{Broadcaster, FrameSink};
use crate::store::ConnectionId;
use crate::text::{NameKey, clean_chat};
use crate::world::CharacterId;

/// The parts of the agent that chat uses, borrowed for one call.
pub struct ChatContext<'a, S> {
    pub now: Time,
    pub players: &'a PlayerRegistry,
    pub connections: &'a mut ConnectionRegistry,
    pub rate_limiter: &'a mut RateLimiter,
    pub broadcaster: &'a mut Broadcaster<S>,
}

pub struct WhisperRequest<'a> {
    pub connection_id: ConnectionId,
    pub sender: CharacterId,
    /// If `None`, `recipient_name` selects the recipient.
    pub recipient: Option<CharacterId>,
    pub recipient_name: &'a str,
    pub text: &'a str,
    pub sequence: u32,
}

#[derive(Default)]
pub struct ChatService {
    /// `None` in a single process, where the local answer to a query is final.
    remote_queries: Option<Vec<(ConnectionId, PlayerQuery, QueryAnswer)>>,
}

impl ChatService {
    /// Checks the sender's mute and rate limit, and returns the cleaned `text`. If that is empty, it acknowledges
    /// `sequence` and returns `None`.
    pub fn accept_message(
        id: ConnectionId,
        text: &str,
        sequence: u32,
        context: &mut ChatContext<impl FrameSink>,
    ) -> Result<Option<Arc<str>>, Notice> {
        let connection = &mut context.connections[id];
        if connection.mute.is_active(context.now) {
            return Err(Notice::Muted);
        }
        connection.rate_limiter.try_acquire_chat_message(context.now).ok_or(Notice::ChatTooFast)?;
        let text = clean_chat(text);
        if text.is_empty() {
            let ack = Notification::ChatAck { sequence, rejection: None };
            context.broadcaster.outbox_mut(connection.outbox_id).push_unicast(&ack, context.now);
            return Ok(None);
        }
        Ok(Some(text.into()))
    }

    pub fn handle_whisper(
        &mut self,
        request: WhisperRequest,
        context: &mut ChatContext<impl FrameSink>,
    ) -> Result<(), Notice> {
        let WhisperRequest { connection_id, sender, recipient, recipient_name, text, sequence } = request;
        let Some(text) = Self::accept_message(connection_id, text, sequence, context)? else { return Ok(()) };
        let recipient = match recipient {
            Some(character) => PlayerSelector::Character(character),
            None => PlayerSelector::Name(NameKey::from_untrusted(recipient_name)),
        };
        let sender_name = context.players.get_name(sender).clone();
        let whisper = Whisper { sender, sender_name, recipient, text, sequence };
        let address = context.connections[connection_id].address;
        if !context.rate_limiter.try_acquire_whisper(
            address,
            &whisper.recipient,
            whisper.byte_count(),
            context.now,
        ) {
            return Err(Notice::RecipientBusy);
        }
        self.start_query(connection_id, PlayerQuery::Whisper(whisper), context);
        Ok(())
    }

    pub fn handle_search(
        &mut self,
        id: ConnectionId,
        query: &str,
        context: &mut ChatContext<impl FrameSink>,
    ) -> Result<(), Notice> {
        context.connections[id]
            .rate_limiter
            .try_acquire_player_search(context.now)
            .ok_or(Notice::ChatTooFast)?;
        let search = PlayerQuery::Search { query: query.into(), key: NameKey::from_untrusted(query) };
        self.start_query(id, search, context);
        Ok(())
    }

    /// Takes the queries that other agents must answer. The first call enables their collection.
    pub fn take_remote_queries(&mut self) -> Vec<(ConnectionId, PlayerQuery, QueryAnswer)> {
        self.remote_queries.replace(Vec::new()).unwrap_or_default()
    }

    /// Executes `query` for this agent's players.
    pub fn answer_query(query: &PlayerQuery, context: &mut ChatContext<impl FrameSink>) -> QueryAnswer {
        match query {
            PlayerQuery::Whisper(whisper) => deliver_whisper(whisper, context),
            PlayerQuery::Search { key, .. } => Ok(context.players.complete_name(key)),
        }
    }

    /// Sends `answer` to the connection `id` that made `query`, if it is still open.
    pub fn complete_query(
        id: ConnectionId,
        query: PlayerQuery,
        answer: QueryAnswer,
        context: &mut ChatContext<impl FrameSink>,
    ) {
        if let Some(connection) = context.connections.get(id) {
            let outbox = context.broadcaster.outbox_mut(connection.outbox_id);
            query.report_answer(answer, |notification| outbox.push_unicast(notification, context.now));
        }
    }

    fn start_query(
        &mut self,
        id: ConnectionId,
        query: PlayerQuery,
        context: &mut ChatContext<impl FrameSink>,
    ) {
        let answer = Self::answer_query(&query, context);
        match &mut self.remote_queries {
            Some(queries) if !query.is_resolved_by(&answer) => queries.push((id, query, answer)),
            _ => Self::complete_query(id, query, answer, context),
        }
    }
}

/// Returns the recipient, or no player if the recipient is not connected to this agent.
fn deliver_whisper(whisper: &Whisper, context: &mut ChatContext<impl FrameSink>) -> QueryAnswer {
    let Some((character, id)) = context.players.find_connected(&whisper.recipient) else {
        return Ok(Vec::new());
    };
    let connection = &mut context.connections[id];
    let outbox = context.broadcaster.outbox_mut(connection.outbox_id);
    let has_capacity = outbox.accepts_chat(whisper.text.len(), context.now)
        && connection.rate_limiter.try_acquire_incoming_whisper(whisper.byte_count(), context.now);
    has_capacity.ok_or(Notice::RecipientBusy)?;
    let name = context.players.get_name(character).clone();
    let recipient = PlayerName { character, name, is_prefix_of_query: false };
    // The sender gets its copy from `complete_query`.
    if character != whisper.sender {
        outbox.push_unicast(&whisper.to_notification(&recipient), context.now);
    }
    Ok(vec![recipient])
}
