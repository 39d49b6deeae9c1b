//! The index and the regions in which clients download a map's scenery.

use std::collections::BTreeSet;

use throng_server::maps::Map;
use throng_share::scenery::{
    Layer, LayerContent, LayerObject, REGION_SIDE_TILES, Scenery, SceneryIndex, SceneryRegion, SpriteInstance,
};

use crate::fixtures::*;

/// Five by four regions. The last of each row and column is partial.
const WIDTH: u32 = 600;
const HEIGHT: u32 = 500;
const REGION_SIDE_PX: f32 = REGION_SIDE_TILES as f32 * 10.0;

fn get_file<'a>(map: &'a Map, path: &str) -> &'a [u8] {
    &map.files.iter().find(|file| *file.path == *path).unwrap().bytes
}

fn get_index_file(map: &Map) -> &[u8] {
    get_file(map, &map.to_info().scenery_path.unwrap())
}

fn decode_index(map: &Map) -> SceneryIndex {
    SceneryIndex::decode_file(get_index_file(map)).unwrap()
}

/// Returns a layer that covers the large map, with the global ids that `generate_id` returns.
fn build_large_layer(generate_id: impl FnMut() -> u32) -> String {
    let ids = Vec::from_iter(std::iter::repeat_with(generate_id).take((WIDTH * HEIGHT) as usize));
    let data = encode_base64(&ids, "");
    build_encoded_layer("floor", WIDTH as usize, HEIGHT as usize, r#"encoding="base64""#, &data)
}

/// Loads the large map with a second tileset, whose only tile has the global id 9 and the size `tile_px`.
fn load_with_large_tile([width, height]: [u32; 2], body: &str) -> Map {
    let tileset = format!(
        r#"<tileset firstgid="9" name="large" tilewidth="{width}" tileheight="{height}" tilecount="1" columns="1">
             <tileoffset x="-7" y="3"/><image source="large.png" width="{width}" height="{height}"/></tileset>"#
    );
    let directory = MapDirectory::new(build_tmx(WIDTH, HEIGHT, &(tileset + body)));
    directory.with_file("large.png", build_png(width, height)).load_start_map()
}

/// Returns the sprites of `layer` in drawing order, moved by its offset and by `origin_px`.
fn list_sprites(scenery: &Scenery, layer: &Layer, origin_px: [f32; 2]) -> Vec<SpriteInstance> {
    let mut sprites = Vec::new();
    match &layer.content {
        LayerContent::Tiles(grid) => {
            let [columns, rows] = grid.get_ranges();
            for row in rows {
                let instantiate = |column| scenery.instantiate_cell(column, row, grid.get_cell(column, row)?);
                sprites.extend(columns.clone().filter_map(instantiate));
            }
        }
        LayerContent::Objects(objects) => {
            for object in objects {
                let LayerObject::Sprite(instance) = object else { panic!("{object:?} is not a sprite") };
                sprites.push(*instance);
            }
        }
        LayerContent::Image { .. } => panic!("the layer is an image layer"),
    }
    for sprite in &mut sprites {
        // Rounding hides the error of the translation to the region's coordinates.
        sprite.centre_px = [0, 1].map(|axis| {
            ((sprite.centre_px[axis] + layer.offset_px[axis] + origin_px[axis]) * 2.0).round() / 2.0
        });
    }
    sprites
}

#[test]
fn a_small_map_is_one_file_with_one_byte_per_cell() {
    let map = load_map(200, 200, &build_tile_layer("floor", &[&*"14".repeat(100); 200]));
    let index = decode_index(&map);
    assert_eq!(index.scenery, map.scenery);
    assert_eq!(index.region_paths, [""; 0]);
    assert_eq!(get_file(&map, &index.image_paths[0]), build_png(40, 20));
    assert!(get_index_file(&map).len() < 40_200, "the file has {} bytes", get_index_file(&map).len());
}

#[test]
fn the_layers_below_the_avatars_come_first() {
    let layers = ["above", "floor"].map(|name| build_tile_layer(name, &["1"])).concat();
    let index = decode_index(&load_map(1, 1, &layers));
    assert_eq!(
        Vec::from_iter(index.scenery.layers.iter().map(|layer| layer.is_above_avatars)),
        [false, true]
    );
}

#[test]
fn each_region_draws_the_same_sprites_in_the_same_order_as_the_whole_map() {
    let mut rng = fastrand::Rng::with_seed(1);
    let tiles = build_large_layer(|| [0, 1, 4, 9][rng.usize(..4)]);
    let flipped_tiles = build_large_layer(|| if rng.u8(..20) == 0 { rng.u32(..8) << 29 | 9 } else { 0 });
    let mut objects = String::new();
    for _ in 0..3000 {
        let [x, y] = [WIDTH, HEIGHT].map(|side| rng.i32(-100..side as i32 * 10 + 100));
        let [width, height] = [rng.u32(5..300), rng.u32(5..300)];
        let rotation = rng.u32(..4) * 90;
        objects += &format!(
            r#"<object gid="1" x="{x}" y="{y}" width="{width}" height="{height}" rotation="{rotation}"/>"#
        );
    }
    let shifted_layers = flipped_tiles + &build_object_layer("trees", &objects);
    let map = load_with_large_tile(
        [25, 45],
        &format!(r#"{tiles}<group offsetx="-33" offsety="215">{shifted_layers}</group>"#),
    );
    let index = decode_index(&map);
    assert_eq!(index.region_paths.len(), 20);
    assert!(get_index_file(&map).len() < 1000, "the index has {} bytes", get_index_file(&map).len());

    let whole_layers =
        Vec::from_iter(map.scenery.layers.iter().map(|layer| list_sprites(&map.scenery, layer, [0.0; 2])));
    // The last two lie beyond the map, which only parallax reveals.
    for tile in [[0, 0], [128, 127], [300, 300], [599, 499], [-1, 200], [200, 512]] {
        let (path, region_tile) = index.find_region(tile).unwrap();
        let region = SceneryRegion::decode_file(get_file(&map, path)).unwrap();
        let start_px = tile.map(|index| index.div_euclid(REGION_SIDE_TILES.into()) as f32 * REGION_SIDE_PX);
        let is_visible = |sprite: &&SpriteInstance| {
            (0..2).all(|axis| {
                let [start, end] =
                    sprite.compute_bounds().get_extent_px(axis).map(|px| px as f32 - start_px[axis]);
                start < REGION_SIDE_PX && end > 0.0
            })
        };
        let mut sprite_count = 0;
        for (layer_index, whole_layer) in whole_layers.iter().enumerate() {
            let part = list_sprites(
                &index.scenery,
                &region.layers[layer_index],
                region_tile.map(|tile| tile as f32 * 10.0),
            );
            let expected = Vec::from_iter(whole_layer.iter().filter(is_visible));
            assert!(
                part.iter().filter(is_visible).eq(expected.iter().copied()),
                "layer {layer_index} at {tile:?}"
            );
            sprite_count += expected.len();
        }
        assert!(sprite_count > 0, "nothing is drawn at {tile:?}");
    }
}

#[test]
fn identical_regions_share_one_file() {
    let map = load_map(WIDTH, HEIGHT, &build_large_layer(|| 1));
    let index = decode_index(&map);
    // A whole region, and the partial ones on the right, at the bottom and in the corner.
    let distinct_paths = BTreeSet::from_iter(&index.region_paths);
    assert_eq!((index.region_paths.len(), distinct_paths.len()), (20, 4));
    assert_eq!(
        map.files.iter().filter(|file| index.region_paths.contains(&file.path.to_string())).count(),
        4
    );
}

#[test]
fn thousands_of_tile_objects_are_not_in_the_index() {
    let build_tree =
        |index: u32| build_object(r#"gid="1""#, [index % 120 * 5, index / 120 * 5 + 1, 1, 1], "");
    let map = load_map(
        WIDTH,
        HEIGHT,
        &build_object_layer("trees", &String::from_iter((0..12_000).map(build_tree))),
    );
    assert!(get_index_file(&map).len() < 1000, "the index has {} bytes", get_index_file(&map).len());
    let index = decode_index(&map);
    let count_sprites = |path: &String| {
        let region = SceneryRegion::decode_file(get_file(&map, path)).unwrap();
        list_sprites(&index.scenery, &region.layers[0], [0.0; 2]).len()
    };
    assert_eq!(index.region_paths.iter().map(count_sprites).sum::<usize>(), 12_000);
}

#[test]
fn a_layer_that_every_region_would_repeat_stays_in_the_index() {
    let backdrops = build_object(r#"gid="1""#, [0, HEIGHT, WIDTH, HEIGHT], "").repeat(10);
    let body =
        [build_large_layer(|| 1), build_large_layer(|| 9), build_object_layer("backdrops", &backdrops)];
    let map = load_with_large_tile([400, 400], &body.concat());
    let layers = decode_index(&map).scenery.layers;
    assert_eq!(layers[0].content, LayerContent::Objects(Vec::new()));
    assert!(layers[1..] == map.scenery.layers[1..]);
}
