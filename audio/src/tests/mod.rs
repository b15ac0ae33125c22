//! Sound against its samples. The files in `sounds` are sines and sweeps, from the reference encoders.

mod files;
mod quality;
mod real_time;
mod transport;

use std::f64::consts::TAU;
use std::sync::Arc;

use hound::{SampleFormat, WavSpec, WavWriter};
use sente_kernel::{Core, Vec2};

use crate::{Audio, Channel, Play, RATE_HZ, Sound};

const FOR_EVER: Option<(f64, f64)> = Some((0.0, f64::MAX));

fn wav_bytes(rate_hz: u32, planes: &[&[f32]]) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let channels = planes.len() as u16;
    let spec = WavSpec { channels, sample_rate: rate_hz, bits_per_sample: 32, sample_format: SampleFormat::Float };
    let mut writer = WavWriter::new(&mut file, spec).unwrap();
    for frame in 0..planes[0].len() {
        planes.iter().for_each(|plane| writer.write_sample(plane[frame]).unwrap());
    }
    writer.finalize().unwrap();
    file.into_inner()
}

fn open(name: &str, bytes: &[u8]) -> Arc<Sound> {
    Arc::new(Sound::open(name, bytes.into()).unwrap())
}

fn wav(rate_hz: u32, planes: &[&[f32]]) -> Arc<Sound> {
    open("a.wav", &wav_bytes(rate_hz, planes))
}

/// A second of it, with an amplitude of 0.5.
fn sine(hz: f64, rate_hz: u32) -> Vec<f32> {
    (0..rate_hz).map(|frame| (0.5 * (TAU * hz * f64::from(frame) / f64::from(rate_hz)).sin()) as f32).collect()
}

fn tone(hz: f64, rate_hz: u32) -> Arc<Sound> {
    wav(rate_hz, &[&sine(hz, rate_hz)])
}

struct Rig {
    audio: Audio,
    core: Core,
}

impl Rig {
    fn new() -> Self {
        Self { audio: Audio::default(), core: Core::new(1, Vec2::splat(100.0)) }
    }

    fn play(&mut self, sound: &Arc<Sound>, play: Play) -> Channel {
        self.audio.play(std::slice::from_ref(sound), &play).unwrap().unwrap()
    }

    fn hear(&mut self, n_beats: usize) -> [Vec<f32>; 2] {
        let mut heard = [Vec::new(), Vec::new()];
        for _ in 0..n_beats {
            self.audio.step(&self.core);
            heard.iter_mut().zip(self.audio.last_beat()).for_each(|(heard, side)| heard.extend(side));
        }
        heard
    }

    fn hear_left(&mut self, n_beats: usize) -> Vec<f32> {
        let [left, _] = self.hear(n_beats);
        left
    }
}

fn largest_step(samples: &[f32]) -> f32 {
    samples.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max)
}

fn rms(samples: &[f32]) -> f64 {
    (samples.iter().map(|&sample| f64::from(sample).powi(2)).sum::<f64>() / samples.len() as f64).sqrt()
}

/// The amplitude of the sine that fits whole cycles of `hz` best, and the RMS of all else.
fn fit(samples: &[f32], hz: f64, rate_hz: u32) -> (f64, f64) {
    let waves = (0..samples.len()).map(|frame| (TAU * hz * frame as f64 / f64::from(rate_hz)).sin_cos());
    let pairs: Vec<_> = waves.zip(samples.iter().map(|&sample| f64::from(sample))).collect();
    let scale = 2.0 / pairs.len() as f64;
    let a = scale * pairs.iter().map(|((sin, _), sample)| sin * sample).sum::<f64>();
    let b = scale * pairs.iter().map(|((_, cos), sample)| cos * sample).sum::<f64>();
    let rest: Vec<_> = pairs.iter().map(|((sin, cos), sample)| (sample - a * sin - b * cos) as f32).collect();
    (a.hypot(b), rms(&rest))
}

fn decibels(ratio: f64) -> f64 {
    20.0 * ratio.log10()
}

const SECOND: usize = RATE_HZ as usize;
