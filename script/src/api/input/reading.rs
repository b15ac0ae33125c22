//! Reading keys and actions: on `$.input` itself, and on a context's token or a player, which share one prototype.

use sente_kernel::input::{ContextId, Input, Keys, N_PADS, Player, Reading, Scheme};
use sente_kernel::{Vec2, error};

use super::context_id;
use crate::bridge::{Call, Native, Result, Value, atom};
use crate::host::{Api, Host, describe, number, text};

/// The `data` of the functions whose receiver says where they read.
const ON_READER: u32 = 1;

pub(super) fn install(api: &mut Api) -> Result<()> {
    let functions: [(&'static str, Native); 8] = [
        ("down", |host, call| Ok(read(host, call, 0)?.is_down.into())),
        ("pressed", |host, call| Ok(read(host, call, 0)?.was_pressed.into())),
        ("released", |host, call| Ok(read(host, call, 0)?.was_released.into())),
        ("repeated", |host, call| Ok(read(host, call, 0)?.was_repeated.into())),
        ("value", |host, call| Ok(read(host, call, 0)?.value.into())),
        ("axis", |host, call| Ok((read(host, call, 1)?.value - read(host, call, 0)?.value).into())),
        ("vec", |host, call| Value::point(Input::direction_of(sides(host, call, Scheme::Wasd)?))),
        ("navigate", navigate),
    ];
    let prototype = Value::object([])?;
    functions.iter().try_for_each(|&(name, function)| api.add_with_data(&prototype, name, function, ON_READER))?;
    api.host.registry.internal.define(atom!("inputReader"), prototype)?;
    api.functions("input", &functions)
}

/// The keys that count, and the context that they are read in.
#[inline]
fn source(host: &mut Host, call: &Call) -> Result<(Keys, Option<ContextId>)> {
    if call.data != ON_READER {
        return Ok((Keys::ALL, None));
    }
    let (slot, context) = (host.get(call.this, atom!("index"))?, host.get(call.this, atom!("contextId"))?);
    let among = match (!slot.is_nullish()).then(|| pad_slot(&slot)).transpose()? {
        None => Keys::ALL,
        Some(0) => Player::Pad(0).keys(),
        Some(slot) => Keys::of_pad(slot),
    };
    Ok((among, (!context.is_nullish()).then(|| context_id(&context)).transpose()?))
}

pub(super) fn pad_slot(slot: &Value) -> Result<u8> {
    let given = number(slot, "the pad's slot")?;
    let found = (0..N_PADS).find(|&slot| f64::from(slot) == given);
    found.ok_or_else(|| error!(BadNumber, "a pad's slot is 0, 1, 2 or 3, not {given}").into())
}

impl Host {
    /// Looks up a name or each of an array of names, and joins what it finds. An unknown name gives a warning.
    #[inline]
    fn for_input_names<T: Default + std::ops::BitOr<Output = T>>(
        &mut self,
        names: &Value,
        look_up: impl Fn(&Input, &str) -> Option<T>,
    ) -> Result<T> {
        let find = |host: &mut Self, name: &Value| {
            let name = text(name, "a key or action")?;
            Ok(look_up(&host.world.core.input, &name).unwrap_or_else(|| {
                host.warn(error!(UnknownName, "'{name}' is neither a key nor a bound action"));
                T::default()
            }))
        };
        if !names.is_array() {
            return find(self, names);
        }
        (0..self.len_of(names)?).try_fold(T::default(), |all, index| {
            let name = self.get_by(names, index.into())?;
            Ok(all | find(self, &name)?)
        })
    }

    pub(super) fn keys(&mut self, names: &Value) -> Result<Keys> {
        self.for_input_names(names, |input, name| input.look_up(name).map(|(keys, _)| keys))
    }

    pub(crate) fn check_input_names(&mut self, names: &Value) -> Result<()> {
        self.keys(names).map(drop)
    }
}

#[inline]
fn read(host: &mut Host, call: &Call, argument: usize) -> Result<Reading> {
    let ((among, within), reader) = (source(host, call)?, host.reader);
    host.for_input_names(&call[argument], |input, name| input.read_name(reader, name, among, within))
}

fn sides(host: &mut Host, call: &Call, default: Scheme) -> Result<[Reading; 4]> {
    let scheme = match call[0].as_text().as_deref() {
        None if call[0].is_nullish() => default,
        Some("wasd") => Scheme::Wasd,
        Some("arrows") => Scheme::Arrows,
        Some("both") => Scheme::Both,
        _ => {
            let given = describe(&call[0]);
            return Err(error!(BadArgument, "the scheme must be 'wasd', 'arrows' or 'both', not {given}").into());
        }
    };
    let (among, within) = source(host, call)?;
    Ok(host.world.core.input.read_sides(host.reader, scheme, among, within))
}

fn navigate(host: &mut Host, call: &Call) -> Result {
    let [left, right, up, down] = sides(host, call, Scheme::Both)?.map(|side| f32::from(side.was_repeated));
    Value::point(Vec2::new(right - left, down - up))
}
