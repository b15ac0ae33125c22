//! `$.sound`, `$.audio` and `$.sfx`.

mod buses;
mod channels;
mod hearing;
mod library;
mod options;

use sente_audio::{DeviceState, RATE_HZ};
use sente_kernel::error;
use sente_profiling::zone;

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Moment};

pub(super) fn install(api: &mut Api) -> Result<()> {
    library::install(api)?;
    channels::install(api)?;
    buses::install(api)?;
    hearing::install(api)?;
    api.functions("audio", &[("stats", stats), ("time", |host, _| Ok(time_s(host).into()))])?;
    api.at(Moment::AfterBeatJobs, step);
    api.at(Moment::BeforeDrawing, |host| {
        host.world.audio.flush();
        Ok(())
    });
    api.script("audio-buses.js", include_str!("../../../js/audio-buses.js"));
    api.script("sound.js", include_str!("../../../js/sound.js"));
    api.script("sound-stems.js", include_str!("../../../js/sound-stems.js"));
    api.script("sound-banks.js", include_str!("../../../js/sound-banks.js"));
    api.script("audio.js", include_str!("../../../js/audio.js"));
    api.script("audio-rooms.js", include_str!("../../../js/audio-rooms.js"));
    api.script("audio-files.js", include_str!("../../../js/audio-files.js"));
    api.script("test-sound.js", include_str!("../../../js/test-sound.js"));
    Ok(())
}

/// Whether the lack of a device has been told, since there last was one.
#[derive(Default)]
struct HasWarned(bool);

fn step(host: &mut Host) -> Result<()> {
    {
        let _zone = zone!("sound");
        host.world.audio.step(&host.world.core);
    }
    let is_missing = host.world.audio.device_state() == DeviceState::Missing;
    if !std::mem::replace(&mut host.state::<HasWarned>().0, is_missing) && is_missing {
        let reason = host.world.audio.device_fault();
        host.warn(error!(System, "the game goes on without sound until there is a device: {reason}"));
    }
    hearing::take_beat(host)
}

fn time_s(host: &Host) -> f64 {
    host.world.audio.now() as f64 / f64::from(RATE_HZ)
}

fn stats(host: &mut Host, _: &Call) -> Result {
    let audio = &host.world.audio;
    let device = match audio.device_state() {
        DeviceState::Closed => "none",
        DeviceState::Open => "open",
        DeviceState::Missing => "missing",
    };
    Value::object([
        (atom!("device"), Value::string(device)?),
        (atom!("sounds"), audio.playing().len().into()),
        (atom!("voices"), audio.n_voices().into()),
        (atom!("stolen"), audio.n_stolen.into()),
        (atom!("refused"), audio.n_refused.into()),
        (atom!("underruns"), audio.n_underruns().into()),
        (atom!("bytes"), audio.sounds.n_bytes().into()),
    ])
}
