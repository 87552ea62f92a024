//! `literalinclude`: a file, a part of one, or the differences between two.
//!
//! Many pages may each quote a few lines of one long file, so only the chosen part is split into lines.

use memchr::memmem;
use similar::TextDiff;

use super::{Directive, OPEN_END, Parser, check_language, line_ranges, listing};
use crate::diagnostic::Code;
use crate::document::Block;
use crate::parse::files::NamedFile;
use crate::parse::text::{indent, offset_in};
use crate::source::{Excerpt, Source, path};

/// The most lines that the two files of a diff may have together. The time can grow with the square of this.
const MAX_DIFF_LINES: usize = 20_000;
const MAX_TAB_WIDTH: usize = 32;
/// The options that cut the file at some text, in the order in which they apply.
const MARKERS: [&str; 5] = ["pyobject", "start-after", "start-at", "end-before", "end-at"];

pub fn literal_include(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let name = &directive.argument;
    let options = &directive.options;
    // A page that is past its limit reads no more files.
    if !parser.try_grow_by(0, &name.full_span()) {
        return Vec::new();
    }
    let Some(NamedFile { source, .. }) = parser.read_file(name) else { return Vec::new() };
    if let Some(old_name) = options.get("diff") {
        return differences(parser, directive, old_name, &source);
    }
    let Some(part) = marked_part(parser, directive, &source.text) else { return Vec::new() };
    let picked = picked_lines(parser, directive, part);
    let size = picked.iter().map(|line| line.len() + "\n".len()).sum();
    if !parser.try_grow_by(size, &name.full_span()) {
        return Vec::new();
    }
    let mut first_number = 1;
    if options.has("lineno-match")
        && let Some(first_line) = picked.first()
    {
        (first_number, _) = source.line_at(offset_in(&source.text, first_line));
    }
    let without_tabs;
    let mut lines = Vec::from_iter(options.text("prepend"));
    if let Some(tab_width) = options.number::<usize>("tab-width", parser) {
        without_tabs =
            Excerpt::detached(picked.join("\n"), name.full_span()).without_tabs(tab_width.clamp(1, MAX_TAB_WIDTH));
        lines.extend(without_tabs.lines());
    } else {
        lines.extend(picked);
    }
    lines.extend(options.text("append"));
    if let Some(language) = options.get("language") {
        check_language(parser, language, language.full_span());
    }
    let extension = path::file_name(name).rsplit('.').next();
    listing(parser, directive, lines, options.text("language").or(extension), first_number)
}

fn differences(parser: &mut Parser, directive: &Directive, old_name: &Excerpt, new: &Source) -> Vec<Block> {
    if let Some(key) = MARKERS.into_iter().chain(["lines", "lineno-match"]).find(|key| directive.options.has(key)) {
        let message = format!("compares whole files, so `{key}` does nothing");
        directive.report_syntax(parser, &message, &format!("remove `{key}`"));
    }
    let Some(NamedFile { source: old, .. }) = parser.read_file(old_name) else { return Vec::new() };
    if !parser.try_grow_by(old.text.len() + new.text.len(), &old_name.full_span()) {
        return Vec::new();
    }
    if old.text.lines().count() + new.text.lines().count() > MAX_DIFF_LINES {
        let message = format!("the files to compare have more than {MAX_DIFF_LINES} lines together");
        parser.report(Code::LimitExceeded, old_name.full_span(), message, "include a patch file instead");
        return Vec::new();
    }
    let diff = TextDiff::from_lines(old.text.as_str(), new.text.as_str());
    let patch = diff.unified_diff().header(old_name, &directive.argument).to_string();
    listing(parser, directive, patch.lines().collect(), Some("diff"), 1)
}

/// The part of `text` between the markers. If one is not there, the result is `None` and a finding, because the
/// rest of the file may not be meant for readers.
fn marked_part<'a>(parser: &mut Parser, directive: &Directive, mut text: &'a str) -> Option<&'a str> {
    for key in MARKERS {
        let Some(marker) = directive.options.get(key) else { continue };
        let Some(part) = cut(text, key, marker) else {
            directive.report_missing_marker(parser, key, marker);
            return None;
        };
        text = part;
    }
    Some(text)
}

fn picked_lines<'a>(parser: &mut Parser, directive: &Directive, text: &'a str) -> Vec<&'a str> {
    if !directive.options.has("lines") {
        return text.lines().collect();
    }
    let ranges = line_ranges(parser, directive, "lines");
    let last = ranges.iter().map(|range| *range.end()).max().unwrap_or(0);
    let lines: Vec<&str> = text.lines().take(last).collect();
    let lies_past_end = |number: usize| number != OPEN_END && number > lines.len();
    if ranges.iter().any(|range| lies_past_end(*range.start()) || lies_past_end(*range.end())) {
        directive.report_syntax(parser, "has `lines` that lie past the end of the file", "correct `lines`");
    }
    if ranges.iter().any(|range| range.is_empty()) {
        directive.report_syntax(parser, "has a range of `lines` that runs backwards", "write the lower number first");
    }
    let picked = ranges.iter().flat_map(|range| lines.iter().take(*range.end()).skip(range.start() - 1));
    // Ranges may repeat lines, but not without bound.
    picked.copied().take(2 * lines.len()).collect()
}

/// The whole lines of `text` that the option `key` keeps, given that its value is `marker`.
fn cut<'a>(mut text: &'a str, key: &str, marker: &str) -> Option<&'a str> {
    if key == "pyobject" {
        for name in marker.split('.') {
            text = python_object(text, name)?;
        }
        return Some(text);
    }
    // As in Sphinx, `end-before` passes over the first line.
    let skipped = if key == "end-before" { text.find('\n')? } else { 0 };
    let found = skipped + memmem::find(&text.as_bytes()[skipped..], marker.as_bytes())?;
    let line_start = text[..found].rfind('\n').map_or(0, |newline| newline + 1);
    let line_end = text[found..].find('\n').map_or(text.len(), |distance| found + distance + 1);
    Some(match key {
        "start-after" => &text[line_end..],
        "start-at" => &text[line_start..],
        "end-before" => &text[..line_start],
        _ => &text[..line_end],
    })
}

/// The outermost function or class of this name, with its decorators.
fn python_object<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let definitions = (0..lines.len()).filter(|index| is_python_definition(lines[*index], name));
    let definition = definitions.min_by_key(|index| indent(lines[*index]))?;
    let decorators = lines[..definition].iter().rev().take_while(|line| line.trim_start().starts_with('@')).count();

    let mut last_line = lines[definition];
    let mut is_in_string = false;
    for line in &lines[definition + 1..] {
        let is_deeper = indent(line) > indent(lines[definition]);
        let ends_parameters = line.trim_start().starts_with(')');
        if !(is_in_string || is_deeper || ends_parameters || line.trim().is_empty()) {
            break;
        }
        last_line = line;
        let triple_quotes = line.matches("\"\"\"").count() + line.matches("'''").count();
        if triple_quotes % 2 == 1 {
            is_in_string = !is_in_string;
        }
    }
    Some(&text[offset_in(text, lines[definition - decorators])..offset_in(text, last_line) + last_line.len()])
}

fn is_python_definition(line: &str, name: &str) -> bool {
    let mut words = line.split([' ', '(', ':', '[']).filter(|word| !word.is_empty() && *word != "async");
    matches!(words.next(), Some("def" | "class")) && words.next() == Some(name)
}
