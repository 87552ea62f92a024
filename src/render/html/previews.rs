//! What a link to a symbol shows while it is hovered: a script for each page that describes symbols,
//! and one that lists those pages. They are scripts, since a page opened from `file://` may load nothing else.

use std::collections::BTreeMap;

use super::families::{Family, families, is_declared_deprecated, symbol_target};
use crate::document::{Block, Definition, DefinitionKind, Node, walk};
use crate::render::summary;
use crate::site::{PageId, Site};
use crate::source::path::to_url;

pub const FOLDER: &str = "_docsbuild/previews/";
pub const LIST_PATH: &str = "_docsbuild/previews.js";

/// The declaration, the declared name, the brief, and whether it is deprecated.
type Preview<'s> = (String, &'s str, String, bool);

pub fn paths(site: &Site) -> impl Iterator<Item = String> {
    pages(site).map(|page| format!("{FOLDER}{}.js", site[page].name))
}

fn pages(site: &Site) -> impl Iterator<Item = PageId> {
    site.page_ids().filter(|page| site[*page].outline.targets.iter().any(|target| target.symbol.is_some()))
}

pub fn list(site: &Site) -> String {
    let names: Vec<_> = pages(site).map(|page| to_url(&site[page].name)).collect();
    format!("docsbuild.loaded(\"previews.js\",{});\n", serde_json::json!(names))
}

/// `file` is from [`FOLDER`].
pub fn of_page(site: &Site, file: &str) -> Option<String> {
    let page = site.page_named(file.strip_suffix(".js")?)?;
    let previews = site.try_on_page("rendering", page, || by_anchor(site, page)).unwrap_or_default();
    Some(format!("docsbuild.loaded(\"previews/{}\",{});\n", to_url(file), serde_json::json!(previews)))
}

fn by_anchor(site: &Site, page: PageId) -> BTreeMap<&str, Preview<'_>> {
    let document = &site[page].document;
    // Each run holds definitions with no other block between them.
    let mut runs: Vec<Vec<&Definition>> = vec![Vec::new()];
    walk(&document.blocks, &mut |node| match (node, runs.last_mut()) {
        (Node::Block(Block::Definitions(DefinitionKind::Objects, definitions)), Some(run)) => run.extend(definitions),
        (Node::Block(_), Some(run)) if !run.is_empty() => runs.push(Vec::new()),
        _ => {}
    });
    let mut previews = BTreeMap::new();
    for family in runs.into_iter().flat_map(families) {
        add_family(&mut previews, site, page, &family);
    }
    // A link to a class or a namespace of the reference leads to the top of its page.
    if document.is_api_reference
        && let [_title, Block::Definitions(DefinitionKind::Objects, own), ..] = &document.blocks[..]
        && let Some(target) = own.iter().flat_map(|entry| &entry.terms).find_map(|term| symbol_target(term))
        && let Some(preview) = previews.get(target.anchor.as_str())
    {
        previews.insert("", preview.clone());
    }
    previews
}

fn add_family<'s>(previews: &mut BTreeMap<&'s str, Preview<'s>>, site: &Site, page: PageId, family: &Family<'s>) {
    let brief = family.described.body.iter().find_map(|block| match block {
        Block::Paragraph(content) | Block::Plain(content) => Some(summary::brief(site, page, content)),
        _ => None,
    });
    for term in &family.terms {
        let Some(target) = symbol_target(term) else { continue };
        let Some(symbol) = target.symbol.as_deref() else { continue };
        let name = symbol.name.parts.last().map_or("", |part| &part.text);
        let is_deprecated = family.is_deprecated() || is_declared_deprecated(symbol);
        let declaration = summary::shown_text(site, page, term);
        previews.insert(&target.anchor, (declaration, name, brief.clone().unwrap_or_default(), is_deprecated));
    }
}
