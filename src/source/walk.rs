//! Lists the files under a folder, following symlinks that stay inside the project.

use std::path::{Path, PathBuf};

use globset::GlobSet;

use super::files::is_inside;
use super::tree::Kind;
use super::{Fault, Tree, path};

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
pub struct FolderContents {
    /// Sorted by relative path. A symlink here may still be broken or lead outside.
    pub files: Vec<WalkedFile>,
    /// Each walked folder, and the target of those that are symlinks.
    pub folders: Vec<PathBuf>,
    /// Folders that could not be entered.
    pub faults: Vec<(PathBuf, Fault)>,
}

/// Build output, and what editors and file managers leave behind.
pub fn is_skipped_name(name: &str, keeps_hidden: bool) -> bool {
    if name.starts_with('.') {
        // Emacs's locks, macOS's resource forks and Vim's swap files.
        let is_left_by_a_tool = name.starts_with(".#") || name.starts_with("._") || name.contains(".sw");
        if !keeps_hidden || is_left_by_a_tool || matches!(name, ".git" | ".DS_Store") {
            return true;
        }
    }
    let is_editors_copy = name.starts_with('#') || name.starts_with("~$") || name.ends_with('~');
    is_editors_copy || matches!(name, "_build" | "node_modules")
}

pub fn walk(tree: &Tree, folder: &Path, project_root: &Path, excluded: &GlobSet, keeps_hidden: bool) -> FolderContents {
    let mut walker = Walker {
        tree,
        top: folder,
        project_root,
        excluded,
        keeps_hidden,
        entered: Vec::new(),
        contents: FolderContents::default(),
    };
    if let Ok((real, Kind::Folder)) = tree.resolve(folder) {
        walker.enter(folder.to_owned(), real);
    }
    let mut contents = walker.contents;
    contents.files.sort_unstable_by(|a, b| a.relative.cmp(&b.relative));
    contents.folders.sort_unstable();
    contents.folders.dedup();
    contents
}

struct Walker<'a> {
    tree: &'a Tree,
    top: &'a Path,
    project_root: &'a Path,
    excluded: &'a GlobSet,
    keeps_hidden: bool,
    /// The real paths of the folders on the way to the current one.
    entered: Vec<PathBuf>,
    contents: FolderContents,
}

impl Walker<'_> {
    fn enter(&mut self, folder: PathBuf, real: PathBuf) {
        if !is_inside(&real, self.project_root) {
            self.contents.faults.push((folder, Fault::Outside));
            return;
        }
        let is_loop = self.top.starts_with(&real) || self.entered.contains(&real);
        let is_generated = || GENERATED_FOLDER_MARKS.iter().any(|mark| self.tree.exists(&real.join(mark)));
        if folder != self.top && (is_loop || is_generated()) {
            return;
        }
        self.contents.folders.extend([folder.clone(), real.clone()]);
        let entries = match self.tree.list(&real) {
            Ok(entries) => entries,
            Err(error) => {
                self.contents.faults.push((folder, error.into()));
                return;
            }
        };
        self.entered.push(real.clone());
        for (name, kind) in entries {
            let path = folder.join(&name);
            let from_top = path.strip_prefix(self.top).unwrap_or(&path);
            if is_skipped_name(&name.to_string_lossy(), self.keeps_hidden) || self.excluded.is_match(from_top) {
                continue;
            }
            match kind {
                Kind::Folder => self.enter(path, real.join(name)),
                Kind::Symlink if let Ok((target, Kind::Folder)) = self.tree.resolve(&path) => self.enter(path, target),
                _ => self.contents.files.push(WalkedFile { relative: path::between(self.top, &path), path }),
            }
        }
        self.entered.pop();
    }
}
