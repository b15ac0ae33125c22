//! Gamepads, in four player slots.
//!
//! Invariant: a connected pad changes its slot only when the game swaps two.

use glam::Vec2;

use super::keys::PAD_KEYS;
use super::{Device, Happening, Input, Key};

pub const N_PADS: u8 = 4;
const N_BUTTONS: u8 = 15;
const FIRST_TRIGGER: u8 = N_BUTTONS + 8;
pub const PAD_BUTTONS: [&str; N_BUTTONS as usize] = *PAD_KEYS.first_chunk().unwrap();
pub const PAD_AXES: [&str; 6] = ["leftx", "lefty", "rightx", "righty", "lefttrigger", "righttrigger"];

/// Whose names are on the buttons.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PadStyle {
    Xbox,
    PlayStation,
    Nintendo,
}

impl PadStyle {
    pub fn name(self) -> &'static str {
        ["xbox", "playstation", "nintendo"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PadInfo {
    /// Tells connected pads apart. A pad that comes back may have another.
    pub id: u64,
    /// The same for pads of one make.
    pub model: u64,
    pub style: PadStyle,
    pub can_rumble: bool,
}

impl PadInfo {
    /// The pad that input to an empty slot comes from.
    pub fn virtual_in(slot: u8) -> Self {
        let id = u64::MAX - u64::from(slot);
        Self { id, model: id, style: PadStyle::Xbox, can_rumble: false }
    }
}

/// The strengths go from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rumble {
    pub weak: f32,
    pub strong: f32,
    pub duration_ms: u32,
}

/// A player slot.
#[derive(Default)]
pub(super) struct Pad {
    /// Of the pad that is here, or was last.
    info: Option<PadInfo>,
    is_connected: bool,
    /// Before the dead zone.
    axes: [f32; 6],
    rumble: Option<Rumble>,
}

impl Input {
    /// None if the slot is empty.
    pub fn pad(&self, slot: u8) -> Option<PadInfo> {
        self.pads.get(usize::from(slot)).filter(|pad| pad.is_connected)?.info
    }

    pub fn slot_of(&self, id: u64) -> Option<u8> {
        (0..N_PADS).find(|&slot| self.pad(slot).is_some_and(|info| info.id == id))
    }

    /// A pad takes the empty slot that it had, else one that its model had, else a new one, else the first.
    pub(super) fn connect(&mut self, info: PadInfo) {
        let rank = |slot: &u8| match self.pads[usize::from(*slot)].info {
            Some(last) if last.model == info.model => u8::from(last.id != info.id),
            None => 2,
            Some(_) => 3,
        };
        let slot = (0..N_PADS).filter(|&slot| self.pad(slot).is_none()).min_by_key(rank);
        if let Some(slot) = slot.filter(|_| self.slot_of(info.id).is_none()) {
            self.seat(slot, info);
        }
    }

    fn seat(&mut self, slot: u8, info: PadInfo) {
        self.pads[usize::from(slot)] = Pad { info: Some(info), is_connected: true, ..Pad::default() };
        self.happenings.push(Happening::Pad { slot, is_connected: true });
    }

    pub(super) fn disconnect(&mut self, slot: u8) {
        if self.pad(slot).is_some() {
            self.rest_pad(slot);
            self.pads[usize::from(slot)].is_connected = false;
            self.happenings.push(Happening::Pad { slot, is_connected: false });
            if self.device == Device::Pad(slot) {
                self.use_device(Device::Keyboard);
            }
        }
    }

    /// Both let go of everything.
    pub fn swap_pads(&mut self, slots: [u8; 2]) {
        slots.into_iter().for_each(|slot| self.rest_pad(slot));
        self.pads.swap(slots[0].into(), slots[1].into());
        if let Some(index) = slots.iter().position(|&slot| self.device == Device::Pad(slot)) {
            self.use_device(Device::Pad(slots[1 - index]));
        }
    }

    pub(super) fn rest_pad(&mut self, slot: u8) {
        let pad = &mut self.pads[usize::from(slot)];
        (pad.axes, pad.rumble) = ([0.0; 6], Some(Rumble::default()));
        (0..PAD_KEYS.len() as u8).for_each(|index| self.set_value(Key::pad(slot, index), 0.0));
    }

    /// Gives whether the slot has a pad, after plugging a virtual one in for input that is not at rest.
    fn wake(&mut self, slot: u8, is_active: bool) -> bool {
        if is_active && slot < N_PADS && self.pad(slot).is_none() {
            self.seat(slot, self.pads[usize::from(slot)].info.unwrap_or(PadInfo::virtual_in(slot)));
        }
        self.pad(slot).is_some()
    }

    /// Holding the half of an axis pushes it all the way.
    pub(super) fn hold_on_pad(&mut self, slot: u8, index: u8, is_down: bool) {
        let value = f32::from(is_down);
        match index {
            ..N_BUTTONS if self.wake(slot, is_down) => self.set_value(Key::pad(slot, index), value),
            ..N_BUTTONS => {}
            N_BUTTONS..FIRST_TRIGGER => {
                let half = index - N_BUTTONS;
                self.tilt(slot, half / 2, if half.is_multiple_of(2) { -value } else { value });
            }
            _ => self.tilt(slot, 4 + index - FIRST_TRIGGER, value),
        }
    }

    pub(super) fn tilt(&mut self, slot: u8, axis: u8, value: f32) {
        if usize::from(axis) < PAD_AXES.len() && value.is_finite() && self.wake(slot, true) {
            self.pads[usize::from(slot)].axes[usize::from(axis)] = value.clamp(if axis < 4 { -1.0 } else { 0.0 }, 1.0);
            self.apply_axes(slot);
        }
    }

    pub(super) fn apply_axes(&mut self, slot: u8) {
        let axes = self.pads[usize::from(slot)].axes;
        for hand in 0..2 {
            let keys = [0, 1, 2, 3].map(|side| Key::pad(slot, N_BUTTONS + 4 * hand + side));
            self.set_stick(keys, Vec2::from_slice(&axes[2 * usize::from(hand)..]));
            self.set_value(Key::pad(slot, FIRST_TRIGGER + hand), self.past_deadzone(axes[4 + usize::from(hand)]));
        }
    }

    /// Replaces the rumble that is running. Gives whether the pad can.
    pub fn rumble(&mut self, slot: u8, rumble: Rumble) -> bool {
        let can_rumble = self.pad(slot).is_some_and(|info| info.can_rumble);
        if can_rumble {
            self.pads[usize::from(slot)].rumble = Some(rumble);
        }
        can_rumble
    }

    /// For the driver: what the pad should do from now on, if that has changed.
    pub fn take_rumble(&mut self, slot: u8) -> Option<Rumble> {
        self.pads[usize::from(slot)].rumble.take()
    }
}
