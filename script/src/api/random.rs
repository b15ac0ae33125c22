//! `$.random` and its named streams, which share these functions and tell them apart by `this.streamIndex`.

use sente_kernel::error;
use sente_kernel::random::{Noise, Rng, Streams};

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, number, number_or, text};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.functions(
        "random",
        &[
            ("next", |host, call| Ok(rng(host, call)?.unit().into())),
            ("range", range),
            ("int", int),
            ("chance", |host, call| Ok((rng(host, call)?.unit() < number_or(&call[0], "the chance", 0.5)?).into())),
            ("seed", seed),
        ],
    )?;
    api.internal(&[
        ("streamIndex", stream_index),
        ("streamStates", states),
        ("restoreStream", restore),
        ("noise", noise),
    ])?;
    let math = api.host.get(&api.host.context.globals(), atom!("Math"))?;
    api.add(&math, &[("random", |host, _| Ok(stream(host, Streams::MATH)?.unit().into()))])?;
    api.script("random.js", include_str!("../../js/random.js"));
    Ok(())
}

fn stream(host: &mut Host, index: usize) -> Result<&mut Rng> {
    host.world.core.random.get_mut(index).ok_or_else(|| error!(BadArgument, "this is not a random stream").into())
}

fn index_of(host: &mut Host, call: &Call) -> Result<usize> {
    Ok(host.get(call.this, atom!("streamIndex"))?.as_f64().map_or(Streams::MAIN, |index| index as usize))
}

fn rng<'a>(host: &'a mut Host, call: &Call) -> Result<&'a mut Rng> {
    let index = index_of(host, call)?;
    stream(host, index)
}

fn bounds(call: &Call) -> Result<(f64, f64)> {
    Ok((number(&call[0], "the lower bound")?, number(&call[1], "the upper bound")?))
}

fn range(host: &mut Host, call: &Call) -> Result {
    let (low, high) = bounds(call)?;
    Ok(rng(host, call)?.range(low, high).into())
}

fn int(host: &mut Host, call: &Call) -> Result {
    let (low, high) = bounds(call)?;
    Ok(rng(host, call)?.range(low, high + 1.0).floor().into())
}

/// As JavaScript's `>>> 0`.
pub(super) fn seed_from(value: &Value) -> Result<u32> {
    Ok(number(value, "the seed")?.trunc().rem_euclid(4_294_967_296.0) as u32)
}

fn seed(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Ok(rng(host, call)?.seed.into());
    }
    let index = index_of(host, call)?;
    host.world.core.random.seed(index, seed_from(&call[0])?);
    call.chain()
}

fn stream_index(host: &mut Host, call: &Call) -> Result {
    Ok(host.world.core.random.named(&text(&call[0], "the stream's name")?).into())
}

/// `[name, seed, state]` for each stream, by index.
fn states(host: &mut Host, _: &Call) -> Result {
    let entry =
        |(name, rng): (&str, Rng)| Value::array([Value::string(name), Ok(rng.seed.into()), Ok(rng.state.into())]);
    Value::array(host.world.core.random.iter().map(entry))
}

fn restore(host: &mut Host, call: &Call) -> Result {
    *stream(host, number(&call[0], "the stream")? as usize)? =
        Rng { seed: seed_from(&call[1])?, state: seed_from(&call[2])? };
    Ok(Value::UNDEFINED)
}

fn noise(_: &mut Host, call: &Call) -> Result {
    let kind = if call[0].is_truthy() { Noise::Simplex } else { Noise::Value };
    // The lattice is indexed by 32-bit integers.
    let within = |value, what| number(value, what).map(|at| at % 1e9);
    Ok(kind.sample(seed_from(&call[1])?, within(&call[2], "x")?, within(&call[3], "y")?).into())
}
