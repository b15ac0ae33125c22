//! Questions about a level as a grid of open and blocked cells, for generators and navigation. Knows nothing of nodes.

mod bits;
mod regions;
mod scatter;
mod survey;
#[cfg(test)]
pub(crate) mod tests;

pub use self::bits::{BitGrid, MAX_GRID_CELLS};
pub use self::regions::{Region, Regions};
pub use self::scatter::scatter;
pub use self::survey::{Floors, Platform, clearance, distances, free_spaces, rectangles};
