//! The numbers of sections under a numbered toctree, and of figures, counted in reading order.

use rustc_hash::FxHashMap;

use super::{ContentsEntry, EntryTarget, LinkTarget, PageId, Site};
use crate::document::{Anchor, FigureKind, Section, SectionNumbering, ToctreeOptions};

#[derive(Default)]
pub struct Numbers(FxHashMap<PageId, FxHashMap<Anchor, Number>>);

pub struct Number {
    /// Such as `2.1`.
    pub digits: String,
    label: String,
}

impl Number {
    /// In `format`, `%s` or `{number}` stands for the digits.
    fn new(digits: String, format: &str) -> Self {
        Self { label: format.replace("%s", &digits).replace("{number}", &digits), digits }
    }

    /// Such as `Fig. 2.1`.
    pub fn label(&self) -> String {
        self.label.clone()
    }
}

impl Site {
    /// Of the section or the figure with this anchor.
    pub fn number(&self, page: PageId, anchor: &str) -> Option<&Number> {
        self.numbers.0.get(&page)?.get(anchor)
    }

    /// What is not a page's cannot be told, and counts as having one. So does a page outside the reading order.
    pub(super) fn has_number(&self, destination: &LinkTarget) -> bool {
        let LinkTarget::Page { page, anchor, .. } = destination else { return true };
        let place = self[*page].outline.anchors.get(anchor);
        self.navigation.node_of(*page).is_none()
            || place.is_some_and(|place| self.number(*page, &place.own_anchor).is_some())
    }

    /// Fills in the text of a `numref`: `%s` or `{number}`, and `{name}`.
    pub fn fill_number(&self, destination: &LinkTarget, pattern: &str) -> String {
        let LinkTarget::Page { page, anchor, .. } = destination else { return pattern.to_owned() };
        let place = self[*page].outline.anchors.get(anchor).cloned().unwrap_or_default();
        let digits = self.number(*page, &place.own_anchor).map_or("", |number| &number.digits);
        pattern.replace("%s", digits).replace("{number}", digits).replace("{name}", &place.title)
    }

    /// Of the page's title.
    pub fn page_number(&self, page: PageId) -> Option<&Number> {
        self.number(page, &self[page].outline.first_section()?.anchor)
    }
}

impl Numbers {
    pub fn new(site: &Site) -> Self {
        let mut numbers = Self::default();
        let format = &site.config.settings.syntax.number_formats.section;
        let everything = ToctreeOptions { includes_hidden: true, ..ToctreeOptions::default() };
        for page in site.navigation.reading_order() {
            for listing in site.toctrees(page).iter().filter(|listing| listing.toctree.options.numbered_depth > 0) {
                numbers.sections(
                    &site.contents_with(page, listing, &everything),
                    "",
                    listing.toctree.options.numbered_depth,
                    format,
                );
            }
        }
        for page in site.page_ids() {
            if let Some(numbering) = &site[page].document.section_numbering {
                let mut digits = Vec::new();
                count_sections(site[page].outline.sections().collect(), numbering, &mut Vec::new(), &mut digits);
                let on_page = numbers.0.entry(page).or_default();
                for (anchor, digits) in digits {
                    on_page.entry(anchor).or_insert(Number::new(digits, format));
                }
            }
        }
        if site.config.settings.syntax.number_figures {
            numbers.figures(site);
        }
        numbers
    }

    /// The outermost numbered toctree decides.
    fn sections(&mut self, entries: &[ContentsEntry], prefix: &str, depth: usize, format: &str) {
        let sections = entries.iter().filter_map(|entry| match entry.target {
            EntryTarget::Page(page) if depth > 0 => Some((page, entry.section?, &entry.children)),
            _ => None,
        });
        for (count, (page, section, children)) in (1..).zip(sections) {
            let digits = format!("{prefix}{count}");
            self.sections(children, &format!("{digits}."), depth - 1, format);
            self.0.entry(page).or_default().entry(section.anchor.clone()).or_insert(Number::new(digits, format));
        }
    }

    /// Counted within each numbered chapter, and otherwise through the site.
    fn figures(&mut self, site: &Site) {
        let formats = &site.config.settings.syntax.number_formats;
        let mut counts: FxHashMap<(FigureKind, String), usize> = FxHashMap::default();
        for page in site.navigation.reading_order() {
            let (outline, numbers) = (&site[page].outline, self.0.entry(page).or_default());
            let title = outline.first_section().and_then(|title| numbers.get(&title.anchor));
            let chapter = title
                .and_then(|title| title.digits.split('.').next())
                .map(|chapter| format!("{chapter}."))
                .unwrap_or_default();
            for (kind, anchor) in &outline.figures {
                let count = counts.entry((*kind, chapter.clone())).or_default();
                *count += 1;
                let format = match kind {
                    FigureKind::Image => &formats.figure,
                    FigureKind::Table => &formats.table,
                    FigureKind::Listing => &formats.code_block,
                };
                numbers.insert(anchor.clone(), Number::new(format!("{chapter}{count}"), format));
            }
        }
    }
}

/// For `sectnum`. `outer` holds the numbers of the sections around these.
fn count_sections(
    sections: Vec<&Section>,
    numbering: &SectionNumbering,
    outer: &mut Vec<String>,
    found: &mut Vec<(Anchor, String)>,
) {
    if outer.len() >= numbering.depth {
        return;
    }
    let first = if outer.is_empty() { numbering.start } else { 1 };
    for (count, section) in (first..).zip(sections) {
        outer.push(count.to_string());
        found.push((section.anchor.clone(), format!("{}{}{}", numbering.prefix, outer.join("."), numbering.suffix)));
        count_sections(section.subsections().collect(), numbering, outer, found);
        outer.pop();
    }
}
