//! The text that an editor holds for its open files, which counts in place of what is on the disk.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::tree::Kind;
use super::{Tree, path};

/// The text of each open file, by its real path. A clone sees later changes, and a [`Self::copy`] does not.
#[derive(Clone, Default)]
pub struct Buffers(Arc<Mutex<BTreeMap<PathBuf, Arc<str>>>>);

impl Buffers {
    /// With `None`, the file is read from the disk again. Returns its real path.
    pub fn set(&self, file: &Path, text: Option<&str>) -> PathBuf {
        let real = dunce::canonicalize(file).unwrap_or_else(|_| path::with_real_folders(file));
        match text {
            Some(text) => self.lock().insert(real.clone(), text.into()),
            None => self.lock().remove(&real),
        };
        real
    }

    /// A copy that can be changed without changing this one.
    pub fn copy(&self) -> Self {
        Self(Arc::new(Mutex::new(self.lock().clone())))
    }

    /// A file that was never saved exists too.
    pub(super) fn resolve(&self, file: &Path) -> io::Result<(PathBuf, Kind)> {
        match Tree::Disk.resolve(file) {
            Err(_) if self.lock().contains_key(file) => Ok((file.to_owned(), Kind::File)),
            found => found,
        }
    }

    pub(super) fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let mut entries = Tree::Disk.list(folder)?;
        for file in self.lock().keys() {
            if file.parent() == Some(folder)
                && let Some(name) = file.file_name()
                && entries.iter().all(|(listed, _)| listed != name)
            {
                entries.push((name.to_owned(), Kind::File));
            }
        }
        Ok(entries)
    }

    pub(super) fn read(&self, file: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        let text = self.lock().get(file).cloned();
        match text {
            Some(text) if text.len() as u64 > max_bytes => Err(io::ErrorKind::FileTooLarge.into()),
            Some(text) => Ok(text.as_bytes().to_vec()),
            None => Tree::Disk.read(file, max_bytes),
        }
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Arc<str>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
