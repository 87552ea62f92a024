//! Matches the entries of toctrees with the pages that they name.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{PageId, Site};
use crate::document::{Toctree, ToctreeEntry, is_url};
use crate::parse::toc::ExternalToc;
use crate::source::path;

/// A toctree with its entries resolved and its globs expanded.
pub struct ResolvedToctree {
    pub toctree: Arc<Toctree>,
    pub items: Vec<Item>,
    /// Indexes of the entries that name nothing.
    pub(super) missing: Vec<usize>,
    /// Indexes of the entries that repeat an earlier one.
    pub(super) repeated: Vec<usize>,
}

#[derive(Hash)]
pub struct Item {
    pub target: EntryTarget,
    /// An index into the toctree's entries.
    pub entry: usize,
    /// Beyond 0 only in a plain index, whose lists may nest.
    pub depth: usize,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum EntryTarget {
    Page(PageId),
    /// `self`: a link to a page that neither places it nor repeats what it lists.
    LinkToPage(PageId),
    Url(String),
    Generated(GeneratedPage),
}

/// The pages that docsbuild writes by itself, unless the user has one of that name.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum GeneratedPage {
    Index,
    Search,
}

impl GeneratedPage {
    pub const ALL: [Self; 2] = [Self::Index, Self::Search];

    /// Sphinx's module index has no page of its own here.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "genindex" | "modindex" | "py-modindex" => Some(Self::Index),
            "search" => Some(Self::Search),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Index => "genindex",
            Self::Search => "search",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Index => "Index",
            Self::Search => "Search",
        }
    }
}

impl ResolvedToctree {
    pub fn pages(&self) -> impl Iterator<Item = PageId> {
        self.items.iter().filter_map(|item| if let EntryTarget::Page(page) = item.target { Some(page) } else { None })
    }

    pub fn entry(&self, item: &Item) -> &ToctreeEntry {
        &self.toctree.entries[item.entry]
    }
}

impl Site {
    /// What the item is called where it is listed.
    pub fn item_title<'s>(&'s self, listing: &'s ResolvedToctree, item: &'s Item) -> &'s str {
        listing.entry(item).title.as_deref().unwrap_or_else(|| match &item.target {
            EntryTarget::Page(page) | EntryTarget::LinkToPage(page) => self[*page].title(),
            EntryTarget::Url(url) => url,
            EntryTarget::Generated(generated) => generated.title(),
        })
    }
}

/// By page, and then once more for the entries that `_toc.yml` puts under a missing page.
pub(super) fn resolve_all(site: &Site, toc: Option<&ExternalToc>) -> Vec<Vec<ResolvedToctree>> {
    let own = |page| site[page].outline.toctrees.iter().map(move |toctree| resolve(site, page, toctree)).collect();
    let mut listings: Vec<Vec<ResolvedToctree>> = site.page_ids().map(own).chain([Vec::new()]).collect();
    for (owner, toctree) in toc.iter().flat_map(|toc| &toc.toctrees) {
        let owner = site.page_at(&path::join("", owner));
        listings[owner.map_or(site.pages.len(), |owner| owner.0)].push(resolve(
            site,
            owner.unwrap_or(site.root),
            toctree,
        ));
    }
    listings
}

/// All that can be reached through the toctrees that `only` keeps from this edition.
pub(super) fn withheld_pages(site: &Site) -> FxHashSet<PageId> {
    let withheld = |page| {
        site[page]
            .document
            .toctrees_of_other_editions
            .iter()
            .flat_map(move |toctree| resolve(site, page, toctree).pages().collect::<Vec<_>>())
    };
    let mut waiting: Vec<PageId> = site.navigation.reading_order().flat_map(withheld).collect();
    let mut reached = FxHashSet::default();
    while let Some(page) = waiting.pop() {
        if reached.insert(page) {
            waiting.extend(site.toctrees(page).iter().flat_map(ResolvedToctree::pages).chain(withheld(page)));
        }
    }
    reached
}

pub(super) fn resolve(site: &Site, owner: PageId, toctree: &Arc<Toctree>) -> ResolvedToctree {
    let mut listing =
        ResolvedToctree { toctree: toctree.clone(), items: Vec::new(), missing: Vec::new(), repeated: Vec::new() };
    let mut seen = FxHashSet::default();
    for (index, entry) in toctree.entries.iter().enumerate() {
        let name = path::join_page(site[owner].name.folder(), &entry.target);
        let item = |listed| Item { target: listed, entry: index, depth: 0 };
        if entry.is_glob {
            let matches = matching_pages(site, &name);
            let matches_excluded =
                || path::globs([&name]).is_ok_and(|glob| site.excluded_pages.iter().any(|page| glob.is_match(&**page)));
            listing
                .missing
                .extend((matches.is_empty() && !matches_excluded() && !site.may_match_pending(&name)).then_some(index));
            listing.items.extend(
                matches
                    .into_iter()
                    .filter(|page| *page != owner && seen.insert(*page))
                    .map(EntryTarget::Page)
                    .map(item),
            );
            continue;
        }
        match site.page_at(&name) {
            _ if entry.target == "self" => listing.items.push(item(EntryTarget::LinkToPage(owner))),
            Some(page) if seen.insert(page) => listing.items.push(item(EntryTarget::Page(page))),
            Some(_) => listing.repeated.push(index),
            None if site.is_excluded_page(&name) => {}
            None if is_url(&entry.target) => listing.items.push(item(EntryTarget::Url(entry.target.clone()))),
            None if site.is_pending(&name) => {}
            None => match GeneratedPage::named(&name) {
                Some(generated) => listing.items.push(item(EntryTarget::Generated(generated))),
                None => listing.missing.push(index),
            },
        }
    }
    if toctree.options.is_reversed {
        listing.items.reverse();
    }
    listing
}

fn matching_pages(site: &Site, pattern: &str) -> Vec<PageId> {
    let pattern = site.config.split_suffix(pattern).map_or(pattern, |(stem, _)| stem);
    let Ok(glob) = path::globs([pattern]) else { return Vec::new() };
    let prefix = pattern.split(['*', '?', '[', '{']).next().unwrap_or_default();
    let first = site.pages.partition_point(|page| *page.name < *prefix);
    let candidates = site.page_ids().skip(first).take_while(|page| site[*page].name.starts_with(prefix));
    candidates.filter(|page| glob.is_match(&*site[*page].name)).collect()
}
