//! The options of attacks and hurt boxes. Pools read these on every spawn, so they are read without serde.

use sente_action::hits::{Attack, Consume, Guard, Knockback};
use sente_action::ticks;
use sente_kernel::{Symbol, Vec2, error};
use sente_physics::areas::Sharing;

use crate::bridge::{Result, Value};
use crate::host::{Host, coordinate, describe, number, text, unbounded};

const MAX_IMMUNITIES: usize = 64;

/// What only script knows of an attack.
#[derive(Clone, Default)]
pub(crate) struct Extras {
    pub data: Value,
    pub fx: Value,
}

pub(crate) fn amount(value: &Value, what: &str) -> Result<f32> {
    match coordinate(value, what)? {
        ..0.0 => Err(error!(BadNumber, "{what} cannot be negative").into()),
        amount => Ok(amount),
    }
}

pub(crate) fn symbol(host: &mut Host, value: &Value, what: &str) -> Result<Symbol> {
    Ok(host.world.core.nodes.names.symbols.intern(&text(value, what)?)?)
}

/// None for null and false.
fn unless_off<T>(value: &Value, read: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    (!value.is_nullish() && value.as_bool() != Some(false)).then(read).transpose()
}

fn set_knockback(host: &mut Host, attack: &mut Attack, value: &Value) -> Result<()> {
    if !value.is_object() {
        let along = unless_off(value, || coordinate(value, "knockback"))?;
        attack.knockback = along.map_or(Knockback::None, Knockback::Along);
        return Ok(());
    }
    let (mut sideways, mut speed) = (Vec2::ZERO, None);
    host.for_entries(value, |_, key, value| {
        match &*text(key, "a key")? {
            _ if value.is_undefined() => {}
            "x" => sideways.x = coordinate(&value, "the knockback's x")?,
            "y" => sideways.y = coordinate(&value, "the knockback's y")?,
            "speed" => speed = Some(coordinate(&value, "the knockback's speed")?),
            "ms" => attack.knockback_ms = amount(&value, "the knockback's ms")?,
            key => return Err(error!(BadArgument, "a knockback has x and y, or speed, and ms; not '{key}'").into()),
        }
        Ok(())
    })?;
    attack.knockback = speed.map_or(Knockback::Sideways(sideways), Knockback::Along);
    Ok(())
}

/// Gives whether the key is an option that hit boxes and `$.hits.deal` share.
pub(crate) fn set_blow_option(
    host: &mut Host,
    (attack, extras): (&mut Attack, &mut Extras),
    key: &str,
    value: &Value,
) -> Result<bool> {
    match key {
        "damage" => match unless_off(value, || unbounded(value, "damage"))? {
            Some(..0.0) => return Err(error!(BadNumber, "damage cannot be negative").into()),
            damage => attack.damage = damage.unwrap_or(0.0),
        },
        "type" => attack.kind = unless_off(value, || symbol(host, value, "type"))?,
        "knockback" => set_knockback(host, attack, value)?,
        "team" => attack.team = unless_off(value, || number(value, "team"))?,
        "repeat" => attack.repeat_ticks = unless_off(value, || amount(value, "repeat"))?.map(ticks),
        "invulnerable" => attack.invulnerable_ms = unless_off(value, || amount(value, key))?.unwrap_or(0.0),
        "friendlyFire" => attack.hits_friends = value.is_truthy(),
        "data" => extras.data = value.clone(),
        "fx" if value.is_string() || value.is_object() || !value.is_truthy() => extras.fx = value.clone(),
        "fx" => return Err(error!(BadArgument, "fx is a preset or its name, not {}", describe(value)).into()),
        _ => return Ok(false),
    }
    Ok(true)
}

/// Gives whether the key is one of the other options of a hit box.
pub(crate) fn set_hitbox_option(attack: &mut Attack, key: &str, value: &Value) -> Result<bool> {
    match key {
        "pierce" if value.as_bool() == Some(true) || value.as_f64() == Some(f64::INFINITY) => attack.pierce = Some(!0),
        "pierce" => attack.pierce = unless_off(value, || amount(value, key))?.map(|n_targets| n_targets as u32),
        "consume" => {
            attack.consume = match (value.as_bool(), value.as_text().as_deref()) {
                _ if value.is_nullish() => None,
                (Some(is_on), _) => Some(if is_on { Consume::OnHitOrWall } else { Consume::Never }),
                (_, Some("hit")) => Some(Consume::OnHit),
                _ => return Err(error!(BadArgument, "consume is true, false or 'hit', not {}", describe(value)).into()),
            }
        }
        "reflect" if value.as_bool().is_some() || value.is_nullish() => attack.reflect_factor = 1.0,
        "reflect" => attack.reflect_factor = amount(value, key)?,
        "reflectable" => attack.is_reflectable = value.is_truthy(),
        "outlivesOwner" => attack.outlives_owner = (!value.is_nullish()).then(|| value.is_truthy()),
        _ => return Ok(false),
    }
    Ok(true)
}

/// The option `attack`.
pub(crate) fn sharing_from(host: &mut Host, value: &Value) -> Result<Sharing> {
    match value.as_f64() {
        _ if value.is_nullish() => Ok(Sharing::None),
        _ if value.is_string() => symbol(host, value, "attack").map(Sharing::Label),
        Some(id) if id == id as u64 as f64 && (1..=host.world.physics.areas.last_id()).contains(&(id as u64)) => {
            Ok(Sharing::Id(id as u64))
        }
        _ => Err(error!(BadArgument, "attack is an id from $.hits.attack() or a hit, not {}", describe(value)).into()),
    }
}

/// Gives whether the key is an option of a hurt box.
pub(crate) fn set_guard_option(host: &mut Host, guard: &mut Guard, key: &str, value: &Value) -> Result<bool> {
    match key {
        "multiplier" => guard.multiplier = amount(value, key)?,
        "knockback" => guard.knockback_factor = amount(value, key)?,
        "invulnerable" => guard.invulnerable_ms = unless_off(value, || amount(value, key))?.unwrap_or(0.0),
        "immune" => {
            if value.is_array() && host.len_of(value)? > MAX_IMMUNITIES {
                return Err(error!(Limit, "a hurt box is immune to at most {MAX_IMMUNITIES} types").into());
            }
            let kinds = if value.is_array() { host.items(value)? } else { vec![value.clone()] };
            let kinds = kinds.iter().filter(|kind| !kind.is_nullish());
            guard.immune_to = kinds.map(|kind| symbol(host, kind, "a type of damage")).collect::<Result<_>>()?;
        }
        _ => return Ok(false),
    }
    Ok(true)
}
