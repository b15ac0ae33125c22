//! Reads the options of each effect, and starts it. All but a trail and a ribbon allocate nothing.

use sente_gfx::fx::{Anchor, Bolt, Effect, Kind, MAX_POINTS, Pull, Trail};
use sente_kernel::clock::{Domain, ticks_from_ms};
use sente_kernel::nodes::FrameId;
use sente_kernel::{Color, Vec2, error};

use crate::api::behaviours::options::warn_of_unknown;
use crate::api::particles::options::{clock, ends_with_parent, option};
use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Host, Selection, number_or, text, unbounded};

/// Of any effect, since a layered one gives the same to each.
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "color", "radius", "ms", "life", "width", "alpha", "rate", "clock", "seed", "offset", "scope", "smooth", "minStep",
    "socket", "orphan", "segments", "jitter", "branches", "glow", "strength", "swirl", "visual", "points", "from", "to",
];
const MAX_BRANCHES: f32 = 16.0;

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.internal(&[
        ("fxTrail", trail),
        ("fxRibbon", ribbon),
        ("fxLightning", lightning),
        ("fxShockwave", |host, call| round(host, call, 140.0, 320.0, |radius_px| Kind::Shockwave { radius_px })),
        ("fxPulse", |host, call| round(host, call, 60.0, 140.0, |radius_px| Kind::Pulse { radius_px })),
        ("fxAttractor", attractor),
        ("fxSetAttractor", set_attractor),
        ("fxFlash", flash),
    ])
}

/// The options that every effect has.
#[derive(Clone, Copy)]
struct Style {
    life_ticks: f32,
    width_px: f32,
    color: Color,
    alpha: f32,
    clock: Domain,
}

impl Style {
    fn usual(ms: f64, width_px: f32, rgb: u32) -> Self {
        let life_ticks = ticks_from_ms(ms) as f32;
        Self { life_ticks, width_px, color: Color::hex(rgb), alpha: 1.0, clock: Domain::Simulation }
    }

    fn or_given(self, host: &mut Host, options: &Value) -> Result<Self> {
        warn_of_unknown(host, options, "an effect", KEYS)?;
        let mut times = [option!(host, options, "ms"), option!(host, options, "life")].into_iter();
        let ms =
            times.find(|time| !time.value.is_nullish()).map(|time| unbounded(&time.value, time.name)).transpose()?;
        let rate = option!(host, options, "rate").amount()?.map_or(1.0, |rate| rate.max(1e-3));
        Ok(Self {
            life_ticks: ms.map_or(self.life_ticks, |ms| ticks_from_ms(ms.clamp(0.0, 1e15)) as f32) / rate,
            width_px: option!(host, options, "width").amount()?.unwrap_or(self.width_px),
            color: option!(host, options, "color").color(host)?.unwrap_or(self.color),
            alpha: option!(host, options, "alpha").amount()?.unwrap_or(self.alpha).min(1.0),
            clock: clock(host, options)?.unwrap_or(self.clock),
        })
    }

    fn start(self, host: &mut Host, options: &Value, kind: Kind, anchor: Anchor) -> Result {
        let scope =
            host.in_scope_of(options, |host| Ok(host.callbacks.scopes.owner_of_nodes(host.callbacks.scope())))?;
        let Self { life_ticks, width_px, clock, .. } = self;
        let (color, first_step) = (self.color.faded(self.alpha), host.world.core.clock.steps(clock));
        Ok(host
            .world
            .stage
            .fx
            .add(Effect { kind, anchor, color, width_px, life_ticks, clock, first_step, scope })
            .into())
    }
}

/// A point stays where it is, and a node is followed at `offset` in its own space.
fn anchor(host: &mut Host, target: &Value, offset: &Value) -> Result<Anchor> {
    let offset = if offset.is_nullish() { Vec2::ZERO } else { host.point(offset)? };
    if target.is_object() && Selection::of(target).is_none() {
        return Ok(Anchor::at(host.point(target)? + offset));
    }
    let row = host.target_row(target)?;
    let nodes = &host.world.core.nodes;
    Ok(Anchor { pos: nodes.pose(row).to_world(offset), node: Some((nodes.slots.owner(row), offset)) })
}

/// The anchor and the style of `(target, options)`.
fn placed(host: &mut Host, call: &Call, usual: Style) -> Result<(Anchor, Style)> {
    let (style, offset) = (usual.or_given(host, &call[1])?, option!(host, &call[1], "offset").value);
    Ok((anchor(host, &call[0], &offset)?, style))
}

fn is_known_socket(host: &Host, name: &str) -> bool {
    let frames = (FrameId::FIRST..u32::MAX).map_while(|id| host.world.core.nodes.looks.frames.get(FrameId(id)));
    frames.flat_map(|frame| &frame.sockets).any(|socket| *socket.name == *name)
}

fn trail(host: &mut Host, call: &Call) -> Result {
    let (options, (anchor, style)) = (&call[1], placed(host, call, Style::usual(320.0, 8.0, 0x8fd8ff))?);
    let (mut trail, socket) = (Trail::default(), option!(host, options, "socket").value);
    trail.socket = (!socket.is_nullish()).then(|| text(&socket, "socket")).transpose()?.map(|name| (*name).into());
    if let Some(name) = trail.socket.as_deref().filter(|name| !is_known_socket(host, name)) {
        host.warn(error!(UnknownName, "no frame of a loaded atlas has the socket '{name}'"));
    }
    trail.min_step_px = option!(host, options, "minStep").amount()?.unwrap_or(trail.min_step_px);
    trail.ends_with_node = ends_with_parent(host, options)?.unwrap_or(false);
    trail.is_smooth = option!(host, options, "smooth").value.is_truthy_or(true);
    trail.begin(&anchor, &host.world.core.nodes, host.world.core.clock.steps(style.clock));
    style.start(host, options, Kind::Trail(trail), anchor)
}

fn ribbon(host: &mut Host, call: &Call) -> Result {
    let (len, options) = (host.len_of(&call[0])?, &call[1]);
    if len > MAX_POINTS {
        host.warn(error!(Limit, "a ribbon keeps only its last {MAX_POINTS} points"));
    }
    let read = |index: usize| host.get_by(&call[0], index.into()).and_then(|point| host.point(&point));
    let points = (len.saturating_sub(MAX_POINTS)..len).map(read).collect::<Result<_>>()?;
    let kind = Kind::Ribbon { points, is_smooth: option!(host, options, "smooth").value.is_truthy_or(true) };
    Style::usual(220.0, 8.0, 0x8fd8ff).or_given(host, options)?.start(host, options, kind, Anchor::at(Vec2::ZERO))
}

/// `(from, options, to)`
fn lightning(host: &mut Host, call: &Call) -> Result {
    let (options, (from, style)) = (&call[1], placed(host, call, Style::usual(110.0, 3.0, 0x8fb8ff))?);
    let seed = option!(host, options, "seed").value;
    let bolt = Bolt {
        to: anchor(host, &call[2], &Value::UNDEFINED)?,
        n_segments: option!(host, options, "segments").amount()?.unwrap_or(9.0) as u32,
        n_branches: option!(host, options, "branches").amount()?.unwrap_or(2.0).min(MAX_BRANCHES) as u32,
        jitter_px: option!(host, options, "jitter").amount()?.unwrap_or(16.0),
        glows: option!(host, options, "glow").value.is_truthy_or(true),
        seed: number_or(&seed, "seed", host.world.stage.fx.next_id() as f64)? as i64 as u32,
    };
    style.start(host, options, Kind::Lightning(bolt), from)
}

fn round(host: &mut Host, call: &Call, radius_px: f32, ms: f64, kind: fn(f32) -> Kind) -> Result {
    let (anchor, style) = placed(host, call, Style::usual(ms, 6.0, 0xffffff))?;
    let radius_px = option!(host, &call[1], "radius").amount()?.unwrap_or(radius_px);
    style.start(host, &call[1], kind(radius_px), anchor)
}

fn pull(host: &mut Host, options: &Value, usual: Pull) -> Result<Pull> {
    Ok(Pull {
        radius_px: option!(host, options, "radius").amount()?.unwrap_or(usual.radius_px),
        strength_px_s2: option!(host, options, "strength").number()?.unwrap_or(usual.strength_px_s2),
        swirl: option!(host, options, "swirl").number()?.unwrap_or(usual.swirl),
        is_visible: option!(host, options, "visual").value.is_truthy_or(usual.is_visible),
    })
}

fn attractor(host: &mut Host, call: &Call) -> Result {
    let (anchor, style) = placed(host, call, Style::usual(1200.0, 0.0, 0x9d7bff))?;
    let pull = pull(host, &call[1], Pull { radius_px: 320.0, strength_px_s2: 900.0, swirl: 0.6, is_visible: true })?;
    style.start(host, &call[1], Kind::Attractor(pull), anchor)
}

/// `(id, changes)`
fn set_attractor(host: &mut Host, call: &Call) -> Result {
    if let Some(&mut Effect { kind: Kind::Attractor(old), color, width_px, life_ticks, clock, .. }) =
        super::effect_in(host, call)?
    {
        let style = Style { life_ticks, width_px, color, alpha: 1.0, clock }.or_given(host, &call[1])?;
        let kind = Kind::Attractor(pull(host, &call[1], old)?);
        if let Some(effect) = super::effect_in(host, call)? {
            (effect.kind, effect.color, effect.life_ticks) = (kind, style.color.faded(style.alpha), style.life_ticks);
        }
    }
    Ok(Value::UNDEFINED)
}

fn flash(host: &mut Host, call: &Call) -> Result {
    let style =
        Style { alpha: 0.75, clock: Domain::Ui, ..Style::usual(160.0, 0.0, 0xffffff) }.or_given(host, &call[0])?;
    style.start(host, &call[0], Kind::Flash, Anchor::at(Vec2::ZERO))
}
