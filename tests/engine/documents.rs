//! What documents need of the engine around them. Their own tests are in `gfx/ui` and `tests/acceptance`.

use std::time::{Duration, SystemTime};

use sente::Code;
use serde_json::json;

use crate::harness::Game;

const PAGE: &str = "<rml><head><link type='text/rcss' href='look.rcss'/></head>
    <body data-model='m'><p id='p'>{{ n }}</p><input id='i'/><select id='s'><option>a</option></select></body></rml>";

fn game(script: &str) -> Game {
    let script =
        format!("const m = $.ui.model('m', {{ n: 1 }}); globalThis.doc = $.ui.doc('page.rml').show(); {script}");
    Game::new(&script).file("page.rml", PAGE).file("look.rcss", "p { display: block; width: 10px; }")
}

#[test]
fn a_saved_file_reloads_in_place_and_a_broken_one_changes_nothing() {
    let setup = game("globalThis.n = 0; doc.on('p', 'click', () => (m.n = ++n));");
    setup.play(|game| {
        let edits =
            [("look.rcss", "p { display: block; width: 30px; }", vec![]), ("page.rml", "<rml/>", vec![Code::BadAsset])];
        for (n_clicks, (name, text, faults)) in (1..).zip(edits) {
            let path = setup.dir().join(name);
            std::fs::write(&path, text).unwrap();
            let later = SystemTime::now() + Duration::from_secs(2);
            std::fs::File::options().write(true).open(path).unwrap().set_modified(later).unwrap();
            game.eval("$.reload.check()");
            game.frames(2);
            assert_eq!(game.take_faults().iter().map(|fault| fault.0).collect::<Vec<_>>(), faults);
            assert_eq!(game.eval("[doc.click('p').rect('p').w, +doc.text('p')]"), json!([30, n_clicks]));
        }
    });
}

#[test]
fn documents_are_no_part_of_a_snapshot_and_stay_through_a_restore() {
    game("doc.style('#document', 'background', 'red').style('#document', 'inset', '0');").with_gpu(64, 64).play(
        |game| {
            game.frames(2);
            let (snapshot, hash) = (game.engine.snapshot(), game.engine.state_hash());
            game.eval("void doc.text('p', 'other')");
            assert_eq!(game.engine.state_hash(), hash);
            game.frames(1);
            game.engine.restore(&snapshot).unwrap();
            game.frames(1);
            assert_eq!(game.picture().get_pixel(60, 60).0, [255, 0, 0, 255]);
        },
    );
}

#[test]
fn wrong_arguments_break_nothing() {
    let script = r#"
        const calls = 'show hide on off text html content cls style attr value setValue rect click focus scroll reveal draw';
        const values = [undefined, null, NaN, -1, 1e300, true, '', 'p', 'i', 's', '#document', 'value', 'type', 'width',
            'id', 'display', 'none', '1e30px', '<p id="p">{{', 'я\ud800\0', [], [{ r: 1e9, x2: 0, y2: 0 }], [null],
            { y: 1e9, modal: true, w: 1, safe: 1e4 }, () => {}];
        const pick = (list) => list[$.random.int(0, list.length - 1)];
        globalThis.nCalls = 0;
        $.update(() => {
            for (let n = 0; n < 50; n++) {
                const [owner, name] = n ? [doc, pick(calls.split(' '))] : [$.ui, pick(['scale', 'viewport', 'font'])];
                try {
                    owner[name](n % 2 ? pick(['p', 'i', 's']) : pick(values), pick(values), pick(values));
                    nCalls++;
                } catch {}
            }
        });"#;
    game(script).quiet().play(|game| {
        game.frames(200);
        assert!(game.number("nCalls") > 2000.0);
        game.forget_diagnostics();
    });
}
