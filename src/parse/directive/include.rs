//! Reads another file as part of the page.

use super::{Directive, Parser, code};
use crate::config::Syntax;
use crate::document::Block;
use crate::parse::{FileScope, front_matter};
use crate::source::{Excerpt, path};

pub fn include(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let name = &directive.argument;
    let options = &directive.options;
    // docutils' own files, such as `<isonum.txt>`, define signs that are built in here.
    if name.starts_with('<') && name.ends_with('>') {
        return Vec::new();
    }
    let Some(file) = parser.read_file(name) else { return Vec::new() };
    let mut shown_name = format!("`{}`", path::between(&parser.config.docs, &file.real_path));
    parser.document.includes.extend([file.source.path.clone(), file.real_path]);
    let whole = Excerpt::whole(&file.source);
    let Some(mut text) = selected_part(parser, directive, &whole) else { return Vec::new() };
    if let Some(language) = options.get("code") {
        code::check_language(parser, language, language.full_span());
    }
    if options.has("literal") || options.has("code") {
        return as_listing(parser, directive, text);
    }

    let scope = scope_of_file(parser, directive);
    if scope.syntax == Syntax::Markdown
        && let Some((_, after_front_matter)) = front_matter::split(text)
    {
        text = after_front_matter;
    }
    // A file may include another part of itself, so the part's position goes into the name that cycles are found by.
    if text.len() < whole.len() {
        shown_name += &format!(" from line {}", whole.span_of(text).line());
    }
    parser.read_expansion(shown_name, whole.len(), &name.full_span(), |parser| {
        parser.with_scope(scope, |parser| parser.blocks(&whole.part(text)))
    })
}

fn as_listing(parser: &mut Parser, directive: &Directive, text: &str) -> Vec<Block> {
    if !parser.try_grow_by(text.len(), &directive.argument.full_span()) {
        return Vec::new();
    }
    let language = directive.options.text("code").unwrap_or("text");
    code::listing(parser, directive, text.lines().collect(), Some(language), 1)
}

fn scope_of_file(parser: &mut Parser, directive: &Directive) -> FileScope {
    let options = &directive.options;
    let syntax = match options.text("parser") {
        Some(name) if name.contains("myst") || name.contains("mark") => Syntax::Markdown,
        Some(_) => Syntax::Rst,
        None => parser.scope.syntax,
    };
    let added_offset = options.number::<u8>("heading-offset", parser).unwrap_or(0);
    let docs_prefix = options.text("relative-docs").unwrap_or_default();
    FileScope {
        syntax,
        heading_offset: parser.scope.heading_offset + usize::from(added_offset),
        relative_docs: if options.has("relative-docs") { Some(docs_prefix.to_owned()) } else { None },
        relative_images: options.has("relative-images"),
    }
}

/// The part of `text` that the options ask for. If a marker is not there, the result is `None` and a finding,
/// because the rest of the file may not be meant for readers.
fn selected_part<'t>(parser: &mut Parser, directive: &Directive, text: &'t str) -> Option<&'t str> {
    let options = &directive.options;
    let start = options.number("start-line", parser).map_or(0, |line| offset_of_line(text, line));
    let end = options.number("end-line", parser).map_or(text.len(), |line| offset_of_line(text, line));
    let mut part = &text[start.min(end)..end];
    for key in ["start-after", "end-before"] {
        let Some(marker) = options.get(key) else { continue };
        let Some((before, after)) = part.split_once(&**marker) else {
            directive.report_missing_marker(parser, key, marker);
            return None;
        };
        part = if key == "start-after" { after } else { before };
    }
    Some(part)
}

/// As in Python, `line` is counted from 0, and from the end if it is negative.
fn offset_of_line(text: &str, line: isize) -> usize {
    let lines_before = if line < 0 { text.lines().count().saturating_add_signed(line) } else { line.unsigned_abs() };
    text.split_inclusive('\n').take(lines_before).map(str::len).sum()
}
