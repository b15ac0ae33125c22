use sente_kernel::random::Rng;

use super::*;
use crate::{Bus, EffectSpec, Fade, Grid, Tempo};

#[test]
fn ten_laps_of_a_sine_have_no_gap_or_skip_as_wav_or_ogg_held_or_streamed() {
    for sound in [tone(441.0, 44_100), open("sine.ogg", include_bytes!("sounds/sine.ogg"))] {
        for streams in [false, true] {
            let mut rig = Rig::new();
            let channel = rig.play(&sound, Play { looped_s: FOR_EVER, streams: Some(streams), ..Play::default() });
            let mut heard = rig.hear_left(570);
            rig.audio.stop(channel, Fade::linear(0.0, 0), Some(Grid::Loop)).unwrap();
            heard.extend(rig.hear_left(40));
            assert!(largest_step(&heard) <= 0.04, "{} jumps by {}", sound.path, largest_step(&heard));
            // The tenth lap ends with the 4,410th wave, where the sine rises through 0.
            let rises = (100..heard.len()).filter(|&at| heard[at - 1] < 0.0 && heard[at] >= 0.0);
            let end = rises.clone().nth(4409).unwrap();
            assert!(end.abs_diff(480_000) <= 1, "{} ends at {end}", sound.path);
            assert!(heard[480_500..].iter().all(|&sample| sample == 0.0));
        }
    }
}

#[test]
fn stems_stay_sample_aligned_for_an_hour() {
    // A loop that is no whole number of frames of the mix, in files of different lengths.
    const LAP: usize = 100_003;
    let stem = |side: usize, n_frames: usize| {
        let mut planes = [vec![0.0; n_frames], vec![0.0; n_frames]];
        planes[side][5000] = 0.9;
        wav(44_100, &[&planes[0], &planes[1]])
    };
    let mut rig = Rig::new();
    let play = Play { looped_s: Some((1000.0 / 44_100.0, f64::MAX)), is_music: true, ..Play::default() };
    let channel = rig.audio.play(&[stem(0, 1000 + LAP), stem(1, 60_000)], &play).unwrap().unwrap();
    rig.audio.fade_layer(channel, 1, Fade::linear(1.0, 0), None).unwrap();
    let (mut n_laps, mut last) = (0, 0);
    for beat in 0..3600 * 60 {
        rig.audio.step(&rig.core);
        let [left, right] = rig.audio.last_beat();
        assert!(bytes_of(left) == bytes_of(right), "the stems differ in beat {beat}");
        let Some(at) = left.iter().position(|&sample| sample > 0.45).map(|at| beat * 800 + at) else { continue };
        if at > last + 2 {
            let due = (5000 + n_laps * LAP) as f64 * 48_000.0 / 44_100.0;
            assert!((at as f64 - due).abs() < 1.0, "lap {n_laps} came at {at}, not {due}");
            (n_laps, last) = (n_laps + 1, at);
        }
    }
    assert_eq!(n_laps, 1588);
    let in_file = 1000 + (3600 * 44_100 - 1000) % LAP;
    assert!((rig.audio.get(channel).unwrap().position_s() * 44_100.0 - in_file as f64).abs() < 0.1);
}

fn bytes_of(side: &[f32; 800]) -> [u32; 800] {
    side.map(f32::to_bits)
}

#[test]
fn changes_land_on_the_frame_of_the_beat_or_bar() {
    let (silent, level) = (wav(44_100, &[&[0.0; 176_400]]), wav(44_100, &[&[0.5; 176_400]]));
    let tempo = Some(Tempo { bpm: 133.0, beats_per_bar: 3.0 });
    let beat_frames = 48_000.0_f64 * 60.0 / 133.0;
    for (grid, due) in [(Grid::Beat, beat_frames), (Grid::Bar, 3.0 * beat_frames), (Grid::Loop, 192_000.0)] {
        let mut rig = Rig::new();
        let play = Play { looped_s: FOR_EVER, is_music: true, pan: -1.0, tempo, ..Play::default() };
        let music = rig.audio.play(&[silent.clone(), level.clone()], &play).unwrap().unwrap();
        rig.hear(7);
        rig.audio.fade_layer(music, 1, Fade::linear(1.0, 0), Some(grid)).unwrap();
        rig.play(&wav(RATE_HZ, &[&[0.5; 9]]), Play { lead: Some((music, grid)), pan: 1.0, ..Play::default() });
        let firsts = rig.hear(250).map(|side| 7 * 800 + side.iter().position(|sample| sample.abs() > 1e-4).unwrap());
        // A fade's first frame is still silent.
        assert_eq!(firsts, [due.round() as usize + 1, due.round() as usize], "{grid:?}");
    }
}

#[test]
fn no_change_clicks_and_the_game_knows_what_the_mixer_plays() {
    let (sound, mut rng) = (tone(100.0, 44_100), Rng::new(3));
    let (a, b) = (Bus::new(10).unwrap(), Bus::new(11).unwrap());
    let filter = |freq| EffectSpec::Lowpass { freq: Some(freq), q: None };
    let effects = [EffectSpec::None, filter(300.0), filter(5000.0), EffectSpec::Tremolo { rate: None, depth: None }];
    let (mut rig, mut heard) = (Rig::new(), Vec::new());
    rig.audio.set_routes(a, vec![(Bus::MASTER, 1.0)]).unwrap();
    rig.audio.set_routes(b, vec![(Bus::MASTER, 0.5)]).unwrap();
    let mut channel = Channel(0);
    for _ in 0..600 {
        if rig.audio.get(channel).is_none() {
            let (offset_s, streams) = (rng.unit(), Some(rng.below(2) == 0));
            channel = rig.play(&sound, Play { bus: a, looped_s: FOR_EVER, offset_s, streams, ..Play::default() });
        }
        let (audio, gain, effect) = (&mut rig.audio, rng.unit() as f32, effects[rng.below(4)]);
        match rng.below(10) {
            0 => audio.fade_volume(channel, Fade::linear(gain, 0), None).unwrap(),
            1 => audio.set_pan(channel, 2.0 * gain - 1.0),
            2 => audio.set_pitch(channel, rng.range(0.5, 1.5)),
            3 => audio.set_paused(channel, gain < 0.3),
            4 => _ = audio.seek(channel, rng.unit()).unwrap(),
            5 => audio.set_effect(channel, effect),
            6 => audio.set_bus_effect(a, effect),
            7 => audio.fade_bus(a, Fade::linear(gain, 0)),
            8 => audio.set_routes(a, vec![([b, Bus::MASTER][rng.below(2)], 1.0)]).unwrap(),
            _ => audio.stop(channel, Fade::linear(0.0, 0), None).unwrap(),
        }
        heard.extend(rig.hear_left(1 + rng.below(3)));
    }
    // The sine itself moves by up to 0.01.
    assert!(rms(&heard) > 0.05 && largest_step(&heard) < 0.012, "{}, {}", rms(&heard), largest_step(&heard));
    rig.audio.stop_where(0, |_| true);
    rig.hear(30);
    assert_eq!((rig.audio.playing().len(), rig.audio.n_voices()), (0, 0));
}

#[test]
fn the_position_is_what_is_heard_through_pauses_and_seeks() {
    let rising: Vec<_> = (0..SECOND * 4).map(|frame| frame as f32 / (SECOND * 4) as f32).collect();
    let (mut rig, mut rng) = (Rig::new(), Rng::new(8));
    let channel = rig.play(&wav(RATE_HZ, &[&rising]), Play::default());
    for round in 0..30 {
        rig.audio.set_paused(channel, true);
        rig.hear(rng.below(3));
        if round % 3 == 0 {
            rig.audio.seek(channel, rng.unit()).unwrap();
        }
        rig.audio.set_paused(channel, false);
        let last = f64::from(*rig.hear_left(2).last().unwrap());
        assert!((4.0 * last - rig.audio.get(channel).unwrap().position_s()).abs() < 2.0 / 48e3, "round {round}");
    }
}
