//! The protocol's two streams: one JSON object a line on standard input, and on standard output.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{Receiver, sync_channel};

use sente_kernel::{Result, error};
use serde_json::{Map, Value as Json};

const MAX_LINE_BYTES: u64 = 16 << 20;

pub type Request = Map<String, Json>;

/// None at the end of the input. Blank lines are skipped.
fn read_request(input: &mut impl BufRead) -> Option<Result<Request>> {
    let mut line = Vec::new();
    while line.trim_ascii().is_empty() {
        line.clear();
        input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok().filter(|&n_bytes| n_bytes > 0)?;
    }
    if line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
        return Some(Err(error!(Limit, "a line holds at most {} MiB", MAX_LINE_BYTES >> 20)));
    }
    // PowerShell starts what it pipes with a byte order mark.
    let json = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
    Some(serde_json::from_slice(json).map_err(|cause| error!(Syntax, "a request is one JSON object: {cause}")))
}

/// Reads on a thread of its own, so that a window stays alive between requests.
pub fn listen() -> Result<Receiver<Result<Request>>> {
    let (sender, receiver) = sync_channel(1);
    let relay = move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| read_request(&mut input)).try_for_each(|request| sender.send(request)).ok();
    };
    let thread = std::thread::Builder::new().name("agent".into()).spawn(relay);
    thread.map(|_| receiver).map_err(|cause| error!(System, "cannot start a thread: {cause}"))
}

/// Gives whether anybody still listens.
pub fn send(message: &Json) -> bool {
    let mut output = io::stdout().lock();
    output.write_all(format!("{message}\n").as_bytes()).and_then(|()| output.flush()).is_ok()
}
