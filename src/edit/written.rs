//! Finds where a path is written in a link, and spells another path the same way.

use std::ops::Range;

use crate::document::normalize_name;
use crate::source::{Span, path};

/// The way from `folder` to `name`, both from the docs folder: from the top if `model` starts with
/// a slash, and after `./` if `model` is.
pub fn way_like(model: &str, folder: &str, name: &str) -> String {
    if model.starts_with('/') { format!("/{name}") } else { dotted_like(model, path::relative(folder, name)) }
}

pub fn dotted_like(model: &str, way: String) -> String {
    if model.starts_with("./") && !way.starts_with('.') { format!("./{way}") } else { way }
}

/// Encodes only what would end a link or change its meaning.
pub fn encoded(path: &str) -> String {
    let encode = |c: char| if " ()<>#?%\"'".contains(c) { format!("%{:02X}", u32::from(c)) } else { c.to_string() };
    path.chars().map(encode).collect()
}

/// Where the link or entry at `span` has `path`: in itself, or in the Markdown definition that it
/// names, which may also stand in the including `page`.
pub fn find(span: &Span, path: &str, page: &Span) -> Option<Span> {
    let text = span.text();
    if let Some(label) = label_of(text) {
        return [span, page].into_iter().find_map(|file| in_definition(file, &label, path));
    }
    // The link's own text and its tooltip may repeat the path.
    let is_bracketed = |found: &&Range<usize>| text[..found.start].ends_with(['(', '<']);
    let all: Vec<_> = occurrences(text, path).collect();
    let found = all.iter().rfind(is_bracketed).or(all.last())?;
    Some(span.source.span(span.range.start + found.start..span.range.start + found.end))
}

/// Of `[text][label]`, `[label][]` and `[label]`.
fn label_of(link: &str) -> Option<String> {
    let inner = link.trim_start_matches('!').strip_prefix('[')?;
    let inner = inner.strip_suffix("][]").or(inner.strip_suffix(']'))?;
    Some(normalize_name(inner.rsplit('[').next()?))
}

fn in_definition(file: &Span, label: &str, path: &str) -> Option<Span> {
    let text = &file.source.text;
    text.match_indices("]:").find_map(|(close, _)| {
        let open = text[..close].rfind('[')?;
        let address = text[close + 2..].trim_start();
        let (start, line) = (text.len() - address.len(), address.lines().next()?);
        let found = occurrences(line, path).next().filter(|_| normalize_name(&text[open + 1..close]) == label)?;
        Some(file.source.span(start + found.start..start + found.end))
    })
}

/// Those that are no part of a longer name. Backslashes that escape a character are passed over.
fn occurrences(text: &str, path: &str) -> impl Iterator<Item = Range<usize>> {
    let is_in_name = |c: char| c.is_alphanumeric() || "/._-".contains(c);
    let starts = text.char_indices().map(|(at, _)| at).filter(move |at| !text[..*at].ends_with(is_in_name));
    starts.filter_map(move |start| {
        let step = |rest: &'_ str, c: char| {
            rest.strip_prefix(c).or_else(|| rest.strip_prefix('\\')?.strip_prefix(c)).map(str::len)
        };
        let end = path.chars().try_fold(start, |at, c| Some(text.len() - step(&text[at..], c)?))?;
        (!text[end..].starts_with(is_in_name)).then_some(start..end)
    })
}
