//! `check --fix`: gets every unindexed page into an index.
//!
//! It works in rounds, because a corrected entry or a newly listed index may bring in other pages,
//! and may be the better place for those that remain.

use std::collections::BTreeSet;
use std::ptr;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::entry::{self, PageToList};
use super::plan::Plan;
use super::splice::Splice;
use super::typos::{NameIndex, is_typo};
use super::{Load, link_text, path_style, read_site};
use crate::diagnostic::{Code, Diagnostic};
use crate::document::references;
use crate::interrupt;
use crate::output::transaction::Transaction;
use crate::site::placement::{Placement, Placements, folders_above, overview_folder};
use crate::site::{PageId, ResolvedToctree, Site, name_as_plain_entry};
use crate::source::{PageName, Span, path};

/// Returns what it has done, with notes on the pages that it leaves. A failure takes back every round.
pub fn fix(load: Load) -> Result<Plan> {
    let site = read_site(load)?;
    if reported_as_unindexed(&site).is_empty() {
        return Ok(Plan::default());
    }
    let docs = site.config.docs.clone();
    Transaction::run(&docs, |transaction| fix_in_rounds(transaction, load, site))
}

/// For one unindexed page: corrects the entry that was meant for it, or else adds one.
pub fn plan_to_list(site: &Site, name: &PageName) -> Plan {
    Round::plan(site, &[name], 1).plan
}

fn fix_in_rounds(transaction: &mut Transaction, load: Load, mut site: Site) -> Result<Plan> {
    let mut done = Plan::default();
    let mut given_up: BTreeSet<PageName> = BTreeSet::new();
    // This is halved after a round that failed, so as to find the page that cannot be listed.
    let mut max_pages = usize::MAX;
    loop {
        let mut names = Vec::from_iter(reported_as_unindexed(&site));
        names.retain(|name| !given_up.contains(*name));
        if names.is_empty() {
            return Ok(done);
        }
        let round = Round::plan(&site, &names, max_pages);
        let earlier_steps = transaction.step_count();
        round.plan.perform_in(transaction)?;
        let after = read_site(load);
        interrupt::check()?;
        match after {
            Ok(after) if round.has_worked(&after) => {
                site = after;
                done.lines.extend(round.plan.lines);
                max_pages = max_pages.saturating_mul(2);
            }
            _ => {
                transaction.undo_after(earlier_steps)?;
                max_pages = round.pages.len().div_ceil(2);
                if let [name] = &round.pages[..] {
                    done.notes.push(format!("found no way to list `{name}`; add it by hand"));
                    given_up.insert(name.clone());
                }
            }
        }
    }
}

/// It goes by the findings, so that a project which allows unindexed pages keeps them.
fn reported_as_unindexed(site: &Site) -> BTreeSet<&PageName> {
    site.check().findings.iter().filter_map(Diagnostic::page_to_list).collect()
}

#[derive(Default)]
struct Round {
    plan: Plan,
    /// The pages that the plan is meant to list.
    pages: Vec<PageName>,
}

impl Round {
    /// A round for at least one and at most `max_pages` of `names`. Typos are corrected first, and
    /// an API reference is listed last.
    fn plan(site: &Site, names: &[&PageName], max_pages: usize) -> Self {
        let mut round = Self::default();
        let mut unindexed: Vec<PageId> = names.iter().filter_map(|name| site.page_named(name)).collect();
        unindexed.retain(|page| !site[*page].document.is_api_reference);
        if unindexed.is_empty() {
            let references = names.iter().take(max_pages).map(|name| PageToList::of_api_reference(name));
            round.add_entries(site, references.collect());
            return round;
        }
        for (page, splice) in typo_corrections(site, &unindexed).into_iter().take(max_pages) {
            let description = format!("correct `{}` to `{}`", splice.span.text(), splice.text);
            round.plan.splice(splice, &description);
            round.pages.push(site[page].name.clone());
        }
        if round.pages.is_empty() {
            let pages = topmost(site, &unindexed).into_iter().take(max_pages);
            round.add_entries(site, pages.map(|page| PageToList::existing(site, page)).collect());
        }
        round
    }

    fn add_entries(&mut self, site: &Site, pages: Vec<PageToList>) {
        let mut used_places = BTreeSet::new();
        for (placement, group) in group_by_placement(site, pages) {
            // An inner list of `_toc.yml` may end where the outer one does. The order of two insertions
            // there would be wrong as often as right, so the second waits for the next round.
            let place = entry::splice_for(site, placement, &group).span;
            if used_places.insert((place.source.path.clone(), place.range.start)) {
                entry::add(&mut self.plan, site, placement, &group);
                self.pages.extend(group.into_iter().map(|page| page.name));
            }
        }
    }

    fn has_worked(&self, after: &Site) -> bool {
        let still_unindexed = reported_as_unindexed(after);
        self.pages.iter().all(|name| !still_unindexed.contains(name))
    }
}

/// The groups are in the order of their first pages.
fn group_by_placement(site: &Site, pages: Vec<PageToList>) -> Vec<(Placement<'_>, Vec<PageToList>)> {
    let placements = Placements::of(site);
    let mut groups = Vec::new();
    let mut index_of_group = FxHashMap::default();
    for page in pages {
        let placement = placements.for_page(&page.name);
        let key = (placement.toctree.map(ptr::from_ref), placement.entry.map(ptr::from_ref));
        let index = *index_of_group.entry(key).or_insert(groups.len());
        if index == groups.len() {
            groups.push((placement, Vec::new()));
        }
        groups[index].1.push(page);
    }
    groups
}

/// Those of `pages` that no other of them lists or is the overview for. If they form a cycle, one of them.
fn topmost(site: &Site, pages: &[PageId]) -> Vec<PageId> {
    let listed_by_others: BTreeSet<PageId> =
        pages.iter().flat_map(|page| site.toctrees(*page)).flat_map(ResolvedToctree::pages).collect();
    let unlisted: Vec<PageId> = pages.iter().copied().filter(|page| !listed_by_others.contains(page)).collect();

    let mut overviews: FxHashMap<&str, PageId> = FxHashMap::default();
    for &page in &unlisted {
        let name = &site[page].name;
        if let Some(folder) = overview_folder(name)
            && (!overviews.contains_key(folder) || name.ends_with("/index"))
        {
            overviews.insert(folder, page);
        }
    }
    let is_under_overview = |page: PageId| {
        folders_above(&site[page].name).filter_map(|folder| overviews.get(folder)).any(|overview| *overview != page)
    };
    let topmost: Vec<PageId> = unlisted.iter().copied().filter(|page| !is_under_overview(*page)).collect();
    if topmost.is_empty() { vec![*unlisted.first().unwrap_or(&pages[0])] } else { topmost }
}

/// For each entry that names nothing and can only have meant one of `pages`, that page and the correction.
fn typo_corrections(site: &Site, pages: &[PageId]) -> Vec<(PageId, Splice)> {
    let names = NameIndex::new(pages.iter().map(|page| &*site[*page].name));
    let mut corrections = Vec::new();
    let mut corrected = BTreeSet::new();
    for FaultyEntry { owner, target, span } in faulty_entries(site) {
        let (folder, written) = site.folder_and_path_of_entry(owner, target, span);
        let missing = site.config.page_name(&path::join(folder, written));
        let near = names.near(&missing).into_iter().map(|index| pages[index]);
        let meant: Vec<PageId> = near.filter(|page| is_typo(&missing, &site[*page].name)).collect();
        if let [page] = meant[..]
            && let Some(span) = link_text::find_path(span, written, &span.source)
            && corrected.insert(page)
        {
            let has_suffix = site.config.split_suffix(written).is_some();
            let name = if has_suffix { site.file_of(page) } else { site[page].name.to_string() };
            corrections.push((page, Splice { span, text: path_style::path_like(written, folder, &name) }));
        }
    }
    corrections
}

struct FaultyEntry<'s> {
    owner: PageId,
    target: &'s str,
    span: &'s Span,
}

/// The entries of toctrees, and the names and links of plain indexes, that are reported for leading nowhere.
fn faulty_entries(site: &Site) -> Vec<FaultyEntry<'_>> {
    let mut entries = Vec::new();
    for owner in site.navigation.reading_order() {
        let in_toctrees = site.toctrees(owner).iter().flat_map(|resolved| &resolved.toctree.entries);
        for entry in in_toctrees.filter(|entry| !entry.is_glob) {
            entries.push(FaultyEntry { owner, target: &entry.target, span: &entry.span });
        }
        if site.is_plain_index(owner) {
            for link in references(&site[owner].document.blocks) {
                if let Some(target) = name_as_plain_entry(link) {
                    entries.push(FaultyEntry { owner, target, span: &link.span });
                }
            }
        }
    }
    let mut reported = BTreeSet::new();
    for finding in &site.check().findings {
        if matches!(finding.code, Code::MissingPage | Code::BrokenLink) {
            reported.insert((&finding.span.source.path, finding.span.range.start));
        }
    }
    entries.retain(|entry| reported.contains(&(&entry.span.source.path, entry.span.range.start)));
    entries
}
