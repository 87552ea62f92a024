//! From files to a [`Site`]: the one way through, and the only owner of caches.
//!
//! [`Pipeline::update`] forgets what depended on the changed paths and reads it again. A clean
//! build is the first update of a new pipeline, so there is no second path to go stale.

mod api_plan;
mod changes;
mod page_cache;
mod programs;
mod project_files;
mod public_symbols;
mod reference_pages;
#[cfg(test)]
mod tests;
mod worker;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result};
use api_plan::{ApiPlan, OwnPages};
pub use changes::Changes;
use page_cache::{PageCache, ReadContext};
use programs::Programs;
use project_files::{PageFile, ProjectFiles};
use reference_pages::ReferenceCache;

use crate::api::extract::IsolatedRuns;
use crate::config::{Config, Edition, Format, Overrides};
use crate::diagram::Drawings;
use crate::parse::toc::{self, ExternalToc};
use crate::site::{Pending, Revision, Site, SiteInputs};
use crate::source::{PageName, Tree, path};
use crate::steps::{FileSet, Plan, Report, Step};

pub struct Pipeline {
    docs: PathBuf,
    overrides: Overrides,
    variant: Option<String>,
    format: Format,
    finds_revision_early: bool,
    cached_config: Option<CachedConfig>,
    project_files: Option<Arc<ProjectFiles>>,
    pages: PageCache,
    programs: Programs,
    references: ReferenceCache,
    drawings: Drawings,
}

/// The settings and the `_toc.yml`, which every page depends on.
#[derive(Clone)]
struct CachedConfig {
    config: Arc<Config>,
    toc: Option<Arc<ExternalToc>>,
    /// A stale one is kept until it is loaded again, to tell whether the settings really differ.
    is_stale: bool,
}

impl Pipeline {
    /// `docs` must be canonical. The pipeline runs no program until it is allowed to.
    pub fn new(docs: PathBuf, overrides: Overrides) -> Self {
        Self {
            docs,
            overrides,
            variant: None,
            format: Format::Html,
            finds_revision_early: false,
            cached_config: None,
            project_files: None,
            pages: PageCache::default(),
            programs: Programs::default(),
            references: ReferenceCache::default(),
            drawings: Drawings::default(),
        }
    }

    /// Lets updates run the project's steps and, unless it `skips_api`, Doxygen.
    pub fn allow_programs(&mut self, report: Report, skips_api: bool) {
        self.programs.report = Some(report);
        self.programs.skips_api = skips_api;
    }

    /// Lets updates run Doxygen in a way that is safe on a stranger's files, and no step.
    pub fn allow_isolated_doxygen(&mut self, report: Report) {
        self.programs.report = Some(report);
        self.programs.isolated_runs = Some(IsolatedRuns::default());
    }

    /// A new pipeline for another revision, which may run what this one may.
    pub fn for_tree(&self, tree: Tree) -> Self {
        let mut other = Self::new(self.docs.clone(), Overrides { tree, ..self.overrides.clone() });
        other.programs.report = self.programs.report;
        other.programs.isolated_runs = self.programs.isolated_runs.clone();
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

    /// From now on git is asked for the revision while an update reads the pages, and not when a page first needs it.
    pub fn find_revision_early(&mut self) {
        self.finds_revision_early = true;
    }

    /// Whether the last update found that the docs need Doxygen.
    pub fn needs_doxygen(&self) -> bool {
        self.programs.jobs().any(|job| job.runs_doxygen())
    }

    pub fn steps(&self) -> &[Step] {
        &self.programs.plan.steps
    }

    /// `file` is relative to the docs folder.
    pub fn is_made_by_step(&self, file: &str) -> bool {
        self.programs.plan.outputs.contains(&path::normalize(&self.docs.join(file)))
    }

    /// The files that the programs read and write, and the folders that hold them.
    pub fn program_files(&self) -> (Vec<FileSet>, &[PathBuf]) {
        (self.programs.file_sets().cloned().collect(), self.programs.folders())
    }

    /// Chooses what later updates make. Only pages that differ between editions are read again.
    pub fn select(&mut self, variant: Option<&str>, format: Format) {
        self.variant = variant.map(String::from);
        self.format = format;
    }

    /// Makes later updates read `tree`, whose docs folder differs from the present one only in `changes`.
    pub fn switch_tree(&mut self, tree: Tree, changes: &Changes) {
        self.pages.forget_those_that_read_outside(&self.docs);
        self.forget(changes);
        self.programs.forget_doxygen();
        self.overrides.tree = tree;
        self.project_files = None;
        if let Some(cached) = &mut self.cached_config {
            cached.is_stale = true;
        }
    }

    pub fn config(&mut self) -> Result<Arc<Config>> {
        Ok(self.load_config()?.config)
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
        self.programs.note_changes(changes);
        self.run_steps()?;

        let CachedConfig { config, toc, .. } = self.load_config()?;
        let edition = Edition::new(&config, self.variant.as_deref(), self.format)?;
        let revision = Revision::default();
        if self.finds_revision_early {
            revision.start_finding(config.clone());
        }
        let project_files = self.list_project_files(&config)?;
        let unwritten_outputs = self.programs.unwritten_outputs().clone();
        let context =
            ReadContext { config: &config, edition: &edition, unwritten_outputs: &unwritten_outputs, is_superseded };
        let (included, excluded) = select_pages(&project_files, toc.as_deref(), context);
        if !self.pages.read_missing(&included, context) {
            return Ok(None);
        }

        // The pages say whether Doxygen is wanted, and those that embed its output are then read again.
        let api_plan = self.plan_api(&project_files, &included, toc.as_deref(), context);
        self.programs.advance_doxygen(api_plan.jobs.iter().map(|planned| planned.job.clone()), &config)?;
        self.references.update(&api_plan, &self.programs, &config, &edition);
        let has_forgotten_pages = self.pages.set_api_answers(api_plan.answers(&self.programs));
        if has_forgotten_pages && !self.pages.read_missing(&included, context) {
            return Ok(None);
        }

        let mut findings = project_files.findings.clone();
        findings.extend(self.programs.findings().cloned());
        findings.extend(api_plan.findings.iter().cloned());
        let is_api_pending = self.programs.jobs().any(|job| self.programs.api(job).is_none());
        let mut inputs = SiteInputs {
            pages: self.pages.pages(&included),
            excluded_pages: excluded.iter().map(|file| file.name.clone()).collect(),
            static_files: project_files.static_files.clone(),
            theme_files: project_files.theme_files.clone(),
            findings,
            pending: Pending { files: unwritten_outputs, has_api: is_api_pending, note: None },
            drawings: Drawings::default(),
            has_api: !api_plan.jobs.is_empty() && !is_api_pending,
            api_folders: api_plan.reference_folders().map(str::to_owned).collect(),
            config,
            edition,
            toc,
            revision,
        };
        self.references.add_to(&mut inputs);
        self.draw_diagrams(&mut inputs);
        inputs.pending.note = self.programs.note_on_skipped(self.drawings.has_graphviz());
        Site::new(inputs).map(Some)
    }

    /// Every path that the last update read, or looked for and missed.
    pub fn dependencies(&self) -> impl Iterator<Item = &Path> {
        let of_config = self.cached_config.iter().flat_map(|cached| &cached.config.dependencies);
        let of_listing = self.project_files.iter().flat_map(|files| &files.dependencies);
        of_config.chain(of_listing).chain(self.pages.dependencies()).map(PathBuf::as_path)
    }

    /// The folders in which a new file could be a page, and those in which any file counts.
    pub fn listed_folders(&self) -> (&[PathBuf], &[PathBuf]) {
        match &self.project_files {
            Some(files) => (&files.page_folders, &files.copied_folders),
            None => (&[], &[]),
        }
    }

    /// Drops from the caches whatever depended on the changed paths.
    fn forget(&mut self, changes: &Changes) {
        self.pages.forget(changes);
        if self.project_files.as_ref().is_some_and(|files| !files.is_valid_after(changes)) {
            self.project_files = None;
        }
        if let Some(cached) = &mut self.cached_config {
            cached.is_stale |= changes.touch_any(&cached.config.dependencies);
        }
    }

    fn load_config(&mut self) -> Result<CachedConfig> {
        if let Some(cached) = &self.cached_config
            && !cached.is_stale
        {
            return Ok(cached.clone());
        }
        let config = Config::load(&self.docs, &self.overrides)?;
        let toc = match &config.toc {
            Some(source) => Some(Arc::new(toc::parse(source, &config)?)),
            None => None,
        };
        let has_same_settings = self.cached_config.as_ref().is_some_and(|old| {
            old.config.settings == config.settings && old.config.project_root == config.project_root
        });
        if !has_same_settings {
            self.programs.set_plan(Plan::new(&config)?);
            self.pages.forget_all();
            self.references = ReferenceCache::default();
            self.project_files = None;
        }
        let loaded = CachedConfig { config: Arc::new(config), toc, is_stale: false };
        self.cached_config = Some(loaded.clone());
        Ok(loaded)
    }

    /// Runs the steps if they are due, and forgets whatever depended on what they write.
    fn run_steps(&mut self) -> Result<()> {
        // The settings say which steps there are.
        self.load_config()?;
        if let Some(written) = self.programs.advance_steps()? {
            self.forget(&written);
            self.project_files = None;
        }
        Ok(())
    }

    fn list_project_files(&mut self, config: &Config) -> Result<Arc<ProjectFiles>> {
        if let Some(files) = &self.project_files {
            return Ok(files.clone());
        }
        let files = Arc::new(ProjectFiles::list(config, &self.programs.plan.outputs)?);
        self.project_files = Some(files.clone());
        Ok(files)
    }

    fn plan_api(
        &self,
        project_files: &ProjectFiles,
        pages: &[&PageFile],
        toc: Option<&ExternalToc>,
        context: ReadContext,
    ) -> ApiPlan {
        let ReadContext { config, edition, .. } = context;
        let mut listed_in_toc: Vec<PageName> = Vec::new();
        let mut linked_paths: Vec<&str> = Vec::new();
        // Collecting every link takes time, and without a Doxyfile none can lead into a reference.
        if project_files.doxygen_projects.jobs().next().is_some() {
            for (_, toctree) in toc.iter().flat_map(|toc| &toc.toctrees) {
                listed_in_toc.extend(toctree.entries.iter().map(|entry| config.page_name(&entry.target)));
            }
            linked_paths.extend(listed_in_toc.iter().map(|name| &**name));
            for file in pages {
                linked_paths.extend(self.pages.linked_paths(&file.name, config).iter().map(|name| &**name));
            }
        }
        let own_pages = OwnPages { linked_paths, files: project_files, requests: self.pages.api_requests(pages) };
        ApiPlan::new(&project_files.doxygen_projects, &own_pages, config, edition)
    }

    fn draw_diagrams(&mut self, inputs: &mut SiteInputs) {
        // Without a cache folder, Graphviz is not run.
        let cache_folder =
            if self.programs.may_run_any_program() { Some(inputs.config.cache.join(".diagrams")) } else { None };
        self.drawings.update(&inputs.pages, cache_folder.as_deref());
        inputs.drawings = self.drawings.clone();
    }
}

/// Returns the pages of this edition, and those that it leaves out. A page that a step has yet to write is neither.
fn select_pages<'a>(
    project_files: &'a ProjectFiles,
    toc: Option<&ExternalToc>,
    context: ReadContext,
) -> (Vec<&'a PageFile>, Vec<&'a PageFile>) {
    let root_page = context.config.root_page();
    let mut included = Vec::with_capacity(project_files.pages.len());
    let mut excluded = Vec::new();
    for file in &project_files.pages {
        if context.unwritten_outputs.contains(&file.path) && file.name != root_page {
            continue;
        }
        if context.edition.excludes(&file.relative) || toc.is_some_and(|toc| toc.excludes(&file.name)) {
            excluded.push(file);
        } else {
            included.push(file);
        }
    }
    (included, excluded)
}
