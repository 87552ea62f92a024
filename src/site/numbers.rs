//! The numbers of sections under a numbered toctree, and of figures, counted in reading order.

use rustc_hash::FxHashMap;

use super::{ContentsEntry, Destination, Listed, PageId, Site};
use crate::document::{Anchor, FigureKind, ToctreeOptions};

#[derive(Default)]
pub struct Numbers(FxHashMap<PageId, FxHashMap<Anchor, Number>>);

pub struct Number {
    /// `None` for a section.
    kind: Option<FigureKind>,
    /// Such as `2.1`.
    pub digits: String,
}

impl Number {
    /// Such as `Fig. 2.1`.
    pub fn label(&self) -> String {
        let noun = match self.kind {
            None => "Section",
            Some(FigureKind::Image) => "Fig.",
            Some(FigureKind::Table) => "Table",
            Some(FigureKind::Listing) => "Listing",
        };
        format!("{noun} {}", self.digits)
    }
}

impl Site {
    /// Of the section or the figure with this anchor.
    pub fn number(&self, page: PageId, anchor: &str) -> Option<&Number> {
        self.numbers.0.get(&page)?.get(anchor)
    }

    /// Fills in the text of a `numref`: `%s` or `{number}`, and `{name}`.
    pub fn fill_number(&self, destination: &Destination, pattern: &str) -> String {
        let Destination::Page { page, anchor, .. } = destination else { return pattern.to_owned() };
        let place = self[*page].outline.anchors.get(anchor).cloned().unwrap_or_default();
        let digits = self.number(*page, &place.owner).map_or("", |number| &number.digits);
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
        let everything = ToctreeOptions { includes_hidden: true, ..ToctreeOptions::default() };
        for page in site.navigation.reading_order() {
            for listing in site.listings(page).iter().filter(|listing| listing.toctree.options.numbered_depth > 0) {
                numbers.sections(
                    &site.contents_with(page, listing, &everything),
                    "",
                    listing.toctree.options.numbered_depth,
                );
            }
        }
        if site.config.settings.syntax.number_figures {
            numbers.figures(site);
        }
        numbers
    }

    /// The outermost numbered toctree decides.
    fn sections(&mut self, entries: &[ContentsEntry], prefix: &str, depth: usize) {
        let sections = entries.iter().filter_map(|entry| match entry.listed {
            Listed::Page(page) if depth > 0 => Some((page, entry.section?, &entry.children)),
            _ => None,
        });
        for (count, (page, section, children)) in (1..).zip(sections) {
            let digits = format!("{prefix}{count}");
            self.sections(children, &format!("{digits}."), depth - 1);
            self.0.entry(page).or_default().entry(section.anchor.clone()).or_insert(Number { kind: None, digits });
        }
    }

    /// Counted within each numbered chapter, and otherwise through the site.
    fn figures(&mut self, site: &Site) {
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
                numbers.insert(anchor.clone(), Number { kind: Some(*kind), digits: format!("{chapter}{count}") });
            }
        }
    }
}
