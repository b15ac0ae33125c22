//! The QuickJS boundary, and all of this crate's `unsafe`.
//!
//! Invariant: whatever can run JavaScript takes `&mut Host`, and native functions get the host only from such a call.
//! So the borrow checker proves that no reference into the world is alive when a getter or callback calls back in.
//!
//! Functions are bound raw, which costs a quarter of what rquickjs's typed layer does.

mod calls;
mod classes;
mod modules;
mod runtime;
mod shapes;
mod typed_arrays;
mod value;

pub use calls::{Call, Native, NativeEntry};
pub use classes::Class;
pub use runtime::{Context, MAX_HEAP_BYTES, STACK_BYTES};
pub use typed_arrays::Element;
pub(crate) use value::atom;
pub use value::{Atom, Text, Value};

/// Why a native function gives no value.
#[derive(Debug)]
pub enum Throw {
    /// JavaScript threw, and the context holds the exception.
    Pending,
    Error(sente_kernel::Error),
}

impl From<sente_kernel::Error> for Throw {
    fn from(error: sente_kernel::Error) -> Self {
        Self::Error(error)
    }
}

pub type Result<T = Value> = std::result::Result<T, Throw>;
