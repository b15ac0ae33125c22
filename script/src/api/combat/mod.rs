//! `$.hits`, and the tick's hits in their turn. `$.combat` and `$.weapons` are JavaScript, and use none of this.

pub(super) mod options;
mod report;

use sente_action::hits::{Attack, Candidate, Request};
use sente_kernel::{Row, Store, Symbol, Vec2, error};
use sente_physics::areas::{AreaId, Sharing, Uses, natural_owner};
use smallvec::SmallVec;

use self::options::{Extras, set_blow_option, sharing_from};
use self::report::{Report, send_reflection};
pub(super) use self::report::{name_or_null, node_or_null};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Event, Host, coordinate, describe, text};

/// For the hit boxes that have any, by name.
#[derive(Default)]
struct AllExtras(Store<SmallVec<[(Symbol, Extras); 1]>>);

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.functions(
        "hits",
        &[
            ("deal", deal),
            ("attack", |host, _| Ok(host.world.physics.areas.new_id().into())),
            ("stats", |host, _| host.value_from(&{ host.world.action.hits.totals })),
        ],
    )?;
    api.on_forget(|host, row| drop(host.state::<AllExtras>().0.remove(row)));
    api.script("hits.js", include_str!("../../../js/hits.js"));
    api.script("combat.js", include_str!("../../../js/combat.js"));
    api.script("weapons.js", include_str!("../../../js/weapons.js"));
    Ok(())
}

pub(super) fn extras(host: &mut Host, row: Row, name: Symbol) -> Extras {
    let mut all = host.state::<AllExtras>().0.get(row).into_iter().flatten();
    all.find(|(of, _)| *of == name).map(|(_, extras)| extras.clone()).unwrap_or_default()
}

pub(super) fn set_extras(host: &mut Host, row: Row, name: Symbol, extras: Extras) {
    let AllExtras(store) = host.state();
    store.get_mut(row).into_iter().for_each(|all| all.retain(|(of, _)| *of != name));
    if !(extras.data.is_undefined() && extras.fx.is_undefined()) {
        store.get_or_insert_with(row, SmallVec::new).push((name, extras));
    }
}

fn extras_of(host: &mut Host, id: AreaId) -> Extras {
    let area = &host.world.physics.areas[id];
    extras(host, area.row, area.name)
}

/// Before the contacts, whose handlers may remove a shot that has hit something on its way to a wall.
pub(super) fn deliver_hits(host: &mut Host) -> Result<()> {
    for index in 0..host.world.physics.areas.opened().len() {
        let area = &host.world.physics.areas[host.world.physics.areas.opened()[index]];
        let (row, name, attack_id) = (area.row, area.name, area.attack_id());
        if area.is_as_passed() {
            host.emit(Event::on(row, "attack:start"), |host| {
                Value::object([(atom!("attack"), attack_id.into()), (atom!("area"), name_or_null(host, Some(name))?)])
            })?;
        }
    }
    for index in 0..host.world.action.hits.candidates().len() {
        let candidate = host.world.action.hits.candidates()[index];
        if candidate.meeting.is_reflection { reflect(host, &candidate)? } else { strike(host, &candidate)? }
    }
    Ok(())
}

fn strike(host: &mut Host, candidate: &Candidate) -> Result<()> {
    let world = &mut host.world;
    let Some(request) = world.action.hits.request_for(candidate, &world.physics, &world.core.nodes) else {
        return Ok(());
    };
    let source = world.core.nodes.slots.owner(world.physics.areas[candidate.meeting.striker].row);
    let response = world.action.strike(&request, &mut world.physics, &mut world.core);
    if response.is_repeat {
        return Ok(());
    }
    let extras = extras_of(host, candidate.meeting.striker);
    Report::new(host, &request, response, extras).send(host)?;
    if response.consumes_source && host.world.core.nodes.slots.holds(source) {
        consume(host, source.row, "hit", request.point)?;
    }
    Ok(())
}

fn reflect(host: &mut Host, candidate: &Candidate) -> Result<()> {
    let world = &mut host.world;
    let Some(reflection) = world.action.reflect(candidate, &mut world.physics, &mut world.core.nodes) else {
        return Ok(());
    };
    let fx = extras_of(host, reflection.hitbox).fx;
    send_reflection(host, &reflection, &fx)
}

/// After the contacts, so that a shot hears of the wall first. A flight has its own rules for walls.
pub(super) fn deliver_stops(host: &mut Host) -> Result<()> {
    for index in 0..host.world.action.hits.n_stops() {
        if let Some(row) = host.world.action.take_stopped(index, &host.world.physics) {
            consume(host, row, "wall", host.world.core.nodes.pos(row))?;
        }
    }
    Ok(())
}

fn consume(host: &mut Host, row: Row, reason: &str, point: Vec2) -> Result<()> {
    let stay = host.world.core.nodes.slots.owner(row);
    host.emit(Event::on(row, "consumed"), |_| {
        let reason = Value::string(reason)?;
        Value::object([(atom!("reason"), reason), (atom!("x"), point.x.into()), (atom!("y"), point.y.into())])
    })?;
    host.release_or_remove(stay)
}

/// The options of `deal` that say who and where.
#[derive(Default)]
struct Circumstances {
    source: Option<Row>,
    owner: Option<Row>,
    sharing: Sharing,
    hurtbox: Value,
    direction: Option<Vec2>,
    point: [Option<f32>; 2],
}

impl Circumstances {
    fn set(&mut self, host: &mut Host, key: &str, value: Value) -> Result<()> {
        match key {
            // Whoever dealt the blow may be long gone.
            "source" => self.source = host.selection(&value).map(|nodes| host.first_quietly(&nodes))?,
            "owner" => self.owner = host.selection(&value).map(|nodes| host.first_quietly(&nodes))?,
            "attack" if !value.is_string() => self.sharing = sharing_from(host, &value)?,
            "hurtbox" => self.hurtbox = value,
            "direction" => self.direction = Some(host.point(&value)?),
            "x" | "y" => self.point[usize::from(key == "y")] = Some(coordinate(&value, key)?),
            _ => return Err(error!(BadArgument, "{key}: {} is not an option of a blow", describe(&value)).into()),
        }
        Ok(())
    }
}

fn hurtbox_named(host: &Host, target: Row, name: &Value) -> Result<AreaId> {
    let (areas, symbols) = (&host.world.physics.areas, &host.world.core.nodes.names.symbols);
    let found = symbols.find(&text(name, "hurtbox")?).and_then(|name| areas.find(target, name));
    let found = found.filter(|&id| areas[id].uses.contains(Uses::HURTS));
    Ok(found.ok_or_else(|| error!(UnknownName, "the target has no hurt box named {}", describe(name)))?)
}

fn deal(host: &mut Host, call: &Call) -> Result {
    let (mut attack, mut extras, mut given) = (Attack::default(), Extras::default(), Circumstances::default());
    if !call[1].is_object() {
        return Err(
            error!(BadArgument, "a blow is an object such as {{ damage: 1 }}, not {}", describe(&call[1])).into()
        );
    }
    host.for_entries(&call[1], |host, key, value| {
        let key = text(key, "a key")?;
        let is_done = value.is_undefined() || set_blow_option(host, (&mut attack, &mut extras), &key, &value)?;
        if is_done { Ok(()) } else { given.set(host, &key, value) }
    })?;
    let targets = host.selection(&call[0])?;
    let Some(target) = host.first_quietly(&targets) else {
        return match targets.is_empty() {
            true => host.target_row(&call[0]).map(|_| Value::UNDEFINED),
            false => host.call_internal(atom!("missedBlow"), &[call[0].clone(), call[1].clone()]),
        };
    };
    let has_hurtbox = !given.hurtbox.is_nullish() && host.world.core.nodes.slots.is_live(target);
    let hurtbox = has_hurtbox.then(|| hurtbox_named(host, target, &given.hurtbox)).transpose()?;

    let (world, source) = (&mut host.world, given.source);
    let nodes = &world.core.nodes;
    let (owner, pos) = (given.owner.or(source.map(|row| natural_owner(nodes, row))), nodes.pos(target));
    attack.team = attack.team.or(owner.map(|row| nodes.stats[row].team));
    let direction = given.direction.or(source.or(owner).map(|row| pos - nodes.pos(row))).unwrap_or_default();
    let request = Request {
        attack,
        attack_id: if let Sharing::Id(id) = given.sharing { id } else { world.physics.areas.new_id() },
        is_shared: given.sharing != Sharing::None,
        hitbox: None,
        hurtbox,
        source,
        owner,
        target,
        point: Vec2::new(given.point[0].unwrap_or(pos.x), given.point[1].unwrap_or(pos.y)),
        direction: direction.normalize_or_zero(),
    };
    let response = world.action.strike(&request, &mut world.physics, &mut world.core);
    let mut report = Report::new(host, &request, response, extras);
    if !response.is_repeat {
        report.send(host)?;
    }
    report.record(host)
}
