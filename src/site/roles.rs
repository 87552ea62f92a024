//! Says for each page whether it is in the navigation, and if it is not, why.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::toctrees::{ToctreeResolver, Toctrees};
use super::{Navigation, PageId};
use crate::source::path;

#[derive(Clone, Copy, PartialEq)]
pub enum PageRole {
    /// It can be reached from the root page.
    Listed,
    /// It exists to be included, so its links and labels count only in the pages that include it.
    Fragment,
    /// It is an `orphan` or the README, or another edition or a pending page lists it.
    RightlyUnlisted,
    /// Nothing lists it, which is a finding.
    Unindexed,
}

/// By page.
pub struct PageRoles(Vec<PageRole>);

impl PageRoles {
    pub fn new(entries: ToctreeResolver, toctrees: &Toctrees, navigation: &Navigation, root: PageId) -> Self {
        let pages = entries.pages;
        let mut roles = vec![PageRole::Listed; pages.count()];
        let unlisted: Vec<PageId> = pages.ids().filter(|page| navigation.node_of(*page).is_none()).collect();
        if unlisted.is_empty() {
            return Self(roles);
        }

        let included: FxHashSet<&PathBuf> = pages.iter().flat_map(|page| &page.document.includes).collect();
        let listed_in_other_editions = listed_in_other_editions(entries, toctrees, navigation);
        let readme = path::join(pages[root].name.folder(), "README");
        for id in unlisted {
            let page = &pages[id];
            roles[id.index()] = if included.contains(&page.source.path) {
                PageRole::Fragment
            } else if page.document.has_flag("orphan")
                || page.name.eq_ignore_ascii_case(&readme)
                || listed_in_other_editions.contains(&id)
                || is_below_pending_index(entries, &page.name)
            {
                PageRole::RightlyUnlisted
            } else {
                PageRole::Unindexed
            };
        }
        Self(roles)
    }

    pub fn of(&self, page: PageId) -> PageRole {
        self.0[page.index()]
    }

    pub fn is_fragment(&self, page: PageId) -> bool {
        self.of(page) == PageRole::Fragment
    }
}

/// All pages that can be reached through the toctrees that `only` keeps from this edition.
fn listed_in_other_editions(
    entries: ToctreeResolver,
    toctrees: &Toctrees,
    navigation: &Navigation,
) -> FxHashSet<PageId> {
    let add_pages_of_other_editions = |owner: PageId, waiting: &mut Vec<PageId>| {
        for toctree in &entries.pages[owner].document.toctrees_of_other_editions {
            waiting.extend(entries.resolve(owner, toctree).pages());
        }
    };
    let mut waiting = Vec::new();
    for page in navigation.reading_order() {
        add_pages_of_other_editions(page, &mut waiting);
    }
    let mut reached = FxHashSet::default();
    while let Some(page) = waiting.pop() {
        if reached.insert(page) {
            waiting.extend(toctrees.pages_listed_by(page));
            add_pages_of_other_editions(page, &mut waiting);
        }
    }
    reached
}

/// Whether a step has yet to write the index of a folder that holds the page. That index may list it.
fn is_below_pending_index(entries: ToctreeResolver, name: &str) -> bool {
    if !entries.pending.has_files() {
        return false;
    }
    let mut indexes = name.match_indices('/').map(|(slash, _)| format!("{}/index", &name[..slash]));
    indexes.any(|index| entries.pages.named(&index).is_none() && entries.pending.contains(&index))
}
