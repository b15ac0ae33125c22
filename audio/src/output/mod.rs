//! Where the mix goes, and the game's end of the rings to the mixer.

pub(crate) mod device;
pub(crate) mod system;
mod wav;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rtrb::{Consumer, Producer, RingBuffer};

pub use self::device::DeviceState;
use self::device::{Device, Opener};
pub use self::wav::WavFile;
use crate::FRAMES_PER_BEAT;
use crate::files::Feeder;
use crate::mixer::{BLOCK, Command, Meters, Mixer, SILENCE, Spent};

const RING_LEN: usize = 2048;
/// Commands wait for the end of the beat or frame, so that they start together, unless there are this many.
const MAX_BATCH: usize = RING_LEN / 2;

/// Without a device the game's own thread mixes, a beat at a time, and the mix is the same in every run.
#[derive(Default)]
pub enum Output {
    #[default]
    Nowhere,
    File(WavFile),
    Device,
}

/// The left and the right side of one beat.
pub type Beat = [[f32; FRAMES_PER_BEAT]; 2];

pub(crate) enum Runner {
    Here { mixer: Box<Mixer>, feeders: Vec<Feeder> },
    Device(Device),
}

pub(crate) struct Link {
    batch: VecDeque<Command>,
    commands: Producer<Command>,
    spent: Consumer<Spent>,
    meters: Arc<Meters>,
    pub runner: Runner,
}

impl Link {
    /// With no opener, the caller mixes.
    pub fn new(opener: Option<Opener>) -> Self {
        let ((commands, inbox), (outbox, spent)) = (RingBuffer::new(RING_LEN), RingBuffer::new(RING_LEN));
        let meters = Arc::<Meters>::default();
        let mixer = Box::new(Mixer::new(inbox, outbox, meters.clone(), sente_jobs::simd::level()));
        let runner = match opener {
            Some(open) => Runner::Device(Device::start(mixer, meters.clone(), open).expect("a thread can be started")),
            None => Runner::Here { mixer, feeders: Vec::new() },
        };
        Self { batch: VecDeque::with_capacity(MAX_BATCH), commands, spent, meters, runner }
    }

    pub fn send(&mut self, command: Command) {
        self.batch.push_back(command);
        if self.batch.len() >= MAX_BATCH {
            self.flush();
        }
    }

    pub fn add_feeder(&mut self, feeder: Feeder) {
        match &mut self.runner {
            Runner::Here { feeders, .. } => feeders.push(feeder),
            Runner::Device(device) => _ = device.feeders.send(feeder),
        }
    }

    /// What the ring has no room for stays for the next time.
    pub fn flush(&mut self) {
        self.free_spent();
        let n_sent = self.batch.len().min(self.commands.slots());
        if let Ok(chunk) = self.commands.write_chunk_uninit(n_sent) {
            chunk.fill_from_iter(self.batch.drain(..n_sent));
        }
        if let Runner::Here { mixer, .. } = &mut self.runner {
            mixer.obey();
            self.free_spent();
        }
        if let Runner::Here { feeders, .. } = &mut self.runner {
            feeders.retain(Feeder::is_wanted);
        }
    }

    fn free_spent(&mut self) {
        while self.spent.pop().is_ok() {}
    }

    /// Does nothing if a device is mixing.
    pub fn mix(&mut self, beat: &mut Beat) {
        let Runner::Here { mixer, feeders } = &mut self.runner else { return };
        feeders.iter_mut().for_each(Feeder::feed);
        let mut block = SILENCE;
        for first in (0..FRAMES_PER_BEAT).step_by(BLOCK) {
            mixer.render(&mut block);
            beat.iter_mut().zip(&block).for_each(|(side, block)| side[first..][..BLOCK].copy_from_slice(block));
        }
    }

    pub fn device(&self) -> Option<&Device> {
        match &self.runner {
            Runner::Device(device) => Some(device),
            Runner::Here { .. } => None,
        }
    }

    pub fn n_frames_mixed(&self) -> u64 {
        self.meters.n_frames.load(Relaxed)
    }

    pub fn n_voices(&self) -> usize {
        self.meters.n_voices.load(Relaxed)
    }
}
