//! The changes of an API, for a terminal, a program, or release notes.

use serde_json::{Value, json};

use super::{Change, outermost};
use crate::api::PublicSymbol;

/// What breaks callers comes first.
const HEADINGS: [(&str, &str); 5] = [
    ("removed", "Removed"),
    ("renamed", "Renamed"),
    ("changed", "Changed"),
    ("deprecated", "Deprecated"),
    ("added", "Added"),
];

pub fn as_json(changes: &[Change]) -> Value {
    let declaration = |symbol: Option<&PublicSymbol>| symbol.map(|symbol| symbol.declaration.text.clone());
    let record = |change: &Change| {
        let (before, after) = change.before_and_after();
        let symbol = change.symbol();
        json!({
            "name": symbol.full_name(),
            "kind": symbol.kind.noun(),
            "change": change.word(),
            "before": declaration(before),
            "after": declaration(after),
        })
    };
    changes.iter().map(record).collect()
}

pub fn as_text(changes: &[Change]) -> String {
    let mut text = String::new();
    for (heading, changes) in by_heading(changes) {
        if !text.is_empty() {
            text.push('\n');
        }
        text += &format!("{heading}\n");
        for change in changes {
            text += &format!("  {}\n", summary(change, str::to_owned));
            if let Some((before, after)) = changed_declaration(change) {
                text += &format!("    - {before}\n    + {after}\n");
            }
        }
    }
    text
}

pub fn as_markdown(changes: &[Change]) -> String {
    let mut text = String::new();
    for (heading, changes) in by_heading(changes) {
        if !text.is_empty() {
            text.push('\n');
        }
        text += &format!("### {heading}\n\n");
        for change in changes {
            text += &format!("- {}\n", summary(change, |name| format!("`{}`", name.replace('`', ""))));
            // A declaration is on one line, and after its sign nothing in it can close the fence.
            if let Some((before, after)) = changed_declaration(change) {
                text += &format!("  ```diff\n  - {before}\n  + {after}\n  ```\n");
            }
        }
    }
    text
}

/// Groups the changes under headings such as "Removed", and leaves out the headings that have none.
pub fn by_heading<'c, 'a>(changes: &'c [Change<'a>]) -> Vec<(&'static str, Vec<&'c Change<'a>>)> {
    let shown = outermost(changes);
    let mut groups = Vec::new();
    for (word, heading) in HEADINGS {
        let group: Vec<&Change> = shown.iter().copied().filter(|change| change.word() == word).collect();
        if !group.is_empty() {
            groups.push((heading, group));
        }
    }
    groups
}

fn summary(change: &Change, as_code: fn(&str) -> String) -> String {
    let symbol = change.symbol();
    let subject = format!("{} {}", symbol.kind.noun(), as_code(&symbol.full_name()));
    match change {
        Change::Renamed { after, .. } => format!("{subject} is now {}", as_code(&after.full_name())),
        _ => subject,
    }
}

/// The declaration before and after. They are the same, and not returned, if only a long value has changed.
fn changed_declaration<'a>(change: &Change<'a>) -> Option<(&'a str, &'a str)> {
    match change {
        Change::Changed { before, after } if before.declaration.text != after.declaration.text => {
            Some((&before.declaration.text, &after.declaration.text))
        }
        _ => None,
    }
}
