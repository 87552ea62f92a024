//! The old names of pages that have moved.

use std::collections::BTreeMap;

use super::{Destination, PageId, Site};
use crate::diagnostic::{Code, Diagnostic};
use crate::document::is_url;
use crate::source::PageName;

/// Where each old name leads in the end. Redirects lead to redirects after a page has moved twice.
pub type Redirects = BTreeMap<PageName, End>;

#[derive(Clone)]
pub enum End {
    Page {
        page: PageId,
        anchor: String,
    },
    Url(String),
    /// A page that only other editions have, or that a program has yet to make.
    Absent,
    Nothing,
    Cycle,
}

impl Site {
    /// Those that lead somewhere. A page of the old name takes its place back.
    pub fn redirects(&self) -> impl Iterator<Item = (PageName, Destination)> {
        self.followed_redirects().keys().filter_map(|old| self.redirect(old))
    }

    pub fn redirect(&self, old: &str) -> Option<(PageName, Destination)> {
        let (name, end) = self.followed_redirects().get_key_value(old)?;
        let destination = match end.clone() {
            End::Page { page, anchor } => Destination::Page { page, anchor, title: String::new() },
            End::Url(url) => Destination::Url(url),
            End::Absent | End::Nothing | End::Cycle => return None,
        };
        Some((name.clone(), destination))
    }

    pub(super) fn broken_redirects(&self) -> Vec<Diagnostic> {
        let mut broken = Vec::new();
        for (old, new) in &self.config.settings.redirects {
            let name = self.redirected_name(old);
            match self.followed_redirects().get(&name) {
                Some(End::Page { .. } | End::Url(_) | End::Absent) => {}
                Some(End::Cycle) => broken.push((old, new, "leads round in a circle")),
                None if self.page_named(&name).is_some() => {}
                Some(End::Nothing) | None => broken.push((old, new, "leads to no page")),
            }
        }
        let findings = broken.into_iter().map(|(old, new, fault)| {
            Diagnostic::new(
                Code::MissingPage,
                self.config.span_of(&["redirects", old]),
                format!("the redirect from `{old}` to `{new}` {fault}"),
                "name two pages from the docs folder, or a page and an http(s) URL",
            )
        });
        findings.collect()
    }

    fn followed_redirects(&self) -> &Redirects {
        self.redirects.get_or_init(|| self.follow_redirects())
    }

    /// Takes each step once, however many chains share it.
    fn follow_redirects(&self) -> Redirects {
        let mut steps: BTreeMap<PageName, &str> = BTreeMap::new();
        for (old, new) in &self.config.settings.redirects {
            let name = self.redirected_name(old);
            if self.page_named(&name).is_none() && !name.starts_with("../") && !name.is_empty() {
                steps.entry(name).or_insert(new);
            }
        }
        let mut ends = Redirects::new();
        for start in steps.keys() {
            let mut chain = Vec::new();
            let mut name = start;
            let end = loop {
                if let Some(end) = ends.get(name) {
                    break end.clone();
                }
                // It stays so only if the chain comes back here.
                ends.insert(name.clone(), End::Cycle);
                chain.push(name);
                let new = steps[name];
                if is_url(new) {
                    break if new.starts_with("http") { End::Url(new.to_owned()) } else { End::Nothing };
                }
                let (target, anchor) = new.split_once('#').unwrap_or((new, ""));
                let target = self.redirected_name(target);
                match steps.get_key_value(&target) {
                    Some((next, _)) => name = next,
                    None => break self.end_at(&target, anchor),
                }
            };
            ends.extend(chain.into_iter().map(|name| (name.clone(), end.clone())));
        }
        ends
    }

    fn end_at(&self, name: &str, anchor: &str) -> End {
        match self.page_named(name) {
            Some(page) => End::Page { page, anchor: anchor.to_owned() },
            None if self.is_excluded_page(name) || self.is_pending(name) => End::Absent,
            None => End::Nothing,
        }
    }

    fn redirected_name(&self, written: &str) -> PageName {
        self.config.page_name(written.strip_suffix(".html").unwrap_or(written))
    }
}
