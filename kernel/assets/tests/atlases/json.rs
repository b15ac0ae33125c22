use glam::Vec2;
use sente_assets::Images;
use sente_kernel::Code;
use serde_json::json;

use crate::{Game, place};

fn strip(n_frames: u32, meta: serde_json::Value) -> String {
    let frame =
        |n| json!({"filename": format!("f{n}"), "frame": {"x": 8 * n, "y": 0, "w": 8, "h": 8}, "duration": 50 + n});
    json!({"frames": (0..n_frames).map(frame).collect::<Vec<_>>(), "meta": meta}).to_string()
}

#[test]
fn a_tag_plays_its_direction_and_its_repeats() {
    let cases: [(&str, &str, &[u32]); 8] = [
        ("forward", "0", &[1, 2, 3]),
        ("reverse", "0", &[3, 2, 1]),
        ("pingpong", "0", &[1, 2, 3, 2]),
        ("pingpong_reverse", "0", &[3, 2, 1, 2]),
        ("forward", "2", &[1, 2, 3, 1, 2, 3]),
        ("pingpong", "1", &[1, 2, 3]),
        ("pingpong", "2", &[1, 2, 3, 2, 1]),
        ("pingpong_reverse", "3", &[3, 2, 1, 2, 3, 2, 1]),
    ];
    let mut game = Game::new();
    game.write_image("a.png", 32, 8);
    for (direction, repeat, frames) in cases {
        let tag = json!({"name": "t", "from": 1, "to": 3, "direction": direction, "repeat": repeat});
        let atlas = game.load("a.json", strip(4, json!({"frameTags": [tag]})));
        assert_eq!((&atlas.tags[0].frames[..], atlas.tags[0].loops), (frames, repeat == "0"), "{direction} {repeat}");
        assert_eq!(atlas.durations_ms, [50.0, 51.0, 52.0, 53.0].map(Some));
    }
}

#[test]
fn trim_rotation_and_inner_padding_keep_the_logical_frame() {
    let mut game = Game::new();
    game.write_image("sheet.png", 64, 64);
    let frame = |w, h, rotated| {
        let kept = json!({"x": 4, "y": 6, "w": 10, "h": 20});
        let place = json!({"x": 2, "y": 3, "w": w, "h": h});
        json!({"frame": place, "rotated": rotated, "spriteSourceSize": kept, "sourceSize": {"w": 32, "h": 32}})
    };
    let frames = json!({"plain": frame(10, 20, false), "turned": frame(10, 20, true), "padded": frame(12, 22, false)});
    game.load("sheet.atlas.json", json!({"frames": frames}).to_string());
    let [plain, turned, padded] = ["plain", "turned", "padded"].map(|name| game.frame("sheet.atlas.json", name));
    assert_eq!(
        [plain, turned, padded].map(|it| (it.sprite.corner, it.sprite.size)),
        [([2, 3], [10, 20]), ([2, 3], [20, 10]), ([3, 4], [10, 20])]
    );
    for trim in [plain, turned, padded].map(|frame| frame.trim().unwrap()) {
        assert_eq!((trim.shift * 32.0, trim.scale * 32.0), (Vec2::new(-7.0, 0.0), Vec2::new(10.0, 20.0)));
    }
}

#[test]
fn pages_come_from_a_set_from_textures_or_from_loose_images() {
    let mut game = Game::new();
    ["art/a.png", "art/b.png"].iter().for_each(|path| game.write_image(path, 8, 8));
    let whole = json!({"frame": {"x": 0, "y": 0, "w": 8, "h": 8}});
    let page = |name: &str, other: &str| {
        let meta =
            json!({"image": format!("C:\\Users\\me\\{name}.png"), "related_multi_packs": [format!("{other}.json")]});
        json!({"frames": {name: whole}, "meta": meta})
    };
    game.write("art/b.json", page("b", "set").to_string());
    let texture = |name: &str| json!({"image": format!("{name}.png"), "frames": {name: whole}});
    let forms = [
        page("a", "b"),
        json!({"textures": [texture("a"), texture("b")]}),
        json!({"frames": {"a": "a.png", "b": "b.png"}}),
    ];
    for mut form in forms {
        form["tags"] = json!({"both": ["b", "a"]});
        assert_eq!(game.load("art/set.json", form.to_string()).tags[0].frames, [1, 0]);
        let paths = ["a", "b"].map(|name| game.assets.images.path(game.frame("art/set.json", name).sprite.image));
        assert_eq!(paths, ["art/a.png", "art/b.png"]);
    }
}

#[test]
fn what_an_author_adds_outlives_a_new_export() {
    let mut game = Game::new();
    game.write_image("export.png", 32, 8);
    let own = json!({"from": "export.json", "frames": {"*": {"pivot": [0.5, 1]}, "f1": {"sockets": {"hand": [6, 2]}}}});
    for n_frames in [2, 4] {
        game.write("export.json", strip(n_frames, json!({})));
        let ids = game.load("hero.atlas.json", own.to_string()).ids.clone();
        let records: Vec<_> = ids.iter().map(|&id| game.frames.get(id).unwrap()).collect();
        assert!(
            records.len() == n_frames as usize && records.iter().all(|it| it.frame.pivot == Some(Vec2::new(0.5, 1.0)))
        );
        assert_eq!((records[0].sockets.len(), records[1].sockets[0].pos), (0, Vec2::new(6.0, 2.0)));
    }
}

#[test]
fn an_id_follows_its_name_and_never_shows_another_frame() {
    let mut game = Game::new();
    game.write_image("a.png", 32, 8);
    let at = |x| json!({"x": x, "y": 0, "w": 8, "h": 8});
    let old = game.load("a.json", json!({"frames": {"gone": at(0), "moved": at(8)}}).to_string()).ids.clone();
    let new = game.load("a.json", json!({"frames": {"fresh": at(0), "moved": at(24)}}).to_string()).ids.clone();
    assert!(new[1] == old[1] && new[0] != old[0]);
    let sprites: Vec<_> = old.iter().map(|&id| game.frames.get(id).unwrap().frame.sprite).collect();
    assert_eq!((sprites[0].image, sprites[1].corner), (Images::PLACEHOLDER, [24, 0]));
}

#[test]
fn each_fault_has_its_place() {
    let game = Game::new();
    game.write_image("a.png", 8, 8);
    let cases = [
        ("{\"frames\": {\n \"a\": {\"x\": 4, \"y\": 0, \"w\": 8, \"h\": 8}}}", (2, 7), "reaches 12×8"),
        (
            "{\"frames\": {\n \"a\": {\"x\": -1, \"y\": 0, \"w\": 8, \"h\": 8}}}",
            (2, 13),
            "frames.a.x must be at least 0",
        ),
        ("{\"frames\": {\"a\": \"a.png\"},\n \"tags\": {\"t\": [\"a\", \"b\"]}}", (2, 22), "there is no frame \"b\""),
        ("{\"frames\": {\"a\": {\"x\": 1}}}", (1, 18), "needs x, y, w and h"),
        ("{\"from\": \"a.json\"}", (1, 1), "at least one frame"),
    ];
    for (text, (line, column), message) in cases {
        game.write("a.json", text);
        let error = game.read("a.json").err().unwrap();
        assert!(place(&error) == ("a.json", line, column) && error.message.contains(message), "{error}");
    }
    game.write("a.json", strip(1, json!({"image": "A.png"})));
    let errors = game.read("a.json").unwrap().errors;
    assert!(errors[0].code == Code::MissingAsset && errors[0].message.contains("letter case"), "{errors:?}");
}
