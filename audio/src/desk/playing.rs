//! What the game's side knows of a playing sound.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use sente_kernel::{Result, Vec2, error};
use smallvec::SmallVec;

use super::{Channel, Grid, Place, Play};
use crate::mixer::{Cursor, Levels};
use crate::{EffectSpec, Sound};

pub struct Playing {
    pub channel: Channel,
    /// One for each layer, all of one rate.
    pub sounds: SmallVec<[Arc<Sound>; 1]>,
    /// Its pan, pitch and place are kept up to date.
    pub play: Play,
    pub effect: EffectSpec,
    /// By the game's word.
    pub is_paused: bool,
    /// By its `hold`.
    pub(super) is_held: bool,
    /// What the mixer was last told.
    pub(super) stands_still: bool,
    pub(super) sides: [f32; 2],
    pub(super) is_streamed: bool,
    pub(super) cursor: Cursor,
    pub(super) levels: Levels,
}

impl Place {
    pub(super) fn gain_and_pan(&self, listener: Vec2) -> (f32, f32) {
        let away = (self.spot.point - listener) / self.reach_px;
        ((1.0 - away.length()).max(0.0), (2.0 * away.x).clamp(-1.0, 1.0))
    }
}

impl Play {
    pub(super) fn gain_and_pan(&self, listener: Vec2) -> (f32, f32) {
        self.place.map_or((1.0, self.pan), |place| place.gain_and_pan(listener))
    }

    /// The near side stays whole, so a centred sound is as loud as its file.
    pub(super) fn sides(&self, listener: Vec2) -> [f32; 2] {
        let (gain, pan) = self.gain_and_pan(listener);
        let far = gain * libm::sinf((1.0 - pan.abs()) * FRAC_PI_2);
        if pan < 0.0 { [gain, far] } else { [far, gain] }
    }
}

impl Playing {
    pub(super) fn rate_hz(&self) -> f64 {
        self.sounds[0].rate_hz.into()
    }

    pub(super) fn advance(&mut self, n_frames: u64) {
        self.cursor.advance(n_frames as i64);
        self.levels.age += n_frames;
    }

    pub fn position_s(&self) -> f64 {
        self.cursor.frame_in_file().max(0.0) / self.rate_hz()
    }

    pub fn duration_s(&self) -> f64 {
        self.cursor.span.n_frames as f64 / self.rate_hz()
    }

    pub fn volume(&self) -> f32 {
        self.levels.volume.at(self.levels.age)
    }

    pub fn layer_gains(&self) -> impl Iterator<Item = f32> {
        self.levels.layers.iter().map(|layer| layer.at(self.levels.age))
    }

    /// Whether it is fading out, or waiting for a beat to do so.
    pub fn is_ending(&self) -> bool {
        self.levels.ends_at.is_some()
    }

    pub fn is_standing_still(&self) -> bool {
        self.is_paused || self.is_held
    }

    pub(super) fn loudness(&self) -> f32 {
        self.levels.volume.target() * self.sides[0].max(self.sides[1])
    }

    /// In frames of its file.
    pub(super) fn grid_frames(&self, grid: Grid) -> Result<f64> {
        let no_tempo = || error!(BadArgument, "to wait for a beat or a bar, play {} with a bpm", self.sounds[0].path);
        let tempo = self.play.tempo.ok_or_else(no_tempo);
        let beat = |bpm: f64| self.rate_hz() * 60.0 / bpm;
        match grid {
            Grid::Beat => tempo.map(|tempo| beat(tempo.bpm)),
            Grid::Bar => tempo.map(|tempo| beat(tempo.bpm) * tempo.beats_per_bar),
            Grid::Loop => Ok(self.cursor.span.n_frames as f64),
        }
    }
}
