//! Seeded property tests of the kernel's geometry and parsers.

use glam::{Affine2, Vec2};
use sente_jobs::Jobs;
use sente_kernel::geometry::widen;
use sente_kernel::nodes::{Blueprint, End, Figure, Keep, Motion, Stats};
use sente_kernel::random::Rng;
use sente_kernel::{Code, Color, Nodes, Rotation, Row};

fn spawn(nodes: &mut Nodes) -> Row {
    let tag = nodes.names.symbols.intern("rect").unwrap();
    nodes
        .spawn(&Blueprint { tag, figure: Figure::Box, size: Vec2::ONE, color: Color::WHITE, stats: Stats::default() })
        .unwrap()
}

fn point(rng: &mut Rng) -> Vec2 {
    Vec2::new(rng.range(-50.0, 50.0) as f32, rng.range(-50.0, 50.0) as f32)
}

/// Mirrored at random, and even, so that matrices compose with no shear.
fn scale(rng: &mut Rng) -> Vec2 {
    Vec2::new([1.0, -1.0][rng.below(2)], [1.0, -1.0][rng.below(2)]) * rng.range(0.8, 1.25) as f32
}

/// The same composition with plain matrices.
fn matrix(nodes: &Nodes, row: Row) -> Affine2 {
    let follows = nodes.transforms.follows(row);
    let pose = if follows { nodes.transforms.local_pose(&nodes.tree, row) } else { nodes.transforms.stored_pose(row) };
    let parent = nodes.tree.parent(row).filter(|_| follows).map_or(Affine2::IDENTITY, |parent| matrix(nodes, parent));
    parent * Affine2::from_scale_angle_translation(pose.scale, pose.angle, pose.pos)
}

fn edit_at_random(nodes: &mut Nodes, rng: &mut Rng) {
    let live: Vec<Row> = nodes.slots.live().collect();
    if live.len() < 40 {
        spawn(nodes);
        return;
    }
    let (row, other, angle) = (live[rng.below(live.len())], live[rng.below(live.len())], rng.range(-7.0, 7.0) as f32);
    match rng.below(20) {
        0 => nodes.remove(row),
        1 => nodes.transforms.set_follows(&nodes.tree, row, false),
        2..=4 => nodes.set_pos(row, point(rng), Motion::Glide),
        5..=6 => nodes.transforms.set_angle(&nodes.tree, row, angle, Motion::Teleport),
        7..=8 => nodes.transforms.set_scale(&nodes.tree, row, scale(rng)),
        9 => nodes.set_alpha(row, rng.unit() as f32),
        10..=13 => nodes.transforms.edit_local(&nodes.tree, row, Motion::Glide, |pose| {
            (pose.pos, pose.scale, pose.angle, pose.rotation) =
                (point(rng), scale(rng), angle, Rotation::from_angle(angle));
        }),
        _ => {
            let is_cycle = nodes.tree.subtree(row).any(|below| below == other);
            let (keep, before) = ([Keep::World, Keep::Local][rng.below(2)], nodes.pos(row));
            let result = nodes.set_parent(row, Some(other), [End::First, End::Last][rng.below(2)], keep);
            assert_eq!(result.err().map(|error| error.code), is_cycle.then_some(Code::Cycle));
            assert!(keep == Keep::Local || nodes.pos(row).abs_diff_eq(before, 0.01));
        }
    }
}

#[test]
fn poses_match_matrix_products_on_read_and_after_the_job() {
    let (mut nodes, mut rng) = (Nodes::default(), Rng::new(1));
    for _ in 0..2000 {
        (0..rng.below(8)).for_each(|_| edit_at_random(&mut nodes, &mut rng));
        let on_read: Vec<_> = nodes.slots.live().map(|row| (row, nodes.pose(row))).collect();
        nodes.transforms.propagate(&nodes.tree, &Jobs::serial());
        for (row, pose) in on_read {
            assert_eq!(nodes.transforms.stored_pose(row), pose);
            let probe = point(&mut rng);
            assert!(pose.to_world(probe).abs_diff_eq(matrix(&nodes, row).transform_point2(probe), 0.05));
            assert!((Rotation::from_angle(pose.angle).sin - pose.rotation.sin).abs() < 1e-3);
            let alpha: f32 = nodes.tree.ancestors(row).chain([row]).map(|row| nodes.looks.alpha(row)).product();
            assert!((nodes.looks.drawn_alpha(row) - alpha).abs() < 1e-5);
        }
        if rng.below(3) == 0 {
            nodes.free_removed();
        }
    }
}

#[test]
fn workers_share_a_large_forest_and_report_each_watched_node_once() {
    let (mut nodes, mut rng, jobs) = (Nodes::default(), Rng::new(2), Jobs::new(4).unwrap());
    let rows: Vec<Row> = (0..60_000).map(|_| spawn(&mut nodes)).collect();
    for (index, &row) in rows.iter().enumerate().skip(100) {
        nodes.set_parent(row, Some(rows[rng.below(index)]), End::Last, Keep::World).unwrap();
        nodes.transforms.edit_local(&nodes.tree, row, Motion::Glide, |pose| pose.pos = point(&mut rng));
        nodes.transforms.set_watched(row, index % 100 == 0);
    }
    nodes.transforms.propagate(&nodes.tree, &jobs);
    nodes.transforms.drain_touched(|_, _| ());

    rows[..100].iter().for_each(|&root| nodes.transforms.set_angle(&nodes.tree, root, 1.0, Motion::Glide));
    let on_read: Vec<_> = rows.iter().map(|&row| nodes.pose(row)).collect();
    nodes.transforms.propagate(&nodes.tree, &jobs);
    assert!(rows.iter().map(|&row| nodes.transforms.stored_pose(row)).eq(on_read));
    let mut touched = Vec::new();
    nodes.transforms.drain_touched(|_, row| touched.push(row));
    assert!(touched.iter().eq(rows.iter().step_by(100).skip(1)));
}

#[test]
fn a_freed_row_is_reused_and_its_old_id_finds_nothing() {
    let mut nodes = Nodes::default();
    let row = spawn(&mut nodes);
    let id = nodes.slots.id(row);
    nodes.remove(row);
    assert_eq!((nodes.slots.row(id), nodes.slots.live_row(id)), (Some(row), None));
    nodes.free_removed();
    assert_eq!((spawn(&mut nodes), nodes.slots.row(id), nodes.slots.uid(row)), (row, None, 2));
}

#[test]
fn widening_never_changes_a_value_and_keeps_short_decimals() {
    let mut rng = Rng::new(3);
    for _ in 0..100_000 {
        let any = f32::from_bits(rng.next_u32());
        assert!(!any.is_finite() || widen(any) as f32 == any);
        let typed = (rng.below(2_000_000) as f64 - 1e6) / 100.0;
        assert_eq!(widen(typed as f32), typed);
    }
}

#[test]
fn colours_round_trip_and_junk_is_refused() {
    let mut rng = Rng::new(4);
    for _ in 0..1000 {
        let color = Color::from_packed(rng.next_u32());
        assert_eq!(Color::parse(&color.to_string().to_uppercase()), Some(color));
    }
    for (text, bytes) in
        [("#f80", [255, 136, 0, 255]), (" rgba(1, 2,3, .5) ", [1, 2, 3, 128]), ("Navy", [20, 30, 80, 255])]
    {
        assert_eq!(Color::parse(text), Some(Color(bytes)));
    }
    for junk in
        ["", "#", "#12345", "#ggg", "#яяя", "rgb(1,2)", "rgb(1,2,3,4,5)", "rgb(nan,0,0)", "hsl(1,2,3)", "reddish"]
    {
        assert_eq!(Color::parse(junk), None, "{junk}");
    }
}
