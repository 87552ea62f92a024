//! Which files of a folder docsbuild wrote, and with which bytes. It may replace or remove only those.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// The digest of each file, by its path from the folder.
pub type Digests = BTreeMap<String, u64>;

#[derive(Default, Deserialize, Serialize)]
pub struct Record {
    pub files: Digests,
    /// Saved before these files are written, so that after a kill both their old and their new
    /// bytes are known to be docsbuild's.
    #[serde(default, skip_serializing_if = "Digests::is_empty")]
    pub pending: Digests,
}

/// The files that docsbuild once wrote and no longer needs.
#[derive(Default)]
pub struct Stale {
    pub removable: Vec<PathBuf>,
    /// They stay, since they may hold someone's work.
    pub changed: Vec<PathBuf>,
}

impl Record {
    /// Makes a record that was just read fit for use: without pending files or paths that leave `folder`.
    pub fn reconcile_with(&mut self, folder: &Path) {
        for (path, digest) in std::mem::take(&mut self.pending) {
            if is_plain_path(&path) && digest_of_file(&folder.join(&path)) == Some(digest) {
                self.files.insert(path, digest);
            }
        }
        self.files.retain(|path, _| is_plain_path(path));
    }

    pub fn stale(&self, folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Stale {
        let mut stale = Stale::default();
        let Ok(real_folder) = dunce::canonicalize(folder) else { return stale };
        for (path, written) in self.files.iter().filter(|(path, _)| !is_wanted(path)) {
            let file = folder.join(path);
            // A symlink may have taken the place of one of its folders.
            let real_parent = file.parent().and_then(|parent| dunce::canonicalize(parent).ok());
            if !real_parent.is_some_and(|parent| parent.starts_with(&real_folder)) {
                continue;
            }
            match digest_of_file(&file) {
                None => {}
                Some(present) if present == *written => stale.removable.push(file),
                Some(_) => stale.changed.push(file),
            }
        }
        stale
    }
}

pub fn digest(bytes: &[u8]) -> u64 {
    xxh3_64(bytes)
}

/// `None` if nothing is there, or a folder. What cannot be read has a digest that matches no record.
pub fn digest_of_file(file: &Path) -> Option<u64> {
    const UNREADABLE: u64 = 0;
    let metadata = file.symlink_metadata().ok()?;
    if metadata.is_dir() {
        return None;
    }
    if !metadata.is_file() && !file.is_file() {
        return Some(UNREADABLE);
    }
    Some(fs::read(file).map_or(UNREADABLE, |bytes| digest(&bytes)))
}

/// Also removes the folders that this leaves empty, as far as they lie below `top`.
pub fn remove_file(file: &Path, top: &Path) -> io::Result<()> {
    fs::remove_file(file)?;
    for folder in file.ancestors().skip(1) {
        if folder == top || !folder.starts_with(top) || fs::remove_dir(folder).is_err() {
            break;
        }
    }
    Ok(())
}

pub fn is_plain_path(path: &str) -> bool {
    Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}
