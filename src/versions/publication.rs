//! Gathers the drafts of one run, and then changes the destination.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::{Mutex, PoisonError};
use std::thread;

use anyhow::{Context, Result, anyhow, bail};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::folders::Folders;
use super::record::{Origin, Record};
use super::refs::{self, Ref};
use super::revision::{Builder, Outcome};
use super::today::Today;
use super::{Draft, Request, STABLE, assemble, top};
use crate::output::{self, Destination, Tally};
use crate::render::Content;
use crate::source::path::{self, shown};
use crate::source::revision::repository_around;
use crate::{STACK_BYTES, interrupt};

/// Remembers the tags that cannot be built, each with a hash of its inputs and the reason.
const SKIPPED_PATH: &str = "_docsbuild/skipped-versions.json";

/// What has become of a tag or a branch.
pub enum Event<'a> {
    UpToDate,
    Built(&'a Draft),
    /// With the reason.
    Skipped(&'a str),
}

pub struct Progress<'a> {
    pub name: &'a str,
    pub origin: Origin,
    pub event: Event<'a>,
    pub done: usize,
    pub total: usize,
}

pub struct Published {
    /// How many versions the destination has now.
    pub versions: usize,
    pub stable: Option<String>,
    pub tally: Tally,
    pub notes: Vec<String>,
}

/// A destination that is locked, and the changes that wait for it.
pub struct Publication<'a> {
    request: &'a Request<'a>,
    destination: &'a Destination,
    folders: Folders<'a>,
    /// This and the next two are keyed by the name of the version.
    versions: BTreeMap<String, Record>,
    drafts: BTreeMap<String, TempDir>,
    /// See [`SKIPPED_PATH`].
    skipped: BTreeMap<String, (u64, String)>,
    /// The published versions that the settings no longer name.
    withdrawn: Vec<String>,
}

impl<'a> Publication<'a> {
    pub fn open(request: &'a Request, destination: &'a Destination) -> Result<Self> {
        let folders = Folders::lock(destination)?;
        let mut versions = BTreeMap::new();
        for entry in fs::read_dir(&destination.folder)? {
            if let Some(record) = Record::read(&entry?.path())? {
                versions.insert(record.name.clone(), record);
            }
        }
        let skipped = fs::read(destination.folder.join(SKIPPED_PATH)).unwrap_or_default();
        let skipped = serde_json::from_slice(&skipped).unwrap_or_default();
        Ok(Self { request, destination, folders, versions, drafts: BTreeMap::new(), skipped, withdrawn: Vec::new() })
    }

    pub fn add(&mut self, draft: Draft) {
        self.drafts.insert(draft.record.name.clone(), draft.folder);
        self.versions.insert(draft.record.name.clone(), draft.record);
    }

    /// Builds the tags and branches of `[versions]` that are not up to date. `tell` is called once for each, and
    /// for a draft returns whether it is fit to be published.
    pub fn add_revisions(&mut self, mut tell: impl FnMut(Progress) -> bool + Send) -> Result<()> {
        let config = self.request.config;
        let repository = repository_around(&config.docs)
            .with_context(|| format!("--versions needs a git repository, and {} is in none", shown(&config.docs)))?;
        let selection = refs::select(repository, config)?;
        let builder = Builder { request: self.request, repository, today: Today::new(config)? };
        // A tag that the clone lacks says nothing about whether it is still wanted.
        for name in selection.unwanted {
            if self.versions.get(&name).is_some_and(|record| record.origin == Origin::Tag)
                && !config.settings.versions.folders.contains(&name)
            {
                self.versions.remove(&name);
                self.withdrawn.push(name);
            }
        }
        let total = selection.wanted.len();
        let mut done = 0;
        let mut tell = |source: &Ref, event: Event| {
            done += 1;
            tell(Progress { name: &source.folder, origin: source.origin, event, done, total })
        };
        let mut outdated = Vec::new();
        for source in &selection.wanted {
            let inputs = builder.inputs(source);
            let published = self.folders.published(&source.folder);
            match (self.versions.get(&source.folder), self.skipped.get(&source.folder)) {
                (Some(record), _) if record.inputs == Some(inputs) && published.is_intact()? => {
                    tell(source, Event::UpToDate);
                }
                (_, Some((known, reason))) if *known == inputs && !published.overwrites_others => {
                    tell(source, Event::Skipped(reason));
                }
                _ => outdated.push(source),
            }
        }
        build_in_parallel(&builder, outdated, |source, outcome| match outcome {
            Outcome::Built(draft) => {
                self.skipped.remove(&source.folder);
                if tell(source, Event::Built(&draft)) {
                    self.add(*draft);
                }
            }
            Outcome::Skipped(reason) => {
                tell(source, Event::Skipped(&reason));
                self.skipped.insert(source.folder.clone(), (builder.inputs(source), reason));
            }
        })
    }

    pub fn finish(mut self) -> Result<Published> {
        let mut notes = self.add_other_tools_folders()?;
        let mut versions: Vec<Record> = std::mem::take(&mut self.versions).into_values().collect();
        if versions.is_empty() {
            bail!("no version could be built; nothing was published");
        }
        versions.sort_by_cached_key(Record::order);
        notes.extend(assemble::prepare(self.request, &mut self.folders, &mut versions, &self.drafts)?);

        let mut files = top::files(self.request, &versions, |name| self.folders.newest(name))?;
        if !self.skipped.is_empty() {
            files.insert(SKIPPED_PATH.to_owned(), serde_json::to_string_pretty(&self.skipped)?);
        }
        notes.extend(self.leave_out_foreign_files(&mut files)?);
        interrupt::check()?;

        // The list of versions is written after the new folders are there and before the withdrawn ones go, so
        // that it never names a missing folder.
        self.folders.put_in_place()?;
        let paths: BTreeSet<String> = files.keys().cloned().collect();
        let at_top = output::sync(self.destination, &paths, |path| Ok(Content::from(files[path].clone())), || None)?;
        let stable = assemble::stable(&versions).map(|stable| stable.name.clone());
        for name in &self.withdrawn {
            self.folders.remove(name)?;
            notes.push(format!("removed {name}, which `[versions]` no longer names"));
        }
        if stable.is_none() && self.folders.published(STABLE).has_output()? {
            self.folders.remove(STABLE)?;
        }
        let mut tally = std::mem::take(&mut self.folders.tally);
        tally.written += at_top.written;
        tally.removed += at_top.removed;
        tally.kept.extend(at_top.kept);
        Ok(Published { versions: versions.len(), stable, tally, notes })
    }

    /// Removes from `files` those that would overwrite someone else's file, or fails if one of them is needed.
    /// Returns notes for the user.
    fn leave_out_foreign_files(&self, files: &mut BTreeMap<String, String>) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        let paths: Vec<String> = files.keys().cloned().collect();
        for path in paths {
            if self.destination.is_free(&path)? {
                continue;
            }
            let file = shown(&self.destination.folder.join(&path));
            if !top::OPTIONAL.contains(&path.as_str()) {
                bail!(
                    "{file} is not as docsbuild wrote it; nothing was changed\nhelp: move it away, or pass --force to overwrite it"
                );
            }
            // That file only has to exist, so anyone's will do.
            if path != ".nojekyll" {
                notes.push(format!("{file} stays, since docsbuild did not write it; --force replaces it"));
            }
            files.remove(&path);
        }
        Ok(notes)
    }

    /// Adds the versions that `versions.folders` names. Returns a note for each that does not exist.
    fn add_other_tools_folders(&mut self) -> Result<Vec<String>> {
        let config = self.request.config;
        let mut notes = Vec::new();
        for name in &config.settings.versions.folders {
            if let Some(fault) = refs::fault_in_folder_name(name) {
                return Err(config.fault(&["versions", "folders", name], &fault, refs::FOLDER_HELP));
            }
            let folder = self.destination.folder.join(name);
            if self.versions.contains_key(name) {
                continue;
            }
            if !folder.is_dir() {
                notes.push(format!("`versions.folders` names {}, which does not exist", shown(&folder)));
                continue;
            }
            let files = WalkDir::new(&folder).sort_by_file_name().into_iter().flatten();
            let other_pages =
                files.map(|file| path::between(&folder, file.path())).filter(|path| path.ends_with(".html")).collect();
            self.versions.insert(name.clone(), Record { name: name.clone(), other_pages, ..Record::default() });
        }
        Ok(notes)
    }
}

/// Builds as many versions at once as there are threads, and gives each outcome to `take`. After a failure,
/// no further version is started.
fn build_in_parallel(builder: &Builder, waiting: Vec<&Ref>, take: impl FnMut(&Ref, Outcome) + Send) -> Result<()> {
    let count = rayon::current_num_threads().min(waiting.len());
    let waiting = Mutex::new(waiting);
    let take = Mutex::new(take);
    let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).pop();
    let work = || {
        while let Some(source) = next() {
            let built = builder.build(source).with_context(|| format!("cannot build {}", source.folder));
            match interrupt::check().and(built) {
                Ok(outcome) => {
                    let mut take = take.lock().unwrap_or_else(PoisonError::into_inner);
                    take(source, outcome);
                }
                Err(error) => {
                    waiting.lock().unwrap_or_else(PoisonError::into_inner).clear();
                    return Err(error);
                }
            }
        }
        Ok(())
    };
    // The threads of rayon's pool would start on further versions while they wait, and so hold them all in memory.
    thread::scope(|scope| {
        let mut workers = Vec::new();
        for _ in 0..count {
            workers.push(thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?);
        }
        for worker in workers {
            worker.join().map_err(|_| anyhow!("this is a fault in docsbuild; please report it"))??;
        }
        Ok(())
    })
}
