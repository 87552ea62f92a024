//! In which version each symbol appeared, changed or was deprecated.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::html;
use super::symbols::{Entry, Symbols, overload};
use crate::api::PublicSymbol;
use crate::api_changes::{self, Change};

/// The labels of the versions in which something happened to a symbol.
#[derive(Clone, Default, PartialEq)]
struct Milestones {
    added: Option<String>,
    /// The label, and the name that the symbol had before.
    renamed: Option<(String, String)>,
    /// Only the latest change counts.
    changed: Option<String>,
    deprecated: Option<String>,
}

/// By the key of a name, and then by what tells its overloads apart.
type MilestonesByName = FxHashMap<String, BTreeMap<String, Milestones>>;

/// The past of the symbols of one version.
pub struct History {
    label: String,
    symbols: Vec<PublicSymbol>,
    milestones: MilestonesByName,
}

/// What is added to the pages of a version.
#[derive(Default)]
pub struct Remarks {
    /// By the path of a page, the anchor of an entry and the text for it.
    pub of_symbols: BTreeMap<String, Vec<(String, String)>>,
    /// The content of the page of API changes, as HTML.
    pub changes: String,
}

impl History {
    /// `earlier` is the history of the release before, if its headers were read.
    pub fn next(earlier: Option<&Self>, label: &str, stored: &Symbols) -> (Self, Remarks) {
        let symbols = stored.public();
        let changes = match earlier {
            Some(earlier) => api_changes::between(&earlier.symbols, &symbols),
            None => Vec::new(),
        };
        let milestones = milestones_after(earlier, &symbols, &changes, label);
        let changes = html::changes(&changes, earlier.map(|earlier| &*earlier.label), label, stored);
        let history = Self { label: label.to_owned(), symbols, milestones };
        let mut remarks = Remarks { changes, ..Remarks::default() };
        for (page, entries) in &stored.entries {
            let remark = |entry: &Entry| Some((entry.anchor.clone(), history.remark(entry)?));
            remarks.of_symbols.insert(page.clone(), entries.iter().filter_map(remark).collect());
        }
        (history, remarks)
    }

    fn milestones_of(&self, symbol: &PublicSymbol) -> Option<&Milestones> {
        of_overload(self.milestones.get(&symbol.name.key())?, &overload_of(symbol))
    }

    /// Leaves out what the author of the entry has stated.
    fn remark(&self, entry: &Entry) -> Option<String> {
        let overloads = entry.names.iter().find_map(|name| self.milestones.get(name))?;
        let milestones = of_overload(overloads, &entry.overload)?;
        let is_stated = |word: &str| entry.stated.iter().any(|stated| stated == word);
        let mut phrases = Vec::new();
        if !is_stated("added") {
            if let Some(version) = &milestones.added {
                phrases.push(format!("Added in {version}"));
            }
            if let Some((version, old_name)) = &milestones.renamed {
                phrases.push(format!("Renamed from {old_name} in {version}"));
            }
        }
        if !is_stated("changed")
            && let Some(version) = &milestones.changed
        {
            phrases.push(format!("Changed in {version}"));
        }
        if !is_stated("deprecated")
            && let Some(version) = &milestones.deprecated
        {
            phrases.push(format!("Deprecated in {version}"));
        }
        if phrases.is_empty() { None } else { Some(phrases.join(" · ")) }
    }
}

/// The milestones of `symbols`: those that they had in `earlier`, and the `changes` of the version `label`.
fn milestones_after(
    earlier: Option<&History>,
    symbols: &[PublicSymbol],
    changes: &[Change],
    label: &str,
) -> MilestonesByName {
    let inherited =
        |symbol: &PublicSymbol| earlier.and_then(|earlier| earlier.milestones_of(symbol)).cloned().unwrap_or_default();
    let mut milestones = MilestonesByName::default();
    for symbol in symbols {
        milestones.entry(symbol.name.key()).or_default().insert(overload_of(symbol), inherited(symbol));
    }
    for change in changes {
        let (_, Some(after)) = change.before_and_after() else { continue };
        let own = milestones.entry(after.name.key()).or_default().entry(overload_of(after)).or_default();
        let label = label.to_owned();
        match change {
            Change::Added(_) => *own = Milestones { added: Some(label), ..Milestones::default() },
            Change::Renamed { before, .. } => {
                *own = Milestones { renamed: Some((label, before.full_name())), ..Milestones::default() };
            }
            Change::Changed { before, .. } => *own = Milestones { changed: Some(label), ..inherited(before) },
            Change::Deprecated { .. } => own.deprecated = Some(label),
            Change::Removed(_) => {}
        }
    }
    // A symbol that is no longer deprecated is not among the changes.
    for symbol in symbols.iter().filter(|symbol| !symbol.is_deprecated) {
        if let Some(overloads) = milestones.get_mut(&symbol.name.key())
            && let Some(own) = overloads.get_mut(&overload_of(symbol))
        {
            own.deprecated = None;
        }
    }
    milestones
}

fn overload_of(symbol: &PublicSymbol) -> String {
    overload(symbol.declaration.encoding.as_ref())
}

/// An entry that is written by hand may spell its parameters otherwise. That is no matter if all overloads agree.
fn of_overload<'m>(overloads: &'m BTreeMap<String, Milestones>, wanted: &str) -> Option<&'m Milestones> {
    if let Some(exact) = overloads.get(wanted) {
        return Some(exact);
    }
    let first = overloads.values().next()?;
    if overloads.values().all(|other| other == first) { Some(first) } else { None }
}
