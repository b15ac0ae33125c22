//! The camera: one or more views of the world, each on its own part of the screen.
//!
//! It steps on the beat, so pause does not hold it and the frame rate does not change where it goes.

mod framing;
mod passage;
mod rig;
mod shake;
#[cfg(test)]
mod tests;
mod view;
mod zones;

use glam::Vec2;
use serde::{Deserialize, Serialize};

pub use self::framing::{Aim, Framing, Lock, Setup, SmallRoom};
pub use self::rig::{Lease, Rig};
pub use self::shake::{Shake, ViewShake};
pub use self::view::View;
pub use self::zones::Zone;
use crate::clock::Clock;
use crate::nodes::Motion;
use crate::{Aabb, Nodes, Result, error};

pub const MIN_ZOOM: f32 = 0.01;
pub const MAX_ZOOM: f32 = 1e9;
pub const MAX_VIEWS: usize = 16;
pub const MAX_ZONES: usize = 16_384;
/// On one view.
pub const MAX_LEASES: usize = 1024;
pub const MAIN_VIEW: &str = "main";
pub const WHOLE_SCREEN: Aabb = Aabb { min: Vec2::ZERO, max: Vec2::ONE };

#[derive(Serialize, Deserialize)]
pub struct Camera {
    /// In drawing order. The first is the main view.
    rigs: Vec<Rig>,
    zones: Vec<Zone>,
    last_id: u32,
    /// Of the whole screen. Change it with [`Camera::resize`].
    pub size_px: Vec2,
    /// The share of each shake that the player has turned off.
    #[serde(skip)]
    pub shake_damping: f32,
    /// The same for flashes.
    #[serde(skip)]
    pub flash_damping: f32,
    /// The view that the frame jobs are preparing.
    #[serde(skip)]
    pub drawing: usize,
}

impl Camera {
    pub fn new(size_px: Vec2) -> Self {
        let rigs = vec![Rig::new(MAIN_VIEW)];
        let mut camera =
            Self { rigs, zones: Vec::new(), last_id: 0, size_px, shake_damping: 0.0, flash_damping: 0.0, drawing: 0 };
        camera.set_region(0, WHOLE_SCREEN);
        camera
    }

    pub fn center(&self) -> Vec2 {
        self.view().center
    }

    pub fn zoom(&self) -> f32 {
        self.view().zoom
    }

    pub fn set_center(&mut self, center: Vec2, motion: Motion) {
        self.rigs[0].set_center(center, motion, &self.zones);
    }

    pub fn set_zoom(&mut self, zoom: f32, motion: Motion) {
        self.rigs[0].set(Framing { zoom: Some(zoom), ..Framing::default() }, motion);
    }

    pub fn set_angle(&mut self, angle: f32, motion: Motion) {
        self.rigs[0].set(Framing { angle: Some(angle), ..Framing::default() }, motion);
    }

    /// The main view as game logic sees it: no shake and no interpolation.
    pub fn view(&self) -> View {
        self.rigs[0].view()
    }

    pub fn views(&self) -> impl Iterator<Item = View> {
        self.rigs.iter().map(Rig::view)
    }

    pub fn view_named(&self, name: &str) -> Option<View> {
        self.index_of(name).map(|index| self.rigs[index].view())
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.rigs.iter().position(|rig| *rig.name == *name)
    }

    /// The top view at a point of the screen, or else the main one.
    pub fn rig_at(&self, point_px: Vec2) -> &Rig {
        self.rigs.iter().rfind(|rig| rig.area_px.contains(point_px)).unwrap_or(&self.rigs[0])
    }

    pub fn rigs(&self) -> &[Rig] {
        &self.rigs
    }

    pub fn rig_mut(&mut self, index: usize) -> (&mut Rig, &[Zone]) {
        (&mut self.rigs[index], &self.zones)
    }

    pub fn drawn_rig(&self) -> &Rig {
        self.rigs.get(self.drawing).unwrap_or(&self.rigs[0])
    }

    /// What this frame draws of the view that is being prepared.
    pub fn drawn_view(&self, clock: &Clock) -> View {
        let view = self.drawn_rig().blended_view(clock);
        View { center: view.center + self.shake_px(self.drawn_rig(), clock) / view.zoom, ..view }
    }

    pub fn shake_px(&self, rig: &Rig, clock: &Clock) -> Vec2 {
        rig.shake.offset_px(clock) * (1.0 - self.shake_damping)
    }

    /// Whether one view fills the screen, with no letterbox.
    pub fn is_plain(&self) -> bool {
        matches!(&self.rigs[..], [only] if only.region == WHOLE_SCREEN && only.mask().is_none())
    }

    /// A new view starts where the main one is, on the whole screen. Gives its index, or that of the one so named.
    pub fn add_view(&mut self, name: &str) -> Result<usize> {
        if let Some(index) = self.index_of(name) {
            return Ok(index);
        }
        if self.rigs.len() == MAX_VIEWS {
            return Err(error!(Limit, "there cannot be more than {MAX_VIEWS} views"));
        }
        let (mut rig, index) = (Rig::new(name), self.rigs.len());
        (rig.region, rig.area_px) = (WHOLE_SCREEN, Aabb::spanning(Vec2::ZERO, self.size_px));
        rig.set(Framing { zoom: Some(self.zoom()), ..Framing::default() }, Motion::Teleport);
        rig.set_center(self.center(), Motion::Teleport, &[]);
        self.rigs.push(rig);
        Ok(index)
    }

    /// The main view stays. Left alone, it fills the screen again.
    pub fn remove_view(&mut self, index: usize) {
        if index > 0 {
            self.rigs.remove(index);
            if self.rigs.len() == 1 {
                self.set_region(0, WHOLE_SCREEN);
            }
        }
    }

    /// In shares of the screen. A view takes whole pixels, and at least one.
    pub fn set_region(&mut self, index: usize, region: Aabb) {
        let min = (region.min * self.size_px).round().min(self.size_px - 1.0).max(Vec2::ZERO);
        let max = (region.max * self.size_px).round().min(self.size_px).max(min + 1.0);
        let rig = &mut self.rigs[index];
        (rig.region, rig.area_px) = (region, Aabb { min, max });
        rig.settle(Motion::Teleport);
    }

    pub fn resize(&mut self, size_px: Vec2) {
        self.size_px = size_px;
        (0..self.rigs.len()).for_each(|index| self.set_region(index, self.rigs[index].region));
    }

    /// For a lease or a zone.
    pub fn next_id(&mut self) -> u32 {
        self.last_id = self.last_id.wrapping_add(1);
        self.last_id
    }

    pub fn add_zone(&mut self, zone: Zone) -> Result<u32> {
        if self.zones.len() == MAX_ZONES {
            return Err(error!(Limit, "there cannot be more than {MAX_ZONES} camera zones"));
        }
        let id = self.next_id();
        self.zones.push(Zone { id, ..zone });
        Ok(id)
    }

    /// A view that is in it leaves by a passage, or with `cuts` at once.
    pub fn remove_zone(&mut self, id: u32, cuts: bool, nodes: &Nodes) {
        let Ok(index) = self.zones.binary_search_by_key(&id, |zone| zone.id) else { return };
        let n_beats = self.zones.remove(index).n_beats * u32::from(!cuts);
        for rig in self.rigs.iter_mut().filter(|rig| rig.zone_id() == Some(id)) {
            rig.reframe(n_beats, &self.zones, nodes);
        }
    }

    /// Starts a beat: frames will interpolate from here.
    pub fn remember(&mut self) {
        self.rigs.iter_mut().for_each(Rig::remember);
    }

    /// Ends a beat by moving each view towards its target.
    pub fn step(&mut self, nodes: &Nodes, clock: &Clock) {
        self.rigs.iter_mut().for_each(|rig| rig.step(&self.zones, nodes, clock));
    }
}
