//! The YAML between `---` lines at the top of a Markdown page.

use serde_json::{Map, Value};

use super::text::{offset_in, trimmed_lines};
use super::{Parser, yaml};
use crate::config::Extension;
use crate::diagnostic::Code;
use crate::document::{Block, DefinitionKind, plain_text};
use crate::source::Excerpt;

/// The YAML and the rest, if `text` opens with what is meant as front matter rather than a rule.
pub fn split(text: &str) -> Option<(&str, &str)> {
    let mut lines = text.trim_start_matches('\n').split_inclusive('\n');
    let opening = lines.next()?;
    if opening.trim_end() != "---" {
        return None;
    }
    let closing = lines.find(|line| matches!(line.trim_end(), "---" | "..."))?;
    let between = &text[offset_in(text, opening) + opening.len()..offset_in(text, closing)];
    let rest = &text[offset_in(text, closing) + closing.len()..];
    if looks_like_yaml(between) { Some((between, rest)) } else { None }
}

fn looks_like_yaml(text: &str) -> bool {
    let Some(first_line) = trimmed_lines(text).find(|line| !line.starts_with('#')) else {
        // Lines that start with `#` are headings between two rules, unless one looks like a key that is commented out.
        return !text.contains('#') || text.contains(':');
    };
    let Some((key, _)) = first_line.split_once(':') else { return false };
    key.chars().all(|c| c.is_alphanumeric() || "-_.\"' ".contains(c))
}

/// Takes in the front matter, and returns the text after it.
pub fn read(parser: &mut Parser, text: Excerpt) -> Excerpt {
    let Some((front_matter, body)) = split(&text) else { return text };
    match serde_saphyr::from_str::<Option<Map<String, Value>>>(front_matter) {
        Ok(fields) => apply(parser, &Value::Object(fields.unwrap_or_default())),
        Err(error) => report_error(parser, &text.part(front_matter), &error),
    }
    text.part(body)
}

fn report_error(parser: &mut Parser, front_matter: &Excerpt, error: &serde_saphyr::Error) {
    let span = yaml::error_span(front_matter, error);
    if error.budget_breach().is_some() {
        parser.report_limit(span, "the front matter is too large or too deeply nested".into());
        return;
    }
    let message = format!("the front matter is not valid YAML: {}", yaml::error_reason(error));
    let help = "write `key: value` lines, indent with spaces, and put a value that holds `:` in quotes";
    parser.report(Code::InvalidSyntax, span, message, help);
}

/// A field list that opens the page is metadata too, as it is in reST.
pub fn take_opening_fields(parser: &mut Parser, blocks: &mut Vec<Block>) {
    let Some(Block::Definitions(DefinitionKind::Fields, fields)) = blocks.first() else { return };
    for field in fields {
        let value = match &field.body[..] {
            [Block::Plain(words) | Block::Paragraph(words)] => plain_text(words),
            _ => String::new(),
        };
        parser.document.fields.insert(plain_text(&field.terms.concat()), value.trim().to_owned());
    }
    blocks.remove(0);
}

fn apply(parser: &mut Parser, fields: &Value) {
    parser.document.fields.extend(scalars(fields));
    if let Some(description) = parser.document.fields.get("description") {
        parser.document.html_meta.insert("description".into(), description.clone());
    }
    for options in [fields, &fields["myst"]] {
        parser.document.html_meta.extend(scalars(&options["html_meta"]));
        parser.substitutions.extend(scalars(&options["substitutions"]));
    }
    for name in fields["myst"]["enable_extensions"].as_array().into_iter().flatten() {
        if let Ok(extension) = serde_json::from_value::<Extension>(name.clone()) {
            parser.extensions.push(extension);
        }
    }
}

/// The keys of `table` whose values are not lists or tables, with those values as text.
fn scalars(table: &Value) -> impl Iterator<Item = (String, String)> {
    table.as_object().into_iter().flatten().filter_map(|(key, value)| match value {
        Value::String(text) => Some((key.clone(), text.clone())),
        Value::Null => Some((key.clone(), String::new())),
        Value::Bool(_) | Value::Number(_) => Some((key.clone(), value.to_string())),
        Value::Array(_) | Value::Object(_) => None,
    })
}
