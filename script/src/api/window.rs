//! `$.window`. Script leaves requests for whoever owns the window. With no window they take effect at once.

use sente_kernel::input::Event;
use sente_kernel::{IVec2, UVec2, Vec2, error};
use serde::{Deserialize, Serialize};

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Moment, coordinate, coordinate_or};

const MAX_SIDE_PX: f32 = 16_384.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cursor {
    Normal,
    Hidden,
    Crosshair,
    Hand,
    Text,
    Wait,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WindowRequest {
    Fullscreen(bool),
    Resizable(bool),
    Vsync(bool),
    Cursor(Cursor),
    MouseLock(bool),
    Resize(UVec2),
    Move(IVec2),
    Center,
    Visible(bool),
    Minimize,
    Maximize,
    Restore,
    Focus,
}

/// What the game knows of its window. The window's owner takes the requests, and corrects the rest.
pub struct WindowLink {
    pub requests: Vec<WindowRequest>,
    /// What the game sees, unless it has fixed its resolution.
    pub size_px: UVec2,
    /// The pixels behind that size.
    pub target_px: UVec2,
    pub position: IVec2,
    pub is_fullscreen: bool,
    pub is_shown: bool,
    pub is_minimized: bool,
    pub is_resizable: bool,
    pub has_vsync: bool,
    pub is_mouse_locked: bool,
    pub cursor: Cursor,
    announced: Noticed,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Noticed {
    size_px: Vec2,
    target_px: UVec2,
    is_focused: bool,
    is_visible: bool,
    is_fullscreen: bool,
}

impl Default for WindowLink {
    fn default() -> Self {
        Self {
            requests: Vec::new(),
            size_px: UVec2::ONE,
            target_px: UVec2::ONE,
            position: IVec2::ZERO,
            is_fullscreen: false,
            is_shown: true,
            is_minimized: false,
            is_resizable: true,
            has_vsync: true,
            is_mouse_locked: false,
            cursor: Cursor::Normal,
            announced: Noticed::default(),
        }
    }
}

impl Host {
    pub fn window(&mut self) -> &mut WindowLink {
        self.state()
    }

    pub fn resize(&mut self, size_px: UVec2, target_px: UVec2) {
        let seen_px = self.world.stage.settings.resolution.map_or(size_px, |fixed| fixed.size_px);
        self.world.core.camera.resize(seen_px.as_vec2());
        (self.window().size_px, self.window().target_px) = (size_px, target_px);
    }

    /// From the window's own pixels to those that the game sees.
    pub fn to_screen(&mut self) -> impl Fn(Vec2) -> Vec2 + use<> {
        let area = sente_gfx::screen_area(self.world.stage.settings.resolution, self.window().target_px);
        let scale = self.world.core.camera.size_px / area.size().as_vec2();
        move |point| (point - area.corner.as_vec2()) * scale
    }
}

pub(super) fn install(api: &mut Api) -> Result<()> {
    use WindowRequest::*;
    api.functions(
        "window",
        &[
            ("size", |host, _| Value::size(host.world.core.camera.size_px)),
            ("pixels", |host, _| Value::size(host.window().target_px.as_vec2())),
            ("position", |host, _| Value::point(host.window().position.as_vec2())),
            ("visible", |host, _| Ok(notice(host).is_visible.into())),
            ("focused", |host, _| Ok(notice(host).is_focused.into())),
            ("state", |host, _| state(notice(host))),
            ("title", title),
            ("cursor", cursor),
            ("fullscreen", |host, call| flag(host, call, |window| window.is_fullscreen, Fullscreen)),
            ("resizable", |host, call| flag(host, call, |window| window.is_resizable, Resizable)),
            ("vsync", |host, call| flag(host, call, |window| window.has_vsync, Vsync)),
            ("mouseLock", |host, call| flag(host, call, |window| window.is_mouse_locked, MouseLock)),
            ("resize", resize),
            ("move", |host, call| host.xy(call).and_then(|to| ask(host, call, Move(to.round().as_ivec2())))),
            ("center", |host, call| ask(host, call, Center)),
            ("minimize", |host, call| ask(host, call, Minimize)),
            ("maximize", |host, call| ask(host, call, Maximize)),
            ("restore", |host, call| ask(host, call, Restore)),
            ("show", |host, call| ask(host, call, Visible(true))),
            ("hide", |host, call| ask(host, call, Visible(false))),
            ("focus", |host, call| ask(host, call, Focus)),
        ],
    )?;
    let size_px = api.host.world.core.camera.size_px.as_uvec2();
    (api.host.window().size_px, api.host.window().target_px) = (size_px, size_px);
    api.host.window().announced = notice(api.host);
    api.at(Moment::BeforeUpdate, announce);
    api.script("listeners.js", include_str!("../../js/listeners.js"));
    api.script("window.js", include_str!("../../js/window.js"));
    Ok(())
}

fn ask(host: &mut Host, call: &Call, request: WindowRequest) -> Result {
    use WindowRequest::*;
    let (is_headless, window) = (host.launch.is_headless, host.window());
    match request {
        Fullscreen(is_on) => window.is_fullscreen = is_on,
        Resizable(is_on) => window.is_resizable = is_on,
        Vsync(is_on) => window.has_vsync = is_on,
        MouseLock(is_on) => window.is_mouse_locked = is_on,
        Cursor(cursor) => window.cursor = cursor,
        Visible(is_on) => window.is_shown = is_on,
        Move(to) => window.position = to,
        Minimize | Maximize | Restore => window.is_minimized = request == Minimize,
        Resize(_) | Center | Focus => {}
    }
    if !is_headless {
        window.requests.retain(|older| std::mem::discriminant(older) != std::mem::discriminant(&request));
        window.requests.push(request);
        return call.chain();
    }
    match request {
        Resize(size_px) => host.resize(size_px, size_px),
        Minimize | Visible(false) => host.feed_input(Event::FocusLost),
        Maximize | Restore | Visible(true) | Focus => host.feed_input(Event::FocusGained),
        _ => {}
    }
    call.chain()
}

fn flag(host: &mut Host, call: &Call, get: fn(&WindowLink) -> bool, set: fn(bool) -> WindowRequest) -> Result {
    if call[0].is_undefined() { Ok(get(host.window()).into()) } else { ask(host, call, set(call[0].is_truthy())) }
}

fn title(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Value::string(&host.launch.title);
    }
    host.launch.title = host.stringify(&call[0])?.replace('\0', "");
    call.chain()
}

fn cursor(host: &mut Host, call: &Call) -> Result {
    if call[0].is_undefined() {
        let cursor = host.window().cursor;
        return host.value_from(&cursor);
    }
    let cursor = host.parse(&call[0], "the cursor")?;
    ask(host, call, WindowRequest::Cursor(cursor))
}

fn resize(host: &mut Host, call: &Call) -> Result {
    let (now, width) = (host.world.core.camera.size_px, coordinate(&call[0], "the width")?);
    let size = Vec2::new(width, coordinate_or(&call[1], "the height", (width * now.y / now.x).max(1.0))?).round();
    if size.min_element() < 1.0 || size.max_element() > MAX_SIDE_PX {
        return Err(error!(BadNumber, "a window's sides go from 1 to {MAX_SIDE_PX}, not {}×{}", size.x, size.y).into());
    }
    ask(host, call, WindowRequest::Resize(size.as_uvec2()))
}

fn notice(host: &mut Host) -> Noticed {
    let (size_px, is_focused) = (host.world.core.camera.size_px, host.world.core.input.is_focused());
    let &mut WindowLink { target_px, is_shown, is_minimized, is_fullscreen, .. } = host.window();
    Noticed { size_px, target_px, is_focused, is_visible: is_shown && !is_minimized, is_fullscreen }
}

fn state(now: Noticed) -> Result {
    Value::object([
        (atom!("w"), now.size_px.x.into()),
        (atom!("h"), now.size_px.y.into()),
        (atom!("pixel_w"), now.target_px.x.into()),
        (atom!("pixel_h"), now.target_px.y.into()),
        (atom!("focused"), now.is_focused.into()),
        (atom!("visible"), now.is_visible.into()),
        (atom!("fullscreen"), now.is_fullscreen.into()),
    ])
}

fn announce(host: &mut Host) -> Result<()> {
    let now = notice(host);
    let before = std::mem::replace(&mut host.window().announced, now);
    let changes = [
        ((before.size_px, before.target_px) != (now.size_px, now.target_px), "resize"),
        (before.is_fullscreen != now.is_fullscreen, "fullscreen"),
        (before.is_visible != now.is_visible, if now.is_visible { "show" } else { "hide" }),
        (before.is_focused != now.is_focused, if now.is_focused { "focus" } else { "blur" }),
    ];
    for (_, name) in changes.into_iter().filter(|&(has_changed, _)| has_changed) {
        host.call_internal(atom!("announceWindow"), &[Value::string(name)?, state(now)?])?;
    }
    Ok(())
}
