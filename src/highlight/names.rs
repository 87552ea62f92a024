//! Tells the name of a language from a misspelling.
//!
//! A language that Sphinx knows is valid even where docsbuild has no colours for it.
//! `pygments_names.txt` holds the names that Pygments 2.21 answers to.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::grammar;
use crate::diagnostic::nearest;

/// The names that Pygments lacks: some for docsbuild's own lexers, and some for text that needs no colours.
const OTHER_NAMES: &str = "cc conf csv cxx default h hip hpp ipython ipython3 jsonc json5 log none opencl output \
    patch plain plaintext py3 shellsession terminal tsv txt yml";
/// These are suggested first, because a misspelling more likely means one of them than a rare language.
const USUAL_NAMES: &str = "bash c cmake console cpp cuda diff fortran json python rust shell text toml xml yaml";

static NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    include_str!("pygments_names.txt").split_whitespace().chain(OTHER_NAMES.split_whitespace()).collect()
});

pub fn is_language(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.is_empty() || NAMES.contains(name.as_str()) || grammar::find(&name).is_some()
}

pub fn nearest_language(name: &str) -> Option<&'static str> {
    nearest(name, USUAL_NAMES.split(' ')).or_else(|| nearest(name, NAMES.iter().copied()))
}
