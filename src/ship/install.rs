//! Installs the docs under a prefix, which other packages share.
//!
//! What was installed is recorded under `_build`, so that the prefix holds nothing but the docs
//! and the next installation can still remove a page that has gone.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::Files;
use crate::output::record::{Digests, Record, digest, digest_of_file};
use crate::output::transaction::Transaction;
use crate::output::{self, Tally};
use crate::render::Content;
use crate::render::html::{HOME_PATH, Website};
use crate::source::{build_folder, path};

/// The absolute `prefix`, under `DESTDIR` if that is set.
pub fn root(prefix: &Path) -> Result<PathBuf> {
    let prefix = path::normalize(&std::path::absolute(prefix)?);
    let destdir = std::env::var_os("DESTDIR").unwrap_or_default();
    if destdir.is_empty() {
        return Ok(prefix);
    }
    let names = prefix.components().filter(|part| matches!(part, Component::Normal(_)));
    Ok(std::path::absolute(destdir)?.join(names.collect::<PathBuf>()))
}

/// The site, and what earlier builds have left in the folders `pdf` and `man`.
pub fn files(website: &Website, name: &str, pdf: &Path, man: &Path) -> Result<Files> {
    let mut files = Files::new();
    for path in website.paths().into_iter().chain([HOME_PATH.to_owned()]) {
        if let Some(content) = website.get(&path)? {
            files.insert(format!("share/doc/{name}/html/{path}"), content);
        }
    }
    for (path, content) in files_under(pdf)? {
        if path.ends_with(".pdf") {
            files.insert(format!("share/doc/{name}/{path}"), content);
        }
    }
    for (path, content) in files_under(man)? {
        if path.starts_with("man") {
            files.insert(format!("share/man/{path}"), content);
        }
    }
    Ok(files)
}

/// The regular files under `folder`, which need not exist.
fn files_under(folder: &Path) -> Result<Files> {
    let mut files = Files::new();
    if folder.is_dir() {
        for (path, entry) in super::entries(folder)? {
            if entry.file_type().is_file() {
                files.insert(path, Content::CopyOf(entry.into_path()));
            }
        }
    }
    Ok(files)
}

/// Installs all of `files` or none, and removes those of the last installation that are no longer wanted.
///
/// A file that has been changed since it was installed is never removed, and is overwritten only
/// with `force`. One that there is no record of is overwritten, as by `make install`: the record
/// does not outlast `_build`, and a new release is installed over the last.
pub fn install(files: &Files, root: &Path, name: &str, cache: &Path, force: bool) -> Result<Tally> {
    let record_name = format!("{name}-{:016x}.json", xxh3_64(root.as_os_str().as_encoded_bytes()));
    let record_file = cache.join(".installed").join(record_name);
    let mut record = read_record(&record_file);
    record.reconcile_with(root);
    let stale = record.stale(root, |path| files.contains_key(path));
    let installed = Transaction::run(root, |transaction| {
        for file in &stale.removable {
            // The folders under `share/man` are shared with other packages, and stay.
            transaction.remove(file, &root.join("share/doc"))?;
        }
        let mut installed = Digests::new();
        for (path, content) in files {
            let file = root.join(path);
            let bytes = content.clone().into_bytes()?;
            let new = digest(&bytes);
            if !force
                && let Some(written) = record.files.get(path)
                && digest_of_file(&file).is_some_and(|present| present != *written && present != new)
            {
                return Err(output::changed_since_written(&file));
            }
            transaction.write(&file, &bytes)?;
            installed.insert(path.clone(), new);
        }
        record.pending = installed.clone();
        save_record(&record_file, &record)?;
        Ok(installed)
    })?;
    save_record(&record_file, &Record { files: installed, pending: Digests::new() })?;
    Ok(Tally { written: files.len(), removed: stale.removable.len(), kept: stale.changed })
}

fn read_record(file: &Path) -> Record {
    let bytes = fs::read(file).unwrap_or_default();
    if let Ok(record) = serde_json::from_slice(&bytes) {
        return record;
    }
    // The first release saved the digests alone.
    Record { files: serde_json::from_slice(&bytes).unwrap_or_default(), pending: Digests::new() }
}

fn save_record(file: &Path, record: &Record) -> Result<()> {
    build_folder::replace_file(file, &serde_json::to_vec(record)?)
}
