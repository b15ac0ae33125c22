//! The camera. It steps on the beat, so pause does not hold it and the frame rate does not change where it goes.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::clock::{Clock, TICKS_PER_S};
use crate::nodes::{Motion, NodeId, Slots, Transforms};
use crate::random::Rng;
use crate::{Aabb, Rotation};

pub const MIN_ZOOM: f32 = 0.01;

/// A mapping between the world and the screen, whose origin is its top-left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub center: Vec2,
    pub zoom: f32,
    pub rotation: Rotation,
    pub size_px: Vec2,
}

impl View {
    #[inline]
    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        self.rotation.inverse().apply(point - self.center) * self.zoom + self.size_px * 0.5
    }

    pub fn to_world(&self, point: Vec2) -> Vec2 {
        self.center + self.rotation.apply((point - self.size_px * 0.5) / self.zoom)
    }

    /// The box around all of the world that shows.
    pub fn bounds(&self) -> Aabb {
        let half = self.size_px * 0.5 / self.zoom;
        let (cos, sin) = (self.rotation.cos.abs(), self.rotation.sin.abs());
        Aabb::around(self.center, Vec2::new(cos * half.x + sin * half.y, sin * half.x + cos * half.y))
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Follow {
    /// None while a selector matches nothing.
    pub target: Option<NodeId>,
    /// The share of the gap that is left after a beat.
    pub smooth: f32,
    pub offset: Vec2,
    /// How far the view leads a target that moves sideways.
    pub lookahead_px: f32,
    pub lead_px: f32,
}

/// A jitter that decays linearly to nothing.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Shake {
    amplitude_px: f32,
    start_s: f64,
    duration_s: f64,
}

impl Shake {
    /// The stronger of this and what is left of the running one wins.
    pub fn start(&mut self, amplitude_px: f32, duration_s: f64, now_s: f64) {
        if amplitude_px >= self.amplitude_at(now_s) {
            *self = Self { amplitude_px, start_s: now_s, duration_s };
        }
    }

    pub fn amplitude_at(&self, now_s: f64) -> f32 {
        let elapsed_s = (now_s - self.start_s).max(0.0);
        if elapsed_s < self.duration_s { self.amplitude_px * (1.0 - elapsed_s / self.duration_s) as f32 } else { 0.0 }
    }

    /// A function of the time and `salt` alone, so it draws nothing from the game's generators.
    pub fn offset_at(&self, now_s: f64, salt: u32) -> Vec2 {
        let mut rng = Rng::new(((now_s * TICKS_PER_S) as u32).wrapping_mul(0x9e37_79b1) ^ salt);
        Vec2::new(rng.range(-1.0, 1.0) as f32, rng.range(-1.0, 1.0) as f32) * self.amplitude_at(now_s)
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Lens {
    center: Vec2,
    zoom: f32,
    angle: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Camera {
    lens: Lens,
    previous: Lens,
    pub follow: Option<Follow>,
    pub limits: Option<Aabb>,
    /// A full size.
    pub deadzone: Vec2,
    pub shake: Shake,
    pub size_px: Vec2,
}

impl Camera {
    pub fn new(size_px: Vec2) -> Self {
        let lens = Lens { center: Vec2::ZERO, zoom: 1.0, angle: 0.0 };
        Self {
            lens,
            previous: lens,
            follow: None,
            limits: None,
            deadzone: Vec2::ZERO,
            shake: Shake::default(),
            size_px,
        }
    }

    pub fn center(&self) -> Vec2 {
        self.lens.center
    }

    pub fn zoom(&self) -> f32 {
        self.lens.zoom
    }

    pub fn angle(&self) -> f32 {
        self.lens.angle
    }

    pub fn set_center(&mut self, center: Vec2, motion: Motion) {
        self.lens.center = self.limited(center);
        if motion == Motion::Teleport {
            self.previous.center = self.lens.center;
        }
    }

    pub fn set_zoom(&mut self, zoom: f32, motion: Motion) {
        self.lens.zoom = zoom.max(MIN_ZOOM);
        if motion == Motion::Teleport {
            self.previous.zoom = self.lens.zoom;
        }
        self.keep_in_limits();
    }

    pub fn set_angle(&mut self, angle: f32, motion: Motion) {
        self.lens.angle = angle;
        if motion == Motion::Teleport {
            self.previous.angle = angle;
        }
    }

    pub fn keep_in_limits(&mut self) {
        (self.lens.center, self.previous.center) = (self.limited(self.lens.center), self.limited(self.previous.center));
    }

    /// A view that is larger than the limits is centred on them.
    fn limited(&self, center: Vec2) -> Vec2 {
        let Some(limits) = self.limits else { return center };
        let room = ((limits.size() - self.view().bounds().size()) * 0.5).max(Vec2::ZERO);
        center.max(limits.center() - room).min(limits.center() + room)
    }

    /// What game logic sees: no shake and no interpolation.
    pub fn view(&self) -> View {
        let Lens { center, zoom, angle } = self.lens;
        View { center, zoom, rotation: Rotation::from_angle(angle), size_px: self.size_px }
    }

    /// What this frame draws.
    pub fn drawn_view(&self, clock: &Clock) -> View {
        let view = self.blended_view(clock);
        View { center: view.center + self.shake.offset_at(clock.beat_s(), 0) / view.zoom, ..view }
    }

    /// The same, less the shake.
    pub fn blended_view(&self, clock: &Clock) -> View {
        let behind = 1.0 - clock.beat_blend();
        let (now, before) = (self.lens, self.previous);
        let zoom = now.zoom + (before.zoom - now.zoom) * behind;
        View {
            center: now.center + (before.center - now.center) * behind,
            zoom,
            rotation: Rotation::from_angle(before.angle).lerp(Rotation::from_angle(now.angle), 1.0 - behind),
            size_px: self.size_px,
        }
    }

    /// Starts a beat: frames will interpolate from here.
    pub fn remember(&mut self) {
        self.previous = self.lens;
    }

    /// Ends a beat by moving towards the target.
    pub fn step(&mut self, slots: &Slots, transforms: &Transforms, clock: &Clock) {
        let Some(follow) = &mut self.follow else { return };
        let Some(row) = follow.target.and_then(|id| slots.live_row(id)) else { return };
        let travel = transforms.pos(row) - transforms.drawn_pos(row, 0.0);
        if travel.x.abs() > 0.01 && clock.speed() > 0.0 {
            follow.lead_px += (follow.lookahead_px * travel.x.signum() - follow.lead_px) * 0.05;
        }
        let aim = transforms.drawn_pos(row, clock.tick_blend_at_next_beat()) + follow.offset + Vec2::X * follow.lead_px;
        let goal = self.lens.center.max(aim - self.deadzone * 0.5).min(aim + self.deadzone * 0.5);
        let center = goal + (self.lens.center - goal) * follow.smooth;
        // A jump of a quarter of the screen is a cut, and frames must not show the world in between.
        let is_cut = (center - self.lens.center).abs().cmpgt(self.size_px * 0.25 / self.lens.zoom).any();
        self.set_center(center, if is_cut { Motion::Teleport } else { Motion::Glide });
    }
}
