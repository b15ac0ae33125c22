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
    Strip(u32),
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
    /// Particles have no quads until they are uploaded.
    #[inline]
    fn find(&self, source: Source) -> &[Instance] {
        match source {
            Source::Batch { batch, start, len } => self.batches.quads(batch, start, len),
            Source::Text(row) => self.texts.quads_of(row),
            Source::Particles(_) => &[],
            Source::Scenery(patch) => self.scenery.quads(patch),
            Source::Strip(strip) => self.scenery.strip_quads(strip),
            Source::Sketch { start, end } => &self.sketch.quads[start as usize..end as usize],
            Source::Label(label) => self.texts.quads_of_label(label),
            Source::Fog => self.table.fog.as_slice(),
            Source::Fx => &self.overlays.fx,
            Source::Tint => &self.overlays.tint,
            Source::Flash => &self.overlays.flash,
            Source::Veil => &self.veil.quads,
        }
    }

    /// How many quads it has, and one that has their pipeline. None if it has none.
    #[inline]
    pub(super) fn sample(&self, source: Source) -> Option<(usize, Instance)> {
        match source {
            Source::Particles(row) => self.particles.get(row)?.sample(),
            _ => Some(self.find(source)).and_then(|quads| Some((quads.len(), *quads.first()?))),
        }
    }

    /// One particle stands for all of its emitter's.
    pub fn all(&self, piece: &Piece, holds: impl Fn(&Instance) -> bool) -> bool {
        self.sample(piece.source).is_none_or(|(_, quad)| holds(&quad)) && self.find(piece.source).iter().all(holds)
    }

    /// Hands over the piece's quads in turn. There may be more or fewer, if the game has run since the list was made.
    #[inline]
    pub fn read(&self, piece: &Piece, mut take: impl FnMut(&[Instance])) {
        match piece.source {
            Source::Particles(row) => {
                self.particles.get(row).into_iter().for_each(|it| it.paint(sente_jobs::simd::level(), &mut take))
            }
            source => take(self.find(source)),
        }
    }
}
