//! Tells each open tab about every new snapshot.
//!
//! It uses a WebSocket, since browsers allow only six event streams to a host, and people open more tabs.

use axum::extract::ws::{Message, WebSocket};
use serde_json::json;
use tokio::sync::watch;

use super::files;
use super::snapshot::Snapshot;
use crate::diagnostic::{Diagnostic, json};

/// The panel in the page shows no more than these. The terminal has them all.
const MAX_FINDINGS_SENT: usize = 200;

/// `url` is the path of the tab's page. Returns when the tab is closed.
pub async fn keep_informed(mut socket: WebSocket, mut url: String, mut latest: watch::Receiver<Snapshot>) {
    loop {
        let snapshot = latest.borrow_and_update().clone();
        let status = status_for_tab(&snapshot, &url);
        // An idle tab must not keep an old site in memory.
        drop(snapshot);
        if socket.send(Message::text(status)).await.is_err() {
            return;
        }
        tokio::select! {
            changed = latest.changed() => if changed.is_err() { return },
            message = socket.recv() => match message {
                // A tab sends a message only when it has followed its page to a new address.
                Some(Ok(Message::Text(new_url))) => url = new_url.to_string(),
                _ => return,
            },
        }
    }
}

/// The findings of the tab's own page come first, and then those of the files that were just saved.
fn status_for_tab(snapshot: &Snapshot, url: &str) -> String {
    let site = &snapshot.website.site;
    let own_file = files::page_at(site, url).map(|page| &site[page].source.path);
    let is_own = |finding: &Diagnostic| Some(&finding.span.source.path) == own_file;
    let is_in_saved_file = |finding: &Diagnostic| snapshot.saved.contains(&finding.span.source.path);
    let mut ordered: Vec<&Diagnostic> = snapshot.findings.iter().collect();
    ordered.sort_by_cached_key(|finding| (!is_own(finding), !is_in_saved_file(finding)));
    let sent: Vec<Diagnostic> = ordered.into_iter().take(MAX_FINDINGS_SENT).cloned().collect();
    let status = json!({
        "revision": snapshot.revision,
        "files_revision": snapshot.files_revision,
        "findings": json::records(&sent),
        "finding_count": snapshot.findings.len(),
        "page_finding_count": snapshot.findings.iter().filter(|finding| is_own(finding)).count(),
        "error": snapshot.error,
    });
    status.to_string()
}
