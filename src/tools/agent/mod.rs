//! `--agent`: another program drives the game, which runs a frame only when told to.
//!
//! Invariant: each request gets exactly one reply, in order, and no request ends the process but `quit`.

mod lines;

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use sente_kernel::clock::TICK_S;
use sente_kernel::{Result, error};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use self::lines::Request;
use crate::Engine;
use crate::session::write_png;

const MAX_STEP_FRAMES: f64 = 100_000.0;
/// How long a window may go unattended.
const PATIENCE: Duration = Duration::from_millis(15);

/// What the loop that owns the engine is to do next.
#[derive(Clone, Copy, PartialEq)]
pub enum Wish {
    Nothing,
    Frame { dt_s: f64 },
    Reload,
}

/// A reply that waits for frames.
enum Owed {
    Ready,
    Step { first_frame: u64 },
    Screenshot(PathBuf),
    Reload,
}

pub struct Agent {
    requests: Receiver<Result<Request>>,
    /// Of the request in hand.
    id: Option<Json>,
    owed: Option<Owed>,
    n_frames_left: u64,
    dt_s: f64,
    n_reloads: u64,
    is_over: bool,
}

fn field<T: DeserializeOwned>(request: &Request, name: &str) -> Result<Option<T>> {
    let value = request.get(name).unwrap_or(&Json::Null);
    Option::<T>::deserialize(value).map_err(|cause| error!(BadArgument, "{name}: {cause}"))
}

fn required<T: DeserializeOwned>(request: &Request, name: &str) -> Result<T> {
    field(request, name)?.ok_or_else(|| error!(BadArgument, "the request has no {name}"))
}

/// Adds the fields of `more` to `object`.
fn merged(mut object: Json, more: Json) -> Json {
    if let (Json::Object(fields), Json::Object(more)) = (&mut object, more) {
        fields.extend(more);
    }
    object
}

fn with_clock(engine: &Engine, reply: Json) -> Json {
    let frame = &engine.host.world.core.clock.frame;
    merged(reply, json!({ "frame": frame.count, "time": frame.real_s }))
}

fn frame_profile(engine: &Engine) -> Json {
    let (recorder, ms) = (&engine.recorder, |ns: u64| ns as f64 / 1e6);
    let zone_ns = |name| recorder.last_zones().find(|zone| zone.name == name).map_or(0, |zone| zone.last_ns);
    let phases_ns = ["input", "simulation", "script frame", "rendering", "garbage"].map(zone_ns).iter().sum();
    let zones = recorder.last_zones().filter(|zone| zone.peak_ns > 0).map(|zone| {
        let (last, peak) = (ms(zone.last_ns), ms(zone.peak_ns));
        json!({ "name": zone.name, "ms": last, "peak": peak, "gpu": false, "valid": true })
    });
    json!({
        "frame_ms": ms(recorder.last_cpu_ns()),
        "real_ms": ms(zone_ns("frame")),
        "unaccounted_ms": ms(zone_ns("frame").saturating_sub(phases_ns)),
        "frames": engine.frames(),
        "zones": zones.collect::<Vec<_>>(),
    })
}

impl Agent {
    pub fn new(fixed_dt_s: Option<f64>) -> Result<Self> {
        Ok(Self {
            requests: lines::listen()?,
            id: None,
            owed: Some(Owed::Ready),
            n_frames_left: 1,
            dt_s: fixed_dt_s.unwrap_or(TICK_S),
            n_reloads: 0,
            is_over: false,
        })
    }

    /// Whether the other program has asked to quit, or has gone.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Serves at most one request, and waits for it only briefly.
    pub fn turn(&mut self, engine: &mut Engine) -> Wish {
        if self.n_frames_left > 0 && !engine.host.is_hung() {
            self.n_frames_left -= 1;
            return Wish::Frame { dt_s: self.dt_s };
        }
        self.settle(engine);
        if self.is_over {
            return Wish::Nothing;
        }
        let received = self.requests.recv_timeout(PATIENCE);
        self.is_over = matches!(received, Err(RecvTimeoutError::Disconnected));
        let Ok(request) = received else { return Wish::Nothing };
        self.id = request.as_ref().ok().and_then(|request| request.get("id").cloned());
        if let Some(reply) = request.and_then(|request| self.serve(engine, request)).transpose() {
            self.reply(reply);
        }
        if matches!(self.owed, Some(Owed::Reload)) { Wish::Reload } else { Wish::Nothing }
    }

    /// Sends the reply that is owed, if any, even if the run ends before all of its frames.
    pub fn settle(&mut self, engine: &mut Engine) {
        self.n_frames_left = 0;
        let is_sound = engine.has_loaded && !engine.host.is_hung();
        let reply = match self.owed.take() {
            None => return,
            Some(Owed::Ready) => {
                let ready = json!({
                    "event": "ready",
                    "version": env!("CARGO_PKG_VERSION"),
                    "agent": true,
                    "headless": engine.host.launch.is_headless,
                    "fixed_dt": self.dt_s,
                    "scene": engine.host.ask("agentScene", &Json::Null).unwrap_or_default(),
                    "ok_js": is_sound,
                });
                self.is_over |= !lines::send(&ready);
                return;
            }
            Some(Owed::Reload) => Ok(json!({ "reloads": self.n_reloads, "ok_js": is_sound })),
            Some(Owed::Step { first_frame }) => {
                refuse_if_hung(engine).map(|()| with_clock(engine, json!({ "frames": engine.frames() - first_frame })))
            }
            Some(Owed::Screenshot(path)) => engine.screenshot().and_then(|image| {
                write_png(&path, &image)?;
                Ok(json!({ "path": path.to_string_lossy(), "width": image.width(), "height": image.height() }))
            }),
        };
        self.reply(reply);
    }

    fn reply(&mut self, outcome: Result<Json>) {
        let mut reply = json!({ "ok": outcome.is_ok() });
        if let Some(id) = self.id.take() {
            reply["id"] = id;
        }
        let fields = outcome.unwrap_or_else(|error| json!({ "error": error.to_string(), "code": error.code }));
        self.is_over |= !lines::send(&merged(reply, fields));
    }

    fn owe(&mut self, owed: Owed, n_frames: u64) -> Result<Option<Json>> {
        (self.owed, self.n_frames_left) = (Some(owed), n_frames);
        Ok(None)
    }

    /// Gives the fields of the reply, or None if that comes after some frames.
    fn serve(&mut self, engine: &mut Engine, request: Request) -> Result<Option<Json>> {
        let command: String = required(&request, "cmd")?;
        if !matches!(&*command, "ping" | "frames" | "reload" | "quit") {
            refuse_if_hung(engine)?;
        }
        engine.host.forgive_timeouts();
        Ok(Some(match &*command {
            "ping" => with_clock(engine, json!({ "pong": true })),
            "frames" => with_clock(engine, json!({})),
            "eval" => json!({ "result": engine.host.eval(&required::<String>(&request, "code")?)? }),
            "step" => return self.step(engine, &request),
            "screenshot" => {
                let path = std::path::absolute(required::<PathBuf>(&request, "path")?);
                return self.owe(Owed::Screenshot(path.map_err(|cause| error!(BadPath, "path: {cause}"))?), 1);
            }
            "reload" => {
                self.n_reloads += 1;
                return self.owe(Owed::Reload, 1);
            }
            "quit" => {
                self.is_over = true;
                json!({})
            }
            _ => {
                let mut reply = engine.host.ask("agentCommand", &request.into())?;
                if command == "profile" {
                    reply["profile"]["frame"] = frame_profile(engine);
                }
                reply
            }
        }))
    }

    fn step(&mut self, engine: &Engine, request: &Request) -> Result<Option<Json>> {
        let (n_frames, dt_s) = (field(request, "frames")?.unwrap_or(1.0), field(request, "dt")?.unwrap_or(self.dt_s));
        if !(0.0..=MAX_STEP_FRAMES).contains(&n_frames) || f64::fract(n_frames) != 0.0 {
            return Err(error!(BadNumber, "frames must be a whole number from 0 to {MAX_STEP_FRAMES}, not {n_frames}"));
        }
        if !(1e-6..=1e9).contains(&dt_s) {
            return Err(error!(BadNumber, "dt must be seconds above 0, not {dt_s}"));
        }
        self.dt_s = dt_s;
        self.owe(Owed::Step { first_frame: engine.frames() }, n_frames as u64)
    }
}

fn refuse_if_hung(engine: &Engine) -> Result<()> {
    if engine.host.is_hung() {
        Err(error!(Timeout, "the game's script hung, and was stopped; reload it"))
    } else {
        Ok(())
    }
}
