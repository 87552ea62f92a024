//! `new`: creates a page and lists it.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use unicode_width::UnicodeWidthStr;

use super::entry::{self, PageToList};
use super::plan::Plan;
use super::{Load, ensure_usable, read_site};
use crate::config::Syntax;
use crate::document::ToctreeEntry;
use crate::site::placement::Placements;
use crate::site::{PageId, Site};
use crate::source::PageName;
use crate::source::path::{self, shown};

/// reST may take a shorter underline for text.
const MIN_UNDERLINE_LENGTH: usize = 4;

pub fn new_page(load: Load, file: &Path, is_dry_run: bool) -> Result<Plan> {
    let site = read_site(load)?;
    ensure_usable(&site.config, file)?;
    let in_docs = path::between(&site.config.docs, file);
    let Some((name, syntax)) = site.config.split_suffix(&in_docs) else {
        bail!("`{}` would be no page\nhelp: end its name in .md or .rst", shown(file));
    };
    let name = PageName::new(name);
    if let Some(other) = site.page_ids().find(|page| site[*page].name.to_lowercase() == name.to_lowercase()) {
        bail!("`{}` has that name already", shown(&site[other].source.path));
    }

    let title = title_for(&name);
    let text = match syntax {
        Syntax::Markdown => format!("# {title}\n"),
        Syntax::Rst => format!("{title}\n{}\n", "=".repeat(title.width().max(MIN_UNDERLINE_LENGTH))),
    };
    let mut plan = Plan::default();
    plan.create(file, text, "create");
    if !has_entry_for(&site, &name) {
        let page = PageToList { name: name.clone(), file: in_docs, title };
        entry::add(&mut plan, &site, Placements::of(&site).for_page(&name), &[page]);
    }
    if !is_dry_run {
        plan.apply(&site.config.docs, || ensure_listed(&read_site(load)?, &name))?;
    }
    Ok(plan)
}

fn ensure_listed(site: &Site, name: &str) -> Result<()> {
    let is_listed = site.page_named(name).is_some_and(|page| !site.is_unindexed(page));
    ensure!(is_listed, "found no way to list `{name}`\nhelp: create the page and its entry by hand");
    Ok(())
}

/// Whether a glob, or an entry that names nothing yet, will list the page.
fn has_entry_for(site: &Site, name: &str) -> bool {
    site.navigation.reading_order().any(|owner| {
        let mut entries = site.toctrees(owner).iter().flat_map(|resolved| &resolved.toctree.entries);
        entries.any(|entry| would_list(site, owner, entry, name))
    })
}

fn would_list(site: &Site, owner: PageId, entry: &ToctreeEntry, name: &str) -> bool {
    let target = site.config.page_name(&path::join(site[owner].name.folder(), &entry.target));
    if entry.is_glob { path::globs([&*target]).is_ok_and(|glob| glob.is_match(name)) } else { *target == *name }
}

/// `first-steps` gives "First steps". An index is called after its folder.
pub fn title_for(name: &str) -> String {
    let words = path::file_name(name.strip_suffix("/index").unwrap_or(name)).replace(['-', '_'], " ");
    let mut letters = words.trim().chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => String::new(),
    }
}
