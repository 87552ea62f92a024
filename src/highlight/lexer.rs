//! The cursor that all of docsbuild's own lexers move through the code.

use std::ops::Range;

use super::Token;

/// A position in the code, and the tokens before it.
pub struct Lexer<'a> {
    pub code: &'a str,
    position: usize,
    /// Where the code ends, or the part of it that [`Self::lex_part`] was given.
    end: usize,
    pub tokens: Vec<(Range<usize>, Token)>,
}

impl<'a> Lexer<'a> {
    pub fn new(code: &'a str) -> Self {
        Self { code, position: 0, end: code.len(), tokens: Vec::new() }
    }

    pub fn rest(&self) -> &'a str {
        &self.code[self.position..self.end]
    }

    pub fn rest_of_line(&self) -> &'a str {
        self.rest().split('\n').next().unwrap_or_default()
    }

    pub fn is_at_end(&self) -> bool {
        self.position == self.end
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    /// Moves past `length` bytes and colours them as `token`.
    pub fn take(&mut self, length: usize, token: Token) {
        if length > 0 {
            self.tokens.push((self.position..self.position + length, token));
            self.position += length;
        }
    }

    /// Moves past `length` bytes and leaves them plain.
    pub fn skip(&mut self, length: usize) {
        self.position += length;
    }

    /// Runs `lex` as if the code ended after the next `length` bytes.
    pub fn lex_part(&mut self, length: usize, lex: fn(&mut Lexer)) {
        let end = self.end;
        self.end = self.position + length;
        lex(self);
        self.end = end;
    }

    pub fn length_while(&self, belongs: impl Fn(char) -> bool) -> usize {
        let rest = self.rest();
        rest.find(|c| !belongs(c)).unwrap_or(rest.len())
    }

    /// The length of the string that starts here with `quote`, including both quotes. An unclosed string runs to
    /// the end of its line, or if it may span lines to the end of the code.
    pub fn string_length(&self, quote: &str, spans_lines: bool) -> usize {
        let bytes = self.rest().as_bytes();
        let mut length = quote.len();
        while length < bytes.len() && (spans_lines || bytes[length] != b'\n') {
            if bytes[length..].starts_with(quote.as_bytes()) {
                return length + quote.len();
            }
            length += if bytes[length] == b'\\' { 2 } else { 1 };
        }
        length.min(bytes.len())
    }

    /// The length of the string that starts here with `'` or `"`, and cannot span lines.
    pub fn one_line_string_length(&self) -> usize {
        let spans_lines = false;
        self.string_length(&self.rest()[..1], spans_lines)
    }
}

/// The length of `text` up to and including the first `end_mark`, or all of it if there is none.
pub fn length_through(text: &str, end_mark: &str) -> usize {
    match text.find(end_mark) {
        Some(start) => start + end_mark.len(),
        None => text.len(),
    }
}
