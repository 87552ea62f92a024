//! The YAML between `---` lines at the top of a Markdown page.

use serde_json::{Map, Value};

use super::Parser;
use crate::diagnostic::Code;
use crate::document::{Block, DefinitionKind, plain_text};
use crate::source::{Excerpt, Span};

/// The YAML and the rest, if `text` opens with what is meant as front matter rather than a rule.
pub fn split(text: &str) -> Option<(&str, &str)> {
    let mut lines = text.trim_start_matches('\n').split_inclusive('\n');
    let opening = lines.next().filter(|line| line.trim_end() == "---")?;
    let closing = lines.find(|line| matches!(line.trim_end(), "---" | "..."))?;
    let offset = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    let yaml = &text[offset(opening) + opening.len()..offset(closing)];
    let first = yaml.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    let is_key = |line: &str| {
        line.split_once(':').is_some_and(|(key, _)| key.chars().all(|c| c.is_alphanumeric() || "-_.\"' ".contains(c)))
    };
    first
        .map_or(!yaml.contains('#') || yaml.contains(':'), is_key)
        .then(|| (yaml, &text[offset(closing) + closing.len()..]))
}

/// Takes in the front matter, and returns the text after it.
pub fn read(parser: &mut Parser, text: Excerpt) -> Excerpt {
    let Some((yaml, body)) = split(&text) else { return text };
    match serde_saphyr::from_str::<Option<Map<String, Value>>>(yaml) {
        Ok(fields) => apply(parser, &Value::Object(fields.unwrap_or_default())),
        Err(error) if error.budget_breach().is_some() => {
            parser.report_limit(
                yaml_error(&text.part(yaml), &error).0,
                "the front matter is too large or too deeply nested".into(),
            );
        }
        Err(error) => {
            let (span, reason) = yaml_error(&text.part(yaml), &error);
            let help = "write `key: value` lines, indent with spaces, and put a value that holds `:` in quotes";
            parser.report(Code::InvalidSyntax, span, format!("the front matter is not valid YAML: {reason}"), help);
        }
    }
    text.part(body)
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
    let extensions = fields["myst"]["enable_extensions"].as_array().into_iter().flatten();
    parser
        .extensions
        .extend(extensions.filter_map(|name| serde_json::from_value::<crate::config::Extension>(name.clone()).ok()));
}

fn scalars(table: &Value) -> impl Iterator<Item = (String, String)> {
    table.as_object().into_iter().flatten().filter_map(|(key, value)| match value {
        Value::String(text) => Some((key.clone(), text.clone())),
        Value::Null => Some((key.clone(), String::new())),
        Value::Bool(_) | Value::Number(_) => Some((key.clone(), value.to_string())),
        Value::Array(_) | Value::Object(_) => None,
    })
}

/// Errors of syntax know only their line and column.
pub fn yaml_span(yaml: &Excerpt, location: serde_saphyr::Location) -> Span {
    let by_position = || {
        let line = yaml.lines().nth((location.line() as usize).saturating_sub(1))?;
        let column = line.char_indices().nth((location.column() as usize).saturating_sub(1));
        Some(yaml.range_of(line).start + column.map_or(line.len(), |(at, _)| at))
    };
    let span = location.span();
    let start = span.byte_offset().map(|offset| offset as usize).or_else(by_position).unwrap_or(0).min(yaml.len());
    yaml.span(start..(start + span.byte_len().unwrap_or(1) as usize).min(yaml.len()))
}

/// Where the error is, and its reason without the position, which counts from the YAML's start.
pub fn yaml_error(yaml: &Excerpt, error: &serde_saphyr::Error) -> (Span, String) {
    let span = error.location().map_or_else(|| yaml.span(0..0), |location| yaml_span(yaml, location));
    let reason = error.without_snippet().to_string();
    (span, reason.split(" at line ").next().unwrap_or_default().to_owned())
}
