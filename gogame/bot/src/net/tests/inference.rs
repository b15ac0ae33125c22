use std::sync::Arc;

use sente_go_rules::{PointSet, Scoring};

use super::{random_board, small_model};
use crate::net::{Evaluation, Evaluator, Features, Model, Network, Symmetry};

fn features(size: u8, seed: u32) -> Features {
    let board = random_board(size, usize::from(size).pow(2) / 2, seed);
    Features { symmetry: Symmetry(size + seed as u8), ..Features::new(&board, 7.5, Scoring::Area) }
}

fn network(model: &Model) -> Arc<Network> {
    Arc::new(Network::new(model.clone()).unwrap())
}

fn assert_close(fast: &Evaluation, exact: &Evaluation) {
    let gap = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).collect::<Vec<_>>();
    assert!(gap(&fast.policy, &exact.policy).iter().sum::<f32>() + (fast.pass - exact.pass).abs() < 0.01);
    assert!(gap(&fast.ownership, &exact.ownership).iter().all(|&gap| gap < 0.02));
    assert!((fast.win_rate - exact.win_rate).abs() < 0.002);
    assert!((fast.lead - exact.lead).abs() < 0.1 && (fast.score - exact.score).abs() < 0.1);
}

#[test]
fn the_fast_path_follows_the_reference_on_every_size() {
    let model = small_model(1);
    let mut evaluator = Evaluator::new(network(&model));
    for size in (2..=19).chain([9, 2]) {
        let batch = [features(size, 1)];
        assert_close(&evaluator.evaluate(&batch)[0], &model.evaluate(&batch[0]));
    }
}

#[test]
fn sums_do_not_overflow_when_all_weights_and_inputs_agree() {
    let mut model = small_model(2);
    model.blocks[0].conv_in.weights.fill(1.0 / 288.0);
    model.blocks[0].norm_in.scale.fill(0.0);
    model.blocks[0].norm_in.bias.fill(1.0);
    for batch in [[features(9, 1)], [features(19, 1)]] {
        assert_close(&Evaluator::new(network(&model)).evaluate(&batch)[0], &model.evaluate(&batch[0]));
    }
}

#[test]
fn neither_the_instruction_set_nor_the_batch_changes_a_bit() {
    let (network, best) = (network(&small_model(3)), sente_jobs::simd::level());

    for size in [3, 9, 13, 19] {
        let batch = [1, 2, 3].map(|seed| features(size, seed));
        let together = Evaluator::with_level(network.clone(), best).evaluate(&batch).to_vec();
        for level in sente_jobs::simd::all_levels() {
            let mut evaluator = Evaluator::with_level(network.clone(), level);
            assert!(batch.chunks(1).zip(together.chunks(1)).all(|(one, seen)| evaluator.evaluate(one) == seen));
        }
    }
}

#[test]
fn a_symmetry_is_the_same_as_turning_the_board() {
    let (model, plain) = (small_model(4), Features { symmetry: Symmetry(0), ..features(7, 1) });
    for symmetry in (0..8).map(Symmetry) {
        let turn = |points: PointSet| points.iter().map(|point| symmetry.apply(point, 7)).collect();
        let turned = Features { planes: plain.planes.map(turn), playable: turn(plain.playable), ..plain.clone() };
        let (asked, turned) = (model.evaluate(&Features { symmetry, ..plain.clone() }), model.evaluate(&turned));
        for point in PointSet::board(7).iter() {
            assert_eq!(asked.ownership[point.index(7)], turned.ownership[symmetry.apply(point, 7).index(7)]);
        }
    }
}
