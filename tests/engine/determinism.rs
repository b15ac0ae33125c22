//! The same game gives the same state, however it is run.

use crate::harness::{Game, Running};

/// Large enough that every parallel loop splits.
fn arena(n_workers: usize) -> Game {
    Game::in_folder("stress/fixtures").scene("arena-x10").workers(n_workers)
}

/// At every sixth of a second, which is a whole number of frames at each rate.
fn hashes(game: &mut Running, frames_per_s: u32) -> Vec<u64> {
    let sixth = |_| {
        game.frames_at(frames_per_s.into(), frames_per_s / 6);
        game.engine.state_hash()
    };
    (0..9).map(sixth).collect()
}

#[test]
fn workers_frame_rate_and_job_order_do_not_change_the_state() {
    let expected = arena(1).play(|game| hashes(game, 60));
    assert!(expected.windows(2).all(|pair| pair[0] != pair[1]));
    for (n_workers, frames_per_s) in [(2, 60), (8, 60), (2, 30), (1, 144)] {
        assert_eq!(arena(n_workers).play(|game| hashes(game, frames_per_s)), expected, "{n_workers} at {frames_per_s}");
    }
    let shuffled = arena(2).play(|game| {
        game.engine.shuffle_jobs(5);
        hashes(game, 60)
    });
    assert_eq!(shuffled, expected);
}

/// Time control, tweens, the camera, spawning and removal, which the arena does not have.
const BUSY: &str = r#"
    const hero = $('<player>').controls('arrows'), sword = $('<rect>', { parent: hero }).localAt(20, 0);
    $('<wall>', { y: 200, w: 9000 });
    $.camera.follow(hero, { lookahead: 40 });
    $.time.onTick((tick) => {
        $.input.hold('right', tick % 40 < 30).hold('space', tick % 25 === 0);
        sword.localAngle(Math.sin(tick)).visible(tick % 3 > 0);
        $('<enemy>', { x: hero.x + Math.random() * 900 }).fadeOut(200).remove();
        if (tick % 20 === 0) [$.time.freeze(50), $.camera.shake()];
        if (tick % 33 === 0) $.time.slow(130, 0.37);
    });
    sword.on('show', () => hero.move(1, 0)).overlaps('wall', () => hero.heal(1).damage(2));
    $.render(() => $('enemy:onScreen').pos());
"#;

#[test]
fn hit_stop_and_slow_motion_give_the_same_state_at_every_frame_rate() {
    let [at_30, at_60, at_144] = [30, 60, 144].map(|rate| Game::new(BUSY).play(|game| hashes(game, rate)));
    assert_eq!((&at_30, &at_144), (&at_60, &at_60));
}

#[test]
fn the_hash_sees_the_seed_and_each_kind_of_store() {
    let scene = "$('<player>'); $('<particles>'); $('<light>'); $('<text>'); $('<tilemap>', { data: [[1]] });";
    let hash_after = |edit: &str| Game::new(&format!("{scene} {edit}")).play(|game| game.engine.state_hash());
    let edits = [
        "",
        "$.random.next()",
        "$('player').x = 1e-6",
        "$('player').addClass('a')",
        "$('player').velocity(1, 0)",
        "$('player').fadeOut()",
        "$('particles').burst(1)",
        "$('light').shadows()",
        "$('text').text('a')",
        "$('tilemap').setTile(0, 0, 0)",
        "$.camera.zoom(2)",
        "$.wait(1)",
    ];
    let mut hashes = edits.map(hash_after).to_vec();
    assert_eq!(hash_after("$('*:alive').pos()"), hashes[0]);
    hashes.sort_unstable();
    hashes.dedup();
    assert_eq!(hashes.len(), edits.len());
}

#[test]
fn a_restored_snapshot_has_the_same_hash() {
    arena(2).play(|game| {
        game.frames(30);
        let (snapshot, hash) = (game.engine.snapshot(), game.engine.state_hash());
        game.frames(30);
        assert_ne!(game.engine.state_hash(), hash);
        game.engine.restore(&snapshot).unwrap();
        assert_eq!(game.engine.state_hash(), hash);
        assert!(game.engine.restore(&snapshot[..snapshot.len() / 2]).is_err());
        assert_eq!((game.engine.state_hash(), game.number("$('enemy').length")), (hash, 2000.0));
    });
}

#[test]
fn a_snapshot_goes_on_in_another_engine_as_the_unbroken_run_does() {
    let script = r#"
        $('<tilemap>', { tile: 16, solid: true, data: ['1000000000001', '1111111111111'] }).scale(4).at(0, 200);
        for (let i = 0; i < 20; i++) $('<enemy>', { x: (i % 5) * 29, y: -41 * Math.floor(i / 5) }).velocity(i * 9, 0);
        $('<wall>', { x: -200, y: 100 }).body('kinematic').velocity(30, 0).append($('<particles>').localAt(5, 5));
        $('<trigger>').at(60, 150).tween({ x: 300 }, 5000);
        $.camera.follow($('enemy').last());
        $.time.every(70, () => $('enemy').first().jump(300));
        $('<pickup>').fadeOut(2000).remove();
        const events = [{ at: 100, window: 'club' }, { at: 300, window: 'club', windowPhase: 'close' }];
        $.anim.clip('swing', { duration: 400, events, tracks: [{ prop: 'alpha', keys: [{ t: 0, v: 0 }, { t: 400, v: 1 }] }] });
        const states = { swing: { clip: 'swing', next: 'rest', fade: 50 }, rest: { after: { ms: 250, target: 'swing' } } };
        $('<rect>').at(60, 150).hitbox('club', { w: 300, h: 200, damage: 1 }).stateMachine({ states });
    "#;
    let go_on = |game: &mut Running| {
        [(); 200].map(|()| {
            game.frames(1);
            game.engine.state_hash()
        })
    };
    let (snapshot, unbroken) = Game::new(script).play(|game| {
        game.frames(90);
        (game.engine.snapshot(), go_on(game))
    });
    Game::new(script).workers(2).play(|game| {
        game.frames(7);
        game.engine.restore(&snapshot).unwrap();
        assert_eq!(go_on(game), unbroken);
    });
}
