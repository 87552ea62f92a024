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
    /// The job that `[api]` describes, or else one for each Doxyfile in the usual places, the likeliest first.
    unnamed: Vec<Arc<Job>>,
    named: BTreeMap<String, NamedProject>,
    /// What each `path` option has led to so far.
    by_path: Mutex<BTreeMap<String, Option<Arc<Job>>>>,
    /// A folder of XML that a step writes counts even before it exists.
    step_outputs: FileSet,
}

struct NamedProject {
    job: Option<Arc<Job>>,
    /// The job for the headers in the project's `sources`.
    sources_job: Option<Arc<Job>>,
}

/// What a directive's [`Request`] leads to.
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
        let maker = JobMaker { config, files, settings: &api.own_project(), cache_name: "", project: None };
        if let Some(job) = explicit_job(maker, config.span_of(&["api"]))? {
            projects.unnamed.push(job);
        } else {
            for (index, source) in find_doxyfiles(config, files, listed).iter().enumerate() {
                let cache_name = if index == 0 { String::new() } else { cache_name_of_doxyfile(source, config) };
                let job = JobMaker { cache_name: &cache_name, ..maker }.for_doxyfile(source);
                projects.unnamed.push(Arc::new(job));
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
        project.job.as_ref().or(project.sources_job.as_ref())
    }

    /// `linked_jobs` are those whose reference pages the docs link to.
    pub fn resolve(&self, request: &Request, linked_jobs: &[Arc<Job>], config: &Config) -> Resolution {
        let given_name = match request {
            Request::Project(name) | Request::Sources(name) => name.as_deref(),
            Request::Path(folder) => return self.resolve_path(folder, config),
        };
        if let Some(name) = given_name
            && self.is_surely_unknown(name, config)
        {
            return self.unknown_name(name);
        }
        let name = given_name.or(default_name(config)).unwrap_or_default();
        let mut job = self.job_of(name);
        if let Request::Sources(_) = request
            && let Some(NamedProject { sources_job: Some(sources_job), .. }) = self.named.get(name)
        {
            job = Some(sources_job);
        }
        match job.or_else(|| self.guess_job(name, linked_jobs, config)) {
            Some(job) => Resolution::Found { name: name.to_owned(), job: job.clone() },
            None => self.no_job_for(name),
        }
    }

    /// Any name may be right if the settings name no project, or if conf.py computes some of the names.
    fn is_surely_unknown(&self, name: &str, config: &Config) -> bool {
        let knows_all_names = !self.named.is_empty() && !config.has_unknown_api_projects;
        knows_all_names && !self.named.contains_key(name) && default_name(config) != Some(name)
    }

    fn unknown_name(&self, name: &str) -> Resolution {
        let known: Vec<&str> = self.named.keys().map(String::as_str).collect();
        let help = match nearest(name, known.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("the projects are `{}`", known.join("`, `")),
        };
        Resolution::Failed { message: format!("no Doxygen project is named `{name}`"), help }
    }

    fn no_job_for(&self, name: &str) -> Resolution {
        if self.named.contains_key(name) {
            Resolution::Failed {
                message: format!("found neither a Doxyfile nor XML for the Doxygen project `{name}`"),
                help: format!("set `doxyfile` or `input` under `[api.projects.{name}]` in docsbuild.toml"),
            }
        } else if name.is_empty() && !self.named.is_empty() {
            Resolution::Failed {
                message: "this directive names no Doxygen project, and none is the default".to_owned(),
                help: "add the option `project`, or set `default-project` under `[api]` in docsbuild.toml".to_owned(),
            }
        } else {
            Resolution::Failed {
                message: "this directive needs Doxygen's output, and no Doxyfile was found".to_owned(),
                help: "name the headers as `input`, or the Doxyfile as `doxyfile`, under `[api]` in docsbuild.toml"
                    .to_owned(),
            }
        }
    }

    fn resolve_path(&self, folder: &str, config: &Config) -> Resolution {
        let mut by_path = self.by_path.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(job) = by_path.entry(folder.to_owned()).or_insert_with(|| self.job_for_path(folder, config)) {
            return Resolution::Found { name: default_name(config).unwrap_or_default().to_owned(), job: job.clone() };
        }
        // Where there is only one project, the option cannot mean another.
        if self.unnamed.len() <= 1 && self.named.len() <= 1 && self.jobs().next().is_some() {
            return self.resolve(&Request::Project(None), &[], config);
        }
        Resolution::Failed {
            message: format!("`{folder}` holds no XML of Doxygen's, and no Doxyfile writes any there"),
            help: "correct `path`, which starts from the docs folder, or name a `project` instead".to_owned(),
        }
    }

    fn job_for_path(&self, folder: &str, config: &Config) -> Option<Arc<Job>> {
        let settings = config.settings.api.with_shared_settings(&ApiProjectSettings::default());
        let maker = JobMaker { config, files: &config.files(), settings: &settings, cache_name: "", project: None };
        let xml_folder = path::normalize(&config.docs.join(folder));
        let span = Source::new(xml_folder.join("index.xml"), "").first_line();
        self.job_for_xml(&xml_folder, maker, span)
    }

    /// Picks a Doxyfile for a project whose XML folder conf.py computes, or only its build system knows.
    fn guess_job(&self, name: &str, linked_jobs: &[Arc<Job>], config: &Config) -> Option<&Arc<Job>> {
        if !name.is_empty()
            && let Some(job) = self.unnamed.iter().find(|job| job.is_called(name, &config.docs))
        {
            return Some(job);
        }
        let free_jobs: Vec<&Arc<Job>> = self.unnamed.iter().filter(|job| !self.belongs_to_named_project(job)).collect();
        let linked_job = free_jobs.iter().find(|job| linked_jobs.iter().any(|linked| Arc::ptr_eq(linked, job)));
        if let Some(job) = linked_job.or(free_jobs.first()) {
            return Some(job);
        }
        // Two projects that the settings name never share a job.
        if self.named.contains_key(name) { None } else { self.unnamed.first() }
    }

    fn belongs_to_named_project(&self, job: &Arc<Job>) -> bool {
        self.named.values().filter_map(|project| project.job.as_ref()).any(|named| Arc::ptr_eq(named, job))
    }

    fn named_project(
        &self,
        name: &str,
        own_settings: &ApiProjectSettings,
        config: &Config,
        files: &Files,
    ) -> Result<NamedProject> {
        let api = &config.settings.api;
        let span = config.span_of(&["api", "projects", name]);
        let settings = api.with_shared_settings(own_settings);
        let cache_name = format!("project-{name}");
        let maker = JobMaker { config, files, settings: &settings, cache_name: &cache_name, project: Some(name) };
        let job = if own_settings.is_explicit() {
            explicit_job(maker, span.clone())?
        } else if api.own_project().is_explicit() && default_name(config) == Some(name) {
            // docsbuild.toml wins over conf.py.
            self.unnamed.first().cloned()
        } else if let Some(xml_folder) = &own_settings.xml {
            self.job_for_xml(&path::normalize(&config.docs.join(xml_folder)), maker, span.clone())
        } else {
            None
        };
        let sources_job = if own_settings.sources.is_empty() {
            None
        } else {
            Some(Arc::new(JobMaker { cache_name: &format!("sources-{name}"), ..maker }.for_sources(span)))
        };
        Ok(NamedProject { job, sources_job })
    }

    /// Prefers to run the Doxyfile that writes to `xml_folder`, so that the reference is never stale.
    /// Without one, the job reads the XML that is there.
    fn job_for_xml(&self, xml_folder: &Path, maker: JobMaker, span: Span) -> Option<Arc<Job>> {
        let JobMaker { config, files, .. } = maker;
        let known_jobs = self.jobs().filter(|job| job.would_write(xml_folder));
        let known_doxyfiles = known_jobs.filter_map(|job| files.read(&job.span.source.path).ok());
        for source in known_doxyfiles.chain(find_doxyfiles_above(xml_folder, config, files)) {
            let cache_name = match maker.cache_name {
                "" => cache_name_of_doxyfile(&source, config),
                name => name.to_owned(),
            };
            let job = JobMaker { cache_name: &cache_name, ..maker }.for_doxyfile(&source);
            if !job.would_write(xml_folder) {
                continue;
            }
            return match self.jobs().find(|known| known.has_same_settings(&job)) {
                Some(known) => Some(known.clone()),
                None => Some(Arc::new(job)),
            };
        }
        let index = xml_folder.join("index.xml");
        if files.find(&index).is_ok() || self.step_outputs.contains(&index) {
            return Some(Arc::new(Job::for_xml(xml_folder, span)));
        }
        None
    }
}

/// The name of the project for directives that name none.
fn default_name(config: &Config) -> Option<&str> {
    let api = &config.settings.api;
    if let Some(name) = &api.default_project {
        return Some(name);
    }
    if api.projects.len() != 1 {
        return None;
    }
    // The only named project is the default, unless `[api]` itself describes another one.
    let (name, settings) = api.projects.first_key_value()?;
    let is_second_project = api.own_project().is_explicit() && (settings.is_explicit() || settings.folder.is_some());
    if is_second_project { None } else { Some(name) }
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

fn cache_name_of_doxyfile(source: &Source, config: &Config) -> String {
    format!("file-{}", path::between(&config.docs, &source.path))
}
