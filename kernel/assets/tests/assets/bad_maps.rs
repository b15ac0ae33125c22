use sente_kernel::Code;
use sente_kernel::random::Rng;

use crate::{Game, csv, layer, map, packed, place, tileset};

#[test]
fn bad_layers_are_refused_at_their_line() {
    let bomb = vec![0; 2_000_000];
    let far_apart = r#"<chunk x="0" y="0" width="1" height="1">1</chunk><chunk x="9000000" y="9000000" width="1" height="1">1</chunk>"#;
    for (layers, code) in [
        (csv("1,2,3"), Code::BadAsset),
        (csv("1,1,1,1,1,1,1"), Code::BadAsset),
        (csv("1,2,x,4,5,6"), Code::BadAsset),
        (csv("1,2,-3,4,5,6"), Code::BadAsset),
        (csv("1,2,9,4,5,6"), Code::BadAsset),
        (csv("1,2,268435455,4,5,6"), Code::BadAsset),
        (layer(r#"<data encoding="base64">@@@</data>"#), Code::BadAsset),
        (layer(r#"<data encoding="rot13"/>"#), Code::BadAsset),
        (packed("zlib", &bomb), Code::BadAsset),
        (packed("gzip", &bomb), Code::BadAsset),
        (packed("zstd", &bomb), Code::BadAsset),
        (csv("1").replace("\"3\"", "\"900000000\""), Code::Limit),
        (csv("1").replace("\"3\"", "\"-3\""), Code::BadAsset),
        (csv(far_apart), Code::Limit),
        ("<group>".repeat(100_000), Code::Limit),
        ("<properties><property name='a' type='class'>".repeat(10_000), Code::Limit),
        (r#"<group offsetx="NaN"/>"#.into(), Code::BadAsset),
        (r#"<group tintcolor="mauve"/>"#.into(), Code::BadAsset),
        ("<group></layer>".into(), Code::BadAsset),
        (r#"<objectgroup><object template="gone.tx"/></objectgroup>"#.into(), Code::MissingAsset),
    ] {
        let error = Game::new().refusal(&map("", &tileset(""), &layers));
        assert_eq!((error.code, place(&error)), (code, ("level.tmx", 3)), "{layers:.200}: {error}");
    }
}

#[test]
fn bad_tilesets_are_refused_at_their_line() {
    for (from, to, code) in [
        ("tilecount=\"8\"", "tilecount=\"900000000\"", Code::Limit),
        ("firstgid=\"1\"", "firstgid=\"900000000\"", Code::Limit),
        ("firstgid=\"1\"", "firstgid=\"0\"", Code::BadAsset),
        ("</tileset>", "<tile id=\"4294967295\"/></tileset>", Code::Limit),
        ("tilewidth=\"16\"", "tilewidth=\"0\"", Code::BadAsset),
        ("columns=\"4\"", "margin=\"999\"", Code::BadAsset),
        ("tiles.png", "../tiles.png", Code::BadPath),
    ] {
        let error = Game::new().refusal(&map("", &tileset("").replace(from, to), ""));
        assert_eq!((error.code, place(&error)), (code, ("level.tmx", 2)), "{to}: {error}");
    }
}

#[test]
fn an_error_in_an_external_file_names_that_file() {
    let mut game = Game::new();
    game.write("a.tsx", tileset("\n\n<tile id=\"x\"/>"));
    assert_eq!(place(&game.refusal(&map("", r#"<tileset firstgid="1" source="a.tsx"/>"#, ""))), ("a.tsx", 3));
}

#[test]
fn templates_cannot_loop_or_multiply() {
    let mut game = Game::new();
    game.write("a.tx", r#"<template><object template="x/../b.tx"/></template>"#);
    game.write("b.tx", r#"<template><object template="a.tx"/></template>"#);
    game.write("big.tx", format!(r#"<template><object name="{}"/></template>"#, "n".repeat(100_000)));
    for (template, n_uses, code) in [("a.tx", 1, Code::Cycle), ("big.tx", 10_000, Code::Limit)] {
        let objects = format!(r#"<object template="{template}"/>"#).repeat(n_uses);
        assert_eq!(game.refusal(&map("", "", &format!("<objectgroup>{objects}</objectgroup>"))).code, code);
    }
}

#[test]
fn other_files_are_named_for_what_they_are() {
    let mut game = Game::new();
    assert_eq!(game.refusal(&map("", "", "").replace("orthogonal", "spherical")).code, Code::Unsupported);
    for text in [&tileset(""), r#"{"type": "tileset"}"#, "{}", "", "GIF89a"] {
        assert_eq!(game.refusal(text).code, Code::BadAsset, "{text}");
    }
}

#[test]
fn faults_in_json_are_refused_at_their_line() {
    for (layer, code) in [
        (r#""width": 3, "height": 2, "data": [1, 0, 0]"#, Code::BadAsset),
        (r#""width": 1, "height": 1, "data": [-1]"#, Code::BadAsset),
        (r#""width": 1, "height": 1, "data": [7]"#, Code::BadAsset),
        (r#""width": 90000, "height": 90000, "data": []"#, Code::Limit),
        (r#""opacity": "half""#, Code::BadAsset),
        (r#""type": "Tilelayer""#, Code::BadAsset),
        (r#""properties": {"old": "form"}"#, Code::BadAsset),
        (&r#""layers": [{"#.repeat(10_000), Code::BadAsset),
    ] {
        let text = format!("{{\"tilewidth\": 16, \"tileheight\": 16,\r\n\"layers\": [\r\n{{{layer}}}]}}");
        let error = Game::new().refusal(&text);
        assert_eq!((error.code, place(&error)), (code, ("level.tmx", 3)), "{layer:.200}: {error}");
    }
}

fn sample() -> String {
    let tile = r#"<tile id="0"><objectgroup><object x="1" y="2"><polygon points="0,0 9,1 4,4 8,9 0,8"/></object></objectgroup>
      <animation><frame tileid="1" duration="50"/></animation></tile>"#;
    let objects =
        r#"<objectgroup name="ключ"><object gid="1" x="1" y="2" width="4" height="4" rotation="30"/></objectgroup>"#;
    let chunk = csv(r#"<chunk x="-2" y="1" width="2" height="1">1,2</chunk>"#);
    map("", &tileset(tile), &format!("<group parallaxx=\"2\">{}</group>{chunk}{objects}", packed("zlib", &[1; 6])))
}

#[test]
fn a_file_cut_anywhere_is_an_error_with_a_place() {
    let (mut game, text) = (Game::new(), sample());
    assert!(game.load(&text).is_ok());
    for (end, _) in text.trim_end_matches('>').char_indices() {
        assert_eq!(place(&game.refusal(&text[..end])).0, "level.tmx");
    }
}

#[test]
fn random_damage_never_panics() {
    let (mut game, mut rng) = (Game::new(), Rng::new(3));
    let pieces = [
        "",
        "0",
        "-1",
        "999999999",
        "1e39",
        "\"",
        "<",
        ">",
        "/",
        "&",
        "\u{feff}",
        "я",
        "<data>",
        "<chunk/>",
        "<![CDATA[",
        "<!--",
    ];
    for _ in 0..3000 {
        let mut text = sample();
        for _ in 0..=rng.below(3) {
            let start = text.floor_char_boundary(rng.below(text.len()));
            let start = if rng.unit() < 0.5 { start } else { text[start..].find("=\"").map_or(0, |at| start + at + 2) };
            text.replace_range(start..text.ceil_char_boundary(start + rng.below(3)), pieces[rng.below(pieces.len())]);
        }
        if let Err(error) = game.load(&text) {
            assert!(error.place.is_some(), "{error}\n{text}");
        }
    }
}
