//! The folder in which an output's files are completed before they take their place.
//!
//! It has the layout of the output, so that a new folder takes its place in one step.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::source::build_folder;
use crate::source::path::shown;

/// Held while writing, so that two builds take turns.
pub const LOCK_NAME: &str = ".docsbuild-lock";
pub const STAGING_NAME: &str = ".docsbuild-staging";

pub struct Staging {
    output: PathBuf,
    folder: PathBuf,
    /// Within `folder`. It holds the files by their paths in the output.
    files: PathBuf,
    _lock: File,
}

impl Staging {
    /// Waits until no other build writes to `output`, and clears what an interrupted one had staged.
    pub fn lock(output: &Path) -> io::Result<Self> {
        build_folder::create(output)?;
        let lock = File::options().create(true).append(true).read(true).open(output.join(LOCK_NAME))?;
        lock.lock()?;
        let folder = output.join(STAGING_NAME);
        if folder.symlink_metadata().is_ok() {
            fs::remove_dir_all(&folder)?;
        }
        let files = folder.join("files");
        fs::create_dir_all(&files)?;
        Ok(Self { output: output.to_owned(), folder, files, _lock: lock })
    }

    /// Keeps `bytes` until [`Self::move_files_into_place`]. `path` is from the output folder.
    pub fn add(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let file = self.files.join(path);
        match fs::write(&file, bytes) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                fs::create_dir_all(file.parent().unwrap_or(&self.files))?;
                fs::write(&file, bytes)
            }
            written => written,
        }
    }

    pub fn move_files_into_place(&self) -> Result<()> {
        move_contents(&self.files, &self.output)
    }

    /// Replaces `target` at once, so that no reader and no kill finds half of it.
    pub fn replace_now(&self, target: &Path, bytes: &[u8]) -> io::Result<()> {
        let staged = self.folder.join("next");
        fs::write(&staged, bytes)?;
        fs::rename(&staged, target)
    }

    pub fn remove(self) -> io::Result<()> {
        fs::remove_dir_all(&self.folder)
    }
}

/// A folder that `to` has already keeps its other files.
fn move_contents(from: &Path, to: &Path) -> Result<()> {
    // Listed first, since a listing may skip names while its folder changes.
    let entries: Vec<fs::DirEntry> = fs::read_dir(from)?.collect::<io::Result<_>>()?;
    for entry in entries {
        let target = to.join(entry.file_name());
        if entry.file_type()?.is_dir() && target.is_dir() {
            move_contents(&entry.path(), &target)?;
        } else {
            fs::rename(entry.path(), &target).with_context(|| format!("cannot write {}", shown(&target)))?;
        }
    }
    Ok(())
}
