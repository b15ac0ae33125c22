//! The moves that are tried from a platform.

use glam::IVec2;

use super::trial::Trial;
use crate::terrain::Platform;

/// Of the places at which a leap may be broken off, and of air jumps.
const MAX_STOPS: u32 = 12;
const MAX_AIR_JUMPS: u32 = 3;

/// What the stick and the button do on each tick, counted from 0. The stick is let go on landing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    /// -1 or 1.
    pub direction: f32,
    /// The stick is held that way from the first tick up to the second, and the other way from the third.
    pub steer_ticks: [u32; 3],
    /// The button is pressed this often: first on `press_tick`, and then at the top of each jump.
    pub n_presses: u32,
    pub press_tick: u32,
    pub ticks_between_presses: u32,
    pub release_tick: u32,
    /// Down is held with the button, to drop through the floor.
    pub drops: bool,
}

impl Move {
    pub const NEVER: u32 = 1 << 20;
    const STILL: Self = Self {
        direction: 1.0,
        steer_ticks: [0, 0, Self::NEVER],
        n_presses: 0,
        press_tick: 0,
        ticks_between_presses: 1,
        release_tick: Self::NEVER,
        drops: false,
    };

    #[inline]
    pub(super) fn stick(&self, tick: u32) -> f32 {
        let [from, until, back] = self.steer_ticks;
        self.direction * (f32::from((from..until).contains(&tick)) - f32::from(tick >= back))
    }

    fn steered(self, from: u32, until: u32) -> Self {
        Self { steer_ticks: [from, until, Self::NEVER], ..self }
    }
}

impl Trial<'_> {
    /// Calls `attempt` with each place to start from and each move. The ends of a platform get the most.
    pub(super) fn for_moves(&self, platform: Platform, mut attempt: impl FnMut(IVec2, &Move)) {
        let (tuning, rise_ticks) = (&self.jumper.tuning, self.rise_ticks());
        let jump = Move { n_presses: 1, ticks_between_presses: rise_ticks, ..Move::STILL };
        let jumps = [
            Some(jump),
            (tuning.n_air_jumps > 0).then(|| Move { n_presses: 1 + tuning.n_air_jumps.min(MAX_AIR_JUMPS), ..jump }),
        ];
        let jumps = jumps.into_iter().flatten().filter(|_| self.jumper.jump_px_s > 0.0);
        for place in (0..platform.n_cells).map(|x| platform.first + IVec2::X * x) {
            if tuning.drop_ticks > 0 && self.is_on_one_way(place) {
                attempt(place, &Move { drops: true, ..jump });
            }
            for jump in jumps.clone() {
                attempt(place, &jump);
                for direction in [-1.0, 1.0] {
                    for from in [0, jump.n_presses * rise_ticks - rise_ticks / 2] {
                        attempt(place, &Move { direction, ..jump }.steered(from, Move::NEVER));
                    }
                }
            }
        }

        let stops = |from: u32, n_ticks: u32| {
            let stride = self.ticks_per_cell().max(n_ticks / MAX_STOPS) as usize;
            (from + 1..from + n_ticks).step_by(stride).chain([Move::NEVER])
        };
        for (side, end) in [(-1, platform.first), (1, platform.first + IVec2::X * (platform.n_cells - 1))] {
            let (direction, start) =
                (side as f32, end - IVec2::X * side * self.run_up_cells().min(platform.n_cells - 1));
            for jump in jumps.clone() {
                for from in [0, jump.n_presses * rise_ticks - rise_ticks / 2] {
                    let until = stops(from, rise_ticks + self.ticks_per_cell());
                    until.for_each(|until| attempt(end, &Move { direction, ..jump }.steered(from, until)));
                }
            }
            let walk = Move { direction, ..Move::STILL }.steered(0, Move::NEVER);
            let Some([last_safe, first_off]) = self.edge_ticks(start, &walk) else { continue };
            for until in stops(first_off, 2 * rise_ticks) {
                attempt(start, &walk.steered(0, until));
            }
            // Over the edge, and back in under it.
            attempt(start, &Move { steer_ticks: [0, first_off + 1, first_off + 1 + self.clear_ticks()], ..walk });
            let hop = (tuning.jump_cut < 1.0).then_some(Move { release_tick: last_safe + rise_ticks / 3, ..jump });
            for jump in jumps.clone().chain(hop) {
                for until in stops(last_safe, (jump.n_presses + 1) * rise_ticks) {
                    attempt(start, &Move { direction, press_tick: last_safe, ..jump }.steered(0, until));
                }
            }
        }
    }
}
