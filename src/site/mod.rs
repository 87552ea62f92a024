//! The pages as one site: what lists what, where each link leads, and what is wrong.
//!
//! [`Site::new`] reads only outlines, and is cheap enough to run on every change.
//! [`Site::check`] then follows every link.

mod api;
mod bookmarks;
mod check;
mod collisions;
mod contents;
mod explain;
mod explain_moves;
mod explain_other_projects;
mod explain_symbols;
mod failures;
mod listing;
mod listing_names;
pub mod lost_addresses;
mod navigation;
mod numbers;
mod other_projects;
mod pending;
pub mod placement;
mod plain_index;
mod redirects;
mod resolve;
mod successors;
mod symbols;
mod targets;
mod todos;
mod variant_leaks;

use std::collections::BTreeMap;
use std::ops::Index;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;
pub use check::CheckResult;
pub use contents::ContentsEntry;
pub use listing::{EntryTarget, GeneratedPage, ResolvedToctree};
pub use navigation::{Navigation, NodeId};
use numbers::Numbers;
pub use pending::Pending;
pub use redirects::Address;
pub use resolve::LinkTarget;
use rustc_hash::{FxHashMap, FxHashSet};
use targets::Targets;

use crate::config::{Config, Edition};
use crate::diagnostic::{Diagnostic, human};
use crate::diagram::Drawings;
use crate::document::{Block, Page};
use crate::parse::toc::ExternalToc;
use crate::source::{Files, PageName, path, revision};

/// A page's position among the site's pages, which are sorted by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PageId(usize);

/// Files that are copied as they are, by their path in the site.
pub type Assets = BTreeMap<String, PathBuf>;

/// All that a site is made from.
pub struct SiteInputs {
    pub config: Arc<Config>,
    pub edition: Edition,
    /// Those that this edition leaves out. An index may list them.
    pub excluded_pages: FxHashSet<PageName>,
    /// Sorted by name, with no name twice.
    pub pages: Vec<Arc<Page>>,
    pub toc: Option<Arc<ExternalToc>>,
    pub static_files: Arc<Assets>,
    pub theme_files: Arc<Assets>,
    /// What was found outside the pages.
    pub findings: Vec<Diagnostic>,
    pub pending: Pending,
    pub drawings: Drawings,
    /// Whether Doxygen's symbols are known.
    pub has_api: bool,
    /// Of each Doxygen project's reference pages, be they there or pending.
    pub api_folders: Vec<String>,
}

pub struct Site {
    pub config: Arc<Config>,
    pub edition: Edition,
    pub root: PageId,
    pub navigation: Navigation,
    /// Records the files that links and the theme ask for.
    pub files: Files,
    /// The project's own, by their path in its theme folder.
    pub theme_files: Arc<Assets>,
    pub drawings: Drawings,
    pages: Vec<Arc<Page>>,
    ids: FxHashMap<PageName, PageId>,
    static_files: Arc<Assets>,
    /// By page: its own toctrees in order, then what `_toc.yml` or a plain index gives it.
    listings: Vec<Vec<ResolvedToctree>>,
    index_kind: IndexKind,
    included: FxHashSet<PathBuf>,
    excluded_pages: FxHashSet<PageName>,
    /// The pages that only other editions list.
    withheld: FxHashSet<PageId>,
    pending: Pending,
    has_api: bool,
    api_folders: Vec<String>,
    targets: Targets,
    symbols: symbols::Symbols,
    numbers: Numbers,
    findings: Vec<Diagnostic>,
    failures: failures::Failures,
    redirects: OnceLock<redirects::Redirects>,
    todo_list: OnceLock<Vec<Block>>,
    check: OnceLock<CheckResult>,
    revision: OnceLock<Option<String>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum IndexKind {
    ExternalToc,
    Toctrees,
    Plain,
}

impl Site {
    pub fn new(contents: SiteInputs) -> Result<Self> {
        let SiteInputs { config, edition, excluded_pages, pages, toc, static_files, theme_files, mut findings, .. } =
            contents;
        let ids: FxHashMap<_, _> =
            pages.iter().enumerate().map(|(index, page)| (page.name.clone(), PageId(index))).collect();
        findings.extend(config.inventories().findings.iter().cloned());
        let root = find_root(&config, toc.as_deref(), &ids)?;
        let index_kind = match toc {
            Some(_) => IndexKind::ExternalToc,
            None if pages[root.0].outline.toctrees.is_empty()
                && pages[root.0].document.toctrees_of_other_editions.is_empty() =>
            {
                IndexKind::Plain
            }
            None => IndexKind::Toctrees,
        };
        let mut site = Self {
            files: config.files(),
            included: pages.iter().flat_map(|page| page.document.includes.iter().cloned()).collect(),
            config,
            root,
            edition,
            excluded_pages,
            withheld: FxHashSet::default(),
            revision: OnceLock::new(),
            pages,
            ids,
            static_files,
            theme_files,
            index_kind,
            pending: contents.pending,
            drawings: contents.drawings,
            has_api: contents.has_api,
            api_folders: contents.api_folders,
            listings: Vec::new(),
            navigation: Navigation::default(),
            targets: Targets::default(),
            symbols: Default::default(),
            numbers: Numbers::default(),
            findings: Vec::new(),
            failures: Default::default(),
            redirects: OnceLock::new(),
            todo_list: OnceLock::new(),
            check: OnceLock::new(),
        };
        site.listings = listing::resolve_all(&site, toc.as_deref());
        if index_kind == IndexKind::Plain {
            plain_index::add_listings(&mut site);
        }
        site.navigation = Navigation::new(&site, &mut findings);
        if api::adopt_unlisted(&mut site) {
            site.navigation = Navigation::new(&site, &mut Vec::new());
        }
        site.withheld = listing::withheld_pages(&site);
        site.targets = Targets::new(&site, &mut findings);
        site.symbols = symbols::collect(&site, &mut findings);
        site.numbers = Numbers::new(&site);
        findings.extend(toc.iter().flat_map(|toc| toc.findings.clone()));
        Ok(Self { findings, ..site })
    }

    pub fn page_ids(&self) -> impl ExactSizeIterator<Item = PageId> + use<> {
        (0..self.pages.len()).map(PageId)
    }

    pub fn page_named(&self, name: &str) -> Option<PageId> {
        self.ids.get(name).copied()
    }

    /// The page that `path`, from the docs folder, names with or without its suffix.
    pub fn page_at(&self, path: &str) -> Option<PageId> {
        self.config.split_suffix(path).and_then(|(name, _)| self.page_named(name)).or_else(|| self.page_named(path))
    }

    pub fn toctrees(&self, page: PageId) -> &[ResolvedToctree] {
        &self.listings[page.0]
    }

    /// The title from the settings, or else the root page's.
    pub fn title(&self) -> &str {
        self.config.settings.title.as_deref().unwrap_or_else(|| self[self.root].title())
    }

    /// Whether the page exists to be included, so that its links and labels count only there.
    pub fn is_fragment(&self, page: PageId) -> bool {
        self.navigation.node_of(page).is_none() && self.included.contains(&self[page].source.path)
    }

    pub fn is_unindexed(&self, page: PageId) -> bool {
        let is_readme = || self[page].name.eq_ignore_ascii_case(&path::join(self[self.root].name.folder(), "README"));
        self.navigation.node_of(page).is_none()
            && !self[page].document.has_flag("orphan")
            && !self.is_fragment(page)
            && !self.withheld.contains(&page)
            && !is_readme()
            && !self.may_be_listed_by_pending(page)
    }

    /// What is worth telling the user, but is no finding.
    pub fn notes(&self) -> impl Iterator<Item = &String> {
        self.config.notes.iter().chain(&self.config.inventories().note).chain(&self.pending.note)
    }

    /// Runs git, unless the environment or the settings give the answer.
    pub fn revision(&self) -> Option<&str> {
        let find = || {
            let given = std::env::var("DOCSBUILD_REVISION").ok().or_else(|| self.config.settings.revision.clone());
            given.or_else(|| revision::describe(&self.config.project_root)).filter(|revision| !revision.is_empty())
        };
        self.revision.get_or_init(find).as_deref()
    }

    /// Whether `path`, from the docs folder and with or without a suffix, is a page of other editions.
    fn is_excluded_page(&self, path: &str) -> bool {
        self.excluded_pages.contains(self.config.split_suffix(path).map_or(path, |(name, _)| name))
    }

    /// The findings, and the files to copy.
    pub fn check(&self) -> &CheckResult {
        self.check.get_or_init(|| CheckResult::of(self))
    }

    /// The page's file as it is named from the docs folder.
    fn file_of(&self, page: PageId) -> String {
        self.in_docs(&self[page].source.path)
    }

    fn in_docs(&self, file: &Path) -> String {
        path::between(&self.config.docs, file)
    }
}

impl Index<PageId> for Site {
    type Output = Page;

    fn index(&self, id: PageId) -> &Page {
        &self.pages[id.0]
    }
}

fn find_root(config: &Config, toc: Option<&ExternalToc>, ids: &FxHashMap<PageName, PageId>) -> Result<PageId> {
    let name = toc.map_or_else(|| config.root_page(), |toc| config.page_name(&toc.root));
    match (ids.get(&name), toc) {
        (Some(root), _) => Ok(*root),
        (None, Some(toc)) => Err(human::fatal(
            &toc.root_span,
            &format!("no page is named `{name}`"),
            "`root` must name the first page of the site",
        )),
        (None, None) => Err(config.missing_root_page()),
    }
}
