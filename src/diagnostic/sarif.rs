//! Findings as a SARIF 2.1.0 log, for code scanning services and editors.

use std::collections::BTreeSet;

use pulldown_cmark::{Event, Parser};
use serde_json::{Value, json};

use super::{Code, Diagnostic, identity};
use crate::source::path;

/// Its tables give each code's meaning and cure.
const MANUAL: &str = include_str!("../../docs/findings.md");

pub fn log(findings: &[Diagnostic]) -> Value {
    let codes: BTreeSet<Code> = findings.iter().map(|finding| finding.code).collect();
    let rules: Vec<Value> = codes.into_iter().map(rule).collect();
    let fingerprints = identity::fingerprints(findings);
    let results: Vec<Value> =
        findings.iter().zip(&fingerprints).map(|(finding, fingerprint)| result(finding, fingerprint)).collect();
    json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "docsbuild", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    })
}

fn rule(code: Code) -> Value {
    let (meaning, cure) = explanation(code).unwrap_or((code.name(), ""));
    let meaning = plain_text(meaning);
    let cure = plain_text(cure);
    json!({
        "id": code,
        "shortDescription": {"text": code.name().replace('-', " ")},
        "fullDescription": {"text": message_text(&meaning)},
        "help": {"text": message_text(&format!("{meaning} {cure}"))},
        "defaultConfiguration": {"level": code.default_level()},
    })
}

/// The meaning and the cure in Markdown, from the code's row in the manual.
fn explanation(code: Code) -> Option<(&'static str, &'static str)> {
    let start = format!("| `{}` | ", code.name());
    let row = MANUAL.lines().find_map(|line| line.strip_prefix(&start))?;
    row.trim_end_matches([' ', '|']).split_once(" | ")
}

/// The text without its links, which lead to other pages of the manual.
fn plain_text(markdown: &str) -> String {
    let mut text = String::new();
    for event in Parser::new(markdown) {
        match event {
            Event::Text(words) => text += &words,
            Event::Code(code) => text += &format!("`{code}`"),
            _ => {}
        }
    }
    text
}

/// In a message, `[a](b)` would be a link and braces a placeholder.
fn message_text(text: &str) -> String {
    text.replace("](", "] (").replace('{', "{{").replace('}', "}}")
}

fn result(finding: &Diagnostic, fingerprint: &str) -> Value {
    let text = message_text(&format!("{}\nhelp: {}", finding.message, finding.help));
    let span = &finding.span;
    let end = span.range.start + span.text().trim_end_matches('\n').len();
    let end = span.source.span(end..end);
    json!({
        "ruleId": finding.code,
        "level": finding.severity(),
        "message": {"text": text},
        "partialFingerprints": {"docsbuildFinding/v1": fingerprint},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": path::to_url(&finding.file_in_repository()), "uriBaseId": "%SRCROOT%"},
            "region": {
                "startLine": finding.span.line(),
                "startColumn": finding.span.column(),
                "endLine": end.line(),
                "endColumn": end.column(),
            },
        }}],
    })
}
