//! Tells a line of a plain index that was meant to name a page from a line that is just a word.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::{Reference, ReferenceKind, references};
use crate::site::{PageId, Site};

pub struct PlainIndexLines<'s> {
    site: &'s Site,
    /// For each index that has been asked about, the line and the column of every name that lists a page.
    page_names: FxHashMap<PageId, FxHashSet<(usize, usize)>>,
}

impl<'s> PlainIndexLines<'s> {
    pub fn new(site: &'s Site) -> Self {
        Self { site, page_names: FxHashMap::default() }
    }

    /// Whether `line` has the form of a page's name, and has the name of a page right above or below it.
    pub fn stands_among_pages(&mut self, index: PageId, line: &Reference) -> bool {
        if !has_form_of_page_name(&line.name) {
            return false;
        }
        let page_names = self.page_names.entry(index).or_insert_with(|| positions_of_page_names(self.site, index));
        let (number, column) = position(line);
        page_names.contains(&(number - 1, column)) || page_names.contains(&(number + 1, column))
    }
}

fn has_form_of_page_name(text: &str) -> bool {
    text.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c))
        && !text.ends_with('.')
        && (text.contains('/') || text.starts_with(char::is_lowercase))
}

fn positions_of_page_names(site: &Site, index: PageId) -> FxHashSet<(usize, usize)> {
    let mut lines = references(&site[index].document.blocks);
    lines.retain(|line| line.kind == ReferenceKind::ListedName && site.resolve(index, line).is_ok());
    lines.into_iter().map(position).collect()
}

fn position(reference: &Reference) -> (usize, usize) {
    (reference.span.line(), reference.span.column())
}
