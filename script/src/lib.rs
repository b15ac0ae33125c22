//! `$`: the QuickJS host and the API that games call.
//!
//! Script runs on one thread, between job graphs, and borrows the whole [`World`] while it does. Only this crate holds
//! JavaScript values.

mod api;
mod bridge;
mod host;
mod selector;
mod world;

pub use api::{Cursor, Handover, WindowLink, WindowRequest, add_switch_job};
pub use bridge::STACK_BYTES;
pub use host::{Host, Launch, Printer, Stream};
pub use world::{State, World};
