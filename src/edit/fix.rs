//! `check --fix`: gets every unindexed page into an index.
//!
//! It works in rounds, because a corrected entry or a newly listed index may bring in other pages,
//! and may be the better home for those that remain.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};

use super::entry::{self, Newcomer};
use super::plan::{Plan, Unrestored};
use super::splice::Splice;
use super::{Load, written};
use crate::diagnostic::Code;
use crate::document::{ReferenceKind, references};
use crate::pipeline::Changes;
use crate::site::homes::{Home, Homes, folders_above};
use crate::site::{Listing, PageId, Site};
use crate::source::{PageName, Span, path};

/// Calls `done` with each plan that it has carried out, and with notes on the pages that it leaves.
pub fn fix(load: Load, mut done: impl FnMut(&Plan)) -> Result<()> {
    let read = || load()?.update(&Changes::default());
    let (mut site, mut left) = (read()?, BTreeSet::new());
    // After a failure, pages are tried singly to find the one that cannot be listed.
    let mut batch = usize::MAX;
    loop {
        let pages = unindexed(&site, &left);
        if pages.is_empty() {
            return Ok(());
        }
        let (mut plan, names) = round(&site, &pages, batch);
        let (mut was_written, mut after) = (false, None);
        let applied = plan.apply(|| {
            was_written = true;
            let site = after.insert(read()?);
            let is_listed = |name: &PageName| site.page_named(name).is_some_and(|page| !site.is_unindexed(page));
            ensure!(names.iter().all(is_listed), "the new entry has no effect");
            Ok(())
        });
        match (applied, after) {
            (Ok(()), Some(after)) => site = after,
            (Err(error), _) if !was_written || error.is::<Unrestored>() => return Err(error),
            _ if names.len() > 1 => {
                batch = 1;
                continue;
            }
            _ => {
                plan = Plan::default();
                plan.notes.extend(names.iter().map(|name| format!("found no way to list `{name}`; add it by hand")));
                left.extend(names);
            }
        }
        done(&plan);
    }
}

/// By their findings, so that a project that allows unindexed pages keeps them.
fn unindexed(site: &Site, left: &BTreeSet<PageName>) -> Vec<PageId> {
    let findings = site.survey().findings.iter().filter(|finding| finding.code == Code::UnindexedPage);
    let files: BTreeSet<&Path> = findings.map(|finding| &*finding.span.source.path).collect();
    site.page_ids()
        .filter(|page| files.contains(&*site[*page].source.path) && !left.contains(&site[*page].name))
        .collect()
}

/// A plan for at least one and at most `batch` of `pages`, and their names.
fn round(site: &Site, pages: &[PageId], batch: usize) -> (Plan, Vec<PageName>) {
    let mut plan = Plan::default();
    let mut cured = Vec::new();
    for (page, splice) in typos(site, pages).into_iter().take(batch) {
        let what = format!("correct `{}` to `{}`", splice.span.text(), splice.text);
        plan.splice(splice, &what);
        cured.push(page);
    }
    if cured.is_empty() {
        cured = topmost(site, pages).into_iter().take(batch).collect();
        list(&mut plan, site, &cured);
    }
    (plan, cured.into_iter().map(|page| site[page].name.clone()).collect())
}

fn list(plan: &mut Plan, site: &Site, pages: &[PageId]) {
    let homes = Homes::of(site);
    let mut groups: Vec<(Home, Vec<Newcomer>)> = Vec::new();
    for page in pages.iter().map(|page| &site[*page]) {
        let home = homes.nearest(&page.name);
        let file = path::between(&site.config.docs, &page.source.path);
        let newcomer = Newcomer { name: page.name.clone(), file, title: page.title().to_owned() };
        let identity = |home: &Home| home.listing.map(std::ptr::from_ref);
        match groups.iter_mut().find(|(other, _)| identity(other) == identity(&home)) {
            Some((_, group)) => group.push(newcomer),
            None => groups.push((home, vec![newcomer])),
        }
    }
    groups.iter().for_each(|(home, group)| entry::add(plan, site, *home, group));
}

/// Those that no other of `pages` lists or is the index for; of a cycle, one.
fn topmost(site: &Site, pages: &[PageId]) -> Vec<PageId> {
    let listed: BTreeSet<PageId> =
        pages.iter().flat_map(|page| site.listings(*page)).flat_map(Listing::pages).collect();
    let is_under_index = |page: PageId| {
        let mut indexes =
            folders_above(&site[page].name).filter_map(|folder| site.page_named(&path::join(folder, "index")));
        indexes.any(|index| index != page && pages.binary_search(&index).is_ok())
    };
    let tops: Vec<PageId> =
        pages.iter().copied().filter(|page| !listed.contains(page) && !is_under_index(*page)).collect();
    if tops.is_empty() {
        vec![pages.iter().copied().find(|page| !listed.contains(page)).unwrap_or(pages[0])]
    } else {
        tops
    }
}

/// The entries that name nothing and can only have meant one of `pages`, each with its correction.
fn typos(site: &Site, pages: &[PageId]) -> Vec<(PageId, Splice)> {
    let mut found: Vec<(PageId, Splice)> = Vec::new();
    for (owner, target, span) in faulty_entries(site) {
        let is_in_toc = site.config.toc.as_ref().is_some_and(|toc| toc.path == span.source.path);
        let (folder, target) =
            if is_in_toc { ("", target.trim_start_matches('/')) } else { (site[owner].name.folder(), target) };
        let wanted = site.config.page_name(&path::join(folder, target));
        let mut meant = pages.iter().filter(|page| is_slip(&wanted, &site[**page].name));
        if let (Some(&page), None, Some(at)) = (meant.next(), meant.next(), written::find(span, target, span))
            && found.iter().all(|(other, _)| *other != page)
        {
            let file = path::between(&site.config.docs, &site[page].source.path);
            let name = if site.config.split_suffix(target).is_some() { &file } else { &*site[page].name };
            found.push((page, Splice { span: at, text: written::way_like(target, folder, name) }));
        }
    }
    found
}

/// Toctree entries, and the names and links of an index without toctrees, that have a finding.
fn faulty_entries(site: &Site) -> Vec<(PageId, &str, &Span)> {
    let place = |span: &Span| (span.source.path.clone(), span.range.start);
    let findings = site.survey().findings.iter().filter(|it| matches!(it.code, Code::MissingPage | Code::BrokenLink));
    let faulty: BTreeSet<_> = findings.map(|finding| place(&finding.span)).collect();
    let is_plain = site.config.toc.is_none() && site[site.root].outline.toctrees.is_empty();
    let mut entries = Vec::new();
    for owner in site.navigation.reading_order() {
        let listed = site.listings(owner).iter().flat_map(|listing| &listing.toctree.entries);
        entries.extend(listed.filter(|entry| !entry.is_glob).map(|entry| (owner, entry.target.as_str(), &entry.span)));
        if is_plain && (owner == site.root || path::file_name(&site[owner].name) == "index") {
            let links = references(&site[owner].document.blocks).into_iter();
            let links = links.filter(|it| {
                matches!(it.kind, ReferenceKind::ListedName | ReferenceKind::Address | ReferenceKind::Page)
            });
            entries.extend(links.map(|link| (owner, link.name.split('#').next().unwrap_or_default(), &link.span)));
        }
    }
    entries.retain(|(.., span)| faulty.contains(&place(span)));
    entries
}

/// Stricter than a suggestion: `v2` is no slip for `v1`, `abi` for `api`, or `uninstall` for `install`.
fn is_slip(written: &str, name: &str) -> bool {
    let (written, name) = (written.to_lowercase(), name.to_lowercase());
    let (ours, theirs) = (path::file_name(&written), path::file_name(&name));
    let digits = |name: &str| name.chars().filter(char::is_ascii_digit).collect::<String>();
    let has_prefix = ours != theirs && (ours.ends_with(theirs) || theirs.ends_with(ours));
    let allowed = match ours.len().max(theirs.len()) {
        ..5 => 0,
        10.. if !has_prefix => 2,
        _ => 1,
    };
    let distance = strsim::osa_distance(&written, &name);
    let is_swap = distance == 1 && strsim::levenshtein(&written, &name) == 2;
    digits(&written) == digits(&name) && (distance <= allowed || is_swap)
}

#[cfg(test)]
mod tests {
    use super::is_slip;

    #[test]
    fn a_slip_is_told_from_another_page() {
        for (written, name) in [("instalation", "installation"), ("fqa", "faq"), ("FAQ", "faq"), ("giude/a", "guide/a")]
        {
            assert!(is_slip(written, name), "{written}");
        }
        for (written, name) in
            [("mi100", "mi200"), ("api", "abi"), ("installation", "uninstallation"), ("a/setup", "bc/setup")]
        {
            assert!(!is_slip(written, name), "{written}");
        }
    }
}
