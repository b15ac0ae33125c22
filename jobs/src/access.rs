//! Declared access. A job names fields of the world; each is a byte range, and overlapping ranges conflict.
//!
//! The world stays a plain struct with no cells or locks, so script borrows it whole between graphs.

use std::marker::PhantomData;

/// Says where a world keeps its part `T`, so that a crate can add jobs over its own part. Use [`parts!`](crate::parts).
///
/// # Safety
/// `Self` must hold a `T` at `OFFSET`.
pub unsafe trait Has<T> {
    const OFFSET: usize;
}

/// Implements [`Has`] for the named fields: `parts!(World { core: Core, physics: Physics });`
#[macro_export]
macro_rules! parts {
    ($world:ty { $($field:ident: $part:ty),+ $(,)? }) => {$(
        // SAFETY: The offset is the field's own, and the closure proves its type.
        unsafe impl $crate::Has<$part> for $world {
            const OFFSET: usize = {
                let _ = |world: &$world| -> *const $part { &raw const world.$field };
                ::std::mem::offset_of!($world, $field)
            };
        }
    )+};
}

#[derive(Clone, Copy, Debug)]
pub struct Access {
    start: usize,
    end: usize,
    writes: bool,
}

impl Access {
    pub(crate) fn conflicts_with(&self, other: &Self) -> bool {
        (self.writes || other.writes) && self.start < other.end && other.start < self.end
    }
}

/// A field of type `T` somewhere in the world `W`. Only [`job!`](crate::job) makes and uses these.
#[doc(hidden)]
pub struct Field<W, T> {
    offset: usize,
    _types: PhantomData<fn(W) -> T>,
}

impl<W, T: Send + Sync> Field<W, T> {
    /// # Safety
    /// `offset_in_part` must be that of the field which `_projection` gives.
    pub unsafe fn new<P>(_graph: &crate::Graph<W>, offset_in_part: usize, _projection: fn(&P) -> &T) -> Self
    where
        W: Has<P>,
    {
        Self { offset: W::OFFSET + offset_in_part, _types: PhantomData }
    }

    pub fn access(&self, writes: bool) -> Access {
        Access { start: self.offset, end: self.offset + size_of::<T>(), writes }
    }

    pub fn locate(&self, world: *mut W) -> *mut T {
        world.wrapping_byte_add(self.offset).cast()
    }
}

/// Adds a job to a graph. Its parameters are all that it can reach:
///
/// ```
/// # use sente_jobs::{Graph, Jobs, job, parts};
/// struct Bodies { pos: Vec<f32>, vel: Vec<f32> }
/// struct World { bodies: Bodies }
/// parts!(World { bodies: Bodies });
///
/// let mut graph = Graph::new();
/// job!(graph, "integrate", |_jobs, pos: &mut Bodies.pos, vel: &Bodies.vel| {
///     pos.iter_mut().zip(vel).for_each(|(pos, vel)| *pos += vel);
/// });
/// let mut world = World { bodies: Bodies { pos: vec![1.0], vel: vec![2.0] } };
/// graph.run(&Jobs::serial(), &mut world);
/// assert_eq!(world.bodies.pos, [3.0]);
/// ```
///
/// A field that was declared for reading cannot be written:
///
/// ```compile_fail,E0596
/// # use sente_jobs::{Graph, job, parts};
/// # struct Bodies { pos: Vec<f32> }
/// # struct World { bodies: Bodies }
/// # parts!(World { bodies: Bodies });
/// let mut graph = Graph::<World>::new();
/// job!(graph, "cheat", |_jobs, pos: &Bodies.pos| { pos.clear() });
/// ```
#[macro_export]
macro_rules! job {
    ($graph:expr, $name:expr,
     |$jobs:ident $(, $arg:ident: &$first:ident $($second:ident)? $(.$field:ident)*)* $(,)?| $body:block) => {{
        $(let $arg = $crate::job!(@field $graph, $first $($second)?; $($field).*);)*
        let access = [$($arg.access($crate::job!(@writes $first))),*];
        let body = move |$jobs: &$crate::Jobs, world| {
            // The borrows cannot outlive this, so a job cannot keep one for later.
            let scope = ();
            $(let $arg = $crate::job!(@borrow $first, $arg.locate(world), &scope);)*
            $body
        };
        // SAFETY: The body reaches the world only through the fields in `access`.
        unsafe { $graph.add($name, &access, body) }
    }};
    (@field $graph:expr, mut $part:ident; $($path:tt)*) => { $crate::job!(@field $graph, $part; $($path)*) };
    (@field $graph:expr, $part:ident;) => {
        // SAFETY: A part lies at offset 0 of itself.
        unsafe { $crate::Field::new(&$graph, 0, |part: &$part| part) }
    };
    (@field $graph:expr, $part:ident; $($path:tt)+) => {
        // SAFETY: The offset and the projection name the same field.
        unsafe { $crate::Field::new(&$graph, ::std::mem::offset_of!($part, $($path)+), |part: &$part| &part.$($path)+) }
    };
    (@writes mut) => { true };
    (@writes $part:ident) => { false };
    (@borrow mut, $pointer:expr, $scope:expr) => {{
        let (pointer, scope) = ($pointer, $scope);
        // SAFETY: The graph holds the world exclusively and runs no job that overlaps this field meanwhile.
        unsafe { $crate::Access::write(pointer, scope) }
    }};
    (@borrow $part:ident, $pointer:expr, $scope:expr) => {{
        let (pointer, scope) = ($pointer, $scope);
        // SAFETY: The graph holds the world exclusively and runs no job that writes this field meanwhile.
        unsafe { $crate::Access::read(pointer, scope) }
    }};
}

#[doc(hidden)]
impl Access {
    /// # Safety
    /// `field` must be valid for shared access while `_scope` lives.
    pub unsafe fn read<T>(field: *mut T, _scope: &()) -> &T {
        // SAFETY: The caller's promise.
        unsafe { &*field }
    }

    /// # Safety
    /// `field` must be valid for exclusive access while `_scope` lives.
    #[expect(clippy::mut_from_ref, reason = "the reference only bounds the lifetime")]
    pub unsafe fn write<T>(field: *mut T, _scope: &()) -> &mut T {
        // SAFETY: The caller's promise.
        unsafe { &mut *field }
    }
}
