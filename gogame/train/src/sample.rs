//! A position with a teacher's answer, and its bytes on disk.
//!
//! Invariant: the records of one board size have one length, and the features come back exactly.

use sente_go_bot::net::{Evaluation, Features, N_GLOBALS, N_PLANES, Symmetry};
use sente_go_rules::{Point, PointSet};

/// A policy share is stored as its negative logarithm in these steps, so it is within about 3%.
const STEPS_PER_NAT: f32 = 16.0;

pub struct Sample {
    pub features: Features,
    pub label: Evaluation,
}

fn n_points(size: u8) -> usize {
    usize::from(size).pow(2)
}

impl Sample {
    pub fn n_bytes(size: u8) -> usize {
        4 * (N_GLOBALS + 3) + (N_PLANES + 1) * n_points(size).div_ceil(8) + 2 * n_points(size) + 1
    }

    pub fn write(&self, bytes: &mut Vec<u8>) {
        let (Self { features, label }, size) = (self, self.features.size);
        let floats = features.globals.into_iter().chain([label.win_rate, label.score, label.lead]);
        bytes.extend(floats.flat_map(f32::to_le_bytes));
        for set in features.planes.iter().chain([&features.playable]) {
            let start = bytes.len();
            bytes.resize(start + n_points(size).div_ceil(8), 0);
            set.iter().map(|point| point.index(size)).for_each(|index| bytes[start + index / 8] |= 1 << (index % 8));
        }
        let shares = label.policy[..n_points(size)].iter().chain([&label.pass]);
        bytes.extend(shares.map(|share| (-share.ln() * STEPS_PER_NAT).round() as u8));
        bytes.extend(label.ownership[..n_points(size)].iter().map(|owner| (owner * 127.0).round() as i8 as u8));
    }

    /// `bytes` is one whole record.
    pub fn read(bytes: &[u8], size: u8) -> Self {
        let (n_points, (floats, bytes)) = (n_points(size), bytes.split_at(4 * (N_GLOBALS + 3)));
        let (sets, bytes) = bytes.split_at((N_PLANES + 1) * n_points.div_ceil(8));
        let (shares, owners) = bytes.split_at(n_points + 1);
        let float = |index: usize| f32::from_le_bytes(floats.as_chunks().0[index]);
        let set = |index: usize| read_set(&sets[index * n_points.div_ceil(8)..][..n_points.div_ceil(8)], size);
        let features = Features {
            size,
            planes: std::array::from_fn(set),
            globals: std::array::from_fn(float),
            playable: set(N_PLANES),
            symmetry: Symmetry::default(),
        };
        let share = |index: usize| (-f32::from(shares[index]) / STEPS_PER_NAT).exp();
        let [win_rate, score, lead] = [0, 1, 2].map(|index| float(N_GLOBALS + index));
        let mut label =
            Evaluation { policy: [0.0; _], pass: share(n_points), win_rate, score, lead, ownership: [0.0; _] };
        features.playable.iter().map(|point| point.index(size)).for_each(|index| label.policy[index] = share(index));
        let total = label.pass + label.policy.iter().sum::<f32>();
        label.policy.iter_mut().chain([&mut label.pass]).for_each(|share| *share /= total);
        label.ownership.iter_mut().zip(owners).for_each(|(owner, &byte)| *owner = f32::from(byte as i8) / 127.0);
        Self { features, label }
    }
}

fn read_set(bytes: &[u8], size: u8) -> PointSet {
    let bytes = bytes.iter().enumerate().filter(|(_, byte)| **byte != 0);
    let indices =
        bytes.flat_map(|(at, byte)| (0..8).filter(move |bit| byte >> bit & 1 != 0).map(move |bit| at * 8 + bit));
    indices.filter(|&index| index < n_points(size)).map(|index| Point::from_index(index, size)).collect()
}
