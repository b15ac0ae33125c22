//! What a controller listens to.

use glam::Vec2;
use sente_kernel::input::{Input, Player, Reader, Scheme};
use serde::{Deserialize, Serialize};

/// A stick that is tilted past this counts as held that way.
const HELD_TILT: f32 = 0.5;

/// The names are keys, buttons or actions, and are looked up on every tick because actions can be rebound.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bindings {
    pub scheme: Scheme,
    pub player: Player,
    pub jump: Vec<String>,
    pub fire: Vec<String>,
    /// Empty is steering down.
    pub drop: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Buttons {
    /// No longer than 1.
    pub stick: Vec2,
    pub is_jump_pressed: bool,
    pub is_jump_held: bool,
    pub is_fire_pressed: bool,
    pub wants_down: bool,
}

impl Bindings {
    pub fn read(&self, input: &Input, reader: Reader) -> Buttons {
        let [jump, fire, drop] =
            [&self.jump, &self.fire, &self.drop].map(|names| input.read(reader, names, self.player));
        let stick = input.steering(self.scheme, self.player);
        Buttons {
            stick,
            is_jump_pressed: jump.was_pressed,
            is_jump_held: jump.is_down,
            is_fire_pressed: fire.was_pressed,
            wants_down: if self.drop.is_empty() { stick.y > HELD_TILT } else { drop.is_down },
        }
    }
}

impl Buttons {
    /// The tilt in x alone. A full diagonal is a full tilt.
    pub(super) fn level_stick(&self) -> Vec2 {
        let longest = self.stick.abs().max_element();
        Vec2::X * if longest > 0.0 { (self.stick.x / longest * self.stick.length()).clamp(-1.0, 1.0) } else { 0.0 }
    }
}
