//! Which files the project has: its pages, its static files, its theme and its Doxyfiles.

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
    /// The path from the docs folder.
    pub relative: String,
    pub syntax: Syntax,
}

#[derive(Default)]
pub struct ProjectFiles {
    /// Sorted by name.
    pub pages: Vec<PageFile>,
    pub static_files: Arc<Assets>,
    pub theme_files: Arc<Assets>,
    /// What Doxygen could be run on.
    pub doxygen_projects: Projects,
    pub findings: Vec<Diagnostic>,
    /// The folders that were searched for pages.
    pub page_folders: Vec<PathBuf>,
    /// The folders whose files are static files or belong to the theme.
    pub copied_folders: Vec<PathBuf>,
    pub dependencies: Vec<PathBuf>,
    page_paths: FxHashSet<PathBuf>,
}

impl ProjectFiles {
    pub fn list(config: &Config, step_outputs: &FileSet) -> Result<Self> {
        let files = config.files();
        let mut docs_folder = walk(&config.tree, &config.docs, &config.project_root, &config.excluded, false);
        let paths_in_docs = docs_folder.files.iter().map(|file| file.path.as_path());
        let doxygen_projects = Projects::new(config, &files, step_outputs, paths_in_docs)?;
        leave_out_doxygen_html(&mut docs_folder, &doxygen_projects, config);

        let mut listed = Self { doxygen_projects, ..Self::default() };
        listed.add_pages(config, &docs_folder);
        listed.report_shadowed_html(&docs_folder);
        for (path, fault) in docs_folder.faults {
            listed.report_fault(config, path, fault);
        }
        listed.page_folders = docs_folder.folders;
        listed.static_files = Arc::new(listed.list_static_files(config, &files)?);
        listed.theme_files =
            Arc::new(listed.list_copied(config, &files, &config.theme_folder(), "", &GlobSet::empty()));
        listed.findings.extend(config.missing_folders(&files));
        listed.dependencies = files.dependencies();
        Ok(listed)
    }

    /// Saving a page that is already known changes no list of files. Any other change may.
    pub fn is_valid_after(&self, changes: &Changes) -> bool {
        changes.paths().all(|path| self.page_paths.contains(path) && path.is_file())
    }

    pub fn page_named(&self, name: &str) -> Option<&PageFile> {
        let index = self.pages.binary_search_by(|page| (*page.name).cmp(name)).ok()?;
        Some(&self.pages[index])
    }

    fn add_pages(&mut self, config: &Config, docs_folder: &FolderContents) {
        let mut candidates = Vec::new();
        for file in docs_folder.files.iter().filter(|file| config.is_included(&file.relative)) {
            let Some((name, syntax)) = config.split_suffix(&file.relative) else { continue };
            let name = PageName::new(name);
            candidates.push(PageFile { name, path: file.path.clone(), relative: file.relative.clone(), syntax });
        }
        candidates.sort_by(|a, b| a.name.cmp(&b.name));
        for page in candidates {
            match self.pages.last() {
                Some(first) if first.name == page.name => self.findings.push(duplicate_page(first, &page)),
                _ => self.pages.push(page),
            }
        }
        self.page_paths = self.pages.iter().map(|page| page.path.clone()).collect();
    }

    /// Reports each HTML file in the docs folder that has the address of a page.
    fn report_shadowed_html(&mut self, docs_folder: &FolderContents) {
        for file in &docs_folder.files {
            if let Some(name) = file.relative.strip_suffix(".html")
                && let Some(page) = self.page_named(name)
                && page.path != file.path
            {
                self.findings.push(Diagnostic::for_shadowed_file(&file.relative, &page.relative, &file.path));
            }
        }
    }

    fn report_fault(&mut self, config: &Config, path: PathBuf, fault: Fault) {
        let shown_path = path::between(&config.docs, &path);
        self.findings.push(Diagnostic::for_fault(fault, &shown_path, Source::new(path, "").first_line()));
    }

    fn list_static_files(&mut self, config: &Config, files: &Files) -> Result<Assets> {
        let html = &config.settings.html;
        // As in Sphinx, `exclude` also applies within the copied folders. But a project often excludes
        // such a folder itself, only so that it is not searched for pages, and still wants it copied.
        let names_copied_folder =
            |pattern: &String| html.static_paths.contains(pattern) || html.extra.contains(pattern);
        let excluded = path::globs(config.settings.exclude.iter().filter(|pattern| !names_copied_folder(pattern)))?;

        let mut static_files = Assets::new();
        for (names, prefix_in_site) in [(&html.static_paths, "_static/"), (&html.extra, "")] {
            for name in names {
                static_files.extend(self.list_copied(
                    config,
                    files,
                    &config.docs.join(name),
                    prefix_in_site,
                    &excluded,
                ));
            }
        }
        Ok(static_files)
    }

    /// Lists the file at `source`, or all the files under it. As in Sphinx, it may be missing.
    fn list_copied(
        &mut self,
        config: &Config,
        files: &Files,
        source: &Path,
        prefix_in_site: &str,
        excluded: &GlobSet,
    ) -> Assets {
        let source = path::normalize(source);
        let names_and_paths = if files.find(&source).is_ok_and(|found| found.is_folder) {
            let folder = walk(&config.tree, &source, &config.project_root, excluded, true);
            for (path, fault) in folder.faults {
                self.report_fault(config, path, fault);
            }
            self.copied_folders.extend(folder.folders);
            folder.files.into_iter().map(|file| (file.relative, file.path)).collect()
        } else {
            let name = source.file_name().unwrap_or_default().to_string_lossy().into_owned();
            vec![(name, source)]
        };

        let mut assets = Assets::new();
        for (name, path) in names_and_paths {
            match files.find(&path) {
                Ok(found) => {
                    assets.insert(format!("{prefix_in_site}{name}"), found.real);
                }
                Err(Fault::Missing) => {}
                Err(fault) => self.report_fault(config, path, fault),
            }
        }
        assets
    }
}

/// Doxysphinx writes reST files among Doxygen's own HTML. What an earlier build left there is no page of ours.
fn leave_out_doxygen_html(docs_folder: &mut FolderContents, projects: &Projects, config: &Config) {
    for job in projects.jobs() {
        let Some(html_folder) = &job.html_folder else { continue };
        let html_folder = config.docs.join(html_folder);
        if config.tree.exists(&html_folder.join("doxygen.css")) {
            docs_folder.files.retain(|file| !file.path.starts_with(&html_folder));
        }
    }
}

fn duplicate_page(first: &PageFile, second: &PageFile) -> Diagnostic {
    let message = format!("{} would also become {}", first.relative, first.name.html_path());
    let help = "rename, remove or exclude one of the two";
    Diagnostic::new(Code::DuplicatePage, Source::new(&second.path, "").first_line(), message, help)
}
