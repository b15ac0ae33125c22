//! Records the mix for `$.test.hear`.

use sente_audio::frames_from_ms;
use sente_kernel::error;

use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Host, number};

const MAX_MS: f64 = 600_000.0;

struct Recording {
    sides: [Vec<f32>; 2],
    n_frames: usize,
    on_done: Value,
}

#[derive(Default)]
struct Recordings(Vec<Recording>);

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.internal(&[("hear", hear)])
}

fn hear(host: &mut Host, call: &Call) -> Result {
    if host.world.audio.has_device() {
        return Err(error!(Unsupported, "hear: a device has the mix; run headless, or with --audio none").into());
    }
    let n_frames = match number(&call[0], "the time")? {
        ms @ 1.0..=MAX_MS => frames_from_ms(ms) as usize,
        ms => return Err(error!(BadNumber, "hear: the time must be from 1 to {MAX_MS} ms, not {ms}").into()),
    };
    host.state::<Recordings>().0.push(Recording { sides: Default::default(), n_frames, on_done: call[1].clone() });
    Ok(Value::UNDEFINED)
}

pub(super) fn take_beat(host: &mut Host) -> Result<()> {
    let mut recordings = std::mem::take(&mut host.state::<Recordings>().0);
    for recording in &mut recordings {
        recording.sides.iter_mut().zip(host.world.audio.last_beat()).for_each(|(side, heard)| side.extend(heard));
    }
    let done: Vec<_> = recordings.extract_if(.., |recording| recording.sides[0].len() >= recording.n_frames).collect();
    host.state::<Recordings>().0 = recordings;
    for Recording { sides, n_frames, on_done } in done {
        let [left, right] = sides.map(|side| Value::from_elements(&side[..n_frames]));
        host.run(&on_done, &Value::UNDEFINED, &[left?, right?]);
    }
    Ok(())
}
