//! Finds the Doxyfiles of a project whose settings name none.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::doxyfile::Doxyfile;
use crate::config::Config;
use crate::source::{Files, Source, path};

/// Finds the Doxyfiles in the usual places, the likeliest first. `listed` are the files of the docs folder.
pub fn find_doxyfiles<'a>(config: &Config, files: &Files, listed: impl Iterator<Item = &'a Path>) -> Vec<Arc<Source>> {
    let mut folders = vec![config.docs.join(".doxygen"), config.docs.join("doxygen")];
    for above in folders_above(&config.docs, config) {
        folders.extend([above.to_owned(), above.join("doxygen")]);
    }
    let mut found: Vec<PathBuf> = listed.filter(|file| has_doxyfile_name(file)).map(Path::to_owned).collect();
    found.extend(folders.iter().flat_map(|folder| doxyfile_names_in(folder, config)));
    found.sort_by_cached_key(|file| Rank::of(file, config));
    found.dedup();
    read_doxyfiles(&found, config, files)
}

/// Finds the Doxyfiles beside and above a folder of Doxygen's output, the nearest first.
pub fn find_doxyfiles_above(output: &Path, config: &Config, files: &Files) -> Vec<Arc<Source>> {
    let found: Vec<PathBuf> =
        folders_above(output, config).flat_map(|folder| doxyfile_names_in(folder, config)).collect();
    read_doxyfiles(&found, config, files)
}

/// The likeliest Doxyfile has the least rank. The earlier fields count more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    has_unusual_name: bool,
    levels_above_docs: usize,
    folders_in_path: usize,
    is_no_template: bool,
    path: String,
}

impl Rank {
    fn of(file: &Path, config: &Config) -> Self {
        let path = path::between(&config.docs, file);
        let plain_path = path.trim_end_matches(".in");
        Self {
            has_unusual_name: !plain_path.ends_with("Doxyfile") && !plain_path.ends_with(".dox"),
            levels_above_docs: path.matches("../").count(),
            folders_in_path: path.matches('/').count(),
            is_no_template: !path.ends_with(".in"),
            path,
        }
    }
}

/// The folders from the parent of `folder` up to the project's root.
fn folders_above<'a>(folder: &'a Path, config: &'a Config) -> impl Iterator<Item = &'a Path> {
    folder.ancestors().skip(1).take_while(|above| above.starts_with(&config.project_root))
}

fn doxyfile_names_in(folder: &Path, config: &Config) -> Vec<PathBuf> {
    let entries = config.tree.list(folder).into_iter().flatten();
    let mut found: Vec<PathBuf> =
        entries.map(|(name, _)| folder.join(name)).filter(|file| has_doxyfile_name(file)).collect();
    found.sort();
    found
}

fn has_doxyfile_name(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = name.strip_suffix(".in").unwrap_or(&name);
    let is_backup = name.ends_with('~') || [".bak", ".orig", ".swp", ".xml"].iter().any(|end| name.ends_with(end));
    let is_settings = name.starts_with("doxy") && (name.ends_with(".cfg") || name.ends_with(".conf"));
    !is_backup && (name.contains("doxyfile") || name.ends_with(".dox") || name.ends_with(".doxy") || is_settings)
}

/// Reads those of `candidates` that really are Doxyfiles.
fn read_doxyfiles(candidates: &[PathBuf], config: &Config, files: &Files) -> Vec<Arc<Source>> {
    let mut doxyfiles = Vec::new();
    for file in candidates {
        // A file beside its template was made from that, and may be stale.
        let has_template = candidates.contains(&file.with_added_extension("in"));
        // A page about Doxyfiles may quote their settings.
        let is_page = config.has_page_suffix(file);
        if has_template || is_page {
            continue;
        }
        let Ok(source) = files.read(file) else { continue };
        if Doxyfile::read(&source, &BTreeMap::new(), config, files).holds_settings() {
            doxyfiles.push(source);
        }
    }
    doxyfiles
}
