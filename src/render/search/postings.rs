//! For each term, the passages that hold it and how prominently.
//!
//! Adding each posting to its term's list at once would spend most of the time waiting for memory, since
//! the lists lie far apart. So a [`Collector`] keeps the postings by passage, and sorts them by term at the end.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::numbers;

/// A posting is a passage's number times this, plus the term's weight in the title times
/// [`TEXT_WEIGHTS`], plus its weight in the text. Each weight is from 0 to 3.
const WEIGHTS: u32 = 16;
const TEXT_WEIGHTS: u32 = 4;
/// Stands for a mention in the text, where a mention in the title has its weight.
const IN_TEXT: u32 = WEIGHTS - 1;

/// Where a passage has a term.
#[derive(Clone, Copy)]
pub enum Place {
    Text,
    /// With a weight from 0 to 3.
    Title(u32),
}

/// Takes the terms of a run of passages. Both the passages and the terms are numbered from 0.
#[derive(Default)]
pub struct Collector {
    /// By the term's hash, which spares a comparison of strings for every word of the site.
    term_numbers: FxHashMap<u64, u32>,
    terms: Vec<Box<str>>,
    /// Those of the current passage: the term's number times [`WEIGHTS`], plus a title's weight or [`IN_TEXT`].
    mentions: Vec<u32>,
    /// For each finished passage and each of its terms: the term's number times [`WEIGHTS`], plus its weights.
    passages: Vec<Box<[u32]>>,
}

impl Collector {
    pub fn add(&mut self, term: &str, place: Place) {
        let number = *self.term_numbers.entry(xxh3_64(term.as_bytes())).or_insert_with(|| {
            self.terms.push(term.into());
            self.terms.len() as u32 - 1
        });
        let place = match place {
            Place::Text => IN_TEXT,
            Place::Title(weight) => weight,
        };
        self.mentions.push(number * WEIGHTS + place);
    }

    pub fn end_passage(&mut self) {
        let length = self.mentions.len() as u32;
        self.mentions.sort_unstable();
        let mut weighted_terms = Vec::with_capacity(self.mentions.len());
        for mentions_of_term in self.mentions.chunk_by(|a, b| a / WEIGHTS == b / WEIGHTS) {
            let mut title_weight = 0;
            let mut count_in_text = 0;
            for mention in mentions_of_term {
                match mention % WEIGHTS {
                    IN_TEXT => count_in_text += 1,
                    weight => title_weight = title_weight.max(weight),
                }
            }
            let weights = title_weight * TEXT_WEIGHTS + text_weight(count_in_text, length);
            weighted_terms.push(without_weights(mentions_of_term[0]) + weights);
        }
        // A copy, so that it has no room to spare.
        self.passages.push(weighted_terms.as_slice().into());
        self.mentions.clear();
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

fn without_weights(number: u32) -> u32 {
    number - number % WEIGHTS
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
