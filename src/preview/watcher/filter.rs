//! Decides which of the system's events could change the site. It is shared with the threads that report them.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use notify::event::{EventKind, ModifyKind};
use notify::{ErrorKind, Event};

use super::watched_paths::WatchedPaths;
use crate::source::is_skipped_name;

pub struct Filter {
    pub docs: PathBuf,
    /// The folder that `watch` writes to.
    pub output: Option<PathBuf>,
    /// Those of the last site that could be read.
    watched_paths: RwLock<Option<WatchedPaths>>,
    /// Whether the last update failed.
    pub is_site_broken: AtomicBool,
    /// Whether a change that matters has arrived since the last batch was taken.
    pub has_newer_changes: AtomicBool,
    notes: Mutex<Vec<String>>,
}

impl Filter {
    pub fn new(docs: &Path, output: Option<&Path>) -> Self {
        Self {
            docs: docs.to_owned(),
            output: output.map(Path::to_owned),
            watched_paths: RwLock::default(),
            is_site_broken: AtomicBool::new(false),
            has_newer_changes: AtomicBool::new(false),
            notes: Mutex::default(),
        }
    }

    pub fn set_watched_paths(&self, paths: WatchedPaths) {
        // The old ones are freed after the lock is released, so that no event waits for that.
        let _old = self.watched_paths.write().unwrap_or_else(PoisonError::into_inner).replace(paths);
        self.is_site_broken.store(false, Ordering::Relaxed);
    }

    /// Returns whether the note is new.
    pub fn add_note(&self, note: String) -> bool {
        let mut notes = self.notes();
        let is_new = !notes.contains(&note);
        if is_new {
            notes.push(note);
        }
        is_new
    }

    pub fn notes(&self) -> MutexGuard<'_, Vec<String>> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The paths that `event` may have changed. Some of them may not matter yet. They are passed on
    /// all the same, because the update that is running may come to read them.
    pub fn paths_of(&self, event: notify::Result<Event>) -> Vec<PathBuf> {
        let event = match event {
            Ok(event) if event.need_rescan() => return self.all_folders(),
            Ok(event) => event,
            Err(error) => return self.paths_after_error(&error),
        };
        let is_modification = matches!(event.kind, EventKind::Modify(kind) if !matches!(kind, ModifyKind::Name(_)));
        let mut paths = Vec::new();
        for path in event.paths {
            if self.output.as_ref().is_some_and(|output| path.starts_with(output)) {
                continue;
            }
            // A folder's own time changes with every file in it, and those files have events of their own.
            if is_modification && path.is_dir() && !path.is_symlink() {
                continue;
            }
            if self.matters(&path) {
                self.has_newer_changes.store(true, Ordering::Relaxed);
            }
            paths.push(path);
        }
        paths
    }

    /// Whether a change of `path` calls for an update.
    pub fn matters(&self, path: &Path) -> bool {
        if path == self.docs {
            return true;
        }
        let is_hidden = || path.file_name().is_none_or(|name| is_skipped_name(&name.to_string_lossy(), true));
        match &*self.watched_paths() {
            Some(watched) if watched.covers(path) => true,
            Some(_) if !self.is_site_broken.load(Ordering::Relaxed) => false,
            // Without a site, it is not known which files it is made from.
            _ => !is_hidden(),
        }
    }

    fn watched_paths(&self) -> RwLockReadGuard<'_, Option<WatchedPaths>> {
        self.watched_paths.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// When events were lost, anything in these may have changed.
    fn all_folders(&self) -> Vec<PathBuf> {
        let mut folders = vec![self.docs.clone()];
        if let Some(watched) = &*self.watched_paths() {
            folders.extend(watched.folders.iter().cloned());
        }
        folders
    }

    fn paths_after_error(&self, error: &notify::Error) -> Vec<PathBuf> {
        let is_about_removed_path = match &error.kind {
            ErrorKind::Io(error) => error.kind() == io::ErrorKind::NotFound,
            kind => matches!(kind, ErrorKind::PathNotFound | ErrorKind::WatchNotFound),
        };
        // The removal has an event of its own.
        if is_about_removed_path {
            return Vec::new();
        }
        // Polling meets the same error every time, so everything is read again only after the first.
        let is_first = self.add_note(format!("changes may go unseen, since watching failed: {error}"));
        if is_first { self.all_folders() } else { Vec::new() }
    }
}
