//! What a step or Doxygen would provide, had it run. A reference to that is neither a link nor a fault.

use std::path::Path;
use std::sync::Arc;

use super::pages::literal_prefix;
use crate::config::Config;
use crate::source::path;
use crate::steps::FileSet;

/// What the pipeline knows of the programs that have not run.
#[derive(Default)]
pub struct Pending {
    /// The files that steps would write.
    pub files: FileSet,
    /// Whether the API reference is pending too.
    pub has_api: bool,
    pub note: Option<String>,
}

pub struct PendingContent {
    config: Arc<Config>,
    files: FileSet,
    /// The folders of the API reference while that is pending, and otherwise none.
    api_folders: Vec<String>,
    pub has_api: bool,
    pub note: Option<String>,
}

impl PendingContent {
    pub fn new(config: &Arc<Config>, pending: Pending, api_folders: &[String]) -> Self {
        let Pending { files, has_api, note } = pending;
        let api_folders = if has_api { api_folders.to_vec() } else { Vec::new() };
        Self { config: config.clone(), files, api_folders, has_api, note }
    }

    /// Whether any step has yet to write its files.
    pub fn has_files(&self) -> bool {
        !self.files.is_empty()
    }

    /// `path` is from the docs folder, and names a file, or a page with or without its suffix.
    pub fn contains(&self, path: &str) -> bool {
        self.is_in_api_reference(path) || self.is_output_of_step(path)
    }

    fn is_in_api_reference(&self, path: &str) -> bool {
        let mut after_folders = self.api_folders.iter().filter_map(|folder| path.strip_prefix(folder.as_str()));
        after_folders.any(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    fn is_output_of_step(&self, path: &str) -> bool {
        if !self.has_files() {
            return false;
        }
        ["", ".md", ".rst", "/index.md"].into_iter().any(|suffix| {
            let file = self.config.docs.join(format!("{path}{suffix}"));
            self.files.contains(&path::normalize(&file))
        })
    }

    /// Whether a toctree's `pattern` could match a page that is pending.
    pub fn may_match(&self, pattern: &str) -> bool {
        let example_match = pattern.replace(['*', '?'], "x");
        let prefix = literal_prefix(pattern);
        self.contains(&example_match)
            || self.files.bases().any(|base| path::between(&self.config.docs, base).starts_with(prefix))
    }

    /// Whether a step may yet write a page or a part of one, which could define any label.
    pub fn has_text(&self) -> bool {
        self.files.bases().any(|base| self.may_hold_text(base))
    }

    fn may_hold_text(&self, output: &Path) -> bool {
        let is_folder = output.extension().is_none();
        if is_folder { output.starts_with(&self.config.docs) } else { self.config.has_page_suffix(output) }
    }
}
