//! Finds what a heading or a label has become, where there is no doubt about it.

use std::collections::BTreeMap;
use std::ptr;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bookmarks::{self, Bookmark};
use crate::site::{Address, PageId, Site};
use crate::source::PageName;

/// Among more new headings than this, only one with the very same text is taken for the successor.
const MAX_COMPARED_HEADINGS: usize = 100;
/// A text of fewer words, such as "To be written", may be the same by chance.
const MIN_WORDS_TO_IDENTIFY: usize = 5;

pub struct Successors<'s> {
    now: &'s Site,
    /// The bookmarks that their pages did not have before. The maps below hold indexes into it.
    added: Vec<(PageId, Bookmark<'s>)>,
    headings_by_page: FxHashMap<PageId, Vec<usize>>,
    by_anchor: FxHashMap<&'s str, Vec<usize>>,
    by_words: FxHashMap<Vec<&'s str>, Vec<usize>>,
}

impl<'s> Successors<'s> {
    /// `renamed` gives the page that each old name has become.
    pub fn new(before: &Site, now: &'s Site, renamed: &BTreeMap<PageName, PageId>) -> Self {
        let old_names: FxHashMap<PageId, &PageName> = renamed.iter().map(|(old, new)| (*new, old)).collect();
        let mut successors = Self {
            now,
            added: Vec::new(),
            headings_by_page: FxHashMap::default(),
            by_anchor: FxHashMap::default(),
            by_words: FxHashMap::default(),
        };
        for page in now.standalone_pages().filter(|page| !now[*page].document.is_api_reference) {
            let old_name = old_names.get(&page).copied().unwrap_or(&now[page].name);
            let old_page = before.page_named(old_name);
            let is_unchanged = old_page.is_some_and(|old| ptr::eq(&before[old], &now[page]));
            if is_unchanged {
                continue;
            }
            for bookmark in bookmarks::of(&now[page]) {
                if old_page.is_none_or(|old| !before.has_anchor(old, bookmark.anchor)) {
                    successors.add(page, bookmark);
                }
            }
        }
        successors
    }

    fn add(&mut self, page: PageId, bookmark: Bookmark<'s>) {
        let index = self.added.len();
        self.by_anchor.entry(bookmark.anchor).or_default().push(index);
        if bookmark.is_heading() && !bookmark.is_at_top_of(&self.now[page]) {
            self.headings_by_page.entry(page).or_default().push(index);
        }
        if bookmark.words.len() >= MIN_WORDS_TO_IDENTIFY {
            self.by_words.entry(bookmark.words.clone()).or_default().push(index);
        }
        self.added.push((page, bookmark));
    }

    /// `page` is the one that no longer has `old`.
    pub fn of(&self, page: PageId, old: &Bookmark) -> Option<Address> {
        let with_same_anchor = self.by_anchor.get(old.anchor).map(Vec::as_slice).unwrap_or_default();
        if old.is_heading() {
            return Some(self.address(self.of_heading(page, old, with_same_anchor)?));
        }
        match with_same_anchor {
            [only] => Some(self.address(*only)),
            // The label is gone, but the heading that it named is still there.
            [] if !old.labelled_anchor.is_empty() && self.now.has_anchor(page, old.labelled_anchor) => {
                Some(Address::new(&self.now[page].name, old.labelled_anchor))
            }
            _ => None,
        }
    }

    fn address(&self, index: usize) -> Address {
        let (page, bookmark) = &self.added[index];
        Address::new(&self.now[*page].name, bookmark.anchor)
    }

    /// The one heading with the same text anywhere. Failing that, the one that has half of its words,
    /// and has the same anchor or is in the same page.
    fn of_heading(&self, page: PageId, old: &Bookmark, with_same_anchor: &[usize]) -> Option<usize> {
        if let Some([only]) = self.by_words.get(&old.words).map(Vec::as_slice) {
            return Some(*only);
        }
        let in_same_page = self.headings_by_page.get(&page).map(Vec::as_slice).unwrap_or_default();
        if with_same_anchor.len() + in_same_page.len() > MAX_COMPARED_HEADINGS {
            return None;
        }
        let mut candidates = [with_same_anchor, in_same_page].concat();
        candidates.retain(|index| share_half_their_words(old, &self.added[*index].1));
        if let [only] = candidates[..] { Some(only) } else { None }
    }
}

fn share_half_their_words(first: &Bookmark, second: &Bookmark) -> bool {
    let first: FxHashSet<&str> = first.words.iter().copied().collect();
    let second: FxHashSet<&str> = second.words.iter().copied().collect();
    2 * first.intersection(&second).count() >= first.len().max(second.len())
}
