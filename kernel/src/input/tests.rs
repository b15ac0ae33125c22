use super::*;
use crate::Aabb;
use crate::random::Rng;

const NAMES: [&str; 6] = ["space", "mouse.left", "gamepad0.a", "gamepad1.a", "gamepad0.leftx+", "gamepad1.lefttrigger"];

fn random_event(rng: &mut Rng) -> Event {
    let (slot, finger) = (rng.below(5) as u8, rng.below(3) as u64);
    match rng.below(12) {
        0 => Event::FocusLost,
        1 => Event::PadDisconnected { slot },
        2 => Event::PadConnected(PadInfo::virtual_in(slot)),
        3 | 4 => Event::PadAxis { slot, axis: rng.below(7) as u8, value: rng.range(-1.5, 1.5) as f32 },
        5 => Event::Touch { finger, pos_px: Vec2::new(rng.range(0.0, 200.0) as f32, 50.0) },
        6 => Event::TouchEnd { finger },
        _ => {
            let key = Keys::named(NAMES[rng.below(NAMES.len())]).iter().next().unwrap();
            Event::Key { key, is_down: rng.below(2) == 0 }
        }
    }
}

#[test]
fn a_press_reaches_one_context_and_nothing_stays_down() {
    for seed in 0..50 {
        let (mut rng, mut input, mut open) = (Rng::new(seed), Input::default(), Vec::new());
        let keys = NAMES.into_iter().map(Keys::named).collect();
        ["gameplay", "menu", "map"].into_iter().for_each(|name| input.bind(name, keys, name));
        let area_px = Aabb::spanning(Vec2::ZERO, Vec2::splat(100.0));
        input.add_touch_control(TouchControl { kind: TouchKind::Button, area_px, names: vec!["gameplay".into()] });
        let read =
            |input: &Input| ["gameplay", "menu", "map"].map(|name| input.read(Reader::Tick, &[name], Player::Any));
        for _ in 0..2000 {
            let (before, held_before) = (read(&input), input.held());
            match rng.below(8) {
                0 if open.len() < 3 => {
                    let claim = [Claim::Actions, Claim::Everything][rng.below(2)];
                    open.push(input.open_context(["menu", "map"][rng.below(2)], rng.range(-1.0, 3.0), claim));
                }
                1 if !open.is_empty() => input.close_context(open.swap_remove(rng.below(open.len()))),
                _ => input.feed(random_event(&mut rng)),
            }
            let (after, is_fresh) = (read(&input), !(input.held() - held_before).is_empty());
            assert!(after.iter().filter(|reading| reading.was_pressed).count() <= usize::from(is_fresh));
            assert!(after[0].is_down || !before[0].is_down || after[0].was_released, "seed {seed}");
            assert!(input.steering(Scheme::Both, Player::Any).length() <= 1.0 + 1e-6);
            input.consume(Reader::Tick);
        }
        input.feed(Event::FocusLost);
        assert!(input.held().is_empty() && read(&input).iter().all(|reading| reading.value == 0.0));
    }
}

#[test]
fn a_pad_that_comes_back_under_a_new_id_takes_the_slot_of_its_model() {
    let mut input = Input::default();
    let pad = |id, model| Event::PadConnected(PadInfo { id, model, style: PadStyle::Xbox, can_rumble: true });
    let off = |slot| Event::PadDisconnected { slot };
    let events = [pad(1, 7), pad(2, 7), pad(3, 8), off(0), off(1), off(2), pad(4, 9), pad(5, 8), pad(2, 7), pad(6, 7)];
    events.into_iter().chain([pad(7, 7)]).for_each(|event| input.feed(event));
    assert_eq!([6, 2, 5, 4, 7].map(|id| input.slot_of(id)), [Some(0), Some(1), Some(2), Some(3), None]);

    let rumble = Rumble { weak: 0.5, strong: 1.0, duration_ms: 100 };
    assert!(input.rumble(1, rumble));
    assert_eq!([input.take_rumble(1), input.take_rumble(1)], [Some(rumble), None]);
    input.feed(Event::FocusLost);
    assert_eq!(input.take_rumble(1), Some(Rumble::default()));
}
