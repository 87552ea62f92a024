//! The outline of a file, and the search of the workspace. The protocol calls all that these list symbols.

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::cursor::Cursor;
use super::places;
use super::protocol::{location_of, range_of};
use crate::document::{OutlinePart, Page, Target, plain_text};
use crate::site::Site;
use crate::source::Span;
use crate::symbol::Kind;

const MAX_SEARCH_RESULTS: usize = 200;

/// The protocol's number for the icon that an editor shows.
#[derive(Clone, Copy, Serialize)]
struct SymbolKind(u8);

impl SymbolKind {
    const NAMESPACE: Self = Self(3);
    const CLASS: Self = Self(5);
    const FIELD: Self = Self(8);
    const ENUM: Self = Self(10);
    const FUNCTION: Self = Self(12);
    const VARIABLE: Self = Self(13);
    const CONSTANT: Self = Self(14);
    /// Editors use it for headings.
    const STRING: Self = Self(15);
    const KEY: Self = Self(20);
    const ENUM_MEMBER: Self = Self(22);
    const STRUCT: Self = Self(23);

    fn of(target: &Target) -> Self {
        let Some(symbol) = &target.symbol else { return Self::KEY };
        match symbol.kind {
            Kind::Namespace => Self::NAMESPACE,
            Kind::Class | Kind::Type | Kind::Concept => Self::CLASS,
            Kind::Field => Self::FIELD,
            Kind::Enum | Kind::ScopedEnum => Self::ENUM,
            Kind::Function => Self::FUNCTION,
            Kind::Variable | Kind::Other(_) => Self::VARIABLE,
            Kind::Macro => Self::CONSTANT,
            Kind::Enumerator => Self::ENUM_MEMBER,
            Kind::Struct | Kind::Union => Self::STRUCT,
        }
    }
}

/// Where each heading and each symbol of a file is written, by its anchor.
type PlacesByAnchor<'a> = FxHashMap<&'a str, (&'a Span, SymbolKind)>;

pub fn outline(cursor: &Cursor) -> Value {
    let page = &cursor.site[cursor.page];
    let mut places = PlacesByAnchor::default();
    for heading in places::headings(page) {
        places.insert(&heading.anchor, (&heading.span, SymbolKind::STRING));
    }
    for target in page.outline.targets.iter().filter(|target| target.symbol.is_some()) {
        places.insert(&target.anchor, (&target.span, SymbolKind::of(target)));
    }
    // The page may include other files, or be the one that includes this file.
    places.retain(|_, (span, _)| span.source.path == cursor.source.path);
    outline_of(&page.outline.parts, &places).symbols.into()
}

#[derive(Default)]
struct Outline {
    symbols: Vec<Value>,
    /// The offset at which the last of them ends. A symbol's range must hold those of its children.
    end: usize,
}

fn outline_of(parts: &[OutlinePart], places: &PlacesByAnchor) -> Outline {
    let mut outline = Outline::default();
    for part in parts {
        let (OutlinePart::Section(section) | OutlinePart::Symbol(section)) = part else { continue };
        let children = outline_of(&section.parts, places);
        outline.end = outline.end.max(children.end);
        match places.get(&*section.anchor) {
            Some((span, kind)) if !section.title.is_empty() => {
                let with_children = span.source.span(span.range.start..span.range.end.max(children.end));
                outline.end = outline.end.max(span.range.end);
                outline.symbols.push(json!({
                    "name": section.title,
                    "kind": kind,
                    "range": range_of(&with_children),
                    "selectionRange": range_of(span),
                    "children": children.symbols,
                }));
            }
            _ => outline.symbols.extend(children.symbols),
        }
    }
    outline
}

struct Match<'a> {
    name: String,
    kind: SymbolKind,
    span: &'a Span,
    page: &'a Page,
}

/// The headings, labels, terms and symbols of the user's pages whose names hold `query`, the shortest first.
pub fn search<'a>(sites: impl Iterator<Item = &'a Site>, query: &str) -> Value {
    let query = query.to_lowercase();
    let mut matches = Vec::new();
    for page in sites.flat_map(|site| site.page_ids().map(move |page| &site[page])) {
        if page.document.is_api_reference {
            continue;
        }
        let mut add_if_it_matches = |name: &str, kind: SymbolKind, span: &'a Span| {
            if !name.is_empty() && name.to_lowercase().contains(&query) {
                matches.push(Match { name: name.to_owned(), kind, span, page });
            }
        };
        for heading in places::headings(page) {
            add_if_it_matches(&plain_text(&heading.content), SymbolKind::STRING, &heading.span);
        }
        for target in places::named_targets(page) {
            add_if_it_matches(&target.name, SymbolKind::of(target), &target.span);
        }
    }
    matches.sort_by_key(|found| found.name.len());
    matches.truncate(MAX_SEARCH_RESULTS);
    let as_json = |Match { name, kind, span, page }| json!({"name": name, "kind": kind, "location": location_of(span), "containerName": &*page.name});
    matches.into_iter().map(as_json).collect()
}
