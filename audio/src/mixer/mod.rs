//! The mixer. It knows nothing of the game, files or devices.
//!
//! Invariant: once made, it never allocates, frees, locks or waits. Whatever it needs comes ready in a command, and
//! whatever it is done with goes back on the other ring.

mod buses;
mod cursor;
mod effects;
mod fader;
mod limiter;
mod outlet;
mod resample;
mod source;
mod voice;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use fearless_simd::{Level as SimdLevel, Simd, dispatch};
use rtrb::{Consumer, Producer};

use self::buses::Strips;
pub use self::buses::{Bus, MAX_BUSES};
pub use self::cursor::{Cursor, MAX_STEP, ONE, Span, step_of};
use self::effects::Insert;
pub use self::effects::{Effect, EffectSpec};
pub use self::fader::{DECLICK_FRAMES, Fade, Fader};
use self::limiter::Limiter;
pub use self::outlet::Outlet;
pub use self::resample::{Kernel, MAX_WINDOW};
pub use self::source::{CHUNK_FRAMES, Planes, Source, Stream};
use self::voice::Spare;
pub use self::voice::{Head, Level, Levels, Voice};

/// Frames mixed at a time: a fifth of a beat.
pub const BLOCK: usize = 160;
pub type Block = [f32; BLOCK];
pub type Stereo = [Block; 2];
pub const SILENCE: Stereo = [[0.0; BLOCK]; 2];
/// Every channel and stream, and room for those that are fading out.
const MAX_VOICES: usize = 1536;

#[inline(always)]
fn add_scaled(sum: &mut Block, frames: &Block, gain: &Block) {
    for index in 0..BLOCK {
        sum[index] += frames[index] * gain[index];
    }
}

#[inline(always)]
fn peak(frames: &Stereo) -> f32 {
    // Positive floats are ordered as their bits are, and that maximum vectorises.
    f32::from_bits(frames.as_flattened().iter().fold(0, |most, sample| most.max(sample.abs().to_bits())))
}

pub enum EffectChange {
    Replace(Option<Box<Effect>>),
    /// Glides to other values of the same effect.
    Tune(EffectSpec),
}

/// A `grid` is a length in frames of a voice's file. The mixer finds the next line, from where the voice really is.
pub enum VoiceChange {
    Level { level: Level, fade: Fade, grid: Option<f64> },
    Sides { gains: [f32; 2], frames: u32 },
    Pace { step: u64, kernel: &'static Kernel },
    Hold(bool),
    Seek(Head),
    Effect(EffectChange),
}

#[expect(clippy::large_enum_variant, reason = "a box for each voice would be an allocation for each sound")]
pub enum Command {
    /// `lead` is another voice and a grid of it, to start on.
    Start {
        id: u64,
        voice: Voice,
        fade: Fade,
        lead: Option<(u64, f64)>,
    },
    Voice(u64, VoiceChange),
    BusVolume(Bus, Fade),
    BusEffect(Bus, EffectChange),
    Route {
        from: Bus,
        to: Bus,
        gain: f32,
    },
    Order([Bus; MAX_BUSES]),
}

/// For the game's thread to free.
#[expect(dead_code, clippy::large_enum_variant, reason = "these are only dropped")]
pub enum Spent {
    Voice(Voice),
    Change(VoiceChange),
    Effect(Box<Effect>),
}

#[derive(Default)]
pub struct Meters {
    pub n_frames: AtomicU64,
    pub n_voices: AtomicUsize,
}

pub struct Mixer {
    commands: Consumer<Command>,
    spent: Producer<Spent>,
    meters: Arc<Meters>,
    pub simd: SimdLevel,
    now: u64,
    ids: Vec<u64>,
    voices: Vec<Voice>,
    strips: Strips,
    limiter: Limiter,
    spare: Box<Spare>,
}

impl Mixer {
    pub fn new(commands: Consumer<Command>, spent: Producer<Spent>, meters: Arc<Meters>, simd: SimdLevel) -> Self {
        Self {
            commands,
            spent,
            meters,
            simd,
            now: 0,
            ids: Vec::with_capacity(MAX_VOICES),
            voices: Vec::with_capacity(MAX_VOICES),
            strips: Strips::new(),
            limiter: Limiter::new(),
            spare: Box::new([[0.0; MAX_WINDOW]; 2]),
        }
    }

    pub fn render(&mut self, out: &mut Stereo) {
        self.obey();
        dispatch!(self.simd, simd => self.mix(simd, out));
        self.now += BLOCK as u64;
        self.meters.n_frames.store(self.now, Relaxed);
        self.meters.n_voices.store(self.voices.len(), Relaxed);
    }

    /// A command leaves at most one thing to free, so it waits until there is room for that.
    pub fn obey(&mut self) {
        while !self.spent.is_full()
            && let Ok(command) = self.commands.pop()
        {
            if let Some(spent) = self.carry_out(command) {
                _ = self.spent.push(spent);
            }
        }
    }

    #[inline(always)]
    fn mix<S: Simd>(&mut self, simd: S, out: &mut Stereo) {
        for index in (0..self.voices.len()).rev() {
            let voice = &mut self.voices[index];
            let strip = self.strips.get(voice.bus);
            let is_heard = voice.mix(simd, &mut self.spare, &mut strip.input);
            strip.has_input |= is_heard;
            if voice.is_over() && (!is_heard || voice.insert.is_empty()) && !self.spent.is_full() {
                let spent = self.retire(index);
                _ = self.spent.push(spent);
            }
        }
        self.strips.mix(self.now, out);
        self.limiter.process(out);
    }

    fn retire(&mut self, index: usize) -> Spent {
        self.ids.swap_remove(index);
        Spent::Voice(self.voices.swap_remove(index))
    }

    fn index_of(&self, id: u64) -> Option<usize> {
        self.ids.iter().rposition(|&other| other == id)
    }

    fn carry_out(&mut self, command: Command) -> Option<Spent> {
        match command {
            Command::Start { id, voice, fade, lead } => return self.start(id, voice, fade, lead),
            Command::Voice(id, change) => {
                let Some(index) = self.index_of(id) else { return Some(Spent::Change(change)) };
                return self.change(index, change);
            }
            Command::BusVolume(bus, fade) => {
                let strip = self.strips.get(bus);
                strip.volume.go(self.now, 0, fade.declicked(strip.is_heard));
            }
            Command::BusEffect(bus, change) => {
                let strip = self.strips.get(bus);
                return change_effect(&mut strip.insert, change, strip.is_heard);
            }
            Command::Route { from, to, gain } => {
                let strip = self.strips.get(from);
                strip.routes[to.index()].go(self.now, 0, Fade::linear(gain, 0).declicked(strip.is_heard));
            }
            Command::Order(order) => self.strips.order = order,
        }
        None
    }

    fn start(&mut self, id: u64, mut voice: Voice, fade: Fade, lead: Option<(u64, f64)>) -> Option<Spent> {
        let delay = lead.and_then(|(id, grid)| Some(self.voices[self.index_of(id)?].cursor().wait_for(Some(grid))));
        voice.levels.enter(&mut voice.head.cursor, delay.unwrap_or(0), fade);
        voice.waits_for_stream = delay.is_none();
        let evicted = (self.voices.len() == MAX_VOICES).then(|| {
            let leaving = self.voices.iter().position(|voice| voice.levels.ends_at.is_some() || voice.is_over());
            self.retire(leaving.unwrap_or(0))
        });
        self.ids.push(id);
        self.voices.push(voice);
        evicted
    }

    fn change(&mut self, index: usize, change: VoiceChange) -> Option<Spent> {
        let voice = &mut self.voices[index];
        let age = voice.levels.age;
        match change {
            VoiceChange::Level { level, fade, grid } => {
                let (delay, is_shut) = (voice.cursor().wait_for(grid), voice.is_shut());
                // One that is on its way into a pause must be gone before it gets there.
                let is_hurried = voice.is_held && matches!(level, Level::End);
                let (delay, fade) = if is_hurried { (0, Fade::linear(0.0, 0)) } else { (delay, fade) };
                voice.levels.change(level, delay, fade.declicked(age + delay > 0), is_shut);
                voice.is_held &= !is_hurried;
                if age == 0 && voice.is_over() {
                    return Some(self.retire(index));
                }
            }
            VoiceChange::Sides { gains, frames } => {
                for (side, gain) in voice.sides.iter_mut().zip(gains) {
                    side.go(age, 0, Fade::linear(gain, if age == 0 { 0 } else { frames }));
                }
            }
            VoiceChange::Pace { step, kernel } => {
                voice.kernel = kernel;
                std::iter::once(&mut voice.head).chain(&mut voice.other_head).for_each(|head| head.cursor.step = step);
            }
            VoiceChange::Hold(is_held) => voice.is_held = is_held,
            VoiceChange::Seek(head) => {
                voice.is_seeking = true;
                return voice.other_head.replace(head).map(|old| Spent::Change(VoiceChange::Seek(old)));
            }
            VoiceChange::Effect(change) => return change_effect(&mut voice.insert, change, age > 0),
        }
        None
    }
}

fn change_effect(insert: &mut Insert, change: EffectChange, is_heard: bool) -> Option<Spent> {
    match change {
        EffectChange::Replace(effect) => insert.replace(effect, is_heard).map(Spent::Effect),
        EffectChange::Tune(spec) => {
            insert.tune(spec, is_heard);
            None
        }
    }
}
