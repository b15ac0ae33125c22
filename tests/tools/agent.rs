use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value as Json, json};

use crate::{Place, SENTE};

const GAME: &str = "
    console.log('to the log');
    $.world.bounds(-400, -300, 800, 600);
    const hero = $('<player>', { id: 'hero', class: 'brave', x: 1.234, y: 5 }).gravity(false);
    $('<rect>', { class: 'coin', x: 50 });
    $('<rect>', { class: 'coin', x: 300 });
    $.camera.follow(hero);
    $.ready(() => { globalThis.score = 0; });
    $.agent.expose('score', () => score).expose('broken', () => null.x);
    globalThis.seen = [];
    globalThis.look = () => 0;
    $.update(() => seen.push(look()));";

struct Driven {
    child: Child,
    replies: BufReader<ChildStdout>,
    ready: Json,
    place: Place,
}

impl Driven {
    fn new(main: &str, flags: &str) -> Self {
        let place = Place::new(main);
        let mut command = place.command(SENTE);
        command.args(format!("--game game --agent --headless {flags}").split(' '));
        let log = std::fs::File::create(place.path("log")).unwrap();
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut driven = Self { child, replies, ready: Json::Null, place };
        driven.ready = driven.hear();
        driven
    }

    fn log(&self) -> String {
        String::from_utf8(self.place.read("log")).unwrap()
    }

    fn hear(&mut self) -> Json {
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap_or_else(|_| panic!("{line:?} after:\n{}", self.log()))
    }

    fn send_line(&mut self, line: &[u8]) -> Json {
        self.child.stdin.as_mut().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
        self.hear()
    }

    fn send(&mut self, request: Json) -> Json {
        self.send_line(request.to_string().as_bytes())
    }

    /// The reply without its `ok`, which must be true.
    #[track_caller]
    fn ok(&mut self, request: Json) -> Json {
        let mut reply = self.send(request);
        assert_eq!(reply.as_object_mut().unwrap().remove("ok"), Some(true.into()), "{reply}");
        reply
    }

    #[track_caller]
    fn eval(&mut self, code: &str) -> Json {
        self.ok(json!({ "cmd": "eval", "code": code }))["result"].take()
    }

    /// What an expression gives in each of the next frames, after some requests.
    #[track_caller]
    fn watch(&mut self, code: &str, requests: &[Json], n_frames: u32) -> Json {
        self.eval(&format!("seen = []; look = () => {code}"));
        for request in requests {
            self.ok(request.clone());
        }
        self.ok(json!({ "cmd": "step", "frames": n_frames }));
        self.eval("seen")
    }

    fn status(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

impl Drop for Driven {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn one_frame_runs_first_and_then_only_those_asked_for() {
    let mut game = Driven::new(GAME, "--gpu none --fixed-dt 0.02 --no-hot-reload");
    let version = env!("CARGO_PKG_VERSION");
    let ready = json!({ "event": "ready", "version": version, "agent": true, "headless": true, "fixed_dt": 0.02,
        "scene": null, "ok_js": true });
    assert_eq!(game.ready, ready);
    let pong = game.send(json!({ "cmd": "ping", "id": "a" }));
    assert_eq!(pong, json!({ "ok": true, "id": "a", "pong": true, "frame": 1, "time": 0.02 }));
    assert_eq!(game.ok(json!({ "cmd": "step" })), json!({ "frames": 1, "frame": 2, "time": 0.04 }));
    assert_eq!(game.ok(json!({ "cmd": "step", "frames": 2, "dt": 0.0625, "id": 7 }))["id"], 7);
    game.ok(json!({ "cmd": "step" }));
    assert_eq!(game.ok(json!({ "cmd": "frames" })), json!({ "frame": 5, "time": 0.04 + 0.0625 + 0.0625 + 0.0625 }));
    assert_eq!(game.eval("[$.agent.active, $.agent.frame(), score]"), json!([true, 5, 0]));
    assert_eq!(game.ok(json!({ "cmd": "quit" })), json!({}));
    assert_eq!((game.status(), game.log().as_str()), (Some(0), "to the log\n"));
}

#[test]
fn eval_keeps_globals_and_serialises_anything() {
    let mut game = Driven::new(GAME, "--gpu none");
    assert_eq!(game.eval("var kept = 4; undefined"), Json::Null);
    assert_eq!(game.eval("kept * 2"), 8);
    assert_eq!(game.eval("$('#hero')")[0]["id"], "hero");
    assert_eq!(game.eval("$('#hero').get(0)")["tag"], "player");
    assert_eq!(game.eval("$.wait(10)"), json!({}));
}

#[test]
fn state_and_queries_describe_the_game() {
    let mut game = Driven::new(GAME, "--gpu none --size 320x200 --title Quest");
    let hero = game.ok(json!({ "cmd": "inspect", "sel": "#hero" }))["node"].take();
    let keys = |object: &Json| object.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ");
    assert_eq!(keys(&hero), "uid id tag class x y w h angle hp max_hp team alive visible body ui aria");
    assert_eq!([&hero["x"], &hero["class"], &hero["aria"]], [&json!(1.23), &json!("brave"), &Json::Null]);
    assert_eq!(game.ok(json!({ "cmd": "inspect", "sel": "#none" })), json!({ "sel": "#none", "node": null }));
    let mut n_found = |request| game.ok(request)["nodes"].as_array().unwrap().len();
    assert_eq!(n_found(json!({ "cmd": "query", "sel": ".coin" })), 2);
    assert_eq!(n_found(json!({ "cmd": "query", "limit": 1 })), 1);

    let state = game.ok(json!({ "cmd": "state" }))["state"].take();
    assert_eq!(
        keys(&state),
        "frame time dt fps paused scene window camera world entities ui tests player score broken"
    );
    assert_eq!(keys(&state["window"]), "w h pixel_w pixel_h focused visible fullscreen title resizable vsync cursor");
    assert_eq!([&state["window"]["w"], &state["window"]["title"]], [&json!(320), &json!("Quest")]);
    assert_eq!(state["camera"]["followed"], json!({ "id": "hero", "tag": "player", "uid": hero["uid"] }));
    assert_eq!(state["world"]["bounds"], json!({ "x": -400, "y": -300, "w": 800, "h": 600 }));
    assert_eq!((&state["world"]["count"], state["entities"].as_array().unwrap().len()), (&json!(3), 3));
    assert_eq!(keys(&state["player"]), keys(&hero) + " vx vy on_ground");
    assert!(state["score"] == 0 && state["broken"]["error"].is_string() && state["tests"]["total"] == 0);
    let some = json!({ "cmd": "state", "entities": { "sel": ".coin", "limit": 1, "fields": ["x", "tag"] } });
    assert_eq!(game.ok(some)["state"]["entities"], json!([{ "tag": "rect", "x": 50 }]));

    let profile = game.ok(json!({ "cmd": "profile", "sel": ".coin", "x": 0, "y": 0, "radius": 100 }))["profile"].take();
    assert_eq!(keys(&profile), "allocations sel count bodies query frame");
    assert_eq!(keys(&profile["query"]), "native x y radius candidates results ms cap truncated");
    assert_eq!([&profile["count"], &profile["query"]["results"]], [2, 1]);
    assert_eq!(keys(&profile["frame"]), "frame_ms real_ms unaccounted_ms frames zones");
    assert_eq!(keys(&profile["frame"]["zones"][0]), "name ms peak gpu valid");
    assert_eq!(game.ok(json!({ "cmd": "profile" }))["profile"]["query"], Json::Null);
}

#[test]
fn input_reaches_the_next_frame() {
    let mut game = Driven::new(GAME, "--gpu none --fixed-dt 1/30");
    let tap = json!({ "cmd": "key", "key": "Left Shift" });
    assert_eq!(game.watch("$.input.down('shift')", &[tap], 2), json!([true, false]));
    let held = "['a', 'enter'].filter($.input.down).join()";
    assert_eq!(game.watch(held, &[json!({ "cmd": "key", "key": "A", "action": "down" })], 2), json!(["a", "a"]));
    assert_eq!(game.watch(held, &[json!({ "cmd": "keys", "hold": ["Return"] })], 1), json!(["enter"]));
    assert_eq!(game.watch(held, &[json!({ "cmd": "focus", "focused": false })], 1), json!([""]));
    game.ok(json!({ "cmd": "focus" }));
    let click = json!({ "cmd": "mouse", "button": 3 });
    assert_eq!(game.watch("$.input.down('mouse.right')", &[click], 2), json!([true, false]));
    game.ok(json!({ "cmd": "mouseMove", "x": 10, "y": 20 }));
    assert_eq!(game.ok(json!({ "cmd": "mouseMove", "dx": 5 })), json!({ "x": 15, "y": 20 }));
    let typed = [json!({ "cmd": "wheel", "amount": 2 }), json!({ "cmd": "text", "text": "да" })];
    let seen = game.watch("[$.input.mouse().x, $.input.wheel().y, $.input.text()]", &typed, 2);
    assert_eq!(seen, json!([[15, 2, "да"], [15, 0, ""]]));
    let pad = [json!({ "cmd": "pad", "button": 1 }), json!({ "cmd": "pad", "axis": 0, "value": -1 })];
    assert_eq!(game.watch("[$.input.down('gamepad.b'), $.input.padAxis('leftx')]", &pad, 1), json!([[true, -1]]));
    let fingers = "$.input.touches().map((touch) => touch.x)";
    let touches = [json!({ "cmd": "touch", "x": 3, "y": 4 }), json!({ "cmd": "touch", "finger": 1, "x": 8, "y": 4 })];
    assert_eq!(game.watch(fingers, &touches, 1), json!([[3, 8]]));
    assert_eq!(game.watch(fingers, &[json!({ "cmd": "touch", "action": "clear" })], 2)[1], json!([]));
}

#[test]
fn no_bad_line_ends_the_process_or_runs_a_frame() {
    let mut game = Driven::new(GAME, "--gpu none");
    let lines = r#"nonsense
        [1]
        "ping"
        {}
        {"cmd":5}
        {"cmd":"dance"}
        {"cmd":"toString"}
        {"cmd":"ping"} {"cmd":"ping"}
        {"cmd":"step","frames":-1}
        {"cmd":"step","frames":100001}
        {"cmd":"step","frames":"3"}
        {"cmd":"step","frames":1.5}
        {"cmd":"step","dt":0}
        {"cmd":"eval"}
        {"cmd":"eval","code":"}{"}
        {"cmd":"eval","code":"throw null"}
        {"cmd":"eval","code":"var a = {}; a.a = a"}
        {"cmd":"eval","code":"(function f() { f() })()"}
        {"cmd":"query","sel":"<rect>"}
        {"cmd":"query","sel":":nope"}
        {"cmd":"inspect"}
        {"cmd":"state","entities":{"fields":3}}
        {"cmd":"profile","x":1}
        {"cmd":"key","key":"Any"}
        {"cmd":"key","key":"A","action":"bash"}
        {"cmd":"keys","hold":"A"}
        {"cmd":"mouse","button":9}
        {"cmd":"mouseMove","x":1e300}
        {"cmd":"wheel"}
        {"cmd":"text","text":5}
        {"cmd":"touch","action":"poke"}
        {"cmd":"pad","slot":99,"button":0}
        {"cmd":"pad","button":99}
        {"cmd":"pad"}
        {"cmd":"screenshot"}"#;
    let awful = [b"\xff\xfe{".to_vec(), vec![b'['; 100_000], vec![b'x'; 17 << 20]];
    for line in lines.lines().map(|line| line.as_bytes().to_vec()).chain(awful) {
        let reply = game.send_line(&line);
        assert!(
            reply["ok"] == false && reply["error"].is_string(),
            "{reply} for {:.80}",
            String::from_utf8_lossy(&line)
        );
    }
    assert_eq!(game.send(json!({ "cmd": "dance", "id": [1] }))["id"], json!([1]));
    assert_eq!(game.send_line(b"\r\n\n\xef\xbb\xbf{\"cmd\":\"ping\"}\r")["frame"], 1);
    assert_eq!(game.eval("$.count()"), 3);
    assert_eq!(game.status(), Some(0), "waiting closes the input, and that ends the game");
}

#[test]
fn reload_starts_afresh_even_from_a_game_that_is_broken() {
    let mut game = Driven::new("let = = 1", "--gpu none --workers 2");
    assert_eq!(game.ready["ok_js"], false);
    game.place.write("game/main.js", "import './part.js'; $('<rect>'); $.exit(() => console.log('bye'))");
    for n in 1..=3 {
        game.place.write("game/part.js", format!("globalThis.part = {n}"));
        assert_eq!(game.ok(json!({ "cmd": "reload" })), json!({ "reloads": n, "ok_js": true }));
        assert_eq!(game.eval("[part, $.count(), $.time.frame(), typeof mark]"), json!([n, 1, 1, "undefined"]));
        game.eval("globalThis.mark = $('<rect>'); $.time.every(1, () => $('<rect>'))");
        game.ok(json!({ "cmd": "step", "frames": 5 }));
    }
    game.place.write("game/part.js", "null.x");
    assert_eq!(game.ok(json!({ "cmd": "reload" }))["ok_js"], false);
    assert!(game.log().contains("part.js:1") && game.log().matches("bye").count() == 3, "{}", game.log());
}

#[test]
fn a_game_that_hangs_can_be_reloaded() {
    let mut game = Driven::new("", "--gpu none");
    game.eval("for (const n of [1, 2, 3]) $.wait(1).then(async () => { for (;;) await 0; })");
    assert_eq!(game.send(json!({ "cmd": "step", "frames": 9 }))["code"], "E_TIMEOUT");
    assert_eq!(game.send(json!({ "cmd": "state" }))["code"], "E_TIMEOUT");
    assert_eq!(game.ok(json!({ "cmd": "reload" }))["ok_js"], true);
    assert_eq!(game.ok(json!({ "cmd": "step", "frames": 9 }))["frame"], 10);
}

#[test]
fn a_run_that_ends_during_a_step_still_replies() {
    let mut game = Driven::new("$.time.afterTicks(4, $.quit)", "--gpu none");
    assert_eq!(game.ok(json!({ "cmd": "step", "frames": 100 }))["frames"], 3);
    assert_eq!(game.status(), Some(0));
}

#[test]
fn a_screenshot_runs_one_frame_and_shows_the_reloaded_game() {
    let mut game = Driven::new("", "--size 32x24");
    game.place.write("game/main.js", "$('<sprite>').sprite('dot.png').size(100)");
    for color in [[255, 0, 0, 255], [0, 255, 0, 255]] {
        image::RgbaImage::from_pixel(4, 4, color.into()).save(game.place.path("game/dot.png")).unwrap();
        game.ok(json!({ "cmd": "reload" }));
        let reply = game.ok(json!({ "cmd": "screenshot", "path": "shots/a.png" }));
        assert_eq!([&reply["width"], &reply["height"], &game.eval("$.time.frame()")], [32, 24, 2]);
        assert_eq!(image::open(reply["path"].as_str().unwrap()).unwrap().into_rgba8()[(16, 12)].0, color);
    }
    assert_eq!(game.send(json!({ "cmd": "screenshot", "path": "game/main.js/a.png" }))["ok"], false);
}
