//! A steady frame allocates nothing in native engine code. This has a binary of its own, for the allocator.

#[path = "engine/harness.rs"]
#[expect(dead_code, reason = "it serves the other test binary too")]
mod harness;

use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use harness::{Game, Running};
use sente_profiling::Zone;

/// Notes the zone of every allocation on every thread. QuickJS has its own allocator, and does not come through here.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;
static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static ZONES: Mutex<Vec<&str>> = Mutex::new(Vec::new());

// SAFETY: Every call goes to the system's allocator unchanged. `realloc` is the default, which calls `alloc`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if IS_COUNTING.load(SeqCst) {
            let mut zones = ZONES.lock().unwrap();
            if zones.len() < zones.capacity() {
                zones.push(Zone::current().map_or("no zone", Zone::name));
            }
        }
        // SAFETY: The caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: The caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

/// By zone, over some frames, less what wgpu allocates in `submit`.
fn allocations(game: &mut Running, n_frames: u32) -> BTreeMap<&'static str, usize> {
    *ZONES.lock().unwrap() = Vec::with_capacity(1 << 20);
    IS_COUNTING.store(true, SeqCst);
    game.frames(n_frames);
    IS_COUNTING.store(false, SeqCst);
    let mut counts = BTreeMap::new();
    ZONES.lock().unwrap().iter().for_each(|&zone| *counts.entry(zone).or_default() += 1);
    assert!(counts.remove("submit").is_some_and(|n| n < 1 << 19), "the count is broken");
    counts
}

const SCENE: &str = r#"
    const rows = ['1' + ' '.repeat(58) + '1', '1' + ' '.repeat(58) + '1', '1'.repeat(60)];
    $('<tilemap>', { tile: 16, solid: true, data: rows }).tileOccluders(true);
    const hero = $('<player>', { id: 'hero', w: 12, h: 20, x: -400 })
        .controls('both')
        .on('jump', (e) => e.self.flash('red'));
    $('<light>', { parent: hero, shadows: true }).localAt(0, -20);
    $('<particles>', { preset: 'fire', parent: hero }).localAt(0, 0);
    $('<text>', { text: 'steady' });
    $('<light>', { x: 300, shadows: true, lightLayer: 2 });
    $.tween($('<circle>', { x: 250, lightMask: 2, occluders: true })).loops(-1).property('emissive', 1, 0.3).from(0);
    $('<trigger>', { x: -300 }).on('enter', (e) => e.data.other.color('red'));
    $.gfx.light.ambient({ color: '#222' });
    $.camera.follow('#hero').split(2).view('p2').at(300, 0).zoom(2);
    $.camera.zone({ x: -900, y: -500, w: 510, h: 1000, bounds: null, zoom: 1.5 });
    $.gfx.snap(true).postPreset('dream').fog().effect('haze');
    $.gfx.registerNodeRenderer('gauge', (node, { x, y, w, h }) => $.gfx.push.rect(x, y, w, h, '#f00'));
    $('<gauge>', { x: -400 });
    $.render(() => {
        hero.shader('flash').shaderParam('amount', $.time.frame() % 2);
        $.gfx.clip(0, 0, 99, 99).draw.circle(9, 9, 9, '#fff').text('steady', 0, 0);
        $.debug.draw.ring(hero, 9);
    });
    $.input.context('overlay', { modal: false });
    $.layers.repeat($('<rect>', { w: 400, parent: $.layers.create({ parallax: 0.5 }) }));
    $.nav.grid({ x: -480, y: -2000, w: 960, h: 2100, cell: 16 }).setBlocked(5, 100);
    for (let i = 0; i < 3; i++) $('<rect>', { x: -400, y: -1900 }).navigateTo(hero, { speed: 20, avoid: true });
    for (let i = 0; i < 20; i++) {
        const enemy = $('<enemy>', { x: 40 * i - 350, w: 12, h: 20 }).on('collide', (e) => e.self.damage(1).heal(1));
        enemy.occluders(true);
        $.time.onTick((tick) => {
            $.world.raycast(enemy, hero, { ignore: enemy });
            enemy.velocity(tick % 60 < 30 ? 50 : -50, enemy.velocity().y).attr('seen', enemy.onFloor());
        });
    }
    const line = $.tween($('<rect>', { y: -99 })).loops(-1);
    line.property('x', 50, 0.2).from(0);
    $.time.onTick((tick) =>
        $.input
            .hold('d', tick % 60 < 30)
            .hold('a', tick % 60 >= 30)
            .hold('space', tick % 60 === 0),
    );
    $.update(() =>
        $('enemy, #hero > light').each((_, one) => one.parent().children().add(one).not('[hp>3]').closest('*')),
    );
    $.update(() => $('#hero').is('player') && $.count('enemy:alive') && $.input.down('space'));
"#;

/// One test, so that nothing else runs in the process meanwhile.
#[test]
fn a_steady_frame_allocates_nothing() {
    let fixtures =
        ["arena", "transforms", "queries", "batching", "shadows", "particles", "voices", "ui-still", "ui-list"];
    let games = fixtures.map(|name| (name, Game::in_folder("stress/fixtures").scene(name)));
    for (name, game) in games.into_iter().chain([("a small game", Game::new(SCENE))]) {
        game.workers(2).play(|game| {
            game.frames(601);
            // The fixtures sample their load once a second, and that is no part of a steady frame.
            let n_frames = if fixtures.contains(&name) { 58 } else { 240 };
            assert_eq!(allocations(game, n_frames), BTreeMap::new(), "{name}");
        });
    }

    Game::new("$.update(() => $('<rect>'));").play(|game| {
        game.frames(2);
        assert!(!allocations(game, 100).is_empty(), "the count misses a scene that spawns");
    });
}
