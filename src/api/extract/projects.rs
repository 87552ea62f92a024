//! The Doxygen projects that the settings describe or imply, and which of them a directive means.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use super::job::JobMaker;
use super::search::{find_doxyfiles, find_doxyfiles_above};
use super::{Job, Request};
use crate::config::{ApiProjectSettings, Config};
use crate::diagnostic::{Diagnostic, human, nearest};
use crate::source::{Files, Source, Span, path};
use crate::steps::FileSet;

#[derive(Default)]
pub struct Projects {
    /// The one that `[api]` describes; else one for each Doxyfile in the usual places, the likeliest first.
    unnamed: Vec<Arc<Job>>,
    named: BTreeMap<String, NamedProject>,
    /// What each `path` option has led to so far.
    by_path: Mutex<BTreeMap<String, Option<Arc<Job>>>>,
    step_outputs: FileSet,
}

struct NamedProject {
    job: Option<Arc<Job>>,
    sources: Option<Arc<Job>>,
}

pub enum Resolution {
    Found { name: String, job: Arc<Job> },
    Failed { message: String, help: String },
}

impl Projects {
    /// `listed` are the files of the docs folder.
    pub fn new<'a>(
        config: &Config,
        files: &Files,
        step_outputs: &FileSet,
        listed: impl Iterator<Item = &'a Path>,
    ) -> Result<Self> {
        let api = &config.settings.api;
        let mut projects = Self { step_outputs: step_outputs.clone(), ..Self::default() };
        let maker = JobMaker { config, files, settings: &api.own_project(), key: "", project: None };
        if let Some(job) = explicit_job(maker, config.span_of(&["api"]))? {
            projects.unnamed.push(job);
        } else {
            for (index, source) in find_doxyfiles(config, files, listed).iter().enumerate() {
                let key = if index == 0 { String::new() } else { doxyfile_key(source, config) };
                projects.unnamed.push(Arc::new(JobMaker { key: &key, ..maker }.for_doxyfile(source)));
            }
        }
        for (name, settings) in &api.projects {
            let project = projects.named_project(name, settings, config, files)?;
            projects.named.insert(name.clone(), project);
        }
        Ok(projects)
    }

    pub fn jobs(&self) -> impl Iterator<Item = &Arc<Job>> {
        self.unnamed.iter().chain(self.named.keys().filter_map(|name| self.job_of(name)))
    }

    pub fn unnamed_jobs(&self) -> &[Arc<Job>] {
        &self.unnamed
    }

    pub fn job_of(&self, name: &str) -> Option<&Arc<Job>> {
        let project = self.named.get(name)?;
        project.job.as_ref().or(project.sources.as_ref())
    }

    /// `listed` are the jobs whose reference pages the docs refer to.
    pub fn resolve(&self, request: &Request, listed: &[Arc<Job>], config: &Config) -> Resolution {
        let (given, prefers_sources) = match request {
            Request::Project(name) => (name.as_deref(), false),
            Request::Sources(name) => (name.as_deref(), true),
            Request::Path(folder) => return self.resolve_path(folder, config),
        };
        let name = given.or(self.default_name(config)).unwrap_or_default();
        let project = self.named.get(name);
        let knows_all_names = !self.named.is_empty() && !config.has_unknown_api_projects;
        if project.is_none() && knows_all_names && given.is_some() && given != self.default_name(config) {
            let help = match nearest(name, self.named.keys().map(String::as_str)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("the projects are `{}`", Vec::from_iter(self.named.keys().cloned()).join("`, `")),
            };
            return Resolution::Failed { message: format!("no Doxygen project is named `{name}`"), help };
        }
        let job = match project {
            Some(NamedProject { sources: Some(job), .. }) if prefers_sources => Some(job),
            _ => self.job_of(name).or_else(|| self.likeliest(name, listed, config)),
        };
        match job {
            Some(job) => Resolution::Found { name: name.to_owned(), job: job.clone() },
            None if project.is_some() => Resolution::Failed {
                message: format!("found neither a Doxyfile nor XML for the Doxygen project `{name}`"),
                help: format!("set `doxyfile` or `input` under `[api.projects.{name}]` in docsbuild.toml"),
            },
            None if !self.named.is_empty() && name.is_empty() => Resolution::Failed {
                message: "this directive names no Doxygen project, and none is the default".to_owned(),
                help: "add the option `project`, or set `default-project` under `[api]` in docsbuild.toml".to_owned(),
            },
            None => Resolution::Failed {
                message: "this directive needs Doxygen's output, and no Doxyfile was found".to_owned(),
                help: "name the headers as `input`, or the Doxyfile as `doxyfile`, under `[api]` in docsbuild.toml"
                    .to_owned(),
            },
        }
    }

    fn resolve_path(&self, folder: &str, config: &Config) -> Resolution {
        let mut by_path = self.by_path.lock().unwrap_or_else(PoisonError::into_inner);
        let job = by_path.entry(folder.to_owned()).or_insert_with(|| {
            let (files, settings) = (config.files(), config.settings.api.with_shared_settings(&Default::default()));
            let xml = path::normalize(&config.docs.join(folder));
            let span = Source::new(xml.join("index.xml"), "").first_line();
            self.job_for_xml(
                &xml,
                JobMaker { config, files: &files, settings: &settings, key: "", project: None },
                span,
            )
        });
        match job {
            Some(job) => {
                Resolution::Found { name: self.default_name(config).unwrap_or_default().to_owned(), job: job.clone() }
            }
            // Where there is only one project, the option cannot mean another.
            None if self.unnamed.len() <= 1 && self.named.len() <= 1 && self.jobs().next().is_some() => {
                self.resolve(&Request::Project(None), &[], config)
            }
            None => Resolution::Failed {
                message: format!("`{folder}` holds no XML of Doxygen's, and no Doxyfile writes any there"),
                help: "correct `path`, which starts from the docs folder, or name a `project` instead".to_owned(),
            },
        }
    }

    fn default_name<'a>(&self, config: &'a Config) -> Option<&'a str> {
        let api = &config.settings.api;
        if api.default_project.is_some() {
            return api.default_project.as_deref();
        }
        let (name, only) = api.projects.first_key_value()?;
        let is_beside_own = api.own_project().is_explicit() && (only.is_explicit() || only.folder.is_some());
        if api.projects.len() == 1 && !is_beside_own { Some(name) } else { None }
    }

    /// For a name whose XML folder is computed, or is one that only the project's build system knows.
    fn likeliest(&self, name: &str, listed: &[Arc<Job>], config: &Config) -> Option<&Arc<Job>> {
        let is_taken = |job: &Arc<Job>| self.named.values().flat_map(|it| &it.job).any(|it| Arc::ptr_eq(it, job));
        let called_so = self.unnamed.iter().find(|job| !name.is_empty() && job.is_called(name, &config.docs));
        let is_listed = |job: &Arc<Job>| listed.iter().any(|it| Arc::ptr_eq(it, job));
        let untaken = self.unnamed.iter().filter(|job| !is_taken(job)).min_by_key(|job| !is_listed(job));
        // A declared project is not the one that another declared project is.
        let any = if self.named.contains_key(name) { None } else { self.unnamed.first() };
        called_so.or(untaken).or(any)
    }

    fn named_project(
        &self,
        name: &str,
        own: &ApiProjectSettings,
        config: &Config,
        files: &Files,
    ) -> Result<NamedProject> {
        let api = &config.settings.api;
        let span = config.span_of(&["api", "projects", name]);
        let key = format!("project-{name}");
        let maker =
            JobMaker { config, files, settings: &api.with_shared_settings(own), key: &key, project: Some(name) };
        let job = if own.is_explicit() {
            explicit_job(maker, span.clone())?
        } else if api.own_project().is_explicit() && self.default_name(config) == Some(name) {
            // docsbuild.toml wins over conf.py.
            self.unnamed.first().cloned()
        } else if let Some(xml) = &own.xml {
            self.job_for_xml(&path::normalize(&config.docs.join(xml)), maker, span.clone())
        } else {
            None
        };
        let key = format!("sources-{name}");
        let sources = if own.sources.is_empty() {
            None
        } else {
            Some(Arc::new(JobMaker { key: &key, ..maker }.for_sources(span)))
        };
        Ok(NamedProject { job, sources })
    }

    /// Runs the Doxyfile that writes to `xml`, so that the reference is never stale; else reads what is there.
    fn job_for_xml(&self, xml: &Path, maker: JobMaker, span: Span) -> Option<Arc<Job>> {
        let JobMaker { config, files, .. } = maker;
        let usual =
            self.jobs().filter(|job| job.would_write(xml)).filter_map(|job| files.read(&job.span.source.path).ok());
        for source in usual.chain(find_doxyfiles_above(xml, config, files)) {
            let key = if maker.key.is_empty() { doxyfile_key(&source, config) } else { maker.key.to_owned() };
            let job = JobMaker { key: &key, ..maker }.for_doxyfile(&source);
            if job.would_write(xml) {
                return Some(self.jobs().find(|known| known.is_like(&job)).cloned().unwrap_or_else(|| Arc::new(job)));
            }
        }
        let index = xml.join("index.xml");
        if files.find(&index).is_ok() || self.step_outputs.contains(&index) {
            return Some(Arc::new(Job::for_xml(xml, span)));
        }
        None
    }
}

/// The job of a project whose settings have `doxyfile` or `input`.
fn explicit_job(maker: JobMaker, span: Span) -> Result<Option<Arc<Job>>> {
    let JobMaker { config, files, settings, .. } = maker;
    let job = match &settings.doxyfile {
        Some(name) => {
            let source = files.read(&config.docs.join(name)).map_err(|fault| {
                let finding = Diagnostic::for_fault(fault, name, maker.span_of("doxyfile", name));
                human::fatal(&finding.span, &finding.message, &finding.help)
            })?;
            maker.for_doxyfile(&source)
        }
        None if settings.input.is_empty() => return Ok(None),
        None => maker.for_input(span),
    };
    Ok(Some(Arc::new(job)))
}

fn doxyfile_key(source: &Source, config: &Config) -> String {
    format!("file-{}", path::between(&config.docs, &source.path))
}
