//! In which version each symbol appeared, changed or was deprecated.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::html;
use super::symbols::{Entry, Symbols, overload};
use crate::api::PublicSymbol;
use crate::api_changes::{self, Change};

/// Each is the label of a version.
#[derive(Clone, Default, PartialEq)]
struct Milestones {
    added: Option<String>,
    /// With the name before.
    renamed: Option<(String, String)>,
    /// The last time.
    changed: Option<String>,
    deprecated: Option<String>,
}

/// Of the symbols of one version.
pub struct History {
    label: String,
    symbols: Vec<PublicSymbol>,
    /// By the key of a name, and then by what tells its overloads apart.
    milestones: FxHashMap<String, BTreeMap<String, Milestones>>,
}

/// What the pages of a version get to say.
#[derive(Default)]
pub struct Remarks {
    /// By the path of a page, each with the anchor of its entry.
    pub of_symbols: BTreeMap<String, Vec<(String, String)>>,
    /// As HTML.
    pub changes: String,
}

impl History {
    /// `earlier` is that of the release before, if its headers were read.
    pub fn next(earlier: Option<&Self>, label: &str, stored: &Symbols) -> (Self, Remarks) {
        let symbols = stored.public();
        let changes = earlier.map(|earlier| api_changes::between(&earlier.symbols, &symbols)).unwrap_or_default();
        let inherited = |symbol: &PublicSymbol| {
            let overloads = earlier.and_then(|earlier| earlier.milestones.get(&symbol.name.key()));
            overloads.and_then(|all| of_overload(all, &overload_of(symbol))).cloned().unwrap_or_default()
        };
        let mut milestones: FxHashMap<String, BTreeMap<String, Milestones>> = FxHashMap::default();
        for symbol in &symbols {
            milestones.entry(symbol.name.key()).or_default().insert(overload_of(symbol), inherited(symbol));
        }
        for change in &changes {
            let (before, Some(after)) = change.before_and_after() else { continue };
            let own = milestones.entry(after.name.key()).or_default().entry(overload_of(after)).or_default();
            let now = Some(label.to_owned());
            match change {
                Change::Added(_) => *own = Milestones { added: now, ..Milestones::default() },
                Change::Renamed { before, .. } => {
                    *own =
                        Milestones { renamed: Some((label.to_owned(), before.full_name())), ..Milestones::default() };
                }
                Change::Changed { .. } => {
                    *own = Milestones { changed: now, ..before.map(inherited).unwrap_or_default() }
                }
                Change::Deprecated { .. } => own.deprecated = now,
                Change::Removed(_) => {}
            }
        }
        // A mark of deprecation that is taken away is no change.
        for symbol in symbols.iter().filter(|symbol| !symbol.is_deprecated) {
            if let Some(own) = milestones.get_mut(&symbol.name.key()).and_then(|all| all.get_mut(&overload_of(symbol)))
            {
                own.deprecated = None;
            }
        }
        let changes = html::changes(&changes, earlier.map(|earlier| &*earlier.label), label, stored);
        let history = Self { label: label.to_owned(), symbols, milestones };
        let mut remarks = Remarks { changes, ..Remarks::default() };
        for (page, entries) in &stored.entries {
            let remark = |entry: &Entry| Some((entry.anchor.clone(), history.remark(entry)?));
            remarks.of_symbols.insert(page.clone(), entries.iter().filter_map(remark).collect());
        }
        (history, remarks)
    }

    fn remark(&self, entry: &Entry) -> Option<String> {
        let overloads = entry.names.iter().find_map(|name| self.milestones.get(name))?;
        let Milestones { added, renamed, changed, deprecated } = of_overload(overloads, &entry.overload)?;
        let phrases = [
            ("added", added.as_ref().map(|version| format!("Added in {version}"))),
            ("added", renamed.as_ref().map(|(version, old)| format!("Renamed from {old} in {version}"))),
            ("changed", changed.as_ref().map(|version| format!("Changed in {version}"))),
            ("deprecated", deprecated.as_ref().map(|version| format!("Deprecated in {version}"))),
        ];
        let unstated = phrases.into_iter().filter(|(word, _)| !entry.stated.iter().any(|stated| stated == word));
        let phrases: Vec<String> = unstated.filter_map(|(_, phrase)| phrase).collect();
        if phrases.is_empty() { None } else { Some(phrases.join(" · ")) }
    }
}

fn overload_of(symbol: &PublicSymbol) -> String {
    overload(symbol.declaration.encoding.as_ref())
}

/// An entry that is written by hand may spell its parameters otherwise. That is no matter if all overloads agree.
fn of_overload<'m>(overloads: &'m BTreeMap<String, Milestones>, wanted: &str) -> Option<&'m Milestones> {
    let first = overloads.values().next()?;
    match overloads.get(wanted) {
        None if overloads.values().all(|other| other == first) => Some(first),
        exact => exact,
    }
}
