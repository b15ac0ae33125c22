//! A view as the GPU will get it: pieces that make up one stream of quads, and the draw calls over that stream.
//!
//! What belongs to the screen as a whole goes with the last view.

use std::ops::Range;

use glam::Vec2;
use sente_kernel::camera::{Camera, View};
use sente_kernel::{Aabb, Row};

use super::draws::{Break, Counts, Draw, Pass, Space, UI_LAYER, UNLIT_LAYER};
use super::order::{Content, Key, integer_key};
use super::{Source, Sources};
use crate::Instance;
use crate::instance::SHADING_SHIFT;
use crate::sketch::{Ink, Stroke};

/// In one frame.
pub const MAX_QUADS: usize = 4 << 20;

#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub(super) source: Source,
    /// Where its quads go in the stream.
    pub start: u32,
    pub end: u32,
}

#[derive(Default)]
pub(crate) struct DrawList {
    pub pieces: Vec<Piece>,
    pub spaces: Vec<Space>,
    /// Pass by pass.
    pub draws: Vec<Draw>,
    /// Those of the frame's earlier views.
    pub earlier_draws: Vec<Draw>,
    pub counts: Counts,
    /// Whether quads past the limit were left out.
    pub is_cut_short: bool,
    pass: Pass,
}

impl DrawList {
    pub const WORLD: usize = 0;
    /// Window pixels, from the top-left corner and from the centre. The other spaces lie in the view.
    pub const SCREEN: [usize; 2] = [1, 2];
    /// From here on, one for each patch of scenery that is shown.
    const SCENERY: usize = 3;

    pub fn n_quads(&self) -> u32 {
        self.pieces.last().map_or(0, |piece| piece.end)
    }

    pub fn draws_of(&self, pass: Pass) -> Range<usize> {
        self.draws.partition_point(|draw| draw.pass < pass)..self.draws.partition_point(|draw| draw.pass <= pass)
    }

    pub fn fill(&mut self, sources: &Sources, camera: &Camera, view: &View) {
        self.begin(sources, camera, view);
        let is_last_view = camera.drawing + 1 >= camera.rigs().len();
        self.push_scenery(sources, None);
        let (strips, mut next_strip) = (sources.scenery.strips(), 0);
        for run in &sources.batches.runs {
            if strips.get(next_strip).is_some_and(|strip| strip.key <= run.key) {
                next_strip = self.push_strips(sources, camera, next_strip, run.key);
            }
            self.reach(sources, pass_of(run.key), is_last_view);
            let n_before = self.n_quads();
            match run.content {
                Content::Quads { batch, start, len } => {
                    self.push(sources, Source::Batch { batch, start, len }, Self::WORLD, None);
                    continue;
                }
                Content::Text(row) => self.push(sources, Source::Text(row), Self::WORLD, None),
                Content::Particles(row) => self.push(sources, Source::Particles(row), Self::WORLD, None),
                Content::TileMap(row) => self.push_scenery(sources, Some(row)),
                Content::Sketched(row) => {
                    let strokes = sources.sketch.strokes_of(Some((camera.drawing as u8, row)));
                    strokes.for_each(|stroke| self.push_stroke(sources, stroke, Some(view.area_px())));
                }
            }
            let n_quads = (self.n_quads() - n_before) as usize;
            self.counts.nodes += n_quads.min(1);
            match run.content {
                Content::Text(_) => self.counts.texts += n_quads.min(1),
                Content::Particles(_) => self.counts.particles += n_quads,
                _ => {}
            }
        }
        self.push_strips(sources, camera, next_strip, [u32::MAX; 3]);
        self.reach(sources, Pass::Transition, is_last_view);
        self.counts.sprites = self.n_quads() as usize - self.counts.particles;
        if is_last_view {
            self.push(sources, Source::Veil, Self::SCREEN[1], None);
        }
        self.counts.draw_calls = self.draws.len();
    }

    fn begin(&mut self, sources: &Sources, camera: &Camera, view: &View) {
        let n_pieces = sources.batches.runs.capacity() + sources.scenery.n_shown() + sources.sketch.n_strokes() + 16;
        let n_pieces = n_pieces + sources.scenery.max_strips();
        if camera.drawing == 0 {
            self.earlier_draws.clear();
        } else {
            self.earlier_draws.extend_from_slice(&self.draws);
        }
        self.pieces.clear();
        self.pieces.reserve(n_pieces);
        self.draws.clear();
        self.draws.reserve(n_pieces);
        self.spaces.clear();
        self.spaces.reserve(sources.scenery.n_shown() + 16);
        let window = Space { center: camera.size_px * 0.5, ..Space::PLAIN };
        self.spaces.extend([Space::new(view, view.center, Vec2::ONE), window, Space::PLAIN]);
        self.spaces.extend(sources.scenery.spaces());
        (self.pass, self.is_cut_short) = (Pass::World, sources.scenery.is_cut_short());
        self.counts =
            Counts { nodes: sources.batches.n_nodes, tile_chunks: sources.scenery.n_built(), ..Counts::default() };
    }

    /// Goes on to `pass`, and ends each one before it with what comes after its nodes.
    #[inline]
    fn reach(&mut self, sources: &Sources, pass: Pass, is_last_view: bool) {
        while self.pass < pass {
            self.pass = self.end_pass(sources, is_last_view);
        }
    }

    /// Gives the next.
    #[inline(never)]
    fn end_pass(&mut self, sources: &Sources, is_last_view: bool) -> Pass {
        match self.pass {
            Pass::World => {
                self.push(sources, Source::Fog, Self::WORLD, None);
                Pass::Overlay
            }
            Pass::Overlay => {
                for stroke in sources.sketch.strokes_of(None).filter(|stroke| stroke.is_in_world || is_last_view) {
                    self.push_stroke(sources, stroke, None);
                }
                self.push(sources, Source::Fx, Self::WORLD, None);
                if is_last_view {
                    self.push(sources, Source::Tint, Self::SCREEN[0], None);
                    self.push(sources, Source::Flash, Self::SCREEN[0], None);
                }
                Pass::Ui
            }
            Pass::Ui | Pass::Transition => Pass::Transition,
        }
    }

    fn push_scenery(&mut self, sources: &Sources, map: Option<Row>) {
        for (index, shown) in sources.scenery.shown(map) {
            self.push(sources, Source::Scenery(shown.patch), Self::SCENERY + index, None);
        }
    }

    /// Those from `first` on that are not after `key`. Gives the next.
    #[inline(never)]
    fn push_strips(&mut self, sources: &Sources, camera: &Camera, first: usize, key: Key) -> usize {
        let (strips, n_views) = (sources.scenery.strips(), camera.rigs().len());
        let end = first + strips[first..].partition_point(|strip| strip.key <= key);
        for (index, strip) in (first as u32..).zip(&strips[first..end]) {
            self.reach(sources, pass_of(strip.key), camera.drawing + 1 >= n_views);
            self.push(sources, Source::Strip(index), Self::SCENERY + strip.shown as usize, None);
        }
        end
    }

    fn push_stroke(&mut self, sources: &Sources, stroke: &Stroke, within: Option<Aabb>) {
        let source = match &stroke.ink {
            Ink::Quads(quads) => Source::Sketch { start: quads.start, end: quads.end },
            &Ink::Label(label) => Source::Label(label),
        };
        self.counts.texts += usize::from(matches!(source, Source::Label(_)));
        let overlap = |a: Aabb, b: Aabb| Aabb { min: a.min.max(b.min), max: a.max.min(b.max) };
        let clip = stroke.pen.clip.into_iter().chain(within).reduce(overlap);
        self.push(sources, source, if stroke.is_in_world { Self::WORLD } else { Self::SCREEN[0] }, clip);
    }

    /// The quads of one source share a pipeline, which the first of them and their space decide.
    #[inline(always)]
    fn push(&mut self, sources: &Sources, source: Source, space: usize, clip: Option<Aabb>) {
        let Some((len, first)) = sources.sample(source) else { return };
        let start = self.n_quads();
        if start as usize + len > MAX_QUADS {
            self.is_cut_short = true;
            return;
        }
        let end = start + len as u32;
        self.pieces.push(Piece { source, start, end });

        let Space { paint, surface, .. } = self.spaces[space];
        let multiplies = Instance { paint: first.paint | paint, ..first }.multiplies();
        let shader = sources.table.shader_of((first.surface | surface) >> SHADING_SHIFT);
        let draw = Draw { quads: start..end, pass: self.pass, space, shader, multiplies, clip, cause: Break::Pass };
        match self.draws.last_mut().map(|last| (draw.break_from(last), last)) {
            Some((None, last)) => last.quads.end = end,
            Some((Some(cause), _)) => self.draws.push(Draw { cause, ..draw }),
            None => self.draws.push(draw),
        }
    }
}

#[inline]
fn pass_of([layer, ..]: Key) -> Pass {
    match layer {
        _ if layer < integer_key(UNLIT_LAYER) => Pass::World,
        _ if layer < integer_key(UI_LAYER) => Pass::Overlay,
        _ => Pass::Ui,
    }
}
