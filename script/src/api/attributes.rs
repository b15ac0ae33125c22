//! `.attr`, `.data` and the fields of raw nodes. Numbers go through the kernel's property table.

use sente_kernel::nodes::{Motion, Property};
use sente_kernel::{Row, error};

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Attribute, Host, Selection, coordinate, describe, number, text};

/// Properties that the wrapper reads with `name()` and writes with `name(value)`.
const METHODS: [&str; 13] = [
    "width",
    "height",
    "angle",
    "alpha",
    "opacity",
    "layer",
    "depth",
    "radius",
    "intensity",
    "maxHp",
    "speed",
    "team",
    "value",
];

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[("attr", attr), ("data", data)])?;
    let (wrapper, node) = (api.host.registry.wrapper_prototype.clone(), api.host.registry.node_prototype.clone());
    for (index, &(name, _)) in (0..).zip(Property::NAMES) {
        api.accessor(&node, name, get_property, Some(set_property), index)?;
        if matches!(name, "x" | "y" | "w" | "h") {
            api.accessor(&wrapper, name, get_property, Some(set_property), index)?;
        } else if METHODS.contains(&name) || name == "max" {
            let method = |host: &mut Host, call: &Call| {
                if call.args.is_empty() { get_property(host, call) } else { set_property(host, call) }
            };
            api.add_with_data(&wrapper, name, method, index)?;
        }
    }

    api.attribute("id", Attribute { get: Some(id), set: set_id });
    api.attribute("tag", Attribute { get: Some(tag), set: add_tag });
    let is_fixed = |_: &mut Host, _, _: &Value| Err(error!(BadArgument, "a node's uid cannot be set").into());
    api.attribute("uid", Attribute { get: Some(uid), set: is_fixed });
    api.node_field("uid", |host, call| field(host, call, uid), None)?;
    api.node_field("tag", |host, call| field(host, call, tag), None)?;
    api.node_field("attrs", |host, call| field(host, call, Host::attrs), None)?;
    let write_id = |host: &mut Host, call: &Call| host.write_each(call, |host, row| set_id(host, row, &call[0]));
    api.node_field("id", |host, call| field(host, call, id), Some(write_id))
}

fn field(host: &mut Host, call: &Call, get: fn(&mut Host, Row) -> Result) -> Result {
    host.first(call)?.map_or(Ok(Value::UNDEFINED), |row| get(host, row))
}

fn uid(host: &mut Host, row: Row) -> Result {
    Ok(host.world.core.nodes.slots.uid(row).into())
}

fn tag(host: &mut Host, row: Row) -> Result {
    Value::string(host.world.core.nodes.names.tag_name(row))
}

fn add_tag(host: &mut Host, row: Row, value: &Value) -> Result<()> {
    let wrapper = host.wrap(row)?;
    host.call_method(&wrapper, atom!("addTag"), std::slice::from_ref(value)).map(drop)
}

fn id(host: &mut Host, row: Row) -> Result {
    host.world.core.nodes.names.id(row).map_or(Ok(Value::NULL), Value::string)
}

fn set_id(host: &mut Host, row: Row, value: &Value) -> Result<()> {
    let id = if value.is_nullish() { None } else { Some(host.stringify(value)?) };
    if host.world.core.nodes.slots.is_live(row) {
        host.world.core.nodes.names.set_id(row, id.as_deref());
    }
    Ok(())
}

fn get_property(host: &mut Host, call: &Call) -> Result {
    let (name, property) = Property::NAMES[call.data as usize];
    host.first(call)?.map_or(Ok(0.into()), |row| host.property(row, name, property))
}

fn set_property(host: &mut Host, call: &Call) -> Result {
    let (name, property) = Property::NAMES[call.data as usize];
    host.write_each(call, |host, row| host.set_property(row, name, property, &call[0]))
}

/// Games name teams and values as often as they number them. A name is kept in `attrs`.
fn may_be_a_word(property: Property) -> bool {
    matches!(property, Property::Team | Property::Value)
}

impl Host {
    #[inline]
    fn property(&mut self, row: Row, name: &str, property: Property) -> Result {
        if may_be_a_word(property) {
            let attrs = self.objects.of(row).attrs.clone();
            let word = self.get_by(&attrs, Value::string(name)?)?;
            if !word.is_undefined() {
                return Ok(word);
            }
        }
        Ok(self.world.core.nodes.get(row, property).into())
    }

    #[inline]
    fn set_property(&mut self, row: Row, name: &str, property: Property, value: &Value) -> Result<()> {
        if may_be_a_word(property) && (value.is_string() || self.property(row, name, property)?.is_string()) {
            let (attrs, word) = (self.attrs(row)?, if value.is_string() { value.clone() } else { Value::UNDEFINED });
            self.set_by(&attrs, Value::string(name)?, word)?;
            if value.is_string() {
                return Ok(());
            }
        }
        let amount = number(value, name)?;
        if amount.abs() > property.limit() {
            coordinate(value, name)?;
        }
        let motion = if property == Property::Angle { self.motion(row) } else { Motion::Teleport };
        let nodes = &mut self.world.core.nodes;
        nodes.set(row, property, amount, motion);
        if property == Property::Hp {
            nodes.stats[row].max_hp = nodes.stats[row].max_hp.max(amount);
        }
        Ok(())
    }

    /// `.attr(name)`. `key` is the same name as a JavaScript string.
    pub(crate) fn attribute(&mut self, row: Row, name: &str, key: &Value) -> Result {
        match (self.registry.attributes.get(name), Property::from_name(name)) {
            (Some(&Attribute { get: Some(get), .. }), _) => get(self, row),
            (None, Some(property)) => self.property(row, name, property),
            _ => {
                let attrs = self.objects.of(row).attrs.clone();
                let value = self.get_by(&attrs, key.clone())?;
                if value.is_undefined() { self.own_field(row, key.clone()) } else { Ok(value) }
            }
        }
    }

    /// Sets an attribute that is not the tag's own. `undefined` leaves a known one as it is.
    pub(crate) fn set_common_attribute(&mut self, row: Row, name: &str, key: &Value, value: &Value) -> Result<()> {
        match (self.registry.attributes.get(name), Property::from_name(name)) {
            // A getter or an earlier attribute may have removed the node.
            _ if !self.world.core.nodes.slots.is_live(row) => Ok(()),
            (Some(_), _) | (_, Some(_)) if value.is_undefined() => Ok(()),
            (Some(attribute), _) => (attribute.set)(self, row, value),
            (None, Some(property)) => self.set_property(row, name, property, value),
            (None, None) => {
                let attrs = self.attrs(row)?;
                self.set_by(&attrs, key.clone(), value.clone())
            }
        }
    }

    /// `.attr(key, value)`
    pub(crate) fn set_attribute(&mut self, row: Row, key: &Value, value: &Value) -> Result<()> {
        let name = text(key, "an attribute's name")?;
        let tag = self.tag_named(self.world.core.nodes.names.tag_name(row));
        match (tag.own_keys.contains(&&*name), tag.set_own) {
            (true, Some(set_own)) => set_own(self, row, &name, value),
            (true, None) => Err(error!(BadArgument, "'{name}' can only be given when a <{}> is made", tag.name).into()),
            (false, _) => self.set_common_attribute(row, &name, key, value),
        }
    }
}

/// The forms that `.attr` and `.data` share: `()`, `(key)`, `(key, value)` and `({…})`.
fn keyed(
    host: &mut Host,
    call: &Call,
    all: fn(&mut Host, Row) -> Result,
    get: fn(&mut Host, Row, &Value) -> Result,
    set: fn(&mut Host, Row, &Value, &Value) -> Result<()>,
) -> Result {
    match call.args {
        [] => host.first(call)?.map_or_else(|| Value::object([]), |row| all(host, row)),
        [entries] if entries.is_object() && Selection::of(entries).is_none() => {
            host.write_each(call, |host, row| host.for_entries(entries, |host, key, value| set(host, row, key, &value)))
        }
        [key, ..] if !key.is_string() => {
            Err(error!(BadArgument, "a key must be a string, not {}", describe(key)).into())
        }
        [key] => host.first(call)?.map_or(Ok(Value::UNDEFINED), |row| get(host, row, key)),
        [key, value, ..] => host.write_each(call, |host, row| set(host, row, key, value)),
    }
}

fn copy_of(host: &mut Host, object: Value) -> Result {
    host.call_internal(atom!("copy"), &[object])
}

fn attr(host: &mut Host, call: &Call) -> Result {
    keyed(
        host,
        call,
        |host, row| host.attrs(row).and_then(|attrs| copy_of(host, attrs)),
        |host, row, key| host.attribute(row, &text(key, "an attribute's name")?, key),
        Host::set_attribute,
    )
}

fn data(host: &mut Host, call: &Call) -> Result {
    keyed(
        host,
        call,
        |host, row| host.data(row).and_then(|data| copy_of(host, data)),
        |host, row, key| host.data(row).and_then(|data| host.get_by(&data, key.clone())),
        |host, row, key, value| host.data(row).and_then(|data| host.set_by(&data, key.clone(), value.clone())),
    )
}
