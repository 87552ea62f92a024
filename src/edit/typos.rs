//! Finds the page that a mistyped name can only have meant, without comparing it with every page.
//!
//! `diagnostic::nearest` does compare with every name, and so is rationed. `--fix` has to answer for all entries.

use std::collections::BTreeSet;

use crate::source::path;

/// The most edits that [`is_typo`] allows.
const MAX_EDITS: usize = 2;

/// The names are sorted by their letters, so that they can be searched like a tree of prefixes.
pub struct NameIndex {
    names: Vec<Name>,
}

struct Name {
    /// In lower case.
    letters: Vec<char>,
    /// Its place among the names given.
    index: usize,
}

/// A node of that tree: the names that share their first `length` letters.
#[derive(Clone, Copy)]
struct Prefix<'n> {
    names: &'n [Name],
    length: usize,
}

impl NameIndex {
    pub fn new<'n>(given: impl Iterator<Item = &'n str>) -> Self {
        let mut names: Vec<Name> = given
            .enumerate()
            .map(|(index, name)| Name { letters: name.to_lowercase().chars().collect(), index })
            .collect();
        names.sort_by(|a, b| a.letters.cmp(&b.letters));
        Self { names }
    }

    /// The indexes of the names that are at most [`MAX_EDITS`] from `written`.
    pub fn near(&self, written: &str) -> BTreeSet<usize> {
        let letters: Vec<char> = written.to_lowercase().chars().collect();
        let mut found = BTreeSet::new();
        Prefix { names: &self.names, length: 0 }.search(&letters, MAX_EDITS, &mut found);
        found
    }
}

impl Prefix<'_> {
    /// Follows the letters of `rest`, and at each one also tries to spend one of `edits`.
    fn search(mut self, mut rest: &[char], edits: usize, found: &mut BTreeSet<usize>) {
        while !self.names.is_empty() {
            if edits > 0 {
                self.search_after_edit(rest, edits - 1, found);
            }
            let Some((first, after)) = rest.split_first() else {
                let complete = self.names.iter().take_while(|name| name.letters.len() == self.length);
                found.extend(complete.map(|name| name.index));
                return;
            };
            self = self.child(*first);
            rest = after;
        }
    }

    fn search_after_edit(self, rest: &[char], edits: usize, found: &mut BTreeSet<usize>) {
        // The first letter of `rest` is one too many.
        if let [_, after @ ..] = rest {
            self.search(after, edits, found);
        }
        // Two letters are swapped.
        if let [first, second, after @ ..] = rest {
            self.child(*second).child(*first).search(after, edits, found);
        }
        // A letter is missing or wrong, so each letter with which a name goes on is tried.
        let mut next = self.names.partition_point(|name| name.letters.len() == self.length);
        while let Some(name) = self.names.get(next) {
            let child = self.child(name.letters[self.length]);
            child.search(rest, edits, found);
            if let [_, after @ ..] = rest {
                child.search(after, edits, found);
            }
            next += child.names.len();
        }
    }

    fn child(self, letter: char) -> Self {
        let start = self.names.partition_point(|name| name.letters.get(self.length) < Some(&letter));
        let count = self.names[start..].partition_point(|name| name.letters.get(self.length) == Some(&letter));
        Self { names: &self.names[start..start + count], length: self.length + 1 }
    }
}

/// This is stricter than a suggestion: `v2` is no typo for `v1`, nor `abi` for `api`, nor `uninstall` for `install`.
pub fn is_typo(written: &str, name: &str) -> bool {
    let written = written.to_lowercase();
    let name = name.to_lowercase();
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    if digits(&written) != digits(&name) {
        return false;
    }
    let edits = strsim::osa_distance(&written, &name);
    // Levenshtein's distance counts a swap of two letters as two edits.
    let is_one_swap = edits == 1 && strsim::levenshtein(&written, &name) == 2;
    is_one_swap || edits <= allowed_edits(path::file_name(&written), path::file_name(&name))
}

fn allowed_edits(first: &str, second: &str) -> usize {
    const MIN_LENGTH_FOR_ONE_EDIT: usize = 5;
    const MIN_LENGTH_FOR_TWO_EDITS: usize = 10;
    let length = first.len().max(second.len());
    let differ_by_prefix = first != second && (first.ends_with(second) || second.ends_with(first));
    if length < MIN_LENGTH_FOR_ONE_EDIT {
        0
    } else if length < MIN_LENGTH_FOR_TWO_EDITS || differ_by_prefix {
        1
    } else {
        MAX_EDITS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typo_is_told_from_another_page() {
        for (written, name) in [("instalation", "installation"), ("fqa", "faq"), ("FAQ", "faq"), ("giude/a", "guide/a")]
        {
            assert!(is_typo(written, name), "{written}");
        }
        for (written, name) in
            [("mi100", "mi200"), ("api", "abi"), ("installation", "uninstallation"), ("a/setup", "bc/setup")]
        {
            assert!(!is_typo(written, name), "{written}");
        }
    }

    #[test]
    fn the_search_finds_what_comparing_with_every_name_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut word = || (0..random.usize(0..7)).map(|_| random.char('a'..='c')).collect::<String>();
        let names: Vec<String> = (0..200).map(|_| word()).collect();
        let index = NameIndex::new(names.iter().map(String::as_str));
        for written in (0..200).map(|_| word()) {
            let near = (0..names.len()).filter(|at| strsim::osa_distance(&written, &names[*at]) <= MAX_EDITS);
            assert_eq!(index.near(&written), near.collect(), "{written}");
        }
    }
}
