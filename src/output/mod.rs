//! Brings a folder up to date with what was rendered. Nothing else writes the site.
//!
//! [`sync`] renders everything before it changes anything, rewrites only files that differ, and
//! replaces each in one step. It replaces or removes only a file that still has the bytes which
//! the folder's manifest says that docsbuild wrote.

mod destination;
mod manifest;
pub mod record;
mod staging;
pub mod transaction;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, anyhow, bail};
pub use destination::Destination;
use manifest::Manifest;
use rayon::prelude::*;
use record::{Digests, Record, Stale, digest, digest_of_file};
use staging::{LOCK_NAME, Staging};

use crate::progress;
use crate::render::Content;
use crate::render::html::Website;
use crate::source::path::shown;

const FILES_PER_BATCH: usize = 32;

#[derive(Debug, Default, PartialEq)]
pub struct Tally {
    pub written: usize,
    pub removed: usize,
    /// Files that are no longer needed, but that someone may have changed.
    pub kept: Vec<PathBuf>,
}

/// One file of the output, rendered.
struct Rendered<'p> {
    path: &'p String,
    digest: u64,
    /// It is, unless the folder has its bytes already.
    is_staged: bool,
}

/// What the manifest of `folder` says that docsbuild has written.
pub fn written_files(folder: &Path) -> Result<Digests> {
    Ok(Manifest::read(folder)?.record.files)
}

/// Takes away what marks `folder` as output.
pub fn disown(folder: &Path) -> io::Result<()> {
    fs::remove_file(Manifest::path(folder))?;
    fs::remove_file(folder.join(LOCK_NAME))
}

/// Renders nothing if the folder already holds what this website would give.
pub fn sync_website(destination: &Destination, website: &Website) -> Result<Tally> {
    destination.ensure_apart_from(&website.site)?;
    let inputs = website.fingerprint();
    if destination.is_up_to_date(inputs)? {
        return Ok(Tally::default());
    }
    let render = |path: &str| website.get(path)?.with_context(|| format!("nothing renders {path}"));
    // After a failure the next build must render again, so as to report it again.
    let inputs = || if website.site.failures().is_empty() { Some(inputs) } else { None };
    sync(destination, &destination.paths_of(website)?, render, inputs)
}

/// `inputs` is asked after rendering, for the hash that [`Destination::is_up_to_date`] compares.
pub fn sync(
    destination: &Destination,
    paths: &BTreeSet<String>,
    render: impl Fn(&str) -> Result<Content> + Sync,
    inputs: impl FnOnce() -> Option<u64>,
) -> Result<Tally> {
    let folder = &destination.folder;
    // Also checked before locking, so that a refusal leaves no lock file in someone else's folder.
    // The lock is looked for again since the files that were found may be those of a build that began meanwhile.
    if !folder.join(LOCK_NAME).exists()
        && let Err(refusal) = ensure_no_foreign_files(destination, paths, &Manifest::read(folder)?.record)
        && !folder.join(LOCK_NAME).exists()
    {
        return Err(refusal);
    }
    let staging = Staging::lock(folder).with_context(|| format!("cannot write to {}", shown(folder)))?;
    // The staging folder is removed after a failure too.
    let tally = Manifest::read(folder).and_then(|manifest| {
        ensure_no_foreign_files(destination, paths, &manifest.record)?;
        let rendered = stage(destination, &staging, paths, &manifest.record, render)?;
        put_in_place(folder, &staging, manifest, &rendered, inputs())
    });
    staging.remove()?;
    tally
}

fn ensure_no_foreign_files(destination: &Destination, paths: &BTreeSet<String>, record: &Record) -> Result<()> {
    if destination.overwrites_others {
        return Ok(());
    }
    for path in paths.iter().filter(|path| !record.files.contains_key(*path)) {
        let file = destination.folder.join(path);
        if file.symlink_metadata().is_ok() {
            bail!(
                "{} exists, and docsbuild did not write it; nothing was changed\nhelp: choose another folder, or pass --force to overwrite it",
                shown(&file)
            );
        }
    }
    Ok(())
}

/// The refusal to overwrite a file that docsbuild wrote and someone else has changed.
pub fn changed_since_written(file: &Path) -> anyhow::Error {
    anyhow!(
        "{} has been changed since docsbuild wrote it; nothing was overwritten\nhelp: move it away, or pass --force to overwrite it",
        shown(file)
    )
}

/// Renders every file, and changes nothing outside the staging folder.
fn stage<'p>(
    destination: &Destination,
    staging: &Staging,
    paths: &'p BTreeSet<String>,
    record: &Record,
    render: impl Fn(&str) -> Result<Content> + Sync,
) -> Result<Vec<Rendered<'p>>> {
    let bar = progress::bar("Writing", paths.len());
    let stage_one = |path: &'p String| {
        let target = destination.folder.join(path);
        let bytes = render(path)?.into_bytes()?;
        let digest = digest(&bytes);
        bar.inc(1);
        // A new path is always written: where case is ignored, the file found there may be a stale one.
        if let Some(written) = record.files.get(path)
            && let Some(present) = digest_of_file(&target)
        {
            if present == digest {
                return Ok(Rendered { path, digest, is_staged: false });
            }
            if present != *written && !destination.overwrites_others {
                return Err(changed_since_written(&target));
            }
        }
        staging.add(path, &bytes).with_context(|| format!("cannot write {}", shown(&target)))?;
        Ok(Rendered { path, digest, is_staged: true })
    };
    let paths: Vec<&String> = paths.iter().collect();
    // Files differ much in cost, so small batches keep every thread busy to the end.
    paths.into_par_iter().with_max_len(FILES_PER_BATCH).map(stage_one).collect()
}

fn put_in_place(
    folder: &Path,
    staging: &Staging,
    mut manifest: Manifest,
    rendered: &[Rendered],
    inputs: Option<u64>,
) -> Result<Tally> {
    let files: Digests = rendered.iter().map(|file| (file.path.clone(), file.digest)).collect();
    let staged: Vec<&Rendered> = rendered.iter().filter(|file| file.is_staged).collect();
    let Stale { mut removable, changed: mut kept } = manifest.record.stale(folder, |path| files.contains_key(path));
    if manifest.has_unknown_changes {
        kept.append(&mut removable);
    }
    for file in &removable {
        record::remove_file(file, folder).with_context(|| format!("cannot remove {}", shown(file)))?;
    }
    if !staged.is_empty() {
        manifest.inputs = None;
        manifest.record.files.retain(|path, _| files.contains_key(path));
        manifest.record.pending = staged.iter().map(|file| (file.path.clone(), file.digest)).collect();
        save_manifest(folder, staging, &manifest)?;
        staging.move_files_into_place()?;
    }
    let finished = Manifest { record: Record { files, pending: Digests::new() }, inputs, has_unknown_changes: false };
    save_manifest(folder, staging, &finished)?;
    Ok(Tally { written: staged.len(), removed: removable.len(), kept })
}

fn save_manifest(folder: &Path, staging: &Staging, manifest: &Manifest) -> Result<()> {
    let file = Manifest::path(folder);
    let bytes = manifest.to_bytes()?;
    if fs::read(&file).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    staging.replace_now(&file, &bytes).with_context(|| format!("cannot write {}", shown(&file)))
}
