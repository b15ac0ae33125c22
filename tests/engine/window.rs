//! A real window, under Xvfb, driven by real key and mouse events.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::harness::Game;

struct KilledOnDrop(Child);

impl KilledOnDrop {
    /// The process, and its lines of output.
    fn start(command: &mut Command) -> (Self, impl Iterator<Item = String> + use<>) {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        (Self(child), lines)
    }
}

impl Drop for KilledOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn a_window_takes_input_follows_its_size_and_draws() {
    let script = r#"
        const box = $('<rect>').size(100).color('red').on('click', () => $.log('click', box.color('lime').color()));
        let width = 0;
        $.update(() => width !== $.window.size().w && $.log('width', (width = $.window.size().w), $.agent.headless));
        $.input.on('key', ({ key, pressed }) => pressed && (key === 'Escape' ? $.quit() : $.log(key, $.input.text())));
    "#;
    let game = Game::new(script);
    let xvfb_args = ["-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp", "-noreset"];
    let (_xvfb, mut displays) = KilledOnDrop::start(Command::new("Xvfb").args(xvfb_args));
    let display = format!(":{}", displays.next().unwrap());
    let on_display = |program: &str, args: &str| {
        let mut command = Command::new(program);
        command.args(args.split(' ')).current_dir(game.dir()).env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY");
        command
    };

    let args = "run . --size 320x240 --title probe --seconds 60 --screenshot last.png";
    let (mut sente, mut lines) = KilledOnDrop::start(&mut on_display(env!("CARGO_BIN_EXE_sente"), args));
    assert_eq!(lines.next().unwrap(), "width 320 false");
    for (action, line) in [
        ("search --sync --onlyvisible --name probe windowsize 400 300 windowfocus --sync", "width 400 false"),
        ("search --name probe mousemove --window %1 200 150 click 1", "click #a0ff3c"),
        ("key q", "Q q"),
    ] {
        assert!(on_display("xdotool", action).status().unwrap().success(), "{action}");
        assert_eq!(lines.next().unwrap(), line);
    }
    on_display("xdotool", "key Escape").status().unwrap();
    assert!(sente.0.wait().unwrap().success());
    let picture = image::open(game.dir().join("last.png")).unwrap().into_rgba8();
    assert_eq!((picture.dimensions(), picture.get_pixel(200, 150).0), ((400, 300), [0xa0, 0xff, 0x3c, 255]));
}
