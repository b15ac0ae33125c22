//! `.processing` and `$.activation`: which updates a node gets, and when it is on screen.

use sente_kernel::activation::{Crossing, Field, Watch};
use sente_kernel::nodes::Processing;
use sente_kernel::{Aabb, Row, Vec2, error};
use serde::{Deserialize, Serialize};

use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Event, Host, Moment};

/// An inactive node still plays its animation.
const ACTIVITY: Processing = Processing::ANIMATION.complement();
const DEFAULT_HYSTERESIS_PX: f32 = 16.0;

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[("processing", processing), ("active", active)])?;
    api.functions(
        "activation",
        &[
            ("watch", |host, call| watch(host, call, false)),
            ("auto", |host, call| watch(host, call, true)),
            ("unwatch", unwatch),
            ("visible", visible),
        ],
    )?;
    api.at(Moment::AfterBeatJobs, announce_crossings);
    Ok(())
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Policy {
    update: Option<bool>,
    fixed: Option<bool>,
    animation: Option<bool>,
    timers: Option<bool>,
    physics: Option<bool>,
    #[serde(skip_serializing)]
    children: bool,
}

impl Policy {
    fn fields(&mut self) -> [(Processing, &mut Option<bool>); 5] {
        [
            (Processing::UPDATE, &mut self.update),
            (Processing::FIXED, &mut self.fixed),
            (Processing::ANIMATION, &mut self.animation),
            (Processing::TIMERS, &mut self.timers),
            (Processing::PHYSICS, &mut self.physics),
        ]
    }
}

fn switch(host: &mut Host, row: Row, kinds: Processing, is_on: bool) {
    let flags = &mut host.world.core.nodes.processing[row];
    let had_physics = flags.contains(Processing::PHYSICS);
    flags.set(kinds, is_on);
    if flags.contains(Processing::PHYSICS) != had_physics {
        host.world.physics.set_enabled(row, is_on);
    }
}

fn processing(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        let flags = host.read_first(call, |host, row| Some(host.world.core.nodes.processing[row]))?;
        let mut policy = Policy::default();
        for (kind, field) in policy.fields() {
            *field = Some(flags.is_some_and(|flags| flags.contains(kind)));
        }
        return host.value_from(&policy);
    }
    let mut policy: Policy = host.parse(&call[0], "the policy")?;
    let n_deep = if policy.children { usize::MAX } else { 1 };
    host.write_each(call, |host, root| {
        for row in host.world.core.nodes.tree.subtree(root).take(n_deep).collect::<Vec<_>>() {
            for (kind, &mut is_on) in policy.fields() {
                is_on.into_iter().for_each(|is_on| switch(host, row, kind, is_on));
            }
        }
        Ok(())
    })
}

fn active(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Ok(host
            .read_first(call, |host, row| host.world.core.nodes.processing[row].intersects(ACTIVITY))?
            .into());
    }
    host.write_each(call, |host, row| {
        switch(host, row, ACTIVITY, call[0].is_truthy());
        Ok(())
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Region {
    x: f32,
    y: f32,
    w: f32,
    h: f32,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WatchOptions {
    margin: f32,
    hysteresis: Option<f32>,
    region: Option<Region>,
    view: Option<String>,
    once: bool,
}

fn read_watch(host: &mut Host, options: &Value, is_auto: bool) -> Result<Watch> {
    let options = if options.is_nullish() { WatchOptions::default() } else { host.parse(options, "the options")? };
    let field = match (options.region, options.view) {
        (Some(Region { x, y, w, h }), _) => Field::Region(Aabb::spanning(Vec2::new(x, y), Vec2::new(x + w, y + h))),
        (None, Some(name)) if host.world.core.camera.view_named(&name).is_none() => {
            return Err(error!(UnknownName, "there is no view named '{name}'").into());
        }
        (None, Some(name)) => Field::View(name),
        (None, None) => Field::AnyView,
    };
    let hysteresis_px = options.hysteresis.unwrap_or(DEFAULT_HYSTERESIS_PX).max(0.0);
    Ok(Watch { field, margin_px: options.margin, hysteresis_px, is_once: options.once, is_auto, is_inside: false })
}

fn watch(host: &mut Host, call: &Call, is_auto: bool) -> Result {
    let (selection, watch) = (host.selection(&call[0])?, read_watch(host, &call[1], is_auto)?);
    for &id in selection.iter() {
        let core = &mut host.world.core;
        let Some(row) = core.nodes.slots.live_row(id) else { continue };
        // Watching again must not announce the same visit twice.
        let is_inside = core.activation.watches.get(row).is_some_and(|old| old.is_inside);
        let watch = Watch { is_inside, ..watch.clone() };
        let is_found = watch.finds(&core.nodes, row, &core.camera);
        core.activation.watches.insert(row, watch);
        if is_auto {
            switch(host, row, ACTIVITY, is_found);
        }
    }
    host.wrap_all(&selection)
}

fn unwatch(host: &mut Host, call: &Call) -> Result {
    let selection = host.selection(&call[0])?;
    for &id in selection.iter() {
        let Some(row) = host.world.core.nodes.slots.live_row(id) else { continue };
        if host.world.core.activation.watches.remove(row).is_some_and(|watch| watch.is_auto) {
            switch(host, row, ACTIVITY, true);
        }
    }
    host.wrap_all(&selection)
}

fn visible(host: &mut Host, call: &Call) -> Result {
    let (selection, plain) = (host.selection(&call[0])?, read_watch(host, &call[1], false)?);
    let core = &host.world.core;
    let is_found = |row| {
        let own = core.activation.watches.get(row).filter(|_| call[1].is_nullish());
        own.unwrap_or(&plain).finds(&core.nodes, row, &core.camera)
    };
    Ok(selection.iter().find_map(|&id| core.nodes.slots.live_row(id)).is_some_and(is_found).into())
}

fn announce_crossings(host: &mut Host) -> Result<()> {
    let mut crossings = std::mem::take(&mut host.world.core.activation.crossings);
    for Crossing { node, has_entered } in crossings.drain(..) {
        let core = &mut host.world.core;
        let Some(watch) = core.activation.watches.get(node.row).filter(|_| core.nodes.slots.holds(node)) else {
            continue;
        };
        let (is_auto, is_region) = (watch.is_auto, matches!(watch.field, Field::Region(_)));
        if watch.is_once {
            core.activation.watches.remove(node.row);
        }
        if is_auto {
            switch(host, node.row, ACTIVITY, has_entered);
        }
        let names = if has_entered { ["screen:enter", "region:enter"] } else { ["screen:exit", "region:exit"] };
        for name in &names[..1 + usize::from(is_region)] {
            host.emit(Event::on(node.row, name), |_| Value::object([]))?;
        }
    }
    host.world.core.activation.crossings = crossings;
    Ok(())
}
