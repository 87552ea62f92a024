//! `objects.inv`, through which other Sphinx projects link to this one.

use std::fmt::Write as _;
use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use rustc_hash::FxHashSet;

use crate::document::TargetKind;
use crate::site::{Generated, Site};
use crate::source::path::to_url;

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
    for generated in Generated::ALL {
        add(generated.name(), "std:label", -1, &format!("{}.html", generated.name()), generated.title());
    }
    let mut symbols = FxHashSet::default();
    for (page, target) in site.targets() {
        let url = format!("{}#{}", to_url(&site[page].name.html_path()), to_url(&target.anchor));
        let title = site[page].outline.anchors.get(&target.anchor).map_or("", |place| &place.title);
        match target.kind {
            TargetKind::Label | TargetKind::SectionLabel => add(&target.name, "std:label", -1, &url, title),
            TargetKind::Term => add(&target.name, "std:term", -1, &url, ""),
            TargetKind::Option => add(&target.name.replace(' ', "."), "std:cmdoption", 1, &url, ""),
            // Overloads share a name, and Sphinx has no object for a namespace.
            TargetKind::Symbol if symbols.insert((&target.name, &target.object_type)) => {
                add(&target.name, &target.object_type.replace("namespace", "type"), 1, &url, "");
            }
            TargetKind::Symbol | TargetKind::Local | TargetKind::Equation | TargetKind::IndexEntry => {}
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
