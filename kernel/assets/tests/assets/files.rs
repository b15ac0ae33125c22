use sente_assets::{Files, MAX_FILE_BYTES};
use sente_kernel::Code;

use crate::{Game, place};

#[test]
fn references_become_game_paths() {
    let files = Game::new().assets.files;
    let on_disk = format!("{}/art/a.png", files.game_dir().display());
    for (from, reference, expected) in [
        ("", "./art//a.png", "art/a.png"),
        ("", r"art\a.png", "art/a.png"),
        ("maps/one.tmx", "../art/a.png", "art/a.png"),
        ("maps/one.tmx", "a.png", "maps/a.png"),
        ("maps/one.tmx", "/art/a.png", "art/a.png"),
        ("maps/one.tmx", &on_disk, "art/a.png"),
    ] {
        assert_eq!(files.resolve(from, reference).unwrap(), expected);
    }
}

#[test]
fn spaces_and_cyrillic_work() {
    let game = Game::new();
    game.write("мои уровни/первый уровень.txt", "да");
    assert_eq!(game.assets.files.read_text(r"мои уровни\первый уровень.txt").unwrap(), "да");
}

#[test]
fn nothing_outside_the_roots_is_reached() {
    let game = Game::new();
    game.write("../other.txt", "x");
    for path in ["../other.txt", r"a\..\..\other.txt", "/../other.txt", "C:/other.txt", "", "a\0b", "."] {
        assert_eq!(game.assets.files.read(path).unwrap_err().code, Code::BadPath, "{path}");
        assert!(!game.assets.files.exists(path));
    }
    let on_disk = game.outer.path().join("other.txt");
    assert!(game.assets.files.read(on_disk.to_str().unwrap()).is_err());
}

#[cfg(unix)]
#[test]
fn links_work_only_inside_the_roots() {
    let game = Game::new();
    game.write("../other.txt", "x");
    let files = &game.assets.files;
    for (name, target) in [("out.txt", "../other.txt"), ("up", ".."), ("in.png", "tiles.png"), ("loop", "loop")] {
        std::os::unix::fs::symlink(target, files.game_dir().join(name)).unwrap();
    }
    assert!(files.exists("in.png"));
    for path in ["out.txt", "up/other.txt", "loop"] {
        assert_eq!(files.read(path).unwrap_err().code, Code::BadPath, "{path}");
    }
    assert!(!files.read("up/OTHER.txt").unwrap_err().message.contains("other.txt"));
}

#[test]
fn the_second_root_comes_after_the_game() {
    let game = Game::new();
    for (path, text) in [("a.txt", "game"), ("../a.txt", "outer"), ("../b.txt", "only outer")] {
        game.write(path, text);
    }
    let files = Files::new(game.assets.files.game_dir(), Some(game.outer.path())).unwrap();
    let on_disk = game.outer.path().join("a.txt");
    for (path, text) in
        [("a.txt", "game"), ("b.txt", "only outer"), ("../a.txt", "outer"), (on_disk.to_str().unwrap(), "outer")]
    {
        assert_eq!(files.read_text(path).unwrap(), text, "{path}");
    }
    assert_eq!(files.read("../../a.txt").unwrap_err().code, Code::BadPath);
}

#[cfg(target_os = "linux")]
#[test]
fn a_wrong_letter_case_is_named() {
    let game = Game::new();
    game.write("Art/Герой.png", "x");
    let error = game.assets.files.read("art/герой.png").unwrap_err();
    assert_eq!(error.code, Code::MissingAsset);
    assert!(error.message.contains("Art/Герой.png"), "{error}");
}

#[test]
fn text_is_decoded_by_its_byte_order_mark() {
    let game = Game::new();
    let units = || "\u{feff}мир".encode_utf16();
    game.write("8", "\u{feff}мир");
    game.write("le", units().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    game.write("be", units().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    game.write("1251", b"ok\n\xec\xe8\xf0");
    for path in ["8", "le", "be"] {
        assert_eq!(game.assets.files.read_text(path).unwrap(), "мир");
    }
    assert_eq!(place(&game.assets.files.read_text("1251").unwrap_err()), ("1251", 2));
}

#[test]
fn bad_json_has_a_line_and_a_column() {
    let game = Game::new();
    game.write("a.json", "{\n  \"a\": 1,\n}");
    game.write("deep.json", "[".repeat(100_000));
    let error = game.assets.files.read_json::<serde_json::Value>("a.json").unwrap_err();
    assert_eq!(error.place.as_ref().unwrap().to_string(), "a.json:3:1");
    assert_eq!(game.assets.files.read_json::<serde_json::Value>("deep.json").unwrap_err().code, Code::BadAsset);
}

#[test]
fn a_file_past_the_limit_is_not_read() {
    let game = Game::new();
    std::fs::File::create(game.assets.files.game_dir().join("big")).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert_eq!(game.assets.files.read("big").unwrap_err().code, Code::Limit);
}
