//! Embeds every schema, so that adding a file to `schemas` registers a format.

use std::path::Path;

fn main() {
    println!("cargo::rerun-if-changed=schemas");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("schemas");
    let files = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = files.filter_map(|file| file.strip_suffix(".schema.json").map(str::to_owned)).collect();
    names.sort();
    let entry = |name: &String| {
        format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/schemas/{name}.schema.json\"))),")
    };
    let table = format!("&[{}]", names.iter().map(entry).collect::<String>());
    std::fs::write(Path::new(&std::env::var("OUT_DIR").unwrap()).join("schemas.rs"), table).unwrap();
}
