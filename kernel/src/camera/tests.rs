use super::passage::Passage;
use super::view::Lens;
use super::*;
use crate::random::Rng;

#[test]
fn a_passage_between_random_rooms_stays_in_them_and_never_jumps() {
    let (mut rng, size_px, mut n_open) = (Rng::new(7), Vec2::new(320.0, 180.0), 0);
    let mut between = |min: Vec2, max: Vec2| min + (max - min) * Vec2::new(rng.unit() as f32, rng.unit() as f32);
    for case in 0..2000 {
        let first = Aabb::spanning(Vec2::ZERO, between(Vec2::splat(400.0), Vec2::splat(1200.0)).round());
        let mut corner = between(Vec2::splat(-900.0), first.max).round();
        if case % 3 < 2 {
            corner[case % 3] = first.max[case % 3];
        }
        let last = Aabb::spanning(corner, corner + between(Vec2::splat(400.0), Vec2::splat(1200.0)).round());
        let [from, to] = [first, last].map(|room| {
            let [zoom, angle] = between(Vec2::new(1.0, -1.0), Vec2::new(2.0, 1.0)).to_array();
            let angle = if case % 4 == 0 { angle } else { 0.0 };
            Lens { center: between(room.min, room.max), zoom, angle }.inside(Some(room), size_px)
        });
        let drift = between(Vec2::splat(-4.0), Vec2::splat(4.0));
        let Some(mut passage) = Passage::plan((from, Some(first)), (to, Some(last)), size_px, drift, 200) else {
            continue;
        };
        n_open += 1;
        let mut before = from;
        while passage.step(size_px) {
            let lens = passage.lens(to, size_px);
            let rotation = crate::Rotation::from_angle(lens.angle);
            let view = View { center: lens.center, zoom: lens.zoom, rotation, origin_px: Vec2::ZERO, size_px };
            for at in 0..25 {
                let point = view.to_world(size_px * Vec2::new((at % 5) as f32, (at / 5) as f32) / 4.0);
                assert!(first.distance_squared(point).min(last.distance_squared(point)) < 0.01, "case {case}");
            }
            assert!(lens.center.distance(before.center) < 40.0, "case {case}");
            before = lens;
        }
        assert!(before.center.distance(to.center) < 1.0, "case {case}");
    }
    assert!(n_open > 500);
}
