//! Many queries at once, on every worker, from and into flat arrays.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use glam::Vec2;
use sente_jobs::Jobs;
use sente_kernel::limits::MAX_MAGNITUDE;
use sente_kernel::{Aabb, Result, Row, error};

use crate::geometry::Form;
use crate::{Hit, Scene, Search};

/// A result is the fraction, the point's x and y, the normal's x and y, and the node's row. A miss has −1 for both its
/// fraction and its row. Every row is a whole `f32`.
pub const HIT_STRIDE: usize = 6;
const MISS: [f32; HIT_STRIDE] = [-1.0, 0.0, 0.0, 0.0, 0.0, -1.0];
const QUERIES_PER_CHUNK: usize = 64;
/// A batch this small is done before a sleeping worker could join in.
const MAX_INLINE_QUERIES: usize = 256;

/// What each four numbers of a batch stand for.
#[derive(Clone, Copy)]
pub enum Probe<'a> {
    /// From x, y and to x, y.
    Ray,
    /// The same.
    Shape(&'a Form),
    /// Centre x, y and width, height. The fraction is then the number of nodes, and the row is the oldest one's.
    Box,
}

impl Scene<'_> {
    /// Gives how many of the queries hit. There must be a result for each.
    pub fn run_batch(
        &self,
        probe: Probe,
        queries: &[[f32; 4]],
        search: &Search,
        results: &mut [[f32; HIT_STRIDE]],
        jobs: &Jobs,
    ) -> Result<usize> {
        let (n_hits, first_bad) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        let chunk_len = if queries.len() <= MAX_INLINE_QUERIES { MAX_INLINE_QUERIES } else { QUERIES_PER_CHUNK };
        jobs.for_chunks(&mut results[..queries.len()], chunk_len, |first, results| {
            let mut n_hits_here = 0;
            for (index, result) in (first..).zip(results) {
                let query = queries[index];
                let is_sound = query.iter().all(|number| number.abs() <= MAX_MAGNITUDE as f32);
                if !is_sound {
                    first_bad.fetch_min(index, Relaxed);
                }
                let found = is_sound.then(|| self.run_one(probe, query, search)).flatten();
                n_hits_here += usize::from(found.is_some());
                *result = found.unwrap_or(MISS);
            }
            n_hits.fetch_add(n_hits_here, Relaxed);
        });
        match first_bad.into_inner() {
            usize::MAX => Ok(n_hits.into_inner()),
            index => Err(error!(
                BadNumber,
                "query {index} of the batch is {:?}; each number must be within ±1e9", queries[index]
            )),
        }
    }

    #[inline]
    fn run_one(&self, probe: Probe, [x, y, z, w]: [f32; 4], search: &Search) -> Option<[f32; HIT_STRIDE]> {
        let (first, second) = (Vec2::new(x, y), Vec2::new(z, w));
        let flat = |hit: Hit| [hit.fraction, hit.point.x, hit.point.y, hit.normal.x, hit.normal.y, hit.row.0 as f32];
        match probe {
            Probe::Ray => self.raycast(first, second, search).map(flat),
            Probe::Shape(form) => self.cast_shape(form, first, second, search).map(flat),
            Probe::Box => {
                let (mut n_nodes, mut oldest) = (0, (u64::MAX, Row(0)));
                self.visit_overlapping(Aabb::around(first, second.abs() * 0.5), search, |uid, row| {
                    (n_nodes, oldest) = (n_nodes + 1, oldest.min((uid, row)));
                });
                (n_nodes > 0).then_some([n_nodes as f32, x, y, 0.0, 0.0, oldest.1.0 as f32])
            }
        }
    }
}
