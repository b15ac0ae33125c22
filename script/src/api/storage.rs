//! The native side of `$.fs` and `$.store`. Reading tries the data folder, then the game's; writing goes to the first.

use std::borrow::Cow;

use sente_assets::Files;
use sente_kernel::{Code, error};
use serde::de::IgnoredAny;

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Moment, text, unbounded};

/// It counts real time, and is no timer, so that neither a pause nor a scene switch stops it.
#[derive(Default)]
struct Autosave {
    every_s: f64,
    due_s: Option<f64>,
}

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.functions("fs", &[("exists", exists), ("list", list), ("basePath", base_path)])?;
    api.internal(&[
        ("readFile", read),
        ("checkJson", check_json),
        ("writeFile", write),
        ("removeFile", |host, call| Ok(host.launch.data.remove(&text(&call[0], "the path")?)?.into())),
        ("dataPath", |host, call| Value::string(&host.launch.data.locate(&text(&call[0], "the path")?)?.0)),
        ("setAside", set_aside),
        ("scheduleAutosave", schedule_autosave),
        ("logThrown", log_thrown),
    ])?;
    api.at(Moment::BeforeDrawing, autosave_if_due);
    api.script("fs.js", include_str!("../../js/fs.js"));
    api.script("store.js", include_str!("../../js/store.js"));
    Ok(())
}

/// The folder that answers for a path, and the path in it.
fn source<'a>(host: &'a Host, path: &str) -> (Cow<'a, Files>, String) {
    match host.launch.data.holding(path) {
        Some((files, plain)) => (Cow::Owned(files), plain),
        None => (Cow::Borrowed(&host.world.assets.files), host.launch.data.relative(path).to_owned()),
    }
}

/// Null if there is no such file.
fn read(host: &mut Host, call: &Call) -> Result {
    let (files, path) = source(host, &text(&call[0], "the path")?);
    match files.read_text(&path) {
        Ok(text) => Value::string(&text),
        Err(error) if error.code == Code::MissingAsset => Ok(Value::NULL),
        Err(error) => Err(error.into()),
    }
}

/// Throws the fault of a JSON file with its line and column, which `JSON.parse` does not give.
fn check_json(host: &mut Host, call: &Call) -> Result {
    let (files, path) = source(host, &text(&call[0], "the path")?);
    files.read_json::<IgnoredAny>(&path)?;
    Ok(Value::UNDEFINED)
}

fn exists(host: &mut Host, call: &Call) -> Result {
    let (files, path) = source(host, &text(&call[0], "the path")?);
    Ok((files.exists(&path) || files.list(&path).is_some()).into())
}

fn list(host: &mut Host, call: &Call) -> Result {
    let path = if call[0].is_nullish() { String::new() } else { text(&call[0], "the path")?.to_string() };
    let data = &host.launch.data;
    let mut names = data.list(&path);
    names.extend(host.world.assets.files.list(data.relative(&path)).unwrap_or_default());
    names.sort();
    names.dedup();
    Value::array(names.iter().map(|name| Value::string(name)))
}

fn base_path(host: &mut Host, _: &Call) -> Result {
    let root = host.launch.data.root()?;
    let root = root.to_str().ok_or_else(|| error!(BadPath, "{} is not Unicode", root.display()))?;
    Value::string(&format!("{}/", root.trim_end_matches('/')))
}

fn write(host: &mut Host, call: &Call) -> Result {
    host.launch.data.write(&text(&call[0], "the path")?, text(&call[1], "the text")?.as_bytes())?;
    Ok(true.into())
}

fn set_aside(host: &mut Host, call: &Call) -> Result {
    let path = text(&call[0], "the path")?;
    if let Some(aside) = host.launch.data.set_aside(&path)? {
        host.warn(error!(BadAsset, "{path} could not be read, so it is kept as {}", aside.display()));
    }
    Ok(Value::UNDEFINED)
}

/// Logs what a function throws, as a warning if the second argument is true.
fn log_thrown(host: &mut Host, call: &Call) -> Result {
    if let Err(throw) = host.call(&call[0], &Value::UNDEFINED, &[]) {
        let error = host.explain(throw);
        if call[1].is_truthy() { host.warn(error) } else { host.report(error) }
    }
    Ok(Value::UNDEFINED)
}

/// Null stops it.
fn schedule_autosave(host: &mut Host, call: &Call) -> Result {
    let every_s = if call[0].is_nullish() { None } else { Some(unbounded(&call[0], "the time")? / 1000.0) };
    let due_s = every_s.map(|every_s| host.world.core.clock.frame.real_s + every_s);
    *host.state() = Autosave { every_s: every_s.unwrap_or_default(), due_s };
    Ok(Value::UNDEFINED)
}

fn autosave_if_due(host: &mut Host) -> Result<()> {
    let now_s = host.world.core.clock.frame.real_s;
    let autosave = host.state::<Autosave>();
    if autosave.due_s.is_some_and(|due_s| now_s >= due_s - 1e-6) {
        autosave.due_s = Some(now_s + autosave.every_s);
        host.call_internal(atom!("autosave"), &[])?;
    }
    Ok(())
}
