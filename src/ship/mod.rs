//! Makes what is released: the PDF, an installed tree and an archive of it.

pub mod archive;
pub mod descriptor;
pub mod install;
pub mod typst;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};

use crate::output::transaction::Transaction;
use crate::output::{self, Destination, Tally};
use crate::render::Content;
use crate::source::path::{self, shown};

/// Contents by their paths from some folder.
pub type Files = BTreeMap<String, Content>;

/// Makes `files` all that docsbuild has in the destination.
pub fn write(destination: &Destination, files: &Files) -> Result<Tally> {
    output::sync(destination, &files.keys().cloned().collect(), |path| Ok(files[path].clone()), || None)
}

/// Puts `files` in a folder that others write to as well, and leaves no manifest or lock there.
/// Either all arrive or none.
pub fn deliver(folder: &Path, files: &Files) -> Result<()> {
    Transaction::run(folder, |transaction| {
        for (path, content) in files {
            transaction.write(&folder.join(path), &content.clone().into_bytes()?)?;
        }
        Ok(())
    })
}

/// The names of the manifest, the lock and the staging folders start with this.
const BOOKKEEPING_PREFIX: &str = ".docsbuild-";

/// All that is under `folder` but docsbuild's bookkeeping, sorted. Symlinks are not followed.
fn entries(folder: &Path) -> Result<BTreeMap<String, walkdir::DirEntry>> {
    let is_content = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with(BOOKKEEPING_PREFIX);
    let walk = walkdir::WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_content);
    let mut entries = BTreeMap::new();
    for entry in walk {
        let entry = entry.with_context(|| format!("cannot read {}", shown(folder)))?;
        entries.insert(path::between(folder, entry.path()), entry);
    }
    Ok(entries)
}

/// Refuses a `--name` that is not one plain file name.
pub fn checked_name(name: &str) -> Result<String, String> {
    if !path::is_plain_name(name) {
        return Err("use letters, digits and `-_+.`, as in `kettle-sdk`".into());
    }
    Ok(name.to_owned())
}

/// TheRock splits an archive's name at its underscores, and passes over one that has more than three parts.
pub fn checked_artifact_name(name: &str) -> Result<String, String> {
    let name = checked_name(name)?;
    if name.contains('_') {
        return Err(format!("TheRock ignores an artifact with `_` in its name; write `{}`", name.replace('_', "-")));
    }
    Ok(name)
}
