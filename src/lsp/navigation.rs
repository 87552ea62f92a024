//! Going to a definition, hovering, finding references, and the lists of symbols.

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::places::{self, Subject};
use super::protocol::{Cursor, location_of, range_of};
use crate::document::{
    Block, Inline, Node, OutlinePart, Page, Section, Target, TargetKind, plain_text, references, walk,
};
use crate::site::{PageId, Site};
use crate::source::{Source, Span};
use crate::symbol::Kind;

const MAX_WORKSPACE_SYMBOLS: usize = 200;
/// The protocol's kinds of symbol that stand for a heading, and for a label or a term.
const STRING: u8 = 15;
const KEY: u8 = 20;

pub fn definition(cursor: &Cursor) -> Result<Value> {
    let span = match cursor.subject() {
        Some(Subject::Place { page, anchor }) => {
            let page = &cursor.site[page];
            match places::target_with(page, &anchor) {
                Some(target) if target.is_from_doxygen => in_header(cursor, target)?,
                _ => Some(places::span_of(page, &anchor)),
            }
        }
        Some(Subject::File(file)) => Some(Source::new(file, "").first_line()),
        Some(Subject::Url(_)) | None => None,
    };
    Ok(span.as_ref().map_or(Value::Null, location_of))
}

fn in_header(cursor: &Cursor, target: &Target) -> Result<Option<Span>> {
    let Some(symbol) = &target.symbol else { return Ok(None) };
    let mut namesakes = cursor.project.pipeline.public_symbols(&cursor.site.config)?.unwrap_or_default();
    let key = symbol.name.key();
    namesakes.retain(|public| public.name.key() == key);
    let declared = namesakes.iter().find(|public| public.declaration.encoding == symbol.encoding).or(namesakes.first());
    Ok(declared.map(|public| public.span(&cursor.site.config.files())))
}

pub fn hover(cursor: &Cursor) -> Value {
    let markdown = match cursor.subject() {
        Some(Subject::Place { page, anchor }) => {
            let page = &cursor.site[page];
            let symbol = places::target_with(page, &anchor).and_then(|target| target.symbol.as_ref());
            let title = match (symbol, page.outline.anchors.get(&anchor)) {
                (Some(symbol), _) if !symbol.declaration.is_empty() => {
                    format!("```{}\n{}\n```", symbol.domain.name(), symbol.declaration)
                }
                (_, Some(place)) if !place.title.is_empty() => format!("**{}**", escaped(&place.title)),
                _ => format!("**{}**", escaped(page.title())),
            };
            format!("{title}\n\n{}", escaped(&first_paragraph(page, &anchor)))
        }
        Some(Subject::Url(url)) => escaped(&url),
        Some(Subject::File(_)) | None => return Value::Null,
    };
    json!({"contents": {"kind": "markdown", "value": markdown.trim_end()}})
}

/// The first one after `anchor`, unless another heading or entry comes before it.
fn first_paragraph(page: &Page, anchor: &str) -> String {
    let (mut is_reached, mut has_title, mut is_over) = (anchor.is_empty(), false, false);
    let mut text = String::new();
    walk(&page.document.blocks, &mut |node| match node {
        _ if is_over => {}
        Node::Block(Block::Heading(heading)) => {
            is_reached |= heading.anchor == anchor || heading.aliases.iter().any(|alias| alias == anchor);
            is_over = has_title;
            has_title = is_reached;
        }
        Node::Block(Block::Target(target)) | Node::Inline(Inline::Target(target)) => {
            is_reached |= target.anchor == anchor
        }
        Node::Block(Block::Definitions(..)) => is_over = is_reached,
        Node::Block(Block::Paragraph(content) | Block::Plain(content)) if is_reached => {
            (text, is_over) = (plain_text(content), true);
        }
        _ => {}
    });
    text
}

/// The editor shows Markdown, and the docs' text must stay text in it.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.replace('\n', " ").chars() {
        if "\\`*_[]<>#&~|".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

pub fn references_to(cursor: &Cursor, includes_definition: bool) -> Value {
    let site = cursor.site;
    let Some(Subject::Place { page, anchor }) = cursor.subject() else { return Value::Null };
    let wanted = own_anchor(&site[page], &anchor);
    let is_whole_page = wanted.is_empty() || site[page].outline.first_section().is_some_and(|it| it.anchor == wanted);
    let links_of = |from: &PageId| {
        let mut links = references(&site[*from].document.blocks);
        links.retain(|link| match site.resolve(*from, link).ok().and_then(Subject::of) {
            Some(Subject::Place { page: to, anchor }) => {
                to == page && (is_whole_page || own_anchor(&site[to], &anchor) == wanted)
            }
            _ => false,
        });
        links.into_iter().map(|link| link.span.clone())
    };
    let pages: Vec<PageId> = site.page_ids().filter(|page| !site[*page].document.is_api_reference).collect();
    let mut spans: Vec<Span> = pages.par_iter().flat_map_iter(links_of).collect();
    if is_whole_page {
        spans.extend(places::entries(site).filter(|(_, listed)| *listed == page).map(|(span, _)| span.clone()));
    }
    if includes_definition && !site[page].document.is_api_reference {
        spans.push(places::span_of(&site[page], &anchor));
    }
    spans.sort_by_key(|span| (span.source.path.clone(), span.range.start));
    spans.dedup_by(|a, b| a.source.path == b.source.path && a.range == b.range);
    spans.iter().map(location_of).collect()
}

/// A heading has several anchors, and its labels have theirs. This is the one that stands for all.
fn own_anchor<'a>(page: &'a Page, anchor: &'a str) -> &'a str {
    match page.outline.anchors.get(anchor) {
        Some(place) if !place.own_anchor.is_empty() => &place.own_anchor,
        _ => anchor,
    }
}

pub fn document_symbols(cursor: &Cursor) -> Value {
    let page = &cursor.site[cursor.page];
    let headings = places::headings(page).into_iter().map(|heading| (&*heading.anchor, (&heading.span, STRING)));
    let symbols = page.outline.targets.iter().filter(|target| target.symbol.is_some());
    let places = headings.chain(symbols.map(|target| (&*target.anchor, (&target.span, kind_of(target))))).collect();
    outline(cursor, &page.outline.parts, &places).0.into()
}

type Places<'a> = rustc_hash::FxHashMap<&'a str, (&'a Span, u8)>;

/// Also returns where the last of them ends, since a symbol's range must hold those of its children.
fn outline(cursor: &Cursor, parts: &[OutlinePart], places: &Places) -> (Vec<Value>, usize) {
    let (mut symbols, mut end) = (Vec::new(), 0);
    for part in parts {
        let (OutlinePart::Section(Section { title, anchor, parts, .. })
        | OutlinePart::Symbol(Section { title, anchor, parts, .. })) = part
        else {
            continue;
        };
        let (children, end_of_children) = outline(cursor, parts, places);
        end = end.max(end_of_children);
        match places.get(&**anchor) {
            Some((span, kind)) if span.source.path == cursor.source.path && !title.is_empty() => {
                let whole = span.source.span(span.range.start..span.range.end.max(end_of_children));
                end = end.max(whole.range.end);
                let (range, own) = (range_of(&whole), range_of(span));
                symbols.push(
                    json!({"name": title, "kind": kind, "range": range, "selectionRange": own, "children": children}),
                );
            }
            _ => symbols.extend(children),
        }
    }
    (symbols, end)
}

pub fn workspace_symbols<'a>(sites: impl Iterator<Item = &'a Site>, query: &str) -> Value {
    let query = query.to_lowercase();
    let mut found: Vec<(String, u8, &Span, &str)> = Vec::new();
    for page in sites.flat_map(|site| site.page_ids().map(move |page| &site[page])) {
        if page.document.is_api_reference {
            continue;
        }
        let headings = places::headings(page).into_iter().map(|it| (plain_text(&it.content), STRING, &it.span));
        let is_named = |it: &&Target| matches!(it.kind, TargetKind::Label | TargetKind::Term | TargetKind::Symbol);
        let targets = page.outline.targets.iter().filter(is_named).map(|it| (it.name.clone(), kind_of(it), &it.span));
        let matching =
            headings.chain(targets).filter(|(name, ..)| !name.is_empty() && name.to_lowercase().contains(&query));
        found.extend(matching.map(|(name, kind, span)| (name, kind, span, &*page.name)));
    }
    found.sort_by_key(|(name, ..)| name.len());
    let symbols = found.into_iter().take(MAX_WORKSPACE_SYMBOLS);
    symbols.map(|(name, kind, span, page)| json!({"name": name, "kind": kind, "location": location_of(span), "containerName": page})).collect()
}

/// The protocol's number for it.
fn kind_of(target: &Target) -> u8 {
    match target.symbol.as_ref().map(|symbol| symbol.kind) {
        Some(Kind::Namespace) => 3,
        Some(Kind::Class | Kind::Type | Kind::Concept) => 5,
        Some(Kind::Field) => 8,
        Some(Kind::Enum | Kind::ScopedEnum) => 10,
        Some(Kind::Function) => 12,
        Some(Kind::Variable | Kind::Other(_)) => 13,
        Some(Kind::Macro) => 14,
        Some(Kind::Enumerator) => 22,
        Some(Kind::Struct | Kind::Union) => 23,
        None => KEY,
    }
}
