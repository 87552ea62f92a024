//! Paths, positions and findings as the protocol writes them.
//!
//! A path is a URI. A position is a line and a number of UTF-16 code units, both counted from 0.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use url::Url;

use crate::diagnostic::Diagnostic;
use crate::source::{Source, Span, path};

/// The protocol's numbers for the severity of a finding or a message.
pub const ERROR: u8 = 1;
const WARNING: u8 = 2;

/// The path as the site spells it, with the symlinks above it resolved. Returns `None` for a URI that is no file's.
pub fn path_of(uri: &Value) -> Option<PathBuf> {
    Some(path::with_real_folders(&Url::parse(uri.as_str()?).ok()?.to_file_path().ok()?))
}

pub fn uri_of(file: &Path) -> String {
    Url::from_file_path(file).map(String::from).unwrap_or_default()
}

/// A position past the end of a line or of the text is at that end.
pub fn offset_of(source: &Source, position: &Value) -> usize {
    let number = |key: &str| usize::try_from(position[key].as_u64().unwrap_or(0)).unwrap_or(0);
    let start = source.offset_after_lines(number("line"));
    let wanted_units = number("character");
    let line = source.text[start..].split('\n').next().unwrap_or_default();
    let mut units = 0;
    for (offset, c) in line.char_indices() {
        if units >= wanted_units {
            return start + offset;
        }
        units += c.len_utf16();
    }
    start + line.len()
}

pub fn range_of(span: &Span) -> Value {
    let position = |offset: usize| {
        let (number, line) = span.source.line_at(offset);
        json!({"line": number - 1, "character": span.source.text[line.start..offset].encode_utf16().count()})
    };
    json!({"start": position(span.range.start), "end": position(span.range.end)})
}

pub fn location_of(span: &Span) -> Value {
    json!({"uri": uri_of(&span.source.path), "range": range_of(span)})
}

pub fn text_edit(span: &Span, text: &str) -> Value {
    json!({"range": range_of(span), "newText": text})
}

pub fn diagnostic(finding: &Diagnostic) -> Value {
    json!({
        "range": range_of(&finding.span),
        "severity": if finding.is_error() { ERROR } else { WARNING },
        "code": finding.code.name(),
        "source": "docsbuild",
        "message": format!("{}\nhelp: {}", finding.message, finding.help),
    })
}
