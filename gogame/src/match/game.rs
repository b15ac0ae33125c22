//! One game between two programs, refereed by the rules crate.

use std::time::{Duration, Instant};

use anyhow::Result;
use sente_go_rules::{Action, Color, Game, Move, Point, PointSet, Rng};

use super::program::Program;

/// A program with the time that it has taken.
pub struct Player {
    pub program: Program,
    pub move_times: Vec<Duration>,
}

/// Plays random moves from the third line inwards, none touching another stone, so that neither side gains much.
pub fn add_opening(game: &mut Game, n_moves: u8, rng: &mut Rng) {
    let size = game.size();
    let margin = (size / 3).min(2);
    let inner = margin..size - margin;
    let mut free: PointSet =
        game.board().empty_points().iter().filter(|at| inner.contains(&at.x) && inner.contains(&at.y)).collect();
    for _ in 0..n_moves {
        free -= (PointSet::board(size) - game.board().empty_points()).adjacent();
        let Some(point) = free.iter().nth(rng.below(free.len())) else { return };
        free.remove(point);
        game.play(Move::play(game.board().to_play(), point)).expect("a stone that touches none is legal");
    }
}

/// Plays `game` on from its opening, sets its result and gives the winner. `players` are Black and White.
pub fn play(game: &mut Game, mut players: [&mut Player; 2], on_move: impl Fn(usize)) -> Result<Option<Color>> {
    let size = game.size();
    let play_command = |mv: Move| format!("play {} {}", mv.color.letter(), mv.action.to_gtp(size));
    for (color, Player { program, .. }) in Color::BOTH.into_iter().zip(&mut players) {
        game.set_player(color, &program.name);
        let start = [format!("boardsize {size}"), "clear_board".into(), format!("komi {}", game.komi())];
        for command in start.into_iter().chain(game.main_moves().map(play_command)) {
            program.demand(&command)?;
        }
    }
    let max_moves = 4 * usize::from(size).pow(2);
    while !game.board().is_over() && game.board().history().len() < max_moves {
        let color = game.board().to_play();
        let (player, start) = (&mut players[color as usize], Instant::now());
        let answer = player.program.demand(&format!("genmove {}", color.letter()))?;
        player.move_times.push(start.elapsed());
        let mv = Action::from_gtp(&answer, size).map(|action| Move { color, action });
        let Some(mv) = mv.filter(|&mv| game.play(mv).is_ok()) else {
            game.notes_mut().comment = format!("{} forfeits by the illegal move {answer}", player.program.name);
            game.set_result(&format!("{}+F", color.opponent().letter()));
            return Ok(Some(color.opponent()));
        };
        if mv.action == Action::Resign {
            return Ok(Some(color.opponent()));
        }
        // Rules differ over repeats, so a refusal is no fault of the mover's, but the game cannot go on.
        if let Err(refusal) = players[color.opponent() as usize].program.ask(&play_command(mv))? {
            game.notes_mut().comment = format!("counted as it stands: `{}` was refused: {refusal}", play_command(mv));
            break;
        }
        on_move(game.board().history().len());
    }
    let dead = agreed_dead_stones(players, size)?.unwrap_or_else(|| game.board().suggest_dead_stones());
    let score = game.board().score(game.scoring(), game.komi(), dead);
    game.set_result(&score.to_string());
    Ok(score.winner())
}

/// `None` unless both programs name the same stones.
fn agreed_dead_stones(players: [&mut Player; 2], size: u8) -> Result<Option<PointSet>> {
    let [black, white] = players.map(|player| {
        let answer = player.program.ask("final_status_list dead")?.ok();
        anyhow::Ok(answer.and_then(|list| list.split_whitespace().map(|word| Point::from_gtp(word, size)).collect()))
    });
    let (black, white) = (black?, white?);
    Ok(black.filter(|_| black == white))
}
