//! Buses: each sums what it is given, runs its effect, and passes the result on by its routes.

use super::effects::Insert;
use super::fader::Fader;
use super::{BLOCK, SILENCE, Stereo, add_scaled};

pub const MAX_BUSES: usize = 70;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bus(u8);

impl Bus {
    /// What is heard.
    pub const MASTER: Self = Self(0);
    /// Its effect follows the listener's zone.
    pub const ROOM: Self = Self(1);
    /// These two feed the room.
    pub const EFFECTS: Self = Self(2);
    pub const MUSIC: Self = Self(3);
    /// These two go past it. The rest are the game's, and start with no route.
    pub const DRY_EFFECTS: Self = Self(4);
    pub const DRY_MUSIC: Self = Self(5);

    pub fn new(index: usize) -> Option<Self> {
        (index < MAX_BUSES).then_some(Self(index as u8))
    }

    pub(crate) fn all() -> [Self; MAX_BUSES] {
        std::array::from_fn(|index| Self(index as u8))
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

pub struct Strip {
    pub input: Stereo,
    pub has_input: bool,
    /// Whether the last block had anything in it.
    pub is_heard: bool,
    pub insert: Insert,
    pub volume: Fader,
    /// How much goes to each bus. Its parent and its sends are alike here, and mute shuts them all.
    pub routes: [Fader; MAX_BUSES],
}

pub struct Strips {
    strips: Vec<Strip>,
    /// Each bus comes before those that it feeds.
    pub order: [Bus; MAX_BUSES],
}

impl Strips {
    pub fn new() -> Self {
        let (volume, routes) = (Fader::new(1.0), [Fader::new(0.0); MAX_BUSES]);
        let strip =
            |_| Strip { input: SILENCE, has_input: false, is_heard: false, insert: Insert::default(), volume, routes };
        let mut order = Bus::all();
        order.reverse();
        Self { strips: (0..MAX_BUSES).map(strip).collect(), order }
    }

    #[inline(always)]
    pub fn get(&mut self, bus: Bus) -> &mut Strip {
        &mut self.strips[bus.index()]
    }

    /// A route that is fading out can lead against the order. What it carries is then heard a block later.
    #[inline(always)]
    pub fn mix(&mut self, now: u64, out: &mut Stereo) {
        *out = SILENCE;
        for bus in self.order {
            let strip = self.get(bus);
            let has_input = std::mem::take(&mut strip.has_input);
            strip.is_heard = strip.insert.process(&mut strip.input, has_input);
            if !strip.is_heard {
                continue;
            }
            let mut frames = std::mem::replace(&mut strip.input, SILENCE);
            for side in &mut frames {
                strip.volume.apply(now, side);
            }
            if bus == Bus::MASTER {
                *out = frames;
            }
            for next in 0..MAX_BUSES {
                let route = &mut self.get(bus).routes[next];
                if !route.is_silent(now) {
                    let mut gain = [1.0; BLOCK];
                    route.apply(now, &mut gain);
                    let next = &mut self.strips[next];
                    next.has_input = true;
                    next.input.iter_mut().zip(&frames).for_each(|(sum, side)| add_scaled(sum, side, &gain));
                }
            }
        }
    }
}
