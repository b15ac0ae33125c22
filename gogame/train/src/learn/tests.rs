use std::sync::Arc;

use sente_go_bot::net::{Evaluator, Model, Network, Shape};
use sente_go_rules::Rng;
use sente_jobs::Jobs;

use super::passes::Pass;
use super::weights::tensors;
use super::*;
use crate::sample::Sample;
use crate::tests::samples;

fn student() -> Model {
    initial(Shape { n_channels: 32, n_pooled: &[16, 0], n_head_channels: 16, n_hidden: 12 }, 5)
}

fn trained(batch: &[Sample], n_steps: usize) -> Optimiser {
    let mut state = Optimiser::new(student());
    for _ in 0..n_steps {
        state.step(gradient(&state.model, batch).0, Rates { learning: 0.003, averaging: 0.5 }, &Jobs::serial());
    }
    state
}

#[test]
fn every_tensor_has_the_gradient_of_finite_differences() {
    // One size fills its tiles, and the other does not.
    for size in [5, 6] {
        let (batch, mut rng) = (samples(size, 3), Rng::new(1));
        let (mut model, mut gradient) = (student(), gradient(&student(), &batch).0);
        for (index, tensor) in tensors(&mut gradient).into_iter().enumerate() {
            let length = tensor.values.iter().map(|value| value * value).sum::<f32>().sqrt();
            assert!(length > 1e-3, "tensor {index} has no gradient");
            // Half along the gradient, so that the slope stands out from rounding, and half anywhere.
            let noise = (tensor.values.len() as f32).sqrt().recip();
            let along = |value: &f32| value / length + noise * (2.0 * rng.unit() as f32 - 1.0);
            let direction: Vec<_> = tensor.values.iter().map(along).collect();
            let start = tensors(&mut model)[index].values.to_vec();
            let mut loss_at = |step: f32| {
                let moved: Vec<_> = start.iter().zip(&direction).map(|(value, way)| value + step * way).collect();
                tensors(&mut model)[index].values.copy_from_slice(&moved);
                measure(&model, &batch).loss
            };
            let (ahead, behind, _) = (loss_at(1e-3), loss_at(-1e-3), loss_at(0.0));
            let measured = ((ahead - behind) / 2e-3) as f32;
            let computed: f32 = tensor.values.iter().zip(&direction).map(|(value, way)| value * way).sum();
            let tolerance = 0.02 * length + 0.003;
            assert!((measured - computed).abs() < tolerance, "size {size}, tensor {index}: {measured} and {computed}");
        }
    }
}

#[test]
fn the_list_of_tensors_leaves_nothing_out() {
    let n_in_file = |model: &Model| model.to_bytes().windows(5).filter(|bytes| bytes == b"@BIN@").count();
    let n_norms = student().to_bytes().windows(5).filter(|bytes| bytes == b"norm ").count();
    // A norm's file also has a mean and a variance.
    assert_eq!(tensors(&mut student()).len(), n_in_file(&student()) - 2 * n_norms);
}

#[test]
fn the_exported_file_gives_the_trainers_outputs() {
    let model = trained(&samples(9, 4), 10).average;
    let exported = Model::read(&model.to_bytes()[..]).unwrap();
    let mut evaluator = Evaluator::new(Arc::new(Network::new(exported.clone()).unwrap()));
    for size in [2, 9, 13, 19] {
        for (is_fast, tolerance) in [(false, 1e-4), (true, 5e-3)] {
            let mut batch = samples(size, 8);
            for Sample { features, label } in &mut batch {
                let features = std::slice::from_ref(features);
                *label =
                    if is_fast { evaluator.evaluate(features)[0].clone() } else { exported.evaluate(&features[0]) };
            }
            let Figures { n_samples, policy, win_rate, lead, ownership, .. } = measure(&model, &batch);
            for error in [policy.abs(), win_rate, lead / 20.0, ownership] {
                assert!(error / n_samples < tolerance, "size {size}: {}", measure(&model, &batch));
            }
            for (scores, sample) in Pass::new(&model, &batch).1.score.values.chunks(4).zip(&batch) {
                assert!((scores[0] - sample.label.score / 20.0).abs() < 4.0 * tolerance as f32);
            }
        }
    }
}

#[test]
fn it_learns_a_few_positions_by_heart() {
    let batch = samples(7, 8);
    let [before, after] = [student(), trained(&batch, 150).average].map(|model| measure(&model, &batch));
    assert!(after.loss < before.loss / 20.0, "from {before} to {after}");
}
