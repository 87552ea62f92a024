//! Finds the Doxyfiles of a project whose settings name none.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::doxyfile::Doxyfile;
use crate::config::Config;
use crate::source::{Files, Source, path};

/// Those in the usual places, the likeliest first. `listed` are the files of the docs folder.
pub fn find_doxyfiles<'a>(config: &Config, files: &Files, listed: impl Iterator<Item = &'a Path>) -> Vec<Arc<Source>> {
    let mut folders = vec![config.docs.join(".doxygen"), config.docs.join("doxygen")];
    for above in config.docs.ancestors().skip(1).take_while(|folder| folder.starts_with(&config.project_root)) {
        folders.extend([above.to_owned(), above.join("doxygen")]);
    }
    let mut found: Vec<PathBuf> = listed.filter(|file| has_doxyfile_name(file)).map(Path::to_owned).collect();
    found.extend(folders.iter().flat_map(|folder| doxyfile_names_in(folder, config)));
    found.sort_by_cached_key(|file| {
        let way = path::between(&config.docs, file);
        let has_usual_name = ["Doxyfile", ".dox"].iter().any(|end| way.trim_end_matches(".in").ends_with(end));
        (!has_usual_name, way.matches("../").count(), way.matches('/').count(), !way.ends_with(".in"), way)
    });
    found.dedup();
    read_doxyfiles(&found, config, files)
}

/// Those beside and above a folder of Doxygen's output, the nearest first.
pub fn find_doxyfiles_above(output: &Path, config: &Config, files: &Files) -> Vec<Arc<Source>> {
    let folders = output.ancestors().skip(1).take_while(|folder| folder.starts_with(&config.project_root));
    let found: Vec<PathBuf> = folders.flat_map(|folder| doxyfile_names_in(folder, config)).collect();
    read_doxyfiles(&found, config, files)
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

/// Leaves out a file beside its template, which is a product of it and may be stale.
fn read_doxyfiles(found: &[PathBuf], config: &Config, files: &Files) -> Vec<Arc<Source>> {
    let originals = found.iter().filter(|file| !found.contains(&file.with_added_extension("in")));
    // A page about Doxyfiles may quote their settings.
    let originals = originals.filter(|file| config.split_suffix(&file.to_string_lossy()).is_none());
    let sources = originals.filter_map(|file| files.read(file).ok());
    sources.filter(|source| Doxyfile::read(source, &Default::default(), config, files).holds_settings()).collect()
}
