//! The pass over a map's layers, in drawing order.

use throng_share::scenery::{Layer, LayerContent};
use tiled::{LayerType, Properties};

use super::collector::MapCollector;
use super::layer_settings::LayerSettings;
use super::objects::visit_object_layer;
use super::properties::PropertySet;
use super::tile_layer::visit_tile_layer;
use crate::maps::error::{MapResult, WithLocation};
use crate::maps::limits::MAX_PARALLAX_LAYERS;
use crate::maps::warnings::Warnings;

/// WorkAdventure draws avatars in the object layer with this name.
const FLOOR_LAYER_NAME: &str = "floorLayer";

/// Adds the walls and markers of all layers to `collector`, and returns the layers to draw.
pub fn collect_layers(collector: &mut MapCollector) -> MapResult<Vec<Layer>> {
    let map = &collector.document.tiled;
    check_ineffective_holder(&map.properties, "", "the map", collector.warnings);
    for tileset in map.tilesets() {
        let location = format!("tileset {:?}", tileset.name);
        check_ineffective_holder(&tileset.properties, &location, "a tileset", collector.warnings);
    }
    let mut visitor =
        LayerVisitor { collector, layers: Vec::new(), is_after_floor_layer: false, parallax_layer_count: 0 };
    visitor.visit_group(map.layers(), &LayerSettings::new_root())?;
    Ok(visitor.layers)
}

/// Warns about the properties of a holder that covers no tiles. `description` names its type.
fn check_ineffective_holder(
    properties: &Properties,
    location: &str,
    description: &str,
    warnings: &mut Warnings,
) {
    let mut properties = PropertySet::read(properties, location, warnings);
    properties.reject_collides(location, warnings);
    if let Some(name) = properties.find_effect_name() {
        let message =
            format!("`{name}` has no effect on {description}; set it on an object, a tile layer or a tile");
        warnings.add_grouped(location, message);
    }
}

struct LayerVisitor<'a, 'document, 'pass> {
    collector: &'a mut MapCollector<'document, 'pass>,
    layers: Vec<Layer>,
    is_after_floor_layer: bool,
    parallax_layer_count: usize,
}

impl<'document> LayerVisitor<'_, 'document, '_> {
    fn visit_group(
        &mut self,
        layers: impl Iterator<Item = tiled::Layer<'document>>,
        group_settings: &LayerSettings,
    ) -> MapResult<()> {
        for layer in layers {
            let location = format!("layer {:?}", layer.name);
            let warnings = &mut *self.collector.warnings;
            let mut properties = PropertySet::default();
            if layer.as_image_layer().is_some() {
                check_ineffective_holder(&layer.properties, &location, "an image layer", warnings);
            } else {
                properties = PropertySet::read(&layer.properties, &location, warnings);
            }
            let mut settings = group_settings.for_child(&layer, properties);
            if !settings.is_collision {
                settings.properties.reject_collides(&location, warnings);
            }
            self.visit_layer(layer, &settings, &location).with_location(|| location)?;
        }
        Ok(())
    }

    fn visit_layer(
        &mut self,
        layer: tiled::Layer<'document>,
        settings: &LayerSettings,
        location: &str,
    ) -> MapResult<()> {
        let is_above_avatars = settings.is_above_avatars || self.is_after_floor_layer;
        let mut offset_px = settings.offset_px;
        let content = match layer.layer_type() {
            LayerType::Group(group) => return self.visit_group(group.layers(), settings),
            LayerType::Tiles(_) => {
                visit_tile_layer(self.collector, &layer, settings, location)?.map(LayerContent::Tiles)
            }
            LayerType::Objects(objects) => {
                self.is_after_floor_layer |= layer.name.trim().eq_ignore_ascii_case(FLOOR_LAYER_NAME);
                visit_object_layer(self.collector, objects, settings, location)?.map(LayerContent::Objects)
            }
            LayerType::Image(image_layer) => match &image_layer.image {
                Some(image) if settings.is_drawn => {
                    offset_px = [0, 1].map(|axis| offset_px[axis] - self.collector.origin_px()[axis]);
                    Some(LayerContent::Image {
                        image: self.collector.sprite_table.intern_image(image)?,
                        repeat_x: image_layer.repeat_x,
                        repeat_y: image_layer.repeat_y,
                    })
                }
                _ => None,
            },
        };
        if let Some(content) = content {
            let parallax = self.limit_parallax(settings.parallax, location);
            self.layers.push(Layer {
                is_above_avatars,
                opacity: settings.opacity,
                offset_px: offset_px.map(|px| px as f32),
                tint: settings.tint,
                parallax,
                content,
            });
        }
        Ok(())
    }

    /// Counts a drawn layer whose factors are `parallax`, and returns the factors with which to draw it.
    fn limit_parallax(&mut self, parallax: [f32; 2], location: &str) -> [f32; 2] {
        self.parallax_layer_count += usize::from(parallax != Layer::NO_PARALLAX);
        if parallax == Layer::NO_PARALLAX || self.parallax_layer_count <= MAX_PARALLAX_LAYERS {
            return parallax;
        }
        let message = format!("parallax is ignored, as {MAX_PARALLAX_LAYERS} layers already have it");
        self.collector.warnings.add_grouped(location, message);
        Layer::NO_PARALLAX
    }
}
