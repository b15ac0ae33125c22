//! Starting sounds, and what can be asked of one or done to it by its channel.

use sente_audio::{Audio, Bus, Channel, MAX_CHANNELS, Playing, Sound, Spot, Stealing, frames_from_ms};
use sente_kernel::error;
use sente_kernel::geometry::widen;

use super::library::sound_in;
use super::options::{self, Manner};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, number, number_or};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.functions(
        "sound",
        &[
            ("play", |host, call| play_file(host, &call[0], &call[1], Manner::default())),
            ("playAt", play_at),
            ("playing", |host, call| Ok(read(host, call, |_| ())?.is_some().into())),
            ("position", |host, call| Ok(read(host, call, Playing::position_s)?.unwrap_or(-1.0).into())),
            ("durationOf", |host, call| Ok(read(host, call, Playing::duration_s)?.unwrap_or(-1.0).into())),
            ("priorityOf", |host, call| Ok(read(host, call, |one| one.play.priority)?.unwrap_or(-1.0).into())),
            ("channel", describe),
            ("activeChannels", |host, _| Ok(host.world.audio.n_busy().into())),
            ("seek", seek),
            ("stop", stop),
            ("stopAll", stop_all),
            ("channels", channels),
            ("stealing", stealing),
        ],
    )?;
    api.internal(&[
        ("playMusic", play_music),
        ("volumeOf", |host, call| Ok(options::volume(host, &call[0])?.into())),
        ("checkHold", |_, call| options::hold(&call[0]).map(|_| call[0].clone())),
        ("fadeSound", fade),
        ("fadeLayer", fade_layer),
        ("endSound", end),
        ("panSound", |host, call| {
            let pan = options::pan(&call[1])?;
            change(host, call, |audio, channel| audio.set_pan(channel, pan))
        }),
        ("pitchSound", |host, call| {
            let pitch = options::pitch(&call[1])?;
            change(host, call, |audio, channel| audio.set_pitch(channel, pitch)).map(|_| pitch.into())
        }),
        ("pauseSound", |host, call| change(host, call, |audio, it| audio.set_paused(it, call[1].is_truthy()))),
        ("setSoundEffect", |host, call| {
            let effect = host.parse(&call[1], "the effect")?;
            change(host, call, |audio, channel| audio.set_effect(channel, effect))
        }),
    ])
}

fn start(host: &mut Host, sounds: &[std::sync::Arc<Sound>], play: &sente_audio::Play) -> Result {
    let world = &mut host.world;
    world.audio.listen(&world.core);
    Ok(world.audio.play(sounds, play)?.map_or(-1.0, |channel| channel.0 as f64).into())
}

fn play_file(host: &mut Host, file: &Value, options: &Value, manner: Manner) -> Result {
    let play = options::play(host, options, manner)?;
    match sound_in(host, file)? {
        Some(sound) => start(host, &[sound], &play),
        None => Ok((-1.0).into()),
    }
}

/// `(file, target, options)` or `(file, x, y, options)`
fn play_at(host: &mut Host, call: &Call) -> Result {
    let (spot, options) = match call[1].as_f64() {
        Some(_) => {
            let [x, y] = [(1, "x"), (2, "y")].map(|(index, name)| crate::host::coordinate(&call[index], name));
            (Spot { point: [x?, y?].into(), node: None }, &call[3])
        }
        None => (options::spot(host, &call[1])?, &call[2]),
    };
    play_file(host, &call[0], options, Manner { spot: Some(spot), is_music: false })
}

fn play_music(host: &mut Host, call: &Call) -> Result {
    let play = options::play(host, &call[1], Manner { spot: None, is_music: true })?;
    let sounds = host.items(&call[0])?.iter().map(|file| sound_in(host, file)).collect::<Result<Vec<_>>>()?;
    match sounds.into_iter().collect::<Option<Vec<_>>>() {
        Some(sounds) => start(host, &sounds, &play),
        None => Ok((-1.0).into()),
    }
}

fn read<T>(host: &mut Host, call: &Call, read: impl FnOnce(&Playing) -> T) -> Result<Option<T>> {
    Ok(options::channel(host, &call[0])?.and_then(|channel| host.world.audio.get(channel)).map(read))
}

fn change(host: &mut Host, call: &Call, change: impl FnOnce(&mut Audio, Channel)) -> Result {
    try_change(host, call, |audio, channel| {
        change(audio, channel);
        Ok(())
    })
}

fn try_change(
    host: &mut Host,
    call: &Call,
    change: impl FnOnce(&mut Audio, Channel) -> sente_kernel::Result<()>,
) -> Result {
    options::channel(host, &call[0])?.map(|channel| change(&mut host.world.audio, channel)).transpose()?;
    call.chain()
}

fn describe(host: &mut Host, call: &Call) -> Result {
    let channel = options::channel(host, &call[0])?;
    let audio = &host.world.audio;
    let Some(one) = channel.and_then(|channel| audio.get(channel)) else { return Ok(Value::NULL) };
    let kind = serde_json::to_value(one.effect).expect("an effect is plain data");
    Value::object([
        (atom!("playing"), true.into()),
        (atom!("path"), Value::string(&one.sounds[0].path)?),
        (atom!("paused"), one.is_standing_still().into()),
        (atom!("ending"), one.is_ending().into()),
        (atom!("volume"), widen(one.volume()).into()),
        (atom!("pan"), widen(audio.pan(one)).into()),
        (atom!("pitch"), one.play.pitch.into()),
        (atom!("effect"), Value::string(kind["kind"].as_str().unwrap_or_default())?),
        (atom!("position"), one.position_s().into()),
        (atom!("duration"), one.duration_s().into()),
        (atom!("layers"), Value::array(one.layer_gains().map(|gain| Ok(widen(gain).into())))?),
    ])
}

fn seek(host: &mut Host, call: &Call) -> Result {
    let (channel, position_s) = (options::channel(host, &call[0])?, number(&call[1], "the position")?);
    Ok(channel.map_or(Ok(false), |channel| host.world.audio.seek(channel, position_s))?.into())
}

fn stop(host: &mut Host, call: &Call) -> Result {
    let fade = options::fade(0.0, &call[1], false)?;
    try_change(host, call, |audio, channel| audio.stop(channel, fade, None))
}

/// `(channel, ms, on)`, for music.
fn end(host: &mut Host, call: &Call) -> Result {
    let (fade, on) = (options::fade(0.0, &call[1], true)?, options::grid(&call[2])?);
    try_change(host, call, |audio, channel| audio.stop(channel, fade, on))
}

/// `(channel, gain, ms)`
fn fade(host: &mut Host, call: &Call) -> Result {
    let fade = options::fade(options::gain(&call[1])?, &call[2], false)?;
    try_change(host, call, |audio, channel| audio.fade_volume(channel, fade, None))
}

/// `(channel, layer, gain, ms, on, keepsPower)`
fn fade_layer(host: &mut Host, call: &Call) -> Result {
    let (layer, on) = (number(&call[1], "the layer")? as usize, options::grid(&call[4])?);
    let fade = options::fade(options::gain(&call[2])?, &call[3], call[5].is_truthy())?;
    try_change(host, call, |audio, channel| audio.fade_layer(channel, layer, fade, on))
}

/// Only the one track of music plays straight into its group.
fn stop_all(host: &mut Host, call: &Call) -> Result {
    let frames = frames_from_ms(number_or(&call[0], "the fade", 0.0)?);
    host.world.audio.stop_where(frames, |one| one.play.bus != Bus::MUSIC);
    call.chain()
}

fn channels(host: &mut Host, call: &Call) -> Result {
    if call[0].is_undefined() {
        return Ok(host.world.audio.n_channels.into());
    }
    match number(&call[0], "the number of channels")? as usize {
        n_channels @ 1..=MAX_CHANNELS => host.world.audio.n_channels = n_channels,
        _ => return Err(error!(Limit, "there can be from 1 to {MAX_CHANNELS} channels").into()),
    }
    call.chain()
}

fn stealing(host: &mut Host, call: &Call) -> Result {
    let rules = [("oldest", Stealing::Oldest), ("quietest", Stealing::Quietest), ("lower", Stealing::Lower)];
    let Some(rule) = options::choice(&call[0], "the rule", &rules)? else {
        return Value::string(rules[host.world.audio.stealing as usize].0);
    };
    host.world.audio.stealing = rule;
    call.chain()
}
