//! Code listings, written in the page or taken from a file.

mod literal_include;

use std::ops::RangeInclusive;

use arcstr::Substr;
pub use literal_include::literal_include;

use super::{Directive, Parser, figure};
use crate::config::Syntax;
use crate::diagnostic::Code;
use crate::document::{self, Block, FigureKind, Inline};
use crate::highlight;
use crate::parse::text::indent;
use crate::source::Span;

/// The end of a range of lines such as `8-`.
const OPEN_END: usize = usize::MAX;

pub fn block(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let mut words = directive.argument.lines().next().unwrap_or_default().split_whitespace();
    let language = words.next();
    if let Some(language) = language {
        check_language(parser, language, directive.argument.span_of(language));
    }
    if let Some(surplus) = words.next() {
        let message = format!("`{}` takes only a language here, so the rest of the line is left out", directive.name);
        let help = "start the code on a line of its own, and write options such as `:caption:` under this line";
        parser.report(Code::InvalidSyntax, directive.argument.span_of(surplus), message, help);
    }
    // In reST, code that follows without a blank line reads as more of the argument.
    let mut lines: Vec<&str> = directive.argument.lines().skip(1).collect();
    if !lines.is_empty() {
        directive.report_syntax(parser, "needs a blank line before its code", "add one, or Sphinx will drop the block");
    }
    lines.extend(directive.body.lines());
    listing(parser, directive, lines, language, 1)
}

/// A Markdown fence, or a literal block of reST.
pub(in crate::parse) fn fenced(parser: &Parser, text: Substr, language: Option<&str>) -> Block {
    let numbered_from = match parser.state.line_number_threshold {
        Some(threshold) if text.lines().count() >= threshold => Some(1),
        _ => None,
    };
    let language = language.unwrap_or(&parser.state.highlight_language).to_owned();
    Block::Code(Box::new(document::Code { text, language, numbered_from, emphasized: Vec::new() }))
}

pub(in crate::parse) fn check_language(parser: &mut Parser, language: &str, span: Span) {
    if highlight::is_language(language) {
        return;
    }
    let help = match highlight::nearest_language(language) {
        Some(near) => format!("did you mean `{near}`? For code without colours, write `text`"),
        None => "for code without colours, write `text`".to_owned(),
    };
    parser.report(Code::UnknownLanguage, span, format!("unknown language `{language}`"), help);
}

pub fn doctest(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    if directive.options.has("hide") {
        return Vec::new();
    }
    let language = match directive.name.as_str() {
        "doctest" => "pycon",
        "testcode" => "python",
        _ => "text",
    };
    let lines = directive.body.lines().map(without_doctest_flags).collect();
    listing(parser, directive, lines, Some(language), 1)
}

/// What only the test runner needs is not shown.
fn without_doctest_flags(line: &str) -> &str {
    let code = line.split("# doctest:").next().unwrap_or(line);
    code.trim_end().trim_end_matches("<BLANKLINE>")
}

pub fn parsed_literal(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let body = &directive.body;
    if parser.scope.syntax == Syntax::Rst {
        return vec![Block::Preformatted(parser.inlines(body))];
    }
    // Markdown's inline reader would fold the lines and their indentation.
    let mut content = Vec::new();
    for line in body.lines() {
        content.push(Inline::text(&line[..indent(line)]));
        content.extend(parser.inlines(&body.part(line)));
        content.push(Inline::text("\n"));
    }
    vec![Block::Preformatted(content)]
}

pub fn set_language(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    check_language(parser, &directive.argument, directive.argument.full_span());
    parser.state.highlight_language = directive.argument.to_string();
    parser.state.line_number_threshold = directive.options.number("linenothreshold", parser);
    Vec::new()
}

/// Shows `lines` as the directive's options ask. If they are numbered, they start at `first_number` unless an
/// option says otherwise.
pub(super) fn listing(
    parser: &mut Parser,
    directive: &Directive,
    lines: Vec<&str>,
    language: Option<&str>,
    first_number: usize,
) -> Vec<Block> {
    let code = Block::Code(Box::new(document::Code {
        text: directive.body.share(0, &dedented_text(parser, directive, &lines)),
        language: language.unwrap_or(&parser.state.highlight_language).to_owned(),
        numbered_from: numbered_from(parser, directive, lines.len(), first_number),
        emphasized: emphasized_lines(parser, directive, lines.len()),
    }));
    let options = &directive.options;
    let classes = options.classes("", &["class"]);
    let caption = match options.get("caption") {
        Some(caption) => parser.inlines(caption),
        // An empty caption stands for the file's name.
        None if options.has("caption") => vec![Inline::text(&*directive.argument)],
        None if options.has("class") => return vec![Block::group(classes, vec![code])],
        None => return vec![code],
    };
    vec![figure::captioned(parser, FigureKind::Listing, classes, caption, vec![code], Vec::new())]
}

/// Without a number, `dedent` removes all the indentation that the lines share.
fn dedented_text(parser: &mut Parser, directive: &Directive, lines: &[&str]) -> String {
    let dedent = match directive.options.number("dedent", parser) {
        Some(columns) => columns,
        None if directive.options.has("dedent") => {
            lines.iter().filter(|line| !line.trim().is_empty()).map(|line| indent(line)).min().unwrap_or(0)
        }
        None => 0,
    };
    let dedented: Vec<&str> = lines.iter().map(|line| &line[dedent.min(indent(line))..]).collect();
    dedented.join("\n")
}

/// The number of the first line, or `None` if the lines are not numbered.
fn numbered_from(parser: &mut Parser, directive: &Directive, line_count: usize, default: usize) -> Option<usize> {
    let options = &directive.options;
    for key in ["lineno-start", "number-lines"] {
        if let Some(start) = options.number::<u32>(key, parser) {
            return Some(start as usize);
        }
    }
    let is_asked_for =
        ["linenos", "lineno-start", "lineno-match", "number-lines"].into_iter().any(|key| options.has(key));
    let is_long_enough = parser.state.line_number_threshold.is_some_and(|threshold| line_count >= threshold);
    if is_asked_for || is_long_enough { Some(default) } else { None }
}

fn emphasized_lines(parser: &mut Parser, directive: &Directive, line_count: usize) -> Vec<RangeInclusive<usize>> {
    let mut ranges = line_ranges(parser, directive, "emphasize-lines");
    if ranges.iter().any(|range| *range.start() > line_count) {
        let help = "count from the first line that is shown";
        directive.report_syntax(parser, "has `emphasize-lines` past its last line", help);
    }
    ranges.sort_by_key(|range| *range.start());
    ranges
}

/// Reads an option whose value is a list such as `1,3-5,8-`.
fn line_ranges(parser: &mut Parser, directive: &Directive, key: &str) -> Vec<RangeInclusive<usize>> {
    let Some(list) = directive.options.get(key) else { return Vec::new() };
    let mut ranges = Vec::new();
    for written in list.split(',').filter(|written| !written.trim().is_empty()) {
        let (first, last) = written.split_once('-').unwrap_or((written, written));
        let (Some(first), Some(last)) = (line_number(first, 1), line_number(last, OPEN_END)) else {
            let message = format!("`{key}` is not a list of lines");
            parser.report(Code::InvalidSyntax, list.full_span(), message, "write it like `1,3-5`, counting from 1");
            return Vec::new();
        };
        ranges.push(first..=last);
    }
    ranges
}

fn line_number(written: &str, if_left_out: usize) -> Option<usize> {
    if written.trim().is_empty() {
        return Some(if_left_out);
    }
    match written.trim().parse() {
        Ok(0) | Err(_) => None,
        Ok(number) => Some(number),
    }
}
