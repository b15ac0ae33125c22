//! Data models, and the `data-*` attributes and `{{ }}` that bind elements to them.

mod actions;
pub mod bindings;
mod evaluate;
pub mod expression;
pub mod model;
pub mod value;
