//! The old addresses of pages and anchors that have moved.

use std::collections::BTreeMap;
use std::fmt;

use super::{LinkTarget, PageId, Site};
use crate::config::Config;
use crate::diagnostic::{Code, Diagnostic, Level};
use crate::document::is_url;
use crate::source::PageName;

/// How often a page may have been renamed, and still keep the redirects of its anchors under each name.
const MAX_NAMES_BETWEEN: usize = 32;

/// A page, or a place in it. Neither need exist.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub page: PageName,
    /// Empty for the page itself.
    pub anchor: String,
}

impl Address {
    pub fn new(page: &PageName, anchor: &str) -> Self {
        Self { page: page.clone(), anchor: anchor.to_owned() }
    }

    /// Reads a key of `[redirects]`. A page's own name may have a `#`, as in `c#/setup`.
    pub fn from_key(written: &str, config: &Config) -> Self {
        let is_anchor = |text: &str| text.starts_with(|c: char| c.is_alphanumeric() || c == '_') && !text.contains('/');
        match written.rsplit_once('#') {
            Some((page, anchor)) if is_anchor(anchor) => Self::new(&page_name(page, config), anchor),
            _ => Self::new(&page_name(written, config), ""),
        }
    }
}

/// As `[redirects]` has it.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.anchor.is_empty() { write!(f, "{}", self.page) } else { write!(f, "{}#{}", self.page, self.anchor) }
    }
}

#[derive(Default)]
pub struct Redirects {
    /// The settings, without the addresses that exist again.
    steps: BTreeMap<Address, String>,
    /// Where each leads in the end. Redirects lead to redirects after something has moved twice.
    ends: BTreeMap<Address, End>,
}

#[derive(Clone)]
pub(super) enum End {
    /// The page may lack the anchor.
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

impl End {
    fn destination(&self) -> Option<LinkTarget> {
        match self.clone() {
            Self::Page { page, anchor } => Some(LinkTarget::Page { page, anchor, title: String::new() }),
            Self::Url(url) => Some(LinkTarget::Url(url)),
            Self::Absent | Self::Nothing | Self::Cycle => None,
        }
    }
}

impl Redirects {
    /// The page's own redirect first, then those of its anchors.
    fn of_page(&self, page: &PageName) -> impl Iterator<Item = &Address> {
        self.steps.range(Address::new(page, "")..).map(|(old, _)| old).take_while(move |old| old.page == *page)
    }
}

impl Site {
    /// The old names of pages that lead somewhere. A page of the old name takes its place back.
    pub fn redirects(&self) -> impl Iterator<Item = (PageName, LinkTarget)> {
        let mut names: Vec<&PageName> = self.redirected_addresses().map(|old| &old.page).collect();
        names.dedup();
        names.into_iter().filter_map(|old| self.redirect(old))
    }

    /// A page that has redirects only for its anchors leads where the first of them does.
    pub fn redirect(&self, old: &str) -> Option<(PageName, LinkTarget)> {
        if self.page_named(old).is_some() {
            return None;
        }
        let (redirects, name) = (self.followed_redirects(), PageName::new(old));
        let first = redirects.of_page(&name).next()?;
        if !first.anchor.is_empty() && self.is_absent(old) {
            return None;
        }
        let destination = redirects.ends[first].destination()?;
        Some((name.clone(), destination))
    }

    /// The anchors that lead away from a page, or from the old name of one.
    pub fn anchor_redirects(&self, page: &PageName) -> Vec<(&str, LinkTarget)> {
        let redirects = self.followed_redirects();
        let mut found: BTreeMap<&str, LinkTarget> = BTreeMap::new();
        // A reader is sent straight to the page's last name, and so past the redirects of those in between.
        let mut name = page.clone();
        for _ in 0..MAX_NAMES_BETWEEN {
            for old in redirects.of_page(&name).filter(|old| !old.anchor.is_empty()) {
                if let Some(destination) = redirects.ends[old].destination() {
                    found.entry(&old.anchor).or_insert(destination);
                }
            }
            match self.step_from(&Address::new(&name, ""), &redirects.steps) {
                Ok(next) if self.page_named(&next.page).is_none() => name = next.page,
                _ => break,
            }
        }
        found.into_iter().collect()
    }

    /// Where the redirects lead a reader who asks for `old`, if that exists.
    pub fn redirected(&self, old: &Address) -> Option<LinkTarget> {
        match self.end_of(old) {
            End::Page { page, anchor } if !self.has_anchor(page, &anchor) => None,
            end => end.destination(),
        }
    }

    pub(super) fn redirected_addresses(&self) -> impl Iterator<Item = &Address> {
        self.followed_redirects().steps.keys()
    }

    pub(super) fn has_redirect_for(&self, old: &Address) -> bool {
        self.followed_redirects().steps.contains_key(old)
    }

    pub(super) fn end_of(&self, address: &Address) -> End {
        let redirects = self.followed_redirects();
        match redirects.ends.get(address) {
            Some(end) => end.clone(),
            None => self.follow(address, &redirects.steps, &mut BTreeMap::new()),
        }
    }

    pub fn has_anchor(&self, page: PageId, anchor: &str) -> bool {
        // Browsers find these by themselves.
        anchor.is_empty()
            || anchor == "top"
            || anchor.contains(":~:")
            || self[page].outline.anchors.contains_key(anchor)
    }

    pub(super) fn broken_redirects(&self) -> Vec<Diagnostic> {
        let mut findings = Vec::new();
        for (old, new) in &self.config.settings.redirects {
            let address = Address::from_key(old, &self.config);
            let finding = |code: Code, fault: &str, help: &str| {
                let message = format!("the redirect from `{old}` to `{new}` {fault}");
                Diagnostic::new(code, self.config.span_of(&["redirects", old]), message, help)
            };
            let name_pages = "name two pages from the docs folder, or a page and an http(s) URL";
            if self.exists(&address) {
                continue;
            }
            match self.followed_redirects().ends.get(&address) {
                // Only the last of a chain is at fault.
                Some(End::Page { page, anchor })
                    if new.ends_with(&format!("#{anchor}"))
                        && !self.has_anchor(*page, anchor)
                        && !self[*page].document.is_incomplete =>
                {
                    let help = format!("name a heading or a label of {}, or the page alone", self.file_of(*page));
                    // The reader still gets to the right page.
                    findings.push(Diagnostic {
                        level: Level::Warning,
                        ..finding(Code::BrokenAnchor, "leads to no anchor", &help)
                    });
                }
                Some(End::Page { .. } | End::Url(_) | End::Absent) => {}
                Some(End::Cycle) => findings.push(finding(Code::MissingPage, "leads round in a circle", name_pages)),
                Some(End::Nothing) | None => findings.push(finding(Code::MissingPage, "leads to no page", name_pages)),
            }
        }
        findings
    }

    fn exists(&self, address: &Address) -> bool {
        self.page_named(&address.page).is_some_and(|page| self.has_anchor(page, &address.anchor))
    }

    fn is_absent(&self, name: &str) -> bool {
        self.is_excluded_page(name) || self.is_pending(name)
    }

    fn followed_redirects(&self) -> &Redirects {
        self.redirects.get_or_init(|| {
            let mut steps = BTreeMap::new();
            for (old, new) in &self.config.settings.redirects {
                let old = Address::from_key(old, &self.config);
                if !self.exists(&old) && !old.page.starts_with("../") && !old.page.is_empty() {
                    steps.entry(old).or_insert_with(|| new.clone());
                }
            }
            let mut ends = BTreeMap::new();
            for start in steps.keys() {
                self.follow(start, &steps, &mut ends);
            }
            Redirects { steps, ends }
        })
    }

    /// Adds each address on the way to `ends`, so that a step is taken once, however many chains share it.
    fn follow(&self, start: &Address, steps: &BTreeMap<Address, String>, ends: &mut BTreeMap<Address, End>) -> End {
        let mut chain = Vec::new();
        let mut address = start.clone();
        let end = loop {
            if let Some(end) = ends.get(&address) {
                break end.clone();
            }
            // It stays so only if the chain comes back here.
            ends.insert(address.clone(), End::Cycle);
            chain.push(address.clone());
            match self.step_from(&address, steps) {
                Ok(next) => address = next,
                Err(end) => break end,
            }
        };
        ends.extend(chain.into_iter().map(|address| (address, end.clone())));
        end
    }

    /// The next address, or else how the chain ends.
    fn step_from(&self, address: &Address, steps: &BTreeMap<Address, String>) -> Result<Address, End> {
        let (new, carried_anchor) = match (steps.get(address), steps.get(&Address::new(&address.page, ""))) {
            (Some(new), _) => (new, ""),
            (None, Some(new)) => (new, address.anchor.as_str()),
            (None, None) => {
                return Err(match self.page_named(&address.page) {
                    Some(page) => End::Page { page, anchor: address.anchor.clone() },
                    None if self.is_absent(&address.page) => End::Absent,
                    None => End::Nothing,
                });
            }
        };
        if is_url(new) {
            return Err(if new.starts_with("http") { End::Url(new.clone()) } else { End::Nothing });
        }
        let (page, anchor) = new.split_once('#').unwrap_or((new, ""));
        let page = if page.is_empty() { address.page.clone() } else { page_name(page, &self.config) };
        Ok(Address::new(&page, if carried_anchor.is_empty() { anchor } else { carried_anchor }))
    }
}

fn page_name(written: &str, config: &Config) -> PageName {
    config.page_name(written.strip_suffix(".html").unwrap_or(written))
}
