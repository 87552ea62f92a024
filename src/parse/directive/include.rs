//! Reads another file as part of the page.

use super::{Directive, Parser, code};
use crate::config::Syntax;
use crate::diagnostic::Code;
use crate::document::Block;
use crate::parse::{FileScope, front_matter};
use crate::source::{Excerpt, path};

pub fn include(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let (name, options) = (&directive.argument, &directive.options);
    // docutils' own files, such as `<isonum.txt>`, define signs that are built in here.
    if name.starts_with('<') && name.ends_with('>') {
        return Vec::new();
    }
    let span = name.full_span();
    let Some((source, real)) = parser.read_file(name, &span) else { return Vec::new() };
    let shown = format!("`{}`", path::between(&parser.config.docs, &real));
    parser.document.includes.extend([source.path.clone(), real]);
    let whole = Excerpt::whole(&source);
    let Some(text) = selection(parser, directive, &whole) else { return Vec::new() };
    if let Some(language) = options.get("code") {
        code::check_language(parser, language, language.full_span());
    }
    if options.has("literal") || options.has("code") {
        let is_allowed = parser.try_grow_by(text.len(), &span);
        return if is_allowed {
            code::listing(parser, directive, text.lines().collect(), options.text("code").or(Some("text")), 1)
        } else {
            Vec::new()
        };
    }
    let syntax = match options.text("parser") {
        Some(named) if named.contains("myst") || named.contains("mark") => Syntax::Markdown,
        Some(_) => Syntax::Rst,
        None => parser.scope.syntax,
    };
    let body = front_matter::split(text).filter(|_| syntax == Syntax::Markdown).map_or(text, |(_, body)| body);
    let scope = FileScope {
        syntax,
        heading_offset: parser.scope.heading_offset
            + options.number::<u8>("heading-offset", parser).map_or(0, usize::from),
        relative_docs: options
            .has("relative-docs")
            .then(|| options.text("relative-docs").unwrap_or_default().to_owned()),
        relative_images: options.has("relative-images"),
    };
    // A file may take in another stretch of itself.
    let identity =
        if body.len() == whole.len() { shown } else { format!("{shown} from line {}", whole.span_of(body).line()) };
    parser.read_expansion(identity, whole.len(), &span, |parser| {
        parser.with_scope(scope, |parser| parser.blocks(&whole.part(body)))
    })
}

/// The part of `text` that the options ask for. `None`, with a finding, if a marker is not there:
/// the rest of the file may not be meant for readers.
fn selection<'t>(parser: &mut Parser, directive: &Directive, mut text: &'t str) -> Option<&'t str> {
    let options = &directive.options;
    let count = text.lines().count();
    // Counted from 0, and from the end if negative.
    let mut offset = |key| {
        let line = options.number::<isize>(key, parser)?;
        let line = if line < 0 { count.saturating_add_signed(line) } else { line.unsigned_abs() };
        Some(text.split_inclusive('\n').take(line).map(str::len).sum::<usize>())
    };
    let (start, end) = (offset("start-line").unwrap_or(0), offset("end-line").unwrap_or(text.len()));
    text = &text[start.min(end)..end];
    for key in ["start-after", "end-before"] {
        let Some(mark) = options.get(key) else { continue };
        match text.split_once(&**mark) {
            Some((before, after)) => text = if key == "start-after" { after } else { before },
            None => {
                let message = format!("`{}` does not hold `{}`", &*directive.argument, &**mark);
                parser.report(
                    Code::InvalidSyntax,
                    mark.full_span(),
                    message,
                    format!("correct `{key}`, or add that text to the file"),
                );
                return None;
            }
        }
    }
    Some(text)
}
