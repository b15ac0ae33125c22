//! Reading and changing what a player is playing.

use sente_animation::clips::{
    Binding, Clip, Jump, MAX_SPEED, Playback, Player, PlayerId, PlayerKind, Status, ms_from_time, time_from_ms,
};
use sente_kernel::clock::ticks_from_ms;
use sente_kernel::nodes::Motion;
use sente_kernel::{Row, error};

use super::playing::{amount, looping};
use super::{own_player, player_of, settled};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, number, number_or, text};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[
        ("stopClip", |host, call| host.write_each(call, |host, row| stop(host, own_player(row), 0.0, |_| true))),
        ("pauseClip", |host, call| host.write_each(call, |host, row| pause(host, own_player(row), true))),
        ("resumeClip", |host, call| host.write_each(call, |host, row| pause(host, own_player(row), false))),
        ("isPlayingClip", |host, call| {
            let name = call[0].as_text();
            let is_wanted = |clip: &Clip| name.as_deref().is_none_or(|name| *clip.name == *name);
            Ok(read_main(host, call, |playback, clip| playback.status == Status::Playing && is_wanted(clip))?.into())
        }),
        (
            "clipTime",
            |host, call| Ok(read_main(host, call, |playback, clip| ms_from_time(playback.time(clip)))?.into()),
        ),
        ("clipProgress", |host, call| {
            Ok(read_main(host, call, |playback, clip| playback.time(clip) as f64 / clip.duration as f64)?.into())
        }),
        ("clipSpeed", clip_speed),
    ])?;
    // The first argument of each is the player.
    api.internal(&[
        ("describePlayer", describe),
        ("playerValues", values),
        ("playerWindows", |host, call| {
            let names = player(host, &call[0]).into_iter().flat_map(|it| it.open_windows(&host.world.clips.library));
            Value::array(names.map(Value::string))
        }),
        ("isPlayerPaused", |host, call| Ok(player(host, &call[0]).is_some_and(|player| player.is_paused).into())),
        ("pausePlayer", |host, call| with_player(host, call, |host, id| pause(host, id, call[1].is_truthy()))),
        ("setOnPlayer", |host, call| with_player(host, call, |host, id| set(host, id, call))),
        ("stopRun", stop_run),
        ("jumpPlayer", |host, call| with_player(host, call, |host, id| jump(host, id, call))),
        ("resetPlayer", |host, call| with_player(host, call, |host, id| edit(host, id, Player::reset))),
        ("removePlayer", |host, call| {
            with_player(host, call, |host, id| {
                settled(host, |host| {
                    host.world.clips.remove(&mut host.world.core.nodes, id);
                    Ok(())
                })
            })
        }),
    ])
}

fn player<'a>(host: &'a Host, who: &Value) -> Option<&'a Player> {
    let player = host.world.clips.player(player_of(host, who)?)?;
    player.root.is_none_or(|root| host.world.core.nodes.slots.holds(root)).then_some(player)
}

fn with_player(host: &mut Host, call: &Call, act: impl FnOnce(&mut Host, PlayerId) -> Result<()>) -> Result {
    player_of(host, &call[0]).map_or(Ok(()), |id| act(host, id)).map(|()| Value::UNDEFINED)
}

fn read_main<T: Default>(host: &mut Host, call: &Call, read: impl FnOnce(&Playback, &Clip) -> T) -> Result<T> {
    host.read_first(call, |host, row| {
        let clips = &host.world.clips;
        let main = clips.player(own_player(row)).and_then(Player::main);
        main.map(|playback| read(playback, &clips.library[playback.clip])).unwrap_or_default()
    })
}

fn edit(
    host: &mut Host,
    id: PlayerId,
    change: impl FnOnce(&mut Player, &mut sente_animation::clips::Sink),
) -> Result<()> {
    settled(host, |host| {
        host.world.clips.edit(&mut host.world.core.nodes, id, Motion::Teleport, change);
        Ok(())
    })
}

fn stop(host: &mut Host, id: PlayerId, fade_ms: f64, is_chosen: impl Fn(&Playback) -> bool) -> Result<()> {
    settled(host, |host| {
        host.world.clips.stop(&mut host.world.core.nodes, id, ticks_from_ms(fade_ms), is_chosen);
        Ok(())
    })
}

/// The player, the run (or undefined for all), the fade, and whether it is the node's `.animate` that is meant.
fn stop_run(host: &mut Host, call: &Call) -> Result {
    let fade_ms = if call[2].is_nullish() { 0.0 } else { amount(&call[2], "the fade", 1e9)? };
    with_player(host, call, |host, id| {
        let id = if call[3].is_truthy() { PlayerId { kind: PlayerKind::Frames, ..id } } else { id };
        stop(host, id, fade_ms, |playback| call[1].as_f64().is_none_or(|run| playback.run == run as u64))
    })
}

fn pause(host: &mut Host, id: PlayerId, is_paused: bool) -> Result<()> {
    if let Some((player, _)) = host.world.clips.player_mut(id) {
        player.is_paused = is_paused;
    }
    Ok(())
}

fn clip_speed(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Ok(read_main(host, call, |playback, _| playback.speed())?.into());
    }
    let speed = amount(&call[0], "the speed", MAX_SPEED)?;
    host.write_each(call, |host, row: Row| {
        if let Some((player, _)) = host.world.clips.player_mut(own_player(row)) {
            player.clips_mut().for_each(|playback| playback.set_speed(speed));
        }
        Ok(())
    })
}

/// The player, a key, its value, and the run (or undefined for all).
fn set(host: &mut Host, id: PlayerId, call: &Call) -> Result<()> {
    let (key, value) = (text(&call[1], "the key")?, &call[2]);
    let change: &dyn Fn(&mut Playback, &Clip) = match &*key {
        "speed" => &{
            let speed = amount(value, "the speed", MAX_SPEED)?;
            move |playback: &mut Playback, _: &Clip| playback.set_speed(speed)
        },
        "weight" => &{
            let weight = amount(value, "the weight", 1e6)?;
            move |playback: &mut Playback, _: &Clip| playback.set_weight(weight)
        },
        "loop" => &{
            let looping = looping(value)?;
            move |playback: &mut Playback, clip: &Clip| playback.set_looping(clip, looping)
        },
        "clock" => &{
            let clock = host.parse(value, "the clock")?;
            host.world.clips.wake_beat();
            move |playback: &mut Playback, _: &Clip| playback.clock = clock
        },
        "watched" => &|playback, _| playback.is_watched = true,
        _ => return Err(error!(UnknownName, "a player has no '{key}'").into()),
    };
    if let Some((player, library)) = host.world.clips.player_mut(id) {
        for playback in player.clips_mut().filter(|it| call[3].as_f64().is_none_or(|run| it.run == run as u64)) {
            change(playback, &library[playback.clip]);
        }
    }
    if &*key == "weight" { edit(host, id, Player::sample) } else { Ok(()) }
}

/// The player, the kind of jump, the time, whether markers fire, whether harmful ones may, and the slot's number.
fn jump(host: &mut Host, id: PlayerId, call: &Call) -> Result<()> {
    let (kind, to) = (host.parse(&call[1], "the jump")?, time_from_ms(number(&call[2], "the time")?));
    let jump = Jump { kind, to, fires: call[3].is_truthy(), may_harm: call[4].is_truthy() };
    let slot = number_or(&call[5], "the slot", -1.0)?;
    edit(host, id, |player, sink| player.jump(jump, (slot >= 0.0).then_some(slot as u32), sink))
}

/// The player's clips, the main one first.
fn describe(host: &mut Host, call: &Call) -> Result {
    let Some(player) = player(host, &call[0]) else { return Value::array([]) };
    let main = player.main();
    let others = player.clips().filter(|playback| main.is_none_or(|main| main.run != playback.run));
    Value::array(main.into_iter().chain(others).map(|playback| {
        let clip = &host.world.clips.library[playback.clip];
        Value::object([
            (atom!("run"), playback.run.into()),
            (atom!("clipId"), playback.clip.0.into()),
            (atom!("slot"), playback.slot.into()),
            (atom!("isPlaying"), (playback.status == Status::Playing).into()),
            (atom!("time"), ms_from_time(playback.time(clip)).into()),
            (atom!("total"), ms_from_time(playback.elapsed()).into()),
            (atom!("speed"), playback.speed().into()),
            (atom!("weight"), playback.weight().into()),
            (atom!("loop"), (playback.looping() as u32).into()),
            (atom!("clock"), (playback.clock as u32).into()),
        ])
    }))
}

/// The clip, the track and the value, in turn, of each named track as it was last written. Running clips come last.
fn values(host: &mut Host, call: &Call) -> Result {
    let Some(player) = player(host, &call[0]) else { return Value::array([]) };
    let of_status = |status| player.layers.iter().filter(move |playback| playback.status == status);
    let playbacks = [Status::Finished, Status::FadingOut, Status::Playing].into_iter().flat_map(of_status);
    let triples = playbacks.flat_map(|playback| {
        let tracks = &host.world.clips.library[playback.clip].tracks;
        playback.bindings.channels.iter().filter_map(move |channel| {
            let is_named = matches!(tracks[channel.track as usize].binding, Binding::Value | Binding::Script);
            let value = channel.written.filter(|_| is_named)?;
            Some([playback.clip.0.into(), channel.track.into(), value.into()].map(Ok))
        })
    });
    Value::array(triples.flatten())
}
