//! For each term, the passages that hold it and how prominently.

use std::ops::Range;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

pub const MENTIONED: u32 = 0;
const DISCUSSED: u32 = 1;
pub const IN_HEADING: u32 = 2;
pub const IN_TITLE: u32 = 3;
/// A posting is a passage's number times this, plus the weight of the term in it.
const WEIGHTS: u32 = 4;

/// The terms of a run of passages, which are numbered from 0.
#[derive(Default)]
pub struct Postings {
    /// By the term's hash, which spares a comparison of strings for every word of the site.
    lists: FxHashMap<u64, List>,
    pub passages: u32,
    /// The current passage's terms, end to end, with where each lies and its weight. The time
    /// goes in waiting for memory, and look-ups that follow each other closely wait together.
    pending_text: String,
    pending: Vec<(Range<usize>, u32)>,
}

/// All but the first and the last posting are already encoded.
pub struct List {
    pub term: Box<str>,
    first: Option<u32>,
    middle: String,
    /// The passage of the posting before the last, times [`WEIGHTS`].
    previous: u32,
    last: u32,
}

impl Postings {
    pub fn add(&mut self, term: &str, weight: u32) {
        let start = self.pending_text.len();
        self.pending_text.push_str(term);
        self.pending.push((start..self.pending_text.len(), weight));
    }

    pub fn end_passage(&mut self) {
        let base = self.passages * WEIGHTS;
        let hashes: Vec<u64> =
            self.pending.iter().map(|(range, _)| xxh3_64(&self.pending_text.as_bytes()[range.clone()])).collect();
        for (hash, (range, weight)) in hashes.into_iter().zip(self.pending.drain(..)) {
            let first = || List {
                term: self.pending_text[range].into(),
                first: None,
                middle: String::new(),
                previous: 0,
                last: base + weight,
            };
            self.lists.entry(hash).and_modify(|list| list.add(base, weight)).or_insert_with(first);
        }
        self.pending_text.clear();
        self.passages += 1;
    }

    pub fn lists(&self) -> impl Iterator<Item = &List> {
        self.lists.values()
    }
}

impl List {
    fn add(&mut self, base: u32, weight: u32) {
        if self.last >= base {
            self.last = self.last.max(base + weight.max(DISCUSSED));
            return;
        }
        match self.first {
            None => self.first = Some(self.last),
            Some(_) => push_number(&mut self.middle, self.last - self.previous),
        }
        (self.previous, self.last) = (passage_of(self.last), base + weight);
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

fn passage_of(posting: u32) -> u32 {
    posting - posting % WEIGHTS
}

/// In digits of five bits, from low to high. The characters from `(` end a number and those from
/// `^` do not; JSON escapes none of them.
fn push_number(out: &mut String, mut number: u32) {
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
            (0..number % 3).for_each(|_| postings.add("tea", MENTIONED));
            postings.end_passage();
        }
        postings.lists.into_values().next().unwrap()
    }

    #[test]
    fn a_list_is_the_same_wherever_the_runs_are_cut() {
        let whole = encode(&[(&of(0..9), 0)]);
        assert_eq!(whole, ",-0-0-");
        for cut in 2..8 {
            assert_eq!(encode(&[(&of(0..cut), 0), (&of(cut..9), cut)]), whole);
        }
    }
}
