//! Who listens to what. Native code holds callbacks by id; only the script crate holds the functions.

use smallvec::SmallVec;

use crate::symbols::Symbols;
use crate::{Row, Store, Symbol};

/// The default is no callback, which is what a restored timer has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Callback {
    pub slot: u32,
    pub generation: u32,
}

/// Whose list a subscription is in.
#[derive(Clone, Copy)]
pub enum Channel {
    Global,
    Node(Row),
}

#[derive(Default)]
pub struct Subscriptions {
    /// Event names, apart from the node names because they are not gameplay state.
    pub names: Symbols,
    global: Vec<SmallVec<[Callback; 2]>>,
    n_global: usize,
    of_node: Store<SmallVec<[(Symbol, Callback); 2]>>,
}

impl Subscriptions {
    pub fn add(&mut self, channel: Channel, name: Symbol, callback: Callback) {
        match channel {
            Channel::Node(row) => self.of_node.get_or_insert_with(row, SmallVec::new).push((name, callback)),
            Channel::Global => {
                if self.global.len() <= name.index() {
                    self.global.resize_with(name.index() + 1, SmallVec::new);
                }
                self.global[name.index()].push(callback);
                self.n_global += 1;
            }
        }
    }

    /// In subscription order.
    #[inline]
    pub fn listeners(&self, channel: Channel, name: Symbol) -> impl Iterator<Item = Callback> {
        let (global, of_node) = match channel {
            Channel::Global => (self.global.get(name.index()), None),
            Channel::Node(row) => (None, self.of_node.get(row)),
        };
        let named = of_node.into_iter().flatten().filter(move |(event, _)| *event == name);
        global.into_iter().flatten().copied().chain(named.map(|&(_, callback)| callback))
    }

    #[inline]
    pub fn has_global(&self) -> bool {
        self.n_global > 0
    }

    #[inline]
    pub fn has_any(&self, row: Row) -> bool {
        self.of_node.contains(row)
    }

    /// The nodes that listen to anything.
    pub fn listening_rows(&self) -> &[Row] {
        self.of_node.rows()
    }

    /// Over every channel.
    pub fn len(&self) -> usize {
        self.n_global + self.of_node.values().iter().map(SmallVec::len).sum::<usize>()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn drop_all_where(&mut self, mut is_dropped: impl FnMut(Callback) -> bool) {
        self.drop_where(Channel::Global, None, &mut is_dropped);
        // Backwards, because a list that empties is replaced by the last one.
        for index in (0..self.of_node.len()).rev() {
            self.drop_where(Channel::Node(self.of_node.rows()[index]), None, &mut is_dropped);
        }
    }

    /// Of the channel's subscriptions to one event, or to all, drops those for which `is_dropped` says so.
    pub fn drop_where(&mut self, channel: Channel, name: Option<Symbol>, mut is_dropped: impl FnMut(Callback) -> bool) {
        match channel {
            Channel::Global => {
                let names = name.map_or(0..self.global.len(), |name| name.index()..name.index() + 1);
                for list in self.global.get_mut(names).unwrap_or_default() {
                    self.n_global -= list.len();
                    list.retain(|callback| !is_dropped(*callback));
                    self.n_global += list.len();
                }
            }
            Channel::Node(row) => {
                let Some(list) = self.of_node.get_mut(row) else { return };
                list.retain(|&mut (event, callback)| !(name.is_none_or(|name| name == event) && is_dropped(callback)));
                if list.is_empty() {
                    self.of_node.remove(row);
                }
            }
        }
    }
}
