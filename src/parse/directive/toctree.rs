//! Tables of contents: of other pages, and of this one.

use std::sync::Arc;

use super::{Directive, Options, Parser};
use crate::document::{
    Block, ContentsOptions, Inline, PanelKind, SectionNumbering, Target, TargetKind, Toctree, ToctreeEntry,
    ToctreeOptions, is_url,
};
use crate::parse::text::{split_title, trimmed_lines};

/// A list of contents repeats the page's headings, which are taken to be one byte in this many.
const PAGE_BYTES_PER_HEADING_BYTE: usize = 8;

pub fn toctree(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let allows_globs = directive.options.has("glob");
    let mut entries = Vec::new();
    for line in trimmed_lines(&directive.body) {
        let (title, target) = split_title(line);
        entries.push(ToctreeEntry {
            title: title.map(String::from),
            target: target.to_owned(),
            is_glob: allows_globs && title.is_none() && target.contains(['*', '?', '[']) && !is_url(target),
            span: directive.body.span_of(target),
        });
    }
    let options = toctree_options(parser, &directive.options);
    vec![Block::Toctree(Arc::new(Toctree { entries, options, span: directive.span.clone() }))]
}

fn toctree_options(parser: &mut Parser, options: &Options) -> ToctreeOptions {
    // `numbered` is either a flag, which means all levels, or a number of levels.
    let given_depth = match options.text("numbered") {
        Some("true" | "false") => None,
        _ => options.number("numbered", parser),
    };
    let numbered_depth = match given_depth {
        Some(depth) => depth,
        None if options.has("numbered") => usize::MAX,
        None => 0,
    };
    let max_depth = match options.number::<isize>("maxdepth", parser) {
        Some(depth) if depth > 0 => Some(depth.unsigned_abs()),
        _ => None,
    };
    ToctreeOptions {
        caption: options.text("caption").map(String::from),
        max_depth,
        numbered_depth,
        is_hidden: options.has("hidden"),
        is_reversed: options.has("reversed"),
        titles_only: options.has("titlesonly"),
        includes_hidden: options.has("includehidden"),
    }
}

pub fn contents(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    if !parser.try_grow_by(parser.source.text.len() / PAGE_BYTES_PER_HEADING_BYTE, &directive.span) {
        return Vec::new();
    }
    let is_local = directive.options.has("local");
    let depth = directive.options.number("depth", parser).unwrap_or(usize::MAX);
    let mut title = parser.inlines(&directive.argument);
    if title.is_empty() && !is_local {
        title.push(Inline::text("Contents"));
    }
    let name = if directive.argument.is_empty() { "contents" } else { &directive.argument };
    let target = Target { kind: TargetKind::Local, ..parser.label(name, directive.span.clone()) };
    let list = Block::Contents(ContentsOptions { depth, is_local });
    vec![Block::target(target), directive.panel(PanelKind::Aside, "contents", title, vec![list])]
}

pub fn number_sections(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let options = &directive.options;
    parser.document.section_numbering = Some(SectionNumbering {
        depth: options.number("depth", parser).unwrap_or(usize::MAX),
        start: options.number::<u32>("start", parser).unwrap_or(1) as usize,
        prefix: options.text("prefix").unwrap_or_default().to_owned(),
        suffix: options.text("suffix").unwrap_or_default().to_owned(),
    });
    Vec::new()
}
