//! Matches the entries of a toctree with the pages that they name.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::document::{Toctree, ToctreeEntry, is_url};
use crate::site::pages::Pages;
use crate::site::pending::PendingContent;
use crate::site::{GeneratedPage, PageId};
use crate::source::path;

/// A toctree with its entries resolved and its globs expanded.
pub struct ResolvedToctree {
    pub toctree: Arc<Toctree>,
    pub items: Vec<Item>,
    /// The indexes of the entries that name nothing.
    pub(in crate::site) missing: Vec<usize>,
    /// The indexes of the entries that repeat an earlier one.
    pub(in crate::site) repeated: Vec<usize>,
}

/// One thing that a toctree lists. An entry with a glob gives any number of them.
#[derive(Hash)]
pub struct Item {
    pub target: EntryTarget,
    /// An index into the toctree's entries.
    pub entry: usize,
    /// This is above 0 only in a plain index, whose lists may nest.
    pub depth: usize,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum EntryTarget {
    Page(PageId),
    /// A link to a page that has its place elsewhere, such as `self`. What that page lists is not repeated.
    LinkToPage(PageId),
    Url(String),
    Generated(GeneratedPage),
}

impl EntryTarget {
    /// The page that this entry gives a place.
    pub fn page(&self) -> Option<PageId> {
        match self {
            Self::Page(page) => Some(*page),
            Self::LinkToPage(_) | Self::Url(_) | Self::Generated(_) => None,
        }
    }
}

impl ResolvedToctree {
    pub(super) fn new(toctree: Arc<Toctree>, items: Vec<Item>) -> Self {
        Self { toctree, items, missing: Vec::new(), repeated: Vec::new() }
    }

    pub fn pages(&self) -> impl Iterator<Item = PageId> {
        self.items.iter().filter_map(|item| item.target.page())
    }

    pub fn entry(&self, item: &Item) -> &ToctreeEntry {
        &self.toctree.entries[item.entry]
    }

    /// What `item` is called in this toctree.
    pub(in crate::site) fn title_of<'s>(&'s self, item: &'s Item, pages: &'s Pages) -> &'s str {
        if let Some(title) = &self.entry(item).title {
            return title;
        }
        match &item.target {
            EntryTarget::Page(page) | EntryTarget::LinkToPage(page) => pages[*page].title(),
            EntryTarget::Url(url) => url,
            EntryTarget::Generated(generated) => generated.title(),
        }
    }

    fn add(&mut self, entry: usize, target: EntryTarget) {
        self.items.push(Item { target, entry, depth: 0 });
    }
}

#[derive(Clone, Copy)]
pub struct ToctreeResolver<'s> {
    pub pages: &'s Pages,
    pub pending: &'s PendingContent,
}

impl ToctreeResolver<'_> {
    /// An entry that names a page of other editions, or a pending one, gives no item and is no fault.
    pub fn resolve(self, owner: PageId, toctree: &Arc<Toctree>) -> ResolvedToctree {
        let Self { pages, pending } = self;
        let folder = pages[owner].name.folder();
        let mut resolved = ResolvedToctree::new(toctree.clone(), Vec::with_capacity(toctree.entries.len()));
        let mut listed = FxHashSet::with_capacity_and_hasher(toctree.entries.len(), FxBuildHasher);
        for (index, entry) in toctree.entries.iter().enumerate() {
            let name = path::join_page(folder, &entry.target);
            if entry.is_glob {
                let matches = pages.matching(&name);
                if matches.is_empty() && !pages.matches_excluded(&name) && !pending.may_match(&name) {
                    resolved.missing.push(index);
                }
                for page in matches {
                    if page != owner && listed.insert(page) {
                        resolved.add(index, EntryTarget::Page(page));
                    }
                }
            } else if entry.target == "self" {
                resolved.add(index, EntryTarget::LinkToPage(owner));
            } else if let Some(page) = pages.at(&name) {
                if listed.insert(page) {
                    resolved.add(index, EntryTarget::Page(page));
                } else {
                    resolved.repeated.push(index);
                }
            } else if pages.is_excluded(&name) {
                continue;
            } else if is_url(&entry.target) {
                resolved.add(index, EntryTarget::Url(entry.target.clone()));
            } else if pending.contains(&name) {
                continue;
            } else if let Some(generated) = GeneratedPage::named(&name) {
                resolved.add(index, EntryTarget::Generated(generated));
            } else {
                resolved.missing.push(index);
            }
        }
        if toctree.options.is_reversed {
            resolved.items.reverse();
        }
        resolved
    }
}
