//! Making an area from options, or patching one.

use sente_action::hits::{Attack, Guard};
use sente_kernel::{Row, Symbol, Vec2, error};
use sente_physics::Shape;
use sente_physics::areas::{Area, MAX_AREAS_PER_NODE, Uses};

use super::bodies::{bits, extent, shape_from};
use crate::api::combat::options::{Extras, set_blow_option, set_guard_option, set_hitbox_option, sharing_from, symbol};
use crate::api::combat::{extras, set_extras};
use crate::bridge::{Result, Value, atom};
use crate::host::{Host, coordinate, describe, number, text};

enum Rules {
    None,
    Attack(Attack, Extras),
    Guard(Guard),
}

/// The options that depend on each other.
#[derive(Default)]
struct Given {
    shape: Value,
    sides: [Option<f32>; 2],
    radius: Value,
    points: Value,
    reports: Option<bool>,
    is_enabled: Option<bool>,
    has_rules: bool,
}

struct Draft {
    area: Area,
    rules: Rules,
    given: Given,
}

fn unless_null<T>(value: &Value, read: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    (!value.is_nullish()).then(read).transpose()
}

impl Draft {
    fn set(&mut self, host: &mut Host, key: &str, value: Value) -> Result<()> {
        let (area, given) = (&mut self.area, &mut self.given);
        match key {
            "role" => {}
            "shape" => given.shape = value,
            "w" | "h" => given.sides[usize::from(key == "h")] = Some(extent(&value, key)?),
            "radius" => given.radius = value,
            "points" => given.points = value,
            "x" => area.offset.x = coordinate(&value, key)?,
            "y" => area.offset.y = coordinate(&value, key)?,
            "angle" => area.angle = coordinate(&value, key)?,
            "sensor" => area.uses.set(Uses::SOLID, !value.is_truthy()),
            "enabled" => given.is_enabled = Some(value.is_truthy()),
            "contacts" => given.reports = Some(value.is_truthy()),
            "layer" => area.layer = unless_null(&value, || bits(host, &value))?,
            "mask" => area.mask = unless_null(&value, || bits(host, &value))?,
            "group" => area.group = unless_null(&value, || number(&value, key))?.map(|group| group as i32),
            "owner" => {
                let (owner, world) = (unless_null(&value, || host.target_row(&value))?, &host.world);
                area.owner = owner.map(|row| world.core.nodes.slots.id(row));
                if let Rules::Attack(attack, _) = &mut self.rules {
                    attack.owners_team = owner.map_or(0.0, |row| world.core.nodes.stats[row].team);
                }
            }
            _ if self.set_rule(host, key, &value)? => self.given.has_rules = true,
            _ => host.warn(error!(UnknownName, "'{key}' is not an option of this kind of area, and is ignored")),
        }
        Ok(())
    }

    fn set_rule(&mut self, host: &mut Host, key: &str, value: &Value) -> Result<bool> {
        let (attack, extras) = match &mut self.rules {
            Rules::None => return Ok(false),
            Rules::Guard(guard) => return set_guard_option(host, guard, key, value),
            Rules::Attack(attack, extras) => (attack, extras),
        };
        match key {
            "attack" => return sharing_from(host, value).map(|sharing| self.area.sharing = sharing).and(Ok(true)),
            "damage" => self.area.uses.set(Uses::STRIKES, !value.is_nullish()),
            "knockback" if value.is_truthy() => self.area.uses.insert(Uses::STRIKES),
            "reflect" => self.area.uses.set(Uses::REFLECTS, value.is_truthy()),
            _ => {}
        }
        Ok(set_blow_option(host, (attack, extras), key, value)? || set_hitbox_option(attack, key, value)?)
    }

    /// Without a `shape`, the other options imply one.
    fn settle_shape(&mut self, host: &mut Host, follows_body: bool) -> Result<()> {
        let (area, Given { shape, sides, radius, points, .. }) = (&mut self.area, &self.given);
        let named = unless_null(shape, || text(shape, "the shape"))?;
        let name = match (named.as_deref(), &area.shape) {
            (Some(name), _) => name,
            _ if !points.is_nullish() => "polygon",
            (_, Some(Shape::Capsule { .. })) if !radius.is_nullish() => "capsule",
            _ if !radius.is_nullish() => "circle",
            (_, None) if *sides != [None; 2] => "box",
            _ if follows_body && *sides == [None; 2] => "body",
            _ => "",
        };
        area.size = Vec2::new(sides[0].unwrap_or(area.size.x), sides[1].unwrap_or(area.size.y));
        match (name, &area.shape) {
            ("", _) if named.is_none() => {}
            ("body", _) => area.shape = None,
            ("polygon", Some(Shape::Polygon(_))) if points.is_nullish() => {}
            ("polygon", _) => area.shape = Some(shape_from(host, &Value::string(name)?, points)?),
            _ => area.shape = Some(shape_from(host, &Value::string(name)?, radius)?),
        }
        if name == "circle" && !radius.is_nullish() {
            area.size = Vec2::splat(2.0 * extent(radius, "the radius")?);
        }
        Ok(())
    }
}

/// What a call presets.
#[derive(Clone, Copy)]
pub(super) struct Preset {
    pub role: Option<&'static str>,
    /// Whether a new area follows the body and reports nothing, even without a combat option.
    pub is_for_combat: bool,
}

/// If an option is refused, nothing changes.
pub(super) fn define(host: &mut Host, row: Row, name: Symbol, preset: Preset, options: &Value) -> Result<()> {
    if !(options.is_object() || options.is_nullish()) {
        return Err(error!(BadArgument, "an area's options are an object, not {}", describe(options)).into());
    }
    let role = match (host.get(options, atom!("role"))?, preset.role) {
        (role, _) if !role.is_nullish() => Some(symbol(host, &role, "role")?),
        (_, role) => role.map(|role| host.world.core.nodes.names.symbols.intern(role)).transpose()?,
    };
    let old = host.world.physics.areas.find(row, name);
    let mut area = old.map_or_else(|| Area::new(row, name), |id| host.world.physics.areas[id].clone());
    let kept = old.filter(|_| role.is_none_or(|role| role == area.role));
    if kept.is_none() {
        (area.role, area.uses) = (role.unwrap_or(name), area.uses & (Uses::REPORTS | Uses::SOLID));
    }
    let hits = &host.world.action.hits;
    let rules = match (host.world.core.nodes.names.symbols.name(area.role), kept) {
        ("hitbox", Some(id)) => Rules::Attack(hits.attack(id), extras(host, row, name)),
        ("hitbox", None) => Rules::Attack(Attack::default(), Extras::default()),
        ("hurtbox", _) => Rules::Guard(hits.guard(kept.unwrap_or_default()).clone()),
        _ => Rules::None,
    };
    area.uses.set(Uses::HURTS, matches!(rules, Rules::Guard(_)));

    let mut draft = Draft { area, rules, given: Given::default() };
    host.for_entries(options, |host, key, value| match value.is_undefined() {
        true => Ok(()),
        false => draft.set(host, &text(key, "a key")?, value),
    })?;
    let is_for_combat = old.is_none() && (preset.is_for_combat || draft.given.has_rules);
    draft.settle_shape(host, is_for_combat)?;
    let Draft { mut area, rules, given } = draft;
    if let Some(reports) = given.reports.or(is_for_combat.then_some(false)) {
        area.uses.set(Uses::REPORTS, reports);
    }

    let (world, areas) = (&host.world, &host.world.physics.areas);
    if !world.core.nodes.slots.is_live(row) {
        return Ok(());
    } else if areas.of(row).len() == MAX_AREAS_PER_NODE && areas.find(row, name).is_none() {
        return Err(error!(Limit, "a node has at most {MAX_AREAS_PER_NODE} areas").into());
    }
    let id = host.world.physics.put_area(&mut host.world.core.nodes, area);
    match rules {
        Rules::None => {}
        Rules::Guard(guard) => host.world.action.hits.set_guard(id, guard),
        Rules::Attack(attack, extras) => {
            host.world.action.hits.set_attack(id, attack);
            set_extras(host, row, name, extras);
        }
    }
    if let Some(is_on) = given.is_enabled.or(old.is_none().then_some(true)) {
        host.world.physics.areas.set_enabled(row, name, is_on);
    }
    Ok(())
}
