//! A directive's options. Every value is text, whichever syntax wrote it.

use std::str::FromStr;

use crate::diagnostic::Code;
use crate::parse::Parser;
use crate::parse::text::{indent, split_field};
use crate::source::Excerpt;

#[derive(Clone, Default)]
pub struct Options(Vec<(String, Excerpt)>);

impl Options {
    /// Reads the `:key: value` lines that `text` starts with, and returns the rest with them.
    pub fn from_fields(text: &Excerpt) -> (Self, Excerpt) {
        Self::read(text, |line| split_field(line.trim_start()))
    }

    /// MyST also reads quotes, and wants no space after the colon of a flag.
    pub fn from_myst_fields(text: &Excerpt) -> (Self, Excerpt) {
        let (options, rest) = Self::read(text, |line| {
            let line = line.trim_start();
            let unspaced = || {
                line.strip_prefix(':')?.split_once(':').filter(|(key, value)| is_key(key) && !value.starts_with('`'))
            };
            split_field(line).or_else(unspaced)
        });
        (options.unquoted(), rest)
    }

    pub fn from_yaml(text: &Excerpt) -> Self {
        let kept = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
        let (options, _) = Self::read(&text.join(kept), |line| line.split_once(':').filter(|(key, _)| is_key(key)));
        options.unquoted()
    }

    fn read(text: &Excerpt, split: fn(&str) -> Option<(&str, &str)>) -> (Self, Excerpt) {
        let mut options = Vec::new();
        let mut lines = text.lines().peekable();
        while let Some((line, (key, first))) = lines.peek().and_then(|line| Some((*line, split(line)?))) {
            lines.next();
            let continues =
                |next: &&str| indent(next) > indent(line) && !next.trim().is_empty() && split(next).is_none();
            let value = [first].into_iter().chain(std::iter::from_fn(|| lines.next_if(continues)));
            options.push((key.trim().to_owned(), text.join(value.map(str::trim)).trimmed()));
        }
        let rest = lines.next().map_or(text.len(), |line| text.range_of(line).start);
        (Self(options), text.slice(rest..text.len()))
    }

    fn unquoted(mut self) -> Self {
        for (_, value) in &mut self.0 {
            let quoted = ['"', '\''].into_iter().find_map(|quote| {
                value.strip_prefix(quote)?.strip_suffix(quote).filter(|inner| !inner.contains(quote))
            });
            let folded = ["|\n", ">\n", "|-\n", ">-\n"].into_iter().find_map(|mark| value.strip_prefix(mark));
            if let Some(inner) = quoted.or(folded) {
                *value = value.part(inner);
            }
        }
        self
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Excerpt)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }

    /// `None` also where the option has no value.
    pub fn get(&self, key: &str) -> Option<&Excerpt> {
        self.iter().find(|(name, value)| *name == key && !value.is_empty()).map(|(_, value)| value)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key).map(|value| &**value)
    }

    pub fn has(&self, key: &str) -> bool {
        self.iter().any(|(name, value)| name == key && !value.eq_ignore_ascii_case("false"))
    }

    pub(in crate::parse) fn number<T: FromStr>(&self, key: &str, parser: &mut Parser) -> Option<T> {
        let value = self.get(key)?;
        let number = value.parse().ok();
        if number.is_none() {
            parser.report(
                Code::InvalidSyntax,
                value.full_span(),
                format!("`{key}` is `{}`, which is not a number", &**value),
                format!("write a whole number, as in `:{key}: 2`"),
            );
        }
        number
    }

    /// `own`, followed by the classes that the options `keys` hold.
    pub fn classes(&self, own: &str, keys: &[&str]) -> String {
        let all = [own].into_iter().chain(keys.iter().filter_map(|key| self.text(key)));
        all.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }
}

fn is_key(key: &str) -> bool {
    !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_')
}
