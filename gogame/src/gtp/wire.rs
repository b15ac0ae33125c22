//! Commands in and responses out. A thread reads ahead, so that a search can see that a command is waiting.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

/// The rest of a longer line is skipped, and the command refused.
const MAX_LINE_BYTES: u64 = 1 << 16;

pub struct Command {
    id: String,
    pub name: String,
    pub words: Vec<String>,
    pub is_cut_short: bool,
    /// A blank line gets no response, but does interrupt analysis.
    is_blank: bool,
}

impl Command {
    fn parse(line: &[u8]) -> Self {
        let text = String::from_utf8_lossy(line).replace(|c: char| c.is_control() && c != '\t', "");
        let mut words = text.split('#').next().unwrap_or_default().split_whitespace().map(String::from).peekable();
        let is_blank = words.peek().is_none();
        let id = words.next_if(|word| word.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or_default();
        Self { id, name: words.next().unwrap_or_default(), words: words.collect(), is_cut_short: false, is_blank }
    }

    /// The argument at `index`, as `read` understands it.
    pub fn word<T>(&self, index: usize, read: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        self.words.get(index).and_then(|word| read(word)).context("syntax error")
    }

    pub fn parsed<T: std::str::FromStr>(&self, index: usize) -> Result<T> {
        self.word(index, |word| word.parse().ok())
    }
}

pub struct Wire {
    commands: Receiver<Command>,
    waiting: Option<Command>,
    id: String,
    is_streaming: bool,
}

impl Wire {
    pub fn open(input: impl Read + Send + 'static) -> Self {
        let (sender, commands) = sync_channel(64);
        thread::spawn(move || -> io::Result<()> {
            let (mut input, mut line) = (BufReader::new(input), Vec::new());
            while input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
                let is_cut_short = line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n");
                if is_cut_short {
                    input.skip_until(b'\n')?;
                }
                if sender.send(Command { is_cut_short, ..Command::parse(&line) }).is_err() {
                    break;
                }
                line.clear();
            }
            Ok(())
        });
        Self { commands, waiting: None, id: String::new(), is_streaming: false }
    }

    /// `None` at the end of the input.
    pub fn next_command(&mut self) -> Option<Command> {
        let command = self.waiting.take().into_iter().chain(&self.commands).find(|command| !command.is_blank)?;
        self.id.clone_from(&command.id);
        Some(command)
    }

    /// Whether a line has come or the input has ended, waiting up to `patience` for either.
    pub fn is_interrupted(&mut self, patience: Duration) -> bool {
        self.waiting.is_some()
            || self.commands.recv_timeout(patience).map(|command| self.waiting = Some(command))
                != Err(RecvTimeoutError::Timeout)
    }

    /// Starts a response whose lines follow one by one.
    pub fn start_stream(&mut self) -> io::Result<()> {
        self.is_streaming = true;
        self.stream(&format!("={}", self.id))
    }

    pub fn stream(&self, line: &str) -> io::Result<()> {
        let mut out = io::stdout().lock();
        out.write_all(format!("{line}\n").as_bytes())?;
        out.flush()
    }

    pub fn respond(&mut self, outcome: Result<String>) -> Result<()> {
        let text = match (std::mem::take(&mut self.is_streaming), outcome) {
            (true, Ok(text)) if text.is_empty() => text,
            (true, Ok(text)) => format!("{text}\n"),
            // Only writing can fail in mid-stream.
            (true, Err(error)) => return Err(error),
            (false, Ok(text)) => format!("={} {text}\n", self.id),
            (false, Err(error)) => format!("?{} {}\n", self.id, format!("{error:#}").replace('\n', " ")),
        };
        Ok(self.stream(&text)?)
    }
}
