//! Keeps navigators apart. They are sorted into hashed squares once a tick, by counting.

use glam::{IVec2, Vec2};
use sente_kernel::{Nodes, Row, Store};

use super::Navigator;

/// More than these in one square add nothing to the push, so a heap of agents costs no more than a crowd.
const MAX_NEIGHBOURS_PER_SQUARE: usize = 6;
/// A push is weaker than the wish to go on, so no crowd comes to a standstill.
const MAX_PUSH: f32 = 0.9;

#[derive(Default)]
pub(super) struct Crowd {
    square_px: f32,
    /// Where each bucket begins. Their number is a power of two.
    starts: Vec<u32>,
    members: Vec<(Vec2, Row)>,
}

impl Crowd {
    #[inline]
    fn bucket(&self, square: IVec2) -> usize {
        (square.y as usize).wrapping_mul(0x9e37_79b1).wrapping_add(square.x as usize) & (self.starts.len() - 3)
    }

    #[inline]
    fn square(&self, pos: Vec2) -> IVec2 {
        (pos / self.square_px).floor().as_ivec2()
    }

    pub fn gather(&mut self, navigators: &Store<Navigator>, nodes: &Nodes) {
        // With squares twice the radius, four of them hold every neighbour.
        self.square_px = 2.0 * navigators.values().iter().map(|navigator| navigator.avoid_px).fold(0.0, f32::max);
        if self.square_px == 0.0 {
            return;
        }
        self.starts.clear();
        self.starts.resize((2 * navigators.len()).next_power_of_two().max(64) + 2, 0);
        for &row in navigators.rows() {
            let bucket = self.bucket(self.square(nodes.pos(row)));
            self.starts[bucket + 2] += 1;
        }
        (1..self.starts.len()).for_each(|bucket| self.starts[bucket] += self.starts[bucket - 1]);
        self.members.resize(navigators.len(), (Vec2::ZERO, Row(0)));
        for &row in navigators.rows() {
            let bucket = self.bucket(self.square(nodes.pos(row)));
            self.members[self.starts[bucket + 1] as usize] = (nodes.pos(row), row);
            self.starts[bucket + 1] += 1;
        }
    }

    /// Away from the others within the radius, as a share of full speed.
    pub fn push(&self, row: Row, pos: Vec2, radius_px: f32) -> Vec2 {
        let (first, mut push) = (self.square(pos - self.square_px * 0.5), Vec2::ZERO);
        for square in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let bucket = self.bucket(first.wrapping_add(square));
            let members = &self.members[self.starts[bucket] as usize..self.starts[bucket + 1] as usize];
            let stride = members.len().div_ceil(MAX_NEIGHBOURS_PER_SQUARE).max(1);
            for &(other, other_row) in members.iter().skip(row.index() % stride).step_by(stride) {
                if other_row != row && pos.distance_squared(other) < radius_px * radius_px {
                    let (away, apart_px) = (pos - other).normalize_and_length();
                    let away = if apart_px > 0.0 || row < other_row { away } else { -away };
                    // A little of it goes sideways, so that two who meet head on, or walk in file, pass each other.
                    push += (away + away.perp() * 0.3) * (2.0 - 2.0 * apart_px / radius_px);
                }
            }
        }
        push.clamp_length_max(MAX_PUSH)
    }
}
