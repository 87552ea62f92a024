//! Names with their scopes, and the names of operators.

use std::ops::Range;

use super::reader::{Parsed, Reader, is_in_word};
use super::specifiers::is_built_in_type;
use crate::symbol::{Meaning, Name, NamePart};

/// Each mark holds the whole name so far, so the work grows with the square of a name's parts.
const MAX_NAME_PARTS: usize = 32;

/// Each sign with its encoding. A sign comes before those that it starts with, so the first that matches is right.
const OPERATORS: [(&str, &str); 39] = [
    ("<=>", "ss"),
    ("<<=", "lS"),
    (">>=", "rS"),
    ("->*", "pm"),
    ("<<", "ls"),
    (">>", "rs"),
    ("<=", "le"),
    (">=", "ge"),
    ("==", "eq"),
    ("!=", "ne"),
    ("&&", "aa"),
    ("||", "oo"),
    ("++", "pp"),
    ("--", "mm"),
    ("->", "pt"),
    ("+=", "pL"),
    ("-=", "mI"),
    ("*=", "mL"),
    ("/=", "dV"),
    ("%=", "rM"),
    ("&=", "aN"),
    ("|=", "oR"),
    ("^=", "eO"),
    (".*", "ds"),
    ("+", "pl"),
    ("-", "mi"),
    ("*", "ml"),
    ("/", "dv"),
    ("%", "rm"),
    ("&", "an"),
    ("|", "or"),
    ("^", "eo"),
    ("~", "co"),
    ("!", "nt"),
    ("=", "aS"),
    ("<", "lt"),
    (">", "gt"),
    (",", "cm"),
    ("?", "qu"),
];

/// The words that C++ has for some operators.
const OPERATOR_WORDS: [(&str, &str); 11] = [
    ("and", "&&"),
    ("or", "||"),
    ("not", "!"),
    ("xor", "^"),
    ("bitand", "&"),
    ("bitor", "|"),
    ("compl", "~"),
    ("not_eq", "!="),
    ("and_eq", "&="),
    ("or_eq", "|="),
    ("xor_eq", "^="),
];

pub struct Operator {
    /// It is `&&` also where the text has `and`.
    pub sign: &'static str,
    /// Its encoding.
    pub code: &'static str,
    /// Its length in the text.
    pub length: usize,
}

/// A name, and where its last part stands.
pub struct PlacedName {
    pub name: Name,
    pub last_part: Range<usize>,
}

impl Reader<'_> {
    /// Reads a name, and marks each of its parts as a reference.
    pub fn name(&mut self) -> Parsed<Name> {
        let PlacedName { name, last_part } = self.unmarked_name()?;
        self.mark(last_part, Meaning::Reference(name.clone()));
        Ok(name)
    }

    pub fn declared_name(&mut self, meaning: Meaning) -> Parsed<Name> {
        let PlacedName { name, last_part } = self.unmarked_name()?;
        self.mark(last_part, meaning);
        Ok(name)
    }

    /// Reads a name and marks its scopes as references, but leaves its last part unmarked.
    pub fn unmarked_name(&mut self) -> Parsed<PlacedName> {
        let mut name = Name { parts: Vec::new(), is_absolute: self.eat_separator() };
        loop {
            if !name.is_empty() && self.is_cpp() {
                self.eat_word("template");
            }
            let (part, range) = self.name_part()?;
            name.parts.push(part);
            if !self.eat_separator() {
                return Ok(PlacedName { name, last_part: range });
            }
            if name.parts.len() > MAX_NAME_PARTS {
                return self.fail("a shorter name");
            }
            self.mark(range, Meaning::Reference(name.clone()));
        }
    }

    /// Passes the separator after a scope, but not the `::` of a pointer to a member or a dot of an ellipsis.
    fn eat_separator(&mut self) -> bool {
        let separator = if self.is_cpp() || self.sees("::") { "::" } else { "." };
        let Some(after) = self.rest().strip_prefix(separator) else { return false };
        if after.trim_start().starts_with(['*', '.']) {
            return false;
        }
        self.eat(separator)
    }

    /// The range leaves out the template arguments.
    fn name_part(&mut self) -> Parsed<(NamePart, Range<usize>)> {
        let start = self.offset;
        let mut part = if self.is_cpp() && self.eat_word("operator") {
            self.operator()?
        } else {
            let range = self.identifier()?;
            NamePart::identifier(&self.text[range])
        };
        let range = start..self.end_of_token;
        let arguments_start = self.offset;
        if self.is_cpp()
            && self.sees("<")
            && let Some(arguments) = self.attempt(Self::template_arguments)
        {
            part.arguments = with_usual_spacing(&self.text[arguments_start..self.end_of_token]);
            part.encoded += &arguments;
        }
        Ok((part, range))
    }

    /// Reads an identifier, `~Class`, or Sphinx's `@label` for what has no name.
    pub fn identifier(&mut self) -> Parsed<Range<usize>> {
        let rest = self.rest();
        let length = match rest.strip_prefix(['~', '@']) {
            Some(after) if after.starts_with(is_in_word) => 1 + after.find(|c| !is_in_word(c)).unwrap_or(after.len()),
            _ if self.is_keyword(self.word()) => 0,
            _ => self.word().len(),
        };
        if length == 0 { self.fail("a name") } else { Ok(self.advance(length)) }
    }

    /// What follows the word `operator`.
    fn operator(&mut self) -> Parsed<NamePart> {
        let part =
            |text: String, encoded: &str| NamePart { text, arguments: String::new(), encoded: encoded.to_owned() };
        for (open, close, encoded) in [("(", ")", "cl"), ("[", "]", "ix")] {
            if self.eat_pair(open, close) {
                return Ok(part(format!("operator{open}{close}"), encoded));
            }
        }
        if let Some(Operator { sign, code, length }) = self.next_operator() {
            self.advance(length);
            return Ok(part(format!("operator{sign}"), code));
        }
        for (word, single, array) in [("new", "nw", "na"), ("delete", "dl", "da"), ("co_await", "aw", "aw")] {
            if self.eat_word(word) {
                let (brackets, encoded) = if self.eat_pair("[", "]") { ("[]", array) } else { ("", single) };
                return Ok(part(format!("operator {word}{brackets}"), encoded));
            }
        }
        if self.eat("\"\"") {
            let range = self.identifier()?;
            let suffix = NamePart::identifier(&self.text[range]);
            return Ok(part(format!("operator\"\"{}", suffix.text), &format!("li{}", suffix.encoded)));
        }
        // The whole name of a conversion is marked, so the names in its type cannot be.
        let start = self.offset;
        let mark_count = self.marks.len();
        let encoded = self.nested(Self::conversion_type)?;
        self.marks.truncate(mark_count);
        Ok(part(
            format!("operator {}", with_usual_spacing(&self.text[start..self.end_of_token])),
            &format!("cv{encoded}"),
        ))
    }

    fn eat_pair(&mut self, open: &str, close: &str) -> bool {
        self.attempt(|reader| if reader.eat(open) && reader.eat(close) { Ok(()) } else { reader.fail("an operator") })
            .is_some()
    }

    pub fn next_operator(&self) -> Option<Operator> {
        let word = self.word();
        if self.is_cpp()
            && let Some((_, meant)) = OPERATOR_WORDS.iter().find(|(known, _)| *known == word)
        {
            let (sign, code) = OPERATORS.into_iter().find(|(sign, _)| sign == meant)?;
            return Some(Operator { sign, code, length: word.len() });
        }
        let (sign, code) = OPERATORS.into_iter().find(|(sign, _)| self.sees(sign))?;
        Some(Operator { sign, code, length: sign.len() })
    }

    /// This knows only the keywords that could be mistaken for a name in a declaration.
    pub fn is_keyword(&self, word: &str) -> bool {
        match word {
            "const" | "volatile" | "static" | "extern" | "inline" | "register" | "typedef" | "struct" | "union"
            | "enum" | "sizeof" | "return" => true,
            "class" | "typename" | "template" | "operator" | "using" | "namespace" | "decltype" | "noexcept"
            | "requires" | "concept" | "virtual" | "explicit" | "friend" | "mutable" | "constexpr" | "consteval"
            | "constinit" | "new" | "delete" | "this" | "throw" | "true" | "false" | "nullptr" | "public"
            | "protected" | "private" | "and" | "or" | "not" => self.is_cpp(),
            _ => is_built_in_type(word),
        }
    }
}

/// `code` with spaces only between words and after commas, as in `<const T*, 3>`.
fn with_usual_spacing(code: &str) -> String {
    let mut spaced = String::new();
    for piece in code.replace(',', ", ").split_whitespace() {
        let separates_words = spaced.ends_with(is_in_word) && piece.starts_with(is_in_word);
        if separates_words || spaced.ends_with(',') {
            spaced.push(' ');
        }
        spaced.push_str(piece);
    }
    spaced
}
