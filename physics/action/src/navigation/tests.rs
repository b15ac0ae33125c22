//! Searches against each other and against plain geometry, on seeded grids.

use glam::{IVec2, Vec2};
use sente_kernel::Aabb;
use sente_kernel::random::Rng;

use super::field::Field;
use super::grid::Ground;
use super::planning::Planner;
use super::search::{MOVES, Search};
use super::{NavGrid, PathOptions};
use crate::terrain::tests::{cells, random_cell, random_grid};

fn for_grids(mut check: impl FnMut(&mut NavGrid, &mut Rng)) {
    let mut rng = Rng::new(9);
    for index in 0..150 {
        let open = random_grid(&mut rng);
        let mut grid = NavGrid::new(Vec2::new(-100.0, 30.0), 16.0, open.size(), index % 4 > 0);
        *grid.edit() = open;
        grid.prepare(&PathOptions::default());
        check(&mut grid, &mut rng);
    }
}

/// Bellman and Ford's, which shares no idea with either search.
fn plain_costs(ground: &Ground, goal: IVec2) -> Vec<u32> {
    let (mut costs, mut changed) = (vec![u32::MAX; ground.open.n_cells()], std::collections::VecDeque::from([goal]));
    costs[ground.open.index(goal)] = 0;
    while let Some(at) = changed.pop_front() {
        for &step in MOVES[..if ground.is_diagonal { 8 } else { 4 }].iter().filter(|&&step| ground.can_step(at, step)) {
            let cost = costs[ground.open.index(at)] + ground.cost(at, at + step);
            if cost < costs[ground.open.index(at + step)] {
                costs[ground.open.index(at + step)] = cost;
                changed.push_back(at + step);
            }
        }
    }
    costs
}

/// Walks the way step by step.
fn cost_of(ground: &Ground, corners: &[IVec2]) -> u32 {
    let (mut at, mut cost) = (corners[0], 0);
    for &corner in corners {
        while at != corner {
            let step = (corner - at).signum();
            assert!(ground.can_step(at, step) && (ground.is_diagonal || step.x * step.y == 0));
            (at, cost) = (at + step, cost + ground.cost(at, at + step));
        }
    }
    cost
}

#[test]
fn both_searches_find_a_shortest_way() {
    let (mut search, mut corners, mut n_ways) = (Search::default(), Vec::new(), 0);
    for_grids(|grid, rng| {
        let (ground, mut field) = (grid.ground(&PathOptions::default()), Field::default());
        let Some(goal) = ground.regions.nearest(random_cell(rng, &ground.open), 200, None) else { return };
        let costs = plain_costs(ground, goal);
        let starts = (0..20).map(|_| random_cell(rng, &ground.open));
        for start in starts.filter(|&start| costs[ground.open.index(start)] < u32::MAX) {
            let expected = (start, goal, costs[ground.open.index(start)]);
            assert!(search.run(ground, [start, goal], u32::MAX, &mut corners));
            assert_eq!((corners[0], corners[corners.len() - 1], cost_of(ground, &corners)), expected);
            field.reach(ground, start, goal);
            field.trace(ground, start, &mut corners);
            assert_eq!((corners[0], corners[corners.len() - 1], cost_of(ground, &corners)), expected);

            let (mut fresh, mut fresh_corners) = (Field::default(), Vec::new());
            fresh.reach(ground, start, goal);
            fresh.trace(ground, start, &mut fresh_corners);
            assert_eq!(corners, fresh_corners);
            n_ways += 1;
        }
    });
    assert!(n_ways > 1000);
}

#[test]
fn an_agent_of_the_given_radius_touches_no_wall_along_a_path() {
    let (mut planner, mut n_bends) = (Planner::default(), 0);
    for_grids(|grid, rng| {
        let radius_px = [0.0, 5.0, 8.0, 13.0, 20.0][rng.below(5)];
        let options = PathOptions { radius_px: Some(radius_px), smooths: rng.below(4) > 0, ..PathOptions::default() };
        for _ in 0..6 {
            let ends = [0; 2].map(|_| random_cell(rng, grid.cells()));
            if !ends.iter().all(|&cell| grid.walkable(&options).is_open(cell)) {
                continue;
            }
            let [from, to] = ends.map(|cell| grid.center_of(cell));
            let path = planner.path(grid, from, to, &options).to_vec();
            let regions = &grid.ground(&options).regions;
            assert_eq!(path.is_empty(), regions.label(ends[0]) != regions.label(ends[1]));
            assert!(path.is_empty() || (path[0], path[path.len() - 1]) == (from, to));
            for point in path.windows(2).flat_map(|leg| (0..=200).map(|at| leg[0].lerp(leg[1], at as f32 / 200.0))) {
                let [first, end] = grid.cells_under(Aabb::around(point, Vec2::splat((radius_px - 0.05).max(0.002))));
                assert!(cells(first, end).all(|cell| grid.cells().is_open(cell) || !grid.cells().contains(cell)));
            }
            n_bends += path.len().saturating_sub(2);
        }
    });
    assert!(n_bends > 500);
}
