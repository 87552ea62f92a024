//! Makes links of the addresses that stand in plain text without any markup.

use std::ops::Range;

use linkify::{LinkFinder, LinkKind};

use super::text::find_next;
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
pub fn push_linkified(content: &mut Vec<Inline>, text: &str, excerpt: &Excerpt, range: Range<usize>, bare: BareUrls) {
    let may_hold_address =
        text.contains("://") || text.contains("www.") || (bare == BareUrls::Any && text.contains('@'));
    let shared = excerpt.share(range.start, text);
    if !may_hold_address {
        content.push(Inline::Text(shared));
        return;
    }
    let mut pushed_length = 0;
    // The text has lost its escapes, so each URL's position is found by searching the source for it.
    let mut unsearched = range.clone();
    for link in LinkFinder::new().url_must_have_scheme(bare == BareUrls::Any).links(text) {
        let url = link.as_str();
        let address = match (link.kind(), bare) {
            (LinkKind::Email, BareUrls::Any) => format!("mailto:{url}"),
            (LinkKind::Url, BareUrls::Any) => url.to_owned(),
            (LinkKind::Url, _) if url.starts_with("www.") => format!("http://{url}"),
            _ if ["http://", "https://", "ftp://"].iter().any(|scheme| url.starts_with(scheme)) => url.to_owned(),
            _ => continue,
        };
        let span = excerpt.span(find_next(excerpt, &mut unsearched, url).unwrap_or(range.clone()));
        content.push(Inline::Text(shared.substr(pushed_length..link.start())));
        let shown = Inline::Text(shared.substr(link.start()..link.end()));
        content.push(Inline::link(Reference::new(ReferenceKind::Address, address, span), vec![shown]));
        pushed_length = link.end();
    }
    content.push(Inline::Text(shared.substr(pushed_length..)));
}
