use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use crate::{Place, Ran, SENTE};

const RUN: &str = "run game --headless --gpu none --frames 1 --data data";
const SAMPLE: &str = include_str!("samples/save-1.json");
const COUNT_RUNS: &str =
    "$.store.load(); $.store.set('runs', $.store.get('runs', 0) + 1).save(); console.log($.store.get('runs'))";

fn run(place: &Place, main: &str) -> Ran {
    place.write("game/main.js", main);
    place.sente(RUN)
}

fn count_runs(place: &Place, dir: &str) -> String {
    place.sente(&format!("run {dir} --headless --gpu none --frames 1")).shows(0, &[]).out.trim().to_owned()
}

#[test]
fn saves_follow_the_id_when_the_game_moves() {
    let place = Place::new(COUNT_RUNS).with("game/project.json", r#"{ "id": "org.example.Quest", "title": "A" }"#);
    assert_eq!(count_runs(&place, "game"), "1");
    std::fs::rename(place.path("game"), place.path("moved")).unwrap();
    place.write("moved/project.json", r#"{ "schema_version": 2, "project": { "id": "org.example.Quest" } }"#);
    assert_eq!(count_runs(&place, "moved"), "2");
    for id in ["org.example.quest", "../../escaped", "NUL"] {
        place.write("moved/project.json", format!(r#"{{ "id": "{id}" }}"#));
        assert_eq!(count_runs(&place, "moved"), "1");
    }
    assert_eq!(std::fs::read_dir(place.path("moved")).unwrap().count(), 2, "the game's folder is never written");
    place.write("moved/project.json", r#"{ "id": [] }"#);
    place.sente("run moved --headless --gpu none").shows(1, &["project.json:1", "must be a string"]);
}

#[test]
fn the_folder_of_an_id_never_changes() {
    let place =
        Place::new("console.log($.fs.basePath())").with("game/project.json", r#"{ "id": "org.example.Quest" }"#);
    assert!(count_runs(&place, "game").replace('\\', "/").ends_with("sente/games/org-example-quest-76f18a9aadd43bad/"));
}

#[test]
fn games_without_an_id_never_share_a_folder() {
    let place = Place::new(COUNT_RUNS).with("other/game/main.js", COUNT_RUNS);
    let runs = || ["game", "other/game", "other/../game"].map(|dir| count_runs(&place, dir));
    assert_eq!(runs(), ["1", "1", "2"]);
    ["game", "other/game"].iter().for_each(|dir| place.write(&format!("{dir}/project.json"), r#"{ "id": "" }"#));
    assert_eq!(runs(), ["3", "2", "4"]);
}

#[test]
fn a_version_1_save_loads_however_an_editor_saved_it() {
    let pretty = format!("{:#}", SAMPLE.parse::<serde_json::Value>().unwrap()).replace('\n', "\r\n");
    let marked = format!("\u{feff}{pretty}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let place = Place::new("");
    for bytes in [SAMPLE.into(), pretty.into(), marked.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
    {
        place.write("data/save.json", bytes);
        assert_eq!(run(&place, "console.log($.store.load(), $.store.save())").shows(0, &["true true"]).err, "");
        assert_eq!(place.read("data/save.json"), SAMPLE.replace("1840", "0").as_bytes());
    }
}

#[test]
fn a_damaged_save_is_kept_whether_or_not_the_game_tried_to_load_it() {
    let damaged: [&[u8]; 6] = [
        &SAMPLE.as_bytes()[..50],
        b"",
        &[0; 64],
        b"{\"data\":{\"name\":\"Zo\xeb\"}}",
        b"[1]",
        br#"{"version":2,"data":{}}"#,
    ];
    let place = Place::new("");
    for (index, bytes) in damaged.into_iter().enumerate() {
        place.write("data/save.json", bytes);
        let kept = format!("save.json.damaged{}", if index == 0 { String::new() } else { format!("-{}", index + 1) });
        run(&place, "console.log($.store.set('a', 1).load(), $.store.all())")
            .shows(0, &["false { a: 1 }", "warning: "]);
        run(&place, "console.log($.store.save(), $.store.load())").shows(0, &["true true", &kept]);
        assert_eq!(place.read(&format!("data/{kept}")), bytes);
    }
    place.write("data/save.json", "{\n  \"data\": oops");
    run(&place, "$.store.load()").shows(0, &["save.json:2:11: E_BAD_ASSET"]);
}

#[test]
fn autosave_writes_once_more_at_the_end_and_an_empty_store_replaces_nothing() {
    let place = Place::new("").with("data/save.json", SAMPLE);
    run(&place, "$.store.autoSave(1)").shows(0, &[]);
    assert_eq!(place.read("data/save.json"), SAMPLE.as_bytes());
    run(&place, "$.store.load(); $.store.autoSave(); $.exit(() => $.store.set('level', 4))").shows(0, &[]);
    run(&place, "$.store.load(); console.log($.store.get('level'), $.store.get('name'))").shows(0, &["4 Zoë"]);
}

#[test]
fn a_game_killed_while_it_saves_leaves_a_whole_save() {
    let main =
        "const saves = [...'ab'].map((letter) => JSON.stringify({ version: 1, data: { blob: letter.repeat(1e6) } }));
        const save = (n) => $.fs.write('save.json', saves[n % 2]);
        if (!$.fs.exists('save.json')) save(0);
        console.log('saving');
        $.update(() => { for (let n = 0; n < 20; n++) save(n); });";
    let place = Place::new(main);
    for moment in 0..50 {
        let mut command = place.command(SENTE);
        let mut game =
            command.args(RUN.replace("--frames 1", "--frames 99").split(' ')).stdout(Stdio::piped()).spawn().unwrap();
        BufReader::new(game.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        std::thread::sleep(Duration::from_micros(5000 + moment * 370));
        game.kill().unwrap();
        game.wait().unwrap();
        let save: serde_json::Value = serde_json::from_slice(&place.read("data/save.json")).unwrap();
        assert!(["a", "b"].iter().any(|letter| save["data"]["blob"] == letter.repeat(1_000_000)), "moment {moment}");
    }
    run(&place, "console.log($.store.load(), $.fs.list())").shows(0, &["true ['main.js', 'save.json']"]);
}

#[test]
fn what_a_killed_write_left_behind_is_cleared_later() {
    let place = Place::new("").with("data/.save.json.a1B2c3", "half").with("data/.save.json.recent", "half");
    let old = std::fs::File::options().write(true).open(place.path("data/.save.json.a1B2c3")).unwrap();
    old.set_modified(std::time::SystemTime::UNIX_EPOCH).unwrap();
    run(&place, "$.store.save()").shows(0, &[]);
    assert!(!place.path("data/.save.json.a1B2c3").exists() && place.path("data/.save.json.recent").exists());
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_up_halfway_gives_an_error_and_keeps_the_old_save() {
    let place = Place::new("console.log($.store.set('blob', 'x'.repeat(1e6)).save())").with("data/save.json", SAMPLE);
    // A limit on the size of files makes a write fail part of the way through, as a full disk does.
    let script = format!("trap '' XFSZ; ulimit -f 500; exec \"$0\" {RUN}");
    Ran::of(place.command("sh").args(["-c", &script, SENTE])).shows(1, &["false", "main.js:1:", "E_SYSTEM"]);
    assert_eq!(place.read("data/save.json"), SAMPLE.as_bytes());
    assert_eq!(std::fs::read_dir(place.path("data")).unwrap().count(), 1);
}

#[test]
fn a_place_that_cannot_be_written_gives_an_error() {
    let place = Place::new("").with("data/save.json", SAMPLE);
    let mut permissions = place.path("data/save.json").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(place.path("data/save.json"), permissions).unwrap();
    run(&place, "console.log($.store.save())").shows(1, &["false", "E_SYSTEM", "read-only"]);
    assert_eq!(place.read("data/save.json"), SAMPLE.as_bytes());
    run(&Place::new("").with("data", "a file"), "console.log($.store.save())").shows(1, &["false", "E_SYSTEM"]);
}

#[test]
fn the_data_folder_has_a_limit_and_removing_makes_room() {
    let place = Place::new("").with("data/small.txt", "1234");
    std::fs::File::create(place.path("data/sparse")).unwrap().set_len(1 << 30).unwrap();
    let main = "const { write, remove } = $.fs;
        console.log(write('new.txt', 'x'), write('small.txt', '12'), remove('sparse'), write('new.txt', 'x'))";
    run(&place, main).shows(1, &["false true true true", "E_LIMIT"]);
}

#[cfg(unix)]
#[test]
fn no_path_or_link_leads_out_of_the_two_folders() {
    let place = Place::new("").with("outside/note.txt", "private").with("data/own.txt", "");
    for (link, target) in [("folder", "outside"), ("file", "outside/note.txt"), ("dangling", "outside/new.txt")] {
        std::os::unix::fs::symlink(place.path(target), place.path("data").join(link)).unwrap();
        std::os::unix::fs::symlink(place.path(target), place.path("game").join(format!("game-{link}"))).unwrap();
    }
    let outside = place.path("outside");
    let main = format!(
        "const {{ readText, write, exists, remove, list, basePath }} = $.fs;
        const folders = ['../outside', 'a/../../outside', '..\\\\outside', 'folder'];
        folders.push({outside:?}, basePath() + '../outside');
        for (const path of [...folders.map((folder) => folder + '/note.txt'), 'file', 'dangling']) {{
          const found = [readText(path), exists(path), write(path, 'x'), $.store.save(path), remove(path)];
          if (found.some(Boolean)) console.log('reached', path, found);
        }}
        for (const path of [...folders, '..', 'game-folder']) if (list(path).length > 0) console.log('listed', path);
        for (const path of ['game-file', 'game-folder/note.txt']) if (readText(path)) console.log('read', path);"
    );
    assert_eq!(run(&place, &main).shows(1, &["E_BAD_PATH"]).out, "");
    assert_eq!((place.read("outside/note.txt"), std::fs::read_dir(outside).unwrap().count()), (b"private".into(), 1));
}
