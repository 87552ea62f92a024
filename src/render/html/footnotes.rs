//! Footnotes, with a link back to each of their marks.

use rustc_hash::FxHashMap;

use super::blocks::Writer;
use super::markup::{escape, put};
use crate::document::{Footnote, Page, Reference, ReferenceKind, references};

/// Counts the marks of each footnote, by the footnote's anchor.
#[derive(Default)]
pub struct Marks<'s> {
    /// Known beforehand, since in reST a footnote may stand before its marks.
    on_page: FxHashMap<&'s str, usize>,
    written: FxHashMap<&'s str, usize>,
}

impl<'s> Marks<'s> {
    pub fn of(page: &'s Page) -> Self {
        let mut marks = Self::default();
        if page.outline.footnotes.is_empty() {
            return marks;
        }
        for reference in references(&page.document.blocks) {
            if let Some(anchor) = footnote_anchor(page, reference) {
                *marks.on_page.entry(anchor).or_default() += 1;
            }
        }
        marks
    }

    /// The id to give `reference` as it is written, if it is the mark of a footnote.
    pub fn next_id(&mut self, page: &'s Page, reference: &Reference) -> Option<String> {
        let anchor = footnote_anchor(page, reference)?;
        let count = self.written.entry(anchor).or_default();
        *count += 1;
        Some(mark_id(anchor, *count))
    }
}

impl<'s> Writer<'s> {
    pub fn footnote(&mut self, note: &'s Footnote) {
        put!(self.out, "<div class=\"footnote\" id=\"{}\"><span>[{}]</span>", escape(&note.anchor), escape(&note.mark));
        self.blocks_in("<div>", &note.body, "");
        for number in 1..=self.marks.on_page.get(note.anchor.as_str()).copied().unwrap_or(0) {
            let url = self.urls.page(self.page, &mark_id(&note.anchor, number));
            put!(
                self.out,
                "<a class=\"footnote-back\" href=\"{}\" aria-label=\"Back to mention {number}\"></a>",
                escape(&url)
            );
        }
        self.out.push_str("</div></div>\n");
    }
}

fn footnote_anchor<'s>(page: &'s Page, reference: &Reference) -> Option<&'s str> {
    if reference.kind != ReferenceKind::Footnote {
        return None;
    }
    page.outline.footnotes.get(&reference.name).map(|(anchor, _)| anchor.as_str())
}

/// No id that is made from a heading or a label has a colon.
fn mark_id(anchor: &str, number: usize) -> String {
    format!("{anchor}:mark-{number}")
}
