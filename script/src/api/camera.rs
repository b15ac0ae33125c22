//! `$.camera`

use std::rc::Rc;

use sente_kernel::camera::{Follow, View};
use sente_kernel::input::Reader;
use sente_kernel::nodes::Motion;
use sente_kernel::{Aabb, Vec2};

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Moment, Selection, coordinate, coordinate_or, number_or};

/// What the camera follows, when that was given as a selector.
#[derive(Default)]
struct Followed(Option<Rc<str>>);

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.functions(
        "camera",
        &[
            ("at", at),
            ("pos", |host, _| Value::point(host.view().center)),
            ("x", |host, _| Ok(host.view().center.x.into())),
            ("y", |host, _| Ok(host.view().center.y.into())),
            ("zoom", zoom),
            ("rotation", rotation),
            ("follow", follow),
            ("unfollow", unfollow),
            ("followed", followed),
            ("limits", limits),
            ("deadzone", deadzone),
            ("shake", shake),
            ("worldToScreen", |host, call| host.xy(call).and_then(|point| Value::point(host.view().to_screen(point)))),
            ("screenToWorld", |host, call| host.xy(call).and_then(|point| Value::point(host.view().to_world(point)))),
            ("isOnScreen", is_on_screen),
            ("viewport", |host, _| Value::rect(host.view().bounds())),
        ],
    )?;
    api.at(Moment::BeforeBeatJobs, find_followed);
    api.script("camera.js", include_str!("../../js/camera.js"));
    Ok(())
}

impl Host {
    /// The view as script sees it. A frame hook gets the one that its frame draws, less the shake, so that what it
    /// pins to the screen holds still at any frame rate.
    pub(crate) fn view(&self) -> View {
        let core = &self.world.core;
        if self.reader == Reader::Tick { core.camera.view() } else { core.camera.blended_view(&core.clock) }
    }
}

fn at(host: &mut Host, call: &Call) -> Result {
    let center = host.xy(call)?;
    host.world.core.camera.set_center(center, Motion::Teleport);
    call.chain()
}

fn zoom(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Ok(host.view().zoom.into());
    }
    host.world.core.camera.set_zoom(coordinate(&call[0], "the zoom")?, Motion::Teleport);
    call.chain()
}

fn rotation(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Ok(host.world.core.camera.angle().into());
    }
    host.world.core.camera.set_angle(coordinate(&call[0], "the angle")?, Motion::Teleport);
    call.chain()
}

fn follow(host: &mut Host, call: &Call) -> Result {
    let options = &call[1];
    let mut pair =
        |key| host.get(options, key).and_then(|pair| (!pair.is_nullish()).then(|| host.point(&pair)).transpose());
    let (offset, deadzone) = (pair(atom!("offset"))?.unwrap_or_default(), pair(atom!("deadzone"))?);
    let smooth = coordinate_or(&host.get(options, atom!("smooth"))?, "smooth", 0.12)?.clamp(0.0, 1.0);
    let lookahead_px = coordinate_or(&host.get(options, atom!("lookahead"))?, "lookahead", 0.0)?;
    let zoom = coordinate_or(&host.get(options, atom!("zoom"))?, "zoom", host.world.core.camera.zoom())?;
    let selector = call[0].as_text().map(|selector| Rc::from(&*selector));
    let target = match &selector {
        Some(selector) => host.select(selector)?.first().copied(),
        None => Some(host.live_target_row(&call[0])?).map(|row| host.world.core.nodes.slots.id(row)),
    };
    host.state::<Followed>().0 = selector;
    let camera = &mut host.world.core.camera;
    camera.follow = Some(Follow { target, smooth, offset, lookahead_px, lead_px: 0.0 });
    camera.deadzone = deadzone.map_or(camera.deadzone, Vec2::abs);
    if zoom != camera.zoom() {
        camera.set_zoom(zoom, Motion::Teleport);
    }
    call.chain()
}

fn find_followed(host: &mut Host) -> Result<()> {
    let Some(selector) = host.state::<Followed>().0.clone() else { return Ok(()) };
    let target = host.with_matches(&selector, |_, ids| Ok(ids.first().copied()))?;
    if let Some(follow) = &mut host.world.core.camera.follow {
        follow.target = target;
    }
    Ok(())
}

fn unfollow(host: &mut Host, call: &Call) -> Result {
    (host.world.core.camera.follow, host.state::<Followed>().0) = (None, None);
    call.chain()
}

fn followed(host: &mut Host, _: &Call) -> Result {
    let core = &host.world.core;
    let row = core.camera.follow.and_then(|follow| core.nodes.slots.live_row(follow.target?));
    row.map_or(Ok(Value::NULL), |row| host.wrap(row))
}

fn limits(host: &mut Host, call: &Call) -> Result {
    let camera = &mut host.world.core.camera;
    if call.args.is_empty() {
        return camera.limits.map_or(Ok(Value::NULL), Value::rect);
    }
    let read = || {
        let corner = Vec2::new(coordinate(&call[0], "x")?, coordinate(&call[1], "y")?);
        Result::Ok(Aabb::spanning(corner, corner + Vec2::new(coordinate(&call[2], "w")?, coordinate(&call[3], "h")?)))
    };
    camera.limits = (!call[0].is_nullish()).then(read).transpose()?;
    camera.keep_in_limits();
    call.chain()
}

fn deadzone(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Value::size(host.world.core.camera.deadzone);
    }
    let width = coordinate_or(&call[0], "w", 0.0)?;
    host.world.core.camera.deadzone = Vec2::new(width, coordinate_or(&call[1], "h", width)?).abs();
    call.chain()
}

fn shake(host: &mut Host, call: &Call) -> Result {
    let (px, ms) = (coordinate_or(&call[0], "the strength", 4.0)?, number_or(&call[1], "the time", 250.0)?);
    let core = &mut host.world.core;
    core.camera.shake.start(px, ms / 1000.0, core.clock.beat_s());
    call.chain()
}

fn is_on_screen(host: &mut Host, call: &Call) -> Result {
    let margin = coordinate_or(&call[1], "the margin", 64.0)?;
    let bounds = if call[0].is_string() || Selection::of(&call[0]).is_some() {
        let selection = host.selection(&call[0])?;
        host.first_quietly(&selection).map_or(Aabb::EMPTY, |row| host.world.core.nodes.bounds(row))
    } else {
        Aabb::around(host.point(&call[0])?, Vec2::ZERO)
    };
    Ok(bounds.overlaps(&host.view().bounds().grown(Vec2::splat(margin))).into())
}
