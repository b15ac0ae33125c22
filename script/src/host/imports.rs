//! What an `import` may reach: the game's own files, and `$`.

use std::collections::BTreeSet;

use sente_kernel::{Code, error};

use super::Host;
use crate::bridge::{Result, Value, atom};

/// Starts the names of built-in modules. No file name on Windows can.
pub(super) const BUILTIN_PREFIX: &str = "<sente>/";
const DOLLAR_MODULE: &str = "<sente>/dollar.js";

/// Each import so far: the module, the importer, and what the importer called it.
#[derive(Default)]
struct Imports(BTreeSet<[String; 3]>);

impl Host {
    pub(crate) fn resolve_import(&mut self, importer: &str, specifier: &str) -> Result<String> {
        if importer.starts_with(BUILTIN_PREFIX) {
            return Ok(format!("{BUILTIN_PREFIX}{}", specifier.trim_start_matches("./")));
        }
        if matches!(specifier, "sente" | "r2d") {
            return Ok(DOLLAR_MODULE.to_owned());
        }
        let is_relative = specifier.starts_with("./") || specifier.starts_with("../");
        let found =
            self.world.assets.files.resolve(if is_relative { importer } else { "" }, specifier).and_then(|path| {
                if path.starts_with(BUILTIN_PREFIX) {
                    return Err(error!(BadPath, "the name is reserved"));
                }
                // Reading gives the reason why a file is not there, such as its letter case.
                let is_there = self.has_frozen_module(&path) || self.world.assets.files.exists(&path);
                if is_there { Ok(path) } else { self.world.assets.files.read(&path).map(|_| path) }
            });
        let line = || self.line_of_import(importer, specifier, "").unwrap_or(0);
        let path = found.map_err(|cause| {
            error!(Import, "cannot import '{specifier}': {}", cause.message).at(importer, line(), 0)
        })?;
        self.state::<Imports>().0.insert([path.clone(), importer.to_owned(), specifier.to_owned()]);
        Ok(path)
    }

    /// The line that imports `name` from `specifier`. QuickJS keeps no place for an import, so this reads the text.
    fn line_of_import(&self, importer: &str, specifier: &str, name: &str) -> Option<u32> {
        let source = self.world.assets.files.read_text(importer).ok()?;
        let is_quote = |c: char| "'\"`".contains(c);
        let (at, _) = source.match_indices(specifier).find(|&(at, _)| {
            let (before, after) = (&source[..at], &source[at + specifier.len()..]);
            let statement = before.rsplit(';').next().unwrap_or(before);
            before.ends_with(is_quote) && after.starts_with(is_quote) && (name == "default" || statement.contains(name))
        })?;
        Some(source[..at].matches('\n').count() as u32 + 1)
    }

    /// Gives a place to an error of loading that has none: the import that asks for a missing export, or else `entry`.
    fn place_load_error(&mut self, error: sente_kernel::Error, entry: &str) -> sente_kernel::Error {
        if error.place.is_some() {
            return error;
        }
        let imports = std::mem::take(&mut self.state::<Imports>().0);
        let place = match error.message.split('\'').collect::<Vec<_>>()[..] {
            [_, name, " in module ", module, _] => {
                imports.iter().filter(|[path, ..]| path == module).find_map(|[_, importer, specifier]| {
                    Some((importer.as_str(), self.line_of_import(importer, specifier, name)?))
                })
            }
            _ => None,
        };
        let (file, line) = place.unwrap_or((entry, 0));
        error.at(file, line, 0)
    }

    pub(crate) fn module_source(&mut self, name: &str) -> Result<String> {
        let builtin = name.strip_prefix(BUILTIN_PREFIX);
        if let Some((_, source)) = self.registry.scripts.iter().find(|(known, _)| Some(*known) == builtin) {
            return Ok((*source).to_owned());
        }
        if name.to_ascii_lowercase().ends_with(".json") {
            let json: serde_json::Value = self.world.assets.files.read_json(name)?;
            return Ok(format!("export default JSON.parse({});", serde_json::Value::from(json.to_string())));
        }
        self.module_text(name).map_err(|mut error| {
            if error.code == Code::MissingAsset {
                error.code = Code::Import;
            }
            error.into()
        })
    }

    pub(super) fn run_builtin_scripts(&mut self) -> Result<()> {
        let imports: String = self.registry.scripts.iter().map(|(name, _)| format!("import './{name}';")).collect();
        self.registry.scripts.push(("all.js", imports.leak()));
        self.run_module("<sente>/all.js").map(drop)
    }

    /// Calls a function that a built-in script left on `internal`.
    pub(crate) fn call_internal(&mut self, name: crate::bridge::Atom, args: &[Value]) -> Result {
        self.call_method(&self.registry.internal.clone(), name, args)
    }

    /// Runs the game's entry module. An error here means that the game cannot start.
    pub fn load(&mut self, entry: &str) -> sente_kernel::Result<()> {
        self.watchdog.is_loading = true;
        let loaded = self.guarded(|host| {
            let path = host.world.assets.files.resolve("", entry)?;
            let exports = host.run_module(&path)?;
            for (name, hook) in [(atom!("onUpdate"), super::Hook::Update), (atom!("onRender"), super::Hook::Render)] {
                // An export that a top-level `await` has not reached yet throws, and is no hook.
                match host.get(&exports, name) {
                    Ok(function) if function.is_function() => host.add_hook(hook, &function)?,
                    Ok(_) => {}
                    Err(_) => drop(host.take_exception()),
                }
            }
            Ok(())
        });
        if loaded.is_ok() {
            self.settle();
        }
        self.watchdog.is_loading = false;
        loaded.map_err(|error| self.place_load_error(error, entry))
    }

    /// Runs a global script in the game's context, and gives its last expression as JSON.
    pub fn eval(&mut self, code: &str) -> sente_kernel::Result<serde_json::Value> {
        let result = self.guarded(|host| {
            let value = host.run_script("eval", code)?;
            let json = host.call_internal(atom!("stringify"), &[value])?;
            Ok(json.as_text().and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
        });
        self.settle();
        result
    }
}
