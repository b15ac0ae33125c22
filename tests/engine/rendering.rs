//! What a game's own tests cannot reach: a lost device, the GPU's clock, font files and shader files.

use sente::Code;

use crate::harness::Game;

const SCENE: &str = "
    $.gfx.defineShader('swap', 'fn effect(p: Pixel) -> vec4f { return source(p.uv).bgra; }');
    $('<sprite>', { src: 'ramp.png', shader: 'swap' });
    $('<text>', { x: -30, y: -30, text: 'Abc', layer: 1e6 });
    $('<light>', { radius: 30, layer: 1000 });
    $.gfx.post({ glow: 1, vignette: 0.5 }).light.ambient({ level: 0.5 });
    $.time.pause();
    $.render(() => $.gfx.draw.ring(32, 32, 20));";

fn scene() -> Game {
    Game::new(SCENE).image("ramp.png", 32, 32, |x, y| [8 * x as u8, 8 * y as u8, 40, 255]).with_gpu(64, 64)
}

#[test]
fn a_lost_device_is_opened_again_and_draws_the_same() {
    scene().quiet().play(|game| {
        game.frames(2);
        let before = game.picture();
        game.eval("$.debug.loseGpu(); 0");
        game.frames(3);
        assert_eq!(game.take_faults(), [(Code::Gpu, 0)]);
        assert_eq!(game.engine.host.diagnostics.n_errors(), 0);
        assert!(game.picture() == before);
    });
}

#[test]
fn a_restored_snapshot_keeps_its_shaders_and_effects() {
    scene().play(|game| {
        game.frames(2);
        let (before, snapshot) = (game.picture(), game.engine.snapshot());
        game.eval("$('sprite').shader('flash'); 0");
        game.frames(1);
        assert!(game.picture() != before);
        game.engine.restore(&snapshot).unwrap();
        game.frames(1);
        assert!(game.picture() == before);
    });
}

#[test]
fn a_device_that_keeps_getting_lost_ends_the_game() {
    Game::new("").with_gpu(8, 8).quiet().play(|game| {
        let fault = (0..20).find_map(|_| {
            game.eval("$.debug.loseGpu(); 0");
            game.engine.frame(1.0 / 60.0).err()
        });
        assert_eq!(fault.unwrap().code, Code::Gpu);
        game.take_diagnostics();
    });
}

#[test]
fn the_report_has_the_time_of_each_pass() {
    let game = scene();
    let mut sente = std::process::Command::new(env!("CARGO_BIN_EXE_sente"));
    sente.args("run . --headless --frames 8 --size 256x256 --report report.json".split(' ')).current_dir(game.dir());
    assert!(sente.status().unwrap().success());
    let report: serde_json::Value =
        serde_json::from_slice(&std::fs::read(game.dir().join("report.json")).unwrap()).unwrap();
    for pass in ["lighting", "world", "overlay", "post", "ui"] {
        let ms = report["gpu_passes"][pass]["max"].as_f64().unwrap();
        assert!(ms > 0.0 && ms < report["gpu_ms"]["max"].as_f64().unwrap(), "{pass}: {ms}");
    }
}

#[test]
fn a_shader_file_reloads_in_place_and_a_mistake_in_it_names_the_file() {
    let flat = |green: &str| {
        "\u{feff}// Цвет\r\nfn effect(p: Pixel) -> vec4f {\r\n  return vec4f(0.0, G, 0.0, 1.0);\r\n}"
            .replace('G', green)
    };
    let game = Game::new("$.gfx.defineShader('flat', 'мой шейдер.wgsl'); $.gfx.effect('flat');");
    let game = game.file("мой шейдер.wgsl", flat("1.0")).with_gpu(400, 400).quiet();
    game.play(|running| {
        for (green, shown, is_valid) in [("0.2", 51, true), ("oops", 51, false), ("0.4", 102, true)] {
            running.frames(1);
            std::fs::write(game.dir().join("мой шейдер.wgsl"), flat(green)).unwrap();
            running.eval("$.reload.file('мой шейдер.wgsl')");
            running.frames(1);
            assert_eq!(running.picture().get_pixel(399, 399).0, [0, shown, 0, 255]);
            let places: Vec<_> =
                running.take_diagnostics().iter().map(|it| it.error.place.as_ref().unwrap().to_string()).collect();
            assert_eq!(places, if is_valid { &[][..] } else { &["мой шейдер.wgsl:3:21"] });
        }
    });
}

fn with_fonts(script: &str) -> Game {
    Game::new(script).file("f/mono.ttf", dejavu::sans_mono::regular()).file("f/serif.ttf", dejavu::serif::regular())
}

#[test]
fn fonts_are_inherited_and_styles_build_on_each_other() {
    let styles = r##"{"version": 1, "fonts": [{"name": "mono", "path": "mono.ttf"}],
        "styles": {"code": {"font": "mono", "size": 30, "color": "#00ff00"},
            "tall": {"base": "code", "lineHeight": 2}}}"##;
    with_fonts(
        "const width = (text, font) => $.gfx.measureText(text, 20, font)[0];
         equal([$.font.load('f/fonts.json'), $.font.load('serif', 'f/serif.ttf')], [true, true]);
         equal($.font.list(), ['DejaVu Sans', 'mono', 'serif']);
         equal([width('iii', 'mono') === width('WWW', 'mono'), width('iii') < width('WWW') / 2], [true, true]);
         // The serif face has no Hebrew, so the built-in one stands in.
         equal(width('א', 'serif'), width('א'));

         const [panel, child] = [$('<rect>').font('mono'), $('<text>', { text: 'iii' })];
         equal([child.appendTo(panel).font(), child.size().w], ['mono', width('iii', 'mono')]);
         panel.font(null);
         equal(child.size().w, width('iii'));
         $.font.use('serif');
         equal([child.font(), child.size().w], ['serif', width('iii', 'serif')]);

         child.text('i\\ni').textStyle('tall');
         equal([child.size(), child.color()], [{ w: $.font.measure('i', 'code'), h: 90 }, '#00ff00']);",
    )
    .file("f/fonts.json", styles)
    .check();
}

#[test]
fn a_loaded_font_draws_its_own_glyphs_also_after_it_is_replaced() {
    with_fonts("$.font.load('own', 'f/mono.ttf'); $('<text>', { x: -30, y: -12, text: 'Жig', font: 'own' });")
        .with_gpu(64, 32)
        .play(|game| {
            let mut picture_after = |code: &str| {
                game.eval(&format!("{code}; 0"));
                game.frames(1);
                game.picture()
            };
            let (mono, serif) = (picture_after(""), picture_after("$.font.load('own', 'f/serif.ttf')"));
            assert!(mono != serif && picture_after("$.font.load('own', 'f/mono.ttf')") == mono);
        });
}

#[test]
fn the_default_font_comes_from_the_games_folder() {
    let game = Game::new("equal($.font.use(), 'Roboto-Regular');");
    let files = ["Any.ttf", "NotoSans.ttf", "Roboto-BoldItalic.ttf", "Roboto-Regular.TTF"];
    files
        .iter()
        .fold(game, |game, name| game.file(&format!("assets/fonts/{name}"), dejavu::sans_mono::regular()))
        .check();
}

#[test]
fn a_damaged_font_is_logged_or_drawn_but_never_stops_the_game() {
    let whole = dejavu::sans_mono::regular();
    let mut rng = sente_kernel::random::Rng::new(5);
    let script = "equal($.font.load('a', 'text.ttf'), false);
        for (let index = 0; index < 24; index++) {
            if ($.font.load(`f${index}`, `${index}.ttf`)) $('<text>', { text: 'Ag fi Жé', font: `f${index}` });
        }";
    let damaged = (0..24).fold(Game::new(script).file("text.ttf", "not a font"), |game, index| {
        let mut bytes = whole[..if index % 4 == 0 { rng.below(whole.len()) } else { whole.len() }].to_vec();
        for _ in 0..bytes.len() / 50 {
            let at = rng.below(bytes.len());
            bytes[at] = rng.below(256) as u8;
        }
        game.file(&format!("{index}.ttf"), bytes)
    });
    damaged.quiet().play(|game| {
        game.frames(2);
        assert!(game.take_faults().iter().all(|&(code, _)| code == Code::BadAsset) && game.eval("hasEnded") == true);
    });
}
