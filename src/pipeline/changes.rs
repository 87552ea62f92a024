//! The paths that have changed since the last update.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

/// A folder stands for everything under it.
#[derive(Debug, Default)]
pub struct Changes {
    paths: FxHashSet<OsString>,
    /// Of the paths, in bytes; most paths are ruled out by this alone.
    lengths: FxHashSet<usize>,
}

impl Changes {
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.paths.iter().map(Path::new)
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    pub fn touch_any(&self, dependencies: &[PathBuf]) -> bool {
        dependencies.iter().any(|path| {
            let bytes = path.as_os_str().as_encoded_bytes();
            let ends_at_name = |&length: &usize| {
                length == bytes.len() || bytes.get(length).is_some_and(|&byte| std::path::is_separator(byte.into()))
            };
            self.lengths.iter().any(ends_at_name)
                && path.ancestors().any(|above| self.paths.contains(above.as_os_str()))
        })
    }
}

impl Extend<PathBuf> for Changes {
    fn extend<I: IntoIterator<Item = PathBuf>>(&mut self, paths: I) {
        for path in paths {
            self.lengths.insert(path.as_os_str().len());
            self.paths.insert(path.into());
        }
    }
}
