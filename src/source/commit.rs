//! The files of a commit, read from git's objects as they are asked for.
//!
//! What no commit holds comes from the disk: the files of submodules, those outside the repository,
//! and those in the docs folder that git ignores, such as what a generator wrote.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

use super::revision::git_command;
use super::tree::Kind;
use super::{Tree, path};

/// As on Linux.
const MAX_SYMLINKS: usize = 40;
const MAX_SYMLINK_BYTES: u64 = 4096;

pub struct Commit {
    repository: PathBuf,
    id: String,
    /// By their folder.
    ignored: FxHashMap<PathBuf, Vec<OsString>>,
    folders: Mutex<FxHashMap<PathBuf, Arc<Folder>>>,
    objects: Mutex<Objects>,
}

type Folder = BTreeMap<OsString, Entry>;

#[derive(Clone)]
enum Entry {
    /// With the object's id.
    InGit(Kind, String),
    OnDisk,
}

/// One `git cat-file --batch`, which answers for each object in turn.
struct Objects {
    process: Child,
    input: Option<ChildStdin>,
    output: BufReader<ChildStdout>,
    has_failed: bool,
}

impl Commit {
    /// `id` is a whole hash.
    pub fn open(repository: &Path, id: &str, docs: &Path) -> Result<Self> {
        let mut command = git_command(repository);
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().context("cannot run git")?;
        let output = BufReader::new(process.stdout.take().context("cannot read from git")?);
        let objects = Objects { input: process.stdin.take(), process, output, has_failed: false };

        let mut ignored: FxHashMap<PathBuf, Vec<OsString>> = FxHashMap::default();
        let arguments = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
        for path in paths_listed_by(&arguments, repository, docs)? {
            if let (Some(folder), Some(name)) = (path.parent(), path.file_name()) {
                ignored.entry(folder.to_owned()).or_default().push(name.to_owned());
            }
        }
        let (repository, id) = (repository.to_owned(), id.to_owned());
        Ok(Self { repository, id, ignored, folders: Mutex::default(), objects: Mutex::new(objects) })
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
        let named = |(name, entry): (&OsString, &Entry)| match entry {
            Entry::InGit(kind, _) => Some((name.clone(), *kind)),
            Entry::OnDisk => Some((name.clone(), real.join(name).symlink_metadata().ok()?.file_type().into())),
        };
        Ok(self.folder(&real, &id)?.iter().filter_map(named).collect())
    }

    pub(super) fn read(&self, file: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        match self.find(file)? {
            (_, Entry::InGit(_, id)) => lock(&self.objects).read(&id, max_bytes),
            (path, Entry::OnDisk) => Tree::Disk.read(&path, max_bytes),
        }
    }

    /// Follows the symlinks of the commit.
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
        // In the system's own words, where the disk has the same loop.
        Err(Tree::Disk.resolve(&path).err().unwrap_or_else(|| io::Error::other("its symlinks form a loop")))
    }

    fn folder(&self, real: &Path, id: &str) -> io::Result<Arc<Folder>> {
        let mut folders = lock(&self.folders);
        if let Some(known) = folders.get(real) {
            return Ok(known.clone());
        }
        let bytes = lock(&self.objects).read(id, u64::MAX)?;
        let mut folder = parse_tree(&bytes, self.id.len() / 2).ok_or(io::ErrorKind::InvalidData)?;
        for name in self.ignored.get(real).into_iter().flatten() {
            folder.entry(name.clone()).or_insert(Entry::OnDisk);
        }
        Ok(folders.entry(real.to_owned()).or_insert(Arc::new(folder)).clone())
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
            "40000" => Entry::InGit(Kind::Folder, id),
            "120000" => Entry::InGit(Kind::Symlink, id),
            "160000" => Entry::OnDisk,
            _ => Entry::InGit(Kind::File, id),
        };
        folder.insert(name.into(), entry);
        bytes = rest;
    }
    Some(folder)
}

impl Objects {
    fn read(&mut self, id: &str, max_bytes: u64) -> io::Result<Vec<u8>> {
        let bytes = self.ask(id, max_bytes);
        self.has_failed |= bytes.as_ref().is_err_and(|error| error.kind() != io::ErrorKind::FileTooLarge);
        bytes
    }

    /// The answer is a line `ID TYPE SIZE`, the bytes and a line end, or else a line `ID missing`.
    fn ask(&mut self, id: &str, max_bytes: u64) -> io::Result<Vec<u8>> {
        self.input.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(format!("{id}\n").as_bytes())?;
        let mut header = String::new();
        self.output.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<u64>().ok());
        let size = size.ok_or_else(|| io::Error::other("git does not have it"))?;
        if size > max_bytes {
            io::copy(&mut self.output.by_ref().take(size + 1), &mut io::sink())?;
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let mut bytes = vec![0; usize::try_from(size + 1).map_err(io::Error::other)?];
        self.output.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(bytes)
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        // git ends when its input does.
        self.input = None;
        let _ = self.process.wait();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
