//! Turns the value of a setting of `conf.py` into that of its key in `docsbuild.toml`.

use serde_json::{Map, Value, json};

use crate::config::Extension;
use crate::config::python::{items_or_self, text};
use crate::diagnostic::Code;
use crate::source::path;

const SUPPRESSIBLE: &[(&str, Code)] = &[
    ("toc.not_included", Code::UnindexedPage),
    ("toc.not_readable", Code::MissingPage),
    ("toc.duplicate_entry", Code::DuplicateEntry),
    ("toc.circular", Code::ToctreeCycle),
    ("toc.no_title", Code::MissingTitle),
    ("ref.ref", Code::UnresolvedReference),
    ("myst.xref_missing", Code::UnresolvedReference),
    ("myst.xref_missing", Code::BrokenAnchor),
    ("myst.directive_unknown", Code::UnknownDirective),
    ("myst.role_unknown", Code::UnknownRole),
    ("image.not_readable", Code::MissingFile),
    ("misc.highlighting_failure", Code::UnknownLanguage),
    ("docutils", Code::InvalidSyntax),
    ("duplicate_declaration.c", Code::DuplicateSymbol),
    ("duplicate_declaration.cpp", Code::DuplicateSymbol),
];

/// One string, or those of a list; of a pair such as `("a.css", {…})`, the first.
pub fn strings(value: &Value) -> impl Iterator<Item = String> {
    items_or_self(value).iter().filter_map(|item| text(item.get(0).unwrap_or(item)))
}

/// Text, or a list of texts joined into one. `None` if it is empty.
pub fn words(value: &Value, _: &str) -> Option<Value> {
    let joined = strings(value).collect::<Vec<_>>().join("; ");
    if joined.is_empty() { None } else { Some(joined.into()) }
}

pub fn list(value: &Value, _: &str) -> Option<Value> {
    Some(strings(value).collect())
}

pub fn macros_with_arguments(value: &Value, _: &str) -> Option<Value> {
    Some(strings(value).map(|name| format!("{name}()")).collect())
}

/// Breathe also knows Python, PHP and C#, whose sources docsbuild shows as C++.
pub fn languages(value: &Value, pattern_start: &str) -> Option<Value> {
    let known = value.as_object()?.iter().filter(|(_, language)| *language == "c" || *language == "cpp");
    Some(known.map(|(pattern, language)| (format!("{pattern_start}{pattern}"), language.clone())).collect())
}

/// MathJax takes a macro's body, or a list of the body, the number of parameters and the first one's default.
pub fn math_macros(macros: &Value) -> Option<Value> {
    let mut preamble = String::new();
    for (name, definition) in macros.as_object()? {
        let parts: Vec<String> = strings(definition).collect();
        let Some((body, parameters)) = parts.split_first() else { continue };
        let parameters: String = parameters.iter().map(|part| format!("[{part}]")).collect();
        preamble += &format!("\\newcommand{{\\{name}}}{parameters}{{{body}}}\n");
    }
    Some(preamble.into())
}

pub fn number_formats(value: &Value, _: &str) -> Option<Value> {
    let kinds = ["figure", "table", "code-block", "section"];
    Some(kinds.into_iter().filter_map(|kind| Some((kind, value.get(kind)?.as_str()?))).collect())
}

/// TOML has no `None`, and in a condition it is false.
pub fn without_none(value: &Value) -> Value {
    match value {
        Value::Null => false.into(),
        Value::Array(items) => items.iter().map(without_none).collect(),
        Value::Object(table) => table.iter().map(|(key, value)| (key.clone(), without_none(value))).collect(),
        other => other.clone(),
    }
}

pub fn flag(value: &Value, _: &str) -> Option<Value> {
    if value.is_boolean() {
        return Some(value.clone());
    }
    Some(Value::Bool(value.as_i64()? != 0))
}

pub fn file(value: &Value, base: &str) -> Option<Value> {
    match value.as_str()? {
        "" => None,
        url if url.contains("://") => Some(url.into()),
        name => Some(path::join(base, name).into()),
    }
}

pub fn files(value: &Value, base: &str) -> Option<Value> {
    Some(strings(value).map(|name| path::join(base, &name)).collect())
}

pub fn static_urls(value: &Value, _: &str) -> Option<Value> {
    Some(strings(value).map(|name| if name.contains("://") { name } else { format!("_static/{name}") }).collect())
}

pub fn entries(value: &Value, convert: fn(&Value) -> Option<Value>) -> Option<Value> {
    let mut converted = Map::new();
    for (key, entry) in value.as_object()? {
        if let Some(entry) = convert(entry) {
            converted.insert(key.clone(), entry);
        }
    }
    Some(converted.into())
}

pub fn extlink(pair: &Value) -> Option<Value> {
    let url = pair.get(0)?.as_str()?;
    // Before Sphinx 4 the caption was a prefix.
    Some(match pair.get(1).and_then(Value::as_str) {
        Some(title) if title.contains("%s") => json!({"url": url, "title": title}),
        Some(prefix) => json!({"url": url, "title": format!("{prefix}%s")}),
        None => json!({"url": url}),
    })
}

/// A scheme that is only allowed, in a list or with `None`, leads to the address as written.
pub fn url_schemes(value: &Value, _: &str) -> Option<Value> {
    let names: Vec<String> = match value.as_object() {
        Some(table) => table.keys().cloned().collect(),
        None => strings(value).collect(),
    };
    let mut schemes = Map::new();
    for name in names {
        if !matches!(name.as_str(), "http" | "https" | "mailto" | "ftp") {
            let pattern = url_scheme(&value[&name]).unwrap_or_else(|| json!({"url": format!("{name}:%s")}));
            schemes.insert(name, pattern);
        }
    }
    Some(schemes.into())
}

fn url_scheme(value: &Value) -> Option<Value> {
    let pattern = |value: &Value| Some(value.as_str()?.replace("{{path}}", "%s").replace("#{{fragment}}", ""));
    let url = pattern(value.get("url").unwrap_or(value))?;
    // MyST has further placeholders, which docsbuild lacks.
    if url.contains("{{") {
        return None;
    }
    Some(match value.get("title").and_then(pattern) {
        Some(title) => json!({"url": url, "title": title}),
        None => json!({"url": url}),
    })
}

pub fn suffixes(value: &Value, _: &str) -> Option<Value> {
    let pairs: Vec<(String, &str)> = match value.as_object() {
        Some(map) => {
            map.iter().map(|(suffix, parser)| (suffix.clone(), parser.as_str().unwrap_or("restructuredtext"))).collect()
        }
        None => strings(value).map(|suffix| (suffix, "restructuredtext")).collect(),
    };
    let mut extra = Map::new();
    for (suffix, parser) in pairs {
        if !matches!(suffix.as_str(), ".md" | ".rst" | ".ipynb") {
            let syntax = if parser == "restructuredtext" { "rst" } else { "markdown" };
            extra.insert(suffix, syntax.into());
        }
    }
    Some(extra.into())
}

/// MyST's other extensions are always on here, or change nothing.
pub fn extensions(value: &Value, _: &str) -> Option<Value> {
    let names = strings(value).map(|name| name.replace("attrs_image", "attrs_inline"));
    Some(names.filter(|name| serde_json::from_value::<Extension>(name.as_str().into()).is_ok()).collect())
}

pub fn suppressed(value: &Value, _: &str) -> Option<Value> {
    let covers =
        |written: &str, name: &str| written == name || name.split('.').next() == Some(written.trim_end_matches(".*"));
    let rows = SUPPRESSIBLE.iter().filter(|(name, _)| strings(value).any(|written| covers(&written, name)));
    Some(rows.map(|(_, code)| (code.name(), "allow")).collect())
}

/// To Sphinx, braces and a `[` that is never closed are no wildcards.
pub fn patterns(value: &Value, _: &str) -> Option<Value> {
    let escaped = |pattern: String| {
        let (closed, rest) = pattern.split_at(pattern.rfind(']').unwrap_or(0));
        (closed.to_owned() + &rest.replace('[', "[[]")).replace('{', "[{]").replace('}', "[}]")
    };
    Some(strings(value).map(escaped).collect())
}

pub fn paper(latex_elements: &Value, _: &str) -> Option<Value> {
    let size = latex_elements.get("papersize")?.as_str()?.trim_end_matches("paper");
    if size == "a4" || size == "letter" { Some(size.into()) } else { None }
}

/// The names in a list such as `[("c:type", "pthread_t")]`.
pub fn second_of_pairs(value: &Value) -> Option<Value> {
    Some(value.as_array()?.iter().filter_map(|pair| pair[1].as_str()).collect())
}
