//! winit's events as the kernel's.

use glam::{DVec2, Vec2};
use sente_kernel::input::{Event, Key};
use winit::event::{MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::keyboard::PhysicalKey;

const PX_PER_WHEEL_LINE: f64 = 40.0;

pub fn translate(
    event: &WindowEvent,
    scale_factor: f64,
    to_screen: impl Fn(Vec2) -> Vec2,
    mut feed: impl FnMut(Event),
) {
    let seen = |x, y| to_screen(DVec2::new(x, y).as_vec2());
    match event {
        // The synthetic ones are of keys that were held as the focus came or went.
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
            // winit names its key codes as the W3C does, and so does the kernel.
            if let PhysicalKey::Code(code) = event.physical_key
                && let Some(key) = Key::from_name(&format!("{code:?}"))
            {
                feed(Event::Key { key, is_down: event.state.is_pressed() });
            }
            let typed = event.text.iter().filter(|_| event.state.is_pressed()).flat_map(|text| text.chars());
            typed.filter(|character| !character.is_control()).for_each(|character| feed(Event::Text(character)));
        }
        WindowEvent::MouseInput { state, button, .. } => {
            let key = match button {
                MouseButton::Left => Key::MOUSE_LEFT,
                MouseButton::Middle => Key::MOUSE_MIDDLE,
                MouseButton::Right => Key::MOUSE_RIGHT,
                _ => return,
            };
            feed(Event::Key { key, is_down: state.is_pressed() });
        }
        WindowEvent::CursorMoved { position, .. } => feed(Event::MouseMove(seen(position.x, position.y))),
        WindowEvent::MouseWheel { delta, .. } => feed(Event::Wheel(match *delta {
            MouseScrollDelta::LineDelta(x, y) => Vec2::new(x, y),
            MouseScrollDelta::PixelDelta(px) => (DVec2::new(px.x, px.y) / scale_factor / PX_PER_WHEEL_LINE).as_vec2(),
        })),
        &WindowEvent::Touch(Touch { id: finger, phase, location, .. }) => feed(match phase {
            TouchPhase::Started | TouchPhase::Moved => Event::Touch { finger, pos_px: seen(location.x, location.y) },
            TouchPhase::Ended | TouchPhase::Cancelled => Event::TouchEnd { finger },
        }),
        _ => {}
    }
}
