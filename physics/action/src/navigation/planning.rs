//! Finds the paths that are due. Many that share a goal share one field, and the rest are searched for in parallel.

use std::collections::BTreeMap;
use std::sync::Mutex;

use glam::{IVec2, Vec2};
use sente_jobs::Jobs;
use sente_kernel::{Nodes, Store};

use super::field::Field;
use super::grid::Ends;
use super::search::Search;
use super::{Ending, GridId, NavGrid, Navigator, PathOptions};

const REQUESTS_PER_CHUNK: usize = 8;
/// A field costs about as much as this many searches.
const MIN_CROWD: usize = 48;

struct Request {
    navigator: usize,
    grid: GridId,
    inflation: i32,
    from: Vec2,
    to: Vec2,
    ends: Ends,
    options: PathOptions,
    /// The navigator's own buffer, on loan.
    path: Vec<Vec2>,
    is_answered: bool,
}

#[derive(Default)]
struct Scratch {
    search: Search,
    corners: Vec<IVec2>,
}

#[derive(Default)]
pub(super) struct Planner {
    requests: Vec<Request>,
    /// Grows to one for each worker. No result depends on which is used.
    scratches: Mutex<Vec<Scratch>>,
    path: Vec<Vec2>,
}

impl Request {
    fn group(&self) -> (GridId, i32, [i32; 2], bool) {
        (self.grid, self.inflation, self.ends.goal.to_array(), self.options.max_expansions == u32::MAX)
    }

    fn answer(&mut self, grid: &NavGrid, field: Option<&Field>, Scratch { search, corners }: &mut Scratch) {
        let (ground, Ends { start, goal, .. }, options) = (grid.ground(&self.options), self.ends, &self.options);
        self.is_answered = true;
        self.path.clear();
        if options.smooths && grid.is_clear(ground, self.from, self.to, options) {
            return self.path.extend([self.from, self.to]);
        }
        match field {
            Some(field) => field.trace(ground, start, corners),
            None => self.ends.is_partial |= !search.run(ground, [start, goal], options.max_expansions, corners),
        }
        if options.allows_partial || !self.ends.is_partial {
            grid.lay(self.from, corners, (!self.ends.is_partial).then_some(self.to), options, &mut self.path);
        }
    }
}

fn with_scratch(scratches: &Mutex<Vec<Scratch>>, work: impl FnOnce(&mut Scratch)) {
    let spare = || scratches.lock().expect("nothing panics with the lock");
    let mut scratch = spare().pop().unwrap_or_default();
    work(&mut scratch);
    spare().push(scratch);
}

impl Planner {
    pub fn path(&mut self, grid: &mut NavGrid, from: Vec2, to: Vec2, options: &PathOptions) -> &[Vec2] {
        grid.prepare(options);
        let Some(ends) = grid.ends(from, to, options) else { return &[] };
        let (options, path) = (*options, std::mem::take(&mut self.path));
        let mut request =
            Request { navigator: 0, grid: GridId(0), inflation: 0, from, to, ends, options, path, is_answered: false };
        with_scratch(&self.scratches, |scratch| request.answer(grid, None, scratch));
        self.path = request.path;
        &self.path
    }

    pub fn plan(
        &mut self,
        grids: &mut BTreeMap<GridId, NavGrid>,
        all: &mut Store<Navigator>,
        nodes: &Nodes,
        jobs: &Jobs,
    ) {
        self.requests.reserve(all.len());
        let (rows, navigators) = all.split_mut();
        for (index, navigator) in navigators.iter_mut().enumerate().filter(|(_, it)| it.is_due && it.ending.is_none()) {
            let (Some(grid), Some(to)) = (grids.get_mut(&navigator.grid), navigator.goal.pos(nodes)) else { continue };
            let (from, options) = (nodes.pos(rows[index]), navigator.options);
            grid.prepare(&options);
            let path = navigator.begin_plan(grid, from, to);
            let Some(ends) = grid.ends(from, to, &options) else {
                navigator.take_path(path, false);
                continue;
            };
            let (inflation, grid) = (grid.inflation(&options), navigator.grid);
            self.requests.push(Request {
                navigator: index,
                grid,
                inflation,
                from,
                to,
                ends,
                options,
                path,
                is_answered: false,
            });
        }

        self.requests.sort_unstable_by_key(|request| (request.group(), request.navigator));
        let answer_all = |requests: &mut [Request], grids: &BTreeMap<GridId, NavGrid>, field: Option<&Field>| {
            jobs.for_chunks(requests, REQUESTS_PER_CHUNK, |_, requests| {
                with_scratch(&self.scratches, |scratch| {
                    let open = requests.iter_mut().filter(|request| !request.is_answered);
                    open.for_each(|request| request.answer(&grids[&request.grid], field, scratch));
                });
            });
        };
        let crowds = self.requests.chunk_by_mut(|a, b| a.group() == b.group());
        for crowd in crowds.filter(|crowd| crowd.len() >= MIN_CROWD && crowd[0].options.max_expansions == u32::MAX) {
            let id = crowd[0].grid;
            let grid = grids.get_mut(&id).expect("it was there for the request");
            let mut field = std::mem::take(&mut grid.field);
            crowd.iter().for_each(|it| field.reach(grid.ground(&it.options), it.ends.start, it.ends.goal));
            answer_all(crowd, grids, Some(&field));
            grids.get_mut(&id).expect("it is still there").field = field;
        }
        answer_all(&mut self.requests, grids, None);
        for request in self.requests.drain(..) {
            navigators[request.navigator].take_path(request.path, request.ends.is_partial);
        }
    }
}

impl Navigator {
    fn take_path(&mut self, path: Vec<Vec2>, is_partial: bool) {
        self.ending = path.is_empty().then_some(Ending::NoPath);
        (self.path, self.next, self.is_partial) = (path, 1, is_partial);
    }
}
