//! The old names of pages that have moved.

use super::{Destination, Site};
use crate::diagnostic::{Code, Diagnostic};
use crate::document::is_url;
use crate::source::PageName;

/// Redirects may lead to redirects, as they do after a page has moved twice.
const MAX_STEPS: usize = 16;

impl Site {
    /// Those that lead somewhere. A page of the old name takes its place back.
    pub fn redirects(&self) -> impl Iterator<Item = (PageName, Destination)> {
        self.config.settings.redirects.keys().filter_map(|old| self.redirect(old))
    }

    pub fn redirect(&self, old: &str) -> Option<(PageName, Destination)> {
        let name = self.redirected_name(old);
        let is_free = self.page_named(&name).is_none() && !name.starts_with("../") && !name.is_empty();
        let mut new = self.next_name(&name).filter(|_| is_free)?;
        for _ in 0..MAX_STEPS {
            if is_url(new) {
                return new.starts_with("http").then(|| (name, Destination::Url(new.to_owned())));
            }
            let (target, anchor) = new.split_once('#').unwrap_or((new, ""));
            let target = self.redirected_name(target);
            if let Some(page) = self.page_named(&target) {
                return Some((name, Destination::Page { page, anchor: anchor.to_owned(), title: String::new() }));
            }
            new = self.next_name(&target)?;
        }
        None
    }

    pub(super) fn broken_redirects(&self) -> impl Iterator<Item = Diagnostic> {
        let is_broken = |(old, new): &(&String, &String)| {
            let target = self.redirected_name(new.split('#').next().unwrap_or(new));
            let is_for_other_editions = self.is_excluded_page(&target) || self.is_pending(&target);
            self.redirect(old).is_none()
                && self.page_named(&self.redirected_name(old)).is_none()
                && !is_for_other_editions
        };
        self.config.settings.redirects.iter().filter(is_broken).map(|(old, new)| {
            let span = self.config.span_of(&format!("\"{new}\""));
            let help = "name two pages from the docs folder, or a page and an http(s) URL";
            Diagnostic::new(
                Code::MissingPage,
                span,
                format!("the redirect from `{old}` to `{new}` leads to no page"),
                help,
            )
        })
    }

    fn next_name(&self, name: &str) -> Option<&str> {
        let redirects = &self.config.settings.redirects;
        let spelled_otherwise =
            || redirects.iter().find(|(old, _)| *self.redirected_name(old) == *name).map(|(_, new)| new);
        redirects.get(name).or_else(spelled_otherwise).map(String::as_str)
    }

    fn redirected_name(&self, written: &str) -> PageName {
        self.config.page_name(written.strip_suffix(".html").unwrap_or(written))
    }
}
