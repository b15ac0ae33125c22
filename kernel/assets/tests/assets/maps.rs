use glam::{IVec2, Vec2};
use sente_assets::{Images, ImportedMap};
use sente_kernel::tiles::{Cell, TileLayer};
use sente_kernel::{Code, Color};
use serde_json::{Value, json};

use crate::{Game, csv, layer, map, packed, place, png, tileset};

const BOX: &str = r#"<tile id="1"><objectgroup><object x="0" y="0" width="16" height="16"/></objectgroup></tile>"#;

fn tiles(layer: &TileLayer) -> Vec<(i32, i32, u32)> {
    layer.tiles().map(|(at, cell)| (at.x, at.y, cell.0)).collect()
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let gids = [0, 1, 0, 0, 2, 8 | Cell::FLIP_X | Cell::FLIP_DIAGONAL];
    let elements: String =
        gids.iter().map(|&gid| if gid == 0 { "<tile/>".into() } else { format!(r#"<tile gid="{gid}"/>"#) }).collect();
    let plain = [csv(&format!("\r\n0,1,0,\r\n0,2,{}\r\n", gids[5])), layer(&format!("<data>{elements}</data>"))];
    for layer in ["", "zlib", "gzip", "zstd"].map(|compression| packed(compression, &gids)).iter().chain(&plain) {
        let loaded = Game::new().load(&map("", &tileset(BOX), layer)).unwrap();
        assert_eq!(tiles(&loaded.map.layers[0]), [(1, 0, 1), (1, 1, 2 | Cell::SOLID), (2, 1, gids[5])], "{layer}");
        assert_eq!(loaded.map.cells, [IVec2::new(1, 0), IVec2::new(3, 2)]);
        assert_eq!(loaded.map.room, [IVec2::ZERO, IVec2::new(3, 2)]);
    }
}

#[test]
fn infinite_maps_reach_negative_cells() {
    let chunks =
        r#"<chunk x="-17" y="-2" width="2" height="1">1,3</chunk><chunk x="32" y="4" width="1" height="2">0,4</chunk>"#;
    let loaded = Game::new().load(&map(r#"infinite="1""#, &tileset(""), &(csv(chunks) + &csv("")))).unwrap();
    assert_eq!(tiles(&loaded.map.layers[0]), [(-17, -2, 1), (-16, -2, 3), (32, 5, 4)]);
    assert_eq!(loaded.map.cells, [IVec2::new(-17, -2), IVec2::new(33, 6)]);
}

#[test]
fn an_external_tileset_has_its_margin_spacing_offset_and_clear_colour() {
    let mut game = Game::new();
    game.write(
        "my sets/а.tsx",
        r#"<tileset name="a" tilewidth="8" tileheight="10" margin="1" spacing="2" tilecount="12" columns="6">
          <tileoffset x="3" y="-4"/><image source="..\tiles.png" trans="ff00ff" width="64" height="32"/>
          <tile id="0"><animation><frame tileid="7" duration="80"/><frame tileid="1" duration="120"/></animation></tile>
        </tileset>"#,
    );
    let tilesets = tileset("") + r#"<tileset firstgid="101" source="my sets\а.tsx"/>"#;
    let map = game.load(&map("", &tilesets, &csv("101,108,1,0,0,0"))).unwrap().map;
    let (sprite, plain) = (map.kinds[108].frames[0].sprite, map.kinds[1].frames[0].sprite);
    assert_eq!((sprite.corner, sprite.size, map.kinds[108].offset_px), ([11, 13], [8, 10], Vec2::new(3.0, -4.0)));
    let frames: Vec<_> = map.kinds[101].frames.iter().map(|frame| (frame.sprite.corner, frame.duration_ms)).collect();
    assert_eq!(frames, [([11, 13], 80.0), ([11, 1], 120.0)]);
    assert_eq!([sprite, plain].map(|sprite| game.assets.images.get(sprite.image).rgba[3]), [0, 255]);
}

#[test]
fn an_image_collection_has_a_picture_for_each_tile() {
    let mut game = Game::new();
    game.write("tree.png", png(20, 48));
    let tilesets = r#"<tileset firstgid="1" tilewidth="20" tileheight="48" tilecount="2" columns="0" SIZING>
      <tile id="0"><image source="tree.png" width="20" height="48"/></tile>
      <tile id="9" x="4" y="2" width="8" height="4"><image source="tiles.png" width="64" height="32"/></tile></tileset>"#;
    let mut kinds =
        |sizing| game.load(&map("", &tilesets.replace("SIZING", sizing), &csv("1,10,0,0,0,0"))).unwrap().map.kinds;
    let (own, fitted) = (kinds(""), kinds(r#"tilerendersize="grid" fillmode="preserve-aspect-fit""#));
    assert_eq!(own[1].place(Cell(1), Vec2::ZERO, Vec2::splat(16.0)), Vec2::new(0.0, -32.0));
    assert_eq!((own[10].frames[0].sprite.corner, own[10].size_px), ([4, 2], Vec2::new(8.0, 4.0)));
    assert_eq!((fitted[10].size_px, fitted[10].offset_px), (Vec2::new(16.0, 8.0), Vec2::new(0.0, -4.0)));
}

#[test]
fn groups_pass_their_look_down() {
    let backdrop =
        r#"<imagelayer offsety="5" repeatx="1"><image source="tiles.png" width="64" height="32"/></imagelayer>"#;
    let inner = format!(r#"<group offsetx="2" opacity="0.5" visible="0">{}</group>"#, csv("2,0,0,0,0,0"));
    let outer = format!(r##"<group offsetx="10" parallaxx="0.5" tintcolor="#ff0000">{backdrop}{inner}</group>"##);
    let map = Game::new().load(&map("", &tileset(BOX), &(outer + &csv("2,0,0,0,0,0")))).unwrap().map;
    let (backdrop, layer) = (&map.backdrops[0], &map.layers[0]);
    assert_eq!(
        (backdrop.offset_px, backdrop.repeats, backdrop.sprite.size),
        (Vec2::new(10.0, 5.0), [true, false], [64, 32])
    );
    assert_eq!(
        (layer.offset_px.x, layer.parallax.x, layer.tint, layer.is_visible),
        (12.0, 0.5, Color([255, 0, 0, 128]), false)
    );
    assert_eq!([backdrop.depth, layer.depth, map.layers[1].depth], [0.0, 1.0, 2.0]);
    assert_eq!([0, 1].map(|index| map.layers[index].get(IVec2::ZERO).is_solid()), [false, true]);
}

#[test]
fn properties_decide_what_is_solid() {
    let flag =
        |name, value| format!(r#"<properties><property name="{name}" type="bool" value="{value}"/></properties>"#);
    let tiles =
        format!(r#"{BOX}<tile id="2">{}</tile><tile id="3">{}</tile>"#, flag("oneWay", true), flag("solid", false));
    let with = |properties: String| layer(&(properties + r#"<data encoding="csv">1,2,3,4,0,0</data>"#));
    let layers = with(String::new()) + &with(flag("solid", true)) + &with(flag("solid", false));
    let map = Game::new().load(&map("", &tileset(&tiles), &layers)).unwrap().map;
    let solid_ids =
        |layer: &TileLayer| layer.tiles().filter(|(_, cell)| cell.is_solid()).map(|(_, cell)| cell.id()).collect();
    assert_eq!(map.layers.iter().map(solid_ids).collect::<Vec<Vec<_>>>(), [vec![2, 3], vec![1, 2, 3], vec![]]);
    assert!(map.kinds[3].is_one_way);
}

#[test]
fn objects_are_plain_data_in_map_pixels() {
    let mut game = Game::new();
    let template = r#"<object type="crate" width="8" height="6"><properties><property name="hp" type="int" value="3"/></properties></object>"#;
    game.write("crate.tx", format!("<template>{template}</template>"));
    let layers = r##"<objectgroup name="things" offsetx="100">
      <object id="1" template="crate.tx" x="10" y="20" rotation="90"><properties>
        <property name="glow" type="color" value="#80ff0000"/><property name="unset" type="color" value=""/>
        <property name="speed" type="float" value="0.3"/></properties></object>
      <object id="2" name="route" x="1" y="2"><polyline points="0,0 5,-2"/></object>
      <object id="3" gid="2147483650" x="0" y="32" width="16" height="16"/></objectgroup>"##;
    let loaded = game.load(&map("", &tileset(r#"<tile id="1" type="coin"/>"#), layers)).unwrap();
    let objects: Value = serde_json::from_str(&serde_json::to_string(&loaded.objects).unwrap()).unwrap();
    let fields =
        |index: usize, names: &str| names.split(' ').map(|name| objects[index][name].clone()).collect::<Value>();
    assert_eq!(fields(0, "id class layer x y w cx cy"), json!([1, "crate", "things", 110.0, 20.0, 8.0, 107.0, 24.0]));
    assert_eq!(objects[0]["properties"], json!({ "glow": "#ff000080", "hp": 3, "speed": 0.3 }));
    assert_eq!(
        fields(1, "name shape points"),
        json!(["route", "polyline", [{ "x": 101.0, "y": 2.0 }, { "x": 106.0, "y": 0.0 }]])
    );
    assert_eq!(fields(2, "class tile flipX y"), json!(["coin", 2, true, 16.0]));
}

#[test]
fn a_missing_picture_is_one_error_and_the_placeholder() {
    let loaded =
        Game::new().load(&map("", &tileset(BOX).replace("tiles.png", "gone.png"), &csv("2,2,0,0,0,0"))).unwrap();
    let [error] = &loaded.errors[..] else { panic!("{:?}", loaded.errors) };
    assert_eq!((error.code, place(error)), (Code::MissingAsset, ("level.tmx", 2)));
    assert_eq!(loaded.map.kinds[2].frames[0].sprite.image, Images::PLACEHOLDER);
    assert!(loaded.map.layers[0].get(IVec2::ZERO).is_solid());
}

#[test]
fn a_tile_outside_its_picture_is_an_error() {
    let mut game = Game::new();
    game.write("tiles.png", png(64, 16));
    assert!(game.load(&map("", &tileset(""), &csv("4,0,0,0,0,0"))).unwrap().errors.is_empty());
    assert_eq!(place(&game.load(&map("", &tileset(""), &csv("5,0,0,0,0,0"))).unwrap().errors[0]), ("level.tmx", 3));
}

/// What a game can tell of a map.
fn described(loaded: &ImportedMap) -> Value {
    let (map, info, objects) = (&loaded.map, &loaded.info, &loaded.objects);
    serde_json::from_str(&serde_json::to_string(&(map, info, objects)).unwrap()).unwrap()
}

#[test]
fn json_and_xml_give_the_same_map() {
    let mut game = Game::new();
    let tile = r#"<tile id="1" type="ice"><properties><property name="slip" type="float" value="2"/></properties>
      <objectgroup><object x="1" y="2"><polygon points="0,0 9,1 4,8"/></object></objectgroup>
      <animation><frame tileid="2" duration="50"/><frame tileid="3" duration="70"/></animation></tile>"#;
    game.write("a.tsx", tileset(&format!(r#"<tileoffset x="1" y="2"/>{tile}"#)));
    game.write(
        "a.tx",
        r#"<template><tileset firstgid="5" source="a.tsx"/><object gid="6" width="8" height="9"/></template>"#,
    );
    let layers = format!(
        r##"<group name="g" offsetx="3" opacity="0.5" tintcolor="#ff8000">{}
          <imagelayer name="sky" repeatx="1"><image source="tiles.png" trans="ff00ff"/></imagelayer></group>{}
        <objectgroup name="o"><object id="1" template="a.tx" x="4" y="30"/>
          <object id="2" x="1" y="2" width="8" height="6"><ellipse/><properties>
            <property name="c" type="color" value="#80ff0000"/><property name="solid" type="bool" value="true"/>
            <property name="k" type="class"><properties><property name="n" type="int" value="1"/></properties></property>
          </properties></object>
          <object id="3" width="40" height="9"><text halign="center">a &amp; b</text></object></objectgroup>"##,
        csv("0,2,0,0,0,2147483651"),
        packed("", &[1, 0, 0, 0, 0, 0])
    );
    let from_xml = game.load(&map("", r#"<tileset firstgid="1" source="a.tsx"/>"#, &layers)).unwrap();

    let tile = json!({
        "id": 1, "type": "ice", "properties": [{ "name": "slip", "type": "float", "value": 2 }],
        "objectgroup": { "objects": [{ "x": 1, "y": 2, "polygon": [{ "x": 0, "y": 0 }, { "x": 9, "y": 1 }, { "x": 4, "y": 8 }] }] },
        "animation": [{ "tileid": 2, "duration": 50 }, { "tileid": 3, "duration": 70 }],
    });
    let tileset = json!({
        "image": "tiles.png", "tilewidth": 16, "tileheight": 16, "tileoffset": { "x": 1, "y": 2 }, "tiles": [tile],
    });
    game.write("a.tsj", tileset.to_string());
    let object = json!({ "gid": 6, "width": 8, "height": 9 });
    game.write(
        "a.tj",
        json!({ "type": "template", "tileset": { "firstgid": 5, "source": "a.tsj" }, "object": object }).to_string(),
    );
    let cells = |data: Value| json!({ "type": "tilelayer", "name": "ground", "width": 3, "height": 2, "data": data });
    let mut in_base64 = cells(format!("AQ{}", "A".repeat(30)).into());
    in_base64["encoding"] = "base64".into();
    let properties = json!([
        { "name": "c", "type": "color", "value": "#80ff0000" }, { "name": "solid", "type": "bool", "value": true },
        { "name": "k", "type": "class", "value": { "n": 1 } },
    ]);
    let sky = json!({ "type": "imagelayer", "name": "sky", "repeatx": true, "image": "tiles.png", "transparentcolor": "#ff00ff" });
    let layers = json!([
        {
            "type": "group", "name": "g", "offsetx": 3, "opacity": 0.5, "tintcolor": "#ff8000",
            "layers": [cells(json!([0, 2, 0, 0, 0, 2147483651u32])), sky],
        },
        in_base64,
        { "type": "objectgroup", "name": "o", "objects": [
            { "id": 1, "template": "a.tj", "x": 4, "y": 30 },
            { "id": 2, "x": 1, "y": 2, "width": 8, "height": 6, "ellipse": true, "properties": properties },
            { "id": 3, "width": 40, "height": 9, "text": { "text": "a & b", "halign": "center" } },
        ] },
    ]);
    let tilesets = json!([{ "firstgid": 1, "source": "a.tsj" }]);
    let file =
        json!({ "width": 3, "height": 2, "tilewidth": 16, "tileheight": 16, "tilesets": tilesets, "layers": layers });
    assert_eq!(described(&game.load(&file.to_string()).unwrap()), described(&from_xml));
    let objects = &described(&from_xml)[2];
    assert_eq!(
        [&objects[0]["tile"], &objects[0]["class"], &objects[2]["text"]],
        [&json!(2), &json!("ice"), &json!("a & b")]
    );
}

#[test]
fn a_template_brings_a_tileset_that_the_map_lacks() {
    let mut game = Game::new();
    game.write("a.tsx", tileset(r#"<tile id="2" type="key"/>"#));
    game.write("a.tx", r#"<template><tileset firstgid="1" source="a.tsx"/><object gid="3"/></template>"#);
    let loaded = game.load(&map("", &tileset(""), r#"<objectgroup><object template="a.tx"/></objectgroup>"#)).unwrap();
    assert_eq!((loaded.objects[0].tile, &*loaded.objects[0].class, loaded.objects[0].w), (Some(11), "key", 16.0));
}
