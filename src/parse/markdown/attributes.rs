//! MyST's attribute lists: `{.class #id key=value key="two words"}`.

use crate::diagnostic::Code;
use crate::parse::Parser;
use crate::source::Span;

/// Longer than any real list; keeps a line of unclosed braces linear.
const MAX_LENGTH: usize = 500;

#[derive(Default)]
pub struct Attributes<'a> {
    pub id: Option<&'a str>,
    pub classes: Vec<&'a str>,
    pairs: Vec<(&'a str, &'a str)>,
}

impl<'a> Attributes<'a> {
    pub fn get(&self, keys: &[&str]) -> Option<&'a str> {
        self.pairs.iter().find(|(key, _)| keys.contains(key)).map(|(_, value)| *value)
    }

    /// Reports the keys that are not among `known`.
    pub fn check(&self, parser: &mut Parser, known: &[&str], span: &Span) {
        for (key, _) in self.pairs.iter().filter(|(key, _)| !known.contains(key)) {
            let help = "remove it, or use a directive that has such an option";
            parser.report(Code::UnknownOption, span.clone(), format!("the attribute `{key}` has no effect here"), help);
        }
    }
}

/// The list that `text` starts with, and its length with the braces.
pub fn leading(text: &str) -> Option<(Attributes<'_>, usize)> {
    let (list, _) = text[..text.floor_char_boundary(MAX_LENGTH)].strip_prefix('{')?.split_once('}')?;
    Some((parse(list)?, list.len() + 2))
}

/// `list` is what stands between the braces.
pub fn parse(list: &str) -> Option<Attributes<'_>> {
    let mut attributes = Attributes::default();
    let mut rest = Some(list.trim()).filter(|list| !list.is_empty())?;
    while !rest.is_empty() {
        let (word, mut after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        if let Some(class) = word.strip_prefix('.') {
            attributes.classes.push(class);
        } else if let Some(id) = word.strip_prefix('#') {
            attributes.id = Some(id);
        } else {
            let (key, mut value) = word.split_once('=')?;
            if value.starts_with('"') {
                (value, after) = rest[key.len() + 2..].split_once('"')?;
            }
            match key {
                "class" => attributes.classes.push(value),
                "id" => attributes.id = Some(value),
                _ => attributes.pairs.push((key, value)),
            }
        }
        rest = after.trim_start();
    }
    Some(attributes)
}
