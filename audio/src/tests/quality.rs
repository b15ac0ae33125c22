use fearless_simd::Level;

use super::*;
use crate::output::Runner;
use crate::{Bus, EffectSpec, Fade};

const REVERB: EffectSpec = EffectSpec::Reverb { send: Some(1.0), room: None, damp: None, width: None, dry: Some(0.0) };

/// A steady second of a looped sine.
fn resampled(hz: f64, rate_hz: u32, pitch: f64) -> Vec<f32> {
    let mut rig = Rig::new();
    rig.play(&tone(hz, rate_hz), Play { looped_s: FOR_EVER, pitch, ..Play::default() });
    rig.hear_left(61)[800..].to_vec()
}

#[test]
fn resampling_is_flat_and_clean() {
    let mixes = [(44_100, 1.0), (22_050, 1.0), (48_000, 0.5), (44_100, 1.25), (96_000, 1.0), (44_100, 5.0)];
    for (rate_hz, pitch) in mixes {
        let top_hz = (0.4 * f64::from(rate_hz)).min(14_000.0 / pitch);
        for hz in [400.0, top_hz / 2.0, top_hz].map(|hz| (hz / 4.0_f64).round() * 4.0) {
            let (amplitude, rest) = fit(&resampled(hz, rate_hz, pitch), hz * pitch, RATE_HZ);
            let (gain_db, noise_db) = (decibels(amplitude / 0.5), decibels(rest / 0.5_f64.powf(1.5)));
            println!("{hz} Hz at {rate_hz} Hz × {pitch}: {gain_db:.3} dB, the rest {noise_db:.1} dB");
            assert!(gain_db.abs() < 0.1 && noise_db < -78.0);
        }
    }
}

#[test]
fn what_a_high_pitch_takes_past_hearing_does_not_fold_back() {
    for (hz, pitch) in [(17_000.0, 2.0), (12_000.0, 3.0), (9000.0, 7.0), (20_000.0, 1.6)] {
        let level_db = decibels(rms(&resampled(hz, 44_100, pitch)) / 0.5_f64.powf(1.5));
        assert!(level_db < -75.0, "{hz} Hz × {pitch}: {level_db} dB");
    }
}

#[test]
fn a_sound_at_the_mix_rate_comes_out_bit_for_bit() {
    let (left, right, mut rig) = (sine(441.0, RATE_HZ), sine(900.0, RATE_HZ), Rig::new());
    rig.play(&wav(RATE_HZ, &[&left, &right]), Play::default());
    assert!(rig.hear(60) == [left, right]);
}

#[test]
fn every_simd_level_gives_the_same_bits() {
    let levels = sente_jobs::simd::all_levels();
    let sounds = [tone(441.0, 44_100), wav(32_000, &[&sine(300.0, 32_000), &sine(5000.0, 32_000)])];
    let mix = |level| {
        let mut rig = Rig::new();
        rig.audio.set_bus_effect(Bus::EFFECTS, REVERB);
        let Runner::Here { mixer, .. } = &mut rig.audio.link.as_mut().unwrap().runner else { unreachable!() };
        mixer.simd = level;
        for (sound, pitch) in sounds.iter().cycle().zip([0.7, 1.0, 1.3, 2.9, 7.0]) {
            let fade_in = Fade { to: 1.0, frames: 3000, keeps_power: pitch > 1.0 };
            rig.play(sound, Play { pitch, fade_in, pan: 0.3, ..Play::default() });
        }
        rig.hear(12)
    };
    let portable = mix(Level::fallback());
    assert!(rms(&portable[0]) > 0.05);
    assert!(levels.into_iter().all(|level| mix(level) == portable));
}

#[test]
fn a_loud_mix_is_turned_down_not_clipped() {
    let (sound, mut rig) = (tone(200.0, RATE_HZ), Rig::new());
    (0..20).for_each(|_| _ = rig.play(&sound, Play::default()));
    let heard = rig.hear_left(60);
    assert!(heard.iter().all(|sample| sample.abs() <= 1.0));
    let (amplitude, rest) = fit(&heard[2400..], 200.0, RATE_HZ);
    assert!(amplitude > 0.95 && decibels(rest) < -40.0, "{amplitude}, {rest}");
    rig.hear(60);
    rig.play(&sound, Play::default());
    assert_eq!(rig.hear_left(1), sine(200.0, RATE_HZ)[..800], "it lets go afterwards");
}

#[test]
fn a_reverb_is_dense_and_wide_and_dies_as_long_as_it_says() {
    let mut rig = Rig::new();
    rig.audio.set_bus_effect(Bus::EFFECTS, REVERB);
    let burst: Vec<_> = (0..96).map(|frame| (std::f32::consts::TAU * frame as f32 / 96.0).sin()).collect();
    rig.play(&wav(RATE_HZ, &[&burst]), Play::default());
    let [left, right] = rig.hear(240);
    let (early, late) = (&left[SECOND / 5..][..4800], &left[SECOND * 6 / 5..][..4800]);
    let tail_s = 60.0 / decibels(rms(early) / rms(late));
    assert!((1.2..1.6).contains(&tail_s), "room 0.5 is 1.4 s, not {tail_s}");
    // Noise has a third of its samples beyond one deviation. Separate echoes have far fewer.
    let level = rms(early);
    assert!(early.iter().filter(|sample| f64::from(sample.abs()) > level).count() > 1200);
    let likeness = left.iter().zip(&right).map(|(a, b)| f64::from(a * b)).sum::<f64>() / left.len() as f64;
    assert!((likeness / (rms(&left) * rms(&right))).abs() < 0.25);
    let energy = rms(&left).powi(2) * left.len() as f64 / 48.0;
    assert!((0.5..2.0).contains(&energy), "a full send is about as loud as the sound, not {energy} times");
    assert!(rig.hear_left(1).iter().all(|&sample| sample == 0.0), "then it sleeps");
}
