//! A table that links to compounds or members, with the first sentence about each.

use rustc_hash::FxHashSet;

use super::Writer;
use super::anchors::doxygen_anchor;
use super::pages::title;
use super::spacing::tidy;
use super::xml::Element;
use crate::document::{Block, Cell, Inline, Node, Table, walk};

impl Writer<'_> {
    /// `None` if the table would be empty.
    pub(super) fn overview(&mut self, entries: &[&Element]) -> Option<Block> {
        let mut rows = Vec::new();
        let mut old_anchors = FxHashSet::default();
        for entry in entries {
            if entry.is_member_definition() && entry.is_unnamed() {
                continue;
            }
            let mut name = self.old_addresses_of_struct(entry, &mut old_anchors);
            name.push(self.link(entry.id(), label(entry)));
            if entry.has_deprecation_note() {
                name.extend([Inline::text(" "), Inline::classed("deprecated-badge", vec![Inline::text("Deprecated")])]);
            }
            rows.push(vec![Cell::new(vec![Block::Plain(name)]), Cell::new(self.first_sentence(entry))]);
        }
        if rows.is_empty() {
            return None;
        }
        let has_sentences = rows.iter().any(|row| !row[1].body.is_empty());
        if !has_sentences {
            for row in &mut rows {
                row.truncate(1);
            }
        }
        Some(Block::group("overview", vec![Block::Table(Box::new(Table { rows, ..Table::default() }))]))
    }

    /// Doxygen can show a simple struct within the page of its group or file, so old links lead to its row.
    /// `written` holds the anchors that the table has already.
    fn old_addresses_of_struct(&mut self, entry: &Element, written: &mut FxHashSet<String>) -> Vec<Inline> {
        let mut addresses = Vec::new();
        if let Some(page) = self.page
            && self.api.compound(page).is_some()
        {
            for id in self.api.ids_in_simple_struct(entry) {
                if written.insert(doxygen_anchor(page, id).to_owned()) {
                    addresses.push(self.old_address(id));
                }
            }
        }
        addresses
    }

    /// Empty if the comment does not start with a paragraph, or if that defines an anchor, which belongs to the entry.
    fn first_sentence(&mut self, entry: &Element) -> Vec<Block> {
        let first_paragraph =
            entry.descriptions().into_iter().find_map(|description| description.children("para").next());
        let Some(first_paragraph) = first_paragraph else { return Vec::new() };
        self.is_repeating = true;
        let mut blocks = self.blocks(first_paragraph);
        self.is_repeating = false;
        blocks.truncate(1);

        let mut has_anchor = false;
        walk(&blocks, &mut |node| has_anchor |= matches!(node, Node::Inline(Inline::Target(_))));
        match blocks.first_mut() {
            Some(Block::Paragraph(line)) if !has_anchor => cut_after_first_sentence(line),
            _ => blocks.clear(),
        }
        blocks
    }
}

/// What a list calls a compound or a member.
pub fn label(entry: &Element) -> Inline {
    if !entry.is_compound() {
        return Inline::code(tidy(entry.field("name")));
    }
    match entry.kind() {
        "group" | "page" => Inline::text(title(entry)),
        _ => Inline::code(title(entry)),
    }
}

fn cut_after_first_sentence(line: &mut Vec<Inline>) {
    for (index, inline) in line.iter_mut().enumerate() {
        if let Inline::Text(text) = inline
            && let Some(end) = sentence_end(text)
        {
            *text = text.substr(..end);
            line.truncate(index + 1);
            return;
        }
    }
}

/// The offset after the first full stop that a capital follows, which tells it from "e.g. this".
fn sentence_end(text: &str) -> Option<usize> {
    let mut ends = text.match_indices(". ").map(|(full_stop, _)| full_stop + 1);
    ends.find(|&end| text[end..].trim_start().starts_with(char::is_uppercase))
}
