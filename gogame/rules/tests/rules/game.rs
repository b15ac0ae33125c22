use sente_go_rules::Color::{Black, White};
use sente_go_rules::{Code, Label, NodeId, Scoring};

use super::*;

fn add(game: &mut Game, vertex: &str) -> NodeId {
    game.play(next_move(game.board(), vertex)).unwrap()
}

#[test]
fn a_second_move_from_a_node_is_a_variation() {
    let mut game = Game::new(9).unwrap();
    let [fork, main] = ["E5", "C3"].map(|vertex| add(&mut game, vertex));
    game.go_to(fork).unwrap();
    let side = add(&mut game, "G7");
    assert_eq!(game.children(fork).collect::<Vec<_>>(), [main, side]);
    assert_eq!(game.main_line().last(), Some(main));
    assert_eq!(game.board().stones(White), points("G7", 9));
    assert_eq!(game.board_at(main).unwrap().stones(White), points("C3", 9));
    game.back();
    assert_eq!(add(&mut game, "C3"), main);
}

#[test]
fn refusals_leave_the_game_alone() {
    let mut game = Game::new(9).unwrap();
    let id = add(&mut game, "E5");
    let before = game.clone();
    assert_eq!(game.play(Move::play(White, at("E5", 9))), Err(MoveError::Occupied));
    assert_eq!(game.go_to(NodeId(7)).unwrap_err().code, Code::NodeNotFound);
    assert!(game.set_komi(f32::NAN).is_err() && game.notes_mut().set_property("B", "aa").is_err());
    assert_eq!((&game, game.current()), (&before, id));
}

#[test]
fn undo_cuts_a_branch() {
    let mut game = Game::new(9).unwrap();
    let first = add(&mut game, "E5");
    add(&mut game, "C3");
    game.go_to(NodeId::ROOT).unwrap();
    let second = add(&mut game, "D4");
    game.go_to(first).unwrap();
    assert!(game.undo() && !game.undo());
    assert_eq!(game.walk().collect::<Vec<_>>(), [NodeId::ROOT, second]);
    assert_eq!(load(sgf::write(&game)), game);
}

#[test]
fn a_resignation_sets_the_result_and_is_saved() {
    let mut game = Game::new(13).unwrap();
    add(&mut game, "resign");
    assert_eq!(game.result().as_deref(), Some("W+R"));
    assert!(at_end(load(sgf::write(&game))).is_over());
    game.undo();
    assert_eq!((game.result(), game.board().is_over()), (None, false));
}

#[test]
fn a_handicap_game_starts_with_white() {
    let game = load(sgf::write(&Game::with_handicap(19, 4).unwrap()));
    assert_eq!((game.handicap(), game.komi(), game.board().to_play()), (4, 0.5, White));
    assert_eq!(game.board().stones(Black), points("D4 Q4 D16 Q16", 19));
}

#[test]
fn random_trees_round_trip() {
    let text = |rng: &mut Rng| -> String {
        (0..rng.below(8))
            .map(|_| ["]", "\\", "[", ":", ";", ")", "\n", " ", "碁", "я", "CA[x]"][rng.below(11)])
            .collect()
    };
    for seed in 0..200 {
        let rng = &mut Rng::new(seed);
        let size = 2 + rng.below(18) as u8;
        let mut game = Game::new(size).unwrap();
        game.set_player(Black, &text(rng));
        game.set_scoring(Scoring::Territory);
        game.set_komi(rng.below(40) as f32 / 4.0 - 3.0).unwrap();
        for _ in 0..60 {
            let point = Point::from_index(rng.below(usize::from(size).pow(2)), size);
            let ids: Vec<NodeId> = game.walk().collect();
            match rng.below(12) {
                0 => game.go_to(ids[rng.below(ids.len())]).unwrap(),
                1 => _ = game.back(),
                2 => _ = game.undo(),
                3 => game.notes_mut().comment = text(rng),
                4 => game.notes_mut().markup.labels.push(Label { point, text: text(rng) }),
                5 => game.notes_mut().markup.triangles.insert(point),
                6 => game.notes_mut().set_property("XY", &text(rng)).unwrap(),
                _ => _ = game.play(random_move(game.board(), rng)),
            }
            assert_eq!(game.board(), &game.board_at(game.current()).unwrap());
        }
        assert_eq!(load(sgf::write(&game)), game, "seed {seed}");
    }
}

#[test]
fn equality_sees_shape_moves_and_notes() {
    let texts = [
        "(;;B[aa];W[bb])",
        "(;(;B[aa])(;W[bb]))",
        "(;B[aa];W[bb])",
        "(;B[aa];W[bc])",
        "(;B[aa];W[bb]C[x])",
        "(;B[aa])",
    ];
    let games = texts[1..].iter().map(load).collect::<Vec<_>>();
    assert_eq!(load(texts[0]), games[1]);
    assert!(games.iter().all(|game| games.iter().filter(|&other| other == game).count() == 1));
}
