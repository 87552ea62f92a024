//! Turns the file system's events into batches of changes that matter.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use notify::event::{EventKind, ModifyKind};
use notify::{ErrorKind, Event, EventKindMask, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher as _};
use rustc_hash::FxHashSet;

use super::watched_paths::WatchedPaths;
use crate::pipeline::{Changes, Pipeline};
use crate::render::html::HOME_PATH;
use crate::site::Site;
use crate::source::{is_skipped_name, path};

/// The events of one save arrive well within this.
const QUIET_AFTER_SAVE: Duration = Duration::from_millis(4);
/// Several files at once are a tool at work, which may pause between them.
const QUIET_AFTER_BURST: Duration = Duration::from_millis(80);
/// Some editors empty a file, and take a moment to write it again.
const QUIET_AFTER_EMPTYING: Duration = Duration::from_millis(300);
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(300);
/// File times lag the clock by up to a tick of the kernel's.
const CLOCK_SLACK: Duration = Duration::from_millis(10);
const AT_WATCH_LIMIT: &str = "the system's limit on watched folders is reached, so the rest are polled, which is slower; \
                              on Linux, raise `fs.inotify.max_user_watches`";

pub struct Watcher {
    /// `None` if the user asked for polling, or the system refused.
    native: Option<Box<dyn notify::Watcher>>,
    /// For the folders that `native` cannot take. Started when there is one.
    polling: Option<PollWatcher>,
    filter: Arc<Filter>,
    /// `None` asks for an update although no file has changed.
    changed: Receiver<Option<PathBuf>>,
    sender: Sender<Option<PathBuf>>,
    watched: FxHashSet<PathBuf>,
    /// Changes that fell between reading a folder and watching it.
    missed: Changes,
    reading_since: SystemTime,
    /// The last batch has led neither to a site nor to a failure.
    is_unfinished: bool,
}

struct Filter {
    docs: PathBuf,
    output: Option<PathBuf>,
    /// That of the last site that could be read.
    watched_paths: RwLock<Option<Arc<WatchedPaths>>>,
    is_site_broken: AtomicBool,
    notes: Mutex<Vec<String>>,
    has_newer_changes: AtomicBool,
}

impl Watcher {
    pub fn new(docs: &Path, output: Option<&Path>, polls: bool) -> Result<Self> {
        let filter = Arc::new(Filter {
            docs: docs.to_owned(),
            output: output.map(Path::to_owned),
            watched_paths: RwLock::default(),
            is_site_broken: false.into(),
            notes: Mutex::default(),
            has_newer_changes: false.into(),
        });
        let (sender, changed) = mpsc::channel();
        let mut native: Option<Box<dyn notify::Watcher>> = None;
        if !polls {
            match RecommendedWatcher::new(handler(&filter, &sender), notify_config()) {
                Ok(watcher) => native = Some(Box::new(watcher)),
                Err(error) => {
                    filter.note(format!("the system reports no changes ({error}), so the folders are polled"));
                }
            }
        }
        Ok(Self {
            native,
            polling: None,
            filter,
            changed,
            sender,
            watched: FxHashSet::default(),
            missed: Changes::default(),
            reading_since: SystemTime::now(),
            is_unfinished: true,
        })
    }

    /// What the user should know about how well changes are seen.
    pub fn notes(&self) -> Vec<String> {
        self.filter.notes.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn watch(&mut self, folder: &Path) -> notify::Result<()> {
        if let Some(native) = &mut self.native {
            match native.watch(folder, RecursiveMode::NonRecursive) {
                Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => {
                    self.filter.note(AT_WATCH_LIMIT.to_owned());
                }
                other => return other,
            }
        }
        let polling = match &mut self.polling {
            Some(polling) => polling,
            None => self.polling.insert(PollWatcher::new(handler(&self.filter, &self.sender), notify_config())?),
        };
        polling.watch(folder, RecursiveMode::NonRecursive)
    }

    /// Whether a change has arrived since the last batch.
    pub fn has_newer_changes(&self) -> impl Fn() -> bool + Sync + use<> {
        let filter = self.filter.clone();
        move || filter.has_newer_changes.load(Ordering::Relaxed)
    }

    /// Makes [`Self::next_changes`] return, from any thread.
    pub fn waker(&self) -> impl Fn() + Send + Sync + use<> {
        let sender = self.sender.clone();
        move || drop(sender.send(None))
    }

    /// Watches what `site` was made from. Call it once its links have been followed.
    pub fn follow(&mut self, pipeline: &Pipeline, site: &Site) -> Result<()> {
        let watched_paths = Arc::new(WatchedPaths::of(pipeline, site));
        self.watched.retain(|folder| watched_paths.folders.contains(folder));
        for folder in &watched_paths.folders {
            if self.watched.contains(folder) || !folder.is_dir() {
                continue;
            }
            match self.watch(folder) {
                Ok(()) => {
                    self.watched.insert(folder.clone());
                    self.missed.extend(changed_since(folder, self.reading_since - CLOCK_SLACK, &watched_paths));
                }
                Err(_) if !folder.is_dir() => {}
                Err(error) => {
                    return Err(error).with_context(|| format!("cannot watch {}; try --poll", path::shown(folder)));
                }
            }
        }
        *self.filter.watched_paths.write().unwrap_or_else(PoisonError::into_inner) = Some(watched_paths);
        self.filter.is_site_broken.store(false, Ordering::Relaxed);
        self.is_unfinished = false;
        Ok(())
    }

    /// `None` if an update is needed although no source has changed.
    fn next_path(&self) -> Result<Option<PathBuf>> {
        let output = match &self.filter.output {
            Some(output) if !self.filter.is_site_broken.load(Ordering::Relaxed) => output,
            _ => return Ok(self.changed.recv()?),
        };
        // The output is looked at rather than watched, since most events in it would be our own.
        let mut was_missing = false;
        loop {
            match self.changed.recv_timeout(POLL_INTERVAL) {
                Err(RecvTimeoutError::Timeout) => {}
                other => return Ok(other?),
            }
            let is_missing = !output.join(HOME_PATH).exists();
            // Looking twice lets whatever removes the folder finish.
            if is_missing && was_missing {
                return Ok(None);
            }
            was_missing = is_missing;
        }
    }

    /// Waits for a change that matters, and then for quiet.
    pub fn next_changes(&mut self) -> Result<Changes> {
        let matters = |path: &PathBuf| self.filter.matters(path);
        let mut changes = std::mem::take(&mut self.missed);
        // An update that gave way must be followed by another, whatever the news turns out to be.
        while changes.is_empty() && !self.is_unfinished {
            let Some(path) = self.next_path()? else { break };
            changes.extend(Some(path).filter(matters));
        }
        let start = Instant::now();
        while start.elapsed() < LONGEST_WAIT {
            self.filter.has_newer_changes.store(false, Ordering::Relaxed);
            let Ok(path) = self.changed.recv_timeout(quiet_after(&changes)) else { break };
            changes.extend(path.filter(matters));
        }
        // A folder that was removed has lost its watch, even if it is back by now.
        self.watched.retain(|folder| !changes.touch_any(std::slice::from_ref(folder)));
        if !std::mem::replace(&mut self.is_unfinished, true) {
            self.reading_since = SystemTime::now();
        }
        Ok(changes)
    }

    /// Like [`Self::next_changes`], but `None` in place of waiting.
    pub fn waiting_changes(&mut self) -> Option<Changes> {
        let mut changes = std::mem::take(&mut self.missed);
        let mut was_woken = false;
        for path in self.changed.try_iter() {
            match path {
                Some(path) if self.filter.matters(&path) => changes.extend([path]),
                Some(_) => {}
                None => was_woken = true,
            }
        }
        self.watched.retain(|folder| !changes.touch_any(std::slice::from_ref(folder)));
        self.reading_since = SystemTime::now();
        if was_woken || !changes.is_empty() { Some(changes) } else { None }
    }

    /// After a failed update the cure could lie in any file.
    pub fn follow_everything(&mut self) {
        self.filter.is_site_broken.store(true, Ordering::Relaxed);
        self.is_unfinished = false;
        // The docs folder itself may have gone and come back.
        let _ = self.watch(&self.filter.docs.clone());
    }
}

fn notify_config() -> notify::Config {
    // Without the mask, reading a page would count as an event.
    notify::Config::default().with_event_kinds(EventKindMask::CORE).with_poll_interval(POLL_INTERVAL)
}

fn handler(filter: &Arc<Filter>, sender: &Sender<Option<PathBuf>>) -> impl Fn(notify::Result<Event>) + use<> {
    let (filter, sender) = (filter.clone(), sender.clone());
    move |event| {
        let paths = match event {
            Ok(event) if event.need_rescan() => filter.all_folders(),
            Ok(event) => filter.paths(event),
            Err(error) => filter.paths_after_error(&error),
        };
        for path in paths {
            let _ = sender.send(Some(path));
        }
    }
}

/// How long no further event must come before `changes` count as complete.
fn quiet_after(changes: &Changes) -> Duration {
    let is_empty = |path: &Path| fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == 0);
    if changes.paths().len() > 1 {
        QUIET_AFTER_BURST
    } else if changes.paths().any(is_empty) {
        QUIET_AFTER_EMPTYING
    } else {
        QUIET_AFTER_SAVE
    }
}

impl Filter {
    /// Says whether the note is new.
    fn note(&self, note: String) -> bool {
        let mut notes = self.notes.lock().unwrap_or_else(PoisonError::into_inner);
        let is_new = !notes.contains(&note);
        if is_new {
            notes.push(note);
        }
        is_new
    }

    /// When events were lost, anything in these may have changed.
    fn all_folders(&self) -> Vec<PathBuf> {
        let watched_paths = self.watched_paths.read().unwrap_or_else(PoisonError::into_inner);
        watched_paths.iter().flat_map(|watched_paths| &watched_paths.folders).chain([&self.docs]).cloned().collect()
    }

    /// Polling meets the same error every time, so only the first makes everything be read again.
    fn paths_after_error(&self, error: &notify::Error) -> Vec<PathBuf> {
        // That something is gone is an event of its own.
        let is_gone = match &error.kind {
            ErrorKind::Io(error) => error.kind() == std::io::ErrorKind::NotFound,
            kind => matches!(kind, ErrorKind::PathNotFound | ErrorKind::WatchNotFound),
        };
        if !is_gone && self.note(format!("changes may go unseen, since watching failed: {error}")) {
            return self.all_folders();
        }
        Vec::new()
    }

    /// What matters is decided again when the paths are taken, by the update that has since ended.
    fn paths(&self, event: Event) -> Vec<PathBuf> {
        let mut paths = event.paths;
        // A folder's own time changes with every file in it, and those are reported by themselves.
        let is_touch = matches!(event.kind, EventKind::Modify(kind) if !matches!(kind, ModifyKind::Name(_)));
        let is_output = |path: &Path| self.output.as_ref().is_some_and(|output| path.starts_with(output));
        paths.retain(|path| !(is_output(path) || (is_touch && path.is_dir() && !path.is_symlink())));
        self.has_newer_changes.fetch_or(paths.iter().any(|path| self.matters(path)), Ordering::Relaxed);
        paths
    }

    fn matters(&self, path: &Path) -> bool {
        let watched_paths = self.watched_paths.read().unwrap_or_else(PoisonError::into_inner);
        if path == self.docs || watched_paths.as_ref().is_some_and(|watched_paths| watched_paths.covers(path)) {
            return true;
        }
        let could_be_anything = watched_paths.is_none() || self.is_site_broken.load(Ordering::Relaxed);
        could_be_anything && path.file_name().is_some_and(|name| !is_skipped_name(&name.to_string_lossy(), true))
    }
}

/// The folder itself if an entry came or went, else the files in it that were written.
fn changed_since(folder: &Path, time: SystemTime, watched_paths: &WatchedPaths) -> Vec<PathBuf> {
    let is_newer = |path: &Path| {
        fs::metadata(path).and_then(|metadata| metadata.modified()).is_ok_and(|modified| modified >= time)
    };
    if is_newer(folder) {
        return vec![folder.to_owned()];
    }
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.filter(|path| path.is_file() && is_newer(path) && watched_paths.covers(path)).collect()
}

#[cfg(test)]
mod tests;
