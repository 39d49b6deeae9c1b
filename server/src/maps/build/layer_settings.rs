//! The settings that a layer combines with those of its ancestor groups.

use throng_share::scenery::Layer;

use super::marker::is_start_layer;
use super::properties::PropertySet;
use super::shape::Vec2;

/// The magnitude of a layer's parallax factor.
const MAX_PARALLAX: f32 = 1000.0;

pub struct LayerSettings {
    pub is_drawn: bool,
    pub is_collision: bool,
    pub is_above_avatars: bool,
    pub opacity: f32,
    pub offset_px: Vec2,
    /// The factors for red, green, blue and alpha, from 0 to 255.
    pub tint: [u8; 4],
    pub parallax: [f32; 2],
    pub properties: PropertySet,
}

impl LayerSettings {
    pub fn new_root() -> LayerSettings {
        LayerSettings {
            is_drawn: true,
            is_collision: false,
            is_above_avatars: false,
            opacity: 1.0,
            offset_px: [0.0; 2],
            tint: Layer::NO_TINT,
            parallax: Layer::NO_PARALLAX,
            properties: PropertySet::default(),
        }
    }

    /// `properties` are those that `layer` declares itself.
    pub fn for_child(&self, layer: &tiled::Layer, mut properties: PropertySet) -> LayerSettings {
        let name = layer.name.trim().to_lowercase();
        let is_collision = self.is_collision || name == "collision" || name == "collisions";
        let is_spawn = is_start_layer(layer) && layer.as_tile_layer().is_some();
        let tint = layer.tint_color.map_or(Layer::NO_TINT, to_rgba);
        let parallax = [layer.parallax_x, layer.parallax_y];
        properties.inherit_from(&self.properties);
        LayerSettings {
            is_drawn: self.is_drawn && layer.visible && !is_collision && !is_spawn,
            is_collision,
            is_above_avatars: self.is_above_avatars || name.starts_with("above"),
            opacity: self.opacity * layer.opacity.clamp(0.0, 1.0),
            offset_px: [
                self.offset_px[0] + f64::from(layer.offset_x),
                self.offset_px[1] + f64::from(layer.offset_y),
            ],
            tint: std::array::from_fn(|channel| multiply_channels(self.tint[channel], tint[channel])),
            // The clamp keeps the product finite.
            parallax: [0, 1]
                .map(|axis| (self.parallax[axis] * parallax[axis]).clamp(-MAX_PARALLAX, MAX_PARALLAX)),
            properties,
        }
    }
}

fn multiply_channels(first: u8, second: u8) -> u8 {
    ((u32::from(first) * u32::from(second) + 127) / 255) as u8
}

pub fn to_rgba(colour: tiled::Color) -> [u8; 4] {
    [colour.red, colour.green, colour.blue, colour.alpha]
}
