//! The navigation beside a page.
//!
//! The whole tree on every page would make a site quadratic. So a large site's pages hold only
//! the way down to themselves and the entries near it, and a script loads the rest on demand.

use super::markup::{Urls, escape, push_breakable_text, push_link_start, put};
use crate::site::{EntryTarget, GeneratedPage, Navigation, NodeId, Site};

/// Up to this many entries, every page holds them all.
const WHOLE_TREE_LIMIT: usize = 150;
/// How many siblings are shown around the current one.
const SHOWN_SIBLINGS: usize = 40;
const MAX_DEPTH: usize = 12;
const USUAL_BYTES: usize = 8 << 10;

pub fn render(urls: Urls) -> String {
    let navigation = &urls.site.navigation;
    let current = urls.page.and_then(|page| navigation.node_of(page));
    let mut trail = Vec::new();
    if let Some(current) = current {
        trail.push(current);
        trail.extend(navigation.ancestors(current));
        trail.reverse();
    }
    let is_whole = navigation.node_ids().len() <= WHOLE_TREE_LIMIT;
    let mut sidebar = Sidebar { out: String::with_capacity(USUAL_BYTES), urls, trail, is_whole };
    sidebar.children(Navigation::ROOT, 1);
    sidebar.out
}

struct Sidebar<'s> {
    out: String,
    urls: Urls<'s>,
    /// From the root down to the current page.
    trail: Vec<NodeId>,
    /// Whether it shows every entry of the site.
    is_whole: bool,
}

impl Sidebar<'_> {
    fn children(&mut self, parent: NodeId, depth: usize) {
        let navigation = &self.urls.site.navigation;
        let children = &navigation[parent].children;
        let on_trail = match self.trail.get(depth) {
            Some(&node) if navigation[node].parent == Some(parent) => Some(node),
            _ => None,
        };
        let count = if self.is_whole { children.len() } else { SHOWN_SIBLINGS.min(children.len()) };
        let first = match on_trail {
            Some(node) => navigation[node].position.saturating_sub(count / 2).min(children.len() - count),
            None => 0,
        };
        self.out.push_str("<ul>");
        if first > 0 {
            self.link_to_more();
        }
        for &child in &children[first..first + count] {
            self.entry(child, depth, on_trail == Some(child));
        }
        if first + count < children.len() {
            self.link_to_more();
        }
        self.out.push_str("</ul>");
    }

    /// Without scripts, it leads to the index of all pages.
    fn link_to_more(&mut self) {
        let url = self.urls.entry(&EntryTarget::Generated(GeneratedPage::Index));
        put!(self.out, "<li class=\"more\"><a href=\"{}\">More…</a></li>", escape(&url));
    }

    fn entry(&mut self, id: NodeId, depth: usize, is_on_trail: bool) {
        let site = self.urls.site;
        let node = &site.navigation[id];
        if let Some(caption) = &node.caption
            && !caption.is_empty()
        {
            put!(self.out, "<li class=\"caption\">{}</li>", escape(caption));
        }
        let state = match node.target {
            _ if self.trail.last() == Some(&id) => " aria-current=\"page\"",
            EntryTarget::Url(_) => " class=\"external\"",
            _ => "",
        };
        self.out.push_str("<li>");
        push_link_start(&mut self.out, &self.urls.entry(&node.target));
        self.out.push_str(state);
        self.out.push('>');
        push_breakable_text(&mut self.out, &title(site, id));
        self.out.push_str("</a>");
        if !node.children.is_empty() {
            let is_written = depth < MAX_DEPTH && (is_on_trail || self.is_whole);
            let state = if !is_written {
                " class=\"unloaded\""
            } else if is_on_trail {
                " open"
            } else {
                ""
            };
            put!(self.out, "<details{state}><summary aria-label=\"Pages under {}\"></summary>", escape(&node.title));
            if is_written {
                self.children(id, depth + 1);
            }
            self.out.push_str("</details>");
        }
        self.out.push_str("</li>");
    }
}

fn title(site: &Site, node: NodeId) -> std::borrow::Cow<'_, str> {
    let node = &site.navigation[node];
    match node.target {
        EntryTarget::Page(page) if let Some(number) = site.page_number(page) => {
            format!("{}. {}", number.digits, node.title).into()
        }
        _ => node.title.as_str().into(),
    }
}

/// A script with every entry's title, URL, caption and children's indexes; the root is first.
pub fn whole_tree(site: &Site) -> String {
    let urls = Urls { site, page: None, prefix: "" };
    let mut rows = Vec::new();
    for id in site.navigation.node_ids() {
        let node = &site.navigation[id];
        let children: Vec<usize> = node.children.iter().map(|child| child.index()).collect();
        rows.push((title(site, id), urls.entry(&node.target), node.caption.as_deref().unwrap_or_default(), children));
    }
    format!("docsbuild.loaded(\"pages.js\",{});\n", serde_json::json!(rows))
}
