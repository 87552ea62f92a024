//! Steps through the lines of a source, up or down from a given one.

use std::iter;

use crate::source::{Source, Span};

/// A line of a source, without its line end.
#[derive(Clone, Copy)]
pub struct Line<'s> {
    source: &'s Source,
    pub start: usize,
    pub text: &'s str,
}

impl<'s> Line<'s> {
    /// The line on which `span` starts.
    pub fn of(span: &'s Span) -> Self {
        Self::at(&span.source, span.range.start)
    }

    fn at(source: &'s Source, offset: usize) -> Self {
        let (_, range) = source.line_at(offset);
        Self { source, start: range.start, text: &source.text[range] }
    }

    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    /// The indentation, with the marks of a block quote.
    pub fn margin(self) -> &'s str {
        &self.text[..self.text.len() - self.content().len()]
    }

    /// What follows the margin.
    pub fn content(self) -> &'s str {
        self.text.trim_start_matches([' ', '\t', '>'])
    }

    pub fn is_blank(self) -> bool {
        self.content().is_empty()
    }

    pub fn is_indented_more_than(self, other: Self) -> bool {
        self.margin().len() > other.margin().len()
    }

    pub fn lines_below(self) -> impl Iterator<Item = Self> {
        iter::successors(self.next(), |line| line.next())
    }

    /// The nearest comes first.
    pub fn lines_above(self) -> impl Iterator<Item = Self> {
        iter::successors(self.previous(), |line| line.previous())
    }

    fn next(self) -> Option<Self> {
        if self.end() == self.source.text.len() { None } else { Some(Self::at(self.source, self.end() + 1)) }
    }

    fn previous(self) -> Option<Self> {
        Some(Self::at(self.source, self.start.checked_sub(1)?))
    }
}
