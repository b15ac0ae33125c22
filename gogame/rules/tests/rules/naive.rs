//! The bit board against the rules written the slow and obvious way.

use super::*;

type Grid = Vec<Option<Color>>;

/// The chain at `start`, if it has no liberty.
fn smothered(grid: &Grid, size: usize, start: usize) -> Vec<usize> {
    let mut chain = vec![start];
    let mut n_seen = 0;
    while let Some(&index) = chain.get(n_seen) {
        n_seen += 1;
        for next in neighbours(index, size) {
            if grid[next].is_none() {
                return Vec::new();
            } else if grid[next] == grid[start] && !chain.contains(&next) {
                chain.push(next);
            }
        }
    }
    chain
}

fn neighbours(index: usize, size: usize) -> impl Iterator<Item = usize> {
    let (x, y) = (index % size, index / size);
    let sides = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
    sides.into_iter().filter(move |&(x, y)| x < size && y < size).map(move |(x, y)| y * size + x)
}

fn after(grid: &Grid, size: usize, index: usize, color: Color) -> Option<Grid> {
    let mut next = grid.clone();
    if next[index].replace(color).is_some() {
        return None;
    }
    for side in neighbours(index, size) {
        if next[side] == Some(color.opponent()) {
            smothered(&next, size, side).into_iter().for_each(|stone| next[stone] = None);
        }
    }
    smothered(&next, size, index).is_empty().then_some(next)
}

fn grid_of(position: &Position) -> Grid {
    PointSet::board(position.size()).iter().map(|point| position.stone_at(point)).collect()
}

#[test]
fn random_games_agree_with_a_naive_referee_and_undo_exactly() {
    let mut n_superkos = 0;
    for (seed, size) in (0..).zip((2..=19).chain([2, 3, 4].repeat(40))) {
        let (mut rng, mut board) = (Rng::new(seed), Board::new(size).unwrap());
        let mut seen = vec![(grid_of(&board), board.to_play())];
        let mut positions = Vec::new();
        while !board.is_over() && positions.len() < 60 + usize::from(size).pow(2) * 3 / 2 {
            let (grid, color) = (grid_of(&board), board.to_play());
            let mv = random_move(&board, &mut rng);
            let some = board.empty_points().iter().filter(|_| size < 8 || rng.below(20) == 0).chain(mv.point());
            for point in some {
                let next = after(&grid, size.into(), point.index(size), color);
                let repeats =
                    |turns: &[Color]| seen.iter().any(|(old, turn)| turns.contains(turn) && next.as_ref() == Some(old));
                let ours = board.after(Move::play(color, point));
                n_superkos += usize::from(ours == Err(MoveError::Superko));
                assert_eq!(board.repeats_position(point), repeats(&Color::BOTH), "{point:?} {board:?}");
                let is_repeat = repeats(&[color.opponent()]);
                assert_eq!(ours.ok().as_ref().map(grid_of), next.filter(|_| !is_repeat), "{point:?} {board:?}");
            }
            positions.push(*board.position());
            board.play(mv).unwrap();
            seen.push((grid_of(&board), board.to_play()));
        }
        assert_eq!(board.hash(), Position::from_diagram(&board.to_string(), Color::Black).unwrap().hash());
        while board.undo() {
            assert_eq!(positions.pop().as_ref(), Some(board.position()));
        }
        assert!(positions.is_empty());
    }
    assert!(n_superkos > 20, "the games met only {n_superkos} superkos");
}
