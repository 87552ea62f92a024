//! Gathers a Markdown page's footnotes, to be shown at its end in the order of first mention.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::{Block, Footnote};

#[derive(Default)]
pub struct Footnotes {
    notes: Vec<Footnote>,
    first_mentions: FxHashMap<String, usize>,
}

impl Footnotes {
    pub fn mention(&mut self, label: &str) {
        let position = self.first_mentions.len();
        self.first_mentions.entry(label.to_owned()).or_insert(position);
    }

    pub fn define(&mut self, note: Footnote) {
        self.notes.push(note);
    }

    /// A note labelled with a number keeps it; the others take the numbers left over.
    pub fn into_blocks(mut self) -> Option<Block> {
        self.notes.sort_by_key(|note| self.first_mentions.get(&note.label).copied().unwrap_or(usize::MAX));
        let own: FxHashSet<usize> = self.notes.iter().filter_map(|note| note.label.parse().ok()).collect();
        let mut free = (1..).filter(|number| !own.contains(number));
        let mut numbered: Vec<_> =
            self.notes.into_iter().map(|note| (note.label.parse().ok().or_else(|| free.next()), note)).collect();
        numbered.sort_by_key(|(number, _)| *number);
        let blocks: Vec<_> = numbered
            .into_iter()
            .map(|(number, note)| {
                Block::Footnote(Box::new(Footnote { mark: number.unwrap_or_default().to_string(), ..note }))
            })
            .collect();
        (!blocks.is_empty()).then(|| Block::group("footnotes", blocks))
    }
}
