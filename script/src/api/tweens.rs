//! The native half of tweens: starts timelines from track lists, and delivers their cues. `tweens.js` and
//! `timeline.js` build the two public forms on it.

use sente_animation::{CueKind, Curve, Ease, Shape, Target, Timeline, Track};
use sente_kernel::clock::Domain;
use sente_kernel::error;
use sente_kernel::events::Callback;
use sente_kernel::nodes::{Owner, Property};
use sente_kernel::scopes::ScopeId;
use smallvec::SmallVec;

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Moment, Selection, number, number_or, text};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.internal(&[
        ("curveCode", curve_code),
        ("curveNamed", |host, call| host.value_from(&Curve::from_name(&text(&call[0], "an easing")?))),
        ("curveAt", |_, call| Ok(curve_of(number(&call[0], "a curve")? as usize).at(number(&call[1], "t")?).into())),
        ("isProperty", |_, call| Ok(Property::from_name(&text(&call[0], "a property")?).is_some().into())),
        ("quickTween", quick_tween),
        ("awaitTweens", await_tweens),
        ("clearTweens", clear_scene),
        ("tweenEach", tween_each),
        ("startTimeline", start_timeline),
        ("steerTimeline", steer_timeline),
        ("killTimeline", kill_timeline),
        ("rewrap", |_, call| Host::new_wrapper(&call[0], &Selection::this(call)?)),
        ("stayCount", |host, _| Ok(host.objects.n_stays.into())),
        ("stayedSince", stayed_since),
    ])?;
    api.methods(&[
        ("pauseTweens", |host, call| pause(host, call, true)),
        ("resumeTweens", |host, call| pause(host, call, false)),
        ("clearTweens", clear),
    ])?;
    for moment in [Moment::BeforeTickJobs, Moment::BeforeBeatJobs] {
        api.at(moment, |host| {
            host.drop_revoked_tweens();
            Ok(())
        });
    }
    api.at(Moment::AfterTickJobs, deliver_cues);
    api.at(Moment::AfterBeatJobs, deliver_cues);
    api.script("tracks.js", include_str!("../../js/tracks.js"));
    api.script("tweens.js", include_str!("../../js/tweens.js"));
    api.script("timeline.js", include_str!("../../js/timeline.js"));
    Ok(())
}

/// Those of `this` that have been in the game ever since `stayCount` gave `call[0]`. A pooled node may have come back.
fn stayed_since(host: &mut Host, call: &Call) -> Result {
    let (all, count) = (Selection::this(call)?, number(&call[0], "the count")? as u64);
    host.with_list(|host, ids| {
        let slots = &host.world.core.nodes.slots;
        ids.extend(all.iter().filter(|&&id| slots.live_row(id).is_some_and(|row| host.objects.of(row).stay <= count)));
        host.wrap_all(ids)
    })
}

/// A number for a curve's name, which script keeps so that no tween has to parse one. Undefined if it is unknown.
fn curve_code(_: &mut Host, call: &Call) -> Result {
    let code_of = |curve: Curve| {
        let shape = Shape::NAMES.iter().position(|&(_, shape)| shape == curve.shape)?;
        Some(shape * Ease::NAMES.len() + Ease::NAMES.iter().position(|&(_, ease)| ease == curve.ease)?)
    };
    Ok(Curve::from_name(&text(&call[0], "an easing")?).and_then(code_of).map(Value::from).unwrap_or_default())
}

fn curve_of(code: usize) -> Curve {
    let n_eases = Ease::NAMES.len();
    Curve { shape: Shape::NAMES[code / n_eases % Shape::NAMES.len()].1, ease: Ease::NAMES[code % n_eases].1 }
}

/// Tracks that name no node of their own get `subject`.
fn read_tracks(host: &mut Host, list: &Value, subject: Option<Owner>) -> Result<SmallVec<[Track; 2]>> {
    let read = |host: &mut Host, spec: &Value| {
        let (key, node) = (host.get(spec, atom!("key"))?.as_text(), host.get(spec, atom!("node"))?);
        let slots = &host.world.core.nodes.slots;
        let owner = node.as_node().map_or(subject, |id| slots.live_row(id).map(|row| slots.owner(row)));
        let target = match key.as_deref() {
            Some("camera.x") => Target::CameraX,
            Some("camera.y") => Target::CameraY,
            Some("camera.zoom") => Target::CameraZoom,
            key => owner.zip(key.and_then(Property::from_name)).map_or(Target::Script, |(o, p)| Target::Node(o, p)),
        };
        let what = key.as_deref().unwrap_or("the value");
        let to = number(&host.get(spec, atom!("to"))?, what)?;
        let duration_s = number(&host.get(spec, atom!("seconds"))?, "the duration")?.max(0.0);
        let mut track =
            Track::new(target, to, duration_s, curve_of(number(&host.get(spec, atom!("curve"))?, "a curve")? as usize));
        let from = host.get(spec, atom!("from"))?;
        track.from = if from.is_undefined() { None } else { Some(number(&from, what)?) };
        track.start_s = number_or(&host.get(spec, atom!("start"))?, "the delay", 0.0)?.max(0.0);
        track.is_relative = host.get(spec, atom!("isRelative"))?.is_truthy();
        Result::Ok(track)
    };
    (0..host.len_of(list)?).map(|index| host.get_by(list, index.into()).and_then(|spec| read(host, &spec))).collect()
}

fn clock_of(host: &mut Host, value: &Value) -> Result<Domain> {
    if value.is_nullish() { Ok(Domain::Simulation) } else { host.parse(value, "the clock") }
}

/// A timeline that a scope owns needs a listener, even if nothing waits: it ends when that is revoked.
fn start(host: &mut Host, mut timeline: Timeline, listener: Option<&Value>) -> Result<u64> {
    let row = timeline.owner.map(|owner| owner.row);
    timeline.scope = host.callbacks.scope();
    timeline.outlives_scene = host.callbacks.scopes.is_explicit(timeline.scope);
    let callback = match (listener, row) {
        (Some(listener), Some(row)) => host.hold_for_node(row, listener)?,
        (Some(listener), None) => host.callbacks.hold(listener)?,
        (None, Some(row)) if timeline.outlives_scene && !host.is_made_here(row) => {
            let deaf = host.get(&host.registry.internal.clone(), atom!("ignoreCue"))?;
            host.callbacks.hold(&deaf)?
        }
        (None, _) => Callback::default(),
    };
    timeline.listener = callback;
    Ok(host.world.tweens.start(timeline).inspect_err(|_| host.callbacks.release(callback))?)
}

/// The common case of `.tween`, with no script: plain numbers for properties. It takes the values, the seconds, the
/// curve and a prototype for the result, which names its timelines. Undefined leaves the call to script.
fn quick_tween(host: &mut Host, call: &Call) -> Result {
    let (duration_s, curve) = (number(&call[1], "the duration")?, curve_of(number(&call[2], "a curve")? as usize));
    let (mut goals, mut is_plain) = (SmallVec::<[(Property, f64); 8]>::new(), true);
    host.for_entries(&call[0], |_, key, value| {
        let goal =
            key.as_text().and_then(|key| Property::from_name(&key)).zip(value.as_f64().filter(|to| to.is_finite()));
        is_plain &= goal.is_some();
        goals.extend(goal);
        Ok(())
    })?;
    if !is_plain {
        return Ok(Value::UNDEFINED);
    }
    let (mut last_id, mut n_started) = (0, 0u32);
    host.write_each(call, |host, row| {
        let owner = host.world.core.nodes.slots.owner(row);
        let tracks =
            goals.iter().map(|&(property, to)| Track::new(Target::Node(owner, property), to, duration_s, curve));
        let mut timeline = Timeline::new(tracks.collect(), duration_s);
        timeline.owner = Some(owner);
        (last_id, n_started) = (start(host, timeline, None)?, n_started + 1);
        Ok(())
    })?;
    let pending = Host::new_wrapper(&call[3], &Selection::this(call)?)?;
    pending.define(atom!("lastTween"), last_id.into())?;
    if n_started != 1 {
        pending.define(atom!("nTweens"), n_started.into())?;
    }
    Ok(pending)
}

/// Gives a listener to those of `quick_tween`'s timelines that still run, and gives how many they are.
fn await_tweens(host: &mut Host, call: &Call) -> Result {
    let (last_id, count) = (number(&call[0], "the id")? as u64, number(&call[1], "the count")? as u64);
    let mut n_running = 0u32;
    for id in (last_id + 1).saturating_sub(count)..=last_id {
        let Some(timeline) = host.world.tweens.get_mut(id) else { continue };
        n_running += 1;
        match host.callbacks.get(timeline.listener) {
            Some(entry) => entry.function = call[2].clone(),
            // Only its node ends it, so the scope that waits for it must not.
            None if timeline.listener == Callback::default() => {
                timeline.listener = host.callbacks.hold_in(&call[2], timeline.scope, ScopeId::GAME)?;
            }
            None => {}
        }
    }
    Ok(n_running.into())
}

/// What waits for these is dropped too, so that nothing of the old scene goes on in the new one.
fn clear_scene(host: &mut Host, _: &Call) -> Result {
    host.world.tweens.discard_where(|timeline| {
        if !timeline.outlives_scene {
            host.callbacks.release(timeline.listener);
        }
        !timeline.outlives_scene
    });
    Ok(Value::UNDEFINED)
}

/// `this` is a wrapper, and each of its nodes gets a timeline of its own. Gives how many were started.
fn tween_each(host: &mut Host, call: &Call) -> Result {
    let (duration_s, clock) = (number(&call[1], "the duration")?, clock_of(host, &call[3])?);
    let (mut first, mut n_started) = (None, 0u32);
    host.write_each(call, |host, row| {
        let owner = host.world.core.nodes.slots.owner(row);
        let mut tracks = first.clone().map_or_else(|| read_tracks(host, &call[0], Some(owner)), Ok)?;
        first.get_or_insert_with(|| tracks.clone());
        for track in &mut tracks {
            if let Target::Node(node, _) = &mut track.target {
                *node = owner;
            }
        }
        let mut timeline = Timeline::new(tracks, duration_s);
        (timeline.owner, timeline.clock) = (Some(owner), clock);
        n_started += 1;
        start(host, timeline, Some(&call[2])).map(drop)
    })?;
    Ok(n_started.into())
}

fn start_timeline(host: &mut Host, call: &Call) -> Result {
    let timeline = Timeline::new(read_tracks(host, &call[0], None)?, number(&call[1], "the duration")?);
    Ok(start(host, timeline, Some(&call[2]))?.into())
}

/// Applies the settings in `call[1]`, and gives the time within the loop, or undefined once the timeline is over.
fn steer_timeline(host: &mut Host, call: &Call) -> Result {
    let (id, settings) = (number(&call[0], "the id")? as u64, &call[1]);
    let n_loops = number(&host.get(settings, atom!("loops"))?, "the number of loops")?;
    let speed = number(&host.get(settings, atom!("speed"))?, "the speed")?.max(0.0);
    let is_paused = host.get(settings, atom!("isPaused"))?.is_truthy();
    let clock = host.get(settings, atom!("clock")).and_then(|clock| clock_of(host, &clock))?;
    let owner = host.get(settings, atom!("owner"))?.as_node().map(|id| host.world.core.nodes.slots.live_row(id));
    if owner == Some(None) {
        host.world.tweens.kill(id);
    }
    let Some(timeline) = host.world.tweens.get_mut(id) else { return Ok(Value::UNDEFINED) };
    timeline.n_loops = (n_loops >= 0.0).then_some(n_loops as u32);
    (timeline.speed, timeline.is_paused, timeline.clock) = (speed.min(1e6), is_paused, clock);
    let slots = &host.world.core.nodes.slots;
    if timeline.owner.map(|owner| owner.row) != owner.flatten() {
        timeline.owner = owner.flatten().map(|row| slots.owner(row));
    }
    Ok(timeline.time_s.into())
}

fn kill_timeline(host: &mut Host, call: &Call) -> Result {
    let id = call[0].as_f64().ok_or_else(|| error!(BadArgument, "expected a timeline's id"))?;
    host.world.tweens.kill(id as u64);
    Ok(Value::UNDEFINED)
}

fn pause(host: &mut Host, call: &Call, is_paused: bool) -> Result {
    host.write_each(call, |host, row| {
        host.world.tweens.pause_node(row, is_paused);
        Ok(())
    })
}

fn clear(host: &mut Host, call: &Call) -> Result {
    for row in Selection::this(call)?.iter().filter_map(|&id| host.world.core.nodes.slots.live_row(id)) {
        host.world.tweens.clear_node(row);
    }
    call.chain()
}

/// The first argument of a listener is the cue's number in `tracks.js`.
fn deliver_cues(host: &mut Host) -> Result<()> {
    let mut cues = std::mem::take(&mut host.world.tweens.cues);
    for cue in cues.drain(..) {
        let args: &[Value] = match cue.kind {
            CueKind::Sample { track, t, eased, is_first } => {
                &[0.into(), track.into(), t.into(), eased.into(), is_first.into()]
            }
            CueKind::Looped => &[1.into()],
            CueKind::Finished => &[2.into()],
            CueKind::Dropped => &[3.into()],
        };
        // A closing scope takes its nodes with it, and what awaited their tweens must not go on.
        let scope = host.callbacks.get(cue.listener).map(|entry| entry.scope).unwrap_or_default();
        if !matches!(cue.kind, CueKind::Dropped) || host.callbacks.scopes.is_open(scope) {
            host.run_callback(cue.listener, &Value::UNDEFINED, args);
        }
        if matches!(cue.kind, CueKind::Finished | CueKind::Dropped) {
            host.callbacks.release(cue.listener);
        }
    }
    host.world.tweens.cues = cues;
    Ok(())
}
