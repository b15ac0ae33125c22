//! What an `import` may reach: the game's own files, and `$`.

use sente_kernel::{Code, error};

use super::Host;
use crate::bridge::{Result, Value, atom};

/// Starts the names of built-in modules. No file name on Windows can.
pub(super) const BUILTIN_PREFIX: &str = "<sente>/";
const DOLLAR_MODULE: &str = "<sente>/dollar.js";

impl Host {
    pub(crate) fn resolve_import(&mut self, importer: &str, specifier: &str) -> Result<String> {
        if importer.starts_with(BUILTIN_PREFIX) {
            return Ok(format!("{BUILTIN_PREFIX}{}", specifier.trim_start_matches("./")));
        }
        if matches!(specifier, "sente" | "r2d") {
            return Ok(DOLLAR_MODULE.to_owned());
        }
        let is_relative = specifier.starts_with("./") || specifier.starts_with("../");
        let files = &self.world.assets.files;
        let found = files.resolve(if is_relative { importer } else { "" }, specifier).and_then(|path| {
            if path.starts_with(BUILTIN_PREFIX) {
                return Err(error!(BadPath, "the name is reserved"));
            }
            // Reading gives the reason why a file is not there, such as its letter case.
            if files.exists(&path) { Ok(path) } else { files.read(&path).map(|_| path) }
        });
        found.map_err(|cause| {
            let is_import = |line: &str| ['\'', '"', '`'].iter().any(|q| line.contains(&format!("{q}{specifier}{q}")));
            let line = files.read_text(importer).ok().and_then(|source| source.lines().position(is_import));
            let error = error!(Import, "cannot import '{specifier}': {}", cause.message);
            error.at(importer, line.map_or(0, |index| index as u32 + 1), 0).into()
        })
    }

    pub(crate) fn module_source(&mut self, name: &str) -> Result<String> {
        let builtin = name.strip_prefix(BUILTIN_PREFIX);
        if let Some((_, source)) = self.registry.scripts.iter().find(|(known, _)| Some(*known) == builtin) {
            return Ok((*source).to_owned());
        }
        self.world.assets.files.read_text(name).map_err(|mut error| {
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
        loaded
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
