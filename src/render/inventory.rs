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

/// Sphinx's search leaves out an object of this priority.
const UNSEARCHED: i8 = -1;
const SEARCHED: i8 = 1;

pub fn render(site: &Site) -> io::Result<Vec<u8>> {
    let mut objects = Objects { site, lines: String::new() };
    objects.add_pages();
    objects.add_targets();
    objects.add_symbols();

    let title = on_one_line(site.title());
    let version = on_one_line(site.config.settings.version.as_deref().unwrap_or_default());
    let header = format!(
        "# Sphinx inventory version 2\n# Project: {title}\n# Version: {version}\n# The rest is compressed with zlib.\n"
    );
    let mut encoder = ZlibEncoder::new(header.into_bytes(), Compression::fast());
    encoder.write_all(objects.lines.as_bytes())?;
    encoder.finish()
}

struct Objects<'s> {
    site: &'s Site,
    lines: String,
}

impl Objects<'_> {
    fn add_pages(&mut self) {
        let site = self.site;
        for id in site.page_ids() {
            let page = &site[id];
            self.add(&page.name, "std:doc", UNSEARCHED, &to_url(&page.name.html_path()), page.title());
        }
        for page in GeneratedPage::ALL {
            self.add(page.name(), "std:label", UNSEARCHED, &format!("{}.html", page.name()), page.title());
        }
    }

    fn add_targets(&mut self) {
        let site = self.site;
        for (page, target) in site.targets() {
            let url = self.url(page, &target.anchor);
            match target.kind {
                TargetKind::Label | TargetKind::SectionLabel => {
                    let title = site[page].outline.anchors.get(&target.anchor).map_or("", |place| &place.title);
                    self.add(&target.name, "std:label", UNSEARCHED, &url, title);
                }
                TargetKind::Term => self.add(&target.name, "std:term", UNSEARCHED, &url, ""),
                TargetKind::Option => self.add(&target.name.replace(' ', "."), "std:cmdoption", SEARCHED, &url, ""),
                // Breathe makes labels of the ids of what it embeds.
                TargetKind::DoxygenId if !site[page].document.is_api_reference => {
                    self.add(&target.doxygen_id().to_lowercase(), "std:label", UNSEARCHED, &url, "");
                }
                _ => {}
            }
        }
    }

    fn add_symbols(&mut self) {
        // Overloads share a name, which leads to the first.
        let mut listed = FxHashSet::default();
        for (page, target, symbol) in self.site.symbols() {
            for (name, object_type) in entries_of(symbol) {
                if listed.insert((name.clone(), object_type.clone())) {
                    self.add(&name, &object_type, SEARCHED, &self.url(page, &target.anchor), "");
                }
            }
        }
    }

    /// The title `-` tells Sphinx to show the name.
    fn add(&mut self, name: &str, object_type: &str, priority: i8, url: &str, title: &str) {
        let title = if title.trim().is_empty() { "-".to_owned() } else { on_one_line(title) };
        let _ = writeln!(self.lines, "{} {object_type} {priority} {url} {title}", on_one_line(name));
    }

    fn url(&self, page: PageId, anchor: &str) -> String {
        format!("{}#{}", to_url(&self.site[page].name.html_path()), to_url(anchor))
    }
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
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
