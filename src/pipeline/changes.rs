//! The paths that have changed since the last update.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

/// A folder among them stands for everything under it.
#[derive(Debug, Default)]
pub struct Changes {
    paths: FxHashSet<OsString>,
    /// The same paths as bytes, and their lengths, since the start of a path is quicker to find among these.
    encoded_paths: FxHashSet<Vec<u8>>,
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
        dependencies.iter().any(|path| self.touch(path))
    }

    /// Whether `path`, or a folder above it, has changed.
    fn touch(&self, path: &Path) -> bool {
        // This is asked for every page on every save. Comparing lengths rules out most paths without hashing them.
        let bytes = path.as_os_str().as_encoded_bytes();
        let is_end_of_a_name = |length: usize| match bytes.get(length) {
            Some(&next) => std::path::is_separator(next.into()),
            None => length == bytes.len(),
        };
        self.lengths.iter().any(|&length| is_end_of_a_name(length) && self.encoded_paths.contains(&bytes[..length]))
    }
}

impl Extend<PathBuf> for Changes {
    fn extend<I: IntoIterator<Item = PathBuf>>(&mut self, paths: I) {
        for path in paths {
            let bytes = path.as_os_str().as_encoded_bytes();
            self.lengths.insert(bytes.len());
            self.encoded_paths.insert(bytes.to_vec());
            self.paths.insert(path.into());
        }
    }
}
