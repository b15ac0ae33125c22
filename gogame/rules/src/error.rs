//! Errors with a code and, for SGF, a place.

use std::fmt;

use crate::MoveError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// `docs/go-rules.md` explains each. Tests match the code, so the wording can improve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    IllegalMove(MoveError),
    BadSize,
    BadSetup,
    BadValue,
    NodeNotFound,
    Syntax,
    Encoding,
    NotGo,
    Limit,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Self::IllegalMove(_) => "E_ILLEGAL_MOVE",
            Self::BadSize => "E_BAD_SIZE",
            Self::BadSetup => "E_BAD_SETUP",
            Self::BadValue => "E_BAD_VALUE",
            Self::NodeNotFound => "E_NODE_NOT_FOUND",
            Self::Syntax => "E_SYNTAX",
            Self::Encoding => "E_ENCODING",
            Self::NotGo => "E_NOT_GO",
            Self::Limit => "E_LIMIT",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// In bytes from 0, in the text as UTF-8.
    pub offset: usize,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub code: Code,
    pub message: String,
    pub place: Option<Place>,
}

/// Boxed, so that a `Result` on a hot path is no wider than its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

impl Error {
    #[cold]
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self(Box::new(Details { code, message: message.into(), place: None }))
    }

    /// Places the error at a byte of `text`.
    #[cold]
    pub fn at(mut self, text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line = 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let column = 1 + before.chars().rev().take_while(|c| !matches!(c, '\n' | '\r' | '\u{feff}')).count();
        self.0.place = Some(Place { offset, line, column });
        self
    }
}

impl std::ops::Deref for Error {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl From<MoveError> for Error {
    fn from(reason: MoveError) -> Self {
        Self::new(Code::IllegalMove(reason), reason.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code.name(), self.message)?;
        self.place.map_or(Ok(()), |at| write!(f, " (line {}, column {}, offset {})", at.line, at.column, at.offset))
    }
}

impl std::error::Error for Error {}

/// Makes an [`Error`]: `error!(BadSize, "{size} is too large")`.
macro_rules! error {
    ($code:ident, $($message:tt)+) => { $crate::Error::new($crate::Code::$code, format!($($message)+)) };
}
pub(crate) use error;
