//! What the server holds, and what it tells each open tab about it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use axum::extract::ws::{Message, WebSocket};
use rustc_hash::FxHashSet;
use serde_json::json;
use tokio::sync::watch;

use super::files;
use crate::diagnostic::{Diagnostic, json};
use crate::render::html::Website;
use crate::site::Site;
use crate::source::PageName;

/// The panel in the page is for reading; the terminal has them all.
const MAX_FINDINGS_SENT: usize = 200;

#[derive(Clone)]
pub struct Latest {
    pub website: Arc<Website>,
    /// Counts the sites shown; a tab fetches its page again when it changes.
    pub revision: u64,
    /// The last revision in which something other than a page changed.
    pub files_revision: u64,
    pub findings: Arc<[Diagnostic]>,
    /// The files whose change led to this site.
    pub saved: Arc<FxHashSet<PathBuf>>,
    /// The new names of pages that were renamed while the server ran, with or without a redirect.
    pub renamed: Arc<BTreeMap<PageName, PageName>>,
    pub error: Option<String>,
}

impl Latest {
    pub fn new(website: Arc<Website>) -> Self {
        let (findings, saved, renamed) = Default::default();
        Self { website, revision: 0, files_revision: 0, findings, saved, renamed, error: None }
    }

    /// [`Self::renamed`] once `new` is the site. A page counts as renamed if it goes as one with its title comes.
    pub fn renamed_in(&self, new: &Site) -> BTreeMap<PageName, PageName> {
        let old = &*self.website.site;
        let mut renamed = BTreeMap::clone(&self.renamed);
        let (gone, come) = (pages_only_in(old, new), pages_only_in(new, old));
        for (title, names) in gone {
            if let ([from], Some([to])) = (&names[..], come.get(title).map(Vec::as_slice)) {
                for earlier in renamed.values_mut().filter(|name| name == from) {
                    *earlier = PageName::clone(to);
                }
                renamed.insert(PageName::clone(from), PageName::clone(to));
            }
        }
        renamed.retain(|from, _| new.page_named(from).is_none());
        renamed
    }

    /// The findings of the page at `url` come first, and then those of the files that were just saved.
    fn status_for(&self, url: &str) -> String {
        let site = &self.website.site;
        let page = files::page_at(site, url);
        let own_file = page.map(|page| &site[page].source.path);
        let is_own = |finding: &Diagnostic| Some(&finding.span.source.path) == own_file;
        let mut ordered: Vec<&Diagnostic> = self.findings.iter().collect();
        ordered.sort_by_cached_key(|finding| (!is_own(finding), !self.saved.contains(&finding.span.source.path)));
        let sent: Vec<Diagnostic> = ordered.into_iter().take(MAX_FINDINGS_SENT).cloned().collect();
        let status = json!({
            "revision": self.revision,
            "files_revision": self.files_revision,
            "findings": json::records(&sent),
            "finding_count": self.findings.len(),
            "page_finding_count": self.findings.iter().filter(|finding| is_own(finding)).count(),
            "error": self.error,
        });
        status.to_string()
    }
}

/// By title.
fn pages_only_in<'s>(site: &'s Site, other: &Site) -> BTreeMap<&'s str, Vec<&'s PageName>> {
    let mut pages: BTreeMap<&str, Vec<&PageName>> = BTreeMap::new();
    for page in site.page_ids().map(|page| &site[page]) {
        if other.page_named(&page.name).is_none() {
            pages.entry(page.title()).or_default().push(&page.name);
        }
    }
    pages
}

/// A WebSocket, since browsers allow only six event streams to a host and people open more tabs.
pub async fn keep_informed(mut socket: WebSocket, mut url: String, mut latest: watch::Receiver<Latest>) {
    loop {
        let now = latest.borrow_and_update().clone();
        let status = now.status_for(&url);
        // An idle tab must not keep an old site in memory.
        drop(now);
        if socket.send(Message::text(status)).await.is_err() {
            return;
        }
        tokio::select! {
            changed = latest.changed() => if changed.is_err() { return },
            message = socket.recv() => match message {
                // A tab speaks only when it has followed its page to a new address.
                Some(Ok(Message::Text(moved_to))) => url = moved_to.to_string(),
                _ => return,
            },
        }
    }
}
