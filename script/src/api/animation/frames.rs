//! `.animate`: the frames of a sheet, or a clip of `$.clip`.

use sente_animation::clips::{ClipId, Looping, MAX_SPEED, PlayerId, PlayerKind, Shelf, ms_from_time};
use sente_kernel::{Row, error};

use super::playing::amount;
use super::{Request, owning_scope, play, settled};
use crate::api::assets::clip_for;
use crate::bridge::{Call, Result, Text, Value};
use crate::host::{Api, Attribute, Host, describe, text};

const DEFAULT_FPS: f64 = 10.0;

struct Wish {
    named: Option<Text>,
    from: u32,
    to: Option<u32>,
    fps: Option<f64>,
    restarts: Option<bool>,
    request: Request,
}

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[
        ("animate", |host, call| {
            let wish = Wish::read(host, &call[0], &call[1])?;
            let options = if call[0].is_object() { &call[0] } else { &call[1] };
            host.write_each(call, |host, row| wish.grant(host, row, options))
        }),
        ("playing", playing),
        ("stopAnim", |host, call| host.write_each(call, stop)),
    ])?;
    let set = |host: &mut Host, row, value: &Value| match value.is_truthy() {
        true => Wish::read(host, value, &Value::UNDEFINED)?.grant(host, row, &Value::UNDEFINED),
        false => stop(host, row),
    };
    api.attribute("animate", Attribute { get: None, set });
    Ok(())
}

fn player(row: Row) -> PlayerId {
    PlayerId { kind: PlayerKind::Frames, key: row }
}

impl Wish {
    fn read(host: &mut Host, first: &Value, second: &Value) -> Result<Self> {
        let request = Request::new(ClipId(0));
        let mut wish = Self { named: None, from: 0, to: None, fps: None, restarts: None, request };
        if let Some(name) = first.as_text() {
            wish.named = Some(name);
        } else if !first.is_nullish() && !first.is_object() && first.as_bool() != Some(true) {
            return Err(error!(BadArgument, "expected a clip's name or options, not {}", describe(first)).into());
        }
        host.for_entries(if first.is_object() { first } else { second }, |host, key, value| {
            match &*text(key, "an option")? {
                _ if value.is_nullish() => {}
                "clip" => wish.named = Some(text(&value, "the clip's name")?),
                "from" => wish.from = amount(&value, "from", u32::MAX.into())? as u32,
                "to" if value.as_f64() == Some(-1.0) => {}
                "to" => wish.to = Some(amount(&value, "to", u32::MAX.into())? as u32),
                "speed" | "fps" => wish.fps = Some(amount(&value, "the frame rate", MAX_SPEED)?),
                "restart" => wish.restarts = Some(value.is_truthy()),
                key if wish.request.set(host, key, &value)? => {}
                key => host.warn(error!(UnknownName, "'{key}' is not an option of animate")),
            }
            Ok(())
        })?;
        Ok(wish)
    }

    fn grant(&self, host: &mut Host, row: Row, options: &Value) -> Result<()> {
        let mut request = Request { scope: owning_scope(host, Some(row), options)?, ..self.request.clone() };
        let named = self.named.as_ref().map(|name| clip_for(host, Some(row), Shelf::Frames, name)).transpose()?;
        let (looks, library) = (&mut host.world.core.nodes.looks, &mut host.world.clips.library);
        request.clip = match (named, looks.sheets.get(row)) {
            (Some(id), _) => id,
            (None, Some(sheet)) => {
                let last = sheet.n_frames() - 1;
                library.frame_range(self.from.min(last), self.to.unwrap_or(last).min(last))?
            }
            (None, None) => {
                host.warn(error!(BadArgument, "animate: the node has no sheet; call frames() first"));
                return Ok(());
            }
        };
        let clip = &library[request.clip];
        let speed = match (named, self.fps) {
            (None, fps) => fps.unwrap_or(DEFAULT_FPS),
            (_, Some(fps)) if !clip.pictures.is_empty() => {
                fps * ms_from_time(clip.duration) / 1000.0 / clip.pictures.len() as f64
            }
            (_, speed) => speed.unwrap_or(clip.speed),
        };
        looks.pivot[row] = clip.pivot.unwrap_or(looks.pivot[row]);
        let looping = request.looping.unwrap_or(clip.looping);
        (request.speed, request.restarts) = (Some(speed), self.restarts.unwrap_or(looping == Looping::Once));

        settled(host, |host| {
            let run = play(host, player(row), Some(row), &request)?;
            // A loop that was already playing goes on, at the new rate.
            if let Some((player, library)) = host.world.clips.player_mut(player(row)) {
                player.is_paused = false;
                for playback in player.clips_mut().filter(|playback| playback.run == run) {
                    playback.set_speed(speed);
                    playback.set_looping(&library[playback.clip], looping);
                }
            }
            Ok(())
        })
    }
}

fn playing(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        let is_playing = |host: &mut Host, row| {
            host.world.clips.player(player(row)).is_some_and(|player| player.is_playing() && !player.is_paused)
        };
        return Ok(host.read_first(call, is_playing)?.into());
    }
    host.write_each(call, |host, row| {
        if let Some((player, _)) = host.world.clips.player_mut(player(row)) {
            player.is_paused = !call[0].is_truthy_or(true);
        }
        Ok(())
    })
}

fn stop(host: &mut Host, row: Row) -> Result<()> {
    settled(host, |host| {
        host.world.clips.remove(&mut host.world.core.nodes, player(row));
        Ok(())
    })
}
