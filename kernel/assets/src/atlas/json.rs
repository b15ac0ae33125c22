//! Atlases in JSON: Aseprite's and TexturePacker's exports, as a hash or an array, and our plain form.

use glam::Vec2;
use sente_kernel::nodes::{Frame, ImageId, Sprite};
use sente_kernel::{Code, Result};
use serde::Deserialize;
use serde_json::Value as Json;

use super::{Direction, NamedFrame, Page, Reader, Slice, SliceKey, Span};
use crate::Document;

/// The schema has checked the types and ranges of whatever is read here.
fn pair(json: &Json, keys: [&str; 2]) -> Option<[f64; 2]> {
    Some([json[keys[0]].as_f64()?, json[keys[1]].as_f64()?])
}

/// `{x, y}` or `[x, y]`.
pub(super) fn point(json: &Json) -> Option<Vec2> {
    let [x, y] = pair(json, ["x", "y"]).or_else(|| Some([json[0].as_f64()?, json[1].as_f64()?]))?;
    Some(Vec2::new(x as f32, y as f32))
}

fn rectangle(json: &Json) -> Option<[f32; 4]> {
    let ([x, y], [w, h]) = (pair(json, ["x", "y"])?, pair(json, ["w", "h"])?);
    Some([x, y, w, h].map(|px| px as f32))
}

/// The items of a list or the values of an object, each with its pointer and its key or index.
pub(super) fn entries<'a>(parent: &'a str, json: &'a Json) -> impl Iterator<Item = (String, String, &'a Json)> {
    let items = json.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    let fields = json.as_object().into_iter().flatten().map(|(key, field)| (key.clone(), field));
    items.chain(fields).map(move |(key, value)| (Document::pointer(parent, &key), key, value))
}

pub(super) fn direction(json: &Json) -> Direction {
    Direction::deserialize(&json["direction"]).unwrap_or_default()
}

/// Aseprite writes the number as a string.
pub(super) fn n_passes(json: &Json) -> u32 {
    let repeat = &json["repeat"];
    repeat.as_f64().or_else(|| repeat.as_str()?.trim().parse().ok()).unwrap_or(0.0) as u32
}

fn frame_of(json: &Json) -> Option<Frame> {
    let place = json.get("frame").unwrap_or(json);
    let (mut corner, mut kept) = (pair(place, ["x", "y"])?, pair(place, ["w", "h"])?);
    let is_rotated = json["rotated"] == true;
    // Aseprite counts its inner padding as part of `frame`.
    let inner = pair(&json["spriteSourceSize"], ["w", "h"]).unwrap_or(kept);
    let padding = (kept[0] - inner[0]) / 2.0;
    if padding > 0.0 && padding.fract() == 0.0 && kept[1] - inner[1] == 2.0 * padding {
        (corner, kept) = (corner.map(|px| px + padding), inner);
    }
    let lying = if is_rotated { [kept[1], kept[0]] } else { kept };
    let texels = |pair: [f64; 2]| pair.map(|px| px as u16);
    Some(Frame {
        sprite: Sprite { image: ImageId::PLACEHOLDER, corner: texels(corner), size: texels(lying) },
        size: texels(pair(&json["sourceSize"], ["w", "h"]).unwrap_or(kept)).map(|px| px.max(1)),
        offset: pair(&json["spriteSourceSize"], ["x", "y"]).unwrap_or_default().map(|px| px as i32),
        is_rotated,
        pivot: None,
    })
}

impl Reader<'_> {
    pub(super) fn read_json(&mut self, document: &Document, image: Option<&str>) -> Result<()> {
        let (json, first_frame) = (&document.json, self.atlas.frames.len());
        if let Some(base) = json["from"].as_str() {
            let read = self.files.resolve(&document.path, base).and_then(|base| self.read_part(&base));
            read.map_err(|error| document.placed("/from", error))?;
        } else if json["textures"].is_array() {
            for (pointer, _, texture) in entries("/textures", &json["textures"]) {
                self.read_frames(document, &pointer, texture, None)?;
            }
        } else {
            self.read_frames(document, "", json, image)?;
        }
        if self.atlas.frames.len() == first_frame {
            return Err(document.fault("/frames", "an atlas needs at least one frame in 'frames'"));
        }
        self.read_spans(document, first_frame)?;
        self.atlas.add_slices(first_frame, slices_of(&json["meta"]["slices"]))?;
        for (pointer, _, other) in entries("/meta/related_multi_packs", &json["meta"]["related_multi_packs"]) {
            let other = self.files.resolve(&document.path, other.as_str().unwrap_or_default());
            other.and_then(|other| self.read_part(&other)).map_err(|error| document.placed(&pointer, error))?;
        }
        self.amend(document)
    }

    fn read_frames(&mut self, document: &Document, at: &str, sheet: &Json, image: Option<&str>) -> Result<()> {
        let mut shared_page = None;
        for (pointer, key, json) in entries(&format!("{at}/frames"), &sheet["frames"]) {
            let name = json["filename"].as_str().or(json["name"].as_str()).map_or(key, str::to_owned);
            let (page, frame) = match json.as_str() {
                Some(loose) => {
                    let page = self.add_page(document, [Some((pointer.clone(), loose.to_owned())), None, None]);
                    let size = self.atlas.pages[page].0[0].as_ref().map_or([32; 2], |picture| picture.size);
                    (page, Sprite { image: ImageId::PLACEHOLDER, corner: [0; 2], size }.into())
                }
                None => {
                    let unplaced = || document.fault(&pointer, format!("the frame '{name}' needs x, y, w and h"));
                    let page = *shared_page.get_or_insert_with(|| self.add_shared_page(document, at, sheet, image));
                    (page, frame_of(json).ok_or_else(unplaced)?)
                }
            };
            let end = [0, 1].map(|axis| u32::from(frame.sprite.corner[axis]) + u32::from(frame.sprite.size[axis]));
            if let Some(picture) = &self.atlas.pages[page].0[0]
                && let [width, height] = picture.size.map(u32::from)
                && (end[0] > width || end[1] > height)
            {
                let [x, y] = end;
                let problem = format!("the frame '{name}' reaches {x}×{y}, but {} is {width}×{height}", picture.name);
                return Err(document.fault(&pointer, problem));
            }
            let mut named = NamedFrame { name, page, frame, duration_ms: None, sockets: Vec::new() };
            named.amend(json);
            self.add_frame(named)?;
        }
        Ok(())
    }

    fn add_shared_page(&mut self, document: &Document, at: &str, sheet: &Json, image: Option<&str>) -> usize {
        let mut given = ["image", "normalMap", "emissiveMap"].map(|key| {
            let own = sheet[key].as_str().map(|path| (format!("{at}/{key}"), path.to_owned()));
            own.or_else(|| Some((format!("/meta/{key}"), sheet["meta"][key].as_str()?.to_owned())))
        });
        let unnamed = || {
            let name = document.path.rsplit('/').next().unwrap_or_default();
            let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
            let names = [stem, stem.strip_suffix(".atlas").unwrap_or(stem)].map(|stem| format!("{stem}.png"));
            let exists =
                |name: &String| self.files.resolve(&document.path, name).is_ok_and(|at| self.files.exists(&at));
            names.iter().find(|name| exists(name)).unwrap_or(&names[1]).clone()
        };
        given[0] = match image {
            Some(image) => Some((String::new(), image.to_owned())),
            None => given[0].take().or_else(|| Some((String::new(), unnamed()))),
        };
        self.add_page(document, given)
    }

    /// Takes the pointer and the path of each of its pictures.
    fn add_page(&mut self, document: &Document, given: [Option<(String, String)>; 3]) -> usize {
        let mut size = None;
        let page = given.map(|given| {
            let (pointer, path) = given.filter(|_| self.reads_images)?;
            let read =
                self.find_image(&document.path, &path).and_then(|path| self.picture(&path)).and_then(|picture| {
                    match *size.get_or_insert(picture.size) == picture.size {
                        true => Ok(picture),
                        false => Err(sente_kernel::error!(BadAsset, "{path} is not the size of the atlas's image")),
                    }
                });
            read.map_err(|error| {
                // Placing a fault reads the whole text.
                if self.atlas.errors.len() < 50 {
                    self.atlas.errors.push(document.placed(&pointer, error));
                }
            })
            .ok()
        });
        self.atlas.pages.push(Page(page));
        self.atlas.pages.len() - 1
    }

    /// Exporters write the folder that the image had on the artist's machine, so it is looked for beside the JSON too.
    fn find_image(&self, from_file: &str, reference: &str) -> Result<String> {
        let given = self.files.resolve(from_file, reference);
        if given.as_ref().is_ok_and(|path| self.files.exists(path)) {
            return given;
        }
        let beside = self.files.resolve(from_file, reference.rsplit(['/', '\\']).next().unwrap_or(reference));
        match (given, beside) {
            (_, Ok(beside)) if self.files.exists(&beside) => Ok(beside),
            (Err(error), beside) if error.code == Code::BadPath => beside,
            (given, _) => given,
        }
    }

    fn read_spans(&mut self, document: &Document, first_frame: usize) -> Result<()> {
        let n_frames = self.atlas.frames.len() - first_frame;
        for (pointer, _, json) in entries("/meta/frameTags", &document.json["meta"]["frameTags"]) {
            let name = json["name"].as_str().unwrap_or_default().to_owned();
            let [from, to] = pair(json, ["from", "to"]).unwrap_or_default().map(|index| index as u32);
            if from > to || to as usize >= n_frames {
                let problem = format!("the tag '{name}' runs from {from} to {to}, but there are {n_frames} frames");
                return Err(document.fault(&pointer, problem));
            }
            let span = Span { name, from, to, direction: direction(json), n_passes: n_passes(json) };
            self.atlas.add_span(first_frame, &span).map_err(|error| document.placed(&pointer, error))?;
        }
        Ok(())
    }
}

fn slices_of(json: &Json) -> Vec<Slice> {
    let key = |json: &Json| {
        let (frame, bounds) = (json["frame"].as_f64().unwrap_or(0.0) as u32, rectangle(&json["bounds"])?);
        Some(SliceKey {
            frame,
            bounds,
            center: rectangle(&json["center"]),
            pivot: point(&json["pivot"]).map(Into::into),
        })
    };
    let slice = |json: &Json| Slice {
        name: json["name"].as_str().unwrap_or_default().to_owned(),
        keys: json["keys"].as_array().into_iter().flatten().filter_map(key).collect(),
    };
    json.as_array().into_iter().flatten().map(slice).collect()
}
