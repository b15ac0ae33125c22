//! RML as it is written: like XML, but with bare attributes, stray `&` and `<`, and tags that are never closed.

use std::borrow::Cow;
use std::rc::Rc;

use crate::limits::{MAX_DEPTH, MAX_SOURCE_BYTES};
use crate::problems::Problems;
use crate::{Fault, Name, Place, Problem};

/// These need no closing tag.
const VOID_TAGS: [&str; 7] = ["br", "col", "hr", "img", "input", "link", "meta"];
const ENTITIES: [(&str, char); 14] = [
    ("lt", '<'),
    ("gt", '>'),
    ("amp", '&'),
    ("quot", '"'),
    ("apos", '\''),
    ("nbsp", '\u{a0}'),
    ("copy", '©'),
    ("laquo", '«'),
    ("raquo", '»'),
    ("middot", '·'),
    ("times", '×'),
    ("ndash", '–'),
    ("mdash", '—'),
    ("hellip", '…'),
];

pub(crate) enum Markup {
    Tag(Rc<Tag>),
    /// With its entities as written.
    Text(String, Place),
}

#[derive(Default)]
pub(crate) struct Tag {
    pub name: Name,
    pub attributes: Vec<(Name, Name)>,
    pub children: Vec<Markup>,
    pub place: Place,
}

impl Tag {
    pub fn attribute(&self, name: &str) -> Option<&Name> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    pub fn tags(&self) -> impl Iterator<Item = &Rc<Tag>> {
        self.children.iter().filter_map(|child| if let Markup::Tag(tag) = child { Some(tag) } else { None })
    }

    pub fn child(&self, name: &str) -> Option<&Rc<Tag>> {
        self.tags().find(|tag| tag.name == name)
    }

    pub fn text(&self) -> &str {
        if let Some(Markup::Text(text, _)) = self.children.first() { text } else { "" }
    }
}

pub(crate) fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n' | '\r')
}

pub(crate) fn unescape(text: &str) -> Cow<'_, str> {
    let Some((start, rest)) = text.split_once('&') else { return text.into() };
    let decode = |name: &str| match name.strip_prefix('#') {
        Some(number) => match number.strip_prefix(['x', 'X']) {
            Some(digits) => char::from_u32(u32::from_str_radix(digits, 16).ok()?),
            None => char::from_u32(number.parse().ok()?),
        },
        None => ENTITIES.iter().find(|entity| entity.0 == name).map(|entity| entity.1),
    };
    let mut plain = start.to_owned();
    for piece in rest.split('&') {
        let entity = piece.split_once(';').and_then(|(name, after)| Some((decode(name)?, after)));
        let (character, after) = entity.unwrap_or(('&', piece));
        plain.push(character);
        plain.push_str(after);
    }
    plain.into()
}

/// Markup that shows as `text`, and binds nothing.
pub fn escape(text: &str) -> String {
    let replacements = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("{", "&#123;")];
    replacements.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to))
}

pub(crate) fn check_size(source: &str, place: &Place) -> Result<(), Problem> {
    if source.len() > MAX_SOURCE_BYTES {
        return Err(place.problem(Fault::Limit, format!("the text is over {} MiB", MAX_SOURCE_BYTES >> 20)));
    }
    Ok(())
}

/// Gives a nameless tag that holds all of `source`, which starts at `place`.
pub(crate) fn parse(source: &str, place: &Place, problems: &Problems) -> Result<Tag, Problem> {
    check_size(source, place)?;
    let source = source.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mut reader = Reader { rest: &source, place: place.clone(), open: vec![Tag::default()], problems };
    while !reader.rest.is_empty() {
        reader.read_one();
        if reader.open.len() > MAX_DEPTH {
            return Err(reader.place.problem(Fault::Limit, format!("elements nest more than {MAX_DEPTH} deep")));
        }
    }
    reader.close_down_to(1);
    Ok(reader.open.remove(0))
}

struct Reader<'a> {
    rest: &'a str,
    place: Place,
    /// The nameless tag is first.
    open: Vec<Tag>,
    problems: &'a Problems,
}

fn starts_markup(text: &str) -> bool {
    let is_start = |character: char| character.is_alphabetic() || matches!(character, '/' | '!' | '?' | '_');
    text.strip_prefix('<').is_some_and(|rest| rest.starts_with(is_start))
}

impl<'a> Reader<'a> {
    fn take(&mut self, n_bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(n_bytes);
        self.place.line += taken.bytes().filter(|&byte| byte == b'\n').count() as u32;
        taken
    }

    fn take_while(&mut self, goes_on: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|character| !goes_on(character)).unwrap_or(self.rest.len()))
    }

    fn eat(&mut self, start: &str) -> bool {
        let is_there = self.rest.starts_with(start);
        self.take(if is_there { start.len() } else { 0 });
        is_there
    }

    /// Passes `end`, and gives what came before it.
    fn take_until(&mut self, end: &str) -> &'a str {
        let found = self.rest.find(end);
        if found.is_none() {
            self.problems.report(
                &self.place,
                Fault::Syntax,
                format!("the text ends before the {end} that closes this"),
            );
        }
        let taken = self.take(found.unwrap_or(self.rest.len()));
        self.eat(end);
        taken
    }

    fn add(&mut self, child: Markup) {
        self.open.last_mut().expect("the nameless tag stays open").children.push(child);
    }

    fn read_one(&mut self) {
        let place = self.place.clone();
        if !starts_markup(self.rest) {
            let text = self.take(self.text_bytes());
            // As in RmlUi, even between inline elements.
            if !text.chars().all(is_space) {
                self.add(Markup::Text(text.into(), place));
            }
        } else if self.eat("<!--") {
            self.take_until("-->");
        } else if self.eat("<![CDATA[") {
            let text = escape(self.take_until("]]>"));
            self.add(Markup::Text(text, place));
        } else if self.eat("<!") || self.eat("<?") {
            self.take_until(">");
        } else if self.eat("</") {
            let name = self.take_until(">").trim().to_lowercase();
            match self.open.iter().rposition(|tag| tag.name == name).filter(|&depth| depth > 0) {
                Some(depth) => {
                    self.close_down_to(depth + 1);
                    self.close();
                }
                None => self.problems.report(&place, Fault::Syntax, format!("</{name}> closes nothing")),
            }
        } else {
            self.read_tag();
        }
    }

    /// A `<` between `{{` and `}}` is an operator.
    fn text_bytes(&self) -> usize {
        let mut is_in_braces = false;
        for (index, character) in self.rest.char_indices() {
            let rest = &self.rest[index..];
            match character {
                '{' if rest.starts_with("{{") => is_in_braces = true,
                '}' if rest.starts_with("}}") => is_in_braces = false,
                '<' if starts_markup(rest) && (!is_in_braces || rest.starts_with("</")) => return index,
                _ => {}
            }
        }
        self.rest.len()
    }

    fn read_name(&mut self) -> Name {
        self.take_while(|character| !is_space(character) && !matches!(character, '=' | '/' | '>')).into()
    }

    fn read_tag(&mut self) {
        let place = self.place.clone();
        self.eat("<");
        let mut tag = Tag { name: self.read_name().to_lowercase().into(), place, ..Tag::default() };
        let is_closed = loop {
            self.take_while(is_space);
            if self.eat("/>") || self.rest.is_empty() {
                break true;
            } else if self.eat(">") {
                break VOID_TAGS.contains(&tag.name.as_str()) && !self.is_closed_later(&tag.name);
            } else if !self.eat("/") {
                tag.attributes.push((self.read_name(), self.read_value()));
            }
        };
        let is_raw = !is_closed && matches!(tag.name.as_str(), "style" | "script");
        if is_raw {
            let place = self.place.clone();
            tag.children.push(Markup::Text(self.take_until(&format!("</{}", tag.name)).into(), place));
            self.take_while(is_space);
            self.eat(">");
        }
        self.open.push(tag);
        if is_closed || is_raw {
            self.close();
        }
    }

    fn read_value(&mut self) -> Name {
        self.take_while(is_space);
        if !self.eat("=") {
            return Name::default();
        }
        self.take_while(is_space);
        let value = match ["\"", "'"].into_iter().find(|quote| self.eat(quote)) {
            Some(quote) => self.take_until(quote),
            None => {
                let end = self.rest.find(|next| is_space(next) || next == '>').unwrap_or(self.rest.len());
                self.take(end - usize::from(self.rest[..end].ends_with('/')))
            }
        };
        unescape(value).into()
    }

    /// Whether the next tag of this name is a closing one.
    fn is_closed_later(&self, name: &str) -> bool {
        let mut tags = self.rest.split('<').skip(1);
        let is_named =
            |tag: &&str| tag.trim_start_matches('/').split(|next: char| !next.is_alphanumeric()).next() == Some(name);
        tags.find(is_named).is_some_and(|tag| tag.starts_with('/'))
    }

    fn close(&mut self) {
        let tag = self.open.pop().expect("a tag is open");
        self.add(Markup::Tag(Rc::new(tag)));
    }

    fn close_down_to(&mut self, n_open: usize) {
        while let [.., tag] = &self.open[n_open..] {
            self.problems.report(&tag.place, Fault::Syntax, format!("<{}> is never closed", tag.name));
            self.close();
        }
    }
}
