//! A transaction's own folder: new bytes, old bytes, and the journal of its steps.
//!
//! It is locked while its process lives, which tells it from one that a killed process left.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::step::Step;
use crate::source::{is_inside, path};

const PREFIX: &str = ".docsbuild-";
const RANDOM_LETTERS: usize = 6;
const LOCK_NAME: &str = "lock";
const JOURNAL_NAME: &str = "journal.json";

pub struct Scratch {
    pub folder: PathBuf,
    _lock: File,
}

impl Scratch {
    pub fn create_in(parent: &Path) -> io::Result<Self> {
        loop {
            let folder = tempfile::Builder::new().prefix(PREFIX).rand_bytes(RANDOM_LETTERS).tempdir_in(parent)?.keep();
            // Until it is locked, another process may take it for abandoned and remove it.
            match open_lock(&folder) {
                Ok(lock) => {
                    lock.lock()?;
                    if folder.join(LOCK_NAME).exists() {
                        return Ok(Self { folder, _lock: lock });
                    }
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
        }
    }

    /// Those in `parent`, be they in use or not.
    pub fn all_in(parent: &Path) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let Some(letters) = name.to_str().and_then(|name| name.strip_prefix(PREFIX)) else { continue };
            if letters.len() == RANDOM_LETTERS
                && entry.file_type().is_ok_and(|kind| kind.is_dir())
                && holds_only_own_files(&entry.path())
            {
                folders.push(entry.path());
            }
        }
        folders.sort();
        folders
    }

    /// `None` while its process lives.
    pub fn take_over(folder: PathBuf) -> Option<Self> {
        if folder.join(LOCK_NAME).is_symlink() {
            return None;
        }
        let lock = open_lock(&folder).ok()?;
        lock.try_lock().ok()?;
        Some(Self { folder, _lock: lock })
    }

    /// Paths are saved from this folder, so that they hold if the project is moved.
    pub fn save_journal(&self, steps: &[Step]) -> io::Result<()> {
        let mut steps = steps.to_vec();
        for file in steps.iter_mut().flat_map(Step::paths_mut) {
            *file = path::between(&self.folder, file).into();
        }
        let unfinished = self.folder.join("journal.new");
        fs::write(&unfinished, serde_json::to_vec(&steps)?)?;
        fs::rename(unfinished, self.folder.join(JOURNAL_NAME))
    }

    /// A journal can come with a stranger's checkout, so steps that reach outside `root` are left out.
    pub fn read_journal(&self, root: &Path) -> Vec<Step> {
        let journal = self.folder.join(JOURNAL_NAME);
        if !journal.is_file() {
            return Vec::new();
        }
        let Ok(root) = dunce::canonicalize(root) else { return Vec::new() };
        let bytes = fs::read(journal).unwrap_or_default();
        let mut steps: Vec<Step> = serde_json::from_slice(&bytes).unwrap_or_default();
        for file in steps.iter_mut().flat_map(Step::paths_mut) {
            *file = path::normalize(&self.folder.join(&*file));
        }
        steps.retain(|step| is_inside(&path::with_real_folders(step.path()), &root));
        steps
    }

    pub fn remove(self) -> io::Result<()> {
        // The journal goes first: without the other files it could not be followed.
        let _ = fs::remove_file(self.folder.join(JOURNAL_NAME));
        fs::remove_dir_all(&self.folder)
    }
}

fn open_lock(folder: &Path) -> io::Result<File> {
    File::options().create(true).append(true).read(true).open(folder.join(LOCK_NAME))
}

/// The name alone could also be that of a user's folder, such as `.docsbuild-backup`.
fn holds_only_own_files(folder: &Path) -> bool {
    let is_own =
        |name: &str| name == LOCK_NAME || name == JOURNAL_NAME || name.ends_with(".new") || name.ends_with(".old");
    let Ok(entries) = fs::read_dir(folder) else { return false };
    // The first release staged an installation as it does a site.
    folder.join(crate::output::LOCK_NAME).exists()
        || entries.flatten().all(|entry| entry.file_name().to_str().is_some_and(is_own))
}
