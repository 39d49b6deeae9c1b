//! The layers, sprites and images that a map gives clients to draw.

use throng_server::maps::Map;
use throng_server::maps::limits::MAX_PARALLAX_LAYERS;
use throng_share::scenery::{
    Flip, LayerContent, LayerObject, SourceRect, SpriteInstance, TileCell, TileGrid,
};

use crate::fixtures::*;

fn get_cell(map: &Map, column: i32, row: i32) -> Option<TileCell> {
    let LayerContent::Tiles(cells) = &map.scenery.layers[0].content else {
        panic!("layer 0 is not a tile layer")
    };
    cells.get_cell(column, row)
}

fn get_instances(map: &Map, layer_index: usize) -> Vec<SpriteInstance> {
    let LayerContent::Objects(objects) = &map.scenery.layers[layer_index].content else {
        panic!("layer {layer_index} is not an object layer")
    };
    let to_instance = |object: &LayerObject| match object {
        LayerObject::Sprite(instance) => Some(*instance),
        LayerObject::Text(_) => None,
    };
    objects.iter().filter_map(to_instance).collect()
}

fn build_csv_layer(ids: &[u32]) -> String {
    let text = Vec::from_iter(ids.iter().map(u32::to_string)).join(",");
    build_encoded_layer("floor", ids.len(), 1, r#"encoding="csv""#, &text)
}

#[test]
fn a_source_rect_accounts_for_margin_and_spacing() {
    let tileset = r#"<tileset firstgid="9" tilewidth="10" tileheight="10" margin="1" spacing="2">
        <image source="spaced.png"/></tileset>"#;
    let map = MapDirectory::new(build_tmx(1, 1, &(build_csv_layer(&[14]) + tileset)))
        .with_file("spaced.png", build_png(36, 24))
        .load_start_map();
    assert_eq!(
        map.scenery.sprites[0].static_frame,
        SourceRect { image: 0, x: 25, y: 13, width: 10, height: 10 }
    );
    assert_eq!(map.images.len(), 1, "the unused tileset's image is not served");
    assert_eq!((&*map.images[0].bytes, map.images[0].content_type), (&*build_png(36, 24), "image/png"));
}

#[test]
fn flips_are_kept_and_the_hexagonal_flag_is_ignored() {
    let map =
        load_map(5, 1, &build_csv_layer(&[1 | 1 << 28, 1 | 1 << 31, 1 | 1 << 30, 1 | 1 << 31 | 1 << 29, 0]));
    let get_matrix = |column| get_cell(&map, column, 0).map(|cell| cell.flip.to_matrix());
    assert_eq!(get_matrix(0), Some([1.0, 0.0, 0.0, 1.0]));
    assert_eq!(get_matrix(1), Some([-1.0, 0.0, 0.0, 1.0]));
    assert_eq!(get_matrix(2), Some([1.0, 0.0, 0.0, -1.0]));
    assert_eq!(get_matrix(3), Some([0.0, 1.0, -1.0, 0.0]), "a quarter turn clockwise");
    assert_eq!(get_matrix(4), None);
}

#[test]
fn an_animation_loops_through_its_frames() {
    let water = r#"<tile id="4"><animation><frame tileid="5" duration="100"/><frame tileid="6" duration="50"/>
        </animation></tile></tileset>"#;
    let map = MapDirectory::new(build_tmx(1, 1, &build_csv_layer(&[5])).replace("</tileset>", water))
        .load_start_map();
    assert_eq!(
        [0, 99, 100, 149, 150].map(|ms| map.scenery.sprites[0].source_rect_at(ms).x),
        [10, 10, 20, 20, 10]
    );
}

#[test]
fn a_tall_tile_from_a_collection_is_anchored_at_the_bottom_of_its_cell() {
    let trees = r#"<tileset firstgid="9" tilewidth="20" tileheight="30" tilecount="1" columns="0">
        <tileoffset x="-5" y="2"/><tile id="7"><image source="oak.png"/></tile></tileset>"#;
    let map = MapDirectory::new(build_tmx(2, 1, &(build_csv_layer(&[0, 16]) + trees)))
        .with_file("oak.png", build_png(20, 30))
        .load_start_map();
    let oak = map.scenery.instantiate_cell(1, 0, get_cell(&map, 1, 0).unwrap()).unwrap();
    assert_eq!((oak.centre_px, oak.size_px), ([15.0, -3.0], [20.0, 30.0]));
    let overhangs_px =
        map.scenery.sprites.iter().map(|sprite| sprite.compute_overhang_px(map.scenery.tile_px));
    assert_eq!(overhangs_px.fold(0.0, f32::max), 25.0);
}

#[test]
fn layers_inherit_offset_opacity_visibility_and_above_from_their_groups() {
    let roof = build_tile_layer("roof", &["1"]).replace("<layer", r#"<layer offsetx="1" opacity="0.5""#);
    let body = format!(
        r#"{roof}<group name="Above all" offsetx="2" offsety="3" opacity="0.5"><group name="inner">{roof}</group>
           </group><group name="draft" visible="0">{roof}</group>"#
    );
    let layers = load_map(1, 1, &body).scenery.layers;
    let settings =
        Vec::from_iter(layers.iter().map(|layer| (layer.is_above_avatars, layer.opacity, layer.offset_px)));
    assert_eq!(settings, [(false, 0.5, [1.0, 0.0]), (true, 0.25, [3.0, 3.0])]);
}

#[test]
fn tints_and_parallax_factors_multiply_through_groups() {
    let sky = build_tile_layer("sky", &["1"])
        .replace("<layer", r##"<layer tintcolor="#8000ff80" parallaxx="0.5""##);
    let body = format!(r##"<group tintcolor="#ff8080" parallaxx="0.5" parallaxy="2">{sky}</group>"##);
    let start_map =
        build_tmx(1, 1, &body).replace("<map", r#"<map parallaxoriginx="5" parallaxoriginy="-7""#);
    let scenery = MapDirectory::new(start_map).load_start_map().scenery;
    assert_eq!((scenery.layers[0].tint, scenery.layers[0].parallax), ([0, 128, 64, 128], [0.25, 2.0]));
    assert_eq!(scenery.parallax_origin_px, [5.0, -7.0]);
}

#[test]
fn layers_beyond_the_parallax_limit_are_drawn_without_it() {
    let sky = build_tile_layer("sky", &["1"]).replace("<layer", r#"<layer parallaxx="2""#);
    let maps = MapDirectory::new(build_tmx(1, 1, &sky.repeat(MAX_PARALLAX_LAYERS + 1))).load_maps().unwrap();
    let last_layers = &maps[0].scenery.layers[MAX_PARALLAX_LAYERS - 1..];
    assert_eq!(Vec::from_iter(last_layers.iter().map(|layer| layer.parallax[0])), [2.0, 1.0]);
    assert_warnings(&maps, &[r#"layer "sky": parallax is ignored"#]);
}

#[test]
fn only_an_object_layer_named_floor_layer_puts_later_layers_above_avatars() {
    let tiles = build_tile_layer("floorLayer", &["1"]);
    let floor = build_object_layer(" FLOORLAYER", r#"<object gid="1"/>"#);
    let layers = load_map(1, 1, &format!("{tiles}{tiles}<group>{floor}</group>{tiles}")).scenery.layers;
    assert_eq!(
        Vec::from_iter(layers.iter().map(|layer| layer.is_above_avatars)),
        [false, false, false, true]
    );
}

#[test]
fn tile_objects_rotate_about_their_anchor() {
    let rotated = build_object_layer(
        "props",
        r#"<object gid="1" x="30" y="40" width="20" height="10" rotation="90"/>"#,
    );
    assert_eq!(get_instances(&load_map(9, 9, &rotated), 0)[0].centre_px, [35.0, 50.0]);
    let centred = build_tmx(9, 9, &rotated).replace("<tileset", r#"<tileset objectalignment="center""#);
    assert_eq!(get_instances(&MapDirectory::new(centred).load_start_map(), 0)[0].centre_px, [30.0, 40.0]);
}

#[test]
fn tile_objects_are_sorted_by_y_unless_the_draw_order_is_index() {
    let props =
        r#"<object gid="1" x="0" y="50"/><object gid="1" x="0" y="20"/><object gid="1" visible="0"/>"#;
    let map = load_map(
        9,
        9,
        &format!(r#"{}<objectgroup draworder="index">{props}</objectgroup>"#, build_object_layer("a", props)),
    );
    let get_y_coordinates = |layer_index| {
        Vec::from_iter(get_instances(&map, layer_index).iter().map(|instance| instance.centre_px[1]))
    };
    assert_eq!((get_y_coordinates(0), get_y_coordinates(1)), (vec![15.0, 45.0], vec![45.0, 15.0]));
}

#[test]
fn an_infinite_map_translates_all_its_layers_to_the_origin() {
    let body = r#"
        <layer name="floor"><data encoding="csv">
          <chunk x="-4" y="-2" width="2" height="2">0,0,0,2</chunk>
          <chunk x="-2" y="0" width="2" height="2">0,1,0,0</chunk>
          <chunk x="9000" y="0" width="1" height="1">0</chunk></data></layer>
        <objectgroup><object name="start" x="-15" y="5"/><object gid="1" x="-30" y="10"/></objectgroup>
        <imagelayer offsetx="4" repeatx="1"><image source="ground.png"/></imagelayer>"#;
    let map = MapDirectory::new(build_infinite_tmx(body)).load_start_map();
    assert_eq!(render_walls(&map), ["#..", "..."]);
    assert!(
        get_cell(&map, 0, 0).is_some() && get_cell(&map, 2, 1).is_some() && get_cell(&map, 1, 1).is_none()
    );
    assert_eq!(map.spawns[0].position.metres(), [1.5, 1.5]);
    assert_eq!(get_instances(&map, 1)[0].centre_px, [5.0, 15.0]);
    let sky = &map.scenery.layers[2];
    assert_eq!(sky.offset_px, [34.0, 10.0]);
    assert_eq!(sky.content, LayerContent::Image { image: 0, repeat_x: true, repeat_y: false });
}

#[test]
fn a_tile_grid_stores_the_highest_sprite_index_at_every_cell_width() {
    for sprite_count in [1, 31, 32, 8191, 8192, 1 << 21] {
        let cell = TileCell { sprite: sprite_count - 1, flip: Flip::new(true, true, true) };
        let mut cells = TileGrid::new_empty([3, 4], [2, 2], sprite_count);
        cells.set_cell(3, 5, cell);
        assert_eq!(
            [cells.get_cell(3, 5), cells.get_cell(4, 5), cells.get_cell(5, 4), cells.get_cell(-1, 5)],
            [Some(cell), None, None, None]
        );
    }
}
