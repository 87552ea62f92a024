//! Finds the name that a wrong one is most likely a misspelling of.

/// A longer name takes too long to compare, and is hardly a misspelling.
const MAX_NAME_BYTES: usize = 200;
const LETTERS_PER_ALLOWED_EDIT: usize = 3;
const MAX_EDITS: usize = 4;

/// The candidate that the fewest edits make of `name`, whatever their case. Of several, the first in the alphabet.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let allowed_edits = (name.len() / LETTERS_PER_ALLOWED_EDIT).clamp(1, MAX_EDITS);
    let name = name.to_lowercase();
    if name.len() > MAX_NAME_BYTES {
        return None;
    }
    let near = candidates.into_iter().filter_map(|candidate| {
        let edits = count_edits(&name, candidate, allowed_edits)?;
        Some((edits, candidate))
    });
    let (_, nearest) = near.min()?;
    Some(nearest)
}

/// Returns `None` if it takes more than `allowed` edits. The quick tests come first.
fn count_edits(lower_case_name: &str, candidate: &str, allowed: usize) -> Option<usize> {
    if candidate.len().abs_diff(lower_case_name.len()) > allowed {
        return None;
    }
    let candidate = candidate.to_lowercase();
    // An edit removes at most one letter and adds at most one.
    if unshared_letters(lower_case_name, &candidate) > 2 * allowed {
        return None;
    }
    let edits = strsim::osa_distance(lower_case_name, &candidate);
    if edits <= allowed { Some(edits) } else { None }
}

/// At least this many letters of either text have no counterpart in the other.
fn unshared_letters(first: &str, second: &str) -> usize {
    const SLOTS: usize = 32;
    let mut surplus = [0_isize; SLOTS];
    for letter in first.chars() {
        surplus[letter as usize % SLOTS] += 1;
    }
    for letter in second.chars() {
        surplus[letter as usize % SLOTS] -= 1;
    }
    surplus.iter().map(|count| count.unsigned_abs()).sum()
}
