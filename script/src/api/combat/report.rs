//! Tells the game of a hit, a refusal or a reflection: events first, then feedback.

use sente_action::hits::{Reflection, Request, Response};
use sente_kernel::{Row, Symbol};
use sente_physics::areas::AreaId;

use super::options::Extras;
use crate::api::health;
use crate::bridge::{Result, Value, atom};
use crate::host::{Event, Host};

pub(super) struct Report<'a> {
    request: &'a Request,
    response: Response,
    extras: Extras,
    /// Of the hit box and the hurt box, which a handler may remove.
    names: [Option<Symbol>; 2],
    /// Made once, and only if somebody listens.
    record: Option<Value>,
}

pub(crate) fn name_or_null(host: &Host, name: Option<Symbol>) -> Result {
    name.map_or(Ok(Value::NULL), |name| Value::string(host.world.core.nodes.names.symbols.name(name)))
}

pub(crate) fn node_or_null(host: &mut Host, row: Option<Row>) -> Result {
    row.map_or(Ok(Value::NULL), |row| host.wrap(row))
}

fn play_feedback(host: &mut Host, fx: &Value, args: impl FnOnce(&mut Host) -> Result<[Value; 6]>) -> Result<()> {
    if fx.is_truthy() {
        let play = host.get(&host.registry.internal.clone(), atom!("playHitFx"))?;
        let args = args(host)?;
        host.run(&play, fx, &args);
    }
    Ok(())
}

impl<'a> Report<'a> {
    pub fn new(host: &Host, request: &'a Request, response: Response, extras: Extras) -> Self {
        let name = |id: Option<AreaId>| id.map(|id| host.world.physics.areas[id].name);
        Self { request, response, extras, names: [request.hitbox, request.hurtbox].map(name), record: None }
    }

    pub fn record(&mut self, host: &mut Host) -> Result {
        if let Some(record) = &self.record {
            return Ok(record.clone());
        }
        let (request, response) = (self.request, self.response);
        let record = Value::object([
            (atom!("damage"), response.damage.into()),
            (atom!("hp"), response.hp.into()),
            (atom!("accepted"), response.refusal.is_none().into()),
            (atom!("reason"), response.refusal.map_or(Ok(Value::NULL), |reason| Value::string(reason.name()))?),
            (atom!("killed"), response.has_killed.into()),
            (atom!("amount"), request.attack.damage.into()),
            (atom!("type"), name_or_null(host, request.attack.kind)?),
            (atom!("attack"), request.attack_id.into()),
            (atom!("team"), request.attack.team.unwrap_or(0.0).into()),
            (atom!("source"), node_or_null(host, request.source)?),
            (atom!("owner"), node_or_null(host, request.owner)?),
            (atom!("target"), host.wrap(request.target)?),
            (atom!("hitbox"), name_or_null(host, self.names[0])?),
            (atom!("hurtbox"), name_or_null(host, self.names[1])?),
            (atom!("x"), request.point.x.into()),
            (atom!("y"), request.point.y.into()),
            (atom!("direction"), Value::point(request.direction)?),
            (atom!("knockback"), Value::point(response.knockback_px_s)?),
            (atom!("data"), self.extras.data.clone()),
        ])?;
        Ok(self.record.insert(record).clone())
    }

    fn tell(&mut self, host: &mut Host, [to_attacker, to_target]: [&str; 2]) -> Result<()> {
        let Request { source, owner, target, .. } = *self.request;
        for row in source.into_iter().chain(owner.filter(|_| owner != source)) {
            host.emit(Event::on(row, to_attacker).from(source), |host| self.record(host))?;
        }
        host.emit(Event::on(target, to_target).from(source), |host| self.record(host))
    }

    pub fn send(&mut self, host: &mut Host) -> Result<()> {
        let (Request { source, owner, target, point, direction, .. }, response) = (*self.request, self.response);
        if response.refusal.is_some() {
            return self.tell(host, ["attack:refused", "hit:refused"]);
        }
        let blow = health::Blow { source, killer: owner.or(source), is_lethal: response.has_killed };
        health::announce_hit(host, target, blow, |host| self.tell(host, ["attack:hit", "hit"]))?;
        play_feedback(host, &self.extras.fx, |host| {
            let [x, y, dx, dy] = [point.x, point.y, direction.x, direction.y].map(Value::from);
            Ok([host.wrap(target)?, x, y, dx, dy, response.has_killed.into()])
        })
    }
}

pub(super) fn send_reflection(host: &mut Host, reflection: &Reflection, fx: &Value) -> Result<()> {
    let Reflection { projectile, reflector, owner, point, .. } = *reflection;
    let body = host.world.physics.colliders.get(projectile);
    let direction = body.map(|body| body.velocity().normalize_or_zero()).unwrap_or_default();
    for row in [projectile, reflector].into_iter().chain((owner != reflector).then_some(owner)) {
        host.emit(Event::on(row, "reflect").from(Some(reflector)), |host| {
            Value::object([
                (atom!("projectile"), host.wrap(projectile)?),
                (atom!("by"), host.wrap(reflector)?),
                (atom!("owner"), host.wrap(owner)?),
                (atom!("previousOwner"), node_or_null(host, reflection.previous_owner)?),
                (atom!("attack"), reflection.attack_id.into()),
                (atom!("previousAttack"), reflection.previous_attack_id.into()),
                (atom!("x"), point.x.into()),
                (atom!("y"), point.y.into()),
            ])
        })?;
    }
    play_feedback(host, fx, |host| {
        let [x, y, dx, dy] = [point.x, point.y, direction.x, direction.y].map(Value::from);
        Ok([host.wrap(projectile)?, x, y, dx, dy, false.into()])
    })
}
