//! Runs a game in a window. The only module that knows winit.

mod input;
mod pads;
mod requests;
mod text;

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{DVec2, UVec2};
use sente_assets::Files;
use sente_gfx::{Backend, Target};
use sente_kernel::clock::TICK_S;
use sente_kernel::input::Event;
use sente_kernel::{Result, error};
use sente_script::Stream;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Fullscreen, Window, WindowId};

use self::pads::Pads;
use crate::project::Project;
use crate::session::Session;
use crate::{Engine, Settings};

/// Where no display paces the frames, as in a hidden window, this keeps the loop from spinning.
const SHORTEST_FRAME: Duration = Duration::from_millis(2);

struct Running {
    /// Before the window, so that its surface goes first.
    engine: Engine,
    window: Arc<Window>,
    /// None where the system has no way to read them.
    pads: Option<Pads>,
    text: text::TextLink,
    title: String,
    last_frame: Option<Instant>,
}

struct App {
    to_load: Option<(Settings, Files, Project)>,
    running: Option<Running>,
    session: Session,
    shortest_frame: Duration,
    outcome: Result<()>,
}

pub fn run(settings: Settings, session: Session) -> Result<()> {
    let (files, project) = settings.open()?;
    let event_loop = EventLoop::new()
        .map_err(|_| error!(System, "there is no display to open a window on; --headless runs a game without one"))?;
    event_loop.set_control_flow(ControlFlow::Poll);
    let shortest_frame =
        if matches!(settings.backend, Backend::None) { Duration::from_secs_f64(TICK_S) } else { SHORTEST_FRAME };
    let mut app =
        App { to_load: Some((settings, files, project)), running: None, session, shortest_frame, outcome: Ok(()) };
    event_loop.run_app(&mut app).map_err(|cause| error!(System, "the window failed: {cause}"))?;
    app.outcome
}

impl Running {
    fn open(event_loop: &ActiveEventLoop, settings: Settings, files: Files, project: Project) -> Result<Self> {
        let title = project.title.replace('\0', "");
        let attributes = Window::default_attributes()
            .with_title(&title)
            .with_inner_size(LogicalSize::new(project.size_px.x, project.size_px.y))
            .with_fullscreen(project.is_fullscreen.then_some(Fullscreen::Borderless(None)));
        let window =
            event_loop.create_window(attributes).map_err(|cause| error!(System, "cannot open a window: {cause}"))?;
        let window = Arc::new(window);
        let size = window.inner_size();
        let target = Target::Window(window.clone(), UVec2::new(size.width, size.height).max(UVec2::ONE));
        let mut engine = Engine::empty(settings, files, project, target)?;
        let print = &mut engine.host.launch.print;
        let pads = Pads::open().inspect_err(|cause| print(Stream::Err, &format!("gamepads are off: {cause}"))).ok();
        let mut running = Self { engine, window, pads, text: Default::default(), title, last_frame: None };
        running.fit_window();
        running.engine.load_game()?;
        Ok(running)
    }

    fn fit_window(&mut self) {
        self.report_state();
        let size = self.window.inner_size();
        // A minimised window has no size, and the game should not notice.
        if size.width > 0 && size.height > 0 {
            let view = size.to_logical::<u32>(self.window.scale_factor());
            self.engine
                .resize(UVec2::new(view.width, view.height).max(UVec2::ONE), UVec2::new(size.width, size.height));
        }
    }

    fn frame(&mut self, session: &mut Session, shortest: Duration) -> Result<()> {
        if self.engine.frames() == 0 {
            // A game that was reloaded knows nothing of its window.
            self.fit_window();
        }
        if let Some(pads) = &mut self.pads {
            pads.poll(&mut self.engine.host.world.core.input);
        }
        let now = Instant::now();
        let dt_s = self.last_frame.replace(now).map_or(TICK_S, |last| (now - last).as_secs_f64());
        session.frame(&mut self.engine, dt_s, now + shortest)?;
        if self.engine.frames() == 1 {
            // The first frame ran `$.ready`, and the game should not catch up on the time that took.
            self.last_frame = None;
        }
        self.serve_requests();
        self.serve_text();
        Ok(())
    }
}

impl App {
    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            (self.outcome, self.running) = (result, None);
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some((settings, files, project)) = self.to_load.take() {
            let opened =
                Running::open(event_loop, settings, files, project).map(|running| self.running = Some(running));
            self.stop_on_error(event_loop, opened);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(running) = &mut self.running else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Resized(_)
            | WindowEvent::ScaleFactorChanged { .. }
            | WindowEvent::Moved(_)
            | WindowEvent::Occluded(_) => running.fit_window(),
            WindowEvent::Focused(has_focus) => {
                running.engine.feed(if has_focus { Event::FocusGained } else { Event::FocusLost });
                running.apply_cursor();
                running.report_state();
            }
            WindowEvent::CursorMoved { .. } if running.is_mouse_locked() => {}
            event => {
                running.hear_text(&event);
                let (scale_factor, to_screen) = (running.window.scale_factor(), running.engine.host.to_screen());
                input::translate(&event, scale_factor, to_screen, |event| {
                    if !(matches!(event, Event::Text(_)) && running.engine.host.is_shortcut_held()) {
                        running.engine.feed(event);
                    }
                });
            }
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(running), DeviceEvent::MouseMotion { delta }) = (&mut self.running, event)
            && running.is_mouse_locked()
        {
            running.engine.feed(Event::MouseDelta(DVec2::from(delta).as_vec2()));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(running) = &mut self.running else { return };
        if self.session.is_over(&running.engine) {
            return event_loop.exit();
        }
        let result = running.frame(&mut self.session, self.shortest_frame);
        self.stop_on_error(event_loop, result);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(mut running) = self.running.take() {
            self.outcome = self.session.finish(&mut running.engine);
        }
    }
}
