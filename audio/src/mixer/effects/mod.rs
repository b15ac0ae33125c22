//! Effects, and the place for one on a bus or a voice.

mod reverb;
mod spec;

use std::f32::consts::{PI, TAU};

use self::reverb::Reverb;
pub use self::spec::EffectSpec;
use self::spec::Values;
use super::fader::{DECLICK_FRAMES, glide};
use super::{BLOCK, Block, Stereo, peak};
use crate::{RATE_HZ, frames_from_ms};

/// A tail is over at −100 dB.
const INAUDIBLE: f32 = 1e-5;
/// The share of the way to a new value that each block goes: most of it in a tenth of a second.
const GLIDE_PER_BLOCK: f32 = 0.08;
const SWAP_BLOCKS: u32 = DECLICK_FRAMES / BLOCK as u32;

/// Rounds the end of a decay to zero, before it becomes subnormal and slow.
#[inline(always)]
fn flushed(sample: f32) -> f32 {
    sample + 1e-18 - 1e-18
}

/// A delay of at least a block.
struct Line {
    frames: Vec<f32>,
    at: usize,
}

impl Line {
    fn new(n_frames: usize) -> Self {
        Self { frames: vec![0.0; n_frames.max(BLOCK)], at: 0 }
    }

    #[inline(always)]
    fn read(&self) -> Block {
        let (mut block, n) = ([0.0; BLOCK], BLOCK.min(self.frames.len() - self.at));
        block[..n].copy_from_slice(&self.frames[self.at..][..n]);
        block[n..].copy_from_slice(&self.frames[..BLOCK - n]);
        block
    }

    #[inline(always)]
    fn write(&mut self, block: &Block) {
        let n = BLOCK.min(self.frames.len() - self.at);
        self.frames[self.at..][..n].copy_from_slice(&block[..n]);
        self.frames[..BLOCK - n].copy_from_slice(&block[n..]);
        self.at = (self.at + BLOCK) % self.frames.len();
    }
}

enum State {
    Filter { is_high: bool, memory: [[f32; 2]; 2] },
    Echo([Line; 2]),
    Wave { is_tremolo: bool, turn: f32 },
    Bitcrush { held: [f32; 2], n_left: f32 },
    Reverb(Box<Reverb>),
}

pub struct Effect {
    state: State,
    values: Values,
    targets: Values,
    /// How long it can be silent and still have more to say.
    n_memory_frames: usize,
    n_quiet_frames: usize,
}

impl Effect {
    pub fn new(spec: EffectSpec) -> Option<Box<Self>> {
        let values = spec.values();
        let filter = |is_high| State::Filter { is_high, memory: [[0.0; 2]; 2] };
        let (state, n_memory_frames) = match spec {
            EffectSpec::None => return None,
            EffectSpec::Lowpass { .. } => (filter(false), 0),
            EffectSpec::Highpass { .. } => (filter(true), 0),
            EffectSpec::Echo { .. } => {
                let n_frames = frames_from_ms(values[0].into()) as usize;
                (State::Echo([n_frames; 2].map(Line::new)), n_frames)
            }
            EffectSpec::Tremolo { .. } => (State::Wave { is_tremolo: true, turn: 0.0 }, 0),
            EffectSpec::Ringmod { .. } => (State::Wave { is_tremolo: false, turn: 0.0 }, 0),
            EffectSpec::Bitcrush { .. } => (State::Bitcrush { held: [0.0; 2], n_left: 0.0 }, 0),
            EffectSpec::Reverb { .. } => (State::Reverb(Box::new(Reverb::new())), reverb::MEMORY_FRAMES),
        };
        Some(Box::new(Self { state, values, targets: values, n_memory_frames, n_quiet_frames: usize::MAX }))
    }

    /// Gives whether it did anything. With no input and no tail left, it does not.
    #[inline(always)]
    fn process(&mut self, frames: &mut Stereo, has_input: bool) -> bool {
        if !has_input && self.n_quiet_frames > self.n_memory_frames {
            return false;
        }
        let before = self.values;
        for (value, target) in self.values.iter_mut().zip(self.targets) {
            let gap = target - *value;
            *value = if gap.abs() <= 1e-4 * target.abs().max(1.0) { target } else { *value + gap * GLIDE_PER_BLOCK };
        }
        let values = self.values;
        match &mut self.state {
            State::Filter { is_high, memory } => filter(frames, memory, *is_high, values),
            State::Echo(lines) => echo(frames, lines, before, values),
            State::Wave { is_tremolo, turn } => modulate(frames, turn, *is_tremolo, before, values),
            State::Bitcrush { held, n_left } => crush(frames, held, n_left, values),
            State::Reverb(reverb) => reverb.process(frames, before, values),
        }
        self.n_quiet_frames = if has_input || peak(frames) > INAUDIBLE { 0 } else { self.n_quiet_frames + BLOCK };
        true
    }
}

/// A two-pole state-variable filter, which stays stable while its frequency moves.
fn filter(frames: &mut Stereo, memory: &mut [[f32; 2]; 2], is_high: bool, [freq_hz, q, ..]: Values) {
    let (g, damping) = (libm::tanf(PI * freq_hz / RATE_HZ as f32), 1.0 / q);
    let scale = 1.0 / (1.0 + g * (g + damping));
    for index in 0..BLOCK {
        for (side, [first, second]) in frames.iter_mut().zip(memory.iter_mut()) {
            let band = scale * (*first + g * (side[index] - *second));
            let low = *second + g * band;
            (*first, *second) = (flushed(2.0 * band - *first), flushed(2.0 * low - *second));
            side[index] = if is_high { side[index] - damping * band - low } else { low };
        }
    }
}

fn echo(frames: &mut Stereo, lines: &mut [Line; 2], before: Values, [_, feedback, dry, ..]: Values) {
    for (side, line) in frames.iter_mut().zip(lines) {
        let mut delayed = line.read();
        for (index, (feedback, dry)) in glide(before[1], feedback).zip(glide(before[2], dry)).enumerate() {
            let repeat = delayed[index] * feedback;
            (side[index], delayed[index]) = (side[index] * dry + repeat, flushed(side[index] + repeat));
        }
        line.write(&delayed);
    }
}

/// Multiplies by a cosine: one between 0 and 1 for tremolo, and between −1 and 1 for ring modulation.
fn modulate(frames: &mut Stereo, turn: &mut f32, is_tremolo: bool, before: Values, [freq_hz, depth, ..]: Values) {
    let turn_per_frame = freq_hz / RATE_HZ as f32;
    let ((mut sin, mut cos), (sin_step, cos_step)) = (libm::sincosf(TAU * *turn), libm::sincosf(TAU * turn_per_frame));
    *turn = (*turn + turn_per_frame * BLOCK as f32).fract();
    for (index, depth) in glide(before[1], depth).enumerate() {
        let gain = 1.0 + depth * (if is_tremolo { 0.5 + 0.5 * cos } else { cos } - 1.0);
        frames.iter_mut().for_each(|side| side[index] *= gain);
        (sin, cos) = (sin * cos_step + cos * sin_step, cos * cos_step - sin * sin_step);
    }
}

fn crush(frames: &mut Stereo, held: &mut [f32; 2], n_left: &mut f32, [bits, downsample, ..]: Values) {
    let n_steps = libm::exp2f(bits - 1.0);
    for index in 0..BLOCK {
        if *n_left < 0.5 {
            *n_left += downsample;
            *held = [frames[0][index], frames[1][index]].map(|sample| (sample * n_steps).round() / n_steps);
        }
        *n_left -= 1.0;
        frames.iter_mut().zip(*held).for_each(|(side, held)| side[index] = held);
    }
}

#[derive(Default)]
pub struct Insert {
    effect: Option<Box<Effect>>,
    /// It fades out as the new one fades in. Then it stays until the next change, since the mixer cannot free it.
    old: Option<Box<Effect>>,
    n_swap_blocks_left: u32,
}

impl Insert {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.effect.is_none() && self.n_swap_blocks_left == 0
    }

    /// Gives one to be freed.
    pub fn replace(&mut self, effect: Option<Box<Effect>>, is_heard: bool) -> Option<Box<Effect>> {
        let replaced = std::mem::replace(&mut self.effect, effect);
        // Of several changes in a row, the one that is being heard is the first.
        if self.n_swap_blocks_left == SWAP_BLOCKS {
            return replaced;
        }
        self.n_swap_blocks_left = if is_heard { SWAP_BLOCKS } else { 0 };
        std::mem::replace(&mut self.old, replaced)
    }

    pub fn tune(&mut self, spec: EffectSpec, is_heard: bool) {
        if let Some(effect) = &mut self.effect {
            effect.targets = spec.values();
            effect.values = if is_heard { effect.values } else { effect.targets };
        }
    }

    /// Gives whether there is anything in `frames` now.
    #[inline(always)]
    pub fn process(&mut self, frames: &mut Stereo, has_input: bool) -> bool {
        if self.n_swap_blocks_left > 0 {
            self.swap(frames, has_input);
            return true;
        }
        match &mut self.effect {
            Some(effect) => effect.process(frames, has_input),
            None => has_input,
        }
    }

    fn swap(&mut self, frames: &mut Stereo, has_input: bool) {
        let mut versions = [*frames; 2];
        for (effect, version) in [&mut self.old, &mut self.effect].into_iter().zip(&mut versions) {
            effect.as_mut().map(|effect| effect.process(version, has_input));
        }
        self.n_swap_blocks_left -= 1;
        let [before, after] = [1, 0].map(|more| (self.n_swap_blocks_left + more) as f32 / SWAP_BLOCKS as f32);
        for (side, sums) in frames.iter_mut().enumerate() {
            for (index, old_share) in glide(before, after).enumerate() {
                sums[index] = versions[0][side][index] * old_share + versions[1][side][index] * (1.0 - old_share);
            }
        }
    }
}
