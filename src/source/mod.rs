//! The user's files: finding them, reading them, and pointing at places in them.
//!
//! [`walk`] lists a folder, [`Files`] reads within the project and remembers what was asked for,
//! and an [`Excerpt`] carries exact positions through dedenting and nesting. Both [`walk`] and [`Files`]
//! work on a [`Tree`]: the disk, or a commit.

mod buffers;
pub mod build_folder;
pub mod commit;
mod excerpt;
pub mod export;
mod files;
mod git_objects;
pub mod path;
pub mod revision;
mod tree;
mod walk;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use arcstr::ArcStr;
pub use buffers::Buffers;
pub use excerpt::Excerpt;
pub use files::{Fault, Files, MAX_FILE_BYTES, SharedSources, is_inside};
pub use path::PageName;
pub use tree::{Kind, Tree};
pub use walk::{FolderContents, MANIFEST_NAME, is_skipped_name, walk};

/// A decoded text file, with every line ending in `\n`.
pub struct Source {
    pub path: PathBuf,
    /// Documents hold slices of it, and not copies.
    pub text: ArcStr,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(path: impl Into<PathBuf>, text: impl Into<ArcStr>) -> Arc<Self> {
        Arc::new(Self { path: path.into(), text: text.into(), line_starts: OnceLock::new() })
    }

    /// The range is clamped to the text, so a span can always be sliced.
    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        let start = self.text.floor_char_boundary(range.start);
        let end = self.text.floor_char_boundary(range.end).max(start);
        Span { source: self.clone(), range: start..end }
    }

    pub fn first_line(self: &Arc<Self>) -> Span {
        self.span(0..self.text.find('\n').unwrap_or(self.text.len()))
    }

    /// The number of the line that holds `offset`, from 1, and its extent without the line end.
    pub fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let starts = self.line_starts();
        let number = starts.partition_point(|&start| start <= offset);
        let end = match starts.get(number) {
            Some(next_start) => next_start - 1,
            None => self.text.len(),
        };
        (number, starts[number - 1]..end)
    }

    /// The offset that follows the first `count` lines, or the end of the text if it has fewer.
    pub fn offset_after_lines(&self, count: usize) -> usize {
        self.line_starts().get(count).copied().unwrap_or(self.text.len())
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let mut starts = vec![0];
            starts.extend(memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|newline| newline + 1));
            starts
        })
    }
}

/// A range of bytes in a source file.
#[derive(Clone)]
pub struct Span {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Span {
    pub fn line(&self) -> usize {
        self.source.line_at(self.range.start).0
    }

    /// Counted in characters, from 1.
    pub fn column(&self) -> usize {
        let (_, line) = self.source.line_at(self.range.start);
        self.source.text[line.start..self.range.start].chars().count() + 1
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    /// The file as the user would name it from the working directory.
    pub fn file(&self) -> String {
        path::from_working_directory(&self.source.path)
    }
}

/// A span adds nothing to a hash, so that a page whose text has only moved within its file keeps its hash.
impl Hash for Span {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", path::shown(&self.source.path), self.line())
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self}:{}", self.column())
    }
}
