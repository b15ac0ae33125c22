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

/// A screen of its own, and a way to run programs on it in the game's folder.
fn display_for(game: &Game) -> (KilledOnDrop, impl Fn(&str, &str) -> Command) {
    let xvfb_args = ["-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp", "-noreset", "-fbdir"];
    let (xvfb, mut displays) = KilledOnDrop::start(Command::new("Xvfb").args(xvfb_args).arg(game.dir()));
    let display = format!(":{}", displays.next().unwrap());
    (xvfb, move |program: &str, args: &str| {
        let mut command = Command::new(program);
        command.args(args.split(' ')).current_dir(game.dir()).env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY");
        command
    })
}

/// Waits until the display itself shows this colour in its last pixel. Xvfb keeps its picture in a file, as BGRX.
fn wait_for_corner(game: &Game, [red, green, blue]: [u8; 3]) {
    let is_shown = (0..1200).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        let screen = std::fs::read(game.dir().join("Xvfb_screen0")).unwrap();
        screen[screen.len() - 4..][..3] == [blue, green, red]
    });
    assert!(is_shown, "the corner never became {:?}", [red, green, blue]);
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
    let (_xvfb, on_display) = display_for(&game);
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

#[test]
fn a_window_obeys_the_game_and_a_rebinding_outlasts_it() {
    let script = r#"
        const { input, window } = $;
        input.bind('jump', 'space');
        $.store.load();
        $.log('loaded', input.loadBindings(), input.label('jump'));
        if ($.agent.headless) $.quit();
        $('<rect>').size(50).color('#ff0000');
        $('<rect>').at(900, 0).size(50).color('#0000ff');
        $.camera.split(2).viewAt('p2', 900, 0);
        window.cursor('hand').vsync(false).on('resize', ({ w, h }) => $.log('size', w, h));
        window.on('blur', () => input.released('jump') && $.log('let go'));
        $.update(() => {
            if (input.pressed('r')) window.resize(400).move(30, 20);
            if (input.pressed('m')) $.log('locked', window.mouseLock(true).mouseLock());
            if (window.mouseLock() && input.mouseDelta().x > 0) $.log('moved', window.mouseLock(false).mouseLock());
            if (input.pressed('jump')) $.log('jump at', window.position().x, window.position().y);
            if (input.pressed('escape')) $.quit();
            if (!input.pressed('c')) return;
            input.capture('jump', { timeout: Infinity }).then(({ key }) => {
                input.saveBindings();
                $.log('bound', key, $.store.save());
            });
            $.log('press a key');
        });
    "#;
    let game = Game::new(script);
    let (_xvfb, on_display) = display_for(&game);
    let args = "run . --size 320x240 --title probe --data saves --seconds 120 --screenshot last.png";
    let (mut sente, mut lines) = KilledOnDrop::start(&mut on_display(env!("CARGO_BIN_EXE_sente"), args));
    assert_eq!(lines.next().unwrap(), "loaded false Space");
    for (action, line) in [
        ("search --sync --onlyvisible --name probe windowfocus --sync key r", "size 400 300"),
        ("key c", "press a key"),
        ("key k", "bound K true"),
        ("key m", "locked true"),
        ("sleep 1 mousemove_relative 20 0", "moved false"),
        ("keydown k", "jump at 30 20"),
        ("search --maxdepth 0 --name .* windowfocus", "let go"),
    ] {
        assert!(on_display("xdotool", action).status().unwrap().success(), "{action}");
        assert_eq!(lines.next().unwrap(), line);
    }
    on_display("xdotool", "search --name probe windowfocus --sync keyup k key Escape").status().unwrap();
    assert!(sente.0.wait().unwrap().success());
    let picture = image::open(game.dir().join("last.png")).unwrap().into_rgba8();
    assert_eq!([100, 300].map(|x| picture.get_pixel(x, 150).0), [[255, 0, 0, 255], [0, 0, 255, 255]]);

    let again = on_display(env!("CARGO_BIN_EXE_sente"), "run . --headless --gpu none --data saves").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&again.stdout), "loaded true K\n");
}

#[test]
fn a_dense_window_with_a_fixed_resolution_maps_the_mouse_and_outlives_its_device() {
    let script = r#"
        $.gfx.pixelArt(100, 50).color('#0000ff');
        $('<rect>').size(10).color('#ff0000');
        $.window.on('resize', ({ w, pixel_w }) => $.log('size', w, pixel_w));
        $.input.on('mouse', ({ x, y, pressed }) => pressed && $.log('click', Math.floor(x), Math.floor(y)));
        $.update(() => {
            if ($.input.pressed('escape')) $.quit();
            if (!$.input.pressed('l')) return;
            $.debug.loseGpu();
            $.time.after(300, () => $.log($.diag.list().map(({ code }) => code).join()));
        });
    "#;
    let game = Game::new(script);
    let (_xvfb, on_display) = display_for(&game);
    let args = "run . --size 160x120 --title probe --seconds 120 --screenshot last.png";
    let mut command = on_display(env!("CARGO_BIN_EXE_sente"), args);
    let (mut sente, mut lines) = KilledOnDrop::start(command.env("WINIT_X11_SCALE_FACTOR", "2"));
    assert_eq!(lines.next().unwrap(), "size 100 320");
    for (action, line) in [
        // Three times as large, from (10, 45).
        (
            "search --sync --onlyvisible --name probe windowfocus --sync mousemove --window %1 41 106 click 1",
            "click 10 20",
        ),
        ("key l", "E_GPU"),
        ("search --name probe windowsize 420 220", "size 100 420"),
        // Four times, from (10, 10).
        ("search --name probe mousemove --window %1 407 12 click 1", "click 99 0"),
    ] {
        assert!(on_display("xdotool", action).status().unwrap().success(), "{action}");
        assert_eq!(lines.next().unwrap(), line);
    }
    on_display("xdotool", "key Escape").status().unwrap();
    assert!(sente.0.wait().unwrap().success());
    let picture = image::open(game.dir().join("last.png")).unwrap().into_rgb8();
    let (black, blue, red) = ([0; 3], [0, 0, 255], [255, 0, 0]);
    assert_eq!([9, 10, 189, 190, 229, 230].map(|x| picture.get_pixel(x, 110).0), [black, blue, blue, red, red, blue]);
}

#[test]
fn a_full_screen_window_goes_on_showing_frames_after_it_loses_its_surface_or_its_device() {
    let script = r#"
        $.window.on('resize', ({ w, h }) => $.log(w, h));
        $.gfx.color('#ff0000').post({ saturation: 1 });
        $.update(() => {
            if ($.input.pressed('f')) $.window.fullscreen(!$.window.fullscreen());
            if ($.input.pressed('s')) $.gfx.color('#00ff00'), $.debug.loseGpu('surface');
            if ($.input.pressed('d')) $.gfx.color('#0000ff'), $.debug.loseGpu();
        });
        $.log('ready');
    "#;
    let game = Game::new(script);
    let (_xvfb, on_display) = display_for(&game);
    // Only a window manager can make a window fill the screen.
    let (_manager, mut started) = KilledOnDrop::start(&mut on_display("openbox", "--sm-disable --startup echo"));
    started.next().unwrap();
    let args = "run . --size 320x240 --title probe --seconds 120";
    let (_sente, mut lines) = KilledOnDrop::start(&mut on_display(env!("CARGO_BIN_EXE_sente"), args));
    assert_eq!(lines.next().unwrap(), "ready");
    let press = |action: &str| assert!(on_display("xdotool", action).status().unwrap().success(), "{action}");
    press("search --sync --onlyvisible --name probe windowactivate --sync key f");
    assert_eq!(lines.next().unwrap(), "640 480");
    wait_for_corner(&game, [255, 0, 0]);
    press("key s");
    wait_for_corner(&game, [0, 255, 0]);
    press("key d");
    wait_for_corner(&game, [0, 0, 255]);
    press("key f");
    assert_eq!(lines.next().unwrap(), "320 240");
}
