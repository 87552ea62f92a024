//! Unfolds a toctree into the nested list of pages and sections that a page shows for it.

use rustc_hash::FxHashSet;

use super::{EntryTarget, PageId, ResolvedToctree, Site};
use crate::document::{OutlinePart, Section, ToctreeOptions};

/// Far beyond what anyone reads; bounds the recursion.
const MAX_DEPTH: usize = 32;

pub struct ContentsEntry<'s> {
    pub title: &'s str,
    pub target: EntryTarget,
    /// The section, if the entry has one. The first of a page stands for the page itself.
    pub section: Option<&'s Section>,
    pub children: Vec<ContentsEntry<'s>>,
}

impl Site {
    pub fn contents<'s>(&'s self, owner: PageId, listing: &'s ResolvedToctree) -> Vec<ContentsEntry<'s>> {
        let options = &listing.toctree.options;
        self.contents_with(owner, listing, options)
    }

    pub(super) fn contents_with<'s>(
        &'s self,
        owner: PageId,
        listing: &'s ResolvedToctree,
        options: &ToctreeOptions,
    ) -> Vec<ContentsEntry<'s>> {
        let mut unfolder = Unfolder { site: self, options, unfolded: FxHashSet::from_iter([owner]) };
        unfolder.listing(listing, options.max_depth.unwrap_or(MAX_DEPTH).min(MAX_DEPTH))
    }
}

struct Unfolder<'s, 'o> {
    site: &'s Site,
    options: &'o ToctreeOptions,
    /// Each page is unfolded once, which also ends cycles.
    unfolded: FxHashSet<PageId>,
}

impl<'s> Unfolder<'s, '_> {
    fn listing(&mut self, listing: &'s ResolvedToctree, depth: usize) -> Vec<ContentsEntry<'s>> {
        let mut entries = Vec::new();
        for item in &listing.items {
            let first = entries.len();
            if let EntryTarget::Page(page) = item.target
                && self.unfolded.insert(page)
            {
                entries.extend(self.page(page, depth));
            }
            let title = self.site.item_title(listing, item);
            match entries.get_mut(first) {
                Some(entry) => entry.title = title,
                None => entries.push(ContentsEntry {
                    title,
                    target: item.target.clone(),
                    section: None,
                    children: Vec::new(),
                }),
            }
        }
        entries
    }

    /// An entry for each of the page's titles; toctrees outside any section go under the first.
    fn page(&mut self, page: PageId, depth: usize) -> Vec<ContentsEntry<'s>> {
        let outline = &self.site[page].outline;
        let (mut entries, mut loose) = (Vec::new(), Vec::new());
        for part in &outline.parts {
            match part {
                OutlinePart::Section(section) => entries.push(self.section(page, section, depth)),
                OutlinePart::Symbol(_) => {}
                OutlinePart::Toctree(index) => loose.extend(self.nested(&self.site.toctrees(page)[*index], depth - 1)),
            }
        }
        for listing in &self.site.toctrees(page)[outline.toctrees.len()..] {
            loose.extend(self.nested(listing, depth - 1));
        }
        if entries.is_empty() {
            entries.push(ContentsEntry {
                title: "",
                target: EntryTarget::Page(page),
                section: None,
                children: Vec::new(),
            });
        }
        entries[0].children.extend(loose);
        entries
    }

    fn section(&mut self, page: PageId, section: &'s Section, depth: usize) -> ContentsEntry<'s> {
        ContentsEntry {
            title: &section.title,
            target: EntryTarget::Page(page),
            section: Some(section),
            children: self.parts(page, &section.parts, depth - 1),
        }
    }

    fn parts(&mut self, page: PageId, parts: &'s [OutlinePart], depth: usize) -> Vec<ContentsEntry<'s>> {
        let mut entries = Vec::new();
        for part in parts.iter().filter(|_| depth > 0) {
            match part {
                OutlinePart::Section(section) if self.options.titles_only => {
                    entries.extend(self.parts(page, &section.parts, depth))
                }
                OutlinePart::Symbol(_) if self.options.titles_only => {}
                OutlinePart::Section(section) | OutlinePart::Symbol(section) => {
                    entries.push(self.section(page, section, depth))
                }
                OutlinePart::Toctree(index) => entries.extend(self.nested(&self.site.toctrees(page)[*index], depth)),
            }
        }
        entries
    }

    fn nested(&mut self, listing: &'s ResolvedToctree, depth: usize) -> Vec<ContentsEntry<'s>> {
        let is_shown = depth > 0 && (self.options.includes_hidden || !listing.toctree.options.is_hidden);
        if is_shown { self.listing(listing, depth) } else { Vec::new() }
    }
}
