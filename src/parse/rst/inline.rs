//! Reads reST's inline markup. It does not nest, and opens and closes only at the edges of words.

use std::ops::Range;

use super::explicit::{address_reference, redirect};
use super::footnote;
use super::substitution::{substitute, trimming};
use crate::diagnostic::Code;
use crate::document::{
    Inline, Reference, ReferenceKind, Style, Target, TargetKind, normalize_name, without_spare_capacity,
};
use crate::parse::bare_urls::{BareUrls, push_linkified};
use crate::parse::text::{at_most, split_before};
use crate::parse::{Parser, role};
use crate::source::Excerpt;

/// The longest name of a role, a link or a footnote. Looking no further keeps the time for a line linear.
const MAX_NAME_LENGTH: usize = 80;
/// A mark between the two characters of such a pair, as in `"*"`, opens nothing.
const QUOTE_PAIRS: [&str; 11] = ["''", "\"\"", "()", "[]", "{}", "<>", "“”", "‘’", "„“", "«»", "（）"];

pub(in crate::parse) fn read(parser: &mut Parser, text: &Excerpt) -> Vec<Inline> {
    let mut scanner = Scanner { parser, text, content: Vec::new(), plain_start: 0, unclosed: Vec::new() };
    let mut offset = 0;
    while let Some(distance) = text[offset..].find(['\\', '*', '`', '_', '|', '[', ':']) {
        offset += distance;
        if text[offset..].starts_with('\\') {
            let backslash_and_escaped = text[offset..].chars().take(2);
            offset += backslash_and_escaped.map(char::len_utf8).sum::<usize>();
        } else if let Some(markup) = scanner.markup_at(offset) {
            offset = markup.range.end;
            scanner.push(markup);
        } else {
            offset += 1;
        }
    }
    scanner.push_plain_text(text.len());
    without_spare_capacity(scanner.content)
}

/// Drops each backslash, and an escaped space with it.
pub fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(c) = characters.next() {
        if c != '\\' {
            plain.push(c);
        } else if let Some(escaped) = characters.next()
            && !escaped.is_whitespace()
        {
            plain.push(escaped);
        }
    }
    plain
}

struct Scanner<'s, 'p> {
    parser: &'s mut Parser<'p>,
    text: &'s Excerpt,
    content: Vec<Inline>,
    /// Where the text that is not yet in `content` starts.
    plain_start: usize,
    /// The marks that nothing in the rest of the text closes. With this the text is searched only once for each.
    unclosed: Vec<&'static str>,
}

/// A piece of markup that has been read, and where it stands in the text.
struct Markup {
    range: Range<usize>,
    content: Vec<Inline>,
}

/// Text between a pair of marks.
struct Enclosed<'s> {
    inside: &'s str,
    /// The underscores or the `:role:` after the closing mark, if there are any.
    suffix: &'s str,
    /// The offset after the suffix.
    end: usize,
}

impl<'s> Scanner<'s, '_> {
    /// Reads the markup that the character at `offset` belongs to, if there is any.
    fn markup_at(&mut self, offset: usize) -> Option<Markup> {
        let rest = &self.text[offset..];
        match rest.as_bytes()[0] {
            b'*' if rest.starts_with("**") => self.styled(offset, "**", Style::Strong),
            b'*' => self.styled(offset, "*", Style::Emphasis),
            b'`' if rest.starts_with("``") => self.literal(offset),
            b'`' => self.backquoted(offset),
            b':' => self.role_with_name_first(offset),
            b'_' if rest.starts_with("_`") => self.inline_target(offset),
            b'_' => self.simple_reference(offset),
            b'|' => self.substitution(offset),
            _ => self.footnote_reference(offset),
        }
    }

    fn push(&mut self, markup: Markup) {
        self.push_plain_text(markup.range.start);
        self.content.extend(markup.content);
        self.plain_start = markup.range.end;
    }

    fn push_plain_text(&mut self, end: usize) {
        let range = self.plain_start..end;
        if range.is_empty() {
            return;
        }
        let written = &self.text[range.clone()];
        let text = if written.contains('\\') { &unescape(written) } else { written };
        push_linkified(&mut self.content, text, self.text, range, BareUrls::Any);
    }

    /// Reads markup that starts with `mark` at `start`.
    fn enclosed(&mut self, start: usize, mark: &'static str) -> Option<Enclosed<'s>> {
        let before = self.text[..start].chars().next_back();
        let after = self.text[start + mark.len()..].chars().next()?;
        if QUOTE_PAIRS.iter().any(|pair| pair.chars().next() == before && pair.ends_with(after)) {
            return None;
        }
        self.enclosed_after_prefix(start, 0, mark)
    }

    /// Reads markup that starts at `start` with a prefix such as `:role:`, and goes on with `mark`.
    fn enclosed_after_prefix(
        &mut self,
        start: usize,
        prefix_length: usize,
        mark: &'static str,
    ) -> Option<Enclosed<'s>> {
        let text: &'s str = self.text;
        let inside_start = start + prefix_length + mark.len();
        let first = text[inside_start..].chars().next()?;
        if first.is_whitespace() || !may_start_after(&text[..start]) || self.unclosed.contains(&mark) {
            return None;
        }
        for close in inside_start + first.len_utf8()..text.len() {
            if text.as_bytes()[close..].starts_with(mark.as_bytes())
                && can_close_after(&text[..close], mark)
                && let Some(suffix) = suffix_of_closing(&text[close + mark.len()..], mark)
            {
                return Some(Enclosed {
                    inside: &text[inside_start..close],
                    suffix,
                    end: close + mark.len() + suffix.len(),
                });
            }
        }
        self.unclosed.push(mark);
        self.report_unclosed(start..inside_start, mark);
        None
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

    fn styled(&mut self, start: usize, mark: &'static str, style: Style) -> Option<Markup> {
        let Enclosed { inside, end, .. } = self.enclosed(start, mark)?;
        Some(Markup { range: start..end, content: vec![Inline::styled(style, vec![Inline::text(unescape(inside))])] })
    }

    fn literal(&mut self, start: usize) -> Option<Markup> {
        let Enclosed { inside, end, .. } = self.enclosed(start, "``")?;
        let code = self.text.share(start + "``".len(), &inside.replace('\n', " "));
        Some(Markup { range: start..end, content: vec![Inline::Code(code)] })
    }

    /// ``:name:`text` ``
    fn role_with_name_first(&mut self, start: usize) -> Option<Markup> {
        let text: &'s Excerpt = self.text;
        let name = role_name(&text[start..])?;
        let Enclosed { inside, end, .. } = self.enclosed_after_prefix(start, name.len() + "::".len(), "`")?;
        Some(Markup { range: start..end, content: role::run(self.parser, name, inside, text.span(start..end)) })
    }

    /// Text in backquotes is a link if underscores follow it, and else a role.
    fn backquoted(&mut self, start: usize) -> Option<Markup> {
        let Enclosed { inside, suffix, end } = self.enclosed(start, "`")?;
        let range = start..end;
        if suffix.starts_with('_') {
            return Some(Markup { content: self.link(inside, suffix, range.clone()), range });
        }
        let name = match suffix.trim_matches(':') {
            "" => self.parser.state.default_role.as_deref().unwrap_or("title-reference").to_owned(),
            name => name.to_owned(),
        };
        Some(Markup { content: role::run(self.parser, &name, inside, self.text.span(range.clone())), range })
    }

    /// `` `name`_ `` or `` `title <address>`_ ``.
    fn link(&mut self, inside: &str, underscores: &str, range: Range<usize>) -> Vec<Inline> {
        let Some((title, address)) = split_embedded_address(inside) else {
            let name = unescape(inside);
            return vec![self.named_link(&name, underscores, vec![Inline::text(&name)], range)];
        };
        let span = self.text.span(range);
        let title = unescape(if title.is_empty() { address } else { title.trim_end() });
        let reference = address_reference(self.parser, address, span.clone());
        let mut content = Vec::new();
        // With one underscore, the title also becomes a name for the address.
        if underscores == "_" && normalize_name(&reference.name) != normalize_name(&title) {
            content.push(Inline::target(redirect(self.parser, &title, address, span)));
        }
        content.push(Inline::link(reference, vec![Inline::text(title)]));
        content
    }

    fn named_link(&mut self, name: &str, underscores: &str, content: Vec<Inline>, range: Range<usize>) -> Inline {
        let name =
            if underscores == "__" { self.parser.rst.anonymous_links.next_use("anonymous") } else { name.to_owned() };
        Inline::link(Reference::new(ReferenceKind::LocalName, name, self.text.span(range)), content)
    }

    /// ``_`name` ``
    fn inline_target(&mut self, start: usize) -> Option<Markup> {
        let Enclosed { inside, end, .. } = self.enclosed_after_prefix(start, "_".len(), "`")?;
        let name = unescape(inside);
        let anchor = self.parser.ids.for_name(&name);
        let target = Target::new(TargetKind::Local, normalize_name(&name), anchor, self.text.span(start..end));
        Some(Markup { range: start..end, content: vec![Inline::target(target), Inline::text(name)] })
    }

    /// `name_`, which is recognised at its underscore.
    fn simple_reference(&mut self, name_end: usize) -> Option<Markup> {
        let text: &'s str = self.text;
        let underscores = ["__", "_"].into_iter().find(|suffix| ends_markup(&text[name_end..], suffix))?;
        let earliest_start = text.ceil_char_boundary(name_end.saturating_sub(MAX_NAME_LENGTH)).max(self.plain_start);
        let before = &text[earliest_start..name_end];
        let name = name_at_end(before);
        let range = name_end - name.len()..name_end + underscores.len();
        let last_word = before.rsplit(char::is_whitespace).next().unwrap_or_default();
        let is_in_url = text[..range.start].ends_with('/') && last_word.contains("://");
        if !name.ends_with(char::is_alphanumeric) || !may_start_after(&text[..range.start]) || is_in_url {
            return None;
        }
        let link = self.named_link(name, underscores, vec![Inline::text(name)], range.clone());
        Some(Markup { range, content: vec![link] })
    }

    /// `|name|`, which is also a link if underscores follow it.
    fn substitution(&mut self, start: usize) -> Option<Markup> {
        if self.text[start..].starts_with("||") {
            return None;
        }
        let Enclosed { inside: name, suffix: underscores, end } = self.enclosed(start, "|")?;
        let mut range = start..end;
        let mut content = substitute(self.parser, name, self.text.span(range.clone()));
        if !underscores.is_empty() {
            content = vec![self.named_link(name, underscores, content, range.clone())];
        }
        let trimming = trimming(self.parser, name);
        if trimming.before {
            range.start = self.text[..start].trim_end().len().max(self.plain_start);
        }
        if trimming.after {
            range.end = self.text.len() - self.text[end..].trim_start().len();
        }
        Some(Markup { range, content })
    }

    /// `[label]_`
    fn footnote_reference(&mut self, start: usize) -> Option<Markup> {
        let text: &'s Excerpt = self.text;
        let (written, _) = at_most(&text[start..], MAX_NAME_LENGTH).strip_prefix('[')?.split_once("]_")?;
        let end = start + written.len() + "[]_".len();
        if !footnote::is_label(written) || !may_start_after(&text[..start]) || !may_end_before(&text[end..]) {
            return None;
        }
        let label = self.parser.rst.footnotes.label_of_use(written);
        self.parser.ids.reserve_unnamed();
        let reference = Reference::new(ReferenceKind::Footnote, label, text.span(start..end));
        Some(Markup { range: start..end, content: vec![Inline::link(reference, Vec::new())] })
    }
}

/// Whether a `mark` that follows `before` can be a closing one. Backslashes mean nothing in a literal.
fn can_close_after(before: &str, mark: &str) -> bool {
    let backslashes = before.len() - before.trim_end_matches('\\').len();
    let is_escaped = mark != "``" && backslashes % 2 == 1;
    !is_escaped && !before.ends_with(char::is_whitespace)
}

/// The start of `after` that still belongs to the markup that `mark` closes. `None` if the markup cannot end here.
fn suffix_of_closing<'t>(after: &'t str, mark: &str) -> Option<&'t str> {
    if mark == "`"
        && let Some(role) = role_suffix(after)
        && ends_markup(after, role)
    {
        return Some(role);
    }
    let suffixes: &[&str] = if matches!(mark, "`" | "|") { &["__", "_", ""] } else { &[""] };
    suffixes.iter().copied().find(|suffix| ends_markup(after, suffix))
}

/// Whether `text` starts with `suffix`, and markup may end after that.
fn ends_markup(text: &str, suffix: &str) -> bool {
    text.strip_prefix(suffix).is_some_and(may_end_before)
}

/// Splits `title <address>`, whose title may be empty.
fn split_embedded_address(text: &str) -> Option<(&str, &str)> {
    let (title, address) = text.strip_suffix('>')?.rsplit_once('<')?;
    if title.is_empty() || title.ends_with(char::is_whitespace) { Some((title, address)) } else { None }
}

/// The longest name that `text` ends with. Only single marks join the parts of a name, so `__init__` is none.
fn name_at_end(text: &str) -> &str {
    let mut name = &text[text.trim_end_matches(is_name_character).len()..];
    if let Some(two_marks) = name.as_bytes().windows(2).rposition(|pair| pair.iter().all(u8::is_ascii_punctuation)) {
        name = &name[two_marks + 2..];
    }
    name.trim_start_matches(|c: char| !c.is_alphanumeric())
}

fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || "-_.+:".contains(c)
}

/// The name in the ``:name:` `` that `text` starts with.
fn role_name(text: &str) -> Option<&str> {
    let (name, _) = at_most(text, MAX_NAME_LENGTH).strip_prefix(':')?.split_once(":`")?;
    let is_name = name.starts_with(char::is_alphanumeric) && name.chars().all(is_name_character);
    let is_before_literal = text[name.len() + "::".len()..].starts_with("``");
    if is_name && !is_before_literal { Some(name) } else { None }
}

/// The `:name:` that `text` starts with.
fn role_suffix(text: &str) -> Option<&str> {
    let (word, _) = split_before(at_most(text, MAX_NAME_LENGTH), |c| !is_name_character(c));
    let suffix = &word[..=word.rfind(':')?];
    if suffix.starts_with(':') && suffix.len() > "::".len() { Some(suffix) } else { None }
}

/// Whether markup may start right after the text `before`.
fn may_start_after(before: &str) -> bool {
    let Some(last) = before.chars().next_back() else { return true };
    last.is_whitespace() || "-:/'\"<([{".contains(last) || is_non_ascii_punctuation(last)
}

/// Whether markup may end right before the text `after`.
fn may_end_before(after: &str) -> bool {
    let Some(first) = after.chars().next() else { return true };
    first.is_whitespace() || "-.,:;!?\\/'\")]}>".contains(first) || is_non_ascii_punctuation(first)
}

fn is_non_ascii_punctuation(c: char) -> bool {
    !c.is_ascii() && !c.is_alphanumeric()
}
