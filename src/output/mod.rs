//! Brings a folder up to date with what was rendered. Nothing else writes the site.
//!
//! [`sync`] renders everything before it changes anything, rewrites only files that differ, and
//! replaces each in one step. It replaces or removes only a file that still has the bytes which
//! the folder's manifest says that docsbuild wrote.

mod manifest;
pub mod record;
pub mod transaction;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use manifest::Manifest;
use rayon::prelude::*;
use record::{Digests, Record, Stale, digest, digest_of_file};

use crate::progress;
use crate::render::Content;
use crate::render::html::{HOME_PATH, Website};
use crate::site::Site;
use crate::source::build_folder;
use crate::source::path::{self, shown};

/// Held while writing, so that two builds take turns.
const LOCK_NAME: &str = ".docsbuild-lock";
/// Files are completed here before they take their place.
const STAGING_NAME: &str = ".docsbuild-staging";

pub struct Destination {
    pub folder: PathBuf,
    /// Whether files that docsbuild did not write may be overwritten.
    pub overwrites_others: bool,
}

impl Destination {
    /// Under the docs folder's own `_build` everything is output, whoever wrote it.
    pub fn new(folder: &Path, docs: &Path, force: bool) -> Result<Self> {
        let folder = path::normalize(&std::path::absolute(folder)?);
        let folder = dunce::canonicalize(&folder).unwrap_or(folder);
        ensure!(
            !docs.starts_with(&folder),
            "`{}` holds the sources; write the site to a folder of its own",
            shown(&folder)
        );
        let is_under_build = folder.starts_with(docs.join("_build"));
        Ok(Self { overwrites_others: force || is_under_build, folder })
    }

    /// A folder of output is never searched for pages, so none may lie in it.
    pub fn ensure_apart_from(&self, site: &Site) -> Result<()> {
        let pages = site.page_ids().map(|page| &site[page].source.path).filter(|file| file.starts_with(&self.folder));
        if let Some(page) = pages.into_iter().find(|file| file.is_file()) {
            bail!(
                "`{}` holds the sources, such as {}; write the site to a folder of its own",
                shown(&self.folder),
                shown(page)
            );
        }
        Ok(())
    }

    /// Whether writing `path` would cost nobody a file.
    pub fn is_free(&self, path: &str) -> Result<bool> {
        let Some(present) = digest_of_file(&self.folder.join(path)) else { return Ok(true) };
        Ok(self.overwrites_others || Manifest::read(&self.folder)?.record.files.get(path) == Some(&present))
    }

    /// Whether docsbuild has built anything here.
    pub fn has_output(&self) -> Result<bool> {
        Ok(!Manifest::read(&self.folder)?.record.files.is_empty())
    }

    /// Whether the folder holds, unchanged, what was rendered from `inputs`.
    pub fn is_up_to_date(&self, inputs: u64) -> Result<bool> {
        let manifest = Manifest::read(&self.folder)?;
        Ok(manifest.inputs == Some(inputs) && self.matches(&manifest.record))
    }

    /// Whether docsbuild has written files here, and all are as it left them.
    pub fn is_intact(&self) -> Result<bool> {
        let record = Manifest::read(&self.folder)?.record;
        Ok(!record.files.is_empty() && self.matches(&record))
    }

    fn matches(&self, record: &Record) -> bool {
        let is_intact = |(path, written): (&String, &u64)| {
            fs::read(self.folder.join(path)).is_ok_and(|bytes| digest(&bytes) == *written)
        };
        !self.folder.join(STAGING_NAME).exists() && record.files.par_iter().all(is_intact)
    }

    /// The website's paths. A root page of another name gets an `index.html` that leads to it,
    /// unless the folder has one of its own.
    pub fn paths_of(&self, website: &Website) -> Result<BTreeSet<String>> {
        let mut paths = website.paths();
        if !paths.contains(HOME_PATH) && self.is_free(HOME_PATH)? {
            paths.insert(HOME_PATH.to_owned());
        }
        Ok(paths)
    }
}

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
    /// Where its bytes wait, unless the folder has them already.
    staged: Option<PathBuf>,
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
    if !folder.join(LOCK_NAME).exists()
        && let Err(refusal) = ensure_no_foreign_files(destination, paths, &Manifest::read(folder)?.record)
        && !folder.join(LOCK_NAME).exists()
    {
        return Err(refusal);
    }
    let _lock = lock(folder).with_context(|| format!("cannot write to {}", shown(folder)))?;
    let tally = Manifest::read(folder).and_then(|manifest| {
        ensure_no_foreign_files(destination, paths, &manifest.record)?;
        let rendered = stage(destination, paths, &manifest.record, render)?;
        put_in_place(folder, manifest, &rendered, inputs())
    });
    fs::remove_dir_all(folder.join(STAGING_NAME))?;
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
    paths: &'p BTreeSet<String>,
    record: &Record,
    render: impl Fn(&str) -> Result<Content> + Sync,
) -> Result<Vec<Rendered<'p>>> {
    let bar = progress::bar("Writing", paths.len());
    let stage_one = |(number, path): (usize, &'p String)| {
        let (target, bytes) = (destination.folder.join(path), render(path)?.into_bytes()?);
        let digest = digest(&bytes);
        bar.inc(1);
        // A new path is always written: where case is ignored, the file found there may be a stale one.
        if let Some(written) = record.files.get(path)
            && let Some(present) = digest_of_file(&target)
        {
            if present == digest {
                return Ok(Rendered { path, digest, staged: None });
            }
            if present != *written && !destination.overwrites_others {
                return Err(changed_since_written(&target));
            }
        }
        // A folder is locked while a file is made in it, so each thread has its own.
        let thread = rayon::current_thread_index().map_or(0, |index| index + 1);
        let staged = destination.folder.join(format!("{STAGING_NAME}/{thread}/{number}"));
        fs::write(&staged, bytes).with_context(|| format!("cannot write {}", shown(&target)))?;
        Ok(Rendered { path, digest, staged: Some(staged) })
    };
    Vec::from_iter(paths).into_par_iter().enumerate().map(stage_one).collect()
}

fn put_in_place(folder: &Path, mut manifest: Manifest, rendered: &[Rendered], inputs: Option<u64>) -> Result<Tally> {
    let files: Digests = rendered.iter().map(|file| (file.path.clone(), file.digest)).collect();
    let staged: Vec<&Rendered> = rendered.iter().filter(|file| file.staged.is_some()).collect();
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
        save(folder, &manifest)?;
    }
    for parent in staged.iter().map(|file| path::folder(file.path)).collect::<BTreeSet<_>>() {
        let parent = folder.join(parent);
        fs::create_dir_all(&parent).with_context(|| format!("cannot create {}", shown(&parent)))?;
    }
    // One after another, since the system lets only one file at a time change its folder.
    for file in rendered {
        if let Some(staged) = &file.staged {
            let target = folder.join(file.path);
            fs::rename(staged, &target).with_context(|| format!("cannot write {}", shown(&target)))?;
        }
    }
    save(folder, &Manifest { record: Record { files, pending: Digests::new() }, inputs, has_unknown_changes: false })?;
    Ok(Tally { written: staged.len(), removed: removable.len(), kept })
}

fn save(folder: &Path, manifest: &Manifest) -> Result<()> {
    let (target, bytes) = (Manifest::path(folder), manifest.to_bytes()?);
    if fs::read(&target).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    let staged = folder.join(STAGING_NAME).join("manifest");
    fs::write(&staged, bytes)
        .and_then(|()| fs::rename(&staged, &target))
        .with_context(|| format!("cannot write {}", shown(&target)))
}

/// Also clears what an interrupted run had staged.
fn lock(folder: &Path) -> io::Result<File> {
    build_folder::create(folder)?;
    let lock = File::options().create(true).append(true).read(true).open(folder.join(LOCK_NAME))?;
    lock.lock()?;
    let staging = folder.join(STAGING_NAME);
    if staging.symlink_metadata().is_ok() {
        fs::remove_dir_all(&staging)?;
    }
    (0..=rayon::current_num_threads()).try_for_each(|thread| fs::create_dir_all(staging.join(thread.to_string())))?;
    Ok(lock)
}
