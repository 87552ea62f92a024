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
        let ((before, after), symbol) = (change.before_and_after(), change.symbol());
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
        text += &format!("{}{heading}\n", if text.is_empty() { "" } else { "\n" });
        for change in changes {
            text += &format!("  {}\n", summary(change, str::to_owned));
            for line in difference(change) {
                text += &format!("    {line}\n");
            }
        }
    }
    text
}

pub fn as_markdown(changes: &[Change]) -> String {
    let mut text = String::new();
    for (heading, changes) in by_heading(changes) {
        text += &format!("{}### {heading}\n\n", if text.is_empty() { "" } else { "\n" });
        for change in changes {
            text += &format!("- {}\n", summary(change, |name| format!("`{}`", name.replace('`', ""))));
            // A declaration is on one line, and after its sign nothing in it can close the fence.
            if let [before, after] = &difference(change)[..] {
                text += &format!("  ```diff\n  {before}\n  {after}\n  ```\n");
            }
        }
    }
    text
}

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

fn difference(change: &Change) -> Vec<String> {
    match change {
        Change::Changed { before, after } if before.declaration.text != after.declaration.text => {
            vec![format!("- {}", before.declaration.text), format!("+ {}", after.declaration.text)]
        }
        _ => Vec::new(),
    }
}
