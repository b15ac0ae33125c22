//! The buffers that a frame's jobs have filled, and the names by which a draw list points into them.

use sente_kernel::Row;

use super::{Batches, Piece};
use crate::particles::Particles;
use crate::shaders::Table;
use crate::text::Texts;
use crate::tiles::Scenery;
use crate::{Instance, Overlays, Sketch, Veil};

#[derive(Clone, Copy)]
pub(super) enum Source {
    Batch { batch: u16, start: u16, len: u16 },
    Text(Row),
    Particles(Row),
    Scenery(u32),
    Sketch { start: u32, end: u32 },
    Label(u32),
    Fog,
    Fx,
    Tint,
    Flash,
    Veil,
}

pub(crate) struct Sources<'a> {
    pub batches: &'a Batches,
    pub texts: &'a Texts,
    pub particles: &'a Particles,
    pub scenery: &'a Scenery,
    pub sketch: &'a Sketch,
    pub overlays: &'a Overlays,
    pub table: &'a Table,
    pub veil: &'a Veil,
}

impl Sources<'_> {
    #[inline]
    pub(super) fn find(&self, source: Source) -> &[Instance] {
        match source {
            Source::Batch { batch, start, len } => self.batches.quads(batch, start, len),
            Source::Text(row) => self.texts.quads_of(row),
            Source::Particles(row) => self.particles.quads_of(row),
            Source::Scenery(patch) => self.scenery.quads(patch),
            Source::Sketch { start, end } => &self.sketch.quads[start as usize..end as usize],
            Source::Label(label) => self.texts.quads_of_label(label),
            Source::Fog => self.table.fog.as_slice(),
            Source::Fx => &self.overlays.fx,
            Source::Tint => &self.overlays.tint,
            Source::Flash => &self.overlays.flash,
            Source::Veil => &self.veil.quads,
        }
    }

    /// None if the node has gone since the list was made.
    #[inline]
    pub fn quads(&self, piece: &Piece) -> Option<&[Instance]> {
        self.find(piece.source).get(..(piece.end - piece.start) as usize)
    }
}
