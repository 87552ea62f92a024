//! Tells a rename from a removal and an addition. A wrong guess would have `--fix` write a wrong name, so
//! besides the declaration, the comment or the place among the neighbours must be the same.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Pairs, essence, take_pairs};
use crate::api::PublicSymbol;

/// Takes the pairs out of `removed` and `added`. `before` and `after` are all the symbols.
pub fn take<'a>(
    removed: &mut Vec<&'a PublicSymbol>,
    added: &mut Vec<&'a PublicSymbol>,
    before: &'a [PublicSymbol],
    after: &'a [PublicSymbol],
) -> Pairs<'a> {
    let [old_names, new_names]: [FxHashSet<String>; 2] =
        [before, after].map(|symbols| symbols.iter().map(|symbol| symbol.name.key()).collect());
    // An overload that comes or goes is no rename.
    let is_kept =
        |symbol: &PublicSymbol| old_names.contains(&symbol.name.key()) && new_names.contains(&symbol.name.key());
    let shape = |symbol: &PublicSymbol| {
        let declaration = without_own_name(&essence(symbol), symbol);
        format!("{} {} {declaration}", symbol.kind.noun(), symbol.name.parent().key())
    };

    let mut pairs = take_pairs(removed, added, |symbol| {
        if is_kept(symbol) || symbol.comment.is_empty() {
            return String::new();
        }
        format!("{} {}", shape(symbol), symbol.comment)
    });
    let mut places = FxHashMap::default();
    for symbols in [before, after] {
        places.extend(places_among_kept(symbols, &is_kept));
    }
    let by_place = take_pairs(removed, added, |symbol| match places.get(&std::ptr::from_ref(symbol)) {
        Some(place) => format!("{} {place}", shape(symbol)),
        None => String::new(),
    });
    for (old, new) in by_place {
        if are_alike(old, new) {
            pairs.push((old, new));
        } else {
            removed.push(old);
            added.push(new);
        }
    }

    // The members of a renamed class go with it.
    let old_scopes: FxHashMap<String, String> =
        pairs.iter().map(|(old, new)| (new.name.key(), old.name.key())).collect();
    pairs.extend(take_pairs(removed, added, |symbol| {
        let (scope, own) = (symbol.name.parent().key(), symbol.name.last().key());
        let own = if symbol.name.is_constructor() || own.starts_with('~') { shape_of_special(symbol) } else { own };
        match old_scopes.get(&scope) {
            Some(old_scope) => format!("{old_scope} {own}"),
            None if old_scopes.values().any(|old_scope| *old_scope == scope) => format!("{scope} {own}"),
            None => String::new(),
        }
    }));
    pairs
}

fn without_own_name(text: &str, symbol: &PublicSymbol) -> String {
    text.replace(symbol.name.last().key().trim_start_matches('~'), "")
}

/// A constructor or a destructor changes its name with its class.
fn shape_of_special(symbol: &PublicSymbol) -> String {
    without_own_name(&essence(symbol), symbol)
}

/// For each symbol that is not kept: its file, and the last kept one above it.
fn places_among_kept(
    symbols: &[PublicSymbol],
    is_kept: &dyn Fn(&PublicSymbol) -> bool,
) -> Vec<(*const PublicSymbol, String)> {
    let mut places = Vec::new();
    for in_file in symbols.chunk_by(|a, b| a.file == b.file) {
        let mut above = String::new();
        for symbol in in_file {
            if is_kept(symbol) {
                above = symbol.name.key();
            } else {
                places.push((std::ptr::from_ref(symbol), format!("{} {above}", symbol.file.display())));
            }
        }
    }
    places
}

/// Two comments must mostly agree. Without them, the declaration must say more than `void f(void)` does, or the
/// names must mostly agree.
fn are_alike(old: &PublicSymbol, new: &PublicSymbol) -> bool {
    let agree = |one: &str, other: &str| strsim::sorensen_dice(one, other) >= 0.6;
    if !old.comment.is_empty() && !new.comment.is_empty() {
        return agree(&old.comment, &new.comment)
            || agree(&without_own_name(&old.comment, old), &without_own_name(&new.comment, new));
    }
    let parameters = old.declaration.encoding.as_ref().and_then(|encoding| encoding.parameters.as_ref());
    parameters.is_some_and(|parameters| parameters.len() > 1) || agree(&old.name.last().key(), &new.name.last().key())
}
