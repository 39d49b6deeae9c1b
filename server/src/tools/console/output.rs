//! Formats the console's output. Scripts parse these lines.

use std::io::Write;

use anyhow::{Context, Result};
use throng_share::Point;
use throng_share::protocol::Entity;
use throng_share::replica::{ConnectionStatus, Replica, ReplicaEvent};

use crate::text::clean_chat;
use crate::tools::client::now_ms;

/// Unlike `println!`, returns an error if standard output is closed.
pub fn print_line(line: impl std::fmt::Display) -> Result<()> {
    writeln!(std::io::stdout(), "{line}").context("cannot write to standard output")
}

/// Prints the local player, and then every entity in view, nearest first.
pub fn print_view(replica: &Replica) -> Result<()> {
    let player = replica.local_player().context("not in a map yet")?.entity();
    let player_position = get_current_position(player, replica);
    let mut entities: Vec<_> = replica.view().entities().collect();
    entities
        .sort_by_cached_key(|entity| get_current_position(entity, replica).distance_squared(player_position));
    print_line(format_args!(
        "you are {} {} at {player_position}, with {} in view",
        player.name,
        player.id,
        entities.len()
    ))?;
    for entity in entities {
        print_line(format_args!(
            "  {} {} at {}",
            entity.name,
            entity.id,
            get_current_position(entity, replica)
        ))?;
    }
    Ok(())
}

/// Prints one line, or nothing for an event that users need not see.
pub fn print_event(event: &ReplicaEvent, replica: &Replica) -> Result<()> {
    format_event(event, replica).map_or(Ok(()), print_line)
}

fn format_event(event: &ReplicaEvent, replica: &Replica) -> Option<String> {
    Some(match event {
        ReplicaEvent::MapJoined => {
            let player = replica.local_player()?;
            let Entity { name, id, walk, .. } = player.entity();
            format!("welcome {name} {id} to {} at {}", player.map().name, walk.origin())
        }
        ReplicaEvent::Entered(entity) => {
            format!("enter {} {} at {}", entity.name, entity.id, get_current_position(entity, replica))
        }
        ReplicaEvent::Moved(Entity { name, id, walk, .. }) if walk.is_stationary() => {
            format!("stop {name} {id} at {}", walk.origin())
        }
        ReplicaEvent::Moved(Entity { name, id, walk, .. }) => {
            format!("move {name} {id} from {} to {}", walk.origin(), walk.destination())
        }
        ReplicaEvent::Left(entity) => format!("leave {} {}", entity.name, entity.id),
        ReplicaEvent::Chat { name, text, .. } => format!("{name} says: {text}"),
        ReplicaEvent::Whisper { from, to, text, .. } => format!("{from} whispers to {to}: {text}"),
        ReplicaEvent::Notice(notice) | ReplicaEvent::ChatFailed { notice, .. } => notice.to_string(),
        ReplicaEvent::Corrected { error_cm, .. } => format!("corrected by {error_cm} cm"),
        ReplicaEvent::Resynced(diffs) => format!("resynced {} entities", diffs.len()),
        ReplicaEvent::StatusChanged => match replica.status() {
            ConnectionStatus::Reconnecting(close) => format!("reconnecting: {close}"),
            _ => return None,
        },
        ReplicaEvent::Changed(Entity { name, id, properties, .. }) => {
            format!("change {name} {id} {}", properties.as_deref().unwrap_or("{}"))
        }
        ReplicaEvent::Teleported => {
            format!("teleported to {}", replica.local_player()?.entity().walk.origin())
        }
        ReplicaEvent::SystemMessage(text) => text.to_string(),
        ReplicaEvent::Message { kind, data } => format!("message {kind} {data}"),
        ReplicaEvent::Renamed { previous, name } => {
            format!("the name {previous} is taken, so you are {name}")
        }
        ReplicaEvent::ZonesChanged => format_zones(replica),
        ReplicaEvent::MapReloaded => format!("reloaded {}", replica.local_player()?.map().name),
        ReplicaEvent::LoggedIn { .. }
        | ReplicaEvent::RequestSent { .. }
        | ReplicaEvent::ViewCleared(_)
        | ReplicaEvent::ChatDelivered
        | ReplicaEvent::PlayersFound { .. }
        | ReplicaEvent::SearchFailed { .. } => return None,
    })
}

fn format_zones(replica: &Replica) -> String {
    let zones: Vec<_> =
        replica.zones().iter().map(|zone| format!("{} ({})", zone.name, zone.effect.kind_name())).collect();
    format!("zones: {}", if zones.is_empty() { "none".into() } else { clean_chat(&zones.join(", ")) })
}

fn get_current_position(entity: &Entity, replica: &Replica) -> Point {
    entity.walk.position_at(replica.clock().server_time(now_ms()))
}
