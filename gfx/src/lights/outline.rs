//! Traces the outline of a heap of shapes.
//!
//! Invariant: edges that meet share the very same end point, which is what keeps light out of seams and corners.

use glam::{I64Vec2, Vec2};

use super::edge_tree::{Edge, EdgeTree};

/// Ends are snapped to this fraction of a pixel, so that edges on one line compare exactly.
const STEPS_PER_PX: f64 = 32.0;

/// Where an edge starts or ends along its line.
struct Mark {
    /// The line's direction in lowest terms, and its offset.
    line: ([i64; 2], i128),
    point: [i64; 2],
    /// What it adds to the counts of edges that run with the line and against it: first all, then those to keep.
    change: [i8; 4],
}

/// Drops the parts of edges that lie between two solids, and joins what continues in a straight line.
#[derive(Default)]
pub(super) struct Tracer {
    marks: Vec<Mark>,
    edges: Vec<Edge>,
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl Tracer {
    pub fn reserve(&mut self, n_edges: usize) {
        self.marks.reserve(2 * n_edges);
        self.edges.reserve(n_edges);
    }

    /// A line with no solid behind it, which is kept as it is.
    pub fn add_thin(&mut self, from: Vec2, to: Vec2) {
        self.edges.push(Edge { from, to, is_thin: true });
    }

    /// An edge that is not kept only cancels those of its neighbours.
    pub fn add(&mut self, from: Vec2, to: Vec2, is_kept: bool) {
        let snap =
            |point: Vec2| -> I64Vec2 { (point.as_dvec2().clamp_length_max(1e12) * STEPS_PER_PX).round().as_i64vec2() };
        let (from, to) = (snap(from), snap(to));
        if from == to {
            return;
        }
        let runs_with = from.to_array() < to.to_array();
        let (low, high) = if runs_with { (from, to) } else { (to, from) };
        let step = high - low;
        let direction = step / gcd(step.x.abs(), step.y.abs());
        let offset = i128::from(direction.x) * i128::from(low.y) - i128::from(direction.y) * i128::from(low.x);
        let line = (direction.to_array(), offset);
        let change = [runs_with, !runs_with, runs_with && is_kept, !runs_with && is_kept].map(i8::from);
        self.marks.push(Mark { line, point: low.to_array(), change });
        self.marks.push(Mark { line, point: high.to_array(), change: change.map(|count| -count) });
    }

    /// Puts the outline in `tree`, and leaves the tracer empty.
    pub fn finish(&mut self, tree: &mut EdgeTree) {
        self.marks.sort_unstable_by_key(|mark| (mark.line, mark.point));
        let mut counts = [0; 4];
        let mut starts = [None; 2];
        for here in self.marks.chunk_by(|a, b| a.line == b.line && a.point == b.point) {
            for mark in here {
                counts.iter_mut().zip(mark.change).for_each(|(count, change)| *count += i32::from(change));
            }
            let point = (I64Vec2::from(here[0].point).as_dvec2() / STEPS_PER_PX).as_vec2();
            for (side, start) in starts.iter_mut().enumerate() {
                if counts[2 + side] > 0 && counts[1 - side] == 0 {
                    start.get_or_insert(point);
                } else if let Some(start) = start.take() {
                    let (from, to) = if side == 0 { (start, point) } else { (point, start) };
                    self.edges.push(Edge { from, to, is_thin: false });
                }
            }
        }
        tree.rebuild(&mut self.edges);
        self.marks.clear();
        self.edges.clear();
    }
}
