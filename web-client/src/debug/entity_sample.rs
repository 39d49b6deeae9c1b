//! One client's confirmed, predicted and rendered position of one entity at one time.

use js_sys::{Array, Date};
use throng_share::Point;
use wasm_bindgen::JsValue;

use super::context::DebugContext;
use super::follow_target::FollowTarget;
use super::rtt_probe::RttProbe;
use crate::net::get_local_time;
use crate::platform::dom;

pub struct EntitySample {
    /// The entity that the client resolved, and the client's map.
    pub target: FollowTarget,
    /// The name of the client's player.
    pub client_name: String,
    /// The round-trip time or the connection status, formatted for display.
    pub link_text: String,
    pub correction_count: i64,
    pub desync_count: i64,
    /// The server time at which the last confirmed walk started.
    pub confirmed_start_ms: i64,
    pub round_trip_ms: i64,
    /// The position on that walk. `None` if the entity is not in view or the client is offline.
    pub confirmed: Option<Point>,
    /// Differs from `confirmed` only for the client's own player.
    pub predicted: Option<Point>,
    /// `None` in a hidden tab.
    pub rendered: Option<Point>,
}

impl EntitySample {
    /// Samples `target` at the wall clock time `unix_ms`, so that the result does not depend on when this tab gets
    /// the request. Returns `None` if the tab has no player.
    pub fn from_context(
        context: &DebugContext,
        rtt_probe: &RttProbe,
        target: &FollowTarget,
        query: &str,
        unix_ms: f64,
    ) -> Option<EntitySample> {
        let session = context.session.as_deref().filter(|session| !session.is_closed())?;
        let replica = &session.replica;
        let player = replica.local_player()?;
        let entity = target.find_entity(replica, query);
        let is_hidden = dom::get_document().hidden();
        let now = get_local_time();
        let server_time = replica.clock().server_time(now) - (Date::now() - unix_ms) as i64;
        // The server removes a disconnected player, so an offline client has no valid confirmed walk.
        let confirmed_walk = entity.filter(|_| replica.is_online()).map(|entity| {
            if entity.id == player.entity().id { player.confirmed_walk() } else { &entity.walk }
        });
        let rendered_entity = entity
            .and_then(|entity| context.renderer.entities.iter().find(|rendered| rendered.id == entity.id));
        let round_trip_ms = rtt_probe.get_round_trip_ms(now);
        let link_text = match round_trip_ms {
            _ if replica.is_online() && session.conditions.is_stalled => "stalled".into(),
            Some(round_trip_ms) if replica.is_online() => format!("{round_trip_ms} ms"),
            _ => replica.status().name().into(),
        };
        Some(EntitySample {
            target: FollowTarget::new(replica, entity),
            client_name: player.entity().name.to_string(),
            link_text: if is_hidden { link_text + ", hidden" } else { link_text },
            correction_count: replica.stats().correction_count.into(),
            desync_count: replica.stats().desync_count.into(),
            confirmed_start_ms: confirmed_walk.map_or(0, |walk| walk.start_time().0),
            round_trip_ms: round_trip_ms.unwrap_or_default(),
            confirmed: confirmed_walk.map(|walk| walk.position_at(server_time)),
            predicted: entity.map(|entity| entity.walk.position_at(server_time)),
            rendered: rendered_entity.filter(|_| !is_hidden).map(|rendered| rendered.pose.position),
        })
    }

    /// Appends every field except `target` to `message`.
    pub fn write_to(&self, message: &Array) {
        for text in [&self.client_name, &self.link_text] {
            message.push(&text.into());
        }
        for number in [self.correction_count, self.desync_count, self.confirmed_start_ms, self.round_trip_ms]
        {
            message.push(&(number as f64).into());
        }
        for position in [self.confirmed, self.predicted, self.rendered] {
            for coordinate_cm in [position.map(|point| point.x), position.map(|point| point.y)] {
                message.push(&coordinate_cm.map_or(JsValue::NULL, JsValue::from));
            }
        }
    }

    /// Removes the values that [`EntitySample::write_to`] appended from the front of `message`.
    pub fn read_from(message: &Array, target: FollowTarget) -> EntitySample {
        let read_text = || message.shift().as_string().unwrap_or_default();
        let read_optional_number = || message.shift().as_f64().map(|number| number as i64);
        let read_number = || read_optional_number().unwrap_or_default();
        let read_position = || {
            read_optional_number().zip(read_optional_number()).map(|(x, y)| Point::new(x as i32, y as i32))
        };
        EntitySample {
            target,
            client_name: read_text(),
            link_text: read_text(),
            correction_count: read_number(),
            desync_count: read_number(),
            confirmed_start_ms: read_number(),
            round_trip_ms: read_number(),
            confirmed: read_position(),
            predicted: read_position(),
            rendered: read_position(),
        }
    }
}
