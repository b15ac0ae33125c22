//! SGF's syntax. Knows nothing of what a property means.

use std::borrow::Cow;

use crate::error::error;
use crate::property::value_len;
use crate::{Error, Result};

pub(super) enum Token<'a> {
    Open,
    Close,
    Node,
    /// `values` runs from the first `[` to the last `]`.
    Property {
        name: Cow<'a, str>,
        values: &'a str,
    },
}

pub(super) struct Tokens<'a> {
    text: &'a str,
    at: usize,
    /// Where the last token began.
    pub start: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, start: 0 }
    }

    /// Places an error at the last token.
    pub fn blame(&self, error: Error) -> Error {
        error.at(self.text, self.start)
    }

    /// Goes past the `(` of the next game, if there is one. Mail headers and other text around games are skipped, but
    /// moves there mean that a stray `)` cut a game short.
    pub fn enter_game(&mut self) -> Result<bool> {
        while let Some(found) = memchr::memchr2(b'(', b';', &self.text.as_bytes()[self.at..]) {
            self.start = self.at + found;
            self.at = self.start + 1;
            let rest = self.text[self.at..].trim_start().as_bytes();
            let name_len = rest.iter().take_while(|byte| byte.is_ascii_uppercase()).count();
            let is_property = name_len > 0 && rest[name_len..].trim_ascii_start().starts_with(b"[");
            if self.text.as_bytes()[self.start] == b'(' && (is_property || rest.starts_with(b";")) {
                return Ok(true);
            } else if is_property {
                return Err(self.blame(error!(Syntax, "this node is outside any game; a ( is missing or a ) is extra")));
            }
        }
        Ok(false)
    }

    #[inline]
    pub fn next(&mut self) -> Result<Token<'a>> {
        let byte = self.skip_space();
        self.start = self.at;
        let token = match byte {
            Some(b';') => Token::Node,
            Some(b'(') => Token::Open,
            Some(b')') => Token::Close,
            Some(byte) if byte.is_ascii_alphabetic() => return self.property(),
            _ => return Err(self.unexpected()),
        };
        self.at += 1;
        Ok(token)
    }

    #[inline]
    fn property(&mut self) -> Result<Token<'a>> {
        let bytes = self.text.as_bytes();
        let mut is_plain = true;
        while let Some(letter) = bytes.get(self.at).filter(|byte| byte.is_ascii_alphanumeric()) {
            is_plain &= !letter.is_ascii_lowercase();
            self.at += 1;
        }
        let written = &self.text[self.start..self.at];
        // Before FF[4], lower-case letters were decoration: `PlayerBlack` is `PB`.
        let name: Cow<str> =
            if is_plain { written.into() } else { written.replace(|c: char| c.is_ascii_lowercase(), "").into() };
        if self.skip_space() != Some(b'[') {
            return Err(self.blame(error!(Syntax, "{written:.20} has no [value]; a ] inside text is written \\]")));
        } else if !name.starts_with(|c: char| c.is_ascii_uppercase()) {
            return Err(self.blame(error!(Syntax, "the property name {written:.20} must be in capitals")));
        }
        let first = self.at;
        loop {
            let Some(len) = value_len(&bytes[self.at + 1..]) else {
                return Err(error!(Syntax, "the file ends inside this value of {name:.20}").at(self.text, self.at));
            };
            self.at += len + 2;
            let end = self.at;
            if self.skip_space() != Some(b'[') {
                return Ok(Token::Property { name, values: &self.text[first..end] });
            }
        }
    }

    /// Gives the byte that it stops at.
    #[inline]
    fn skip_space(&mut self) -> Option<u8> {
        loop {
            let byte = *self.text.as_bytes().get(self.at)?;
            if byte.is_ascii_graphic() {
                return Some(byte);
            }
            match self.text[self.at..].chars().next() {
                Some(space) if space.is_whitespace() => self.at += space.len_utf8(),
                _ => return Some(byte),
            }
        }
    }

    #[cold]
    fn unexpected(&self) -> Error {
        self.blame(match self.text[self.at..].chars().next() {
            Some(found) => error!(Syntax, "unexpected {found:?}; a ] inside text is written \\]"),
            None => error!(Syntax, "the file ends before the game's closing )"),
        })
    }
}
