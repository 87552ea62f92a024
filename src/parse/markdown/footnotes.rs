//! Gathers a Markdown page's footnotes, to be shown at its end in the order of first mention.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::{Block, Footnote};

#[derive(Default)]
pub struct Footnotes {
    notes: Vec<Footnote>,
    /// For each label, how many other labels were mentioned before it.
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
    pub fn into_block(mut self) -> Option<Block> {
        if self.notes.is_empty() {
            return None;
        }
        self.notes.sort_by_key(|note| self.first_mentions.get(&note.label).copied().unwrap_or(usize::MAX));
        let written_numbers: FxHashSet<usize> = self.notes.iter().filter_map(|note| note.label.parse().ok()).collect();
        let mut free_numbers = (1..).filter(|number| !written_numbers.contains(number));
        let mut numbered = Vec::new();
        for mut note in self.notes {
            let number = match note.label.parse() {
                Ok(number) => number,
                Err(_) => free_numbers.next()?,
            };
            note.mark = number.to_string();
            numbered.push((number, note));
        }
        numbered.sort_by_key(|(number, _)| *number);
        let blocks = numbered.into_iter().map(|(_, note)| Block::Footnote(Box::new(note))).collect();
        Some(Block::group("footnotes", blocks))
    }
}
