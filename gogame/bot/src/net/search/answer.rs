//! Reads a tree: the moves in order of merit, their lines, and the move to make.

use sente_go_rules::Action;

use super::ending;
use super::guide::Guide;
use super::node::{Edge, Node, Utility};
use super::pipeline::Pipeline;
use super::tree::Tree;
use crate::{Candidate, Detail, Report, Request};

const MAX_VARIATION: usize = 30;
/// A move may win on its worth once it has this share of the most visited move's visits.
const MIN_VISIT_SHARE: f32 = 0.15;
/// How many standard errors come off a move's worth. Visits are far from independent, hence so many.
const CAUTION: f32 = 4.0;

pub(super) fn report(pipeline: &Pipeline, request: &Request, detail: Detail) -> Report {
    let (tree, root) = (&pipeline.tree, pipeline.tree.root());
    let mut moves: Vec<_> = tree.children(root).collect();
    moves.sort_by_key(|(_, child)| std::cmp::Reverse(child.n_visits));
    if let Some(best) = surest(&moves, pipeline.utility()) {
        moves[..=best].rotate_right(1);
    }
    if let Some(last) = last_move(&moves, &tree.guide) {
        moves[..=last].rotate_right(1);
    }
    let action = match moves.first() {
        Some((edge, best)) if edge.action != Action::Pass && ending::should_resign(request, best) => Action::Resign,
        Some((edge, _)) => edge.action,
        None => tree.guide.first_guess(root),
    };
    let candidate = |&(edge, child): &(&Edge, &Node)| Candidate {
        action: edge.action,
        visits: child.n_visits,
        win_rate: child.mean.flipped().win_rate(),
        variation: variation(tree, edge, child),
        prior: Some(edge.prior),
        score_lead: Some(child.mean.flipped().lead),
    };
    Report {
        action,
        candidates: moves.iter().take(detail.max_candidates).map(candidate).collect(),
        n_simulations: pipeline.n_simulations,
        ownership: detail.ownership.then(|| tree.ownership().take(usize::from(request.board.size()).pow(2)).collect()),
    }
}

/// The pass when it is time for one, or the capture that must come before it. The best move is first.
fn last_move(moves: &[(&Edge, &Node)], guide: &Guide) -> Option<usize> {
    let place = |action| moves.iter().position(|(edge, _)| edge.action == action);
    let (pass, value) = (place(Action::Pass)?, |index: usize| moves[index].1.mean.flipped());
    if !guide.may_pass {
        return (0..moves.len()).find(|&index| index != pass);
    }
    if pass > 0 && !guide.prefers_pass(value(pass), value(0)) {
        return None;
    }
    let cleaning = guide.cleaning.iter().filter_map(|&point| place(Action::Play(point)));
    let free: Vec<usize> = cleaning.filter(|&index| ending::is_free(value(index), value(pass))).collect();
    let Some(best) = free.iter().map(|&index| value(index)).max_by(|a, b| a.outcome.total_cmp(&b.outcome)) else {
        return Some(pass);
    };
    // Of the equally good ones, the first is the quickest.
    free.into_iter().find(|&index| guide.is_ending(value(index), best))
}

/// Among the well-visited moves, the one whose worth is highest at a cautious estimate. The most visited come first.
fn surest(moves: &[(&Edge, &Node)], utility: Utility) -> Option<usize> {
    let min_visits = (MIN_VISIT_SHARE * moves.first()?.1.n_visits as f32).max(4.0);
    let bound = |child: &Node| {
        let n_visits = child.n_visits as f32;
        utility.of(child.mean.flipped()) - CAUTION * ((child.mean.variance() + 0.5 / n_visits) / n_visits).sqrt()
    };
    let bounds =
        moves.iter().take_while(|(_, child)| child.n_visits as f32 >= min_visits).map(|(_, child)| bound(child));
    bounds.enumerate().min_by(|a, b| b.1.total_cmp(&a.1)).map(|(index, _)| index)
}

fn variation(tree: &Tree, edge: &Edge, child: &Node) -> Vec<Action> {
    let line = std::iter::successors(Some((edge, child)), |(_, node)| {
        tree.children(node).min_by_key(|(_, child)| std::cmp::Reverse(child.n_visits))
    });
    line.take(MAX_VARIATION).map(|(edge, _)| edge.action).collect()
}
