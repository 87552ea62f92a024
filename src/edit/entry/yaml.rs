//! Writes entries for `_toc.yml`.

use std::sync::Arc;

use super::line::Line;
use super::{NewEntries, PageToList, has_only_plain_characters, model_entry};
use crate::document::ToctreeEntry;
use crate::edit::splice::Splice;
use crate::site::ResolvedToctree;
use crate::source::{Source, Span};

/// YAML reads these as something other than text.
const KEYWORDS: [&str; 7] = ["true", "false", "null", "yes", "no", "on", "off"];

/// Adds the first entries of a table of contents that has only its root.
pub fn start_under_root(new: NewEntries, toc: &Arc<Source>) -> Splice {
    let key = if toc.text.contains("jb-book") { "chapters" } else { "entries" };
    let lines = new.text_for_each(|page| format!("\n- file: {}", yaml_text(&page.name)));
    Splice::insert(toc, toc.text.trim_end().len(), format!("\n{key}:{lines}"))
}

/// Adds the first entries under the page that `entry` lists.
pub fn start_under_entry(new: NewEntries, entry: &ToctreeEntry) -> Splice {
    let source = &entry.span.source;
    let line = Line::of(&entry.span);
    let item = start_of_item(line).unwrap_or(line);
    let first_key = item.content().trim_start_matches('-').trim_start();
    let margin = " ".repeat(item.text.len() - first_key.len());
    let is_jupyter_book = source.text.contains("jb-book") || source.text.contains("jb-article");
    let key = if is_jupyter_book { "sections" } else { "entries" };
    let lines =
        new.text_for_each(|page| format!("\n{margin}- file: {}", yaml_text(&path_like(new, Some(entry), page))));
    Splice::insert(source, end_of_item(item).end(), format!("\n{margin}{key}:{lines}"))
}

/// Adds the entries `after` one of the list's, or else at its end.
pub fn extend(new: NewEntries, resolved: &ResolvedToctree, after: Option<&ToctreeEntry>) -> Splice {
    let toctree = &resolved.toctree;
    let previous = after.or(toctree.entries.last());
    let span = previous.map_or(&toctree.span, |entry| &entry.span);
    let model = model_entry(resolved);
    let quote = model.and_then(first_character_of_value);
    let value = |page: &PageToList| quoted_like(quote, &path_like(new, model, page));

    if let Some(end) = end_of_item_in_brackets(span) {
        return Splice::insert(&span.source, end, new.text_for_each(|page| format!(", {{file: {}}}", value(page))));
    }
    let line = Line::of(span);
    let item = if previous.is_some() { start_of_item(line) } else { line.lines_below().find(|below| is_item(*below)) };
    let item = item.unwrap_or(line);
    let last = if after.is_some() { end_of_item(item) } else { end_of_list(item) };
    let lines = new.text_for_each(|page| format!("\n{}- file: {}", item.margin(), value(page)));
    Splice::insert(&span.source, last.end(), lines)
}

/// `text` as a YAML value, in quotes only if it needs them.
pub fn yaml_text(text: &str) -> String {
    let is_plain = has_only_plain_characters(text)
        && !text.starts_with(['-', ' '])
        && text.parse::<f64>().is_err()
        && !KEYWORDS.contains(&&*text.to_lowercase());
    if is_plain { text.to_owned() } else { in_double_quotes(text) }
}

/// `first_character` is that of a neighbour's value.
fn quoted_like(first_character: Option<char>, text: &str) -> String {
    match first_character {
        Some('\'') => format!("'{}'", text.replace('\'', "''")),
        Some('"') => in_double_quotes(text),
        _ => yaml_text(text),
    }
}

fn in_double_quotes(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn first_character_of_value(entry: &ToctreeEntry) -> Option<char> {
    let (_, value) = Line::of(&entry.span).text.split_once("file:")?;
    value.trim_start().chars().next()
}

/// Paths in `_toc.yml` start at the docs folder, and are written without the leading slash that their entries have.
fn path_like(new: NewEntries, model: Option<&ToctreeEntry>, page: &PageToList) -> String {
    new.path_like(model.map_or("", |entry| entry.target.trim_start_matches('/')), "", page)
}

/// The offset after the closing brace, if `span` is in a list of the form `[{file: a}, {file: b}]`.
fn end_of_item_in_brackets(span: &Span) -> Option<usize> {
    let line = Line::of(span);
    let (before, rest) = span.source.text[line.start..].split_at(span.range.start - line.start);
    let is_in_brackets = before.contains('{') && (before.contains('[') || !is_item(line));
    if is_in_brackets { Some(span.range.start + rest.find('}')? + 1) } else { None }
}

fn is_item(line: Line) -> bool {
    line.content().starts_with('-')
}

/// The first line of the list item that `line` is in.
fn start_of_item(line: Line) -> Option<Line> {
    if is_item(line) {
        return Some(line);
    }
    line.lines_above().find(|above| is_item(*above) && line.is_indented_more_than(*above))
}

fn end_of_item(item: Line) -> Line {
    filled_lines_below(item).take_while(|line| line.is_indented_more_than(item)).last().unwrap_or(item)
}

fn end_of_list(item: Line) -> Line {
    let is_in_list =
        |line: &Line| line.is_indented_more_than(item) || (is_item(*line) && line.margin() == item.margin());
    filled_lines_below(item).take_while(is_in_list).last().unwrap_or(item)
}

/// Passes over blank lines and comments.
fn filled_lines_below(line: Line<'_>) -> impl Iterator<Item = Line<'_>> {
    line.lines_below().filter(|below| !below.is_blank() && !below.content().starts_with('#'))
}
