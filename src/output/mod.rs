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
use rayon::prelude::*;

use crate::progress;
use crate::render::Content;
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

    /// Whether `path` is free, or holds a file that docsbuild wrote.
    pub fn may_write(&self, path: &str) -> Result<bool> {
        Ok(!self.folder.join(path).exists() || manifest::read(&self.folder)?.contains(path))
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Tally {
    pub written: usize,
    pub removed: usize,
}

pub fn sync(
    destination: &Destination,
    paths: &BTreeSet<String>,
    render: impl Fn(&str) -> Result<Content> + Sync,
) -> Result<Tally> {
    let folder = &destination.folder;
    if !destination.overwrites_others {
        refuse_to_overwrite(folder, paths, &manifest::read(folder)?)?;
    }
    let staging = folder.join(STAGING_NAME);
    let _lock = lock(folder, &staging).with_context(|| format!("cannot write to {}", shown(folder)))?;
    let previous = manifest::read(folder)?;
    let removed = previous.difference(paths).map(|stale| remove(folder, stale)).sum::<Result<usize>>()?;
    // The manifest goes first: whatever an interrupted run leaves is then known to be ours.
    if previous != *paths {
        replace(&staging.join("manifest"), &manifest::path(folder), &Content::Bytes(manifest::serialize(paths)?))?;
    }
    for parent in paths.iter().map(|path| path::folder(path)).collect::<BTreeSet<_>>() {
        fs::create_dir_all(folder.join(parent))
            .with_context(|| format!("cannot create {}", shown(&folder.join(parent))))?;
    }
    let bar = progress::bar("Writing", paths.len());
    let update = |(number, path): (usize, &&String)| {
        let (target, content) = (folder.join(path), render(path)?);
        bar.inc(1);
        let is_new = !holds(&target, &content);
        is_new.then(|| replace(&staging.join(number.to_string()), &target, &content)).transpose()?;
        Ok(usize::from(is_new))
    };
    let written = Vec::from_iter(paths).par_iter().enumerate().map(update).sum::<Result<usize>>();
    fs::remove_dir_all(&staging)?;
    Ok(Tally { written: written?, removed })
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
    fs::create_dir(staging)?;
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

fn holds(file: &Path, content: &Content) -> bool {
    fs::read(file).is_ok_and(|present| match content {
        Content::Bytes(bytes) => present == *bytes,
        Content::CopyOf(source) => fs::read(source).is_ok_and(|bytes| present == bytes),
    })
}

fn replace(staged: &Path, target: &Path, content: &Content) -> Result<()> {
    let written = match content {
        Content::Bytes(bytes) => fs::write(staged, bytes),
        // Not `fs::copy`, which would carry over a read-only mode.
        Content::CopyOf(source) => {
            let mut source = File::open(source).with_context(|| format!("cannot read {}", shown(source)))?;
            File::create(staged).and_then(|mut copy| io::copy(&mut source, &mut copy)).map(drop)
        }
    };
    written.and_then(|()| fs::rename(staged, target)).with_context(|| format!("cannot write {}", shown(target)))
}
