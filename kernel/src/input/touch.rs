//! Fingers, and the regions of the screen that turn them into keys. Touch never becomes mouse input.

use glam::Vec2;

use super::{Device, Happening, Input, Key, Keys};
use crate::Aabb;

pub const MAX_TOUCH_CONTROLS: usize = 32;
const MAX_FINGERS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finger {
    pub id: u64,
    pub pos_px: Vec2,
    pub start_px: Vec2,
    /// The stick that it came down on, and holds wherever it goes.
    stick: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TouchPhase {
    Start,
    Move,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TouchKind {
    /// Down while a finger is on it.
    Button,
    /// A floating stick's centre is where the finger came down.
    Stick { radius_px: f32, floats: bool },
}

pub struct TouchControl {
    pub kind: TouchKind,
    pub area_px: Aabb,
    /// What a button presses, or a stick's left, right, up and down. A stick with none steers.
    pub names: Vec<Box<str>>,
}

pub(super) struct Touch {
    /// In the order in which they came down.
    fingers: Vec<Finger>,
    controls: Vec<Option<TouchControl>>,
    pub steering_keys: [Keys; 4],
}

impl Default for Touch {
    fn default() -> Self {
        Self { fingers: Vec::with_capacity(MAX_FINGERS), controls: Vec::new(), steering_keys: Default::default() }
    }
}

impl Touch {
    fn controls(&self) -> impl DoubleEndedIterator<Item = (usize, &TouchControl)> {
        self.controls.iter().enumerate().filter_map(|(index, control)| Some((index, control.as_ref()?)))
    }

    #[inline]
    pub fn keys_named(&self, name: &str) -> Keys {
        let sides = self.controls().filter_map(|(index, control)| {
            control.names.iter().position(|own| **own == *name).map(|side| Key::touch(index, side))
        });
        sides.collect()
    }

    fn holder_of(&self, stick: usize) -> Option<&Finger> {
        self.fingers.iter().find(|finger| finger.stick == Some(stick))
    }
}

impl Input {
    pub fn fingers(&self) -> &[Finger] {
        &self.touch.fingers
    }

    /// None when there are too many.
    pub fn add_touch_control(&mut self, control: TouchControl) -> Option<usize> {
        let controls = &mut self.touch.controls;
        let index = controls.iter().position(Option::is_none).unwrap_or(controls.len());
        controls.resize_with(controls.len().max(index + 1).min(MAX_TOUCH_CONTROLS), || None);
        *controls.get_mut(index)? = Some(control);
        self.refit_touch();
        Some(index)
    }

    pub fn move_touch_control(&mut self, index: usize, area_px: Aabb) {
        if let Some(Some(control)) = self.touch.controls.get_mut(index) {
            control.area_px = area_px;
            self.apply_fingers();
        }
    }

    pub fn remove_touch_control(&mut self, index: usize) {
        if self.touch.controls.get_mut(index).and_then(Option::take).is_some() {
            self.touch.fingers.iter_mut().for_each(|finger| finger.stick = finger.stick.filter(|&held| held != index));
            (0..4).for_each(|side| self.set_value(Key::touch(index, side), 0.0));
            self.refit_touch();
        }
    }

    /// Its centre and its tilt, no longer than 1, while a finger is on it. A button has no tilt.
    pub fn touch_state(&self, index: usize) -> Option<(Vec2, Vec2)> {
        let TouchControl { kind, area_px, .. } = self.touch.controls.get(index)?.as_ref()?;
        match *kind {
            TouchKind::Button => {
                let is_on = |finger: &Finger| finger.stick.is_none() && area_px.contains(finger.pos_px);
                self.fingers().iter().any(is_on).then(|| (area_px.center(), Vec2::ZERO))
            }
            TouchKind::Stick { radius_px, floats } => {
                let finger = self.touch.holder_of(index)?;
                let center = if floats { finger.start_px } else { area_px.center() };
                Some((center, ((finger.pos_px - center) / radius_px).clamp_length_max(1.0)))
            }
        }
    }

    fn refit_touch(&mut self) {
        self.touch.steering_keys = std::array::from_fn(|side| {
            let steering = self.touch.controls().filter(|(_, control)| control.names.is_empty());
            steering.map(|(index, _)| Key::touch(index, side)).collect()
        });
        self.restack();
    }

    pub(super) fn place_finger(&mut self, id: u64, pos_px: Vec2) {
        let touch = &mut self.touch;
        if let Some(finger) = touch.fingers.iter_mut().find(|finger| finger.id == id) {
            finger.pos_px = pos_px;
            self.happenings.push(Happening::Touch(*finger, TouchPhase::Move));
        } else if touch.fingers.len() < MAX_FINGERS {
            // A button on a stick's area is above it.
            let under = || touch.controls().rev().filter(|(_, control)| control.area_px.contains(pos_px));
            let is_on_button = under().any(|(_, control)| control.kind == TouchKind::Button);
            let stick =
                under().map(|(index, _)| index).find(|&index| !is_on_button && touch.holder_of(index).is_none());
            let finger = Finger { id, pos_px, start_px: pos_px, stick };
            touch.fingers.push(finger);
            self.use_device(Device::Touch);
            self.happenings.push(Happening::Touch(finger, TouchPhase::Start));
        }
        self.apply_fingers();
    }

    pub(super) fn lift_finger(&mut self, id: u64) {
        if let Some(index) = self.fingers().iter().position(|finger| finger.id == id) {
            self.happenings.push(Happening::Touch(self.touch.fingers.remove(index), TouchPhase::End));
            self.apply_fingers();
        }
    }

    pub(super) fn lift_fingers(&mut self) {
        self.happenings.extend(self.touch.fingers.drain(..).map(|finger| Happening::Touch(finger, TouchPhase::End)));
        self.apply_fingers();
    }

    pub(super) fn apply_fingers(&mut self) {
        for index in 0..self.touch.controls.len() {
            let state = self.touch_state(index);
            match self.touch.controls[index].as_ref().map(|control| control.kind) {
                Some(TouchKind::Button) => self.set_value(Key::touch(index, 0), state.is_some().into()),
                Some(TouchKind::Stick { .. }) => {
                    let keys = [0, 1, 2, 3].map(|side| Key::touch(index, side));
                    self.set_stick(keys, state.map_or(Vec2::ZERO, |(_, tilt)| tilt));
                }
                None => {}
            }
        }
    }
}
