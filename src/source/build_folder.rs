//! Makes folders and files under `_build`, and keeps a new `_build` out of git.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::path::shown;

/// Creates `folder` and those above it. If one of the new folders is a `_build`, git is told to ignore it.
///
/// A `_build` that exists is left as it is, since some projects commit theirs.
pub fn create(folder: &Path) -> io::Result<()> {
    let new_build = folder.ancestors().find(|above| above.ends_with("_build") && !above.exists());
    fs::create_dir_all(folder)?;
    match new_build {
        // A site that is written to `_build` itself is to hold nothing else.
        Some(build) if build != folder => fs::write(build.join(".gitignore"), "*\n"),
        _ => Ok(()),
    }
}

/// Writes `file` in one step, so that another build never reads half of it. Its folder need not exist.
pub fn replace_file(file: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        let folder = file.parent().context("it has no folder")?;
        create(folder)?;
        // A temporary file that is made in this way gets the usual permissions.
        let mut unfinished = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        unfinished.write_all(bytes)?;
        unfinished.persist(file)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", shown(file)))
}
