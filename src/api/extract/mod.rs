//! Gets Doxygen's XML for each of the docs' Doxygen projects.
//!
//! A directive asks its page's [`ApiAccess`] for a project. [`Projects`] turns that [`Request`] into a
//! [`Job`], the job runs Doxygen, and the page is then read again with the [`Answer`].

mod access;
mod doxyfile;
mod inputs;
mod isolated;
mod job;
mod messages;
mod projects;
mod run;
mod sanitize;
mod search;
mod settings;
mod template;

pub use access::{Answer, Answers, ApiAccess, ApiProject, Request};
pub use isolated::IsolatedRuns;
pub use job::Job;
pub use projects::{Projects, Resolution};
pub use run::{Extraction, HOW_TO_INSTALL, find_doxygen};
pub use search::find_doxyfiles;
