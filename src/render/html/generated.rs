//! The pages that have no source: the index, the search page, the 404 page and the sitemap.

use super::frame::absolute_url;
use super::markup::{Urls, escape, put};
use crate::document::TargetKind;
use crate::site::{GeneratedPage, Site};

pub fn page(site: &Site, page: GeneratedPage) -> String {
    match page {
        GeneratedPage::Index => index(site),
        GeneratedPage::Search => "<h1>Search</h1>\n<p>Press <kbd>/</kbd> and type. Search needs JavaScript; \
             without it, use the <a href=\"genindex.html\">index</a>.</p>\n"
            .to_owned(),
    }
}

/// Every page, term, option and symbol, in alphabetical order.
fn index(site: &Site) -> String {
    let urls = Urls { site, page: None, prefix: "" };
    let mut entries: Vec<(&str, String)> = Vec::new();
    for page in site.standalone_pages() {
        entries.push((site[page].title(), urls.page(page, "")));
    }
    for (page, target) in site.targets() {
        if matches!(target.kind, TargetKind::Term | TargetKind::Option | TargetKind::Symbol | TargetKind::IndexEntry) {
            entries.push((&target.name, urls.page(page, &target.anchor)));
        }
    }
    entries.sort_by_cached_key(|(title, _)| {
        (initial(title), title.trim_start_matches(|c: char| !c.is_alphanumeric()).to_lowercase())
    });
    let mut out = String::from("<h1>Index</h1>\n");
    for group in entries.chunk_by(|a, b| initial(a.0) == initial(b.0)) {
        put!(out, "<h2>{}</h2>\n<ul class=\"index\">\n", initial(group[0].0));
        for (title, url) in group {
            put!(out, "<li><a href=\"{}\">{}</a></li>\n", escape(url), escape(title));
        }
        out.push_str("</ul>\n");
    }
    out
}

/// The letter under which the index lists `title`, or `#`.
fn initial(title: &str) -> char {
    match title.chars().find(|c| c.is_alphanumeric()) {
        Some(first) if first.is_ascii_alphabetic() => first.to_ascii_uppercase(),
        _ => '#',
    }
}

pub fn not_found(site: &Site, prefix: &str) -> String {
    let home = Urls { site, page: None, prefix }.page(site.root, "");
    format!(
        "<h1>Page not found</h1>\n<p>It may have moved. Search for it, or start from the <a href=\"{}\">first page</a>.</p>\n",
        escape(&home)
    )
}

pub fn sitemap(site: &Site, base_url: &str) -> String {
    let mut out = String::from(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n",
    );
    for page in site.standalone_pages() {
        put!(out, "<url><loc>{}</loc></url>\n", escape(&absolute_url(base_url, &site[page].name.html_path())));
    }
    out + "</urlset>\n"
}
