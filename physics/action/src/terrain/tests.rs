//! Each answer against the plain definition, on seeded grids whose sides straddle a word.

use glam::IVec2;
use sente_kernel::random::Rng;

use super::*;

pub(crate) fn random_grid(rng: &mut Rng) -> BitGrid {
    let side = |rng: &mut Rng| [1, 2, 7, 23, 63, 64, 65, 130][rng.below(8)];
    let size = IVec2::new(side(rng), side(rng));
    let share = [0.0, 0.02, 0.15, 0.35][rng.below(4)];
    let mut grid = BitGrid::from_fn(size, |_| rng.unit() >= share);
    for _ in 0..rng.below(12) {
        let first = random_cell(rng, &grid);
        grid.fill(first, first + IVec2::new(1 + rng.below(70) as i32, 1 + rng.below(3) as i32), false);
    }
    grid
}

pub(crate) fn random_cell(rng: &mut Rng, grid: &BitGrid) -> IVec2 {
    IVec2::new(rng.below(grid.size().x as usize) as i32, rng.below(grid.size().y as usize) as i32)
}

pub(crate) fn cells(first: IVec2, end: IVec2) -> impl Iterator<Item = IVec2> {
    (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| IVec2::new(x, y)))
}

fn for_grids(mut check: impl FnMut(&BitGrid, &mut Rng)) {
    let mut rng = Rng::new(5);
    (0..120).for_each(|_| check(&random_grid(&mut rng), &mut rng));
}

#[test]
fn transposing_eroding_and_inflating_agree_with_their_definitions() {
    for_grids(|grid, rng| {
        let (block, n_cells) = (IVec2::new(1 + rng.below(6) as i32, 1 + rng.below(6) as i32), rng.below(4) as i32);
        let (turned, inflated, spaces) = (grid.transposed(), grid.inflated(n_cells), free_spaces(grid, block, None));
        let fits = |&corner: &IVec2| cells(corner, corner + block).all(|cell| grid.is_open(cell));
        assert_eq!(spaces, cells(IVec2::ZERO, grid.size()).filter(fits).collect::<Vec<_>>());
        for cell in cells(IVec2::ZERO, grid.size()) {
            assert_eq!(turned.is_open(IVec2::new(cell.y, cell.x)), grid.is_open(cell));
            let is_clear =
                cells(cell - n_cells, cell + n_cells + 1).all(|near| grid.is_open(near) || !grid.contains(near));
            assert_eq!(inflated.is_open(cell), is_clear);
        }
    });
}

#[test]
fn a_region_is_what_a_flood_reaches() {
    for_grids(|grid, rng| {
        let (is_diagonal, start) = (rng.below(2) == 0, random_cell(rng, grid));
        let (regions, steps) = (Regions::new(grid, is_diagonal), distances(grid, &[start], is_diagonal));
        let label = regions.label(start);
        for cell in cells(IVec2::ZERO, grid.size()) {
            assert_eq!(regions.label(cell).is_some(), grid.is_open(cell));
            assert_eq!(steps[grid.index(cell)] >= 0, label.is_some() && regions.label(cell) == label);
        }
        let n_reached = steps.iter().filter(|&&steps| steps >= 0).count() as u32;
        assert_eq!(label.map_or(0, |label| regions.list()[label as usize].n_cells), n_reached);

        let goal = random_cell(rng, grid);
        let own = cells(IVec2::ZERO, grid.size()).filter(|&cell| label.is_some() && regions.label(cell) == label);
        let nearest = label.and_then(|_| regions.nearest(goal, 1 << 16, label));
        assert_eq!(nearest.map(|cell| cell.distance_squared(goal)), own.map(|cell| cell.distance_squared(goal)).min());
    });
}

#[test]
fn clearance_is_the_largest_open_square() {
    for_grids(|grid, _| {
        let moves = clearance(grid);
        for cell in cells(IVec2::ZERO, grid.size()) {
            let n = moves[grid.index(cell)];
            assert!(n == 0 || grid.is_clear(cell - n + 1, cell + n), "{cell}");
            assert!(!grid.is_clear(cell - n, cell + n + 1), "{cell}");
        }
    });
}

#[test]
fn platforms_are_exactly_the_places_to_stand() {
    for_grids(|grid, rng| {
        let mut support = BitGrid::open(grid.size());
        support.merge(grid, |all, open| all & !open);
        let floors = Floors { passable: grid.clone(), safe: grid.clone(), support };
        let body = IVec2::new(1 + rng.below(3) as i32, 1 + rng.below(3) as i32);
        let can_stand = |&feet: &IVec2| {
            let is_held = (0..body.x).any(|x| floors.support.is_open(feet + IVec2::new(x, 1)));
            is_held && grid.is_clear(feet.with_y(feet.y + 1 - body.y), feet + body.with_y(1))
        };
        let found =
            floors.platforms(body).into_iter().flat_map(|it| cells(it.first, it.first + IVec2::new(it.n_cells, 1)));
        assert_eq!(found.collect::<Vec<_>>(), cells(IVec2::ZERO, grid.size()).filter(can_stand).collect::<Vec<_>>());
    });
}

#[test]
fn rectangles_cover_each_open_cell_once() {
    for_grids(|grid, _| {
        let mut left = grid.clone();
        for [first, end] in rectangles(grid) {
            assert!(left.is_clear(first, end));
            left.fill(first, end, false);
        }
        assert!(left == BitGrid::blocked(grid.size()));
    });
}
