//! `check --fix`: gets every unindexed page into an index.
//!
//! It works in rounds, because a corrected entry or a newly listed index may bring in other pages,
//! and may be the better placement for those that remain.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::entry::{self, PageToList};
use super::plan::Plan;
use super::slips::{Candidates, is_slip};
use super::splice::Splice;
use super::{Load, written};
use crate::diagnostic::Code;
use crate::document::{ReferenceKind, references};
use crate::interrupt;
use crate::output::transaction::Transaction;
use crate::pipeline::Changes;
use crate::site::placement::{Placement, Placements, folders_above, overview_folder};
use crate::site::{PageId, ResolvedToctree, Site};
use crate::source::{PageName, Span, path};

/// Returns what it has done, with notes on the pages that it leaves. A failure takes back every round.
pub fn fix(load: Load) -> Result<Plan> {
    let site = load()?.update(&Changes::default())?;
    if unindexed(&site, &BTreeSet::new()).is_empty() {
        return Ok(Plan::default());
    }
    let docs = site.config.docs.clone();
    Transaction::run(&docs, |transaction| fix_in_rounds(transaction, load, site))
}

/// For one unindexed page: corrects the entry that was meant for it, or else adds one.
pub fn plan_to_list(site: &Site, page: PageId) -> Plan {
    round(site, &[page], 1).0
}

fn fix_in_rounds(transaction: &mut Transaction, load: Load, mut site: Site) -> Result<Plan> {
    let (mut done, mut left) = (Plan::default(), BTreeSet::new());
    // Halved after a round without effect, to find the page that cannot be listed.
    let mut batch = usize::MAX;
    loop {
        let pages = unindexed(&site, &left);
        if pages.is_empty() {
            return Ok(done);
        }
        let (plan, names) = round(&site, &pages, batch);
        let earlier_steps = transaction.step_count();
        plan.perform_in(transaction)?;
        let after = load().and_then(|mut pipeline| pipeline.update(&Changes::default()));
        interrupt::check()?;
        if let Ok(after) = after
            && names.iter().all(|name| after.page_named(name).is_some_and(|page| !after.is_unindexed(page)))
        {
            site = after;
            done.lines.extend(plan.lines);
            batch = batch.saturating_mul(2);
            continue;
        }
        transaction.undo_after(earlier_steps)?;
        batch = names.len().div_ceil(2);
        if let [name] = &names[..] {
            done.notes.push(format!("found no way to list `{name}`; add it by hand"));
            left.insert(name.clone());
        }
    }
}

/// By their findings, so that a project that allows unindexed pages keeps them.
fn unindexed(site: &Site, left: &BTreeSet<PageName>) -> Vec<PageId> {
    let findings = site.check().findings.iter().filter(|finding| finding.code == Code::UnindexedPage);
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
        let topmost: Vec<PageId> = topmost(site, pages).into_iter().take(batch).collect();
        cured = list(&mut plan, site, &topmost);
    }
    (plan, cured.into_iter().map(|page| site[page].name.clone()).collect())
}

/// Returns those of `pages` that it has listed, which are at least one.
fn list(plan: &mut Plan, site: &Site, pages: &[PageId]) -> Vec<PageId> {
    let placements = Placements::of(site);
    let mut groups: Vec<(Placement, Vec<PageId>)> = Vec::new();
    let mut group_of_home = FxHashMap::default();
    for &page in pages {
        let placement = placements.nearest(&site[page].name);
        let key = (placement.listing.map(std::ptr::from_ref), placement.entry.map(std::ptr::from_ref));
        let group = *group_of_home.entry(key).or_insert_with(|| {
            groups.push((placement, Vec::new()));
            groups.len() - 1
        });
        groups[group].1.push(page);
    }
    let page_to_list = |page: &PageId| {
        let file = path::between(&site.config.docs, &site[*page].source.path);
        PageToList { name: site[*page].name.clone(), file, title: site[*page].title().to_owned() }
    };
    let (mut listed, mut places) = (Vec::new(), BTreeSet::new());
    for (placement, group) in groups {
        let pages_to_list: Vec<PageToList> = group.iter().map(page_to_list).collect();
        // An inner list of `_toc.yml` may end where the outer one does. The next round gets the order right.
        let place = entry::entries_for(site, placement, &pages_to_list).span;
        if places.insert((place.source.path.clone(), place.range.start)) {
            entry::add(plan, site, placement, &pages_to_list);
            listed.extend(group);
        }
    }
    listed
}

/// Those that no other of `pages` lists or is the overview for; of a cycle, one.
fn topmost(site: &Site, pages: &[PageId]) -> Vec<PageId> {
    let listed: BTreeSet<PageId> =
        pages.iter().flat_map(|page| site.toctrees(*page)).flat_map(ResolvedToctree::pages).collect();
    let mut overviews: FxHashMap<&str, PageId> = FxHashMap::default();
    for &page in pages.iter().filter(|page| !listed.contains(page)) {
        if let Some(folder) = overview_folder(&site[page].name)
            && (!overviews.contains_key(folder) || site[page].name.ends_with("/index"))
        {
            overviews.insert(folder, page);
        }
    }
    let is_under_index = |page: PageId| {
        folders_above(&site[page].name).any(|folder| overviews.get(folder).is_some_and(|overview| *overview != page))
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
    let candidates = Candidates::new(pages.iter().map(|page| &*site[*page].name));
    let mut corrected = BTreeSet::new();
    for (owner, target, span) in faulty_entries(site) {
        let is_in_toc = site.config.toc.as_ref().is_some_and(|toc| toc.path == span.source.path);
        let (folder, target) =
            if is_in_toc { ("", target.trim_start_matches('/')) } else { (site[owner].name.folder(), target) };
        let wanted = site.config.page_name(&path::join(folder, target));
        let near = candidates.near(&wanted).into_iter().map(|index| pages[index]);
        let mut meant = near.filter(|page| is_slip(&wanted, &site[*page].name));
        if let (Some(page), None, Some(at)) = (meant.next(), meant.next(), written::find(span, target, span))
            && corrected.insert(page)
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
    let findings = site.check().findings.iter().filter(|it| matches!(it.code, Code::MissingPage | Code::BrokenLink));
    let faulty: BTreeSet<_> = findings.map(|finding| place(&finding.span)).collect();
    let mut entries = Vec::new();
    for owner in site.navigation.reading_order() {
        let listed = site.toctrees(owner).iter().flat_map(|listing| &listing.toctree.entries);
        entries.extend(listed.filter(|entry| !entry.is_glob).map(|entry| (owner, entry.target.as_str(), &entry.span)));
        if site.is_plain_index(owner) {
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
