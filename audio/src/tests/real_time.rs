//! The device's side, with the test in the place of a sound card.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use sente_kernel::random::Rng;

use super::*;
use crate::output::device::Loan;
use crate::output::system::callback;
use crate::{Bus, DeviceState, EffectSpec, Fade, Grid};

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    static N_HEAP_CALLS: Cell<u64> = const { Cell::new(0) };
}

// SAFETY: Every call goes to the system's allocator unchanged. The other methods are defaults, which call these.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        N_HEAP_CALLS.set(N_HEAP_CALLS.get() + 1);
        // SAFETY: The caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        N_HEAP_CALLS.set(N_HEAP_CALLS.get() + 1);
        // SAFETY: The caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

fn heap_calls(body: impl FnOnce()) -> u64 {
    let before = N_HEAP_CALLS.get();
    body();
    N_HEAP_CALLS.get() - before
}

/// Each stream that is opened comes out of the receiver. Those tries whose number is in `fails` find no device.
fn with_device(fails: &'static [u32]) -> (Rig, Receiver<Loan>) {
    let (mut rig, (opened, streams), mut n_tries) = (Rig::new(), mpsc::channel(), 0);
    rig.audio.connect(Some(Box::new(move |loan| {
        n_tries += 1;
        if fails.contains(&n_tries) {
            return Err("it is unplugged".into());
        }
        opened.send(loan).unwrap();
        Ok(Box::new(()))
    })));
    (rig, streams)
}

fn wait_until(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn the_callback_never_allocates_or_frees() {
    assert_eq!(heap_calls(|| drop(std::hint::black_box(vec![0u8]))), 2, "the count is broken");
    let ((mut rig, streams), mut rng) = (with_device(&[]), Rng::new(4));
    let (mut fill, mut buffer) = (callback::<i16>(streams.recv().unwrap(), 44_100, 6), vec![0; 6 * 700]);
    let (bus, mut n_loud, mut most_voices) = (Bus::new(9).unwrap(), 0, 0);
    let effects = [
        EffectSpec::None,
        EffectSpec::Highpass { freq: None, q: None },
        EffectSpec::Echo { delay: Some(10.0), feedback: None, dry: None },
        EffectSpec::Bitcrush { bits: None, downsample: None },
        EffectSpec::Ringmod { freq: None, mix: None },
        EffectSpec::Reverb { send: None, room: Some(0.0), damp: None, width: None, dry: None },
    ];
    for round in 0..400 {
        // Only the voice holds this sound by the time that it ends.
        let sound = wav(8000, &[&sine(300.0, 8000)[..100 + rng.below(900)]]);
        let play = Play {
            bus: [bus, Bus::MUSIC][rng.below(2)],
            looped_s: FOR_EVER.filter(|_| rng.below(2) == 0),
            streams: Some(round % 8 == 0),
            pitch: rng.range(0.5, 8.0),
            lead: Some((Channel(rng.below(round + 1) as u64), Grid::Loop)),
            ..Play::default()
        };
        let audio = &mut rig.audio;
        audio.play(&[sound.clone(), sound.clone()], &play).unwrap();
        let (channel, effect) = (audio.playing()[rng.below(audio.playing().len())].channel, effects[rng.below(6)]);
        match rng.below(7) {
            0 => audio.set_effect(channel, effect),
            1 => audio.set_bus_effect(bus, effect),
            2 => _ = audio.seek(channel, rng.unit() / 50.0).unwrap(),
            3 => audio.set_pitch(channel, rng.range(0.1, 8.0)),
            4 => audio.set_routes(bus, vec![(Bus::ROOM, rng.unit() as f32)]).unwrap(),
            5 => audio.set_paused(channel, true),
            _ => audio.stop_where(rng.below(2000) as u32, |one| one.channel.0 % 3 == round as u64 % 3),
        }
        if round == 300 {
            // More commands than the rings hold, and more voices than the mixer does.
            audio.n_channels = 5000;
            let mute = Play { volume: 0.0, looped_s: FOR_EVER, ..Play::default() };
            (0..5000).for_each(|_| _ = audio.play(std::slice::from_ref(&sound), &mute).unwrap());
            audio.fade_bus(bus, Fade::linear(0.5, 0));
        }
        drop(sound);
        audio.step(&rig.core);
        let len = 6 * (1 + rng.below(700));
        assert_eq!(heap_calls(|| fill(&mut buffer[..len])), 0, "round {round}");
        n_loud += usize::from(buffer[..len].iter().any(|&sample| sample > 1000));
        most_voices = most_voices.max(audio.n_voices());
    }
    assert!(n_loud > 200 && most_voices == 1536, "{n_loud} loud buffers, {most_voices} voices");
}

/// A lock that nobody contends for leaves no trace at run time, so this looks at what the mixer can name.
#[test]
fn the_mixer_names_nothing_that_can_wait() {
    let allowed = ["std::sync::Arc", "std::sync::atomic", "std::mem", "std::array", "std::iter", "std::ops", "std::f"];
    let folders = ["src/mixer", "src/mixer/effects"].map(|folder| std::fs::read_dir(folder).unwrap());
    let files: Vec<_> = folders.into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    assert!(files.len() > 10);
    for path in files.iter().filter(|path| path.is_file()) {
        let text = std::fs::read_to_string(path).unwrap();
        for (at, _) in text.match_indices("std::") {
            let is_allowed =
                allowed.iter().any(|name| text[at..].starts_with(name)) && !text[at..].starts_with("std::fs");
            assert!(is_allowed, "{}: {}", path.display(), &text[at..at + 20]);
        }
        for word in ["crate::desk", "crate::files", "crate::kernels", "crate::output", "sente_", "println!"] {
            assert!(!text.contains(word), "{}: {word}", path.display());
        }
    }
}

#[test]
fn any_device_rate_plays_at_the_right_pitch() {
    for (rate_hz, n_channels) in [(48_000, 2), (44_100, 2), (16_000, 1), (192_000, 4)] {
        let (mut rig, streams) = with_device(&[]);
        let mut fill = callback::<f32>(streams.recv().unwrap(), rate_hz, n_channels);
        rig.play(&tone(1000.0, RATE_HZ), Play { looped_s: FOR_EVER, ..Play::default() });
        rig.audio.flush();
        let n_channels = usize::from(n_channels);
        let mut buffer = vec![9.0; (rate_hz as usize / 10 + 500) * n_channels];
        buffer.chunks_mut(333 * n_channels).for_each(&mut fill);
        let first: Vec<_> = buffer.iter().step_by(n_channels).skip(500).copied().collect();
        let (amplitude, rest) = fit(&first, 1000.0, rate_hz);
        assert!((amplitude - 0.5).abs() < 1e-3 && decibels(rest) < -80.0, "{rate_hz}: {amplitude}, {rest}");
        assert!(n_channels < 4 || buffer.iter().skip(3).step_by(4).all(|&sample| sample == 0.0));
    }
}

#[test]
fn without_its_device_sounds_end_music_keeps_time_and_both_return_with_it() {
    let (mut rig, streams) = with_device(&[2]);
    let loan = streams.recv().unwrap();
    let (trouble, mut buffer) = (loan.trouble.clone(), [0.0; 2 * 4800]);
    let rising: Vec<_> = (0..80_000).map(|frame| frame as f32 / 80_000.0).collect();
    let music = rig.play(&wav(8000, &[&rising]), Play { is_music: true, pan: -1.0, ..Play::default() });
    let effect = rig.play(&tone(400.0, 8000), Play { pan: 1.0, ..Play::default() });
    rig.hear(1);
    let mut fill = callback::<f32>(loan, RATE_HZ, 2);
    fill(&mut buffer);
    assert!(buffer[1..].iter().step_by(2).any(|&sample| sample > 0.4));

    *trouble.complaint.lock().unwrap() = Some("it fell out".into());
    wait_until(|| rig.audio.device_state() == DeviceState::Missing);
    assert_eq!(rig.audio.device_fault(), "it fell out");
    drop(fill);
    wait_until(|| rig.audio.device_fault() == "it is unplugged");
    let mut fill = callback::<f32>(streams.recv().unwrap(), RATE_HZ, 2);
    wait_until(|| rig.audio.device_state() == DeviceState::Open);
    fill(&mut buffer);
    rig.hear(1);
    assert!(rig.audio.get(effect).is_none() && rig.audio.n_voices() == 1);
    assert!(buffer[1..].iter().step_by(2).all(|&sample| sample == 0.0));
    // A tenth of a second passed before the first try, and a second before the next.
    let (heard_s, known_s) = (10.0 * f64::from(buffer[2 * 4799]), rig.audio.get(music).unwrap().position_s());
    assert!((1.15..1.35).contains(&heard_s) && (heard_s - known_s).abs() < 0.15, "{heard_s} s, {known_s} s");
}
