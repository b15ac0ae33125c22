//! `$.ui`: RML documents. `sente_ui` does the work, and this ties it to files, input, script and the stage.
//!
//! Documents are presentation. They are in no snapshot, and a game that opens none pays nothing for them.

mod data;
mod elements;
mod input;
mod notices;
mod settings;
mod window;

use rustc_hash::FxHashMap;
use sente_assets::Assets;
use sente_kernel::diagnostics::Severity;
use sente_kernel::nodes::ImageId;
use sente_kernel::{Code, Error, Vec2, error};
use sente_profiling::zone;
use sente_ui::{DocumentId, Fault, FontDescription, Picture, Problem, Resources, Showing, Ui, Viewport};

use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Host, Moment, text};

/// Every font in it is loaded before the first document.
const FONT_FOLDER: &str = "assets/fonts";
const MAX_DOCUMENTS: usize = 1000;

#[derive(Default)]
struct Interface {
    /// Out of here while it is in use, so that it can borrow the assets.
    open: Option<Box<Open>>,
    input: input::Link,
}

struct Open {
    ui: Ui,
    /// By the numbers that script knows them by.
    documents: FxHashMap<u32, DocumentId>,
    last_handle: u32,
    /// With the sizes that they had when they were laid out.
    pictures: Vec<(ImageId, Vec2)>,
}

struct GameFiles<'a> {
    assets: &'a mut Assets,
    pictures: &'a mut Vec<(ImageId, Vec2)>,
}

fn size_of_picture(assets: &Assets, id: ImageId) -> Vec2 {
    let image = assets.images.get(id);
    Vec2::new(image.width as f32, image.height as f32)
}

impl Resources for GameFiles<'_> {
    fn text(&mut self, path: &str) -> std::result::Result<String, String> {
        self.assets.files.read_text(path).map_err(|error| error.message.clone())
    }

    fn bytes(&mut self, path: &str) -> std::result::Result<Vec<u8>, String> {
        self.assets.files.read(path).map_err(|error| error.message.clone())
    }

    fn picture(&mut self, path: &str) -> std::result::Result<Picture, String> {
        let id = self.assets.image(path).map_err(|error| error.message.clone())?;
        let size = size_of_picture(self.assets, id);
        self.pictures.push((id, size));
        Ok(Picture { id: id.0, size })
    }
}

fn to_error(Problem { fault, place, message }: Problem) -> Error {
    let code = match fault {
        Fault::Syntax => Code::BadAsset,
        Fault::Unsupported => Code::Unsupported,
        Fault::File => Code::MissingAsset,
        Fault::Missing => Code::UnknownName,
        Fault::Limit => Code::Limit,
    };
    if place.line == 0 { Error::new(code, message) } else { Error::new(code, message).at(place.file, place.line, 1) }
}

impl Host {
    fn has_ui(&mut self) -> bool {
        self.state::<Interface>().open.is_some()
    }

    fn open_ui(&mut self) -> &mut Open {
        if !self.has_ui() {
            let ui = Ui::new(Viewport::new(Vec2::ONE));
            self.state::<Interface>().open =
                Some(Box::new(Open { ui, documents: FxHashMap::default(), last_handle: 0, pictures: Vec::new() }));
            self.fit_ui();
            self.load_font_folder();
        }
        self.state::<Interface>().open.as_mut().expect("it was just made")
    }

    fn ui(&mut self) -> &mut Ui {
        &mut self.open_ui().ui
    }

    /// For work that may read files. Logs what turned out to be wrong.
    fn with_ui<T>(&mut self, work: impl FnOnce(&mut Ui, &mut GameFiles) -> T) -> T {
        self.open_ui();
        let mut open = self.state::<Interface>().open.take().expect("it was just made");
        let result =
            work(&mut open.ui, &mut GameFiles { assets: &mut self.world.assets, pictures: &mut open.pictures });
        let problems = open.ui.take_problems();
        self.state::<Interface>().open = Some(open);
        for problem in problems {
            let severity =
                if matches!(problem.fault, Fault::File | Fault::Limit) { Severity::Error } else { Severity::Warning };
            self.log(severity, to_error(problem));
        }
        result
    }

    /// Where the game's screen lies on the target.
    fn ui_area(&self) -> sente_gfx::Area {
        let (screen_px, stage) = (self.world.core.camera.size_px, &self.world.stage);
        sente_gfx::screen_area(stage.settings.resolution, stage.target_px.unwrap_or(screen_px.as_uvec2()))
    }

    fn fit_ui(&mut self) {
        let (screen_px, target_px) = (self.world.core.camera.size_px, self.ui_area().size().as_vec2());
        let ui = self.ui();
        ui.set_viewport(Viewport { target_px, pixel_ratio: target_px.y / screen_px.y, ..ui.viewport() });
    }

    fn load_font_folder(&mut self) {
        let names = self.world.assets.files.list(FONT_FOLDER).unwrap_or_default();
        for name in
            names.iter().filter(|name| [".ttf", ".otf"].iter().any(|ending| name.to_lowercase().ends_with(ending)))
        {
            let loaded = self.with_ui(|ui, files| {
                ui.load_font(&format!("{FONT_FOLDER}/{name}"), &FontDescription::default(), files)
            });
            loaded.unwrap_or_else(|problem| self.log(Severity::Warning, to_error(problem)));
        }
    }

    fn document_id(&mut self, handle: &Value) -> Result<DocumentId> {
        let id = self.open_ui().documents.get(&(handle.as_f64().unwrap_or(0.0) as u32)).copied();
        Ok(id.ok_or_else(|| error!(Expired, "the document is unloaded; open it again with $.ui.doc"))?)
    }
}

pub(super) fn install(api: &mut Api) -> Result<()> {
    settings::install(api)?;
    api.functions("ui", &[("hasPointer", |host, _| Ok(host.ui_has_pointer().into()))])?;
    api.internal(&[
        ("uiPath", |host, call| Value::string(&host.world.assets.files.resolve("", &text(&call[0], "the path")?)?)),
        ("uiOpen", open),
        ("uiReload", reload),
        ("uiClose", close),
        ("uiShow", show),
        ("uiHide", |host, call| change(host, call, Ui::hide)),
        ("uiIsShown", |host, call| host.document_id(&call[0]).map(|id| host.ui().is_shown(id).into())),
        ("uiCount", |host, _| Ok((if host.has_ui() { host.ui().n_documents() as f64 } else { 0.0 }).into())),
    ])?;
    data::install(api)?;
    elements::install(api)?;
    input::install(api);
    api.at(Moment::BeforeDrawing, draw);
    api.script("ui-models.js", include_str!("../../../js/ui-models.js"));
    api.script("ui.js", include_str!("../../../js/ui.js"));
    Ok(())
}

fn draw(host: &mut Host) -> Result<()> {
    if !host.has_ui() {
        return Ok(());
    }
    let _zone = zone!("ui");
    host.poll_bindings()?;
    host.fit_ui();
    let (dt_s, mut list) = (host.world.core.clock.frame.dt_s, std::mem::take(&mut host.world.stage.documents));
    host.with_ui(|ui, files| {
        if files.pictures.iter().any(|&(id, size)| size_of_picture(files.assets, id) != size) {
            files.pictures.clear();
            ui.forget_pictures();
        }
        ui.advance(dt_s);
        ui.update(files, &mut list);
    });
    host.world.stage.documents = list;
    host.follow_ui();
    Ok(())
}

fn open(host: &mut Host, call: &Call) -> Result {
    let path = text(&call[0], "the path")?;
    if host.ui().n_documents() == MAX_DOCUMENTS {
        return Err(error!(Limit, "{MAX_DOCUMENTS} documents are open already; unload some").into());
    }
    let id = host.with_ui(|ui, files| ui.open(&path, files)).map_err(to_error)?;
    let open = host.open_ui();
    open.last_handle += 1;
    open.documents.insert(open.last_handle, id);
    Ok(f64::from(open.last_handle).into())
}

fn reload(host: &mut Host, call: &Call) -> Result {
    let (id, path) = (host.document_id(&call[0])?, text(&call[1], "the path")?);
    host.with_ui(|ui, files| ui.reload(id, &path, files)).map_err(to_error)?;
    Ok(Value::UNDEFINED)
}

fn change(host: &mut Host, call: &Call, change: fn(&mut Ui, DocumentId)) -> Result {
    let id = host.document_id(&call[0])?;
    change(host.ui(), id);
    host.follow_ui();
    Ok(Value::UNDEFINED)
}

fn close(host: &mut Host, call: &Call) -> Result {
    let id = host.document_id(&call[0])?;
    change(host, call, Ui::close)?;
    host.open_ui().documents.retain(|_, open| *open != id);
    Ok(Value::UNDEFINED)
}

/// The document, whether it takes the keys, and whether it is modal.
fn show(host: &mut Host, call: &Call) -> Result {
    let (id, showing) =
        (host.document_id(&call[0])?, Showing { takes_keys: call[1].is_truthy(), is_modal: call[2].is_truthy() });
    host.poll_bindings()?;
    host.fit_ui();
    host.with_ui(|ui, files| ui.show(id, showing, files));
    host.follow_ui();
    Ok(Value::UNDEFINED)
}
