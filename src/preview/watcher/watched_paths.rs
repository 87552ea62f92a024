//! Which paths could change the site, and so which folders to watch.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::config::Config;
use crate::pipeline::Pipeline;
use crate::site::Site;
use crate::source::{is_skipped_name, path, revision};
use crate::steps::FileSet;

pub struct WatchedPaths {
    config: Arc<Config>,
    /// All that was read or looked for, and the folders on the way to it.
    dependencies: FxHashSet<PathBuf>,
    /// A new file in one of these could be a page.
    page_folders: FxHashSet<PathBuf>,
    /// Any new file in one of these is copied to the site.
    copied_folders: FxHashSet<PathBuf>,
    /// What the steps and Doxygen read and write.
    program_files: Vec<FileSet>,
    /// Folders are watched rather than files, because editors save by renaming.
    pub folders: FxHashSet<PathBuf>,
}

impl WatchedPaths {
    /// Call it once the site has been checked, which looks for the files that links name.
    pub fn of(pipeline: &Pipeline, site: &Site) -> Self {
        let (page_folders, copied_folders) = pipeline.listed_folders();
        let (program_files, program_folders) = pipeline.program_files();
        let mut watched = Self {
            config: site.config.clone(),
            dependencies: FxHashSet::default(),
            page_folders: page_folders.iter().cloned().collect(),
            copied_folders: copied_folders.iter().cloned().collect(),
            program_files,
            folders: page_folders.iter().chain(copied_folders).chain(program_folders).cloned().collect(),
        };
        for dependency in pipeline.dependencies() {
            watched.add_with_folders_above(dependency);
        }
        for dependency in page_folders.iter().chain(copied_folders).chain(&site.files.dependencies()) {
            watched.add_with_folders_above(dependency);
        }
        // They change with the revision that the footer shows.
        for file in revision::files_of_head(&site.config.project_root) {
            watched.add(&file);
        }
        watched
    }

    /// Goes up to the project's root, since any folder on the way could be renamed.
    fn add_with_folders_above(&mut self, dependency: &Path) {
        let root_length = self.config.project_root.as_os_str().len();
        for path in dependency.ancestors() {
            if path.as_os_str().len() <= root_length || !self.add(path) {
                break;
            }
        }
    }

    /// Returns whether `path` is new.
    fn add(&mut self, path: &Path) -> bool {
        if self.dependencies.contains(path) {
            return false;
        }
        self.dependencies.insert(path.to_owned());
        if let Some(folder) = path.parent()
            && !self.folders.contains(folder)
        {
            self.folders.insert(folder.to_owned());
        }
        true
    }

    /// Whether a change of `path` could change the site.
    pub fn covers(&self, path: &Path) -> bool {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return false };
        let name = name.to_string_lossy();
        self.dependencies.contains(path)
            || self.folders.contains(path)
            || (self.copied_folders.contains(folder) && !is_skipped_name(&name, true))
            || (self.page_folders.contains(folder) && self.could_be_or_hold_page(path, &name))
            || self.program_files.iter().any(|files| files.is_touched_by(path))
    }

    fn could_be_or_hold_page(&self, path: &Path, name: &str) -> bool {
        let is_candidate = self.config.split_suffix(name).is_some() || path.is_dir() || path.is_symlink();
        is_candidate
            && !is_skipped_name(name, false)
            && !self.config.is_excluded(&path::between(&self.config.docs, path))
    }
}
