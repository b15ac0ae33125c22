//! `<layer>` and `.parallax`. A layer hands its order and parallax to its descendants as they join it.

use sente_gfx::Parallax;
use sente_kernel::nodes::Figure;
use sente_kernel::{Color, Row, Store, Vec2, error};

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Attribute, Host, Moment, Tag, coordinate, coordinate_or};

/// A layer's tint is drawn after its children.
const TINT_DEPTH: f32 = 1e6;

#[derive(Default)]
struct Layers {
    /// The order that each layer last handed down.
    orders: Store<i32>,
    has_parallax: bool,
}

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.tag(Tag {
        name: "layer",
        figure: Figure::Nothing,
        size: Vec2::ZERO,
        create: Some(create),
        own_keys: &["order", "modulate"],
        set_own: Some(set_option),
        ..Tag::PLAIN
    });
    api.attribute(
        "parallax",
        Attribute { get: Some(factor), set: |host, row, value| set_factor(host, row, value, None) },
    );
    api.methods(&[("parallax", parallax)])?;
    api.internal(&[
        ("repeatNode", |host, call| {
            let period_px = (!call[0].is_nullish()).then(|| coordinate(&call[0], "period")).transpose()?;
            host.write_each(call, |host, row| {
                host.world.stage.accents.plane_mut(row).period_px = period_px;
                Ok(())
            })
        }),
        ("repeatOfNode", |host, call| {
            let period_px = host.read_first(call, |host, row| host.world.stage.accents.plane(row).period_px)?;
            Ok(period_px.map_or(Value::NULL, Value::from))
        }),
    ])?;
    api.at(Moment::BeforeBeatJobs, keep_up);
    api.at(Moment::BeforeDrawing, keep_up);
    api.on_forget(|host, row| _ = host.state::<Layers>().orders.remove(row));
    api.script("layers.js", include_str!("../../../js/layers.js"));
    Ok(())
}

fn create(host: &mut Host, row: Row, options: &Value) -> Result<()> {
    host.world.core.nodes.looks.depth[row] = TINT_DEPTH;
    host.world.stage.accents.plane_mut(row).covers_view = true;
    let order = host.get(options, atom!("order"))?;
    set_option(host, row, "order", &order)?;
    let tint = host.get(options, atom!("modulate"))?;
    set_option(host, row, "modulate", &tint)
}

fn set_option(host: &mut Host, row: Row, name: &str, value: &Value) -> Result<()> {
    if name == "order" {
        let order = coordinate_or(value, "order", 1.0)? as i32;
        host.world.core.nodes.looks.layer[row] = order;
        host.state::<Layers>().orders.insert(row, order);
        hand_down(host, row, None);
        return Ok(());
    }
    let tint = if value.is_nullish() { None } else { Some(host.color(value)?) };
    let looks = &mut host.world.core.nodes.looks;
    (looks.figure[row], looks.color[row]) = tint.map_or((Figure::Nothing, Color::WHITE), |tint| (Figure::Box, tint));
    let attrs = host.attrs(row)?;
    host.set_by(&attrs, Value::string(name)?, value.clone())
}

fn view_center(host: &Host) -> Vec2 {
    host.world.core.camera.view().center
}

fn factor(host: &mut Host, row: Row) -> Result {
    match host.world.stage.accents.plane(row).parallax {
        Some(Parallax { factor, .. }) if factor.x == factor.y => Ok(factor.x.into()),
        Some(Parallax { factor, .. }) => Value::array(factor.to_array().map(|factor| Ok(factor.into()))),
        None => Ok(Value::NULL),
    }
}

fn parallax(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return host.first(call)?.map_or(Ok(Value::NULL), |row| factor(host, row));
    }
    let anchor = host.get(&call[1], atom!("anchor"))?;
    let anchor = (!anchor.is_nullish()).then(|| host.point(&anchor)).transpose()?;
    host.write_each(call, |host, row| set_factor(host, row, &call[0], anchor))
}

fn set_factor(host: &mut Host, row: Row, value: &Value, anchor: Option<Vec2>) -> Result<()> {
    let factor = match value {
        _ if value.is_nullish() => None,
        _ if value.is_object() => Some(host.point(value)?),
        _ => Some(Vec2::splat(coordinate(value, "parallax")?)),
    };
    if factor.is_some() && host.world.physics.colliders.body(row).is_some() {
        host.warn(error!(BadArgument, "a node with a body has no parallax: it is drawn where it collides"));
        return Ok(());
    }
    let (is_pinned, anchor) = (anchor.is_some(), anchor.unwrap_or(view_center(host)));
    let parallax = factor.map(|factor| Parallax { factor, anchor, is_pinned, is_own: true, last_pos: None });
    host.world.stage.accents.plane_mut(row).parallax = parallax;
    host.state::<Layers>().has_parallax = true;
    host.join_layer(row);
    Ok(())
}

fn is_layer(host: &mut Host, row: Row) -> bool {
    host.state::<Layers>().orders.contains(row)
}

impl Host {
    /// Call when a node has a new parent.
    pub(crate) fn join_layer(&mut self, row: Row) {
        let layers = self.state::<Layers>();
        if layers.has_parallax || !layers.orders.is_empty() {
            let mut above = self.world.core.nodes.tree.parent(row);
            while let Some(ancestor) = above.filter(|&ancestor| !is_layer(self, ancestor)) {
                above = self.world.core.nodes.tree.parent(ancestor);
            }
            hand_down(self, row, above);
        }
    }
}

/// Gives a node and its descendants what the layer above it has.
fn hand_down(host: &mut Host, row: Row, mut layer: Option<Row>) {
    if is_layer(host, row) {
        layer = Some(row);
    } else {
        inherit(host, row, layer);
    }
    let mut next = host.world.core.nodes.tree.first_child(row);
    while let Some(child) = next {
        hand_down(host, child, layer);
        next = host.world.core.nodes.tree.next_sibling(child);
    }
}

fn inherit(host: &mut Host, row: Row, layer: Option<Row>) {
    let (center, has_body) = (view_center(host), host.world.physics.colliders.body(row).is_some());
    let (nodes, accents) = (&mut host.world.core.nodes, &mut host.world.stage.accents);
    if let Some(layer) = layer {
        nodes.looks.layer[row] = nodes.looks.layer[layer];
    }
    // A node is drawn with its parent, so that the two stay together.
    let leader = nodes.tree.parent(row).filter(|&parent| Some(parent) != layer);
    let (given, old) =
        (leader.or(layer).and_then(|source| accents.plane(source).parallax), accents.plane(row).parallax);
    let new = given.filter(|_| !has_body).map(|given| match old {
        _ if leader.is_some() || given.is_pinned => Parallax { is_own: false, last_pos: None, ..given },
        Some(old) if old.factor == given.factor => old,
        _ => Parallax { is_own: false, last_pos: None, anchor: center, ..given },
    });
    if new != old && !old.is_some_and(|old| old.is_own) {
        accents.plane_mut(row).parallax = new;
    }
}

/// Notices a layer whose order was written as a property, and nodes that were put somewhere else.
fn keep_up(host: &mut Host) -> Result<()> {
    for index in 0..host.state::<Layers>().orders.len() {
        let row = host.state::<Layers>().orders.rows()[index];
        let order = host.world.core.nodes.looks.layer[row];
        if std::mem::replace(&mut host.state::<Layers>().orders.split_mut().1[index], order) != order {
            hand_down(host, row, None);
        }
    }
    if host.state::<Layers>().has_parallax {
        let (center, nodes) = (view_center(host), &host.world.core.nodes);
        host.world.stage.accents.planes_mut().for_each(|(row, plane)| plane.notice_pos(nodes.pos(row), center));
    }
    Ok(())
}
