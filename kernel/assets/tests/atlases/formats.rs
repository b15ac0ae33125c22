use sente_assets::{Document, Format};
use sente_kernel::Code;
use serde_json::{Value as Json, json};

use crate::{Game, place};

const ANNOTATIONS: &str = "$schema $id $comment title description default examples x-files x-keys";
const CHECKED: &str = "type enum const required minItems maxItems minLength minimum maximum exclusiveMinimum format";

fn check_keywords(format: &Format, schema: &Json) {
    for (keyword, argument) in schema.as_object().into_iter().flatten() {
        match keyword.as_str() {
            "properties" | "$defs" => argument.as_object().unwrap().values().for_each(|it| check_keywords(format, it)),
            "anyOf" | "prefixItems" => argument.as_array().unwrap().iter().for_each(|it| check_keywords(format, it)),
            "items" | "additionalProperties" => check_keywords(format, argument),
            "$ref" => {
                let reference = argument.as_str().unwrap();
                let (file, pointer) = reference.split_once('#').unwrap_or((reference, ""));
                let other = file.strip_suffix(".schema.json").map_or(format, |name| Format::named(name).unwrap());
                assert!(other.schema().pointer(pointer).is_some(), "{}: {reference}", format.name);
            }
            other => {
                let is_known = ANNOTATIONS.split(' ').chain(CHECKED.split(' ')).any(|known| known == other);
                assert!(is_known, "{} uses {other}, which nothing checks", format.name);
            }
        }
    }
}

#[test]
fn every_format_has_a_version_and_only_keywords_that_are_checked() {
    assert!(Format::all().len() >= 7);
    for format in Format::all() {
        check_keywords(format, format.schema());
        let (key, newest) = format.version().unwrap_or_else(|| panic!("{} has no version", format.name));
        assert_eq!(Document::of_data(json!({key: newest + 1})).check(format)[0].code, Code::Unsupported);
    }
}

#[test]
fn a_file_is_known_by_its_schema_its_name_or_its_keys() {
    let name = |path, json| Format::of_file(path, &json).map(|format| format.name);
    assert_eq!(name("a.atlas.json", json!({"$schema": "../schemas/clips.schema.json"})), Some("clips"));
    assert_eq!(name("art/Hero.Atlas.JSON", json!({})), Some("atlas"));
    assert_eq!(name("boss.json", json!({"patterns": {}})), Some("patterns"));
    assert_eq!([name("notes.json", json!({"a": 1})), name("myproject.json", json!({}))], [None; 2]);
}

#[test]
fn a_fault_is_in_the_same_place_however_the_file_was_saved() {
    let game = Game::new();
    let text = "{\n  \"weapons\": [\n    {\"id\": \"ружьё \\\"x\\\"\", \"rpm\": \"fast\"}\n  ]\n}";
    let utf16 = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into(), format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(), utf16] {
        game.write("guns.json", bytes);
        let error = game.assets.files.read_format("weapons", "guns.json").err().unwrap();
        assert_eq!(
            (place(&error), &*error.message),
            (("guns.json", 3, 34), "weapons[0].rpm must be a number, not 'fast'")
        );
    }
}

#[test]
fn what_strict_json_forbids_is_named() {
    let game = Game::new();
    let cases = [
        ("{\"я\": 1, // two\n}", 10, "no comments"),
        ("{'a': 1}", 2, "double quotes"),
        ("{\"a\": 1,}", 9, "trailing comma"),
        ("{\"a\": \"art\\hero.png\"}", 12, "write a path with /"),
        ("", 1, "empty"),
    ];
    for (text, column, hint) in cases {
        game.write("a.json", text);
        let error = game.assets.files.read_json::<Json>("a.json").unwrap_err();
        assert!(place(&error) == ("a.json", 1, column) && error.message.contains(hint), "{error}");
    }
}

#[test]
fn unknown_and_repeated_keys_are_warnings() {
    let game = Game::new();
    game.write("a.json", "{\"$schema\": \"x\", \"verison\": 1, \"actions\": {\"a/b\": \"x\",\n\"a/b\": [\"y\"]}}");
    let document = game.assets.files.read_format("input", "a.json").unwrap();
    let warnings: Vec<_> = document.warnings.iter().map(|warning| (place(warning), warning.message.as_str())).collect();
    let unknown = (("a.json", 1, 29), "verison is not known, and is ignored; did you mean 'version'?");
    assert_eq!(warnings, [unknown, (("a.json", 2, 8), "actions.a/b is given twice, and only the last counts")]);
}

#[test]
fn of_several_forms_the_nearest_is_reported() {
    let first = |json| Document::of_data(json).check(Format::named("input").unwrap()).remove(0).message.clone();
    assert_eq!(first(json!({"actions": {"a": 5}})), "actions.a must be a string or a list or an object, not 5");
    assert_eq!(first(json!({"actions": {"a": {"keys": [1]}}})), "actions.a.keys[0] must be a string, not 1");
    assert_eq!(first(json!({})), "the file needs 'actions'");
}
