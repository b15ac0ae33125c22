//! Turns what script throws into diagnostics that point into the author's files, and back.

use sente_kernel::diagnostics::{Place, Severity};
use sente_kernel::{Code, Error, error};

use super::imports::BUILTIN_PREFIX;
use super::{Host, Stream};
use crate::bridge::{MAX_HEAP_BYTES, Result, Throw, Value, atom};

/// Promises that were rejected with no handler yet, with the reason and the stack at that moment.
#[derive(Default)]
pub(super) struct Rejections(Vec<(Value, Value, Option<String>)>);

const MAX_PENDING_REJECTIONS: usize = 10_000;

/// Fills in a JavaScript `Error`, so that a game can catch it and read its `code`.
pub(crate) fn describe_error(error: &Error, exception: Value) -> Result {
    exception.define(atom!("message"), Value::string(&error.message)?)?;
    exception.define(atom!("code"), Value::string(error.code.name())?)?;
    if let Some(place) = &error.place {
        exception.define(atom!("file"), Value::string(&place.file)?)?;
        exception.define(atom!("line"), place.line.into())?;
        exception.define(atom!("column"), place.column.into())?;
    }
    Ok(exception)
}

/// Reads `at name (file:line:column)` or `at file:line:column`.
fn parse_frame(line: &str) -> Option<Place> {
    let frame = line.trim().strip_prefix("at ")?;
    let located = frame.strip_suffix(')').and_then(|frame| frame.split_once(" (")).map_or(frame, |(_, place)| place);
    let (rest, column) = located.rsplit_once(':')?;
    let (file, line) = rest.rsplit_once(':')?;
    Some(Place { file: file.to_owned(), line: line.parse().ok()?, column: column.parse().ok()? })
}

fn is_in_source(stack: &str) -> bool {
    stack.lines().next().and_then(parse_frame).is_none_or(|place| is_authors(&place)) && !stack.contains("(native)")
}

/// Not a built-in script, and not text that was given to `eval` or `JSON.parse`.
fn is_authors(place: &Place) -> bool {
    !place.file.starts_with(BUILTIN_PREFIX) && place.file != "<input>"
}

/// Keeps the author's own frames, and takes the place from the innermost unless the error has one.
fn add_stack(error: &mut Error, stack: &str) {
    let frames: Vec<&str> = stack.lines().filter(|line| parse_frame(line).as_ref().is_some_and(is_authors)).collect();
    error.place = error.place.take().or_else(|| frames.first().and_then(|line| parse_frame(line)));
    if !frames.is_empty() {
        error.stack = Some(frames.join("\n"));
    }
}

impl Host {
    /// A field of something that was thrown, whose getters may throw too.
    fn field_of(&mut self, thrown: &Value, key: crate::bridge::Atom) -> Value {
        self.get(thrown, key).unwrap_or_else(|_| {
            self.take_exception();
            Value::UNDEFINED
        })
    }

    fn error_from(&mut self, thrown: &Value, default_code: Code) -> Error {
        let mut text = |key| self.field_of(thrown, key).as_text().map(|text| text.to_string());
        let [name, message, code, file, stack] =
            [atom!("name"), atom!("message"), atom!("code"), atom!("file"), atom!("stack")].map(&mut text);
        let code = code.as_deref().and_then(Code::from_name);
        let mut error = match (code, name.as_deref(), message) {
            _ if self.watchdog.has_fired() => {
                error!(Timeout, "script ran for {} s without returning; is this loop endless?", self.watchdog.limit_s())
            }
            (Some(code), _, Some(message)) => Error::new(code, message),
            // `JSON.parse` and `RegExp` throw these too, from a native frame.
            (_, Some("SyntaxError"), Some(message)) if is_in_source(stack.as_deref().unwrap_or_default()) => {
                Error::new(Code::Syntax, format!("SyntaxError: {message}"))
            }
            (_, Some("InternalError"), Some(message)) if message == "out of memory" => out_of_memory(),
            (_, Some("RangeError"), Some(message)) if message.starts_with("Maximum call stack") => {
                error!(Limit, "the call stack is too deep; is this recursion endless?")
            }
            (_, Some(name), Some(message)) => Error::new(default_code, format!("{name}: {message}")),
            // QuickJS throws null when there is no memory left for an error.
            _ if thrown.is_nullish() && self.context.heap_bytes() > MAX_HEAP_BYTES / 100 * 99 => out_of_memory(),
            _ => Error::new(default_code, self.inspect(thrown)),
        };
        if let (Some(file), Some(_)) = (file, code) {
            let [line, column] = [atom!("line"), atom!("column")].map(|key| self.field_of(thrown, key).as_f64());
            error = error.at(file, line.unwrap_or(0.0) as u32, column.unwrap_or(0.0) as u32);
        }
        add_stack(&mut error, &stack.unwrap_or_default());
        if error.code == Code::Timeout {
            self.point_at_loop(&mut error);
        }
        error
    }

    fn point_at_loop(&self, error: &mut Error) {
        let Some(reported) = error.place.clone() else { return };
        let Ok(source) = self.world.assets.files.read_text(&reported.file) else { return };
        let line = super::loops::line_of_loop(&source, reported.line);
        if line != reported.line {
            let place = Place { line, column: 0, ..reported.clone() };
            error.stack = error.stack.take().map(|stack| stack.replacen(&reported.to_string(), &place.to_string(), 1));
            error.place = Some(place);
        }
    }

    fn inspect(&mut self, value: &Value) -> String {
        match self.call_internal(atom!("inspect"), std::slice::from_ref(value)) {
            Ok(text) => text.as_text().map(|text| text.to_string()).unwrap_or_default(),
            Err(_) => {
                self.take_exception();
                super::describe(value)
            }
        }
    }

    pub(crate) fn explain(&mut self, throw: Throw) -> Error {
        match throw {
            Throw::Error(error) => error,
            Throw::Pending => {
                let thrown = self.take_exception();
                self.rejections.0.retain(|(_, reason, _)| !reason.is_same(&thrown));
                self.error_from(&thrown, Code::Exception)
            }
        }
    }

    /// Logs an error at the line of script that is running, and lets the script go on.
    pub(crate) fn report(&mut self, error: Error) {
        self.log_here(Severity::Error, error);
    }

    /// The same, for when the game gets a documented fallback.
    pub(crate) fn warn(&mut self, error: Error) {
        self.log_here(Severity::Warning, error);
    }

    #[cold]
    fn log_here(&mut self, severity: Severity, mut error: Error) {
        if let Some(stack) = self.stack() {
            add_stack(&mut error, &stack);
        }
        self.log(severity, error);
    }

    pub fn log(&mut self, severity: Severity, error: Error) {
        self.diagnostics.report(severity, error);
        self.diagnostics.show_new(|diagnostic| (self.launch.print)(Stream::Err, &diagnostic.to_string()));
    }

    pub(crate) fn track_rejection(&mut self, promise: &Value, reason: &Value, is_handled: bool) {
        if is_handled {
            if let Some(index) = self.rejections.0.iter().rposition(|(pending, ..)| pending.is_same(promise)) {
                self.rejections.0.remove(index);
            }
        } else if self.rejections.0.len() < MAX_PENDING_REJECTIONS {
            let stack = (!reason.is_error()).then(|| self.stack()).flatten().map(|stack| stack.to_string());
            self.rejections.0.push((promise.clone(), reason.clone(), stack));
        }
    }

    /// Call when the promise jobs have run out: a rejection that nothing has handled by then is an error.
    #[inline]
    pub(super) fn report_rejections(&mut self) {
        if self.rejections.0.is_empty() {
            return;
        }
        for (_, reason, stack) in std::mem::take(&mut self.rejections.0) {
            let mut error = self.error_from(&reason, Code::Rejection);
            add_stack(&mut error, &stack.unwrap_or_default());
            if error.code == Code::Rejection {
                error.message = format!("a promise was rejected and nothing handled it: {}", error.message);
            }
            self.log(Severity::Error, error);
        }
    }

    /// Where a function is written.
    pub(super) fn place_of(&mut self, function: &Value) -> Option<Place> {
        let file = self.field_of(function, atom!("fileName")).as_text()?.to_string();
        let line = self.field_of(function, atom!("lineNumber")).as_f64()? as u32;
        Some(Place { file, line, column: 0 }).filter(is_authors)
    }
}

fn out_of_memory() -> Error {
    error!(Limit, "script has used up its {} MB of memory", MAX_HEAP_BYTES >> 20)
}
