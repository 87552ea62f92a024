//! Which pages each page lists: by its own toctrees, by `_toc.yml`, or as a plain index.

mod api_lists;
mod contents;
mod plain_index;
mod resolve;

use std::sync::Arc;

pub use contents::ContentsEntry;
pub use plain_index::name_as_plain_entry;
use rayon::prelude::*;
pub use resolve::{EntryTarget, Item, ResolvedToctree, ToctreeResolver};

use super::pages::Pages;
use super::resolve::PathResolver;
use super::{Navigation, PageId};
use crate::document::ToctreeOptions;
use crate::parse::toc::ExternalToc;
use crate::source::path;

/// Most pages have no toctree, so a smaller share of them is not worth handing to another thread.
const MIN_PAGES_PER_TASK: usize = 256;

/// How the site lists its pages.
#[derive(Clone, Copy, PartialEq)]
pub enum IndexKind {
    /// In `_toc.yml`.
    ExternalToc,
    Toctrees,
    /// By the links and lines of its `index` pages, because the root page has no toctree.
    Plain,
}

pub struct Toctrees {
    pub kind: IndexKind,
    pages: Arc<Pages>,
    root: PageId,
    /// A page's own toctrees in order, and then those that `_toc.yml` or a plain index gives it.
    by_page: Vec<Vec<ResolvedToctree>>,
    /// Those that `_toc.yml` puts under a page that does not exist. They list nothing, but are checked.
    pub ownerless: Vec<ResolvedToctree>,
}

impl Toctrees {
    pub fn new(
        pages: &Arc<Pages>,
        root: PageId,
        toc: Option<&ExternalToc>,
        entries: ToctreeResolver,
        paths: PathResolver,
    ) -> Self {
        let root_has_toctrees =
            !pages[root].outline.toctrees.is_empty() || !pages[root].document.toctrees_of_other_editions.is_empty();
        let kind = match toc {
            Some(_) => IndexKind::ExternalToc,
            None if root_has_toctrees => IndexKind::Toctrees,
            None => IndexKind::Plain,
        };
        let own_toctrees = |page: PageId| -> Vec<ResolvedToctree> {
            pages[page].outline.toctrees.iter().map(|toctree| entries.resolve(page, toctree)).collect()
        };
        let by_page = pages.parallel_ids().with_min_len(MIN_PAGES_PER_TASK).map(own_toctrees).collect();

        let mut toctrees = Self { kind, pages: pages.clone(), root, by_page, ownerless: Vec::new() };
        if let Some(toc) = toc {
            toctrees.add_external(toc, entries);
        } else if kind == IndexKind::Plain {
            plain_index::add_all(&mut toctrees, paths);
        }
        toctrees
    }

    fn add_external(&mut self, toc: &ExternalToc, entries: ToctreeResolver) {
        for (owner, toctree) in &toc.toctrees {
            match self.pages.at(&path::join("", owner)) {
                Some(owner) => self.add(owner, entries.resolve(owner, toctree)),
                None => self.ownerless.push(entries.resolve(self.root, toctree)),
            }
        }
    }

    /// Lists the parts of each API reference that the docs leave out. Returns whether there were any.
    pub fn add_unlisted_api_lists(
        &mut self,
        api_folders: &[String],
        navigation: &Navigation,
        entries: ToctreeResolver,
    ) -> bool {
        let mut has_added = false;
        for folder in api_folders {
            if let Some((owner, toctree)) = api_lists::toctree_for_unlisted(self, navigation, folder) {
                self.add(owner, entries.resolve(owner, &Arc::new(toctree)));
                has_added = true;
            }
        }
        has_added
    }

    fn add(&mut self, owner: PageId, resolved: ResolvedToctree) {
        self.by_page[owner.index()].push(resolved);
    }

    pub fn of(&self, page: PageId) -> &[ResolvedToctree] {
        &self.by_page[page.index()]
    }

    pub fn pages_listed_by(&self, owner: PageId) -> impl Iterator<Item = PageId> {
        self.of(owner).iter().flat_map(ResolvedToctree::pages)
    }

    pub fn is_plain_index(&self, page: PageId) -> bool {
        self.kind == IndexKind::Plain
            && (page == self.root || path::file_name(&self.pages[page].name) == "index")
            && self.pages[page].outline.toctrees.is_empty()
    }

    /// The nested list of pages and sections that `owner` would show for `resolved` with these `options`.
    pub fn contents<'s>(
        &'s self,
        owner: PageId,
        resolved: &'s ResolvedToctree,
        options: &ToctreeOptions,
    ) -> Vec<ContentsEntry<'s>> {
        contents::expand(self, owner, resolved, options)
    }
}
