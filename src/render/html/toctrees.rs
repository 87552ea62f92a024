//! The tables of contents within a page: its toctrees, and the list of its own sections.

use super::blocks::Writer;
use super::markup::{attribute, escape, push_text, put};
use crate::document::{ContentsOptions, Section, Toctree};
use crate::site::{ContentsEntry, EntryTarget, PageId, ResolvedToctree};

impl<'s> Writer<'s> {
    /// One that the page itself holds.
    pub fn own_toctree(&mut self, toctree: &'s Toctree) {
        if !toctree.options.is_hidden
            && let Some(resolved) = self.toctrees.get(&&raw const *toctree)
        {
            self.toctree(resolved);
        }
    }

    /// Those that `_toc.yml` gives the page.
    pub fn external_listings(&mut self, even_hidden: bool) {
        for resolved in self.site.external_toctrees(self.page) {
            if even_hidden || !resolved.toctree.options.is_hidden {
                self.toctree(resolved);
            }
        }
    }

    fn toctree(&mut self, resolved: &'s ResolvedToctree) {
        let entries = self.site.contents(self.page, resolved);
        if entries.is_empty() {
            return;
        }
        self.out.push_str("<div class=\"toctree\">");
        if let Some(caption) = &resolved.toctree.options.caption {
            put!(self.out, "<p class=\"caption\">{}</p>", escape(caption));
        }
        self.entries(&entries);
        self.out.push_str("</div>\n");
    }

    pub fn contents(&mut self, contents: ContentsOptions) {
        let outline = &self.site[self.page].outline;
        let sections: Vec<&Section> = match outline.section(self.last_heading) {
            Some(enclosing) if contents.is_local => enclosing.subsections().collect(),
            _ => outline.sections().collect(),
        };
        if !sections.is_empty() {
            self.entries(&section_entries(self.page, sections.into_iter(), contents.depth));
        }
    }

    fn entries(&mut self, entries: &[ContentsEntry]) {
        self.out.push_str("<ul>\n");
        for entry in entries {
            let url = self.entry_url(entry);
            put!(self.out, "<li><a{}>", attribute("href", &url));
            if let (EntryTarget::Page(page), Some(section)) = (&entry.target, entry.section) {
                self.section_number(*page, &section.anchor);
            }
            push_text(&mut self.out, entry.title);
            self.out.push_str("</a>");
            if !entry.children.is_empty() {
                self.entries(&entry.children);
            }
            self.out.push_str("</li>\n");
        }
        self.out.push_str("</ul>");
    }

    /// The entry for a page's title leads to the top of the page, without an anchor.
    fn entry_url(&self, entry: &ContentsEntry) -> String {
        if let (EntryTarget::Page(page), Some(section)) = (&entry.target, entry.section) {
            let is_title = self.site[*page].outline.first_section().is_some_and(|first| std::ptr::eq(first, section));
            if !is_title {
                return self.urls.page(*page, &section.anchor);
            }
        }
        self.urls.entry(&entry.target)
    }
}

fn section_entries<'s>(
    page: PageId,
    sections: impl Iterator<Item = &'s Section>,
    depth: usize,
) -> Vec<ContentsEntry<'s>> {
    if depth == 0 {
        return Vec::new();
    }
    let entry = |section: &'s Section| {
        let children = section_entries(page, section.subsections(), depth - 1);
        ContentsEntry { title: &section.title, target: EntryTarget::Page(page), section: Some(section), children }
    };
    sections.map(entry).collect()
}
