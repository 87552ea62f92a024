//! Changes to files that happen together or not at all.

use std::collections::BTreeMap;
use std::fmt;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::splice::{self, Splice};
use crate::source::path::shown;

#[derive(Default)]
pub struct Plan {
    /// A line for each change, in words that suit both before and after it is made.
    pub lines: Vec<String>,
    /// What the user has to see to.
    pub notes: Vec<String>,
    splices: Vec<Splice>,
    created: Vec<(PathBuf, String)>,
    moved: Option<(PathBuf, PathBuf)>,
}

/// How to take one step back.
enum Undo {
    Restore(PathBuf, Vec<u8>),
    RemoveFile(PathBuf),
    RemoveFolder(PathBuf),
    MoveBack { from: PathBuf, to: PathBuf },
}

/// The context of a failure whose changes could not all be taken back.
#[derive(Debug)]
pub struct Unrestored(Vec<String>);

impl fmt::Display for Unrestored {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "could not restore {} after this failure", self.0.join(", "))
    }
}

impl Plan {
    pub(super) fn splice(&mut self, splice: Splice, what: &str) {
        self.lines.push(format!("{}: {what}", splice.span));
        self.splices.push(splice);
    }

    pub(super) fn create(&mut self, file: &Path, text: String, what: &str) {
        self.lines.push(format!("{}: {what}", shown(file)));
        self.created.push((file.to_owned(), text));
    }

    /// Happens last, so splices name files by their old paths.
    pub(super) fn rename(&mut self, old: &Path, new: &Path) {
        self.lines.push(format!("{}: move to {}", shown(old), shown(new)));
        self.moved = Some((old.to_owned(), new.to_owned()));
    }

    /// Makes the changes, and takes them back if one fails or `verify` does.
    pub(super) fn apply(&self, verify: impl FnOnce() -> Result<()>) -> Result<()> {
        let mut journal = Vec::new();
        let Err(error) = self.write(&mut journal).and_then(|()| verify()) else { return Ok(()) };
        let failures: Vec<String> = journal.iter().rev().filter_map(|step| step.run().err()).collect();
        if failures.is_empty() {
            return Err(error.context("nothing was changed"));
        }
        Err(error.context(Unrestored(failures)))
    }

    fn write(&self, journal: &mut Vec<Undo>) -> Result<()> {
        // By real path: a symlink stays one, and a file with two names is changed once.
        let mut by_file: BTreeMap<PathBuf, Vec<Splice>> = BTreeMap::new();
        for splice in &self.splices {
            let file = &splice.span.source.path;
            let real = dunce::canonicalize(file).with_context(|| format!("cannot change `{}`", shown(file)))?;
            by_file.entry(real).or_default().push(splice.clone());
        }
        for (file, splices) in by_file {
            let before = change(&file, &splices).with_context(|| format!("cannot change `{}`", shown(&file)))?;
            journal.push(Undo::Restore(file, before));
        }
        for (file, text) in &self.created {
            let failure = || format!("cannot create `{}`", shown(file));
            make_folders(file, journal).with_context(failure)?;
            let mut created = fs::File::create_new(file).with_context(failure)?;
            journal.push(Undo::RemoveFile(file.clone()));
            created.write_all(text.as_bytes()).with_context(failure)?;
        }
        if let Some((old, new)) = &self.moved {
            let moved = make_folders(new, journal).and_then(|()| fs::rename(old, new));
            moved.with_context(|| format!("cannot move `{}` to `{}`", shown(old), shown(new)))?;
            journal.push(Undo::MoveBack { from: new.clone(), to: old.clone() });
        }
        Ok(())
    }
}

impl Undo {
    /// The error names the file.
    fn run(&self) -> Result<(), String> {
        let (file, result) = match self {
            Self::Restore(file, bytes) => (file, replace(file, bytes)),
            Self::RemoveFile(file) => (file, fs::remove_file(file)),
            Self::RemoveFolder(folder) => (folder, fs::remove_dir(folder)),
            Self::MoveBack { from, to } => (to, fs::rename(from, to)),
        };
        result.map_err(|error| format!("`{}` ({error})", shown(file)))
    }
}

/// Returns what the file held before.
fn change(file: &Path, splices: &[Splice]) -> Result<Vec<u8>> {
    ensure!(!fs::metadata(file)?.permissions().readonly(), "it is read-only");
    let before = fs::read(file)?;
    replace(file, &splice::apply(&before, splices)?)?;
    Ok(before)
}

/// In one step, so that no reader and no crash finds half a file.
fn replace(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut staged = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(file))?;
    staged.write_all(bytes)?;
    let metadata = fs::metadata(file)?;
    // Root in a container must not take a file from its owner. Others cannot, and need not.
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(staged.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    staged.as_file().set_permissions(metadata.permissions())?;
    staged.as_file().sync_all()?;
    staged.persist(file)?;
    Ok(())
}

fn make_folders(file: &Path, journal: &mut Vec<Undo>) -> io::Result<()> {
    let missing: Vec<&Path> = file.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
    for folder in missing.into_iter().rev() {
        fs::create_dir(folder)?;
        journal.push(Undo::RemoveFolder(folder.to_owned()));
    }
    Ok(())
}
