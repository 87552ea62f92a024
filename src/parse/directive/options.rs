//! A directive's options. Every value is text, whichever syntax wrote it.

use std::str::FromStr;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, nearest};
use crate::parse::Parser;
use crate::parse::text::{indent, split_field};
use crate::source::Excerpt;

/// More than these are not listed in a finding's help.
const MAX_LISTED_OPTIONS: usize = 12;

#[derive(Clone, Default)]
pub struct Options {
    /// Keys and their values.
    pairs: Vec<(Excerpt, Excerpt)>,
    /// What follows the last line of YAML that is an option.
    unread: Option<Excerpt>,
}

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
        let (options, rest) = Self::read(&text.join(kept), |line| line.split_once(':').filter(|(key, _)| is_key(key)));
        Self { unread: (!rest.is_empty()).then_some(rest), ..options.unquoted() }
    }

    fn read(text: &Excerpt, split: fn(&str) -> Option<(&str, &str)>) -> (Self, Excerpt) {
        let mut options = Vec::new();
        let mut lines = text.lines().peekable();
        while let Some((line, (key, first))) = lines.peek().and_then(|line| Some((*line, split(line)?))) {
            lines.next();
            let continues =
                |next: &&str| indent(next) > indent(line) && !next.trim().is_empty() && split(next).is_none();
            let value = [first].into_iter().chain(std::iter::from_fn(|| lines.next_if(continues)));
            options.push((text.part(key.trim()), text.join(value.map(str::trim)).trimmed()));
        }
        let rest = lines.next().map_or(text.len(), |line| text.range_of(line).start);
        (Self { pairs: options, unread: None }, text.slice(rest..text.len()))
    }

    fn unquoted(mut self) -> Self {
        for (_, value) in &mut self.pairs {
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
        self.pairs.iter().map(|(key, value)| (&**key, value))
    }

    pub(super) fn change_values(&mut self, change: impl Fn(Excerpt) -> Excerpt) {
        for (_, value) in &mut self.pairs {
            *value = change(value.clone());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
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
        self.read_value(key, parser, "a whole number", |value| value.parse().ok())
    }

    /// One of `choices`.
    pub(super) fn choice(&self, key: &str, parser: &mut Parser, choices: &[&'static str]) -> Option<&'static str> {
        self.get(key)?;
        let expected = format!("one of `{}`", choices.join("`, `"));
        self.read_value(key, parser, &expected, |value| {
            choices.iter().copied().find(|choice| value.eq_ignore_ascii_case(choice))
        })
    }

    /// `None`, and a finding, if `read` refuses the value. `expected` says what it takes, as in "a length".
    pub(super) fn read_value<T>(
        &self,
        key: &str,
        parser: &mut Parser,
        expected: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Option<T> {
        let value = self.get(key)?;
        let result = read(value);
        if result.is_none() {
            let message = format!("`{key}` cannot be `{}`, so it is ignored", &**value);
            parser.report(Code::InvalidSyntax, value.full_span(), message, format!("write {expected}"));
        }
        result
    }

    /// Reports an option that Sphinx follows and docsbuild does not, where that changes what is shown.
    pub(super) fn report_unsupported(&self, key: &str, parser: &mut Parser, help: &str) {
        if let Some((key, _)) = self.pairs.iter().find(|(name, _)| &**name == key) {
            let message = format!("the option `{}` is not supported", &**key);
            parser.report(Code::UnsupportedContent, key.full_span(), message, help);
        }
    }

    pub(super) fn check<'k>(&self, parser: &mut Parser, directive: &str, known: impl IntoIterator<Item = &'k str>) {
        if let Some(unread) = &self.unread {
            let message = format!("this is no option, so it and the rest of the options of `{directive}` are ignored");
            parser.report(Code::InvalidSyntax, unread.full_span(), message, "write each option as `key: value`");
        }
        if self.is_empty() {
            return;
        }
        let known: Vec<&str> = known.into_iter().chain(["name"]).collect();
        let mut seen = FxHashSet::default();
        for (key, _) in &self.pairs {
            let name: &str = key;
            if !known.contains(&name) {
                let message = format!("`{directive}` has no option `{name}`");
                parser.report(Code::UnknownOption, key.full_span(), message, help_for_unknown(name, &known));
            } else if !seen.insert(name) {
                let message = format!("`{directive}` has the option `{name}` twice");
                parser.report(Code::InvalidSyntax, key.full_span(), message, "only the first counts; remove one");
            }
        }
    }

    /// `own`, followed by the classes that the options `keys` hold.
    pub fn classes(&self, own: &str, keys: &[&str]) -> String {
        let all = [own].into_iter().chain(keys.iter().filter_map(|key| self.text(key)));
        all.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }
}

fn help_for_unknown(name: &str, known: &[&str]) -> String {
    if let Some(near) = nearest(name, known.iter().copied()) {
        return format!("did you mean `{near}`?");
    }
    let cure = "remove the line, or put a blank line before it if it is content";
    if known.len() > MAX_LISTED_OPTIONS {
        return cure.to_owned();
    }
    format!("it takes `{}`; {cure}", known.join("`, `"))
}

fn is_key(key: &str) -> bool {
    !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_')
}
