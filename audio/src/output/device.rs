//! Keeps the mixer running in real time: in a device's callback while there is a device, and on its own thread while
//! there is none. So sounds end and music goes on with nobody to hear them, and are in their place when a device comes.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::RATE_HZ;
use crate::files::Feeder;
use crate::mixer::{BLOCK, Meters, Mixer, SILENCE};

const POLL: Duration = Duration::from_millis(10);
const RETRY_AFTER: Duration = Duration::from_secs(1);
/// After a loss, another device has often taken its place already.
const FIRST_RETRY_AFTER: Duration = Duration::from_millis(100);
/// A device that takes nothing for this long is gone, though it has not said so. Bluetooth needs a second to wake.
const PATIENCE: Duration = Duration::from_secs(3);
const PATIENCE_AFTER_ERROR: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum DeviceState {
    /// No device is wanted, or none has been tried yet.
    #[default]
    Closed,
    Open,
    /// It is tried again every second.
    Missing,
}

/// What a stream's error callback reports.
#[derive(Default)]
pub struct Trouble {
    pub is_lost: AtomicBool,
    /// The last error. A stream that plays on after one is forgiven.
    pub complaint: Mutex<Option<String>>,
    pub n_underruns: AtomicU64,
}

/// The mixer, while a stream's callback has it. It goes home when the stream is torn down.
pub struct Loan {
    mixer: Option<Box<Mixer>>,
    home: Sender<Box<Mixer>>,
    pub trouble: Arc<Trouble>,
}

impl Loan {
    pub fn mixer(&mut self) -> &mut Mixer {
        self.mixer.as_mut().expect("it is there until the drop")
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.mixer.take().map(|mixer| self.home.send(mixer));
    }
}

/// Starts a stream, which plays until it is dropped, or says why not.
pub type Opener = Box<dyn FnMut(Loan) -> Result<Box<dyn std::any::Any>, String> + Send>;

/// Its threads end when it is dropped.
pub struct Device {
    pub feeders: Sender<Feeder>,
    pub trouble: Arc<Trouble>,
    state: Arc<Mutex<(DeviceState, String)>>,
    _alive: Sender<()>,
}

impl Device {
    pub fn start(mixer: Box<Mixer>, meters: Arc<Meters>, open: Opener) -> std::io::Result<Self> {
        let ((feeders, new_feeders), (alive, owner)) = (mpsc::channel(), mpsc::channel());
        let device = Self { feeders, trouble: Arc::default(), state: Arc::default(), _alive: alive };
        let keeper = Keeper { owner, meters, open, state: device.state.clone(), trouble: device.trouble.clone() };
        std::thread::Builder::new().name("sound decoder".into()).spawn(move || feed(&new_feeders))?;
        std::thread::Builder::new().name("sound device".into()).spawn(move || keeper.run(mixer))?;
        Ok(device)
    }

    pub fn state(&self) -> DeviceState {
        self.state.lock().expect("nothing panics under this lock").0
    }

    /// Why it is missing.
    pub fn fault(&self) -> String {
        self.state.lock().expect("nothing panics under this lock").1.clone()
    }
}

/// Not on the background lane, which a busy game can starve.
fn feed(new_feeders: &Receiver<Feeder>) {
    let mut feeders = Vec::new();
    loop {
        match new_feeders.recv_timeout(if feeders.is_empty() { Duration::MAX } else { POLL }) {
            Ok(feeder) => feeders.push(feeder),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        feeders.retain(Feeder::is_wanted);
        feeders.iter_mut().for_each(Feeder::feed);
    }
}

struct Keeper {
    owner: Receiver<()>,
    meters: Arc<Meters>,
    open: Opener,
    state: Arc<Mutex<(DeviceState, String)>>,
    trouble: Arc<Trouble>,
}

impl Keeper {
    /// Gives None once the game has ended.
    fn nap(&self) -> Option<()> {
        (self.owner.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout)).then_some(())
    }

    fn tell(&self, state: DeviceState, fault: String) {
        *self.state.lock().expect("nothing panics under this lock") = (state, fault);
    }

    fn run(mut self, mut mixer: Box<Mixer>) -> Option<()> {
        loop {
            let (home, returned) = mpsc::channel();
            self.trouble.is_lost.store(false, Relaxed);
            let (reason, wait) = match (self.open)(Loan { mixer: Some(mixer), home, trouble: self.trouble.clone() }) {
                Ok(_stream) => (self.watch()?, FIRST_RETRY_AFTER),
                Err(reason) => (reason, RETRY_AFTER),
            };
            self.tell(DeviceState::Missing, reason);
            mixer = returned.recv().ok()?;
            self.play_to_nobody(&mut mixer, wait)?;
        }
    }

    /// Returns when the device is lost, with the reason.
    fn watch(&self) -> Option<String> {
        self.tell(DeviceState::Open, String::new());
        let (mut n_frames, mut moved_at, mut complaint) = (0, Instant::now(), None);
        loop {
            self.nap()?;
            let has_moved = std::mem::replace(&mut n_frames, self.meters.n_frames.load(Relaxed)) != n_frames;
            if has_moved {
                (moved_at, complaint) = (Instant::now(), None);
            }
            complaint = self.trouble.complaint.lock().expect("nothing panics under this lock").take().or(complaint);
            let patience = if complaint.is_some() { PATIENCE_AFTER_ERROR } else { PATIENCE };
            if self.trouble.is_lost.load(Relaxed) || moved_at.elapsed() > patience {
                return Some(complaint.unwrap_or_else(|| "the device stopped".into()));
            }
        }
    }

    fn play_to_nobody(&self, mixer: &mut Mixer, wait: Duration) -> Option<()> {
        let (start, mut played, mut block) = (Instant::now(), Duration::ZERO, SILENCE);
        while played < wait {
            self.nap()?;
            while played < start.elapsed().min(wait) {
                mixer.render(&mut block);
                played += Duration::from_secs(BLOCK as u64) / RATE_HZ;
            }
        }
        Some(())
    }
}
