//! The files that a program reads or writes, named by paths and patterns.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use globset::GlobSet;
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

use crate::source::{is_skipped_name, path};

#[derive(Clone, Default)]
pub struct FileSet {
    rules: Vec<Rule>,
    /// Single files, which need not exist.
    named: BTreeSet<PathBuf>,
}

/// A file, or files under a folder.
#[derive(Clone)]
struct Rule {
    base: PathBuf,
    /// Of the path from `base`; `None` for everything.
    pattern: Option<GlobSet>,
    depth: usize,
    excluded: Vec<Rule>,
}

impl FileSet {
    /// `patterns` start from `folder`. A folder's name stands for all that is under it.
    pub fn of(folder: &Path, patterns: &[String]) -> Result<Self, globset::Error> {
        let mut set = Self::default();
        for pattern in patterns {
            let Some(wildcard) = pattern.find(['*', '?', '[', '{']) else {
                set.add(&folder.join(pattern), None, usize::MAX);
                continue;
            };
            let (base, rest) = pattern.split_at(pattern[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
            let depth = if rest.contains("**") { usize::MAX } else { rest.split('/').count() };
            set.add(&folder.join(base), Some(path::globs([rest])?), depth);
        }
        Ok(set)
    }

    pub fn add(&mut self, base: &Path, pattern: Option<GlobSet>, depth: usize) {
        self.rules.push(Rule { base: path::normalize(base), pattern, depth, excluded: Vec::new() });
    }

    /// The paths must be normalized.
    pub fn add_files(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        self.named.extend(files);
    }

    pub fn add_all(&mut self, other: &Self) {
        self.rules.extend(other.rules.iter().cloned());
        self.named.extend(other.named.iter().cloned());
    }

    /// Takes nothing from what is added later.
    pub fn without(mut self, other: &Self) -> Self {
        for rule in &mut self.rules {
            rule.excluded.extend(other.rules.iter().cloned());
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.named.is_empty()
    }

    /// The named files, and the folders at which the patterns start.
    pub fn bases(&self) -> impl Iterator<Item = &Path> {
        self.rules.iter().map(|rule| rule.base.as_path()).chain(self.named.iter().map(PathBuf::as_path))
    }

    /// Whether a file at `path` would belong to the set. Asks nothing of the disk.
    pub fn contains(&self, path: &Path) -> bool {
        self.named.contains(path) || self.rules.iter().any(|rule| rule.matches(path))
    }

    /// Whether a change at `path`, which may be a folder or be gone, could change the set.
    pub fn is_touched_by(&self, path: &Path) -> bool {
        let may_be_folder = || path.is_dir() || (path.extension().is_none() && !path.exists());
        self.contains(path)
            || self.bases().any(|base| base.starts_with(path))
            || self.rules.iter().any(|rule| rule.reaches(path) && may_be_folder())
    }

    /// Sorted.
    pub fn files(&self) -> Vec<PathBuf> {
        let entries = self.rules.iter().flat_map(|rule| rule.walk().filter(|entry| rule.matches(entry.path())));
        let mut files: Vec<_> = entries.filter(|it| it.file_type().is_file()).map(|it| it.into_path()).collect();
        files.extend(self.named.iter().filter(|file| file.is_file()).cloned());
        files.sort_unstable();
        files.dedup();
        files
    }

    /// Those in which a file of the set could come, change or go.
    pub fn folders(&self) -> Vec<PathBuf> {
        let above = self.bases().filter_map(|base| base.ancestors().skip(1).find(|above| above.is_dir()));
        let below = self.rules.iter().flat_map(|rule| rule.walk().filter(|entry| entry.depth() < rule.depth));
        let below = below.filter(|entry| entry.file_type().is_dir()).map(|entry| entry.into_path());
        above.map(Path::to_owned).chain(below).collect()
    }

    /// Of the files' names and contents. Times are no guide: checkouts and caches change them freely.
    pub fn fingerprint(&self) -> u128 {
        let (mut hasher, mut buffer) = (Xxh3::new(), vec![0; 1 << 16]);
        for path in self.files() {
            hasher.update(&[b"\0", path.as_os_str().as_encoded_bytes(), b"\0"].concat());
            let Ok(mut file) = File::open(path) else { continue };
            while let Ok(length @ 1..) = file.read(&mut buffer) {
                hasher.update(&buffer[..length]);
            }
        }
        hasher.digest128()
    }
}

impl Rule {
    /// Below its base it passes over `_build`, `.git` and what editors leave behind.
    fn reaches(&self, path: &Path) -> bool {
        path.strip_prefix(&self.base).is_ok_and(|rest| {
            rest.iter().count() <= self.depth && !rest.iter().any(|name| is_skipped_name(&name.to_string_lossy(), true))
        })
    }

    fn matches(&self, path: &Path) -> bool {
        let is_match = |pattern: &GlobSet| path.strip_prefix(&self.base).is_ok_and(|rest| pattern.is_match(rest));
        self.reaches(path) && self.pattern.as_ref().is_none_or(is_match) && !self.excludes(path)
    }

    fn excludes(&self, path: &Path) -> bool {
        self.excluded.iter().any(|rule| rule.matches(path))
    }

    fn walk(&self) -> impl Iterator<Item = walkdir::DirEntry> {
        let entries = WalkDir::new(&self.base).max_depth(self.depth).follow_links(true).into_iter();
        entries.filter_entry(|entry| self.reaches(entry.path()) && !self.excludes(entry.path())).flatten()
    }
}
