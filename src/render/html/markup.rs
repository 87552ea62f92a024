//! Writes HTML in which text stays text, and URLs that are relative to the page.

use std::fmt;

use pulldown_cmark_escape::{FmtWriter, escape_html};

use crate::site::{EntryTarget, LinkTarget, PageId, Site};
use crate::source::path::{climbs_and_descent, to_url};

/// Appends formatted markup to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt(&mut $out, format_args!($($format)*));
    }};
}
pub(super) use put;

/// Safe between tags and in a quoted attribute.
pub fn escape(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| escape_html(FmtWriter(f), text))
}

pub fn push_text(out: &mut String, text: &str) {
    let _ = pulldown_cmark_escape::escape_html_body_text(out, text);
}

/// Writes `<a href="url"`, and leaves the tag open for more attributes.
pub fn push_link_start(out: &mut String, url: &str) {
    out.push_str("<a href=\"");
    let _ = escape_html(&mut *out, url);
    out.push('"');
}

/// Like [`push_text`], but a long name may wrap where its parts meet.
pub fn push_breakable_text(out: &mut String, text: &str) {
    const LONGEST_UNBROKEN: usize = 20;
    if text.len() <= LONGEST_UNBROKEN {
        return push_text(out, text);
    }
    for word in text.split_inclusive([' ', '\n']) {
        let mut written = 0;
        if word.len() > LONGEST_UNBROKEN {
            // A part such as the `t` of `size_t` is too short for a line of its own.
            for (at, pair) in word.as_bytes()[..word.len() - 2].windows(2).enumerate().skip(2) {
                let is_joint = b"_:/".contains(&pair[0]) && pair[1].is_ascii_alphanumeric();
                if is_joint || (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()) {
                    push_text(out, &word[written..=at]);
                    out.push_str("<wbr>");
                    written = at + 1;
                }
            }
        }
        push_text(out, &word[written..]);
    }
}

/// ` name="value"`, or nothing if the value is empty.
pub fn attribute(name: &str, value: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| if value.is_empty() { Ok(()) } else { write!(f, " {name}=\"{}\"", escape(value)) })
}

/// Makes URLs as one page sees them.
#[derive(Clone, Copy)]
pub struct Urls<'a> {
    pub site: &'a Site,
    /// `None` for a page that docsbuild generates, which lies at the top.
    pub page: Option<PageId>,
    /// Put before every URL of a page that cannot know where it is shown.
    pub prefix: &'a str,
}

impl Urls<'_> {
    pub fn file(&self, path: &str) -> String {
        self.file_with_suffix(path, "")
    }

    pub fn page(&self, page: PageId, anchor: &str) -> String {
        let is_on_this_page = self.page == Some(page) && !anchor.is_empty();
        let mut url =
            if is_on_this_page { String::new() } else { self.file_with_suffix(&self.site[page].name, ".html") };
        if !anchor.is_empty() {
            push_fragment(&mut url, anchor);
        }
        url
    }

    /// `suffix` is not encoded.
    fn file_with_suffix(&self, path: &str, suffix: &str) -> String {
        let folder = self.page.map_or("", |page| self.site[page].name.folder());
        let (climbs, descent) = climbs_and_descent(folder, path);
        let descent = to_url(descent);
        let mut url = String::with_capacity(self.prefix.len() + climbs * "../".len() + descent.len() + suffix.len());
        url.push_str(self.prefix);
        for _ in 0..climbs {
            url.push_str("../");
        }
        url.push_str(&descent);
        url.push_str(suffix);
        url
    }

    pub fn entry(&self, target: &EntryTarget) -> String {
        match target {
            EntryTarget::Page(page) | EntryTarget::LinkToPage(page) => self.page(*page, ""),
            EntryTarget::Url(url) => url.clone(),
            EntryTarget::Generated(page) => self.file_with_suffix(page.name(), ".html"),
        }
    }

    pub fn destination(&self, destination: &LinkTarget) -> Option<String> {
        Some(match destination {
            LinkTarget::Url(url) | LinkTarget::OtherProject { url, .. } => url.clone(),
            LinkTarget::Page { page, anchor, .. } => self.page(*page, anchor),
            LinkTarget::Generated(page) => self.entry(&EntryTarget::Generated(*page)),
            LinkTarget::File { path, suffix, .. } => self.file_with_suffix(path, suffix),
            LinkTarget::NoLink => return None,
        })
    }
}

/// Anything but `%` and spaces may stand in a fragment, and is easier to read there.
fn push_fragment(url: &mut String, anchor: &str) {
    url.reserve(anchor.len() + 1);
    url.push('#');
    if anchor.contains(['%', ' ']) {
        url.push_str(&anchor.replace('%', "%25").replace(' ', "%20"));
    } else {
        url.push_str(anchor);
    }
}
