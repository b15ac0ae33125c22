//! The options of a sound, and of a change to one.

use sente_audio::{Bus, Channel, Fade, Grid, Hold, Place, Play, Spot, Tempo, frames_from_ms};
use sente_kernel::error;
use sente_kernel::scopes::ScopeId;

use crate::api::behaviours::options::warn_of_unknown;
use crate::bridge::{Result, Value, atom};
use crate::host::{Host, Selection, coordinate_or, describe, number, number_or};

/// `path` and `bank` are read before a sound's options get here.
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "volume", "pitch", "at", "bus", "loop", "pan", "gain", "loopStart", "loopEnd", "offset", "fade", "priority",
    "limit", "keep", "scope", "holdOn", "max", "falloff", "on", "of", "bpm", "beatsPerBar", "stream", "path", "bank",
];
const MAX_GAIN: f64 = 100.0;
const USUAL_REACH_PX: f32 = 700.0;

pub(super) fn choice<T: Copy>(value: &Value, what: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
    let name = value.as_text();
    match choices.iter().find(|(choice, _)| name.as_deref() == Some(choice)) {
        None if !value.is_nullish() => {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            Err(error!(UnknownName, "{what} must be one of {}, not {}", names.join(", "), describe(value)).into())
        }
        found => Ok(found.map(|&(_, choice)| choice)),
    }
}

pub(super) fn grid(value: &Value) -> Result<Option<Grid>> {
    choice(value, "on", &[("beat", Grid::Beat), ("bar", Grid::Bar), ("loop", Grid::Loop)])
}

pub(super) fn hold(value: &Value) -> Result<Option<Hold>> {
    choice(value, "holdOn", &[("never", Hold::Never), ("pause", Hold::Pause), ("hitStop", Hold::HitStop)])
}

/// None for -1, which stands for a sound that never started. A handle serves too.
pub(super) fn channel(host: &mut Host, value: &Value) -> Result<Option<Channel>> {
    let value = if value.is_object() { host.get(value, atom!("channel"))? } else { value.clone() };
    let number = number_or(&value, "the channel", -1.0)?;
    Ok((number >= 0.0).then_some(Channel(number as u64)))
}

pub(super) fn bus(index: &Value) -> Result<Bus> {
    Ok(Bus::new(number(index, "the bus")? as usize).ok_or_else(|| error!(BadArgument, "there is no such bus"))?)
}

/// A number from 0 to 1, or `{db}`.
pub(super) fn volume(host: &mut Host, value: &Value) -> Result<f64> {
    let gain = match value.is_object() {
        true => libm::exp10(number(&host.get(value, atom!("db"))?, "db")? / 20.0),
        false => number(value, "the volume")?,
    };
    Ok(gain.clamp(0.0, 1.0))
}

pub(super) fn gain(value: &Value) -> Result<f32> {
    Ok(number(value, "the gain")?.clamp(0.0, MAX_GAIN) as f32)
}

pub(super) fn pan(value: &Value) -> Result<f32> {
    Ok(number_or(value, "pan", 0.0)?.clamp(-1.0, 1.0) as f32)
}

pub(super) fn pitch(value: &Value) -> Result<f64> {
    Ok(number_or(value, "pitch", 1.0)?.clamp(0.05, 8.0))
}

pub(super) fn fade(to: f32, ms: &Value, keeps_power: bool) -> Result<Fade> {
    Ok(Fade { to, frames: frames_from_ms(number_or(ms, "the fade", 0.0)?), keeps_power })
}

/// A point, or a node to follow.
pub(super) fn spot(host: &mut Host, target: &Value) -> Result<Spot> {
    if target.is_object() && Selection::of(target).is_none() {
        return Ok(Spot { point: host.point(target)?, node: None });
    }
    let row = host.target_row(target)?;
    let nodes = &host.world.core.nodes;
    Ok(Spot { point: nodes.pos(row), node: Some(nodes.slots.owner(row)) })
}

/// What a call decides for itself, before its options are read.
#[derive(Clone, Copy, Default)]
pub(super) struct Manner {
    pub spot: Option<Spot>,
    pub is_music: bool,
}

/// Here `options` is known to be an object.
fn place(host: &mut Host, options: &Value, spot: Option<Spot>) -> Result<Option<Place>> {
    let at = host.get(options, atom!("at"))?;
    let Some(spot) = (if spot.is_none() && !at.is_nullish() { Some(self::spot(host, &at)?) } else { spot }) else {
        return Ok(None);
    };
    let mut reach = host.get(options, atom!("falloff"))?;
    if reach.is_nullish() || reach.is_object() {
        reach = host.get(if reach.is_object() { &reach } else { options }, atom!("max"))?;
    }
    Ok(Some(Place { spot, reach_px: coordinate_or(&reach, "the falloff", USUAL_REACH_PX)?.max(1e-3) }))
}

fn tempo(host: &mut Host, options: &Value) -> Result<Option<Tempo>> {
    let bpm = host.get(options, atom!("bpm"))?;
    if bpm.is_nullish() {
        return Ok(None);
    }
    let beats_per_bar = number_or(&host.get(options, atom!("beatsPerBar"))?, "beatsPerBar", 4.0)?;
    match number(&bpm, "bpm")? {
        bpm @ 1.0..=1000.0 if (1.0..=256.0).contains(&beats_per_bar) => Ok(Some(Tempo { bpm, beats_per_bar })),
        _ => Err(error!(BadNumber, "bpm must be from 1 to 1000, and beatsPerBar from 1 to 256").into()),
    }
}

/// With no `of`, the newest music that has a tempo leads.
fn lead(host: &mut Host, options: &Value) -> Result<Option<(Channel, Grid)>> {
    let Some(grid) = grid(&host.get(options, atom!("on"))?)? else { return Ok(None) };
    let of = host.get(options, atom!("of"))?;
    let music = host.world.audio.playing().iter().filter(|one| one.play.is_music && !one.is_ending());
    let usual = music.max_by_key(|one| one.play.tempo.is_some()).map(|one| one.channel);
    Ok(if of.is_nullish() { usual } else { channel(host, &of)? }.map(|leader| (leader, grid)))
}

/// A sound that ends by itself belongs where a node would, so that the last shot of a pattern is heard out.
fn usual_scope(host: &Host, is_endless: bool) -> ScopeId {
    let scope = host.callbacks.scope();
    if is_endless { scope } else { host.callbacks.scopes.owner_of_nodes(scope) }
}

pub(super) fn play(host: &mut Host, options: &Value, Manner { spot, is_music }: Manner) -> Result<Play> {
    let usual = Play { bus: if is_music { Bus::MUSIC } else { Bus::EFFECTS }, is_music, ..Play::default() };
    if options.is_nullish() {
        let place = spot.map(|spot| Place { spot, reach_px: USUAL_REACH_PX });
        return Ok(Play { place, scope: usual_scope(host, false), ..usual });
    }
    if !options.is_object() {
        return Err(error!(BadArgument, "the options must be an object, not {}", describe(options)).into());
    }
    warn_of_unknown(host, options, "a sound", KEYS)?;
    macro_rules! option {
        ($name:literal) => {
            host.get(options, atom!($name))?
        };
    }

    let (mut bus, mut hold) = (usual.bus, hold(&option!("holdOn"))?);
    let (name, volume, gain) = (option!("bus"), option!("volume"), option!("gain"));
    if !name.is_nullish() {
        let named = host.call_internal(atom!("busNamed"), &[name])?;
        bus = self::bus(&host.get(&named, atom!("index"))?)?;
        hold = hold.or(self::hold(&host.get(&named, atom!("holdsOn"))?)?);
    }
    let volume = if volume.is_nullish() { 1.0 } else { self::volume(host, &volume)? as f32 };
    let looped_s = match option!("loop").is_truthy() {
        true => Some((
            number_or(&option!("loopStart"), "loopStart", 0.0)?,
            Some(number_or(&option!("loopEnd"), "loopEnd", 0.0)?).filter(|&end_s| end_s > 0.0).unwrap_or(f64::MAX),
        )),
        false => None,
    };
    let scope = match option!("scope") {
        scope if !scope.is_nullish() => host.open_scope(&scope)?,
        _ if option!("keep").is_truthy() => ScopeId::GAME,
        _ => usual_scope(host, looped_s.is_some()),
    };
    let streams = option!("stream");
    Ok(Play {
        bus,
        volume: volume * if gain.is_nullish() { 1.0 } else { self::gain(&gain)? },
        pan: pan(&option!("pan"))?,
        pitch: pitch(&option!("pitch"))?,
        looped_s,
        offset_s: number_or(&option!("offset"), "offset", 0.0)?,
        fade_in: fade(1.0, &option!("fade"), is_music)?,
        priority: number_or(&option!("priority"), "priority", 0.0)?,
        limit: number_or(&option!("limit"), "limit", f64::MAX)? as usize,
        is_music,
        streams: (!streams.is_nullish()).then(|| streams.is_truthy()),
        tempo: tempo(host, options)?,
        lead: lead(host, options)?,
        place: place(host, options, spot)?,
        hold: hold.unwrap_or_default(),
        scope,
    })
}
