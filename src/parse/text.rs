//! Small functions on strings that Markdown, reST and the directives share.

use std::ops::Range;

/// Where `part` starts in `text`, from which it must be borrowed.
pub fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The start of `text`, no longer than `max_bytes`. Searching only that keeps a line of unclosed marks from taking
/// quadratic time.
pub fn at_most(text: &str, max_bytes: usize) -> &str {
    &text[..text.floor_char_boundary(max_bytes)]
}

/// What is left of `text` without `open` at its start and `close` at its end.
pub fn strip_around<'t>(text: &'t str, open: &str, close: &str) -> Option<&'t str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

/// If `text` starts with `open`: what stands between that and the first `close`, and what follows.
pub fn split_enclosed(text: &str, open: char, close: char) -> Option<(&str, &str)> {
    text.strip_prefix(open)?.split_once(close)
}

/// What stands before the first `open`, between that and the next `close`, and after that.
pub fn split_around(text: &str, open: char, close: char) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once(open)?;
    let (inside, after) = rest.split_once(close)?;
    Some((before, inside, after))
}

/// Splits `text` where `is_boundary` first holds. The second part starts with that character, or is empty.
pub fn split_before(text: &str, is_boundary: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(is_boundary).unwrap_or(text.len()))
}

/// The lines that are not blank, without the spaces around them.
pub fn trimmed_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

/// Splits `Title <target>`; anything else is all target.
pub fn split_title(text: &str) -> (Option<&str>, &str) {
    if let Some(unclosed) = text.strip_suffix('>')
        && let Some((title, target)) = unclosed.rsplit_once('<')
        && !title.trim().is_empty()
        && !title.ends_with('\\')
    {
        return (Some(title.trim()), target.trim());
    }
    (None, text)
}

/// How many spaces and tabs `line` starts with.
pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// Splits `:name: value`, the form of a field and of a directive's option.
pub fn split_field(line: &str) -> Option<(&str, &str)> {
    let rest = line.strip_prefix(':')?;
    if rest.starts_with([' ', ':']) {
        return None;
    }
    for (colon, _) in rest.match_indices(':') {
        let name = &rest[..colon];
        let value = &rest[colon + 1..];
        if value.starts_with('`') {
            // The line starts with a role.
            return None;
        }
        if (value.is_empty() || value.starts_with([' ', '\t'])) && !name.ends_with([' ', '\\']) {
            return Some((name, value.trim_start()));
        }
    }
    None
}

/// Finds `wanted` in the range `unsearched` of `text`, and moves the start of that range past all that was searched.
pub fn find_next(text: &str, unsearched: &mut Range<usize>, wanted: &str) -> Option<Range<usize>> {
    let Some(distance) = text.get(unsearched.clone()).unwrap_or_default().find(wanted) else {
        unsearched.start = unsearched.end;
        return None;
    };
    let start = unsearched.start + distance;
    unsearched.start = start + wanted.len();
    Some(start..unsearched.start)
}
