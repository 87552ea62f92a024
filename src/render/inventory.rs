//! `objects.inv`, through which other Sphinx projects link to this one.

use std::fmt::Write as _;
use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use rustc_hash::FxHashSet;

use crate::document::TargetKind;
use crate::site::{GeneratedPage, PageId, Site};
use crate::source::path::to_url;
use crate::symbol::{Domain, Symbol};

pub const PATH: &str = "objects.inv";

pub fn render(site: &Site) -> io::Result<Vec<u8>> {
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut lines = String::new();
    let mut add = |name: &str, object_type: &str, priority: i8, url: &str, title: &str| {
        let title = if title.trim().is_empty() { "-".into() } else { one_line(title) };
        let _ = writeln!(lines, "{} {object_type} {priority} {url} {title}", one_line(name));
    };
    for page in site.page_ids().map(|id| &site[id]) {
        add(&page.name, "std:doc", -1, &to_url(&page.name.html_path()), page.title());
    }
    for generated in GeneratedPage::ALL {
        add(generated.name(), "std:label", -1, &format!("{}.html", generated.name()), generated.title());
    }
    let url_of = |page: PageId, anchor: &str| format!("{}#{}", to_url(&site[page].name.html_path()), to_url(anchor));
    for (page, target) in site.targets() {
        let url = url_of(page, &target.anchor);
        let title = site[page].outline.anchors.get(&target.anchor).map_or("", |place| &place.title);
        match target.kind {
            TargetKind::Label | TargetKind::SectionLabel => add(&target.name, "std:label", -1, &url, title),
            TargetKind::Term => add(&target.name, "std:term", -1, &url, ""),
            TargetKind::Option => add(&target.name.replace(' ', "."), "std:cmdoption", 1, &url, ""),
            // Breathe makes labels of the ids of what it embeds.
            TargetKind::DoxygenId if !site[page].document.is_api_reference => {
                add(&target.doxygen_id().to_lowercase(), "std:label", -1, &url, "");
            }
            _ => {}
        }
    }
    // Overloads share a name, which leads to the first.
    let mut listed = FxHashSet::default();
    for (page, target, symbol) in site.symbols() {
        for (name, object_type) in entries_of(symbol) {
            if listed.insert((name.clone(), object_type.clone())) {
                add(&name, &object_type, 1, &url_of(page, &target.anchor), "");
            }
        }
    }
    let (title, version) =
        (one_line(site.title()), one_line(site.config.settings.version.as_deref().unwrap_or_default()));
    let header = format!(
        "# Sphinx inventory version 2\n# Project: {title}\n# Version: {version}\n# The rest is compressed with zlib.\n"
    );
    let mut encoder = ZlibEncoder::new(header.into_bytes(), Compression::fast());
    encoder.write_all(lines.as_bytes())?;
    encoder.finish()
}

/// Each name and object type under which Sphinx lists it.
fn entries_of(symbol: &Symbol) -> Vec<(String, String)> {
    let mut domains = vec![symbol.domain];
    if symbol.is_also_cpp {
        domains.push(Domain::Cpp);
    }
    let mut entries = Vec::new();
    for domain in domains {
        let prefix = if domain == Domain::CMake { format!("{}:", symbol.kind.noun()) } else { String::new() };
        for name in symbol.names() {
            entries.push((format!("{prefix}{}", name.written(domain)), symbol.kind.object_type(domain)));
        }
    }
    entries
}
