//! Atlases, Aseprite files and the JSON formats. Each test writes a small game folder of its own.

mod aseprite;
mod formats;
mod json;

use sente_assets::{Assets, Atlas, AtlasFile, AtlasSource, Files, MAX_IMAGES_BYTES};
use sente_kernel::nodes::{Frame, Frames};
use sente_kernel::{Error, Result};

struct Game {
    dir: tempfile::TempDir,
    assets: Assets,
    frames: Frames,
}

impl Game {
    fn new() -> Self {
        let dir = tempfile::tempdir().unwrap();
        Self { assets: Assets::new(Files::new(dir.path(), None).unwrap()), dir, frames: Frames::default() }
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.dir.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    /// Each pixel holds its own x and y.
    fn write_image(&self, path: &str, width: u32, height: u32) {
        let image = image::RgbaImage::from_fn(width, height, |x, y| [x as u8, y as u8, 0, 255].into());
        let mut png = std::io::Cursor::new(Vec::new());
        image.write_to(&mut png, image::ImageFormat::Png).unwrap();
        self.write(path, png.into_inner());
    }

    fn read(&self, path: &str) -> Result<AtlasFile> {
        AtlasFile::read(&self.assets.files, AtlasSource::File(path), None, MAX_IMAGES_BYTES)
    }

    fn load(&mut self, path: &str, bytes: impl AsRef<[u8]>) -> &Atlas {
        self.write(path, bytes);
        let file = self.read(path).unwrap();
        assert!(file.errors.is_empty() && file.warnings.is_empty(), "{:?} {:?}", file.errors, file.warnings);
        self.assets.atlases.install(path, file, (&mut self.assets.images, &mut self.frames), false).unwrap();
        self.assets.atlases.get(path).unwrap()
    }

    fn frame(&self, path: &str, name: &str) -> Frame {
        let id = self.assets.atlases.get(path).unwrap().frame(name, &self.frames).unwrap();
        self.frames.get(id).unwrap().frame
    }

    /// The whole frame, row by row, as it was before trimming.
    fn pixels(&self, frame: Frame) -> Vec<[u8; 4]> {
        let (image, [w, h]) = (self.assets.images.get(frame.sprite.image), frame.kept_size().map(i32::from));
        let pixel = |x: i32, y: i32| {
            let (x, y) = (x - frame.offset[0], y - frame.offset[1]);
            let [left, top] = frame.sprite.corner.map(i32::from);
            let is_kept = (0..w).contains(&x) && (0..h).contains(&y);
            if is_kept {
                image.rgba.as_chunks().0[((top + y) * image.width as i32 + left + x) as usize]
            } else {
                [0; 4]
            }
        };
        (0..frame.size[1].into()).flat_map(|y| (0..frame.size[0].into()).map(move |x| pixel(x, y))).collect()
    }
}

fn place(error: &Error) -> (&str, u32, u32) {
    let place = error.place.as_ref().unwrap_or_else(|| panic!("no place: {error}"));
    (&place.file, place.line, place.column)
}
