use glam::{IVec2, Vec2};
use sente_assets::ImportedMap;
use sente_kernel::random::Rng;
use sente_kernel::{Code, Result};
use serde_json::{Value, json};

use crate::{Game, place};

fn layer(name: &str, kind: &str, grid_px: u32) -> Value {
    json!({ "__identifier": name, "__type": kind, "__cWid": 32 / grid_px, "__cHei": 32 / grid_px, "__gridSize": grid_px })
}

fn level(name: &str) -> Value {
    let (mut walls, mut art) = (layer("Walls", "IntGrid", 16), layer("Art", "Tiles", 8));
    walls["intGridCsv"] = json!([0, 0, 1, 2]);
    art["__tilesetDefUid"] = 1.into();
    art["gridTiles"] =
        json!([{ "px": [8, 0], "src": [16, 0], "f": 1, "a": 1 }, { "px": [11, 3], "src": [0, 16], "a": 0.5 }]);
    let background = json!({ "topLeftPx": [0, 4], "scale": [2, 2], "cropRect": [0, 0, 16, 12] });
    json!({
        "identifier": name, "iid": name.to_lowercase(), "worldX": -1, "worldY": -1, "pxWid": 32, "pxHei": 32,
        "bgRelPath": "tiles.png", "__bgPos": background, "layerInstances": [art, walls],
    })
}

fn project(levels: Value) -> Value {
    let tags = json!([{ "enumValueId": "Solid", "tileIds": [1] }]);
    let tileset =
        json!({ "uid": 1, "relPath": "tiles.png", "__cWid": 4, "__cHei": 2, "tileGridSize": 16, "enumTags": tags });
    json!({ "jsonVersion": "1.5.3", "worldLayout": "LinearVertical", "defs": { "tilesets": [tileset] }, "levels": levels })
}

fn load(game: &mut Game, project: &Value, level: Option<&str>) -> Result<ImportedMap> {
    game.write("p.ldtk", project.to_string());
    game.assets.import_map("p.ldtk", level)
}

#[test]
fn layers_of_different_grids_share_the_finest() {
    let map = load(&mut Game::new(), &project(json!([level("A")])), None).unwrap().map;
    let [walls, art] = &map.layers[..] else { panic!("two layers") };
    assert_eq!((map.tile_px, map.cells[1]), (Vec2::splat(8.0), IVec2::splat(4)));
    let ids: Vec<_> = walls.tiles().map(|(_, cell)| (cell.id(), cell.is_solid())).collect();
    assert_eq!(ids, [1, 1, 2, 2, 1, 1, 2, 2].map(|id| (id, true)));
    assert!(!walls.is_visible && art.is_scenery && art.get(IVec2::ONE).is_solid());
    let corner = |(at, cell)| map.corner_px(at) + map.kind(art, cell).unwrap().place(cell, Vec2::ZERO, map.tile_px);
    let corners: Vec<_> = art.plies.iter().flat_map(|ply| ply.tiles()).map(corner).collect();
    assert_eq!(corners, [Vec2::new(24.0, 0.0), Vec2::new(11.0, 3.0)]);
    assert_eq!((map.backdrops[0].sprite.size, map.backdrops[0].scale), ([16, 12], Vec2::splat(2.0)));
}

#[test]
fn levels_may_have_files_of_their_own() {
    let (mut game, mut stub) = (Game::new(), level("B"));
    (stub["layerInstances"], stub["externalRelPath"]) = (Value::Null, "p/Б b.ldtkl".into());
    game.write("p/Б b.ldtkl", level("B").to_string());
    let project = project(json!([level("A"), stub]));
    assert_eq!(load(&mut game, &project, Some("*")).unwrap().map.layers[0].tiles().count(), 16);
    assert_eq!(game.assets.import_map("p/Б b.ldtkl", None).unwrap().info["y"], 32);
    game.write("p/Б b.ldtkl", "{\n\"identifier\": 7}");
    assert_eq!(place(&load(&mut game, &project, Some("B")).err().unwrap()), ("p/Б b.ldtkl", 2));
}

#[test]
fn a_level_is_found_in_any_of_several_worlds() {
    let (mut game, mut project) = (Game::new(), project(json!([])));
    let world = |name, levels| json!({ "identifier": name, "worldLayout": "LinearHorizontal", "levels": levels });
    project["worlds"] = json!([world("Up", json!([level("A")])), world("Down", json!([level("B"), level("C")]))]);
    for (choice, name) in [("0", "A"), ("2", "C"), ("b", "B"), ("Down/1", "C"), ("1/B", "B")] {
        assert_eq!(load(&mut game, &project, Some(choice)).unwrap().info["name"], name);
    }
    assert_eq!(load(&mut game, &project, Some("Down/*")).unwrap().map.cells[1], IVec2::new(8, 4));
    for choice in ["Up/B", "Left/*", "3", ""] {
        assert_eq!(load(&mut game, &project, Some(choice)).err().unwrap().code, Code::UnknownName);
    }
}

#[test]
fn a_vast_level_is_refused_before_it_takes_memory() {
    let mut project = project(json!([level("A")]));
    project["levels"][0]["pxWid"] = 4_000_000_000u32.into();
    let error = load(&mut Game::new(), &project, None).err().unwrap();
    assert_eq!((error.code, place(&error).0), (Code::Limit, "p.ldtk"));
}

#[test]
fn wrong_values_never_panic() {
    fn leaves(value: &mut Value) -> Vec<&mut Value> {
        match value {
            Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
            Value::Object(fields) => fields.values_mut().flat_map(leaves).collect(),
            leaf => vec![leaf],
        }
    }
    let (mut game, mut rng) = (Game::new(), Rng::new(4));
    let wrong = json!([0, 1, -1, 3, 255, i32::MAX, i32::MIN, u32::MAX, 1e38, "", null, []]);
    for _ in 0..1500 {
        let mut project = project(json!([level("A"), level("B")]));
        for _ in 0..=rng.below(3) {
            let mut leaves = leaves(&mut project);
            let index = rng.below(leaves.len());
            *leaves[index] = wrong[rng.below(12)].clone();
        }
        if let Err(error) = load(&mut game, &project, Some("*")) {
            assert!(error.place.is_some() || error.code == Code::BadArgument, "{error}\n{project}");
        }
    }
}
