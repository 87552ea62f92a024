//! Tables of contents: of other pages, and of this one.

use std::sync::Arc;

use super::{Directive, Parser};
use crate::document::{
    Block, ContentsOptions, Inline, PanelKind, SectionNumbering, Target, TargetKind, Toctree, ToctreeEntry,
    ToctreeOptions, is_url,
};
use crate::parse::text::split_title;

pub fn toctree(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let given = &directive.options;
    let lines = directive.body.lines().map(str::trim).filter(|line| !line.is_empty());
    let entries = lines.map(|line| {
        let (title, target) = split_title(line);
        let is_glob = given.has("glob") && title.is_none() && target.contains(['*', '?', '[']) && !is_url(target);
        ToctreeEntry {
            title: title.map(String::from),
            target: target.to_owned(),
            is_glob,
            span: directive.body.span_of(target),
        }
    });
    let numbered = match given.text("numbered") {
        Some("true" | "false") => None,
        _ => given.number("numbered", parser),
    };
    let options = ToctreeOptions {
        caption: given.text("caption").map(String::from),
        max_depth: given.number::<isize>("maxdepth", parser).filter(|&depth| depth > 0).map(isize::unsigned_abs),
        numbered_depth: numbered.unwrap_or(if given.has("numbered") { usize::MAX } else { 0 }),
        is_hidden: given.has("hidden"),
        is_reversed: given.has("reversed"),
        titles_only: given.has("titlesonly"),
        includes_hidden: given.has("includehidden"),
    };
    vec![Block::Toctree(Arc::new(Toctree { entries: entries.collect(), options, span: directive.span.clone() }))]
}

pub fn contents(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    // It repeats the page's headings, which are a part of its size.
    if !parser.try_grow_by(parser.source.text.len() / 8, &directive.span) {
        return Vec::new();
    }
    let is_local = directive.options.has("local");
    let depth = directive.options.number("depth", parser).unwrap_or(usize::MAX);
    let title = match parser.inlines(&directive.argument) {
        title if title.is_empty() && !is_local => vec![Inline::text("Contents")],
        title => title,
    };
    let label = parser
        .label(if directive.argument.is_empty() { "contents" } else { &directive.argument }, directive.span.clone());
    let list = directive.panel(
        PanelKind::Aside,
        "contents",
        title,
        vec![Block::Contents(ContentsOptions { depth, is_local })],
    );
    vec![Block::Target(Box::new(Target { kind: TargetKind::Local, ..label })), list]
}

pub fn number_sections(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let options = &directive.options;
    parser.document.section_numbering = Some(SectionNumbering {
        depth: options.number("depth", parser).unwrap_or(usize::MAX),
        start: options.number::<u32>("start", parser).map_or(1, |start| start as usize),
        prefix: options.text("prefix").unwrap_or_default().to_owned(),
        suffix: options.text("suffix").unwrap_or_default().to_owned(),
    });
    Vec::new()
}
