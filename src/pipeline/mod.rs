//! From files to a [`Site`]: the one way through, and the only owner of caches.
//!
//! [`Pipeline::update`] forgets what depended on the changed paths and reads it again. A clean
//! build is the first update of a new pipeline, so there is no second path to go stale.

mod changes;
mod inventory;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result};
pub use changes::Changes;
use inventory::{Inventory, PageFile};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::config::{Config, Edition, Format, Question};
use crate::document::Page;
use crate::parse::toc::{self, ExternalToc};
use crate::parse::{Context, parse_page};
use crate::site::{Contents, Site};
use crate::source::{Files, PageName};

pub struct Pipeline {
    docs: PathBuf,
    variant: Option<String>,
    format: Format,
    setup: Option<Setup>,
    inventory: Option<Inventory>,
    pages: FxHashMap<PageName, CachedPage>,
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
    questions: BTreeSet<Question>,
}

impl Pipeline {
    /// `docs` must be canonical.
    pub fn new(docs: PathBuf) -> Self {
        Self { docs, variant: None, format: Format::Html, setup: None, inventory: None, pages: FxHashMap::default() }
    }

    /// Chooses what later updates make. Only pages that differ between editions are read again.
    pub fn select(&mut self, variant: Option<&str>, format: Format) {
        (self.variant, self.format) = (variant.map(String::from), format);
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
        let Setup { config, toc, .. } = self.setup()?;
        let edition = Edition::new(&config.settings, self.variant.as_deref(), self.format)?;
        let inventory = self.inventory.get_or_insert_with(|| Inventory::take(&config));
        let (excluded, wanted): (Vec<&PageFile>, Vec<&PageFile>) =
            inventory.pages.iter().partition(|file| edition.excludes(&file.relative));

        let is_cached =
            |file: &PageFile| self.pages.get(&file.name).is_some_and(|cached| cached.serves(file, &edition));
        let unread: Vec<&PageFile> = wanted.iter().copied().filter(|file| !is_cached(file)).collect();
        let read: Vec<CachedPage> = unread
            .par_iter()
            .filter(|_| !is_superseded())
            .map(|file| CachedPage::read(file, &config, &edition))
            .collect();
        let is_complete = read.len() == unread.len();
        self.pages.extend(read.into_iter().map(|cached| (cached.page.name.clone(), cached)));
        if !is_complete {
            return Ok(None);
        }
        let contents = Contents {
            pages: wanted.iter().map(|file| self.pages[&file.name].page.clone()).collect(),
            excluded_pages: excluded.iter().map(|file| file.name.clone()).collect(),
            static_files: inventory.static_files.clone(),
            theme_files: inventory.theme_files.clone(),
            findings: inventory.findings.clone(),
            config,
            edition,
            toc,
        };
        Site::new(contents).map(Some)
    }

    fn forget(&mut self, changes: &Changes) {
        self.pages.retain(|_, cached| !changes.touch_any(&cached.dependencies));
        self.inventory.take_if(|inventory| !inventory.survives(changes));
        if let Some(setup) = &mut self.setup {
            setup.is_stale |= changes.touch_any(&setup.config.dependencies);
        }
    }

    fn setup(&mut self) -> Result<Setup> {
        if let Some(setup) = self.setup.as_ref().filter(|setup| !setup.is_stale) {
            return Ok(setup.clone());
        }
        let config = Config::load(&self.docs)?;
        let toc = config.toc.as_ref().map(|source| toc::parse(source, &config)).transpose()?.map(Arc::new);
        let reads_alike =
            |old: &Setup| (&old.config.settings, &old.config.project_root) == (&config.settings, &config.project_root);
        if !self.setup.as_ref().is_some_and(reads_alike) {
            self.pages.clear();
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
    fn read(file: &PageFile, config: &Config, edition: &Edition) -> Self {
        let files = Files::new(&config.project_root);
        let (page, questions) =
            parse_page(file.name.clone(), &file.path, file.syntax, Context { config, edition, files: &files });
        Self { page: Arc::new(page), dependencies: files.dependencies(), questions }
    }

    fn serves(&self, file: &PageFile, edition: &Edition) -> bool {
        self.page.source.path.as_os_str() == file.path.as_os_str()
            && self.questions.iter().all(|question| edition.answers_alike(question))
    }
}
