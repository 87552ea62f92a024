//! Reads an `index.md` without toctrees as a table of contents: its links and names list pages.

use std::collections::VecDeque;
use std::slice;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{EntryTarget, Item, ResolvedToctree, Toctrees};
use crate::document::{Block, Reference, ReferenceKind, Toctree, ToctreeEntry, ToctreeOptions, plain_text, references};
use crate::site::PageId;
use crate::site::resolve::PathResolver;

/// The path of the page that `reference` would list in a plain index, if it is of a kind that can list one.
pub fn name_as_plain_entry(reference: &Reference) -> Option<&str> {
    match reference.kind {
        // A link lists its page even if its fragment is wrong.
        ReferenceKind::Address => reference.name.split('#').next(),
        ReferenceKind::Page | ReferenceKind::ListedName => Some(&reference.name),
        _ => None,
    }
}

/// Gives toctrees to each plain index that can be reached from the root page. It goes breadth
/// first, so that a passing link in a deeper index cannot take a page from its place.
pub fn add_all(toctrees: &mut Toctrees, paths: PathResolver) {
    let mut listed = FxHashSet::from_iter([toctrees.root]);
    let mut waiting = VecDeque::from([toctrees.root]);
    while let Some(owner) = waiting.pop_front() {
        for page in toctrees.pages_listed_by(owner) {
            if listed.insert(page) {
                waiting.push_back(page);
            }
        }
        if !toctrees.is_plain_index(owner) {
            continue;
        }
        let mut reader = Reader { paths, owner, listed: &mut listed, groups: vec![Group::default()] };
        reader.read_blocks(&paths.pages[owner].document.blocks, 0);
        for resolved in reader.into_toctrees() {
            waiting.extend(resolved.pages());
            toctrees.add(owner, resolved);
        }
    }
}

/// The pages under one heading, or under one list item that is no link.
#[derive(Default)]
struct Group {
    caption: Option<String>,
    entries: Vec<ToctreeEntry>,
    items: Vec<Item>,
}

impl Group {
    fn add(&mut self, page: PageId, reference: &Reference, depth: usize) {
        self.items.push(Item { target: EntryTarget::Page(page), entry: self.entries.len(), depth });
        let (target, span) = (reference.name.clone(), reference.span.clone());
        self.entries.push(ToctreeEntry { title: None, target, is_glob: false, span });
    }

    /// The group must not be empty.
    fn into_toctree(self) -> ResolvedToctree {
        // The page shows its links itself.
        let options = ToctreeOptions { caption: self.caption, is_hidden: true, ..ToctreeOptions::default() };
        let toctree = Toctree { span: self.entries[0].span.clone(), entries: self.entries, options };
        ResolvedToctree::new(Arc::new(toctree), self.items)
    }
}

struct Reader<'a> {
    paths: PathResolver<'a>,
    owner: PageId,
    /// The pages that have a place already, in this index or in another.
    listed: &'a mut FxHashSet<PageId>,
    /// Pages are added to the last of them.
    groups: Vec<Group>,
}

impl Reader<'_> {
    fn read_blocks(&mut self, blocks: &[Block], depth: usize) {
        for block in blocks {
            match block {
                Block::List(list) => {
                    for item in &list.items {
                        self.read_list_item(item, depth);
                    }
                }
                Block::Heading(heading) if references(slice::from_ref(block)).is_empty() => {
                    let is_title = heading.level <= 1;
                    self.start_group(if is_title { None } else { Some(plain_text(&heading.content)) });
                }
                _ => {
                    self.add_linked_pages(block, depth);
                }
            }
        }
    }

    fn read_list_item(&mut self, item: &[Block], depth: usize) {
        let [first @ (Block::Plain(text) | Block::Paragraph(text)), rest @ ..] = item else {
            return self.read_blocks(item, depth);
        };
        let lists_page = self.add_linked_pages(first, depth);
        if lists_page {
            self.read_blocks(rest, depth + 1);
        } else if depth == 0 && !rest.is_empty() {
            self.start_group(Some(plain_text(text)));
            self.read_blocks(rest, depth);
            self.start_group(None);
        } else {
            self.read_blocks(rest, depth);
        }
    }

    fn start_group(&mut self, caption: Option<String>) {
        self.groups.push(Group { caption, ..Group::default() });
    }

    /// Returns whether `block` lists any page.
    fn add_linked_pages(&mut self, block: &Block, depth: usize) -> bool {
        let mut lists_page = false;
        for reference in references(slice::from_ref(block)) {
            if let Some(name) = name_as_plain_entry(reference)
                && let Some(page) = self.paths.page_listed_as(self.owner, reference, name)
                && self.listed.insert(page)
                && let Some(group) = self.groups.last_mut()
            {
                group.add(page, reference, depth);
                lists_page = true;
            }
        }
        lists_page
    }

    fn into_toctrees(mut self) -> Vec<ResolvedToctree> {
        self.groups.retain(|group| !group.entries.is_empty());
        // A caption is there to tell groups apart.
        if let [only] = &mut self.groups[..] {
            only.caption = None;
        }
        self.groups.into_iter().map(Group::into_toctree).collect()
    }
}
