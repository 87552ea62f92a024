//! Writes HTML in which text stays text, and URLs that are relative to the page.

use std::fmt;

use pulldown_cmark_escape::{FmtWriter, escape_html};

use crate::site::{EntryTarget, LinkTarget, PageId, Site};
use crate::source::path::{relative, to_url};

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
        let folder = self.page.map_or("", |page| self.site[page].name.folder());
        [self.prefix, &to_url(&relative(folder, path))].concat()
    }

    pub fn page(&self, page: PageId, anchor: &str) -> String {
        let file = if self.page == Some(page) && !anchor.is_empty() {
            String::new()
        } else {
            self.file(&self.site[page].name.html_path())
        };
        // Anything but `%` and spaces may stand in a fragment, and is easier to read there.
        if anchor.is_empty() { file } else { format!("{file}#{}", anchor.replace('%', "%25").replace(' ', "%20")) }
    }

    pub fn entry(&self, target: &EntryTarget) -> String {
        match target {
            EntryTarget::Page(page) | EntryTarget::LinkToPage(page) => self.page(*page, ""),
            EntryTarget::Url(url) => url.clone(),
            EntryTarget::Generated(page) => self.file(&format!("{}.html", page.name())),
        }
    }

    pub fn destination(&self, destination: &LinkTarget) -> Option<String> {
        Some(match destination {
            LinkTarget::Url(url) | LinkTarget::OtherProject { url, .. } => url.clone(),
            LinkTarget::Page { page, anchor, .. } => self.page(*page, anchor),
            LinkTarget::Generated(page) => self.entry(&EntryTarget::Generated(*page)),
            LinkTarget::File { path, suffix, .. } => self.file(path) + suffix,
            LinkTarget::NoLink => return None,
        })
    }
}
