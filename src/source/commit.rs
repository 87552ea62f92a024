//! The files of a commit, read from git's objects as they are asked for.
//!
//! What no commit holds comes from the disk: the files of submodules, those outside the repository,
//! and those in the docs folder that git ignores, such as what a generator wrote.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

use super::git_objects::GitObjects;
use super::revision::git_command;
use super::tree::Kind;
use super::{Tree, path};

/// Linux follows as many symlinks in one path.
const MAX_SYMLINKS: usize = 40;
const MAX_SYMLINK_BYTES: u64 = 4096;

// The modes that git gives the entries of a folder.
const FOLDER_MODE: &str = "40000";
const SYMLINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";

pub struct Commit {
    repository: PathBuf,
    id: String,
    /// The names that git ignores, by their folder.
    ignored: FxHashMap<PathBuf, Vec<OsString>>,
    /// The folders that have been read so far.
    folders: Mutex<FxHashMap<PathBuf, Arc<Folder>>>,
    objects: Mutex<GitObjects>,
}

type Folder = BTreeMap<OsString, Entry>;

#[derive(Clone)]
enum Entry {
    /// The string is the object's id.
    InGit(Kind, String),
    OnDisk,
}

impl Commit {
    /// `id` is a whole hash.
    pub fn open(repository: &Path, id: &str, docs: &Path) -> Result<Self> {
        let objects = GitObjects::open(repository)?;
        let mut ignored: FxHashMap<PathBuf, Vec<OsString>> = FxHashMap::default();
        let arguments = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
        for path in paths_listed_by(&arguments, repository, docs)? {
            if let (Some(folder), Some(name)) = (path.parent(), path.file_name()) {
                ignored.entry(folder.to_owned()).or_default().push(name.to_owned());
            }
        }
        Ok(Self {
            repository: repository.to_owned(),
            id: id.to_owned(),
            ignored,
            folders: Mutex::default(),
            objects: Mutex::new(objects),
        })
    }

    /// The paths in `folder` at which the disk differs, or may: git's index is not refreshed to be sure.
    pub fn differences_in(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let arguments = ["diff-index", "-z", "--name-only", "--no-renames", "--ignore-submodules=dirty", &self.id];
        let tracked = paths_listed_by(&arguments, &self.repository, folder)?;
        let untracked =
            paths_listed_by(&["ls-files", "-z", "--others", "--exclude-standard"], &self.repository, folder)?;
        Ok([tracked, untracked].concat())
    }

    /// Whether git could not give an object that the commit names, so that a file seemed unreadable.
    pub fn is_incomplete(&self) -> bool {
        lock(&self.objects).has_failed
    }

    pub(super) fn resolve(&self, path: &Path) -> io::Result<(PathBuf, Kind)> {
        match self.find(path)? {
            (real, Entry::InGit(kind, _)) => Ok((real, kind)),
            (path, Entry::OnDisk) => Tree::Disk.resolve(&path),
        }
    }

    pub(super) fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let (real, Entry::InGit(Kind::Folder, id)) = self.find(folder)? else { return Tree::Disk.list(folder) };
        let mut entries = Vec::new();
        for (name, entry) in self.folder(&real, &id)?.iter() {
            match entry {
                Entry::InGit(kind, _) => entries.push((name.clone(), *kind)),
                Entry::OnDisk => {
                    if let Ok(metadata) = real.join(name).symlink_metadata() {
                        entries.push((name.clone(), metadata.file_type().into()));
                    }
                }
            }
        }
        Ok(entries)
    }

    pub(super) fn read(&self, file: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        match self.find(file)? {
            (_, Entry::InGit(_, id)) => lock(&self.objects).read(&id, max_bytes),
            (path, Entry::OnDisk) => Tree::Disk.read(&path, max_bytes),
        }
    }

    /// The entry at `path`, and its path once the commit's symlinks are followed.
    fn find(&self, path: &Path) -> io::Result<(PathBuf, Entry)> {
        let mut path = path::normalize(path);
        'follow: for _ in 0..MAX_SYMLINKS {
            let Ok(inside) = path.strip_prefix(&self.repository) else { return Ok((path, Entry::OnDisk)) };
            let mut reached = self.repository.clone();
            let mut entry = Entry::InGit(Kind::Folder, format!("{}^{{tree}}", self.id));
            let mut names = inside.iter();
            while let Some(name) = names.next() {
                let Entry::InGit(Kind::Folder, id) = &entry else { return Err(io::ErrorKind::NotADirectory.into()) };
                entry = self.folder(&reached, id)?.get(name).ok_or(io::ErrorKind::NotFound)?.clone();
                match &entry {
                    Entry::OnDisk => return Ok((path, entry)),
                    Entry::InGit(Kind::Symlink, id) => {
                        let target = lock(&self.objects).read(id, MAX_SYMLINK_BYTES)?;
                        path = path::normalize(&reached.join(&*String::from_utf8_lossy(&target)).join(names.as_path()));
                        continue 'follow;
                    }
                    Entry::InGit(..) => reached.push(name),
                }
            }
            return Ok((reached, entry));
        }
        // Where the disk has the same loop, the message is to be the same as for the disk.
        Err(Tree::Disk.resolve(&path).err().unwrap_or_else(|| io::Error::other("its symlinks form a loop")))
    }

    fn folder(&self, real: &Path, id: &str) -> io::Result<Arc<Folder>> {
        let mut folders = lock(&self.folders);
        if let Some(known) = folders.get(real) {
            return Ok(known.clone());
        }
        let bytes = lock(&self.objects).read(id, u64::MAX)?;
        // An id has two hexadecimal digits for each byte of a hash.
        let mut folder = parse_tree(&bytes, self.id.len() / 2).ok_or(io::ErrorKind::InvalidData)?;
        for name in self.ignored.get(real).into_iter().flatten() {
            folder.entry(name.clone()).or_insert(Entry::OnDisk);
        }
        let folder = Arc::new(folder);
        folders.insert(real.to_owned(), folder.clone());
        Ok(folder)
    }
}

/// What a git command lists for `folder`.
fn paths_listed_by(arguments: &[&str], repository: &Path, folder: &Path) -> Result<Vec<PathBuf>> {
    let pathspec = format!(":(literal)./{}", path::between(repository, folder));
    let output = git_command(repository).args(arguments).args(["--", &pathspec]).output().context("cannot run git")?;
    ensure!(output.status.success(), "git {} failed: {}", arguments[0], String::from_utf8_lossy(&output.stderr).trim());
    let names = String::from_utf8_lossy(&output.stdout);
    Ok(names.split_terminator('\0').map(|name| path::normalize(&repository.join(name))).collect())
}

/// Each entry is a mode in octal, a space, a name, a zero byte and the bytes of a hash.
fn parse_tree(mut bytes: &[u8], hash_bytes: usize) -> Option<Folder> {
    let mut folder = Folder::new();
    while !bytes.is_empty() {
        let (head, rest) = bytes.split_at(memchr::memchr(0, bytes)?);
        let (hash, rest) = rest[1..].split_at_checked(hash_bytes)?;
        let head = String::from_utf8_lossy(head);
        let (mode, name) = head.split_once(' ')?;
        let id = hash.iter().map(|byte| format!("{byte:02x}")).collect();
        let entry = match mode.trim_start_matches('0') {
            FOLDER_MODE => Entry::InGit(Kind::Folder, id),
            SYMLINK_MODE => Entry::InGit(Kind::Symlink, id),
            SUBMODULE_MODE => Entry::OnDisk,
            _ => Entry::InGit(Kind::File, id),
        };
        folder.insert(name.into(), entry);
        bytes = rest;
    }
    Some(folder)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
