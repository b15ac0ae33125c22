//! Starting a clip. Script is called only for a clip, or a call, that has functions of the game's.

use sente_animation::clips::{
    ClipId, Jump, JumpKind, Looping, MAX_SPEED, Playback, PlayerId, PlayerKind, Shelf, Start, Status, time_from_ms,
};
use sente_kernel::clock::{Domain, ticks_from_ms};
use sente_kernel::nodes::Motion;
use sente_kernel::scopes::ScopeId;
use sente_kernel::{Row, error};

use super::binding::{bind, describe_channels};
use super::{own_player, player_of, settled};
use crate::api::assets::clip_for;
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, describe, number, text};

#[derive(Clone)]
pub(crate) struct Request {
    pub clip: ClipId,
    pub slot: u32,
    pub speed: Option<f64>,
    pub looping: Option<Looping>,
    pub clock: Option<Domain>,
    pub resets: Option<bool>,
    pub weight: f64,
    /// Without this, asking for the clip that the slot is playing does nothing.
    pub restarts: bool,
    pub fade_ms: f64,
    pub time_ms: f64,
    pub emits_names: bool,
    pub on_end: Value,
    /// The scope whose closing stops it.
    pub scope: ScopeId,
}

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[("playClip", play_clip)])?;
    api.internal(&[
        ("playOn", play_on),
        ("owningScope", |host, call| {
            let row = host.live_target_row(&call[0])?;
            Ok(owning_scope(host, Some(row), &call[1])?.0.into())
        }),
    ])
}

/// The scope that something which serves a node ends with, if that is not just the node's own life.
pub(crate) fn owning_scope(host: &mut Host, row: Option<Row>, options: &Value) -> Result<ScopeId> {
    host.in_scope_of(options, |host| {
        let scope = host.callbacks.scope();
        let is_owned = host.callbacks.scopes.is_explicit(scope) && !row.is_some_and(|row| host.is_made_here(row));
        Ok(if is_owned { scope } else { ScopeId::GAME })
    })
}

pub(super) fn looping(value: &Value) -> Result<Looping> {
    match (value.as_bool(), value.as_text().as_deref()) {
        (Some(false), _) | (_, Some("once")) => Ok(Looping::Once),
        (Some(true), _) | (_, Some("loop")) => Ok(Looping::Loop),
        (_, Some("pingpong")) => Ok(Looping::PingPong),
        _ => Err(error!(BadArgument, "loop must be 'once', 'loop' or 'pingpong', not {}", describe(value)).into()),
    }
}

pub(super) fn amount(value: &Value, what: &str, most: f64) -> Result<f64> {
    match number(value, what)? {
        // Adding 0 turns -0 into 0.
        amount if (0.0..=most).contains(&amount) => Ok(amount + 0.0),
        _ => Err(error!(BadNumber, "{what} must be from 0 to {most}, not {}", describe(value)).into()),
    }
}

impl Request {
    pub fn new(clip: ClipId) -> Self {
        Self {
            clip,
            slot: 0,
            speed: None,
            looping: None,
            clock: None,
            resets: None,
            weight: 1.0,
            restarts: false,
            fade_ms: 0.0,
            time_ms: 0.0,
            emits_names: true,
            on_end: Value::UNDEFINED,
            scope: ScopeId::GAME,
        }
    }

    /// Gives false for a key that it does not know.
    pub(super) fn set(&mut self, host: &mut Host, key: &str, value: &Value) -> Result<bool> {
        match key {
            _ if value.is_nullish() => {}
            "speed" => self.speed = Some(amount(value, "the speed", MAX_SPEED)?),
            "loop" => self.looping = Some(looping(value)?),
            "clock" => self.clock = Some(host.parse(value, "the clock")?),
            "reset" => self.resets = Some(value.is_truthy()),
            "weight" => self.weight = amount(value, "the weight", 1e6)?,
            "restart" => self.restarts = value.is_truthy(),
            "fade" => self.fade_ms = amount(value, "the fade", 1e9)?,
            "time" => self.time_ms = amount(value, "the time", 1e9)?,
            "onEnd" if value.is_function() => self.on_end = value.clone(),
            "onEnd" => return Err(error!(BadArgument, "onEnd must be a function, not {}", describe(value)).into()),
            "scope" => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn read(host: &mut Host, root: Option<Row>, shelf: Shelf, name: &Value, options: &Value) -> Result<Self> {
        let name = text(name, "the clip's name")?;
        let mut request = Self::new(clip_for(host, root, shelf, &name)?);
        if !options.is_nullish() && !options.is_object() {
            return Err(error!(BadArgument, "expected an object of options, not {}", describe(options)).into());
        }
        host.for_entries(options, |host, key, value| {
            let key = text(key, "an option")?;
            if !request.set(host, &key, &value)? {
                host.warn(error!(UnknownName, "'{key}' is not an option for playing a clip"));
            }
            Ok(())
        })?;
        Ok(request)
    }
}

/// Gives the playback's run, or 0 if a function of the game's has removed the root meanwhile. Call it in [`settled`].
pub(crate) fn play(host: &mut Host, player: PlayerId, root: Option<Row>, request: &Request) -> Result<u64> {
    let owner = root.map(|row| host.world.core.nodes.slots.owner(row));
    let is_same = |playback: &&Playback| {
        playback.slot == request.slot && playback.clip == request.clip && playback.status == Status::Playing
    };
    let current = host.world.clips.player(player).filter(|player| player.root == owner && !request.restarts);
    if let Some(playback) = current.and_then(|player| player.clips().find(is_same)) {
        return Ok(playback.run);
    }

    let clip = host.world.clips.library.share(request.clip);
    let bindings = bind(host, &clip, root)?;
    let run = host.world.clips.next_run();
    let is_watched = clip.is_scripted || request.on_end.is_function() || request.scope != ScopeId::GAME;
    if is_watched {
        let node = root.map_or(Ok(Value::NULL), |row| host.wrap(row))?;
        let who = if player.kind == PlayerKind::Named { player.key.0.into() } else { node.clone() };
        let channels = if clip.is_scripted { describe_channels(host, &bindings)? } else { Value::array([])? };
        let is_frames = (player.kind == PlayerKind::Frames).into();
        let (on_end, scope) = (request.on_end.clone(), request.scope.0.into());
        let args = [run.into(), request.clip.0.into(), who, is_frames, node, channels, on_end, scope];
        host.call_internal(atom!("beginRun"), &args)?;
    }

    let mut playback = Playback::new(run, request.clip, &clip, bindings);
    playback.set_speed(request.speed.unwrap_or(clip.speed));
    playback.set_looping(&clip, request.looping.unwrap_or(clip.looping));
    playback.set_weight(request.weight);
    playback.slot = request.slot;
    (playback.clock, playback.resets) = (request.clock.unwrap_or(clip.clock), request.resets.unwrap_or(clip.resets));
    (playback.is_watched, playback.emits_names) = (is_watched, request.emits_names);
    let jump = Jump { kind: JumpKind::Seek, to: time_from_ms(request.time_ms), fires: false, may_harm: false };
    let start = Start {
        root: owner,
        fade_steps: ticks_from_ms(request.fade_ms),
        jump: Some(jump).filter(|jump| jump.to > 0),
        motion: Motion::Teleport,
    };
    let nodes = &mut host.world.core.nodes;
    let started = match owner {
        Some(owner) if !nodes.slots.holds(owner) => Ok(0),
        _ => host.world.clips.play(nodes, player, playback, start).map(|()| run),
    };
    if is_watched && started.as_ref().ok() != Some(&run) {
        host.call_internal(atom!("endRun"), &[run.into()])?;
    }
    Ok(started?)
}

fn play_clip(host: &mut Host, call: &Call) -> Result {
    let first = host.first_quietly(&crate::host::Selection::this(call)?);
    let mut request = Request::read(host, first, Shelf::Node, &call[0], &call[1])?;
    let name = text(&call[0], "the clip's name")?;
    host.write_each(call, |host, row| {
        // Nodes of different atlases may each have a tag of this name.
        if Some(row) != first && host.world.core.nodes.looks.shown.contains(row) {
            request.clip = clip_for(host, Some(row), Shelf::Node, &name)?;
        }
        request.scope = owning_scope(host, Some(row), &call[1])?;
        settled(host, |host| play(host, own_player(row), Some(row), &request).map(drop))
    })
}

/// The player, its root, the slot's number, the clip's name and the options.
fn play_on(host: &mut Host, call: &Call) -> Result {
    let root = if call[1].is_nullish() { None } else { Some(host.live_target_row(&call[1])?) };
    let mut request = Request::read(host, root, Shelf::Player, &call[3], &call[4])?;
    (request.slot, request.emits_names) = (number(&call[2], "the slot")? as u32, false);
    request.scope = owning_scope(host, root, &call[4])?;
    let Some(player) = player_of(host, &call[0]) else { return Ok(0.into()) };
    Ok(settled(host, |host| play(host, player, root, &request))?.into())
}
