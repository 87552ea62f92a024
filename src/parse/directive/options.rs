//! A directive's options. Every value is text, whichever syntax wrote it.

use std::str::FromStr;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, nearest};
use crate::parse::Parser;
use crate::parse::text::{indent, split_field, strip_around};
use crate::source::Excerpt;

/// More than these are not listed in a finding's help.
const MAX_LISTED_OPTIONS: usize = 12;

#[derive(Clone, Default)]
pub struct Options {
    /// Keys and their values.
    pairs: Vec<(Excerpt, Excerpt)>,
    /// The lines of YAML from the first that is not an option.
    unread: Option<Excerpt>,
}

impl Options {
    /// Reads the `:key: value` lines that `text` starts with, and returns the rest with them.
    pub fn from_fields(text: &Excerpt) -> (Self, Excerpt) {
        Self::read(text, |line| split_field(line.trim_start()))
    }

    /// MyST also takes values in quotes, and needs no space before a value.
    pub fn from_myst_fields(text: &Excerpt) -> (Self, Excerpt) {
        let (options, rest) = Self::read(text, split_myst_field);
        (options.unquoted(), rest)
    }

    pub fn from_yaml(text: &Excerpt) -> Self {
        let lines = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
        let (mut options, rest) = Self::read(&text.join(lines), split_key);
        if !rest.is_empty() {
            options.unread = Some(rest);
        }
        options.unquoted()
    }

    /// Reads options for as long as `split` finds a key and a value in a line, and returns the rest with them.
    fn read(text: &Excerpt, split: fn(&str) -> Option<(&str, &str)>) -> (Self, Excerpt) {
        let mut options = Self::default();
        let mut lines = text.lines().peekable();
        while let Some(line) = lines.next() {
            let Some((key, value)) = split(line) else {
                return (options, text.slice(text.range_of(line).start..text.len()));
            };
            let continues_value =
                |next: &&str| indent(next) > indent(line) && !next.trim().is_empty() && split(next).is_none();
            let mut value_lines = vec![value.trim()];
            while let Some(next) = lines.next_if(continues_value) {
                value_lines.push(next.trim());
            }
            options.pairs.push((text.part(key.trim()), text.join(value_lines).trimmed()));
        }
        (options, text.slice(text.len()..text.len()))
    }

    fn unquoted(mut self) -> Self {
        for (_, value) in &mut self.pairs {
            if let Some(inner) = without_yaml_quoting(value) {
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

    /// Whether the option is given, with or without a value. The value `false` turns it off.
    pub fn has(&self, key: &str) -> bool {
        self.iter().any(|(name, value)| name == key && !value.eq_ignore_ascii_case("false"))
    }

    /// `prefix` and the option's value, such as the class `color-primary`. It is empty if there is no value.
    pub(super) fn prefixed(&self, prefix: &str, key: &str) -> String {
        match self.text(key) {
            Some(value) => format!("{prefix}{value}"),
            None => String::new(),
        }
    }

    /// `None`, and a finding, if the value is not a number that `T` can hold.
    pub fn number<T: FromStr>(&self, key: &str, parser: &mut Parser) -> Option<T> {
        self.read_value(key, parser, "a whole number", |value| value.parse().ok())
    }

    /// `None`, and a finding, if the value is not one of `choices`.
    pub fn choice(&self, key: &str, parser: &mut Parser, choices: &[&'static str]) -> Option<&'static str> {
        // Most options are not given, and then the text below need not be made.
        self.get(key)?;
        let expected = format!("one of `{}`", choices.join("`, `"));
        self.read_value(key, parser, &expected, |value| {
            choices.iter().copied().find(|choice| value.eq_ignore_ascii_case(choice))
        })
    }

    /// `None`, and a finding, if `read` refuses the value. `expected` says what it takes, as in "a length".
    pub fn read_value<T>(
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

/// Splits `key:value`.
fn split_key(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let is_key = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
    if is_key { Some((key, value)) } else { None }
}

fn split_myst_field(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    if let Some(field) = split_field(line) {
        return Some(field);
    }
    let (key, value) = split_key(line.strip_prefix(':')?)?;
    // With a backquote after it, the key is the name of a role.
    if value.starts_with('`') { None } else { Some((key, value)) }
}

/// What stands between quotes, or after the mark that starts a value of several lines.
fn without_yaml_quoting(value: &str) -> Option<&str> {
    for quote in ["\"", "'"] {
        if let Some(inner) = strip_around(value, quote, quote)
            && !inner.contains(quote)
        {
            return Some(inner);
        }
    }
    ["|\n", ">\n", "|-\n", ">-\n"].into_iter().find_map(|mark| value.strip_prefix(mark))
}
