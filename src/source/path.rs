//! Names of pages, and the arithmetic of paths inside a site, which always use `/`.

use std::borrow::{Borrow, Cow};
use std::fmt;
use std::ops::Deref;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, LazyLock};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use unicode_normalization::UnicodeNormalization;

/// A page's path from the docs folder, without its extension: `install/linux`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PageName(Arc<str>);

impl PageName {
    pub fn new(name: &str) -> Self {
        Self(composed(name).into())
    }

    pub fn folder(&self) -> &str {
        folder(self)
    }

    /// The file that the page becomes.
    pub fn html_path(&self) -> String {
        format!("{self}.html")
    }
}

impl Deref for PageName {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for PageName {
    fn borrow(&self) -> &str {
        self
    }
}

impl fmt::Display for PageName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self)
    }
}

/// A file system may store a letter and its accent as one character or as two. Names are compared with one.
fn composed(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfc().collect() }
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Follows `path` from `folder`, or from the docs folder if it starts with a slash.
/// The result starts with `..` if it leaves the docs folder.
pub fn join(folder: &str, path: &str) -> String {
    let start = if path.starts_with(['/', '\\']) { "" } else { folder };
    let mut parts = Vec::new();
    for part in start.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    composed(&parts.join("/"))
}

/// As Sphinx follows a page's name: `..` stops at the docs folder.
pub fn join_page(folder: &str, name: &str) -> String {
    join(folder, name).trim_start_matches("../").to_owned()
}

/// The way from `folder` to `path`.
pub fn relative(folder: &str, path: &str) -> String {
    let (climbs, rest) = climbs_and_descent(folder, path);
    "../".repeat(climbs) + rest
}

/// How many folders the way from `folder` to `path` goes up, and the rest of that way.
pub fn climbs_and_descent<'p>(folder: &str, path: &'p str) -> (usize, &'p str) {
    if folder.is_empty() {
        return (0, path);
    }
    if let Some(below) = path.strip_prefix(folder).and_then(|rest| rest.strip_prefix('/')) {
        return (0, below);
    }
    let mut end_of_shared_folders = 0;
    for (index, (in_folder, in_path)) in folder.bytes().zip(path.bytes()).enumerate() {
        if in_folder != in_path {
            break;
        }
        if in_folder == b'/' {
            end_of_shared_folders = index + 1;
        }
    }
    let slashes = folder[end_of_shared_folders..].bytes().filter(|byte| *byte == b'/').count();
    (slashes + 1, &path[end_of_shared_folders..])
}

/// Encodes a path or an anchor for a URL, in which `/` keeps its meaning.
pub fn to_url(path: &str) -> Cow<'_, str> {
    const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    utf8_percent_encode(path, ENCODED).into()
}

/// Encodes any name so that it can be a part of a file's name.
pub fn to_file_name(name: &str) -> String {
    const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
    utf8_percent_encode(name, ENCODED).to_string()
}

/// Removes `.` and `..` without asking the file system.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                normal.pop();
            }
            _ => normal.push(component),
        }
    }
    normal
}

/// The absolute, normalized `path` with the symlinks above it resolved. It need not exist.
pub fn with_real_folders(path: &Path) -> PathBuf {
    for folder in path.ancestors().skip(1) {
        if let Ok(real_folder) = dunce::canonicalize(folder)
            && let Ok(rest) = path.strip_prefix(folder)
        {
            return real_folder.join(rest);
        }
    }
    path.to_owned()
}

/// The way from the folder `base` to `path`, written with `/`.
pub fn between(base: &Path, path: &Path) -> String {
    let way = pathdiff::diff_paths(path, base).unwrap_or_else(|| path.to_owned());
    way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// `path` as the user would name it from the working directory, fit for a message.
pub fn shown(path: &Path) -> String {
    printable(&from_working_directory(path))
}

/// Writes control characters as escapes, so that a name can neither start a line nor steer the terminal.
pub fn printable(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && character != '\t' {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

pub fn from_working_directory(path: &Path) -> String {
    static WORKING_DIRECTORY: LazyLock<PathBuf> = LazyLock::new(|| dunce::canonicalize(".").unwrap_or_default());
    let way = between(&WORKING_DIRECTORY, path);
    if way.is_empty() { ".".into() } else { way }
}

/// Whether `patterns` match `file` or a folder that holds it, within the docs folder.
pub fn is_covered(file: &str, patterns: &GlobSet) -> bool {
    if patterns.is_empty() || file.starts_with("../") {
        return false;
    }
    with_folders_above(file).any(|path| patterns.is_match(path))
}

/// For `a/b/c`, the paths `a/b/c`, `a/b` and `a`.
pub fn with_folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |inner| inner.rsplit_once('/').map(|(folder, _)| folder))
}

/// Whether `name` starts with a letter or a digit, and otherwise has only those and `-_+.`.
pub fn is_plain_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "-_+.".contains(c))
}

/// Compiles patterns as Sphinx reads them: `*` stays within a folder, `**` crosses folders.
pub fn globs(patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let pattern = pattern.as_ref().trim_start_matches("./").trim_end_matches('/');
        // globset gives `**` its meaning only between slashes.
        let parts = pattern.split('/').map(|part| match part.split_once("**") {
            Some(("", "")) | None => part.to_owned(),
            Some(("", after)) => format!("**/*{after}"),
            Some((before, after)) => format!("{{{before}*{after},{before}*/**/*{after}}}"),
        });
        let pattern = parts.collect::<Vec<_>>().join("/");
        set.add(GlobBuilder::new(&pattern).literal_separator(true).build()?);
    }
    set.build()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn join_and_relative_are_inverse() {
        for (folder, path, way) in
            [("a/b", "a/c/d", "../c/d"), ("", "a", "a"), ("a", "a", "../a"), ("a/b", "x/b/c", "../../x/b/c")]
        {
            assert_eq!(relative(folder, path), way);
            assert_eq!(join(folder, way), path);
        }
        assert_eq!(join("a", "../../x"), "../x");
        assert_eq!(join("a", "/b\\c"), "b/c");
    }

    #[test]
    fn double_stars_cross_folders_wherever_they_stand() {
        let set = globs(["**.ipynb", "old**", "top/*"]).unwrap();
        assert!(["a/b/c.ipynb", "older/x/y.md", "top/a"].iter().all(|path| set.is_match(path)));
        assert!(!set.is_match("top/a/b"));
    }
}
