//! The site for language models: `llms.txt` lists the pages, each of which is also Markdown at its
//! own address plus `.md`, and `llms-full.txt` holds them all.

mod markdown;

use rayon::prelude::*;

use super::markup::{Urls, put};
use crate::render::summary;
use crate::site::{EntryTarget, Navigation, NodeId, PageId, Site};

const INDEX_PATH: &str = "llms.txt";
const FULL_PATH: &str = "llms-full.txt";
const PAGE_SUFFIX: &str = ".html.md";

pub fn paths(site: &Site) -> Vec<String> {
    if !site.config.settings.html.llms_txt {
        return Vec::new();
    }
    let pages = site.page_ids().filter_map(|page| page_path(site, page));
    pages.chain([INDEX_PATH, FULL_PATH].map(String::from)).collect()
}

/// Where the page's Markdown is, if it has any.
pub fn page_path(site: &Site, page: PageId) -> Option<String> {
    if !site.config.settings.html.llms_txt || site.is_fragment(page) {
        return None;
    }
    Some(format!("{}{PAGE_SUFFIX}", site[page].name))
}

pub fn get(site: &Site, path: &str) -> Option<String> {
    if !site.config.settings.html.llms_txt {
        return None;
    }
    let base_url = site.config.settings.html.base_url.as_ref().map(|url| format!("{}/", url.trim_end_matches('/')));
    let from_top = Urls { site, page: None, prefix: base_url.as_deref().unwrap_or_default() };
    match path {
        INDEX_PATH => Some(index(from_top)),
        FULL_PATH => Some(full(from_top)),
        _ => {
            let page = site.page_named(path.strip_suffix(PAGE_SUFFIX)?)?;
            page_path(site, page)?;
            let urls = if base_url.is_some() { from_top } else { Urls { site, page: Some(page), prefix: "" } };
            Some(page_text(urls, page))
        }
    }
}

fn page_text(urls: Urls, page: PageId) -> String {
    urls.site.try_on_page("rendering", page, || markdown::page(urls, page)).unwrap_or_default()
}

/// The pages in reading order, under the captions of the sidebar.
fn index(urls: Urls) -> String {
    let (site, navigation) = (urls.site, &urls.site.navigation);
    let mut out = format!("# {}\n", markdown::escape(site.title()));
    if let Some(description) = summary::description(site, site.root) {
        put!(out, "\n> {}\n", markdown::escape(&description));
    }
    out.push_str("\n## Documentation\n\n");
    for page in navigation.reading_order() {
        if let Some(caption) = navigation.node_of(page).and_then(|node| caption_before(site, node)) {
            put!(out, "\n## {}\n\n", markdown::escape(caption));
        }
        let url = urls.file(&page_path(site, page).unwrap_or_default());
        put!(out, "- [{}]({})", markdown::escape(summary::title(site, page)), markdown::destination(&url));
        if let Some(description) = summary::description(site, page) {
            put!(out, ": {}", markdown::escape(&description));
        }
        out.push('\n');
    }
    out
}

/// The caption of the sidebar's group whose first page is `node`. A group may start with links to elsewhere.
fn caption_before(site: &Site, node: NodeId) -> Option<&str> {
    let navigation = &site.navigation;
    if navigation[node].parent != Some(Navigation::ROOT) {
        return None;
    }
    for &entry in navigation[Navigation::ROOT].children[..=navigation[node].position].iter().rev() {
        if entry != node && matches!(navigation[entry].target, EntryTarget::Page(_)) {
            return None;
        }
        if let Some(caption) = navigation[entry].caption.as_deref().filter(|caption| !caption.is_empty()) {
            return Some(caption);
        }
    }
    None
}

fn full(urls: Urls) -> String {
    let pages: Vec<PageId> = urls.site.navigation.reading_order().collect();
    let with_address = |page: &PageId| format!("Source: {}\n\n{}", urls.page(*page, ""), page_text(urls, *page));
    pages.par_iter().map(with_address).collect::<Vec<_>>().join("\n---\n\n")
}
