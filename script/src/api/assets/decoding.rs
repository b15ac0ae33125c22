//! Each kind of resource in the background: what a loader thread does for it, and how the game takes the result over.

use std::any::Any;

use rustc_hash::FxHashMap;
use sente_assets::{AtlasFile, AtlasSource, Files, Image, PreparedMap, Reading};
use sente_kernel::nodes::ImageId;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{atlases, unloading};
use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Host, text};

type Decode = fn(&Files, &str) -> sente_kernel::Result<Box<dyn Any + Send>>;
type Adopt = fn(&mut Host, &str, Box<dyn Any + Send>) -> Result<()>;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Image,
    Atlas,
    Map,
    Json,
    Text,
    /// By the file's extension.
    Other,
}

#[derive(Clone, Deserialize)]
pub(super) struct Wish {
    pub kind: Kind,
    pub path: String,
    pub level: Option<String>,
}

pub(super) enum Decoded {
    Image(Image),
    Atlas(AtlasFile),
    Map(Box<PreparedMap>),
    Text(String),
    Other(Box<dyn Any + Send>, Adopt),
}

pub(super) type Outcome = (sente_kernel::Result<Decoded>, Vec<Reading>);

#[derive(Default)]
struct Loaders {
    by_extension: FxHashMap<&'static str, (Decode, Adopt)>,
    /// Until script takes them.
    texts: FxHashMap<String, (String, Vec<Reading>)>,
}

impl Api<'_> {
    /// Lets requests load files of these extensions in the background. `adopt` runs in a frame, and must be quick.
    pub(crate) fn background_loader(&mut self, extensions: &[&'static str], decode: Decode, adopt: Adopt) {
        self.host.state::<Loaders>().by_extension.extend(extensions.iter().map(|&name| (name, (decode, adopt))));
    }
}

impl Host {
    /// Loads a file as its area would, for `sente check`. `kind` is a format's name, or an extension with its dot.
    pub fn check_by_loading(&mut self, kind: &str, path: &str) -> sente_kernel::Result<()> {
        let loader = kind.strip_prefix('.').and_then(|extension| self.state::<Loaders>().by_extension.get(extension));
        if let Some(&(decode, _)) = loader {
            decode(&self.world.assets.files, path)?;
        }
        self.ask("checkFile", &serde_json::json!([kind, path])).map(drop)
    }
}

/// The text of a file, which may have been read in the background.
pub(super) fn take_text(host: &mut Host, call: &Call) -> Result {
    let path = host.world.assets.files.resolve("", &text(&call[0], "the path")?)?;
    let Some((text, readings)) = host.state::<Loaders>().texts.remove(&path) else {
        return Value::string(&host.world.assets.files.read_text(&path)?);
    };
    host.world.assets.files.add_readings(readings);
    Value::string(&text)
}

impl Wish {
    /// A path that is none stays as it is, and fails when it is read.
    pub fn resolve(&mut self, files: &Files) {
        if let Ok(path) = files.resolve("", &self.path) {
            self.path = path;
        }
    }

    /// Its pictures, if the game has it already.
    pub fn held(&self, host: &Host) -> Option<Vec<ImageId>> {
        let assets = &host.world.assets;
        match self.kind {
            Kind::Image => assets.images.find(&self.path).map(|id| vec![id]),
            Kind::Atlas => assets.atlases.get(&self.path).map(|atlas| atlas.images.clone()),
            Kind::Map => assets.prepared_map_images(&self.path, self.level.as_deref()),
            Kind::Json | Kind::Text | Kind::Other => None,
        }
    }

    /// What a loader thread is to do, or None if there is no such thing for this kind.
    pub fn chore(&self, host: &mut Host) -> Option<impl FnOnce() -> Outcome + Send + use<>> {
        let extension = self.path.rsplit('.').next().unwrap_or_default().to_lowercase();
        let other = host.state::<Loaders>().by_extension.get(extension.as_str()).copied();
        let (Self { kind, path, level }, assets) = (self.clone(), &host.world.assets);
        let (files, n_bytes_left) = (assets.files.fork(), assets.images.n_bytes_left());
        let decode = move |files: &Files| {
            Ok(match (kind, other) {
                (Kind::Image, _) => Decoded::Image(Image::read(files, &path, n_bytes_left)?),
                (Kind::Atlas, _) => {
                    Decoded::Atlas(AtlasFile::read(files, AtlasSource::File(&path), None, n_bytes_left)?)
                }
                (Kind::Map, _) => Decoded::Map(PreparedMap::import(files, &path, level.as_deref())?.into()),
                (Kind::Json, _) => {
                    files.read_json::<IgnoredAny>(&path).and(files.read_text(&path)).map(Decoded::Text)?
                }
                (Kind::Other, Some((decode, adopt))) => Decoded::Other(decode(files, &path)?, adopt),
                (Kind::Text | Kind::Other, _) => Decoded::Text(files.read_text(&path)?),
            })
        };
        (kind != Kind::Other || other.is_some()).then_some(move || (decode(&files), files.take_readings(0)))
    }

    /// Gives the pictures that have to reach the GPU.
    pub fn adopt(&self, host: &mut Host, (decoded, readings): Outcome) -> Result<Vec<ImageId>> {
        let (assets, path) = (&mut host.world.assets, self.path.as_str());
        match decoded {
            Ok(Decoded::Image(image)) => {
                assets.files.add_readings(readings);
                assets.images.adopt(path, None, image)?;
            }
            Ok(Decoded::Atlas(mut file)) if !file.errors.is_empty() => return Err(file.errors.swap_remove(0).into()),
            Ok(Decoded::Atlas(file)) if assets.atlases.get(path).is_none() => {
                atlases::adopt(host, path, file, readings)?
            }
            Ok(Decoded::Atlas(_)) => {}
            Ok(Decoded::Map(map)) => assets.adopt_map(*map, readings)?,
            Ok(Decoded::Text(text)) => _ = host.state::<Loaders>().texts.insert(path.to_owned(), (text, readings)),
            Ok(Decoded::Other(decoded, adopt)) => adopt(host, path, decoded)?,
            Err(error) => {
                // Mending the file restarts the game, which then asks for it again.
                readings.iter().for_each(|reading| host.reloads().restart_on(reading));
                return Err(error.into());
            }
        }
        Ok(self.held(host).unwrap_or_default())
    }

    /// Keeps what the game has from being freed while a request counts on it.
    pub fn spare(&self, host: &mut Host) {
        match self.kind {
            Kind::Atlas => unloading::spare_atlas(host, &self.path),
            _ => self.held(host).into_iter().flatten().for_each(|id| unloading::spare(host, id)),
        }
    }

    /// Drops a text or a map that script never took.
    pub fn forget(&self, host: &mut Host) {
        host.state::<Loaders>().texts.remove(&self.path);
        for id in host.world.assets.forget_map(&self.path, self.level.as_deref()) {
            unloading::doom(host, id);
        }
    }
}
