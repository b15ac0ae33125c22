//! The native half of `$.resource.request`: files that load while the game runs.
//!
//! Invariant: results are taken over on a beat and in the order asked for, so ids never depend on which thread was
//! quicker. Unless frames follow the clock, that beat waits for them, and a run repeats exactly.

use std::time::{Duration, Instant};

use sente_assets::Image;
use sente_jobs::Task;
use sente_kernel::nodes::ImageId;
use sente_profiling::zone;
use serde_json::json;

use super::decoding::{self, Kind, Outcome, Wish};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Moment, describe_error, number};

const UPLOAD_BYTES_PER_FRAME: usize = 2 << 20;
const BUDGET_PER_BEAT: Duration = Duration::from_micros(500);

#[derive(Clone, Copy)]
struct Weight {
    n_file_bytes: u64,
    /// None until it is decoded, unless a header tells.
    n_pixel_bytes: Option<u64>,
}

struct Item {
    wish: Wish,
    task: Option<Task<Outcome>>,
    weight: Weight,
    images: Vec<ImageId>,
}

#[derive(Default)]
struct Request {
    id: u32,
    n_items: usize,
    items: Vec<Item>,
    /// Items pass through three stages in turn, as many at a time as a frame has room for.
    n_started: usize,
    n_adopted: usize,
    n_delivered: usize,
    /// Makes the items, with their weights.
    survey: Option<Task<Vec<Item>>>,
}

#[derive(Default)]
struct Requests {
    pending: Vec<Request>,
    last_id: u32,
}

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.at(Moment::FrameStart, |host| {
        host.world.assets.images.release_rows(UPLOAD_BYTES_PER_FRAME);
        Ok(())
    });
    api.at(Moment::BeforeBeatJobs, advance_all);
    api.internal(&[
        ("startLoad", start),
        ("loadProgress", progress),
        ("cancelLoad", |host, call| {
            let id = number(&call[0], "the request")? as u32;
            host.state::<Requests>().pending.retain(|request| request.id != id);
            Ok(Value::UNDEFINED)
        }),
        ("forgetLoaded", |host, call| {
            let mut wish: Wish = host.parse(&call[0], "the resource")?;
            wish.resolve(&host.world.assets.files);
            wish.forget(host);
            Ok(Value::UNDEFINED)
        }),
        ("takeText", decoding::take_text),
    ])
}

fn start(host: &mut Host, call: &Call) -> Result {
    let wishes: Vec<Wish> = host.parse(&call[0], "the resources")?;
    let files = host.world.assets.files.fork();
    let weigh = move |mut wish: Wish| {
        wish.resolve(&files);
        let n_pixel_bytes = match wish.kind {
            Kind::Image => Image::n_bytes_of(&files, &wish.path),
            Kind::Atlas | Kind::Map => None,
            Kind::Json | Kind::Text | Kind::Other => Some(0),
        };
        let weight = Weight { n_file_bytes: files.stamp(&wish.path).map_or(0, |(len, _)| len), n_pixel_bytes };
        Item { wish, task: None, weight, images: Vec::new() }
    };
    let n_items = wishes.len();
    let survey = Some(host.jobs.background().spawn_blocking(move || wishes.into_iter().map(weigh).collect()));
    let requests = host.state::<Requests>();
    requests.last_id += 1;
    requests.pending.push(Request { id: requests.last_id, n_items, survey, ..Request::default() });
    Ok(requests.last_id.into())
}

fn advance_all(host: &mut Host) -> Result<()> {
    if host.state::<Requests>().pending.is_empty() {
        return Ok(());
    }
    let _zone = zone!("loading");
    let deadline = host.launch.is_realtime.then(|| Instant::now() + BUDGET_PER_BEAT);
    let ids: Vec<_> = host.state::<Requests>().pending.iter().map(|request| request.id).collect();
    for id in ids {
        // The end of an earlier one may have cancelled it.
        let pending = &mut host.state::<Requests>().pending;
        let Some(index) = pending.iter().position(|request| request.id == id) else { continue };
        let mut request = pending.remove(index);
        let error = match request.advance(host, deadline).map_err(|throw| host.explain(throw)) {
            Ok(false) => {
                host.state::<Requests>().pending.insert(index, request);
                continue;
            }
            Ok(true) => Value::NULL,
            Err(error) => describe_error(&error, Value::object([])?)?,
        };
        let args = [id.into(), error, request.progress(host)?];
        let ended = host.get(&host.registry.internal.clone(), atom!("loadEnded"))?;
        host.run(&ended, &Value::UNDEFINED, &args);
    }
    Ok(())
}

impl Request {
    /// Gives whether it is ready. Without a deadline it waits until it is.
    fn advance(&mut self, host: &mut Host, deadline: Option<Instant>) -> Result<bool> {
        fn result<T>(task: &Task<T>, waits: bool) -> Option<T> {
            if waits { task.wait() } else { task.poll() }
        }
        let (waits, has_time) = (deadline.is_none(), || deadline.is_none_or(|deadline| Instant::now() < deadline));
        if let Some(survey) = &self.survey {
            let Some(items) = result(survey, waits) else { return Ok(false) };
            (self.items, self.survey) = (items, None);
        }
        while let Some(item) = self.items.get_mut(self.n_started).filter(|_| has_time()) {
            item.wish.spare(host);
            match item.wish.held(host) {
                Some(images) => item.images = images,
                None => item.task = item.wish.chore(host).map(|chore| host.jobs.background().spawn_blocking(chore)),
            }
            self.n_started += 1;
        }
        while let Some(item) = self.items[..self.n_started].get_mut(self.n_adopted).filter(|_| has_time()) {
            if let Some(task) = &item.task {
                let Some(outcome) = result(task, waits) else { break };
                item.images = item.wish.adopt(host, outcome)?;
                item.wish.spare(host);
            }
            self.n_adopted += 1;
        }
        while let Some(item) = self.items[..self.n_adopted].get(self.n_delivered).filter(|_| has_time()) {
            let images = &mut host.world.assets.images;
            if waits {
                item.images.iter().for_each(|&id| images.hurry(id));
            }
            if item.images.iter().any(|&id| images.n_ready_rows(id) < images.get(id).height) {
                break;
            }
            host.call_internal(atom!("itemLoaded"), &[self.id.into(), self.n_delivered.into()])?;
            self.n_delivered += 1;
        }
        Ok(self.n_delivered == self.n_items)
    }

    /// Bytes are those of the files that are decoded, and of the pixels that are uploaded.
    fn progress(&self, host: &mut Host) -> Result {
        let images = &host.world.assets.images;
        let (mut n_done, mut n_total, mut n_uploaded, mut is_estimated) = (0, 0, 0, self.survey.is_some());
        for (index, item) in self.items.iter().enumerate() {
            let Weight { n_file_bytes, n_pixel_bytes } = item.weight;
            let bytes_of = |n_rows: &dyn Fn(ImageId) -> u32| -> u64 {
                item.images.iter().map(|&id| 4 * u64::from(images.get(id).width) * u64::from(n_rows(id))).sum()
            };
            if index < self.n_adopted {
                n_done += n_file_bytes;
                n_uploaded += bytes_of(&|id| images.n_ready_rows(id));
                n_total += n_file_bytes + bytes_of(&|id| images.get(id).height);
            } else {
                n_total += n_file_bytes + n_pixel_bytes.unwrap_or(0);
                is_estimated |= n_pixel_bytes.is_none();
            }
        }
        let stage = match () {
            _ if self.survey.is_some() => "queued",
            _ if self.n_adopted < self.items.len() => "loading",
            _ if n_uploaded == 0 => "decoded",
            _ => "uploading",
        };
        host.value_from(&json!({
            "bytes_done": n_done + n_uploaded, "bytes_total": n_total, "stage": stage, "estimated": is_estimated,
            "files_done": self.n_adopted, "files_total": self.n_items,
        }))
    }
}

fn progress(host: &mut Host, call: &Call) -> Result {
    let id = number(&call[0], "the request")? as u32;
    let pending = std::mem::take(&mut host.state::<Requests>().pending);
    let found = pending.iter().find(|request| request.id == id).map_or(Ok(Value::NULL), |found| found.progress(host));
    host.state::<Requests>().pending = pending;
    found
}
