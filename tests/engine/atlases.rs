//! Atlas frames as they are drawn. What needs no picture is in `tests/acceptance/tests/atlases.test.js`.

use sente::Code;
use serde_json::{Value as Json, json};

use crate::harness::Game;

/// The corner and size of what each 32×32 frame keeps.
const KEPT: [[u32; 4]; 3] = [[4, 6, 10, 20], [9, 2, 17, 7], [0, 11, 5, 21]];

fn color(frame: usize, x: u32, y: u32) -> [u8; 4] {
    let [left, top, w, h] = KEPT[frame];
    let is_kept = (left..left + w).contains(&x) && (top..top + h).contains(&y);
    if is_kept { [255, 8 * x as u8, 8 * y as u8, 255] } else { [0; 4] }
}

/// `whole.png` has the frames untrimmed. `packed.json` has them trimmed, the second on its side, the third on page two.
fn game(script: &str) -> Game {
    let frame = |n: usize| {
        let [x, y, w, h] = KEPT[n];
        let (place, kept) = (json!({"x": n % 2 * 32, "y": 0, "w": w, "h": h}), json!({"x": x, "y": y, "w": w, "h": h}));
        json!({"frame": place, "rotated": n == 1, "spriteSourceSize": kept, "sourceSize": {"w": 32, "h": 32}})
    };
    let page = |image: &str, frames: Json| json!({"image": image, "frames": frames});
    let pages = [page("a.png", json!({"0": frame(0), "1": frame(1)})), page("b.png", json!({"2": frame(2)}))];
    // Whatever lies outside a frame is green, and must never be seen.
    let packed = |n: usize, x: u32, y: u32| {
        let [left, top, w, h] = KEPT[n];
        let (x, y) = if n == 1 { (y, (h - 1).wrapping_sub(x)) } else { (x, y) };
        if x < w && y < h { color(n, left + x, top + y) } else { [0, 255, 0, 255] }
    };
    Game::new(&format!("$.world.color('#000'); $.camera.at(0, 0); {script}"))
        .with_gpu(128, 64)
        .image("whole.png", 96, 32, |x, y| color(x as usize / 32, x % 32, y))
        .image("a.png", 64, 32, |x, y| packed(x as usize / 32, x % 32, y))
        .image("b.png", 32, 32, |x, y| packed(2, x, y))
        .file("packed.json", json!({"textures": pages}).to_string())
}

#[test]
fn a_mirrored_trimmed_frame_equals_the_mirrored_whole_one() {
    let script =
        "$('<sprite>').sprite({src: 'whole.png', cols: 3}).at(-32, 0); $('<sprite>').sprite('packed.json').at(32, 0);";
    game(script).play(|game| {
        for pose in ["scale(-1, 1)", "scale(1, 1)", "scale(1, -1)", "scale(-1, 1).angle(Math.PI / 2).pivot(0.25, 0.75)"]
        {
            for (frame, [.., w, h]) in KEPT.into_iter().enumerate() {
                game.eval(&format!("$('sprite').{pose}.frame({frame}), 0"));
                game.frames(2);
                let picture = game.picture();
                let half = |x| image::imageops::crop_imm(&picture, x, 0, 64, 64).to_image();
                let seen: Vec<_> =
                    half(64).enumerate_pixels().filter(|(.., pixel)| pixel[0] > 0).map(|(x, ..)| x).collect();
                assert!(half(0) == half(64) && seen.len() as u32 == w * h, "{pose} {frame}");
                if (pose, frame) == ("scale(-1, 1)", 0) {
                    assert_eq!((seen.iter().min(), seen.iter().max()), (Some(&(16 + 18)), Some(&(16 + 27))));
                }
            }
        }
    });
}

#[test]
fn filtering_never_reaches_a_neighbour() {
    let script = "$.gfx.filter(true);
        for (const n of [0, 1, 2]) $('<sprite>').sprite('packed.json').frame(n).at(40 * n - 40.3, 0.4).scale(1.7).angle(0.3);";
    game(script).play(|game| {
        game.frames(2);
        let picture = game.picture();
        assert!(picture.pixels().filter(|pixel| pixel[0] > 0).count() > 1000);
        assert!(picture.pixels().all(|pixel| pixel[0] == 255 || pixel.0 == [0, 0, 0, 255]));
    });
}

#[test]
fn a_missing_texture_is_an_error_and_its_frames_keep_their_size() {
    let atlas = r#"{"image": "Нет файла.png", "frames": {"a": {"x": 0, "y": 0, "w": 40, "h": 24}}}"#;
    let script = "globalThis.node = $('<sprite>').sprite($.atlas.load('a', 'a.json').frame('a')).at(0, 0);";
    game(script).file("a.json", atlas).play(|game| {
        game.frames(2);
        assert_eq!(game.take_faults(), [(Code::MissingAsset, 1)]);
        assert_eq!(game.eval("node.size()"), json!({"w": 40, "h": 24}));
        assert_eq!(game.picture().pixels().filter(|pixel| pixel.0 == [255, 0, 255, 255]).count(), 40 * 24 / 2);
    });
}
