//! Selectors: compiled once, and served from the tag and class indexes.
//!
//! A query starts from the smallest index that its last compound names, and narrows that list from right to left, a
//! whole list at a time. So its cost follows the nodes that could match, and nothing backtracks.

mod filters;
mod parse;
mod scratch;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use sente_kernel::nodes::{Group, Names};
use sente_kernel::{Aabb, NodeId, Nodes, Row};
use smallvec::SmallVec;

pub(crate) use self::filters::is_under;
use self::parse::{Compound, Selector};
pub(crate) use self::scratch::Spare;
use crate::bridge::{Result, Value};
use crate::host::{Host, Selection};

/// Selectors built from changing text must not fill memory.
const MAX_COMPILED: usize = 4096;

#[derive(Default)]
pub(crate) struct Selectors {
    compiled: FxHashMap<Box<str>, Rc<Selector>>,
    pub custom: FxHashMap<String, Value>,
}

/// None if the compound uses a name that no node has ever had.
fn groups(names: &Names, compound: &Compound) -> Option<SmallVec<[Group; 4]>> {
    let tag = compound.tag.iter().map(|tag| names.symbols.find(tag).map(Group::Tag));
    tag.chain(compound.classes.iter().map(|class| names.symbols.find(class).map(Group::Class))).collect()
}

fn n_candidates(nodes: &mut Nodes, compound: &Compound) -> usize {
    let Some(groups) = groups(&nodes.names, compound).filter(|_| compound.id.is_none()) else { return 1 };
    groups.into_iter().map(|group| nodes.names.n_members_at_most(group)).min().unwrap_or(nodes.slots.n_live())
}

impl Host {
    fn compile(&mut self, source: &str) -> Result<Rc<Selector>> {
        if let Some(selector) = self.state::<Selectors>().compiled.get(source) {
            return Ok(selector.clone());
        }
        let selector = Rc::new(parse::parse(source)?);
        self.check_pseudo_classes(&selector)?;
        let compiled = &mut self.state::<Selectors>().compiled;
        if compiled.len() == MAX_COMPILED {
            compiled.clear();
        }
        compiled.insert(source.into(), selector.clone());
        Ok(selector)
    }

    /// Lends the live nodes that match, in creation order within each branch.
    pub(crate) fn with_matches<T>(
        &mut self,
        source: &str,
        body: impl FnOnce(&mut Self, &[NodeId]) -> Result<T>,
    ) -> Result<T> {
        let selector = self.compile(source)?;
        self.with_list(|host, found| {
            for branch in &selector.0 {
                if found.is_empty() {
                    host.find(branch, found)?;
                    continue;
                }
                host.with_list(|host, more| {
                    host.find(branch, more)?;
                    host.with_set(|_, known| {
                        known.add_all(found);
                        found.extend(more.iter().filter(|id| !known.contains(id.row)));
                    });
                    Result::Ok(())
                })?;
            }
            body(host, found)
        })
    }

    /// As [`with_matches`](Self::with_matches), but it may leave out nodes that are far from `area`.
    pub(crate) fn with_matches_near<T>(
        &mut self,
        source: &str,
        area: Aabb,
        body: impl FnOnce(&mut Self, &[NodeId]) -> Result<T>,
    ) -> Result<T> {
        let selector = self.compile(source)?;
        let nodes = &mut self.world.core.nodes;
        let n_to_scan = match selector.0.as_slice() {
            branches if branches.iter().flatten().any(Compound::is_positional) => 0,
            branches => branches.iter().map(|branch| n_candidates(nodes, &branch[branch.len() - 1])).sum(),
        };
        self.with_list(|host, near| {
            if !host.find_near(area, n_to_scan, near) {
                return host.with_matches(source, body);
            }
            host.sift(&selector, near, true)?;
            body(host, near)
        })
    }

    pub(crate) fn select(&mut self, source: &str) -> Result<Selection> {
        self.with_matches(source, |_, ids| Selection::from_ids(ids))
    }

    /// Keeps those of `ids` that match, or those that do not. Positions count among `ids`. Freed nodes are dropped.
    pub(crate) fn keep_matches(&mut self, source: &str, ids: &mut Vec<NodeId>, keeps_matches: bool) -> Result<()> {
        let selector = self.compile(source)?;
        ids.retain(|&id| self.world.core.nodes.slots.row(id).is_some());
        self.sift(&selector, ids, keeps_matches)
    }

    /// Whether one node matches. It may have been removed in this tick.
    pub(crate) fn matches(&mut self, source: &str, row: Row) -> Result<bool> {
        self.with_list(|host, ids| {
            ids.push(host.world.core.nodes.slots.id(row));
            host.keep_matches(source, ids, true).map(|()| !ids.is_empty())
        })
    }

    fn sift(&mut self, selector: &Selector, ids: &mut Vec<NodeId>, keeps_matches: bool) -> Result<()> {
        if let ([branch], true) = (selector.0.as_slice(), keeps_matches) {
            return self.narrow(branch, ids);
        }
        self.with_set(|host, matched| {
            for branch in &selector.0 {
                host.with_list(|host, some| {
                    some.extend_from_slice(ids);
                    host.narrow(branch, some).map(|()| matched.add_all(some))
                })?;
            }
            ids.retain(|id| matched.contains(id.row) == keeps_matches);
            Ok(())
        })
    }

    fn find(&mut self, branch: &[Compound], found: &mut Vec<NodeId>) -> Result<()> {
        let last = &branch[branch.len() - 1];
        let nodes = &mut self.world.core.nodes;
        let Some(groups) = groups(&nodes.names, last) else { return Ok(()) };
        let smallest = groups.iter().copied().min_by_key(|&group| nodes.names.n_members_at_most(group));
        match (&last.id, smallest) {
            (Some(id), _) => found.extend(nodes.names.with_id(id).map(|row| nodes.slots.id(row))),
            (None, Some(group)) => found.extend(nodes.names.members(&nodes.slots, group)),
            (None, None) => found.extend(nodes.slots.live().map(|row| nodes.slots.id(row))),
        }
        let is_answered = branch.len() == 1 && last.filters.is_empty() && groups.len() + last.id.iter().len() <= 1;
        if is_answered { Ok(()) } else { self.narrow(branch, found) }
    }

    /// Keeps the nodes that the whole branch leads to.
    fn narrow(&mut self, branch: &[Compound], ids: &mut Vec<NodeId>) -> Result<()> {
        let (last, before) = branch.split_last().expect("a branch has a compound");
        let names = &self.world.core.nodes.names;
        let groups = groups(names, last);
        ids.retain(|id| {
            groups.as_ref().is_some_and(|groups| groups.iter().all(|&group| names.is_in(id.row, group)))
                && last.id.as_deref().is_none_or(|wanted| names.id(id.row) == Some(wanted))
        });
        if !before.is_empty() && !ids.is_empty() {
            self.keep_descendants(before, if last.is_direct_child { 1 } else { usize::MAX }, ids)?;
        }
        last.filters.iter().try_for_each(|filter| self.apply_filter(filter, ids))
    }

    fn keep_descendants(&mut self, of: &[Compound], n_levels: usize, ids: &mut Vec<NodeId>) -> Result<()> {
        self.with_list(|host, above| {
            if of.iter().any(Compound::is_positional) {
                host.find(of, above)?;
            } else {
                host.with_set(|host, seen| {
                    let nodes = &host.world.core.nodes;
                    for id in ids.iter() {
                        let unseen = nodes.tree.ancestors(id.row).take(n_levels).take_while(|&row| seen.insert(row));
                        above.extend(unseen.map(|row| nodes.slots.id(row)));
                    }
                });
                host.narrow(of, above)?;
            }
            host.with_set(|host, matched| {
                matched.add_all(above);
                let tree = &host.world.core.nodes.tree;
                ids.retain(|id| tree.ancestors(id.row).take(n_levels).any(|row| matched.contains(row)));
            });
            Ok(())
        })
    }
}
