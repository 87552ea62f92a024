//! Turns the file system's events into batches of changes that matter.

mod filter;
#[cfg(test)]
mod tests;
mod watched_paths;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, mem, slice};

use anyhow::{Context, Result};
use filter::Filter;
use notify::{ErrorKind, Event, EventKindMask, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher as _};
use rustc_hash::FxHashSet;
use watched_paths::WatchedPaths;

use crate::pipeline::{Changes, Pipeline};
use crate::render::html::HOME_PATH;
use crate::site::Site;
use crate::source::path;

/// The events of one save arrive well within this time.
const QUIET_AFTER_SAVE: Duration = Duration::from_millis(4);
/// If several files change at once, a tool is at work, and it may pause between them.
const QUIET_AFTER_BURST: Duration = Duration::from_millis(80);
/// Some editors empty a file, and take a moment to write it again.
const QUIET_AFTER_EMPTYING: Duration = Duration::from_millis(300);
const LONGEST_WAIT_FOR_QUIET: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(300);
/// A file's time may lag behind the clock by one tick of the kernel.
const CLOCK_SLACK: Duration = Duration::from_millis(10);
const AT_WATCH_LIMIT: &str = "the system's limit on watched folders is reached, so the rest are polled, which is slower; \
                              on Linux, raise `fs.inotify.max_user_watches`";

/// What other threads tell the watcher.
#[derive(Debug, PartialEq)]
enum Signal {
    Changed(PathBuf),
    /// An update is needed although no source has changed.
    Wake,
}

pub struct Watcher {
    /// This is `None` if the user asked for polling, or if the system reports no changes.
    native: Option<Box<dyn notify::Watcher>>,
    /// For the folders that `native` cannot take. It is started for the first of them.
    polling: Option<PollWatcher>,
    filter: Arc<Filter>,
    signals: Receiver<Signal>,
    sender: Sender<Signal>,
    watched_folders: FxHashSet<PathBuf>,
    /// The changes that fell between reading a folder and starting to watch it.
    missed: Changes,
    /// When the update began that has yet to tell which folders to watch.
    reading_since: SystemTime,
    /// Whether the last batch has so far led neither to a site nor to a failure.
    is_update_unfinished: bool,
}

impl Watcher {
    /// It watches nothing until [`Self::follow`] is called. Changes in the `output` folder are ignored.
    pub fn new(docs: &Path, output: Option<&Path>, polls: bool) -> Self {
        let filter = Arc::new(Filter::new(docs, output));
        let (sender, signals) = mpsc::channel();
        let mut native: Option<Box<dyn notify::Watcher>> = None;
        if !polls {
            match RecommendedWatcher::new(handler(&filter, &sender), notify_config()) {
                Ok(watcher) => native = Some(Box::new(watcher)),
                Err(error) => {
                    filter.add_note(format!("the system reports no changes ({error}), so the folders are polled"));
                }
            }
        }
        Self {
            native,
            polling: None,
            filter,
            signals,
            sender,
            watched_folders: FxHashSet::default(),
            missed: Changes::default(),
            reading_since: SystemTime::now(),
            is_update_unfinished: true,
        }
    }

    /// What the user should know about how well changes are seen.
    pub fn notes(&self) -> Vec<String> {
        self.filter.notes().clone()
    }

    /// Gives a function that tells whether a change has arrived since the last batch.
    pub fn has_newer_changes(&self) -> impl Fn() -> bool + Sync + use<> {
        let filter = self.filter.clone();
        move || filter.has_newer_changes.load(Ordering::Relaxed)
    }

    /// Gives a function that makes [`Self::next_changes`] return, and that any thread may call.
    pub fn waker(&self) -> impl Fn() + Send + Sync + use<> {
        let sender = self.sender.clone();
        move || drop(sender.send(Signal::Wake))
    }

    /// Watches what `site` was made from. Call it once the site has been checked.
    pub fn follow(&mut self, pipeline: &Pipeline, site: &Site) -> Result<()> {
        let watched_paths = WatchedPaths::of(pipeline, site);
        self.watched_folders.retain(|folder| watched_paths.folders.contains(folder));
        for folder in &watched_paths.folders {
            if self.watched_folders.contains(folder) || !folder.is_dir() {
                continue;
            }
            match self.watch(folder) {
                Ok(()) => {
                    self.watched_folders.insert(folder.clone());
                    self.missed.extend(changed_since(folder, self.reading_since - CLOCK_SLACK, &watched_paths));
                }
                // It has just been removed.
                Err(_) if !folder.is_dir() => {}
                Err(error) => {
                    return Err(error).with_context(|| format!("cannot watch {}; try --poll", path::shown(folder)));
                }
            }
        }
        self.filter.set_watched_paths(watched_paths);
        self.is_update_unfinished = false;
        Ok(())
    }

    /// Call it after a failed update, whose cure could lie in any file.
    pub fn follow_everything(&mut self) {
        self.filter.is_site_broken.store(true, Ordering::Relaxed);
        self.is_update_unfinished = false;
        // The docs folder itself may have been removed and made again.
        let _ = self.watch(&self.filter.docs.clone());
    }

    /// Waits for a change that matters, and then until no further one arrives.
    pub fn next_changes(&mut self) -> Result<Changes> {
        let mut changes = mem::take(&mut self.missed);
        // An update that was given up must be followed by another, even if the newer change does not matter after all.
        while changes.is_empty() && !self.is_update_unfinished {
            match self.next_signal()? {
                Signal::Changed(path) => self.add_if_it_matters(path, &mut changes),
                Signal::Wake => break,
            }
        }
        self.add_until_quiet(&mut changes);
        self.forget_watches_in(&changes);
        if !self.is_update_unfinished {
            self.reading_since = SystemTime::now();
        }
        self.is_update_unfinished = true;
        Ok(changes)
    }

    /// Like [`Self::next_changes`], but returns `None` in place of waiting.
    pub fn waiting_changes(&mut self) -> Option<Changes> {
        let mut changes = mem::take(&mut self.missed);
        let mut was_woken = false;
        for signal in self.signals.try_iter() {
            match signal {
                Signal::Changed(path) => self.add_if_it_matters(path, &mut changes),
                Signal::Wake => was_woken = true,
            }
        }
        self.forget_watches_in(&changes);
        self.reading_since = SystemTime::now();
        if was_woken || !changes.is_empty() { Some(changes) } else { None }
    }

    fn watch(&mut self, folder: &Path) -> notify::Result<()> {
        if let Some(native) = &mut self.native {
            match native.watch(folder, RecursiveMode::NonRecursive) {
                Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => {
                    self.filter.add_note(AT_WATCH_LIMIT.to_owned());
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

    /// Also wakes if the output has been removed, so that it is written again.
    fn next_signal(&self) -> Result<Signal> {
        let output = match &self.filter.output {
            Some(output) if !self.filter.is_site_broken.load(Ordering::Relaxed) => output,
            _ => return Ok(self.signals.recv()?),
        };
        // The output is polled rather than watched, since most events in it would be docsbuild's own.
        let mut was_missing = false;
        loop {
            match self.signals.recv_timeout(POLL_INTERVAL) {
                Err(RecvTimeoutError::Timeout) => {}
                other => return Ok(other?),
            }
            let is_missing = !output.join(HOME_PATH).exists();
            // Looking twice lets whatever removes the folder finish.
            if is_missing && was_missing {
                return Ok(Signal::Wake);
            }
            was_missing = is_missing;
        }
    }

    fn add_until_quiet(&self, changes: &mut Changes) {
        let start = Instant::now();
        while start.elapsed() < LONGEST_WAIT_FOR_QUIET {
            self.filter.has_newer_changes.store(false, Ordering::Relaxed);
            match self.signals.recv_timeout(quiet_after(changes)) {
                Ok(Signal::Changed(path)) => self.add_if_it_matters(path, changes),
                Ok(Signal::Wake) => {}
                Err(_) => return,
            }
        }
    }

    fn add_if_it_matters(&self, path: PathBuf, changes: &mut Changes) {
        if self.filter.matters(&path) {
            changes.extend([path]);
        }
    }

    /// A folder that was removed has lost its watch, even if it is back by now.
    fn forget_watches_in(&mut self, changes: &Changes) {
        self.watched_folders.retain(|folder| !changes.touch_any(slice::from_ref(folder)));
    }
}

fn notify_config() -> notify::Config {
    // Without the mask, reading a page would count as an event.
    notify::Config::default().with_event_kinds(EventKindMask::CORE).with_poll_interval(POLL_INTERVAL)
}

fn handler(filter: &Arc<Filter>, sender: &Sender<Signal>) -> impl Fn(notify::Result<Event>) + use<> {
    let filter = filter.clone();
    let sender = sender.clone();
    move |event| {
        for path in filter.paths_of(event) {
            let _ = sender.send(Signal::Changed(path));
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

/// The folder itself if an entry has been added or removed since `time`, or else the files in it that were written.
fn changed_since(folder: &Path, time: SystemTime, watched_paths: &WatchedPaths) -> Vec<PathBuf> {
    let is_newer = |path: &Path| {
        fs::metadata(path).and_then(|metadata| metadata.modified()).is_ok_and(|modified| modified >= time)
    };
    if is_newer(folder) {
        return vec![folder.to_owned()];
    }
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    let paths = entries.flatten().map(|entry| entry.path());
    paths.filter(|path| path.is_file() && is_newer(path) && watched_paths.covers(path)).collect()
}
