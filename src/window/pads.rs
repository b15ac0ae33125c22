//! Gamepads. The only module that knows gilrs.

use std::hash::{DefaultHasher, Hash, Hasher};

use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, Button, EventType, Gamepad, GamepadId, Gilrs, GilrsBuilder};
use sente_kernel::input::{Event, Input, N_PADS, PadInfo, PadStyle, Rumble};

/// In the kernel's order.
#[rustfmt::skip]
const BUTTONS: [Button; 15] = [
    Button::South, Button::East, Button::West, Button::North, Button::Select, Button::Mode, Button::Start,
    Button::LeftThumb, Button::RightThumb, Button::LeftTrigger, Button::RightTrigger,
    Button::DPadUp, Button::DPadDown, Button::DPadLeft, Button::DPadRight,
];
const STICK_AXES: [Axis; 4] = [Axis::LeftStickX, Axis::LeftStickY, Axis::RightStickX, Axis::RightStickY];
const TRIGGERS: [Button; 2] = [Button::LeftTrigger2, Button::RightTrigger2];
const SONY: u16 = 0x054c;
const NINTENDO: u16 = 0x057e;

pub struct Pads {
    /// By slot. Dropping one stops it.
    effects: [Option<Effect>; N_PADS as usize],
    was_focused: bool,
    gilrs: Gilrs,
}

fn id_of(id: GamepadId) -> u64 {
    usize::from(id) as u64
}

fn describe(pad: &Gamepad) -> PadInfo {
    let mut model = DefaultHasher::new();
    pad.uuid().hash(&mut model);
    let style = match pad.vendor_id() {
        Some(SONY) => PadStyle::PlayStation,
        Some(NINTENDO) => PadStyle::Nintendo,
        _ => PadStyle::Xbox,
    };
    PadInfo { id: id_of(pad.id()), model: model.finish(), style, can_rumble: pad.is_ff_supported() }
}

fn index_in<T: PartialEq>(list: &[T], item: T) -> Option<u8> {
    list.iter().position(|listed| *listed == item).map(|index| index as u8)
}

fn button_event(slot: u8, button: Button, is_down: bool) -> Option<Event> {
    Some(Event::PadButton { slot, button: index_in(&BUTTONS, button)?, is_down })
}

/// gilrs has +y up.
fn stick_event(slot: u8, axis: Axis, value: f32) -> Option<Event> {
    let axis = index_in(&STICK_AXES, axis)?;
    Some(Event::PadAxis { slot, axis, value: if axis % 2 == 1 { -value } else { value } })
}

fn trigger_event(slot: u8, trigger: Button, value: f32) -> Option<Event> {
    Some(Event::PadAxis { slot, axis: STICK_AXES.len() as u8 + index_in(&TRIGGERS, trigger)?, value })
}

impl Pads {
    /// The kernel has its own dead zone, so gilrs's filters are off.
    pub fn open() -> Result<Self, String> {
        let gilrs = GilrsBuilder::new().with_default_filters(false).set_update_state(false).build();
        Ok(Self { effects: Default::default(), was_focused: true, gilrs: gilrs.map_err(|cause| cause.to_string())? })
    }

    /// Call before each frame. Pads reach every program, so they count only while the window has the focus.
    pub fn poll(&mut self, input: &mut Input) {
        self.seat_all(input);
        while let Some(event) = self.gilrs.next_event().filter_ev(&axis_dpad_to_button, &mut self.gilrs) {
            self.gilrs.update(&event);
            if event.event == EventType::Connected {
                input.feed(Event::PadConnected(describe(&self.gilrs.gamepad(event.id))));
            }
            let Some(slot) = input.slot_of(id_of(event.id)) else { continue };
            let translated = match event.event {
                EventType::Disconnected => Some(Event::PadDisconnected { slot }),
                _ if !input.is_focused() => None,
                EventType::ButtonPressed(button, _) => button_event(slot, button, true),
                EventType::ButtonReleased(button, _) => button_event(slot, button, false),
                EventType::ButtonChanged(button, value, _) => trigger_event(slot, button, value),
                EventType::AxisChanged(axis, value, _) => stick_event(slot, axis, value),
                _ => None,
            };
            translated.into_iter().for_each(|event| input.feed(event));
        }
        for slot in 0..N_PADS {
            if let Some(rumble) = input.take_rumble(slot) {
                self.effects[usize::from(slot)] = input.pad(slot).and_then(|info| self.play(info.id, rumble));
            }
        }
    }

    /// Seats the pads that were there at the start or found no slot before, and reads the sticks after a loss of focus.
    fn seat_all(&mut self, input: &mut Input) {
        let has_returned = !std::mem::replace(&mut self.was_focused, input.is_focused()) && input.is_focused();
        for (id, pad) in self.gilrs.gamepads() {
            match input.slot_of(id_of(id)) {
                None => input.feed(Event::PadConnected(describe(&pad))),
                Some(slot) if has_returned => {
                    let events = STICK_AXES.into_iter().filter_map(|axis| stick_event(slot, axis, pad.value(axis)));
                    events.for_each(|event| input.feed(event));
                }
                Some(_) => {}
            }
        }
    }

    fn play(&mut self, id: u64, Rumble { weak, strong, duration_ms }: Rumble) -> Option<Effect> {
        let (id, _) = self.gilrs.gamepads().find(|&(found, _)| id_of(found) == id && duration_ms > 0)?;
        let (play_for, magnitude) = (Ticks::from_ms(duration_ms), |share: f32| (share * f32::from(u16::MAX)) as u16);
        let motor =
            |kind| BaseEffect { kind, scheduling: Replay { play_for, ..Replay::default() }, ..Default::default() };
        let effect = EffectBuilder::new()
            .add_effect(motor(BaseEffectType::Weak { magnitude: magnitude(weak) }))
            .add_effect(motor(BaseEffectType::Strong { magnitude: magnitude(strong) }))
            .repeat(Repeat::For(play_for))
            .gamepads(&[id])
            .finish(&mut self.gilrs);
        effect.ok().filter(|effect| effect.play().is_ok())
    }
}

#[cfg(test)]
mod tests {
    use sente_kernel::input::{Player, Reader, Scheme};

    use super::*;

    #[test]
    fn buttons_and_axes_arrive_under_their_names() {
        let mut input = Input::default();
        let events = [
            button_event(1, Button::North, true),
            button_event(1, Button::LeftTrigger, true),
            trigger_event(1, Button::RightTrigger2, 0.75),
            stick_event(1, Axis::LeftStickY, 1.0),
        ];
        events.into_iter().for_each(|event| input.feed(event.unwrap()));
        let names: Vec<_> = input.held().iter().map(|key| key.name()).collect();
        assert_eq!(names, ["y", "leftshoulder", "lefty-", "righttrigger"]);
        assert_eq!(input.read(Reader::Tick, &["gamepad1.righttrigger"], Player::Any).value, 0.75);
        assert_eq!(input.steering(Scheme::Wasd, Player::Pad(1)).y, -1.0);
    }
}
