//! Gives every part of the API reference a place in the navigation, whichever parts the docs list.

use std::sync::Arc;

use super::listing::resolve;
use super::{EntryTarget, PageId, Site};
use crate::api::NAVIGATION_LISTS;
use crate::document::{Toctree, ToctreeEntry, ToctreeOptions};

/// Puts the lists that nothing names beside those that are named. Says whether there were any.
pub fn adopt_unlisted(site: &mut Site) -> bool {
    let mut has_adopted = false;
    for folder in site.api_folders.clone() {
        has_adopted |= adopt_unlisted_in(site, &folder);
    }
    has_adopted
}

fn adopt_unlisted_in(site: &mut Site, folder: &str) -> bool {
    let page = |name: &str| site.page_named(&format!("{folder}/{name}"));
    let node = |name: &str| site.navigation.node_of(page(name)?);
    let parent = |name: &str| match site.navigation[site.navigation[node(name)?].parent?].target {
        EntryTarget::Page(parent) => Some(parent),
        _ => None,
    };
    let beside = || NAVIGATION_LISTS.into_iter().chain(["modules", "classes"]).find_map(parent);
    let Some(owner) = node("index").and(page("index")).or_else(beside) else { return false };

    let is_listed = |name: &str| node(name).is_some() || (name == "topics" && node("modules").is_some());
    let unlisted = NAVIGATION_LISTS.into_iter().filter(|name| !is_listed(name)).filter_map(page);
    let span = site[owner].source.first_line();
    let entry = |list: PageId| ToctreeEntry {
        title: None,
        target: format!("/{}", site[list].name),
        is_glob: false,
        span: span.clone(),
    };
    let entries: Vec<_> = unlisted.filter(|list| !site.toctrees(*list).is_empty()).map(entry).collect();
    if entries.is_empty() {
        return false;
    }
    let options = ToctreeOptions { is_hidden: true, ..ToctreeOptions::default() };
    let listing = resolve(site, owner, &Arc::new(Toctree { entries, options, span }));
    site.listings[owner.0].push(listing);
    true
}
