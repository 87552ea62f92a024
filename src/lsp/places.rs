//! Finds where a site's entries, headings and targets are written.

use crate::document::{Block, Heading, Inline, Node, Page, Target, TargetKind, walk};
use crate::site::{PageId, Site};
use crate::source::Span;

/// Every entry of an index that names one page, with that page.
pub fn entries(site: &Site) -> Vec<(&Span, PageId)> {
    let mut entries = Vec::new();
    for resolved in site.page_ids().flat_map(|owner| site.toctrees(owner)) {
        for item in &resolved.items {
            let entry = resolved.entry(item);
            if !entry.is_glob
                && let Some(page) = item.target.page()
            {
                entries.push((&entry.span, page));
            }
        }
    }
    entries
}

pub fn headings(page: &Page) -> Vec<&Heading> {
    let mut found = Vec::new();
    walk(&page.document.blocks, &mut |node| {
        if let Node::Block(Block::Heading(heading)) = node {
            found.push(&**heading);
        }
    });
    found
}

/// The page's labels, terms and symbols.
pub fn named_targets(page: &Page) -> impl Iterator<Item = &Target> {
    let is_named = |target: &&Target| matches!(target.kind, TargetKind::Label | TargetKind::Term | TargetKind::Symbol);
    page.outline.targets.iter().filter(is_named)
}

pub fn has_anchor(heading: &Heading, anchor: &str) -> bool {
    heading.anchor == anchor || heading.aliases.iter().any(|alias| alias == anchor)
}

pub fn heading_with<'p>(page: &'p Page, anchor: &str) -> Option<&'p Heading> {
    headings(page).into_iter().find(|heading| has_anchor(heading, anchor))
}

/// A symbol's further anchors are targets that follow its own. For these, it returns the symbol's.
pub fn target_with<'p>(page: &'p Page, anchor: &str) -> Option<&'p Target> {
    let mut symbol_before = None;
    let mut found = None;
    walk(&page.document.blocks, &mut |node| {
        let (Node::Inline(Inline::Target(target)) | Node::Block(Block::Target(target))) = node else {
            symbol_before = None;
            return;
        };
        if target.symbol.is_some() {
            symbol_before = Some(&**target);
        }
        if target.anchor == anchor && found.is_none() {
            let is_further_anchor = matches!(target.kind, TargetKind::Anchor | TargetKind::DoxygenId);
            found = Some(if is_further_anchor { symbol_before.unwrap_or(target) } else { target });
        }
    });
    found
}

/// Where the heading or the target with this anchor is written, or else the start of the page.
pub fn span_of(page: &Page, anchor: &str) -> Span {
    if let Some(heading) = heading_with(page, anchor) {
        heading.span.clone()
    } else if let Some(target) = target_with(page, anchor) {
        target.span.clone()
    } else {
        page.source.span(0..0)
    }
}
