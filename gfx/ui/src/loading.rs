//! A document's head: its title, style sheets, fonts and templates.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::css::sheet::Sheet;
use crate::limits::MAX_NESTING;
use crate::markup::{self, Markup, Tag, check_size, unescape};
use crate::shared::Shared;
use crate::{Fault, FontDescription, Name, Place, Problem, Resources};

const THEME_PATH: &str = "@sente/theme.rcss";

#[derive(Default)]
pub(crate) struct Head {
    pub title: String,
    pub sheets: Vec<Rc<Sheet>>,
    /// Each `<template>` tag, by its name.
    pub templates: FxHashMap<Name, Rc<Tag>>,
    linked: Vec<Name>,
}

pub(crate) struct Loader<'a> {
    pub shared: &'a Shared,
    pub resources: &'a mut dyn Resources,
}

impl Loader<'_> {
    /// Gives the head and the `<body>`.
    pub fn document(&mut self, path: &str) -> Result<(Head, Rc<Tag>), Problem> {
        let place = Place { file: path.into(), line: 0 };
        let file = self.markup(path, &place)?;
        let top = file.child("rml").map_or(&file, Rc::as_ref);
        let body = top.child("body").ok_or_else(|| place.problem(Fault::Syntax, "the document has no <body>"))?;
        let mut head = Head::default();
        self.read_head(top, &mut head, 0);
        Ok((head, body.clone()))
    }

    /// `from` is what asks for it.
    fn text(&mut self, path: &str, from: &Place) -> Result<(String, Place), Problem> {
        let text = if path == THEME_PATH { Ok(include_str!("theme.rcss").into()) } else { self.resources.text(path) };
        let (text, start) =
            (text.map_err(|cause| from.problem(Fault::File, cause))?, Place { file: path.into(), line: 1 });
        check_size(&text, &start).map(|()| (text, start))
    }

    fn markup(&mut self, path: &str, from: &Place) -> Result<Tag, Problem> {
        let (text, start) = self.text(path, from)?;
        markup::parse(&text, &start, &self.shared.problems)
    }

    fn read_head(&mut self, top: &Tag, head: &mut Head, depth: usize) {
        for tag in top.child("head").into_iter().flat_map(|tags| tags.tags()) {
            match (tag.name.as_str(), tag.children.first()) {
                ("title", _) if depth == 0 => head.title = unescape(tag.text().trim()).into(),
                ("style", Some(Markup::Text(text, place))) => self.add_sheet(text, place, head),
                ("link", _) => self.link(tag, head, depth).unwrap_or_else(|problem| self.shared.problems.add(problem)),
                ("script", _) => self.shared.problems.report(&tag.place, Fault::Unsupported, "<script> is not run"),
                _ => {}
            }
        }
    }

    fn link(&mut self, tag: &Tag, head: &mut Head, depth: usize) -> Result<(), Problem> {
        let Some(path) = tag.attribute("href").map(|href| tag.place.resolve(href)) else { return Ok(()) };
        let kind = tag.attribute("type").or(tag.attribute("rel")).map(|kind| kind.to_lowercase());
        match kind.as_deref() {
            Some("text/rcss" | "text/css" | "stylesheet") => {
                let (text, start) = self.text(&path, &tag.place)?;
                self.add_sheet(&text, &start, head);
            }
            Some("text/template") if depth == MAX_NESTING => {
                return Err(tag
                    .place
                    .problem(Fault::Limit, format!("templates link each other more than {MAX_NESTING} deep")));
            }
            Some("text/template") if !head.linked.contains(&path) => {
                head.linked.push(path.clone());
                let file = self.markup(&path, &tag.place)?;
                let template = file
                    .child("template")
                    .ok_or_else(|| tag.place.problem(Fault::Syntax, format!("{path} has no <template>")))?;
                // Its sheets come first, so that the document's own win.
                let own_sheets = std::mem::take(&mut head.sheets);
                self.read_head(template, head, depth + 1);
                head.sheets.extend(own_sheets);
                head.templates.insert(template.attribute("name").cloned().unwrap_or_default(), template.clone());
            }
            _ => {}
        }
        Ok(())
    }

    fn add_sheet(&mut self, text: &str, start: &Place, head: &mut Head) {
        let sheet = Sheet::parse(text, start, &self.shared.problems);
        for (face, path) in sheet.fonts.iter().flat_map(|face| face.paths.iter().map(move |path| (face, path))) {
            self.font(path, &face.description, &face.place).unwrap_or_else(|problem| self.shared.problems.add(problem));
        }
        head.sheets.push(Rc::new(sheet));
    }

    pub fn font(&mut self, path: &str, description: &FontDescription, from: &Place) -> Result<(), Problem> {
        let bytes = self.resources.bytes(path).map_err(|cause| from.problem(Fault::File, cause))?;
        let is_new = self.shared.fonts.borrow_mut().add(path, bytes.into(), description);
        let is_new = is_new.map_err(|cause| from.problem(Fault::Syntax, format!("cannot load {path}: {cause}")))?;
        self.shared.epoch.update(|epoch| epoch + u64::from(is_new));
        Ok(())
    }
}
