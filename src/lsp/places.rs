//! What the cursor is on, and where in the sources a page's anchor is.

use std::path::PathBuf;

use super::protocol::Cursor;
use crate::document::{Block, Heading, Inline, Node, Page, Reference, Target, TargetKind, references, walk};
use crate::site::{EntryTarget, LinkTarget, PageId, Site};
use crate::source::{Span, path};

/// Where a link or an entry leads.
pub enum Subject {
    /// The anchor is empty for the page as a whole.
    Place {
        page: PageId,
        anchor: String,
    },
    File(PathBuf),
    Url(String),
}

impl Subject {
    pub fn of(destination: LinkTarget) -> Option<Self> {
        match destination {
            LinkTarget::Page { page, anchor, .. } => Some(Self::Place { page, anchor }),
            LinkTarget::File { source, .. } => Some(Self::File(source)),
            LinkTarget::Url(url) | LinkTarget::OtherProject { url, .. } => Some(Self::Url(url)),
            LinkTarget::Generated(_) | LinkTarget::NoLink => None,
        }
    }
}

/// Every entry of an index that names a page, with that page.
pub fn entries(site: &Site) -> impl Iterator<Item = (&Span, PageId)> {
    let listings = site.page_ids().flat_map(|owner| site.toctrees(owner));
    let items = listings.flat_map(|listing| listing.items.iter().map(move |item| (listing.entry(item), &item.target)));
    items.filter_map(|(entry, listed)| match listed {
        EntryTarget::Page(page) if !entry.is_glob => Some((&entry.span, *page)),
        _ => None,
    })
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

pub fn heading_with<'p>(page: &'p Page, anchor: &str) -> Option<&'p Heading> {
    headings(page).into_iter().find(|it| it.anchor == anchor || it.aliases.iter().any(|alias| alias == anchor))
}

/// A symbol's, if it has that anchor among its own.
pub fn target_with<'p>(page: &'p Page, anchor: &str) -> Option<&'p Target> {
    let (mut last_symbol, mut found) = (None, None);
    walk(&page.document.blocks, &mut |node| match node {
        Node::Inline(Inline::Target(target)) | Node::Block(Block::Target(target)) => {
            if target.symbol.is_some() {
                last_symbol = Some(&**target);
            }
            if target.anchor == anchor && found.is_none() {
                let is_further_id = matches!(target.kind, TargetKind::Anchor | TargetKind::DoxygenId);
                found = Some(if is_further_id { last_symbol.unwrap_or(target) } else { target });
            }
        }
        _ => last_symbol = None,
    });
    found
}

/// The start of the page, where the anchor is no heading's and no target's.
pub fn span_of(page: &Page, anchor: &str) -> Span {
    let of_heading = heading_with(page, anchor).map(|heading| &heading.span);
    let span = of_heading.or_else(|| target_with(page, anchor).map(|target| &target.span));
    span.cloned().unwrap_or_else(|| page.source.span(0..0))
}

impl Cursor<'_> {
    /// All the names in a declaration have its whole span, so there the word under the cursor decides.
    pub fn reference(&self) -> Option<&Reference> {
        let word = &self.source.text[self.run_of(|c| c.is_alphanumeric() || c == '_')];
        let mut here = references(&self.site[self.page].document.blocks);
        here.retain(|reference| {
            self.is_in(&reference.span) && (!reference.is_optional || reference.name.ends_with(word))
        });
        here.into_iter().min_by_key(|reference| reference.span.range.len())
    }

    pub fn entry(&self) -> Option<(&Span, PageId)> {
        entries(self.site).find(|(span, _)| self.is_in(span))
    }

    pub fn heading(&self) -> Option<&Heading> {
        headings(&self.site[self.page]).into_iter().find(|heading| {
            self.is_in(&heading.span) && !self.source.text[heading.span.range.start..self.offset].ends_with('\n')
        })
    }

    /// A label, a term or a symbol that is defined here.
    pub fn target(&self) -> Option<&Target> {
        let is_named = |it: &&Target| {
            matches!(it.kind, TargetKind::Label | TargetKind::Term | TargetKind::Option | TargetKind::Symbol)
        };
        self.site[self.page].outline.targets.iter().filter(is_named).find(|target| self.is_in(&target.span))
    }

    /// What the cursor refers to, or else what it defines.
    pub fn subject(&self) -> Option<Subject> {
        let here = |anchor: &String| Subject::Place { page: self.page, anchor: anchor.clone() };
        if let Some((_, page)) = self.entry() {
            return Some(Subject::Place { page, anchor: String::new() });
        }
        let linked = self.reference().and_then(|reference| Subject::of(self.site.resolve(self.page, reference).ok()?));
        linked
            .or_else(|| self.target().map(|target| here(&target.anchor)))
            .or_else(|| Subject::of(self.site.autolink(self.inline_code()?)?))
            .or_else(|| self.heading().map(|heading| here(&heading.anchor)))
            .or_else(|| self.named_file().map(Subject::File))
    }

    fn inline_code(&self) -> Option<&str> {
        let range = self.run_of(|c| c != '`' && c != '\n');
        let text = &self.source.text;
        if text[..range.start].ends_with('`') && text[range.end..].starts_with('`') { Some(&text[range]) } else { None }
    }

    /// Such as the argument of an `include`.
    fn named_file(&self) -> Option<PathBuf> {
        let name = &self.source.text[self.run_of(|c| !c.is_whitespace())];
        let config = &self.site.config;
        let file = config.docs.join(path::join(self.site[self.page].name.folder(), name));
        let found = config.files().find(&file).ok()?;
        if found.is_folder { None } else { Some(found.real) }
    }
}
