//! Finding a clip's targets. It happens once, before the clip plays, and a failure leaves the player as it was.

use sente_animation::clips::{Binding, Bindings, Channel, Clip, Gate, Window};
use sente_kernel::nodes::Property;
use sente_kernel::{Error, Row, error};
use sente_physics::areas::Uses;
use smallvec::SmallVec;

use crate::bridge::{Result, Value};
use crate::host::Host;

type Rows = SmallVec<[Row; 8]>;

fn is_path(target: &str) -> bool {
    target.split('/').all(|name| name == ".." || name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)))
}

/// The child with this id or `name`, or else the first such node further down.
fn below(host: &mut Host, parent: Row, name: &str) -> Result<Option<Row>> {
    let tree = &host.world.core.nodes.tree;
    if name == ".." {
        return Ok(tree.parent(parent));
    }
    let deeper = tree.subtree(parent).skip(1).filter(|&row| tree.parent(row) != Some(parent));
    let candidates: SmallVec<[Row; 32]> = tree.children(parent).chain(deeper).collect();
    for row in candidates {
        let attrs = host.objects.of(row).attrs.clone();
        let given = host.get(&attrs, crate::bridge::atom!("name"))?.as_text();
        if host.world.core.nodes.names.id(row) == Some(name) || given.is_some_and(|given| *given == *name) {
            return Ok(Some(row));
        }
    }
    Ok(None)
}

/// A selector means its matches under the root if there are any, so that one clip serves many copies of a figure.
fn find(host: &mut Host, root: Option<Row>, target: Option<&str>) -> Result<Rows> {
    let Some(target) = target else { return Ok(root.into_iter().collect()) };
    if is_path(target) {
        let mut found = root;
        for name in target.split('/') {
            found = found.map_or(Ok(None), |parent| below(host, parent, name))?;
        }
        if found.is_some() || target.contains(['/', '.']) {
            return Ok(found.into_iter().collect());
        }
    }
    let tree = &host.world.core.nodes.tree;
    let mut rows = Rows::new();
    for row in root.iter().flat_map(|&root| tree.subtree(root)).collect::<SmallVec<[Row; 32]>>() {
        rows.extend(host.matches(target, row)?.then_some(row));
    }
    if rows.is_empty() {
        rows.extend(host.select(target)?.iter().map(|id| id.row));
    }
    Ok(rows)
}

fn missing(clip: &Clip, target: Option<&str>) -> Error {
    match target {
        Some(target) => error!(MissingTarget, "clip '{}': no node matches the target '{target}'", clip.name),
        None => error!(MissingTarget, "clip '{}' needs a root; give its player a target()", clip.name),
    }
}

pub(super) fn bind(host: &mut Host, clip: &Clip, root: Option<Row>) -> Result<Bindings> {
    let mut bindings = host.world.clips.empty_bindings();
    let mut rows = Rows::new();
    for (index, track) in clip.tracks.iter().enumerate() {
        let target = track.target.as_deref();
        if index == 0 || clip.tracks[index - 1].target != track.target {
            rows = find(host, root, target)?;
        }
        let blank = Channel { track: index as u32, target: None, n_frames: 0, rest: None, written: None };
        match (track.binding, rows.is_empty()) {
            (Binding::Value, _) => bindings.channels.push(blank),
            (Binding::Script, true) if target.is_none() => bindings.channels.push(blank),
            (_, true) => return Err(missing(clip, target).into()),
            (binding, false) => {
                bindings.channels.extend(rows.iter().filter_map(|&row| channel(host, clip, binding, row, blank)));
            }
        }
    }
    for (index, window) in clip.windows.iter().enumerate() {
        add_gates(host, clip, root, index as u8, window, &mut bindings.gates)?;
    }
    Ok(bindings)
}

/// None, after a warning, if the node cannot take the track.
fn channel(host: &mut Host, clip: &Clip, binding: Binding, row: Row, blank: Channel) -> Option<Channel> {
    let (nodes, world) = (&host.world.core.nodes, &host.world);
    let n_frames = nodes.looks.sheets.get(row).map_or(0, |sheet| sheet.n_frames());
    let is_emitting = (binding == Binding::Emitting).then(|| world.stage.particles.get(row)).flatten();
    let problem = match binding {
        _ if !nodes.slots.is_live(row) => return None,
        Binding::Property(Property::X | Property::Y | Property::Angle)
            if world.physics.colliders.body(row).is_some_and(|body| body.is_dynamic()) =>
        {
            "is a dynamic body, which only physics moves; aim the track at a child"
        }
        Binding::Frame if n_frames == 0 => "has no sheet; call frames() first",
        Binding::Emitting if is_emitting.is_none() => "is not a <particles>",
        _ => {
            let rest = is_emitting.map(|emitter| u8::from(emitter.is_emitting()).into());
            return Some(Channel { target: Some(nodes.slots.owner(row)), n_frames, rest, ..blank });
        }
    };
    let tag = nodes.names.tag_name(row);
    host.warn(error!(BadArgument, "clip '{}': a track is left out, because its <{tag}> {problem}", clip.name));
    None
}

/// A window with no target opens the areas of its name on the root and below, if there are any.
fn add_gates(
    host: &mut Host,
    clip: &Clip,
    root: Option<Row>,
    index: u8,
    window: &Window,
    gates: &mut Vec<Gate>,
) -> Result<()> {
    let (target, n_before) = (window.target.as_deref(), gates.len());
    let rows = find(host, root, target)?;
    // A target that is no node may be the name of an area.
    let (rows, name, is_deep) = match (target, rows.is_empty()) {
        (Some(target), true) if window.area.is_none() => (root.into_iter().collect(), Some(target), true),
        (Some(_), _) => (rows, window.area.as_deref(), false),
        (None, _) => (rows, window.area.as_deref().or(window.name.as_deref()), true),
    };
    let (nodes, physics) = (&host.world.core.nodes, &host.world.physics);
    let n_below = if is_deep && name.is_some() { usize::MAX } else { 1 };
    for row in
        rows.iter().flat_map(|&row| nodes.tree.subtree(row).take(n_below)).filter(|&row| nodes.slots.is_live(row))
    {
        let mut add = |area, is_harmful, is_on| {
            gates.push(Gate { window: index, target: nodes.slots.owner(row), area, is_harmful, was_on: is_on, is_on });
        };
        let areas = physics.areas.of(row).iter().map(|&id| &physics.areas[id]);
        for area in areas.filter(|area| name.is_none_or(|name| nodes.names.symbols.name(area.name) == name)) {
            add(Some(area.name), area.uses.intersects(Uses::STRIKES | Uses::REFLECTS), area.is_enabled());
        }
        let body = physics.colliders.get(row).filter(|body| body.declared_kind().is_some());
        if let Some(body) = body.filter(|_| name.is_none() && physics.areas.of(row).is_empty()) {
            add(None, body.is_sensor, body.kind().is_some());
        }
    }
    if gates.len() == n_before && (window.name.is_none() || target.is_some() || window.area.is_some()) {
        let wanted = name.or(target).map_or_else(|| "its root".to_owned(), |name| format!("'{name}'"));
        return Err(error!(MissingTarget, "clip '{}': there is no area or body for {wanted}", clip.name).into());
    }
    Ok(())
}

/// For script: the track and the target of each channel, in turn.
pub(super) fn describe_channels(host: &mut Host, bindings: &Bindings) -> Result {
    let pairs = bindings.channels.iter().flat_map(|channel| {
        [Ok(channel.track.into()), channel.target.map_or(Ok(Value::NULL), |target| host.wrap(target.row))]
    });
    Value::array(pairs)
}
