//! Immediate drawing: what script asks for in one frame.

use std::ops::Range;

use sente_kernel::{Aabb, Result, Row, error};

use crate::Instance;
use crate::text::Labels;

/// Shapes and glyphs in one frame.
pub const MAX_SKETCHED: usize = 1 << 20;

/// A node that script draws in one view.
pub type Sitter = (u8, Row);

/// How the next calls draw.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Pen {
    /// In window pixels.
    pub clip: Option<Aabb>,
    /// With none, they go over the lit world.
    pub node: Option<Sitter>,
}

pub(crate) enum Ink {
    /// They share a pipeline.
    Quads(Range<u32>),
    Label(u32),
}

pub(crate) struct Stroke {
    pub ink: Ink,
    pub pen: Pen,
    /// Or else it is in window pixels.
    pub is_in_world: bool,
    index: u32,
}

#[derive(Default)]
pub struct Sketch {
    pub pen: Pen,
    pub(crate) quads: Vec<Instance>,
    pub(crate) labels: Labels,
    strokes: Vec<Stroke>,
}

#[derive(Default)]
pub struct Sketches {
    pub next: Sketch,
    pub(crate) shown: Sketch,
}

impl Sketches {
    /// Ends a frame's drawing. What is drawn after this shows in the next.
    pub fn turn_page(&mut self) {
        std::mem::swap(&mut self.next, &mut self.shown);
        self.shown.strokes.sort_unstable_by_key(|stroke| (stroke.pen.node, stroke.index));
        let Sketch { pen, quads, labels, strokes } = &mut self.next;
        *pen = Pen::default();
        quads.clear();
        labels.clear();
        strokes.clear();
    }
}

impl Sketch {
    /// In window pixels.
    #[inline]
    pub fn add(&mut self, quad: Instance) -> Result<()> {
        self.add_quad(quad, false)
    }

    pub fn add_in_world(&mut self, quad: Instance) -> Result<()> {
        self.add_quad(quad, true)
    }

    #[inline]
    fn add_quad(&mut self, quad: Instance, is_in_world: bool) -> Result<()> {
        self.check_room(1)?;
        let end = self.quads.len() as u32 + 1;
        let fits = self.quads.last().is_some_and(|last| last.multiplies() == quad.multiplies());
        self.quads.push(quad);
        match self.strokes.last_mut().filter(|last| fits && last.pen == self.pen && last.is_in_world == is_in_world) {
            Some(Stroke { ink: Ink::Quads(quads), .. }) => quads.end = end,
            _ => self.add_stroke(Ink::Quads(end - 1..end), is_in_world),
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn check_room(&self, n_more: usize) -> Result<()> {
        if self.quads.len() + self.labels.n_glyphs() + self.strokes.len() / 2 + n_more > MAX_SKETCHED {
            return Err(error!(Limit, "one frame cannot draw more than {MAX_SKETCHED} shapes and glyphs from script"));
        }
        Ok(())
    }

    pub(crate) fn add_stroke(&mut self, ink: Ink, is_in_world: bool) {
        self.strokes.push(Stroke { ink, pen: self.pen, is_in_world, index: self.strokes.len() as u32 });
    }

    pub(crate) fn n_strokes(&self) -> usize {
        self.strokes.len()
    }

    pub(crate) fn strokes_of(&self, node: Option<Sitter>) -> impl Iterator<Item = &Stroke> {
        let first = self.strokes.partition_point(|stroke| stroke.pen.node < node);
        self.strokes[first..].iter().take_while(move |stroke| stroke.pen.node == node)
    }
}
