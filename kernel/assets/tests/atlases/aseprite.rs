use std::io::Write;

use glam::Vec2;
use sente_kernel::Code;
use sente_kernel::random::Rng;

use crate::Game;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];

fn words(words: &[i32]) -> Vec<u8> {
    words.iter().flat_map(|&word| (word as u16).to_le_bytes()).collect()
}

fn longs(longs: &[u32]) -> Vec<u8> {
    longs.iter().flat_map(|long| long.to_le_bytes()).collect()
}

fn text(text: &str) -> Vec<u8> {
    [words(&[text.len() as i32]), text.into()].concat()
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn block(kind: i32, parts: &[Vec<u8>]) -> Vec<u8> {
    [longs(&[parts.concat().len() as u32 + 6]), words(&[kind]), parts.concat()].concat()
}

/// `[flags, kind, level, blend mode, opacity]`
fn layer(name: &str, [flags, kind, level, mode, opacity]: [i32; 5]) -> Vec<u8> {
    block(0x2004, &[words(&[flags, kind, level, 0, 0, mode, opacity, 0]), text(name), longs(&[0])])
}

fn cel_of_kind(layer: i32, [x, y]: [i32; 2], [kind, z_index]: [i32; 2], rest: Vec<u8>) -> Vec<u8> {
    block(0x2005, &[words(&[layer, x, y]), vec![255], words(&[kind, z_index]), vec![0; 5], rest])
}

fn cel(layer: i32, pos: [i32; 2], width: usize, pixels: &[[u8; 4]]) -> Vec<u8> {
    let size = words(&[width as i32, (pixels.len() / width) as i32]);
    cel_of_kind(layer, pos, [2, 0], [size, packed(pixels.as_flattened())].concat())
}

/// Frame n lasts 100 + n ms.
fn file([width, height, depth, flags]: [i32; 4], frames: &[&[Vec<u8>]]) -> Vec<u8> {
    let mut bytes = words(&[0, 0, 0xa5e0, frames.len() as i32, width, height, depth, flags, 0]);
    bytes.resize(128, 0);
    for (n, chunks) in (0..).zip(frames) {
        bytes.extend(block(0xf1fa, &[words(&[chunks.len() as i32, 100 + n, 0, 0, 0]), chunks.concat()]));
    }
    bytes
}

const PLAIN: [i32; 5] = [1, 0, 0, 0, 255];

fn first_frame(bytes: Vec<u8>) -> Vec<[u8; 4]> {
    let mut game = Game::new();
    game.load("a.aseprite", bytes);
    game.pixels(game.frame("a.aseprite", "0"))
}

fn sample() -> Vec<u8> {
    let tag = block(0x2018, &[words(&[1, 0, 0, 0, 0, 0, 2]), vec![2], words(&[0; 6]), text("swing")]);
    let keys = longs(&[0, 1, 2, 4, 4, 1, 1, 2, 5, 5, 2, 2, 0, 0]);
    let slice = block(0x2022, &[longs(&[2, 2, 0]), text("hand"), keys]);
    let layers = [layer("body", PLAIN), layer("#normal", [0, 0, 0, 0, 255])];
    let first =
        [&layers[..], &[cel(0, [5, 3], 2, &[RED, BLUE]), cel(1, [5, 3], 2, &[BLUE, BLUE]), tag, slice]].concat();
    let linked = [0, 1].map(|layer| cel_of_kind(layer, [9, 9], [1, 0], words(&[0])));
    file([16, 16, 32, 1], &[&first, &linked, &[]])
}

#[test]
fn frames_are_trimmed_and_shared_with_their_tags_sockets_and_lighting_maps() {
    let mut game = Game::new();
    let atlas = game.load("a.aseprite", sample());
    assert_eq!((&atlas.tags[0].frames[..], atlas.durations_ms[2]), (&[0, 1, 2, 1][..], Some(102.0)));
    let hands: Vec<_> = atlas.ids.clone().iter().map(|&id| game.frames.get(id).unwrap().sockets[0].pos).collect();
    assert_eq!(hands, [Vec2::new(2.0, 3.0), Vec2::new(2.0, 3.0), Vec2::new(5.0, 5.0)]);

    let [first, linked, empty] = ["0", "1", "2"].map(|name| game.frame("a.aseprite", name));
    assert_eq!((first.sprite, first.sprite.size), (linked.sprite, [4, 3]));
    assert_eq!(game.pixels(first)[3 * 16 + 4..][..4], [CLEAR, RED, BLUE, CLEAR]);
    assert_eq!(game.pixels(linked)[9 * 16 + 9], RED);
    assert!(game.pixels(empty).iter().all(|pixel| pixel[3] == 0));
    let [Some(image), None] = game.assets.images.companions(first.sprite.image) else { panic!("no normal map") };
    let normals = sente_kernel::nodes::Frame { sprite: sente_kernel::nodes::Sprite { image, ..first.sprite }, ..first };
    assert_eq!(game.pixels(normals)[3 * 16 + 5], BLUE);

    let as_image = game.assets.image("a.aseprite").unwrap();
    assert_eq!(game.assets.images.get(as_image).rgba, game.pixels(first).as_flattened());
}

#[test]
fn layers_stack_as_aseprite_shows_them() {
    let grey = [128, 128, 128, 255];
    let over_red = |flags, layers: &[[i32; 5]], z_index| {
        let top = cel_of_kind(layers.len() as i32, [0, 0], [0, z_index], [words(&[1, 1]), grey.into()].concat());
        let layers = [PLAIN].iter().chain(layers).map(|&fields| layer("l", fields));
        let chunks: Vec<_> = layers.chain([cel(0, [0, 0], 1, &[RED]), top]).collect();
        first_frame(file([1, 1, 32, flags], &[&chunks]))[0]
    };
    let inner = [1, 0, 1, 0, 255];
    assert_eq!(over_red(1, &[PLAIN], 0), grey);
    assert_eq!(over_red(1, &[PLAIN], -1), RED, "a cel's z-index");
    assert_eq!(over_red(1, &[[1, 0, 0, 0, 51]], 0), [230, 26, 26, 255], "opacity");
    assert_eq!(over_red(1, &[[1, 0, 0, 1, 255]], 0), [128, 0, 0, 255], "multiply");
    assert_eq!(over_red(1, &[[1, 0, 0, 16, 255]], 0), [255, 128, 128, 255], "addition");
    assert_eq!(over_red(1, &[[65, 0, 0, 0, 255]], 0), RED, "a reference layer");
    assert_eq!(over_red(1, &[[0, 1, 0, 0, 255], inner], 0), RED, "a hidden group");
    assert_eq!(over_red(1, &[[1, 1, 0, 0, 0], inner], 0), grey, "an old file's group has no opacity");
    assert_eq!(over_red(3, &[[1, 1, 0, 1, 255], inner], 0), [128, 0, 0, 255], "a group's own mode");
}

#[test]
fn indexed_grey_and_tilemap_layers_become_rgba() {
    let raw = |bytes: &[u8], width| cel_of_kind(0, [0, 0], [0, 0], [words(&[width, 1]), bytes.into()].concat());
    let palette = block(0x2019, &[longs(&[2, 0, 1, 0, 0]), words(&[0]), BLUE.into(), words(&[0]), RED.into()]);
    assert_eq!(first_frame(file([2, 1, 8, 1], &[&[palette, layer("l", PLAIN), raw(&[0, 1], 2)]])), [CLEAR, RED]);
    assert_eq!(first_frame(file([1, 1, 16, 1], &[&[layer("l", PLAIN), raw(&[9, 200], 1)]])), [[9, 9, 9, 200]]);

    let tiles = packed([CLEAR, CLEAR, RED, BLUE].as_flattened());
    let tileset = block(0x2023, &[longs(&[0, 6, 2]), words(&[2, 1]), vec![0; 16], text(""), longs(&[0]), tiles]);
    let masks = longs(&[0x1fff_ffff, 1 << 31, 1 << 30, 1 << 29]);
    let cells = [words(&[3, 1, 32]), masks, vec![0; 10], packed(&longs(&[1, 0, 1 | 1 << 31]))].concat();
    let chunks = [tileset, layer("l", [1, 2, 0, 0, 255]), cel_of_kind(0, [0, 0], [3, 0], cells)];
    assert_eq!(first_frame(file([6, 1, 32, 1], &[&chunks])), [RED, BLUE, CLEAR, CLEAR, BLUE, RED]);
}

#[test]
fn packing_over_several_pages_loses_no_pixel() {
    let mut rng = Rng::new(5);
    let cels: Vec<_> = (0..9).map(|n| (1000 + rng.below(100), [n, 1, 2, 255])).collect();
    let frame = |&(side, color): &(usize, [u8; 4])| [cel(0, [0, 0], side, &vec![color; side * 700])];
    let mut frames: Vec<Vec<_>> = cels.iter().map(|cel| frame(cel).into()).collect();
    frames[0].insert(0, layer("l", PLAIN));
    let mut game = Game::new();
    let n_pages = game
        .load("a.ase", file([1100, 700, 32, 1], &frames.iter().map(Vec::as_slice).collect::<Vec<_>>()))
        .images
        .len();
    assert!(n_pages > 1);
    for (n, (side, color)) in cels.into_iter().enumerate() {
        let pixels = game.pixels(game.frame("a.ase", &n.to_string()));
        assert!(pixels.iter().enumerate().all(|(at, &pixel)| pixel == if at % 1100 < side { color } else { CLEAR }));
    }
}

#[test]
fn a_damaged_or_vast_file_is_an_error() {
    let (game, mut rng) = (Game::new(), Rng::new(2));
    let mut n_refused = 0;
    for n in 0..1000 {
        let mut bytes = sample();
        let at = 12 + rng.below(bytes.len() - 12);
        if n % 4 == 0 {
            bytes.truncate(at)
        } else {
            bytes[at] = rng.next_u32() as u8
        }
        game.write("a.aseprite", bytes);
        n_refused += usize::from(game.read("a.aseprite").is_err());
    }
    assert!(n_refused > 250);
    for vast in [file([8193, 1, 32, 1], &[&[]]), file([8192, 8192, 32, 1], &[&[][..]; 500])] {
        game.write("a.aseprite", vast);
        assert_eq!(game.read("a.aseprite").err().unwrap().code, Code::Limit);
    }
}
