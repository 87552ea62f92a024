//! Inline markup. It does not nest, and opens and closes only at the edges of words.

use std::ops::Range;

use super::explicit::{address_reference, is_footnote_label, redirect};
use super::substitution::{substitute, trims};
use crate::diagnostic::Code;
use crate::document::{Inline, Reference, ReferenceKind, Style, Target, TargetKind, normalize_name};
use crate::parse::text::{BareUrls, push_linkified};
use crate::parse::{Parser, role};
use crate::source::Excerpt;

/// Of a role or a footnote's label; keeps text that only looks like one linear.
const MAX_NAME_LENGTH: usize = 80;

pub(in crate::parse) fn read(parser: &mut Parser, text: &Excerpt) -> Vec<Inline> {
    let mut scanner = Scanner { parser, text, content: Vec::new(), plain_start: 0, unclosed: Vec::new() };
    let mut at = 0;
    while let Some(found) = text[at..].find(['\\', '*', '`', '_', '|', '[', ':']) {
        at += found;
        at = match text[at..].strip_prefix('\\') {
            Some(escaped) => at + 1 + escaped.chars().next().map_or(0, char::len_utf8),
            None => scanner.markup(at).unwrap_or(at + 1),
        };
    }
    scanner.push(text.len()..text.len(), []);
    scanner.content
}

/// Drops each backslash, and an escaped space with it.
pub fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(c) = characters.next() {
        plain.extend(if c == '\\' { characters.next().filter(|escaped| !escaped.is_whitespace()) } else { Some(c) });
    }
    plain
}

struct Scanner<'s, 'p> {
    parser: &'s mut Parser<'p>,
    text: &'s Excerpt,
    content: Vec<Inline>,
    /// Where the text that is not yet in `content` starts.
    plain_start: usize,
    /// Openers that nothing in the rest of the text closes, so that it is searched only once.
    unclosed: Vec<&'static str>,
}

impl<'s> Scanner<'s, '_> {
    /// Takes the markup at `at`, if there is any, and returns its end.
    fn markup(&mut self, at: usize) -> Option<usize> {
        let rest = &self.text[at..];
        match rest.as_bytes()[0] {
            b'*' if rest.starts_with("**") => self.styled(at, "**", Style::Strong),
            b'*' => self.styled(at, "*", Style::Emphasis),
            b'`' if rest.starts_with("``") => {
                let (code, _, end) = self.enclosed(at, at, "``")?;
                self.push(at..end, [Inline::Code(code.replace('\n', " "))])
            }
            b'`' => self.interpreted(at, None),
            b':' => self.interpreted(at, Some(role_name(rest)?)),
            b'_' if rest.starts_with("_`") => self.inline_target(at),
            b'_' => self.simple_reference(at),
            b'|' => self.substitution(at),
            _ => self.footnote_reference(at),
        }
    }

    fn push(&mut self, range: Range<usize>, inlines: impl IntoIterator<Item = Inline>) -> Option<usize> {
        let plain = self.plain_start..range.start;
        if !plain.is_empty() {
            push_linkified(&mut self.content, unescape(&self.text[plain.clone()]), self.text, plain, BareUrls::Any);
        }
        self.content.extend(inlines);
        self.plain_start = range.end;
        Some(range.end)
    }

    /// For markup that starts at `start` and has `mark` at `open`: what the marks enclose, the
    /// underscores or the role after them, and the end of it all.
    fn enclosed(&mut self, start: usize, open: usize, mark: &'static str) -> Option<(&'s str, &'s str, usize)> {
        let text: &'s str = self.text;
        let inside = open + mark.len();
        let first = text[inside..].chars().next().filter(|first| !first.is_whitespace())?;
        let before = text[..start].chars().next_back();
        let is_quoted = ["''", "\"\"", "()", "[]", "{}", "<>", "“”", "‘’", "„“", "«»", "（）"]
            .iter()
            .any(|pair| pair.chars().next() == before && pair.ends_with(first));
        if !may_precede(before) || (is_quoted && start == open) || self.unclosed.contains(&mark) {
            return None;
        }
        let mut candidates = (inside + first.len_utf8()..text.len())
            .filter(|&close| text.as_bytes()[close..].starts_with(mark.as_bytes()));
        let closing = candidates.find_map(|close| {
            let backslashes = text[..close].bytes().rev().take_while(|&byte| byte == b'\\').count();
            let is_escaped = mark != "``" && backslashes % 2 == 1;
            if is_escaped || text[..close].ends_with(char::is_whitespace) {
                return None;
            }
            let after = &text[close + mark.len()..];
            let role = role_suffix(after).filter(|_| mark == "`");
            let underscores = ["__", "_"].into_iter().filter(|_| mark == "`" || mark == "|");
            let suffix = role
                .into_iter()
                .chain(underscores)
                .chain([""])
                .find(|suffix| after.strip_prefix(suffix).is_some_and(may_follow))?;
            Some((&text[inside..close], suffix, close + mark.len() + suffix.len()))
        });
        if closing.is_none() {
            self.unclosed.push(mark);
            self.report_unclosed(start..inside, mark);
        }
        closing
    }

    fn report_unclosed(&mut self, opening: Range<usize>, mark: &str) {
        let markup = match mark {
            "*" => "emphasis",
            "**" => "strong text",
            "``" => "literal",
            "|" => "substitution",
            _ => "role or link",
        };
        let help = "close it after a word and before a space or punctuation, or put `\\` before the mark";
        let message = format!("this {markup} is never closed, so its mark is shown");
        self.parser.report(Code::InvalidSyntax, self.text.span(opening), message, help);
    }

    fn styled(&mut self, at: usize, mark: &'static str, style: Style) -> Option<usize> {
        let (words, _, end) = self.enclosed(at, at, mark)?;
        self.push(at..end, [Inline::Styled(style, vec![Inline::Text(unescape(words))])])
    }

    /// Backquoted text: a role, or with underscores a link.
    fn interpreted(&mut self, at: usize, role: Option<&str>) -> Option<usize> {
        let (words, suffix, end) = self.enclosed(at, at + role.map_or(0, |name| name.len() + 2), "`")?;
        let span = self.text.span(at..end);
        if !suffix.starts_with('_') || role.is_some() {
            let name = role.or(Some(suffix.trim_matches(':')).filter(|name| !name.is_empty())).map(String::from);
            let name =
                name.or_else(|| self.parser.state.default_role.clone()).unwrap_or_else(|| "title-reference".into());
            let inlines = role::run(self.parser, &name, words, span);
            return self.push(at..end, inlines);
        }
        let embedded = words
            .strip_suffix('>')
            .and_then(|open| open.rsplit_once('<'))
            .filter(|(title, _)| title.is_empty() || title.ends_with(char::is_whitespace));
        let Some((title, address)) = embedded else {
            let link = self.named_link(&unescape(words), suffix, vec![Inline::Text(unescape(words))], at..end);
            return self.push(at..end, [link]);
        };
        let title = unescape(if title.is_empty() { address } else { title.trim_end() });
        let reference = address_reference(self.parser, address, span.clone());
        // With one underscore, the title also becomes a name for the address.
        let target = (suffix == "_" && normalize_name(&reference.name) != normalize_name(&title))
            .then(|| Inline::Target(Box::new(redirect(self.parser, &title, address, span))));
        self.push(at..end, target.into_iter().chain([Inline::link(reference, vec![Inline::Text(title)])]))
    }

    fn named_link(&mut self, name: &str, underscores: &str, content: Vec<Inline>, range: Range<usize>) -> Inline {
        let name = if underscores == "__" { self.parser.rst.anonymous.next_use("anonymous") } else { name.to_owned() };
        Inline::link(Reference::new(ReferenceKind::LocalName, name, self.text.span(range)), content)
    }

    fn inline_target(&mut self, at: usize) -> Option<usize> {
        let (words, _, end) = self.enclosed(at, at + 1, "`")?;
        let words = unescape(words);
        let target = Target::new(
            TargetKind::Local,
            normalize_name(&words),
            self.parser.ids.for_name(&words),
            self.text.span(at..end),
        );
        self.push(at..end, [Inline::Target(Box::new(target)), Inline::Text(words)])
    }

    /// `name_`, found from its end.
    fn simple_reference(&mut self, at: usize) -> Option<usize> {
        let text: &'s str = self.text;
        let underscores =
            ["__", "_"].into_iter().find(|suffix| text[at..].strip_prefix(suffix).is_some_and(may_follow))?;
        let before = &text[text.ceil_char_boundary(at.saturating_sub(MAX_NAME_LENGTH)).max(self.plain_start)..at];
        let word = &before[before.trim_end_matches(is_name_character).len()..];
        // Only single marks join the parts of a name, so `__init__` is none.
        let doubled = word.as_bytes().windows(2).rposition(|pair| pair.iter().all(u8::is_ascii_punctuation));
        let name = word[doubled.map_or(0, |at| at + 2)..].trim_start_matches(|c: char| !c.is_alphanumeric());
        let (start, end) = (at - name.len(), at + underscores.len());
        let is_in_url = text[..start].ends_with('/')
            && before.rsplit(char::is_whitespace).next().is_some_and(|word| word.contains("://"));
        if !name.ends_with(char::is_alphanumeric) || !may_precede(text[..start].chars().next_back()) || is_in_url {
            return None;
        }
        let link = self.named_link(name, underscores, vec![Inline::text(name)], start..end);
        self.push(start..end, [link])
    }

    fn substitution(&mut self, at: usize) -> Option<usize> {
        if self.text[at..].starts_with("||") {
            return None;
        }
        let (name, underscores, end) = self.enclosed(at, at, "|")?;
        let mut content = substitute(self.parser, name, self.text.span(at..end));
        if !underscores.is_empty() {
            content = vec![self.named_link(name, underscores, content, at..end)];
        }
        let (trims_before, trims_after) = trims(self.parser, name);
        let start = if trims_before { self.text[..at].trim_end().len().max(self.plain_start) } else { at };
        let end = if trims_after { self.text.len() - self.text[end..].trim_start().len() } else { end };
        self.push(start..end, content)
    }

    fn footnote_reference(&mut self, at: usize) -> Option<usize> {
        let text: &'s str = self.text;
        let (written, _) = text[at + 1..text.floor_char_boundary(at + MAX_NAME_LENGTH)].split_once("]_")?;
        let end = at + written.len() + 3;
        if !is_footnote_label(written) || !may_precede(text[..at].chars().next_back()) || !may_follow(&text[end..]) {
            return None;
        }
        let label = match written {
            "#" => self.parser.rst.auto_footnotes.next_use("#"),
            "*" => self.parser.rst.symbol_footnotes.next_use("*"),
            _ => normalize_name(written.trim_start_matches('#')),
        };
        self.parser.ids.reserve("");
        self.push(
            at..end,
            [Inline::link(Reference::new(ReferenceKind::Footnote, label, self.text.span(at..end)), Vec::new())],
        )
    }
}

fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || "-_.+:".contains(c)
}

/// The name in the ``:name:` `` that `text` starts with.
fn role_name(text: &str) -> Option<&str> {
    let (name, _) = text[1..text.floor_char_boundary(MAX_NAME_LENGTH)].split_once(":`")?;
    (name.starts_with(char::is_alphanumeric)
        && name.chars().all(is_name_character)
        && !text[name.len() + 2..].starts_with("``"))
    .then_some(name)
}

/// The `:name:` that `text` starts with.
fn role_suffix(text: &str) -> Option<&str> {
    let start = &text[..text.floor_char_boundary(MAX_NAME_LENGTH)];
    let word = &start[..start.len() - start.trim_start_matches(is_name_character).len()];
    Some(&word[..=word.rfind(':')?]).filter(|suffix| suffix.len() > 2 && suffix.starts_with(':'))
}

fn may_precede(before: Option<char>) -> bool {
    before.is_none_or(|c| c.is_whitespace() || "-:/'\"<([{".contains(c) || is_foreign_punctuation(c))
}

fn may_follow(after: &str) -> bool {
    after
        .chars()
        .next()
        .is_none_or(|c| c.is_whitespace() || "-.,:;!?\\/'\")]}>".contains(c) || is_foreign_punctuation(c))
}

fn is_foreign_punctuation(c: char) -> bool {
    !c.is_ascii() && !c.is_alphanumeric()
}
