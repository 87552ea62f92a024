//! Where the files come from: the disk, a commit that stands in for the checkout, or the disk under an
//! editor's unsaved text.
//!
//! Paths are those of the disk in each case, so the stages above cannot tell them apart.

use std::ffi::OsString;
use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::Buffers;
use super::commit::Commit;

#[derive(Clone, Default)]
pub enum Tree {
    #[default]
    Disk,
    Commit(Arc<Commit>),
    Edited(Buffers),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    File,
    Folder,
    Symlink,
    /// Such as a pipe or a device.
    Other,
}

impl Tree {
    /// The absolute `path` with its symlinks resolved, and what is there.
    pub fn resolve(&self, path: &Path) -> io::Result<(PathBuf, Kind)> {
        match self {
            Self::Commit(commit) => commit.resolve(path),
            Self::Edited(buffers) => buffers.resolve(path),
            Self::Disk => {
                let real = dunce::canonicalize(path)?;
                let kind = fs::metadata(&real)?.file_type().into();
                Ok((real, kind))
            }
        }
    }

    pub fn exists(&self, path: &Path) -> bool {
        match self {
            Self::Commit(_) | Self::Edited(_) => self.resolve(path).is_ok(),
            Self::Disk => path.exists(),
        }
    }

    pub fn real_folder(&self, path: &Path) -> Option<PathBuf> {
        let (real, kind) = self.resolve(path).ok()?;
        if kind == Kind::Folder { Some(real) } else { None }
    }

    /// The names in `folder`, in no order.
    pub fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        match self {
            Self::Commit(commit) => commit.list(folder),
            Self::Edited(buffers) => buffers.list(folder),
            Self::Disk => {
                let mut entries = Vec::new();
                for entry in WalkDir::new(folder).min_depth(1).max_depth(1) {
                    let entry = entry?;
                    entries.push((entry.file_name().to_owned(), entry.file_type().into()));
                }
                Ok(entries)
            }
        }
    }

    /// Fails with [`io::ErrorKind::FileTooLarge`] past `max_bytes`.
    pub fn read(&self, file: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        match self {
            Self::Commit(commit) => commit.read(file, max_bytes),
            Self::Edited(buffers) => buffers.read(file, max_bytes),
            Self::Disk if fs::metadata(file)?.len() > max_bytes => Err(io::ErrorKind::FileTooLarge.into()),
            Self::Disk => fs::read(file),
        }
    }
}

impl From<FileType> for Kind {
    fn from(file_type: FileType) -> Self {
        if file_type.is_dir() {
            Self::Folder
        } else if file_type.is_file() {
            Self::File
        } else if file_type.is_symlink() {
            Self::Symlink
        } else {
            Self::Other
        }
    }
}
