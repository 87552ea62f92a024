//! Finds the place in a link's text at which its path is written.

use std::ops::Range;
use std::sync::Arc;

use crate::document::normalize_name;
use crate::source::{Source, Span};

/// Where the link or entry at `link` has `path`: in itself, or in the Markdown definition that it
/// names. If the link is in an included file, that definition may also stand in the including `page`.
pub fn find_path(link: &Span, path: &str, page: &Arc<Source>) -> Option<Span> {
    let text = link.text();
    if let Some(label) = definition_label(text) {
        return find_in_definition(&link.source, &label, path).or_else(|| find_in_definition(page, &label, path));
    }
    // The link's own text and its tooltip may repeat the path.
    let all = occurrences(text, path);
    let after_bracket = all.iter().rfind(|found| text[..found.start].ends_with(['(', '<']));
    let found = after_bracket.or(all.last())?;
    Some(link.source.span(link.range.start + found.start..link.range.start + found.end))
}

/// The label of `[text][label]`, `[label][]` and `[label]`.
fn definition_label(link: &str) -> Option<String> {
    let inner = link.trim_start_matches('!').strip_prefix('[')?;
    let inner = inner.strip_suffix("][]").or(inner.strip_suffix(']'))?;
    Some(normalize_name(inner.rsplit('[').next()?))
}

/// Searches `source` for `[label]: path`.
fn find_in_definition(source: &Arc<Source>, label: &str, path: &str) -> Option<Span> {
    let text = &source.text;
    for (label_end, separator) in text.match_indices("]:") {
        let Some((_, written_label)) = text[..label_end].rsplit_once('[') else { continue };
        let address = text[label_end + separator.len()..].trim_start();
        let start = text.len() - address.len();
        if let Some(found) = occurrences(address.lines().next().unwrap_or_default(), path).first()
            && normalize_name(written_label) == label
        {
            return Some(source.span(start + found.start..start + found.end));
        }
    }
    None
}

/// Where `text` has `path` other than as a part of a longer name.
fn occurrences(text: &str, path: &str) -> Vec<Range<usize>> {
    let is_in_name = |c: char| c.is_alphanumeric() || "/._-".contains(c);
    let mut found = Vec::new();
    for (start, _) in text.char_indices() {
        if !text[..start].ends_with(is_in_name)
            && let Some(rest) = strip_escaped_prefix(&text[start..], path)
            && !rest.starts_with(is_in_name)
        {
            found.push(start..text.len() - rest.len());
        }
    }
    found
}

/// Like `strip_prefix`, but `text` may have a backslash before any character.
fn strip_escaped_prefix<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    let mut rest = text;
    for c in prefix.chars() {
        rest = match rest.strip_prefix(c) {
            Some(after) => after,
            None => rest.strip_prefix('\\')?.strip_prefix(c)?,
        };
    }
    Some(rest)
}
