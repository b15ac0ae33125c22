//! What a document may ask for. The manual states the same figures.

/// Of one RML or RCSS file, or one string of markup.
pub const MAX_SOURCE_BYTES: usize = 8 << 20;
/// Elements within elements.
pub const MAX_DEPTH: usize = 100;
/// Elements and texts in one document.
pub const MAX_ELEMENTS: usize = 200_000;
/// Brackets within brackets in RCSS and in expressions, compounds in a selector, and templates within templates.
pub const MAX_NESTING: usize = 32;
/// Of an expression, and of a value once its variables are filled in.
pub const MAX_VALUE_BYTES: usize = 4096;
/// Larger text is drawn at this size.
pub const MAX_FONT_PX: f32 = 512.0;
/// Of a font effect's outline, and of its blur.
pub const MAX_EFFECT_PX: f32 = 32.0;
/// Longer lengths are cut to this.
pub const MAX_LENGTH_PX: f32 = 1e6;
/// Columns in a table, and the rows or columns that one cell spans.
pub const MAX_SPAN: usize = 1000;
/// Glyphs, boxes and pictures in view, and rows of the table that they name.
pub const MAX_QUADS: usize = 1 << 19;
/// Characters in a text field.
pub const MAX_FIELD_CHARS: usize = 100_000;
