//! Sprites, text and `$.gfx`, as a game uses them.

use sente::Code;

use crate::harness::{Game, Running, check};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// With `sheet.png`: 2×2 frames of 8×4 px, red, green, blue and white.
fn with_sheet(script: &str) -> Game {
    Game::new(script).image("sheet.png", 16, 8, |x, y| [RED, GREEN, BLUE, WHITE][(y / 4 * 2 + x / 8) as usize])
}

/// Runs `code` and a frame, and gives the pixel in the middle of the picture.
fn middle_after(game: &mut Running, code: &str) -> [u8; 4] {
    game.eval(&format!("{code}; 0"));
    game.frames(1);
    let picture = game.picture();
    picture.get_pixel(picture.width() / 2, picture.height() / 2).0
}

#[test]
fn a_node_takes_the_size_of_its_picture_unless_it_has_its_own() {
    with_sheet(
        "equal($('<sprite>', { src: 'sheet.png' }).size(), { w: 16, h: 8 });
         equal($('<sprite>', { w: 32, sprite: 'sheet.png' }).size().w, 32);
         equal($('<sprite>', { frames: { src: 'sheet.png', cols: 2, rows: 2 } }).size(), { w: 8, h: 4 });
         const node = $('<sprite>').sprite({ src: 'sheet.png', cw: 4, ch: 4 });
         equal([node.frame(7).frame(), node.frame(8).frame(), node.frame(-1).get(0).frame_index], [7, 7, 7]);
         equal(node.region(1, 1, 3, 2).size(), { w: 3, h: 2 });
         equal([node.sprite(), node.attr('src'), node.sprite(null).sprite()], ['sheet.png', 'sheet.png', null]);
         equal($.gfx.textureSize('sheet.png'), [16, 8]);",
    )
    .check();
}

#[test]
fn frames_regions_blending_and_flashes_show() {
    let script =
        "$.world.color('black'); globalThis.node = $('<sprite>').frames({ src: 'sheet.png', cols: 2, rows: 2 });";
    with_sheet(script).with_gpu(32, 32).play(|game| {
        assert_eq!(middle_after(game, ""), RED);
        assert_eq!(middle_after(game, "node.frame(2)"), BLUE);
        assert_eq!(middle_after(game, "node.region(8, 0, 8, 4)"), GREEN);
        assert_eq!(middle_after(game, "$.gfx.color('#f00'); $.blend('add')"), [255, 255, 0, 255]);
        assert_eq!(middle_after(game, "node.blend('alpha')"), GREEN);
        assert_eq!(middle_after(game, "node.attr('blend', 'multiply')"), BLACK);
        assert_eq!(middle_after(game, "$.time.pause(); node.blend('alpha').flash('#00f', 100)"), BLUE);
        game.frames(6);
        assert_eq!(middle_after(game, ""), GREEN);
        assert_eq!(middle_after(game, "node.hide(); $.world.background('sheet.png', { y: 4, color: '#0ff' })"), BLUE);
        assert_eq!(middle_after(game, "$.world.clearBackground()"), RED);
    });
}

#[test]
fn the_game_chooses_the_order() {
    let script = "['#f00', '#0f0', '#00f'].forEach((color, i) => $('<rect>', { color, y: -i, rank: i % 2 }));";
    Game::new(script).with_gpu(32, 32).play(|game| {
        assert_eq!(middle_after(game, ""), BLUE);
        assert_eq!(middle_after(game, "$.world.sort('y')"), RED);
        assert_eq!(middle_after(game, "$.world.sortWith((a, b) => a.attrs.rank - b.attrs.rank)"), GREEN);
        assert_eq!(middle_after(game, "$.world.sortWith((a, b) => a.no.such)"), BLUE);
        assert_eq!(game.take_faults()[0].0, Code::Exception);
        assert_eq!(middle_after(game, "$.world.sortWith((a) => ($(a).remove(), -1)); $('<rect>', { x: 99 })")[3], 255);
        assert_eq!(middle_after(game, "$.world.sortWith(null); $('<rect>', { color: '#0f0', depth: 1 })"), GREEN);
    });
}

#[test]
fn a_missing_image_is_logged_at_its_line_and_shows_a_checker() {
    let script =
        "$('<rect>').remove();\n$('<sprite>').sprite({ src: 'hero.png', cols: 40 }).frame(30);\nconsole.log('on');";
    Game::new(script).with_gpu(32, 32).play(|game| {
        game.frames(1);
        assert_eq!(game.take_faults(), [(Code::MissingAsset, 2)]);
        assert_eq!(game.printed(), ["on"]);
        let picture = game.picture();
        assert_eq!([picture.get_pixel(0, 0).0, picture.get_pixel(8, 0).0], [[255, 0, 255, 255], BLACK]);
    });
}

#[test]
fn text_is_measured_as_it_is_written() {
    check(
        "const label = $('<text>');
         equal([label.text(), label.fontSize(), label.size().h, label.attr('align')], ['Текст', 20, 20, 'left']);
         const { w } = label.text('Привет').size();
         near($.gfx.measureText('Привет'), [w, 20]);
         near(label.fontSize(40).size(), { w: 2 * w, h: 40 });
         equal([label.text(0).text(), label.text(null).size().w], ['0', 0]);
         equal(label.size(5, 6).text('longer').size(), { w: 5, h: 6 });
         near($('<text>', { size: 10, text: 'Привет' }).size(), { w: w / 2, h: 10 });
         equal($('<rect>', { text: 'a note' }).size(), { w: 32, h: 32 });
         equal($('text[text=longer]').length, 1);",
    );
}

#[test]
fn a_pooled_node_comes_back_without_its_old_looks() {
    with_sheet(
        "const pool = $.pool.create({ name: 'labels', tag: 'text', text: 'new' });
         const first = pool.spawn().text('old').fontSize(50).blend('add').sprite('sheet.png');
         first.release();
         const again = pool.spawn();
         equal([again.text(), again.fontSize(), again.blend(), again.sprite()], ['new', 20, 'alpha', null]);",
    )
    .check();
}

#[test]
fn stats_count_what_is_in_view() {
    check(
        "$('<rect>'); $('<circle>', { x: 1e5 }); $('<rect>').hide(); $('<text>', { text: 'a b' });
         await frames(2);
         const { breaks, gpuMs, tileChunks, pipelines, ...counts } = $.gfx.stats();
         equal([breaks.pass, gpuMs, tileChunks, pipelines], [1, null, 0, 1]);
         equal(counts, { sprites: 3, particles: 0, triangles: 6, texts: 1, nodes: 2, drawCalls: 1 });
         equal($.gfx.culling(false).filter(true).filter(), true);
         await frames(1);
         equal($.gfx.stats().nodes, 3);
         equal([$.gfx.rgba(1, 2, 3), $.gfx.rgba(1, 2, 3, 1), $.gfx.color4('#010203', 0.5)],
             [0xff030201, 0x01030201, 0x80030201]);
         equal([$.world.color(), $.world.sort(), $.blend()], ['#141824', 'layer', 'alpha']);",
    );
}

#[test]
fn bad_looks_are_refused() {
    let game = with_sheet(
        "const node = $('<sprite>');
         throws('E_BAD_ARGUMENT', () => node.region(0, 0, 1, 1));
         throws('E_BAD_ARGUMENT', () => node.sprite(undefined));
         throws('E_BAD_ARGUMENT', () => node.sprite({ cols: 2 }));
         throws('E_BAD_NUMBER', () => node.sprite({ src: 'sheet.png', cols: 0 }));
         throws('E_LIMIT', () => node.sprite({ src: 'sheet.png', cols: 60000, cw: 60000 }));
         throws('E_BAD_NUMBER', () => node.frame(NaN));
         throws('E_UNKNOWN_NAME', () => node.blend('screen'));
         throws('E_UNKNOWN_NAME', () => $('<text>', { align: 'middle' }));
         throws('E_LIMIT', () => $('<text>').text('a'.repeat(100001)));
         throws('E_BAD_NUMBER', () => $.world.background('sheet.png', { scale: 0 }));
         throws('E_UNKNOWN_NAME', () => $.gfx.filter('cubic'));
         throws('E_BAD_ARGUMENT', () => $.gfx.post('noir'));
         node.sprite({ src: 'sheet.png', cols: 3, cw: 8 }).frame(2).flash('red', -1).shake(1e9, 1e300);
         $('<text>', { size: 1e9 }).flash('red', 1e300); $('<text>', { size: -1 });
         $.world.background('sheet.png', { scale: 0.001, parallax: 1e9 }); $.camera.at(1e9, -1e9).zoom(1e9);",
    );
    game.with_gpu(32, 32).play(|game| {
        game.frames(2);
        assert_eq!(game.take_faults(), [(Code::BadArgument, 14)]);
    });
}
