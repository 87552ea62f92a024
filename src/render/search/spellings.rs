//! The site's words, among which the browser looks for the one that a mistyped word was meant to be.
//!
//! They are filed by length, since a typing mistake changes a word's length by one at most.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{Term, numbers};

const LENGTHS: RangeInclusive<usize> = 3..=40;
/// Of more words of one length, the commonest are kept.
const MAX_BYTES_PER_LENGTH: usize = 30_000;

/// For each length, the words end to end. String number N has those that about 2^N passages hold.
pub fn by_length(terms: &[Term]) -> BTreeMap<usize, Vec<String>> {
    let mut counted: BTreeMap<usize, Vec<(u32, &str)>> = BTreeMap::new();
    for Term { text, postings } in terms {
        let is_word =
            text.starts_with(|c: char| c.is_ascii_lowercase()) && text.bytes().all(|c| c.is_ascii_alphanumeric());
        if is_word && LENGTHS.contains(&text.len()) {
            let frequency = numbers::count(postings).max(1).ilog2();
            counted.entry(text.len()).or_default().push((frequency, text));
        }
    }
    let mut lists = BTreeMap::new();
    for (length, mut words) in counted {
        words.sort_by_key(|(frequency, _)| Reverse(*frequency));
        let mut by_frequency = vec![String::new(); words[0].0 as usize + 1];
        for (frequency, word) in words.into_iter().take(MAX_BYTES_PER_LENGTH / length) {
            by_frequency[frequency as usize] += word;
        }
        lists.insert(length, by_frequency);
    }
    lists
}
