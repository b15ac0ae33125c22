//! `$.camera`. Each function works on the view that its receiver names, and on the main one for `$.camera` itself.

mod framing;

use sente_kernel::camera::{Framing, MAX_VIEWS, Rig, Setup, View};
use sente_kernel::clock::Domain;
use sente_kernel::input::Reader;
use sente_kernel::nodes::Motion;
use sente_kernel::{Aabb, Vec2, error};

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Moment, Selection, coordinate, coordinate_or, describe, number, number_or, text};

/// What script has last been told.
#[derive(Default)]
struct Announced {
    zones: [Option<u32>; MAX_VIEWS],
    /// Whether something waits for a view to come to rest.
    is_awaited: bool,
}

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.functions(
        "camera",
        &[
            ("at", at),
            ("pos", |host, call| Value::point(view(host, call)?.center)),
            ("x", |host, call| Ok(view(host, call)?.center.x.into())),
            ("y", |host, call| Ok(view(host, call)?.center.y.into())),
            ("zoom", zoom),
            ("rotation", rotation),
            ("followed", followed),
            ("limits", limits),
            ("deadzone", deadzone),
            ("shake", shake),
            ("shakeStrength", shake_strength),
            ("shakeOffset", shake_offset),
            ("moving", |host, call| Ok(rig(host, call)?.is_moving().into())),
            ("worldToScreen", |host, call| Value::point(view(host, call)?.to_screen(host.xy(call)?))),
            ("screenToWorld", |host, call| Value::point(view(host, call)?.to_world(host.xy(call)?))),
            ("isOnScreen", is_on_screen),
            ("viewport", |host, call| Value::rect(view(host, call)?.bounds())),
            ("views", |host, _| Value::array(host.world.core.camera.rigs().iter().map(|rig| Value::string(&rig.name)))),
            ("viewUnder", view_under),
        ],
    )?;
    api.internal(&[
        ("addView", add_view),
        ("removeView", remove_view),
        ("viewRegion", region),
        ("awaitCamera", |host, _| {
            host.state::<Announced>().is_awaited = true;
            Ok(Value::UNDEFINED)
        }),
    ])?;
    framing::install(api)?;
    api.at(Moment::AfterBeatJobs, announce);
    api.script("camera.js", include_str!("../../../js/camera.js"));
    api.script("camera-views.js", include_str!("../../../js/camera-views.js"));
    Ok(())
}

impl Host {
    /// A view as script sees it. A frame hook gets the one that its frame draws, less the shake, so that what it pins
    /// to the screen holds still at any frame rate.
    fn view_of(&self, rig: &Rig) -> View {
        if self.reader == Reader::Tick { rig.view() } else { rig.blended_view(&self.world.core.clock) }
    }

    /// The main view.
    pub(crate) fn view(&self) -> View {
        self.view_of(&self.world.core.camera.rigs()[0])
    }

    /// Through the view that is at that point of the screen.
    pub(crate) fn world_under(&self, point_px: Vec2) -> Vec2 {
        self.view_of(self.world.core.camera.rig_at(point_px)).to_world(point_px)
    }

    /// `{x, y, w, h}` or `[x, y, w, h]`, from the top-left corner.
    pub(crate) fn rectangle(&mut self, given: &Value) -> Result<Aabb> {
        let keys = [atom!("x"), atom!("y"), atom!("w"), atom!("h")];
        let part = |index: usize| match given.is_array() {
            true => self.get_by(given, index.into()),
            false => self.get(given, keys[index]),
        };
        let [x, y, w, h] = [0, 1, 2, 3].map(part);
        rectangle_of([&x?, &y?, &w?, &h?])
    }
}

fn rectangle_of([x, y, w, h]: [&Value; 4]) -> Result<Aabb> {
    let corner = Vec2::new(coordinate(x, "x")?, coordinate(y, "y")?);
    Ok(Aabb::spanning(corner, corner + Vec2::new(coordinate(w, "w")?, coordinate(h, "h")?)))
}

/// Undefined is the main view. Reading an argument may remove a view, so look it up after that.
#[inline]
fn index_named(host: &Host, name: &Value) -> Result<usize> {
    if name.is_undefined() {
        return Ok(0);
    }
    let index = host.world.core.camera.index_of(&text(name, "the view's name")?);
    index.ok_or_else(|| error!(UnknownName, "there is no view called {}", describe(name)).into())
}

#[inline]
fn index(host: &mut Host, call: &Call) -> Result<usize> {
    let name = host.get(call.this, atom!("viewName"))?;
    index_named(host, &name)
}

fn rig<'a>(host: &'a mut Host, call: &Call) -> Result<&'a mut Rig> {
    let index = index(host, call)?;
    Ok(host.world.core.camera.rig_mut(index).0)
}

fn view(host: &mut Host, call: &Call) -> Result<View> {
    let index = index(host, call)?;
    Ok(host.view_of(&host.world.core.camera.rigs()[index]))
}

fn base_setup(host: &mut Host, call: &Call) -> Result<Setup> {
    Ok(Setup::default().with(rig(host, call)?.base().0))
}

fn set(host: &mut Host, call: &Call, framing: Framing) -> Result {
    rig(host, call)?.set(framing, Motion::Teleport);
    call.chain()
}

fn at(host: &mut Host, call: &Call) -> Result {
    let (center, index) = (host.xy(call)?, index(host, call)?);
    let (rig, zones) = host.world.core.camera.rig_mut(index);
    rig.set_center(center, Motion::Teleport, zones);
    call.chain()
}

fn zoom(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Ok(view(host, call)?.zoom.into());
    }
    set(host, call, Framing { zoom: Some(coordinate(&call[0], "the zoom")?), ..Framing::default() })
}

fn rotation(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Ok(rig(host, call)?.angle().into());
    }
    set(host, call, Framing { angle: Some(coordinate(&call[0], "the angle")?), ..Framing::default() })
}

fn followed(host: &mut Host, call: &Call) -> Result {
    let (index, core) = (index(host, call)?, &host.world.core);
    core.camera.rigs()[index].target(&core.nodes).map_or(Ok(Value::NULL), |row| host.wrap(row))
}

fn limits(host: &mut Host, call: &Call) -> Result {
    let limits = match call.args {
        [] => return base_setup(host, call)?.limits.map_or(Ok(Value::NULL), Value::rect),
        [first, ..] if first.is_nullish() => None,
        [first, ..] if first.is_object() => Some(host.rectangle(first)?),
        _ => Some(rectangle_of([0, 1, 2, 3].map(|index| &call[index]))?),
    };
    let small = host.get(&call[if call[0].is_object() { 1 } else { 4 }], atom!("small"))?;
    let small_room = host.parse(&small, "small")?;
    set(host, call, Framing { limits: Some(limits), small_room, ..Framing::default() })
}

fn deadzone(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Value::size(base_setup(host, call)?.deadzone);
    }
    let width = coordinate_or(&call[0], "w", 0.0)?;
    let deadzone = Some(Vec2::new(width, coordinate_or(&call[1], "h", width)?).abs());
    set(host, call, Framing { deadzone, ..Framing::default() })
}

fn shake(host: &mut Host, call: &Call) -> Result {
    let (px, ms) = (coordinate_or(&call[0], "the strength", 4.0)?, number_or(&call[1], "the time", 250.0)?);
    let (seed, domain) = (host.get(&call[2], atom!("seed"))?, host.get(&call[2], atom!("clock"))?);
    let seed = number_or(&seed, "the seed", host.world.core.clock.beat() as f64)? as i64 as u32;
    let domain = host.parse::<Option<Domain>>(&domain, "the clock")?.unwrap_or(Domain::Ui);
    let (index, core) = (index(host, call)?, &mut host.world.core);
    core.camera.rig_mut(index).0.shake.start(px, ms / 1000.0, seed, domain, &core.clock);
    call.chain()
}

fn shake_strength(host: &mut Host, call: &Call) -> Result {
    let damping = &mut host.world.core.camera.shake_damping;
    if call.args.is_empty() {
        return Ok(((f64::from(1.0 - *damping) * 1e6).round() / 1e6).into());
    }
    *damping = 1.0 - number(&call[0], "the strength")?.clamp(0.0, 1.0) as f32;
    call.chain()
}

fn shake_offset(host: &mut Host, call: &Call) -> Result {
    let (index, core) = (index(host, call)?, &host.world.core);
    Value::point(core.camera.shake_px(&core.camera.rigs()[index], &core.clock))
}

fn is_on_screen(host: &mut Host, call: &Call) -> Result {
    let margin = coordinate_or(&call[1], "the margin", 64.0)?;
    let bounds = if call[0].is_string() || Selection::of(&call[0]).is_some() {
        let selection = host.selection(&call[0])?;
        host.first_quietly(&selection).map_or(Aabb::EMPTY, |row| host.world.core.nodes.bounds(row))
    } else {
        Aabb::around(host.point(&call[0])?, Vec2::ZERO)
    };
    Ok(bounds.overlaps(&view(host, call)?.bounds().grown(Vec2::splat(margin))).into())
}

fn view_under(host: &mut Host, call: &Call) -> Result {
    let point =
        if call.args.is_empty() { host.world.core.input.mouse_px().unwrap_or_default() } else { host.xy(call)? };
    Value::string(&host.world.core.camera.rig_at(point).name)
}

fn add_view(host: &mut Host, call: &Call) -> Result {
    let camera = &mut host.world.core.camera;
    let index = camera.add_view(&text(&call[0], "the view's name")?)?;
    camera.rig_mut(index).0.uses_zones = index == 0 || call[1].is_truthy();
    Ok(Value::UNDEFINED)
}

fn remove_view(host: &mut Host, call: &Call) -> Result {
    let index = index_named(host, &call[0])?;
    host.world.core.camera.remove_view(index);
    Ok(Value::UNDEFINED)
}

/// Gives px. Takes px, or shares of the screen if neither side is above 1.
fn region(host: &mut Host, call: &Call) -> Result {
    let area = (!call[1].is_undefined()).then(|| host.rectangle(&call[1])).transpose()?;
    let (index, camera) = (index_named(host, &call[0])?, &mut host.world.core.camera);
    if let Some(area) = area {
        let unit = if area.size().max_element() <= 1.0 + 1e-6 { Vec2::ONE } else { camera.size_px };
        camera.set_region(index, Aabb { min: area.min / unit, max: area.max / unit });
    }
    Value::rect(camera.rigs()[index].view().area_px())
}

fn announce(host: &mut Host) -> Result<()> {
    let rigs = host.world.core.camera.rigs();
    let zones = std::array::from_fn(|index| rigs.get(index).and_then(Rig::zone_id));
    let before = std::mem::replace(host.state::<Announced>(), Announced { zones, is_awaited: false });
    if before.is_awaited || before.zones != zones {
        host.call_internal(atom!("announceCamera"), &[])?;
    }
    Ok(())
}
