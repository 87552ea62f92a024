//! The fixes of findings, as code actions.

use anyhow::Result;
use serde_json::{Value, json};

use super::cursor::Cursor;
use super::draft::Draft;
use super::protocol::{diagnostic, offset_of, text_edit, uri_of};
use crate::diagnostic::Diagnostic;
use crate::edit;

/// For the findings on the lines of `range`.
pub fn within(cursor: &Cursor, range: &Value) -> Result<Value> {
    let Cursor { site, source, .. } = cursor;
    let (first_line, _) = source.line_at(offset_of(source, &range["start"]));
    let (last_line, _) = source.line_at(offset_of(source, &range["end"]));
    let mut actions = Vec::new();
    for finding in site.all_findings().iter().filter(|finding| finding.span.source.path == source.path) {
        // Such a finding is about the whole file, wherever in it the author is.
        if let Some(name) = finding.page_to_list() {
            let mut draft = Draft::of(cursor.project);
            draft.apply(&edit::plan_to_list(site, name))?;
            let is_this_page = site[cursor.page].name == *name;
            let title = if is_this_page { "List this page".to_owned() } else { format!("List `{name}`") };
            actions.push(action(&title, finding, draft.into_workspace_edit()));
        }
        let (last_line_of_finding, _) = source.line_at(finding.span.range.end);
        let is_in_range = finding.span.line() <= last_line && last_line_of_finding >= first_line;
        if is_in_range && let Some((span, replacements)) = finding.replacements() {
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
