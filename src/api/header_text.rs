//! Reads from the text of a header what Doxygen's XML does not say. Lines are numbered from 1.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::xml::Element;
use crate::config::ApiSettings;
use crate::source::{Source, Span};
use crate::symbol::Kind;

/// How many lines before and after that of its name may belong to a declaration.
const MAX_LINES_AROUND_NAME: usize = 8;

/// Whether the settings take `file` for a header, rather than for a part of the implementation.
pub fn is_header(file: &str, settings: &ApiSettings) -> bool {
    !settings.implementation_suffixes.iter().any(|suffix| file.ends_with(suffix))
}

/// A line without its indentation.
pub fn line_span(source: &Arc<Source>, line: usize) -> Span {
    let start = source.offset_after_lines(line.saturating_sub(1));
    let text = source.text[start..].lines().next().unwrap_or_default();
    let indent = text.len() - text.trim_start().len();
    source.span(start + indent..start + text.len())
}

/// The offset of `word` in `text`, where it is not a part of a longer name.
pub fn position_of_word(text: &str, word: &str) -> Option<usize> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut starts = text.match_indices(word).map(|(start, _)| start);
    starts.find(|&start| !text[..start].ends_with(is_in_name) && !text[start + word.len()..].starts_with(is_in_name))
}

/// The first line from `first_line` on that has `word` and is no comment.
pub fn line_with_word(header: &str, first_line: usize, word: &str) -> Option<usize> {
    let mut lines = header.lines().skip(first_line.saturating_sub(1));
    let lines_further = lines.position(|line| !is_comment(line) && position_of_word(line, word).is_some())?;
    Some(first_line + lines_further)
}

/// Whether an attribute or a macro marks the declaration of `name` in `line` as deprecated.
pub fn is_marked_deprecated(header: &str, line: usize, kind: Kind, name: &str) -> bool {
    if kind == Kind::Macro {
        return false;
    }
    let name_index = line.saturating_sub(1);
    let first_index = name_index.saturating_sub(MAX_LINES_AROUND_NAME);
    let nearby: Vec<&str> =
        header.lines().skip(first_index).take(2 * MAX_LINES_AROUND_NAME + 1).map(without_comment).collect();
    let (above, from_name_on) = nearby.split_at((name_index - first_index).min(nearby.len()));

    let ends_earlier_code =
        |line: &str| line.is_empty() || line.ends_with([';', '{', '}', ',', ':']) || line.starts_with('#');
    let lines_above = above.iter().rev().take_while(|line| !ends_earlier_code(line));
    // A function's parameters and attributes may go on for several lines.
    let further_lines = match kind {
        Kind::Function => from_name_on.iter().position(|line| line.ends_with([';', '{', '}'])).unwrap_or(0),
        _ => 0,
    };
    let mut declaration = lines_above.chain(from_name_on.iter().take(1 + further_lines));
    declaration.any(|line| line.replace(name, "").to_lowercase().contains("deprecated"))
}

/// The `f` of each public `using Base::f;` in `class`.
pub fn names_in_using_declarations(header: &str, class: &Element) -> FxHashSet<String> {
    let last_line = class.line_in_location("bodyend").unwrap_or_default();
    let mut is_public = class.kind() != "class";
    let mut names = FxHashSet::default();
    for line in header.lines().take(last_line).skip(class.line()).map(str::trim) {
        if line.starts_with("public:") {
            is_public = true;
        } else if line.starts_with("protected:") || line.starts_with("private:") {
            is_public = false;
        } else if is_public && let Some(name) = name_in_using_declaration(line) {
            names.insert(name.to_owned());
        }
    }
    names
}

fn name_in_using_declaration(line: &str) -> Option<&str> {
    let (statement, _) = line.strip_prefix("using ")?.split_once(';')?;
    let (scope, name) = statement.rsplit_once("::")?;
    let is_type_alias = scope.contains('=');
    if is_type_alias { None } else { Some(name.trim()) }
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['*', '/'])
}

fn without_comment(line: &str) -> &str {
    if is_comment(line) {
        return "";
    }
    let comment_start = [line.find("//"), line.find("/*")].into_iter().flatten().min();
    line[..comment_start.unwrap_or(line.len())].trim()
}
