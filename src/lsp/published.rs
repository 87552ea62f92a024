//! What the editor has been told about a project, so that it is told only what changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lsp_server::Notification;
use serde_json::{Value, json};

use super::protocol::{ERROR, diagnostic, uri_of};
use crate::diagnostic::Diagnostic;

/// Sends a notification to the editor.
pub type Notify<'a> = &'a dyn Fn(Notification);

#[derive(Default)]
pub struct Published {
    by_file: BTreeMap<PathBuf, Vec<Value>>,
    /// The error without a place that was shown last, while the project still has it.
    error: Option<String>,
}

impl Published {
    /// Makes `findings` all that the editor shows.
    pub fn replace_all(&mut self, findings: &[Diagnostic], notify: Notify) {
        let mut by_file: BTreeMap<PathBuf, Vec<Value>> = BTreeMap::new();
        for finding in findings {
            by_file.entry(finding.span.source.path.clone()).or_default().push(diagnostic(finding));
        }
        for (file, findings) in &by_file {
            if self.by_file.get(file) != Some(findings) {
                notify(notification(file, findings));
            }
        }
        for cured in self.by_file.keys().filter(|file| !by_file.contains_key(*file)) {
            notify(notification(cured, &[]));
        }
        self.by_file = by_file;
    }

    /// Makes those of `findings` that are in `file` all that the editor shows there, if any of them is new.
    pub fn replace_if_any_is_new(&mut self, file: &Path, findings: &[Diagnostic], notify: Notify) {
        let in_file = findings.iter().filter(|finding| finding.span.source.path == file);
        let now: Vec<Value> = in_file.map(diagnostic).collect();
        let before = self.by_file.get(file).map(Vec::as_slice).unwrap_or_default();
        if now.iter().any(|finding| !before.contains(finding)) {
            notify(notification(file, &now));
            self.by_file.insert(file.to_owned(), now);
        }
    }

    /// The same error is shown once, and not again at every keystroke.
    pub fn show_error(&mut self, error: &anyhow::Error, notify: Notify) {
        let message = format!("docsbuild: {error:#}");
        if self.error.as_ref() != Some(&message) {
            notify(Notification::new("window/showMessage".into(), json!({"type": ERROR, "message": message})));
            self.error = Some(message);
        }
    }

    pub fn forget_error(&mut self) {
        self.error = None;
    }
}

fn notification(file: &Path, findings: &[Value]) -> Notification {
    let parameters = json!({"uri": uri_of(file), "diagnostics": findings});
    Notification::new("textDocument/publishDiagnostics".into(), parameters)
}
