//! For each term, the passages that hold it and how prominently.

use std::ops::Range;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

/// A posting is a passage's number times this, plus the term's weight in the title times
/// [`TEXT_WEIGHTS`], plus its weight in the text. Each weight is from 0 to 3.
const WEIGHTS: u32 = 16;
const TEXT_WEIGHTS: u32 = 4;

/// Where a passage has a term.
#[derive(Clone, Copy)]
pub enum Place {
    Text,
    /// With a weight from 0 to 3.
    Title(u32),
}

/// The terms of a run of passages, which are numbered from 0.
#[derive(Default)]
pub struct Postings {
    /// By the term's hash, which spares a comparison of strings for every word of the site.
    lists: FxHashMap<u64, List>,
    pub passages: u32,
    /// The current passage's terms, end to end, with where each lies. The time goes in waiting
    /// for memory, and look-ups that follow each other closely wait together.
    pending_text: String,
    pending: Vec<(Range<usize>, Place)>,
}

/// All but the first and the last posting are already encoded.
pub struct List {
    pub term: Box<str>,
    first: Option<u32>,
    middle: String,
    /// The passage of the posting before the last, times [`WEIGHTS`].
    previous: u32,
    last: u32,
    /// How often the text of the last passage has the term.
    mentions: u32,
}

impl Postings {
    pub fn add(&mut self, term: &str, place: Place) {
        let start = self.pending_text.len();
        self.pending_text.push_str(term);
        self.pending.push((start..self.pending_text.len(), place));
    }

    pub fn end_passage(&mut self) {
        let base = self.passages * WEIGHTS;
        let length = self.pending.len() as u32;
        let hashes: Vec<u64> =
            self.pending.iter().map(|(range, _)| xxh3_64(&self.pending_text.as_bytes()[range.clone()])).collect();
        for (hash, (range, place)) in hashes.into_iter().zip(self.pending.drain(..)) {
            let new_list = || List {
                term: self.pending_text[range].into(),
                first: None,
                middle: String::new(),
                previous: 0,
                last: base,
                mentions: 0,
            };
            self.lists.entry(hash).or_insert_with(new_list).add(base, place, length);
        }
        self.pending_text.clear();
        self.passages += 1;
    }

    pub fn lists(&self) -> impl Iterator<Item = &List> {
        self.lists.values()
    }
}

impl List {
    /// `length` is the number of terms in the passage.
    fn add(&mut self, base: u32, place: Place, length: u32) {
        if self.last < base {
            match self.first {
                None => self.first = Some(self.last),
                Some(_) => push_number(&mut self.middle, self.last - self.previous),
            }
            self.previous = passage_of(self.last);
            self.last = base;
            self.mentions = 0;
        }
        let mut in_title = (self.last - base) / TEXT_WEIGHTS;
        match place {
            Place::Text => self.mentions += 1,
            Place::Title(weight) => in_title = in_title.max(weight),
        }
        self.last = base + in_title * TEXT_WEIGHTS + text_weight(self.mentions, length);
    }
}

/// A long passage must mention a term more often than a short one to be about it.
fn text_weight(mentions: u32, length: u32) -> u32 {
    const USUAL_LENGTH: u64 = 150;
    let (mentions, scale) = (u64::from(mentions), u64::from(length) + USUAL_LENGTH);
    if mentions == 0 {
        0
    } else if mentions * USUAL_LENGTH >= 2 * scale {
        3
    } else if mentions * USUAL_LENGTH * 5 >= 4 * scale {
        2
    } else {
        1
    }
}

/// Joins one term's lists, each with the number of its run's first passage. Every posting is
/// written as its distance from the passage before.
pub fn encode(lists: &[(&List, u32)]) -> String {
    let (mut encoded, mut previous) = (String::new(), 0);
    for (list, first_passage) in lists {
        let offset = first_passage * WEIGHTS;
        if let Some(first) = list.first {
            push_number(&mut encoded, offset + first - previous);
            encoded += &list.middle;
            previous = offset + list.previous;
        }
        push_number(&mut encoded, offset + list.last - previous);
        previous = offset + passage_of(list.last);
    }
    encoded
}

/// How many passages an encoded list holds.
pub fn count(encoded: &str) -> usize {
    encoded.bytes().filter(|byte| *byte < b'^').count()
}

fn passage_of(posting: u32) -> u32 {
    posting - posting % WEIGHTS
}

/// In digits of five bits, from low to high. The characters from `(` end a number and those from
/// `^` do not; JSON escapes none of them.
pub fn push_number(out: &mut String, mut number: u32) {
    while number >= 32 {
        out.push(char::from(b'^' + (number % 32) as u8));
        number /= 32;
    }
    out.push(char::from(b'(' + number as u8));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(passages: impl Iterator<Item = u32>) -> List {
        let mut postings = Postings::default();
        for number in passages {
            (0..number % 3).for_each(|_| postings.add("tea", Place::Text));
            postings.end_passage();
        }
        postings.lists.into_values().next().unwrap()
    }

    #[test]
    fn a_list_is_the_same_wherever_the_runs_are_cut() {
        let whole = encode(&[(&of(0..9), 0)]);
        assert_eq!(whole, "::`):`):");
        assert_eq!(count(&whole), 6);
        for cut in 2..8 {
            assert_eq!(encode(&[(&of(0..cut), 0), (&of(cut..9), cut)]), whole);
        }
    }
}
