//! Downloads the inventories of other projects, and the list of those projects, into the cache.

use std::fs;
use std::io::Read;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use ureq::http::StatusCode;
use url::Url;

use super::agents::Agents;
use super::client::{MAX_REDIRECTS, failure_reason, redirect_target};
use super::guard;
use crate::config::Config;
use crate::config::inventories::{MAX_BYTES, Objects, ProjectList, without_password};
use crate::diagnostic::counted;
use crate::source::build_folder;
use crate::source::path::printable;

/// Most of a family's projects are on one host.
const DOWNLOADS_AT_ONCE: usize = 8;

#[derive(Default)]
pub struct Fetched {
    pub count: usize,
    /// Each says what failed and why.
    pub failures: Vec<String>,
}

struct Download {
    /// As in "the inventory of `hip`".
    title: String,
    urls: Vec<String>,
    /// Says what the bytes hold, or why they are refused.
    inspect: fn(&[u8]) -> Result<String, String>,
    /// Whether it is no failure if the server says that there is no such file.
    may_be_absent: bool,
}

/// How a download has ended, with a line for the user.
enum Ending {
    Done(String),
    Failed(String),
}

/// `reason` completes a sentence that starts with the URL.
struct Failure {
    reason: String,
    is_gone: bool,
}

/// `progress` gets a line for each download, as it ends.
pub fn fetch_project_list(config: &Config, progress: impl Fn(&str) + Sync) -> Result<Fetched> {
    let list = &config.settings.project_list;
    let (Some(url), None) = (&list.url, &list.file) else { return Ok(Fetched::default()) };
    let inspect = |bytes: &[u8]| Ok(counted(ProjectList::parse(bytes)?.inventories(None, None).len(), "project"));
    let title = "the list of projects".to_owned();
    fetch(config, &[Download { title, urls: vec![url.clone()], inspect, may_be_absent: false }], progress)
}

pub fn fetch_inventories(config: &Config, progress: impl Fn(&str) + Sync) -> Result<Fetched> {
    let mut downloads = Vec::new();
    for (name, settings) in &config.settings.inventories {
        let title = format!("the inventory of `{name}`");
        let urls = settings.download_urls();
        let inspect = |bytes: &[u8]| Ok(counted(Objects::parse(bytes)?.entries.len(), "name"));
        if !urls.is_empty() {
            downloads.push(Download { title, urls, inspect, may_be_absent: settings.is_from_list });
        }
    }
    fetch(config, &downloads, progress)
}

fn fetch(config: &Config, downloads: &[Download], progress: impl Fn(&str) + Sync) -> Result<Fetched> {
    if downloads.is_empty() {
        return Ok(Fetched::default());
    }
    let agents = Agents::new(&config.settings.external)?;
    let fetch_one = |download: &Download| {
        let ending = download.run(&agents, &config.cached_copy(&download.urls))?;
        if let Ending::Done(line) = &ending {
            progress(&printable(line));
        }
        Ok(ending)
    };
    // These threads only wait, so their number has nothing to do with the cores.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(DOWNLOADS_AT_ONCE.min(downloads.len())).build()?;
    let endings: Vec<Ending> =
        pool.install(|| downloads.par_iter().with_max_len(1).map(fetch_one).collect::<Result<_>>())?;
    let mut fetched = Fetched::default();
    for ending in endings {
        match ending {
            Ending::Done(_) => fetched.count += 1,
            Ending::Failed(line) => fetched.failures.push(printable(&line)),
        }
    }
    Ok(fetched)
}

impl Download {
    /// Saves the first of the URLs that works as `copy`. Returns an error only if that file cannot be written.
    fn run(&self, agents: &Agents, copy: &Path) -> Result<Ending> {
        let mut reasons = Vec::new();
        let mut is_gone = true;
        for url in &self.urls {
            let failure = match get(agents, url) {
                Ok(bytes) => match (self.inspect)(&bytes) {
                    Ok(content) => {
                        build_folder::replace_file(copy, &bytes)?;
                        return Ok(Ending::Done(format!("Fetched {}: {content}", self.title)));
                    }
                    Err(reason) => reason.into(),
                },
                Err(failure) => failure,
            };
            is_gone &= failure.is_gone;
            reasons.push(format!("`{}` {}", without_password(url), failure.reason));
        }
        let reasons = reasons.join(", and ");
        let has_copy = fs::metadata(copy).is_ok_and(|file| file.len() > 0);
        if self.may_be_absent && is_gone && !has_copy {
            // An empty copy records that the project has no inventory.
            build_folder::replace_file(copy, &[])?;
            return Ok(Ending::Done(format!("Went without {}: {reasons}", self.title)));
        }
        let kept = if has_copy { "; the last good copy stays" } else { "" };
        Ok(Ending::Failed(format!("cannot fetch {}: {reasons}{kept}", self.title)))
    }
}

impl From<String> for Failure {
    fn from(reason: String) -> Self {
        Self { reason, is_gone: false }
    }
}

/// Follows redirects itself, so that every step is guarded. Reads at most one byte past the limit.
fn get(agents: &Agents, url: &str) -> Result<Vec<u8>, Failure> {
    let private = || "is on a private or loopback address, which `allow-private` under `[external]` allows".to_owned();
    let mut url = Url::parse(url).map_err(|error| format!("is not a URL: {error}"))?;
    for _ in 0..=MAX_REDIRECTS {
        if !matches!(url.scheme(), "http" | "https") {
            return Err("is no http(s) URL; `file` names a file".to_owned().into());
        }
        let agent = agents.for_url(&url).ok_or_else(private)?;
        let response = match agent.get(url.as_str()).call() {
            Ok(response) => response,
            Err(error) if guard::is_refusal(&error) => return Err(private().into()),
            Err(error) => return Err(failure_reason(&error).into()),
        };
        if let Some(next) = redirect_target(&url, &response) {
            url = next;
            continue;
        }
        let status = response.status();
        if !status.is_success() {
            let is_gone = matches!(status, StatusCode::NOT_FOUND | StatusCode::GONE);
            return Err(Failure { reason: format!("answers {status}"), is_gone });
        }
        let mut bytes = Vec::new();
        let mut body = response.into_body().into_reader().take(MAX_BYTES + 1);
        body.read_to_end(&mut bytes).map_err(|error| format!("broke off: {error}"))?;
        return Ok(bytes);
    }
    Err(format!("redirects more than {MAX_REDIRECTS} times").into())
}
