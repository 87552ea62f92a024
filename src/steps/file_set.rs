//! The files that a program reads or writes, named by paths and patterns.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use globset::GlobSet;
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

use crate::source::{is_skipped_name, path};

pub const ANY_DEPTH: usize = usize::MAX;
const READ_BUFFER_BYTES: usize = 64 << 10;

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
    /// Matched against the path from `base`. `None` matches everything.
    pattern: Option<GlobSet>,
    /// How many names a path from `base` may have.
    depth: usize,
    excluded: Vec<Rule>,
}

impl FileSet {
    /// `patterns` start from `folder`. A folder's name stands for all that is under it.
    pub fn of(folder: &Path, patterns: &[String]) -> Result<Self, globset::Error> {
        let mut set = Self::default();
        for pattern in patterns {
            let Some(wildcard) = pattern.find(['*', '?', '[', '{']) else {
                set.add(&folder.join(pattern), None, ANY_DEPTH);
                continue;
            };
            // The base is the last folder before the first wildcard.
            let (base, rest) = match pattern[..wildcard].rfind('/') {
                Some(slash) => pattern.split_at(slash + 1),
                None => ("", pattern.as_str()),
            };
            let depth = if rest.contains("**") { ANY_DEPTH } else { rest.split('/').count() };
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

    /// Leaves out the files of `other`. This does not hold for rules that are added later.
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

    /// The files of the set that exist, sorted.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for rule in &self.rules {
            for entry in rule.walk() {
                if entry.file_type().is_file() && rule.matches(entry.path()) {
                    files.push(entry.into_path());
                }
            }
        }
        files.extend(self.named.iter().filter(|file| file.is_file()).cloned());
        files.sort_unstable();
        files.dedup();
        files
    }

    /// The folders in which a file of the set could appear, change or disappear.
    pub fn folders(&self) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for base in self.bases() {
            if let Some(nearest_existing) = base.ancestors().skip(1).find(|above| above.is_dir()) {
                folders.push(nearest_existing.to_owned());
            }
        }
        for rule in &self.rules {
            for entry in rule.walk() {
                if entry.file_type().is_dir() && entry.depth() < rule.depth {
                    folders.push(entry.into_path());
                }
            }
        }
        folders
    }

    /// A hash of the files' names and contents. Their times are left out, since checkouts and caches change them.
    pub fn fingerprint(&self) -> u128 {
        let mut hasher = Xxh3::new();
        let mut buffer = vec![0; READ_BUFFER_BYTES];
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
    /// Whether a walk from the base gets to `path`. It skips `_build`, `.git` and what editors leave behind.
    fn reaches(&self, path: &Path) -> bool {
        let Ok(from_base) = path.strip_prefix(&self.base) else { return false };
        let keeps_hidden = true;
        from_base.iter().count() <= self.depth
            && !from_base.iter().any(|name| is_skipped_name(&name.to_string_lossy(), keeps_hidden))
    }

    fn matches(&self, path: &Path) -> bool {
        let Ok(from_base) = path.strip_prefix(&self.base) else { return false };
        self.reaches(path)
            && self.pattern.as_ref().is_none_or(|pattern| pattern.is_match(from_base))
            && !self.excludes(path)
    }

    fn excludes(&self, path: &Path) -> bool {
        self.excluded.iter().any(|rule| rule.matches(path))
    }

    fn walk(&self) -> impl Iterator<Item = walkdir::DirEntry> {
        let entries = WalkDir::new(&self.base).max_depth(self.depth).follow_links(true).into_iter();
        entries.filter_entry(|entry| self.reaches(entry.path()) && !self.excludes(entry.path())).flatten()
    }
}
