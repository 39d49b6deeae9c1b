//! Converts client state to the JavaScript objects that `throng.d.ts` declares.

use js_sys::{Array, JSON};
use throng_share::Point;
use throng_share::protocol::{CharacterId, Entity, EntityId, EntityKind, Zone};
use throng_share::replica::Replica;
use wasm_bindgen::JsValue;

use crate::net::get_local_time;
use crate::platform::js::create_object;
use crate::render::Renderer;

/// Returns a `ThrongState`. `replica` is `None` if there is no session.
pub fn create_state_object(replica: Option<&Replica>, renderer: &Renderer) -> JsValue {
    let player = replica.and_then(Replica::local_player);
    let stats = replica.map_or_default(Replica::stats);
    let others = replica.into_iter().flat_map(|replica| replica.view().entities());
    let rendered = renderer.entities.iter().map(|rendered| {
        let [page_x, page_y] = renderer.camera.world_to_page(rendered.pose.position);
        let entity = replica.and_then(|replica| replica.find_entity(rendered.id));
        create_figure_object(
            rendered.id,
            entity.and_then(|entity| entity.character),
            &rendered.name,
            rendered.pose.position,
            rendered.pose.is_moving,
            [("pageX", page_x.into()), ("pageY", page_y.into())],
        )
    });
    create_object(&[
        ("status", get_status_value(replica)),
        ("map", player.map_or(JsValue::NULL, |player| (*player.map().name).into())),
        ("me", player.map_or(JsValue::NULL, |player| create_entity_object(player.entity(), replica))),
        ("zones", list_zone_names(replica.map_or_default(Replica::zones)).into()),
        ("others", others.map(|entity| create_entity_object(entity, replica)).collect::<Array>().into()),
        ("drawn", rendered.collect::<Array>().into()),
        ("pixelsPerMetre", renderer.camera.get_css_px_per_m().into()),
        ("corrections", stats.correction_count.into()),
        ("desyncs", stats.desync_count.into()),
    ])
    .into()
}

/// A zone with several effects is listed once.
fn list_zone_names(zones: &[Zone]) -> Array {
    let names = Array::new();
    for (index, zone) in zones.iter().enumerate() {
        if zones[..index].iter().all(|earlier| earlier.name != zone.name) {
            names.push(&(*zone.name).into());
        }
    }
    names
}

/// Returns a `ThrongStatus`.
pub fn get_status_value(replica: Option<&Replica>) -> JsValue {
    replica.map_or("closed", |replica| replica.status().name()).into()
}

/// Returns a `ThrongEntity`, with its position at the current server time.
pub fn create_entity_object(entity: &Entity, replica: Option<&Replica>) -> JsValue {
    let server_time = replica.map_or_default(|replica| replica.clock().server_time(get_local_time()));
    let kind = match entity.kind {
        EntityKind::Player => "player",
        EntityKind::Npc => "npc",
        EntityKind::Object { .. } => "object",
    };
    create_figure_object(
        entity.id,
        entity.character,
        &entity.name,
        entity.walk.position_at(server_time),
        server_time < entity.walk.end_time(),
        [("kind", kind.into()), ("properties", parse_json(entity.properties.as_deref().unwrap_or("{}")))],
    )
}

/// Returns a `ThrongFigure` with two extra properties.
fn create_figure_object(
    id: EntityId,
    character: Option<CharacterId>,
    name: &str,
    position: Point,
    is_moving: bool,
    [first_extra, second_extra]: [(&str, JsValue); 2],
) -> JsValue {
    let [x, y] = position.metres().map(JsValue::from);
    create_object(&[
        ("id", id.0.into()),
        ("character", to_js_character_id(character)),
        ("name", name.into()),
        ("x", x),
        ("y", y),
        ("moving", is_moving.into()),
        first_extra,
        second_extra,
    ])
    .into()
}

/// Returns a `Number` or `null`. `JSON.stringify` would throw on a `BigInt`.
pub fn to_js_character_id(character: Option<CharacterId>) -> JsValue {
    character.map_or(JsValue::NULL, |id| (id.0 as f64).into())
}

/// Returns `null` if `json` is invalid.
pub fn parse_json(json: &str) -> JsValue {
    JSON::parse(json).unwrap_or(JsValue::NULL)
}
