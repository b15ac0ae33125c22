//! The rules that rapier does not know: groups, one-way platforms, a map's material, and seams.

use glam::Vec2;
use parry2d::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};
use rapier2d::pipeline::ModifiableManifold;
use rapier2d::prelude::{self as rapier, ContactModificationContext, PairFilterContext, PhysicsHooks, SolverFlags};
use sente_kernel::Row;

use super::TOUCH_PX;
use super::seams::is_buried_in_terrain;
use crate::{Collider, Filter, Scene};

/// A body that has sunk this far into a one-way platform is on its way through, unless it was resting there.
const MAX_SINK_PX: f32 = 3.0;
// What a manifold's user data says of the tick before: it was solved; it was dropped or stale.
const SOLID: u32 = 1;
const DOUBTED: u32 = 2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    Body,
    Tile,
    Area,
}

/// Whose a collider in the mirror is. It is packed into the collider's user data.
#[derive(Clone, Copy)]
pub(super) struct Tag {
    pub row: Row,
    pub filter: Filter,
    pub owner: Owner,
    pub is_one_way: bool,
}

impl Tag {
    pub fn packed(self) -> u128 {
        let first = self.row.0 << 3 | (self.owner as u32) << 1 | u32::from(self.is_one_way);
        let words = [first, self.filter.layer, self.filter.mask, self.filter.group as u32];
        words.into_iter().fold(0, |packed, word| packed << 32 | u128::from(word))
    }

    #[inline]
    pub fn of(collider: &rapier::Collider) -> Self {
        let [first, layer, mask, group] = [96, 64, 32, 0].map(|shift| (collider.user_data >> shift) as u32);
        let filter = Filter { layer, mask, group: group as i32 };
        let owner = [Owner::Body, Owner::Tile, Owner::Area][first as usize >> 1 & 3];
        Self { row: Row(first >> 3), filter, owner, is_one_way: first & 1 != 0 }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Party<'a> {
    pub tag: Tag,
    pub mirrored: &'a rapier::Collider,
    /// None for tiles and areas.
    pub body: Option<&'a Collider>,
}

impl Party<'_> {
    fn is_dynamic(&self) -> bool {
        self.body.is_some_and(Collider::is_dynamic)
    }

    fn is_walker(&self) -> bool {
        self.body.is_some_and(|body| body.is_dynamic() && !body.is_rigid)
    }

    /// Where its only solid face looks.
    fn one_way(&self) -> Option<Vec2> {
        match self.body {
            Some(body) => body.one_way.map(|face| body.rotation().apply(face)),
            None => self.tag.is_one_way.then_some(Vec2::NEG_Y),
        }
    }
}

pub(super) struct Hooks<'a> {
    pub scene: Scene<'a>,
    pub up: Vec2,
}

impl<'a> Hooks<'a> {
    fn party(&self, mirrored: &'a rapier::Collider) -> Party<'a> {
        let tag = Tag::of(mirrored);
        Party { tag, mirrored, body: self.scene.colliders.get(tag.row).filter(|_| tag.owner == Owner::Body) }
    }
}

impl PhysicsHooks for Hooks<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [context.collider1, context.collider2].map(|handle| self.party(&context.colliders[handle]));
        let drops =
            |party: Party, floor: Party| floor.tag.is_one_way && party.body.is_some_and(|body| body.drop_ticks > 0);
        let is_open = a.tag.row == b.tag.row || drops(a, b) || drops(b, a) || (a.is_walker() && b.is_walker());
        (a.tag.filter.allows(b.tag.filter) && !is_open).then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let (bodies, colliders) = (context.bodies, context.colliders);
        let [a, b] = [context.collider1, context.collider2].map(|handle| self.party(&colliders[handle]));
        let Some(contact) = context.rigid_mut() else { return };
        let before = std::mem::take(contact.user_data);
        if before & DOUBTED != 0 && renew(contact, a.mirrored, b.mirrored) {
            *contact.user_data = DOUBTED;
        }
        let (Some(&first), Some(&last)) = (contact.solver_contacts.first(), contact.solver_contacts.last()) else {
            return;
        };
        let (is_deep, normal) = (first.dist.min(last.dist) < -MAX_SINK_PX, *contact.normal);
        let points = [first.anchor1.midpoint(last.anchor1), first.anchor2.midpoint(last.anchor2)];
        for (party, other, normal, point) in [(a, b, normal, points[0]), (b, a, -normal, points[1])] {
            let is_passing =
                party.one_way().is_some_and(|face| normal.dot(face) <= 0.5 || (is_deep && before & SOLID == 0));
            let is_seam = || {
                // The scene has platforms and maps where this tick takes them.
                let parent = &bodies[party.mirrored.parent().expect("every collider has a body")];
                let ahead = *parent.next_position() * parent.position().inverse();
                is_buried_in_terrain(self.scene, &party, &ahead, other.tag.filter, (point, normal))
            };
            if is_passing || (!party.is_dynamic() && !is_deep && is_seam()) {
                *contact.user_data = DOUBTED;
                return contact.solver_contacts.clear();
            }
            if party.tag.owner == Owner::Tile {
                let map = self.scene.colliders.get(party.tag.row);
                let friction = map.map_or(Collider::DEFAULT_FRICTION, |map| map.friction);
                *contact.friction = (friction * other.mirrored.friction()).sqrt();
                *contact.restitution =
                    other.mirrored.restitution().max(map.map_or(0.0, |map| map.restitution.min(1.0)));
            }
            // A walker is slippery, but for what it carries on its head.
            if let Some(walker) = party.body.filter(|_| party.is_walker() && normal.dot(self.up) > 0.7) {
                *contact.friction = (walker.friction * other.mirrored.friction()).sqrt();
            }
        }
        if (a.is_walker() && !b.is_dynamic()) || (b.is_walker() && !a.is_dynamic()) {
            *contact.restitution = 0.0;
        }
        *contact.user_data |= SOLID;
    }
}

/// Parry keeps a manifold for as long as the shapes move along its normal, which they go on doing once we have dropped
/// it: a crate that slides over a seam would find itself deep in the side of the next tile. So this works the contacts
/// out afresh, and gives whether the kept ones were stale.
fn renew(contact: &mut ModifiableManifold, a: &rapier::Collider, b: &rapier::Collider) -> bool {
    let (between, mut fresh) = (a.position().inv_mul(b.position()), ContactManifold::<(), ()>::new());
    _ = DefaultQueryDispatcher.contact_manifold_convex_convex(
        &between,
        a.shape(),
        b.shape(),
        None,
        None,
        TOUCH_PX,
        &mut fresh,
    );
    fresh.points.retain(|point| point.dist < TOUCH_PX);
    if !fresh.points.is_empty() && fresh.local_n1.dot(contact.manifold.local_n1) > 0.999 {
        return false;
    }
    fresh.points.sort_unstable_by(|a, b| a.dist.total_cmp(&b.dist));
    *contact.normal = a.rotation() * fresh.local_n1;
    contact.solver_contacts.truncate(fresh.points.len());
    for (kept, point) in contact.solver_contacts.iter_mut().zip(&fresh.points) {
        (kept.anchor1, kept.anchor2, kept.dist) =
            (*a.position() * point.local_p1, *b.position() * point.local_p2, point.dist);
    }
    true
}
