//! Changing colliders in parallel. Rows in order cut the table into stretches that do not overlap.

use std::sync::Mutex;

use sente_jobs::Jobs;
use sente_kernel::Row;

use crate::Collider;
use crate::rows::Table;

/// The stretch of the table that holds some rows.
pub(super) struct Run<'a> {
    first: usize,
    colliders: &'a mut [Option<Collider>],
}

impl Run<'_> {
    #[inline]
    pub fn get_mut(&mut self, row: Row) -> &mut Collider {
        self.colliders[row.index() - self.first].as_mut().expect("an active row has a collider")
    }
}

/// Calls `body` for each `n_rows` of the rows, which must be in order, with one of the chunks.
pub(super) fn for_runs<C: Send>(
    table: &mut Table,
    (rows, n_rows): (&[Row], usize),
    chunks: &mut [C],
    jobs: &Jobs,
    body: impl Fn(Run, &[Row], &mut C) + Sync,
) {
    let (mut rest, mut first) = (table.as_mut_slice(), 0);
    let runs = Mutex::new(rows.chunks(n_rows).zip(chunks).map(move |(rows, chunk)| {
        let end = rows[rows.len() - 1].index() + 1;
        let colliders = rest.split_off_mut(..end - first).expect("the rows are in the table");
        (Run { first: std::mem::replace(&mut first, end), colliders }, rows, chunk)
    }));
    jobs.for_ranges(rows.len(), n_rows, |_| {
        let next = runs.lock().expect("no job has panicked").next();
        let (run, rows, chunk) = next.expect("there is a chunk for each range");
        body(run, rows, chunk);
    });
}
