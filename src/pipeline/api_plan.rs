//! Which Doxygen projects the docs use, and where in the site their reference pages go.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::programs::Programs;
use super::project_files::ProjectFiles;
use crate::api::extract::{Answer, Answers, ApiProject, Job, Projects, Request, Resolution};
use crate::api::{Api, Layout};
use crate::config::{Config, Edition};
use crate::diagnostic::{Code, Diagnostic, Help};
use crate::document::{Page, ReferenceKind, is_url, references};
use crate::source::{PageName, Span, path};

const DEFAULT_FOLDER: &str = "api";

#[derive(Default)]
pub struct ApiPlan {
    pub jobs: Vec<PlannedJob>,
    pub findings: Vec<Diagnostic>,
    resolutions: BTreeMap<Request, Resolution>,
}

pub struct PlannedJob {
    pub job: Arc<Job>,
    /// `None` if the docs only embed parts of its output.
    pub layout: Option<Layout>,
}

/// What the plan needs to know of the pages that the project has written itself.
pub struct OwnPages<'a> {
    pub files: &'a ProjectFiles,
    /// The [`linked_paths`] of all pages, and the entries of `_toc.yml`.
    pub linked_paths: Vec<&'a str>,
    /// The Doxygen projects that their directives ask for.
    pub requests: BTreeSet<&'a Request>,
}

/// A folder that a job's pages go into if the docs link there.
struct CandidateFolder<'a> {
    job: &'a Arc<Job>,
    folder: String,
    /// The place in the settings that asks for the pages even if nothing links there.
    required_at: Option<Span>,
}

impl ApiPlan {
    pub fn new(projects: &Projects, pages: &OwnPages, config: &Config, edition: &Edition) -> Self {
        let candidates = candidate_folders(projects, config);
        let mut plan = Self::default();
        plan.add_linked_references(&candidates, pages);
        plan.add_embedded_projects(projects, pages, config);
        plan.add_required_references(&candidates, pages, edition);
        plan
    }

    fn add_linked_references(&mut self, candidates: &[CandidateFolder], pages: &OwnPages) {
        for candidate in candidates {
            let layout = pages.layout(&candidate.folder, candidates);
            if !layout.linked_pages.is_empty() && self.is_free(candidate) {
                self.jobs.push(PlannedJob { job: candidate.job.clone(), layout: Some(layout) });
            }
        }
    }

    fn add_embedded_projects(&mut self, projects: &Projects, pages: &OwnPages, config: &Config) {
        let linked_jobs: Vec<Arc<Job>> = self.jobs.iter().map(|planned| planned.job.clone()).collect();
        for &request in &pages.requests {
            let resolution = projects.resolve(request, &linked_jobs, config);
            if let Resolution::Found { job, .. } = &resolution
                && self.planned(job).is_none()
            {
                self.jobs.push(PlannedJob { job: job.clone(), layout: None });
            }
            self.resolutions.insert(request.clone(), resolution);
        }
    }

    /// Adds the references that the settings ask for, although no page links to them.
    fn add_required_references(&mut self, candidates: &[CandidateFolder], pages: &OwnPages, edition: &Edition) {
        for candidate in candidates {
            let Some(span) = &candidate.required_at else { continue };
            // The project may write the reference's first page itself.
            let has_own_index = pages.has(&format!("{}/index", candidate.folder));
            // A variant may leave out the page that lists the reference, and then wants no reference.
            let is_left_out_by_variant = !has_own_index && edition.variant.is_some();
            if !self.is_free(candidate) || is_left_out_by_variant {
                continue;
            }
            let layout = pages.layout(&candidate.folder, candidates);
            self.jobs.push(PlannedJob { job: candidate.job.clone(), layout: Some(layout) });
            if !has_own_index {
                let message = "the API reference is not listed";
                let index = PageName::new(&format!("{}/index", candidate.folder));
                let help = Help::list_page(index.clone(), format!("add `{index}` to the index, as if it were a page"));
                self.findings.push(Diagnostic::new(Code::UnindexedPage, span.clone(), message, help));
            }
        }
    }

    /// What the directives are to be told, given what Doxygen has produced so far.
    pub fn answers(&self, programs: &Programs) -> Answers {
        let mut answers = Answers::new();
        for (request, resolution) in &self.resolutions {
            let answer = match resolution {
                Resolution::Found { name, job } => match programs.api(job) {
                    Some(api) => Answer::Ready(self.project(name, job, api)),
                    None => Answer::Pending,
                },
                Resolution::Failed { message, help } => {
                    Answer::Unavailable { message: message.clone(), help: help.clone() }
                }
            };
            answers.insert(request.clone(), answer);
        }
        answers
    }

    /// `api` is the output of `job`.
    pub fn project(&self, name: &str, job: &Job, api: &Arc<Api>) -> ApiProject {
        let layout = self.planned(job).and_then(|planned| planned.layout.as_ref());
        ApiProject { name: name.to_owned(), api: api.clone(), folder: layout.map(|layout| layout.folder.clone()) }
    }

    /// The name under which directives know the project; empty if none asks for it by a name.
    pub fn name_of(&self, job: &Job) -> &str {
        for resolution in self.resolutions.values() {
            if let Resolution::Found { name, job: found } = resolution
                && found.is_same_project(job)
            {
                return name;
            }
        }
        ""
    }

    /// The folders that get reference pages.
    pub fn reference_folders(&self) -> impl Iterator<Item = &str> {
        let layouts = self.jobs.iter().filter_map(|planned| planned.layout.as_ref());
        layouts.map(|layout| layout.folder.as_str())
    }

    fn planned(&self, job: &Job) -> Option<&PlannedJob> {
        self.jobs.iter().find(|planned| planned.job.is_same_project(job))
    }

    /// Whether neither the candidate's job nor its folder is in the plan yet.
    fn is_free(&self, candidate: &CandidateFolder) -> bool {
        self.planned(candidate.job).is_none() && self.reference_folders().all(|folder| folder != candidate.folder)
    }
}

/// Of two candidates that share a job or a folder, the earlier wins.
fn candidate_folders<'a>(projects: &'a Projects, config: &Config) -> Vec<CandidateFolder<'a>> {
    let api = &config.settings.api;
    let mut candidates = Vec::new();

    if let Some((first, others)) = projects.unnamed_jobs().split_first() {
        let required_at = Some(config.span_of(&["api"]));
        if let Some(folder) = &api.folder {
            candidates.push(CandidateFolder { job: first, folder: path::join("", folder), required_at });
        } else {
            candidates.extend(CandidateFolder::of_doxygen_html(first));
            if api.own_project().is_explicit() {
                candidates.push(CandidateFolder { job: first, folder: DEFAULT_FOLDER.to_owned(), required_at });
            }
            candidates.extend(others.iter().filter_map(CandidateFolder::of_doxygen_html));
        }
    }

    for (name, settings) in &api.projects {
        let Some(job) = projects.job_of(name) else { continue };
        if let Some(folder) = &settings.folder {
            let required_at = Some(config.span_of(&["api", "projects", name]));
            candidates.push(CandidateFolder { job, folder: path::join("", folder), required_at });
            continue;
        }
        candidates.extend(CandidateFolder::of_doxygen_html(job));
        // A project that only conf.py names gets no default folder: a dead link to `api/NAME` must stay dead.
        if settings.is_explicit() {
            candidates.push(CandidateFolder { job, folder: path::join(DEFAULT_FOLDER, name), required_at: None });
        }
    }
    candidates
}

impl<'a> CandidateFolder<'a> {
    /// The folder in which Doxygen's own HTML would lie, where the links of an existing project lead.
    fn of_doxygen_html(job: &'a Arc<Job>) -> Option<Self> {
        Some(Self { job, folder: job.html_folder.clone()?, required_at: None })
    }
}

impl OwnPages<'_> {
    fn has(&self, name: &str) -> bool {
        self.files.page_named(name).is_some()
    }

    fn layout(&self, folder: &str, candidates: &[CandidateFolder]) -> Layout {
        // Another project's folder may lie inside this one, and the links into it are not for this project.
        let all_folders = candidates.iter().map(|candidate| candidate.folder.as_str());
        let inner_folders: Vec<&str> =
            all_folders.filter(|&other| other != folder && page_in(folder, other).is_some()).collect();

        let mut linked_pages = BTreeSet::new();
        for path in &self.linked_paths {
            let Some(page) = page_in(folder, path) else { continue };
            let is_in_inner_folder = inner_folders.iter().any(|inner| page_in(inner, path).is_some());
            if !self.has(path) && !is_in_inner_folder {
                linked_pages.insert(page.to_owned());
            }
        }
        Layout { folder: folder.to_owned(), linked_pages }
    }
}

/// The page of `folder` that `path` names.
fn page_in<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    match path.strip_prefix(folder)? {
        "" => Some("index"),
        rest => rest.strip_prefix('/'),
    }
}

/// Every path that `page` lists or links to, from the docs folder and without a page's suffix.
pub fn linked_paths(page: &Page, config: &Config) -> Vec<PageName> {
    let mut targets: Vec<&str> = Vec::new();
    for toctree in page.outline.toctrees.iter().chain(&page.document.toctrees_of_other_editions) {
        targets.extend(toctree.entries.iter().map(|entry| &*entry.target));
    }
    for reference in references(&page.document.blocks) {
        let may_name_a_page = matches!(
            reference.kind,
            ReferenceKind::Address | ReferenceKind::Page | ReferenceKind::ListedName | ReferenceKind::Any
        );
        if may_name_a_page {
            targets.push(&reference.name);
        }
    }

    let mut paths = Vec::new();
    for target in targets {
        let file = target.split(['#', '?']).next().unwrap_or_default();
        if !is_url(target) && !file.is_empty() {
            paths.push(config.page_name(&path::join(page.name.folder(), file.trim_end_matches(".html"))));
        }
    }
    paths
}
