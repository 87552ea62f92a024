//! Footnotes and citations: their labels, their marks, and the `target-notes` directive.

use std::mem;

use super::{Reader, Series};
use crate::document::{Block, Footnote, Inline, Target, TargetKind, normalize_name, without_paragraph_spacing};
use crate::parse::Parser;
use crate::parse::directive::Directive;
use crate::source::Excerpt;

/// The marks of `[*]` footnotes. When they are used up they start again, doubled, and so on.
const SYMBOLS: [&str; 6] = ["*", "†", "‡", "§", "¶", "#"];
const MAX_SYMBOL_REPEATS: usize = 4;

#[derive(Default)]
pub(super) struct Counters {
    /// Of `[#]`.
    numbered: Series,
    /// Of `[*]`.
    with_symbol: Series,
    last_number: usize,
}

impl Counters {
    /// The label that `[written]_` refers to.
    pub(super) fn label_of_use(&mut self, written: &str) -> String {
        match written {
            "#" => self.numbered.next_use("#"),
            "*" => self.with_symbol.next_use("*"),
            _ => normalize_name(written.trim_start_matches('#')),
        }
    }

    /// The label that `.. [written]` defines.
    fn label_of_definition(&mut self, written: &str) -> String {
        match written {
            "#" => self.numbered.next_definition("#"),
            "*" => self.with_symbol.next_definition("*"),
            _ => normalize_name(written.trim_start_matches('#')),
        }
    }

    /// What the reader sees of the footnote whose label has just been defined.
    fn mark(&mut self, written: &str) -> String {
        if written == "*" {
            let index = self.with_symbol.defined - 1;
            let repeats = (index / SYMBOLS.len() + 1).min(MAX_SYMBOL_REPEATS);
            return SYMBOLS[index % SYMBOLS.len()].repeat(repeats);
        }
        if written.starts_with('#') {
            return self.next_number();
        }
        if let Ok(number) = written.parse::<u32>() {
            self.last_number = self.last_number.max(number as usize);
        }
        written.to_owned()
    }

    fn next_number(&mut self) -> String {
        self.last_number += 1;
        self.last_number.to_string()
    }
}

pub(super) fn is_label(written: &str) -> bool {
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    written == "*" || (!written.is_empty() && is_name(written.trim_start_matches('#')))
}

impl Reader<'_, '_> {
    pub(super) fn footnote(&mut self, written: &str, body: &Excerpt) {
        let label = self.parser.rst.footnotes.label_of_definition(written);
        let mark = self.parser.rst.footnotes.mark(written);
        let anchor = self.parser.ids.for_name(&label);
        // Unlike a footnote, a citation is known to the whole site.
        let is_citation = written.starts_with(char::is_alphabetic);
        if is_citation {
            let target = Target::new(TargetKind::SectionLabel, format!("[{label}]"), anchor.clone(), body.full_span());
            self.blocks.push(Block::target(target));
        }
        let body = without_paragraph_spacing(self.parser.blocks(body));
        self.blocks.push(Block::Footnote(Box::new(Footnote { label, mark, anchor, body })));
    }
}

/// Makes a footnote of each URL that the page has named so far.
pub(in crate::parse) fn target_notes(parser: &mut Parser, _: &Directive) -> Vec<Block> {
    let mut notes = Vec::new();
    for url in mem::take(&mut parser.rst.named_urls) {
        let mark = parser.rst.footnotes.next_number();
        let anchor = parser.ids.numbered("target-note-", 1);
        let body = vec![Block::Plain(vec![Inline::link(url, Vec::new())])];
        notes.push(Block::Footnote(Box::new(Footnote { label: anchor.clone(), mark, anchor, body })));
    }
    notes
}
