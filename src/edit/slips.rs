//! Finds the page that a mistyped name can only have meant, without comparing it with every page.

use std::collections::BTreeSet;

use crate::source::path;

/// The most that [`is_slip`] allows.
const MAX_EDITS: usize = 2;

pub struct Candidates {
    /// Sorted by their letters.
    names: Vec<Name>,
}

struct Name {
    /// In lower case.
    letters: Vec<char>,
    /// Its place among the names given.
    index: usize,
}

/// The names that share their first `length` letters.
#[derive(Clone, Copy)]
struct Branch<'n> {
    names: &'n [Name],
    length: usize,
}

impl Candidates {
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
        Branch { names: &self.names, length: 0 }.search(&letters, MAX_EDITS, &mut found);
        found
    }
}

impl Branch<'_> {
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
            (self, rest) = (self.child(*first), after);
        }
    }

    fn search_after_edit(self, rest: &[char], edits: usize, found: &mut BTreeSet<usize>) {
        // A letter too many, and two letters swapped.
        if let [_, after @ ..] = rest {
            self.search(after, edits, found);
        }
        if let [first, second, after @ ..] = rest {
            self.child(*second).child(*first).search(after, edits, found);
        }
        // A missing letter, and a wrong one.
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

/// Stricter than a suggestion: `v2` is no slip for `v1`, `abi` for `api`, or `uninstall` for `install`.
pub fn is_slip(written: &str, name: &str) -> bool {
    let (written, name) = (written.to_lowercase(), name.to_lowercase());
    let (ours, theirs) = (path::file_name(&written), path::file_name(&name));
    let digits = |name: &str| name.chars().filter(char::is_ascii_digit).collect::<String>();
    let has_prefix = ours != theirs && (ours.ends_with(theirs) || theirs.ends_with(ours));
    let allowed = match ours.len().max(theirs.len()) {
        ..5 => 0,
        10.. if !has_prefix => 2,
        _ => 1,
    };
    let distance = strsim::osa_distance(&written, &name);
    let is_swap = distance == 1 && strsim::levenshtein(&written, &name) == 2;
    digits(&written) == digits(&name) && (distance <= allowed || is_swap)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_is_told_from_another_page() {
        for (written, name) in [("instalation", "installation"), ("fqa", "faq"), ("FAQ", "faq"), ("giude/a", "guide/a")]
        {
            assert!(is_slip(written, name), "{written}");
        }
        for (written, name) in
            [("mi100", "mi200"), ("api", "abi"), ("installation", "uninstallation"), ("a/setup", "bc/setup")]
        {
            assert!(!is_slip(written, name), "{written}");
        }
    }

    #[test]
    fn the_search_finds_what_comparing_with_every_name_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut word = || (0..random.usize(0..7)).map(|_| random.char('a'..='c')).collect::<String>();
        let names: Vec<String> = (0..200).map(|_| word()).collect();
        let candidates = Candidates::new(names.iter().map(String::as_str));
        for written in (0..200).map(|_| word()) {
            let near = (0..names.len()).filter(|at| strsim::osa_distance(&written, &names[*at]) <= MAX_EDITS);
            assert_eq!(candidates.near(&written), near.collect(), "{written}");
        }
    }
}
