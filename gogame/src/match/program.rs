//! Another GTP program, as a child process. It ends when this is dropped.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

const MAX_RESPONSE_BYTES: usize = 1 << 20;

pub struct Program {
    pub name: String,
    child: Child,
    input: ChildStdin,
    lines: Receiver<String>,
    patience: Duration,
}

impl Program {
    /// `command_line` is split as a shell would split it, but no shell runs.
    pub fn start(command_line: &str, patience: Duration, shows_errors: bool) -> Result<Self> {
        let words = shlex::split(command_line).with_context(|| format!("unclosed quote in `{command_line}`"))?;
        let (path, args) = words.split_first().context("a program's command line is empty")?;
        let mut child = Command::new(path)
            .args(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(if shows_errors { Stdio::inherit() } else { Stdio::null() })
            .spawn()
            .with_context(|| format!("cannot start {path}"))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (sender, lines) = sync_channel(64);
        thread::spawn(move || {
            let (mut output, mut line) = (BufReader::new(output), Vec::new());
            while output.by_ref().take(MAX_RESPONSE_BYTES as u64).read_until(b'\n', &mut line).is_ok_and(|n| n > 0)
                && sender.send(String::from_utf8_lossy(&line).trim().to_owned()).is_ok()
            {
                line.clear();
            }
        });
        let mut program = Self { name: format!("`{command_line}`"), child, input, lines, patience };
        program.name = program.demand("name")?;
        Ok(program)
    }

    /// The inner error is the program's refusal.
    pub fn ask(&mut self, command: &str) -> Result<Result<String, String>> {
        let (name, start) = (&self.name, Instant::now());
        let ended = || format!("{name} ended at `{command}`; --verbose shows what it said");
        self.input.write_all(format!("{command}\n").as_bytes()).ok().with_context(ended)?;
        let mut response = String::new();
        loop {
            let time_left = self.patience.checked_sub(start.elapsed()).ok_or(RecvTimeoutError::Timeout);
            let line = match time_left.and_then(|time_left| self.lines.recv_timeout(time_left)) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => bail!("{name} did not answer `{command}` in {:?}", self.patience),
                Err(RecvTimeoutError::Disconnected) => bail!(ended()),
            };
            // Some programs print a banner before their first response.
            if response.is_empty() && !line.starts_with(['=', '?']) {
                continue;
            } else if line.is_empty() {
                let text = response[1..].trim().to_owned();
                return Ok(if response.starts_with('=') { Ok(text) } else { Err(text) });
            }
            response = response + &line + "\n";
            ensure!(response.len() <= MAX_RESPONSE_BYTES, "{name} answered `{command}` without end");
        }
    }

    pub fn demand(&mut self, command: &str) -> Result<String> {
        self.ask(command)?.or_else(|refusal| bail!("{} refused `{command}`: {refusal}", self.name))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.patience = Duration::from_secs(1);
        // It may have gone already, and then there is nothing more to do.
        _ = self.ask("quit");
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
