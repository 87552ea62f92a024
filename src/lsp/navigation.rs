//! Going to a definition, and finding references.

use anyhow::Result;
use rayon::prelude::*;
use serde_json::Value;

use super::cursor::{Cursor, Subject};
use super::places;
use super::protocol::location_of;
use crate::document::{Page, Target, references};
use crate::site::{PageId, Site};
use crate::source::{Source, Span};

pub fn definition(cursor: &Cursor) -> Result<Value> {
    let span = match cursor.subject() {
        Some(Subject::Place { page, anchor }) => {
            let page = &cursor.site[page];
            match places::target_with(page, &anchor) {
                Some(target) if target.is_from_doxygen => declaration_in_header(cursor, target)?,
                _ => Some(places::span_of(page, &anchor)),
            }
        }
        Some(Subject::File(file)) => Some(Source::new(file, "").first_line()),
        Some(Subject::Url(_)) | None => None,
    };
    Ok(span.as_ref().map_or(Value::Null, location_of))
}

fn declaration_in_header(cursor: &Cursor, target: &Target) -> Result<Option<Span>> {
    let Some(symbol) = &target.symbol else { return Ok(None) };
    let config = &cursor.site.config;
    let mut overloads = cursor.project.pipeline.public_symbols(config)?.unwrap_or_default();
    let key = symbol.name.key();
    overloads.retain(|public| public.name.key() == key);
    let exact = overloads.iter().find(|public| public.declaration.encoding == symbol.encoding);
    Ok(exact.or(overloads.first()).map(|public| public.span(&config.files())))
}

pub fn references_to(cursor: &Cursor, includes_definition: bool) -> Value {
    let site = cursor.site;
    let Some(Subject::Place { page, anchor }) = cursor.subject() else { return Value::Null };
    let wanted = own_anchor(&site[page], &anchor);
    let is_title = site[page].outline.first_section().is_some_and(|title| title.anchor == wanted);
    let is_whole_page = wanted.is_empty() || is_title;

    let mut spans = links_to(site, page, |linked| is_whole_page || own_anchor(&site[page], linked) == wanted);
    if is_whole_page {
        for (entry, listed) in places::entries(site) {
            if listed == page {
                spans.push(entry.clone());
            }
        }
    }
    if includes_definition && !site[page].document.is_api_reference {
        spans.push(places::span_of(&site[page], &anchor));
    }
    spans.sort_by_key(|span| (span.source.path.clone(), span.range.start));
    // A link in an included file is found once for each page that includes it.
    spans.dedup_by(|a, b| a.source.path == b.source.path && a.range == b.range);
    spans.iter().map(location_of).collect()
}

/// The links in the user's pages that lead to `target`, and there to an anchor that `is_wanted`.
fn links_to(site: &Site, target: PageId, is_wanted: impl Fn(&str) -> bool + Sync) -> Vec<Span> {
    let links_in = |from: PageId| {
        let mut spans = Vec::new();
        for link in references(&site[from].document.blocks) {
            if let Some(Subject::Place { page, anchor }) = Subject::of_link(site, from, link)
                && page == target
                && is_wanted(&anchor)
            {
                spans.push(link.span.clone());
            }
        }
        spans
    };
    let pages: Vec<PageId> = site.page_ids().filter(|page| !site[*page].document.is_api_reference).collect();
    pages.into_par_iter().flat_map_iter(links_in).collect()
}

/// A heading has several anchors, and its labels have theirs. This is the one that stands for all of them.
fn own_anchor<'a>(page: &'a Page, anchor: &'a str) -> &'a str {
    match page.outline.anchors.get(anchor) {
        Some(element) if !element.own_anchor.is_empty() => &element.own_anchor,
        _ => anchor,
    }
}
