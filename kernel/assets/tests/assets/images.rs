use image::ImageFormat;
use sente_kernel::Code;
use sente_kernel::limits::MAX_IMAGE_SIDE_PX;
use sente_kernel::random::Rng;

use crate::{Game, picture, png};

const FORMATS: [ImageFormat; 5] =
    [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Bmp];

#[test]
fn one_file_is_one_image_however_it_is_spelled() {
    let mut game = Game::new();
    let id = game.assets.image("./tiles.png").unwrap();
    assert_eq!(game.assets.image("/tiles.png").unwrap(), id);
    assert_eq!((game.assets.images.len(), game.assets.images.path(id)), (2, "tiles.png"));
    assert_eq!(game.assets.images.get(id).rgba[..8], [255, 0, 255, 255, 90, 90, 90, 255]);
}

#[test]
fn the_format_is_known_by_content() {
    let mut game = Game::new();
    for format in FORMATS {
        let path = format!("{format:?}.png");
        game.write(&path, picture(5, 3, format));
        let id = game.assets.image(&path).unwrap();
        let image = game.assets.images.get(id);
        assert_eq!((image.width, image.height, image.rgba.len()), (5, 3, 60));
    }
}

#[test]
fn a_failure_is_remembered() {
    let mut game = Game::new();
    assert_eq!(game.assets.image("late.png").unwrap_err().code, Code::MissingAsset);
    game.write("late.png", png(1, 1));
    assert_eq!(game.assets.image("late.png").unwrap_err().code, Code::MissingAsset);
}

#[test]
fn a_large_image_is_refused_by_its_header() {
    let mut game = Game::new();
    game.write("wide.png", &png(MAX_IMAGE_SIDE_PX + 1, 1)[..60]);
    assert_eq!(game.assets.image("wide.png").unwrap_err().code, Code::Limit);
}

#[test]
fn damaged_images_are_errors() {
    let (mut game, mut rng) = (Game::new(), Rng::new(1));
    for n in 0..300 {
        let mut bytes = picture(9, 7, FORMATS[n % FORMATS.len()]);
        let at = rng.below(bytes.len());
        if n % 2 == 0 {
            bytes.truncate(at)
        } else {
            bytes[at] = rng.next_u32() as u8
        }
        game.write(&n.to_string(), bytes);
        if let Err(error) = game.assets.image(&n.to_string()) {
            assert!(matches!(error.code, Code::BadAsset | Code::Limit), "{error}");
        }
    }
}
