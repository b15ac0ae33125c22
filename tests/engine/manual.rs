//! The manual and the types say what the engine does.

use std::path::{Path, PathBuf};

use sente::Code;

use crate::harness::{Game, check};

fn files_in(folder: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let wanted = paths.filter(|path| path.extension().is_some_and(|found| found == extension));
    wanted.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

fn pages() -> Vec<(PathBuf, String)> {
    let readme = ("README.md".into(), std::fs::read_to_string("README.md").unwrap());
    files_in("docs", "md").into_iter().chain([readme]).collect()
}

#[test]
fn every_sample_that_needs_no_map_file_runs() {
    let mut n_samples = 0;
    for (path, page) in pages() {
        let samples = page.split("```js\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        for sample in samples
            .filter(|sample| !sample.contains(".tmx'") && !sample.contains(".json'") && !sample.contains(".aseprite'"))
        {
            eprintln!("{}:\n{sample}", path.display());
            let images = sample.split('\'').filter(|word| word.ends_with(".png"));
            let game = images.fold(Game::new(sample), |game, name| game.image(name, 256, 256, |_, _| [255; 4]));
            let sounds = sample.split('\'').filter(|word| word.ends_with(".wav") || word.ends_with(".ogg"));
            let game = sounds.fold(game, |game, name| game.file(name, include_bytes!("../acceptance/sounds/sine.ogg")));
            let documents =
                page.split("```xml\n<!-- ").skip(1).filter_map(|rest| rest.split("```").next()?.split_once(" -->"));
            let game = documents.fold(game, |game, (name, text)| game.file(name, text.as_bytes()));
            game.play(|game| game.frames(30));
            n_samples += 1;
        }
    }
    assert!(n_samples >= 8);
}

#[test]
fn every_link_leads_to_a_page_and_a_heading() {
    for (path, page) in pages().into_iter().chain(files_in("docs/reference", "md")) {
        let links = page.split("](").skip(1).filter_map(|rest| rest.split_once(')')).map(|(link, _)| link);
        for link in links.filter(|link| !link.starts_with("https://") && !link.contains(' ')) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.parent().unwrap_or(Path::new("")).join(file) };
            let slug = |line: &str| line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            let has_heading = || std::fs::read_to_string(&target).unwrap().lines().any(|line| slug(line) == anchor);
            assert!(target.exists() && (anchor.is_empty() || has_heading()), "{}: {link}", path.display());
        }
    }
}

#[test]
fn every_error_code_is_explained() {
    let page = std::fs::read_to_string("docs/errors.md").unwrap();
    assert!(Code::ALL.iter().all(|code| page.contains(&format!("| `{}` |", code.name()))));
}

#[test]
fn the_types_list_exactly_what_dollar_has() {
    let owners = [
        ("Dollar", "$"),
        ("Wrapper", "$.fn"),
        ("World", "$.world"),
        ("Time", "$.time"),
        ("Input", "$.input"),
        ("Camera", "$.camera"),
        ("Random", "$.random"),
        ("Pools", "$.pool"),
        ("Maths", "$.math"),
        ("Diag", "$.diag"),
        ("Agent", "$.agent"),
        ("Debug", "$.debug"),
        ("Store", "$.store"),
        ("FileSystem", "$.fs"),
        ("Gfx", "$.gfx"),
        ("Viewports", "$.viewport"),
        ("Fonts", "$.font"),
        ("Lighting", "$.gfx.light"),
        ("Particles", "$.particles"),
        ("Fx", "$.fx"),
        ("Tilemaps", "$.tilemap"),
        ("FrameClips", "$.clip"),
        ("Atlases", "$.atlas"),
        ("Resources", "$.resource"),
        ("Reloading", "$.reload"),
        ("Scripts", "$.script"),
        ("Curves", "$.curve"),
        ("Machines", "$.state"),
        ("SoundControl", "$.sound"),
        ("AudioControl", "$.audio"),
        ("Sfx", "$.sfx"),
        ("GameUi", "$.ui"),
    ];
    let types: String = files_in("script/types", "ts").into_iter().map(|(_, text)| text).collect();
    let mut script = String::from(
        "const faults = [];
        function isReal(owner, name) {
            try {
                owner[name];
                return name in owner;
            } catch (error) {
                return error.code !== 'E_UNSUPPORTED';
            }
        }
        function compare(path, owner, declared) {
            for (const name of declared) if (name && !isReal(owner, name)) faults.push(`no ${path}.${name}`);
            for (const name in owner) if (!declared.includes(name)) faults.push(`undeclared ${path}.${name}`);
        }",
    );
    for (interface, owner) in owners {
        let bodies = types.split("\ninterface ").filter(|body| body.split([' ', '<']).next() == Some(interface));
        let lines = bodies.flat_map(|body| body.lines().take_while(|line| *line != "}"));
        let members = lines.filter_map(|line| line.strip_prefix("  ")).map(|line| line.trim_start_matches("readonly "));
        let names: Vec<_> = members.filter_map(|line| line.split(|c: char| !c.is_alphanumeric()).next()).collect();
        script += &format!("compare({owner:?}, {owner}, {names:?});");
    }
    check(&(script + "equal(faults, []);"));
}
