//! Brings a folder up to date with what was rendered. Nothing else writes the site.
//!
//! [`sync`] rewrites only files that differ, replaces each in one step, and removes only what
//! the folder's manifest says that docsbuild wrote.

mod manifest;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use manifest::{Manifest, Seal};
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::progress;
use crate::render::Content;
use crate::render::html::Website;
use crate::site::Site;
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
    /// Under `_build` everything is output, whoever wrote it.
    pub fn new(folder: &Path, docs: &Path, force: bool) -> Result<Self> {
        let folder = path::normalize(&std::path::absolute(folder)?);
        let folder = dunce::canonicalize(&folder).unwrap_or(folder);
        ensure!(
            !docs.starts_with(&folder),
            "`{}` holds the sources; write the site to a folder of its own",
            shown(&folder)
        );
        let is_under_build = path::between(docs, &folder).split('/').any(|name| name == "_build");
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

    /// Whether `path` is free, or holds a file that docsbuild wrote.
    pub fn may_write(&self, path: &str) -> Result<bool> {
        Ok(!self.folder.join(path).exists() || Manifest::read(&self.folder)?.files.contains(path))
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Tally {
    pub written: usize,
    pub removed: usize,
}

/// Renders nothing if the folder already holds what this website would give.
pub fn sync_website(destination: &Destination, website: &Website) -> Result<Tally> {
    destination.ensure_apart_from(&website.site)?;
    let (folder, inputs) = (&destination.folder, website.fingerprint());
    let manifest = Manifest::read(folder)?;
    let present = || manifest.files.par_iter().map(|path| Some(digest(path, &fs::read(folder.join(path)).ok()?)));
    let is_intact =
        |seal: Seal| seal.inputs == inputs && present().try_reduce(|| 0, |a, b| Some(a ^ b)) == Some(seal.contents);
    if manifest.seal.is_some_and(is_intact) && !folder.join(STAGING_NAME).exists() {
        return Ok(Tally::default());
    }
    let paths = website.paths();
    let render = |path: &str| website.get(path)?.with_context(|| format!("nothing renders {path}"));
    let tally = write(destination, paths.clone(), Some(inputs), render)?;
    if !website.site.failures().is_empty() {
        // Unsealed, so that the next build meets the same failures.
        write(destination, paths, None, render)?;
    }
    Ok(tally)
}

pub fn sync(
    destination: &Destination,
    paths: &BTreeSet<String>,
    render: impl Fn(&str) -> Result<Content> + Sync,
) -> Result<Tally> {
    write(destination, paths.clone(), None, render)
}

/// With `inputs`, the manifest is sealed at the end.
fn write(
    destination: &Destination,
    files: BTreeSet<String>,
    inputs: Option<u64>,
    render: impl Fn(&str) -> Result<Content> + Sync,
) -> Result<Tally> {
    let folder = &destination.folder;
    if !destination.overwrites_others {
        refuse_to_overwrite(folder, &files, &Manifest::read(folder)?.files)?;
    }
    let staging = folder.join(STAGING_NAME);
    let _lock = lock(folder, &staging).with_context(|| format!("cannot write to {}", shown(folder)))?;
    let removed =
        Manifest::read(folder)?.files.difference(&files).map(|stale| remove(folder, stale)).sum::<Result<usize>>()?;
    let save = |manifest: &Manifest| replace(&staging.join("manifest"), &Manifest::path(folder), &manifest.to_bytes()?);
    // The manifest goes first: whatever an interrupted run leaves is then known to be ours.
    let mut manifest = Manifest { files, seal: None };
    if Manifest::read(folder)?.files != manifest.files {
        save(&manifest)?;
    }
    for parent in manifest.files.iter().map(|path| path::folder(path)).collect::<BTreeSet<_>>() {
        fs::create_dir_all(folder.join(parent))
            .with_context(|| format!("cannot create {}", shown(&folder.join(parent))))?;
    }
    let bar = progress::bar("Writing", manifest.files.len());
    let update = |path: &&String| {
        let (target, bytes) = (folder.join(path), render(path)?.into_bytes()?);
        let is_new = !fs::read(&target).is_ok_and(|present| present == bytes);
        if is_new {
            // A folder is locked while a file is made in it, so each thread has its own.
            let own = staging.join(rayon::current_thread_index().map_or(0, |index| index + 1).to_string());
            replace(&own.join("file"), &target, &bytes)?;
        }
        bar.inc(1);
        Ok((usize::from(is_new), digest(path, &bytes)))
    };
    let outcomes = Vec::from_iter(&manifest.files).par_iter().map(update).collect::<Result<Vec<_>>>();
    let sealed = outcomes.and_then(|outcomes| {
        manifest.seal =
            inputs.map(|inputs| Seal { inputs, contents: outcomes.iter().fold(0, |all, (_, one)| all ^ one) });
        (Manifest::read(folder)? != manifest).then(|| save(&manifest)).transpose()?;
        Ok(outcomes.iter().map(|(written, _)| written).sum())
    });
    if sealed.is_err() {
        // It must not go on claiming names that the user may yet take. A full disk may not allow it.
        manifest.files.retain(|path| folder.join(path).exists());
        let _ = save(&manifest);
    }
    fs::remove_dir_all(&staging)?;
    Ok(Tally { written: sealed?, removed })
}

fn digest(path: &str, bytes: &[u8]) -> u64 {
    xxh3_64_with_seed(bytes, xxh3_64(path.as_bytes()))
}

fn refuse_to_overwrite(folder: &Path, paths: &BTreeSet<String>, ours: &BTreeSet<String>) -> Result<()> {
    if let Some(other) =
        paths.difference(ours).map(|path| folder.join(path)).find(|file| file.symlink_metadata().is_ok())
    {
        bail!(
            "{} exists, and docsbuild did not write it; nothing was changed\nhelp: choose another folder, or pass --force to overwrite it",
            shown(&other)
        );
    }
    Ok(())
}

/// Also clears what an interrupted run had staged.
fn lock(folder: &Path, staging: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let lock = File::options().create(true).append(true).read(true).open(folder.join(LOCK_NAME))?;
    lock.lock()?;
    if staging.symlink_metadata().is_ok() {
        fs::remove_dir_all(staging)?;
    }
    (0..=rayon::current_num_threads()).try_for_each(|thread| fs::create_dir_all(staging.join(thread.to_string())))?;
    Ok(lock)
}

/// Takes the folders that it leaves empty with it. Returns how many files went.
fn remove(folder: &Path, stale: &str) -> Result<usize> {
    let file = folder.join(stale);
    let root = dunce::canonicalize(folder)?;
    let is_inside = file
        .parent()
        .and_then(|parent| dunce::canonicalize(parent).ok())
        .is_some_and(|parent| parent.starts_with(root));
    if !is_inside || !file.symlink_metadata().is_ok_and(|metadata| !metadata.is_dir()) {
        return Ok(0);
    }
    fs::remove_file(&file).with_context(|| format!("cannot remove {}", shown(&file)))?;
    file.ancestors().skip(1).take_while(|parent| *parent != folder && fs::remove_dir(parent).is_ok()).for_each(drop);
    Ok(1)
}

fn replace(staged: &Path, target: &Path, bytes: &[u8]) -> Result<()> {
    fs::write(staged, bytes)
        .and_then(|()| fs::rename(staged, target))
        .with_context(|| format!("cannot write {}", shown(target)))
}
