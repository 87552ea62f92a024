//! Says where a page or a heading is now, for a link that looks for it where it was.

use std::cell::OnceCell;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::resolve::LinkError;
use super::{Address, LinkTarget, PageId, Site};
use crate::document::{Reference, is_url};
use crate::source::path;

#[derive(Default)]
pub struct MoveExplainer<'s> {
    /// The page that has a heading of each id; `None` where several have.
    headings: OnceCell<FxHashMap<&'s str, Option<PageId>>>,
}

impl<'s> MoveExplainer<'s> {
    /// The help for a `link` that leads nowhere.
    pub fn help(&self, site: &'s Site, from: PageId, link: &Reference) -> Option<String> {
        let old = site.address_in(from, link)?;
        match site.redirected(&old) {
            Some(LinkTarget::Page { page, anchor, .. }) => {
                return Some(format!("it has moved: link to `{}`", site.link_between(from, page, &anchor)));
            }
            Some(LinkTarget::Url(url)) => return Some(format!("it has moved: link to `{url}`")),
            _ => {}
        }
        // Where the page is missing too, its name is the likelier fault.
        site.page_named(&old.page)?;
        let page = (*self.headings.get_or_init(|| headings(site)).get(old.anchor.as_str())?)?;
        let (file, link) = (site.file_of(page), site.link_between(from, page, &old.anchor));
        Some(format!("that heading is in {file}: link to `{link}`"))
    }
}

fn headings(site: &Site) -> FxHashMap<&str, Option<PageId>> {
    let mut pages = FxHashMap::default();
    for page in site.page_ids().filter(|page| !site.is_fragment(*page) && !site[*page].document.is_api_reference) {
        for (anchor, place) in &site[page].outline.anchors {
            if !place.own_anchor.is_empty() && !place.title.is_empty() {
                pages.entry(anchor.as_str()).and_modify(|shared| *shared = None).or_insert(Some(page));
            }
        }
    }
    pages
}

impl Site {
    /// The page and the anchor that a link names by their path, whether or not they exist.
    pub fn address_in(&self, from: PageId, link: &Reference) -> Option<Address> {
        if is_url(&link.name) {
            return None;
        }
        let (way, anchor) = link.name.split_once('#').unwrap_or((&link.name, ""));
        let page = match self.resolve(from, &Reference { name: way.to_owned(), ..link.clone() }) {
            Ok(LinkTarget::Page { page, .. }) => self[page].name.clone(),
            Err(LinkError::Path(file)) => self.config.page_name(file.strip_suffix(".html").unwrap_or(&file)),
            _ => return None,
        };
        Some(Address::new(&page, &percent_decode_str(anchor).decode_utf8_lossy()))
    }

    /// As a Markdown link in the page `from` would have it.
    pub(super) fn link_between(&self, from: PageId, to: PageId, anchor: &str) -> String {
        let file = path::relative(self[from].name.folder(), &self.file_of(to));
        if anchor.is_empty() {
            file
        } else if from == to {
            format!("#{anchor}")
        } else {
            format!("{file}#{anchor}")
        }
    }
}
