//! Names in and of the data folder, which mean the same on every system. Nothing here touches the disk.

use sente_kernel::{Result, error};
use xxhash_rust::xxh3::xxh3_64;

use crate::paths;

/// With the marks of a temporary or damaged copy, a name stays under the 255 bytes that disks allow.
const MAX_NAME_BYTES: usize = 200;
const MAX_PATH_BYTES: usize = 512;
const MAX_DEPTH: usize = 16;

/// A folder name that hints at `label`. The hash keeps identities apart that differ only in case or punctuation.
pub fn folder_name(label: &str, identity: &[u8]) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' };
    let hint: String = label.chars().map(plain).take(40).collect();
    format!("{}-{:016x}", hint.trim_matches('-'), xxh3_64(identity)).trim_start_matches('-').to_owned()
}

/// Whether it is what an atomic write calls its file until it is complete: `.save.json.a1B2c3`.
pub fn is_temporary(name: &str) -> bool {
    let suffix = name.strip_prefix('.').and_then(|rest| rest.rsplit_once('.')).map(|(_, suffix)| suffix);
    suffix.is_some_and(|suffix| suffix.len() == 6 && suffix.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

/// Windows opens a device for these, in any folder and with any extension.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let number = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    matches!(&*stem, "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || number.is_some_and(|number| number.chars().count() == 1 && "0123456789¹²³".contains(number))
}

/// Why some system cannot hold a file of this name.
pub fn unportable(name: &str) -> Option<&'static str> {
    Some(match name {
        _ if name.contains(|c: char| c.is_control() || "<>:\"|?*\\".contains(c)) => {
            "a name cannot hold < > : \" | ? * \\ or a control character"
        }
        _ if name.ends_with(['.', ' ']) => "a name cannot end in a dot or a space",
        _ if is_device(name) => "Windows keeps that name for a device",
        _ => return None,
    })
}

fn fault_of(name: &str) -> Option<&'static str> {
    Some(match name {
        ".." => "it leads outside the game's data folder",
        _ if name.len() > MAX_NAME_BYTES => "a name is longer than 200 bytes",
        _ if is_temporary(name) => "names of the form .NAME.XXXXXX are kept for unfinished writes",
        _ => return unportable(name),
    })
}

/// The plain form of a path inside the data folder: `/`-separated, with no `.` or `..`. The folder itself is `""`.
pub fn checked(path: &str) -> Result<String> {
    let plain = paths::join("", path);
    let fault = match () {
        _ if paths::is_rooted(&plain) => Some("it is not inside the game's data folder; give a relative path"),
        _ if plain.len() > MAX_PATH_BYTES || plain.split('/').count() > MAX_DEPTH => Some("it is too long or too deep"),
        _ => plain.split('/').find_map(fault_of),
    };
    let shown = || path.chars().take(120).collect::<String>();
    fault.map_or(Ok(plain), |fault| Err(error!(BadPath, "cannot use {:?}: {fault}", shown())))
}

#[cfg(test)]
mod tests {
    use std::path::{Component, Path};

    use sente_kernel::random::Rng;

    use super::*;

    #[test]
    fn ids_that_differ_get_folders_that_differ_in_any_case() {
        let ids =
            ["Game", "game", "GAME", "game.", "game ", "ga/me", "ga-me", "игра", "Игра", "..", "con", "é", "e\u{301}"];
        let mut names: Vec<_> = ids.iter().map(|id| folder_name(id, id.as_bytes())).collect();
        assert!(names.iter().all(|name| *name == name.to_lowercase() && checked(name).unwrap() == *name));
        names.sort();
        names.dedup();
        assert_eq!(names.len(), ids.len());
    }

    #[test]
    fn a_checked_path_only_leads_down() {
        let pieces = ["..", ".", "/", "\\", "a", "C:", " ", "nul", "\0", "é", "//", "../"];
        let mut rng = Rng::new(7);
        let mut n_accepted = 0;
        for _ in 0..20_000 {
            let path: String = (0..=rng.below(7)).map(|_| pieces[rng.below(pieces.len())]).collect();
            let Ok(plain) = checked(&path) else { continue };
            n_accepted += 1;
            assert!(Path::new(&plain).components().all(|part| matches!(part, Component::Normal(_))), "{path:?}");
            assert!(!plain.contains(['\\', ':']) && !plain.split('/').any(|name| name == "nul"), "{path:?}");
        }
        assert!(n_accepted > 1000);
    }
}
