//! The `sente` command.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::harness::Game;

struct Outcome {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

fn sente(working_dir: &Path, args: &str) -> Outcome {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sente"));
    command.current_dir(working_dir).args(args.split(' ')).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

fn read_json(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

#[test]
fn a_headless_run_prints_and_reports() {
    let game = Game::new(
        "$('<rect>');\n$.update(() => {});\n$.exit(() => console.log($.time.tick(), $.agent.seed)); console.error('aside');",
    );
    let run = sente(
        game.dir(),
        "run . --headless --gpu none --frames 72 --fixed-dt 1/144 --seed 9 --workers 3 --report out/r.json",
    );
    assert_eq!((run.code, run.stdout.as_str(), run.stderr.as_str()), (Some(0), "30 9\n", "aside\n"));

    let report = read_json(game.dir().join("out/r.json"));
    for (pointer, expected) in [("/frames", 72), ("/workers", 3), ("/counts/nodes", 1), ("/counts/particles", 0)] {
        assert_eq!(report.pointer(pointer), Some(&expected.into()), "{pointer}");
    }
    assert_eq!((&report["backend"], &report["gpu_ms"]), (&"none".into(), &Value::Null));
    let cpu = ["p50", "p95", "p99", "max"].map(|key| report["cpu_ms"][key].as_f64().unwrap());
    assert!(cpu[0] > 0.0 && cpu.is_sorted() && report["peak_rss_mb"].as_f64() > Some(1.0));
    for zone in ["frame", "simulation", "rendering", "submit", "update main.js:2"] {
        assert!(report["phases"][zone]["p95"].as_f64() > Some(0.0), "{zone}");
    }
}

#[test]
fn an_error_fails_the_run_and_is_in_the_report() {
    let game = Game::new("$.update(() => {\n  $.time.frame() === 2 && boom();\n  console.log($.time.frame());\n});");
    let run = sente(game.dir(), "run . --headless --gpu none --frames 3 --report r.json");
    assert_eq!((run.code, run.stdout.as_str()), (Some(1), "1\n3\n"));
    assert!(run.stderr.starts_with("error: main.js:2:") && run.stderr.contains("E_EXCEPTION"), "{}", run.stderr);
    let logged = &read_json(game.dir().join("r.json"))["diagnostics"][0];
    assert_eq!(
        (&logged["code"], &logged["file"], &logged["line"]),
        (&"E_EXCEPTION".into(), &"main.js".into(), &2.into())
    );
}

#[test]
fn the_screenshot_is_of_the_last_frame_at_the_manifests_size() {
    let manifest = "\u{feff}{ \"schema_version\": 2, \"runtime\": { \"entry\": \"src/go.js\", \"window\": { \"width\": 64.0, \"height\": 48 } } }";
    let script = "const box = $('<rect>'); $.update(() => { box.color([$.time.frame() * 10, 0, 0]); $.time.frame() === 4 && $.quit(); });";
    let game = Game::new("").file("project.json", manifest).file("src/go.js", script);
    for (args, size, red) in [
        ("--frames 3", (64, 48), 30),
        ("--frames 99 --size 40x40", (40, 40), 40),
        ("--screenshot-at 2/60", (64, 48), 20),
    ] {
        assert_eq!(sente(game.dir(), &format!("run . --headless --screenshot s.png {args}")).code, Some(0));
        let picture = image::open(game.dir().join("s.png")).unwrap().into_rgba8();
        assert_eq!((picture.dimensions(), picture.get_pixel(size.0 / 2, size.1 / 2).0), (size, [red, 0, 0, 255]));
    }
}

#[test]
fn russianos_form_warns_of_unknown_flags_and_looks_in_the_working_directory() {
    let game = Game::new("")
        .file("game/main.js", "import { word } from 'common.js'; $.exit(() => $.log(word, $.startScene, $.window.size().w, $.time.frame()));")
        .file("common.js", "export const word = 'found';");
    let run = sente(game.dir(), "--game game --overlay --headless --gpu none --seconds 0.5 --scene cave --width 800");
    assert_eq!((run.code, run.stdout.as_str()), (Some(0), "found cave 800 30\n"));
    assert!(run.stderr.starts_with("warning: --overlay"), "{}", run.stderr);
    assert!(sente(game.dir(), "run game --headless --gpu none --frames 1").stderr.contains("E_IMPORT"));
}

#[test]
fn what_cannot_run_is_refused_with_a_reason() {
    let game = Game::new("").file("empty/readme.txt", "");
    let mut cases = vec![
        ("run nowhere --headless", 1, "nowhere"),
        ("run empty --headless", 1, "main.js"),
        ("run . --headless --gpu none --screenshot s.png", 1, "--gpu none"),
        ("run . --headless --gpu none --frames 1 --report main.js/r.json", 1, "cannot write"),
        ("run . --headless --frames 9 --warmup 9", 1, "--warmup"),
        ("run . --size 0x5", 2, "pixels from 1"),
        ("run . --fixed-dt nan", 2, "seconds above 0"),
        ("run . --workers 0", 2, "--workers"),
    ];
    if cfg!(target_os = "linux") {
        cases.push(("run .", 1, "--headless"));
    }
    for (args, code, reason) in cases {
        let run = sente(game.dir(), args);
        assert!(run.code == Some(code) && run.stderr.contains(reason), "{args}: {:?} {}", run.code, run.stderr);
    }
}
