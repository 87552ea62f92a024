//! Lists the files under a folder, following symlinks that stay inside the project.

use std::path::{Path, PathBuf};

use globset::GlobSet;
use walkdir::WalkDir;

use super::files::is_inside;
use super::{Fault, path};

/// The record that marks a folder as docsbuild's output.
pub const MANIFEST_NAME: &str = ".docsbuild-manifest.json";

/// A folder that holds one of these was made by a tool: docsbuild, Python's venv, or a cache.
const GENERATED_FOLDER_MARKS: [&str; 3] = [MANIFEST_NAME, "pyvenv.cfg", "CACHEDIR.TAG"];

pub struct WalkedFile {
    pub path: PathBuf,
    /// From the walked folder, with `/`.
    pub relative: String,
}

#[derive(Default)]
pub struct Listing {
    /// Sorted by relative path. A symlink here may still be broken or lead outside.
    pub files: Vec<WalkedFile>,
    /// Each walked folder, and the target of those that are symlinks.
    pub folders: Vec<PathBuf>,
    /// Folders that could not be entered.
    pub faults: Vec<(PathBuf, Fault)>,
}

/// Build output, and what editors and file managers leave behind.
pub fn is_skipped_name(name: &str, keeps_hidden: bool) -> bool {
    let is_dropping = name.starts_with(".#")
        || name.starts_with("._")
        || name.contains(".sw")
        || matches!(name, ".git" | ".DS_Store");
    (name.starts_with('.') && (is_dropping || !keeps_hidden))
        || name.starts_with('#')
        || name.starts_with("~$")
        || name.ends_with('~')
        || matches!(name, "_build" | "node_modules")
}

pub fn walk(folder: &Path, project_root: &Path, excluded: &GlobSet, keeps_hidden: bool) -> Listing {
    let mut listing = Listing::default();
    let relative = |path: &Path| path::between(folder, path);
    let is_skipped = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        path != folder
            && (is_skipped_name(&name, keeps_hidden) || excluded.is_match(path.strip_prefix(folder).unwrap_or(path)))
    };
    let mut entries =
        WalkDir::new(folder).follow_links(true).into_iter().filter_entry(|entry| !is_skipped(entry.path()));
    while let Some(entry) = entries.next() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {
                let real = dunce::canonicalize(entry.path()).unwrap_or_else(|_| entry.path().to_owned());
                if !is_inside(&real, project_root) {
                    listing.faults.push((entry.into_path(), Fault::Outside));
                    entries.skip_current_dir();
                } else if entry.depth() > 0 && (folder.starts_with(&real) || is_generated(&real)) {
                    entries.skip_current_dir();
                } else {
                    listing.folders.extend([entry.into_path(), real]);
                }
            }
            Ok(entry) => listing.files.push(WalkedFile { relative: relative(entry.path()), path: entry.into_path() }),
            Err(error) => match error.path().filter(|path| !is_skipped(path) && error.loop_ancestor().is_none()) {
                Some(path) if path.is_dir() => {
                    listing.faults.push((path.to_owned(), std::io::Error::from(error).into()))
                }
                Some(path) if path.is_symlink() => {
                    listing.files.push(WalkedFile { relative: relative(path), path: path.to_owned() })
                }
                _ => {}
            },
        }
    }
    listing.files.sort_unstable_by(|a, b| a.relative.cmp(&b.relative));
    listing.folders.sort_unstable();
    listing.folders.dedup();
    listing
}

fn is_generated(folder: &Path) -> bool {
    GENERATED_FOLDER_MARKS.iter().any(|mark| folder.join(mark).exists())
}
