use crate::Place;

fn with_cases(cases: &str) -> Place {
    Place::new("").with("game/tests/a.test.js", cases)
}

#[test]
fn every_kind_of_failure_fails_its_case_and_names_the_line() {
    let cases = [
        ("$.test.equal({ a: NaN }, { a: null }, 'sum')", r#"sum: expected {"a":null}, found {"a":"<NaN>"}"#),
        ("$.test.equal($('<rect>'), $('<rect>'))", "equal: expected"),
        ("const a = {}; a.a = a; $.test.equal(a, a)", "no JSON form"),
        ("$.test.near(undefined, 0)", "found undefined"),
        ("$.test.near([1, 2], [1])", "near: expected [1]"),
        ("$.test.falsy(1); $.test.reset()", "expected a false value"),
        ("$.test.throws('E_LIMIT', () => {})", "nothing was thrown"),
        ("$.test.throws('E_LIMIT', () => $.test.key('?!'))", "found E_UNKNOWN_NAME"),
        ("$.expect('#gone').hp(0)", "no node matches"),
        ("$.test.check(true); await $.test.ticks(1); null.x", "TypeError"),
        ("$.test.expectError('E_LIMIT'); $.time.scale(1e9)", "the time scale is at most"),
        ("$.test.check(true); $.time.after(1, () => null.x); await $.test.ticks(9)", "E_EXCEPTION"),
        ("$.test.check(true); $.exit(() => null.x)", "E_EXCEPTION"),
        ("$.test.expectError('E_LIMIT')", "never logged"),
        ("await $.test.until(() => false, 5)", "still false after 5 frames"),
        ("$.time.pause(); await $.test.ticks(1)", "had not ended after 20 frames"),
        ("await new Promise(() => {})", "had not ended after 20 frames"),
        ("$.quit(); await $.test.ticks(5)", "the game quit"),
        ("await $.test.ticks(1)", "made no check"),
    ];
    let declare = |(index, (body, _)): (usize, &(&str, &str))| {
        format!("$.test.case('#{index}', async () => {{ {body} }}, {{ maxFrames: 20 }});\n")
    };
    let place = with_cases(&cases.iter().enumerate().map(declare).collect::<String>());
    let ran = place.sente("test game");
    ran.shows(1, &[&format!("0 passed, {} failed", cases.len())]);
    for (index, (report, (_, expected))) in ran.out.split("FAIL a: ").skip(1).zip(cases).enumerate() {
        assert!(report.contains(expected) && report.contains(&format!("tests/a.test.js:{}:", index + 1)), "{report}");
    }
}

#[test]
fn a_case_that_hangs_fails_and_the_next_still_runs() {
    with_cases("$.test.case('spins', () => { for (;;); });\n$.test.case('next', () => $.test.check(true));")
        .sente("test game")
        .shows(1, &["a.test.js:1", "E_TIMEOUT", "ok   a: next", "1 passed, 1 failed"]);
}

#[test]
fn finding_nothing_to_run_is_a_failure() {
    Place::new("").sente("test game").shows(1, &["E_TEST"]);
    Place::new("").sente("test nowhere").shows(1, &["E_TEST"]);
    with_cases("").sente("test game").shows(1, &["adds no case"]);
    with_cases("\nlet = = 3").sente("test game").shows(1, &["a.test.js:2", "E_SYNTAX"]);
    with_cases("$.test.case('a', () => $.test.check(1))").sente("test game zzz").shows(1, &["no case matches"]);
    with_cases("$.test.case('a', () => {})").with("game/main.js", "null.x").sente("test game").shows(1, &["main.js:1"]);
}

#[test]
fn each_case_gets_a_fresh_game_and_data_folder() {
    let body = "() => { $.test.equal([count++, $.count('rect'), $.store.load()], [0, 1, false]);
        $('<rect>'); $.store.save() }";
    let place = with_cases(&format!("let count = 0; for (const name of 'xy') $.test.case(name, {body})"));
    place.write("game/main.js", "$.ready(() => $('<rect>'))");
    place.sente("test game").shows(0, &["2 passed"]);
    assert!(!place.path("home").exists());
}

#[test]
fn a_filter_picks_a_file_or_words_or_both() {
    let cases = "for (const name of ['Jumps high', 'runs']) $.test.case(name, () => { $.log('hi'); $.test.check(1) })";
    let place = with_cases(cases).with("game/tests/b.test.js", cases);
    for (filter, n) in [("b", 2), ("tests/b.test.js", 2), ("jumps", 2), ("a:runs", 1), ("s", 4)] {
        assert!(
            !place.sente(&format!("test game {filter}")).shows(0, &[&format!("\n{n} passed")]).out.contains("| hi")
        );
    }
    place.sente("test game b --verbose").shows(0, &["| hi"]);
}

#[test]
fn runs_at_several_rates_must_return_the_same() {
    let place = with_cases(
        "const run = (read) => async () => { await $.test.ticks(12); return { n: read() } };
        $.test.case('ticks', run($.time.tick), { fps: [30, 144], workers: [1, 2] });
        $.test.case('frames', run($.time.frame), { fps: [60, 30] });
        $.test.case('nothing', () => {}, { fps: [60, 30] });
        $.test.case('typo', () => {}, { fsp: 30 });
        $.test.case('zero', () => {}, { fps: [0] });
        $.test.case('set', () => $.test.equal([$.agent.seed, $.startScene, $.window.size()],
          [7, 'cave', { w: 64, h: 48 }]),
          { seed: 7, scene: 'cave', size: [64, 48] });",
    );
    let differs = [r#"returned {"n":6}"#, r#"but {"n":12} at 60 fps"#];
    let refused = ["made no check", "unknown field `fsp`", "fps must be"];
    place
        .sente("test game")
        .shows(1, &differs)
        .shows(1, &refused)
        .shows(1, &["ok   a: ticks", "ok   a: set", "4 failed"]);
}

#[test]
fn pictures_are_written_on_request_and_compared_with_a_tolerance() {
    // The picture is taken in a helper, so the runner only learns by running that the case needs a GPU.
    let place = with_cases(
        "const look = () => $.test.picture('box');
        $.test.case('box', async () => { await $.test.ticks(2); await look() }, { size: [40, 30] });",
    );
    let paint = |color: &str| place.write("game/main.js", format!("$('<rect>').size(10).color('{color}')"));
    paint("#808080");
    place.sente("test game").shows(1, &["--update writes it"]);
    place.sente("test game --update").shows(0, &["wrote"]);
    paint("#858080");
    place.sente("test game").shows(0, &[]);
    paint("#a08080");
    place.sente("test game").shows(1, &["100 pixels are off", "a.test.js:1:", "box.diff.png"]);
    let diff = image::open(place.path("game/tests/failed/box.diff.png")).unwrap().into_rgba8();
    assert_eq!(diff.pixels().filter(|pixel| pixel.0 == [255, 0, 64, 255]).count(), 100);
    place.sente("test game --update").shows(0, &["wrote"]);
    assert!(!place.path("game/tests/failed/box.diff.png").exists());
}

#[test]
fn outside_the_runner_checks_log_and_never_throw() {
    let main = "$.test.check(1, 'one'); $.test.equal(1, 2, 'two'); $.test.case('never', () => null.x);
        const { total, failed, failures } = $.test.results();
        console.log(total, failed, failures, $.test.report());
        await $.test.ticks(2); console.log('tick', $.time.tick());";
    let pieces = ["  ok   one\n", "  FAIL two", "2 1 ['two'] false", "tick 2"];
    Place::new(main).sente("run game --headless --gpu none --frames 3").shows(0, &pieces);
}
