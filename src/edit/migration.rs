//! What `init` takes over from `conf.py` and from the project's build.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use globset::GlobSet;
use serde_json::{Value, json};

use crate::config::version::{self, FoundVersion};
use crate::config::{Config, sphinx};
use crate::source::{Files, Source, path, walk};

const BUILD_FILES: [&str; 4] = ["CMakeLists.txt", "meson.build", "configure.ac", "pyproject.toml"];

/// The settings that give the same site once `conf` is deleted.
pub fn carry_over(conf: &Arc<Source>, config: &Config, notes: &mut Vec<String>) -> Result<Value> {
    let inherited = sphinx::translate(conf, &config.docs, &config.tree)?;
    notes.extend(config.notes.iter().cloned());
    if !inherited.without_effect.is_empty() {
        let names = inherited.without_effect.join(", ");
        notes.push(format!("these settings do nothing to the site, and were not carried over: {names}"));
    }
    let mut settings = inherited.layer.values;
    // Sphinx's may be a guess, and docsbuild.toml's must exist.
    settings["toc"] = config.toc.as_ref().map(|toc| path::between(&config.docs, &toc.path)).into();
    // It would make a warning of every mistyped label.
    settings["external-references"] = Value::Null;
    drop_missing_files(config, &mut settings, notes);
    prune(&mut settings);
    Ok(settings)
}

/// Sphinx lets these be missing, and docsbuild.toml does not.
fn drop_missing_files(config: &Config, settings: &mut Value, notes: &mut Vec<String>) {
    let html = &config.settings.html;
    let is_there = |name: &str| {
        let in_folder = |folder: &String, file: &str| {
            let copied = config.docs.join(folder);
            copied.join(file).exists() || copied.is_file() && copied.ends_with(file)
        };
        let is_static = |file| html.static_paths.iter().any(|folder| in_folder(folder, file));
        name.contains("://") || config.docs.join(name).exists() || name.strip_prefix("_static/").is_some_and(is_static)
    };
    let mut missing = Vec::new();
    let mut keeps = |name: &Value| match name.as_str() {
        Some(name) if !is_there(name) => {
            missing.push(name.to_owned());
            false
        }
        _ => true,
    };
    for key in ["logo", "favicon", "css", "js", "static", "extra"] {
        match &mut settings["html"][key] {
            Value::Array(names) => names.retain(&mut keeps),
            name if !keeps(name) => *name = Value::Null,
            _ => {}
        }
    }
    if !missing.is_empty() {
        notes.push(format!("conf.py names these, which do not exist and were left out: {}", missing.join(", ")));
    }
}

/// Names the file that the project's build takes its version from, unless the version is known without.
pub fn add_version_file(config: &Config, files: &Files, settings: &mut Value, notes: &mut Vec<String>) {
    let found = match (&config.settings.version_file, &config.settings.version) {
        (Some(name), Some(version)) => Some(FoundVersion { file: config.docs.join(name), version: version.clone() }),
        (None, None) => find_in_build_files(config, files).or_else(|| find_in_headers(config, files)),
        _ => None,
    };
    let Some(FoundVersion { file, version }) = found else { return };
    let name = path::between(&config.docs, &path::normalize(&file));
    notes.retain(|note| !note.contains("set `version` in"));
    notes.push(format!("the version is read from {name}, and is now {version}"));
    settings["version-file"] = name.into();
}

fn find_in_build_files(config: &Config, files: &Files) -> Option<FoundVersion> {
    let folders = config.docs.ancestors().take_while(|folder| folder.starts_with(&config.project_root));
    let mut candidates = folders.flat_map(|folder| BUILD_FILES.map(|name| folder.join(name)));
    candidates.find_map(|file| found_in(&file, files))
}

/// Of the headers whose name says so, the one nearest to the top.
fn find_in_headers(config: &Config, files: &Files) -> Option<FoundVersion> {
    let mut headers =
        walk(&config.tree, &config.project_root.join("include"), &config.project_root, &GlobSet::empty(), false).files;
    headers.retain(|header| ["version", "config"].iter().any(|word| path::file_name(&header.relative).contains(word)));
    headers.sort_by_key(|header| (header.relative.matches('/').count(), !header.relative.contains("version")));
    headers.retain(|header| header.relative.ends_with(".h") || header.relative.ends_with(".hpp"));
    headers.iter().find_map(|header| found_in(&header.path, files))
}

fn found_in(file: &Path, files: &Files) -> Option<FoundVersion> {
    Some(FoundVersion { file: file.to_owned(), version: version::version_in(&*files.read(file).ok()?)? })
}

/// Drops what says nothing. Some empty lists do: they turn the default items off.
fn prune(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(prune),
        Value::Object(table) => table.retain(|key, value| {
            prune(value);
            let has_default_items = ["extensions", "only", "needs-prefix"].contains(&key.as_str());
            !(value.is_null() || *value == json!({}) || *value == json!([]) && !has_default_items)
        }),
        _ => {}
    }
}
