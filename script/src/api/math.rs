//! `$.math`, and `Math` on the `libm` crate, so that a game computes the same numbers on every machine.

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host};

type Unary = fn(f64) -> f64;

const UNARY: [(&str, Unary); 19] = [
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("asinh", libm::asinh),
    ("acosh", libm::acosh),
    ("atanh", libm::atanh),
    ("exp", libm::exp),
    ("expm1", libm::expm1),
    ("log", libm::log),
    ("log2", libm::log2),
    ("log10", libm::log10),
    ("log1p", libm::log1p),
    ("cbrt", libm::cbrt),
];

pub(super) fn install(api: &mut Api) -> Result<()> {
    let math = api.host.get(&api.host.context.globals(), atom!("Math"))?;
    for (index, (name, _)) in (0..).zip(UNARY) {
        let unary = |host: &mut Host, call: &Call| Ok(UNARY[call.data as usize].1(coerce(host, &call[0])?).into());
        api.add_with_data(&math, name, unary, index)?;
    }
    let atan2 = |host: &mut Host, call: &Call| Ok(libm::atan2(coerce(host, &call[0])?, coerce(host, &call[1])?).into());
    api.add(&math, &[("atan2", atan2), ("pow", pow), ("hypot", hypot)])?;
    api.script("math.js", include_str!("../../js/math.js"));
    Ok(())
}

/// `+value`
#[inline]
fn coerce(host: &mut Host, value: &Value) -> Result<f64> {
    match value.as_f64() {
        Some(number) => Ok(number),
        None => Ok(host.call_internal(atom!("toNumber"), std::slice::from_ref(value))?.as_f64().unwrap_or(f64::NAN)),
    }
}

fn pow(host: &mut Host, call: &Call) -> Result {
    let (base, exponent) = (coerce(host, &call[0])?, coerce(host, &call[1])?);
    // C gives 1 here, and JavaScript NaN.
    let is_undefined = base.abs() == 1.0 && !exponent.is_finite();
    Ok(if is_undefined { f64::NAN } else { libm::pow(base, exponent) }.into())
}

fn hypot(host: &mut Host, call: &Call) -> Result {
    call.args.iter().try_fold(0.0, |length, side| Ok(libm::hypot(length, coerce(host, side)?))).map(Value::from)
}
