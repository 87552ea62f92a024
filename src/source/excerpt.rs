//! Text cut out of a source file that still knows where each of its bytes came from.

use std::ops::{Deref, Range};
use std::sync::Arc;

use arcstr::Substr;

use super::{Source, Span};

/// The body of a directive, a table cell or a list item, without the markup around it.
#[derive(Clone)]
pub struct Excerpt {
    text: String,
    /// Where the text as a whole stands; also the position of text that no file holds.
    origin: Span,
    /// In ascending order. From each mark to the next, the text runs as the source does.
    marks: Vec<Mark>,
}

/// The offsets of one place in the excerpt and in its source.
#[derive(Clone, Copy)]
struct Mark {
    in_text: usize,
    in_source: usize,
}

impl Excerpt {
    pub fn whole(source: &Arc<Source>) -> Self {
        Self {
            text: source.text.to_string(),
            origin: source.span(0..0),
            marks: vec![Mark { in_text: 0, in_source: 0 }],
        }
    }

    /// Text from elsewhere, such as a setting, whose every position is reported at `origin`.
    pub fn detached(text: impl Into<String>, origin: Span) -> Self {
        Self { text: text.into(), origin, marks: Vec::new() }
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.origin.source
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        if self.marks.is_empty() {
            return self.origin.clone();
        }
        let start = self.source_offset(range.start);
        let end = if range.is_empty() { start } else { self.source_offset(range.end - 1) + 1 };
        self.source().span(start..end)
    }

    pub fn full_span(&self) -> Span {
        self.span(0..self.len())
    }

    /// Where `part`, which must be borrowed from this excerpt, lies in it.
    pub fn range_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    pub fn span_of(&self, part: &str) -> Span {
        self.span(self.range_of(part))
    }

    /// `text` for a document to keep. It is a slice of the source if the source has the very same text at `offset`
    /// of this excerpt, and else a copy.
    pub fn share(&self, offset: usize, text: &str) -> Substr {
        if !self.marks.is_empty() {
            let start = self.source_offset(offset);
            let in_source = start..start + text.len();
            if self.source().text.get(in_source.clone()) == Some(text) {
                return self.source().text.substr(in_source);
            }
        }
        text.into()
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        let mut slice = self.empty_at(range.start);
        slice.push(self, range);
        slice
    }

    /// The excerpt for `part`, which must be borrowed from this one.
    pub fn part(&self, part: &str) -> Self {
        self.slice(self.range_of(part))
    }

    /// Joins `lines`, each borrowed from this excerpt, with line ends.
    pub fn join<'a>(&self, lines: impl IntoIterator<Item = &'a str>) -> Self {
        let mut lines = lines.into_iter();
        let mut joined = match lines.next() {
            Some(first) => self.part(first),
            None => self.empty_at(0),
        };
        for line in lines {
            joined.push_filler("\n");
            joined.push(self, self.range_of(line));
        }
        joined
    }

    pub fn trimmed(&self) -> Self {
        self.part(self.trim())
    }

    /// Without the indentation that all its lines share.
    pub fn dedented(&self) -> Self {
        let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let shared = self.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
        // A blank line may have less than that.
        self.join(self.lines().map(|line| &line[shared.min(indent(line))..]))
    }

    /// With tabs replaced by spaces up to the next multiple of `width` columns.
    pub fn without_tabs(&self, width: usize) -> Self {
        let mut expanded = self.empty_at(0);
        let mut column = 0;
        for piece in self.split_inclusive(['\t', '\n']) {
            let kept = piece.strip_suffix('\t').unwrap_or(piece);
            expanded.push(self, self.range_of(kept));
            column = if piece.ends_with('\n') { 0 } else { column + kept.chars().count() };
            if piece.ends_with('\t') {
                expanded.push_filler(&" ".repeat(width - column % width));
                column = 0;
            }
        }
        expanded
    }

    pub fn empty_at(&self, offset: usize) -> Self {
        Self::detached("", self.span(offset..offset))
    }

    /// Appends a range of another excerpt of the same source.
    pub fn push(&mut self, from: &Self, range: Range<usize>) {
        if !from.marks.is_empty() {
            let base = self.text.len();
            self.marks.push(Mark { in_text: base, in_source: from.source_offset(range.start) });
            let first_inside = from.marks.partition_point(|mark| mark.in_text <= range.start);
            for mark in &from.marks[first_inside..] {
                if mark.in_text >= range.end {
                    break;
                }
                self.marks.push(Mark { in_text: base + mark.in_text - range.start, in_source: mark.in_source });
            }
        }
        self.text.push_str(&from.text[range]);
    }

    /// Appends text that has no place of its own in the source.
    pub fn push_filler(&mut self, filler: &str) {
        self.text.push_str(filler);
    }

    fn source_offset(&self, offset: usize) -> usize {
        let after = self.marks.partition_point(|mark| mark.in_text <= offset);
        let mark = self.marks[after.saturating_sub(1)];
        mark.in_source + offset.saturating_sub(mark.in_text)
    }
}

impl Deref for Excerpt {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}
