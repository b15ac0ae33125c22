//! The calls of `$.world` that are about nodes, whether or not they have bodies.

use sente_kernel::nodes::{End, Keep};
use sente_kernel::{Aabb, NodeId, Nodes, Row, Vec2};

use super::tag_name;
use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Host, PERSISTENT_CLASS, coordinate, text, unbounded};

const BOUND_CLASS: &str = "world-bound";

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.functions("world", &[("count", count), ("query", query), ("remove", remove), ("clear", clear)])?;
    api.internal(&[("tagName", |_, call| Value::string(tag_name(&text(&call[0], "the tag")?)?))])
}

fn count(host: &mut Host, call: &Call) -> Result {
    let mut count = |selector: &str| host.with_matches(selector, |_, ids| Ok(ids.len()));
    Ok(match call[0].is_nullish() {
        true => count(".world-bound").map(|n_bounds| host.world.core.nodes.slots.n_live() - n_bounds)?,
        false => count(&text(&call[0], "a selector")?)?,
    }
    .into())
}

fn ids_where(nodes: &Nodes, test: impl Fn(Row) -> bool) -> impl Iterator<Item = NodeId> {
    nodes.slots.live().filter(move |&row| test(row)).map(|row| nodes.slots.id(row))
}

fn query(host: &mut Host, call: &Call) -> Result {
    let center = Vec2::new(coordinate(&call[0], "x")?, coordinate(&call[1], "y")?);
    let radius = if call[2].is_nullish() { 0.0 } else { unbounded(&call[2], "the radius")?.clamp(0.0, 1e12) as f32 };
    host.with_list(|host, found| {
        let is_narrowed =
            host.find_near(Aabb::around(center, Vec2::splat(radius)), host.world.core.nodes.slots.n_live(), found);
        let nodes = &host.world.core.nodes;
        let is_near = |row| nodes.bounds(row).distance_squared(center) <= radius * radius;
        if is_narrowed {
            found.retain(|id| is_near(id.row))
        } else {
            found.extend(ids_where(nodes, is_near))
        }
        host.wrap_all(found)
    })
}

fn remove(host: &mut Host, call: &Call) -> Result {
    let selection = host.selection(&call[0])?;
    Ok(host.remove_all(&selection)?.into())
}

fn clear(host: &mut Host, _: &Call) -> Result {
    let is_bound = |host: &Host, row| host.world.core.nodes.names.has_class(row, BOUND_CLASS);
    Ok(clear_nodes(host, is_bound)?.into())
}

/// Removes every node but those that are persistent or spared, and what is under them. Gives how many went.
pub(super) fn clear_nodes(host: &mut Host, is_spared: fn(&Host, Row) -> bool) -> Result<usize> {
    let nodes = &host.world.core.nodes;
    let is_marked = |row| nodes.names.has_class(row, PERSISTENT_CLASS) || is_spared(host, row);
    let (kept, doomed): (Vec<_>, Vec<_>) =
        ids_where(nodes, |_| true).partition(|id| is_marked(id.row) || nodes.tree.ancestors(id.row).any(is_marked));
    let is_under_doomed =
        |id: &&NodeId| nodes.tree.parent(id.row).is_some() && !nodes.tree.ancestors(id.row).any(is_marked);
    let orphans: Vec<Row> = kept.iter().filter(is_under_doomed).map(|id| id.row).collect();
    for row in orphans {
        host.world.core.nodes.set_parent(row, None, End::Last, Keep::World)?;
    }
    host.remove_all(&doomed)
}
