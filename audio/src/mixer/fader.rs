//! A gain as a function of time, in frames.

use super::{BLOCK, Block};

/// No audible change is quicker than this, which is 10 ms, or it would click.
pub const DECLICK_FRAMES: u32 = 480;

#[derive(Clone, Copy, Debug)]
pub struct Fade {
    pub to: f32,
    pub frames: u32,
    /// Two such fades in opposite directions keep the power of their sum the same.
    pub keeps_power: bool,
}

impl Fade {
    pub fn linear(to: f32, frames: u32) -> Self {
        Self { to, frames, keeps_power: false }
    }

    /// What has not been heard yet needs no smoothing.
    pub(crate) fn declicked(self, is_heard: bool) -> Self {
        Self { frames: self.frames.max(if is_heard { DECLICK_FRAMES } else { 0 }), ..self }
    }
}

#[derive(Clone, Copy)]
struct Ramp {
    from: f32,
    start: u64,
    fade: Fade,
}

impl Ramp {
    /// A ramp of no length is over at its first frame.
    #[inline(always)]
    fn progress(&self, now: u64) -> (f32, f32) {
        let per_frame = 1.0 / self.fade.frames.max(1) as f32;
        ((now as i64 - self.start as i64 + i64::from(self.fade.frames == 0)) as f32 * per_frame, per_frame)
    }

    #[inline(always)]
    fn linear(&self, progress: f32) -> f32 {
        let share = progress.clamp(0.0, 1.0);
        self.from * (1.0 - share) + self.fade.to * share
    }

    /// Easing the power keeps the slope finite where the gain leaves 0.
    #[inline(always)]
    fn powered(&self, progress: f32) -> f32 {
        let share = progress.clamp(0.0, 1.0);
        let eased = (share * share * (3.0 - 2.0 * share)).min(1.0);
        (self.from * self.from * (1.0 - eased) + self.fade.to * self.fade.to * eased).sqrt()
    }

    fn at(&self, now: u64) -> f32 {
        match self.progress(now).0 {
            _ if now >= self.start + u64::from(self.fade.frames) => self.fade.to,
            progress if self.fade.keeps_power => self.powered(progress),
            progress => self.linear(progress),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Fader {
    ramp: Ramp,
    /// One that waits for a beat.
    next: Option<Ramp>,
}

impl Fader {
    pub fn new(gain: f32) -> Self {
        Self { ramp: Ramp { from: gain, start: 0, fade: Fade::linear(gain, 0) }, next: None }
    }

    pub fn at(&self, now: u64) -> f32 {
        self.next.filter(|next| now >= next.start).unwrap_or(self.ramp).at(now)
    }

    pub fn target(&self) -> f32 {
        self.next.unwrap_or(self.ramp).fade.to
    }

    /// Replaces a fade that has yet to start.
    pub fn go(&mut self, now: u64, delay: u64, fade: Fade) {
        self.ramp = self.next.take().filter(|next| now >= next.start).unwrap_or(self.ramp);
        let ramp = Ramp { from: self.ramp.at(now + delay), start: now + delay, fade };
        if delay == 0 { self.ramp = ramp } else { self.next = Some(ramp) }
    }

    /// The gain of the block that starts at `now`, unless it changes within it.
    #[inline(always)]
    pub fn steady(&mut self, now: u64) -> Option<f32> {
        if let Some(next) = self.next.take_if(|next| next.start < now + BLOCK as u64) {
            self.ramp = next;
        }
        (now >= self.ramp.start + u64::from(self.ramp.fade.frames)).then_some(self.ramp.fade.to)
    }

    #[inline(always)]
    pub fn is_silent(&mut self, now: u64) -> bool {
        self.steady(now) == Some(0.0)
    }

    #[inline(always)]
    pub fn apply(&mut self, now: u64, block: &mut Block) {
        let (steady, ramp) = (self.steady(now), self.ramp);
        let (first, per_frame) = ramp.progress(now);
        let frames = block.iter_mut().zip(&FRAME_NUMBERS);
        match steady {
            Some(1.0) => {}
            Some(gain) => frames.for_each(|(sample, _)| *sample *= gain),
            None if ramp.fade.keeps_power => {
                frames.for_each(|(sample, number)| *sample *= ramp.powered(first + number * per_frame));
            }
            None => frames.for_each(|(sample, number)| *sample *= ramp.linear(first + number * per_frame)),
        }
    }
}

const FRAME_NUMBERS: Block = {
    let (mut numbers, mut index) = ([0.0; BLOCK], 0);
    while index < BLOCK {
        numbers[index] = index as f32;
        index += 1;
    }
    numbers
};

/// A value at each frame of a block, on its way from one to another.
#[inline(always)]
pub fn glide(from: f32, to: f32) -> impl Iterator<Item = f32> {
    let per_frame = (to - from) / BLOCK as f32;
    FRAME_NUMBERS.iter().map(move |number| from + number * per_frame)
}
