//! Which files there are: the pages, the static files and the project's theme.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use globset::GlobSet;
use rustc_hash::FxHashSet;

use super::Changes;
use crate::api::extract::Projects;
use crate::config::{Config, Syntax};
use crate::diagnostic::{Code, Diagnostic};
use crate::site::Assets;
use crate::source::{Fault, Files, FolderContents, PageName, Source, path, walk};
use crate::steps::FileSet;

pub struct PageFile {
    pub name: PageName,
    pub path: PathBuf,
    /// From the docs folder.
    pub relative: String,
    pub syntax: Syntax,
}

#[derive(Default)]
pub struct Inventory {
    /// Sorted by name.
    pub pages: Vec<PageFile>,
    pub static_files: Arc<Assets>,
    pub theme_files: Arc<Assets>,
    /// What Doxygen could be run on.
    pub projects: Projects,
    pub findings: Vec<Diagnostic>,
    pub page_folders: Vec<PathBuf>,
    pub copied_folders: Vec<PathBuf>,
    pub dependencies: Vec<PathBuf>,
    page_paths: FxHashSet<PathBuf>,
}

impl Inventory {
    pub fn take(config: &Config, step_outputs: &FileSet) -> Result<Self> {
        let mut inventory = Self::default();
        let (files, html) = (config.files(), &config.settings.html);
        let mut listing = walk(&config.tree, &config.docs, &config.project_root, &config.excluded, false);
        let projects =
            Projects::new(config, &files, step_outputs, listing.files.iter().map(|file| file.path.as_path()))?;
        // Doxysphinx leaves its pages among Doxygen's own HTML.
        let old_output =
            projects.jobs().filter_map(|job| job.html_folder.as_ref()).map(|folder| config.docs.join(folder));
        for folder in old_output.filter(|folder| config.tree.exists(&folder.join("doxygen.css"))) {
            listing.files.retain(|file| !file.path.starts_with(&folder));
        }
        inventory.projects = projects;
        inventory.add_pages(config, &listing);
        inventory.add_faults(config, listing.faults);
        inventory.page_folders = listing.folders;

        let mut static_files = Assets::new();
        // As in Sphinx, `exclude` applies within each copied folder. The patterns that only keep
        // such a folder from being searched for pages do not.
        let is_copied = |pattern: &String| html.static_paths.contains(pattern) || html.extra.contains(pattern);
        let excluded = path::globs(config.settings.exclude.iter().filter(|pattern| !is_copied(pattern)))?;
        for (names, prefix) in [(&html.static_paths, "_static/"), (&html.extra, "")] {
            for name in names {
                static_files.extend(inventory.copied(config, &files, &config.docs.join(name), prefix, &excluded));
            }
        }
        inventory.static_files = Arc::new(static_files);
        inventory.theme_files =
            Arc::new(inventory.copied(config, &files, &config.theme_folder(), "", &GlobSet::empty()));
        inventory.findings.extend(config.missing_folders(&files));
        inventory.dependencies = files.dependencies();
        Ok(inventory)
    }

    /// It is if only known pages were saved, since that changes no list of files.
    pub fn is_valid_after(&self, changes: &Changes) -> bool {
        changes.paths().all(|path| self.page_paths.contains(path) && path.is_file())
    }

    fn add_pages(&mut self, config: &Config, listing: &FolderContents) {
        let files = listing.files.iter().filter(|file| config.is_included(&file.relative)).filter_map(|file| {
            let (name, syntax) = config.split_suffix(&file.relative)?;
            Some(PageFile {
                name: PageName::new(name),
                path: file.path.clone(),
                relative: file.relative.clone(),
                syntax,
            })
        });
        self.pages = files.collect();
        self.pages.sort_by(|a, b| a.name.cmp(&b.name));
        self.pages.dedup_by(|again, first| {
            if again.name == first.name {
                let message = format!("{} would also become {}", first.relative, first.name.html_path());
                self.findings.push(Diagnostic::new(
                    Code::DuplicatePage,
                    Source::new(&again.path, "").first_line(),
                    message,
                    "rename, remove or exclude one of the two",
                ));
            }
            again.name == first.name
        });
        for file in &listing.files {
            let Some(name) = file.relative.strip_suffix(".html") else { continue };
            if let Ok(at) = self.pages.binary_search_by(|page| (*page.name).cmp(name))
                && self.pages[at].path != file.path
            {
                self.findings.push(Diagnostic::for_shadowed_file(&file.relative, &self.pages[at].relative, &file.path));
            }
        }
        self.page_paths = self.pages.iter().map(|page| page.path.clone()).collect();
    }

    fn add_faults(&mut self, config: &Config, faults: Vec<(PathBuf, Fault)>) {
        let finding = |(path, fault): (PathBuf, Fault)| {
            Diagnostic::for_fault(fault, &path::between(&config.docs, &path), Source::new(path, "").first_line())
        };
        self.findings.extend(faults.into_iter().map(finding));
    }

    /// The file at `source`, or all the files under it. Sphinx lets it be missing, and so do we.
    fn copied(&mut self, config: &Config, files: &Files, source: &Path, prefix: &str, excluded: &GlobSet) -> Assets {
        let source = path::normalize(source);
        let named = if files.find(&source).is_ok_and(|found| found.is_folder) {
            let listing = walk(&config.tree, &source, &config.project_root, excluded, true);
            self.add_faults(config, listing.faults);
            self.copied_folders.extend(listing.folders);
            listing.files.into_iter().map(|file| (file.relative, file.path)).collect()
        } else {
            vec![(source.file_name().unwrap_or_default().to_string_lossy().into_owned(), source)]
        };
        let mut assets = Assets::new();
        for (name, file) in named {
            match files.find(&file) {
                Ok(found) => drop(assets.insert(format!("{prefix}{name}"), found.real)),
                Err(Fault::Missing) => {}
                Err(fault) => self.add_faults(config, vec![(file, fault)]),
            }
        }
        assets
    }
}
