//! The part of JSON Schema that our formats use, with messages for authors. A test keeps the schemas within it.
//!
//! It is kinder than the standard in two ways: an unknown key is a warning, and null counts as leaving a key out.

use serde_json::{Map, Value as Json};

use super::places::escaped;
use super::{Format, list};

/// Of each severity. Placing a finding reads the whole text.
pub const MAX_FINDINGS: usize = 50;

/// Each finding is a JSON pointer and what is wrong there.
#[derive(Default)]
pub struct Findings {
    pub errors: Vec<(String, String)>,
    pub warnings: Vec<(String, String)>,
    pub references: Vec<String>,
}

/// A place in the data, spelled out only when there is something to say about it.
#[derive(Clone, Copy)]
enum Trail<'a> {
    Top,
    Key(&'a Trail<'a>, &'a str),
    Index(&'a Trail<'a>, usize),
}

impl Trail<'_> {
    fn pointer(&self) -> String {
        match self {
            Self::Top => String::new(),
            Self::Key(parent, key) => format!("{}/{}", parent.pointer(), escaped(key)),
            Self::Index(parent, index) => format!("{}/{index}", parent.pointer()),
        }
    }
}

/// A schema, and the file that its `$ref`s start from.
#[derive(Clone, Copy)]
struct Rule<'a> {
    root: &'a Json,
    schema: &'a Json,
}

impl<'a> Rule<'a> {
    fn with(self, schema: &'a Json) -> Self {
        Self { schema, ..self }
    }

    fn follow(self, reference: &str) -> Option<Self> {
        let (file, pointer) = reference.split_once('#').unwrap_or((reference, ""));
        let root =
            if file.is_empty() { self.root } else { Format::named(file.strip_suffix(".schema.json")?).ok()?.schema() };
        Some(Self { root, schema: root.pointer(pointer)? })
    }

    /// The types that it allows, or none if it does not say.
    fn types(self) -> Vec<&'a str> {
        match (&self.schema["type"], self.schema["$ref"].as_str().and_then(|reference| self.follow(reference))) {
            (Json::Null, Some(other)) => other.types(),
            (Json::Null, None) => list(&self.schema["anyOf"]).flat_map(|one| self.with(one).types()).collect(),
            (types, _) => type_names(types).collect(),
        }
    }
}

pub fn validate(schema: &Json, json: &Json) -> Findings {
    let mut findings = Findings::default();
    findings.check(Rule { root: schema, schema }, json, Trail::Top);
    findings
}

fn type_names(types: &Json) -> impl Iterator<Item = &str> {
    types.as_str().into_iter().chain(list(types).filter_map(Json::as_str))
}

fn is_of_type(json: &Json, name: &str) -> bool {
    match json {
        Json::Null => name == "null",
        Json::Bool(_) => name == "boolean",
        Json::Number(n) => name == "number" || (name == "integer" && n.as_f64().is_some_and(|n| n.fract() == 0.0)),
        Json::String(_) => name == "string",
        Json::Array(_) => name == "array",
        Json::Object(_) => name == "object",
    }
}

fn wrong_type<'a>(types: impl Iterator<Item = &'a str>, json: &Json) -> String {
    let mut wanted: Vec<_> = types
        .map(|name| match name {
            "boolean" => "true or false",
            "number" => "a number",
            "integer" => "a whole number",
            "string" => "a string",
            "array" => "a list",
            "object" => "an object",
            other => other,
        })
        .collect();
    wanted.dedup();
    format!("must be {}, not {}", wanted.join(" or "), shown(json))
}

fn shown(json: &Json) -> String {
    match json {
        Json::Array(_) => "a list".to_owned(),
        Json::Object(_) => "an object".to_owned(),
        Json::String(text) => format!("'{}'", text.chars().take(60).collect::<String>()),
        other => other.to_string(),
    }
}

fn is_equal(a: &Json, b: &Json) -> bool {
    a == b || (a.is_number() && a.as_f64() == b.as_f64())
}

fn suggestion<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> String {
    let given = given.chars().take(60).collect::<String>().to_lowercase();
    let distances = known.map(|name| (strsim::osa_distance(&given, &name.to_lowercase()), name));
    let nearest = distances.min().filter(|&(distance, _)| distance <= given.len() / 3);
    nearest.map_or_else(String::new, |(_, name)| format!("; did you mean '{name}'?"))
}

/// What one keyword has against a value itself, without looking into it.
fn objection(keyword: &str, argument: &Json, json: &Json) -> Option<String> {
    let numbers = || json.as_f64().zip(argument.as_f64());
    let lengths = || json.as_array().map(|items| items.len() as u64).zip(argument.as_u64());
    Some(match keyword {
        "type" if !type_names(argument).any(|name| is_of_type(json, name)) => wrong_type(type_names(argument), json),
        "const" if !is_equal(argument, json) => format!("must be {}, not {}", shown(argument), shown(json)),
        "enum" if !list(argument).any(|choice| is_equal(choice, json)) => {
            let choices: Vec<_> =
                list(argument).map(|choice| choice.as_str().map_or(shown(choice), Into::into)).collect();
            format!("must be one of {}, not {}", choices.join(", "), shown(json))
        }
        "minimum" if numbers().is_some_and(|(n, least)| n < least) => {
            format!("must be at least {argument}, not {json}")
        }
        "maximum" if numbers().is_some_and(|(n, most)| n > most) => format!("must be at most {argument}, not {json}"),
        "exclusiveMinimum" if numbers().is_some_and(|(n, floor)| n <= floor) => {
            format!("must be above {argument}, not {json}")
        }
        "minItems" if lengths().is_some_and(|(n, least)| n < least) => format!("needs at least {argument} items"),
        "maxItems" if lengths().is_some_and(|(n, most)| n > most) => format!("has more than {argument} items"),
        "minLength" if (json.as_str()?.chars().count() as u64) < argument.as_u64()? => "is too short".to_owned(),
        "required" => {
            let fields = json.as_object()?;
            let missing = list(argument).filter_map(Json::as_str).find(|&key| !fields.contains_key(key))?;
            format!("needs '{missing}'")
        }
        _ => return None,
    })
}

impl Findings {
    fn fail(&mut self, trail: Trail, problem: String) {
        if self.errors.len() < MAX_FINDINGS {
            self.errors.push((trail.pointer(), problem));
        }
    }

    fn check(&mut self, rule: Rule, json: &Json, trail: Trail) {
        let Some(keywords) = rule.schema.as_object() else { return };
        // Before any descent, so that the wrong branches of an `anyOf` cost nothing at depth.
        if let Some(problem) = keywords.iter().find_map(|(keyword, argument)| objection(keyword, argument, json)) {
            return self.fail(trail, problem);
        }
        for (keyword, argument) in keywords {
            match (keyword.as_str(), json) {
                ("$ref", _) => {
                    let other = argument.as_str().and_then(|reference| rule.follow(reference));
                    self.check(other.expect("a test follows every $ref"), json, trail);
                }
                ("anyOf", _) => self.check_any(rule, argument, json, trail),
                ("format", Json::String(_)) if argument == "path" => self.references.push(trail.pointer()),
                _ => {}
            }
        }
        match json {
            Json::Object(fields) => self.check_fields(rule, fields, trail),
            Json::Array(items) => {
                let (first, rest) = (&rule.schema["prefixItems"], &rule.schema["items"]);
                for (index, item) in items.iter().enumerate() {
                    self.check(rule.with(first.get(index).unwrap_or(rest)), item, Trail::Index(&trail, index));
                }
            }
            _ => {}
        }
    }

    fn check_fields(&mut self, rule: Rule, fields: &Map<String, Json>, trail: Trail) {
        let (known, others) = (rule.schema["properties"].as_object(), &rule.schema["additionalProperties"]);
        for (key, field) in fields {
            let here = Trail::Key(&trail, key);
            match known.and_then(|known| known.get(key)) {
                Some(_) if field.is_null() && !list(&rule.schema["required"]).any(|name| name == key) => {}
                Some(schema) => self.check(rule.with(schema), field, here),
                None if others != false => self.check(rule.with(others), field, here),
                None if self.warnings.len() < MAX_FINDINGS => {
                    let advice = suggestion(key, known.into_iter().flat_map(Map::keys).map(String::as_str));
                    self.warnings.push((here.pointer(), format!("is not known, and is ignored{advice}")));
                }
                None => {}
            }
        }
    }

    /// Reports what the branch that comes nearest has to say.
    fn check_any(&mut self, rule: Rule, branches: &Json, json: &Json, trail: Trail) {
        let mut nearest: Option<(_, Self)> = None;
        for branch in list(branches).map(|branch| rule.with(branch)) {
            let types = branch.types();
            if !types.is_empty() && !types.iter().any(|name| is_of_type(json, name)) {
                continue;
            }
            let mut found = Self::default();
            found.check(branch, json, trail);
            let depth = found.errors.first().map_or(usize::MAX, |(pointer, _)| pointer.matches('/').count());
            let distance = (std::cmp::Reverse(depth), found.errors.len() + found.warnings.len());
            if nearest.as_ref().is_none_or(|(best, _)| distance < *best) {
                nearest = Some((distance, found));
            }
            if distance.1 == 0 {
                break;
            }
        }
        let Some((_, found)) = nearest else {
            return self.fail(trail, wrong_type(list(branches).flat_map(|one| rule.with(one).types()), json));
        };
        for (all, more) in [(&mut self.errors, found.errors), (&mut self.warnings, found.warnings)] {
            all.extend(more.into_iter().take(MAX_FINDINGS - all.len()));
        }
        self.references.extend(found.references);
    }
}
