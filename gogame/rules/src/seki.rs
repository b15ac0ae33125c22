//! Eye shapes, and the seki that territory scoring leaves out.
//!
//! Players often stop with neutral points unfilled, so touching one proves nothing. Living groups are in seki when
//! they share a liberty and neither has two eyes.

use crate::{Point, PointSet};

/// The stones and eyes of the groups in seki. The arrays are by colour.
pub(crate) fn find(
    living: [PointSet; 2],
    territory: [PointSet; 2],
    neutral: PointSet,
    dead: PointSet,
    size: u8,
) -> PointSet {
    let short_of_eyes = [0, 1].map(|side| {
        let held = living[side] | territory[side];
        // Stones that can still connect through neutral points share their eyes.
        let links = neutral & living[side].adjacent();
        let has_two_eyes = |group: PointSet| {
            let eyes = (group & territory[side]).components();
            eyes.map(|eye| n_eyes(eye, living[1 - side], dead, size)).sum::<u32>() >= 2
        };
        (held | links).components().filter(|&group| !has_two_eyes(group)).collect::<PointSet>()
    });
    let [black, white] = [0, 1].map(|side| (short_of_eyes[side] & living[side]).adjacent());
    let shared = black & white & neutral;
    short_of_eyes.into_iter().map(|groups| (shared.adjacent() & groups).flood(groups)).collect()
}

/// What a surrounded region is worth: 0, 1 or 2 eyes.
fn n_eyes(region: PointSet, theirs: PointSet, dead: PointSet, size: u8) -> u32 {
    match (region.len(), vital_points(region)) {
        (1, _) => region.iter().filter(|&point| !is_false_eye(point, theirs, size)).count() as u32,
        (2, _) => 1,
        (_, Some(vital)) if vital == region || vital.intersects(dead) => 1,
        _ => 2,
    }
}

/// Whether `theirs` holds two diagonals of `point`, or one at the edge.
pub fn is_false_eye(point: Point, theirs: PointSet, size: u8) -> bool {
    let diagonals = [(-1, -1), (1, -1), (-1, 1), (1, 1)]
        .map(|(dx, dy)| Point::new(point.x.wrapping_add_signed(dx), point.y.wrapping_add_signed(dy)));
    let at_edge = [point.x, point.y].iter().any(|&line| line == 0 || line == size - 1);
    diagonals.into_iter().filter(|&diagonal| theirs.contains(diagonal)).count() + usize::from(at_edge) >= 2
}

/// For a connected shape that one stone reduces to a single eye (nakade), the points where that stone goes.
pub fn vital_points(shape: PointSet) -> Option<PointSet> {
    let n_points = shape.len();
    if n_points > 6 {
        return None;
    }
    let degree = |point| (PointSet::of(point).adjacent() & shape).len();
    let highest = shape.iter().map(degree).max()?;
    let has_square = shape.iter().map(degree).sum::<usize>() == 2 * n_points;
    let is_nakade = highest + 1 == n_points || (highest + 2 == n_points && has_square);
    is_nakade.then(|| shape.iter().filter(|&point| degree(point) == highest).collect())
}
