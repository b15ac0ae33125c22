//! Parallel loops. Pick a chunk worth 20 µs or more: a loop of one chunk runs inline and wakes nobody.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crossbeam::utils::CachePadded;
use sente_profiling::Zone;

use crate::Jobs;

impl Jobs {
    /// Calls `body` with `0..len` cut into ranges of `chunk_len`.
    pub fn for_ranges(&self, len: usize, chunk_len: usize, body: impl Fn(Range<usize>) + Sync) {
        let n_chunks = len.div_ceil(chunk_len);
        self.for_indices(n_chunks, &|index| body(index * chunk_len..len.min((index + 1) * chunk_len)));
    }

    /// Calls `body` with each chunk of `items` and the index of its first item.
    pub fn for_chunks<T: Send>(&self, items: &mut [T], chunk_len: usize, body: impl Fn(usize, &mut [T]) + Sync) {
        let len = items.len();
        let items = Disjoint::new(items);
        // SAFETY: The ranges do not overlap, and each is handed out once.
        self.for_ranges(len, chunk_len, |range| body(range.start, unsafe { items.range_mut(range) }));
    }

    /// As [`for_ranges`](Self::for_ranges), and each chunk fills a buffer of its own, which starts empty.
    pub fn collect<T: Send>(
        &self,
        len: usize,
        chunk_len: usize,
        outputs: &mut Outputs<T>,
        body: impl Fn(Range<usize>, &mut Vec<T>) + Sync,
    ) {
        outputs.n_used = len.div_ceil(chunk_len);
        if outputs.buffers.len() < outputs.n_used {
            outputs.buffers.resize_with(outputs.n_used, Default::default);
        }
        self.for_chunks(&mut outputs.buffers[..outputs.n_used], 1, |index, buffer| {
            buffer[0].clear();
            body(index * chunk_len..len.min((index + 1) * chunk_len), &mut buffer[0]);
        });
    }

    fn for_indices(&self, n_chunks: usize, body: &(dyn Fn(usize) + Sync)) {
        let n_shares = self.n_workers().min(n_chunks);
        if n_shares <= 1 {
            return (0..n_chunks).for_each(body);
        }
        // Workers claim chunks as they arrive, so one that wakes late or never costs the others nothing.
        let next = CachePadded::new(AtomicUsize::new(0));
        let zone = Zone::current();
        self.share(n_shares, &|is_caller| {
            let mut span = None;
            for index in std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&index| index < n_chunks) {
                if !is_caller && span.is_none() {
                    span = zone.and_then(Zone::trace);
                }
                body(index);
            }
        });
    }

    fn share(&self, n_shares: usize, work: &(dyn Fn(bool) + Sync)) {
        if n_shares == 1 {
            return work(true);
        }
        let n_others = n_shares / 2;
        self.overlap(|| self.share(n_shares - n_others, work), || self.share(n_others, &|_| work(false)));
    }
}

/// The per-chunk results of [`Jobs::collect`], read in chunk order. Keep it between frames to keep its memory.
pub struct Outputs<T> {
    buffers: Vec<CachePadded<Vec<T>>>,
    n_used: usize,
}

impl<T> Default for Outputs<T> {
    fn default() -> Self {
        Self { buffers: Vec::new(), n_used: 0 }
    }
}

impl<T> Outputs<T> {
    pub fn chunks(&self) -> impl Iterator<Item = &[T]> + Clone {
        self.buffers[..self.n_used].iter().map(|buffer| buffer.as_slice())
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.chunks().flatten()
    }

    pub fn len(&self) -> usize {
        self.chunks().map(<[T]>::len).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// A slice that several chunks write at once, for loops over several columns or over scattered rows.
pub struct Disjoint<'a, T> {
    start: *mut T,
    len: usize,
    _borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: It hands out `&mut T` to other threads, as `&mut [T]` would, and callers keep those apart.
unsafe impl<T: Send> Sync for Disjoint<'_, T> {}

#[expect(clippy::mut_from_ref, reason = "callers promise that the parts do not overlap")]
impl<'a, T> Disjoint<'a, T> {
    pub fn new(items: &'a mut [T]) -> Self {
        Self { start: items.as_mut_ptr(), len: items.len(), _borrow: PhantomData }
    }

    /// # Safety
    /// Nothing else may reach these items while the result lives.
    #[inline]
    pub unsafe fn range_mut(&self, range: Range<usize>) -> &mut [T] {
        assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: In bounds by the assertion, and exclusive by the caller's promise.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(range.start), range.len()) }
    }

    /// # Safety
    /// Nothing else may reach this item while the result lives.
    #[inline]
    pub unsafe fn get_mut(&self, index: usize) -> &mut T {
        assert!(index < self.len);
        // SAFETY: In bounds by the assertion, and exclusive by the caller's promise.
        unsafe { &mut *self.start.add(index) }
    }

    /// # Safety
    /// As [`get_mut`](Self::get_mut), and the index must be in bounds.
    #[inline]
    pub unsafe fn get_unchecked_mut(&self, index: usize) -> &mut T {
        // SAFETY: The caller's promise.
        unsafe { &mut *self.start.add(index) }
    }

    /// # Safety
    /// Nothing may write this item meanwhile.
    #[inline]
    pub unsafe fn read(&self, index: usize) -> T
    where
        T: Copy,
    {
        assert!(index < self.len);
        // SAFETY: In bounds by the assertion, and free of races by the caller's promise.
        unsafe { *self.start.add(index) }
    }
}
