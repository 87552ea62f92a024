//! What sends a reader on from the old address of a page or of an anchor.

use super::markup::{Urls, escape, put};
use crate::site::{LinkTarget, PageId, Site};
use crate::source::{PageName, path};

/// The script carries the reader's anchor over; the refresh serves those without scripts.
pub fn page(site: &Site, old: &PageName, new: &LinkTarget) -> String {
    let up = path::relative(old.folder(), "");
    let urls = Urls { site, page: None, prefix: &up };
    let url = urls.destination(new).unwrap_or_default();
    let url = escape(&url);
    let mut anchors = String::new();
    for (anchor, destination) in site.anchor_redirects(old) {
        let url = urls.destination(&destination).unwrap_or_default();
        put!(anchors, "<a id=\"{}\" href=\"{}\" hidden></a>\n", escape(anchor), escape(&url));
    }
    let script = if anchors.is_empty() {
        "const to = new URL(document.links[0].href); to.hash = location.hash || to.hash; location.replace(to);"
    } else {
        "const to = new URL(document.links[0].href); to.hash = location.hash || to.hash; \
         const own = [...document.links].find((link) => link.id && new URL(`#${link.id}`, to).hash === location.hash); \
         location.replace(own?.href ?? to);"
    };
    format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>Moved</title>\n\
         <link rel=\"canonical\" href=\"{url}\"><noscript><meta http-equiv=\"refresh\" content=\"0; url={url}\"></noscript>\n\
         <p>This page has moved to <a href=\"{url}\">{url}</a>.</p>\n{anchors}\
         <script>{script}</script>\n</html>\n"
    )
}

/// A line for each anchor that has left `page`. The theme's script follows its link; without scripts it is
/// shown to those who ask for the anchor.
pub fn moved_anchors(site: &Site, page: PageId) -> String {
    let urls = Urls { site, page: Some(page), prefix: "" };
    let mut out = String::new();
    for (anchor, destination) in site.anchor_redirects(&site[page].name) {
        let url = urls.destination(&destination).unwrap_or_default();
        put!(
            out,
            "<p class=\"moved-anchor\" id=\"{}\">This part has <a href=\"{}\">moved</a>.</p>\n",
            escape(anchor),
            escape(&url)
        );
    }
    out
}
