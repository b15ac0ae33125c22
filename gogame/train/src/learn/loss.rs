//! How far a network's answers are from the teacher's.
//!
//! Invariant: every part of the loss is 0 where the two agree.

use std::fmt;
use std::iter::Sum;

use sente_go_rules::PointSet;

use super::layers::Image;
use crate::sample::Sample;

// Beside a weight of 1 for the policy.
const WIN_WEIGHT: f32 = 2.0;
const OWNERSHIP_WEIGHT: f32 = 4.0;
const SCORE_WEIGHT: f32 = 0.5;
/// The unit of a network's scores.
const SCORE_UNIT_POINTS: f32 = 20.0;
/// Errors of score count by their square up to this many points for each line of the board, and linearly beyond.
const SCORE_KNEE_PER_LINE: f32 = 0.6;

/// The last layers' results, on boards as the network saw them.
pub(super) struct Outputs {
    pub points: Image,
    pub pass: Image,
    pub outcome: Image,
    pub score: Image,
    pub ownership: Image,
}

/// Sums over samples.
#[derive(Clone, Copy, Debug, Default)]
pub struct Figures {
    pub n_samples: f64,
    pub loss: f64,
    /// The Kullback-Leibler divergence, in nats.
    pub policy: f64,
    pub n_same_best: f64,
    // Absolute errors.
    pub win_rate: f64,
    pub lead: f64,
    pub ownership: f64,
}

impl Outputs {
    /// Replaces each output with the gradient of the loss by it.
    pub fn into_gradient(mut self, batch: &[Sample]) -> (Self, Figures) {
        let figures = batch.iter().enumerate().map(|(board, sample)| self.compare(board, sample)).sum();
        (self, figures)
    }

    fn compare(&mut self, board: usize, sample: &Sample) -> Figures {
        let (Sample { features, label }, size) = (sample, sample.features.size);
        let (policy, has_same_best) =
            compare_policy(self.points.board_mut(board), &mut self.pass.values[board], sample);

        let outcome = self.outcome.board_mut(board);
        let (win_loss, win_error) = compare_chance(outcome[0] - outcome[1], label.win_rate);
        outcome.copy_from_slice(&[WIN_WEIGHT * win_error, -WIN_WEIGHT * win_error, 0.0]);

        let (scores, knee) = (self.score.board_mut(board), SCORE_KNEE_PER_LINE * f32::from(size));
        let errors = [scores[0] * SCORE_UNIT_POINTS - label.score, scores[2] * SCORE_UNIT_POINTS - label.lead];
        let slopes = errors.map(|error| (error / knee).clamp(-1.0, 1.0));
        let score_loss: f32 =
            errors.iter().zip(slopes).map(|(error, slope)| slope * (error / knee - slope / 2.0)).sum();
        let [d_score, d_lead] = slopes.map(|slope| SCORE_WEIGHT * slope * SCORE_UNIT_POINTS / knee);
        scores.copy_from_slice(&[d_score, 0.0, d_lead, 0.0]);

        let (owners, mut owner_loss, mut owner_error) = (self.ownership.board_mut(board), 0.0, 0.0);
        let share = 1.0 / owners.len() as f32;
        for point in PointSet::board(size).iter() {
            let owner = &mut owners[features.symmetry.apply(point, size).index(size)];
            let (loss, error) = compare_chance(2.0 * *owner, (1.0 + label.ownership[point.index(size)]) / 2.0);
            *owner = OWNERSHIP_WEIGHT * share * 2.0 * error;
            (owner_loss, owner_error) = (owner_loss + share * loss, owner_error + share * 2.0 * error.abs());
        }
        Figures {
            n_samples: 1.0,
            loss: (policy + WIN_WEIGHT * win_loss + SCORE_WEIGHT * score_loss + OWNERSHIP_WEIGHT * owner_loss).into(),
            policy: policy.into(),
            n_same_best: has_same_best.into(),
            win_rate: win_error.abs().into(),
            lead: errors[1].abs().into(),
            ownership: owner_error.into(),
        }
    }
}

/// Gives the divergence, and whether the teacher likes no move better than the network's best. Logits become gradients.
fn compare_policy(points: &mut [f32], pass: &mut f32, Sample { features, label }: &Sample) -> (f32, bool) {
    let size = features.size;
    let places = || features.playable.iter().map(|point| (features.symmetry.apply(point, size).index(size), point));
    let moves = places().map(|(place, point)| (points[place], label.policy[point.index(size)]));
    let moves: Vec<_> = moves.chain([(*pass, label.pass)]).collect();
    let best = moves.iter().fold(moves[0], |best, &next| if next.0 > best.0 { next } else { best });
    let log_total = best.0 + moves.iter().map(|(logit, _)| (logit - best.0).exp()).sum::<f32>().ln();
    let gradient = |(logit, target): (f32, f32)| (logit - log_total).exp() - target;
    points.fill(0.0);
    places().zip(&moves).for_each(|((place, _), &mv)| points[place] = gradient(mv));
    *pass = gradient((*pass, label.pass));
    let divergence = moves.iter().map(|&(logit, target)| x_ln_x(target) - target * (logit - log_total)).sum();
    (divergence, moves.iter().all(|&(_, target)| target <= best.1))
}

/// Gives the divergence, and the error of the chance, which is also the gradient by the logit.
fn compare_chance(logit: f32, target: f32) -> (f32, f32) {
    let odds = (-logit.abs()).exp();
    let cross_entropy = logit.max(0.0) + (1.0 + odds).ln() - target * logit;
    let chance = if logit > 0.0 { 1.0 } else { odds } / (1.0 + odds);
    (cross_entropy + x_ln_x(target) + x_ln_x(1.0 - target), chance - target)
}

fn x_ln_x(x: f32) -> f32 {
    if x > 0.0 { x * x.ln() } else { 0.0 }
}

impl Sum for Figures {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, next| Self {
            n_samples: sum.n_samples + next.n_samples,
            loss: sum.loss + next.loss,
            policy: sum.policy + next.policy,
            n_same_best: sum.n_same_best + next.n_same_best,
            win_rate: sum.win_rate + next.win_rate,
            lead: sum.lead + next.lead,
            ownership: sum.ownership + next.ownership,
        })
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [loss, policy, same_best, win_rate, lead, ownership] =
            [self.loss, self.policy, 100.0 * self.n_same_best, self.win_rate, self.lead, self.ownership]
                .map(|sum| sum / self.n_samples);
        write!(f, "loss {loss:.3}, policy {policy:.3}, same best move {same_best:.1}%, ")?;
        write!(f, "win rate {win_rate:.3}, lead {lead:.2}, ownership {ownership:.3} ({} positions)", self.n_samples)
    }
}
