//! A network's answer, and the last small layers that lead to it.
//!
//! Invariant: every figure is finite and within its range, whatever the weights.

use sente_go_rules::{Action, PointSet};

use super::features::SCORE_UNIT_POINTS;
use super::model::MAX_CHANNELS;
use super::{Features, MAX_POINTS, PolicyHead, ValueHead};

/// From the view of the side to play. Arrays are by rows from the top left, and use their first `size * size` places.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// With `pass`, these add up to 1. They are 0 where a move is not playable.
    pub policy: [f32; MAX_POINTS],
    pub pass: f32,
    /// From 0 to 1.
    pub win_rate: f32,
    /// The expected result in points, after komi.
    pub score: f32,
    /// The change of komi that would make the game even.
    pub lead: f32,
    /// From -1 to 1.
    pub ownership: [f32; MAX_POINTS],
}

/// The last layers' results for each point, on the board as the network saw it.
pub(super) struct PointLogits {
    pub policy: [f32; MAX_POINTS],
    pub ownership: [f32; MAX_POINTS],
}

/// Three figures for each channel, one kind after another.
pub(super) struct Pooled([f32; 3 * MAX_CHANNELS]);

impl Pooled {
    pub fn with_maxima(sums: &[f32], maxima: &[f32], size: u8) -> Self {
        let mut pooled = Self::of_means(sums, size);
        pooled.0[2 * sums.len()..][..sums.len()].copy_from_slice(maxima);
        pooled
    }

    pub fn of_means(sums: &[f32], size: u8) -> Self {
        let (size, mut pooled) = (f32::from(size), [0.0; 3 * MAX_CHANNELS]);
        let largeness = (size - 14.0) * 0.1;
        for (kind, factor) in [1.0, largeness, largeness * largeness - 0.1].into_iter().enumerate() {
            let means = sums.iter().map(|sum| sum / (size * size) * factor);
            pooled[kind * sums.len()..].iter_mut().zip(means).for_each(|(place, mean)| *place = mean);
        }
        Self(pooled)
    }

    pub fn values(&self) -> &[f32] {
        &self.0
    }
}

impl PointLogits {
    pub const ZERO: Self = Self { policy: [0.0; MAX_POINTS], ownership: [0.0; MAX_POINTS] };
}

fn bounded(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(-1e3, 1e3) }
}

impl Evaluation {
    pub(super) fn new(
        features: &Features,
        points: &PointLogits,
        (policy, policy_pooled): (&PolicyHead, &Pooled),
        (value, value_pooled): (&ValueHead, &Pooled),
    ) -> Self {
        let (mut pass, mut hidden, mut outcome, mut score) = ([0.0], [0.0; MAX_CHANNELS], [0.0; 3], [0.0; 4]);
        policy.pass.add_product(0, policy_pooled.values(), &mut pass);
        value.hidden.add_product(0, value_pooled.values(), &mut hidden);
        hidden.iter_mut().zip(&value.hidden_bias).for_each(|(sum, bias)| *sum = (*sum + bias).max(0.0));
        outcome.copy_from_slice(&value.outcome_bias);
        value.outcome.add_product(0, &hidden, &mut outcome);
        score.copy_from_slice(&value.score_bias);
        value.score.add_product(0, &hidden, &mut score);
        let mut evaluation = Self {
            policy: [0.0; MAX_POINTS],
            pass: 0.0,
            // Under superko every game has a result, so the third logit means nothing.
            win_rate: 1.0 / (1.0 + libm::expf(bounded(outcome[1] - outcome[0]))),
            score: bounded(score[0] * SCORE_UNIT_POINTS),
            lead: bounded(score[2] * SCORE_UNIT_POINTS),
            ownership: [0.0; MAX_POINTS],
        };
        evaluation.read_points(features, points, bounded(pass[0]));
        evaluation
    }

    fn read_points(&mut self, &Features { size, playable, symmetry, .. }: &Features, points: &PointLogits, pass: f32) {
        let at = |logits: &[f32], point| bounded(logits[symmetry.apply(point, size).index(size)]);
        let highest = playable.iter().map(|point| at(&points.policy, point)).fold(pass, f32::max);
        for point in playable.iter() {
            self.policy[point.index(size)] = libm::expf(at(&points.policy, point) - highest);
        }
        let (policy, pass) = (&mut self.policy[..usize::from(size).pow(2)], libm::expf(pass - highest));
        let total = pass + policy.iter().sum::<f32>();
        policy.iter_mut().for_each(|share| *share /= total);
        self.pass = pass / total;
        for point in PointSet::board(size).iter() {
            self.ownership[point.index(size)] = 1.0 - 2.0 / (1.0 + libm::expf(2.0 * at(&points.ownership, point)));
        }
    }

    /// The policy's share for a move on a board of `size`.
    pub fn prior(&self, action: Action, size: u8) -> f32 {
        match action {
            Action::Play(point) => self.policy[point.index(size)],
            Action::Pass => self.pass,
            Action::Resign => 0.0,
        }
    }
}
