//! Lists a game's files, and finds the names that another system could not hold.

use std::collections::BTreeMap;

use sente_assets::unportable;
use sente_kernel::diagnostics::Severity;
use sente_kernel::error;

use super::Checker;

const NOT_THE_GAMES: &[&str] = &["node_modules", "target"];

impl Checker {
    /// Leaves `paths` sorted. `folder` is empty, or ends in a slash.
    pub(super) fn walk(&mut self, folder: &str) {
        let entries = std::fs::read_dir(self.files.game_dir().join(folder)).and_then(Iterator::collect);
        let mut entries: Vec<std::fs::DirEntry> = entries.unwrap_or_else(|cause| {
            self.add(Severity::Error, folder, error!(System, "cannot list this folder: {cause}"));
            Vec::new()
        });
        entries.sort_by_key(|entry| entry.file_name());
        let mut by_lowercase = BTreeMap::new();
        for entry in entries {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') || NOT_THE_GAMES.contains(&name.as_str()) {
                continue;
            }
            let path = format!("{folder}{name}");
            let problem = unportable(&name).or(entry.file_name().to_str().is_none().then_some("it is not Unicode"));
            if let Some(problem) = problem {
                self.add(Severity::Error, &path, error!(BadPath, "not every system can hold this file: {problem}"));
                continue;
            }
            if let Some(twin) = by_lowercase.insert(name.to_lowercase(), name) {
                let error =
                    error!(BadPath, "only letter case tells it from {twin}, so Windows and macOS keep just one");
                self.add(Severity::Error, &path, error);
            }
            // A link to a folder is not followed, since it may lead round in a circle.
            match entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                true => self.walk(&format!("{path}/")),
                false => self.paths.extend((!entry.path().is_dir()).then_some(path)),
            }
        }
        if folder.is_empty() {
            self.paths.sort();
        }
    }
}
