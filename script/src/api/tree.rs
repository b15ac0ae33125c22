//! Parents and children, and removal.

use sente_kernel::nodes::{End, Keep, Life};
use sente_kernel::{NodeId, Nodes, Row, error};

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Attribute, Host, Selection, describe, text};

pub(super) fn install(api: &mut Api) -> Result<()> {
    let get_parent = |host: &mut Host, row| host.wrap_some(host.world.core.nodes.tree.parent(row));
    api.attribute("parent", Attribute { get: Some(get_parent), set: set_parent_attribute });
    api.methods(&[
        ("appendTo", |host, call| move_under(host, call, End::Last)),
        ("prependTo", |host, call| move_under(host, call, End::First)),
        ("append", |host, call| adopt(host, call, End::Last)),
        ("prepend", |host, call| adopt(host, call, End::First)),
        ("detach", |host, call| host.write_each(call, |host, row| reparent(host, row, None, End::Last, Keep::World))),
        ("parent", |host, call| {
            related(host, call, |nodes, row, found| nodes.tree.parent(row).into_iter().for_each(found))
        }),
        ("children", |host, call| related(host, call, |nodes, row, found| nodes.tree.children(row).for_each(found))),
        ("find", |host, call| related(host, call, |nodes, row, found| nodes.tree.subtree(row).skip(1).for_each(found))),
        ("siblings", siblings),
        ("closest", closest),
        ("remove", |host, call| host.remove_all(&Selection::this(call)?).and_then(|_| call.chain())),
    ])
}

/// None for `$.world`, which only means "no parent".
fn parent_row(host: &mut Host, parent: &Value) -> Result<Option<Row>> {
    let world = host.get(&host.registry.dollar.clone(), atom!("world"))?;
    if parent.is_nullish() || parent.is_same(&world) { Ok(None) } else { host.live_target_row(parent).map(Some) }
}

fn keep_of(host: &mut Host, options: &Value) -> Result<Keep> {
    let keep = host.get(options, atom!("keep"))?;
    match keep.as_text().as_deref() {
        Some("local") => Ok(Keep::Local),
        Some("world") => Ok(Keep::World),
        None if keep.is_nullish() => Ok(Keep::World),
        _ => Err(error!(BadArgument, "keep must be 'world' or 'local', not {}", describe(&keep)).into()),
    }
}

fn reparent(host: &mut Host, row: Row, parent: Option<Row>, end: End, keep: Keep) -> Result<()> {
    if keep == Keep::Local {
        host.check_can_follow(row)?;
    }
    let slots = &host.world.core.nodes.slots;
    // Finding the parent, or reading the options, may have run script.
    if let Some(gone) = parent.into_iter().chain([row]).find(|&row| !slots.is_live(row)) {
        return Err(host.stale_error(slots.id(gone)).into());
    }
    host.world.core.nodes.set_parent(row, parent, end, keep)?;
    host.join_layer(row);
    host.world.stage.texts.inherit_font(&mut host.world.core.nodes, row);
    Ok(())
}

fn set_parent_attribute(host: &mut Host, row: Row, parent: &Value) -> Result<()> {
    let parent = parent_row(host, parent)?;
    reparent(host, row, parent, End::Last, Keep::World)
}

/// The nodes keep their order at either end.
fn attach_all(host: &mut Host, ids: &[NodeId], parent: Option<Row>, end: End, keep: Keep) -> Result<()> {
    (0..ids.len()).try_for_each(|index| {
        let id = ids[if end == End::First { ids.len() - 1 - index } else { index }];
        host.world.core.nodes.slots.live_row(id).map_or(Ok(()), |row| reparent(host, row, parent, end, keep))
    })
}

fn move_under(host: &mut Host, call: &Call, end: End) -> Result {
    let (keep, parent) = (keep_of(host, &call[1])?, parent_row(host, &call[0])?);
    attach_all(host, &Selection::this(call)?, parent, end, keep)?;
    host.write_each(call, |_, _| Ok(()))
}

fn adopt(host: &mut Host, call: &Call, end: End) -> Result {
    let (keep, children) = (keep_of(host, &call[1])?, host.selection(&call[0])?);
    if let Some(parent) = host.first(call)? {
        attach_all(host, &children, Some(parent), end, keep)?;
    }
    call.chain()
}

/// The live relatives of every node, once each, narrowed by the selector in the first argument if there is one.
fn related(host: &mut Host, call: &Call, mut visit: impl FnMut(&Nodes, Row, &mut dyn FnMut(Row))) -> Result {
    let all = Selection::this(call)?;
    host.with_list(|host, ids| {
        host.with_set(|host, seen| {
            let nodes = &host.world.core.nodes;
            let mut found =
                |row| ids.extend((nodes.slots.is_live(row) && seen.insert(row)).then(|| nodes.slots.id(row)));
            all.iter().filter_map(|&id| nodes.slots.row(id)).for_each(|row| visit(nodes, row, &mut found));
        });
        if !call[0].is_nullish() {
            host.keep_matches(&text(&call[0], "a selector")?, ids, true)?;
        }
        host.wrap_all(ids)
    })
}

fn siblings(host: &mut Host, call: &Call) -> Result {
    // Two children of one parent name all the others between them, so a third adds nothing.
    host.with_set(|host, once| {
        host.with_set(|host, twice| {
            related(host, call, |nodes, row, found| {
                let parent = nodes.tree.parent(row).filter(|&parent| once.insert(parent) || twice.insert(parent));
                parent
                    .into_iter()
                    .flat_map(|parent| nodes.tree.children(parent))
                    .filter(|&other| other != row)
                    .for_each(found);
            })
        })
    })
}

fn closest(host: &mut Host, call: &Call) -> Result {
    let (all, selector) = (Selection::this(call)?, text(&call[0], "a selector")?);
    host.with_list(|host, found| {
        host.with_set(|host, seen| {
            for &id in all.iter() {
                let mut next = host.world.core.nodes.slots.row(id);
                while let Some(row) = next.filter(|&row| seen.insert(row)) {
                    if host.matches(&selector, row)? {
                        found.push(host.world.core.nodes.slots.id(row));
                        break;
                    }
                    next = host.world.core.nodes.tree.parent(row);
                }
            }
            host.wrap_all(found)
        })
    })
}

impl Host {
    /// Gives how many nodes went, descendants included. Removing a node twice is harmless.
    pub(crate) fn remove_all(&mut self, ids: &[NodeId]) -> Result<usize> {
        ids.iter().try_fold(0, |n_removed, &id| {
            let slots = &self.world.core.nodes.slots;
            let row = slots.row(id).filter(|&row| slots.life(row) != Life::Removed);
            Ok(n_removed + row.map_or(Ok(0), |row| self.remove(row))?)
        })
    }
}
