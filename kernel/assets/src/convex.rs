//! Splits a polygon into few convex parts: ears are clipped, then neighbours merge while they stay convex.

use glam::Vec2;
use sente_kernel::tiles::Outline;

/// Positive where the path `a`, `b`, `c` turns clockwise on screen. In `f64`, so that its sign can be trusted.
fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    (b.as_dvec2() - a.as_dvec2()).perp_dot(c.as_dvec2() - b.as_dvec2())
}

fn corner(ring: &[Vec2], at: usize) -> [Vec2; 3] {
    [ring.len() - 1, 0, 1].map(|step| ring[(at + step) % ring.len()])
}

fn turn_at(ring: &[Vec2], at: usize) -> f64 {
    let [a, b, c] = corner(ring, at);
    turn(a, b, c)
}

fn edges(ring: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// Positive if clockwise on screen.
pub fn area(ring: &[Vec2]) -> f64 {
    edges(ring).map(|(a, b)| turn(ring[0], a, b)).sum::<f64>() / 2.0
}

fn crosses_itself(ring: &[Vec2]) -> bool {
    let parts = |(a, b), (c, d)| turn(a, b, c) * turn(a, b, d) < 0.0;
    edges(ring).enumerate().any(|(n, one)| edges(ring).take(n).any(|other| parts(one, other) && parts(other, one)))
}

fn drop_straight_corners(ring: &mut Vec<Vec2>) {
    while let Some(at) = (0..ring.len()).find(|&at| turn_at(ring, at) == 0.0) {
        ring.remove(at);
    }
}

fn is_ear(ring: &[Vec2], at: usize) -> bool {
    let ear @ [a, b, c] = corner(ring, at);
    let holds = |point| turn(a, b, point) >= 0.0 && turn(b, c, point) >= 0.0 && turn(c, a, point) >= 0.0;
    turn(a, b, c) > 0.0 && !ring.iter().any(|&point| holds(point) && !ear.contains(&point))
}

/// The two as one, if they share an edge and the result is convex.
fn merged(one: &[Vec2], other: &[Vec2]) -> Option<Vec<Vec2>> {
    let shared = |(at, (a, b))| Some((at, edges(other).position(|edge| edge == (b, a))?));
    let (one_at, other_at) = edges(one).enumerate().find_map(shared)?;
    let rest =
        |ring: &[Vec2], at: usize| (1..ring.len()).map(|step| ring[(at + step) % ring.len()]).collect::<Vec<_>>();
    let both = [rest(one, one_at), rest(other, other_at)].concat();
    (0..both.len()).all(|at| turn_at(&both, at) >= 0.0).then_some(both)
}

/// Clockwise parts, whichever way the polygon runs. None if it crosses itself; no parts if it has no area.
pub fn split(mut ring: Vec<Vec2>) -> Option<Vec<Outline>> {
    drop_straight_corners(&mut ring);
    if crosses_itself(&ring) {
        return None;
    }
    if area(&ring) < 0.0 {
        ring.reverse();
    }
    let mut parts: Vec<Vec<Vec2>> = Vec::new();
    let mut at = 0;
    while !ring.is_empty() {
        let mut part = if (0..ring.len()).all(|at| turn_at(&ring, at) > 0.0) {
            std::mem::take(&mut ring)
        } else {
            at = (0..ring.len()).map(|step| (at + step) % ring.len()).find(|&at| is_ear(&ring, at))?;
            let ear = corner(&ring, at).to_vec();
            ring.remove(at);
            drop_straight_corners(&mut ring);
            ear
        };
        parts.retain(|earlier| merged(&part, earlier).map(|both| part = both).is_none());
        parts.push(part);
    }
    parts.iter_mut().for_each(drop_straight_corners);
    Some(parts.into_iter().map(Outline::from_vec).collect())
}
