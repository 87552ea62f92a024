//! Findings as a SARIF 2.1.0 log, for code scanning services and editors.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Code, Diagnostic};
use crate::source::path;

pub fn log(findings: &[Diagnostic]) -> Value {
    let codes: BTreeSet<Code> = findings.iter().map(|finding| finding.code).collect();
    let rules: Vec<Value> = codes.into_iter().map(rule).collect();
    json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "docsbuild", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "results": findings.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}

fn rule(code: Code) -> Value {
    json!({
        "id": code,
        "shortDescription": {"text": code.name().replace('-', " ")},
        "defaultConfiguration": {"level": code.default_level()},
    })
}

fn result(finding: &Diagnostic) -> Value {
    // In a message, `[a](b)` would be a link and braces a placeholder.
    let text = format!("{}\nhelp: {}", finding.message, finding.help);
    let text = text.replace("](", "] (").replace('{', "{{").replace('}', "}}");
    json!({
        "ruleId": finding.code,
        "level": finding.severity(),
        "message": {"text": text},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": path::to_url(&finding.file_in_repository()), "uriBaseId": "%SRCROOT%"},
            "region": {
                "startLine": finding.span.line(),
                "startColumn": finding.span.column(),
                "endColumn": finding.end_column(),
            },
        }}],
    })
}
