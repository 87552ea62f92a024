//! The numbers of sections under a numbered toctree, and of figures, counted in reading order.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::pages::Pages;
use super::toctrees::Toctrees;
use super::{ContentsEntry, Navigation, PageId};
use crate::config::Config;
use crate::document::{Anchor, FigureKind, Section, SectionNumbering, ToctreeOptions};

pub struct Number {
    /// Such as `2.1`.
    pub digits: String,
    label: String,
}

impl Number {
    fn new(digits: String, format: &str) -> Self {
        Self { label: with_digits(format, &digits), digits }
    }

    /// Such as `Fig. 2.1`.
    pub fn label(&self) -> String {
        self.label.clone()
    }
}

/// In `format`, `%s` or `{number}` stands for the digits.
fn with_digits(format: &str, digits: &str) -> String {
    format.replace("%s", digits).replace("{number}", digits)
}

pub struct Numbers {
    config: Arc<Config>,
    pages: Arc<Pages>,
    by_page: FxHashMap<PageId, FxHashMap<Anchor, Number>>,
}

impl Numbers {
    pub fn new(config: &Arc<Config>, pages: &Arc<Pages>, toctrees: &Toctrees, navigation: &Navigation) -> Self {
        let mut numbers = Self { config: config.clone(), pages: pages.clone(), by_page: FxHashMap::default() };
        let show_everything = ToctreeOptions { includes_hidden: true, ..ToctreeOptions::default() };
        for page in navigation.reading_order() {
            for resolved in toctrees.of(page) {
                let levels = resolved.toctree.options.numbered_depth;
                if levels > 0 {
                    numbers.number_contents(&toctrees.contents(page, resolved, &show_everything), "", levels);
                }
            }
        }
        for page in pages.ids() {
            if let Some(numbering) = &pages[page].document.section_numbering {
                numbers.number_within_page(page, pages[page].outline.sections().collect(), numbering, &mut Vec::new());
            }
        }
        if config.settings.syntax.number_figures {
            numbers.number_figures(navigation);
        }
        numbers
    }

    /// The number of the section or the figure whose own anchor this is.
    pub fn at(&self, page: PageId, anchor: &str) -> Option<&Number> {
        self.by_page.get(&page)?.get(anchor)
    }

    /// Like [`Self::at`], but `anchor` may also be that of a label.
    pub fn of_element(&self, page: PageId, anchor: &str) -> Option<&Number> {
        self.at(page, &self.pages[page].outline.anchors.get(anchor)?.own_anchor)
    }

    pub fn of_title(&self, page: PageId) -> Option<&Number> {
        self.by_page.get(&page)?.get(&self.pages[page].outline.first_section()?.anchor)
    }

    /// Puts the number and the title of the element at `anchor` into the text of a `numref`.
    pub fn fill_in(&self, pattern: &str, page: PageId, anchor: &str) -> String {
        let digits = self.of_element(page, anchor).map_or("", |number| &number.digits);
        let title = self.pages[page].outline.anchors.get(anchor).map_or("", |element| &element.title);
        with_digits(pattern, digits).replace("{name}", title)
    }

    /// A section keeps the first number that it is given, so the outermost numbered toctree decides.
    fn add_section(&mut self, page: PageId, section: &Section, digits: String) {
        let number = Number::new(digits, &self.config.settings.syntax.number_formats.section);
        self.by_page.entry(page).or_default().entry(section.anchor.clone()).or_insert(number);
    }

    /// For a `:numbered:` toctree. `prefix` is the number of the entry above these, with a dot.
    fn number_contents(&mut self, entries: &[ContentsEntry], prefix: &str, levels: usize) {
        if levels == 0 {
            return;
        }
        let mut count = 0;
        for entry in entries {
            let (Some(page), Some(section)) = (entry.target.page(), entry.section) else { continue };
            count += 1;
            let digits = format!("{prefix}{count}");
            self.number_contents(&entry.children, &format!("{digits}."), levels - 1);
            self.add_section(page, section, digits);
        }
    }

    /// For `sectnum`. `outer` holds the numbers of the sections around these.
    fn number_within_page(
        &mut self,
        page: PageId,
        sections: Vec<&Section>,
        numbering: &SectionNumbering,
        outer: &mut Vec<String>,
    ) {
        if outer.len() >= numbering.depth {
            return;
        }
        let first = if outer.is_empty() { numbering.start } else { 1 };
        for (count, section) in (first..).zip(sections) {
            outer.push(count.to_string());
            self.add_section(page, section, format!("{}{}{}", numbering.prefix, outer.join("."), numbering.suffix));
            self.number_within_page(page, section.subsections().collect(), numbering, outer);
            outer.pop();
        }
    }

    /// Figures are counted within each numbered chapter, and otherwise through the whole site.
    fn number_figures(&mut self, navigation: &Navigation) {
        let formats = &self.config.settings.syntax.number_formats;
        let mut counts: FxHashMap<(FigureKind, String), usize> = FxHashMap::default();
        for page in navigation.reading_order() {
            let figures = &self.pages[page].outline.figures;
            if figures.is_empty() {
                continue;
            }
            let chapter = self.chapter_prefix(page);
            for (kind, anchor) in figures {
                let count = counts.entry((*kind, chapter.clone())).or_default();
                *count += 1;
                let format = match kind {
                    FigureKind::Image => &formats.figure,
                    FigureKind::Table => &formats.table,
                    FigureKind::Listing => &formats.code_block,
                };
                let number = Number::new(format!("{chapter}{count}"), format);
                self.by_page.entry(page).or_default().insert(anchor.clone(), number);
            }
        }
    }

    /// `2.` for the page with the number `2.1`, and nothing for a page without a number.
    fn chapter_prefix(&self, page: PageId) -> String {
        match self.of_title(page) {
            Some(number) => format!("{}.", number.digits.split('.').next().unwrap_or_default()),
            None => String::new(),
        }
    }
}
