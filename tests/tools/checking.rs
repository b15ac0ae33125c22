//! `sente check` and `sente schema`, and what many reloads do to memory.

use std::process::Command;

use serde_json::{Value as Json, json};

use crate::{Place, Ran, SENTE};

fn png(side: u32) -> Vec<u8> {
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(side, side, [9; 4].into()).write_to(&mut png, image::ImageFormat::Png).unwrap();
    png.into_inner()
}

#[test]
fn every_fault_of_a_game_is_listed_with_its_place() {
    let main = r#"import './rules.js';
$('<sprite>').sprite('art/Моя Hero.png');
// 'old.png'
/'/.test(dir + 'x.png');
$.store.file('save.json'); $.world.background("art/sky.png");"#;
    let atlas = r#"{"frames": {"a": "Моя hero.png"},
        "tags": {"run": ["b"]}, "tgas": 1}"#;
    let clips = r#"{"clips": {"a": {"duration": 9, "tracks": [
        {"type": "alpha", "keys": [{"t": 0, "v": "x"}]}]}}}"#;
    let clip = r#"{"name": "a", "duration": 9, "tracks": [
        {"type": "audio", "resource": "hit.wav"}]}"#;
    let place = Place::new(main)
        .with("game/rules.js", "export const a = 1;\nexport const = 2;")
        .with("game/tools/make.js", "import fs from 'node:fs';")
        .with("game/project.json", r#"{"width": 0}"#)
        .with("game/art/Моя hero.png", png(8))
        .with("game/art/cut.png", &png(8)[..40])
        .with("game/art/hero.atlas.json", atlas)
        .with("game/fight.json", clips)
        .with("game/hit.clip.json", clip)
        .with("game/door.machine.json", "{\"states\": {\n\"shut\": {\"next\": \"ajar\"}}}")
        .with("game/notes.json", "{\"a\": 1,\n}");
    let ran = place.sente("check game --json");
    let report: Json = serde_json::from_str(&ran.shows(1, &[]).out).unwrap();
    let row = |fault: &Json| json!([fault["file"], fault["line"], fault["code"], fault["severity"] == "error"]);
    let expected = json!([
        ["art/cut.png", 0, "E_BAD_ASSET", true],
        ["art/hero.atlas.json", 2, "E_BAD_ASSET", true],
        ["art/hero.atlas.json", 2, "E_UNKNOWN_NAME", false],
        ["door.machine.json", 2, "E_BAD_ASSET", true],
        ["fight.json", 2, "E_BAD_ASSET", true],
        ["hit.clip.json", 2, "E_MISSING_ASSET", true],
        ["main.js", 2, "E_MISSING_ASSET", true],
        ["main.js", 5, "E_MISSING_ASSET", true],
        ["notes.json", 2, "E_BAD_ASSET", true],
        ["project.json", 1, "E_BAD_ASSET", true],
        ["rules.js", 2, "E_SYNTAX", true],
        ["tools/make.js", 1, "E_IMPORT", false],
    ]);
    assert_eq!(report["faults"].as_array().unwrap().iter().map(row).collect::<Json>(), expected, "{}", ran.out);
    let wrong_case =
        "error: main.js:2:22: E_MISSING_ASSET: there is no art/Моя Hero.png, but there is art/Моя hero.png";
    place.sente("check game").shows(1, &[wrong_case, "did you mean 'tags'?", "11 files, 10 errors, 2 warnings"]);
}

#[test]
fn every_level_and_frame_is_checked_and_what_only_script_can_know_is_not() {
    let main = r#"$.prefab.register('scripted', {});
console.log('there is no hero.png'); if ($.fs.exists('mod.png') || name.endsWith('_n.png')) {}
$('<sprite>').sprite('a.atlas.json#crate').sprite('a.atlas.json#barrel');
$.layers.load('sky.json');
function f(x) { return /'/.test(x) && 'gone.png'; }"#;
    let level = |name: &str| json!({"identifier": name, "pxWid": 16, "pxHei": 16, "externalRelPath": name});
    let project = json!({"jsonVersion": "1.5.3", "defs": {"layers": [], "tilesets": []},
        "levels": [level("a.ldtkl"), level("b.ldtkl")]});
    let place = Place::new(main)
        .with("game/a.png", png(8))
        .with("game/a.atlas.json", r#"{"frames": {"crate": "a.png"}}"#)
        .with("game/prefabs/good.json", r#"{"extend": "scripted", "sprite": "../a.atlas.json#crate"}"#)
        .with("game/prefabs/frame.json", r#"{"sprite": "../a.atlas.json#chest"}"#)
        .with("game/a.room.json", r#"{"instances": [{"prefab": "scripted"}, {"prefab": "misspelt"}]}"#)
        .with("game/a.ldtkl", level("a.ldtkl").to_string())
        .with("game/w.ldtk", project.to_string());
    let faults = ["no frame 'barrel'", "no sky.json", "no gone.png", "no frame 'chest'", "'misspelt'", "no b.ldtkl"];
    place.sente("check game").shows(1, &faults).shows(1, &["6 errors, 0 warnings"]);
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_another_system_cannot_hold_are_errors() {
    let place = Place::new("").with("game/Art/a.txt", "").with("game/art/b.txt", "").with("game/aux.txt", "");
    place.sente("check game").shows(1, &["art: E_BAD_PATH: only letter case tells it from Art", "aux.txt: E_BAD_PATH"]);
}

#[test]
fn a_warning_fails_only_a_strict_check_and_no_script_runs() {
    let place = Place::new("throw new Error('ran')").with("game/a.input.json", r#"{"actions": {}, "other": 1}"#);
    place.write("game/save.json", include_str!("samples/save-1.json"));
    place.sente("check game").shows(0, &["0 errors, 1 warning"]);
    place.sente("check game --strict").shows(1, &[]);
    place.sente("check .").shows(1, &["there is no main.js"]);
}

#[test]
fn every_example_passes_a_strict_check() {
    for game in std::fs::read_dir("examples").unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        Ran::of(Command::new(SENTE).args(["check", "--strict"]).arg(game)).shows(0, &[]);
    }
}

#[test]
fn the_schemas_are_listed_printed_and_written() {
    let place = Place::new("");
    place.sente("schema").shows(0, &["*.atlas.json"]);
    place.sente("schema --out out").shows(0, &[]);
    assert_eq!(place.sente("schema atlas").out.as_bytes(), place.read("out/atlas.schema.json"));
    place.sente("schema nothing").shows(1, &["E_UNKNOWN_NAME", "atlas"]);
}

/// Each round drops 2 MB of pixels, so a leak would be 400 MB; each restart drops a context of several more.
#[test]
fn two_hundred_reloads_leave_memory_flat() {
    let main = "const [nRounds, nRestarts] = $.startScene.split(',').map(Number);
        $('<sprite>').sprite('a.png'); $('<sprite>').sprite('b.json').animate('run'); $.resource.load('data.json');
        $.update(() => {
          if ($.time.frame() <= nRounds) for (const path of ['a.png', 'b.png', 'data.json']) $.reload.file(path);
          else if ($.script.count() < nRestarts) $.script.reload();
          else $.quit();
        });";
    let atlas = json!({"frames": {"a": {"x": 0, "y": 0, "w": 9, "h": 9}}, "tags": {"run": ["a"]}});
    let place = Place::new(main).with("game/a.png", png(512)).with("game/b.png", png(512));
    let place =
        place.with("game/b.json", atlas.to_string()).with("game/data.json", json!(vec![[1; 9]; 500]).to_string());
    let peak_mb = |counts: &str| {
        place.sente(&format!("run game --headless --gpu none --scene {counts} --report out.json")).shows(0, &[]);
        serde_json::from_slice::<Json>(&place.read("out.json")).unwrap()["peak_rss_mb"].as_f64().unwrap()
    };
    for (few, many) in [("20,0", "220,0"), ("0,20", "0,220")] {
        let (few, many) = (peak_mb(few), peak_mb(many));
        assert!(many < few + 24.0, "{few} MB, then {many} MB");
    }
}
