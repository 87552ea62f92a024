//! Builds a tag or a branch, from a temporary copy of its files.

use std::fs;
use std::path::{Path, PathBuf};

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

pub struct Builder<'a> {
    pub request: &'a Request<'a>,
    pub repository: &'a Path,
    pub today: Today,
}

impl Builder<'_> {
    pub fn inputs(&self, source: &Ref) -> u64 {
        let Request { config, overrides, variant, skips_api, .. } = self.request;
        let (settings, docs) = (&config.settings.versions, self.docs_in_repository());
        let own_settings =
            git(self.repository, &["cat-file", "-t", &format!("{}:./{docs}/{SETTINGS_FILE}", source.commit)]);
        let lent = if own_settings.is_none() { self.today.lent_settings(false) } else { String::new() };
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
        let lacking = export(self.repository, &source.commit, &root)?;
        // It marks the project's root.
        fs::create_dir(root.join(".git"))?;
        let (mut pipeline, site) = match self.read(source, &root)? {
            Ok(read) => read,
            Err(reason) => return Ok(Outcome::Skipped(in_repository(&reason, &root))),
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
        // Such a failure may well be the machine's.
        if draft.findings.iter().any(|finding| finding.code == Code::StepFailed) {
            draft.record.inputs = None;
        }
        // Most submodules have nothing to do with the docs.
        if draft
            .findings
            .iter()
            .any(|it| matches!(it.code, Code::MissingFile | Code::MissingPage | Code::BrokenLink | Code::Doxygen))
        {
            notes.extend(lacking.iter().map(|name| format!("the clone lacks its commit of the submodule {name}")));
        }
        notes.extend(draft.notes.iter().map(|note| in_repository(note, &root)));
        draft.notes = notes;
        self.move_to_repository(&mut draft.findings, &root);
        Ok(Outcome::Built(Box::new(draft)))
    }

    /// The inner error says why the revision has no docs that can be built.
    fn read(&self, source: &Ref, root: &Path) -> Result<Result<(Pipeline, Site), String>> {
        let mut reason = None;
        for docs in self.possible_docs(root) {
            let file = docs.join(SETTINGS_FILE);
            let has_conf = docs.join("conf.py").exists() || docs.with_file_name("conf.py").exists();
            let may_borrow = file.symlink_metadata().is_err();
            // Today's settings may name files that the revision lacks.
            let attempts = if may_borrow {
                vec![Some(self.today.lent_settings(has_conf)), Some(String::new())]
            } else {
                vec![None]
            };
            for lent in attempts {
                if let Some(text) = lent {
                    fs::write(&file, text)?;
                }
                match self.read_folder(source, &docs, root)? {
                    Ok(Some(read)) => return Ok(Ok(read)),
                    Ok(None) => {}
                    Err(error) => reason = Some(format!("{error:#}")),
                }
            }
            if reason.is_some() {
                break;
            }
        }
        Ok(Err(reason.unwrap_or_else(|| "it has no docs".to_owned())))
    }

    /// Where they are today, and where they may have been before.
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

    /// The inner error is a fault of the revision's. `None` if `docs` has no root page.
    fn read_folder(&self, source: &Ref, docs: &Path, root: &Path) -> Result<Result<Option<(Pipeline, Site)>>> {
        let request = self.request;
        let mut overrides = Overrides { assignments: request.overrides.assignments.clone(), ..Overrides::default() };
        let own = match Config::load(docs, &overrides) {
            Ok(own) if own.has_root_page() => own,
            Ok(_) => return Ok(Ok(None)),
            Err(error) => return Ok(Err(error)),
        };
        self.today.copy_files(docs, root)?;
        let mut html = self.today.html_over(&own.settings.html);
        html.base_url = request.url_of(&source.folder);
        overrides.html = Some(html);
        overrides.assignments.extend(self.assignments(source, &own));

        let mut pipeline = Pipeline::new(docs.to_owned(), overrides);
        pipeline.allow_programs(symbols::silently, request.skips_api);
        if !request.config.settings.versions.run_steps {
            pipeline.skip_steps();
        }
        pipeline.select(request.variant, Format::Html);
        match pipeline.update(&Changes::default()) {
            Ok(site) => Ok(Ok(Some((pipeline, site)))),
            Err(_) if pipeline.needs_doxygen() && !request.skips_api && find_doxygen().is_none() => {
                bail!("its API reference needs Doxygen, which was not found\nhelp: install it, or pass --no-api")
            }
            Err(error) => Ok(Err(error)),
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

    /// So that they name the project's files, and not their copies.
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
    message.replace(&format!("{}/", path::shown(root)), "").replace(&format!("{}/", root.display()), "")
}
