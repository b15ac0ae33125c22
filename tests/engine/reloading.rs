//! Files that change under a running game, and files that load beside it.

use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use sente::Code;
use serde_json::json;

use crate::harness::{Game, Running};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// Gives the file a new time even on a disk that keeps whole seconds.
fn edit(dir: &Path, name: &str, bytes: impl AsRef<[u8]>) {
    let path = dir.join(name);
    let old = path.metadata().and_then(|old| old.modified()).unwrap_or(SystemTime::now());
    std::fs::write(&path, bytes).unwrap();
    std::fs::File::options().write(true).open(path).unwrap().set_modified(old + Duration::from_secs(2)).unwrap();
}

fn png(width: u32, height: u32, pixel: impl Fn(u32) -> [u8; 4]) -> Vec<u8> {
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_fn(width, height, |x, _| pixel(x).into())
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    png.into_inner()
}

/// As a window does between frames. A restart starts the diagnostics anew, so take them first.
fn reload(game: &mut Running) {
    game.eval("$.reload.check()");
    game.engine.restart_if_due().unwrap();
    game.frames(5);
}

/// The colour near the bottom, under any banner, and whether there is one.
fn look(game: &mut Running) -> ([u8; 4], bool) {
    let picture = game.picture();
    (picture.get_pixel(160, 230).0, picture.get_pixel(2, 2).0 != picture.get_pixel(2, 238).0)
}

const SPRITE: &str = "$.camera.at(0, -110); globalThis.node = $('<sprite>').at(0, 0)";

#[test]
fn an_image_changes_in_place_and_a_damaged_one_is_refused() {
    let setup = Game::new(&format!("{SPRITE}.sprite('a.png');")).with_gpu(320, 240).file("a.png", png(8, 8, |_| RED));
    setup.play(|game| {
        edit(setup.dir(), "a.png", &png(8, 8, |_| BLUE)[..50]);
        reload(game);
        assert_eq!((look(game), game.take_faults()), ((RED, true), vec![(Code::BadAsset, 0)]));
        edit(setup.dir(), "a.png", png(20, 10, |_| BLUE));
        reload(game);
        assert_eq!(
            (look(game), game.eval("[node.w, $.script.count(), $.reload.errors()]")),
            ((BLUE, false), json!([20, 0, []]))
        );
    });
}

#[test]
fn an_atlas_and_its_page_change_together_or_not_at_all() {
    let atlas = |x: u32, tag: &[&str]| {
        let frames = json!({"red": {"x": x, "y": 0, "w": 8, "h": 8}, "blue": {"x": 0, "y": 0, "w": 8, "h": 8}});
        json!({"frames": frames, "tags": {"idle": tag}}).to_string()
    };
    let setup = Game::new(&format!("{SPRITE}.sprite('a.json').animate('idle');"))
        .with_gpu(320, 240)
        .file("a.json", atlas(24, &["red"]))
        .file("a.png", png(32, 8, |x| if x < 24 { BLUE } else { RED }));
    setup.play(|game| {
        edit(setup.dir(), "a.png", png(16, 8, |x| if x < 8 { BLUE } else { RED }));
        reload(game);
        assert_eq!((look(game), game.take_faults()), ((RED, true), vec![(Code::BadAsset, 1)]));
        edit(setup.dir(), "a.json", atlas(8, &["red"]));
        reload(game);
        assert_eq!(look(game), (RED, false));
        edit(setup.dir(), "a.json", atlas(8, &["blue"]));
        reload(game);
        assert_eq!((look(game), game.eval("[node.playing(), $.script.count()]")), ((BLUE, false), json!([true, 0])));
    });
}

#[test]
fn data_reloads_in_place_and_bad_json_keeps_the_last_good() {
    let script = "globalThis.hero = $.resource.load('tuning.json').hero; $.weapons.loadFile('guns.json');
        globalThis.heard = [];
        for (const name of ['reloaded', 'failed']) $.reload.on(name, ({path}) => heard.push(`${name} ${path}`));";
    let guns = |rpm: &str| format!(r#"{{"weapons": [{{"id": "a", "rpm": {rpm}}}]}}"#);
    let setup =
        Game::new(script).file("tuning.json", r#"{"hero": {"speed": 1, "old": 0}}"#).file("guns.json", guns("5"));
    setup.play(|game| {
        edit(setup.dir(), "tuning.json", "{\n\"hero\": {\"speed\": 2,}}");
        edit(setup.dir(), "guns.json", guns("-1"));
        reload(game);
        assert_eq!(game.take_faults(), [(Code::BadAsset, 2), (Code::BadAsset, 1)]);
        assert_eq!(game.eval("[hero.speed, $.weapons.get('a').rpm]"), json!([1, 5]));
        edit(setup.dir(), "tuning.json", r#"{"hero": {"speed": 3}}"#);
        edit(setup.dir(), "guns.json", guns("7"));
        reload(game);
        assert_eq!(game.eval("[hero, $.weapons.get('a').rpm]"), json!([{"speed": 3}, 7]));
        let heard = ["failed tuning.json", "failed guns.json", "reloaded tuning.json", "reloaded guns.json"];
        assert_eq!(game.eval("heard"), json!(heard));
    });
}

#[test]
fn a_changed_script_restarts_the_scene_and_a_broken_one_does_not() {
    let script = "import { speed } from './rules.js'; globalThis.speed = speed;
        globalThis.gold = $.script.keep('gold', () => gold) ?? 0;
        $.scene.add('title', () => {}).add('cave', (_, data) => { globalThis.cave = [data, $.resource.get('a.txt')]; });
        $.ready(() => $.scene.load('title', {transition: 'none'}));";
    let setup = Game::new(script).file("rules.js", "export const speed = 1;").file("a.txt", "dark");
    let state =
        |game: &mut Running| game.eval("[speed, gold, $.scene.current(), $.script.count(), $.reload.errors().length]");
    setup.play(|game| {
        game.frames(3);
        game.eval("gold = 7, $.scene.load('cave', {transition: 'none', data: {door: 2}, resources: ['a.txt']}), 0");
        game.frames(5);
        edit(setup.dir(), "rules.js", "export const speed = 2;");
        reload(game);
        assert_eq!((state(game), game.eval("cave")), (json!([2, 7, "cave", 1, 0]), json!([{"door": 2}, "dark"])));

        edit(setup.dir(), "rules.js", "\nexport const speed = ;");
        reload(game);
        assert_eq!((state(game), game.take_faults()), (json!([2, 7, "cave", 1, 1]), vec![(Code::Syntax, 2)]));

        // This one parses, so the game restarts, and then goes back to the last good scripts.
        edit(setup.dir(), "rules.js", "\n\nexport const speed = nowhere;");
        reload(game);
        assert_eq!(state(game), json!([2, 7, "cave", 2, 1]));
        assert_eq!(game.eval("$.reload.errors().map(({error}) => [error.file, error.line])"), json!([["rules.js", 3]]));

        edit(setup.dir(), "rules.js", "export const speed = 3;");
        reload(game);
        assert_eq!(state(game), json!([3, 7, "cave", 3, 0]));
        game.forget_diagnostics();
    });
}

#[test]
fn data_that_breaks_its_schema_causes_no_restart_and_a_mended_map_does() {
    let script = "globalThis.box = $.prefab.instantiate('box'); try { $.tilemap.load('a.tmx'); } catch {}";
    let map = r#"<map width="1" height="1" tilewidth="8" tileheight="8"></map>"#;
    let setup = Game::new(script).file("prefabs/box.json", r#"{"x": 1}"#).file("a.tmx", &map[..20]);
    let state = "[box.x, $.count('tilemap'), $.script.count(), $.reload.errors().length]";
    setup.play(|game| {
        edit(setup.dir(), "a.tmx", map);
        reload(game);
        assert_eq!(game.eval(state), json!([1, 1, 1, 0]));
        edit(setup.dir(), "prefabs/box.json", r#"{"x": "left"}"#);
        reload(game);
        assert_eq!((game.eval(state), game.take_faults()), (json!([1, 1, 1, 1]), vec![(Code::BadAsset, 1)]));
        edit(setup.dir(), "prefabs/box.json", r#"{"x": 2}"#);
        reload(game);
        game.forget_diagnostics();
        assert_eq!(game.eval(state), json!([2, 1, 2, 0]));
    });
}

#[test]
fn a_map_from_the_background_reloads_its_collision_data_or_keeps_it() {
    let tileset = |top: &str| {
        format!(
            r#"<tileset name="t" tilewidth="16" tileheight="16" tilecount="1" columns="1">
            <image source="t.png" width="16" height="16"/>
            <tile id="0"><objectgroup><object id="1" x="0" y="{top}" width="16" height="4"/></objectgroup></tile>
            </tileset>"#
        )
    };
    let map = r#"<map version="1.10" orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" source="t.tsx"/>
        <layer name="a" width="1" height="1"><data encoding="csv">1</data></layer></map>"#;
    let script = "$('<sprite>').sprite('other.png').at(99, 0); await $.resource.request(['a.tmx']);
        $.tilemap.load('a.tmx'); $.camera.at(8, -102);";
    let setup = Game::new(script).with_gpu(320, 240).file("a.tmx", map).file("t.tsx", tileset("2"));
    let setup = setup.file("t.png", png(16, 16, |_| RED)).file("other.png", png(16, 16, |_| BLUE));
    let floor_y = |game: &mut Running| game.number("$.world.raycast({x: 8, y: -20}, {x: 8, y: 40}).point.y").round();
    setup.play(|game| {
        game.run_to_end();
        game.frames(2);
        assert_eq!((floor_y(game), look(game)), (2.0, (RED, false)));
        edit(setup.dir(), "t.tsx", &tileset("9")[..200]);
        reload(game);
        assert_eq!((floor_y(game), look(game), game.take_diagnostics().len()), (2.0, (RED, true), 1));
        edit(setup.dir(), "t.tsx", tileset("9"));
        edit(setup.dir(), "t.png", png(16, 16, |_| BLUE));
        reload(game);
        assert_eq!((floor_y(game), look(game), game.number("$.script.count()")), (9.0, (BLUE, false), 0.0));
    });
}

fn frames_until(game: &mut Running, condition: &str) {
    let start = Instant::now();
    while game.eval(condition) != true {
        assert!(start.elapsed() < Duration::from_secs(120), "never {condition}");
        game.frames(1);
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn the_watcher_notices_a_change_by_itself() {
    let setup =
        Game::new("$.reload.enabled(true).watch('a.txt', (path) => { globalThis.text = $.fs.readText(path); });");
    let setup = setup.file("a.txt", "old");
    setup.play(|game| {
        game.frames(1);
        edit(setup.dir(), "a.txt", "new");
        frames_until(game, "text === 'new'");
    });
}

#[test]
fn in_real_time_a_large_image_arrives_over_frames_with_true_progress() {
    let bytes = png(2100, 1200, |x| if x < 2090 { BLUE } else { RED });
    let (n_file_bytes, n_pixel_bytes) = (bytes.len(), 2100 * 1200 * 4);
    let script = "globalThis.seen = []; globalThis.request = $.resource.request(['big.png']);
        $.update(() => seen.push(request.progress()));
        request.on('ready', () => $('<sprite>').sprite('big.png').at(0, 0)); $.camera.at(1045, 485);";
    Game::new(script).with_gpu(320, 240).realtime().file("big.png", bytes).play(|game| {
        frames_until(game, "request.state() === 'ready'");
        let done = game.eval("[...new Set(seen.map((one) => one.bytes_done))].filter(Boolean)");
        let done: Vec<usize> = serde_json::from_value(done).unwrap();
        assert_eq!((done[0], done[done.len() - 1]), (n_file_bytes, n_file_bytes + n_pixel_bytes));
        assert!(done.windows(2).all(|pair| (1..3 << 20).contains(&(pair[1] - pair[0]))), "{done:?}");
        let is_exact =
            format!("seen.every((one) => one.estimated || one.bytes_total === {})", n_file_bytes + n_pixel_bytes);
        assert_eq!(game.eval(&is_exact), true);
        game.frames(1);
        let picture = game.picture();
        assert!((0..=230).all(|y| [100, 160].map(|x| picture.get_pixel(x, y).0) == [BLUE, RED]));
    });
}

#[test]
fn particles_and_layered_effects_reload_in_place_and_keep_the_last_good() {
    let script =
        "globalThis.smoke = $.particles.load('a.particles.json', { size: 3 }).burst(1); $.vfx.load('a.vfx.json');
        $.particles.define('named', 'a.particles.json');";
    let effects =
        |name: &str, kind: &str| format!(r#"{{"effects": {{"{name}": {{"layers": [{{"use": "{kind}"}}]}}}}}}"#);
    let setup = Game::new(script)
        .file("a.particles.json", r#"{"emitting": false, "speed": 5, "gravity": 9}"#)
        .file("a.vfx.json", effects("old", "fx.pulse"));
    let state = "[smoke.count(), smoke.params(), $.particles.preset('named').speed, $.vfx.names()]";
    setup.play(|game| {
        edit(setup.dir(), "a.particles.json", r#"{"speed": "fast"}"#);
        edit(setup.dir(), "a.vfx.json", effects("new", "fx.teapot"));
        reload(game);
        assert_eq!(game.take_faults(), [(Code::BadAsset, 1), (Code::BadAsset, 1)]);
        assert_eq!(game.eval(state), json!([1, {"emitting": false, "speed": 5, "gravity": 9, "size": 3}, 5, ["old"]]));
        edit(setup.dir(), "a.particles.json", r#"{"speed": 7, "size": 50}"#);
        edit(setup.dir(), "a.vfx.json", effects("new", "fx.pulse"));
        reload(game);
        assert_eq!(game.eval(state), json!([1, {"emitting": false, "speed": 7, "size": 3}, 7, ["old", "new"]]));
    });
}

#[test]
fn a_sound_and_its_description_change_in_place_and_a_bad_sound_leaves_the_old_one() {
    let game = Game::new("$.audio.load('game.audio.json'); $.sound.preload('./beep');")
        .file("beep.wav", include_bytes!("../acceptance/sounds/click.wav"))
        .file("game.audio.json", r#"{"buses": {"ui": {"volume": 0.5}}}"#);
    game.play(|running| {
        running.eval("globalThis.isSameRun = true");
        let state = "[isSameRun, $.sound.duration('./beep'), $.audio.volume('ui')]";
        assert_eq!(running.eval(state), json!([true, 0.01, 0.5]));
        edit(game.dir(), "beep.wav", include_bytes!("../acceptance/sounds/mid.flac"));
        edit(game.dir(), "game.audio.json", r#"{"buses": {"ui": {"volume": 0.25}}}"#);
        reload(running);
        assert_eq!(running.eval(state), json!([true, 1, 0.25]));
        edit(game.dir(), "beep.wav", "");
        reload(running);
        assert_eq!(running.take_faults(), [(Code::BadAsset, 0)]);
        assert_eq!(running.eval(state), json!([true, 1, 0.25]));
    });
}
