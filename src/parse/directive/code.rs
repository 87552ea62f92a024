//! Code listings, written in the page or taken from a file.

use std::ops::RangeInclusive;

use super::{Directive, Parser, figure};
use crate::diagnostic::Code;
use crate::document::{self, Block, FigureKind};
use crate::parse::text::indent;
use crate::source::{Excerpt, path};

pub fn block(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let language = directive.argument.split_whitespace().next();
    // In reST, code that follows without a blank line reads as more of the argument.
    let hasty: Vec<&str> = directive.argument.lines().skip(1).collect();
    if !hasty.is_empty() {
        directive.complain(parser, "needs a blank line before its code", "add one, or Sphinx will drop the block");
    }
    listing(parser, directive, hasty.into_iter().chain(directive.body.lines()).collect(), language, 1)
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
    parser.state.highlight_language = directive.argument.to_string();
    Vec::new()
}

pub fn literal_include(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let (name, options) = (&directive.argument, &directive.options);
    let Some((source, _)) = parser.read_file(name, &name.full_span()) else { return Vec::new() };
    if options.has("diff") {
        directive.complain(parser, "cannot show a `diff`, and shows the file", "include a patch file instead");
    }
    let mut lines: Vec<(usize, &str)> = (1..).zip(source.text.lines()).collect();
    for key in ["pyobject", "start-after", "start-at", "end-before", "end-at"] {
        let Some(mark) = options.get(key) else { continue };
        if cut(&mut lines, key, mark).is_none() {
            let message = format!("`{}` does not hold `{}`", &**name, &**mark);
            parser.report(
                Code::InvalidSyntax,
                mark.full_span(),
                message,
                format!("correct `{key}`, or add that text to the file"),
            );
        }
    }
    if options.has("lines") {
        let picked = line_ranges(parser, directive, "lines")
            .into_iter()
            .flat_map(|range| lines.iter().take(*range.end()).skip(range.start() - 1));
        lines = picked.copied().take(lines.len()).collect();
        if lines.is_empty() {
            directive.complain(parser, "has `lines` that lie past the end of the file", "correct `lines`");
        }
    }
    if !parser.charge(lines.iter().map(|(_, line)| line.len() + 1).sum(), &name.full_span()) {
        return Vec::new();
    }
    let first = lines.first().filter(|_| options.has("lineno-match")).map_or(1, |(number, _)| *number);
    let lines =
        options.text("prepend").into_iter().chain(lines.iter().map(|(_, line)| *line)).chain(options.text("append"));
    let extension = path::file_name(name).rsplit('.').next();
    listing(parser, directive, lines.collect(), options.text("language").or(extension), first)
}

/// Keeps the lines on one side of `mark`.
fn cut(lines: &mut Vec<(usize, &str)>, key: &str, mark: &str) -> Option<()> {
    if key == "pyobject" {
        return mark.split('.').try_for_each(|name| cut_python_object(lines, name));
    }
    let skipped = usize::from(key == "end-before");
    let at = lines.iter().skip(skipped).position(|(_, line)| line.contains(mark))? + skipped;
    match key {
        "start-after" => drop(lines.drain(..=at)),
        "start-at" => drop(lines.drain(..at)),
        "end-before" => lines.truncate(at),
        _ => lines.truncate(at + 1),
    }
    Some(())
}

fn cut_python_object(lines: &mut Vec<(usize, &str)>, name: &str) -> Option<()> {
    let defines = |line: &str| {
        let mut words = line.split([' ', '(', ':', '[']).filter(|word| !word.is_empty() && *word != "async");
        matches!(words.next(), Some("def" | "class")) && words.next() == Some(name)
    };
    let at = (0..lines.len()).filter(|at| defines(lines[*at].1)).min_by_key(|at| indent(lines[*at].1))?;
    let (depth, mut is_in_string) = (indent(lines[at].1), false);
    let mut belongs = |line: &str| {
        let was_in_string = is_in_string;
        is_in_string ^= (line.matches("\"\"\"").count() + line.matches("'''").count()) % 2 == 1;
        was_in_string || line.trim().is_empty() || indent(line) > depth || line.trim_start().starts_with(')')
    };
    lines.truncate(at + 1 + lines[at + 1..].iter().take_while(|(_, line)| belongs(line)).count());
    let decorators = lines[..at].iter().rev().take_while(|(_, line)| line.trim_start().starts_with('@')).count();
    lines.drain(..at - decorators);
    Some(())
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
        ["linenos", "lineno-start", "lineno-match", "number-lines"].into_iter().any(|key| options.has(key));
    let mut emphasized = line_ranges(parser, directive, "emphasize-lines");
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
