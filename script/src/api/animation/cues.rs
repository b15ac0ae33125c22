//! Passing on what clips have done: switches to physics and graphics, and cues to node events and to script.

use sente_animation::clips::{ClipCue, ClipCueKind, Clips, PlayerId, PlayerKind, ShapeChange, Status, Switch};
use sente_gfx::Stage;
use sente_gfx::particles::Particles;
use sente_jobs::{Graph, job};
use sente_kernel::nodes::{Life, Slots};
use sente_kernel::{Core, Row, Store};
use sente_physics::Physics;
use smallvec::SmallVec;

use super::{own_player, player_of};
use crate::World;
use crate::bridge::{Result, Value, atom};
use crate::host::{Api, Event, Host, Moment};

/// The objects that `$.anim.player` has given out: for nodes, and for names.
#[derive(Default)]
struct Watchers([Store<Value>; 2]);

impl Watchers {
    fn of(&mut self, player: PlayerId) -> &mut Store<Value> {
        &mut self.0[usize::from(player.kind == PlayerKind::Named)]
    }
}

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.internal(&[("watcherOf", |host, call| {
        let Some(id) = player_of(host, &call[0]) else { return Ok(Value::UNDEFINED) };
        let watchers = host.state::<Watchers>().of(id);
        match call.args.get(1) {
            Some(watcher) if watcher.is_object() => watchers.insert(id.key, watcher.clone()),
            Some(_) => _ = watchers.remove(id.key),
            None => {}
        }
        Ok(watchers.get(id.key).cloned().unwrap_or_default())
    })])?;
    // Like its handlers, a node's watcher lasts through a pool.
    api.on_forget(|host, row| {
        if host.world.core.nodes.slots.life(row) != Life::Parked {
            host.state::<Watchers>().0[0].remove(row);
        }
    });
    api.at(Moment::AfterTickJobs, end_step);
    api.at(Moment::AfterBeatJobs, end_step);
    Ok(())
}

/// Add it between the clips and physics, so that a window counts in the tick that opens it.
pub fn add_switch_job(graph: &mut Graph<World>) {
    job!(graph, "clip switches", |_jobs,
                                  switches: &mut Clips.switches,
                                  slots: &Core.nodes.slots,
                                  physics: &mut Physics,
                                  particles: &mut Stage.particles| {
        route(switches, slots, physics, particles);
    });
}

fn route(switches: &mut Vec<Switch>, slots: &Slots, physics: &mut Physics, particles: &mut Particles) {
    for switch in switches.drain(..) {
        match switch {
            Switch::Shape(target, ..) | Switch::Emitting(target, _) if !slots.holds(target) => {}
            Switch::Shape(target, Some(area), ShapeChange::Close) => _ = physics.areas.close(target.row, area),
            Switch::Shape(target, Some(area), change) => {
                physics.areas.set_enabled(target.row, area, change == ShapeChange::On);
            }
            Switch::Shape(target, None, change) => physics.set_enabled(target.row, change == ShapeChange::On),
            Switch::Emitting(target, is_on) => {
                particles.get_mut(target.row).into_iter().for_each(|emitter| emitter.set_emitting(is_on));
            }
        }
    }
}

/// Runs `body`, and then passes on whatever it made clips do, so that script reads its own writes.
#[inline]
pub(crate) fn settled<T>(host: &mut Host, body: impl FnOnce(&mut Host) -> Result<T>) -> Result<T> {
    let first = host.world.clips.cues.len();
    let result = body(host);
    // An exception is pending, so no script may run. The cues wait for the end of the step.
    result.and_then(|result| flush(host, first).map(|()| result))
}

fn flush(host: &mut Host, first: usize) -> Result<()> {
    let World { clips, core, physics, stage, .. } = &mut host.world;
    route(&mut clips.switches, &core.nodes.slots, physics, &mut stage.particles);
    let (mut next, mut result) = (first, Ok(()));
    while let (Some(&cue), Ok(())) = (host.world.clips.cues.get(next), &result) {
        result = deliver(host, cue);
        next += 1;
    }
    host.world.clips.cues.drain(first..next);
    result
}

fn end_step(host: &mut Host) -> Result<()> {
    flush(host, 0)?;
    for id in host.world.clips.sweep() {
        host.call_internal(atom!("forgetClip"), &[id.0.into()])?;
    }
    Ok(())
}

/// On a node's death: stops the clips, its own and its parts', that could still do harm.
pub(crate) fn cancel_attacks(host: &mut Host, dead: Row) -> Result<()> {
    let (clips, tree) = (&host.world.clips, &host.world.core.nodes.tree);
    let is_part = |row| row == dead || tree.ancestors(row).any(|ancestor| ancestor == dead);
    let own = tree.subtree(dead).flat_map(|row| [own_player(row), PlayerId { kind: PlayerKind::Frames, key: row }]);
    let named = clips.players_of(PlayerKind::Named).filter(|(_, player)| player.root.is_some_and(|it| is_part(it.row)));
    let mut doomed = SmallVec::<[(PlayerId, u64); 4]>::new();
    for (id, player) in own.filter_map(|id| Some((id, clips.player(id)?))).chain(named) {
        // One that finished in this tick still has markers to deliver.
        let is_active = |run, status| status == Status::Playing || clips.cues.iter().any(|cue| cue.run == run);
        let mortal = player.clips().filter(|it| it.is_mortal(&clips.library[it.clip]) && is_active(it.run, it.status));
        doomed.extend(mortal.map(|playback| (id, playback.run)));
    }
    if doomed.is_empty() {
        return Ok(());
    }
    settled(host, |host| {
        for (id, run) in doomed {
            host.world.clips.stop(&mut host.world.core.nodes, id, 0.0, |playback| playback.run == run);
        }
        Ok(())
    })
}

/// The first argument of `onClipCue` is the cue's number in `anim-runs.js`.
fn deliver(host: &mut Host, cue: ClipCue) -> Result<()> {
    let watcher = match cue.player.kind {
        PlayerKind::Frames => None,
        _ => host.state::<Watchers>().of(cue.player).get(cue.player.key).cloned(),
    };
    let row = cue.root.and_then(|root| host.world.core.nodes.slots.live_row(root)).filter(|&row| host.may_hear(row));
    if !cue.is_watched && watcher.is_none() && row.is_none() {
        return Ok(());
    }
    let (number, index, value, needs_run) = match cue.kind {
        ClipCueKind::Marker(marker) => (0, marker, 0.0, true),
        ClipCueKind::Window { window, is_open } => (1, window.into(), u8::from(is_open).into(), is_open),
        ClipCueKind::Picture(picture) => (2, picture, 0.0, true),
        ClipCueKind::Sample { channel, value } => (3, channel, value, true),
        ClipCueKind::Reset { channel, value } => (3, channel, value, false),
        ClipCueKind::Jumped(kind) => (4, kind as u32, 0.0, true),
        ClipCueKind::Finished { is_first } => (5, 0, u8::from(is_first).into(), false),
        ClipCueKind::Ended { is_finished } => (6, 0, u8::from(is_finished).into(), false),
    };
    // An earlier handler may have stopped the clip, or removed its root.
    let (player, slots) = (host.world.clips.player(cue.player), &host.world.core.nodes.slots);
    let is_on = player.is_some_and(|it| it.run(cue.run).is_some() && it.root.is_none_or(|root| slots.holds(root)));
    if needs_run && !is_on {
        return Ok(());
    }
    if let Some(row) = row {
        announce(host, row, cue)?;
    }
    if cue.is_watched || watcher.is_some() {
        let hear = host.get(&host.registry.internal.clone(), atom!("onClipCue"))?;
        let watcher = watcher.unwrap_or_default();
        let args = [number.into(), cue.run.into(), cue.clip.0.into(), index.into(), value.into(), watcher];
        host.run(&hear, &Value::UNDEFINED, &args);
    }
    Ok(())
}

fn announce(host: &mut Host, row: Row, cue: ClipCue) -> Result<()> {
    let event = |name| Event::on(row, name);
    let about = |host: &mut Host, what, index: u32| {
        let node = host.raw_node(host.world.core.nodes.slots.id(row))?;
        host.call_internal(what, &[cue.clip.0.into(), index.into(), node])
    };
    let about_end = |host: &mut Host| about(host, atom!("aboutClipEnd"), 0);
    let is_frames = cue.player.kind == PlayerKind::Frames;
    match cue.kind {
        ClipCueKind::Picture(index) => host.emit(event("anim:frame"), |host| about(host, atom!("aboutFrame"), index)),
        ClipCueKind::Marker(index) => {
            let clip = host.world.clips.library.share(cue.clip);
            let Some(name) = &clip.markers[index as usize].name else { return Ok(()) };
            let about_marker = |host: &mut Host| about(host, atom!("aboutMarker"), index);
            host.emit(event("key"), about_marker)?;
            if cue.emits_names && **name != *"key" { host.emit(Event::on(row, name), about_marker) } else { Ok(()) }
        }
        ClipCueKind::Window { window, is_open } => host.emit(event("window"), |host| {
            host.call_internal(atom!("aboutWindow"), &[cue.clip.0.into(), u32::from(window).into(), is_open.into()])
        }),
        ClipCueKind::Finished { is_first: false } => Ok(()),
        ClipCueKind::Finished { .. } if is_frames && host.world.clips.library[cue.clip].name.is_empty() => {
            host.emit(event("animEnd"), |_| Value::object([]))
        }
        ClipCueKind::Finished { .. } if is_frames => {
            ["anim:end", "animEnd"].into_iter().try_for_each(|name| host.emit(event(name), about_end))
        }
        ClipCueKind::Finished { .. } if cue.player.kind == PlayerKind::Node => host.emit(event("clipEnd"), about_end),
        _ => Ok(()),
    }
}
