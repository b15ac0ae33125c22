//! Game paths as text. Nothing here touches the disk.

/// Whether the path starts at a root or a Windows drive, and so is not relative to another file.
pub fn is_rooted(path: &str) -> bool {
    path.starts_with('/') || has_drive(path)
}

pub fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

/// Joins `reference` to the folder of `from_file`, and drops every `.` and every `..` but leading ones.
pub fn join(from_file: &str, reference: &str) -> String {
    let reference = reference.replace('\\', "/");
    let folder = from_file.rfind('/').filter(|_| !is_rooted(&reference)).map_or("", |end| &from_file[..=end]);
    let joined = format!("{folder}{reference}");
    let mut names = Vec::new();
    for name in joined.split('/').filter(|name| !matches!(*name, "" | ".")) {
        if name == ".." && names.last().is_some_and(|&last| last != "..") {
            names.pop();
        } else {
            names.push(name);
        }
    }
    format!("{}{}", if joined.starts_with('/') { "/" } else { "" }, names.join("/"))
}
