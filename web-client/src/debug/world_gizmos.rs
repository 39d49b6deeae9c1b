//! Draws over the world: the interest grid and radii, confirmed and predicted walks, and desync markers.

use throng_share::fixed_point::FixedPoint;
use throng_share::protocol::EntityId;
use throng_share::replica::{LocalMs, Pose, Replica};
use throng_share::units::TILE_CM;

use super::debug_draw::DebugDraw;
use super::desync_reports::DesyncMarker;
use crate::platform::dom;
use crate::render::{RenderEntity, Renderer, find_nearest_entities};

/// More gizmos would be unreadable, and would lower the frame rate in a crowd.
const MAX_MARKED_ENTITIES: usize = 32;
/// A ghost is a translucent copy of an avatar at its confirmed position.
const GHOST_OPACITY: f32 = 0.5;
const MARKER_RADIUS_CM: i64 = 40;

// These must match the legend in `debug.css`.
const CONFIRMED_COLOUR: &str = "#5ee1ff";
const PREDICTED_COLOUR: &str = "#ffd479";
const FOLLOWED_COLOUR: &str = "#fff";
const DESYNC_COLOUR: &str = "#ff5d5d";
const GRID_COLOUR: &str = "#1b1f2a80";
const INTEREST_RADIUS_COLOURS: [&str; 3] = ["#dcb8ff", "#7ddc8b", "#ff9d8f"];

fn get_interest_radii_cm(replica: &Replica) -> [u32; 3] {
    let settings = replica.settings();
    [settings.near_cm, settings.enter_cm, settings.leave_cm]
}

pub fn render_legend(replica: &Replica) {
    let [near, enter, leave] = get_interest_radii_cm(replica).map(|radius_cm| {
        let metres = FixedPoint::from_hundredths(radius_cm.into()).to_string();
        metres.trim_end_matches('0').trim_end_matches('.').to_owned()
    });
    let labels = [&*format!("{near} m near"), &format!("{enter} m enter"), &format!("{leave} m leave")];
    dom::set_child_texts(&dom::get_element("debug-radii"), &labels);
}

pub fn draw_gizmos(
    renderer: &Renderer,
    replica: &Replica,
    followed_id: Option<EntityId>,
    desync_markers: &[DesyncMarker],
    now: LocalMs,
) {
    let Renderer { canvas, camera, entities, .. } = renderer;
    // The server has no position for a disconnected player.
    let Some(player) = replica.local_player().filter(|_| replica.is_online()) else { return };
    let Some(rendered_player) = entities.first() else { return };
    let draw = DebugDraw { canvas, camera };
    let server_time = replica.clock().server_time(now);
    canvas.begin_path();
    draw.add_grid((replica.settings().cell_cm as i32).max(TILE_CM));
    draw.stroke_path(GRID_COLOUR, 2.0);
    for (radius_cm, colour) in get_interest_radii_cm(replica).into_iter().zip(INTEREST_RADIUS_COLOURS) {
        draw.add_ellipse(player.confirmed_walk().position_at(server_time), [radius_cm.into(); 2]);
        draw.stroke_path(colour, 1.5);
    }

    let followed = entities.iter().find(|entity| Some(entity.id) == followed_id);
    let mut marked = find_nearest_entities(entities, MAX_MARKED_ENTITIES, |entity| camera.is_visible(entity));
    if let Some(followed) = followed
        && !marked.iter().any(|entity| entity.id == followed.id)
    {
        marked.push(followed);
    }
    let confirmed_walks = marked
        .into_iter()
        .filter_map(|entity| Some((entity, &replica.view().get(entity.id)?.entity().walk)))
        .chain([(rendered_player, player.confirmed_walk())]);
    let mut ghosts = Vec::new();
    for (entity, walk) in confirmed_walks {
        let position = draw.add_remaining_walk(walk, server_time, MARKER_RADIUS_CM);
        draw.stroke_with_outline(CONFIRMED_COLOUR);
        if position != entity.pose.position {
            let pose = Pose {
                position,
                facing: walk.heading_at(server_time).unwrap_or(entity.pose.facing),
                is_moving: server_time < walk.end_time(),
                opacity: GHOST_OPACITY,
            };
            ghosts.push(RenderEntity { name: entity.name.clone(), pose, ..*entity });
        }
    }
    renderer.entity_renderer.draw_entities(canvas, camera, &ghosts, None, now);

    canvas.begin_path();
    draw.add_remaining_walk(&player.entity().walk, server_time, MARKER_RADIUS_CM / 2);
    draw.stroke_with_outline(PREDICTED_COLOUR);
    if let Some(followed) = followed {
        draw.add_ground_ring(followed.pose.position, 2 * MARKER_RADIUS_CM);
        draw.stroke_with_outline(FOLLOWED_COLOUR);
    }
    for marker in desync_markers {
        draw.add_ground_ring(marker.client_destination, 2 * MARKER_RADIUS_CM);
        draw.add_line(marker.client_destination, marker.server_destination);
    }
    draw.stroke_with_outline(DESYNC_COLOUR);
}
