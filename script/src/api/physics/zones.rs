//! Trigger zones and `.overlaps()`. Physics finds the overlaps, and the game's rules here say which of them count.

use std::collections::BTreeSet;
use std::rc::Rc;

use sente_kernel::nodes::Group;
use sente_kernel::{NodeId, Row, Store, error};
use sente_physics::zones::{Crossing, Visit};

use super::bodies::{keep_in_attrs, read};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Attribute, Event, Host, Moment, Selection, describe};

/// A fixed set of nodes, sorted by row.
#[derive(Clone)]
struct Members(Rc<[NodeId]>);

/// A zone's `detect`.
#[derive(Clone)]
enum Detect {
    Test(Value),
    /// Either may be empty.
    Nodes(Rc<str>, Members),
}

#[derive(Default)]
struct State {
    detects: Store<Detect>,
    /// The different selectors among them, and whether any is a function. None once `detects` has changed.
    summary: Option<Rc<(BTreeSet<Rc<str>>, bool)>>,
    /// The callbacks of `.overlaps`.
    watches: Store<Vec<(Members, Value)>>,
    crossings: Vec<Crossing>,
}

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[("overlaps", overlaps), ("inside", overlaps)])?;
    api.internal(&[("zones", zones), ("visitors", visitors)])?;
    let set_trigger = |host: &mut Host, row, value: &Value| {
        keep_in_attrs(host, row, "trigger", value)?;
        refresh_zone(host, row).map(drop)
    };
    api.attribute("trigger", Attribute { get: None, set: set_trigger });
    api.attribute("detect", Attribute { get: None, set: set_detect });
    api.at(Moment::BeforeTickJobs, prepare);
    api.at(Moment::AfterTickJobs, deliver);
    api.at(Moment::AfterTickJobs, run_watches);
    api.on_forget(|host, row| {
        let state = host.state::<State>();
        state.watches.remove(row);
        if state.detects.remove(row).is_some() {
            state.summary = None;
        }
    });
    Ok(())
}

impl Members {
    /// Lets the broad phase see the nodes, body or not.
    fn track(host: &mut Host, mut ids: Vec<NodeId>) -> Result<Self> {
        track(host, &ids)?;
        ids.sort_unstable_by_key(|id| id.row);
        Ok(Self(ids.into()))
    }

    fn contains(&self, id: NodeId) -> bool {
        self.0[self.0.partition_point(|member| member.row < id.row)..]
            .iter()
            .take_while(|member| member.row == id.row)
            .any(|&member| member == id)
    }
}

fn track(host: &mut Host, ids: &[NodeId]) -> Result<()> {
    for &id in ids {
        if host.world.core.nodes.slots.live_row(id).is_some() && !read(host, id.row, |collider| collider.is_tracked) {
            host.edit_collider(id.row, |collider| collider.is_tracked = true)?;
        }
    }
    Ok(())
}

pub(super) fn make_zone(host: &mut Host, row: Row, _: &Value) -> Result<()> {
    host.edit_collider(row, |collider| collider.is_zone = true)
}

/// Works out again whether the node is a zone, and gives that.
fn refresh_zone(host: &mut Host, row: Row) -> Result<bool> {
    let (names, attrs) = (&host.world.core.nodes.names, host.objects.of(row).attrs.clone());
    let is_zone = names.tag_name(row) == "trigger"
        || names.has_class(row, "trigger")
        || host.get(&attrs, atom!("trigger"))?.is_truthy();
    if is_zone != read(host, row, |collider| collider.is_zone) {
        host.edit_collider(row, |collider| collider.is_zone = is_zone)?;
    }
    Ok(is_zone)
}

fn set_detect(host: &mut Host, row: Row, value: &Value) -> Result<()> {
    let detect = if value.is_function() {
        Some(Detect::Test(value.clone()))
    } else if value.is_nullish() {
        None
    } else {
        let (mut selectors, mut ids) = (Vec::new(), Vec::new());
        for item in if value.is_array() { host.items(value)? } else { vec![value.clone()] } {
            match item.as_text() {
                // Matching once refuses a bad selector here, at the game's own line.
                Some(selector) => selectors.push(host.matches(&selector, row).map(|_| selector.to_string())?),
                None => ids.extend_from_slice(&host.selection(&item)?),
            }
        }
        Some(Detect::Nodes(selectors.join(",").into(), Members::track(host, ids)?))
    };
    let state = host.state::<State>();
    state.summary = None;
    state.detects.remove(row);
    detect.into_iter().for_each(|detect| state.detects.insert(row, detect));
    keep_in_attrs(host, row, "detect", value)
}

fn adopt_class_zones(host: &mut Host) -> Result<()> {
    let Some(class) = host.world.core.nodes.names.symbols.find("trigger") else { return Ok(()) };
    host.with_list(|host, new| {
        let (nodes, colliders) = (&mut host.world.core.nodes, &host.world.physics.colliders);
        let members = nodes.names.members(&nodes.slots, Group::Class(class));
        new.extend(members.filter(|id| !colliders.get(id.row).is_some_and(|collider| collider.is_zone)));
        new.iter().try_for_each(|id| make_zone(host, id.row, &Value::UNDEFINED))
    })
}

/// Brings in the nodes that have become zones, or that a zone now looks for.
fn prepare(host: &mut Host) -> Result<()> {
    adopt_class_zones(host)?;
    let State { detects, summary, .. } = host.state();
    let summarize = || {
        let selector =
            |detect: &Detect| if let Detect::Nodes(selector, _) = detect { Some(selector.clone()) } else { None };
        let selectors = detects.values().iter().filter_map(selector).filter(|selector| !selector.is_empty());
        Rc::new((selectors.collect(), detects.values().iter().any(|detect| matches!(detect, Detect::Test(_)))))
    };
    let (selectors, has_test) = &*summary.get_or_insert_with(summarize).clone();
    match has_test {
        true => host.with_matches("*", track),
        false => selectors.iter().try_for_each(|selector| host.with_matches(selector, track)),
    }
}

fn counts(host: &mut Host, Visit { zone, target, .. }: Visit) -> Result<bool> {
    let nodes = &host.world.core.nodes;
    let is_shown = std::iter::once(zone).chain(nodes.tree.ancestors(zone)).all(|row| nodes.looks.is_visible(row));
    let id = nodes.slots.id(target);
    if !is_shown || !refresh_zone(host, zone)? {
        return Ok(false);
    }
    Ok(match host.state::<State>().detects.get(zone).cloned() {
        None => host.world.physics.colliders.body(target).is_some() || host.world.physics.contacts.has_left(target),
        Some(Detect::Nodes(selector, members)) => {
            members.contains(id) || (!selector.is_empty() && host.matches(&selector, target)?)
        }
        Some(Detect::Test(test)) => {
            let node = host.raw_node(id)?;
            host.run(&test, &Value::UNDEFINED, &[node]).is_some_and(|verdict| verdict.is_truthy())
        }
    })
}

fn deliver(host: &mut Host) -> Result<()> {
    // Every visit is decided, whatever a selector throws.
    let (mut fault, world) = (Ok(()), &mut host.world);
    world.physics.contacts.zones.apply_rules(&world.physics.colliders, &world.core.nodes);
    for index in 0..host.world.physics.contacts.zones.proposals.len() {
        let verdict = counts(host, host.world.physics.contacts.zones.proposals[index].visit);
        host.world.physics.contacts.zones.proposals[index].counts = matches!(verdict, Ok(true));
        fault = fault.and(verdict.map(drop));
    }
    let mut crossings = std::mem::take(&mut host.state::<State>().crossings);
    crossings.extend_from_slice(host.world.physics.contacts.zones.decide(host.world.core.clock.tick()));
    let mut retracted = None;
    for Crossing { visit, is_entering } in crossings.drain(..) {
        let contacts = &mut host.world.physics.contacts;
        let is_off = contacts.zones.rules.get(visit.zone).is_some_and(|rules| !rules.is_enabled);
        // A zone that a handler has just removed or switched off takes no more visitors.
        if is_entering && (is_off || contacts.has_left(visit.zone)) {
            contacts.zones.retract(*retracted.insert(visit));
        } else if retracted != Some(visit) {
            tell(host, visit, if is_entering { "enter" } else { "leave" })?;
        }
    }
    host.state::<State>().crossings = crossings;
    fault
}

pub(super) fn tell(host: &mut Host, Visit { zone, target, .. }: Visit, name: &str) -> Result<()> {
    host.emit(Event::on(zone, name).from(Some(target)), |host| {
        Value::object([(atom!("self"), host.wrap(zone)?), (atom!("other"), host.wrap(target)?)])
    })
}

fn zones(host: &mut Host, _: &Call) -> Result {
    adopt_class_zones(host)?;
    let mut rows: Vec<Row> =
        host.world.physics.colliders.iter().filter(|(_, collider)| collider.is_zone).map(|(row, _)| row).collect();
    rows.sort_unstable_by_key(|&row| host.world.core.nodes.slots.uid(row));
    let mut zones = Vec::new();
    for row in rows {
        if refresh_zone(host, row)? {
            zones.push(host.wrap(row));
        }
    }
    Value::array(zones)
}

/// The wrapper of the live nodes that are in a zone, as of the last tick.
fn visitors(host: &mut Host, call: &Call) -> Result {
    let selection = host.selection(&call[0])?;
    let zone = host.first_quietly(&selection);
    host.with_list(|host, found| {
        let (contacts, slots) = (&host.world.physics.contacts, &host.world.core.nodes.slots);
        let is_current = |visit: &&Visit| {
            Some(visit.zone) == zone && !contacts.has_left(visit.zone) && !contacts.has_left(visit.target)
        };
        found.extend(contacts.zones.visits().iter().filter(is_current).map(|visit| slots.id(visit.target)));
        host.wrap_all(found)
    })
}

fn overlaps(host: &mut Host, call: &Call) -> Result {
    if !call[1].is_undefined() {
        if !call[1].is_function() {
            return Err(error!(BadArgument, "expected a function, not {}", describe(&call[1])).into());
        }
        let ids = host.selection(&call[0])?.to_vec();
        let members = Members::track(host, ids)?;
        return host.write_each(call, |host, row| {
            host.state::<State>().watches.get_or_insert_with(row, Vec::new).push((members.clone(), call[1].clone()));
            Ok(())
        });
    }
    let nodes = &host.world.core.nodes;
    let Some(row) = Selection::this(call)?.iter().find_map(|&id| nodes.slots.live_row(id)) else {
        return Ok(false.into());
    };
    let own = host.world.physics.colliders.plain_box(nodes, row);
    let overlaps_any = |host: &mut Host, others: &[NodeId]| {
        let (nodes, colliders) = (&host.world.core.nodes, &host.world.physics.colliders);
        let mut others = others.iter().filter_map(|&id| nodes.slots.live_row(id));
        Ok(others.any(|other| other != row && colliders.plain_box(nodes, other).overlaps(&own)).into())
    };
    match call[0].as_text() {
        Some(selector) => host.with_matches_near(&selector, own, overlaps_any),
        None => host.selection(&call[0]).and_then(|others| overlaps_any(host, &others)),
    }
}

/// The oldest of the members that overlaps a node.
fn first_overlap(host: &mut Host, row: Row, members: &Members) -> Option<Row> {
    let own = host.world.physics.colliders.plain_box(&host.world.core.nodes, row);
    let ((scene, nodes), mut first) = (host.world.physics.scene(&mut host.world.core, &host.jobs), None);
    scene.visit_plain_boxes(own, |other| {
        let is_older = first.is_none_or(|first| nodes.slots.uid(other) < nodes.slots.uid(first));
        if other != row && is_older && members.contains(nodes.slots.id(other)) {
            first = Some(other);
        }
    });
    first
}

fn run_watches(host: &mut Host) -> Result<()> {
    for index in 0..host.state::<State>().watches.len() {
        let Some(&row) = host.state::<State>().watches.rows().get(index) else { break };
        for nth in 0..host.state::<State>().watches.get(row).map_or(0, Vec::len) {
            let watch = host.state::<State>().watches.get(row).and_then(|watches| watches.get(nth)).cloned();
            let Some((members, callback)) = watch.filter(|_| host.world.core.nodes.slots.is_live(row)) else { break };
            let hit = first_overlap(host, row, &members).map_or(Ok(Value::NULL), |other| host.wrap(other))?;
            let this = host.wrap(row)?;
            host.run(&callback, &this, &[hit, this.clone()]);
        }
    }
    Ok(())
}
