//! Text objects, in both formats and in templates.

use serde_json::json;
use throng_server::maps::Map;
use throng_server::maps::limits::{MAX_FONT_SIZE_PX, MAX_TEXT_OBJECT_CHARS};
use throng_share::scenery::{LayerContent, LayerObject, TextAlignment, TextObject};

use crate::fixtures::*;

fn list_texts(map: &Map) -> Vec<TextObject> {
    let mut texts = Vec::new();
    for layer in &map.scenery.layers {
        let LayerContent::Objects(objects) = &layer.content else { continue };
        for object in objects {
            if let LayerObject::Text(text) = object {
                texts.push(TextObject::clone(text));
            }
        }
    }
    texts
}

#[test]
fn every_attribute_is_read_from_xml_json_and_a_template() {
    let expected = TextObject {
        text: " R&D <lab>\n→ \"open\" ".to_owned(),
        position_px: [10.0, 20.0],
        size_px: [30.0, 40.0],
        rotation_radians: 90f32.to_radians(),
        font_family: "Noto Serif".to_owned(),
        font_size_px: 9.0,
        colour: [0x11, 0x22, 0x33, 0x40],
        is_bold: true,
        is_italic: true,
        is_underlined: true,
        is_struck_out: true,
        is_wrapped: true,
        horizontal_alignment: TextAlignment::Justify,
        vertical_alignment: TextAlignment::End,
    };
    let text = r##"<text fontfamily="Noto Serif" pixelsize="9" color="#80112233" bold="1" italic="1" underline="1"
        strikeout="1" wrap="1" halign="justify" valign="bottom"> R&amp;D &lt;lab&gt;CRLF→ "open" </text>"##;
    let xml_object =
        build_object(r#"rotation="90" opacity="0.5""#, [1, 2, 3, 4], &text.replace("CRLF", "\r\n"));
    let json_template = json!({"type": "template", "object": {"width": 30, "height": 40, "rotation": 90, "opacity": 0.5,
        "text": {"text": expected.text, "fontfamily": "Noto Serif", "pixelsize": 9, "color": "#80112233", "bold": true,
            "italic": true, "underline": true, "strikeout": true, "wrap": true, "halign": "justify", "valign": "bottom"}}});
    let instances = r#"<object template="a.tx" x="10" y="20"/><object template="a.tj" x="10" y="20"/>"#;
    let map =
        MapDirectory::new(build_tmx(9, 9, &build_object_layer("signs", &(xml_object.clone() + instances))))
            .with_file("a.tx", format!("<template>{xml_object}</template>"))
            .with_file("a.tj", json_template.to_string())
            .load_start_map();
    assert_eq!(list_texts(&map), vec![expected; 3]);
}

#[test]
fn hidden_and_blank_texts_are_not_drawn_and_defaults_are_those_of_tiled() {
    let objects = r#"<object visible="0"><text>a</text></object><object><text> </text></object><object><text>b</text></object>"#;
    assert_eq!(
        list_texts(&load_map(1, 1, &build_object_layer("signs", objects))),
        [TextObject { text: "b".to_owned(), ..TextObject::default() }]
    );
}

#[test]
fn invalid_and_oversized_attributes_are_replaced_with_a_warning() {
    let content = "a".repeat(MAX_TEXT_OBJECT_CHARS + 1);
    let object = format!(
        r#"<object id="3"><text color="red" halign="middle" pixelsize="9000">{content}</text></object>"#
    );
    let maps = MapDirectory::new(build_tmx(1, 1, &build_object_layer("signs", &object))).load_maps().unwrap();
    let text = &list_texts(&maps[0])[0];
    assert_eq!(
        (text.text.chars().count(), text.font_size_px),
        (MAX_TEXT_OBJECT_CHARS, MAX_FONT_SIZE_PX as f32)
    );
    assert_warnings(
        &maps,
        &[
            r#"layer "signs": object 3: an invalid colour is ignored"#,
            "horizontal alignment",
            "font size",
            "truncated",
        ],
    );
}
