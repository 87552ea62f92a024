//! The parts of a version's pages that depend on the other versions.
//!
//! They are put into the rendered pages, and can be replaced there. So a version whose sources are not at hand
//! stays right when others come and go.

use std::fmt::Write;
use std::sync::LazyLock;

use regex::{NoExpand, Regex};
use rustc_hash::FxHashMap;

use super::symbols::{Symbols, overload};
use crate::api::PublicSymbol;
use crate::api_changes::{self, Change};
use crate::render::html::escape;
use crate::source::path;

pub const EMPTY_CHANGES: &str = "<div class=\"api-changes\"></div>";

/// `top` is the URL of the folder that holds the versions, which a 404 page needs.
pub fn with_switcher(page: &str, path: &str, top: Option<String>) -> String {
    let top = match top {
        Some(url) if path == "404.html" => url,
        _ => "../".repeat(path.matches('/').count() + 1),
    };
    let top = escape(&top);
    let tags = format!(
        "<link rel=\"stylesheet\" href=\"{top}_docsbuild/versions.css\">\n\
         <script src=\"{top}_docsbuild/versions.js\" defer></script>\n</head>"
    );
    page.replacen("</head>", &tags, 1)
}

pub fn with_canonical_url(page: &str, url: &str) -> String {
    static LINK: LazyLock<Regex> = LazyLock::new(|| regex(r#"<link rel="canonical" href="[^"]*""#));
    LINK.replace(page, NoExpand(&format!("<link rel=\"canonical\" href=\"{}\"", escape(url)))).into_owned()
}

/// Each of `remarks` is the anchor of an entry, and the text for the end of its signature.
pub fn with_remarks(page: &str, remarks: &[(String, String)]) -> String {
    static REMARK: LazyLock<Regex> = LazyLock::new(|| regex(r#" <small class="api-history">[^<]*</small>"#));
    static ID: LazyLock<Regex> = LazyLock::new(|| regex(r#"<\w+ id="([^"]*)""#));
    let page = REMARK.replace_all(page, "");
    let remarks: FxHashMap<String, &String> =
        remarks.iter().map(|(anchor, text)| (escape(anchor).to_string(), text)).collect();
    let mut out = String::with_capacity(page.len());
    for piece in page.split_inclusive("</dt>") {
        let term = piece.rfind("<dt>").map_or("", |start| &piece[start..]);
        let remark = ID.captures_iter(term).find_map(|id| remarks.get(&id[1]));
        match (piece.strip_suffix("</dt>"), remark) {
            (Some(before), Some(text)) => {
                out += &format!("{before} <small class=\"api-history\">{}</small></dt>", escape(text))
            }
            _ => out += piece,
        }
    }
    out
}

pub fn with_changes(page: &str, changes: &str) -> String {
    static CHANGES: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?s)<div class="api-changes">.*?</div>"#));
    CHANGES.replace(page, NoExpand(&format!("<div class=\"api-changes\">{changes}</div>"))).into_owned()
}

/// The content of the page of API changes. It has no `div`, whose end would be taken for its own.
pub fn changes(changes: &[Change], earlier: Option<&str>, label: &str, symbols: &Symbols) -> String {
    let label = escape(label);
    let Some(earlier) = earlier.map(escape) else {
        return format!("<p>No earlier release is published that {label} could be compared with.</p>");
    };
    if changes.is_empty() {
        return format!("<p>The headers of {label} declare the same as those of {earlier}.</p>");
    }
    let urls = entry_urls(symbols);
    let code = |symbol: &PublicSymbol| format!("<code>{}</code>", escape(&symbol.full_name()));
    let link = |symbol: &PublicSymbol| {
        let name = symbol.name.key();
        let overload = overload(symbol.declaration.encoding.as_ref());
        match urls.get(&(&*name, &*overload)).or(urls.get(&(&*name, ""))) {
            Some(url) => format!("<a href=\"{}\">{}</a>", escape(url), code(symbol)),
            None => code(symbol),
        }
    };
    let mut out = format!("<p>What the headers of {label} declare, compared with those of {earlier}.</p>\n");
    for (heading, changes) in api_changes::by_heading(changes) {
        let _ = writeln!(out, "<h2 id=\"{}\">{heading}</h2>\n<ul>", heading.to_lowercase());
        for change in changes {
            let item = match change {
                Change::Removed(before) => code(before),
                Change::Renamed { before, after } => format!("{} is now {}", code(before), link(after)),
                Change::Changed { before, after } if before.declaration.text != after.declaration.text => {
                    let (old, new) = (escape(&before.declaration.text), escape(&after.declaration.text));
                    format!("{}<pre><del>- {old}</del>\n<ins>+ {new}</ins></pre>", link(after))
                }
                Change::Added(after) | Change::Changed { after, .. } | Change::Deprecated { after, .. } => link(after),
            };
            let _ = writeln!(out, "<li>{} {item}</li>", change.symbol().kind.noun());
        }
        out += "</ul>\n";
    }
    out
}

/// By the key of a name and the overload. An empty overload leads to the first entry of that name.
fn entry_urls(symbols: &Symbols) -> FxHashMap<(&str, &str), String> {
    let mut urls: FxHashMap<(&str, &str), String> = FxHashMap::default();
    for (page, entries) in &symbols.entries {
        for entry in entries {
            let url = format!("{}#{}", path::to_url(page), entry.anchor);
            for name in &entry.names {
                urls.entry((name, &entry.overload)).or_insert_with(|| url.clone());
                urls.entry((name, "")).or_insert_with(|| url.clone());
            }
        }
    }
    urls
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a constant")
}
