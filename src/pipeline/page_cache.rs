//! The parsed pages, each kept until something changes that it was read from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::project_files::PageFile;
use super::{Changes, api_plan};
use crate::api::extract::{Answer, Answers, ApiAccess, Request};
use crate::config::{Config, Edition, EditionFact};
use crate::diagnostic::Diagnostic;
use crate::document::{Document, Page};
use crate::parse::{Context, parse_page};
use crate::source::{PageName, SharedSources, Source};
use crate::steps::FileSet;
use crate::{panics, progress};

/// Every save looks up every page. A smaller share of that is not worth handing to another thread.
const MIN_LOOKUPS_PER_TASK: usize = 1_000;

#[derive(Default)]
pub struct PageCache {
    pages: FxHashMap<PageName, CachedPage>,
    /// What the cached pages were told about the Doxygen projects that they asked for.
    api_answers: Answers,
}

struct CachedPage {
    page: Arc<Page>,
    /// The paths that the page read, or looked for and missed.
    dependencies: Vec<PathBuf>,
    /// What the page learnt about its edition. It is valid in every edition that agrees.
    edition_facts: BTreeSet<EditionFact>,
    api_requests: BTreeSet<Request>,
    /// Worked out only in a project that has a Doxyfile.
    linked_paths: OnceLock<Vec<PageName>>,
}

/// What is the same for all pages of one update.
#[derive(Clone, Copy)]
pub struct ReadContext<'a> {
    pub config: &'a Config,
    pub edition: &'a Edition,
    pub unwritten_outputs: &'a FileSet,
    pub is_superseded: &'a (dyn Fn() -> bool + Sync),
}

impl PageCache {
    /// Reads those of `files` that are not cached. Returns false if it was superseded before it had read them all.
    pub fn read_missing(&mut self, files: &[&PageFile], context: ReadContext) -> bool {
        let is_missing = |file: &&PageFile| !self.has(file, context.edition);
        let missing: Vec<&PageFile> =
            files.par_iter().with_min_len(MIN_LOOKUPS_PER_TASK).copied().filter(is_missing).collect();
        let shared_sources = SharedSources::default();
        let bar = progress::bar("Reading", missing.len());
        let read_unless_superseded = |file: &&PageFile| {
            if (context.is_superseded)() {
                return None;
            }
            bar.inc(1);
            Some(self.read(file, context, &shared_sources))
        };
        let read: Vec<CachedPage> = missing.par_iter().filter_map(read_unless_superseded).collect();
        let is_complete = read.len() == missing.len();
        self.pages.extend(read.into_iter().map(|cached| (cached.page.name.clone(), cached)));
        is_complete
    }

    fn has(&self, file: &PageFile, edition: &Edition) -> bool {
        let Some(cached) = self.pages.get(&file.name) else { return false };
        // `guide.rst` may have taken the place of `guide.md`.
        let is_same_file = cached.page.source.path.as_os_str() == file.path.as_os_str();
        is_same_file && cached.edition_facts.iter().all(|fact| edition.agrees_with(fact))
    }

    fn read(&self, file: &PageFile, context: ReadContext, shared_sources: &SharedSources) -> CachedPage {
        let ReadContext { config, edition, unwritten_outputs, .. } = context;
        let files = config.files().sharing(shared_sources);
        let api = ApiAccess::new(&self.api_answers);
        let (page, edition_facts) =
            parse_or_report_panic(file, Context { config, edition, files: &files, unwritten_outputs, api: &api });
        CachedPage {
            page: Arc::new(page),
            dependencies: files.dependencies(),
            edition_facts,
            api_requests: api.into_requests(),
            linked_paths: OnceLock::new(),
        }
    }

    /// The pages must have been read, as for the next two methods.
    pub fn pages(&self, files: &[&PageFile]) -> Vec<Arc<Page>> {
        files.par_iter().with_min_len(MIN_LOOKUPS_PER_TASK).map(|file| self.pages[&file.name].page.clone()).collect()
    }

    /// The Doxygen projects that the pages' directives ask for.
    pub fn api_requests(&self, files: &[&PageFile]) -> BTreeSet<&Request> {
        let of_page = |file: &&PageFile| &self.pages[&file.name].api_requests;
        files.par_iter().with_min_len(MIN_LOOKUPS_PER_TASK).flat_map_iter(of_page).collect()
    }

    /// See [`api_plan::linked_paths`].
    pub fn linked_paths(&self, name: &PageName, config: &Config) -> &[PageName] {
        let cached = &self.pages[name];
        cached.linked_paths.get_or_init(|| api_plan::linked_paths(&cached.page, config))
    }

    pub fn dependencies(&self) -> impl Iterator<Item = &PathBuf> {
        self.pages.values().flat_map(|cached| &cached.dependencies)
    }

    /// Forgets the pages that were given another answer, and returns whether there were any.
    pub fn set_api_answers(&mut self, answers: Answers) -> bool {
        let is_unchanged = |request: &Request| {
            let old = self.api_answers.get(request).unwrap_or(&Answer::Pending);
            let new = answers.get(request).unwrap_or(&Answer::Pending);
            old == new
        };
        let count_before = self.pages.len();
        self.pages.retain(|_, cached| cached.api_requests.iter().all(is_unchanged));
        self.api_answers = answers;
        self.pages.len() < count_before
    }

    pub fn forget(&mut self, changes: &Changes) {
        self.pages.retain(|_, cached| !changes.touch_any(&cached.dependencies));
    }

    pub fn forget_those_that_read_outside(&mut self, folder: &Path) {
        self.pages.retain(|_, cached| cached.dependencies.iter().all(|path| path.starts_with(folder)));
    }

    pub fn forget_all(&mut self) {
        self.pages.clear();
    }
}

/// A page that makes the parser panic becomes an empty one with a finding.
fn parse_or_report_panic(file: &PageFile, context: Context) -> (Page, BTreeSet<EditionFact>) {
    let parse = || parse_page(file.name.clone(), &file.path, file.syntax, context);
    match panics::catch_on_page("reading", &file.name, parse) {
        Ok(parsed) => parsed,
        Err(panic) => {
            let source = context.files.read(&file.path).unwrap_or_else(|_| Source::new(&file.path, ""));
            let finding = Diagnostic::for_panic("reading", &panic, source.first_line());
            let page = Page::new(file.name.clone(), source, Document::default(), vec![finding], "");
            (page, BTreeSet::new())
        }
    }
}
