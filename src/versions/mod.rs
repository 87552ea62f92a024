//! Publishes many versions of the docs side by side.
//!
//! Each version is rendered by itself into a [`Draft`]. [`Publication::finish`] then adds what depends on the
//! others, and changes the destination only once all of that has succeeded.

mod assemble;
mod draft;
mod folders;
mod history;
mod html;
mod number;
mod record;
mod refs;
mod revision;
mod symbols;
mod today;
mod top;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::{Mutex, PoisonError};
use std::thread;

use anyhow::{Context, Result, anyhow, bail};
pub use draft::Draft;
use folders::Folders;
pub use record::Origin;
use record::Record;
use refs::Ref;
use revision::{Builder, Outcome};
use tempfile::TempDir;
use today::Today;
use walkdir::WalkDir;

use crate::config::{Config, Format, Overrides};
use crate::output::{self, Destination, Tally};
use crate::pipeline::{Changes, Pipeline};
use crate::render::{Content, print};
use crate::source::path::{self, shown};
use crate::source::revision::repository_around;
use crate::steps::Report;
use crate::{STACK_BYTES, interrupt};

/// The folder with a copy of the newest release.
const STABLE: &str = "stable";
/// Remembers the tags that cannot be built, each with a hash of its inputs and the reason.
const SKIPPED_PATH: &str = "_docsbuild/skipped-versions.json";

pub struct Request<'a> {
    /// That of the work tree.
    pub config: &'a Config,
    pub overrides: &'a Overrides,
    pub variant: Option<&'a str>,
    pub skips_api: bool,
}

impl Request<'_> {
    /// With a slash at its end. An empty `folder` stands for the top. `None` without `html.base-url`.
    fn url_of(&self, folder: &str) -> Option<String> {
        let top = self.config.settings.html.base_url.as_ref()?.trim_end_matches('/');
        Some(if folder.is_empty() { format!("{top}/") } else { format!("{top}/{}/", path::to_url(folder)) })
    }

    /// Builds the work tree as the version `name`.
    pub fn draft(&self, name: &str, destination: &Destination, report: Report) -> Result<Draft> {
        if let Some(fault) = refs::fault_in_folder_name(name) {
            bail!("{fault}\nhelp: {}", refs::FOLDER_HELP);
        }
        let mut html = self.config.settings.html.clone();
        html.base_url = self.url_of(name);
        let mut pipeline =
            Pipeline::new(self.config.docs.clone(), Overrides { html: Some(html), ..self.overrides.clone() });
        pipeline.allow_programs(report, self.skips_api);
        pipeline.select(self.variant, Format::Html);
        let site = pipeline.update(&Changes::default())?;
        destination.ensure_apart_from(&site)?;
        let record = Record { name: name.to_owned(), origin: Origin::WorkTree, ..Record::default() };
        let (notes, date): (Vec<String>, _) = (site.notes().cloned().collect(), print::date(&site)?);
        let mut draft = Draft::new(self, &mut pipeline, site, record, date)?;
        draft.notes.extend(notes);
        Ok(draft)
    }
}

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
    /// How many there are now.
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
    /// By their names.
    versions: BTreeMap<String, Record>,
    drafts: BTreeMap<String, TempDir>,
    skipped: BTreeMap<String, (u64, String)>,
    withdrawn: Vec<String>,
}

impl<'a> Publication<'a> {
    pub fn open(request: &'a Request, destination: &'a Destination) -> Result<Self> {
        let folders = Folders::lock(destination)?;
        let mut versions = BTreeMap::new();
        for entry in fs::read_dir(&destination.folder)? {
            versions.extend(Record::read(&entry?.path())?.map(|record| (record.name.clone(), record)));
        }
        let skipped = fs::read(destination.folder.join(SKIPPED_PATH)).unwrap_or_default();
        let skipped = serde_json::from_slice(&skipped).unwrap_or_default();
        Ok(Self { request, destination, folders, versions, drafts: BTreeMap::new(), skipped, withdrawn: Vec::new() })
    }

    pub fn add(&mut self, draft: Draft) {
        self.drafts.insert(draft.record.name.clone(), draft.folder);
        self.versions.insert(draft.record.name.clone(), draft.record);
    }

    /// Builds those of `[versions]` that are not up to date. `tell` says whether a draft is fit to be published.
    pub fn add_revisions(&mut self, mut tell: impl FnMut(Progress) -> bool + Send) -> Result<()> {
        let config = self.request.config;
        let repository = repository_around(&config.docs)
            .with_context(|| format!("--versions needs a git repository, and {} is in none", shown(&config.docs)))?;
        let selection = refs::select(repository, config)?;
        let builder = Builder { request: self.request, repository, today: Today::new(config)? };
        // A tag that the clone lacks says nothing about whether it is still wanted.
        for name in selection.unwanted {
            if self.versions.get(&name).is_some_and(|it| it.origin == Origin::Tag)
                && !config.settings.versions.folders.contains(&name)
            {
                self.versions.remove(&name);
                self.withdrawn.push(name);
            }
        }
        let (mut done, total) = (0, selection.wanted.len());
        let mut tell = |source: &Ref, event: Event| {
            done += 1;
            tell(Progress { name: &source.folder, origin: source.origin, event, done, total })
        };
        let mut outdated = Vec::new();
        for source in &selection.wanted {
            let (inputs, published) = (builder.inputs(source), self.folders.published(&source.folder));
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
        for path in Vec::from_iter(files.keys().cloned()) {
            let file = self.destination.folder.join(&path);
            if self.destination.is_free(&path)? {
                continue;
            } else if !top::OPTIONAL.contains(&&*path) {
                bail!(
                    "{} is not as docsbuild wrote it; nothing was changed\nhelp: move it away, or pass --force to overwrite it",
                    shown(&file)
                );
            } else if path != ".nojekyll" {
                notes.push(format!("{} stays, since docsbuild did not write it; --force replaces it", shown(&file)));
            }
            files.remove(&path);
        }
        interrupt::check()?;

        // The list changes after what it names is there, and before what it no longer names goes.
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

    /// Returns a note for each that is not there.
    fn add_other_tools_folders(&mut self) -> Result<Vec<String>> {
        let (config, mut notes) = (self.request.config, Vec::new());
        for name in &config.settings.versions.folders {
            if let Some(fault) = refs::fault_in_folder_name(name) {
                return Err(config.fault(&["versions", "folders", name], &fault, refs::FOLDER_HELP));
            }
            let folder = self.destination.folder.join(name);
            if self.versions.contains_key(name) {
                continue;
            } else if !folder.is_dir() {
                notes.push(format!("`versions.folders` names {}, which does not exist", shown(&folder)));
                continue;
            }
            let files = WalkDir::new(&folder).sort_by_file_name().into_iter().flatten();
            let other_pages =
                files.map(|file| path::between(&folder, file.path())).filter(|it| it.ends_with(".html")).collect();
            self.versions.insert(name.clone(), Record { name: name.clone(), other_pages, ..Record::default() });
        }
        Ok(notes)
    }
}

/// As many at once as there are threads. The first failure ends it.
fn build_in_parallel(builder: &Builder, waiting: Vec<&Ref>, take: impl FnMut(&Ref, Outcome) + Send) -> Result<()> {
    let count = rayon::current_num_threads().min(waiting.len());
    let shared = Mutex::new((waiting, take));
    let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    let next = || lock().0.pop();
    let work = || {
        while let Some(source) = next() {
            let built = builder.build(source).with_context(|| format!("cannot build {}", source.folder));
            match interrupt::check().and(built) {
                Ok(outcome) => (lock().1)(source, outcome),
                Err(error) => {
                    lock().0.clear();
                    return Err(error);
                }
            }
        }
        Ok(())
    };
    // Not those of the pool, which would start on further versions while they wait, and so hold all in memory.
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        for worker in (0..count).map(spawn).collect::<Result<Vec<_>, _>>()? {
            worker.join().map_err(|_| anyhow!("this is a fault in docsbuild; please report it"))??;
        }
        Ok(())
    })
}
