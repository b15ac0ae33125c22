//! Areas: named shapes attached to a node. They are no nodes themselves, and have their own enable flag.
//!
//! Invariant: every opening of an area has an id of its own. Its contacts and its attack are keyed by that, so
//! reshaping an area keeps both, and reopening it starts both afresh.

mod area;
mod overlaps;
mod sieve;
mod solids;
mod spots;
mod strikes;

use glam::Vec2;
use sente_jobs::{Graph, Has, Outputs, job};
use sente_kernel::nodes::Transforms;
use sente_kernel::{Aabb, Core, NodeId, Nodes, Row, Store, Symbol};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use self::area::State;
pub use self::area::{Area, AreaId, Sharing, Uses, natural_owner};
use self::sieve::Sieve;
pub(crate) use self::solids::Attached;
use self::spots::Spot;
pub use self::strikes::Meeting;
use self::strikes::Target;
use crate::broad::Broad;
use crate::contacts::Pair;
use crate::rows::RowSet;
use crate::{Physics, Scene};

/// A node's areas are searched by name, one after another.
pub const MAX_AREAS_PER_NODE: usize = 256;

#[derive(Default, Serialize, Deserialize)]
pub struct Areas {
    table: Vec<Area>,
    /// In the order they were made.
    of_node: Store<SmallVec<[AreaId; 4]>>,
    free: Vec<AreaId>,
    /// Removed since the last pass, and before it. Both may still be named by the end of a contact.
    retired: [Vec<AreaId>; 2],
    /// Those whose state the next pass moves on.
    in_transit: Vec<AreaId>,
    /// Where a solid area was, until it was removed.
    vacated: Vec<Aabb>,
    last_id: u64,
    #[serde(skip)]
    cache: Cache,
}

#[derive(Default)]
struct Cache {
    /// One for each area.
    spots: Vec<Spot>,
    /// Areas whose spot is out of date, perhaps repeated.
    stale: Vec<AreaId>,
    /// By the index of the area: the open ones that report, the open ones that strike, and all that hurt or reflect.
    reporters: RowSet,
    strikers: RowSet,
    guards: RowSet,
    /// The bodies that are hit on their own shape unless they have a hurt box.
    bodies: RowSet,
    /// Those that have been solid since the solids were last placed.
    solids: Vec<AreaId>,
    are_solids_stale: bool,

    // Of the last pass.
    opened: Vec<AreaId>,
    reporting: Vec<Row>,
    reporting_index: Broad,
    pairs: Outputs<Pair>,
    striking: Vec<Row>,
    hurt_owners: RowSet,
    targets: Vec<Target>,
    target_index: Broad,
    sieve: Sieve,
    stopped: Vec<(Row, f32)>,
    rows: Vec<Row>,

    /// Every open area, for queries. The first after a pass builds it.
    index: Broad,
    is_indexed: bool,
}

impl std::ops::Index<AreaId> for Areas {
    type Output = Area;

    #[inline]
    fn index(&self, id: AreaId) -> &Area {
        &self.table[id.index()]
    }
}

impl Areas {
    /// None for [`AreaId::BODY`].
    #[inline]
    pub fn get(&self, id: AreaId) -> Option<&Area> {
        self.table.get(id.index())
    }

    /// In the order they were made.
    #[inline]
    pub fn of(&self, row: Row) -> &[AreaId] {
        self.of_node.get(row).map_or(&[], |ids| ids)
    }

    #[inline]
    pub fn find(&self, row: Row, name: Symbol) -> Option<AreaId> {
        self.of(row).iter().copied().find(|&id| self[id].name == name)
    }

    /// Every id's index is below this.
    pub fn n_slots(&self) -> usize {
        self.table.len()
    }

    fn put(&mut self, mut area: Area) -> AreaId {
        let old = self.find(area.row, area.name);
        area.take_state_from(old.map_or(&Area::new(area.row, area.name), |id| &self[id]));
        let id = old.unwrap_or_else(|| {
            let id = self.free.pop().unwrap_or(AreaId(self.table.len() as u32));
            self.of_node.get_or_insert_with(area.row, SmallVec::new).push(id);
            id
        });
        match self.table.get_mut(id.index()) {
            Some(old) => *old = area,
            None => self.table.push(area),
        }
        self.note_stale(id);
        id
    }

    pub(crate) fn remove_node(&mut self, row: Row) {
        self.cache.bodies.remove(row);
        self.of_node.remove(row).into_iter().flatten().for_each(|id| self.retire(id));
    }

    fn retire(&mut self, id: AreaId) {
        let area = &mut self.table[id.index()];
        area.state = State::Removed;
        self.vacated.extend(area.was_solid_in.take());
        if area.has_contacts { &mut self.retired[0] } else { &mut self.free }.push(id);
        self.note_stale(id);
    }

    /// Opens an area, unless it is open. This and its two kin give whether the node has one of that name.
    pub fn open(&mut self, row: Row, name: Symbol) -> bool {
        self.set_enabled(row, name, true)
    }

    /// Ends a window. An area that no pass has seen yet still gets one, so no window is too short to hit.
    pub fn close(&mut self, row: Row, name: Symbol) -> bool {
        let Some(id) = self.find(row, name) else { return false };
        let is_unseen = matches!(self[id].state, State::Opening | State::Closing);
        self.set_state(id, if is_unseen { State::Closing } else { State::Closed });
        true
    }

    pub fn set_enabled(&mut self, row: Row, name: Symbol, is_on: bool) -> bool {
        let Some(id) = self.find(row, name) else { return false };
        if !is_on {
            self.set_state(id, State::Closed);
        } else if !self[id].is_enabled() {
            let (opening, shared) = (self.new_id(), self.shared_attack(&self[id]));
            let area = &mut self.table[id.index()];
            (area.opening, area.attack_id) = (opening, shared.unwrap_or(opening));
            self.set_state(id, State::Opening);
        }
        true
    }

    fn shared_attack(&self, area: &Area) -> Option<u64> {
        // The attack that it has just left is not one to join.
        let is_partner =
            |other: &&Area| other.sharing == area.sharing && other.is_enabled() && other.attack_id != area.attack_id;
        match area.sharing {
            Sharing::None => None,
            Sharing::Label(_) => self.of(area.row).iter().map(|&id| &self[id]).find(is_partner).map(Area::attack_id),
            Sharing::Id(attack_id) => Some(attack_id),
        }
    }

    /// For an attack. Ids count up from 1.
    pub fn new_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    pub fn last_id(&self) -> u64 {
        self.last_id
    }

    /// Makes a node's hit boxes one new attack of another owner, as a reflection does, and gives its id.
    pub fn hand_over(&mut self, row: Row, owner: NodeId) -> u64 {
        let attack_id = self.new_id();
        for &id in self.of_node.get(row).into_iter().flatten() {
            let area = &mut self.table[id.index()];
            if area.is_striking() {
                (area.owner, area.attack_id, area.sharing) = (Some(owner), attack_id, Sharing::None);
                self.cache.stale.push(id);
            }
        }
        attack_id
    }

    fn set_state(&mut self, id: AreaId, state: State) {
        if std::mem::replace(&mut self.table[id.index()].state, state) != state {
            if state == State::Opening {
                self.in_transit.push(id);
            }
            self.note_stale(id);
        }
    }

    fn note_stale(&mut self, id: AreaId) {
        self.cache.stale.push(id);
        // Both lists would grow for as long as a pause lasts.
        for ids in [&mut self.cache.stale, &mut self.in_transit] {
            if ids.len() > 4 * self.table.len() + 64 {
                ids.sort_unstable();
                ids.dedup();
            }
        }
    }

    /// Moves each state on, and frees the places that no event can name any more.
    fn begin_pass(&mut self) {
        self.free.reserve(self.table.len() - self.free.len());
        self.free.append(&mut self.retired[1]);
        self.retired.swap(0, 1);
        self.in_transit.sort_unstable();
        self.in_transit.dedup();
        self.cache.opened.clear();
        self.cache.opened.reserve(self.table.len());
        self.in_transit.retain(|id| {
            let Area { state, uses, .. } = &mut self.table[id.index()];
            if matches!(state, State::Opening | State::Closing) && uses.intersects(Uses::STRIKES | Uses::REFLECTS) {
                self.cache.opened.push(*id);
            }
            *state = match *state {
                State::Opening => State::Open,
                State::Closing => State::Passed,
                State::Passed => {
                    self.cache.stale.push(*id);
                    State::Closed
                }
                settled => settled,
            };
            *state == State::Passed
        });
    }

    /// The hit boxes whose attack the last pass was the first to see.
    pub fn opened(&self) -> &[AreaId] {
        &self.cache.opened
    }

    /// How far the centre of an area has come on this tick.
    pub fn travel(&self, id: AreaId, transforms: &Transforms) -> Vec2 {
        self.cache.spots.get(id.index()).map_or(Vec2::ZERO, |spot| spot.travel(transforms))
    }
}

impl Physics {
    /// Gives a live node a closed area, or changes the settings of the one that it has of that name.
    pub fn put_area(&mut self, nodes: &mut Nodes, area: Area) -> AreaId {
        let (row, id) = (area.row, self.areas.put(area));
        self.note_areas(nodes, row);
        id
    }

    pub fn remove_area(&mut self, nodes: &mut Nodes, id: AreaId) {
        let row = self.areas[id].row;
        self.areas.of_node.get_mut(row).into_iter().for_each(|ids| ids.retain(|other| *other != id));
        self.areas.retire(id);
        self.note_areas(nodes, row);
    }

    fn note_areas(&mut self, nodes: &mut Nodes, row: Row) {
        let strikes = self.areas.of(row).iter().any(|&id| self.areas[id].is_striking());
        // An edit wakes the body.
        if self.colliders.get(row).is_none_or(|node| node.has_hitbox != strikes) {
            self.colliders.edit(nodes, row).has_hitbox = strikes;
        }
    }
}

/// Before the movers plan.
pub(crate) fn add_solid_job<W: Has<Core> + Has<Physics> + 'static>(graph: &mut Graph<W>) {
    job!(*graph, "solid areas", |jobs,
                                 areas: &mut Physics.areas,
                                 colliders: &mut Physics.colliders,
                                 nodes: &mut Core.nodes| {
        if !areas.table.is_empty() {
            colliders.sync(&mut nodes.transforms, &nodes.tree, &nodes.size, jobs);
            areas.sync(colliders, &nodes.transforms);
            areas.advance_solids(colliders, &nodes.transforms);
        }
    });
}

/// After the movers and their followers, before the contacts are merged.
pub(crate) fn add_pass_job<W: Has<Core> + Has<Physics> + 'static>(graph: &mut Graph<W>) {
    job!(*graph, "areas", |jobs,
                           areas: &mut Physics.areas,
                           contacts: &mut Physics.contacts,
                           colliders: &mut Physics.colliders,
                           tiles: &Physics.tiles,
                           maps: &Core.tilemaps,
                           nodes: &Core.nodes| {
        if !areas.table.is_empty() {
            areas.begin_pass();
            areas.sync(colliders, &nodes.transforms);
            areas.survey(colliders, nodes);
            areas.note_stopped(&contacts.found);
            areas.find_overlaps(Scene { colliders, tiles, maps }, nodes, &mut contacts.found, jobs);
        }
    });
}
