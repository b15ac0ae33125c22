//! Muon for the matrices between hidden layers, Adam for the rest, and a running average of the weights.
//!
//! Muon steps along the momentum with its singular values made equal, so rare patterns are learnt as fast as common ones.

use sente_go_bot::net::Model;
use sente_jobs::Jobs;

use super::matrix::Matrix;
use super::weights::{Tensor, blend, tensors, zeros_like};

const MOMENTUM: f32 = 0.9;
const SQUARES_MOMENTUM: f32 = 0.99;
const WEIGHT_DECAY: f32 = 0.02;
/// The root mean square of a Muon step at a rate of 1, which is about that of Adam's.
const MUON_SIZE: f32 = 0.2;

/// All that changes in training.
#[derive(Debug, PartialEq)]
pub struct Optimiser {
    pub model: Model,
    pub average: Model,
    pub momentum: Model,
    pub squares: Model,
    pub n_steps: usize,
}

#[derive(Clone, Copy)]
pub struct Rates {
    pub learning: f32,
    /// The share of the newest weights in the average.
    pub averaging: f32,
}

impl Optimiser {
    pub fn new(model: Model) -> Self {
        Self { average: model.clone(), momentum: zeros_like(&model), squares: zeros_like(&model), model, n_steps: 0 }
    }

    pub fn step(&mut self, mut gradient: Model, rates: Rates, jobs: &Jobs) {
        self.n_steps += 1;
        let unbias = |momentum: f32| 1.0 / (1.0 - momentum.powf(self.n_steps as f32));
        let gains = [unbias(MOMENTUM), unbias(SQUARES_MOMENTUM)];
        let moments = tensors(&mut self.momentum).into_iter().zip(tensors(&mut self.squares));
        let mut all: Vec<_> = tensors(&mut self.model).into_iter().zip(tensors(&mut gradient)).zip(moments).collect();
        jobs.for_chunks(&mut all, 1, |_, chunk| {
            let ((weights, step), (momentum, squares)) = &mut chunk[0];
            turn_into_step(step, momentum.values, squares.values, gains);
            let keep = if step.n_out.is_some() { 1.0 - rates.learning * WEIGHT_DECAY } else { 1.0 };
            for (weight, step) in weights.values.iter_mut().zip(&*step.values) {
                *weight = keep * *weight - rates.learning * step;
            }
        });
        blend(&mut self.average, 1.0 - rates.averaging, &mut self.model, rates.averaging);
    }
}

fn turn_into_step(gradient: &mut Tensor, momentum: &mut [f32], squares: &mut [f32], gains: [f32; 2]) {
    // The averages of an unused weight would otherwise decay into subnormal numbers, which are slow.
    let flushed = |value: f32| if value.abs() < 1e-30 { 0.0 } else { value };
    for (value, momentum) in gradient.values.iter().zip(&mut *momentum) {
        *momentum = flushed(MOMENTUM * *momentum + (1.0 - MOMENTUM) * value);
    }
    let by_weight = gradient.values.iter_mut().zip(momentum);
    if let Some(n_out) = gradient.n_out {
        by_weight.for_each(|(value, momentum)| *value = MOMENTUM * *momentum + (1.0 - MOMENTUM) * *value);
        orthogonalise(gradient.values, n_out);
    } else {
        for ((value, momentum), square) in by_weight.zip(squares) {
            *square = flushed(SQUARES_MOMENTUM * *square + (1.0 - SQUARES_MOMENTUM) * *value * *value);
            *value = *momentum * gains[0] / ((*square * gains[1]).sqrt() + 1e-8);
        }
    }
}

/// Five Newton-Schulz steps, with Muon's coefficients. The matrix is long and narrow, so they are made on its small
/// square of column products, and applied to the matrix once.
fn orthogonalise(values: &mut [f32], n: usize) {
    let matrix = Matrix::new(values, n);
    let product = |left: &[f32], right: &[f32]| Matrix::new(left, n).times(Matrix::new(right, n));
    let mut gram = matrix.transposed().times(matrix);
    // This bounds the largest eigenvalue, with room for rounding.
    let bound = 1.02 * gram.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt() as f32 + 1e-20;
    gram.iter_mut().for_each(|value| *value /= bound);
    let mut total = vec![0.0; n * n];
    total.iter_mut().step_by(n + 1).for_each(|value| *value = bound.sqrt().recip());
    for round in 0..5 {
        let mut factor = product(&gram, &gram);
        factor.iter_mut().zip(&gram).for_each(|(square, value)| *square = 2.0315 * *square - 4.775 * value);
        factor.iter_mut().step_by(n + 1).for_each(|value| *value += 3.4445);
        total = product(&total, &factor);
        if round < 4 {
            gram = product(&factor, &product(&gram, &factor));
        }
    }
    let (result, size) = (product(values, &total), MUON_SIZE * ((values.len() / n).max(n) as f32).sqrt());
    values.iter_mut().zip(result).for_each(|(value, result)| *value = size * result);
}
