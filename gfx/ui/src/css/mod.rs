//! RCSS: text to sheets, selectors and values. Knows nothing of elements.

pub mod color;
pub mod declarations;
pub mod decorators;
pub mod easing;
pub mod effects;
pub mod gradients;
pub mod media;
pub mod parts;
pub mod properties;
pub mod selectors;
pub mod sheet;
pub mod timing;
pub mod transforms;
pub mod values;
