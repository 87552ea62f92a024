//! From files to a [`Site`]: the one way through, and the only owner of caches.
//!
//! [`Pipeline::update`] forgets what depended on the changed paths and reads it again. A clean
//! build is the first update of a new pipeline, so there is no second path to go stale.

mod api_plan;
mod changes;
mod inventory;
mod programs;
mod public_symbols;
mod reference;
#[cfg(test)]
mod tests;
mod worker;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context as _, Result};
use api_plan::{ApiPlan, Prose};
pub use changes::Changes;
use inventory::{Inventory, PageFile};
use programs::Programs;
use rayon::prelude::*;
use reference::CachedReferences;
use rustc_hash::FxHashMap;

use crate::api::extract::{Answer, Answers, ApiAccess, Request};
use crate::config::{Config, Edition, EditionFact, Format, Overrides};
use crate::diagnostic::Diagnostic;
use crate::diagram::Drawings;
use crate::document::{Document, Page};
use crate::panics;
use crate::parse::toc::{self, ExternalToc};
use crate::parse::{Context, parse_page};
use crate::progress;
use crate::site::{Pending, Site, SiteInputs};
use crate::source::{PageName, SharedSources, Source, Tree, path};
use crate::steps::{FileSet, Plan, Report, Step};

pub struct Pipeline {
    docs: PathBuf,
    overrides: Overrides,
    variant: Option<String>,
    format: Format,
    setup: Option<Setup>,
    inventory: Option<Arc<Inventory>>,
    pages: FxHashMap<PageName, CachedPage>,
    programs: Programs,
    references: CachedReferences,
    drawings: Drawings,
    /// What the cached pages were told about the Doxygen projects that they asked for.
    answers: Answers,
}

/// What every page depends on.
#[derive(Clone)]
struct Setup {
    config: Arc<Config>,
    toc: Option<Arc<ExternalToc>>,
    is_stale: bool,
}

struct CachedPage {
    page: Arc<Page>,
    dependencies: Vec<PathBuf>,
    edition_facts: BTreeSet<EditionFact>,
    requests: BTreeSet<Request>,
    /// Worked out only in a project that has a Doxyfile.
    mentions: OnceLock<Vec<PageName>>,
}

impl Pipeline {
    /// `docs` must be canonical. It runs no program until it is allowed to.
    pub fn new(docs: PathBuf, overrides: Overrides) -> Self {
        let (pages, programs, references, answers) = Default::default();
        Self {
            docs,
            overrides,
            variant: None,
            format: Format::Html,
            setup: None,
            inventory: None,
            pages,
            programs,
            references,
            drawings: Drawings::default(),
            answers,
        }
    }

    /// Lets updates run the project's steps and, unless it `skips_api`, Doxygen.
    pub fn allow_programs(&mut self, report: Report, skips_api: bool) {
        (self.programs.report, self.programs.skips_api) = (Some(report), skips_api);
    }

    /// Lets updates run Doxygen in a way that is safe on a stranger's files, and no step.
    pub fn allow_isolated_doxygen(&mut self, report: Report) {
        (self.programs.report, self.programs.isolated) = (Some(report), Some(Default::default()));
    }

    /// A new pipeline for another revision, which may run what this one may.
    pub fn for_tree(&self, tree: Tree) -> Self {
        let mut other = Self::new(self.docs.clone(), Overrides { tree, ..self.overrides.clone() });
        (other.programs.report, other.programs.isolated) = (self.programs.report, self.programs.isolated.clone());
        other
    }

    /// Leaves the steps out of what [`Self::allow_programs`] allows.
    pub fn skip_steps(&mut self) {
        self.programs.skips_steps = true;
    }

    /// From now on updates do not wait for programs; `wake` is called when one has ended.
    pub fn run_programs_in_background(&mut self, wake: impl Fn() + Send + Sync + 'static) {
        self.programs.wake = Some(Arc::new(wake));
    }

    /// As of the last update.
    pub fn needs_doxygen(&self) -> bool {
        self.programs.jobs().any(|job| job.runs_doxygen())
    }

    pub fn steps(&self) -> &[Step] {
        &self.programs.plan.steps
    }

    /// `file` is from the docs folder.
    pub fn is_made_by_step(&self, file: &str) -> bool {
        self.programs.plan.outputs.contains(&path::normalize(&self.docs.join(file)))
    }

    /// What the programs read and write, and the folders that hold it.
    pub fn program_files(&self) -> (Vec<FileSet>, &[PathBuf]) {
        (self.programs.file_sets().cloned().collect(), self.programs.folders())
    }

    /// Chooses what later updates make. Only pages that differ between editions are read again.
    pub fn select(&mut self, variant: Option<&str>, format: Format) {
        (self.variant, self.format) = (variant.map(String::from), format);
    }

    /// Makes later updates read `tree`, whose docs folder differs from the present one only in `changes`.
    pub fn switch_tree(&mut self, tree: Tree, changes: &Changes) {
        let is_in_docs = |path: &PathBuf| path.starts_with(&self.docs);
        self.pages.retain(|_, cached| cached.dependencies.iter().all(is_in_docs));
        self.forget(changes);
        self.programs.forget_doxygen();
        self.overrides.tree = tree;
        self.inventory = None;
        if let Some(setup) = &mut self.setup {
            setup.is_stale = true;
        }
    }

    pub fn config(&mut self) -> Result<Arc<Config>> {
        Ok(self.setup()?.config)
    }

    pub fn update(&mut self, changes: &Changes) -> Result<Site> {
        self.update_unless(changes, &|| false)?.context("the update was given up")
    }

    /// Like [`Self::update`], but gives up once `is_superseded`. What it has read by then is kept.
    pub fn update_unless(
        &mut self,
        changes: &Changes,
        is_superseded: &(dyn Fn() -> bool + Sync),
    ) -> Result<Option<Site>> {
        self.forget(changes);
        self.programs.notice(changes);
        self.setup()?;
        if let Some(written) = self.programs.advance_steps()? {
            self.forget(&written);
            self.inventory = None;
        }
        let Setup { config, toc, .. } = self.setup()?;
        let edition = Edition::new(&config, self.variant.as_deref(), self.format)?;
        let inventory = match &self.inventory {
            Some(inventory) => inventory.clone(),
            None => self.inventory.insert(Arc::new(Inventory::take(&config, &self.programs.plan.outputs)?)).clone(),
        };
        let (unwritten_outputs, root) = (self.programs.unwritten_outputs().clone(), config.root_page());
        let made = inventory.pages.iter().filter(|file| !unwritten_outputs.contains(&file.path) || file.name == root);
        let (excluded, wanted): (Vec<&PageFile>, Vec<&PageFile>) = made.partition(|file| {
            edition.excludes(&file.relative) || toc.as_ref().is_some_and(|toc| toc.excludes(&file.name))
        });

        let read = |pipeline: &mut Self| pipeline.read(&wanted, &config, &edition, is_superseded);
        if !read(self) {
            return Ok(None);
        }
        // The pages say whether Doxygen is wanted, and those that embed its output are then read again.
        let plan = self.plan_api(&inventory, &wanted, toc.as_deref(), &config, &edition);
        self.programs.advance_doxygen(plan.jobs.iter().map(|planned| planned.job.clone()), &config)?;
        self.references.update(&plan, &self.programs, &config, &edition);
        if self.set_answers(plan.answers(&self.programs)) && !read(self) {
            return Ok(None);
        }
        let is_api_pending = self.programs.jobs().any(|job| self.programs.api(job).is_none());
        let mut contents = SiteInputs {
            pages: wanted.iter().map(|file| self.pages[&file.name].page.clone()).collect(),
            excluded_pages: excluded.iter().map(|file| file.name.clone()).collect(),
            static_files: inventory.static_files.clone(),
            theme_files: inventory.theme_files.clone(),
            findings: inventory.findings.iter().chain(self.programs.findings()).cloned().chain(plan.findings).collect(),
            pending: Pending { files: unwritten_outputs, has_api: is_api_pending, note: None },
            drawings: Drawings::default(),
            has_api: !plan.jobs.is_empty() && !is_api_pending,
            api_folders: plan.jobs.into_iter().filter_map(|planned| Some(planned.layout?.folder)).collect(),
            config,
            edition,
            toc,
        };
        self.references.add_to(&mut contents);
        let cache = self.programs.report_of_others().map(|_| contents.config.cache.join(".diagrams"));
        self.drawings.update(&contents.pages, cache.as_deref());
        contents.drawings = self.drawings.clone();
        contents.pending.note = self.programs.note(self.drawings.has_graphviz());
        Site::new(contents).map(Some)
    }

    /// Reads those of `wanted` that are not cached, and says whether it got through them.
    fn read(
        &mut self,
        wanted: &[&PageFile],
        config: &Config,
        edition: &Edition,
        is_superseded: &(dyn Fn() -> bool + Sync),
    ) -> bool {
        let is_cached = |file: &PageFile| self.pages.get(&file.name).is_some_and(|cached| cached.serves(file, edition));
        let unread: Vec<&PageFile> = wanted.iter().copied().filter(|file| !is_cached(file)).collect();
        let unwritten_outputs = self.programs.unwritten_outputs();
        let shared = SharedSources::default();
        let read_one = |file: &&PageFile| {
            let (files, api) = (config.files().sharing(&shared), ApiAccess::new(&self.answers));
            let context = Context { config, edition, files: &files, unwritten_outputs, api: &api };
            let (page, edition_facts) = parse_or_report_panic(file, context);
            let (dependencies, requests) = (files.dependencies(), api.into_requests());
            CachedPage { page: Arc::new(page), dependencies, edition_facts, requests, mentions: OnceLock::new() }
        };
        let bar = progress::bar("Reading", unread.len());
        let read: Vec<CachedPage> =
            unread.par_iter().filter(|_| !is_superseded()).inspect(|_| bar.inc(1)).map(read_one).collect();
        let is_complete = read.len() == unread.len();
        self.pages.extend(read.into_iter().map(|cached| (cached.page.name.clone(), cached)));
        is_complete
    }

    fn plan_api(
        &self,
        inventory: &Inventory,
        wanted: &[&PageFile],
        toc: Option<&ExternalToc>,
        config: &Config,
        edition: &Edition,
    ) -> ApiPlan {
        let pages: Vec<&CachedPage> = wanted.iter().map(|file| &self.pages[&file.name]).collect();
        let entries = toc.iter().flat_map(|toc| &toc.toctrees).flat_map(|(_, toctree)| &toctree.entries);
        let in_toc: Vec<PageName> = entries.map(|entry| config.page_name(&entry.target)).collect();
        let in_pages = pages.iter().flat_map(|it| it.mentions.get_or_init(|| api_plan::mentions(&it.page, config)));
        let has_jobs = inventory.projects.jobs().next().is_some();
        let prose = Prose {
            mentions: if has_jobs { in_toc.iter().chain(in_pages).map(|name| &**name).collect() } else { Vec::new() },
            has_page: &|name| inventory.pages.binary_search_by(|file| (*file.name).cmp(name)).is_ok(),
            requests: pages.iter().flat_map(|cached| &cached.requests).collect(),
        };
        ApiPlan::new(&inventory.projects, &prose, config, edition)
    }

    /// Forgets the pages that were given another answer, and says whether there were any.
    fn set_answers(&mut self, answers: Answers) -> bool {
        let old = std::mem::replace(&mut self.answers, answers);
        let is_same = |request: &Request| {
            old.get(request).unwrap_or(&Answer::Pending) == self.answers.get(request).unwrap_or(&Answer::Pending)
        };
        let count = self.pages.len();
        self.pages.retain(|_, cached| cached.requests.iter().all(is_same));
        self.pages.len() < count
    }

    fn forget(&mut self, changes: &Changes) {
        self.pages.retain(|_, cached| !changes.touch_any(&cached.dependencies));
        self.inventory.take_if(|inventory| !inventory.is_valid_after(changes));
        if let Some(setup) = &mut self.setup {
            setup.is_stale |= changes.touch_any(&setup.config.dependencies);
        }
    }

    fn setup(&mut self) -> Result<Setup> {
        if let Some(setup) = self.setup.as_ref().filter(|setup| !setup.is_stale) {
            return Ok(setup.clone());
        }
        let config = Config::load(&self.docs, &self.overrides)?;
        let toc = config.toc.as_ref().map(|source| toc::parse(source, &config)).transpose()?.map(Arc::new);
        let reads_alike =
            |old: &Setup| (&old.config.settings, &old.config.project_root) == (&config.settings, &config.project_root);
        if !self.setup.as_ref().is_some_and(reads_alike) {
            self.programs.set_plan(Plan::new(&config)?);
            self.pages.clear();
            self.references = CachedReferences::default();
            self.inventory = None;
        }
        Ok(self.setup.insert(Setup { config: Arc::new(config), toc, is_stale: false }).clone())
    }

    /// Every path that the last update read, or looked for and missed.
    pub fn dependencies(&self) -> impl Iterator<Item = &Path> {
        let settings = self.setup.iter().flat_map(|setup| &setup.config.dependencies);
        let inventory = self.inventory.iter().flat_map(|inventory| &inventory.dependencies);
        settings
            .chain(inventory)
            .chain(self.pages.values().flat_map(|cached| &cached.dependencies))
            .map(PathBuf::as_path)
    }

    /// The folders in which a new file could be a page, and those in which any file counts.
    pub fn listed_folders(&self) -> (&[PathBuf], &[PathBuf]) {
        self.inventory.as_ref().map_or((&[], &[]), |inventory| (&inventory.page_folders, &inventory.copied_folders))
    }
}

impl CachedPage {
    fn serves(&self, file: &PageFile, edition: &Edition) -> bool {
        self.page.source.path.as_os_str() == file.path.as_os_str()
            && self.edition_facts.iter().all(|fact| edition.agrees_with(fact))
    }
}

fn parse_or_report_panic(file: &PageFile, context: Context) -> (Page, BTreeSet<EditionFact>) {
    let parse = || parse_page(file.name.clone(), &file.path, file.syntax, context);
    panics::catch_on_page("reading", &file.name, parse).unwrap_or_else(|panic| {
        let source = context.files.read(&file.path).unwrap_or_else(|_| Source::new(&file.path, ""));
        let finding = Diagnostic::for_panic("reading", &panic, source.first_line());
        (Page::new(file.name.clone(), source, Document::default(), vec![finding], ""), BTreeSet::new())
    })
}
