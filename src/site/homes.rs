//! Chooses the index that a page belongs in, for the finding's help and for `check --fix`.

use rustc_hash::FxHashMap;

use super::{Listing, PageId, Site};
use crate::source::path;

#[derive(Clone, Copy)]
pub struct Home<'s> {
    pub owner: PageId,
    /// `None` while the root page lists nothing.
    pub listing: Option<&'s Listing>,
}

pub struct Homes<'s> {
    root: PageId,
    by_folder: FxHashMap<&'s str, Home<'s>>,
}

impl<'s> Homes<'s> {
    /// A folder belongs to its own index, or else to the first page that lists something in it.
    pub fn of(site: &'s Site) -> Self {
        let mut by_folder = FxHashMap::default();
        for owner in site.navigation.reading_order() {
            let name = &site[owner].name;
            let indexed = (path::file_name(name) == "index" || owner == site.root).then(|| name.folder());
            for listing in site.listings(owner) {
                let home = Home { owner, listing: Some(listing) };
                for folder in listing.pages().map(|page| site[page].name.folder()).chain(indexed) {
                    let held: &mut Home = by_folder.entry(folder).or_insert(home);
                    if held.owner == owner || indexed == Some(folder) {
                        *held = home;
                    }
                }
            }
        }
        Self { root: site.root, by_folder }
    }

    pub fn nearest(&self, name: &str) -> Home<'s> {
        let found = folders_above(name).find_map(|folder| self.by_folder.get(folder).copied());
        found.unwrap_or(Home { owner: self.root, listing: None })
    }
}

/// From the page's own folder up to the docs folder, which is empty.
pub fn folders_above(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path::folder(name)), |folder| (!folder.is_empty()).then(|| path::folder(folder)))
}
