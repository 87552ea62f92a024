//! Replaces whole folders of the destination, each in one step.
//!
//! A folder's successor starts as hard links to its files, is brought up to date like any output, and is then
//! exchanged with it. So a version is never half written, even after a kill, and files that are not docsbuild's stay.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use walkdir::WalkDir;

use crate::output::{self, Destination, Tally};
use crate::render::Content;
use crate::source::path::shown;

const LOCK: &str = ".docsbuild-versions-lock";
const NEXT: &str = ".docsbuild-next";
/// Where a folder waits while it is replaced, on a system that cannot exchange two.
const PREVIOUS: &str = ".docsbuild-previous";

pub struct Folders<'a> {
    top: &'a Destination,
    prepared: Vec<String>,
    pub tally: Tally,
    /// Held so that two runs take turns.
    _lock: File,
}

impl<'a> Folders<'a> {
    /// Also clears up after a run that was killed.
    pub fn lock(top: &'a Destination) -> Result<Self> {
        let open = || {
            fs::create_dir_all(&top.folder)?;
            // Windows cannot lock a file that is open only for appending.
            let lock = File::options().create(true).append(true).read(true).open(top.folder.join(LOCK))?;
            lock.lock()?;
            clear_up(&top.folder)?;
            io::Result::Ok(lock)
        };
        let lock = open().with_context(|| format!("cannot write to {}", shown(&top.folder)))?;
        Ok(Self { top, prepared: Vec::new(), tally: Tally::default(), _lock: lock })
    }

    pub fn published(&self, name: &str) -> Destination {
        Destination { folder: self.top.folder.join(name), ..*self.top }
    }

    /// The successor of the folder `name` if one has been prepared, or else that folder itself.
    pub fn newest(&self, name: &str) -> PathBuf {
        let is_prepared = self.prepared.iter().any(|prepared| prepared == name);
        if is_prepared { self.top.folder.join(NEXT).join(name) } else { self.top.folder.join(name) }
    }

    /// Makes the successor of the folder `name`. The other arguments are those of [`output::sync`].
    pub fn prepare(
        &mut self,
        name: &str,
        paths: &BTreeSet<String>,
        render: impl Fn(&str) -> Result<Content> + Sync,
    ) -> Result<()> {
        let present = self.top.folder.join(name);
        let next = self.top.folder.join(NEXT).join(name);
        ensure!(
            !present.symlink_metadata().is_ok_and(|found| !found.is_dir()),
            "{} is a file or a symlink, where a version's folder is to be; nothing was changed\nhelp: remove it",
            shown(&present)
        );
        link_files(&present, &next).with_context(|| format!("cannot write to {}", shown(&self.top.folder)))?;
        let tally = output::sync(&Destination { folder: next.clone(), ..*self.top }, paths, render, || None);
        // A message is to name the folder that the user knows.
        let tally = tally.map_err(|error| anyhow!(format!("{error:#}").replace(&shown(&next), &shown(&present))))?;
        self.tally.written += tally.written;
        self.tally.removed += tally.removed;
        for file in &tally.kept {
            if let Ok(inside) = file.strip_prefix(&next) {
                self.tally.kept.push(present.join(inside));
            }
        }
        self.prepared.push(name.to_owned());
        Ok(())
    }

    pub fn put_in_place(&mut self) -> Result<()> {
        for name in std::mem::take(&mut self.prepared) {
            let folder = self.top.folder.join(&name);
            replace(&self.top.folder, &name).with_context(|| format!("cannot replace {}", shown(&folder)))?;
        }
        Ok(())
    }

    /// Takes away what docsbuild wrote in the folder `name`, and the folder if that is all.
    pub fn remove(&mut self, name: &str) -> Result<()> {
        self.prepare(name, &BTreeSet::new(), |_| Ok(Content::Bytes(Vec::new())))?;
        output::disown(&self.newest(name))?;
        self.put_in_place()?;
        let _ = fs::remove_dir(self.top.folder.join(name));
        Ok(())
    }
}

impl Drop for Folders<'_> {
    fn drop(&mut self) {
        let _ = clear_up(&self.top.folder);
    }
}

/// Puts back each folder that was moved away and not replaced, and removes the unfinished successors.
fn clear_up(top: &Path) -> io::Result<()> {
    for waiting in fs::read_dir(top.join(PREVIOUS)).into_iter().flatten().flatten() {
        let place = top.join(waiting.file_name());
        if !place.exists() {
            fs::rename(waiting.path(), place)?;
        }
    }
    for folder in [NEXT, PREVIOUS].map(|name| top.join(name)) {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
    }
    Ok(())
}

fn link_files(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    if !from.exists() {
        return Ok(());
    }
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
        if entry.file_type().is_dir() {
            fs::create_dir_all(&copy)?;
            fs::set_permissions(&copy, entry.metadata()?.permissions())?;
        } else if fs::hard_link(entry.path(), &copy).is_err() {
            fs::copy(entry.path(), &copy)?;
        }
    }
    Ok(())
}

fn replace(top: &Path, name: &str) -> io::Result<()> {
    let present = top.join(name);
    let next = top.join(NEXT).join(name);
    if present.exists() {
        #[cfg(any(target_os = "linux", target_os = "macos"))]
        {
            use rustix::fs::{CWD, RenameFlags, renameat_with};
            if renameat_with(CWD, &next, CWD, &present, RenameFlags::EXCHANGE).is_ok() {
                return Ok(());
            }
        }
        fs::create_dir_all(top.join(PREVIOUS))?;
        fs::rename(&present, top.join(PREVIOUS).join(name))?;
    }
    fs::rename(next, present)
}
