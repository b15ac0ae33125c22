//! One playing sound, or a set of stems. Its layers have one cursor, so they cannot drift apart.

use fearless_simd::Simd;
use smallvec::SmallVec;

use super::cursor::Cursor;
use super::effects::Insert;
use super::fader::{DECLICK_FRAMES, Fade, Fader, glide};
use super::resample::{Kernel, MAX_WINDOW};
use super::source::Source;
use super::{BLOCK, Block, Bus, SILENCE, Stereo, add_scaled};

/// A pause or a seek fades out over this many blocks, and in again.
const GATE_BLOCKS: u32 = DECLICK_FRAMES / BLOCK as u32;

pub struct Head {
    pub cursor: Cursor,
    pub source: Source,
}

/// What the mixer and the game's side both know of a voice, and change by the same rules.
#[derive(Clone)]
pub struct Levels {
    /// Frames played. The faders run on this, so they stand still in a pause.
    pub age: u64,
    pub volume: Fader,
    pub layers: SmallVec<[Fader; 1]>,
    /// Fades in and out, whatever the volume does.
    pub presence: Fader,
    pub ends_at: Option<u64>,
}

#[derive(Clone, Copy)]
pub enum Level {
    Volume,
    Layer(usize),
    /// The voice ends with the fade.
    End,
}

impl Levels {
    /// Keeps a new voice silent for `delay` frames, and then fades it in.
    pub fn enter(&mut self, cursor: &mut Cursor, delay: u64, fade: Fade) {
        cursor.advance(-(delay as i64));
        // A sound that waits has silence before it anyway, and its first frame must not be cut.
        if fade.frames > 0 {
            self.presence = Fader::new(0.0);
            self.presence.go(0, delay, fade);
        }
    }

    pub fn change(&mut self, level: Level, delay: u64, fade: Fade, is_held: bool) {
        match level {
            Level::Volume => self.volume.go(self.age, delay, fade),
            Level::Layer(layer) => self.layers[layer].go(self.age, delay, fade),
            Level::End => {
                let end = if is_held { self.age } else { self.age + delay + u64::from(fade.frames) };
                if self.ends_at.is_none_or(|sooner| end < sooner) {
                    self.ends_at = Some(end);
                    self.presence.go(self.age, delay, fade);
                }
            }
        }
    }

    pub fn has_ended(&self) -> bool {
        self.ends_at.is_some_and(|end| self.age >= end)
    }
}

pub struct Voice {
    pub bus: Bus,
    pub head: Head,
    /// Takes over once the gate has shut. After that it holds the old head, which the mixer must not free.
    pub other_head: Option<Head>,
    pub is_seeking: bool,
    pub kernel: &'static Kernel,
    pub levels: Levels,
    /// Pan and distance.
    pub sides: [Fader; 2],
    pub is_held: bool,
    /// Whether it would rather start late than lose the first frames of its stream.
    pub waits_for_stream: bool,
    pub insert: Insert,
    gate: u32,
}

/// Room for the windows that have to be copied.
pub type Spare = [[f32; MAX_WINDOW]; 2];

impl Voice {
    pub fn new(bus: Bus, head: Head, kernel: &'static Kernel, levels: Levels, sides: [f32; 2]) -> Self {
        Self {
            bus,
            head,
            other_head: None,
            is_seeking: false,
            kernel,
            levels,
            sides: sides.map(Fader::new),
            is_held: false,
            waits_for_stream: true,
            insert: Insert::default(),
            gate: GATE_BLOCKS,
        }
    }

    /// Where it is, or will be once a seek is done.
    pub fn cursor(&self) -> &Cursor {
        &self.other_head.as_ref().filter(|_| self.is_seeking).unwrap_or(&self.head).cursor
    }

    pub fn is_shut(&self) -> bool {
        self.is_held && (self.gate == 0 || self.levels.age == 0)
    }

    pub fn is_over(&self) -> bool {
        self.levels.has_ended() || self.cursor().is_over()
    }

    /// Adds a block to `out`. Gives whether there was anything to add.
    #[inline(always)]
    pub fn mix<S: Simd>(&mut self, simd: S, spare: &mut Spare, out: &mut Stereo) -> bool {
        if self.levels.age == 0 && (self.is_held || self.is_seeking) {
            self.gate = 0;
        }
        if self.gate == 0
            && std::mem::take(&mut self.is_seeking)
            && let Some(other) = &mut self.other_head
        {
            std::mem::swap(&mut self.head, other);
            self.waits_for_stream = true;
        }
        let is_playing = !self.is_shut() && !self.is_over();
        if self.insert.is_empty() {
            return is_playing && self.play(simd, spare, out);
        }
        let mut own = SILENCE;
        let has_input = is_playing && self.play(simd, spare, &mut own);
        let is_heard = self.insert.process(&mut own, has_input);
        out.iter_mut().zip(&own).for_each(|(out, own)| add_scaled(out, own, &[1.0; BLOCK]));
        is_heard
    }

    #[inline(always)]
    fn play<S: Simd>(&mut self, simd: S, spare: &mut Spare, out: &mut Stereo) -> bool {
        let cursor = self.head.cursor;
        let first = cursor.frame() - self.kernel.n_before() as i64;
        let len = self.kernel.window_len(cursor.fraction(), cursor.step);
        // Later on, a stream that runs dry is silent but keeps time.
        if !self.head.source.fetch(first, len) && self.waits_for_stream {
            return false;
        }
        self.waits_for_stream = false;

        let gate_before = self.gate;
        self.gate = if self.is_held || self.is_seeking { self.gate - 1 } else { GATE_BLOCKS.min(self.gate + 1) };
        let now = self.levels.age;
        self.levels.age += BLOCK as u64;
        self.head.cursor.advance(BLOCK as i64);
        if let Some(other) = self.other_head.as_mut().filter(|_| self.is_seeking) {
            other.cursor.advance(BLOCK as i64);
        }

        let Levels { volume, presence, layers, .. } = &mut self.levels;
        let [left, right] = &mut self.sides;
        if volume.is_silent(now) || presence.is_silent(now) || (left.is_silent(now) && right.is_silent(now)) {
            return false;
        }
        let mut gain: Block = [0.0; BLOCK];
        let gates = glide(gate_before as f32 / GATE_BLOCKS as f32, self.gate as f32 / GATE_BLOCKS as f32);
        gain.iter_mut().zip(gates).for_each(|(gain, gate)| *gain = gate);
        volume.apply(now, &mut gain);
        presence.apply(now, &mut gain);

        let (source, pace) = (&self.head.source, (cursor.fraction(), cursor.step));
        for (index, layer) in layers.iter_mut().enumerate() {
            if layer.is_silent(now) {
                continue;
            }
            let (planes, [spare_left, spare_right], mut frames) = (source.planes(index), &mut *spare, SILENCE);
            let window = source.window(&planes[0], cursor.span, first, &mut spare_left[..len]);
            match planes.get(1) {
                Some(plane) => {
                    let windows = [window, source.window(plane, cursor.span, first, &mut spare_right[..len])];
                    self.kernel.resample(simd, pace, windows, &mut frames);
                }
                None => self.kernel.resample(simd, pace, [window], std::array::from_mut(&mut frames[0])),
            }
            for (side, fader) in self.sides.iter_mut().enumerate() {
                let mut gain = gain;
                layer.apply(now, &mut gain);
                fader.apply(now, &mut gain);
                add_scaled(&mut out[side], &frames[side.min(planes.len() - 1)], &gain);
            }
        }
        true
    }
}
