//! Changes to files that happen together or not at all, among files that are not docsbuild's.
//!
//! Steps are first prepared, then listed in a journal, and then performed. After a failure or
//! Ctrl+C they are taken back at once; after a kill, [`recover`] takes them back.

mod scratch;
mod step;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use rustc_hash::FxHashSet;
use scratch::Scratch;
use step::{Step, copy_owner_and_permissions, new_bytes_path, old_bytes_path};

use super::record::{digest, digest_of_file};
use crate::interrupt::{self, Postponement};
use crate::panics;
use crate::source::path::shown;

pub struct Transaction {
    scratch: Scratch,
    steps: Vec<Step>,
    /// How many of the steps have been performed.
    performed: usize,
    /// Never goes back, so that no file in the scratch folder is used twice.
    last_number: usize,
    planned_folders: FxHashSet<PathBuf>,
}

impl Transaction {
    /// Performs all the steps that `work` prepares, or none. Its own files are kept in `folder` meanwhile.
    pub fn run<T>(folder: &Path, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let _postponement = Postponement::begin();
        let new_folders: Vec<&Path> = folder.ancestors().take_while(|above| !above.exists()).collect();
        let scratch = fs::create_dir_all(folder)
            .and_then(|()| Scratch::create_in(folder))
            .with_context(|| format!("cannot write to {}", shown(folder)))?;
        let mut transaction =
            Self { scratch, steps: Vec::new(), performed: 0, last_number: 0, planned_folders: FxHashSet::default() };
        let outcome = panics::catch(|| {
            let value = work(&mut transaction)?;
            transaction.perform()?;
            Ok(value)
        });
        let error = match outcome {
            Ok(Ok(value)) => {
                // What cannot be removed now is removed by the next run.
                let _ = transaction.scratch.remove();
                return Ok(value);
            }
            Ok(Err(error)) => error,
            Err(panic) => anyhow!("{panic}\nhelp: this is a fault in docsbuild; please report it"),
        };
        // The scratch folder then stays, with the old bytes and the journal.
        if let Err(failure) = transaction.undo_after(0) {
            return Err(error.context(format!("{failure:#} after this failure")));
        }
        let _ = transaction.scratch.remove();
        for folder in new_folders {
            let _ = fs::remove_dir(folder);
        }
        Err(error.context("nothing was changed"))
    }

    /// Prepares to write `file`, which may exist.
    pub fn write(&mut self, file: &Path, bytes: &[u8]) -> Result<()> {
        self.prepare_write(file, digest_of_file(file), bytes)?;
        Ok(())
    }

    /// Prepares to write `file`, which must not exist.
    pub fn create(&mut self, file: &Path, bytes: &[u8]) -> Result<()> {
        ensure!(file.symlink_metadata().is_err(), "cannot create `{}`: it exists already", shown(file));
        self.prepare_write(file, None, bytes)?;
        Ok(())
    }

    /// Prepares to change a file of the user's from `before` to `after`. It keeps its owner and permissions.
    pub fn edit(&mut self, file: &Path, before: &[u8], after: &[u8]) -> Result<()> {
        let staged = self.prepare_write(file, Some(digest(before)), after)?;
        copy_owner_and_permissions(file, &staged)?;
        Ok(staged.sync_all()?)
    }

    /// Prepares to remove `file`, and the folders below `top` that this leaves empty.
    pub fn remove(&mut self, file: &Path, top: &Path) -> Result<()> {
        let Some(before) = digest_of_file(file) else { return Ok(()) };
        self.last_number += 1;
        self.keep_old_bytes(file).with_context(|| format!("cannot remove `{}`", shown(file)))?;
        self.steps.push(Step::Remove { file: file.to_owned(), before, top: top.to_owned(), number: self.last_number });
        Ok(())
    }

    /// Prepares to move a file or a folder. It must be the last step.
    pub fn rename(&mut self, from: &Path, to: &Path) {
        self.prepare_folders(to);
        self.steps.push(Step::Move { from: from.to_owned(), to: to.to_owned() });
    }

    /// Performs the steps prepared so far. They can still be taken back.
    pub fn perform(&mut self) -> Result<()> {
        if self.performed < self.steps.len() {
            let folder = &self.scratch.folder;
            self.scratch.save_journal(&self.steps).with_context(|| format!("cannot write to {}", shown(folder)))?;
        }
        while let Some(step) = self.steps.get(self.performed) {
            interrupt::check()?;
            step.perform(&self.scratch.folder)?;
            self.performed += 1;
            #[cfg(debug_assertions)]
            pause_if_a_test_asks(self.performed);
        }
        interrupt::check()
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    /// Takes back all but the first `count` steps.
    pub fn undo_after(&mut self, count: usize) -> Result<()> {
        self.steps.truncate(self.performed);
        self.planned_folders.clear();
        let changed = undo(&self.steps[count..], &self.scratch)?;
        self.steps.truncate(count);
        self.performed = count;
        ensure!(changed.is_empty(), "{} changed meanwhile, and so was not restored", changed.join(", "));
        Ok(())
    }

    fn prepare_write(&mut self, file: &Path, before: Option<u64>, bytes: &[u8]) -> Result<File> {
        interrupt::check()?;
        self.prepare_folders(file);
        self.last_number += 1;
        let stage = || -> io::Result<File> {
            if before.is_some() {
                self.keep_old_bytes(file)?;
            }
            let mut staged = File::create_new(new_bytes_path(&self.scratch.folder, self.last_number))?;
            staged.write_all(bytes)?;
            Ok(staged)
        };
        let staged = stage().with_context(|| format!("cannot write `{}`", shown(file)))?;
        self.steps.push(Step::Write { file: file.to_owned(), before, after: digest(bytes), number: self.last_number });
        Ok(staged)
    }

    fn prepare_folders(&mut self, file: &Path) {
        let is_missing = |folder: &&Path| !self.planned_folders.contains(*folder) && !folder.is_dir();
        let missing: Vec<&Path> = file.ancestors().skip(1).take_while(is_missing).collect();
        for folder in missing.into_iter().rev() {
            self.planned_folders.insert(folder.to_owned());
            self.steps.push(Step::MakeFolder { folder: folder.to_owned() });
        }
    }

    /// A second name for the file costs no space and keeps its time, but not every file system allows one.
    fn keep_old_bytes(&self, file: &Path) -> io::Result<()> {
        let kept = old_bytes_path(&self.scratch.folder, self.last_number);
        if fs::hard_link(file, &kept).is_err() {
            let mut copy = File::create_new(&kept)?;
            io::copy(&mut File::open(file)?, &mut copy)?;
            copy_owner_and_permissions(file, &copy)?;
        }
        Ok(())
    }
}

/// Whether a transaction in `folder` is running or was killed. It writes nothing.
pub fn is_unfinished(folder: &Path) -> bool {
    !Scratch::all_in(folder).is_empty()
}

/// Takes back what killed transactions in `folder` had half done within `root`, and removes their
/// files. Returns notes for the user.
pub fn recover(folder: &Path, root: &Path) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for scratch in Scratch::all_in(folder).into_iter().filter_map(Scratch::take_over) {
        let mut steps = scratch.read_journal(root);
        if let Some(last_change) = steps.iter().rfind(|step| !step.changes_nothing())
            && !last_change.is_done()
        {
            // A move is a last step, so it has not happened.
            steps.retain(|step| !matches!(step, Step::Move { .. }));
            let changed = undo(&steps, &scratch)?;
            notes.push("took back the unfinished changes of a command that was killed".to_owned());
            notes.extend(changed.iter().map(|file| format!("{file} has been changed since then, and stays as it is")));
        }
        // Its owner may have been about to use it, and then makes another.
        let _ = scratch.remove();
    }
    Ok(notes)
}

/// Goes on after a failure. Returns the names of the files that someone else has changed.
fn undo(steps: &[Step], scratch: &Scratch) -> Result<Vec<String>> {
    let (mut changed, mut failures) = (Vec::new(), Vec::new());
    for step in steps.iter().rev() {
        match step.undo(&scratch.folder) {
            Ok(true) => {}
            Ok(false) => changed.push(format!("`{}`", shown(step.path()))),
            Err(error) => failures.push(format!("`{}` ({error})", shown(step.path()))),
        }
    }
    ensure!(failures.is_empty(), "could not restore {} from {}", failures.join(", "), shown(&scratch.folder));
    Ok(changed)
}

/// Lets a test send its signal between two steps, however fast the machine is.
#[cfg(debug_assertions)]
fn pause_if_a_test_asks(performed: usize) {
    if std::env::var("DOCSBUILD_TEST_PAUSE").is_ok_and(|step| step == performed.to_string()) {
        eprintln!("Paused");
        while !interrupt::is_requested() {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
    }
}
