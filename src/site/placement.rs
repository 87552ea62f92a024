//! Chooses the index that a page belongs in, for the finding's help and for `check --fix`.

use rustc_hash::FxHashMap;

use super::toctrees::IndexKind;
use super::{PageId, ResolvedToctree, Site};
use crate::document::ToctreeEntry;
use crate::source::path;

/// Where a new entry goes.
#[derive(Clone, Copy)]
pub struct Placement<'s> {
    /// The page that is to list it.
    pub owner: PageId,
    /// This is `None` while the owner lists nothing.
    pub toctree: Option<&'s ResolvedToctree>,
    /// With a toctree, the entry after which it goes, or `None` for the end. Without one, the entry
    /// that lists the owner.
    pub entry: Option<&'s ToctreeEntry>,
}

pub struct Placements<'s> {
    by_folder: FxHashMap<&'s str, Placement<'s>>,
    at_end_of_root: Placement<'s>,
}

impl<'s> Placements<'s> {
    /// A folder's pages go beside those of its pages that are listed, or else under its overview.
    pub fn of(site: &'s Site) -> Self {
        let mut best: FxHashMap<&str, Candidate> = FxHashMap::default();
        let mut under_overviews: FxHashMap<&str, Placement> = FxHashMap::default();
        for owner in site.navigation.reading_order() {
            for toctree in site.toctrees(owner) {
                for (folder, candidate) in candidates_by_folder(site, owner, toctree) {
                    if best.get(folder).is_none_or(|earlier| candidate.is_better_than(earlier)) {
                        best.insert(folder, candidate);
                    }
                }
                for item in &toctree.items {
                    if let Some(page) = item.target.page()
                        && let Some(folder) = overview_folder(&site[page].name)
                        && can_start_toctree(site, page, toctree.entry(item))
                    {
                        let placement = Placement { owner: page, toctree: None, entry: Some(toctree.entry(item)) };
                        under_overviews.entry(folder).or_insert(placement);
                    }
                }
            }
        }
        let mut by_folder = under_overviews;
        for (folder, candidate) in best {
            by_folder.insert(folder, candidate.placement);
        }
        let at_end_of_root = Placement { owner: site.root, toctree: site.toctrees(site.root).last(), entry: None };
        Self { by_folder, at_end_of_root }
    }

    /// The placement for the page `name`, which need not exist.
    pub fn for_page(&self, name: &str) -> Placement<'s> {
        // An overview goes one level above the pages of its folder.
        let mut folders = folders_above(overview_folder(name).unwrap_or(name));
        folders.find_map(|folder| self.by_folder.get(folder).copied()).unwrap_or(self.at_end_of_root)
    }
}

/// A toctree that could take the new pages of a folder.
struct Candidate<'s> {
    placement: Placement<'s>,
    /// Whether the toctree is in the folder's overview.
    is_in_overview: bool,
    /// How many pages of the folder it lists.
    page_count: usize,
}

impl Candidate<'_> {
    fn is_better_than(&self, earlier: &Self) -> bool {
        let rank = |candidate: &Self| (candidate.is_in_overview, candidate.page_count);
        if rank(self) == rank(earlier) {
            // Of one page's toctrees the last is taken, and of two pages the first.
            return self.placement.owner == earlier.placement.owner;
        }
        rank(self) > rank(earlier)
    }
}

/// `toctree` is a candidate for each folder whose pages it lists, and for the folder that its owner introduces.
fn candidates_by_folder<'s>(
    site: &'s Site,
    owner: PageId,
    toctree: &'s ResolvedToctree,
) -> FxHashMap<&'s str, Candidate<'s>> {
    let owner_name = &site[owner].name;
    let introduced_folder = if owner == site.root { Some(owner_name.folder()) } else { overview_folder(owner_name) };
    let new_candidate = |folder: &str| Candidate {
        placement: Placement { owner, toctree: Some(toctree), entry: None },
        is_in_overview: introduced_folder == Some(folder),
        page_count: 0,
    };
    let mut candidates = FxHashMap::default();
    if let Some(folder) = introduced_folder {
        candidates.insert(folder, new_candidate(folder));
    }
    for item in &toctree.items {
        let Some(page) = item.target.page() else { continue };
        let entry = toctree.entry(item);
        let name = &site[page].name;
        // An overview that can list its own folder counts as a page of the folder above.
        let folder = match overview_folder(name) {
            Some(folder) if !site.toctrees(page).is_empty() || can_start_toctree(site, page, entry) => {
                path::folder(folder)
            }
            _ => name.folder(),
        };
        let candidate = candidates.entry(folder).or_insert_with(|| new_candidate(folder));
        candidate.page_count += 1;
        if !candidate.is_in_overview {
            let is_last = item.entry + 1 == toctree.toctree.entries.len();
            candidate.placement.entry = if is_last { None } else { Some(entry) };
        }
    }
    candidates
}

/// Whether pages can be put under `page`, which `entry` lists, if it lists none yet.
fn can_start_toctree(site: &Site, page: PageId, entry: &ToctreeEntry) -> bool {
    match site.toctrees.kind {
        IndexKind::Toctrees => true,
        IndexKind::Plain => site.is_plain_index(page),
        IndexKind::ExternalToc => {
            let source = &entry.span.source;
            let (_, line) = source.line_at(entry.span.range.start);
            let is_in_braces = source.text[line].contains('{');
            !entry.is_glob && !is_in_braces && site.is_in_external_toc(&entry.span)
        }
    }
}

/// The folder that the page `name` introduces, as `design/index` and `design/design` do.
pub fn overview_folder(name: &str) -> Option<&str> {
    let (folder, file) = name.rsplit_once('/')?;
    let overview_names = ["index", "readme", "overview", path::file_name(folder)];
    if overview_names.iter().any(|name| name.eq_ignore_ascii_case(file)) { Some(folder) } else { None }
}

/// From the page's own folder up to the docs folder, whose name is empty.
pub fn folders_above(name: &str) -> impl Iterator<Item = &str> {
    name.rmatch_indices('/').map(|(slash, _)| &name[..slash]).chain([""])
}
