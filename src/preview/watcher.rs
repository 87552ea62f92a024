//! Turns the file system's events into batches of changes that matter.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use notify::event::{EventKind, ModifyKind};
use notify::{Event, EventKindMask, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher as _};
use rustc_hash::FxHashSet;

use super::interest::Interest;
use crate::pipeline::{Changes, Pipeline};
use crate::site::Site;
use crate::source::{is_skipped_name, path};

/// The events of one save arrive well within this.
const QUIET_AFTER_SAVE: Duration = Duration::from_millis(4);
/// Several files at once are a tool at work, which may pause between them.
const QUIET_AFTER_BURST: Duration = Duration::from_millis(80);
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(300);
/// File times lag the clock by up to a tick of the kernel's.
const CLOCK_SLACK: Duration = Duration::from_millis(10);

pub struct Watcher {
    inner: Box<dyn notify::Watcher>,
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
    /// `None` while the site is broken.
    interest: RwLock<Option<Arc<Interest>>>,
    has_news: AtomicBool,
}

impl Watcher {
    pub fn new(docs: &Path, output: Option<&Path>, polls: bool) -> Result<Self> {
        let filter = Arc::new(Filter {
            docs: docs.to_owned(),
            output: output.map(Path::to_owned),
            interest: RwLock::default(),
            has_news: false.into(),
        });
        let (sender, changed) = mpsc::channel();
        let (handler_filter, handler_sender) = (filter.clone(), sender.clone());
        let handler = move |event: notify::Result<Event>| {
            for path in event.map(|event| handler_filter.paths(event)).unwrap_or_default() {
                let _ = handler_sender.send(Some(path));
            }
        };
        // Without the mask, reading a page would count as an event.
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE).with_poll_interval(POLL_INTERVAL);
        let inner: Box<dyn notify::Watcher> = if polls {
            Box::new(PollWatcher::new(handler, config)?)
        } else {
            Box::new(RecommendedWatcher::new(handler, config).context("cannot watch for changes; try --poll")?)
        };
        Ok(Self {
            inner,
            filter,
            changed,
            sender,
            watched: FxHashSet::default(),
            missed: Changes::default(),
            reading_since: SystemTime::now(),
            is_unfinished: true,
        })
    }

    /// Whether a change has arrived since the last batch.
    pub fn has_news(&self) -> impl Fn() -> bool + Sync + use<> {
        let filter = self.filter.clone();
        move || filter.has_news.load(Ordering::Relaxed)
    }

    /// Makes [`Self::next_changes`] return, from any thread.
    pub fn waker(&self) -> impl Fn() + Send + Sync + use<> {
        let sender = self.sender.clone();
        move || drop(sender.send(None))
    }

    /// Watches what `site` was made from. Call it once its links have been followed.
    pub fn follow(&mut self, pipeline: &Pipeline, site: &Site) -> Result<()> {
        let interest = Arc::new(Interest::of(pipeline, site));
        self.watched.retain(|folder| interest.folders.contains(folder));
        for folder in &interest.folders {
            if self.watched.contains(folder) || !folder.is_dir() {
                continue;
            }
            match self.inner.watch(folder, RecursiveMode::NonRecursive) {
                Ok(()) => {
                    self.watched.insert(folder.clone());
                    self.missed.extend(changed_since(folder, self.reading_since - CLOCK_SLACK, &interest));
                }
                Err(_) if !folder.is_dir() => {}
                Err(error) => {
                    return Err(error).with_context(|| format!("cannot watch {}; try --poll", path::shown(folder)));
                }
            }
        }
        *self.filter.interest.write().unwrap_or_else(PoisonError::into_inner) = Some(interest);
        self.is_unfinished = false;
        Ok(())
    }

    /// Waits for a change that matters, and then for quiet.
    pub fn next_changes(&mut self) -> Result<Changes> {
        let matters = |path: &PathBuf| self.filter.matters(path);
        let mut changes = std::mem::take(&mut self.missed);
        // An update that gave way must be followed by another, whatever the news turns out to be.
        while changes.is_empty() && !self.is_unfinished {
            let Some(path) = self.changed.recv()? else { break };
            changes.extend(Some(path).filter(matters));
        }
        let start = Instant::now();
        while start.elapsed() < LONGEST_WAIT {
            self.filter.has_news.store(false, Ordering::Relaxed);
            let quiet = if changes.paths().len() > 1 { QUIET_AFTER_BURST } else { QUIET_AFTER_SAVE };
            let Ok(path) = self.changed.recv_timeout(quiet) else { break };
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
        *self.filter.interest.write().unwrap_or_else(PoisonError::into_inner) = None;
        self.is_unfinished = false;
        // The docs folder itself may have gone and come back.
        let _ = self.inner.watch(&self.filter.docs, RecursiveMode::NonRecursive);
    }
}

impl Filter {
    /// What matters is decided again when the paths are taken, by the update that has since ended.
    fn paths(&self, event: Event) -> Vec<PathBuf> {
        let mut paths = if event.need_rescan() { vec![self.docs.clone()] } else { event.paths };
        // A folder's own time changes with every file in it, and those are reported by themselves.
        let is_touch = matches!(event.kind, EventKind::Modify(kind) if !matches!(kind, ModifyKind::Name(_)));
        let is_output = |path: &Path| self.output.as_ref().is_some_and(|output| path.starts_with(output));
        paths.retain(|path| !(is_output(path) || (is_touch && path.is_dir() && !path.is_symlink())));
        self.has_news.fetch_or(paths.iter().any(|path| self.matters(path)), Ordering::Relaxed);
        paths
    }

    fn matters(&self, path: &Path) -> bool {
        match &*self.interest.read().unwrap_or_else(PoisonError::into_inner) {
            Some(interest) => path == self.docs || interest.covers(path),
            None => path.file_name().is_some_and(|name| !is_skipped_name(&name.to_string_lossy(), true)),
        }
    }
}

/// The folder itself if an entry came or went, else the files in it that were written.
fn changed_since(folder: &Path, time: SystemTime, interest: &Interest) -> Vec<PathBuf> {
    let is_newer = |path: &Path| {
        fs::metadata(path).and_then(|metadata| metadata.modified()).is_ok_and(|modified| modified >= time)
    };
    if is_newer(folder) {
        return vec![folder.to_owned()];
    }
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.filter(|path| path.is_file() && is_newer(path) && interest.covers(path)).collect()
}
