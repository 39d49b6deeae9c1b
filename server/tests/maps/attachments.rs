//! The local files of zones: which are published, at which URLs, and in which encoding.

use std::cell::Cell;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use throng_server::maps::{Map, Maps, PublishedFile, check_map};
use throng_share::protocol::ZoneEffect;

use crate::fixtures::*;

/// Returns a map with a zone of the kind `property` for each of `values`.
fn build_zone_tmx(property: &str, values: &[&str]) -> String {
    let zones = (0..).zip(values).map(|(column, value)| {
        build_object(&format!(r#"name="zone {column}""#), [column, 0, 1, 1], &build_property(property, value))
    });
    let start = build_object(r#"name="start""#, [0, 1, 1, 1], "");
    let walls = build_tile_layer("walls", &["..", ".#"]);
    build_tmx(50, 2, &(walls + &build_object_layer("zones", &(zones.collect::<String>() + &start))))
}

/// A temporary directory whose subdirectory `world` is the `map_root`.
struct Venue(tempfile::TempDir);

impl Venue {
    fn new(property: &str, values: &[&str]) -> Venue {
        Venue(tempfile::tempdir().unwrap())
            .with_file("town.tmx", build_zone_tmx(property, values))
            .with_file("ground.png", build_png(40, 20))
    }

    fn get_path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join("world").join(name)
    }

    fn with_file(self, name: &str, content: impl AsRef<[u8]>) -> Venue {
        let path = self.get_path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    fn with_empty_files(self, names: &[&str]) -> Venue {
        names.iter().fold(self, |venue, name| venue.with_file(name, ""))
    }

    fn load_map(&self) -> Map {
        Maps::load_confined(self.get_path("town.tmx"), Some(&self.get_path(""))).unwrap().into_start_map()
    }

    fn list_warnings(&self) -> Vec<String> {
        check_map(self.get_path("town.tmx"), Some(&self.get_path(""))).unwrap().warnings
    }

    /// Asserts that there is one warning for each of `expected_texts`, in order.
    #[track_caller]
    fn assert_warnings(&self, expected_texts: &[&str]) {
        let warnings = self.list_warnings();
        assert_eq!(warnings.len(), expected_texts.len(), "{warnings:#?}");
        for (warning, expected_text) in warnings.iter().zip(expected_texts) {
            assert!(warning.contains(expected_text), "{expected_text:?} is not in {warning:?}");
        }
    }
}

fn list_urls(map: &Map) -> Vec<&str> {
    let effects = map.zones.zones().iter().map(|zone| match &zone.effect {
        ZoneEffect::Website { url, .. } | ZoneEffect::Link { url, .. } | ZoneEffect::Audio { url, .. } => {
            &**url
        }
        effect => panic!("{effect:?} has no URL"),
    });
    effects.collect()
}

/// Removes the content-addressed directory from `url`. Returns `None` for a file that is not an attachment.
fn strip_directory(url: &str) -> Option<&str> {
    Some(url.strip_prefix("maps/files/")?.split_once('/')?.1)
}

/// The sorted paths of the attachments, relative to their directories.
fn list_published_names(map: &Map) -> Vec<&str> {
    let mut names: Vec<_> = map.files.iter().filter_map(|file| strip_directory(&file.path)).collect();
    names.sort_unstable();
    names
}

fn get_published_file<'a>(map: &'a Map, name: &str) -> &'a PublishedFile {
    map.files.iter().find(|file| strip_directory(&file.path) == Some(name)).unwrap()
}

#[test]
fn a_page_is_published_with_the_files_that_it_references_and_no_others() {
    let page = r#"<link rel=stylesheet href="../shared/site.css?v=2"><IMG SRC='my photo.JPG'>
        <img srcset="caf%C3%A9.png 1x, img\large.png 2x"><a href="more/#top">More</a> <a href="">Reload</a>
        <a href="mailto:ada@example.com"><img src="data:image/png;base64,AA=="><img src="//example.com/a.png">"#;
    let venue = Venue::new("website", &["booth/index.html?lang=en#intro"])
        .with_file("booth/index.html", page)
        .with_file("shared/site.css", "@import 'fonts.css'; body { background: url(../booth/café.png) }")
        .with_file("shared/fonts.css", "@font-face { src: url(a.woff2?#iefix) }")
        .with_file("booth/more/index.html", "<a href=..>Back</a><script type=module src=app.js></script>")
        .with_file("booth/more/app.js", "import './lib.js'")
        .with_empty_files(&["booth/my photo.JPG", "booth/café.png", "booth/img/large.png", "shared/a.woff2"])
        .with_empty_files(&["booth/more/lib.js", "booth/draft.html", "shared/unused.png"]);
    venue.assert_warnings(&[]);
    let map = venue.load_map();
    assert_eq!(
        list_published_names(&map),
        [
            "booth/caf%C3%A9.png",
            "booth/img/large.png",
            "booth/index.html",
            "booth/more/app.js",
            "booth/more/index.html",
            "booth/more/lib.js",
            "booth/my%20photo.JPG",
            "shared/a.woff2",
            "shared/fonts.css",
            "shared/site.css",
        ]
    );
    assert_eq!(
        list_urls(&map),
        [format!("{}?lang=en#intro", get_published_file(&map, "booth/index.html").path)]
    );
    assert_eq!(get_published_file(&map, "booth/my%20photo.JPG").content_type, "image/jpeg");
}

#[test]
fn a_url_that_leaves_its_directory_and_reenters_it_stays_inside_the_published_directory() {
    let venue = Venue::new("link", &["booth/a.html"])
        .with_file("booth/a.html", "<img src=../booth/b.png>")
        .with_empty_files(&["booth/b.png"]);
    assert_eq!(list_published_names(&venue.load_map()), ["booth/a.html", "booth/b.png"]);
}

#[test]
fn a_zone_names_its_file_as_a_url_or_as_a_path() {
    let venue = Venue::new("website", &["my%20talk.pdf#page=3", r"docs\talk #1.pdf", "100%25.txt", "docs/"])
        .with_empty_files(&["my talk.pdf", "docs/talk #1.pdf", "100%25.txt", "docs/index.html"]);
    let map = venue.load_map();
    assert_eq!(
        Vec::from_iter(list_urls(&map).into_iter().filter_map(strip_directory)),
        ["my%20talk.pdf#page=3", "talk%20%231.pdf", "100%2525.txt", "index.html"]
    );
}

#[test]
fn the_url_changes_only_if_a_referenced_file_changes() {
    let build_url = |css: &str, unreferenced_text: &str| {
        let venue = Venue::new("website", &["a.html"])
            .with_file("a.html", "<link href=a.css>")
            .with_file("a.css", css)
            .with_file("b.txt", unreferenced_text);
        list_urls(&venue.load_map())[0].to_owned()
    };
    assert_eq!(build_url("p {}", "one"), build_url("p {}", "two"));
    assert_ne!(build_url("p {}", "one"), build_url("a {}", "one"));
}

#[test]
fn private_files_are_published_neither_by_a_zone_nor_by_a_page() {
    let rejections = [
        ("../outside.html", "outside map_root"),
        (".git/log.txt", "hidden files"),
        (".notes.txt", "hidden files"),
        ("data/admin-token", "its extension is none of those"),
        ("data/throng.sqlite", "its extension is none of those"),
        ("data/tokens.jsonl", "its extension is none of those"),
        ("hall.json", "its extension is none of those"),
        ("link-outside.html", "outside map_root"),
        ("link-to-token.txt", "symbolic link"),
        ("missing.png", "cannot be read"),
        ("throng.toml", "its extension is none of those"),
        ("town.tmx", "its extension is none of those"),
    ];
    let names = rejections.map(|(name, _)| name);
    let page: String = names.iter().map(|name| format!("<a href={name}>")).collect();
    for (zone_values, expected_names) in [(&names[..], &[][..]), (&["page.html"], &["page.html"])] {
        let venue = Venue::new("website", zone_values)
            .with_file("page.html", &page)
            .with_empty_files(&names[..7])
            .with_empty_files(&["throng.toml"]);
        symlink("../outside.html", venue.get_path("link-outside.html")).unwrap();
        symlink("data/admin-token", venue.get_path("link-to-token.txt")).unwrap();
        venue.assert_warnings(&rejections.map(|(_, cause)| cause));
        let map = venue.load_map();
        assert_eq!(list_published_names(&map), expected_names);
        assert_eq!(list_urls(&map).len(), expected_names.len());
    }
}

#[test]
fn a_reference_that_cannot_work_is_a_warning_that_names_the_referring_file() {
    let page =
        r#"<img src="/logo.png"><img src="C:\Users\ada\me.png"><embed src=talk.pdf><link href=css/a.css>"#;
    let venue = Venue::new("website", &["a.html"])
        .with_file("a.html", page)
        .with_file("css/a.css", "p { background: url(gone.png) }")
        .with_empty_files(&["logo.png", "talk.pdf"]);
    venue.assert_warnings(&[
        r#"a.html: Chrome and Edge do not display the embedded PDF "talk.pdf""#,
        r#"a.html: "/logo.png" is not served: it is an absolute path"#,
        r#"a.html: "C:/Users/ada/me.png" is not served: it is an absolute path"#,
        r#"css/a.css: "gone.png" is not served: cannot be read"#,
    ]);
}

#[test]
fn an_audio_zone_accepts_only_audio_files() {
    let venue = Venue::new("audio", &["rain.MP3", "a.html"]).with_empty_files(&["rain.MP3", "a.html"]);
    venue.assert_warnings(&[r#""a.html" is not served: its extension is not that of an audio format"#]);
    let map = venue.load_map();
    assert_eq!(list_published_names(&map), ["rain.MP3"]);
    assert_eq!(get_published_file(&map, "rain.MP3").content_type, "audio/mpeg");
}

#[test]
fn text_is_served_as_utf8_however_it_was_saved() {
    let utf16: Vec<u8> = "\u{feff}<img src=é.png>".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: [(&[u8], &str, &[&str]); 6] = [
        ("<img src=é.png>".as_bytes(), "<img src=é.png>", &[]),
        ("<meta charset=latin1><img src=é.png>".as_bytes(), "<img src=é.png>", &[]),
        (&utf16, "<img src=é.png>", &[]),
        (b"<META content='text/html; CHARSET=Shift_JIS'><img src=&eacute;.png>\x93\xfa\x96\x7b", "日本", &[]),
        (b"<meta charset=\"windows-1251\"/><img src=%C3%A9.png>\xe4\xe0", "да", &[]),
        (b"<img src=\xe9.png>\x80", "<img src=é.png>€", &["read as Windows-1252"]),
    ];
    for (bytes, expected_suffix, expected_warnings) in cases {
        let venue =
            Venue::new("website", &["a.html"]).with_file("a.html", bytes).with_empty_files(&["é.png"]);
        venue.assert_warnings(expected_warnings);
        let map = venue.load_map();
        let page = get_published_file(&map, "a.html");
        let text = str::from_utf8(&page.bytes).unwrap();
        assert!(text.ends_with(expected_suffix), "{text}");
        assert_eq!(page.content_type, "text/html; charset=utf-8");
        assert_eq!(list_published_names(&map), ["%C3%A9.png", "a.html"], "{text}");
    }
}

/// Loads a map from memory, whose other files `read_file` provides. Also returns the number of its calls.
fn load_generated_map(zone_values: &[&str], read_file: impl Fn(&str) -> Vec<u8>) -> (Map, usize) {
    let read_count = Cell::new(0);
    let reader = |path: &Path| {
        Ok(match path.to_str().unwrap() {
            "town.tmx" => build_zone_tmx("website", zone_values).into_bytes(),
            "ground.png" => build_png(40, 20),
            name if name.ends_with(".wam") => return Err(std::io::ErrorKind::NotFound.into()),
            name => {
                read_count.update(|count| count + 1);
                read_file(name)
            }
        })
    };
    (Maps::load_with_reader("town.tmx", &reader).unwrap().into_start_map(), read_count.get())
}

#[test]
fn pages_that_many_zones_name_are_read_and_published_once() {
    let (map, read_count) = load_generated_map(&["a.html", "b.html"].repeat(20), |_| {
        b"<a href=a.html><a href=b.html><img src=logo.png>".to_vec()
    });
    assert_eq!((list_urls(&map).len(), read_count), (40, 3));
    assert_eq!(list_published_names(&map), ["a.html", "b.html", "logo.png"]);
}

#[test]
fn an_endless_chain_of_links_stops_at_the_file_limit() {
    let (map, read_count) = load_generated_map(&["0.html"], |name| {
        let index: u32 = name.trim_end_matches(".html").parse().unwrap();
        format!("<a href={}.html>", index + 1).into_bytes()
    });
    assert_eq!((list_published_names(&map).len(), read_count), (1000, 1000));
}

#[test]
fn files_beyond_the_size_limit_are_omitted() {
    let (map, read_count) = load_generated_map(&["a.html"], |name| match name {
        "a.html" => b"<img src=b.png><video src=c.mp4><video src=d.mp4>".to_vec(),
        "b.png" => vec![0; 1 << 20],
        _ => vec![0; 255 << 20],
    });
    assert_eq!((list_published_names(&map), read_count), (vec!["a.html", "b.png"], 3));
}

#[test]
fn the_warnings_of_one_page_are_limited() {
    let page: String = (0..25).map(|index| format!("<img src={index}.png>")).collect();
    let warnings = Venue::new("website", &["a.html", "a.html"]).with_file("a.html", page).list_warnings();
    assert_eq!(warnings.len(), 21, "{warnings:#?}");
    assert!(warnings[20].ends_with("a.html: 5 more warnings are omitted"), "{warnings:#?}");
}

#[test]
fn a_symlink_does_not_publish_a_hidden_directory() {
    let venue = Venue::new("website", &["pub/token.txt", "notes.txt", "alias/a.txt"])
        .with_empty_files(&[".secrets/token.txt", "docs/a.txt"]);
    for (target, name) in [(".secrets", "pub"), (".secrets/token.txt", "notes.txt"), ("docs", "alias")] {
        symlink(target, venue.get_path(name)).unwrap();
    }
    venue.assert_warnings(&["hidden directory", "hidden directory"]);
    assert_eq!(list_published_names(&venue.load_map()), ["a.txt"]);
}

#[test]
fn files_outside_the_map_directories_are_published_only_with_an_explicit_map_root() {
    let start_map = build_zone_tmx("website", &["../passwords.txt", "a.html", "link.txt", "../hall/b.txt"])
        .replace("</map>", &(build_portal_layer([9, 1, 1, 1], "../hall/hall.tmx") + "</map>"));
    let venue = Venue::new("website", &[])
        .with_file("lobby/lobby.tmx", start_map)
        .with_file("lobby/ground.png", build_png(40, 20))
        .with_file("lobby/a.html", "<a href=../contract.pdf>")
        .with_file("hall/hall.tmx", build_zone_tmx("website", &["b.txt", "../lobby/c.txt"]))
        .with_file("hall/ground.png", build_png(40, 20))
        .with_empty_files(&["passwords.txt", "contract.pdf", "hall/b.txt", "lobby/c.txt"]);
    symlink("../passwords.txt", venue.get_path("lobby/link.txt")).unwrap();

    let report = check_map(venue.get_path("lobby/lobby.tmx"), None).unwrap();
    assert_eq!(report.public_files, ["../hall/b.txt", "../hall/ground.png", "a.html", "c.txt", "ground.png"]);
    assert!(report.to_string().contains("\npublic   \"a.html\"\n"), "{report}");
    assert_eq!(report.warnings.len(), 4, "{report}");
    assert!(report.warnings.iter().all(|warning| warning.contains("set --map-root")), "{report}");

    let report = check_map(venue.get_path("lobby/lobby.tmx"), Some(&venue.get_path(""))).unwrap();
    assert_eq!((report.public_files.len(), report.warnings.len()), (8, 0), "{report}");
}

#[test]
fn a_playlist_with_an_audio_extension_is_rejected() {
    let venue = Venue::new("audio", &["a.mp3"]).with_file("a.mp3", "#EXTM3U\nhttps://example.org/a.ts");
    venue.assert_warnings(&["HLS playlist"]);
    assert_eq!(list_published_names(&venue.load_map()), [""; 0]);
}
