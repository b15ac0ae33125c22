//! What sampling produces. Players only read the world and list effects, so they run in parallel; the list is then
//! applied in order.

use sente_kernel::nodes::{Motion, Owner, Property};
use sente_kernel::{NodeId, Nodes, Pose, Rotation, Row, Symbol, Vec2};

use super::clip::{Binding, Picture};
use super::library::{ClipId, Library};
use super::markers::JumpKind;
use super::playback::Playback;
use super::player::PlayerId;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClipCueKind {
    Marker(u32),
    Window {
        window: u8,
        is_open: bool,
    },
    /// The index of the picture that is now shown.
    Picture(u32),
    /// For a track that script applies.
    Sample {
        channel: u32,
        value: f64,
    },
    /// The same, once the clip is over.
    Reset {
        channel: u32,
        value: f64,
    },
    Jumped(JumpKind),
    /// A jump back lets a clip reach its end again.
    Finished {
        is_first: bool,
    },
    /// Stopped or replaced, whether or not it had finished. The last cue of a playback.
    Ended {
        is_finished: bool,
    },
}

/// Something for script.
#[derive(Clone, Copy, Debug)]
pub struct ClipCue {
    pub kind: ClipCueKind,
    pub player: PlayerId,
    pub root: Option<NodeId>,
    pub run: u64,
    pub clip: ClipId,
    pub is_watched: bool,
    pub emits_names: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShapeChange {
    On,
    /// The end of a window: a shape that no contact pass has seen yet still gets one.
    Close,
    Off,
}

/// Something for physics or graphics, which this crate does not know.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Switch {
    /// A named area, or else the node's body.
    Shape(Owner, Option<Symbol>, ShapeChange),
    Emitting(Owner, bool),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Effect {
    Write(Owner, Binding, f64),
    Show(Owner, Picture),
    Switch(Switch),
    Cue(ClipCue),
    /// Its root has left the game.
    Orphaned(PlayerId),
}

/// Where one player leaves its effects.
pub struct Sink<'a> {
    pub(super) library: &'a Library,
    pub(super) nodes: &'a Nodes,
    pub(super) effects: &'a mut Vec<Effect>,
    pub(super) player: PlayerId,
    pub(super) root: Option<Owner>,
}

impl Sink<'_> {
    #[inline]
    pub(super) fn cue(&mut self, playback: &Playback, kind: ClipCueKind) {
        let slots = &self.nodes.slots;
        let root = self.root.filter(|&root| slots.holds(root)).map(|root| slots.id(root.row));
        let Playback { run, clip, is_watched, emits_names, .. } = *playback;
        self.effects.push(Effect::Cue(ClipCue { kind, player: self.player, root, run, clip, is_watched, emits_names }));
    }
}

/// None for what is not kept in the node's columns.
pub(super) fn read(nodes: &Nodes, row: Row, binding: Binding) -> Option<f64> {
    let is_follower = nodes.transforms.follows(row);
    let pose = if is_follower { nodes.transforms.local_pose(&nodes.tree, row) } else { nodes.pose(row) };
    Some(match binding {
        Binding::Property(Property::X) => pose.pos.x.into(),
        Binding::Property(Property::Y) => pose.pos.y.into(),
        Binding::Property(Property::Angle) => pose.angle.into(),
        Binding::Property(Property::Scale | Property::ScaleX) => pose.scale.x.into(),
        Binding::Property(Property::ScaleY) => pose.scale.y.into(),
        Binding::Property(property) => nodes.get(row, property),
        Binding::Color(channel) => nodes.looks.color[row].0[usize::from(channel % 4)].into(),
        Binding::Visible => u8::from(nodes.looks.is_visible(row)).into(),
        Binding::Frame => nodes.looks.sheets.get(row)?.frame.into(),
        Binding::Picture | Binding::Emitting | Binding::Value | Binding::Script => return None,
    })
}

#[inline]
pub(super) fn write(nodes: &mut Nodes, row: Row, binding: Binding, value: f64, motion: Motion) {
    match binding {
        Binding::Property(property) => {
            let value = property.clamp(value);
            match local_edit(property).filter(|_| nodes.transforms.follows(row)) {
                Some(edit) => nodes.transforms.edit_local(&nodes.tree, row, motion, |pose| edit(pose, value as f32)),
                None => nodes.set(row, property, value, motion),
            }
        }
        Binding::Color(channel) => nodes.looks.color[row].0[usize::from(channel % 4)] = value.round() as u8,
        Binding::Visible => nodes.set_visible(row, value != 0.0),
        Binding::Frame => nodes.show_frame(row, value as u32),
        Binding::Picture | Binding::Emitting | Binding::Value | Binding::Script => {}
    }
}

fn local_edit(property: Property) -> Option<fn(&mut Pose, f32)> {
    Some(match property {
        Property::X => |pose, x| pose.pos.x = x,
        Property::Y => |pose, y| pose.pos.y = y,
        Property::Angle => |pose, angle| (pose.angle, pose.rotation) = (angle, Rotation::from_angle(angle)),
        Property::Scale => |pose, scale| pose.scale = Vec2::splat(scale),
        Property::ScaleX => |pose, scale| pose.scale.x = scale,
        Property::ScaleY => |pose, scale| pose.scale.y = scale,
        _ => return None,
    })
}
