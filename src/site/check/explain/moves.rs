//! Says where a page or a heading is now, for a link that looks for it where it was.

use rustc_hash::FxHashMap;

use crate::diagnostic::Help;
use crate::document::Reference;
use crate::site::{LinkTarget, PageId, Site};

pub struct Moves<'s> {
    site: &'s Site,
    /// These are gathered for the first link that needs them.
    headings: Option<PagesByHeading<'s>>,
}

/// The page that has a heading with each anchor. It holds `None` where several pages have one.
type PagesByHeading<'s> = FxHashMap<&'s str, Option<PageId>>;

impl<'s> Moves<'s> {
    pub fn new(site: &'s Site) -> Self {
        Self { site, headings: None }
    }

    /// The help for a `link` that leads nowhere, if a redirect or another page has what it names.
    pub fn help(&mut self, from: PageId, link: &Reference) -> Option<Help> {
        let site = self.site;
        let old = site.address_in(from, link)?;
        match site.redirects.target_of(&old) {
            Some(LinkTarget::Page { page, anchor, .. }) => {
                return Some(Help::has_moved(&site.pages.link_between(from, page, &anchor)));
            }
            Some(LinkTarget::Url(url)) => return Some(Help::has_moved(&url)),
            _ => {}
        }
        // If the page is missing too, its name is the likelier fault.
        site.page_named(&old.page)?;
        let headings = self.headings.get_or_insert_with(|| pages_by_heading(site));
        let Some(&Some(page)) = headings.get(old.anchor.as_str()) else { return None };
        let address = site.pages.link_between(from, page, &old.anchor);
        Some(format!("that heading is in {}: link to `{address}`", site.file_of(page)).into())
    }
}

fn pages_by_heading(site: &Site) -> PagesByHeading<'_> {
    let mut pages = PagesByHeading::default();
    for page in site.standalone_pages().filter(|page| !site[*page].document.is_api_reference) {
        for (anchor, element) in &site[page].outline.anchors {
            if !element.own_anchor.is_empty() && !element.title.is_empty() {
                let is_shared = pages.contains_key(anchor.as_str());
                pages.insert(anchor, if is_shared { None } else { Some(page) });
            }
        }
    }
    pages
}
