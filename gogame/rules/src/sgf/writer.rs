//! Writes a game as FF\[4\]. A line without variations is a flat list of nodes, however the file nested it.

use crate::property::push_value;
use crate::{Action, Game, Node, NodeId, Notes, Point, PointSet};

const NODES_PER_LINE: usize = 12;

/// The text is UTF-8, and says so. Joined texts are a collection.
pub fn write(game: &Game) -> String {
    let size = game.size();
    let mut out = String::with_capacity(512 + 7 * game.n_nodes());
    out.push_str(&format!("(;GM[1]FF[4]CA[UTF-8]SZ[{size}]"));
    push_node(&mut out, &game[NodeId::ROOT], size);
    let is_variation =
        |id: NodeId| game[id].parent.is_some_and(|parent| game[parent].first_child != game[parent].last_child);
    for (index, id) in game.walk().skip(1).enumerate() {
        if is_variation(id) {
            out.push_str("\n(");
        } else if index % NODES_PER_LINE == 0 {
            out.push('\n');
        }
        out.push(';');
        push_node(&mut out, &game[id], size);
        if game[id].first_child.is_none() {
            for above in game.ancestry(id).filter(|&above| is_variation(above)) {
                out.push(')');
                if game[above].next_sibling.is_some() {
                    break;
                }
            }
        }
    }
    out + ")\n"
}

#[inline]
fn push_node(out: &mut String, node: &Node, size: u8) {
    if let Some(mv) = node.mv {
        match mv.action {
            Action::Play(point) => {
                out.push(mv.color.letter());
                push_point(out, point);
            }
            Action::Pass => out.extend([mv.color.letter(), '[', ']']),
            // SGF has no such move. Other programs see a node with a private property, and the result.
            Action::Resign => out.push_str(&format!("RESIGN[{}]", mv.color.letter())),
        }
    }
    if let Some(setup) = node.setup() {
        push_lists(out, size, [("AB", setup.black), ("AW", setup.white), ("AE", setup.empty)]);
        out.extend(setup.to_play.map(|color| format!("PL[{}]", color.letter())));
    }
    if let Some(notes) = &node.notes {
        push_notes(out, notes, size);
    }
}

fn push_notes(out: &mut String, Notes { comment, markup, properties }: &Notes, size: u8) {
    out.extend(properties.iter().map(|property| property.source.as_str()));
    let marks = [("TR", markup.triangles), ("SQ", markup.squares), ("CR", markup.circles), ("MA", markup.crosses)];
    push_lists(out, size, marks);
    for (index, label) in markup.labels.iter().filter(|label| label.point.is_on(size)).enumerate() {
        out.push_str(if index == 0 { "LB" } else { "" });
        let [x, y] = letters(label.point);
        push_value(out, &format!("{x}{y}:{}", label.text));
    }
    if !comment.is_empty() {
        out.push('C');
        push_value(out, comment);
    }
}

fn push_lists<const N: usize>(out: &mut String, size: u8, lists: [(&str, PointSet); N]) {
    for (name, points) in lists {
        let points = points & PointSet::board(size);
        out.push_str(if points.is_empty() { "" } else { name });
        points.iter().for_each(|point| push_point(out, point));
    }
}

#[inline]
fn push_point(out: &mut String, point: Point) {
    let [x, y] = letters(point);
    out.extend(['[', x, y, ']']);
}

#[inline]
fn letters(point: Point) -> [char; 2] {
    [point.x, point.y].map(|line| char::from(b'a' + line))
}
