//! Joints. The table here is their home: the mirror has those whose two bodies are both in it.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use rapier2d::prelude::{GenericJoint, GenericJointBuilder, ImpulseJointHandle, JointAxesMask, JointAxis, MotorModel};
use sente_kernel::{Nodes, Result, Rotation, Row, error};
use serde::{Deserialize, Serialize};

use super::{MAX_RIGID_BODIES, Mirror, pose_of, too_many_bodies};
use crate::collider::PX_PER_M;
use crate::{Colliders, Physics};

pub const MAX_JOINTS: usize = 50_000;
/// Rapier has no rod, so a distance joint is a spring of this stiffness for each kilogram, critically damped.
const ROD_STIFFNESS: f32 = 4e6;
const MOTOR_GAIN: f32 = 1e6;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Motor {
    pub rad_s: f32,
    pub max_torque_n_m: f32,
}

/// Angles are those of the second body against the first, from how they were turned when they were joined.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum JointKind {
    Revolute {
        limits_rad: Option<[f32; 2]>,
        motor: Option<Motor>,
    },
    /// None keeps the anchors as far apart as they are.
    Distance {
        length_px: Option<f32>,
    },
    Weld,
}

#[derive(Clone, Copy, Debug)]
pub struct JointOptions {
    pub kind: JointKind,
    /// In the world: one on each body.
    pub anchors: [Vec2; 2],
    /// Whether the two bodies still collide.
    pub collides: bool,
}

#[derive(Serialize, Deserialize)]
struct Joint {
    rows: [Row; 2],
    kind: JointKind,
    /// In each body: the anchor, and the way that was not turned when they were joined.
    frames: [(Vec2, Rotation); 2],
    collides: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Joints {
    by_id: BTreeMap<u32, Joint>,
    /// Each joint twice: a body, the other body and the id.
    ends: BTreeSet<(Row, Row, u32)>,
    next_id: u32,
}

pub(super) type MirroredJoints = BTreeMap<u32, ImpulseJointHandle>;

impl Joint {
    fn mirrored(&self) -> GenericJoint {
        let builder = match self.kind {
            JointKind::Revolute { limits_rad, motor } => {
                let mut builder = GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES);
                if let Some(limits) = limits_rad {
                    builder = builder.limits(JointAxis::AngX, limits);
                }
                motor.map_or(builder, |motor| {
                    builder
                        .motor_velocity(JointAxis::AngX, motor.rad_s, MOTOR_GAIN)
                        .motor_max_force(JointAxis::AngX, motor.max_torque_n_m * PX_PER_M * PX_PER_M)
                })
            }
            JointKind::Distance { length_px } => GenericJointBuilder::new(JointAxesMask::empty())
                .coupled_axes(JointAxesMask::LIN_AXES)
                .motor_position(JointAxis::LinX, length_px.unwrap_or(0.0), ROD_STIFFNESS, 2.0 * ROD_STIFFNESS.sqrt())
                .motor_model(JointAxis::LinX, MotorModel::AccelerationBased),
            JointKind::Weld => GenericJointBuilder::new(JointAxesMask::LOCKED_FIXED_AXES),
        };
        let [first, second] = self.frames.map(|(anchor, rotation)| pose_of(anchor, rotation));
        builder.local_frame1(first).local_frame2(second).contacts_enabled(self.collides).build()
    }
}

impl Joints {
    /// Whether a joint between two bodies says that they do not collide.
    pub fn keeps_apart(&self, a: Row, b: Row) -> bool {
        self.ends.range((a, b, 0)..=(a, b, u32::MAX)).any(|(_, _, id)| !self.by_id[id].collides)
    }

    fn end(&mut self, id: u32, colliders: &mut Colliders) -> bool {
        let Some(Joint { rows: [a, b], .. }) = self.by_id.remove(&id) else { return false };
        for (row, other) in [(a, b), (b, a)] {
            self.ends.remove(&(row, other, id));
            colliders.table.get_mut(row).expect("a joint ends with its bodies").n_joints -= 1;
            colliders.note_change(row);
        }
        true
    }

    pub fn end_all_of(&mut self, row: Row, colliders: &mut Colliders) {
        while let Some(&(_, _, id)) = self.ends.range((row, Row(0), 0)..=(row, Row(u32::MAX), u32::MAX)).next() {
            self.end(id, colliders);
        }
    }
}

impl Mirror {
    pub(super) fn follow_joints(&mut self, joints: &Joints, colliders: &Colliders) {
        let world = &mut self.world;
        self.joints.retain(|id, &mut handle| {
            if !joints.by_id.contains_key(id) {
                world.remove_impulse_joint(handle);
            }
            world.impulse_joints.contains(handle)
        });
        if self.joints.len() == joints.by_id.len() {
            return;
        }
        for (&id, joint) in &joints.by_id {
            let [Some(a), Some(b)] = joint.rows.map(|row| colliders.body(row)) else { continue };
            if self.joints.contains_key(&id) || !(a.is_rigid || b.is_rigid) {
                continue;
            }
            self.invite(joint.rows[0], a);
            self.invite(joint.rows[1], b);
            if let [Some(a), Some(b)] = joint.rows.map(|row| self.links.get(row)) {
                self.joints.insert(id, self.world.insert_impulse_joint(a.body, b.body, joint.mirrored()));
            }
        }
    }
}

impl Physics {
    pub fn n_joints(&self) -> usize {
        self.rigids.joints.by_id.len()
    }

    pub fn has_joint(&self, id: u32) -> bool {
        self.rigids.joints.by_id.contains_key(&id)
    }

    /// Gives whether there was such a joint.
    pub fn destroy_joint(&mut self, id: u32) -> bool {
        self.rigids.joints.end(id, &mut self.colliders)
    }

    /// Gives the joint's id, which is never used again, or None unless these are two nodes that have bodies.
    pub fn add_joint(&mut self, nodes: &mut Nodes, rows: [Row; 2], options: JointOptions) -> Result<Option<u32>> {
        let has_body = |row| self.colliders.get(row).is_some_and(|body| body.declared_kind().is_some());
        if rows[0] == rows[1] || !rows.into_iter().all(has_body) {
            return Ok(None);
        }
        let is_mover = |&row: &Row| self.colliders.get(row).is_some_and(|body| body.is_dynamic() && !body.is_rigid);
        let (joints, JointOptions { mut kind, anchors, collides }) = (&mut self.rigids.joints, options);
        if joints.by_id.len() == MAX_JOINTS || joints.next_id == u32::MAX {
            return Err(error!(Limit, "more than {MAX_JOINTS} joints"));
        } else if self.colliders.n_rigid + rows.into_iter().filter(is_mover).count() > MAX_RIGID_BODIES {
            return Err(too_many_bodies());
        }
        if let JointKind::Distance { length_px } = &mut kind {
            length_px.get_or_insert(anchors[0].distance(anchors[1]));
        }
        let frames = [0, 1].map(|side| {
            let pose = nodes.pose(rows[side]);
            (pose.rotation.inverse().apply(anchors[side] - pose.pos), pose.rotation.inverse())
        });
        let id = joints.next_id;
        joints.next_id += 1;
        joints.by_id.insert(id, Joint { rows, kind, frames, collides });
        for [row, other] in [rows, [rows[1], rows[0]]] {
            joints.ends.insert((row, other, id));
            self.colliders.edit(nodes, row).n_joints += 1;
            self.colliders.classify(row);
        }
        Ok(Some(id))
    }
}
