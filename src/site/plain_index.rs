//! Reads an `index.md` without toctrees as a table of contents: its links and names list pages.

use std::collections::VecDeque;
use std::slice;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::listing::Item;
use super::{EntryTarget, LinkTarget, PageId, ResolvedToctree, Site};
use crate::document::{Block, Reference, ReferenceKind, Toctree, ToctreeEntry, ToctreeOptions, plain_text, references};
use crate::source::path;

/// Breadth first, so that a passing link from a deeper index cannot take a page from its place.
pub fn add_listings(site: &mut Site) {
    let mut placed = FxHashSet::from_iter([site.root]);
    let mut waiting = VecDeque::from([site.root]);
    while let Some(owner) = waiting.pop_front() {
        let in_toctrees = site.toctrees(owner).iter().flat_map(ResolvedToctree::pages);
        waiting.extend(in_toctrees.filter(|page| placed.insert(*page)));
        if !site.is_plain_index(owner) {
            continue;
        }
        let mut reader = Reader { site, owner, placed: &mut placed, groups: Vec::new(), caption: None };
        reader.blocks(&site[owner].document.blocks, 0);
        let is_divided = reader.groups.len() > 1;
        let listings: Vec<_> = reader.groups.into_iter().map(|group| group.into_listing(is_divided)).collect();
        waiting.extend(listings.iter().flat_map(ResolvedToctree::pages));
        site.listings[owner.0].extend(listings);
    }
}

impl Site {
    pub fn is_plain_index(&self, page: PageId) -> bool {
        let is_index = page == self.root || path::file_name(&self[page].name) == "index";
        self.index_kind == super::IndexKind::Plain && is_index && self[page].outline.toctrees.is_empty()
    }
}

/// The pages under one heading, or under one list item that is no link.
struct Group {
    caption: Option<String>,
    entries: Vec<ToctreeEntry>,
    items: Vec<Item>,
}

impl Group {
    fn into_listing(self, shows_caption: bool) -> ResolvedToctree {
        let options = ToctreeOptions {
            caption: self.caption.filter(|_| shows_caption),
            is_hidden: true,
            ..ToctreeOptions::default()
        };
        let toctree = Toctree { span: self.entries[0].span.clone(), entries: self.entries, options };
        ResolvedToctree { toctree: Arc::new(toctree), items: self.items, missing: Vec::new(), repeated: Vec::new() }
    }
}

struct Reader<'a> {
    site: &'a Site,
    owner: PageId,
    placed: &'a mut FxHashSet<PageId>,
    groups: Vec<Group>,
    /// Set while the next page is to start a group.
    caption: Option<Option<String>>,
}

impl Reader<'_> {
    fn blocks(&mut self, blocks: &[Block], depth: usize) {
        for block in blocks {
            match block {
                Block::List(list) => list.items.iter().for_each(|item| self.list_item(item, depth)),
                Block::Heading(heading) if references(slice::from_ref(block)).is_empty() => {
                    self.caption = Some((heading.level > 1).then(|| plain_text(&heading.content)));
                }
                _ => drop(self.mentions(block, depth)),
            }
        }
    }

    fn list_item(&mut self, item: &[Block], depth: usize) {
        let [first @ (Block::Plain(label) | Block::Paragraph(label)), rest @ ..] = item else {
            return self.blocks(item, depth);
        };
        if self.mentions(first, depth) {
            self.blocks(rest, depth + 1);
        } else if depth == 0 && !rest.is_empty() {
            self.caption = Some(Some(plain_text(label)));
            self.blocks(rest, depth);
            self.caption = Some(None);
        } else {
            self.blocks(rest, depth);
        }
    }

    /// Says whether `block` lists any page.
    fn mentions(&mut self, block: &Block, depth: usize) -> bool {
        let mut lists_any = false;
        for reference in references(slice::from_ref(block)) {
            if let Some(page) = self.page_behind(reference).filter(|page| self.placed.insert(*page)) {
                self.add(page, reference, depth);
                lists_any = true;
            }
        }
        lists_any
    }

    /// A link lists its page even if its fragment is wrong.
    fn page_behind(&self, reference: &Reference) -> Option<PageId> {
        let name = match reference.kind {
            ReferenceKind::Address => reference.name.split('#').next()?,
            ReferenceKind::Page | ReferenceKind::ListedName => &reference.name,
            _ => return None,
        };
        match self.site.resolve(self.owner, &Reference { name: name.to_owned(), ..reference.clone() }) {
            Ok(LinkTarget::Page { page, .. }) => Some(page),
            _ => None,
        }
    }

    fn add(&mut self, page: PageId, reference: &Reference, depth: usize) {
        if let Some(caption) = self.caption.take().or(self.groups.is_empty().then_some(None)) {
            self.groups.push(Group { caption, entries: Vec::new(), items: Vec::new() });
        }
        if let Some(group) = self.groups.last_mut() {
            group.items.push(Item { target: EntryTarget::Page(page), entry: group.entries.len(), depth });
            group.entries.push(ToctreeEntry {
                title: None,
                target: reference.name.clone(),
                is_glob: false,
                span: reference.span.clone(),
            });
        }
    }
}
