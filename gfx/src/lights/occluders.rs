//! Occluders that the game lists itself. Their outline is traced when a frame first needs it after a change.

use glam::Vec2;
use sente_kernel::{Aabb, Result, error};
use serde::{Deserialize, Serialize};

use super::edge_tree::EdgeTree;
use super::outline::Tracer;

/// In one set.
pub const MAX_SEGMENTS: usize = 1_000_000;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Occluder {
    Box(Aabb),
    Line(Vec2, Vec2),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Occluders {
    shapes: Vec<Occluder>,
    n_segments: usize,
    #[serde(skip)]
    tree: EdgeTree,
    #[serde(skip)]
    is_traced: bool,
}

impl Occluders {
    /// Four for a box and one for a line, before any are merged.
    pub fn n_segments(&self) -> usize {
        self.n_segments
    }

    pub fn replace(&mut self, shapes: &[Occluder]) -> Result<()> {
        self.n_segments = checked_total(0, shapes)?;
        self.shapes.clear();
        self.shapes.extend(shapes);
        self.is_traced = false;
        Ok(())
    }

    pub fn add(&mut self, shapes: &[Occluder]) -> Result<()> {
        self.n_segments = checked_total(self.n_segments, shapes)?;
        self.shapes.extend(shapes);
        self.is_traced = false;
        Ok(())
    }

    pub(super) fn trace(&mut self, tracer: &mut Tracer) {
        if std::mem::replace(&mut self.is_traced, true) {
            return;
        }
        for shape in &self.shapes {
            match *shape {
                Occluder::Line(from, to) => tracer.add_thin(from, to),
                // Its two sides would cancel each other.
                Occluder::Box(Aabb { min, max }) if (max - min).min_element() < 0.1 => tracer.add_thin(min, max),
                Occluder::Box(Aabb { min, max }) => {
                    let corners = [min, min.with_x(max.x), max, min.with_y(max.y), min];
                    corners.windows(2).for_each(|ends| tracer.add(ends[0], ends[1], true));
                }
            }
        }
        tracer.finish(&mut self.tree);
    }

    /// As of the last [`trace`](Self::trace).
    pub(super) fn tree(&self) -> &EdgeTree {
        &self.tree
    }
}

fn checked_total(n_before: usize, shapes: &[Occluder]) -> Result<usize> {
    let n_added: usize = shapes.iter().map(|shape| if matches!(shape, Occluder::Box(_)) { 4 } else { 1 }).sum();
    match n_before + n_added {
        total @ ..=MAX_SEGMENTS => Ok(total),
        total => Err(error!(Limit, "{total} occluder segments are past the limit of {MAX_SEGMENTS}")),
    }
}
