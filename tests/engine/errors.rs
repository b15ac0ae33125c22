//! Every fault gets a code, a file and a line, and never a panic or a hang.

use sente::{Code, Error};

use crate::harness::{Game, check};

fn load_error(game: Game) -> (Code, String, u32) {
    let error: Error = game.try_play(|_| ()).expect_err("the game must not load");
    let place = error.place.clone().unwrap_or_else(|| panic!("no place in: {error}"));
    (error.code, place.file, place.line)
}

#[test]
fn a_game_that_cannot_load_says_where() {
    let at = |code, file: &str, line| (code, file.to_owned(), line);
    assert_eq!(load_error(Game::new("\n\nlet = = 3;")), at(Code::Syntax, "main.js", 3));
    assert_eq!(load_error(Game::new("\nnothing();")), at(Code::Exception, "main.js", 2));
    assert_eq!(load_error(Game::new("\n$('<rect>').at(0 / 0, 1);")), at(Code::BadNumber, "main.js", 2));
    assert_eq!(load_error(Game::new("\nimport './gone.js';")), at(Code::Import, "main.js", 2));
    assert_eq!(load_error(Game::new("\n\n$.re2d.start();")), at(Code::Unsupported, "main.js", 3));
    assert_eq!(load_error(Game::new("throw 'text';")), at(Code::Exception, "main.js", 0));
    let wrong_name =
        Game::new("import { a } from './a.js';\nimport { b } from './a.js';").file("a.js", "export const a = 1;");
    assert_eq!(load_error(wrong_name), at(Code::Syntax, "main.js", 2));
    assert_eq!(
        load_error(Game::new("import a from './a.json';").file("a.json", "[\n1,\n]")),
        at(Code::BadAsset, "a.json", 3)
    );
    let nested = Game::new("import './мой мир (2)/a.js';").file("мой мир (2)/a.js", "\u{feff}\r\n\r\n\r\nif (;");
    assert_eq!(load_error(nested), at(Code::Syntax, "мой мир (2)/a.js", 4));
    assert_eq!(
        load_error(Game::new("").file("project.json", "{\n\"width\": \"wide\"}")),
        at(Code::BadAsset, "project.json", 2)
    );
}

#[test]
fn a_fault_in_a_callback_is_logged_and_the_game_goes_on() {
    let cases = [
        ("$.update(() => {\n undefined.x; });", Code::Exception),
        ("\n$.update(() => { throw 'just text'; });", Code::Exception),
        ("$.update(() => {\n JSON.parse('{'); });", Code::Exception),
        ("$.time.after(1, () => {\n $('<rect>').get(0).x = NaN; });", Code::BadNumber),
        ("$.ready(() => {\n $('<rect>').move(1e30, 0); });", Code::BadNumber),
        ("$.ready(() => {\n $('<sprite>').sprite('gone.png'); });", Code::MissingAsset),
        ("$.ready(async () => { await $.wait(1);\n throw new Error('late'); });", Code::Rejection),
        ("$.ready(() => {\n Promise.reject(7); });", Code::Rejection),
        ("$.ready(async () => {\n await import('./gone.js'); });", Code::Import),
        ("$.ready(() => {\n const down = () => 1 + down(); down(); });", Code::Limit),
        ("$.ready(() => {\n new ArrayBuffer(2e9); });", Code::Limit),
        ("$.ready(() => {\n $.re2dWorld.create(); });", Code::Unsupported),
        ("\nconst e = $('<enemy>').on('hit', () => e.heal(1).damage(1)); $.ready(() => e.damage(1));", Code::Limit),
    ];
    for (script, code) in cases {
        Game::new(script).play(|game| {
            game.frames(3);
            assert_eq!(game.take_faults(), [(code, 2)], "{script}");
            assert_eq!(game.eval("$.diag.list()[0].code"), code.name());
        });
    }
}

#[test]
fn a_rejection_that_is_handled_in_time_is_no_error() {
    check("const late = Promise.reject(1); await null; await late.catch(() => {});");
}

#[test]
fn an_endless_loop_is_stopped_even_if_it_catches() {
    let script = r#"
        let nFrames = 0;
        $.update(() => {
            for (;;) try { while (true) {} } catch {}
        });
        $.update(() => $.log(++nFrames));
        $.time.after(100, async () => { for (;;) await null; });
    "#;
    Game::new(script).play(|game| {
        game.frames(3);
        assert_eq!(game.take_faults(), [(Code::Timeout, 4)]);
        assert_eq!((game.printed().last().unwrap().as_str(), game.engine.host.wants_to_quit), ("3", false));
        game.frames(5);
        assert_eq!((game.take_faults(), game.engine.host.wants_to_quit), (vec![(Code::Timeout, 7)], true));
    });
}

#[test]
fn an_endless_loop_of_slow_native_calls_is_stopped() {
    let script =
        "for (let i = 0; i < 200_000; i++) $('<rect>');\n$.update(() => { while ($.count('rect:onScreen')); });";
    Game::new(script).play(|game| {
        game.frames(2);
        assert_eq!(game.take_faults(), [(Code::Timeout, 2)]);
    });
}

#[test]
fn wrappers_count_as_script_memory_and_have_a_limit() {
    check(
        r#"
        for (let i = 0; i < 10_000; i++) $('<rect>');
        const before = $.diag.heap().size, all = $('*');
        ok($.diag.heap().size - before > 70_000);
        throws('E_LIMIT', () => $(Array(1e5).fill(all)));
        "#,
    );
}

#[test]
fn repeats_are_counted_and_a_flood_is_cut_off() {
    let script = "$.update(() => { throw new Error('same'); });\n$.update(() => { throw new Error($.time.frame()); });";
    Game::new(script).play(|game| {
        game.frames(100);
        let logged = game.take_diagnostics();
        assert_eq!((logged.len(), logged[0].count, game.number("$.diag.dropped()")), (9, 100, 92.0));
        assert!(logged[0].error.stack.as_ref().unwrap().contains("main.js:1"));
    });
}

#[test]
fn a_game_reaches_its_own_modules_and_nothing_else() {
    let script = r#"
        import dollar from 'r2d';
        import { depth } from './lib/a.js';
        import data from './data.json' with { type: 'json' };
        equal(data, { text: 'a"b' });
        equal([dollar === $, nk === $, depth, (await import('/lib/b.js')).depth], [true, true, 2, 1]);
        for (const name of ['std', 'qjs:os', '../outside.js', '/etc/hostname', '<sente>/internal.js']) {
            equal(await import(name).catch((error) => error.code), 'E_IMPORT', name);
        }
        equal(
            ['engine', 'std', 'os', 'require', 'process', 'fetch', '__internal'].filter((name) => name in globalThis),
            [],
        );
        $.items = ['mine'];
        equal($.items, ['mine']);
    "#;
    let a = "import { depth as below } from './b.js'; import 'lib/b.js'; export const depth = below + 1;";
    Game::new(script)
        .file("data.json", r#"{"text": "a\"b"}"#)
        .file("lib/a.js", a)
        .file("lib/b.js", "export const depth = 1;")
        .check();
}

#[test]
fn the_console_shows_values() {
    let script = "const loop = { n: [1, 'a'] }; loop.self = loop; console.log('é', loop, $('<rect>', { id: 'a' }), '\\ud800'.length);";
    assert_eq!(Game::new(script).play(|game| game.printed()), ["é { n: [1, 'a'], self: [Circular] } [<rect#a>] 1"]);
}
