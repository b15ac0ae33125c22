//! The native half of tweens: starts timelines from track lists, and delivers their cues. `tweens.js` and
//! `timeline.js` build the two public forms on it.

use sente_animation::{CueKind, Curve, Ease, Shape, Target, Timeline, Track};
use sente_kernel::error;
use sente_kernel::nodes::{Owner, Property};
use smallvec::SmallVec;

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Moment, Selection, number, number_or, text};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.internal(&[
        ("curveCode", curve_code),
        ("isProperty", |_, call| Ok(Property::from_name(&text(&call[0], "a property")?).is_some().into())),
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

fn start(host: &mut Host, mut timeline: Timeline, listener: &Value) -> Result<u64> {
    let callback = host.callbacks.hold(listener)?;
    timeline.listener = callback;
    Ok(host.world.tweens.start(timeline).inspect_err(|_| host.callbacks.release(callback))?)
}

/// `this` is a wrapper, and each of its nodes gets a timeline of its own. Gives how many were started.
fn tween_each(host: &mut Host, call: &Call) -> Result {
    let duration_s = number(&call[1], "the duration")?;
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
        timeline.owner = Some(owner);
        n_started += 1;
        start(host, timeline, &call[2]).map(drop)
    })?;
    Ok(n_started.into())
}

fn start_timeline(host: &mut Host, call: &Call) -> Result {
    let timeline = Timeline::new(read_tracks(host, &call[0], None)?, number(&call[1], "the duration")?);
    Ok(start(host, timeline, &call[2])?.into())
}

/// Applies the settings in `call[1]`, and gives the time within the loop, or undefined once the timeline is over.
fn steer_timeline(host: &mut Host, call: &Call) -> Result {
    let (id, settings) = (number(&call[0], "the id")? as u64, &call[1]);
    let n_loops = number(&host.get(settings, atom!("loops"))?, "the number of loops")?;
    let speed = number(&host.get(settings, atom!("speed"))?, "the speed")?.max(0.0);
    let is_paused = host.get(settings, atom!("isPaused"))?.is_truthy();
    let is_real_time = host.get(settings, atom!("isRealTime"))?.is_truthy();
    let owner = host.get(settings, atom!("owner"))?.as_node().map(|id| host.world.core.nodes.slots.live_row(id));
    if owner == Some(None) {
        host.world.tweens.kill(id);
    }
    let Some(timeline) = host.world.tweens.get_mut(id) else { return Ok(Value::UNDEFINED) };
    timeline.n_loops = (n_loops >= 0.0).then_some(n_loops as u32);
    (timeline.speed, timeline.is_paused, timeline.is_real_time) = (speed.min(1e6), is_paused, is_real_time);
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
        host.run_callback(cue.listener, &Value::UNDEFINED, args);
        if matches!(cue.kind, CueKind::Finished | CueKind::Dropped) {
            host.callbacks.release(cue.listener);
        }
    }
    host.world.tweens.cues = cues;
    Ok(())
}
