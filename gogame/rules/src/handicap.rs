//! Star points, and fixed handicap stones where GTP 2 puts them.

use crate::error::error;
use crate::limits::MAX_SIZE;
use crate::{Point, Result};

/// 9 on odd boards from 9×9, 4 on 7×7 and larger even boards, and 0 below.
pub fn max_fixed_handicap(size: u8) -> u8 {
    match size {
        9..=MAX_SIZE if size % 2 == 1 => 9,
        7..=MAX_SIZE => 4,
        _ => 0,
    }
}

/// Black's stones for a handicap of 2 or more. White then plays first.
pub fn fixed_handicap(size: u8, n_stones: u8) -> Result<Vec<Point>> {
    if !(2..=max_fixed_handicap(size)).contains(&n_stones) {
        return Err(error!(BadSetup, "a {size}×{size} board has no fixed handicap of {n_stones} stones"));
    }
    let near = if size < 12 { 2 } else { 3 };
    let (mid, far) = (size / 2, size - 1 - near);
    let rim = [(near, far), (far, near), (near, near), (far, far), (near, mid), (far, mid), (mid, far), (mid, near)];
    let centre = (n_stones > 4 && n_stones % 2 == 1).then_some((mid, mid));
    let n_on_rim = usize::from(n_stones) - usize::from(centre.is_some());
    Ok(rim.into_iter().take(n_on_rim).chain(centre).map(|(x, y)| Point::new(x, y)).collect())
}

/// The dots on a board: 9 on 19×19, and 5 on 13×13 and 9×9.
pub fn star_points(size: u8) -> Vec<Point> {
    fixed_handicap(size, max_fixed_handicap(size).min(if size < 15 { 5 } else { 9 })).unwrap_or_default()
}
