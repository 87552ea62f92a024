//! For each term, the passages that hold it and how prominently.
//!
//! Adding each posting to its term's list at once would spend most of the time waiting for memory, since
//! the lists lie far apart. So a [`Collector`] keeps the postings by passage, and sorts them by term at the end.

use std::cmp::Ordering;
use std::mem;
use std::ops::Range;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::numbers;

/// A posting is a passage's number times this, plus the term's weight in the title times
/// [`TEXT_WEIGHTS`], plus its weight in the text. Each weight is from 0 to 3.
const WEIGHTS: u32 = 16;
const TEXT_WEIGHTS: u32 = 4;
/// How many mentions are looked up together. The table of terms is too large for the processor's nearest caches,
/// and in a tight loop the processor waits for several of its entries at once.
const BATCH_SIZE: usize = 256;

/// Where a passage has a term.
#[derive(Clone, Copy)]
pub enum Place {
    Text,
    /// With a weight from 0 to 3.
    Title(u8),
}

/// Takes the terms of a run of passages. Both the passages and the terms are numbered from 0.
#[derive(Default)]
pub struct Collector {
    /// By the term's hash, which spares a comparison of strings for every word of the site.
    term_numbers: FxHashMap<u64, u32>,
    terms: Vec<Box<str>>,
    /// Those that have not been counted yet, and their terms end to end.
    batch: Vec<Mention>,
    batch_text: String,
    /// For each term, what the current passage has of it.
    tallies: Vec<Tally>,
    /// The terms that the current passage has, and how many mentions these are in all.
    current_terms: Vec<u32>,
    current_length: u32,
    /// For each finished passage and each of its terms: the term's number times [`WEIGHTS`], plus its weights.
    passages: Vec<Box<[u32]>>,
}

struct Mention {
    hash: u64,
    /// In [`Collector::batch_text`].
    term: Range<usize>,
    place: Place,
}

#[derive(Clone, Default)]
struct Tally {
    is_mentioned: bool,
    title_weight: u8,
    count_in_text: u32,
}

impl Collector {
    pub fn add(&mut self, term: &str, place: Place) {
        let start = self.batch_text.len();
        self.batch_text.push_str(term);
        self.batch.push(Mention { hash: xxh3_64(term.as_bytes()), term: start..start + term.len(), place });
        if self.batch.len() == BATCH_SIZE {
            self.count_batch();
        }
    }

    fn count_batch(&mut self) {
        let mut numbers = [0; BATCH_SIZE];
        for (mention, number) in self.batch.iter().zip(&mut numbers) {
            *number = *self.term_numbers.entry(mention.hash).or_insert_with(|| {
                self.terms.push(self.batch_text[mention.term.clone()].into());
                self.tallies.push(Tally::default());
                self.terms.len() as u32 - 1
            });
        }
        for (mention, number) in self.batch.iter().zip(numbers) {
            let tally = &mut self.tallies[number as usize];
            if !tally.is_mentioned {
                tally.is_mentioned = true;
                self.current_terms.push(number);
            }
            match mention.place {
                Place::Text => tally.count_in_text += 1,
                Place::Title(weight) => tally.title_weight = tally.title_weight.max(weight),
            }
        }
        self.current_length += self.batch.len() as u32;
        self.batch.clear();
        self.batch_text.clear();
    }

    pub fn end_passage(&mut self) {
        self.count_batch();
        let length = mem::take(&mut self.current_length);
        let with_weights = |number: u32| {
            let tally = mem::take(&mut self.tallies[number as usize]);
            number * WEIGHTS + u32::from(tally.title_weight) * TEXT_WEIGHTS + text_weight(tally.count_in_text, length)
        };
        self.passages.push(self.current_terms.drain(..).map(with_weights).collect());
    }

    /// Measures each term's list first, so that all can be written into one buffer.
    pub fn finish(self) -> Postings {
        let mut positions = vec![ListPosition::default(); self.terms.len()];
        self.for_each_distance(&mut positions, |end, distance| *end += numbers::length(distance));

        let mut total = 0;
        for position in &mut positions {
            let length = position.end;
            *position = ListPosition { end: total, last_passage: 0 };
            total += length;
        }
        let mut encoded = vec![0; total];
        self.for_each_distance(&mut positions, |end, distance| {
            for digit in numbers::digits(distance) {
                encoded[*end] = digit;
                *end += 1;
            }
        });
        Postings { passage_count: self.passages.len() as u32, terms: self.terms, positions, encoded }
    }

    /// Gives `visit` the end of a term's list, and how far the term's next posting is from its passage before.
    fn for_each_distance(&self, positions: &mut [ListPosition], mut visit: impl FnMut(&mut usize, u32)) {
        for (passage, weighted_terms) in (0..).zip(&self.passages) {
            for weighted_term in weighted_terms {
                let position = &mut positions[(weighted_term / WEIGHTS) as usize];
                visit(&mut position.end, (passage - position.last_passage) * WEIGHTS + weighted_term % WEIGHTS);
                position.last_passage = passage;
            }
        }
    }
}

#[derive(Clone, Default)]
struct ListPosition {
    /// In [`Postings::encoded`].
    end: usize,
    last_passage: u32,
}

/// The lists of all the terms of a run of passages.
pub struct Postings {
    pub passage_count: u32,
    terms: Vec<Box<str>>,
    positions: Vec<ListPosition>,
    /// The lists end to end. Each posting is written as its distance from the passage before.
    encoded: Vec<u8>,
}

/// The postings of one term in one run of passages.
pub struct List<'p> {
    pub term: &'p str,
    /// The term's first eight bytes, which order most terms without a look at their text.
    leading_bytes: u64,
    encoded: &'p [u8],
    /// The number, within the site, of the first passage of the run.
    run_start: u32,
    /// Within the run.
    last_passage: u32,
}

impl List<'_> {
    /// By term, and then by run.
    pub fn compare(&self, other: &Self) -> Ordering {
        (self.leading_bytes, self.term, self.run_start).cmp(&(other.leading_bytes, other.term, other.run_start))
    }
}

impl Postings {
    pub fn term_count(&self) -> usize {
        self.terms.len()
    }

    pub fn lists(&self, run_start: u32) -> impl Iterator<Item = List<'_>> {
        let mut start = 0;
        self.terms.iter().zip(&self.positions).map(move |(term, position)| {
            let encoded = &self.encoded[start..position.end];
            start = position.end;
            List { term, leading_bytes: leading_bytes(term), encoded, run_start, last_passage: position.last_passage }
        })
    }
}

fn leading_bytes(term: &str) -> u64 {
    let mut bytes = [0; 8];
    let length = term.len().min(bytes.len());
    bytes[..length].copy_from_slice(&term.as_bytes()[..length]);
    u64::from_be_bytes(bytes)
}

/// Makes one list of a term's lists, which are in the order of their runs.
pub fn join(lists: &[List]) -> String {
    let mut joined = Vec::with_capacity(lists.iter().map(|list| list.encoded.len() + numbers::MAX_LENGTH).sum());
    let mut last_passage = 0;
    for list in lists {
        // Only the first posting is measured from the start of its run.
        let (first, rest) = numbers::split_first(list.encoded);
        joined.extend(numbers::digits((list.run_start - last_passage) * WEIGHTS + first));
        joined.extend_from_slice(rest);
        last_passage = list.run_start + list.last_passage;
    }
    String::from_utf8(joined).expect("digits are ASCII")
}

/// A long passage must mention a term more often than a short one to be about it.
/// `length` is the number of terms in the passage.
fn text_weight(mentions: u32, length: u32) -> u32 {
    const USUAL_LENGTH: u64 = 150;
    let mentions = u64::from(mentions);
    let scale = u64::from(length) + USUAL_LENGTH;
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Passage N has the term N % 3 times.
    fn of(passages: std::ops::Range<u32>) -> Postings {
        let mut collector = Collector::default();
        for number in passages {
            for _ in 0..number % 3 {
                collector.add("tea", Place::Text);
            }
            collector.end_passage();
        }
        collector.finish()
    }

    #[test]
    fn a_list_is_the_same_wherever_the_runs_are_cut() {
        let whole = join(&Vec::from_iter(of(0..9).lists(0)));
        assert_eq!(whole, "::`):`):");
        assert_eq!(numbers::count(&whole), 6);
        for cut in 1..9 {
            let (first, second) = (of(0..cut), of(cut..9));
            assert_eq!(join(&Vec::from_iter(first.lists(0).chain(second.lists(cut)))), whole);
        }
    }
}
