//! The calls on one element of a document. Each takes the document and the element's id first.

use sente_kernel::{Aabb, Vec2, error};
use sente_ui::{Color, Data, Document, ElementId, Rect, Shape, Viewport};

use super::data::to_value;
use super::to_error;
use crate::bridge::{Atom, Call, Result, Value, atom};
use crate::host::{Api, Host, coordinate, coordinate_or, text};

const MAX_SHAPES: usize = 20_000;

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.internal(&[
        ("uiText", set_text),
        ("uiHtml", set_markup),
        ("uiClass", set_class),
        ("uiStyle", set_style),
        ("uiAttr", attribute),
        ("uiSetValue", set_value),
        ("uiScroll", scroll),
        ("uiDraw", draw),
        ("uiFocus", focus),
        ("uiListen", listen),
        ("uiRect", rect),
        ("uiClick", click),
        ("uiValue", |host, call| read(host, call, |document, id| to_value(&document.value(id)))),
        ("uiContent", |host, call| read(host, call, |document, id| Value::string(&document.markup(id)))),
        ("uiPlainText", |host, call| read(host, call, |document, id| Value::string(&document.text(id)))),
        ("uiDisplay", |host, call| write(host, call, |document, id| document.set_displayed(id, call[2].is_truthy()))),
        ("uiReveal", |host, call| write(host, call, Document::scroll_into_view)),
        ("uiTitle", |host, call| Value::string(host.document(call)?.title())),
        ("uiIds", |host, call| Value::array(host.fresh_document(call)?.ids().map(Value::string))),
        ("uiFocused", focused),
    ])
}

impl Host {
    fn document(&mut self, call: &Call) -> Result<&mut Document> {
        let id = self.document_id(&call[0])?;
        Ok(self.ui().document(id).expect("a handle stands for an open document"))
    }

    /// With its bindings and layout up to date, so that script reads its own writes.
    fn fresh_document(&mut self, call: &Call) -> Result<&mut Document> {
        let id = self.document_id(&call[0])?;
        self.fit_ui();
        self.with_ui(|ui, files| ui.document(id).map(|document| document.refresh(files)));
        self.document(call)
    }
}

/// An id that the document lacks is a warning, and gives null.
fn with_element(host: &mut Host, call: &Call, work: impl FnOnce(&mut Document, ElementId) -> Result) -> Result {
    let name = text(&call[1], "the element's id")?;
    let document = host.document(call)?;
    if let Some(id) = document.find(&name) {
        return work(document, id);
    }
    // A binding may be about to make it.
    let document = host.fresh_document(call)?;
    if let Some(id) = document.find(&name) {
        return work(document, id);
    }
    let warning = error!(MissingTarget, "{} has no element with the id '{}'", document.path(), &*name);
    host.warn(warning);
    Ok(Value::NULL)
}

fn write(host: &mut Host, call: &Call, work: impl FnOnce(&mut Document, ElementId)) -> Result {
    with_element(host, call, |document, id| {
        work(document, id);
        Ok(Value::UNDEFINED)
    })
}

fn read(host: &mut Host, call: &Call, work: impl FnOnce(&mut Document, ElementId) -> Result) -> Result {
    host.fresh_document(call)?;
    with_element(host, call, work)
}

fn set_text(host: &mut Host, call: &Call) -> Result {
    let text = host.stringify(&call[2])?;
    write(host, call, |document, id| document.set_text(id, &text))
}

fn set_markup(host: &mut Host, call: &Call) -> Result {
    let markup = host.stringify(&call[2])?;
    with_element(host, call, |document, id| {
        Ok(document.set_markup(id, &markup).map(|()| Value::UNDEFINED).map_err(to_error)?)
    })
}

fn set_class(host: &mut Host, call: &Call) -> Result {
    let classes = text(&call[2], "the class")?;
    write(host, call, |document, id| {
        classes.split_whitespace().for_each(|class| document.set_class(id, class, call[3].is_truthy()))
    })
}

fn set_style(host: &mut Host, call: &Call) -> Result {
    let (name, value, mut result) = (text(&call[2], "the property")?, host.stringify(&call[3])?, Ok(()));
    write(host, call, |document, id| result = document.set_style(id, &name, &value))?;
    result.unwrap_or_else(|problem| host.warn(to_error(sente_ui::Problem { place: Default::default(), ..problem })));
    Ok(Value::UNDEFINED)
}

/// Reads with no value, and removes with null.
fn attribute(host: &mut Host, call: &Call) -> Result {
    let name = text(&call[2], "the attribute")?;
    if call[3].is_undefined() {
        return read(host, call, |document, id| {
            document.attribute(id, &name).map_or(Ok(Value::NULL), |value| Value::string(value))
        });
    }
    let value = if call[3].is_nullish() { None } else { Some((*host.stringify(&call[3])?).into()) };
    write(host, call, |document, id| document.set_attribute(id, &name, value))
}

fn set_value(host: &mut Host, call: &Call) -> Result {
    let value: Data = host.data_from(&call[2])?;
    write(host, call, |document, id| document.set_value(id, &value))
}

/// In pixels of the screen.
pub(super) fn on_screen(rect: Rect, viewport: &Viewport) -> Result {
    Value::rect(Aabb::spanning(rect.min / viewport.pixel_ratio, rect.max / viewport.pixel_ratio))
}

fn rect(host: &mut Host, call: &Call) -> Result {
    host.fit_ui();
    let document = host.document_id(&call[0])?;
    let (is_shown, viewport) = (host.ui().is_shown(document), host.ui().viewport());
    read(host, call, |document, id| {
        document.rect(id).filter(|_| is_shown).map_or(Ok(Value::NULL), |rect| on_screen(rect, &viewport))
    })
}

fn click(host: &mut Host, call: &Call) -> Result {
    host.fresh_document(call)?;
    write(host, call, Document::click)?;
    host.deliver_notices().map(|()| Value::UNDEFINED)
}

/// Scrolls to the `x` and `y` that follow, where they are given, and gives how far it is scrolled.
fn scroll(host: &mut Host, call: &Call) -> Result {
    let ratio = host.ui().viewport().pixel_ratio;
    read(host, call, |document, id| {
        let now = document.scroll(id).0 / ratio;
        let to = Vec2::new(coordinate_or(&call[2], "x", now.x)?, coordinate_or(&call[3], "y", now.y)?);
        document.scroll_by(id, (to - now) * ratio);
        let (now, range) = document.scroll(id);
        let fields = [
            (atom!("x"), now.x),
            (atom!("y"), now.y),
            (atom!("maxX"), range.x.round()),
            (atom!("maxY"), range.y.round()),
        ];
        Value::object(fields.map(|(name, length)| (name, (length / ratio).into())))
    })
}

fn focus(host: &mut Host, call: &Call) -> Result {
    let (document, mut element) = (host.document_id(&call[0])?, None);
    if !call[1].is_nullish() {
        write(host, call, |_, id| element = Some(id))?;
    }
    host.ui().focus(document, element);
    host.follow_ui();
    Ok(Value::UNDEFINED)
}

fn focused(host: &mut Host, call: &Call) -> Result {
    let document = host.fresh_document(call)?;
    let name =
        |id| ["id", "data-key"].iter().find_map(|name| document.attribute(id, name)).map_or("", |name| name.as_str());
    document.focused().map(name).map_or(Ok(Value::NULL), Value::string)
}

/// Gives whether there is such an event.
fn listen(host: &mut Host, call: &Call) -> Result {
    let (id, event) = (text(&call[1], "the element's id")?, text(&call[2], "the event")?);
    Ok(host.document(call)?.listen(&id, &event, call[3].is_truthy()).into())
}

fn draw(host: &mut Host, call: &Call) -> Result {
    if host.len_of(&call[2])? > MAX_SHAPES {
        return Err(error!(Limit, "an element takes up to {MAX_SHAPES} shapes").into());
    }
    let shapes = host.items(&call[2])?.iter().map(|shape| read_shape(host, shape)).collect::<Result<Vec<_>>>()?;
    write(host, call, |document, id| document.draw(id, &shapes))
}

fn read_shape(host: &mut Host, shape: &Value) -> Result<Shape> {
    let (color, source) = (host.get(shape, atom!("color"))?, host.get(shape, atom!("src"))?);
    let color = if color.is_undefined() {
        Color::WHITE
    } else {
        Color(host.color(&color)?.to_unit().map(|channel| (channel * 255.0).round() as u8))
    };
    let mut optional = |name: Atom| {
        let value = host.get(shape, name)?;
        if value.is_undefined() { Ok(None) } else { coordinate(&value, "a shape's measure").map(Some) }
    };
    let corner = Vec2::new(optional(atom!("x"))?.unwrap_or(0.0), optional(atom!("y"))?.unwrap_or(0.0));
    let radius = optional(atom!("r"))?.unwrap_or(0.0);
    if let Some(to) = optional(atom!("x2"))?.zip(optional(atom!("y2"))?) {
        return Ok(Shape::Line { from: corner, to: to.into(), width: optional(atom!("width"))?.unwrap_or(1.0), color });
    }
    let around = Rect { min: corner - radius, max: corner + radius };
    let rect = optional(atom!("w"))?.zip(optional(atom!("h"))?).map_or(around, |size| Rect::new(corner, size.into()));
    if source.is_undefined() {
        return Ok(Shape::Box { rect, radius, color });
    }
    Ok(Shape::Picture { rect, path: host.world.assets.files.resolve("", &text(&source, "src")?)?.into(), color })
}
