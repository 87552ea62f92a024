//! What `init` takes over from `conf.py` and from the project's build.

use std::path::Path;
use std::slice;
use std::sync::Arc;

use anyhow::Result;
use globset::GlobSet;
use serde_json::Value;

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
    // The name that conf.py implies may be a guess, but one in docsbuild.toml must exist.
    settings["toc"] = config.toc.as_ref().map(|toc| path::between(&config.docs, &toc.path)).into();
    // This setting would make a mere warning of every mistyped label.
    settings["external-references"] = Value::Null;
    drop_missing_files(config, &mut settings, notes);
    drop_empty_values(&mut settings);
    Ok(settings)
}

/// Sphinx lets these be missing, and docsbuild.toml does not.
fn drop_missing_files(config: &Config, settings: &mut Value, notes: &mut Vec<String>) {
    let mut missing = Vec::new();
    for key in ["logo", "favicon", "css", "js", "static", "extra"] {
        let value = &mut settings["html"][key];
        let names = value.as_array().map_or(slice::from_ref(value), Vec::as_slice);
        let missing_here: Vec<String> =
            names.iter().filter_map(Value::as_str).filter(|name| !exists(config, name)).map(String::from).collect();
        match value {
            Value::Array(names) => names.retain(|name| !missing_here.iter().any(|missing| name == missing)),
            _ if !missing_here.is_empty() => *value = Value::Null,
            _ => {}
        }
        missing.extend(missing_here);
    }
    if !missing.is_empty() {
        notes.push(format!("conf.py names these, which do not exist and were left out: {}", missing.join(", ")));
    }
}

/// Whether `name` is a URL, a path from the docs folder, or a file that one of the static paths gives the site.
fn exists(config: &Config, name: &str) -> bool {
    if name.contains("://") || config.docs.join(name).exists() {
        return true;
    }
    let Some(file) = name.strip_prefix("_static/") else { return false };
    config.settings.html.static_paths.iter().any(|static_path| {
        let copied = config.docs.join(static_path);
        copied.join(file).exists() || (copied.is_file() && copied.ends_with(file))
    })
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
    candidates.find_map(|file| version_in_file(&file, files))
}

/// Tries the headers that have `version` or `config` in their names, from the top folder down.
fn find_in_headers(config: &Config, files: &Files) -> Option<FoundVersion> {
    let mut headers =
        walk(&config.tree, &config.project_root.join("include"), &config.project_root, &GlobSet::empty(), false).files;
    headers.retain(|header| ["version", "config"].iter().any(|word| path::file_name(&header.relative).contains(word)));
    headers.sort_by_key(|header| (header.relative.matches('/').count(), !header.relative.contains("version")));
    headers.retain(|header| header.relative.ends_with(".h") || header.relative.ends_with(".hpp"));
    headers.iter().find_map(|header| version_in_file(&header.path, files))
}

fn version_in_file(file: &Path, files: &Files) -> Option<FoundVersion> {
    Some(FoundVersion { file: file.to_owned(), version: version::version_in(&*files.read(file).ok()?)? })
}

fn drop_empty_values(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                drop_empty_values(item);
            }
        }
        Value::Object(table) => {
            for inner in table.values_mut() {
                drop_empty_values(inner);
            }
            table.retain(|key, inner| !says_nothing(key, inner));
        }
        _ => {}
    }
}

fn says_nothing(key: &str, value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Object(table) => table.is_empty(),
        // These lists have default items, which an empty list turns off.
        Value::Array(items) => items.is_empty() && !["extensions", "only", "needs-prefix"].contains(&key),
        _ => false,
    }
}
