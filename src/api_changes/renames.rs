//! Tells a rename from a removal and an addition. A wrong guess would have `--fix` write a wrong name, so
//! besides the declaration, the comment or the place among the neighbours must be the same.

use std::ptr;

use rustc_hash::{FxHashMap, FxHashSet};

use super::essence::essence;
use super::pairing::{Pair, Unpaired};
use crate::api::PublicSymbol;

/// Two texts mostly agree from this Sørensen–Dice coefficient on.
const MIN_SIMILARITY: f64 = 0.6;

/// Takes the renamed symbols out of `unpaired`. `before` and `after` are all the symbols of the two revisions.
pub fn take<'a>(unpaired: &mut Unpaired<'a>, before: &[PublicSymbol], after: &[PublicSymbol]) -> Vec<Pair<'a>> {
    let names_before: FxHashSet<String> = before.iter().map(|symbol| symbol.name.key()).collect();
    let names_after: FxHashSet<String> = after.iter().map(|symbol| symbol.name.key()).collect();
    // An overload that comes or goes while its name stays is no rename.
    let kept_names = &names_before & &names_after;

    let mut renamed = take_by_comment(unpaired, &kept_names);
    let mut places = places_among_kept(before, &kept_names);
    places.extend(places_among_kept(after, &kept_names));
    renamed.extend(take_by_place(unpaired, &places));
    let members = take_members_of_renamed(unpaired, &renamed);
    renamed.extend(members);
    renamed
}

fn take_by_comment<'a>(unpaired: &mut Unpaired<'a>, kept_names: &FxHashSet<String>) -> Vec<Pair<'a>> {
    unpaired.take_pairs(|symbol| {
        if symbol.comment.is_empty() || kept_names.contains(&symbol.name.key()) {
            return None;
        }
        Some((all_but_own_name(symbol), symbol.comment.clone()))
    })
}

fn take_by_place<'a>(unpaired: &mut Unpaired<'a>, places: &Places) -> Vec<Pair<'a>> {
    let in_same_place = unpaired.take_pairs(|symbol| {
        let place = places.get(&ptr::from_ref(symbol))?;
        Some((all_but_own_name(symbol), place))
    });
    let mut renamed = Vec::new();
    for (old, new) in in_same_place {
        if are_alike(old, new) {
            renamed.push((old, new));
        } else {
            unpaired.before.push(old);
            unpaired.after.push(new);
        }
    }
    renamed
}

/// The members of a renamed class go with it.
fn take_members_of_renamed<'a>(unpaired: &mut Unpaired<'a>, renamed: &[Pair]) -> Vec<Pair<'a>> {
    // Both names of a class lead to its old one.
    let mut old_names: FxHashMap<String, String> = FxHashMap::default();
    for (old, new) in renamed {
        old_names.entry(old.name.key()).or_insert_with(|| old.name.key());
        old_names.insert(new.name.key(), old.name.key());
    }
    unpaired.take_pairs(|symbol| {
        let old_class_name = old_names.get(&symbol.name.parent().key())?;
        let own_name = symbol.name.last().key();
        // A constructor or a destructor changes its name with its class.
        if symbol.name.is_constructor() || own_name.starts_with('~') {
            return Some((old_class_name, without_own_name(&essence(symbol), symbol)));
        }
        Some((old_class_name, own_name))
    })
}

/// The symbol's kind, scope and declaration: what a rename leaves as it is.
fn all_but_own_name(symbol: &PublicSymbol) -> String {
    let declaration = without_own_name(&essence(symbol), symbol);
    format!("{} {} {declaration}", symbol.kind.noun(), symbol.name.parent().key())
}

fn without_own_name(text: &str, symbol: &PublicSymbol) -> String {
    text.replace(symbol.name.last().key().trim_start_matches('~'), "")
}

/// For each symbol whose name is not kept: its file, and the last kept name above it.
type Places = FxHashMap<*const PublicSymbol, String>;

fn places_among_kept(symbols: &[PublicSymbol], kept_names: &FxHashSet<String>) -> Places {
    let mut places = Places::default();
    for in_one_file in symbols.chunk_by(|a, b| a.file == b.file) {
        let mut kept_name_above = String::new();
        for symbol in in_one_file {
            let name = symbol.name.key();
            if kept_names.contains(&name) {
                kept_name_above = name;
            } else {
                places.insert(ptr::from_ref(symbol), format!("{} {kept_name_above}", symbol.file.display()));
            }
        }
    }
    places
}

/// Whether two symbols with the same declaration and place have enough else in common.
fn are_alike(old: &PublicSymbol, new: &PublicSymbol) -> bool {
    if !old.comment.is_empty() && !new.comment.is_empty() {
        return mostly_agree(&old.comment, &new.comment)
            || mostly_agree(&without_own_name(&old.comment, old), &without_own_name(&new.comment, new));
    }
    // Many functions are declared like `void f(void)`, but few share a list of several parameters.
    let parameters = old.declaration.encoding.as_ref().and_then(|encoding| encoding.parameters.as_ref());
    let has_several_parameters = parameters.is_some_and(|parameters| parameters.len() > 1);
    has_several_parameters || mostly_agree(&old.name.last().key(), &new.name.last().key())
}

fn mostly_agree(one: &str, other: &str) -> bool {
    strsim::sorensen_dice(one, other) >= MIN_SIMILARITY
}
