//! Code listings, written in the page or taken from a file.

mod literal_include;

use std::ops::RangeInclusive;

pub use literal_include::literal_include;

use super::{Directive, Parser, figure};
use crate::diagnostic::Code;
use crate::document::{self, Block, FigureKind};
use crate::highlight;
use crate::parse::text::indent;
use crate::source::{Excerpt, Span};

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
    let hasty: Vec<&str> = directive.argument.lines().skip(1).collect();
    if !hasty.is_empty() {
        directive.report_syntax(parser, "needs a blank line before its code", "add one, or Sphinx will drop the block");
    }
    listing(parser, directive, hasty.into_iter().chain(directive.body.lines()).collect(), language, 1)
}

/// A Markdown fence, or a literal block of reST.
pub(in crate::parse) fn fenced(parser: &Parser, text: String, language: Option<&str>) -> Block {
    let numbered_from = is_above_threshold(parser, text.lines().count()).then_some(1);
    let language = language.unwrap_or(&parser.state.highlight_language).to_owned();
    Block::Code(Box::new(document::Code { text, language, numbered_from, emphasized: Vec::new() }))
}

fn is_above_threshold(parser: &Parser, lines: usize) -> bool {
    parser.state.line_number_threshold.is_some_and(|threshold| lines >= threshold)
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
    // What only the test runner needs is not shown.
    let shown = directive
        .body
        .lines()
        .map(|line| line.split("# doctest:").next().unwrap_or(line).trim_end().trim_end_matches("<BLANKLINE>"));
    listing(parser, directive, shown.collect(), Some(language), 1)
}

pub fn parsed_literal(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let body = &directive.body;
    if parser.scope.syntax == crate::config::Syntax::Rst {
        return vec![Block::Preformatted(parser.inlines(body))];
    }
    // Markdown's inline reader would fold the lines and their indentation.
    let mut content = Vec::new();
    for line in body.lines() {
        content.push(document::Inline::text(&line[..indent(line)]));
        content.extend(parser.inlines(&body.part(line)));
        content.push(document::Inline::text("\n"));
    }
    vec![Block::Preformatted(content)]
}

pub fn set_language(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    check_language(parser, &directive.argument, directive.argument.full_span());
    parser.state.highlight_language = directive.argument.to_string();
    parser.state.line_number_threshold = directive.options.number("linenothreshold", parser);
    Vec::new()
}

pub(super) fn listing(
    parser: &mut Parser,
    directive: &Directive,
    lines: Vec<&str>,
    language: Option<&str>,
    first_line: usize,
) -> Vec<Block> {
    let options = &directive.options;
    let shared_indent = || lines.iter().filter(|line| !line.trim().is_empty()).map(|line| indent(line)).min();
    let dedent =
        options.number("dedent", parser).or_else(|| options.has("dedent").then(shared_indent).flatten()).unwrap_or(0);
    let text = lines.iter().map(|line| &line[dedent.min(indent(line))..]).collect::<Vec<_>>().join("\n");
    let start = ["lineno-start", "number-lines"].into_iter().find_map(|key| options.number::<u32>(key, parser));
    let is_numbered =
        ["linenos", "lineno-start", "lineno-match", "number-lines"].into_iter().any(|key| options.has(key))
            || is_above_threshold(parser, lines.len());
    let mut emphasized = line_ranges(parser, directive, "emphasize-lines");
    if emphasized.iter().any(|range| *range.start() > lines.len()) {
        directive.report_syntax(
            parser,
            "has `emphasize-lines` past its last line",
            "count from the first line that is shown",
        );
    }
    emphasized.sort_by_key(|lines| *lines.start());
    let code = Block::Code(Box::new(document::Code {
        text,
        language: language.unwrap_or(&parser.state.highlight_language).to_owned(),
        numbered_from: is_numbered.then_some(start.map_or(first_line, |start| start as usize)),
        emphasized,
    }));
    let caption = match options.get("caption") {
        Some(caption) => parser.inlines(caption),
        None if options.has("caption") => vec![document::Inline::text(&*directive.argument)],
        None if options.has("class") => return vec![Block::group(options.classes("", &["class"]), vec![code])],
        None => return vec![code],
    };
    vec![figure::captioned(
        parser,
        FigureKind::Listing,
        options.classes("", &["class"]),
        caption,
        vec![code],
        Vec::new(),
    )]
}

/// Reads `1,3-5,8-`.
fn line_ranges(parser: &mut Parser, directive: &Directive, key: &str) -> Vec<RangeInclusive<usize>> {
    let Some(list): Option<&Excerpt> = directive.options.get(key) else { return Vec::new() };
    let bound = |text: &str, open: usize| {
        if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok().filter(|&number| number > 0) }
    };
    let ranges = list.split(',').filter(|range| !range.trim().is_empty()).map(|range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some(bound(first, 1)?..=bound(last, usize::MAX)?)
    });
    ranges.collect::<Option<_>>().unwrap_or_else(|| {
        parser.report(
            Code::InvalidSyntax,
            list.full_span(),
            format!("`{key}` is not a list of lines"),
            "write it like `1,3-5`, counting from 1",
        );
        Vec::new()
    })
}
