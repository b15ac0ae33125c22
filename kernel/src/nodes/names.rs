//! Tags, classes and ids, with the indexes that serve selectors.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Column, NodeId, Row, Slots};
use crate::symbols::{Symbol, Symbols};

/// The nodes that have, or once had, a tag or class. Writes only append; reading tidies.
#[derive(Default)]
struct Index {
    members: Vec<(u64, NodeId)>,
    is_untidy: bool,
    n_left: usize,
}

impl Index {
    fn add(&mut self, slots: &Slots, row: Row) {
        let uid = slots.uid(row);
        self.is_untidy |= self.members.last().is_some_and(|&(last, _)| last >= uid);
        self.members.push((uid, slots.id(row)));
    }

    fn tidy(&mut self, slots: &Slots, is_member: impl Fn(Row) -> bool) {
        if self.n_left > 0 {
            self.members.retain(|&(_, id)| slots.row(id).is_some_and(&is_member));
        }
        if self.is_untidy {
            self.members.sort_unstable_by_key(|&(uid, _)| uid);
            self.members.dedup();
        }
        (self.is_untidy, self.n_left) = (false, 0);
    }

    /// Notes that a member left, and says when an index that nobody reads is mostly waste.
    fn lose_one(&mut self) -> bool {
        self.n_left += 1;
        self.n_left > 32 + self.members.len() / 2
    }
}

#[derive(Clone, Copy)]
pub enum Group {
    Tag(Symbol),
    Class(Symbol),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Names {
    pub symbols: Symbols,
    tag: Column<Symbol>,
    classes: Column<SmallVec<[Symbol; 4]>>,
    id: Column<Option<Arc<str>>>,
    by_id: BTreeMap<Arc<str>, Row>,
    /// Two for each symbol: as a tag, and as a class.
    #[serde(skip)]
    indexes: Vec<Index>,
}

impl Group {
    fn index_in(self, indexes: &mut Vec<Index>) -> &mut Index {
        let at = match self {
            Group::Tag(symbol) => 2 * symbol.index(),
            Group::Class(symbol) => 2 * symbol.index() + 1,
        };
        if indexes.len() <= at {
            indexes.resize_with(at + 1, Index::default);
        }
        &mut indexes[at]
    }
}

impl Names {
    #[inline]
    pub fn tag(&self, row: Row) -> Symbol {
        self.tag[row]
    }

    pub fn tag_name(&self, row: Row) -> &str {
        self.symbols.name(self.tag[row])
    }

    #[inline]
    pub fn classes(&self, row: Row) -> &[Symbol] {
        &self.classes[row]
    }

    #[inline]
    pub fn is_in(&self, row: Row, group: Group) -> bool {
        match group {
            Group::Tag(tag) => self.tag[row] == tag,
            Group::Class(class) => self.classes[row].contains(&class),
        }
    }

    pub fn has_class(&self, row: Row, class: &str) -> bool {
        self.classes[row].iter().any(|&symbol| self.symbols.name(symbol) == class)
    }

    pub fn id(&self, row: Row) -> Option<&str> {
        self.id[row].as_deref()
    }

    pub fn with_id(&self, id: &str) -> Option<Row> {
        self.by_id.get(id).copied()
    }

    /// A repeated id goes to the newer claim.
    pub fn set_id(&mut self, row: Row, id: Option<&str>) {
        self.release_id(row);
        self.id[row] = id.map(Arc::from);
        if let Some(id) = self.id[row].clone()
            && let Some(loser) = self.by_id.insert(id, row)
        {
            self.id[loser] = None;
        }
    }

    /// The live members, in creation order.
    pub fn members<'a>(&'a mut self, slots: &'a Slots, group: Group) -> impl Iterator<Item = NodeId> + 'a {
        self.tidy(slots, group).members.iter().map(|&(_, id)| id).filter(|&id| slots.live_row(id).is_some())
    }

    /// At least the number of members, for picking the smallest index to start a query from.
    pub fn n_members_at_most(&mut self, group: Group) -> usize {
        group.index_in(&mut self.indexes).members.len()
    }

    fn tidy(&mut self, slots: &Slots, group: Group) -> &Index {
        let index = group.index_in(&mut self.indexes);
        index.tidy(slots, |row| match group {
            Group::Tag(tag) => self.tag[row] == tag,
            Group::Class(class) => self.classes[row].contains(&class),
        });
        index
    }

    fn leave(&mut self, slots: &Slots, group: Group) {
        if group.index_in(&mut self.indexes).lose_one() {
            self.tidy(slots, group);
        }
    }

    pub fn set_class(&mut self, slots: &Slots, row: Row, class: Symbol, on: bool) {
        match (on, self.classes[row].iter().position(|&held| held == class)) {
            (true, None) => {
                self.classes[row].push(class);
                Group::Class(class).index_in(&mut self.indexes).add(slots, row);
            }
            (false, Some(at)) => {
                self.classes[row].remove(at);
                self.leave(slots, Group::Class(class));
            }
            _ => {}
        }
    }

    pub fn clear_classes(&mut self, slots: &Slots, row: Row) {
        while let Some(&class) = self.classes[row].last() {
            self.set_class(slots, row, class, false);
        }
    }

    pub fn set_tag(&mut self, slots: &Slots, row: Row, tag: Symbol) {
        let old = std::mem::replace(&mut self.tag[row], tag);
        if old != tag {
            Group::Tag(tag).index_in(&mut self.indexes).add(slots, row);
            self.leave(slots, Group::Tag(old));
        }
    }

    pub(super) fn reset(&mut self, slots: &Slots, row: Row, tag: Symbol) {
        self.tag.put(row, tag);
        self.classes.put(row, SmallVec::new());
        self.id.put(row, None);
        Group::Tag(tag).index_in(&mut self.indexes).add(slots, row);
    }

    /// Lets another node take the id. The row keeps the text, for whoever still reads it.
    pub(super) fn release_id(&mut self, row: Row) {
        if let Some(id) = &self.id[row]
            && self.by_id.get(id) == Some(&row)
        {
            self.by_id.remove(id);
        }
    }

    pub(super) fn forget(&mut self, slots: &Slots, row: Row) {
        self.clear_classes(slots, row);
        self.leave(slots, Group::Tag(self.tag[row]));
        self.id[row] = None;
    }

    pub(super) fn rebuild_indexes(&mut self, slots: &Slots) {
        self.indexes.clear();
        for &row in slots.in_order() {
            let classes = self.classes[row].iter().map(|&class| Group::Class(class));
            for group in classes.chain([Group::Tag(self.tag[row])]) {
                group.index_in(&mut self.indexes).add(slots, row);
            }
        }
    }
}
