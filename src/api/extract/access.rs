//! How one of Breathe's directives gets at the Doxygen project that it names.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use crate::api::Api;

/// The project that a directive asks for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Request {
    /// By its `project` option; without one, the default project.
    Project(Option<String>),
    /// The same for an `autodoxygen…` directive, which prefers the project's `sources`.
    Sources(Option<String>),
    /// By its `path` option: a folder of XML.
    Path(String),
}

/// What a directive is told about the project that it asks for.
#[derive(Clone, PartialEq)]
pub enum Answer {
    Ready(ApiProject),
    /// Doxygen has not run yet, or has failed, which a finding says already.
    Pending,
    /// There is no such project, or nothing to run Doxygen on.
    Unavailable {
        message: String,
        help: String,
    },
}

#[derive(Clone)]
pub struct ApiProject {
    /// Empty for a default project that has no name.
    pub name: String,
    pub api: Arc<Api>,
    /// The folder of the project's reference pages, if the site has them.
    pub folder: Option<String>,
}

impl PartialEq for ApiProject {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.api, &other.api) && self.name == other.name && self.folder == other.folder
    }
}

/// A request that is not among them is pending.
pub type Answers = BTreeMap<Request, Answer>;

/// Answers the directives of one page, and records what they asked for.
pub struct ApiAccess<'a> {
    answers: &'a Answers,
    requests: Mutex<BTreeSet<Request>>,
}

impl<'a> ApiAccess<'a> {
    pub fn new(answers: &'a Answers) -> Self {
        Self { answers, requests: Mutex::default() }
    }

    /// `project` and `path` are the directive's options of those names. As in Breathe, `project` wins.
    pub fn project(&self, directive: &str, project: Option<&str>, path: Option<&str>) -> &'a Answer {
        let project = non_empty(project);
        let request = if directive.starts_with("auto") {
            Request::Sources(project)
        } else if project.is_none()
            && let Some(path) = non_empty(path)
        {
            Request::Path(path)
        } else {
            Request::Project(project)
        };
        let answer = self.answers.get(&request).unwrap_or(&Answer::Pending);
        self.requests.lock().unwrap_or_else(PoisonError::into_inner).insert(request);
        answer
    }

    pub fn into_requests(self) -> BTreeSet<Request> {
        self.requests.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

fn non_empty(option: Option<&str>) -> Option<String> {
    let value = option?.trim();
    if value.is_empty() { None } else { Some(value.to_owned()) }
}
