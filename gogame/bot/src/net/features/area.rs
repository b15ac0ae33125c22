//! Who holds which points as the board stands, with Benson's test for chains that live even if their owner only passes.

use sente_go_rules::{Color, PointSet, Position};

/// By `color as usize`: stones and surrounded empty points, less those inside the other side's safe points.
pub(super) fn estimate(position: &Position) -> [PointSet; 2] {
    let (safe, empty) = (Color::BOTH.map(|color| safe_points(position, color)), position.empty_points());
    let reach = Color::BOTH.map(|color| (position.stones(color).adjacent() & empty).flood(empty));
    Color::BOTH.map(|color| {
        let (own, other) = (color as usize, color.opponent() as usize);
        safe[own] | ((position.stones(color) | (reach[own] - reach[other])) - safe[other])
    })
}

/// The chains that cannot be captured, and the regions that they alone enclose, unless stones in there have room to live.
pub(in crate::net) fn safe_points(position: &Position, color: Color) -> PointSet {
    let (own, empty) = (position.stones(color), position.empty_points());
    let (outside, touched) = (PointSet::board(position.size()) - own, own.adjacent());
    let regions_beside = |stones: PointSet, regions| (stones.adjacent() & regions).flood(regions);
    // An eye of a chain is a region whose empty points are all its liberties.
    let mut eyes = outside - (empty - touched).flood(outside);
    let mut alive = own;
    loop {
        let (mut one_eye, mut two_eyes) = (PointSet::EMPTY, PointSet::EMPTY);
        for liberties in eyes.components().map(|eye| eye & empty) {
            let Some(liberty) = liberties.first() else { continue };
            let mut walls = PointSet::of(liberty).adjacent() & (alive - two_eyes);
            while let Some(stone) = walls.first() {
                let chain = PointSet::of(stone).flood(own);
                walls -= chain;
                if (liberties - chain.adjacent()).is_empty() {
                    two_eyes |= one_eye & chain;
                    one_eye |= chain;
                }
            }
        }
        if two_eyes.is_empty() {
            return PointSet::EMPTY;
        } else if two_eyes == alive {
            break;
        }
        eyes -= regions_beside(alive - two_eyes, eyes);
        alive = two_eyes;
    }
    let is_held = |region: &PointSet| (*region - empty).is_empty() || (*region - touched).len() <= 1;
    alive | (outside - regions_beside(own - alive, outside)).components().filter(is_held).collect()
}
