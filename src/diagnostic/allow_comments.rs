//! Reads comments such as `<!-- docsbuild: allow broken-link -->`, and finds the lines that each covers.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;

use crate::source::Source;

/// How far below a comment its block may start. This bounds the search in a file of nothing but comments.
const MAX_LINES_TO_BLOCK: usize = 10;
const MIN_FENCE_LENGTH: usize = 3;

static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:<!--|%|\.\.|#|//|/\*) *docsbuild: *allow +([\w-]+(?: *, *[\w-]+)*)").expect("it is a constant")
});

/// The comments of one file, in order.
pub struct AllowComments(Vec<AllowComment>);

struct AllowComment {
    codes: Vec<String>,
    /// These are counted from 1.
    lines: RangeInclusive<usize>,
}

impl AllowComments {
    pub fn of(source: &Source) -> Self {
        let mut comments = Vec::new();
        if !source.text.contains("docsbuild:") {
            return Self(comments);
        }
        let lines: Vec<&str> = source.text.lines().collect();
        for (index, line) in lines.iter().enumerate() {
            let Some(found) = COMMENT.captures(line) else { continue };
            // The dashes of a `-->` may follow the last code without a space.
            let codes = found[1].split(',').map(|code| code.trim().trim_end_matches('-').to_owned()).collect();
            let stands_alone = line[..found.get_match().start()].trim_matches([' ', '\t', '>']).is_empty();
            let last = if stands_alone { end_of_next_block(&lines, index) } else { index };
            comments.push(AllowComment { codes, lines: index + 1..=last + 1 });
        }
        Self(comments)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The codes as they are written, which may be misspelt.
    pub fn codes_allowed_on(&self, line: usize) -> impl Iterator<Item = &str> {
        let above = &self.0[..self.0.partition_point(|comment| *comment.lines.start() <= line)];
        let covering = above.iter().filter(move |comment| comment.lines.contains(&line));
        covering.flat_map(|comment| &comment.codes).map(String::as_str)
    }
}

/// The index of the last line of the paragraph, fence, directive or YAML item below `lines[comment]`.
fn end_of_next_block(lines: &[&str], comment: usize) -> usize {
    let mut below = (comment + 1..lines.len()).take(MAX_LINES_TO_BLOCK);
    let Some(first) = below.find(|index| !is_blank(lines[*index]) && !is_comment(lines[*index])) else {
        return comment;
    };
    match opening_fence(lines[first]) {
        Some(fence) => {
            let closing = (first + 1..lines.len()).find(|index| lines[*index].trim_start().starts_with(fence));
            closing.unwrap_or(first)
        }
        None => end_of_unfenced_block(lines, first),
    }
}

/// A block goes on through its paragraph, and through whatever is indented under it.
fn end_of_unfenced_block(lines: &[&str], first: usize) -> usize {
    let block_indent = indent(lines[first]);
    let is_list_item = ["- ", "* "].iter().any(|bullet| lines[first].trim_start().starts_with(bullet));
    let mut last = first;
    for (index, line) in lines.iter().enumerate().skip(first + 1) {
        if is_blank(line) {
            continue;
        }
        let continues_paragraph =
            !is_list_item && index == last + 1 && indent(line) == block_indent && !is_comment(line);
        if indent(line) <= block_indent && !continues_paragraph {
            break;
        }
        last = index;
    }
    last
}

fn opening_fence(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let mark = line.chars().next()?;
    let length = line.len() - line.trim_start_matches(mark).len();
    if "`~:".contains(mark) && length >= MIN_FENCE_LENGTH { Some(&line[..length]) } else { None }
}

fn is_comment(line: &str) -> bool {
    COMMENT.find(line).is_some_and(|found| found.start() == indent(line))
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
