//! The folder that an output is written to, and what it holds already.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

use super::manifest::Manifest;
use super::record::{Record, digest, digest_of_file};
use super::staging::STAGING_NAME;
use crate::render::html::{HOME_PATH, Website};
use crate::site::Site;
use crate::source::path::{self, shown};

pub struct Destination {
    pub folder: PathBuf,
    /// Whether files that docsbuild did not write may be overwritten.
    pub overwrites_others: bool,
}

impl Destination {
    /// Under the docs folder's own `_build` everything is output, whoever wrote it.
    pub fn new(folder: &Path, docs: &Path, force: bool) -> Result<Self> {
        let folder = path::normalize(&std::path::absolute(folder)?);
        let folder = dunce::canonicalize(&folder).unwrap_or(folder);
        ensure!(
            !docs.starts_with(&folder),
            "`{}` holds the sources; write the site to a folder of its own",
            shown(&folder)
        );
        let is_under_build = folder.starts_with(docs.join("_build"));
        Ok(Self { overwrites_others: force || is_under_build, folder })
    }

    /// A folder of output is never searched for pages, so none may lie in it.
    pub fn ensure_apart_from(&self, site: &Site) -> Result<()> {
        for page in site.page_ids() {
            let file = &site[page].source.path;
            if file.starts_with(&self.folder) && file.is_file() {
                bail!(
                    "`{}` holds the sources, such as {}; write the site to a folder of its own",
                    shown(&self.folder),
                    shown(file)
                );
            }
        }
        Ok(())
    }

    /// Whether writing `path` would cost nobody a file.
    pub fn is_free(&self, path: &str) -> Result<bool> {
        let Some(present) = digest_of_file(&self.folder.join(path)) else { return Ok(true) };
        Ok(self.overwrites_others || Manifest::read(&self.folder)?.record.files.get(path) == Some(&present))
    }

    /// Whether docsbuild has built anything here.
    pub fn has_output(&self) -> Result<bool> {
        Ok(!Manifest::read(&self.folder)?.record.files.is_empty())
    }

    /// Whether the folder holds, unchanged, what was rendered from `inputs`.
    pub fn is_up_to_date(&self, inputs: u64) -> Result<bool> {
        let manifest = Manifest::read(&self.folder)?;
        Ok(manifest.inputs == Some(inputs) && self.matches(&manifest.record))
    }

    /// Whether docsbuild has written files here, and all are as it left them.
    pub fn is_intact(&self) -> Result<bool> {
        let record = Manifest::read(&self.folder)?.record;
        Ok(!record.files.is_empty() && self.matches(&record))
    }

    fn matches(&self, record: &Record) -> bool {
        let is_intact = |(path, written): (&String, &u64)| {
            fs::read(self.folder.join(path)).is_ok_and(|bytes| digest(&bytes) == *written)
        };
        !self.folder.join(STAGING_NAME).exists() && record.files.par_iter().all(is_intact)
    }

    /// The website's paths. A root page of another name gets an `index.html` that leads to it,
    /// unless the folder has one of its own.
    pub fn paths_of(&self, website: &Website) -> Result<BTreeSet<String>> {
        let mut paths = website.paths();
        if !paths.contains(HOME_PATH) && self.is_free(HOME_PATH)? {
            paths.insert(HOME_PATH.to_owned());
        }
        Ok(paths)
    }
}
