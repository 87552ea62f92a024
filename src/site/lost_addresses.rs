//! Compares two revisions of a site for the addresses that are gone without a redirect.

use std::collections::BTreeMap;
use std::ptr;

use rustc_hash::FxHashMap;

use super::bookmarks::{self, Bookmark};
use super::redirects::End;
use super::successors::Successors;
use super::{Address, PageId, Site};
use crate::diagnostic::{Code, Diagnostic, identity};
use crate::document::{Page, ReferenceKind, Target, TargetKind, references};
use crate::source::{PageName, Span};

pub struct LostAddress {
    /// A heading's own address, then those of its labels.
    pub old: Vec<Address>,
    /// Further ids of the heading, which links may use.
    pub aliases: Vec<Address>,
    /// Where it is now, if that is plain.
    pub new: Option<Address>,
    pub finding: Diagnostic,
}

/// `revision` is what messages call `before`.
pub fn lost_addresses(before: &Site, now: &Site, revision: &str) -> Vec<LostAddress> {
    let comparison = Comparison { before, now, revision };
    let renamed = comparison.renamed_pages();
    let mut lost = Vec::new();
    // Each page that may have lost anchors, with what it has become.
    let mut pairs: Vec<(&Page, PageId)> = Vec::new();
    for page in before.page_ids().filter(|page| is_for_readers(before, *page)).map(|page| &before[page]) {
        match now.end_of(&Address::new(&page.name, "")) {
            End::Page { page: same, .. } if now[same].name == page.name => pairs.push((page, same)),
            // A redirect to a page that was there before stands for the anchors too.
            End::Page { page: new, .. } if renamed.get(&page.name) == Some(&new) => pairs.push((page, new)),
            End::Nothing if !comparison.is_still_served(&page.name) => {
                let new = renamed.get(&page.name).copied();
                lost.push(comparison.lost_page(page, new));
                pairs.extend(new.map(|new| (page, new)));
            }
            _ => {}
        }
    }
    // The pipeline shares the pages that it has not read again.
    pairs.retain(|(old, new)| !ptr::eq(*old, &now[*new]));
    lost.extend(comparison.lost_anchors(&pairs, &renamed));
    lost.extend(comparison.lost_redirects());
    lost
}

fn is_for_readers(site: &Site, page: PageId) -> bool {
    !site.is_fragment(page) && !site.is_unindexed(page) && !site[page].document.is_api_reference
}

struct Comparison<'s> {
    before: &'s Site,
    now: &'s Site,
    revision: &'s str,
}

impl<'s> Comparison<'s> {
    /// By the old name, the new page that has half of its lines.
    fn renamed_pages(&self) -> BTreeMap<PageName, PageId> {
        let only_in = |site: &'s Site, other: &Site| -> Vec<PageId> {
            let written = site.page_ids().filter(|page| !site[*page].document.is_api_reference);
            written.filter(|page| other.page_named(&site[*page].name).is_none()).collect()
        };
        let sources = |site: &'s Site, pages: &[PageId]| Vec::from_iter(pages.iter().map(|page| &site[*page].source));
        let (gone, added) = (only_in(self.before, self.now), only_in(self.now, self.before));
        let files = identity::renames(&sources(self.before, &gone), &sources(self.now, &added));
        let by_file: FxHashMap<_, _> = added.iter().map(|page| (&self.now[*page].source.path, *page)).collect();
        let pair = |old: &PageId| {
            let old = &self.before[*old];
            Some((old.name.clone(), by_file[files.get(&old.source.path)?]))
        };
        gone.iter().filter_map(pair).collect()
    }

    /// By a copied file, by the page that leads to a root page of another name, or by a redirect with a fault of its own.
    fn is_still_served(&self, name: &PageName) -> bool {
        &**name == "index"
            || self.now.check().assets.contains_key(&name.html_path())
            || self.now.has_redirect_for(&Address::new(name, ""))
    }

    fn lost_page(&self, page: &Page, new: Option<PageId>) -> LostAddress {
        let span = new.map_or(page, |new| &self.now[new]).source.first_line();
        let new = new.map(|new| Address::new(&self.now[new].name, ""));
        self.lost("the page", vec![Address::new(&page.name, "")], new, span)
    }

    fn lost_anchors(&self, pairs: &[(&'s Page, PageId)], renamed: &BTreeMap<PageName, PageId>) -> Vec<LostAddress> {
        let mut gone: Vec<(&Page, PageId, Bookmark)> = Vec::new();
        for &(old, new) in pairs {
            let of_page = bookmarks::of(old).into_iter().filter(|bookmark| self.is_lost(old, new, bookmark));
            gone.extend(of_page.map(|bookmark| (old, new, bookmark)));
        }
        if gone.is_empty() {
            return Vec::new();
        }
        let successors = Successors::new(self.before, self.now, renamed);
        let mut news: Vec<Option<Address>> = gone.iter().map(|(_, page, it)| successors.of(*page, it)).collect();
        forget_shared_headings(&gone, &mut news);

        let mut lost: Vec<LostAddress> = Vec::new();
        let mut index_of_heading: FxHashMap<(PageId, &str), usize> = FxHashMap::default();
        for ((old, page, bookmark), new) in gone.iter().zip(news) {
            let address = Address::new(&old.name, bookmark.anchor);
            if let Some(index) = index_of_heading.get(&(*page, bookmark.owner)) {
                lost[*index].old.push(address);
                continue;
            }
            if bookmark.is_heading() {
                index_of_heading.insert((*page, bookmark.anchor), lost.len());
            }
            let span = new.as_ref().and_then(|new| self.place_of(new));
            let span = span.unwrap_or_else(|| self.now[*page].source.first_line());
            let aliases = bookmark.aliases.iter().filter(|alias| !self.now.has_anchor(*page, alias));
            lost.push(LostAddress {
                aliases: aliases.map(|alias| Address::new(&old.name, alias)).collect(),
                ..self.lost(&format!("the {}", bookmark.noun), vec![address], new, span)
            });
        }
        lost
    }

    fn is_lost(&self, old: &Page, new: PageId, bookmark: &Bookmark) -> bool {
        let now = self.now;
        // Doxygen could give a symbol's entry, and a step anything.
        let may_be_pending =
            now[new].document.is_incomplete && (bookmark.noun == "symbol" || !now.pending.files.is_empty());
        let has_redirect = |page: &PageName| now.has_redirect_for(&Address::new(page, bookmark.anchor));
        // An overload's id spells out its parameters, and so changes with them.
        let is_namesake = |target: &Target| target.kind == TargetKind::Symbol && target.name == bookmark.name;
        let has_namesake = bookmark.noun == "symbol" && now[new].outline.targets.iter().any(is_namesake);
        !now.has_anchor(new, bookmark.anchor)
            && !has_namesake
            && !bookmarks::is_at_top(old, bookmark)
            && !may_be_pending
            && !has_redirect(&old.name)
            && !has_redirect(&now[new].name)
    }

    fn lost_redirects(&self) -> Vec<LostAddress> {
        let mut lost = Vec::new();
        for old in self.before.redirected_addresses().filter(|old| !self.now.has_redirect_for(old)) {
            let is_gone = match self.now.end_of(old) {
                End::Page { page, anchor } => !self.now.has_anchor(page, &anchor),
                End::Nothing => !self.is_still_served(&old.page),
                End::Url(_) | End::Absent | End::Cycle => false,
            };
            if is_gone && self.before.redirected(old).is_some() {
                lost.push(self.lost("the redirect", vec![old.clone()], None, self.now.config.span_of(&["redirects"])));
            }
        }
        lost
    }

    fn lost(&self, what: &str, old: Vec<Address>, new: Option<Address>, span: Span) -> LostAddress {
        let Address { page, anchor } = &old[0];
        let url = if anchor.is_empty() { page.html_path() } else { format!("{}#{anchor}", page.html_path()) };
        let message = format!("{what} at `{url}` in {} is gone, and no redirect leads on from there", self.revision);
        let help = match &new {
            Some(new) => format!("add `\"{}\" = \"{new}\"` under `[redirects]`, as `--fix` does", old[0]),
            None => format!("add `\"{}\" = \"PAGE#ANCHOR\"` under `[redirects]`, naming where to send readers", old[0]),
        };
        LostAddress { old, aliases: Vec::new(), new, finding: Diagnostic::new(Code::LostAddress, span, message, help) }
    }

    /// A heading keeps no position, so its line is searched for.
    fn place_of(&self, address: &Address) -> Option<Span> {
        let page = &self.now[self.now.page_named(&address.page)?];
        if let Some(target) = page.outline.targets.iter().find(|target| target.anchor == address.anchor) {
            return Some(target.span.clone());
        }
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

/// Where two headings seem to have become the same one, it is plain for neither.
fn forget_shared_headings(gone: &[(&Page, PageId, Bookmark)], news: &mut [Option<Address>]) {
    let mut claims: BTreeMap<Address, Vec<usize>> = BTreeMap::new();
    for (index, new) in news.iter().enumerate().filter(|(index, _)| gone[*index].2.is_heading()) {
        if let Some(new) = new {
            claims.entry(new.clone()).or_default().push(index);
        }
    }
    for index in claims.into_values().filter(|claimants| claimants.len() > 1).flatten() {
        news[index] = None;
    }
}

/// What stays of a title in its anchor and in its markup alike.
pub fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Tells each broken link to one of the `lost` addresses where that is now.
pub fn explain_broken_links(site: &Site, lost: &[LostAddress], findings: &mut [Diagnostic]) {
    let mut moves = BTreeMap::new();
    for address in lost {
        if let Some(new) = &address.new {
            moves.extend(address.old.iter().chain(&address.aliases).map(|old| (old, new)));
        }
    }
    let broken = findings.iter_mut().filter(|finding| matches!(finding.code, Code::BrokenAnchor | Code::BrokenLink));
    let mut broken: FxHashMap<_, _> =
        broken.map(|it| ((it.span.source.path.clone(), it.span.range.start), it)).collect();
    if moves.is_empty() || broken.is_empty() {
        return;
    }
    for from in site.page_ids() {
        for link in references(&site[from].document.blocks).into_iter().filter(|it| it.kind == ReferenceKind::Address) {
            if let Some(finding) = broken.get_mut(&(link.span.source.path.clone(), link.span.range.start))
                && let Some(new) = site.address_in(from, link).and_then(|old| moves.get(&old))
                && let Some(page) = site.page_named(&new.page)
            {
                finding.help = format!("it has moved: link to `{}`", site.link_between(from, page, &new.anchor));
            }
        }
    }
}
