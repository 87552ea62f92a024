//! Bullet, numbered, field, option and definition lists.

use super::{Reader, inlines};
use crate::document::{Block, Definition, DefinitionKind, Inline, List, Numbering, without_paragraph_spacing};
use crate::parse::text::split_field;
use crate::source::Excerpt;

/// A term, and the text of its body.
type Entry = (Vec<Inline>, Excerpt);

/// What starts an item of a bullet or a numbered list.
#[derive(Clone, Copy, PartialEq)]
struct Marker<'a> {
    /// The bullet, or the punctuation after the number.
    sign: char,
    is_enclosed: bool,
    /// Empty for a bullet.
    number: &'a str,
}

impl<'r> Reader<'r, '_> {
    pub(super) fn list(&mut self) -> bool {
        self.items() || self.fields() || self.options()
    }

    fn items(&mut self) -> bool {
        let Some((first, _)) = self.item_start() else { return false };
        let mut items = Vec::new();
        while let Some((_, rest)) =
            self.item_start().filter(|(marker, _)| (marker.sign, marker.is_enclosed) == (first.sign, first.is_enclosed))
        {
            let body = self.hanging(rest, (!rest.is_empty()).then(|| self.line(0).len() - rest.len()));
            items.push(without_paragraph_spacing(self.parser.blocks(&body)));
        }
        self.blocks.push(Block::List(Box::new(List { numbering: numbering(first.number), items })));
        true
    }

    /// A sentence may start like a number, as in "A. Smith wrote": an item's next line must not be plain text.
    fn item_start(&self) -> Option<(Marker<'r>, &'r str)> {
        let next = self.line(1);
        let continues =
            next.is_empty() || next.starts_with(' ') || marker(next).is_some_and(|(next, _)| !next.number.is_empty());
        marker(self.line(0)).filter(|(marker, _)| marker.number.is_empty() || continues)
    }

    fn fields(&mut self) -> bool {
        self.terms(DefinitionKind::Fields, |reader| {
            let (name, rest) = split_field(reader.line(0))?;
            Some((inlines(reader.parser, &reader.text.part(name)), reader.hanging(rest, None)))
        })
    }

    fn options(&mut self) -> bool {
        self.terms(DefinitionKind::Objects, |reader| {
            let line = reader.line(0);
            let (spellings, rest) = line.split_at(line.find("  ").unwrap_or(line.len()));
            let has_description = !rest.is_empty() || reader.line(1).starts_with(' ');
            (has_description && spellings.split(", ").all(is_option))
                .then(|| (vec![Inline::Code(spellings.into())], reader.hanging(rest.trim_start(), None)))
        })
    }

    pub(super) fn definitions(&mut self) -> bool {
        self.terms(DefinitionKind::Terms, |reader| {
            let term = reader.line(0);
            let is_other = term.is_empty()
                || term.ends_with("::")
                || term.starts_with(".. ")
                || term.starts_with("| ")
                || term == ".."
                || marker(term).is_some()
                || split_field(term).is_some();
            if is_other || !reader.line(1).starts_with(' ') {
                return None;
            }
            reader.at += 1;
            Some((inlines(reader.parser, &reader.text.part(term)), reader.indented()))
        })
    }

    /// Reads entries for as long as `entry` takes one.
    fn terms(&mut self, kind: DefinitionKind, entry: fn(&mut Self) -> Option<Entry>) -> bool {
        let mut definitions = Vec::new();
        while let Some((term, body)) = entry(self) {
            definitions
                .push(Definition { terms: vec![term], body: without_paragraph_spacing(self.parser.blocks(&body)) });
        }
        let is_found = !definitions.is_empty();
        self.blocks.extend(is_found.then_some(Block::Definitions(kind, definitions)));
        is_found
    }
}

/// The marker that `line` starts with, and the text after it.
fn marker(line: &str) -> Option<(Marker<'_>, &str)> {
    let (word, rest) = line.split_at(line.find(' ').unwrap_or(line.len()));
    let sign = word.chars().next_back()?;
    let before = &word[..word.len() - sign.len_utf8()];
    let number = before.strip_prefix('(').filter(|_| sign == ')').unwrap_or(before);
    let is_marker = match sign {
        '-' | '*' | '+' | '•' | '‣' | '⁃' => before.is_empty(),
        '.' | ')' => numbering(number).is_some(),
        _ => false,
    };
    is_marker.then_some((Marker { sign, is_enclosed: number.len() < before.len(), number }, rest.trim_start()))
}

fn numbering(number: &str) -> Option<Numbering> {
    let first = number.chars().next()?;
    let in_case = |style: char| if first.is_uppercase() { style.to_ascii_uppercase() } else { style };
    let (start, style) = match number {
        "#" => (1, '1'),
        _ if first.is_ascii_digit() => (number.parse::<u32>().ok()?.into(), '1'),
        _ if number.len() == 1 && first.is_ascii_alphabetic() && !matches!(first, 'i' | 'I') => {
            (u64::from(first.to_ascii_lowercase()) - 96, in_case('a'))
        }
        _ => (roman(&number.to_ascii_lowercase())?, in_case('i')),
    };
    Some(Numbering { start, style })
}

/// Up to 39: beyond that, words such as "mix" and "did" are likelier than numerals.
fn roman(numeral: &str) -> Option<u64> {
    let units = numeral.trim_start_matches('x');
    let tens = Some(numeral.len() - units.len()).filter(|tens| *tens < 4)?;
    let units =
        ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"].iter().position(|known| *known == units)?;
    Some((tens * 10 + units) as u64)
}

/// `-a`, `-a FILE`, `--all=<kinds>` or `/A`.
fn is_option(spelling: &str) -> bool {
    let (name, argument) = spelling.split_once([' ', '=']).unwrap_or((spelling, ""));
    let is_word = |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    let name = ["--", "-", "/"].into_iter().find_map(|prefix| name.strip_prefix(prefix));
    name.is_some_and(|name| name.starts_with(char::is_alphanumeric) && is_word(name))
        && (is_word(argument) || (argument.starts_with('<') && argument.ends_with('>')))
}
