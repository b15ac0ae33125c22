//! What the games' own tests cannot reach: snapshots in mid-attack.

use crate::harness::{Game, Running};

/// No script runs after loading, so all that goes on is in the snapshot.
const FIGHT: &str = r#"
    $('<wall>', { y: 30, w: 900, h: 20 });
    const hero = $('<player>', { team: 1 }).hurtbox('body', { invulnerable: 300 });
    hero.hitbox('sword', { x: 60, w: 90, h: 8, damage: 1, reflect: true }).area('ring', { radius: 200 });
    $('<rect>', { x: -40, hitbox: { damage: 1, repeat: 250, team: 2, knockback: 5 } }).size(60, 10);
    for (let i = 0; i < 4; i++) $('<enemy>', { x: 40 + 30 * i }).hurtbox('head', { radius: 9, multiplier: 2 });
    for (let i = 0; i < 30; i++) {
        $('<bullet>', { x: 200 + 8 * i, y: (i % 3) * -8, team: 2, hitbox: { damage: 1, pierce: 1 } }).velocity(-150, 0);
    }
    $('<rect>', { x: -300, body: 'kinematic' }).area('deck', { y: -60, w: 90, sensor: false }).velocity(0, -10);
    $('<npc>', { x: -300, y: -200 });
    $.triggers.zone({ x: 150, cooldown: 400, hysteresis: 30, stay: 100 });
"#;

#[test]
fn a_snapshot_in_mid_attack_goes_on_as_the_unbroken_run_does() {
    let go_on = |game: &mut Running| {
        let hashes = [(); 150].map(|()| {
            game.frames(1);
            game.engine.state_hash()
        });
        (hashes, game.number("$.hits.stats().reflected"), game.number("$('player').hp()"))
    };
    let (snapshot, unbroken) = Game::new(FIGHT).play(|game| {
        game.frames(45);
        (game.engine.snapshot(), go_on(game))
    });
    assert!(unbroken.1 >= 10.0 && unbroken.2 < 95.0, "the fight took place");
    Game::new(FIGHT).workers(2).play(|game| {
        game.frames(3);
        game.engine.restore(&snapshot).unwrap();
        assert_eq!(go_on(game), unbroken);
    });
}
