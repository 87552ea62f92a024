//! One docs folder that the editor has a file of: its site, and the findings that the editor has been told.

use std::collections::BTreeMap;
use std::mem;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use lsp_server::Notification;
use serde_json::{Value, json};

use super::protocol::{range_of, uri_of};
use crate::config::Overrides;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::human::Fatal;
use crate::panics;
use crate::pipeline::{Changes, Pipeline};
use crate::preview::Watcher;
use crate::site::Site;

const ERROR: u8 = 1;
const WARNING: u8 = 2;
/// The file as the editor names it, and as it is named without symlinks.
const MOST_FILES_OF_A_KEYSTROKE: usize = 2;

pub struct Project {
    pub pipeline: Pipeline,
    /// The last that could be made. It stays while the settings are broken.
    pub site: Option<Site>,
    /// `None` if a folder cannot be watched. The editor's own changes are followed all the same.
    watcher: Option<Watcher>,
    /// `None` while the site is up to date.
    changes: Option<Changes>,
    /// By file.
    published: BTreeMap<PathBuf, Vec<Value>>,
    /// The last error without a place that was shown.
    shown_error: String,
}

impl Project {
    pub fn new(docs: PathBuf, overrides: Overrides, runs_doxygen: bool) -> Self {
        let watcher = Watcher::new(&docs, None, false).ok();
        let mut pipeline = Pipeline::new(docs, overrides);
        if runs_doxygen {
            pipeline.allow_isolated_doxygen(|_, _| {});
            if let Some(watcher) = &watcher {
                pipeline.run_programs_in_background(watcher.waker());
            }
        }
        let (published, shown_error) = Default::default();
        Self { pipeline, site: None, watcher, changes: Some(Changes::default()), published, shown_error }
    }

    pub fn note_change(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.changes.get_or_insert_default().extend(paths);
    }

    /// Reads what has changed, and returns what the editor is to be told. New faults in a changed
    /// page go to `tell_at_once` before the rest of the site is checked.
    pub fn update(&mut self, tell_at_once: impl Fn(Notification)) -> Vec<Notification> {
        if let Some(on_disk) = self.watcher.as_mut().and_then(Watcher::waiting_changes) {
            self.note_change(on_disk.paths().map(Into::into));
        }
        let Some(changes) = self.changes.take() else { return Vec::new() };
        let read = panics::catch(|| self.read(&changes, tell_at_once)).unwrap_or_else(|panic| Err(anyhow!("{panic}")));
        let mut by_file: BTreeMap<PathBuf, Vec<Value>> = BTreeMap::new();
        let error = match read {
            Ok(site) => {
                for finding in site.all_findings().iter() {
                    by_file.entry(finding.span.source.path.clone()).or_default().push(diagnostic(finding));
                }
                // Freeing a large site takes long enough to be felt.
                let earlier = self.site.replace(site);
                rayon::spawn(move || drop(earlier));
                self.shown_error.clear();
                return self.publish(by_file);
            }
            Err(error) => error,
        };
        if let Some(watcher) = &mut self.watcher {
            watcher.follow_everything();
        }
        if let Some(Fatal(finding)) = error.downcast_ref() {
            by_file.insert(finding.span.source.path.clone(), vec![diagnostic(finding)]);
            return self.publish(by_file);
        }
        let message = format!("docsbuild: {error:#}");
        let mut notifications = self.publish(by_file);
        if mem::replace(&mut self.shown_error, message.clone()) != message {
            notifications
                .push(Notification::new("window/showMessage".into(), json!({"type": ERROR, "message": message})));
        }
        notifications
    }

    fn read(&mut self, changes: &Changes, tell_at_once: impl Fn(Notification)) -> Result<Site> {
        let site = self.pipeline.update(changes)?;
        if changes.paths().len() <= MOST_FILES_OF_A_KEYSTROKE {
            for file in changes.paths() {
                if let Some(notification) = self.publish_new_faults(&site, file) {
                    tell_at_once(notification);
                }
            }
        }
        site.check();
        if let Some(watcher) = &mut self.watcher
            && watcher.follow(&self.pipeline, &site).is_err()
        {
            self.watcher = None;
        }
        Ok(site)
    }

    /// `None` if `file` is no page, or the editor knows all its faults.
    fn publish_new_faults(&mut self, site: &Site, file: &Path) -> Option<Notification> {
        let page = site.page_ids().find(|page| site[*page].source.path.as_os_str() == file.as_os_str())?;
        if site.is_fragment(page) {
            return None;
        }
        let findings = site.try_on_page("checking", page, || site.findings_within(page))?;
        let now: Vec<Value> =
            findings.iter().filter(|finding| finding.span.source.path == file).map(diagnostic).collect();
        let before = self.published.get(file).map(Vec::as_slice).unwrap_or_default();
        if now.iter().all(|finding| before.contains(finding)) {
            return None;
        }
        let notification = notification(file, &now);
        self.published.insert(file.to_owned(), now);
        Some(notification)
    }

    /// A notification for each file whose findings differ from those last told.
    fn publish(&mut self, now: BTreeMap<PathBuf, Vec<Value>>) -> Vec<Notification> {
        let before = mem::replace(&mut self.published, now);
        let changed = self.published.iter().filter(|(file, findings)| before.get(*file) != Some(findings));
        let cleared = before.keys().filter(|file| !self.published.contains_key(*file));
        changed
            .map(|(file, findings)| notification(file, findings))
            .chain(cleared.map(|file| notification(file, &[])))
            .collect()
    }
}

fn notification(file: &Path, findings: &[Value]) -> Notification {
    let parameters = json!({"uri": uri_of(file), "diagnostics": findings});
    Notification::new("textDocument/publishDiagnostics".into(), parameters)
}

pub fn diagnostic(finding: &Diagnostic) -> Value {
    json!({
        "range": range_of(&finding.span),
        "severity": if finding.is_error() { ERROR } else { WARNING },
        "code": finding.code.name(),
        "source": "docsbuild",
        "message": format!("{}\nhelp: {}", finding.message, finding.help),
    })
}
