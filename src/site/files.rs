//! The files of the site that are no pages: images, downloads, static files and the project's theme.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::pending::PendingContent;
use super::resolve::{LinkError, LinkTarget, Resolved};
use crate::config::{Config, Edition};
use crate::source::{Fault, Files, Source, path};

/// The folder of the site that files from outside the docs folder are copied to.
const OUTSIDE_FILES: &str = "_files";
/// These are tried in turn for Sphinx's `image.*`.
const IMAGE_EXTENSIONS: [&str; 6] = ["svg", "png", "gif", "jpg", "jpeg", "webp"];

/// Files that are copied as they are, by their path in the site.
pub type Assets = BTreeMap<String, PathBuf>;

pub struct SiteFiles {
    config: Arc<Config>,
    edition: Arc<Edition>,
    pending: Arc<PendingContent>,
    /// It records every path that links and the theme ask for, so that the preview can watch them.
    project: Files,
    /// These are copied whether or not anything links to them.
    pub(super) static_files: Arc<Assets>,
    /// The project's own theme, by each file's path in the theme folder.
    pub theme: Arc<Assets>,
}

impl SiteFiles {
    pub(super) fn new(
        config: &Arc<Config>,
        edition: &Arc<Edition>,
        pending: &Arc<PendingContent>,
        static_files: Arc<Assets>,
        theme: Arc<Assets>,
    ) -> Self {
        Self {
            config: config.clone(),
            edition: edition.clone(),
            pending: pending.clone(),
            project: config.files(),
            static_files,
            theme,
        }
    }

    pub fn read(&self, file: &Path) -> Result<Arc<Source>, Fault> {
        self.project.read(file)
    }

    /// Every path that has been asked for so far, whether or not it exists.
    pub fn dependencies(&self) -> Vec<PathBuf> {
        self.project.dependencies()
    }

    /// `file` with its symlinks resolved, if it exists.
    pub(super) fn real_path(&self, file: &Path) -> Option<PathBuf> {
        Some(self.project.find(file).ok()?.real)
    }

    /// Like [`Self::resolve`], but `name.*` stands for the first image of that name.
    pub(super) fn resolve_image_or_file(&self, path: &str, suffix: &str) -> Resolved {
        if let Some(stem) = path.strip_suffix(".*") {
            for extension in IMAGE_EXTENSIONS {
                if let Ok(image) = self.resolve(&format!("{stem}.{extension}"), suffix) {
                    return Ok(image);
                }
            }
        }
        self.resolve(path, suffix)
    }

    /// `path` is from the docs folder, and `suffix` is the link's `?query#fragment`.
    pub(super) fn resolve(&self, path: &str, suffix: &str) -> Resolved {
        let config = &self.config;
        if self.edition.excludes(path) && config.split_suffix(path).is_some() {
            return Err(LinkError::Excluded(path.to_owned()));
        }
        if self.pending.contains(path) {
            return Ok(LinkTarget::NoLink);
        }
        if let Some(source) = self.static_files.get(path) {
            return Ok(LinkTarget::File { path: path.to_owned(), source: source.clone(), suffix: suffix.to_owned() });
        }

        let file = path::normalize(&config.docs.join(path));
        let mut found = self.project.find(&file);
        if matches!(found, Err(Fault::Missing)) && !path.is_ascii() {
            // Some file systems store a letter and its accent as two characters.
            found = self.project.find(&config.docs.join(path.nfd().collect::<String>()));
        }
        let found = match found {
            Ok(found) => found,
            Err(Fault::Missing) => return Err(LinkError::Path(path.to_owned())),
            Err(fault) => return Err(LinkError::Fault(fault)),
        };
        if found.is_folder {
            // The site cannot show a folder, but the code host can.
            return Ok(match config.repository_url("tree", &path::between(&config.project_root, &file)) {
                Some(url) => LinkTarget::Url(url),
                None => LinkTarget::NoLink,
            });
        }
        let path_in_site = if path.starts_with("../") {
            format!("{OUTSIDE_FILES}/{}", path::between(&config.project_root, &file))
        } else {
            path.to_owned()
        };
        Ok(LinkTarget::File { path: path_in_site, source: found.real, suffix: suffix.to_owned() })
    }
}
