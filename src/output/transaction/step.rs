//! One change to the file system, and how to take it back.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::output::record::{self, digest_of_file};
use crate::source::path::shown;

/// A file on its way from another file system, beside the place that it is to take.
const PARTIAL_NAME: &str = ".docsbuild-partial";

/// `before` and `after` are digests. `number` names a step's files in the transaction's folder.
#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    MakeFolder {
        folder: PathBuf,
    },
    Write {
        file: PathBuf,
        before: Option<u64>,
        after: u64,
        number: usize,
    },
    /// Folders below `top` go with their last file.
    Remove {
        file: PathBuf,
        before: u64,
        top: PathBuf,
        number: usize,
    },
    Move {
        from: PathBuf,
        to: PathBuf,
    },
}

pub fn new_bytes_path(scratch: &Path, number: usize) -> PathBuf {
    scratch.join(format!("{number}.new"))
}

pub fn old_bytes_path(scratch: &Path, number: usize) -> PathBuf {
    scratch.join(format!("{number}.old"))
}

impl Step {
    /// What it changes.
    pub fn path(&self) -> &Path {
        match self {
            Self::MakeFolder { folder } => folder,
            Self::Write { file, .. } | Self::Remove { file, .. } => file,
            Self::Move { from, .. } => from,
        }
    }

    pub fn paths_mut(&mut self) -> Vec<&mut PathBuf> {
        match self {
            Self::MakeFolder { folder } => vec![folder],
            Self::Write { file, .. } => vec![file],
            Self::Remove { file, top, .. } => vec![file, top],
            Self::Move { from, to } => vec![from, to],
        }
    }

    pub fn changes_nothing(&self) -> bool {
        matches!(self, Self::Write { before, after, .. } if *before == Some(*after))
    }

    pub fn is_done(&self) -> bool {
        match self {
            Self::MakeFolder { folder } => folder.is_dir(),
            Self::Write { file, after, .. } => digest_of_file(file) == Some(*after),
            Self::Remove { file, .. } => digest_of_file(file).is_none(),
            Self::Move { from, to } => to.symlink_metadata().is_ok() && from.symlink_metadata().is_err(),
        }
    }

    pub fn perform(&self, scratch: &Path) -> Result<()> {
        let ensure_unchanged = |file: &Path, before: Option<u64>| {
            let present = digest_of_file(file);
            ensure!(present.is_none() || present == before, "`{}` has changed since it was read", shown(file));
            Ok(())
        };
        match self {
            Self::MakeFolder { folder } => {
                fs::create_dir_all(folder).with_context(|| format!("cannot create `{}`", shown(folder)))
            }
            Self::Write { file, before, number, .. } => {
                ensure_unchanged(file, *before)?;
                put(&new_bytes_path(scratch, *number), file).with_context(|| format!("cannot write `{}`", shown(file)))
            }
            Self::Remove { file, before, top, .. } => {
                ensure_unchanged(file, Some(*before))?;
                record::remove_file(file, top).with_context(|| format!("cannot remove `{}`", shown(file)))
            }
            Self::Move { from, to } => {
                fs::rename(from, to).with_context(|| format!("cannot move `{}` to `{}`", shown(from), shown(to)))
            }
        }
    }

    /// Does nothing if the step was never performed. Returns `false`, and leaves the file alone,
    /// if someone else has changed it.
    pub fn undo(&self, scratch: &Path) -> io::Result<bool> {
        let (file, before, after, number) = match self {
            Self::MakeFolder { folder } => {
                // It stays if someone else has put something in it.
                let _ = fs::remove_dir(folder);
                return Ok(true);
            }
            Self::Move { from, to } => return fs::rename(to, from).map(|()| true),
            Self::Write { file, before, after, number } => (file, *before, Some(*after), *number),
            Self::Remove { file, before, number, .. } => (file, Some(*before), None, *number),
        };
        let _ = fs::remove_file(file.with_file_name(PARTIAL_NAME));
        let present = digest_of_file(file);
        if present == before {
            return Ok(true);
        }
        if present != after {
            return Ok(false);
        }
        match before {
            Some(_) => put(&old_bytes_path(scratch, number), file)?,
            None => fs::remove_file(file)?,
        }
        Ok(true)
    }
}

/// In one step, so that no reader and no kill finds half a file.
fn put(staged: &Path, file: &Path) -> io::Result<()> {
    fs::create_dir_all(file.parent().unwrap_or(file))?;
    match fs::rename(staged, file) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {}
        renamed => return renamed,
    }
    let partial = file.with_file_name(PARTIAL_NAME);
    let _ = fs::remove_file(&partial);
    let moved = File::create_new(&partial).and_then(|mut copy| {
        io::copy(&mut File::open(staged)?, &mut copy)?;
        copy_owner_and_permissions(staged, &copy)?;
        fs::rename(&partial, file)
    });
    if moved.is_err() {
        let _ = fs::remove_file(&partial);
    }
    moved
}

pub fn copy_owner_and_permissions(from: &Path, to: &File) -> io::Result<()> {
    let metadata = fs::metadata(from)?;
    // Root in a container must not take a file from its owner. Others cannot, and need not.
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(to, Some(metadata.uid()), Some(metadata.gid()));
    }
    to.set_permissions(metadata.permissions())
}
