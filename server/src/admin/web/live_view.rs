//! The dashboard's auto-refreshing iframe: the player positions in one map, and the charts.

use std::collections::BTreeSet;
use std::sync::Arc;

use askama::Template;
use axum::extract::{Query, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use throng_share::units::TILE_CM;
use throng_share::{Point, Terrain};

use super::charts::{CHART_WIDTH, Chart};
use super::response::{SHORT_CACHE_CONTROL, render_html};
use super::state::AdminState;
use crate::agent::AdminRequest;
use crate::reload::{MapEntry, MapSet};

/// The length of a map's longer side in SVG units. Players in the same unit square are drawn as one dot.
const MAP_RESOLUTION: i32 = 600;
/// With more dots than this, the template draws them smaller.
const MAX_LARGE_DOTS: usize = 500;

type ErrorResponse = (StatusCode, &'static str);

#[derive(Template)]
#[template(path = "live.html")]
struct LiveViewTemplate<'a> {
    maps: &'a MapSet,
    selected: &'a MapEntry,
    /// The size of the selected map in SVG units.
    size: Point,
    dots: BTreeSet<(i32, i32)>,
    player_count: usize,
    /// Why the positions are unavailable.
    error: Option<String>,
    charts: [Chart; 3],
}

#[derive(Deserialize)]
pub struct MapQuery {
    #[serde(default, rename = "map")]
    map_name: String,
}

pub async fn show_live_view(
    State(state): State<Arc<AdminState>>,
    headers: HeaderMap,
    Query(MapQuery { map_name }): Query<MapQuery>,
) -> Result<Response, ErrorResponse> {
    require_session(&state, &headers)?;
    let maps = state.get_maps();
    let selected = select_map(&maps, &map_name);
    let terrain = &selected.map.terrain;
    let request = AdminRequest::ListPositions { map: selected.map.name.clone() };
    let (positions, error) = match state.send_request(request).await {
        Ok(response) => (response.positions, None),
        Err(error) => (Vec::new(), Some(error.to_string())),
    };
    let longer_side_cm = terrain.width().max(terrain.height()) * TILE_CM;
    let to_svg_units = |cm: i32| cm * MAP_RESOLUTION / longer_side_cm;
    let charts = state.lock_history().build_charts();
    Ok(render_html(&LiveViewTemplate {
        maps: &maps,
        selected,
        size: Point::new(
            to_svg_units(terrain.width() * TILE_CM).max(1),
            to_svg_units(terrain.height() * TILE_CM).max(1),
        ),
        dots: positions.iter().map(|position| (to_svg_units(position.x), to_svg_units(position.y))).collect(),
        player_count: positions.len(),
        error,
        charts,
    }))
}

pub async fn serve_wall_image(
    State(state): State<Arc<AdminState>>,
    headers: HeaderMap,
    Query(MapQuery { map_name }): Query<MapQuery>,
) -> Result<Response, ErrorResponse> {
    require_session(&state, &headers)?;
    let terrain = select_map(&state.get_maps(), &map_name).map.terrain.clone();
    let image =
        tokio::task::spawn_blocking(move || encode_wall_png(&terrain).expect("writing to a Vec cannot fail"))
            .await
            .map_err(|_| (StatusCode::SERVICE_UNAVAILABLE, "The server is shutting down."))?;
    Ok(([(CONTENT_TYPE, "image/png"), (CACHE_CONTROL, SHORT_CACHE_CONTROL)], image).into_response())
}

fn require_session(state: &AdminState, headers: &HeaderMap) -> Result<(), ErrorResponse> {
    match state.lock_sessions().find_session(headers) {
        Some(_) => Ok(()),
        None => Err((StatusCode::UNAUTHORIZED, "Reload the page, and log in.")),
    }
}

/// Falls back to the start map, so that the view keeps refreshing after a reload has removed its map.
fn select_map<'a>(maps: &'a MapSet, map_name: &str) -> &'a MapEntry {
    maps.find_entry(map_name).unwrap_or(&maps.entries()[0])
}

/// A greyscale PNG with one pixel per tile: white for a solid tile, and otherwise transparent.
fn encode_wall_png(terrain: &Terrain) -> Result<Vec<u8>, png::EncodingError> {
    let tiles = (0..terrain.height()).flat_map(|row| (0..terrain.width()).map(move |column| (column, row)));
    let pixels: Vec<_> =
        tiles.map(|(column, row)| if terrain.is_solid(column, row) { 255 } else { 0 }).collect();
    let mut image = Vec::new();
    let mut encoder = png::Encoder::new(&mut image, terrain.width() as u32, terrain.height() as u32);
    encoder.set_trns(&[0, 0][..]);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(image)
}
