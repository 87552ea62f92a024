//! Expands a toctree into the nested list of pages and sections that a page shows for it.

use rustc_hash::FxHashSet;

use super::{EntryTarget, ResolvedToctree, Toctrees};
use crate::document::{OutlinePart, Section, ToctreeOptions};
use crate::site::PageId;

/// This bounds the recursion, and is far beyond what anyone reads.
const MAX_DEPTH: usize = 32;

pub struct ContentsEntry<'s> {
    pub title: &'s str,
    pub target: EntryTarget,
    /// The section, if the entry has one. The first section of a page stands for the page itself.
    pub section: Option<&'s Section>,
    pub children: Vec<ContentsEntry<'s>>,
}

impl<'s> ContentsEntry<'s> {
    fn without_section(title: &'s str, target: EntryTarget) -> Self {
        Self { title, target, section: None, children: Vec::new() }
    }
}

pub fn expand<'s>(
    toctrees: &'s Toctrees,
    owner: PageId,
    resolved: &'s ResolvedToctree,
    options: &ToctreeOptions,
) -> Vec<ContentsEntry<'s>> {
    let levels = options.max_depth.unwrap_or(MAX_DEPTH).min(MAX_DEPTH);
    Expander { toctrees, options, expanded: FxHashSet::from_iter([owner]) }.toctree(resolved, levels)
}

/// In each method, `levels` is how many levels of entries may still be shown, with those that it returns.
struct Expander<'s, 'o> {
    toctrees: &'s Toctrees,
    options: &'o ToctreeOptions,
    /// Each page is expanded only once, which also ends cycles.
    expanded: FxHashSet<PageId>,
}

impl<'s> Expander<'s, '_> {
    fn toctree(&mut self, resolved: &'s ResolvedToctree, levels: usize) -> Vec<ContentsEntry<'s>> {
        let mut entries = Vec::new();
        for item in &resolved.items {
            let title = resolved.title_of(item, &self.toctrees.pages);
            match item.target {
                EntryTarget::Page(page) if self.expanded.insert(page) => entries.extend(self.page(page, title, levels)),
                _ => entries.push(ContentsEntry::without_section(title, item.target.clone())),
            }
        }
        entries
    }

    /// An entry for each of the page's outermost sections. The first of them gets `title`, and the
    /// toctrees that stand outside any section.
    fn page(&mut self, page: PageId, title: &'s str, levels: usize) -> Vec<ContentsEntry<'s>> {
        let outline = &self.toctrees.pages[page].outline;
        let (own_toctrees, added_toctrees) = self.toctrees.of(page).split_at(outline.toctrees.len());
        let mut entries = Vec::new();
        let mut outside_sections = Vec::new();
        for part in &outline.parts {
            match part {
                OutlinePart::Section(section) => entries.push(self.section(page, section, levels)),
                OutlinePart::Symbol(_) => {}
                OutlinePart::Toctree(index) => {
                    outside_sections.extend(self.nested_toctree(&own_toctrees[*index], levels - 1));
                }
            }
        }
        for resolved in added_toctrees {
            outside_sections.extend(self.nested_toctree(resolved, levels - 1));
        }
        if entries.is_empty() {
            entries.push(ContentsEntry::without_section(title, EntryTarget::Page(page)));
        }
        entries[0].title = title;
        entries[0].children.extend(outside_sections);
        entries
    }

    fn section(&mut self, page: PageId, section: &'s Section, levels: usize) -> ContentsEntry<'s> {
        ContentsEntry {
            title: &section.title,
            target: EntryTarget::Page(page),
            section: Some(section),
            children: self.parts(page, &section.parts, levels - 1),
        }
    }

    fn parts(&mut self, page: PageId, parts: &'s [OutlinePart], levels: usize) -> Vec<ContentsEntry<'s>> {
        let mut entries = Vec::new();
        if levels == 0 {
            return entries;
        }
        for part in parts {
            match part {
                OutlinePart::Section(section) if self.options.titles_only => {
                    entries.extend(self.parts(page, &section.parts, levels));
                }
                OutlinePart::Symbol(_) if self.options.titles_only => {}
                OutlinePart::Section(section) | OutlinePart::Symbol(section) => {
                    entries.push(self.section(page, section, levels));
                }
                OutlinePart::Toctree(index) => {
                    entries.extend(self.nested_toctree(&self.toctrees.of(page)[*index], levels));
                }
            }
        }
        entries
    }

    fn nested_toctree(&mut self, resolved: &'s ResolvedToctree, levels: usize) -> Vec<ContentsEntry<'s>> {
        let is_shown = self.options.includes_hidden || !resolved.toctree.options.is_hidden;
        if is_shown && levels > 0 { self.toctree(resolved, levels) } else { Vec::new() }
    }
}
