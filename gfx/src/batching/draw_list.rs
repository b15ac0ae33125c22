//! The frame as the GPU will get it: pieces that make up one stream of quads, and the draw calls over that stream.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use sente_kernel::camera::View;
use sente_kernel::{Color, Row};

use super::Batches;
use super::order::{Content, integer_key};
use crate::particles::Particles;
use crate::text::Texts;
use crate::tiles::Scenery;
use crate::{Instance, Veil};

/// In one frame.
pub const MAX_QUADS: usize = 4 << 20;
/// Nodes on this layer and above are drawn after the lighting.
pub const UNLIT_LAYER: i32 = 1000;

/// What the quads of a draw call share. `quads.wgsl` has the same layout.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Space {
    /// Where a unit of x and of y go, in the view's pixels.
    pub axes: [Vec2; 2],
    /// The point that lies at the centre of the view.
    pub center: Vec2,
    pub tint: Color,
    /// Added to the paint of each quad.
    pub paint: u32,
}

impl Space {
    /// A space whose units are `scale` world pixels.
    pub fn new(view: &View, center: Vec2, scale: Vec2) -> Self {
        let axes = Vec2::AXES.map(|axis| view.rotation.inverse().apply(axis * scale) * view.zoom);
        Self { axes, center, tint: Color::WHITE, paint: 0 }
    }
}

/// What a frame drew.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    /// Every quad but those of particles: sprites, shapes, tiles and glyphs.
    pub sprites: usize,
    pub particles: usize,
    pub texts: usize,
    /// That were in view.
    pub nodes: usize,
    /// Without those of the lighting.
    pub draw_calls: usize,
}

impl std::ops::Add for Counts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            sprites: self.sprites + other.sprites,
            particles: self.particles + other.particles,
            texts: self.texts + other.texts,
            nodes: self.nodes + other.nodes,
            draw_calls: self.draw_calls + other.draw_calls,
        }
    }
}

pub(crate) struct Draw {
    pub quads: Range<u32>,
    pub space: usize,
    pub multiplies: bool,
}

#[derive(Clone, Copy)]
enum Source {
    Batch { batch: u16, start: u16, len: u16 },
    Text(Row),
    Particles(Row),
    Scenery(u32),
    Veil,
}

#[derive(Clone, Copy)]
pub(crate) struct Piece {
    source: Source,
    /// Where its quads go in the stream.
    pub start: u32,
    pub end: u32,
}

/// The buffers that this frame's jobs have filled.
pub(crate) struct Sources<'a> {
    pub batches: &'a Batches,
    pub texts: &'a Texts,
    pub particles: &'a Particles,
    pub scenery: &'a Scenery,
    pub veil: &'a Veil,
}

impl Sources<'_> {
    #[inline]
    fn find(&self, source: Source) -> &[Instance] {
        match source {
            Source::Batch { batch, start, len } => self.batches.quads(batch, start, len),
            Source::Text(row) => self.texts.quads_of(row),
            Source::Particles(row) => self.particles.quads_of(row),
            Source::Scenery(patch) => self.scenery.quads(patch),
            Source::Veil => &self.veil.quads,
        }
    }

    /// None if the node has gone since the list was made.
    #[inline]
    pub fn quads(&self, piece: &Piece) -> Option<&[Instance]> {
        self.find(piece.source).get(..(piece.end - piece.start) as usize)
    }
}

#[derive(Default)]
pub(crate) struct DrawList {
    pub pieces: Vec<Piece>,
    /// The first is the world.
    pub spaces: Vec<Space>,
    pub draws: Vec<Draw>,
    /// The draws from here on come after the lighting.
    pub first_unlit_draw: Option<usize>,
    pub counts: Counts,
    /// Whether quads past the limit were left out.
    pub is_cut_short: bool,
}

impl DrawList {
    const WORLD: usize = 0;

    pub fn n_quads(&self) -> u32 {
        self.pieces.last().map_or(0, |piece| piece.end)
    }

    pub fn fill(&mut self, sources: &Sources, view: &View) {
        let n_pieces = sources.batches.runs.capacity() + sources.scenery.n_shown();
        self.pieces.clear();
        self.pieces.reserve(n_pieces);
        self.draws.clear();
        self.draws.reserve(n_pieces);
        self.spaces.clear();
        self.spaces.reserve(sources.scenery.n_shown() + 16);
        self.spaces.push(Space::new(view, view.center, Vec2::ONE));
        (self.first_unlit_draw, self.is_cut_short) = (None, sources.scenery.is_cut_short());
        self.counts = Counts { nodes: sources.batches.n_nodes, ..Counts::default() };

        self.push_scenery(sources, None);
        for run in &sources.batches.runs {
            if run.key[0] >= integer_key(UNLIT_LAYER) {
                self.first_unlit_draw.get_or_insert(self.draws.len());
            }
            let n_before = self.n_quads();
            match run.content {
                Content::Quads { batch, start, len } => {
                    self.push(sources, Source::Batch { batch, start, len }, None);
                    continue;
                }
                Content::Text(row) => self.push(sources, Source::Text(row), None),
                Content::Particles(row) => self.push(sources, Source::Particles(row), None),
                Content::TileMap(row) => self.push_scenery(sources, Some(row)),
            }
            let n_quads = (self.n_quads() - n_before) as usize;
            self.counts.nodes += n_quads.min(1);
            match run.content {
                Content::Text(_) => self.counts.texts += n_quads.min(1),
                Content::Particles(_) => self.counts.particles += n_quads,
                _ => {}
            }
        }
        self.counts.sprites = self.n_quads() as usize - self.counts.particles;
        if !sources.veil.quads.is_empty() {
            self.first_unlit_draw.get_or_insert(self.draws.len());
            self.spaces.push(Space { axes: Vec2::AXES, center: Vec2::ZERO, tint: Color::WHITE, paint: 0 });
            self.push(sources, Source::Veil, Some(false));
        }
        self.counts.draw_calls = self.draws.len();
    }

    fn push_scenery(&mut self, sources: &Sources, map: Option<Row>) {
        for shown in sources.scenery.shown(map) {
            self.spaces.push(shown.space);
            self.push(sources, Source::Scenery(shown.patch), Some(shown.multiplies));
        }
    }

    /// With `space_multiplies`, the quads lie in the newest space, which decides their blend mode.
    #[inline(always)]
    fn push(&mut self, sources: &Sources, source: Source, space_multiplies: Option<bool>) {
        let quads = sources.find(source);
        let Some(first) = quads.first() else { return };
        let start = self.n_quads();
        if start as usize + quads.len() > MAX_QUADS {
            self.is_cut_short = true;
            return;
        }
        let end = start + quads.len() as u32;
        self.pieces.push(Piece { source, start, end });

        let space = if space_multiplies.is_some() { self.spaces.len() - 1 } else { Self::WORLD };
        let multiplies = space_multiplies.unwrap_or_else(|| first.multiplies());
        let is_after_lighting = self.first_unlit_draw == Some(self.draws.len());
        match self.draws.last_mut() {
            Some(draw) if (draw.space, draw.multiplies) == (space, multiplies) && !is_after_lighting => {
                draw.quads.end = end;
            }
            _ => self.draws.push(Draw { quads: start..end, space, multiplies }),
        }
    }
}
