//! Turns the positions that the YAML parser gives into spans, for front matter and for `_toc.yml`.

use serde_saphyr::{Error, Location};

use crate::source::{Excerpt, Span};

pub fn span(yaml: &Excerpt, location: Location) -> Span {
    let start = match location.span().byte_offset() {
        Some(offset) => offset as usize,
        // Errors of syntax know only their line and column.
        None => offset_of_line_and_column(yaml, location).unwrap_or(0),
    };
    let length = location.span().byte_len().unwrap_or(1) as usize;
    yaml.span(start.min(yaml.len())..(start + length).min(yaml.len()))
}

fn offset_of_line_and_column(yaml: &Excerpt, location: Location) -> Option<usize> {
    // Both are counted from 1.
    let line = yaml.lines().nth((location.line() as usize).saturating_sub(1))?;
    let before_column = line.chars().take((location.column() as usize).saturating_sub(1));
    Some(yaml.range_of(line).start + before_column.map(char::len_utf8).sum::<usize>())
}

pub fn error_span(yaml: &Excerpt, error: &Error) -> Span {
    match error.location() {
        Some(location) => span(yaml, location),
        None => yaml.span(0..0),
    }
}

/// The error's message without its position, which counts from the start of the YAML and not of the file.
pub fn error_reason(error: &Error) -> String {
    let message = error.without_snippet().to_string();
    message.split(" at line ").next().unwrap_or_default().to_owned()
}
