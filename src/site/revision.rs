//! The revision that a site shows. Git can take a tenth of a second to name it, so it is asked at most once.

use std::sync::{Arc, OnceLock};
use std::{env, thread};

use crate::config::Config;
use crate::source::revision::describe;

#[derive(Clone, Default)]
pub struct Revision(Arc<OnceLock<Option<String>>>);

impl Revision {
    /// Runs git, unless the environment or the settings give the answer.
    pub fn get(&self, config: &Config) -> Option<&str> {
        self.0.get_or_init(|| find(config)).as_deref()
    }

    /// Lets git work while the caller does something else.
    pub fn start_finding(&self, config: Arc<Config>) {
        let revision = self.clone();
        thread::spawn(move || {
            revision.get(&config);
        });
    }
}

/// An empty revision in the environment or the settings means that the site shows none.
fn find(config: &Config) -> Option<String> {
    let given = env::var("DOCSBUILD_REVISION").ok().or_else(|| config.settings.revision.clone());
    let revision = given.or_else(|| describe(&config.project_root))?;
    if revision.is_empty() { None } else { Some(revision) }
}
