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
    /// What was read or looked for, and the folders on the way to it.
    paths: FxHashSet<PathBuf>,
    page_folders: FxHashSet<PathBuf>,
    copied_folders: FxHashSet<PathBuf>,
    program_files: Vec<FileSet>,
    /// Folders rather than files are watched, because editors save by renaming.
    pub folders: FxHashSet<PathBuf>,
}

impl WatchedPaths {
    /// Call it once the site's links have been followed.
    pub fn of(pipeline: &Pipeline, site: &Site) -> Self {
        let (page_folders, copied_folders) = pipeline.listed_folders();
        let linked = site.files.dependencies();
        let mut paths = FxHashSet::default();
        let mut folders: FxHashSet<PathBuf> = page_folders.iter().chain(copied_folders).cloned().collect();
        let listed = page_folders.iter().chain(copied_folders).chain(&linked).map(PathBuf::as_path);
        for dependency in pipeline.dependencies().chain(listed) {
            for path in dependency
                .ancestors()
                .take_while(|path| path.as_os_str().len() > site.config.project_root.as_os_str().len())
            {
                if !paths.insert(path.to_owned()) {
                    break;
                }
                folders.extend(path.parent().filter(|folder| !folders.contains(*folder)).map(Path::to_owned));
            }
        }
        for file in revision::files_of_head(&site.config.project_root) {
            folders.extend(file.parent().map(Path::to_owned));
            paths.insert(file);
        }
        let (program_files, program_folders) = pipeline.program_files();
        folders.extend(program_folders.iter().cloned());
        let (page_folders, copied_folders) =
            (page_folders.iter().cloned().collect(), copied_folders.iter().cloned().collect());
        Self { config: site.config.clone(), paths, page_folders, copied_folders, program_files, folders }
    }

    pub fn covers(&self, path: &Path) -> bool {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name().map(|name| name.to_string_lossy())) else {
            return false;
        };
        let could_be_page = || {
            let is_candidate = self.config.split_suffix(&name).is_some() || path.is_dir() || path.is_symlink();
            is_candidate
                && !is_skipped_name(&name, false)
                && !self.config.is_excluded(&path::between(&self.config.docs, path))
        };
        self.paths.contains(path)
            || self.folders.contains(path)
            || (self.copied_folders.contains(folder) && !is_skipped_name(&name, true))
            || (self.page_folders.contains(folder) && could_be_page())
            || self.program_files.iter().any(|files| files.is_touched_by(path))
    }
}
