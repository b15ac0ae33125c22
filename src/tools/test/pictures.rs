//! Reference pictures: comparing a frame with one, and leaving evidence when they differ.

use std::path::{Path, PathBuf};

use image::{Rgba, RgbaImage};
use serde::Deserialize;
use serde_json::Value as Json;

use crate::session::write_png;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
struct Options {
    tolerance: u8,
    share: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self { tolerance: 8, share: 0.001 }
    }
}

pub struct Pictures {
    tests_dir: PathBuf,
    updates: bool,
    /// Only the first frame to be checked against a reference may replace it, so that the others must agree.
    checked: Vec<PathBuf>,
    written: Vec<PathBuf>,
}

/// How a frame differs from its reference, with a map of where, if they have the same size.
fn compare(reference: &Path, frame: &RgbaImage, options: &Options) -> Result<(), (String, Option<RgbaImage>)> {
    if !reference.exists() {
        return Err((format!("there is no {}; --update writes it", reference.display()), None));
    }
    let expected = image::open(reference).map_err(|cause| (format!("{}: {cause}", reference.display()), None))?;
    let expected = expected.into_rgba8();
    if expected.dimensions() != frame.dimensions() {
        let size = |image: &RgbaImage| format!("{}×{}", image.width(), image.height());
        return Err((format!("the frame is {}, and the reference {}", size(frame), size(&expected)), None));
    }
    let mut n_different = 0;
    let diff = RgbaImage::from_fn(frame.width(), frame.height(), |x, y| {
        let (Rgba(found), Rgba(wanted)) = (frame[(x, y)], expected[(x, y)]);
        if found.iter().zip(wanted).any(|(found, wanted)| found.abs_diff(wanted) > options.tolerance) {
            n_different += 1;
            return Rgba([255, 0, 64, 255]);
        }
        let faded = wanted[..3].iter().map(|channel| channel / 9).sum();
        Rgba([faded, faded, faded, 255])
    });
    let n_allowed = (options.share * f64::from(frame.width()) * f64::from(frame.height())) as u64;
    if n_different <= n_allowed {
        return Ok(());
    }
    Err((
        format!("{n_different} pixels are off by more than {}, and {n_allowed} may be", options.tolerance),
        Some(diff),
    ))
}

impl Pictures {
    pub fn new(tests_dir: PathBuf, updates: bool) -> Self {
        Self { tests_dir, updates, checked: Vec::new(), written: Vec::new() }
    }

    pub fn written(&self) -> &[PathBuf] {
        &self.written
    }

    pub fn check(&mut self, name: &str, options: &Json, frame: &RgbaImage) -> Result<(), String> {
        let options = Options::deserialize(options).map_err(|cause| format!("its options: {cause}"))?;
        if !(0.0..=1.0).contains(&options.share) {
            return Err("share must be from 0 to 1".into());
        }
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c)) {
            return Err("a picture's name may hold letters, digits, spaces, - and _".into());
        }
        let path = |folder: &str, suffix: &str| self.tests_dir.join(folder).join(format!("{name}{suffix}.png"));
        let (reference, actual, map) = (path("pictures", ""), path("failed", ""), path("failed", ".diff"));
        let may_update = self.updates && !self.checked.contains(&reference);
        if !self.checked.contains(&reference) {
            [&actual, &map].into_iter().for_each(|stale| _ = std::fs::remove_file(stale));
            self.checked.push(reference.clone());
        }
        let Err((reason, diff)) = compare(&reference, frame, &options) else { return Ok(()) };
        let write = |path: &Path, image: &RgbaImage| write_png(path, image).map_err(|error| error.message.clone());
        if may_update {
            write(&reference, frame)?;
            self.written.push(reference);
            return Ok(());
        }
        write(&actual, frame).map_err(|cause| format!("{reason}; {cause}"))?;
        let Some(diff) = diff else { return Err(format!("{reason}; the frame is {}", actual.display())) };
        write(&map, &diff).map_err(|cause| format!("{reason}; {cause}"))?;
        Err(format!("{reason}; see {} and {}", actual.display(), map.display()))
    }
}

pub fn pixels(points: &Json, frame: &RgbaImage) -> Result<Json, String> {
    let points = Vec::<[f64; 2]>::deserialize(points).map_err(|_| "expected a list of [x, y]")?;
    let read = |[x, y]: [f64; 2]| {
        let pixel = frame.get_pixel_checked(x as u32, y as u32).filter(|_| x >= 0.0 && y >= 0.0);
        pixel.map(|pixel| Json::from(pixel.0.to_vec())).ok_or_else(|| format!("({x}, {y}) is outside the frame"))
    };
    points.into_iter().map(read).collect()
}
