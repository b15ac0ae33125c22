//! Reads an emitter's options, and turns milliseconds and degrees into the engine's units.

use sente_assets::Images;
use sente_gfx::particles::{Aftermath, Emission, MAX_PALETTE, MAX_PER_EMITTER, Ramp, Shape, Span, Spec, Zone};
use sente_kernel::clock::Domain;
use sente_kernel::nodes::Sprite;
use sente_kernel::{Color, Vec2, error};

use crate::api::looks::{blend_mode, choose, load};
use crate::bridge::{Atom, Result, Value, atom};
use crate::host::{Host, coordinate, coordinate_or, describe};

#[rustfmt::skip]
pub const KEYS: &[&str] = &[
    "version", "preset", "amount", "max_particles", "rate", "interval", "emitting", "one_shot", "burst", "seed",
    "emit_zone", "lifetime", "speed", "direction", "spread", "gravity", "damping", "angle", "angular_velocity", "local",
    "global", "size", "end_size", "color", "end_color", "texture", "src", "color_ramp", "alpha_ramp", "size_ramp",
    "on_death", "cycle", "explosiveness", "randomness", "bursts", "duration", "speed_scale", "clock", "auto_remove",
    "orphan", "radial_accel", "tangential_accel", "turbulence", "fields", "shape", "stretch", "palette",
    "hue_variation",
];
const MAX_STOPS: usize = 256;

/// `option!(options, "name")` gives the value and its name, for messages.
macro_rules! option {
    ($host:ident, $options:expr, $name:literal) => {
        $crate::api::particles::options::Given {
            value: $host.get($options, $crate::bridge::atom!($name))?,
            name: $name,
        }
    };
}
pub(crate) use option;

pub struct Given {
    pub value: Value,
    pub name: &'static str,
}

impl Given {
    pub fn number(&self) -> Result<Option<f32>> {
        (!self.value.is_nullish()).then(|| coordinate(&self.value, self.name)).transpose()
    }

    fn not_negative(&self, number: f32) -> Result<f32> {
        if number < 0.0 {
            return Err(error!(BadNumber, "{} cannot be negative, and is {number}", self.name).into());
        }
        Ok(number)
    }

    pub fn amount(&self) -> Result<Option<f32>> {
        self.number()?.map(|number| self.not_negative(number)).transpose()
    }

    /// Two numbers from an array, or the same one twice.
    fn span(&self, host: &mut Host) -> Result<Option<Span>> {
        if !self.value.is_array() {
            return Ok(self.number()?.map(Span::exactly));
        }
        let mut end = |index: usize| coordinate(&host.get_by(&self.value, index.into())?, self.name);
        Ok(Some(Span(end(0)?, end(1)?)))
    }

    fn amounts(&self, host: &mut Host) -> Result<Option<Span>> {
        self.span(host)?.map(|span| self.not_negative(span.0.min(span.1)).map(|_| span)).transpose()
    }

    pub fn color(&self, host: &mut Host) -> Result<Option<Color>> {
        (!self.value.is_nullish()).then(|| host.color(&self.value)).transpose()
    }

    /// Of an array, if one is given.
    pub fn items(&self, host: &mut Host, most: usize) -> Result<Vec<Value>> {
        if self.value.is_nullish() {
            return Ok(Vec::new());
        }
        if !self.value.is_array() {
            return Err(error!(BadArgument, "{} must be an array, not {}", self.name, describe(&self.value)).into());
        }
        if host.len_of(&self.value)? > most {
            return Err(error!(Limit, "{} has more than {most} items", self.name).into());
        }
        host.items(&self.value)
    }

    fn choice<T: Copy>(&self, what: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        (!self.value.is_nullish()).then(|| choose(&self.value, what, choices)).transpose()
    }

    /// Stops are `{t, <field>}` or `{t, value}`.
    fn ramp<T>(&self, host: &mut Host, field: Atom, read: fn(&mut Host, &Value) -> Result<T>) -> Result<Ramp<T>> {
        let stops = self.items(host, MAX_STOPS)?;
        let read_stop = |stop: &Value| {
            let t = coordinate(&host.get(stop, atom!("t"))?, "the t of a ramp's stop")?;
            let named = host.get(stop, field)?;
            let value = if named.is_undefined() { host.get(stop, atom!("value"))? } else { named };
            Ok((t, read(host, &value)?))
        };
        stops.iter().map(read_stop).collect()
    }
}

pub fn clock(host: &mut Host, options: &Value) -> Result<Option<Domain>> {
    let clocks = [("simulation", Domain::Simulation), ("presentation", Domain::Presentation), ("ui", Domain::Ui)];
    option!(host, options, "clock").choice("a clock", &clocks)
}

pub fn ends_with_parent(host: &mut Host, options: &Value) -> Result<Option<bool>> {
    option!(host, options, "orphan").choice("a policy for orphans", &[("cancel", true), ("finish", false)])
}

pub fn emission(host: &mut Host, options: &Value) -> Result<Emission> {
    if option!(host, options, "version").number()?.is_some_and(|version| version != 1.0) {
        return Err(error!(Unsupported, "only version 1 of the particle options is known").into());
    }
    let asked = option!(host, options, "amount").amount()?.map(|amount| amount as u32);
    let spec = spec(host, options, asked.unwrap_or(32))?;
    if asked.is_some_and(|amount| amount > spec.max_particles) {
        let cap = spec.max_particles;
        host.warn(error!(Limit, "amount is cut to max_particles, which is {cap} and can go up to {MAX_PER_EMITTER}"));
    }
    let amount = asked.unwrap_or(32).min(spec.max_particles);
    let schedule = super::schedule::read(host, options, amount, &spec)?;
    let on_death = option!(host, options, "on_death").value;
    Ok(Emission {
        spec,
        schedule,
        on_death: on_death.is_truthy().then(|| aftermath(host, &on_death, amount)).transpose()?,
    })
}

fn aftermath(host: &mut Host, given: &Value, n_parents: u32) -> Result<Aftermath> {
    if !given.is_object() {
        return Err(error!(BadArgument, "on_death must be an object of options, not {}", describe(given)).into());
    }
    // A preset's own amount is meant for a whole effect.
    let amount = option!(host, given, "amount").amount()?.map_or(2, |amount| amount as u32);
    let options = &host.call_internal(atom!("withPreset"), std::slice::from_ref(given))?;
    if option!(host, options, "on_death").value.is_truthy() {
        host.warn(error!(Limit, "on_death is one level deep, so the inner one is ignored"));
    }
    let (texture, src) = (option!(host, options, "texture").value, option!(host, options, "src").value);
    let picture = [texture, src].into_iter().find(|path| !path.is_nullish());
    let blend = option!(host, options, "blend").value;
    Ok(Aftermath {
        spec: spec(host, options, amount.saturating_mul(n_parents))?,
        amount,
        sprite: picture.map(|path| sprite(host, &path)).transpose()?,
        blend: (!blend.is_nullish()).then(|| blend_mode(&blend)).transpose()?,
    })
}

fn spec(host: &mut Host, options: &Value, amount: u32) -> Result<Spec> {
    let default = Spec::default();
    let max_particles = option!(host, options, "max_particles").amount()?.map(|count| count as u32);
    if max_particles.is_some_and(|count| count > MAX_PER_EMITTER) {
        host.warn(error!(Limit, "max_particles is cut to {MAX_PER_EMITTER}; use several emitters for more"));
    }
    let direction = option!(host, options, "direction").span(host)?.unwrap_or_default();
    let half_spread = option!(host, options, "spread").number()?.unwrap_or(0.0).abs() * 0.5;
    let heading = Span(direction.0.min(direction.1) - half_spread, direction.0.max(direction.1) + half_spread);
    let radians = |span: Span| Span(span.0.to_radians(), span.1.to_radians());
    let seconds = |span: Span| Span(span.0 / 1000.0, span.1 / 1000.0);

    let gravity = option!(host, options, "gravity");
    let mut color_ramp = option!(host, options, "color_ramp").ramp(host, atom!("color"), Host::color)?;
    if color_ramp.is_empty() {
        color_ramp.push((0.0, option!(host, options, "color").color(host)?.unwrap_or(Color::WHITE)));
        color_ramp.extend(option!(host, options, "end_color").color(host)?.map(|color| (1.0, color)));
    }
    let level = |_: &mut Host, value: &Value| Ok(coordinate(value, "the value of a ramp's stop")?.max(0.0));
    let palette = option!(host, options, "palette").items(host, MAX_PALETTE)?;
    let shapes = [("dot", Shape::Dot), ("circle", Shape::Circle), ("square", Shape::Square)];
    let zone_given = option!(host, options, "emit_zone").value;
    Ok(Spec {
        max_particles: max_particles.unwrap_or(amount.saturating_mul(4).clamp(256, 4096)).min(MAX_PER_EMITTER),
        zone: zone(host, &zone_given)?,
        lifetime_s: option!(host, options, "lifetime").amounts(host)?.map_or(default.lifetime_s, seconds),
        speed_px_s: option!(host, options, "speed").span(host)?.unwrap_or(default.speed_px_s),
        heading_rad: radians(heading),
        gravity_px_s2: match gravity.value.is_object() {
            true => host.point(&gravity.value)?,
            false => Vec2::Y * gravity.number()?.unwrap_or(0.0),
        },
        damping_per_s: option!(host, options, "damping").amount()?.unwrap_or(0.0),
        radial_px_s2: option!(host, options, "radial_accel").span(host)?.unwrap_or_default(),
        tangential_px_s2: option!(host, options, "tangential_accel").span(host)?.unwrap_or_default(),
        turbulence_px_s2: option!(host, options, "turbulence").amount()?.unwrap_or(0.0),
        feels_fields: option!(host, options, "fields").value.is_truthy_or(true),
        shape: option!(host, options, "shape").choice("the shape of a particle", &shapes)?.unwrap_or_default(),
        stretch_s: option!(host, options, "stretch").amount()?.map(|ms| ms / 1000.0),
        palette: palette.iter().map(|color| host.color(color)).collect::<Result<_>>()?,
        hue_variation_deg: option!(host, options, "hue_variation").amount()?.unwrap_or(0.0).min(180.0),
        angle_rad: radians(option!(host, options, "angle").span(host)?.unwrap_or_default()),
        spin_rad_s: radians(option!(host, options, "angular_velocity").span(host)?.unwrap_or_default()),
        size_px: option!(host, options, "size").amounts(host)?.unwrap_or(default.size_px),
        end_size_px: option!(host, options, "end_size").amounts(host)?,
        size_ramp: option!(host, options, "size_ramp").ramp(host, atom!("size"), level)?,
        alpha_ramp: option!(host, options, "alpha_ramp").ramp(host, atom!("alpha"), level)?,
        color_ramp,
    })
}

fn zone(host: &mut Host, given: &Value) -> Result<Zone> {
    let shape = if given.is_object() { host.get(given, atom!("shape"))? } else { given.clone() };
    let mut length = |key, what| coordinate_or(&host.get(given, key)?, what, 0.0);
    match shape.as_text().as_deref() {
        _ if given.is_nullish() => Ok(Zone::Point),
        Some("point") => Ok(Zone::Point),
        Some("rect") => Ok(Zone::Rectangle { size_px: Vec2::new(length(atom!("w"), "w")?, length(atom!("h"), "h")?) }),
        Some("circle") => {
            Ok(Zone::Disc { radius_px: length(atom!("radius"), "radius")?, inner_px: length(atom!("inner"), "inner")? })
        }
        _ => {
            Err(error!(BadShape, "the shape of emit_zone is 'point', 'rect' or 'circle', not {}", describe(&shape))
                .into())
        }
    }
}

/// A missing picture is logged, and the placeholder stands in.
fn sprite(host: &mut Host, path: &Value) -> Result<Sprite> {
    let image = load(host, path)?;
    Ok(host.world.assets.images.sprite(image.unwrap_or(Images::PLACEHOLDER)))
}
