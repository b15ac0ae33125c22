//! Reads the options that say when particles are born.

use sente_gfx::particles::{Cycle, Schedule, Spec};

use super::options::{clock, ends_with_parent, option};
use crate::bridge::{Result, Value};
use crate::host::{Host, number};

const MAX_BURSTS: usize = 256;
const MAX_SPEED_SCALE: f32 = 100.0;

pub fn seed(host: &mut Host, options: &Value) -> Result<Option<u32>> {
    let seed = option!(host, options, "seed").value;
    Ok((!seed.is_nullish()).then(|| number(&seed, "seed")).transpose()?.map(|seed| seed as i64 as u32))
}

pub fn read(host: &mut Host, options: &Value, amount: u32, spec: &Spec) -> Result<Schedule> {
    let interval_ms = option!(host, options, "interval").amount()?.filter(|&ms| ms > 0.0);
    let rate_per_s = option!(host, options, "rate").amount()?.or(interval_ms.map(|ms| 1000.0 / ms.max(1e-6)));
    let is_one_shot = option!(host, options, "one_shot").value.is_truthy();
    let cycle_ms = option!(host, options, "cycle").amount()?;
    let explosiveness = option!(host, options, "explosiveness").amount()?;
    let randomness = option!(host, options, "randomness").amount()?;
    let has_cycle = cycle_ms.or(explosiveness).or(randomness).is_some() && (rate_per_s.is_none() || is_one_shot);
    let cycle = has_cycle.then(|| Cycle {
        length_ms: cycle_ms.unwrap_or(spec.lifetime_s.0.max(spec.lifetime_s.1) * 1000.0),
        explosiveness: explosiveness.unwrap_or(0.0).min(1.0),
        randomness: randomness.unwrap_or(0.0).min(1.0),
    });
    let bursts = option!(host, options, "bursts").items(host, MAX_BURSTS)?;
    let read_burst = |burst: &Value| {
        let count = option!(host, burst, "count").amount()?.map_or(amount, |count| count as u32);
        Ok((option!(host, burst, "at").amount()?.unwrap_or(0.0), count))
    };
    Ok(Schedule {
        bursts: bursts.iter().map(read_burst).collect::<Result<_>>()?,
        amount,
        rate_per_s,
        cycle,
        is_one_shot,
        burst: option!(host, options, "burst").amount()?.map_or(0, |count| count as u32),
        repeat_ms: cycle_ms,
        duration_ms: option!(host, options, "duration").amount()?,
        seed: seed(host, options)?,
        is_local: option!(host, options, "local").value.is_truthy_or(true)
            && !option!(host, options, "global").value.is_truthy(),
        clock: clock(host, options)?.unwrap_or_default(),
        speed: option!(host, options, "speed_scale").amount()?.unwrap_or(1.0).min(MAX_SPEED_SCALE),
        removes_itself: option!(host, options, "auto_remove").value.is_truthy(),
        outlives_parent: ends_with_parent(host, options)? == Some(false),
    })
}
