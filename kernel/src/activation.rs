//! Notices nodes as they enter and leave the screen or a region. What follows from that is the game's choice.

use serde::{Deserialize, Serialize};

use crate::camera::Camera;
use crate::nodes::Owner;
use crate::{Aabb, Nodes, Row, Store, Vec2};

#[derive(Clone, Serialize, Deserialize)]
pub enum Field {
    AnyView,
    View(String),
    Region(Aabb),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Watch {
    pub field: Field,
    /// A node enters this far outside the field.
    pub margin_px: f32,
    /// It leaves this much further out, so one that hovers at the edge does not flicker.
    pub hysteresis_px: f32,
    /// Ends at the first entry.
    pub is_once: bool,
    /// Stops the node's processing while it is outside.
    pub is_auto: bool,
    pub is_inside: bool,
}

#[derive(Clone, Copy)]
pub struct Crossing {
    pub node: Owner,
    pub has_entered: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Activation {
    pub watches: Store<Watch>,
    /// Of the last step, in creation order.
    #[serde(skip)]
    pub crossings: Vec<Crossing>,
}

impl Watch {
    pub fn finds(&self, nodes: &Nodes, row: Row, camera: &Camera) -> bool {
        let pose = nodes.pose(row);
        let (half, turn) = ((nodes.size[row] * pose.scale).abs() * 0.5, pose.rotation);
        let half = turn.apply(half).abs().max(turn.apply(half * Vec2::new(1.0, -1.0)).abs());
        let reach_px = self.margin_px + if self.is_inside { self.hysteresis_px } else { 0.0 };
        let bounds = Aabb::around(pose.pos, half + reach_px);
        match &self.field {
            Field::AnyView => camera.views().any(|view| view.bounds().overlaps(&bounds)),
            Field::View(name) => camera.view_named(name).is_some_and(|view| view.bounds().overlaps(&bounds)),
            Field::Region(region) => region.overlaps(&bounds),
        }
    }
}

impl Activation {
    pub fn step(&mut self, nodes: &Nodes, camera: &Camera) {
        let crossings = &mut self.crossings;
        crossings.clear();
        for (row, watch) in self.watches.iter_mut() {
            if nodes.slots.is_live(row) && watch.finds(nodes, row, camera) != watch.is_inside {
                watch.is_inside = !watch.is_inside;
                crossings.push(Crossing { node: nodes.slots.owner(row), has_entered: watch.is_inside });
            }
        }
        crossings.sort_unstable_by_key(|crossing| nodes.slots.uid(crossing.node.row));
    }
}
