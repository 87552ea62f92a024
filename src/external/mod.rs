//! Checks the links that leave the site, and fetches inventories. Nothing else in docsbuild uses the network as a client.
//!
//! [`Links`] gathers the URLs of one or more editions, and [`Links::check`] asks for each once.

mod agents;
mod client;
mod fetch;
mod forwarding;
mod guard;
mod proxy;
mod roots;

use std::collections::BTreeMap;

use anyhow::Result;
use client::{Client, Outcome};
pub use fetch::{Fetched, fetch_inventories, fetch_project_list};
use rayon::prelude::*;
use url::Url;

use crate::config::external::ExternalSettings;
use crate::diagnostic::{Code, Diagnostic, counted};
use crate::document::{ReferenceKind, is_url, references};
use crate::site::{LinkTarget, Site};
use crate::source::Span;

const HOSTS_AT_ONCE: usize = 16;

/// Each http(s) URL as written, with the places that have it.
#[derive(Default)]
pub struct Links(BTreeMap<String, Vec<Span>>);

#[derive(Default)]
pub struct Checked {
    pub findings: Vec<Diagnostic>,
    pub notes: Vec<String>,
    /// How many different URLs were not skipped.
    pub asked: usize,
}

impl Links {
    pub fn add(&mut self, site: &Site) {
        for page in site.standalone_pages() {
            for reference in references(&site[page].document.blocks) {
                // A link to a folder, for one, leads to a URL too, but that URL is docsbuild's and not the author's.
                if !is_url(&reference.name) && reference.kind != ReferenceKind::LocalName {
                    continue;
                }
                if let Ok(LinkTarget::Url(url)) = site.resolve(page, reference) {
                    self.insert(&url, &reference.span);
                }
            }
            for entry in site.toctrees(page).iter().flat_map(|resolved| &resolved.toctree.entries) {
                self.insert(&entry.target, &entry.span);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn remove(&mut self, known: &Self) {
        self.0.retain(|url, _| !known.0.contains_key(url));
    }

    fn insert(&mut self, url: &str, span: &Span) {
        let url = if url.starts_with("//") { format!("https:{url}") } else { url.to_owned() };
        let Some((scheme, _)) = url.split_once("://") else { return };
        if scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https") {
            self.0.entry(url).or_default().push(span.clone());
        }
    }

    /// `progress` gets a line for each URL, as its answer comes.
    pub fn check(&self, settings: &ExternalSettings, progress: impl Fn(&str) + Sync) -> Result<Checked> {
        let mut checked = Checked::default();
        let mut by_host: BTreeMap<String, BTreeMap<Url, Vec<&Span>>> = BTreeMap::new();
        for (written, spans) in self.0.iter().filter(|(url, _)| !settings.ignores(url)) {
            match Url::parse(written) {
                Ok(mut url) => {
                    url.set_fragment(None);
                    let host = url.host_str().unwrap_or_default().to_owned();
                    by_host.entry(host).or_default().entry(url).or_default().extend(spans);
                }
                Err(error) => {
                    let outcome = Outcome::Gone(format!("is not a URL: {error}"));
                    checked.findings.extend(spans.iter().filter_map(|span| finding(written, &outcome, span)));
                }
            }
        }
        by_host.retain(|host, _| !guard::is_example(host));

        let client = Client::new(settings)?;
        let ask = |(url, spans)| {
            let outcome = client.check(url);
            progress(&format!("{url} {outcome}"));
            (url, spans, outcome)
        };
        // These threads only wait, so their number has nothing to do with the cores.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(HOSTS_AT_ONCE).build()?;
        let hosts: Vec<_> = by_host.values().collect();
        let outcomes: Vec<(&Url, &Vec<&Span>, Outcome)> =
            pool.install(|| hosts.par_iter().with_max_len(1).flat_map_iter(|urls| urls.iter().map(&ask)).collect());

        let private = outcomes.iter().filter(|(.., outcome)| *outcome == Outcome::Private).count();
        checked.asked = outcomes.len() - private;
        if private > 0 {
            let skipped = counted(private, "URL");
            checked.notes.push(format!(
                "skipped {skipped} on private or loopback addresses; `allow-private` under `[external]` allows them"
            ));
        }
        for (url, spans, outcome) in outcomes {
            checked.findings.extend(spans.iter().filter_map(|span| finding(url.as_str(), &outcome, span)));
        }
        Ok(checked)
    }
}

fn finding(url: &str, outcome: &Outcome, span: &Span) -> Option<Diagnostic> {
    let (code, cure) = match outcome {
        Outcome::Alive | Outcome::Private => return None,
        Outcome::Gone(_) => (Code::DeadLink, "correct or remove the link"),
        Outcome::Unreachable(_) => (Code::UnreachableLink, "try it in a browser"),
    };
    let help = format!("{cure}; if it works, add it to `ignore` under `[external]` in docsbuild.toml");
    Some(Diagnostic::new(code, span.clone(), format!("`{url}` {outcome}"), help))
}
