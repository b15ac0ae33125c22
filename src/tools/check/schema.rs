//! `sente schema`: the JSON Schemas of the data formats, for editors and other tools.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use sente_assets::Format;
use sente_kernel::Result;

#[derive(Args)]
pub struct Options {
    /// The format to print; without one, all are listed
    #[arg(conflicts_with = "out")]
    name: Option<String>,
    /// Write every schema into this folder, as NAME.schema.json
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(options: Options) -> Result<bool> {
    if let Some(folder) = options.out {
        let write = |format: &Format| {
            crate::session::write(&folder.join(format!("{}.schema.json", format.name)), format.text.as_bytes())
        };
        return Format::all().iter().try_for_each(write).map(|()| true);
    }
    let line = |format: &Format| {
        let patterns = format.schema()["x-files"].as_array().into_iter().flatten().filter_map(|json| json.as_str());
        let version = format.version().map_or(1, |(_, newest)| newest);
        format!("{:<12}version {version}  {}\n", format.name, patterns.collect::<Vec<_>>().join(", "))
    };
    let text = match options.name {
        Some(name) => Format::named(&name)?.text.to_owned(),
        None => Format::all().iter().map(line).collect(),
    };
    let _ = std::io::stdout().write_all(text.as_bytes());
    Ok(true)
}
