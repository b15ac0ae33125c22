//! Measures the board and SGF on one core: on the `.sgf` files named on standard input, one a line.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;
use std::{fs, io};

use sente_go_rules::{Board, Game, Move, Scoring, sgf};

/// Prints the best of three runs. `work` gives the amount that it did.
fn measure(unit: &str, mut work: impl FnMut() -> usize) {
    let rates = [(); 3].map(|()| {
        let start = Instant::now();
        work() as f64 / start.elapsed().as_secs_f64()
    });
    println!("{:>14.0} {unit} a second", rates.into_iter().fold(0.0, f64::max));
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut files = io::stdin().lines().map(|path| fs::read(path?)).collect::<io::Result<Vec<_>>>()?;
    files.retain(|bytes| sgf::read(bytes).is_ok());
    let games: Vec<Game> = files.iter().flat_map(|bytes| sgf::read(bytes)).flatten().collect();
    let lines: Vec<(&Board, Vec<Move>)> =
        games.iter().map(|game| (game.board(), game.main_moves().collect())).collect();
    let replay = |start: &Board, moves: &[Move]| {
        let mut board = start.clone();
        moves.iter().take_while(|&&mv| board.play(mv).is_ok()).for_each(drop);
        board
    };
    let ends: Vec<Board> = lines.iter().take(100).map(|(start, moves)| replay(start, moves)).collect();
    println!("{} games", games.len());

    measure("moves on a Position", || {
        let count = |(start, moves): &(&Board, Vec<Move>)| {
            let mut position = *start.position();
            moves.iter().filter(|&&mv| position.play_recorded(mv).is_ok()).count()
        };
        lines.iter().map(count).sum()
    });
    measure("moves on a Board", || lines.iter().map(|(start, moves)| replay(start, moves).history().len()).sum());
    measure("bytes read and replayed", || files.iter().filter(|bytes| sgf::read(bytes).is_ok()).map(Vec::len).sum());
    measure("bytes written", || games.iter().map(|game| sgf::write(game).len()).sum());
    measure("lists of legal points", || {
        let lists = ends.iter().cycle().take(10_000).map(|board| black_box(board).legal_points());
        lists.map(black_box).fold(0, |n, _| n + 1)
    });
    measure("counts with suggested dead stones", || {
        let scores = ends.iter().map(|board| board.score(Scoring::Territory, 6.5, board.suggest_dead_stones()));
        scores.map(black_box).fold(0, |n, _| n + 1)
    });
    Ok(())
}
