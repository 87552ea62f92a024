//! Compares two revisions of a site for the addresses that are gone without a redirect.

mod bookmarks;
mod successors;

use std::collections::BTreeMap;
use std::ptr;

use bookmarks::{Bookmark, BookmarkKind};
use rustc_hash::FxHashMap;
use successors::Successors;

use super::redirects::ChainEnd;
use super::{Address, PageId, Site};
use crate::diagnostic::{Code, Diagnostic, Help, identity};
use crate::document::{Page, ReferenceKind, Target, TargetKind, references};
use crate::source::{PageName, Span};

pub struct LostAddress {
    /// A heading's own address, and then those of its labels.
    pub old: Vec<Address>,
    /// The further ids of the heading, which links may use.
    pub aliases: Vec<Address>,
    /// Where it is now, if there is no doubt about that.
    pub new: Option<Address>,
    pub finding: Diagnostic,
}

/// `revision` is what messages call `before`.
pub fn find(before: &Site, now: &Site, revision: &str) -> Vec<LostAddress> {
    let comparison = Comparison { before, now, revision, renamed: renamed_pages(before, now) };
    let mut lost = Vec::new();
    let mut removed_bookmarks = Vec::new();
    for id in before.standalone_pages() {
        let old = &before[id];
        if before.is_unindexed(id) || old.document.is_api_reference {
            continue;
        }
        let renamed_to = comparison.renamed.get(&old.name).copied();
        let successor = match now.redirects.end_of(&Address::of_page(&old.name)) {
            // A redirect to some other page stands for the anchors too.
            ChainEnd::Page { page, .. } if now[page].name == old.name || renamed_to == Some(page) => Some(page),
            ChainEnd::Nothing if !comparison.is_still_served(&old.name) => {
                lost.push(comparison.lost_page(old, renamed_to));
                renamed_to
            }
            _ => None,
        };
        if let Some(page) = successor {
            removed_bookmarks.extend(comparison.removed_bookmarks(old, page));
        }
    }
    lost.extend(comparison.lost_anchors(&removed_bookmarks));
    lost.extend(comparison.lost_redirects());
    lost
}

/// Tells each broken link to one of the `lost` addresses where that is now.
pub fn explain_broken_links(site: &Site, lost: &[LostAddress], findings: &mut [Diagnostic]) {
    let mut moves = BTreeMap::new();
    for address in lost {
        if let Some(new) = &address.new {
            moves.extend(address.old.iter().chain(&address.aliases).map(|old| (old, new)));
        }
    }
    let start_of = |span: &Span| (span.source.path.clone(), span.range.start);
    let mut broken_links = FxHashMap::default();
    for finding in findings {
        if matches!(finding.code, Code::BrokenAnchor | Code::BrokenLink) {
            broken_links.insert(start_of(&finding.span), finding);
        }
    }
    if moves.is_empty() || broken_links.is_empty() {
        return;
    }
    for from in site.page_ids() {
        for link in references(&site[from].document.blocks) {
            if link.kind == ReferenceKind::Address
                && let Some(finding) = broken_links.get_mut(&start_of(&link.span))
                && let Some(old) = site.address_in(from, link)
                && let Some(new) = moves.get(&old)
                && let Some(page) = site.page_named(&new.page)
            {
                finding.set_help(Help::has_moved(&site.pages.link_between(from, page, &new.anchor)));
            }
        }
    }
}

/// The letters and digits of `text` in lower case, which a title has in common with its anchor and its markup.
pub fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// For the name of each page that is gone, the new page that has half of its lines.
fn renamed_pages(before: &Site, now: &Site) -> BTreeMap<PageName, PageId> {
    let removed = pages_only_in(before, now);
    let added = pages_only_in(now, before);
    let removed_sources: Vec<_> = removed.iter().map(|page| &before[*page].source).collect();
    let added_sources: Vec<_> = added.iter().map(|page| &now[*page].source).collect();
    let new_files = identity::renames(&removed_sources, &added_sources);
    let added_by_file: FxHashMap<_, _> = added.iter().map(|page| (&now[*page].source.path, *page)).collect();

    let mut renamed = BTreeMap::new();
    for old in removed {
        if let Some(new_file) = new_files.get(&before[old].source.path) {
            renamed.insert(before[old].name.clone(), added_by_file[new_file]);
        }
    }
    renamed
}

/// Leaves out the API reference, which nobody renames.
fn pages_only_in(site: &Site, other: &Site) -> Vec<PageId> {
    let written_by_hand = site.page_ids().filter(|page| !site[*page].document.is_api_reference);
    written_by_hand.filter(|page| other.page_named(&site[*page].name).is_none()).collect()
}

struct Comparison<'s> {
    before: &'s Site,
    now: &'s Site,
    revision: &'s str,
    renamed: BTreeMap<PageName, PageId>,
}

struct RemovedBookmark<'s> {
    bookmark: Bookmark<'s>,
    old_page: &'s Page,
    /// What that page is now.
    page: PageId,
}

impl<'s> Comparison<'s> {
    /// Whether something other than a page answers at that address: the forwarding page for a root
    /// page of another name, a copied file, or a redirect, which may have a finding of its own.
    fn is_still_served(&self, name: &PageName) -> bool {
        &**name == "index"
            || self.now.check().assets.contains_key(&name.html_path())
            || self.now.redirects.has_rule_for(&Address::of_page(name))
    }

    fn lost_page(&self, old: &Page, renamed_to: Option<PageId>) -> LostAddress {
        let old_address = Address::of_page(&old.name);
        match renamed_to.map(|page| &self.now[page]) {
            Some(new) => self.lost("page", old_address, Some(Address::of_page(&new.name)), new.source.first_line()),
            None => self.lost("page", old_address, None, old.source.first_line()),
        }
    }

    fn removed_bookmarks(&self, old_page: &'s Page, page: PageId) -> Vec<RemovedBookmark<'s>> {
        // The pipeline shares the pages that it has not had to read again.
        if ptr::eq(old_page, &self.now[page]) {
            return Vec::new();
        }
        let removed = bookmarks::of(old_page).into_iter().filter(|bookmark| self.is_lost(old_page, page, bookmark));
        removed.map(|bookmark| RemovedBookmark { bookmark, old_page, page }).collect()
    }

    fn is_lost(&self, old_page: &Page, page: PageId, bookmark: &Bookmark) -> bool {
        let now = self.now;
        let new_page = &now[page];
        if now.has_anchor(page, bookmark.anchor) || bookmark.is_at_top_of(old_page) {
            return false;
        }
        let is_symbol = bookmark.kind == BookmarkKind::Symbol;
        // Doxygen could give a symbol's entry, and a step could give anything.
        let may_be_pending = new_page.document.is_incomplete && (is_symbol || now.pending.has_files());
        // An overload's id spells out its parameters, and so changes with them.
        let has_same_name = |target: &Target| target.kind == TargetKind::Symbol && target.name == bookmark.name;
        let is_still_described = is_symbol && new_page.outline.targets.iter().any(has_same_name);
        let is_redirected = |name: &PageName| now.redirects.has_rule_for(&Address::new(name, bookmark.anchor));
        !may_be_pending && !is_still_described && !is_redirected(&old_page.name) && !is_redirected(&new_page.name)
    }

    fn lost_anchors(&self, removed: &[RemovedBookmark]) -> Vec<LostAddress> {
        let mut lost: Vec<LostAddress> = Vec::new();
        if removed.is_empty() {
            return lost;
        }
        let mut index_of_heading: FxHashMap<(PageId, &str), usize> = FxHashMap::default();
        for (RemovedBookmark { bookmark, old_page, page }, new) in removed.iter().zip(self.successors_of(removed)) {
            let old = Address::new(&old_page.name, bookmark.anchor);
            // A label that is lost with its heading shares the heading's finding.
            if let Some(index) = index_of_heading.get(&(*page, bookmark.labelled_anchor)) {
                lost[*index].old.push(old);
                continue;
            }
            if bookmark.is_heading() {
                index_of_heading.insert((*page, bookmark.anchor), lost.len());
            }
            let span = new.as_ref().and_then(|new| self.span_of(new));
            let span = span.unwrap_or_else(|| self.now[*page].source.first_line());
            let lost_aliases = bookmark.aliases.iter().filter(|alias| !self.now.has_anchor(*page, alias));
            let aliases = lost_aliases.map(|alias| Address::new(&old_page.name, alias)).collect();
            lost.push(LostAddress { aliases, ..self.lost(bookmark.kind.noun(), old, new, span) });
        }
        lost
    }

    /// Where each of `removed` is now. If two headings seem to have become the same one, neither has a successor.
    fn successors_of(&self, removed: &[RemovedBookmark]) -> Vec<Option<Address>> {
        let successors = Successors::new(self.before, self.now, &self.renamed);
        let mut found = Vec::new();
        let mut headings_by_successor: BTreeMap<Address, Vec<usize>> = BTreeMap::new();
        for (index, RemovedBookmark { bookmark, page, .. }) in removed.iter().enumerate() {
            let successor = successors.of(*page, bookmark);
            if bookmark.is_heading()
                && let Some(successor) = &successor
            {
                headings_by_successor.entry(successor.clone()).or_default().push(index);
            }
            found.push(successor);
        }
        for index in headings_by_successor.into_values().filter(|headings| headings.len() > 1).flatten() {
            found[index] = None;
        }
        found
    }

    fn lost_redirects(&self) -> Vec<LostAddress> {
        let Self { before, now, .. } = *self;
        let mut lost = Vec::new();
        for old in before.redirects.old_addresses() {
            if now.redirects.has_rule_for(old) {
                continue;
            }
            let is_gone = match now.redirects.end_of(old) {
                ChainEnd::Page { page, anchor } => !now.has_anchor(page, &anchor),
                ChainEnd::Nothing => !self.is_still_served(&old.page),
                ChainEnd::Url(_) | ChainEnd::Unavailable | ChainEnd::Cycle => false,
            };
            let used_to_work = before.redirects.target_of(old).is_some();
            if is_gone && used_to_work {
                lost.push(self.lost("redirect", old.clone(), None, now.config.span_of(&["redirects"])));
            }
        }
        lost
    }

    fn lost(&self, noun: &str, old: Address, new: Option<Address>, span: Span) -> LostAddress {
        let mut url = old.page.html_path();
        if !old.anchor.is_empty() {
            url = format!("{url}#{}", old.anchor);
        }
        let message =
            format!("the {noun} at `{url}` in {} is gone, and no redirect leads on from there", self.revision);
        let help = match &new {
            Some(new) => format!("add `\"{old}\" = \"{new}\"` under `[redirects]`, as `--fix` does"),
            None => format!("add `\"{old}\" = \"PAGE#ANCHOR\"` under `[redirects]`, naming where to send readers"),
        };
        let finding = Diagnostic::new(Code::LostAddress, span, message, help);
        LostAddress { old: vec![old], aliases: Vec::new(), new, finding }
    }

    /// Where `address` is written in the present sources.
    fn span_of(&self, address: &Address) -> Option<Span> {
        let page = &self.now[self.now.page_named(&address.page)?];
        if let Some(target) = page.outline.targets.iter().find(|target| target.anchor == address.anchor) {
            return Some(target.span.clone());
        }
        // The outline keeps no position for a heading, so its line is searched for.
        let title = letters(&page.outline.anchors.get(&address.anchor)?.title);
        let mut start = 0;
        for line in page.source.text.split_inclusive('\n') {
            if letters(line) == title {
                return Some(page.source.span(start..start + line.trim_end().len()));
            }
            start += line.len();
        }
        Some(page.source.first_line())
    }
}
