//! Collects the walls, markers and drawn objects of one object layer, and the areas of a `.wam` file.

use throng_share::scenery::LayerObject;
use tiled::{DrawOrder, ObjectShape};

use super::collector::MapCollector;
use super::layer_settings::LayerSettings;
use super::marker::{MarkerProperties, SpawnRank};
use super::properties::{Property, PropertySet};
use super::shape::Shape;
use super::text_object::build_text_object;
use super::tile_object::TileObject;
use super::tile_ref::TileRef;
use crate::maps::error::{MapResult, WithLocation};
use crate::maps::parse::WamArea;

/// The class of the objects that hold the state of WorkAdventure's scripts.
const VARIABLE_CLASS: &str = "variable";

/// Returns the objects to draw in drawing order, if any.
pub fn visit_object_layer<'document>(
    collector: &mut MapCollector<'document, '_>,
    layer: tiled::ObjectLayer<'document>,
    settings: &LayerSettings,
    layer_location: &str,
) -> MapResult<Option<Vec<LayerObject>>> {
    let mut drawn_objects = Vec::new();
    for object in layer.objects() {
        let label = match object.name.as_str() {
            "" => format!("object {}", object.id()),
            name => format!("object {name:?}"),
        };
        let location = format!("{layer_location}: {label}");
        if let Some(drawn) = visit_object(collector, object, settings, &location).with_location(|| label)? {
            drawn_objects.push((object.y, drawn));
        }
    }
    if layer.draw_order == DrawOrder::TopDown {
        drawn_objects.sort_by(|(first_y, _), (second_y, _)| first_y.total_cmp(second_y));
    }
    Ok((!drawn_objects.is_empty()).then(|| drawn_objects.into_iter().map(|(_, drawn)| drawn).collect()))
}

/// Returns what to draw, if anything.
fn visit_object<'document>(
    collector: &mut MapCollector<'document, '_>,
    object: tiled::Object<'document>,
    settings: &LayerSettings,
    location: &str,
) -> MapResult<Option<LayerObject>> {
    collector.budget.reserve_bytes(location.len())?;
    let tile_object = object
        .get_tile()
        .map(|tile| TileObject::new(&object, &tile, TileRef::new(tile.get_tileset(), tile.id())));
    let tile_data = tile_object.as_ref().and_then(|tile_object| tile_object.tile.data());
    let build_shape =
        || tile_object.as_ref().map_or_else(|| Shape::from_object(&object), TileObject::to_shape);

    let mut properties = PropertySet::read(&object.properties, location, collector.warnings);
    let mut class = object.user_type.as_str();
    if let Some(tile_data) = tile_data {
        properties.inherit_from(&collector.read_tile_properties(tile_data, location)?);
        if class.is_empty() {
            class = &tile_data.user_type;
        }
    } else if tile_object.is_none() && !settings.is_collision {
        properties.reject_collides(location, collector.warnings);
    }
    properties.inherit_from(&settings.properties);
    properties.check_start_value(location, collector.warnings);

    if settings.is_collision || properties.is_true(Property::Collides) {
        collector.mark_solid(build_shape(), settings.offset_px)?;
    } else if let Some(tile_object) = &tile_object {
        for shape in tile_object.iter_collision_shapes() {
            collector.mark_solid(shape, settings.offset_px)?;
        }
    }

    let is_variable = class.trim().eq_ignore_ascii_case(VARIABLE_CLASS);
    if is_variable {
        collector.warnings.add_grouped(location, "a variable is ignored: it needs WorkAdventure's scripting");
    }
    if let Some(marker) = MarkerProperties::from_object(&object.name, class, properties) {
        let holders = tile_data.map(|data| &data.properties).into_iter().chain([&object.properties]);
        let mut marker = marker.with_custom_properties(holders);
        marker.is_auxiliary |=
            is_variable || settings.is_collision || matches!(object.shape, ObjectShape::Text { .. });
        collector.add_shape_marker(marker, location.to_owned(), build_shape(), settings.offset_px)?;
    }

    if let Some(TileObject { tile, .. }) = &tile_object
        && !tile.has_image()
    {
        collector.warnings.add(location, format!("{}, so the object is not drawn", tile.describe_missing()));
        return Ok(None);
    }
    if !settings.is_drawn || !object.visible {
        return Ok(None);
    }
    let origin_px = collector.origin_px();
    Ok(match tile_object {
        Some(tile_object) => {
            let sprite = collector.sprite_table.intern_sprite(&tile_object.tile, collector.warnings)?;
            Some(LayerObject::Sprite(tile_object.to_sprite_instance(sprite, origin_px)))
        }
        None => build_text_object(&object, origin_px, location, collector.warnings)
            .map(Box::new)
            .map(LayerObject::Text),
    })
}

pub fn visit_wam_area(collector: &mut MapCollector, area: WamArea) -> MapResult<()> {
    let WamArea { name, location, position_px, size_px, properties: own_properties, is_default_spawn } = area;
    let properties = PropertySet::read(&own_properties, &location, collector.warnings);
    let Some(marker) = MarkerProperties::from_object(&name, "", properties) else { return Ok(()) };
    let mut marker = marker.with_custom_properties([&own_properties]);
    if is_default_spawn {
        marker.spawn_rank = Some(SpawnRank::Override);
    }
    let shape = Shape::new_rectangle(size_px.map(f64::from));
    collector
        .add_shape_marker(marker, location.clone(), shape, position_px.map(f64::from))
        .with_location(|| location)
}
