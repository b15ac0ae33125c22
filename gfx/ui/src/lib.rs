//! RML documents and RCSS style sheets, from their text to a list of quads. Knows nothing of the GPU, of script or of
//! the disk: files come through [`Resources`], and what the game must hear of leaves as [`Notice`]s.
//!
//! A frame binds data, then works out styles, layout and paint. Each pass follows only what changed.

mod access;
mod attributes;
mod build;
mod controls;
mod css;
mod data;
mod document;
mod geometry;
mod input;
mod layout;
pub mod limits;
mod loading;
mod markup;
mod paint;
mod problems;
mod shared;
mod style;
mod text;
mod tree;
mod ui;
mod viewport;

pub use css::properties::property_names;
pub use data::value::Data;
pub use document::Document;
pub use geometry::{Color, Edges, Rect};
pub use input::events::{Details, EVENTS, Notice};
pub use input::{Key, Modifiers};
pub use markup::escape;
pub use paint::custom::Shape;
pub use paint::list::{DrawList, GLYPH_PAGE_SIDE_PX, GlyphPage, Paint, Quad};
pub use problems::{Fault, Place, Problem};
pub use shared::{Picture, Resources};
pub use text::FontDescription;
pub use tree::ElementId;
pub use ui::{DocumentId, Showing, Ui};
pub use viewport::{Aspect, Viewport};

/// A short text, which takes no allocation up to 23 bytes.
pub type Name = smol_str::SmolStr;
