//! Which Doxygen projects the docs use, and where in the site their reference pages go.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::programs::Programs;
use crate::api::Layout;
use crate::api::extract::{Answer, Answers, ApiProject, Job, Projects, Request, Resolution};
use crate::config::{Config, Edition};
use crate::diagnostic::{Code, Diagnostic};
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

/// What the project's own pages say.
pub struct Prose<'a> {
    /// See [`mentions`].
    pub mentions: Vec<&'a str>,
    pub has_page: &'a dyn Fn(&str) -> bool,
    pub requests: BTreeSet<&'a Request>,
}

/// A folder that a job's pages go into if the docs refer to it.
struct Place<'a> {
    job: &'a Arc<Job>,
    folder: String,
    /// Where the settings ask for the pages, whatever the docs refer to.
    demand: Option<Span>,
}

impl ApiPlan {
    pub fn new(projects: &Projects, prose: &Prose, config: &Config, edition: &Edition) -> Self {
        let mut plan = Self::default();
        let places = places(projects, config);
        for place in &places {
            let layout = prose.layout(&place.folder, &places);
            if !layout.named.is_empty() && plan.is_free(place) {
                plan.jobs.push(PlannedJob { job: place.job.clone(), layout: Some(layout) });
            }
        }
        let listed: Vec<Arc<Job>> = plan.jobs.iter().map(|planned| planned.job.clone()).collect();
        for request in &prose.requests {
            let resolution = projects.resolve(request, &listed, config);
            if let Resolution::Found { job, .. } = &resolution
                && plan.planned(job).is_none()
            {
                plan.jobs.push(PlannedJob { job: job.clone(), layout: None });
            }
            plan.resolutions.insert((*request).clone(), resolution);
        }
        for place in &places {
            let Some(span) = &place.demand else { continue };
            // The project may write the reference's first page itself.
            let has_own_index = (prose.has_page)(&format!("{}/index", place.folder));
            // A variant may leave out the page that lists the reference.
            if !plan.is_free(place) || (!has_own_index && edition.variant.is_some()) {
                continue;
            }
            plan.jobs.push(PlannedJob { job: place.job.clone(), layout: Some(prose.layout(&place.folder, &places)) });
            if !has_own_index {
                let help = format!("add `{}/index` to the index, as if it were a page", place.folder);
                plan.findings.push(Diagnostic::new(
                    Code::UnindexedPage,
                    span.clone(),
                    "the API reference is not listed",
                    help,
                ));
            }
        }
        plan
    }

    /// What the directives are to be told, now that `programs` has come as far as it has.
    pub fn answers(&self, programs: &Programs) -> Answers {
        let answer = |resolution: &Resolution| match resolution {
            Resolution::Found { name, job } => {
                let Some(api) = programs.api(job) else { return Answer::Pending };
                let layout = self.planned(job).and_then(|planned| planned.layout.as_ref());
                let folder = layout.map(|layout| layout.folder.clone());
                Answer::Ready(ApiProject { name: name.clone(), api: api.clone(), folder })
            }
            Resolution::Failed { message, help } => {
                Answer::Unavailable { message: message.clone(), help: help.clone() }
            }
        };
        self.resolutions.iter().map(|(request, resolution)| (request.clone(), answer(resolution))).collect()
    }

    /// The name under which directives know the project; empty if none asks for it by a name.
    pub fn name_of(&self, job: &Job) -> &str {
        let name = self.resolutions.values().find_map(|resolution| match resolution {
            Resolution::Found { name, job: found } if found.xml_folder == job.xml_folder => Some(name.as_str()),
            _ => None,
        });
        name.unwrap_or_default()
    }

    fn planned(&self, job: &Job) -> Option<&PlannedJob> {
        self.jobs.iter().find(|planned| planned.job.xml_folder == job.xml_folder)
    }

    /// Whether neither its job nor its folder is in the plan yet.
    fn is_free(&self, place: &Place) -> bool {
        let mut layouts = self.jobs.iter().filter_map(|planned| planned.layout.as_ref());
        self.planned(place.job).is_none() && layouts.all(|layout| layout.folder != place.folder)
    }
}

/// Of two that share a job or a folder, the earlier wins.
fn places<'a>(projects: &'a Projects, config: &Config) -> Vec<Place<'a>> {
    let api = &config.settings.api;
    let mut places = Vec::new();
    let mut add = |job: &'a Arc<Job>, chosen: Option<&str>, default: Option<String>, demand: Option<Span>| {
        if let (None, Some(folder)) = (chosen, &job.html_folder) {
            places.push(Place { job, folder: folder.clone(), demand: None });
        }
        if let Some(folder) = chosen.map(|folder| path::join("", folder)).or(default) {
            places.push(Place { job, folder, demand });
        }
    };
    for (index, job) in projects.unnamed_jobs().iter().enumerate() {
        if index == 0 {
            let default = if api.own_project().is_explicit() { Some(DEFAULT_FOLDER.to_owned()) } else { None };
            add(job, api.folder.as_deref(), default, Some(config.span_of(&["api"])));
        } else if api.folder.is_none() {
            add(job, None, None, None);
        }
    }
    for (name, settings) in &api.projects {
        let Some(job) = projects.job_of(name) else { continue };
        let demand = settings.folder.as_ref().map(|_| config.span_of(&["api", "projects", name]));
        // conf.py's projects get no folder unasked: a dead link to `api/NAME` must stay one.
        let default = if settings.is_explicit() { Some(path::join(DEFAULT_FOLDER, name)) } else { None };
        add(job, settings.folder.as_deref(), default, demand);
    }
    places
}

impl Prose<'_> {
    /// One project's folder may lie inside another's, and then keeps its own pages.
    fn layout(&self, folder: &str, places: &[Place]) -> Layout {
        let inner: Vec<&Place> =
            places.iter().filter(|it| it.folder != folder && page_in(folder, &it.folder).is_some()).collect();
        let mut named = BTreeSet::new();
        for path in &self.mentions {
            let Some(page) = page_in(folder, path) else { continue };
            if !(self.has_page)(path) && inner.iter().all(|place| page_in(&place.folder, path).is_none()) {
                named.insert(page.to_owned());
            }
        }
        Layout { folder: folder.to_owned(), named }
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
pub fn mentions(page: &Page, config: &Config) -> Vec<PageName> {
    let toctrees = page.outline.toctrees.iter().chain(&page.document.toctrees_of_other_editions);
    let entries = toctrees.flat_map(|toctree| &toctree.entries).map(|entry| &entry.target);
    let links = references(&page.document.blocks).into_iter().filter(|reference| {
        matches!(
            reference.kind,
            ReferenceKind::Address | ReferenceKind::Page | ReferenceKind::ListedName | ReferenceKind::Any
        )
    });
    let written = entries.chain(links.map(|reference| &reference.name)).filter(|name| !is_url(name));
    let paths = written.filter_map(|name| name.split(['#', '?']).next()).filter(|name| !name.is_empty());
    paths.map(|name| config.page_name(&path::join(page.name.folder(), name.trim_end_matches(".html")))).collect()
}
