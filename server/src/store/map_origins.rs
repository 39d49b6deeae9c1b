//! The `map_origins` table, which holds each map's top left corner as it was first served.

use std::sync::Arc;

use throng_share::Point;

use super::fenced_connection::FencedConnection;
use super::saved_map::SavedMap;
use super::sql::{SqlResult, params};
use crate::maps::Map;

/// Stores the origin of each new map, and computes the offset of each other map from its stored origin.
pub fn register_maps(connection: &mut FencedConnection, maps: &[Arc<Map>]) -> SqlResult<Vec<SavedMap>> {
    let mut saved_maps: Vec<_> = maps.iter().map(|map| SavedMap::new(map)).collect();
    let origins = connection.run_read(|db| {
        let keys = saved_maps.iter().map(|map| params![map.key]).collect();
        db.execute_many("SELECT x_cm, y_cm FROM map_origins WHERE map = $1", keys)
    })?;
    let mut new_rows = Vec::new();
    for ((map, saved_map), rows) in maps.iter().zip(&mut saved_maps).zip(origins) {
        match rows.first() {
            Some(row) => saved_map.offset = map.origin - Point::new(row.get("x_cm")?, row.get("y_cm")?),
            None => new_rows.push(params![saved_map.key, map.origin.x, map.origin.y]),
        }
    }
    if !new_rows.is_empty() {
        let insert = "INSERT INTO map_origins (map, x_cm, y_cm) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        connection.run_write(|db| db.execute_many(insert, new_rows))?;
    }
    Ok(saved_maps)
}
