//! The changes that a command means to make to the sources.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::splice::{self, Splice};
use crate::output::transaction::Transaction;
use crate::source::Source;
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

pub struct NewText {
    pub file: PathBuf,
    /// This is `None` for a new file.
    pub before: Option<Arc<Source>>,
    pub after: String,
}

impl Plan {
    pub(super) fn splice(&mut self, splice: Splice, description: &str) {
        self.lines.push(format!("{}: {description}", splice.span));
        self.splices.push(splice);
    }

    /// Like [`Self::splice`], with a description that quotes the old text and the new.
    pub(super) fn replace(&mut self, splice: Splice) {
        let description = format!("change `{}` to `{}`", splice.span.text(), splice.text);
        self.splice(splice, &description);
    }

    pub(super) fn create(&mut self, file: &Path, text: String, description: &str) {
        self.lines.push(format!("{}: {description}", shown(file)));
        self.created.push((file.to_owned(), text));
    }

    /// The move happens last, so splices name files by their old paths.
    pub(super) fn rename(&mut self, old: &Path, new: &Path) {
        self.lines.push(format!("{}: move to {}", shown(old), shown(new)));
        self.moved = Some((old.to_owned(), new.to_owned()));
    }

    /// What it would make of each file that it changes or creates.
    pub fn new_texts(&self) -> Result<Vec<NewText>> {
        let mut by_file: BTreeMap<&Path, Vec<Splice>> = BTreeMap::new();
        for splice in &self.splices {
            by_file.entry(&splice.span.source.path).or_default().push(splice.clone());
        }
        let mut texts = Vec::new();
        for (file, text) in &self.created {
            texts.push(NewText { file: file.clone(), before: None, after: text.clone() });
        }
        for (file, splices) in by_file {
            let source = &splices[0].span.source;
            let text = String::from_utf8(splice::apply(source.text.as_bytes(), &splices)?)?;
            texts.push(NewText { file: file.to_owned(), before: Some(source.clone()), after: text });
        }
        Ok(texts)
    }

    /// Makes the changes, and takes them back if one fails, if `verify` does, or on Ctrl+C.
    pub(super) fn apply(&self, docs: &Path, verify: impl FnOnce() -> Result<()>) -> Result<()> {
        Transaction::run(docs, |transaction| {
            self.perform_in(transaction)?;
            verify()
        })
    }

    pub(super) fn perform_in(&self, transaction: &mut Transaction) -> Result<()> {
        // Files are changed at their real paths, so that a symlink stays one, and a file with two names is changed once.
        let mut by_file: BTreeMap<PathBuf, Vec<Splice>> = BTreeMap::new();
        for splice in &self.splices {
            let file = &splice.span.source.path;
            let real = dunce::canonicalize(file).with_context(|| format!("cannot change `{}`", shown(file)))?;
            by_file.entry(real).or_default().push(splice.clone());
        }
        for (file, splices) in by_file {
            edit(transaction, &file, &splices).with_context(|| format!("cannot change `{}`", shown(&file)))?;
        }
        for (file, text) in &self.created {
            transaction.create(file, text.as_bytes())?;
        }
        if let Some((old, new)) = &self.moved {
            transaction.rename(old, new);
        }
        transaction.perform()
    }
}

fn edit(transaction: &mut Transaction, file: &Path, splices: &[Splice]) -> Result<()> {
    ensure!(!fs::metadata(file)?.permissions().readonly(), "it is read-only");
    let before = fs::read(file)?;
    transaction.edit(file, &before, &splice::apply(&before, splices)?)
}
