//! Downloads the inventories of other projects, and the list of those projects, into the cache.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;
use ureq::Error;
use ureq::http::StatusCode;
use url::Url;

use super::agents::Agents;
use super::guard;
use crate::config::Config;
use crate::config::inventories::{MAX_BYTES, Objects, ProjectList, without_password};
use crate::diagnostic::counted;
use crate::source::build_folder;
use crate::source::path::{printable, shown};

/// Most of a family's projects are on one host.
const DOWNLOADS_AT_ONCE: usize = 8;
const MAX_REDIRECTS: usize = 30;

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
    may_be_absent: bool,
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
        let (title, urls) = (format!("the inventory of `{name}`"), settings.download_urls());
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
        let outcome = download.run(&agents, &config.cached_copy(&download.urls))?;
        if let Ok(line) = &outcome {
            progress(&printable(line));
        }
        Ok(outcome.err().map(|failure| printable(&failure)))
    };
    // These threads only wait, so their number has nothing to do with the cores.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(DOWNLOADS_AT_ONCE.min(downloads.len())).build()?;
    let outcomes: Vec<Option<String>> =
        pool.install(|| downloads.par_iter().with_max_len(1).map(fetch_one).collect::<Result<_>>())?;
    let failures: Vec<String> = outcomes.into_iter().flatten().collect();
    Ok(Fetched { count: downloads.len() - failures.len(), failures })
}

impl Download {
    /// The inner result is a line for the user either way; the outer one is about the disk.
    fn run(&self, agents: &Agents, copy: &Path) -> Result<Result<String, String>> {
        let mut reasons = Vec::new();
        let mut is_gone = true;
        for url in &self.urls {
            let failure = match get(agents, url) {
                Ok(bytes) => match (self.inspect)(&bytes) {
                    Ok(content) => {
                        return store(copy, &bytes).map(|()| Ok(format!("Fetched {}: {content}", self.title)));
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
            store(copy, &[])?;
            return Ok(Ok(format!("Went without {}: {reasons}", self.title)));
        }
        let kept = if has_copy { "; the last good copy stays" } else { "" };
        Ok(Err(format!("cannot fetch {}: {reasons}{kept}", self.title)))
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
        let response = agents.for_url(&url).ok_or_else(private)?.get(url.as_str()).call();
        let response = response.map_err(|error| match error {
            error if guard::is_refusal(&error) => private(),
            Error::Timeout(_) => "did not answer in time".to_owned(),
            Error::Io(error) => format!("cannot be reached: {error}"),
            error => format!("cannot be reached: {error}"),
        })?;
        let status = response.status();
        let location = response.headers().get("location").and_then(|value| url.join(value.to_str().ok()?).ok());
        match location {
            Some(next) if status.is_redirection() => url = next,
            _ if status.is_success() => {
                let mut bytes = Vec::new();
                let read = response.into_body().into_reader().take(MAX_BYTES + 1).read_to_end(&mut bytes);
                read.map_err(|error| format!("broke off: {error}"))?;
                return Ok(bytes);
            }
            _ => {
                let is_gone = matches!(status, StatusCode::NOT_FOUND | StatusCode::GONE);
                return Err(Failure { reason: format!("answers {status}"), is_gone });
            }
        }
    }
    Err(format!("redirects more than {MAX_REDIRECTS} times").into())
}

/// In one step, so that a build never reads half a copy.
fn store(copy: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        let folder = copy.parent().context("it has no folder")?;
        build_folder::create(folder)?;
        let mut new = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        new.write_all(bytes)?;
        new.persist(copy)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", shown(copy)))
}
