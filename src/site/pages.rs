//! The site's pages, and the names and paths by which each is found.

use std::ops::Index;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::config::Config;
use crate::diagnostic::human;
use crate::document::Page;
use crate::parse::toc::ExternalToc;
use crate::source::{PageName, path};

/// A page's position among the site's pages, which are sorted by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PageId(usize);

impl PageId {
    /// For a list that has an item for each page.
    pub(super) fn index(self) -> usize {
        self.0
    }
}

/// How a path names a page or a file.
#[derive(Clone, Copy, PartialEq)]
pub enum PathForm {
    /// `guide/index.md`
    File,
    /// `guide/index`
    Name,
    /// `guide/index.html`
    Html,
    /// `guide/`
    Folder,
}

pub struct Pages {
    config: Arc<Config>,
    sorted: Vec<Arc<Page>>,
    ids: FxHashMap<PageName, PageId>,
    /// The pages that only other editions have.
    excluded: FxHashSet<PageName>,
}

impl Pages {
    pub fn new(config: &Arc<Config>, sorted: Vec<Arc<Page>>, excluded: FxHashSet<PageName>) -> Self {
        let ids = sorted.iter().enumerate().map(|(index, page)| (page.name.clone(), PageId(index))).collect();
        Self { config: config.clone(), sorted, ids, excluded }
    }

    pub fn count(&self) -> usize {
        self.sorted.len()
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = PageId> + use<> {
        (0..self.sorted.len()).map(PageId)
    }

    pub fn parallel_ids(&self) -> impl IndexedParallelIterator<Item = PageId> + use<> {
        (0..self.sorted.len()).into_par_iter().map(PageId)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Page> {
        self.sorted.iter().map(Arc::as_ref)
    }

    pub fn find_root(&self, toc: Option<&ExternalToc>) -> Result<PageId> {
        let Some(toc) = toc else {
            return self.named(&self.config.root_page()).ok_or_else(|| self.config.missing_root_page());
        };
        let name = self.config.page_name(&toc.root);
        self.named(&name).ok_or_else(|| {
            let message = format!("no page is named `{name}`");
            human::fatal(&toc.root_span, &message, "`root` must name the first page of the site")
        })
    }

    pub fn named(&self, name: &str) -> Option<PageId> {
        self.ids.get(name).copied()
    }

    /// The page that `path`, from the docs folder, names with or without its suffix.
    pub fn at(&self, path: &str) -> Option<PageId> {
        self.with_file(path).or_else(|| self.named(path))
    }

    fn with_file(&self, file: &str) -> Option<PageId> {
        let (name, _) = self.config.split_suffix(file)?;
        self.named(name)
    }

    /// Like [`Self::at`], but a link may also name the page's HTML file, or the folder of an index.
    pub fn linked_as(&self, path: &str) -> Option<(PageId, PathForm)> {
        if let Some(stem) = path.strip_suffix(".html") {
            if let Some(page) = self.at(stem) {
                return Some((page, PathForm::Html));
            }
        } else if let Some(page) = self.with_file(path) {
            return Some((page, PathForm::File));
        } else if let Some(page) = self.named(path) {
            return Some((page, PathForm::Name));
        }
        let index = self.named(&path::join(path, "index")).or_else(|| self.named(&path::join(path, "README")))?;
        Some((index, PathForm::Folder))
    }

    /// The pages that a toctree's `pattern`, from the docs folder, matches.
    pub fn matching(&self, pattern: &str) -> Vec<PageId> {
        let pattern = self.without_suffix(pattern);
        let Ok(glob) = path::globs([pattern]) else { return Vec::new() };
        // The pages are sorted, so those that can match stand together.
        let prefix = literal_prefix(pattern);
        let first = self.sorted.partition_point(|page| *page.name < *prefix);
        let candidates = (first..self.count()).map(PageId).take_while(|page| self[*page].name.starts_with(prefix));
        candidates.filter(|page| glob.is_match(&*self[*page].name)).collect()
    }

    /// Whether `path`, from the docs folder and with or without a suffix, is a page of other editions.
    pub fn is_excluded(&self, path: &str) -> bool {
        self.excluded.contains(self.without_suffix(path))
    }

    /// Whether a toctree's `pattern` matches a page of other editions.
    pub fn matches_excluded(&self, pattern: &str) -> bool {
        let Ok(glob) = path::globs([pattern]) else { return false };
        self.excluded.iter().any(|name| glob.is_match(&**name))
    }

    pub fn without_suffix<'p>(&self, path: &'p str) -> &'p str {
        match self.config.split_suffix(path) {
            Some((name, _)) => name,
            None => path,
        }
    }

    pub fn has_anchor(&self, page: PageId, anchor: &str) -> bool {
        let is_known_to_browsers = anchor.is_empty() || anchor == "top" || anchor.contains(TEXT_FRAGMENT);
        is_known_to_browsers || self[page].outline.anchors.contains_key(anchor)
    }

    /// The page's file as it is named from the docs folder.
    pub fn file_of(&self, page: PageId) -> String {
        path::between(&self.config.docs, &self[page].source.path)
    }

    /// The address that a Markdown link in the page `from` would have.
    pub fn link_between(&self, from: PageId, to: PageId, anchor: &str) -> String {
        let file = path::relative(self[from].name.folder(), &self.file_of(to));
        if anchor.is_empty() {
            file
        } else if from == to {
            format!("#{anchor}")
        } else {
            format!("{file}#{anchor}")
        }
    }
}

impl Index<PageId> for Pages {
    type Output = Page;

    fn index(&self, id: PageId) -> &Page {
        &self.sorted[id.0]
    }
}

/// In a URL's fragment, this starts the words that the browser is to search the page for.
pub const TEXT_FRAGMENT: &str = ":~:";

/// The start of a glob pattern, up to its first wildcard.
pub fn literal_prefix(pattern: &str) -> &str {
    pattern.split(['*', '?', '[', '{']).next().unwrap_or_default()
}

/// The pages that docsbuild writes by itself, unless the user has one of that name.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum GeneratedPage {
    Index,
    Search,
}

impl GeneratedPage {
    pub const ALL: [Self; 2] = [Self::Index, Self::Search];

    /// Sphinx's module index has no page of its own here.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "genindex" | "modindex" | "py-modindex" => Some(Self::Index),
            "search" => Some(Self::Search),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Index => "genindex",
            Self::Search => "search",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Index => "Index",
            Self::Search => "Search",
        }
    }
}
