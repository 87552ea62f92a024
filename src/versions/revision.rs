//! Builds a tag or a branch, from a temporary copy of its files.

use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::draft::Draft;
use super::record::{Origin, Record, hash};
use super::refs::Ref;
use super::today::Today;
use super::{Request, symbols};
use crate::api::extract::find_doxygen;
use crate::config::{Config, Format, Overrides, SETTINGS_FILE, USUAL_FOLDERS};
use crate::diagnostic::{Code, Diagnostic};
use crate::pipeline::{Changes, Pipeline};
use crate::site::Site;
use crate::source::export::export;
use crate::source::revision::{self, git};
use crate::source::{Source, path};

/// Each names a program for Doxygen to run.
const DOXYGEN_FILTERS: [&str; 4] = ["INPUT_FILTER", "FILTER_PATTERNS", "FILTER_SOURCE_PATTERNS", "FILE_VERSION_FILTER"];

pub enum Outcome {
    Built(Box<Draft>),
    /// With the reason.
    Skipped(String),
}

/// What came of reading the pages of a revision.
enum Reading {
    Done(Box<(Pipeline, Site)>),
    NoRootPage,
    /// The fault is the revision's and not the machine's, so the other versions can still be built.
    Faulty(anyhow::Error),
}

pub struct Builder<'a> {
    pub request: &'a Request<'a>,
    pub repository: &'a Path,
    pub today: Today,
}

impl Builder<'_> {
    /// A hash of all that the version is built from.
    pub fn inputs(&self, source: &Ref) -> u64 {
        let Request { config, overrides, variant, skips_api, .. } = self.request;
        let settings = &config.settings.versions;
        let docs = self.docs_in_repository();
        let own_settings =
            git(self.repository, &["cat-file", "-t", &format!("{}:./{docs}/{SETTINGS_FILE}", source.commit)]);
        // Without a conf.py a revision is lent the most, so that covers both cases.
        let has_conf = false;
        let lent = if own_settings.is_none() { self.today.lent_settings(has_conf) } else { String::new() };
        let options = (&overrides.assignments, variant, skips_api, settings.run_steps, settings.pdf, &settings.headers);
        let for_headers = format!("{:?}", config.settings.api.doxygen);
        hash((&source.name, &source.commit, docs, self.today.hash, lent, options, for_headers))
    }

    fn docs_in_repository(&self) -> String {
        path::between(self.repository, &self.request.config.docs)
    }

    pub fn build(&self, source: &Ref) -> Result<Outcome> {
        let scratch =
            tempfile::Builder::new().prefix("docsbuild-").tempdir().context("cannot make a temporary folder")?;
        // A page may climb out of the repository and back in by its name.
        let root = dunce::canonicalize(scratch.path())?.join(self.repository.file_name().unwrap_or("project".as_ref()));
        let empty_submodules = export(self.repository, &source.commit, &root)?;
        // An empty `.git` marks the project's root.
        fs::create_dir(root.join(".git"))?;
        let (mut pipeline, site) = match self.read(source, &root)? {
            Reading::Done(read) => *read,
            Reading::NoRootPage => return Ok(Outcome::Skipped("it has no docs".to_owned())),
            Reading::Faulty(error) => return Ok(Outcome::Skipped(in_repository(&format!("{error:#}"), &root))),
        };
        let mut notes = Vec::new();
        if !pipeline.steps().is_empty() && !self.request.config.settings.versions.run_steps {
            notes.push("its steps were not run; `run-steps = true` under `[versions]` allows them".to_owned());
        }
        let committed = git(self.repository, &["log", "-1", "--no-show-signature", "--format=%ct", &source.commit]);
        let date = committed.and_then(|seconds| revision::timestamp(&seconds)).unwrap_or_default();
        let record = Record {
            name: source.folder.clone(),
            origin: source.origin,
            inputs: Some(self.inputs(source)),
            ..Record::default()
        };
        let mut draft = Draft::new(self.request, &mut pipeline, site, record, date)?;
        // A step may fail because of this machine, so the next run is to try again.
        if draft.findings.iter().any(|finding| finding.code == Code::StepFailed) {
            draft.record.inputs = None;
        }
        // Most submodules have nothing to do with the docs, so an empty one is named only if something is missing.
        let is_about_missing_file = |finding: &Diagnostic| {
            matches!(finding.code, Code::MissingFile | Code::MissingPage | Code::BrokenLink | Code::Doxygen)
        };
        if draft.findings.iter().any(is_about_missing_file) {
            notes.extend(
                empty_submodules.iter().map(|name| format!("the clone lacks its commit of the submodule {name}")),
            );
        }
        notes.extend(draft.notes.iter().map(|note| in_repository(note, &root)));
        draft.notes = notes;
        self.move_to_repository(&mut draft.findings, &root);
        Ok(Outcome::Built(Box::new(draft)))
    }

    /// Reads the first of the possible docs folders that has a root page.
    fn read(&self, source: &Ref, root: &Path) -> Result<Reading> {
        for docs in self.possible_docs(root) {
            let reading = if docs.join(SETTINGS_FILE).symlink_metadata().is_ok() {
                self.read_folder(source, &docs, root)?
            } else {
                self.read_with_lent_settings(source, &docs, root)?
            };
            if !matches!(reading, Reading::NoRootPage) {
                return Ok(reading);
            }
        }
        Ok(Reading::NoRootPage)
    }

    /// Tries today's settings, and then none, since today's may name files that the revision lacks.
    fn read_with_lent_settings(&self, source: &Ref, docs: &Path, root: &Path) -> Result<Reading> {
        let has_conf = docs.join("conf.py").exists() || docs.with_file_name("conf.py").exists();
        let mut failure = Reading::NoRootPage;
        for settings in [self.today.lent_settings(has_conf), String::new()] {
            fs::write(docs.join(SETTINGS_FILE), settings)?;
            match self.read_folder(source, docs, root)? {
                Reading::Done(read) => return Ok(Reading::Done(read)),
                Reading::NoRootPage => {}
                Reading::Faulty(error) => failure = Reading::Faulty(error),
            }
        }
        Ok(failure)
    }

    /// Where the docs are today, and where they may have been before.
    fn possible_docs(&self, root: &Path) -> Vec<PathBuf> {
        let project = root.join(path::between(self.repository, &self.request.config.project_root));
        let usual = USUAL_FOLDERS.iter().chain(&["doc/source"]).map(|folder| project.join(folder));
        let mut folders = Vec::new();
        for folder in [root.join(self.docs_in_repository())].into_iter().chain(usual) {
            if let Ok(real) = dunce::canonicalize(folder)
                && real.is_dir()
                && real.starts_with(root)
                && !folders.contains(&real)
            {
                folders.push(real);
            }
        }
        folders
    }

    fn read_folder(&self, source: &Ref, docs: &Path, root: &Path) -> Result<Reading> {
        let request = self.request;
        let mut overrides = Overrides { assignments: request.overrides.assignments.clone(), ..Overrides::default() };
        let own = match Config::load(docs, &overrides) {
            Ok(own) if own.has_root_page() => own,
            Ok(_) => return Ok(Reading::NoRootPage),
            Err(error) => return Ok(Reading::Faulty(error)),
        };
        self.today.copy_files(docs, root)?;
        let mut html = self.today.html_over(&own.settings.html);
        html.base_url = request.url_of(&source.folder);
        overrides.html = Some(html);
        overrides.assignments.extend(self.assignments(source, &own));

        let mut pipeline = Pipeline::new(docs.to_owned(), overrides);
        pipeline.allow_programs(symbols::report_nothing, request.skips_api);
        if !request.config.settings.versions.run_steps {
            pipeline.skip_steps();
        }
        pipeline.select(request.variant, Format::Html);
        match pipeline.update(&Changes::default()) {
            Ok(site) => Ok(Reading::Done(Box::new((pipeline, site)))),
            Err(_) if pipeline.needs_doxygen() && !request.skips_api && find_doxygen().is_none() => {
                bail!("its API reference needs Doxygen, which was not found\nhelp: install it, or pass --no-api")
            }
            Err(error) => Ok(Reading::Faulty(error)),
        }
    }

    fn assignments(&self, source: &Ref, own: &Config) -> Vec<String> {
        let text = |key: &str, value: &str| format!("{key}={}", toml::Value::from(value));
        let described = match source.origin {
            Origin::Tag => None,
            _ => git(self.repository, &["describe", "--tags", "--always", &source.commit]),
        };
        let mut assignments =
            vec![text("revision", described.as_ref().unwrap_or(&source.name)), text("branch", &source.name)];
        if own.settings.version.is_none() {
            assignments.push(text("version", &source.folder));
        }
        if !self.request.config.settings.versions.run_steps {
            assignments.extend(DOXYGEN_FILTERS.map(|tag| text(&format!("api.doxygen.{tag}"), "")));
        }
        assignments
    }

    /// Makes the findings name the project's files, and not their temporary copies.
    fn move_to_repository(&self, findings: &mut [Diagnostic], root: &Path) {
        let mut last = Source::new("", "");
        for finding in findings {
            let Ok(inside) = finding.span.source.path.strip_prefix(root) else { continue };
            let file = self.repository.join(inside);
            if last.path != file {
                last = Source::new(file, finding.span.source.text.as_str());
            }
            finding.span.source = last.clone();
            finding.message = in_repository(&finding.message, root);
            finding.help = in_repository(&finding.help, root);
        }
    }
}

/// Makes the paths in a message start from the top of the repository.
fn in_repository(message: &str, root: &Path) -> String {
    let as_shown = format!("{}/", path::shown(root));
    let absolute = format!("{}{MAIN_SEPARATOR}", root.display());
    message.replace(&as_shown, "").replace(&absolute, "")
}
