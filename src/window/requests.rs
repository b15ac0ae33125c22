//! Carries out what a game asks of its window.

use glam::IVec2;
use sente_kernel::input::Event;
use sente_script::{Cursor, WindowRequest};
use winit::dpi::{LogicalPosition, LogicalSize, PhysicalPosition};
use winit::window::{CursorGrabMode, CursorIcon, Fullscreen};

use super::Running;

impl Running {
    pub(super) fn serve_requests(&mut self) {
        for request in std::mem::take(&mut self.engine.host.window().requests) {
            self.serve(request);
        }
        if self.title != self.engine.host.launch.title {
            self.title.clone_from(&self.engine.host.launch.title);
            self.window.set_title(&self.title);
        }
    }

    fn serve(&mut self, request: WindowRequest) {
        let window = &self.window;
        match request {
            WindowRequest::Fullscreen(is_on) => window.set_fullscreen(is_on.then_some(Fullscreen::Borderless(None))),
            WindowRequest::Resizable(is_on) => window.set_resizable(is_on),
            WindowRequest::Vsync(is_on) => self.engine.set_vsync(is_on),
            WindowRequest::Cursor(_) | WindowRequest::MouseLock(_) => self.apply_cursor(),
            WindowRequest::Resize(size) => {
                // Where the size changes at once, no event follows.
                if window.request_inner_size(LogicalSize::new(size.x, size.y)).is_some() {
                    self.fit_window();
                }
            }
            // X11 keeps a position in 16 bits.
            WindowRequest::Move(to) => {
                let to = to.clamp(IVec2::splat(i16::MIN.into()), IVec2::splat(i16::MAX.into()));
                window.set_outer_position(LogicalPosition::new(to.x, to.y));
            }
            WindowRequest::Center => {
                if let Some(monitor) = window.current_monitor() {
                    let (corner, screen, own) = (monitor.position(), monitor.size(), window.outer_size());
                    let margin = |screen: u32, own: u32| (screen.saturating_sub(own) / 2) as i32;
                    let (x, y) = (margin(screen.width, own.width), margin(screen.height, own.height));
                    window.set_outer_position(PhysicalPosition::new(corner.x + x, corner.y + y));
                }
            }
            WindowRequest::Visible(is_on) => {
                window.set_visible(is_on);
                // X11 may say nothing of the focus here, and no key-up reaches a hidden window.
                self.engine.feed(if is_on && window.has_focus() { Event::FocusGained } else { Event::FocusLost });
            }
            WindowRequest::Minimize => window.set_minimized(true),
            WindowRequest::Maximize | WindowRequest::Restore => {
                window.set_minimized(false);
                window.set_maximized(request == WindowRequest::Maximize);
            }
            WindowRequest::Focus => window.focus_window(),
        }
    }

    /// A locked mouse is let go while the window has no focus.
    pub(super) fn apply_cursor(&mut self) {
        let (is_locked, cursor) = (self.is_mouse_locked(), self.engine.host.shown_cursor());
        // Each system has only one of the two kinds of grab. With neither, the motion is still reported.
        let grabs: &[_] =
            if is_locked { &[CursorGrabMode::Locked, CursorGrabMode::Confined] } else { &[CursorGrabMode::None] };
        let _ = grabs.iter().any(|&grab| self.window.set_cursor_grab(grab).is_ok());
        self.window.set_cursor_visible(cursor != Cursor::Hidden && !is_locked);
        self.window.set_cursor(match cursor {
            Cursor::Normal | Cursor::Hidden => CursorIcon::Default,
            Cursor::Crosshair => CursorIcon::Crosshair,
            Cursor::Hand => CursorIcon::Pointer,
            Cursor::Text => CursorIcon::Text,
            Cursor::Wait => CursorIcon::Wait,
        });
    }

    pub(super) fn is_mouse_locked(&mut self) -> bool {
        self.engine.host.window().is_mouse_locked && self.engine.host.world.core.input.is_focused()
    }

    /// Tells the game what the player or the system has done to the window.
    pub(super) fn report_state(&mut self) {
        let (window, link) = (&self.window, self.engine.host.window());
        if let Ok(corner) = window.outer_position() {
            let corner = corner.to_logical::<i32>(window.scale_factor());
            link.position = IVec2::new(corner.x, corner.y);
        }
        // A request that is still on its way is newer than the window.
        if link.requests.is_empty() {
            link.is_minimized = window.is_minimized().unwrap_or(false);
            link.is_fullscreen = window.fullscreen().is_some();
        }
    }
}
