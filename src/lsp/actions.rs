//! The cures of findings, as code actions.

use anyhow::Result;
use serde_json::{Value, json};

use super::draft::Draft;
use super::project::diagnostic;
use super::protocol::{Cursor, offset_of, text_edit, uri_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::edit;

/// For the findings on the lines of the range in `parameters`.
pub fn within(cursor: &Cursor, parameters: &Value) -> Result<Value> {
    let (site, source) = (cursor.site, &cursor.source);
    let [first, last] = ["start", "end"].map(|end| source.line_at(offset_of(source, &parameters["range"][end])).0);
    let mut actions = Vec::new();
    for finding in site.all_findings().iter().filter(|finding| finding.span.source.path == source.path) {
        // It is about the whole page, wherever in that the author is.
        if finding.code == Code::UnindexedPage && site[cursor.page].source.path == source.path {
            let mut draft = Draft::of(cursor.project);
            draft.apply(&edit::plan_to_list(site, cursor.page))?;
            actions.push(action("List this page", finding, draft.into_workspace_edit()));
        }
        if finding.span.line() <= last
            && source.line_at(finding.span.range.end).0 >= first
            && let Some((span, replacements)) = finding.locate_fix()
        {
            for text in replacements {
                let edit = json!({"changes": {uri_of(&source.path): [text_edit(&span, text)]}});
                actions.push(action(&format!("Change to `{text}`"), finding, edit));
            }
        }
    }
    Ok(actions.into())
}

fn action(title: &str, finding: &Diagnostic, edit: Value) -> Value {
    json!({"title": title, "kind": "quickfix", "diagnostics": [diagnostic(finding)], "edit": edit})
}
