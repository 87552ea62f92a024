//! Finds what a heading or a label has become, where that is plain.

use std::collections::BTreeMap;
use std::ptr;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bookmarks::{self, Bookmark};
use super::{Address, PageId, Site};
use crate::source::PageName;

/// Among more new headings than this, only the same text makes one plain.
const MAX_COMPARED: usize = 100;
/// Fewer words, such as "To be written", may be the same by chance.
const FEWEST_TELLING_WORDS: usize = 5;

pub struct Successors<'s> {
    now: &'s Site,
    /// The places that their pages did not have before. The maps hold indexes into it.
    new: Vec<(PageId, Bookmark<'s>)>,
    headings_by_page: FxHashMap<PageId, Vec<usize>>,
    by_anchor: FxHashMap<&'s str, Vec<usize>>,
    by_words: FxHashMap<Vec<&'s str>, Vec<usize>>,
}

impl<'s> Successors<'s> {
    /// `renamed` gives the page that each old name has become.
    pub fn new(before: &Site, now: &'s Site, renamed: &BTreeMap<PageName, PageId>) -> Self {
        let old_names: FxHashMap<PageId, &PageName> = renamed.iter().map(|(old, new)| (*new, old)).collect();
        let (headings_by_page, by_anchor, by_words) = Default::default();
        let mut all = Self { now, new: Vec::new(), headings_by_page, by_anchor, by_words };
        for page in now.page_ids().filter(|page| !now.is_fragment(*page) && !now[*page].document.is_api_reference) {
            let old = before.page_named(old_names.get(&page).copied().unwrap_or(&now[page].name));
            if old.is_some_and(|old| ptr::eq(&before[old], &now[page])) {
                continue;
            }
            for bookmark in bookmarks::of(&now[page]) {
                if old.is_none_or(|old| !before.has_anchor(old, bookmark.anchor)) {
                    all.add(page, bookmark);
                }
            }
        }
        all
    }

    fn add(&mut self, page: PageId, bookmark: Bookmark<'s>) {
        let index = self.new.len();
        self.by_anchor.entry(bookmark.anchor).or_default().push(index);
        if bookmark.is_heading() && !bookmarks::is_at_top(&self.now[page], &bookmark) {
            self.headings_by_page.entry(page).or_default().push(index);
        }
        if bookmark.words.len() >= FEWEST_TELLING_WORDS {
            self.by_words.entry(bookmark.words.clone()).or_default().push(index);
        }
        self.new.push((page, bookmark));
    }

    /// `page` is the one that has lost `old`.
    pub fn of(&self, page: PageId, old: &Bookmark) -> Option<Address> {
        let namesakes = self.by_anchor.get(old.anchor).map_or(&[][..], Vec::as_slice);
        let index = match namesakes {
            _ if old.is_heading() => self.of_heading(page, old, namesakes)?,
            [only] => *only,
            [] if !old.owner.is_empty() && self.now.has_anchor(page, old.owner) => {
                return Some(Address::new(&self.now[page].name, old.owner));
            }
            _ => return None,
        };
        let (page, new) = &self.new[index];
        Some(Address::new(&self.now[*page].name, new.anchor))
    }

    /// The one with the same text anywhere, or else with half of its words under the same title or in the same page.
    fn of_heading(&self, page: PageId, old: &Bookmark, namesakes: &[usize]) -> Option<usize> {
        if let Some([only]) = self.by_words.get(&old.words).map(Vec::as_slice) {
            return Some(*only);
        }
        let neighbours = self.headings_by_page.get(&page).map_or(&[][..], Vec::as_slice);
        if namesakes.len() + neighbours.len() > MAX_COMPARED {
            return None;
        }
        let is_alike = |index: &&usize| are_alike(&old.words, &self.new[**index].1.words);
        let alike: Vec<&usize> = namesakes.iter().chain(neighbours).filter(is_alike).collect();
        if let [only] = alike[..] { Some(*only) } else { None }
    }
}

fn are_alike(one: &[&str], other: &[&str]) -> bool {
    let (one, other): (FxHashSet<&str>, FxHashSet<&str>) =
        (one.iter().copied().collect(), other.iter().copied().collect());
    2 * one.intersection(&other).count() >= one.len().max(other.len())
}
