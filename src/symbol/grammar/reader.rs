//! The position in the text, going back to an earlier one, and the limits.

use std::ops::Range;

use crate::symbol::{Domain, Mark, Meaning};

/// How deep brackets, template arguments and operators may nest, all counted together.
const MAX_NESTING: usize = 64;
const MAX_BYTES: usize = 16 * 1024;
/// Without a limit, going back could take exponential time.
const MAX_STEPS_PER_BYTE: usize = 100;
/// How much of the unexpected text an error quotes.
const QUOTED_BYTES: usize = 30;

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    /// An offset in the text.
    pub at: usize,
    pub message: String,
}

/// A rule has failed. The reason is kept in the reader, because only the failure that got furthest is reported.
pub struct Failed;
pub type Parsed<T> = Result<T, Failed>;

pub struct Reader<'t> {
    pub text: &'t str,
    /// The start of the next token, and so never that of a space or a comment.
    pub offset: usize,
    pub domain: Domain,
    pub attribute_macros: &'t [String],
    pub marks: Vec<Mark>,
    /// Where the last token ended.
    pub end_of_token: usize,
    nesting: usize,
    steps_left: usize,
    furthest_failure: Failure,
    exceeded_limit: Option<SyntaxError>,
}

#[derive(Clone, Copy)]
struct Failure {
    offset: usize,
    /// What should have stood there, as in "a name".
    expected: &'static str,
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str, domain: Domain, attribute_macros: &'t [String]) -> Self {
        let mut reader = Self {
            text,
            offset: 0,
            domain,
            attribute_macros,
            marks: Vec::new(),
            end_of_token: 0,
            nesting: 0,
            steps_left: (text.len() + 10) * MAX_STEPS_PER_BYTE,
            furthest_failure: Failure { offset: 0, expected: "a declaration" },
            exceeded_limit: None,
        };
        if text.len() > MAX_BYTES {
            reader.exceed_limit(format!("it is longer than {} KiB", MAX_BYTES / 1024));
        }
        reader.advance(0);
        reader
    }

    /// Reads all the text by one rule, or nothing of it.
    pub fn whole<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Result<T, SyntaxError> {
        let result = self.attempt(|reader| {
            let value = rule(reader)?;
            reader.eat(";");
            if reader.is_at_end() { Ok(value) } else { reader.fail("the end") }
        });
        if let Some(error) = &self.exceeded_limit {
            return Err(error.clone());
        }
        result.ok_or_else(|| self.furthest_error())
    }

    fn furthest_error(&self) -> SyntaxError {
        let Failure { offset, expected } = self.furthest_failure;
        let message = match self.text[offset..].split_whitespace().next() {
            Some(found) => format!("expected {expected} at `{}`", &found[..found.floor_char_boundary(QUOTED_BYTES)]),
            None => format!("expected {expected} at its end"),
        };
        SyntaxError { at: offset, message }
    }

    pub fn into_marks(mut self) -> Vec<Mark> {
        self.marks.sort_by_key(|mark| (mark.range.start, mark.range.end));
        self.marks
    }

    /// Goes back to where it started if `rule` fails.
    pub fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        self.count_step().ok()?;
        let Self { offset, end_of_token, .. } = *self;
        let mark_count = self.marks.len();
        let result = rule(self).ok();
        if result.is_none() {
            self.offset = offset;
            self.end_of_token = end_of_token;
            self.marks.truncate(mark_count);
        }
        result
    }

    /// Runs `test` on what follows, and then goes back.
    pub fn look_ahead(&mut self, test: impl FnOnce(&mut Self) -> bool) -> bool {
        let furthest_failure = self.furthest_failure;
        let mut holds = false;
        // An attempt that fails goes back to where it started.
        self.attempt(|reader| -> Parsed<()> {
            holds = test(reader);
            Err(Failed)
        });
        self.furthest_failure = furthest_failure;
        holds
    }

    /// Every rule that can lead back to itself goes through here.
    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            self.exceed_limit(format!("it is nested more than {MAX_NESTING} levels deep"));
        }
        self.count_step()?;
        self.nesting += 1;
        let result = rule(self);
        self.nesting -= 1;
        result
    }

    fn count_step(&mut self) -> Parsed<()> {
        if self.steps_left == 0 {
            self.exceed_limit("it can be read in too many ways".to_owned());
        }
        if self.exceeded_limit.is_some() {
            return Err(Failed);
        }
        self.steps_left -= 1;
        Ok(())
    }

    fn exceed_limit(&mut self, message: String) {
        self.exceeded_limit.get_or_insert(SyntaxError { at: self.offset, message });
    }

    pub fn fail<T>(&mut self, expected: &'static str) -> Parsed<T> {
        if self.offset >= self.furthest_failure.offset {
            self.furthest_failure = Failure { offset: self.offset, expected };
        }
        Err(Failed)
    }

    pub fn mark(&mut self, range: Range<usize>, meaning: Meaning) {
        self.marks.push(Mark { range, meaning });
    }

    pub fn mark_here(&mut self, meaning: Meaning) {
        self.mark(self.offset..self.offset, meaning);
    }

    pub fn is_cpp(&self) -> bool {
        self.domain == Domain::Cpp
    }

    pub fn rest(&self) -> &'t str {
        &self.text[self.offset..]
    }

    pub fn is_at_end(&self) -> bool {
        self.offset == self.text.len()
    }

    /// Passes a token of `length` bytes and the spaces and comments after it. Returns the token's range.
    pub fn advance(&mut self, length: usize) -> Range<usize> {
        let token = self.offset..self.offset + length;
        self.end_of_token = token.end;
        let mut rest = self.text[token.end..].trim_start();
        while let Some(comment) = rest.strip_prefix("/*")
            && let Some((_, after)) = comment.split_once("*/")
        {
            rest = after.trim_start();
        }
        self.offset = self.text.len() - rest.len();
        token
    }

    /// Whether `token` comes next.
    pub fn sees(&self, token: &str) -> bool {
        self.rest().starts_with(token)
    }

    /// Passes `token` if it comes next, and says whether it did.
    pub fn eat(&mut self, token: &str) -> bool {
        let is_there = self.sees(token);
        if is_there {
            self.advance(token.len());
        }
        is_there
    }

    /// `quoted` is one token between backticks, as a message shows it.
    pub fn expect(&mut self, quoted: &'static str) -> Parsed<()> {
        if self.eat(quoted.trim_matches('`')) { Ok(()) } else { self.fail(quoted) }
    }

    /// The identifier or keyword that comes next; empty if something else does.
    pub fn word(&self) -> &'t str {
        let rest = self.rest();
        if rest.starts_with(|c: char| c.is_ascii_digit()) {
            return "";
        }
        &rest[..rest.find(|c| !is_in_word(c)).unwrap_or(rest.len())]
    }

    /// Whether no space lies between the last token and the next.
    pub fn follows_directly(&self) -> bool {
        self.offset == self.end_of_token
    }

    /// Passes the next word, and returns its range.
    pub fn advance_word(&mut self) -> Range<usize> {
        self.advance(self.word().len())
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.eat_any_word(&[word]).is_some()
    }

    pub fn eat_any_word(&mut self, words: &[&str]) -> Option<&'t str> {
        let word = self.word();
        if !words.contains(&word) {
            return None;
        }
        self.advance(word.len());
        Some(word)
    }

    /// Passes a string or a character in quotes, and returns it with them.
    pub fn quoted(&mut self) -> Parsed<&'t str> {
        let rest = self.rest();
        let mut characters = rest.char_indices();
        let Some((_, quote @ ('"' | '\''))) = characters.next() else { return self.fail("a quote") };
        while let Some((at, c)) = characters.next() {
            if c == '\\' {
                characters.next();
            } else if c == quote {
                self.advance(at + 1);
                return Ok(&rest[..=at]);
            }
        }
        self.fail("a closing quote")
    }

    /// Passes any text with balanced brackets, up to one of `ends` outside them or to the end.
    pub fn skip_until(&mut self, ends: &[char]) -> Parsed<()> {
        while let Some(next) = self.rest().chars().next() {
            match next {
                _ if ends.contains(&next) => break,
                '(' | '[' | '{' => self.skip_brackets()?,
                ')' | ']' | '}' => return self.fail("no closing bracket"),
                '"' | '\'' => {
                    // A quote that nothing closes is passed like any other character.
                    if self.attempt(Self::quoted).is_none() {
                        self.advance(1);
                    }
                }
                _ => {
                    self.advance(next.len_utf8());
                }
            }
        }
        Ok(())
    }

    /// Passes an opening bracket, its closing one, and all between.
    pub fn skip_brackets(&mut self) -> Parsed<()> {
        let (close, quoted) = match self.rest().chars().next() {
            Some('(') => (')', "`)`"),
            Some('[') => (']', "`]`"),
            Some('{') => ('}', "`}`"),
            _ => return self.fail("`(`"),
        };
        self.advance(1);
        self.nested(|reader| reader.skip_until(&[close]))?;
        self.expect(quoted)
    }
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}
