//! Splits text into search terms. `templates/js/search-words.js` splits queries the same way.
//!
//! A term is a part of a word, or two neighbouring parts of a compound, so that `create_context`,
//! `createContext` and `create-context` all meet in `createcontext`. In scripts without spaces
//! each character is a part, which makes the same rule find words there.
//!
//! Three kinds of term tell an exact match from a near one: a name's first pair with the name's
//! length, as in `^createcontext13`; its last pair, as in `createcontext$`; and a flag such as `-I`
//! just as it is written. A term for each whole name would make a large site's index much larger.

use std::fmt::Write;
use std::ops::Range;

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// Longer parts are hashes and encoded data.
const MAX_PART_BYTES: usize = 40;

/// Letters that Unicode does not take apart, though people type them as plain ones.
const UNDECOMPOSED: [(char, &str); 5] = [('ß', "ss"), ('ł', "l"), ('ø', "o"), ('đ', "d"), ('ς', "σ")];

/// Reused from text to text, so that splitting does not allocate.
#[derive(Default)]
pub struct Splitter {
    /// The compound so far, folded and without its joints.
    compound: String,
    /// Where in `compound` the last finished pair, the last finished part and the current part start.
    pair_start: usize,
    previous_start: usize,
    part_start: usize,
    /// A word is one part, or several in camel case.
    word_start: usize,
    /// Where the name after the last `::` or `.` starts.
    unqualified_start: usize,
    /// Of the compound, and of each name in it that follows a `::` or a `.`.
    first_pairs: Vec<Range<usize>>,
    marked_term: String,
}

impl Splitter {
    pub fn split(&mut self, text: &str, emit: &mut impl FnMut(&str)) {
        for flag in flags(text) {
            emit(flag);
        }
        let mut rest = text;
        let mut is_after_lower_case = false;
        while let Some(c) = rest.chars().next() {
            // Most of any text is runs of lower-case letters and digits, which need no folding.
            let run_length = rest.bytes().take_while(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()).count();
            if run_length == 0 {
                rest = &rest[c.len_utf8()..];
                if c.is_ascii() || !is_combining_mark(c) {
                    self.add_character(c, is_after_lower_case, emit);
                    is_after_lower_case = c.is_lowercase();
                }
                continue;
            }
            let (run, after) = rest.split_at(run_length);
            let stands_alone =
                self.compound.is_empty() && matches!(after.bytes().next(), Some(b' ' | b'\n' | b',' | b'(' | b')'));
            if stands_alone && run_length <= MAX_PART_BYTES {
                emit(run);
                rest = &after[1..];
                is_after_lower_case = false;
            } else {
                self.compound.push_str(run);
                rest = after;
                is_after_lower_case = true;
            }
        }
        self.end_compound(emit);
    }

    fn add_character(&mut self, c: char, is_after_lower_case: bool, emit: &mut impl FnMut(&str)) {
        match c {
            '_' | '-' => self.end_word(emit),
            '.' | ':' => {
                self.end_word(emit);
                self.unqualified_start = self.compound.len();
            }
            _ if !c.is_alphanumeric() => self.end_compound(emit),
            _ if is_unspaced(c) => {
                self.end_word(emit);
                self.push_folded(c);
                self.end_word(emit);
            }
            _ => {
                if is_after_lower_case && c.is_uppercase() {
                    self.end_part(emit);
                }
                self.push_folded(c);
            }
        }
    }

    fn push_folded(&mut self, c: char) {
        if c.is_ascii() {
            return self.compound.push(c.to_ascii_lowercase());
        }
        decompose_compatible(c, |plain| {
            for lower in plain.to_lowercase().filter(|&lower| !is_combining_mark(lower)) {
                match UNDECOMPOSED.iter().find(|(letter, _)| *letter == lower) {
                    Some((_, spelling)) => self.compound.push_str(spelling),
                    None => self.compound.push(lower),
                }
            }
        });
    }

    fn end_part(&mut self, emit: &mut impl FnMut(&str)) {
        let (part, pair) = (&self.compound[self.part_start..], &self.compound[self.previous_start..]);
        if part.is_empty() {
            return;
        }
        if part.len() <= MAX_PART_BYTES {
            emit(part);
        }
        if part.len() < pair.len() && pair.len() <= 2 * MAX_PART_BYTES {
            emit(pair);
            if self.previous_start == 0 || self.previous_start == self.unqualified_start {
                self.first_pairs.push(self.previous_start..self.compound.len());
            }
        }
        self.pair_start = self.previous_start;
        self.previous_start = self.part_start;
        self.part_start = self.compound.len();
    }

    /// A camel-case word of many parts is also found by its lower-case spelling.
    fn end_word(&mut self, emit: &mut impl FnMut(&str)) {
        let word = &self.compound[self.word_start..];
        if self.word_start < self.previous_start && word.len() <= 2 * MAX_PART_BYTES {
            emit(word);
        }
        self.end_part(emit);
        self.word_start = self.compound.len();
    }

    fn end_compound(&mut self, emit: &mut impl FnMut(&str)) {
        if self.compound.is_empty() {
            return;
        }
        self.end_word(emit);
        for pair in self.first_pairs.drain(..) {
            let length = self.compound[pair.start..].chars().count();
            self.marked_term.clear();
            let _ = write!(self.marked_term, "^{}{length}", &self.compound[pair]);
            emit(&self.marked_term);
        }
        // Marks the end of a name, so that it outranks the longer names that hold it.
        if self.previous_start > 0 && self.compound.len() - self.pair_start <= 2 * MAX_PART_BYTES {
            self.compound.push('$');
            emit(&self.compound[self.pair_start..]);
        }
        self.compound.clear();
        self.previous_start = 0;
        self.part_start = 0;
        self.word_start = 0;
        self.unqualified_start = 0;
    }

    /// The term that finds a title only by all of its words.
    pub fn whole_title(&mut self, title: &str) -> String {
        self.compound.push('=');
        for c in title.chars().filter(|c| c.is_alphanumeric()).take(2 * MAX_PART_BYTES) {
            self.push_folded(c);
        }
        std::mem::take(&mut self.compound)
    }
}

/// The options of command lines in `text`, such as `-I` and `--hip-trace`.
fn flags(text: &str) -> impl Iterator<Item = &str> {
    let is_flag_part = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    memchr::memchr_iter(b'-', text.as_bytes()).filter_map(move |start| {
        if text[..start].ends_with(|c: char| is_flag_part(c) || c.is_alphanumeric()) {
            return None;
        }
        let rest = &text[start..];
        let flag = &rest[..rest.find(|c| !is_flag_part(c)).unwrap_or(rest.len())];
        let name = flag.strip_prefix("--").unwrap_or(&flag[1..]);
        let is_flag = name.starts_with(|c: char| c.is_ascii_alphabetic()) && flag.len() <= 2 * MAX_PART_BYTES;
        if is_flag { Some(flag) } else { None }
    })
}

/// Thai, kana, ideographs and Hangul.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{0e00}'..='\u{0e7f}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(text: &str) -> String {
        let mut found = Vec::new();
        Splitter::default().split(text, &mut |term| found.push(term.to_owned()));
        found.join(" ")
    }

    #[test]
    fn spellings_of_a_name_meet() {
        assert_eq!(terms("create_context"), "create context createcontext ^createcontext13 createcontext$");
        assert_eq!(terms("createContext"), terms("create-context"));
        assert_eq!(terms("a::b_c"), "a b ab c bc ^ab3 ^bc2 bc$");
        assert_eq!(terms("[-I] x-y -1 ---"), "-I i x y xy ^xy2 xy$ 1");
        assert_eq!(
            terms("hipMemcpyAsync"),
            "hip memcpy hipmemcpy hipmemcpyasync async memcpyasync ^hipmemcpy14 memcpyasync$"
        );
        assert_eq!(terms("Thé, the\u{301}"), "the the");
        assert_eq!(terms("Łódź Straße"), "lodz strasse");
        assert_eq!(terms("性能分析"), "性 能 性能 分 能分 析 分析 ^性能4 分析$");
    }
}
