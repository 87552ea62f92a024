//! `literalinclude`: a file, a part of one, or the differences between two.
//!
//! Many pages may each quote a few lines of one long file, so only the chosen part is split into lines.

use memchr::memmem;
use similar::TextDiff;

use super::{Directive, Parser, check_language, line_ranges, listing};
use crate::diagnostic::Code;
use crate::document::Block;
use crate::parse::text::indent;
use crate::source::{Excerpt, Source, path};

/// Of both files together. The time for a diff can grow with the square of this.
const MAX_DIFF_LINES: usize = 20_000;
const MAX_TAB_WIDTH: usize = 32;
/// The options that cut the file at some text, in the order in which they apply.
const MARKERS: [&str; 5] = ["pyobject", "start-after", "start-at", "end-before", "end-at"];

pub fn literal_include(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let (name, options) = (&directive.argument, &directive.options);
    // A page that is past its limit reads no more files.
    if !parser.try_grow_by(0, &name.full_span()) {
        return Vec::new();
    }
    let Some((source, _)) = parser.read_file(name, &name.full_span()) else { return Vec::new() };
    if let Some(old_name) = options.get("diff") {
        return differences(parser, directive, old_name, &source);
    }
    let Some(part) = marked_part(parser, directive, &source.text) else { return Vec::new() };
    let picked = picked_lines(parser, directive, part);
    if !parser.try_grow_by(picked.iter().map(|line| line.len() + 1).sum(), &name.full_span()) {
        return Vec::new();
    }
    let first_number = match picked.first() {
        Some(first) if options.has("lineno-match") => source.line_at(offset_in(&source.text, first)).0,
        _ => 1,
    };
    let tab_width = options.number::<usize>("tab-width", parser).map(|width| width.clamp(1, MAX_TAB_WIDTH));
    let expanded = tab_width.map(|width| Excerpt::detached(picked.join("\n"), name.full_span()).without_tabs(width));
    let mut lines = Vec::from_iter(options.text("prepend"));
    match &expanded {
        Some(text) => lines.extend(text.lines()),
        None => lines.extend(picked),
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
        directive.report_syntax(
            parser,
            &format!("compares whole files, so `{key}` does nothing"),
            &format!("remove `{key}`"),
        );
    }
    let Some((old, _)) = parser.read_file(old_name, &old_name.full_span()) else { return Vec::new() };
    if !parser.try_grow_by(old.text.len() + new.text.len(), &old_name.full_span()) {
        return Vec::new();
    }
    if old.text.lines().count() + new.text.lines().count() > MAX_DIFF_LINES {
        let message = format!("the files to compare have more than {MAX_DIFF_LINES} lines together");
        parser.report(Code::LimitExceeded, old_name.full_span(), message, "include a patch file instead");
        return Vec::new();
    }
    let diff = TextDiff::from_lines(&old.text, &new.text);
    let patch = diff.unified_diff().header(old_name, &directive.argument).to_string();
    listing(parser, directive, patch.lines().collect(), Some("diff"), 1)
}

/// `None`, with a finding, if a marker is not there. The rest of the file may not be meant for readers.
fn marked_part<'a>(parser: &mut Parser, directive: &Directive, mut text: &'a str) -> Option<&'a str> {
    for key in MARKERS {
        let Some(marker) = directive.options.get(key) else { continue };
        let Some(part) = cut(text, key, marker) else {
            let message = format!("`{}` does not hold `{}`", &*directive.argument, &**marker);
            let help = format!("correct `{key}`, or add that text to the file");
            parser.report(Code::InvalidSyntax, marker.full_span(), message, help);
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
    let lies_past_end = |number: usize| number != usize::MAX && number > lines.len();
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

/// The whole lines on one side of the first that holds `marker`.
fn cut<'a>(text: &'a str, key: &str, marker: &str) -> Option<&'a str> {
    if key == "pyobject" {
        return marker.split('.').try_fold(text, python_object);
    }
    // As in Sphinx, `end-before` passes over the first line.
    let skipped = if key == "end-before" { text.find('\n')? } else { 0 };
    let found = skipped + memmem::find(&text.as_bytes()[skipped..], marker.as_bytes())?;
    let line_start = text[..found].rfind('\n').map_or(0, |at| at + 1);
    let line_end = text[found..].find('\n').map_or(text.len(), |at| found + at + 1);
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
    let defines = |line: &str| {
        let mut words = line.split([' ', '(', ':', '[']).filter(|word| !word.is_empty() && *word != "async");
        matches!(words.next(), Some("def" | "class")) && words.next() == Some(name)
    };
    let at = (0..lines.len()).filter(|at| defines(lines[*at])).min_by_key(|at| indent(lines[*at]))?;
    let (depth, mut is_in_string) = (indent(lines[at]), false);
    let mut belongs = |line: &str| {
        let was_in_string = is_in_string;
        is_in_string ^= (line.matches("\"\"\"").count() + line.matches("'''").count()) % 2 == 1;
        was_in_string || line.trim().is_empty() || indent(line) > depth || line.trim_start().starts_with(')')
    };
    let last = lines[at + lines[at + 1..].iter().take_while(|line| belongs(line)).count()];
    let decorators = lines[..at].iter().rev().take_while(|line| line.trim_start().starts_with('@')).count();
    Some(&text[offset_in(text, lines[at - decorators])..offset_in(text, last) + last.len()])
}

/// `part` must be borrowed from `text`.
fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
