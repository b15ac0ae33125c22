//! Errors with a code and a place, and the rate-limited log that gathers them.

use std::fmt;

use rustc_hash::FxHashMap;
use serde::Serialize;

pub type Result<T, E = Error> = std::result::Result<T, E>;

macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        /// `docs/errors.md` explains each. Tests match the code, so the wording can improve.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
        pub enum Code {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Code::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    Syntax = "E_SYNTAX",
    Exception = "E_EXCEPTION",
    Rejection = "E_REJECTION",
    Import = "E_IMPORT",
    Timeout = "E_TIMEOUT",
    Limit = "E_LIMIT",
    BadArgument = "E_BAD_ARGUMENT",
    BadNumber = "E_BAD_NUMBER",
    BadSelector = "E_BAD_SELECTOR",
    BadShape = "E_BAD_SHAPE",
    StaleNode = "E_STALE_NODE",
    MissingTarget = "E_MISSING_TARGET",
    ClosedScope = "E_CLOSED_SCOPE",
    Expired = "E_EXPIRED",
    Cycle = "E_CYCLE",
    UnknownName = "E_UNKNOWN_NAME",
    Unsupported = "E_UNSUPPORTED",
    BadPath = "E_BAD_PATH",
    MissingAsset = "E_MISSING_ASSET",
    BadAsset = "E_BAD_ASSET",
    Test = "E_TEST",
    Gpu = "E_GPU",
    System = "E_SYSTEM",
}

impl Code {
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.name() == name)
    }
}

/// A place in one of the author's files. Line and column count from 1, and are 0 where unknown.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        [self.line, self.column].iter().take_while(|&&number| number > 0).try_for_each(|number| write!(f, ":{number}"))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Details {
    pub code: Code,
    pub message: String,
    #[serde(flatten)]
    pub place: Option<Place>,
    pub stack: Option<String>,
}

/// Boxed, so that a `Result` on a hot path is no wider than its value.
#[derive(Clone, Debug, Serialize)]
pub struct Error(Box<Details>);

impl Error {
    #[cold]
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self(Box::new(Details { code, message: message.into(), place: None, stack: None }))
    }

    pub fn at(mut self, file: impl Into<String>, line: u32, column: u32) -> Self {
        self.0.place = Some(Place { file: file.into(), line, column });
        self
    }
}

impl std::ops::Deref for Error {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::ops::DerefMut for Error {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        write!(f, "{}: {}", self.code.name(), self.message)?;
        self.stack.iter().flat_map(|stack| stack.lines()).try_for_each(|line| write!(f, "\n    {}", line.trim()))
    }
}

impl std::error::Error for Error {}

/// Makes an [`Error`]: `error!(BadArgument, "{name} is not a shape")`.
#[macro_export]
macro_rules! error {
    ($code:ident, $($message:tt)+) => { $crate::Error::new($crate::Code::$code, format!($($message)+)) };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The game got the documented fallback.
    Warning,
    /// Fails a headless run.
    Error,
}

#[derive(Clone, Debug, Serialize)]
pub struct Diagnostic {
    pub severity: Severity,
    #[serde(flatten)]
    pub error: Error,
    /// How often it happened.
    pub count: u64,
    #[serde(skip)]
    n_shown: u64,
}

const MAX_ENTRIES: usize = 1000;
/// A message that changes every frame must not flood the log from one line of script.
const MAX_MESSAGES_PER_PLACE: usize = 8;

/// A repeated diagnostic is shown the 1st, 10th, 100th… time, with its count.
#[derive(Default)]
pub struct Diagnostics {
    entries: Vec<Diagnostic>,
    by_place: FxHashMap<(Code, Option<Place>), Vec<usize>>,
    n_errors: u64,
    n_dropped: u64,
    unshown: Vec<usize>,
}

impl Diagnostics {
    pub fn report(&mut self, severity: Severity, error: Error) {
        self.n_errors += u64::from(severity == Severity::Error);
        let key = (error.code, error.place.clone());
        let here = self.by_place.get(&key).map_or(&[][..], Vec::as_slice);
        if let Some(&index) = here.iter().find(|&&index| self.entries[index].error.message == error.message) {
            let entry = &mut self.entries[index];
            entry.count += 1;
            if entry.count == entry.n_shown * 10 {
                self.unshown.push(index);
            }
        } else if here.len() == MAX_MESSAGES_PER_PLACE || self.entries.len() == MAX_ENTRIES {
            self.n_dropped += 1;
        } else {
            self.by_place.entry(key).or_default().push(self.entries.len());
            self.unshown.push(self.entries.len());
            self.entries.push(Diagnostic { severity, error, count: 1, n_shown: 0 });
        }
    }

    /// Passes on the lines that are due since the last call.
    pub fn show_new(&mut self, mut show: impl FnMut(&Diagnostic)) {
        for index in self.unshown.drain(..) {
            let entry = &mut self.entries[index];
            if entry.n_shown < entry.count {
                entry.n_shown = entry.count;
                show(entry);
            }
        }
    }

    pub fn entries(&self) -> &[Diagnostic] {
        &self.entries
    }

    pub fn n_errors(&self) -> u64 {
        self.n_errors
    }

    /// Diagnostics that no entry holds, because their place or the log was full.
    pub fn n_dropped(&self) -> u64 {
        self.n_dropped
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        match self.count {
            1 => write!(f, "{severity}: {}", self.error),
            count => write!(f, "{severity} ({count} times): {}", self.error),
        }
    }
}
