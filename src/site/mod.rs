//! The pages as one site: what lists what, where each link leads, and what is wrong.
//!
//! A [`Site`] is made of parts with one job each, and every part is built from those before it:
//!
//! | Part | Answers |
//! | --- | --- |
//! | [`Pages`], [`PendingContent`], [`SiteFiles`] | Which pages and files exist, or will once a program has run |
//! | [`Toctrees`] | Which pages each page lists |
//! | [`Navigation`] | Where each page stands below the root page |
//! | [`PageRoles`] | Why a page is not in the navigation |
//! | [`Targets`], [`Symbols`], [`Numbers`], [`Redirects`] | What a name, an anchor or an old address stands for |
//!
//! [`Site::new`] builds them from the pages' outlines alone, and runs on every save in the preview.
//! `resolve` uses them to say where a link leads, and `check` follows every link for the findings.

mod check;
mod failures;
mod files;
pub mod lost_addresses;
mod navigation;
mod numbers;
mod pages;
mod pending;
pub mod placement;
mod redirects;
mod resolve;
mod revision;
mod roles;
mod symbols;
mod targets;
mod toctrees;
mod todos;

use std::borrow::Cow;
use std::ops::Index;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
pub use check::CheckResult;
use failures::Failures;
pub use files::Assets;
use files::SiteFiles;
pub use navigation::{Navigation, NodeId};
use numbers::{Number, Numbers};
use pages::Pages;
pub use pages::{GeneratedPage, PageId, PathForm};
pub use pending::Pending;
use pending::PendingContent;
pub use redirects::Address;
use redirects::Redirects;
use resolve::{LinkError, PathResolver, Resolver};
pub use resolve::{LinkTarget, PathStart};
pub use revision::Revision;
use roles::{PageRole, PageRoles};
use rustc_hash::FxHashSet;
use symbols::Symbols;
use targets::Targets;
pub use toctrees::{ContentsEntry, EntryTarget, ResolvedToctree, name_as_plain_entry};
use toctrees::{ToctreeResolver, Toctrees};

use crate::config::{Config, Edition};
use crate::diagnostic::{self, Diagnostic};
use crate::diagram::Drawings;
use crate::document::{Block, Page, Reference, Target, TargetKind, Toctree};
use crate::parse::toc::ExternalToc;
use crate::source::{PageName, Span};
use crate::symbol::{Query, Symbol};

/// All that a site is made from.
pub struct SiteInputs {
    pub config: Arc<Config>,
    pub edition: Edition,
    /// The pages that this edition leaves out. An index may list them all the same.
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
    /// The folder of each Doxygen project's reference pages, whether they are there or pending.
    pub api_folders: Vec<String>,
    pub revision: Revision,
}

pub struct Site {
    pub config: Arc<Config>,
    pub edition: Arc<Edition>,
    pub root: PageId,
    pub navigation: Navigation,
    pub files: SiteFiles,
    pub drawings: Drawings,
    pages: Arc<Pages>,
    pending: Arc<PendingContent>,
    toctrees: Toctrees,
    roles: PageRoles,
    targets: Targets,
    symbols: Symbols,
    numbers: Numbers,
    redirects: Redirects,
    /// What was found outside the pages, and while the parts were built.
    findings: Vec<Diagnostic>,
    failures: Failures,
    revision: Revision,
    on_demand: OnDemand,
}

/// What takes long, and is therefore worked out only when it is first asked for.
#[derive(Default)]
struct OnDemand {
    check: OnceLock<CheckResult>,
    todo_list: OnceLock<Vec<Block>>,
}

impl Site {
    pub fn new(inputs: SiteInputs) -> Result<Self> {
        let SiteInputs { config, toc, api_folders, mut findings, .. } = inputs;
        let toc = toc.as_deref();
        findings.extend_from_slice(&config.inventories().findings);
        if let Some(toc) = toc {
            findings.extend_from_slice(&toc.findings);
        }

        let edition = Arc::new(inputs.edition);
        let pages = Arc::new(Pages::new(&config, inputs.pages, inputs.excluded_pages));
        let pending = Arc::new(PendingContent::new(&config, inputs.pending, &api_folders));
        let files = SiteFiles::new(&config, &edition, &pending, inputs.static_files, inputs.theme_files);
        let root = pages.find_root(toc)?;

        let paths = PathResolver { config: &config, pages: &pages, pending: &pending, files: &files };
        let entries = ToctreeResolver { pages: &pages, pending: &pending };
        let mut toctrees = Toctrees::new(&pages, root, toc, entries, paths);
        let mut navigation = Navigation::new(&pages, &toctrees, root, &mut findings);
        if toctrees.add_unlisted_api_lists(&api_folders, &navigation, entries) {
            // Its cycles have just been reported.
            navigation = Navigation::new(&pages, &toctrees, root, &mut Vec::new());
        }
        let roles = PageRoles::new(entries, &toctrees, &navigation, root);

        let (((targets, duplicate_labels), numbers), ((symbols, duplicate_symbols), redirects)) = rayon::join(
            || (Targets::new(&pages, &roles), Numbers::new(&config, &pages, &toctrees, &navigation)),
            || (Symbols::new(&config, &pages, &roles, inputs.has_api), Redirects::new(&config, &pages, &pending)),
        );
        findings.extend(duplicate_labels);
        findings.extend(duplicate_symbols);

        Ok(Self {
            config,
            edition,
            root,
            navigation,
            files,
            drawings: inputs.drawings,
            pages,
            pending,
            toctrees,
            roles,
            targets,
            symbols,
            numbers,
            redirects,
            findings,
            failures: Failures::default(),
            revision: inputs.revision,
            on_demand: OnDemand::default(),
        })
    }

    // The site as a whole.

    /// The title from the settings, or else the root page's.
    pub fn title(&self) -> &str {
        self.config.settings.title.as_deref().unwrap_or_else(|| self[self.root].title())
    }

    /// What is worth telling the user, but is no finding.
    pub fn notes(&self) -> impl Iterator<Item = &String> {
        self.config.notes.iter().chain(&self.config.inventories().note).chain(&self.pending.note)
    }

    pub fn revision(&self) -> Option<&str> {
        self.revision.get(&self.config)
    }

    /// What the `todolist` directive shows.
    pub fn todo_list(&self) -> &[Block] {
        self.on_demand.todo_list.get_or_init(|| todos::list(self.standalone_pages().map(|page| &self[page])))
    }

    // Pages.

    pub fn page_ids(&self) -> impl ExactSizeIterator<Item = PageId> + use<> {
        self.pages.ids()
    }

    /// All pages but the fragments.
    pub fn standalone_pages(&self) -> impl Iterator<Item = PageId> {
        self.page_ids().filter(|page| !self.is_fragment(*page))
    }

    pub fn page_named(&self, name: &str) -> Option<PageId> {
        self.pages.named(name)
    }

    /// The page that `path`, from the docs folder, names with or without its suffix.
    pub fn page_at(&self, path: &str) -> Option<PageId> {
        self.pages.at(path)
    }

    /// The page that a link to `path`, from the docs folder, leads to, and how the path names it.
    pub fn page_linked_as(&self, path: &str) -> Option<(PageId, PathForm)> {
        self.pages.linked_as(path)
    }

    /// The page's file as it is named from the docs folder.
    pub fn file_of(&self, page: PageId) -> String {
        self.pages.file_of(page)
    }

    pub fn has_anchor(&self, page: PageId, anchor: &str) -> bool {
        self.pages.has_anchor(page, anchor)
    }

    /// Whether the page exists to be included, so that its links and labels count only there.
    pub fn is_fragment(&self, page: PageId) -> bool {
        self.roles.is_fragment(page)
    }

    /// Whether the page is missing from the navigation for no good reason.
    pub fn is_unindexed(&self, page: PageId) -> bool {
        self.roles.of(page) == PageRole::Unindexed
    }

    // Toctrees and numbers.

    /// The page's own toctrees in order, and then those that `_toc.yml` or a plain index gives it.
    pub fn toctrees(&self, page: PageId) -> &[ResolvedToctree] {
        self.toctrees.of(page)
    }

    /// Those that `_toc.yml` or a plain index gives the page.
    pub fn external_toctrees(&self, page: PageId) -> &[ResolvedToctree] {
        let own_count = self[page].outline.toctrees.len();
        &self.toctrees(page)[own_count..]
    }

    /// `toctree` is a block of the page.
    pub fn resolved_toctree(&self, page: PageId, toctree: &Arc<Toctree>) -> Option<&ResolvedToctree> {
        self.toctrees(page).iter().find(|resolved| Arc::ptr_eq(&resolved.toctree, toctree))
    }

    /// Whether the page lists other pages by its links and lines, because the site has no toctrees.
    pub fn is_plain_index(&self, page: PageId) -> bool {
        self.toctrees.is_plain_index(page)
    }

    /// Whether `span` is in the site's `_toc.yml`.
    pub fn is_in_external_toc(&self, span: &Span) -> bool {
        self.config.toc.as_ref().is_some_and(|toc| toc.path == span.source.path)
    }

    /// For an entry of `owner` at `span`: the folder from which its `target` is followed, and that target as it
    /// is written. The entries of `_toc.yml` start at the docs folder, and are given a leading slash when read.
    pub fn folder_and_path_of_entry<'t>(&self, owner: PageId, target: &'t str, span: &Span) -> (&str, &'t str) {
        if self.is_in_external_toc(span) {
            ("", target.trim_start_matches('/'))
        } else {
            (self[owner].name.folder(), target)
        }
    }

    /// The nested list of pages and sections that `owner` shows for one of its toctrees.
    pub fn contents<'s>(&'s self, owner: PageId, resolved: &'s ResolvedToctree) -> Vec<ContentsEntry<'s>> {
        self.toctrees.contents(owner, resolved, &resolved.toctree.options)
    }

    /// The number of the section or the figure with this anchor.
    pub fn number(&self, page: PageId, anchor: &str) -> Option<&Number> {
        self.numbers.at(page, anchor)
    }

    /// The number of the page's title.
    pub fn page_number(&self, page: PageId) -> Option<&Number> {
        self.numbers.of_title(page)
    }

    /// Fills in the text of a `numref` to `target`: `%s` or `{number}`, and `{name}`.
    pub fn fill_number(&self, target: &LinkTarget, pattern: &str) -> String {
        match target {
            LinkTarget::Page { page, anchor, .. } => self.numbers.fill_in(pattern, *page, anchor),
            _ => pattern.to_owned(),
        }
    }

    // Links.

    /// Where `reference`, which stands in the page `from`, leads.
    pub fn resolve(&self, from: PageId, reference: &Reference) -> Result<LinkTarget, LinkError> {
        Resolver { site: self, from }.resolve(reference)
    }

    /// Where a link to the file at `path`, from the docs folder, leads. `suffix` is its `?query#fragment`.
    pub fn file(&self, path: &str, suffix: &str) -> Result<LinkTarget, LinkError> {
        self.files.resolve(path, suffix)
    }

    /// The page and the anchor that a link names by their path, whether or not they exist.
    pub fn address_in(&self, from: PageId, link: &Reference) -> Option<Address> {
        Resolver { site: self, from }.written_address(link)
    }

    // Labels, terms and symbols.

    /// A symbol or an option may also be named without its scope, if that leaves no doubt.
    pub fn target(&self, kind: TargetKind, name: &str) -> Option<(PageId, &Target)> {
        match kind {
            TargetKind::Symbol => self.symbols.find(&Query::anywhere(name)),
            _ => self.targets.find(kind, name),
        }
    }

    /// In the order of the pages' names, and within a page in the order of its text.
    pub fn targets(&self) -> impl Iterator<Item = (PageId, &Target)> {
        self.standalone_pages().flat_map(|page| self[page].outline.targets.iter().map(move |target| (page, target)))
    }

    /// In the order in which links prefer them.
    pub fn symbols(&self) -> impl Iterator<Item = (PageId, &Target, &Symbol)> {
        self.symbols.iter()
    }

    pub fn has_c_or_cpp_symbols(&self) -> bool {
        self.symbols().any(|(_, _, symbol)| symbol.domain.is_c_or_cpp())
    }

    /// Where inline code leads by itself, if it names a symbol.
    pub fn autolink(&self, code: &str) -> Option<LinkTarget> {
        self.symbols.link_from_inline_code(code)
    }

    /// Whether a name in a block of C or C++ can lead anywhere.
    pub fn links_names_in_listings(&self) -> bool {
        self.symbols.links_from_code()
    }

    /// Where a name in a block of C or C++ leads. `is_call` tells whether a parenthesis follows it.
    pub fn symbol_in_listing(&self, written: &str, is_call: bool) -> Option<LinkTarget> {
        self.symbols.link_from_code_block(written, is_call)
    }

    // Redirects.

    /// The old names of pages, each with the place that it leads to.
    pub fn redirects(&self) -> impl Iterator<Item = (PageName, LinkTarget)> {
        self.redirects.of_all_pages()
    }

    /// Where the old name of a page leads.
    pub fn redirect(&self, old: &str) -> Option<(PageName, LinkTarget)> {
        self.redirects.of_page(old)
    }

    /// The anchors that lead away from a page, or from the old name of one.
    pub fn anchor_redirects(&self, page: &PageName) -> Vec<(&str, LinkTarget)> {
        self.redirects.of_anchors(page)
    }

    // Findings.

    /// Follows every link, for the findings and the files to copy.
    pub fn check(&self) -> &CheckResult {
        self.on_demand.check.get_or_init(|| check::whole_site(self))
    }

    /// The findings that need no other page's links to be followed, and so are quick to have.
    pub fn findings_within(&self, page: PageId) -> Vec<Diagnostic> {
        check::one_page(self, page)
    }

    /// If `work` panics, records a failure and returns `None`. `activity` is a word such as `rendering`.
    pub fn try_on_page<T>(&self, activity: &str, page: PageId, work: impl FnOnce() -> T) -> Option<T> {
        self.failures.catch(activity, &self[page], work)
    }

    /// What [`Self::try_on_page`] has caught so far.
    pub fn failures(&self) -> Vec<Diagnostic> {
        self.failures.so_far()
    }

    /// The findings of [`Self::check`], and the failures so far. Ask for them after rendering.
    pub fn all_findings(&self) -> Cow<'_, [Diagnostic]> {
        let checked = &self.check().findings;
        let mut findings = self.failures();
        if findings.is_empty() {
            return Cow::Borrowed(checked);
        }
        findings.extend_from_slice(checked);
        Cow::Owned(diagnostic::apply_levels_and_sort(findings, &self.config.levels))
    }
}

impl Index<PageId> for Site {
    type Output = Page;

    fn index(&self, id: PageId) -> &Page {
        &self.pages[id]
    }
}
