//! Quads that other jobs lay over the lit world, in this order. Whoever fills a list also empties it.

use crate::Instance;

#[derive(Default)]
pub struct Overlays {
    /// In the world, and drawn in every view.
    pub fx: Vec<Instance>,
    /// In window pixels from the top-left corner, and drawn once.
    pub tint: Vec<Instance>,
    /// The same.
    pub flash: Vec<Instance>,
}
