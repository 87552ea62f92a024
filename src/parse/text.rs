//! Small pieces of text handling that both syntaxes need.

use std::ops::Range;

use linkify::{LinkFinder, LinkKind};

use crate::document::{Inline, Reference, ReferenceKind};
use crate::source::Excerpt;

/// Which bare addresses become links.
#[derive(Clone, Copy, PartialEq)]
pub enum BareUrls {
    /// Those of the web, as on GitHub.
    Web,
    /// Those of any scheme, and mail addresses, as in docutils.
    Any,
}

/// Appends `text`, making links of the bare URLs in it. It was written at `range` of `excerpt`.
pub fn push_linkified(content: &mut Vec<Inline>, text: String, excerpt: &Excerpt, range: Range<usize>, bare: BareUrls) {
    if !(text.contains("://") || text.contains("www.") || (bare == BareUrls::Any && text.contains('@'))) {
        return content.push(Inline::Text(text));
    }
    let (mut taken, mut searched) = (0, range.start);
    for link in LinkFinder::new().url_must_have_scheme(bare == BareUrls::Any).links(&text) {
        let url = link.as_str();
        let address = match (link.kind(), bare) {
            (LinkKind::Email, BareUrls::Any) => format!("mailto:{url}"),
            (LinkKind::Url, BareUrls::Any) => url.to_owned(),
            (LinkKind::Url, _) if url.starts_with("www.") => format!("http://{url}"),
            _ if ["http://", "https://", "ftp://"].iter().any(|scheme| url.starts_with(scheme)) => url.to_owned(),
            _ => continue,
        };
        let written = excerpt
            .get(searched..range.end)
            .and_then(|rest| rest.find(url))
            .map(|at| searched + at..searched + at + url.len());
        searched = written.as_ref().map_or(range.end, |written| written.end);
        content.push(Inline::text(&text[taken..link.start()]));
        let span = excerpt.span(written.unwrap_or(range.clone()));
        content.push(Inline::link(Reference::new(ReferenceKind::Address, address, span), vec![Inline::text(url)]));
        taken = link.end();
    }
    content.push(Inline::text(&text[taken..]));
}

/// A quote opens after a space or a bracket, and closes anywhere else.
pub fn curl_quotes(text: &str, starts_line: bool) -> String {
    let mut may_open = starts_line;
    let curled =
        text.chars().map(|c| match (c, std::mem::replace(&mut may_open, c.is_whitespace() || "([{".contains(c))) {
            ('"', true) => '“',
            ('"', false) => '”',
            ('\'', true) => '‘',
            ('\'', false) => '’',
            _ => c,
        });
    curled.collect()
}

/// Splits `Title <target>`; anything else is all target.
pub fn split_title(text: &str) -> (Option<&str>, &str) {
    let parts = text.strip_suffix('>').and_then(|open| open.rsplit_once('<'));
    match parts.filter(|(title, _)| !title.trim().is_empty() && !title.ends_with('\\')) {
        Some((title, target)) => (Some(title.trim()), target.trim()),
        None => (None, text),
    }
}

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// Splits `:name: value`, the form of a field and of a directive's option.
pub fn split_field(line: &str) -> Option<(&str, &str)> {
    let rest = line.strip_prefix(':').filter(|rest| !rest.starts_with([' ', ':']))?;
    for (at, _) in rest.match_indices(':') {
        match rest[at + 1..].chars().next() {
            None | Some(' ' | '\t') if !rest[..at].ends_with([' ', '\\']) => {
                return Some((&rest[..at], rest[at + 1..].trim_start()));
            }
            Some('`') => return None,
            _ => {}
        }
    }
    None
}
