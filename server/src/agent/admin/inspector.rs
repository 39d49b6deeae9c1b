//! Read-only queries about players, for admin requests.

use throng_share::{Point, Time};

use super::message::{AdminResponse, OnlinePlayer};
use crate::agent::connections::{Connection, ConnectionRegistry};
use crate::agent::limits::ClientAddr;
use crate::agent::players::PlayerRegistry;
use crate::text::NameKey;
use crate::world::CharacterId;

pub struct PlayerInspector<'a> {
    pub now: Time,
    pub players: &'a PlayerRegistry,
    pub connections: &'a ConnectionRegistry,
}

impl PlayerInspector<'_> {
    pub fn list_positions(&self, map_name: &str) -> AdminResponse {
        let world = self.players.worlds.find_active(map_name);
        let positions = world.map(|world| self.players.list_positions(world, self.now)).unwrap_or_default();
        AdminResponse { positions, count: self.players.len(), ..AdminResponse::default() }
    }

    pub fn find_players(&self, name: &str, limit: usize) -> AdminResponse {
        let key = NameKey::from_untrusted(name);
        let matches = self.players.search_names(&key);
        let players = matches.filter_map(|character| self.describe_player(character)).take(limit).collect();
        AdminResponse { players, ..AdminResponse::default() }
    }

    pub fn describe_players(&self, characters: &[CharacterId]) -> AdminResponse {
        let players = characters.iter().filter_map(|&character| self.describe_player(character)).collect();
        AdminResponse { players, ..AdminResponse::default() }
    }

    pub fn get_address(&self, character: CharacterId) -> AdminResponse {
        let current_address =
            self.players.get_connection_id(character).map(|id| self.connections[id].address);
        let address = current_address.or_else(|| self.connections.find_last_address(character));
        AdminResponse {
            count: usize::from(current_address.is_some()),
            address: address.and_then(ClientAddr::bannable_ip),
            ..AdminResponse::default()
        }
    }

    /// Returns `characters`, followed by every other muted player.
    pub fn list_revalidation_targets(&self, characters: &[CharacterId]) -> Vec<CharacterId> {
        let muted = self.connections.iter().filter(|connection| connection.mute.is_active(self.now));
        let others = muted.filter_map(Connection::character_id).filter(|muted| !characters.contains(muted));
        characters.iter().copied().chain(others).collect()
    }

    /// `None` unless `character` has an open connection.
    fn describe_player(&self, character: CharacterId) -> Option<OnlinePlayer> {
        let session = self.players.get_session(character)?;
        let connection = &self.connections[session.connection_id?];
        Some(OnlinePlayer {
            id: character,
            name: session.name.to_string(),
            map: self.players.worlds.get(session.world)?.map.name.to_string(),
            metres: self.players.get_position(session, self.now).map(Point::metres),
            is_muted: connection.mute.is_active(self.now),
        })
    }
}
