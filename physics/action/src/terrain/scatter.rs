//! Weighted picks that keep their distance.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{I64Vec2, Vec2};
use rustc_hash::FxHashMap;
use sente_kernel::random::Rng;
use smallvec::SmallVec;

/// Picks up to `count` of the points and gives their indices. Each pick is by weight among the points that are at least
/// `radius` from all earlier picks and from all of `taken`.
pub fn scatter(points: &[(Vec2, f64)], taken: &[Vec2], radius: f32, count: usize, mut rng: Rng) -> Vec<usize> {
    // Efraimidis and Spirakis: exponential times, shorter for the heavier, give the order of weighted draws.
    let time = |weight: f64| (-libm::log(1.0 - rng.unit()) / weight).abs().to_bits();
    let weighted = points.iter().enumerate().filter(|(_, (_, weight))| *weight > 0.0);
    let times = weighted.clone().map(|(_, &(_, weight))| weight).map(time);
    let mut order: BinaryHeap<_> = times.zip(weighted.map(|(index, _)| index)).map(Reverse).collect();

    let bucket = |point: Vec2| (point / radius.max(1e-3)).floor().as_i64vec2();
    let mut buckets = FxHashMap::<I64Vec2, SmallVec<[Vec2; 4]>>::default();
    taken.iter().for_each(|&point| buckets.entry(bucket(point)).or_default().push(point));
    let mut picks = Vec::new();
    while let Some(Reverse((_, index))) = order.pop().filter(|_| picks.len() < count) {
        let (point, _) = points[index];
        let around = (0..9).filter_map(|at| buckets.get(&(bucket(point) + I64Vec2::new(at % 3 - 1, at / 3 - 1))));
        if radius <= 0.0 {
            picks.push(index);
        } else if around.flatten().all(|other| other.distance_squared(point) >= radius * radius) {
            picks.push(index);
            buckets.entry(bucket(point)).or_default().push(point);
        }
    }
    picks
}
