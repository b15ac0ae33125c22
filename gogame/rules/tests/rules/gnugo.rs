//! Legality against GNU Go, on every point after every move of random games.

use std::io::Write;
use std::ops::Range;
use std::process::{Command, Stdio};
use std::thread;

use sente_go_rules::{fixed_handicap, max_fixed_handicap};

use super::*;

const SIZES: [u8; 10] = [2, 3, 4, 5, 6, 7, 9, 9, 13, 19];
/// GNU Go forgets the start of a game at 500 moves.
const MAX_MOVES: usize = 480;

/// GTP commands, each with the words that the answer should hold.
fn script(seed: u32) -> Vec<(String, Vec<String>)> {
    let (size, mut rng) = (SIZES[seed as usize % SIZES.len()], Rng::new(seed));
    let names = |set: PointSet| set.iter().map(|point| point.to_gtp(size)).collect();
    let mut script = vec![(format!("boardsize {size}"), vec![]), ("clear_board".into(), vec![])];
    let mut board = Board::new(size).unwrap();
    let n_stones = rng.below(30) as u8;
    if (2..=max_fixed_handicap(size)).contains(&n_stones) {
        board =
            Position::from_stones(size, &fixed_handicap(size, n_stones).unwrap(), &[], Color::White).unwrap().into();
        script.push((format!("fixed_handicap {n_stones}"), names(board.stones(Color::Black))));
    }
    while !board.is_over() && board.history().len() < MAX_MOVES.min(40 + 2 * usize::from(size).pow(2)) {
        let (mv, color) = (random_move(&board, &mut rng), board.to_play().letter());
        script.push((format!("all_legal {color}"), names(board.legal_points())));
        script.push((format!("play {color} {}", mv.action.to_gtp(size)), vec![]));
        board.play(mv).unwrap();
    }
    for color in Color::BOTH {
        script.push((format!("list_stones {}", color.letter()), names(board.stones(color))));
        script.push((format!("captures {}", color.letter()), vec![board.captures(color).to_string()]));
    }
    script
}

fn compare(seeds: Range<u32>) {
    let mut n_positions = 0;
    for seed in seeds.clone() {
        let script = script(seed);
        // Debian keeps it off the default path.
        let start = |program| {
            let args = ["--mode", "gtp", "--situational-superko", "--cache-size", "1"];
            Command::new(program).args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()
        };
        let mut gnugo = start("gnugo").or_else(|_| start("/usr/games/gnugo")).expect("GNU Go is not installed");
        let commands: String = script.iter().flat_map(|(command, _)| [command, "\n"]).collect();
        let mut input = gnugo.stdin.take().unwrap();
        thread::spawn(move || input.write_all(commands.as_bytes()));
        let output = String::from_utf8(gnugo.wait_with_output().unwrap().stdout).unwrap();
        let mut answers = output.split("\n\n");
        for (step, (command, mut expected)) in script.into_iter().enumerate() {
            let mut words: Vec<&str> = answers.next().unwrap().split_whitespace().collect();
            expected.push("=".into());
            expected.sort_unstable();
            words.sort_unstable();
            assert_eq!(words, expected, "seed {seed}, step {step}: {command}");
            n_positions += usize::from(command.starts_with("all_legal"));
        }
    }
    println!("{} games and {n_positions} positions agree", seeds.len());
}

#[test]
fn legality_agrees_over_a_thousand_games() {
    compare(0..1000);
}
