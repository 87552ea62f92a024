//! `new`: creates a page and lists it.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use unicode_width::UnicodeWidthStr;

use super::entry::{self, PageToList};
use super::plan::Plan;
use super::{Load, ensure_usable};
use crate::config::Syntax;
use crate::document::ToctreeEntry;
use crate::pipeline::Changes;
use crate::site::placement::Placements;
use crate::site::{PageId, Site};
use crate::source::PageName;
use crate::source::path::{self, shown};

pub fn new_page(load: Load, file: &Path, is_dry_run: bool) -> Result<Plan> {
    let site = load()?.update(&Changes::default())?;
    ensure_usable(&site.config, file)?;
    let in_docs = path::between(&site.config.docs, file);
    let (name, syntax) = site
        .config
        .split_suffix(&in_docs)
        .with_context(|| format!("`{}` would be no page\nhelp: end its name in .md or .rst", shown(file)))?;
    let name = PageName::new(name);
    if let Some(other) = site.page_ids().find(|page| site[*page].name.to_lowercase() == name.to_lowercase()) {
        anyhow::bail!("`{}` has that name already", shown(&site[other].source.path));
    }

    let (mut plan, title) = (Plan::default(), title_for(&name));
    let text = match syntax {
        Syntax::Markdown => format!("# {title}\n"),
        Syntax::Rst => format!("{title}\n{}\n", "=".repeat(title.width().max(4))),
    };
    plan.create(file, text, "create");
    if !is_awaited(&site, &name) {
        let page_to_list = PageToList { name: name.clone(), file: in_docs, title };
        entry::add(&mut plan, &site, Placements::of(&site).nearest(&name), &[page_to_list]);
    }
    if !is_dry_run {
        plan.apply(&site.config.docs, || {
            let site = load()?.update(&Changes::default())?;
            let is_listed = site.page_named(&name).is_some_and(|page| !site.is_unindexed(page));
            ensure!(is_listed, "found no way to list `{name}`\nhelp: create the page and its entry by hand");
            Ok(())
        })?;
    }
    Ok(plan)
}

/// Whether a glob, or an entry that names nothing yet, will list the page.
fn is_awaited(site: &Site, name: &str) -> bool {
    site.navigation.reading_order().any(|owner| {
        let mut entries = site.toctrees(owner).iter().flat_map(|listing| &listing.toctree.entries);
        entries.any(|entry| covers(site, owner, entry, name))
    })
}

fn covers(site: &Site, owner: PageId, entry: &ToctreeEntry, name: &str) -> bool {
    let named = site.config.page_name(&path::join(site[owner].name.folder(), &entry.target));
    if entry.is_glob { path::globs([&*named]).is_ok_and(|glob| glob.is_match(name)) } else { *named == *name }
}

/// `first-steps` gives "First steps"; an index is called after its folder.
pub fn title_for(name: &str) -> String {
    let words = path::file_name(name.strip_suffix("/index").unwrap_or(name)).replace(['-', '_'], " ");
    let mut letters = words.trim().chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
