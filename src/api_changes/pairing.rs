//! Pairs the symbols of an earlier revision with those of a later one.

use std::collections::BTreeMap;
use std::ptr;

use rustc_hash::FxHashSet;

use crate::api::PublicSymbol;

/// A symbol of the earlier revision, and what it has become in the later.
pub type Pair<'a> = (&'a PublicSymbol, &'a PublicSymbol);

/// Symbols that have no counterpart in the other revision yet.
#[derive(Default)]
pub struct Unpaired<'a> {
    pub before: Vec<&'a PublicSymbol>,
    pub after: Vec<&'a PublicSymbol>,
}

impl<'a> Unpaired<'a> {
    /// Takes out each earlier and later symbol that share a key which no other has.
    /// A symbol whose key is `None` stays.
    pub fn take_pairs<K: Ord>(&mut self, key_of: impl Fn(&PublicSymbol) -> Option<K>) -> Vec<Pair<'a>> {
        let mut pairs = Vec::new();
        let mut taken: FxHashSet<*const PublicSymbol> = FxHashSet::default();
        for group in self.group_by(key_of).into_values() {
            if let ([before], [after]) = (&group.before[..], &group.after[..]) {
                pairs.push((*before, *after));
                taken.extend([ptr::from_ref(*before), ptr::from_ref(*after)]);
            }
        }
        self.before.retain(|symbol| !taken.contains(&ptr::from_ref(*symbol)));
        self.after.retain(|symbol| !taken.contains(&ptr::from_ref(*symbol)));
        pairs
    }

    /// A symbol whose key is `None` is in no group.
    pub fn group_by<K: Ord>(&self, key_of: impl Fn(&PublicSymbol) -> Option<K>) -> BTreeMap<K, Self> {
        let mut groups: BTreeMap<K, Self> = BTreeMap::new();
        for symbol in &self.before {
            if let Some(key) = key_of(symbol) {
                groups.entry(key).or_default().before.push(symbol);
            }
        }
        for symbol in &self.after {
            if let Some(key) = key_of(symbol) {
                groups.entry(key).or_default().after.push(symbol);
            }
        }
        groups
    }
}
