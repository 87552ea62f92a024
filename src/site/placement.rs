//! Chooses the index that a page belongs in, for the finding's help and for `check --fix`.

use rustc_hash::FxHashMap;

use super::{EntryTarget, IndexKind, PageId, ResolvedToctree, Site};
use crate::document::ToctreeEntry;
use crate::source::path;

#[derive(Clone, Copy)]
pub struct Placement<'s> {
    pub owner: PageId,
    /// `None` while the owner lists nothing.
    pub listing: Option<&'s ResolvedToctree>,
    /// In a listing, the entry to follow, unless that is the last. Without one, the owner's own entry.
    pub entry: Option<&'s ToctreeEntry>,
}

pub struct Placements<'s> {
    site: &'s Site,
    by_folder: FxHashMap<&'s str, Placement<'s>>,
}

/// A listing that has pages of a folder, or that the folder's overview has.
struct Candidate<'s> {
    placement: Placement<'s>,
    is_of_overview: bool,
    pages: usize,
}

impl<'s> Placements<'s> {
    /// A folder's pages go beside those of it that are listed, or else under its overview.
    pub fn of(site: &'s Site) -> Self {
        let mut best: FxHashMap<&str, Candidate> = FxHashMap::default();
        let mut listed_overviews = Vec::new();
        for owner in site.navigation.reading_order() {
            for listing in site.toctrees(owner) {
                for (folder, candidate) in candidates(site, owner, listing) {
                    if best.get(folder).is_none_or(|held| candidate.is_better_than(held)) {
                        best.insert(folder, candidate);
                    }
                }
                for item in &listing.items {
                    if let EntryTarget::Page(page) = item.target {
                        listed_overviews
                            .extend(overview_folder(&site[page].name).map(|it| (it, page, listing.entry(item))));
                    }
                }
            }
        }
        let mut by_folder: FxHashMap<&str, Placement> =
            best.into_iter().map(|(folder, it)| (folder, it.placement)).collect();
        for (folder, page, entry) in listed_overviews {
            if can_start_listing(site, page, entry) {
                by_folder.entry(folder).or_insert(Placement { owner: page, listing: None, entry: Some(entry) });
            }
        }
        Self { site, by_folder }
    }

    pub fn nearest(&self, name: &str) -> Placement<'s> {
        // An overview goes above the pages of its folder.
        let mut folders = folders_above(overview_folder(name).unwrap_or(name));
        let found = folders.find_map(|folder| self.by_folder.get(folder).copied());
        found.unwrap_or(Placement {
            owner: self.site.root,
            listing: self.site.toctrees(self.site.root).last(),
            entry: None,
        })
    }
}

impl Candidate<'_> {
    fn is_better_than(&self, held: &Self) -> bool {
        let (rank, held_rank) = ((self.is_of_overview, self.pages), (held.is_of_overview, held.pages));
        // Of one page's listings the last counts, and of two pages the first.
        rank > held_rank || rank == held_rank && self.placement.owner == held.placement.owner
    }
}

fn candidates<'s>(site: &'s Site, owner: PageId, listing: &'s ResolvedToctree) -> FxHashMap<&'s str, Candidate<'s>> {
    let name = &site[owner].name;
    let own_folder = if owner == site.root { Some(name.folder()) } else { overview_folder(name) };
    let at_end = |folder| Candidate {
        placement: Placement { owner, listing: Some(listing), entry: None },
        is_of_overview: own_folder == Some(folder),
        pages: 0,
    };
    let mut found: FxHashMap<&str, Candidate> = own_folder.map(|folder| (folder, at_end(folder))).into_iter().collect();
    for item in &listing.items {
        let EntryTarget::Page(page) = item.target else { continue };
        let (name, entry) = (&site[page].name, listing.entry(item));
        // An overview that can list its folder stands among the pages of the folder above.
        let folder = match overview_folder(name) {
            Some(folder) if can_start_listing(site, page, entry) || !site.toctrees(page).is_empty() => {
                path::folder(folder)
            }
            _ => name.folder(),
        };
        let candidate = found.entry(folder).or_insert_with(|| at_end(folder));
        candidate.pages += 1;
        if !candidate.is_of_overview {
            let is_last = item.entry + 1 == listing.toctree.entries.len();
            candidate.placement.entry = if is_last { None } else { Some(entry) };
        }
    }
    found
}

/// Whether pages can be put under `page`, which `entry` lists, if it lists none yet.
fn can_start_listing(site: &Site, page: PageId, entry: &ToctreeEntry) -> bool {
    match site.index_kind {
        IndexKind::Toctrees => true,
        IndexKind::Plain => site.is_plain_index(page),
        IndexKind::ExternalToc => {
            let source = &entry.span.source;
            let is_in_braces = source.text[source.line_at(entry.span.range.start).1].contains('{');
            !entry.is_glob && !is_in_braces && site.config.toc.as_ref().is_some_and(|toc| toc.path == source.path)
        }
    }
}

/// The folder that the page `name` introduces, as `design/index` and `design/design` do.
pub fn overview_folder(name: &str) -> Option<&str> {
    let (folder, file) = name.rsplit_once('/')?;
    let names = ["index", "readme", "overview", path::file_name(folder)];
    if names.iter().any(|name| name.eq_ignore_ascii_case(file)) { Some(folder) } else { None }
}

/// From the page's own folder up to the docs folder, which is empty.
pub fn folders_above(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path::folder(name)), |folder| (!folder.is_empty()).then(|| path::folder(folder)))
}
