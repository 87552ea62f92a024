//! Bullet, numbered, field, option and definition lists.

use super::{Reader, inlines, is_blank_or_indented};
use crate::document::{Block, Definition, DefinitionKind, Inline, List, Numbering, without_paragraph_spacing};
use crate::parse::text::{split_before, split_field};
use crate::source::Excerpt;

/// A term, and the text of its body.
type Entry = (Vec<Inline>, Excerpt);

/// What starts an item of a bullet or a numbered list.
#[derive(Clone, Copy, PartialEq)]
struct Marker<'a> {
    /// The bullet, or the punctuation after the number.
    sign: char,
    /// Whether the number is in parentheses, as in `(1)`.
    is_enclosed: bool,
    /// Empty for a bullet.
    number: &'a str,
}

impl<'r> Reader<'r, '_> {
    /// Reads a bullet list or a numbered list. It goes on for as long as its items have the same kind of marker.
    pub(super) fn try_list(&mut self) -> bool {
        let Some((first, _)) = self.item_start() else { return false };
        let mut items = Vec::new();
        while let Some((marker, rest)) = self.item_start()
            && marker.sign == first.sign
            && marker.is_enclosed == first.is_enclosed
        {
            let body = if rest.is_empty() {
                self.hanging_body(rest)
            } else {
                // The text after the marker shows how far the body is indented. A line that lies deeper stays so.
                let text_column = self.line(0).len() - rest.len();
                self.hanging_body_within(rest, text_column)
            };
            items.push(without_paragraph_spacing(self.parser.blocks(&body)));
        }
        self.blocks.push(Block::List(Box::new(List { numbering: numbering(first.number), items })));
        true
    }

    /// The marker of the item that the current line starts, and the text after it.
    fn item_start(&self) -> Option<(Marker<'r>, &'r str)> {
        let (marker, rest) = split_marker(self.line(0))?;
        if marker.number.is_empty() {
            return Some((marker, rest));
        }
        // A sentence may start like a numbered item, as in "A. Smith wrote". Its next line is then plain text.
        let next_line = self.line(1);
        let is_next_numbered = split_marker(next_line).is_some_and(|(next, _)| !next.number.is_empty());
        if is_blank_or_indented(next_line) || is_next_numbered { Some((marker, rest)) } else { None }
    }

    pub(super) fn try_field_list(&mut self) -> bool {
        self.try_entries(DefinitionKind::Fields, Self::field)
    }

    pub(super) fn try_option_list(&mut self) -> bool {
        self.try_entries(DefinitionKind::Objects, Self::option)
    }

    pub(super) fn try_definition_list(&mut self) -> bool {
        self.try_entries(DefinitionKind::Terms, Self::definition)
    }

    /// Reads entries for as long as `read_entry` finds one.
    fn try_entries(&mut self, kind: DefinitionKind, read_entry: fn(&mut Self) -> Option<Entry>) -> bool {
        let mut definitions = Vec::new();
        while let Some((term, body)) = read_entry(self) {
            let body = without_paragraph_spacing(self.parser.blocks(&body));
            definitions.push(Definition { terms: vec![term], body });
        }
        if definitions.is_empty() {
            return false;
        }
        self.blocks.push(Block::Definitions(kind, definitions));
        true
    }

    /// `:name: body`
    fn field(&mut self) -> Option<Entry> {
        let (name, rest) = split_field(self.line(0))?;
        Some((inlines(self.parser, &self.text.part(name)), self.hanging_body(rest)))
    }

    /// `-a, --all`, with its description after two spaces or on the next line.
    fn option(&mut self) -> Option<Entry> {
        let line = self.line(0);
        let (spellings, rest) = line.split_at(line.find("  ").unwrap_or(line.len()));
        let has_description = !rest.is_empty() || self.line(1).starts_with(' ');
        if !has_description || !spellings.split(", ").all(is_option) {
            return None;
        }
        Some((vec![Inline::code(spellings)], self.hanging_body(rest.trim_start())))
    }

    /// A term, with its definition indented right under it.
    fn definition(&mut self) -> Option<Entry> {
        let term = self.line(0);
        if !self.line(1).starts_with(' ') || !can_be_term(term) {
            return None;
        }
        self.line_index += 1;
        Some((inlines(self.parser, &self.text.part(term)), self.indented()))
    }
}

/// A line that starts another construct is no term, even if an indented line follows it.
fn can_be_term(line: &str) -> bool {
    let starts_other_construct = line.ends_with("::")
        || line == ".."
        || line.starts_with(".. ")
        || line.starts_with("| ")
        || split_marker(line).is_some()
        || split_field(line).is_some();
    !line.is_empty() && !starts_other_construct
}

/// The marker that `line` starts with, and the text after it.
fn split_marker(line: &str) -> Option<(Marker<'_>, &str)> {
    let (word, rest) = split_before(line, |c| c == ' ');
    let sign = word.chars().next_back()?;
    let before_sign = &word[..word.len() - sign.len_utf8()];
    let is_enclosed = sign == ')' && before_sign.starts_with('(');
    let number = if is_enclosed { &before_sign[1..] } else { before_sign };
    let is_marker = match sign {
        '-' | '*' | '+' | '•' | '‣' | '⁃' => number.is_empty(),
        '.' | ')' => numbering(number).is_some(),
        _ => false,
    };
    if is_marker { Some((Marker { sign, is_enclosed, number }, rest.trim_start())) } else { None }
}

/// The numbering of a list whose first item has `number`.
fn numbering(number: &str) -> Option<Numbering> {
    if number == "#" {
        return Some(Numbering { start: 1, style: '1' });
    }
    let first = number.chars().next()?;
    if first.is_ascii_digit() {
        return Some(Numbering { start: number.parse::<u32>().ok()?.into(), style: '1' });
    }
    let is_letter = number.len() == 1 && first.is_ascii_alphabetic() && !matches!(first, 'i' | 'I');
    if is_letter {
        let start = u64::from(first.to_ascii_lowercase()) - u64::from('a') + 1;
        return Some(Numbering { start, style: if first.is_uppercase() { 'A' } else { 'a' } });
    }
    let start = roman_numeral(&number.to_ascii_lowercase())?;
    Some(Numbering { start, style: if first.is_uppercase() { 'I' } else { 'i' } })
}

/// Reads numerals up to 39. Beyond that, words such as "mix" and "did" are likelier than numerals.
fn roman_numeral(numeral: &str) -> Option<u64> {
    const UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    const MAX_TENS: usize = 3;
    let after_tens = numeral.trim_start_matches('x');
    let tens = numeral.len() - after_tens.len();
    let units = UNITS.iter().position(|known| *known == after_tens)?;
    if tens <= MAX_TENS { Some((tens * 10 + units) as u64) } else { None }
}

/// `-a`, `-a FILE`, `--all=<kinds>` or `/A`.
fn is_option(spelling: &str) -> bool {
    let (name, argument) = spelling.split_once([' ', '=']).unwrap_or((spelling, ""));
    let is_word = |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    let Some(name) = ["--", "-", "/"].into_iter().find_map(|prefix| name.strip_prefix(prefix)) else { return false };
    let is_argument = is_word(argument) || (argument.starts_with('<') && argument.ends_with('>'));
    name.starts_with(char::is_alphanumeric) && is_word(name) && is_argument
}
