//! Controllers with random wishes, in random levels: none may stick, tunnel or fall through.

mod game;
mod level;
mod oracle;

use glam::{IVec2, Vec2};
use sente_kernel::nodes::Motion;
use sente_kernel::tiles::Cell;

use self::game::Game;
use self::level::{N_COLUMNS, N_ROWS, Tile};
use self::oracle::Fault;

const N_LEVELS: u32 = 1000;
const TICKS_PER_LEVEL: u32 = 1000;

fn play(game: &mut Game, meddle: impl Fn(&mut Game)) -> Result<(), (Fault, String)> {
    (0..TICKS_PER_LEVEL).try_for_each(|_| game.step(&meddle))
}

#[test]
fn nothing_sticks_tunnels_or_falls_through_in_a_million_ticks() {
    // A longer search by hand: FIRST_SEED=1001 cargo test …
    let first_seed = std::env::var("FIRST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (mut faults, mut totals) = (Vec::new(), [0; 5]);
    for seed in first_seed..first_seed + N_LEVELS {
        let mut game = Game::new(seed);
        faults.extend(play(&mut game, |_| {}).err().map(|(fault, text)| format!("{fault:?} with seed {seed}, {text}")));
        let it = game.tally;
        let counts = [it.n_jumps, it.n_landings, it.n_ticks_on_slopes, it.n_ticks_on_platforms, it.n_ticks_dropping];
        totals = std::array::from_fn(|index| totals[index] + counts[index]);
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    assert!(totals.iter().all(|&total| total > 5000), "{totals:?}");
}

/// Changes the engine's map, and not the oracle's.
fn replace_tiles(game: &mut Game, from: Tile, to: Tile) {
    let layer = &mut game.world.core.tilemaps.get_mut(game.map).unwrap().layers[0];
    let cells = (1..N_ROWS - 1).flat_map(|y| (1..N_COLUMNS - 1).map(move |x| IVec2::new(x, y)));
    for at in cells.filter(|at| game.tick == 0 && game.level.tile(at.x, at.y) == from) {
        layer.set(
            at + game.level.first_cell,
            if to == Tile::Empty { Cell::EMPTY } else { Cell(to as u32 | Cell::SOLID) },
        );
    }
}

#[test]
fn the_oracle_notices_each_kind_of_fault() {
    type Meddling = fn(&mut Game);
    let cases: [(Fault, Meddling); 8] = [
        (Fault::Sank, |game| replace_tiles(game, Tile::RisesRight, Tile::GentleRight)),
        (Fault::FellThrough, |game| replace_tiles(game, Tile::OneWay, Tile::Empty)),
        (Fault::Stuck, |game| replace_tiles(game, Tile::OneWay, Tile::Full)),
        (Fault::Stuck, |game| {
            game.world.physics.colliders.edit(&mut game.world.core.nodes, game.heroes[0].row).gait.step_px = 0.0
        }),
        (Fault::Hung, |game| game.world.physics.colliders.set_hovering(game.heroes[0].row, true)),
        (Fault::CannotJump, |game| {
            game.world.action.controllers.get_mut(game.heroes[0].row).unwrap().is_jump_requested = false
        }),
        (Fault::FellThrough, |game| game.world.physics.colliders.drop_through(game.heroes[0].row, 2)),
        (Fault::Tunnelled, |game| {
            let (nodes, row) = (&mut game.world.core.nodes, game.heroes[0].row);
            if game.tick % 50 == 49 {
                nodes.set_pos(row, nodes.pos(row) + Vec2::Y * 48.0, Motion::Teleport);
            }
        }),
    ];
    for (index, (fault, meddle)) in cases.into_iter().enumerate() {
        let is_noticed = |seed| play(&mut Game::new(seed), meddle).is_err_and(|(found, _)| found == fault);
        assert!((1..=100).any(is_noticed), "case {index}: {fault:?}");
    }
}

#[test]
fn a_restored_world_goes_on_exactly() {
    for seed in 1..=20 {
        let [mut unbroken, mut restored] = [seed; 2].map(Game::new);
        for tick in 0..300 {
            if tick % 7 == 0 {
                restored.world = sente_persist::restore(&sente_persist::snapshot(&restored.world)).unwrap();
            }
            let [a, b] = [&mut unbroken, &mut restored].map(|game| {
                game.step(|_| {}).unwrap();
                sente_persist::state_hash(&game.world)
            });
            assert_eq!(a, b, "seed {seed}, tick {tick}");
        }
    }
}
