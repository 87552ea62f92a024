//! Reads files inside the project, and records every path that was asked for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use super::tree::Kind;
use super::{Source, Span, Tree, path};

/// The largest file that is read as text.
pub const MAX_FILE_BYTES: u64 = 8 << 20;

/// A smaller file is quick to read again.
const MIN_SHARED_BYTES: usize = 16 << 10;

/// A file or folder that exists inside the project.
#[derive(Clone, Debug)]
pub struct Found {
    /// With symlinks resolved.
    pub real: PathBuf,
    pub is_folder: bool,
}

/// Why a path could not be used.
#[derive(Clone, Debug)]
pub enum Fault {
    Missing,
    Outside,
    TooLarge,
    Unreadable(String),
    /// Points at the first character that is not text.
    NotText(Span),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, InvalidFilename, InvalidInput, NotADirectory, NotFound};
        match error.kind() {
            NotFound | NotADirectory | InvalidFilename | InvalidInput => Self::Missing,
            FileTooLarge => Self::TooLarge,
            _ => Self::Unreadable(error.to_string()),
        }
    }
}

/// A reader of the project's files. It records failed look-ups too, since creating a missing file changes the result.
pub struct Files {
    tree: Tree,
    root: PathBuf,
    asked: Mutex<BTreeMap<PathBuf, Result<Found, Fault>>>,
    shared: Option<SharedSources>,
}

/// The long files that have been read, for pages that are read together: many may each quote a few lines of one.
#[derive(Clone, Default)]
pub struct SharedSources(Arc<Mutex<BTreeMap<PathBuf, Arc<Source>>>>);

impl Files {
    /// `root` must be canonical.
    pub fn new(root: &Path) -> Self {
        Self::of(&Tree::Disk, root)
    }

    pub fn of(tree: &Tree, root: &Path) -> Self {
        Self { tree: tree.clone(), root: root.to_owned(), asked: Mutex::default(), shared: None }
    }

    pub fn sharing(self, shared: &SharedSources) -> Self {
        Self { shared: Some(shared.clone()), ..self }
    }

    /// Each path is looked up once, so checking and rendering agree about it.
    pub fn find(&self, path: &Path) -> Result<Found, Fault> {
        let path = path::normalize(path);
        if let Some(known) = self.asked().get(&path) {
            return known.clone();
        }
        let found = self.look_up(&path);
        self.asked().entry(path).or_insert(found).clone()
    }

    pub fn read(&self, path: &Path) -> Result<Arc<Source>, Fault> {
        let found = self.find(path)?;
        let path = path::normalize(path);
        let Some(SharedSources(shared)) = &self.shared else { return read_text(&self.tree, &path, &found) };
        let sources = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(source) = sources().get(&path) {
            return Ok(source.clone());
        }
        let source = read_text(&self.tree, &path, &found)?;
        if source.text.len() >= MIN_SHARED_BYTES {
            sources().insert(path, source.clone());
        }
        Ok(source)
    }

    /// Every path whose change could alter an answer given so far.
    pub fn dependencies(&self) -> Vec<PathBuf> {
        let asked = self.asked();
        let mut paths = Vec::new();
        for (path, answer) in asked.iter() {
            paths.push(path.clone());
            // If the path is a symlink, its target counts too, whether it exists or not.
            match answer {
                Ok(found) if !asked.contains_key(&found.real) => paths.push(found.real.clone()),
                Ok(_) => {}
                Err(_) => {
                    if let Ok(target) = fs::read_link(path) {
                        paths.push(path::normalize(&path.with_file_name(target)));
                    }
                }
            }
        }
        paths.retain(|path| path.starts_with(&self.root));
        paths
    }

    fn asked(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Result<Found, Fault>>> {
        self.asked.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn look_up(&self, path: &Path) -> Result<Found, Fault> {
        if !is_inside(path, &self.root) {
            return Err(Fault::Outside);
        }
        let (real, kind) = self.tree.resolve(path)?;
        if !is_inside(&real, &self.root) {
            return Err(Fault::Outside);
        }
        if kind == Kind::Other {
            return Err(Fault::Unreadable("it is not a regular file".into()));
        }
        Ok(Found { real, is_folder: kind == Kind::Folder })
    }
}

/// `.git` is no part of the project: in CI it holds the checkout's credentials.
pub fn is_inside(path: &Path, root: &Path) -> bool {
    path.strip_prefix(root).is_ok_and(|rest| !rest.iter().any(|name| name.eq_ignore_ascii_case(".git")))
}

fn read_text(tree: &Tree, path: &Path, found: &Found) -> Result<Arc<Source>, Fault> {
    if found.is_folder {
        return Err(Fault::Unreadable("it is a folder".into()));
    }
    let bytes = tree.read(&found.real, MAX_FILE_BYTES)?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text };
    let source = Source::new(path, text);
    // The decoder has put the replacement character for each malformed byte. A zero byte marks a binary file.
    let not_text = if is_malformed { char::REPLACEMENT_CHARACTER } else { '\0' };
    match source.text.find(not_text) {
        Some(at) => Err(Fault::NotText(source.span(at..at + not_text.len_utf8()))),
        None => Ok(source),
    }
}
