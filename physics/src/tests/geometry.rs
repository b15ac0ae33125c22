//! The closed-form tests, against parry's iterative ones.

use glam::{Vec2, vec2};
use parry2d::math::Pose;
use parry2d::query::{self, Ray, ShapeCastOptions};
use parry2d::shape::SharedShape;
use sente_kernel::random::Rng;
use sente_kernel::{Code, Rotation};

use super::{between, within};
use crate::geometry::{Form, Placed, Shape, Sweep, convex_hull};

struct Sample {
    form: Form,
    pos: Vec2,
    peer: SharedShape,
    pose: Pose,
}

fn sample(rng: &mut Rng) -> Sample {
    let (pos, size) = (within(rng, -40.0, 40.0), within(rng, 2.0, 50.0));
    let angle = if rng.below(2) == 0 { 0.0 } else { between(rng, -3.0, 3.0) };
    let (radius, end) = (size.min_element() / 2.0, (size - size.min_element()) / 2.0);
    let points = convex_hull(&[(); 6].map(|()| within(rng, -25.0, 25.0))).unwrap();
    let (shape, peer) = match rng.below(4) {
        0 => (Shape::Box, SharedShape::cuboid(size.x / 2.0, size.y / 2.0)),
        1 => (Shape::Circle, SharedShape::ball(radius)),
        2 if end.length() > 0.1 => (Shape::Capsule { radius: None }, SharedShape::capsule(-end, end, radius)),
        _ => (Shape::polygon(&points).unwrap(), SharedShape::convex_hull(&points).unwrap()),
    };
    Sample { form: Form::new(&shape, size, Rotation::from_angle(angle)), pos, peer, pose: Pose::new(pos, angle) }
}

/// Parry finds no contact for some shapes that touch exactly.
fn peer_gap(a: &Sample, offset: Vec2, b: &Sample) -> f32 {
    query::contact(&a.pose.append_translation(offset), &*a.peer, &b.pose, &*b.peer, 1e4)
        .unwrap()
        .map_or(0.0, |contact| contact.dist)
}

#[test]
fn gaps_and_areas_agree_with_parry() {
    let rng = &mut Rng::new(1);
    let mut n_overlaps = 0;
    for _ in 0..5000 {
        let (a, b) = (sample(rng), sample(rng));
        let (ours, theirs) = (a.form.at(a.pos).gap(&b.form.at(b.pos)), peer_gap(&a, Vec2::ZERO, &b));
        assert!((a.form.area() / a.peer.mass_properties(1.0).mass() - 1.0).abs() < 1e-3);
        if theirs < -0.1 {
            n_overlaps += 1;
            assert!(ours.px < 0.0 && ours.px > theirs - 0.1, "{ours:?} against {theirs}");
            assert!(peer_gap(&a, ours.normal * (0.5 - ours.px), &b) > 0.4, "the normal does not lead out");
        } else {
            assert!(ours.px <= theirs + 0.1 && (ours.px > 0.0 || theirs < 0.1), "{ours:?} against {theirs}");
        }
    }
    assert!(n_overlaps > 500);
}

#[test]
fn sweeps_agree_with_parry() {
    let rng = &mut Rng::new(2);
    let mut n_hits = 0;
    for _ in 0..10_000 {
        let (a, b, delta) = (sample(rng), sample(rng), within(rng, -90.0, 90.0));
        let (shape, other) = (a.form.at(a.pos), b.form.at(b.pos));
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let theirs = query::cast_shapes(&a.pose, delta, &*a.peer, &b.pose, Vec2::ZERO, &*b.peer, options).unwrap();
        match shape.sweep(delta, &other, 0.01) {
            Sweep::Inside => assert!(peer_gap(&a, Vec2::ZERO, &b) < 0.05),
            Sweep::Miss => {
                let after = |hit: query::ShapeCastHit| peer_gap(&a, delta * (hit.time_of_impact + 0.02).min(1.0), &b);
                assert!(theirs.is_none_or(|hit| after(hit) > -0.05), "missed {theirs:?}");
            }
            Sweep::Hit(toi) => {
                n_hits += 1;
                assert!(peer_gap(&a, delta * toi.t, &b).abs() < 0.1, "{toi:?} against {theirs:?}");
                assert!(toi.normal.is_normalized() && toi.normal.dot(delta) < 0.0);
                assert!(peer_gap(&a, delta * toi.t + toi.normal, &b) > 0.85, "{toi:?} is not the normal");
                let point = Placed::point(shape.moved(delta * toi.t).contact_point(&other, toi.normal));
                assert!(point.gap(&other).px.abs() < 0.1 && point.gap(&shape.moved(delta * toi.t)).px.abs() < 0.1);
            }
        }
    }
    assert!(n_hits > 1000);
}

#[test]
fn rays_agree_with_parry() {
    let rng = &mut Rng::new(3);
    let mut n_hits = 0;
    for _ in 0..10_000 {
        let (target, from, delta) = (sample(rng), within(rng, -50.0, 50.0), within(rng, -120.0, 120.0));
        let theirs = target.peer.cast_ray(&target.pose, &Ray::new(from, delta), 1.0, true);
        match (Placed::point(from).sweep(delta, &target.form.at(target.pos), 0.0), theirs) {
            (Sweep::Miss, None) | (Sweep::Inside, Some(0.0)) => {}
            (Sweep::Hit(toi), Some(t)) if (toi.t - t).abs() * delta.length() < 0.1 => n_hits += 1,
            (ours, _) => panic!("{ours:?} against {theirs:?}"),
        }
    }
    assert!(n_hits > 500);
}

#[test]
fn bad_polygons_are_refused() {
    let dented = [vec2(0.0, 0.0), vec2(5.0, 3.0), vec2(10.0, 0.0), vec2(5.0, 10.0)];
    let crossed = [vec2(0.0, 0.0), vec2(10.0, 10.0), vec2(10.0, 0.0), vec2(0.0, 10.0)];
    let nine: Vec<Vec2> = (0..9).map(|step| Vec2::from_angle(step as f32 * 0.6) * 9.0).collect();
    for points in
        [&dented[..], &crossed, &nine, &dented[..2], &[], &[Vec2::ONE; 3], &[Vec2::ZERO, Vec2::X, Vec2::X * 2.0]]
    {
        assert_eq!(Shape::polygon(points).unwrap_err().code, Code::BadShape, "{points:?}");
    }
    // Repeated and collinear corners, at any scale, are either taken or refused.
    let rng = &mut Rng::new(4);
    let mut n_taken = 0;
    for _ in 0..20_000 {
        let scale = [1e-4, 0.01, 1.0, 1e4, 2e8][rng.below(5)];
        let points: Vec<Vec2> = (0..3 + rng.below(6)).map(|_| within(rng, -2.0, 2.0).round() * scale).collect();
        if let Ok(shape) = Shape::polygon(&points) {
            n_taken += 1;
            assert!(Form::new(&shape, Vec2::ONE, Rotation::IDENTITY).area() > 0.0, "{points:?}");
        }
    }
    assert!(n_taken > 1000);
}
