//! Judging one request, and applying it. Hit boxes and script share this.

use glam::Vec2;
use sente_kernel::nodes::Motion;
use sente_kernel::{Core, Nodes, Row};
use sente_physics::Physics;
use sente_physics::areas::{AreaId, Sharing};

use super::{Attack, Candidate, Consume, Guard, Hits, Knockback, Refusal, Request, Response, are_friends, team_of};
use crate::Action;

/// A projectile has changed sides.
#[derive(Clone, Copy, Debug)]
pub struct Reflection {
    pub projectile: Row,
    /// The node of the reflecting box.
    pub reflector: Row,
    pub hitbox: AreaId,
    pub owner: Row,
    pub previous_owner: Option<Row>,
    pub attack_id: u64,
    pub previous_attack_id: u64,
    pub point: Vec2,
}

fn is_down(nodes: &Nodes, row: Row) -> bool {
    !nodes.slots.is_live(row) || (nodes.stats[row].max_hp > 0.0 && nodes.stats[row].hp <= 0.0)
}

fn is_projectile(physics: &Physics, row: Row) -> bool {
    physics.colliders.get(row).is_some_and(|body| body.is_bullet)
}

impl Hits {
    /// Whether a hit box can still act for the attack that the last pass found it in.
    fn is_active(&self, id: AreaId, physics: &Physics, nodes: &Nodes) -> bool {
        let (area, attack) = (&physics.areas[id], self.attack(id));
        let owner = area.owner_row(nodes);
        let is_carried = |owner| area.row == owner || nodes.tree.ancestors(area.row).any(|row| row == owner);
        area.is_as_passed()
            && !attack.is_spent(area.attack_id(), is_projectile(physics, area.row))
            && (owner.is_some_and(|row| !is_down(nodes, row))
                || attack.outlives_owner.unwrap_or_else(|| !owner.is_some_and(is_carried)))
    }

    /// None if its source has left the game or begun another attack since, or its hurt box has closed.
    pub fn request_for(&self, candidate: &Candidate, physics: &Physics, nodes: &Nodes) -> Option<Request> {
        let Candidate { meeting, attack_id, source, target, .. } = *candidate;
        let (area, hurtbox) = (&physics.areas[meeting.striker], physics.areas.get(meeting.area));
        // A target that was removed is still named, unless a pool has brought its node back as another.
        let is_same_target = nodes.slots.holds(target) || !nodes.slots.is_live(target.row);
        let is_exposed = hurtbox.is_none_or(|it| it.is_as_passed()) || !nodes.slots.is_live(target.row);
        if !(nodes.slots.holds(source) && area.attack_id() == attack_id && is_same_target && is_exposed) {
            return None;
        }
        let (attack, owner) = (self.attack(meeting.striker), area.owner_row(nodes));
        let flight = physics.areas.travel(meeting.striker, &nodes.transforms);
        let wielder = owner.filter(|&owner| nodes.tree.ancestors(area.row).any(|row| row == owner)).unwrap_or(area.row);
        let away = nodes.pos(target.row) - nodes.pos(wielder);
        let facing = Vec2::new(nodes.pose(wielder).scale.x.signum(), 0.0);
        let flight = flight.try_normalize().filter(|_| is_projectile(physics, area.row));
        Some(Request {
            attack: Attack { team: Some(team_of(&attack, area, nodes)), ..attack },
            attack_id,
            is_shared: area.sharing != Sharing::None,
            hitbox: Some(meeting.striker),
            hurtbox: hurtbox.map(|_| meeting.area),
            source: Some(area.row),
            owner,
            target: target.row,
            point: meeting.point,
            direction: flight.or(away.try_normalize()).unwrap_or(facing),
        })
    }

    fn refusal(&self, request: &Request, guard: &Guard, physics: &Physics, core: &Core) -> Option<Refusal> {
        let (Request { attack, attack_id, target, .. }, nodes) = (request, &core.nodes);
        let (entry, stats) = (self.ledger.get(*attack_id, nodes.slots.owner(*target)), &nodes.stats[*target]);
        Some(if request.hitbox.is_some_and(|id| !self.is_active(id, physics, nodes)) {
            Refusal::Inactive
        } else if entry.is_some_and(|entry| core.clock.tick() < entry.next_hit_tick) {
            Refusal::Duplicate
        } else if is_down(nodes, *target) {
            Refusal::Destroyed
        } else if !attack.hits_friends && are_friends(attack.team.unwrap_or(0.0), stats.team) {
            Refusal::Team
        } else if guard.stops(attack) || stats.invulnerable_until_s > core.clock.game_s() + 1e-9 {
            Refusal::Immune
        } else {
            return None;
        })
    }

    /// How many projectiles walls stopped on this tick. Ask [`Action::take_stopped`] for each.
    pub fn n_stops(&self) -> usize {
        self.stops.len()
    }
}

impl Action {
    /// The projectile that is to be consumed, unless it has left the game or been reflected meanwhile. One that has a
    /// flight does at a wall what that says.
    pub fn take_stopped(&mut self, index: usize, physics: &Physics) -> Option<Row> {
        let (stop, totals) = (self.hits.stops.get(index)?, &mut self.hits.totals);
        let area = &physics.areas[stop.hitbox];
        (area.is_as_passed() && area.attack_id() == stop.attack_id && !self.flights.contains(area.row)).then(|| {
            (totals.consumed, totals.walls) = (totals.consumed + 1, totals.walls + 1);
            area.row
        })
    }

    /// Judges a request, and applies it if it is accepted. It tells nobody.
    pub fn strike(&mut self, request: &Request, physics: &mut Physics, core: &mut Core) -> Response {
        let (Request { attack, attack_id, target, .. }, hits) = (*request, &mut self.hits);
        let guard = hits.guard(request.hurtbox.unwrap_or_default());
        let refusal = hits.refusal(request, guard, physics, core);
        let Guard { multiplier, knockback_factor, invulnerable_ms, .. } = *guard;
        let (tick, stay, stats) = (core.clock.tick(), core.nodes.slots.owner(target), &mut core.nodes.stats[target]);
        let mut response = Response { refusal, hp: stats.hp, ..Response::default() };
        // A lone request's id is never seen again.
        if request.hitbox.is_some() || request.is_shared {
            let entry = hits.ledger.touch(request, stay, tick);
            response.is_repeat = refusal.is_some() && entry.last_refusal == refusal;
            entry.last_refusal = refusal;
            if refusal.is_none() {
                entry.next_hit_tick = attack.repeat_ticks.map_or(u64::MAX, |n_ticks| tick + u64::from(n_ticks.max(1)));
            }
        }
        if refusal.is_some() {
            hits.totals.refused += u64::from(!response.is_repeat);
            return response;
        }

        hits.totals.hits += 1;
        response.damage = (attack.damage * sente_kernel::geometry::widen(multiplier)).min(stats.hp);
        stats.hp -= response.damage;
        (response.hp, response.has_killed) = (stats.hp, response.damage > 0.0 && stats.hp == 0.0);
        let safe_s = f64::from(attack.invulnerable_ms.max(invulnerable_ms)) / 1000.0;
        if safe_s > 0.0 {
            stats.invulnerable_until_s = core.clock.game_s() + safe_s;
        }
        if let Some(id) = request.hitbox {
            let (attack, is_projectile) =
                (&mut hits.attacks[id.index()], is_projectile(physics, physics.areas[id].row));
            attack.tally = (attack_id, if attack.tally.0 == attack_id { attack.tally.1.saturating_add(1) } else { 1 });
            response.consumes_source =
                attack.is_spent(attack_id, is_projectile) && attack.consume_for(is_projectile) != Consume::Never;
            hits.totals.consumed += u64::from(response.consumes_source);
        }
        let push_px_s = match attack.knockback {
            Knockback::None => Vec2::ZERO,
            Knockback::Along(px_s) => request.direction * px_s,
            Knockback::Sideways(px_s) => px_s.with_x(px_s.x * request.direction.x.signum()),
        } * knockback_factor;
        // Nothing else is stopped by walls.
        if push_px_s != Vec2::ZERO && physics.colliders.body(target).is_some_and(|body| body.is_dynamic()) {
            response.knockback_px_s = push_px_s;
            self.controllers.knockback(&mut physics.colliders, target, push_px_s, attack.knockback_ms);
        }
        response
    }

    /// Sends a projectile back the way it came, as a new attack of the reflector's owner and team.
    pub fn reflect(&mut self, candidate: &Candidate, physics: &mut Physics, nodes: &mut Nodes) -> Option<Reflection> {
        let (Candidate { meeting, attack_id: previous_attack_id, source, .. }, hits) = (*candidate, &mut self.hits);
        let (shot, reflector) = (&physics.areas[meeting.striker], &physics.areas[meeting.area]);
        let (guard, previous_owner) = (hits.attack(meeting.area), shot.owner_row(nodes));
        let team = team_of(&guard, reflector, nodes);
        let goes_on = nodes.slots.holds(source) && shot.attack_id() == previous_attack_id;
        if !(goes_on && [meeting.striker, meeting.area].iter().all(|&id| hits.is_active(id, physics, nodes)))
            || are_friends(team, team_of(&hits.attack(meeting.striker), shot, nodes))
        {
            return None;
        }
        let (projectile, reflector) = (shot.row, reflector.row);
        let travel = physics.areas.travel(meeting.striker, &nodes.transforms);
        // A wall that it went on into has taken its velocity.
        let stopped = physics.areas.stopped();
        let stop = stopped.binary_search_by_key(&projectile, |&(row, _)| row).ok().map(|index| &stopped[index]);
        let own_px_s = || physics.colliders.get(projectile).map_or(Vec2::ZERO, |body| body.velocity());
        let vel_px_s = stop.map_or_else(own_px_s, |&(_, px_s)| travel.normalize_or_zero() * px_s);
        nodes.set_pos(projectile, nodes.pos(projectile) + travel * (meeting.t - 1.0), Motion::Glide);
        nodes.stats[projectile].team = team;
        physics.colliders.set_velocity(projectile, -vel_px_s * guard.reflect_factor);
        let shooter = previous_owner.filter(|&row| row != projectile).map(|row| nodes.slots.id(row));
        self.flights.reflect(projectile, shooter);

        let attack_id = physics.areas.hand_over(projectile, nodes.slots.id(meeting.owner));
        for &id in physics.areas.of(projectile).iter().filter(|&&id| physics.areas[id].is_striking()) {
            hits.set_attack(id, Attack { team: Some(team), ..hits.attack(id) });
        }
        hits.totals.reflected += 1;
        let (hitbox, owner, point) = (meeting.area, meeting.owner, meeting.point);
        Some(Reflection { projectile, reflector, hitbox, owner, previous_owner, attack_id, previous_attack_id, point })
    }
}
