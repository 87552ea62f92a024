//! The position in the text, going back to an earlier one, and the limits.

use std::ops::Range;

use crate::symbol::{Domain, Mark, Meaning};

/// Of brackets, template arguments and operators together.
const MAX_NESTING: usize = 64;
const MAX_BYTES: usize = 16 << 10;
/// Going back could take exponential time on text made for it.
const MAX_STEPS_PER_BYTE: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    /// An offset in the text.
    pub at: usize,
    pub message: String,
}

/// The reader keeps the reason, since that of the reading which got furthest is the one to report.
pub struct Failed;
pub type Parsed<T> = Result<T, Failed>;

pub struct Reader<'t> {
    pub text: &'t str,
    /// Never at a space.
    pub at: usize,
    pub domain: Domain,
    pub attribute_macros: &'t [String],
    pub marks: Vec<Mark>,
    /// Where the last token ended.
    pub end_of_token: usize,
    nesting: usize,
    steps_left: usize,
    furthest: (usize, &'static str),
    exceeded_limit: Option<SyntaxError>,
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str, domain: Domain, attribute_macros: &'t [String]) -> Self {
        let mut reader = Self {
            text,
            at: 0,
            domain,
            attribute_macros,
            marks: Vec::new(),
            end_of_token: 0,
            nesting: 0,
            steps_left: (text.len() + 10) * MAX_STEPS_PER_BYTE,
            furthest: (0, "a declaration"),
            exceeded_limit: None,
        };
        if text.len() > MAX_BYTES {
            reader.exceed(format!("it is longer than {} KiB", MAX_BYTES >> 10));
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
        result.ok_or_else(|| {
            let (at, expected) = self.furthest;
            let message = match self.text[at..].split_whitespace().next() {
                Some(found) => format!("expected {expected} at `{}`", &found[..found.floor_char_boundary(30)]),
                None => format!("expected {expected} at its end"),
            };
            SyntaxError { at, message }
        })
    }

    pub fn into_marks(mut self) -> Vec<Mark> {
        self.marks.sort_by_key(|mark| (mark.range.start, mark.range.end));
        self.marks
    }

    /// Goes back to where it started if `rule` fails.
    pub fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        let before = (self.at, self.end_of_token, self.marks.len());
        let result = self.step().and_then(|()| rule(self)).ok();
        if result.is_none() {
            (self.at, self.end_of_token) = (before.0, before.1);
            self.marks.truncate(before.2);
        }
        result
    }

    /// Asks about what follows, and stays where it is.
    pub fn look_ahead(&mut self, test: impl FnOnce(&mut Self) -> bool) -> bool {
        let (furthest, mut holds) = (self.furthest, false);
        self.attempt(|reader| -> Parsed<()> {
            holds = test(reader);
            Err(Failed)
        });
        self.furthest = furthest;
        holds
    }

    /// Every rule that can lead back to itself goes through here.
    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            self.exceed(format!("it is nested more than {MAX_NESTING} levels deep"));
        }
        self.step()?;
        self.nesting += 1;
        let result = rule(self);
        self.nesting -= 1;
        result
    }

    fn step(&mut self) -> Parsed<()> {
        if self.steps_left == 0 {
            self.exceed("it can be read in too many ways".to_owned());
        }
        if self.exceeded_limit.is_some() {
            return Err(Failed);
        }
        self.steps_left -= 1;
        Ok(())
    }

    fn exceed(&mut self, message: String) {
        self.exceeded_limit.get_or_insert(SyntaxError { at: self.at, message });
    }

    pub fn fail<T>(&mut self, expected: &'static str) -> Parsed<T> {
        if self.at >= self.furthest.0 {
            self.furthest = (self.at, expected);
        }
        Err(Failed)
    }

    pub fn mark(&mut self, range: Range<usize>, meaning: Meaning) {
        self.marks.push(Mark { range, meaning });
    }

    pub fn mark_here(&mut self, meaning: Meaning) {
        self.mark(self.at..self.at, meaning);
    }

    pub fn is_cpp(&self) -> bool {
        self.domain == Domain::Cpp
    }

    pub fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    pub fn is_at_end(&self) -> bool {
        self.at == self.text.len()
    }

    /// Passes a token of `length` bytes and the spaces and comments after it. Returns the token's range.
    pub fn advance(&mut self, length: usize) -> Range<usize> {
        let token = self.at..self.at + length;
        self.end_of_token = token.end;
        let mut rest = self.text[token.end..].trim_start();
        while let Some((_, after)) = rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
            rest = after.trim_start();
        }
        self.at = self.text.len() - rest.len();
        token
    }

    pub fn sees(&self, token: &str) -> bool {
        self.rest().starts_with(token)
    }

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
                '"' | '\'' if self.attempt(Self::quoted).is_some() => {}
                _ => drop(self.advance(next.len_utf8())),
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
