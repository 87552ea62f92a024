//! Findings as JSON, for other programs.

use serde::Serialize;

use super::{Code, Diagnostic, Level};

#[derive(Debug, PartialEq, Serialize)]
pub struct Record<'a> {
    code: Code,
    severity: Level,
    file: String,
    line: usize,
    column: usize,
    message: &'a str,
    help: &'a str,
}

pub fn records(findings: &[Diagnostic]) -> Vec<Record<'_>> {
    findings.iter().map(record).collect()
}

fn record(finding: &Diagnostic) -> Record<'_> {
    Record {
        code: finding.code,
        severity: finding.level,
        file: finding.span.file(),
        line: finding.span.line(),
        column: finding.span.column(),
        message: &finding.message,
        help: &finding.help,
    }
}
