//! What real files mean but do not say. Each rule leaves its own result alone, so a saved game reads back the same.

use std::iter;

use crate::{Action, Color, Game, Node, NodeId, Scoring};

pub(super) fn finish(mut nodes: Vec<Node>, size: u8) -> Game {
    for index in 0..nodes.len() {
        if let Some(color) = implied_turn(&nodes, index) {
            nodes[index].setup.get_or_insert_default().to_play = Some(color);
        }
    }
    let mut game = Game::from_nodes(size, nodes);
    let programs = game[NodeId::ROOT].notes().property("AP");
    if programs.is_some_and(|programs| programs.values().any(|name| name.starts_with("foxwq")))
        && let Some(komi) = fox_komi(game.komi(), game.info("RU").and_then(|rules| rules.parse().ok()))
    {
        game.set_info("KM", &komi.to_string());
    }
    game
}

/// Few files have `PL`. The turn at the root or after a set-up is that of the next move, or White's after a handicap.
#[inline]
fn implied_turn(nodes: &[Node], index: usize) -> Option<Color> {
    let node = &nodes[index];
    if node.mv.is_some() || node.setup().map_or(index > 0, |setup| setup.to_play.is_some()) {
        return None;
    }
    let child = |node: &Node| node.first_child.map(|id| &nodes[id.0 as usize]);
    let mut line = iter::successors(child(node), |node| child(node)).take_while(|node| node.setup.is_none());
    match (line.find_map(|node| node.mv).filter(|mv| mv.action != Action::Resign), node.setup()) {
        (Some(next), setup) => (setup.is_some() || next.color == Color::White).then_some(next.color),
        (None, setup) => {
            let is_handicap = setup?.black.len() > 1 && setup?.white.is_empty();
            (is_handicap && nodes[0].notes().property("HA").is_some()).then_some(Color::White)
        }
    }
}

/// The Fox server writes komi in hundredths: of a point (650), or under Chinese rules of a stone, worth two (375).
fn fox_komi(written: f32, scoring: Option<Scoring>) -> Option<f32> {
    let is_in_stones = written % 50.0 != 0.0 || (scoring == Some(Scoring::Area) && (100.0..=400.0).contains(&written));
    (written != 0.0 && written % 25.0 == 0.0).then_some(written / if is_in_stones { 50.0 } else { 100.0 })
}
