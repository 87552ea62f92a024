//! The old addresses of pages and anchors that have moved, and where each leads now.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::pages::Pages;
use super::pending::PendingContent;
use super::{LinkTarget, PageId};
use crate::config::Config;
use crate::document::is_url;
use crate::source::PageName;

/// How often a page may have been renamed, and still keep the redirects of its anchors under each name.
const MAX_RENAMES: usize = 32;

/// A page, or a place in it. Neither need exist.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub page: PageName,
    /// It is empty for the page itself.
    pub anchor: String,
}

impl Address {
    pub fn new(page: &PageName, anchor: &str) -> Self {
        Self { page: page.clone(), anchor: anchor.to_owned() }
    }

    pub fn of_page(page: &PageName) -> Self {
        Self::new(page, "")
    }

    /// `path` is from the docs folder, and may end in a page's suffix or in `.html`.
    pub fn at_path(path: &str, anchor: &str, config: &Config) -> Self {
        Self::new(&config.page_name(path.strip_suffix(".html").unwrap_or(path)), anchor)
    }

    /// Reads a key of `[redirects]`. A page's own name may have a `#`, as in `c#/setup`.
    pub fn from_key(written: &str, config: &Config) -> Self {
        let is_anchor = |text: &str| text.starts_with(|c: char| c.is_alphanumeric() || c == '_') && !text.contains('/');
        match written.rsplit_once('#') {
            Some((page, anchor)) if is_anchor(anchor) => Self::at_path(page, anchor, config),
            _ => Self::at_path(written, "", config),
        }
    }
}

/// Writes it as `[redirects]` has it.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.anchor.is_empty() { write!(f, "{}", self.page) } else { write!(f, "{}#{}", self.page, self.anchor) }
    }
}

/// Where a chain of redirects ends. One redirect leads to another after something has moved twice.
#[derive(Clone)]
pub enum ChainEnd {
    /// The page may lack the anchor.
    Page {
        page: PageId,
        anchor: String,
    },
    Url(String),
    /// A page that only other editions have, or that a program has yet to make.
    Unavailable,
    Nothing,
    Cycle,
}

impl ChainEnd {
    fn into_link_target(self) -> Option<LinkTarget> {
        match self {
            Self::Page { page, anchor } => Some(LinkTarget::Page { page, anchor, title: String::new() }),
            Self::Url(url) => Some(LinkTarget::Url(url)),
            Self::Unavailable | Self::Nothing | Self::Cycle => None,
        }
    }
}

pub struct Redirects {
    config: Arc<Config>,
    pages: Arc<Pages>,
    pending: Arc<PendingContent>,
    /// The table `[redirects]`, without the old addresses that exist again.
    rules: BTreeMap<Address, String>,
    /// The end of the chain from each old address, and from each address on the way.
    ends: BTreeMap<Address, ChainEnd>,
}

impl Redirects {
    pub fn new(config: &Arc<Config>, pages: &Arc<Pages>, pending: &Arc<PendingContent>) -> Self {
        let mut redirects = Self {
            config: config.clone(),
            pages: pages.clone(),
            pending: pending.clone(),
            rules: BTreeMap::new(),
            ends: BTreeMap::new(),
        };
        for (old, new) in &config.settings.redirects {
            let old = Address::from_key(old, config);
            let is_in_site = !old.page.is_empty() && !old.page.starts_with("../");
            if is_in_site && !redirects.exists(&old) {
                redirects.rules.entry(old).or_insert_with(|| new.clone());
            }
        }
        let mut ends = BTreeMap::new();
        for old in redirects.rules.keys() {
            redirects.follow_chain(old, &mut ends);
        }
        Self { ends, ..redirects }
    }

    pub fn old_addresses(&self) -> impl Iterator<Item = &Address> {
        self.rules.keys()
    }

    pub fn has_rule_for(&self, old: &Address) -> bool {
        self.rules.contains_key(old)
    }

    /// Whether the site has this page and anchor, which then need no redirect.
    pub fn exists(&self, address: &Address) -> bool {
        self.pages.named(&address.page).is_some_and(|page| self.pages.has_anchor(page, &address.anchor))
    }

    /// The old names of pages that lead somewhere.
    pub fn of_all_pages(&self) -> impl Iterator<Item = (PageName, LinkTarget)> {
        let mut names: Vec<&PageName> = self.old_addresses().map(|old| &old.page).collect();
        names.dedup();
        names.into_iter().filter_map(|old| self.of_page(old))
    }

    /// A page that has redirects only for its anchors leads where the first of them does.
    pub fn of_page(&self, old: &str) -> Option<(PageName, LinkTarget)> {
        if self.pages.named(old).is_some() {
            return None;
        }
        let name = PageName::new(old);
        let first = self.old_addresses_in(&name).next()?;
        if !first.anchor.is_empty() && self.is_unavailable(old) {
            return None;
        }
        let target = self.end_of(first).into_link_target()?;
        Some((name, target))
    }

    /// The anchors that lead away from a page, or from the old name of one.
    pub fn of_anchors(&self, page: &PageName) -> Vec<(&str, LinkTarget)> {
        let mut found: BTreeMap<&str, LinkTarget> = BTreeMap::new();
        // A reader is sent straight to the page's last name, and so would miss the anchors'
        // redirects under the names in between.
        let mut name = page.clone();
        for _ in 0..MAX_RENAMES {
            for old in self.old_addresses_in(&name) {
                if !old.anchor.is_empty()
                    && let Some(target) = self.end_of(old).into_link_target()
                {
                    found.entry(&old.anchor).or_insert(target);
                }
            }
            match self.follow_one_rule(&Address::of_page(&name)) {
                ControlFlow::Continue(next) if self.pages.named(&next.page).is_none() => name = next.page,
                _ => break,
            }
        }
        found.into_iter().collect()
    }

    /// Where a reader who asks for `old` ends up, if that place exists.
    pub fn target_of(&self, old: &Address) -> Option<LinkTarget> {
        match self.end_of(old) {
            ChainEnd::Page { page, anchor } if !self.pages.has_anchor(page, &anchor) => None,
            end => end.into_link_target(),
        }
    }

    /// An address without a redirect is the end of its own chain.
    pub fn end_of(&self, address: &Address) -> ChainEnd {
        match self.ends.get(address) {
            Some(end) => end.clone(),
            None => self.follow_chain(address, &mut BTreeMap::new()),
        }
    }

    /// The page's own address first, and then those of its anchors.
    fn old_addresses_in(&self, page: &PageName) -> impl Iterator<Item = &Address> + use<'_> {
        let page = page.clone();
        self.rules.range(Address::of_page(&page)..).map(|(old, _)| old).take_while(move |old| old.page == page)
    }

    fn is_unavailable(&self, page: &str) -> bool {
        self.pages.is_excluded(page) || self.pending.contains(page)
    }

    /// Adds each address on the way to `ends`, so that a rule is followed once, however many chains share it.
    fn follow_chain(&self, start: &Address, ends: &mut BTreeMap<Address, ChainEnd>) -> ChainEnd {
        let mut chain = Vec::new();
        let mut address = start.clone();
        let end = loop {
            if let Some(end) = ends.get(&address) {
                break end.clone();
            }
            // If the chain comes back here, this is what it finds. Otherwise it is overwritten below.
            ends.insert(address.clone(), ChainEnd::Cycle);
            chain.push(address.clone());
            match self.follow_one_rule(&address) {
                ControlFlow::Continue(next) => address = next,
                ControlFlow::Break(end) => break end,
            }
        };
        for address in chain {
            ends.insert(address, end.clone());
        }
        end
    }

    /// Gives the next address, or else the end of the chain.
    fn follow_one_rule(&self, address: &Address) -> ControlFlow<ChainEnd, Address> {
        let own_rule = self.rules.get(address);
        let Some(new) = own_rule.or_else(|| self.rules.get(&Address::of_page(&address.page))) else {
            return ControlFlow::Break(match self.pages.named(&address.page) {
                Some(page) => ChainEnd::Page { page, anchor: address.anchor.clone() },
                None if self.is_unavailable(&address.page) => ChainEnd::Unavailable,
                None => ChainEnd::Nothing,
            });
        };
        if is_url(new) {
            let end = if new.starts_with("http") { ChainEnd::Url(new.clone()) } else { ChainEnd::Nothing };
            return ControlFlow::Break(end);
        }
        let (new_page, new_anchor) = new.split_once('#').unwrap_or((new, ""));
        // The rule for a whole page takes the reader's anchor along.
        let anchor = if own_rule.is_some() { new_anchor } else { &address.anchor };
        ControlFlow::Continue(if new_page.is_empty() {
            Address::new(&address.page, anchor)
        } else {
            Address::at_path(new_page, anchor, &self.config)
        })
    }
}
