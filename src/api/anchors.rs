//! The anchors in a page of the reference: those that Doxygen's HTML has, and readable ones.

use rustc_hash::FxHashSet;

use super::model::MAIN_PAGE_ID;
use crate::document::Anchor;

/// A member's anchor is an MD5 hash in hexadecimal, after one or two letters.
const HASH_LENGTH: usize = 32;

/// The anchor that Doxygen's HTML gives `id` in `page`. An id is that of its compound, `_1` and an anchor.
pub fn doxygen_anchor<'a>(page: &str, id: &'a str) -> &'a str {
    let last_part = id.rsplit("_1").next().unwrap_or(id);
    if last_part.len() > HASH_LENGTH && last_part.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return last_part;
    }
    let compound_id = if page == "index" && id.starts_with(MAIN_PAGE_ID) { MAIN_PAGE_ID } else { page };
    match id.strip_prefix(compound_id).and_then(|rest| rest.strip_prefix("_1")) {
        // `_1_1` stands for `::`, and so for another compound inside this one.
        Some(anchor) if !anchor.starts_with("_1") => anchor,
        _ => id,
    }
}

/// The anchor that a reader would guess for a symbol: `kettle_open`, `Kettle.heat`.
pub fn readable_anchor(name: &str) -> Anchor {
    let name = name.replace("::", ".").replace('~', "destroy ");
    let is_separator = |c: char| !c.is_alphanumeric() && c != '_' && c != '.';
    let words: Vec<&str> = name.split(is_separator).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "unnamed".to_owned() } else { words.join("-") }
}

/// Adds `wanted` to `taken` and returns it, with a number at its end if it was taken already.
pub fn take_unique(taken: &mut FxHashSet<Anchor>, wanted: &str) -> Anchor {
    let mut anchor = wanted.to_owned();
    let mut number = 1;
    while !taken.insert(anchor.clone()) {
        number += 1;
        anchor = format!("{wanted}-{number}");
    }
    anchor
}
