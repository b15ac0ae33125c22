//! Documents through the crate's own API: no files, no GPU, no script.

mod controls;
mod data;
mod layout;
mod random;
mod style;

use std::collections::HashMap;

use glam::Vec2;
use sente_ui::{
    Color, Data, Document, DocumentId, DrawList, Key, Modifiers, Notice, Paint, Picture, Quad, Resources, Showing, Ui,
    Viewport,
};

/// Each character of the monospaced font is 0.602 em wide, so about 6 px here.
const BASE: &str = "body { width: 400px; height: 300px; font-family: monospace; font-size: 10px; line-height: 20px; }
    div, p { display: block; }";
const CHARACTER_PX: f32 = 6.0205;

#[derive(Default)]
struct Files(HashMap<String, String>);

impl Resources for Files {
    fn text(&mut self, path: &str) -> Result<String, String> {
        self.0.get(path).cloned().ok_or(format!("there is no {path}"))
    }

    fn bytes(&mut self, path: &str) -> Result<Vec<u8>, String> {
        if path == "ui/serif.ttf" {
            Ok(dejavu::serif::regular().into())
        } else {
            self.text(path).map(String::into_bytes)
        }
    }

    fn picture(&mut self, path: &str) -> Result<Picture, String> {
        (path == "ui/wide.png")
            .then_some(Picture { id: 7, size: Vec2::new(40.0, 20.0) })
            .ok_or(format!("there is no {path}"))
    }
}

struct Page {
    ui: Ui,
    id: DocumentId,
    files: Files,
    list: DrawList,
}

fn source(style: &str, body: &str) -> String {
    format!("<rml><head><style>{BASE} {style}</style></head><body>{body}</body></rml>")
}

impl Page {
    fn new(style: &str, body: &str) -> Self {
        Self::with_data(style, body, &[])
    }

    /// The variables are of the model `m`.
    fn with_data(style: &str, body: &str, variables: &[(&str, Data)]) -> Self {
        Self::of_files(&[("ui/page.rml", &source(style, body))], variables)
    }

    /// Opens the first.
    fn of_files(texts: &[(&str, &str)], variables: &[(&str, Data)]) -> Self {
        let mut files = Files(texts.iter().map(|&(path, text)| (path.into(), text.into())).collect());
        let mut ui = Ui::new(Viewport::new(Vec2::new(800.0, 600.0)));
        variables.iter().for_each(|(name, value)| ui.set_variable("m", name, value.clone()));
        let id = ui.open(texts[0].0, &mut files).unwrap();
        ui.show(id, Showing { takes_keys: true, is_modal: false }, &mut files);
        let mut page = Self { ui, id, files, list: DrawList::default() };
        page.update();
        page
    }

    fn update(&mut self) {
        self.ui.update(&mut self.files, &mut self.list);
    }

    fn pass(&mut self, dt_s: f64) {
        self.ui.advance(dt_s);
        self.update();
    }

    fn document(&mut self) -> &mut Document {
        self.ui.document(self.id).unwrap()
    }

    fn with<T>(&mut self, id: &str, work: impl FnOnce(&mut Document, sente_ui::ElementId) -> T) -> T {
        let element = self.document().find(id).unwrap_or_else(|| panic!("there is no #{id}"));
        let result = work(self.document(), element);
        self.update();
        result
    }

    /// Its corner and size, in whole pixels.
    fn rect(&mut self, id: &str) -> [i32; 4] {
        let rect =
            self.with(id, |document, element| document.rect(element)).unwrap_or_else(|| panic!("#{id} is not shown"));
        [rect.min.x, rect.min.y, rect.size().x, rect.size().y].map(|length| length.round() as i32)
    }

    fn text(&mut self, id: &str) -> String {
        self.with(id, |document, element| document.text(element))
    }

    fn value(&mut self, id: &str) -> Data {
        self.with(id, |document, element| document.value(element))
    }

    fn set(&mut self, name: &str, value: impl Into<Data>) {
        self.ui.set_variable("m", name, value.into());
        self.update();
    }

    fn focused(&mut self) -> String {
        let document = self.document();
        document
            .focused()
            .and_then(|element| document.attribute(element, "id"))
            .map(|id| id.to_string())
            .unwrap_or_default()
    }

    fn point(&mut self, x: i32, y: i32) {
        self.ui.move_pointer(Some(Vec2::new(x as f32, y as f32)));
        self.update();
    }

    fn button(&mut self, is_down: bool) {
        self.ui.pointer_button(0, is_down);
        self.update();
    }

    fn click(&mut self, id: &str) {
        let [x, y, width, height] = self.rect(id);
        self.point(x + width / 2, y + height / 2);
        self.button(true);
        self.button(false);
        self.pass(1.0);
    }

    fn press(&mut self, keys: &[Key]) {
        keys.iter().for_each(|&key| self.press_with(key, Modifiers::default()));
    }

    fn press_with(&mut self, key: Key, modifiers: Modifiers) {
        self.ui.key_down(key, "", modifiers);
        self.update();
    }

    fn quads(&self, paint: Paint) -> Vec<Quad> {
        self.list.quads.iter().filter(|quad| quad.paint & 255 == paint as u32).copied().collect()
    }

    /// From the back.
    fn fills(&self) -> Vec<Color> {
        self.quads(Paint::Fill).iter().map(|quad| quad.color).collect()
    }

    fn notices(&mut self) -> Vec<Notice> {
        std::iter::from_fn(|| self.ui.next_notice()).collect()
    }

    /// As `event listener target key`.
    fn events(&mut self) -> Vec<String> {
        let line = |notice| match notice {
            Notice::Event { event, listener, target, key, .. } => {
                Some(format!("{event} {listener} {target} {key}").trim().to_owned())
            }
            _ => None,
        };
        self.notices().into_iter().filter_map(line).collect()
    }

    /// As `line: message`.
    fn problems(&mut self) -> Vec<String> {
        self.ui.take_problems().iter().map(|problem| format!("{}: {}", problem.place.line, problem.message)).collect()
    }
}

const RED: Color = Color([255, 0, 0, 255]);
const LIME: Color = Color([0, 255, 0, 255]);
const BLUE: Color = Color([0, 0, 255, 255]);
