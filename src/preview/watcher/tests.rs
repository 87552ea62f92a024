//! What a test of the real program cannot bring about without changing the system's settings.

use tempfile::TempDir;

use super::*;
use crate::config::Overrides;

/// A system that has no watch left.
struct AtLimit;

impl notify::Watcher for AtLimit {
    fn new<F: notify::EventHandler>(_: F, _: notify::Config) -> notify::Result<Self> {
        Ok(Self)
    }

    fn watch(&mut self, _: &Path, _: RecursiveMode) -> notify::Result<()> {
        Err(notify::Error::new(ErrorKind::MaxFilesWatch))
    }

    fn unwatch(&mut self, _: &Path) -> notify::Result<()> {
        Ok(())
    }

    fn kind() -> notify::WatcherKind {
        notify::WatcherKind::NullWatcher
    }
}

fn watching_at_limit(folder: &TempDir) -> (PathBuf, Watcher) {
    let docs = dunce::canonicalize(folder.path()).unwrap();
    fs::write(docs.join("index.md"), "# Home\n").unwrap();
    let mut watcher = Watcher::new(&docs, None, true);
    watcher.native = Some(Box::new(AtLimit));
    let mut pipeline = Pipeline::new(docs.clone(), Overrides::default());
    let site = pipeline.update(&Changes::default()).unwrap();
    watcher.follow(&pipeline, &site).unwrap();
    (docs, watcher)
}

#[test]
fn at_the_watch_limit_folders_are_polled() {
    let folder = TempDir::new().unwrap();
    let (docs, watcher) = watching_at_limit(&folder);
    assert_eq!(watcher.notes(), [AT_WATCH_LIMIT]);
    fs::write(docs.join("new.md"), "# New\n").unwrap();
    // The limit only ends a failing test.
    assert_eq!(watcher.signals.recv_timeout(Duration::from_secs(30)), Ok(Signal::Changed(docs.join("new.md"))));
}

#[test]
fn an_error_is_told_once_and_everything_is_read_again() {
    let folder = TempDir::new().unwrap();
    let (docs, watcher) = watching_at_limit(&folder);
    let handle = handler(&watcher.filter, &watcher.sender);
    handle(Err(notify::Error::path_not_found()));
    assert_eq!(watcher.signals.try_iter().count(), 0);
    handle(Err(notify::Error::generic("the drive is gone")));
    assert!(watcher.signals.try_iter().collect::<Vec<_>>().contains(&Signal::Changed(docs)));
    handle(Err(notify::Error::generic("the drive is gone")));
    assert_eq!(watcher.signals.try_iter().count(), 0);
    assert_eq!(watcher.notes()[1..], ["changes may go unseen, since watching failed: the drive is gone"]);
}
