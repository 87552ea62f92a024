//! Installs the docs under a prefix, which other packages share.
//!
//! What was installed is recorded under `_build`, so that the prefix holds nothing but the docs
//! and the next installation can still remove a page that has gone.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use xxhash_rust::xxh3::xxh3_64;

use super::Files;
use crate::render::Content;
use crate::render::html::Website;
use crate::source::path::{self, shown};

/// A hash of each file, by its path under the prefix.
type Record = BTreeMap<String, u64>;

/// The absolute `prefix`, under `DESTDIR` if that is set.
pub fn root(prefix: &Path) -> Result<PathBuf> {
    let prefix = path::normalize(&std::path::absolute(prefix)?);
    let Some(destdir) = std::env::var_os("DESTDIR").filter(|destdir| !destdir.is_empty()) else { return Ok(prefix) };
    let names = prefix.components().filter(|part| matches!(part, Component::Normal(_)));
    Ok(std::path::absolute(destdir)?.join(names.collect::<PathBuf>()))
}

/// The site, and what earlier builds have left in the folders `pdf` and `man`.
pub fn files(website: &Website, name: &str, pdf: &Path, man: &Path) -> Result<Files> {
    let mut files = Files::new();
    for path in website.paths() {
        files.extend(website.get(&path)?.map(|content| (format!("share/doc/{name}/html/{path}"), content)));
    }
    for (built, installed) in [(pdf, format!("share/doc/{name}")), (man, "share/man".to_owned())] {
        let entries = if built.is_dir() { super::entries(built)? } else { BTreeMap::new() };
        let products = entries.into_iter().filter(|(path, entry)| {
            entry.file_type().is_file() && if built == pdf { path.ends_with(".pdf") } else { path.starts_with("man") }
        });
        files.extend(products.map(|(path, entry)| (format!("{installed}/{path}"), Content::CopyOf(entry.into_path()))));
    }
    Ok(files)
}

/// Returns how many files of the last installation it removed: those that are no longer wanted,
/// unless someone has changed them since.
pub fn install(files: &Files, root: &Path, name: &str, docs: &Path) -> Result<usize> {
    let records = docs.join("_build/.installed");
    let record_name = format!("{name}-{:016x}.json", xxh3_64(root.as_os_str().as_encoded_bytes()));
    let previous = fs::read(records.join(&record_name)).unwrap_or_default();
    let previous: Record = serde_json::from_slice(&previous).unwrap_or_default();
    let hash = |path: &str| fs::read(root.join(path)).ok().map(|bytes| xxh3_64(&bytes));
    let is_inside = |path: &str| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    let is_stale =
        |(path, old): &(String, u64)| !files.contains_key(path) && is_inside(path) && hash(path) == Some(*old);
    let stale: Vec<PathBuf> = previous.into_iter().filter(is_stale).map(|(path, _)| root.join(path)).collect();
    let own_folder = root.join("share/doc").join(name);
    for file in &stale {
        fs::remove_file(file).with_context(|| format!("cannot remove {}", shown(file)))?;
        let own_parents = file.ancestors().skip(1).take_while(|parent| parent.starts_with(&own_folder));
        own_parents.take_while(|parent| fs::remove_dir(parent).is_ok()).for_each(drop);
    }
    super::deliver(root, files)?;
    let record: Record = files.keys().filter_map(|path| Some((path.clone(), hash(path)?))).collect();
    super::deliver(&records, &Files::from([(record_name, serde_json::to_string(&record)?.into())]))?;
    Ok(stale.len())
}
