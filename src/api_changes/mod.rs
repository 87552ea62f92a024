//! What has changed in a project's headers between two revisions, and what in the docs that makes wrong.

mod coverage;
mod essence;
mod pairing;
mod print;
mod renames;
mod stale;

pub use coverage::{Coverage, undocumented};
use essence::essence;
use pairing::Unpaired;
pub use print::{as_json, as_markdown, as_text, by_heading};
use rustc_hash::FxHashSet;
pub use stale::{StaleMention, stale_mentions};

use crate::api::PublicSymbol;

pub enum Change<'a> {
    Added(&'a PublicSymbol),
    Removed(&'a PublicSymbol),
    Renamed { before: &'a PublicSymbol, after: &'a PublicSymbol },
    Changed { before: &'a PublicSymbol, after: &'a PublicSymbol },
    Deprecated { before: &'a PublicSymbol, after: &'a PublicSymbol },
}

impl<'a> Change<'a> {
    /// What the change is called in JSON.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Added(_) => "added",
            Self::Removed(_) => "removed",
            Self::Renamed { .. } => "renamed",
            Self::Changed { .. } => "changed",
            Self::Deprecated { .. } => "deprecated",
        }
    }

    pub fn before_and_after(&self) -> (Option<&'a PublicSymbol>, Option<&'a PublicSymbol>) {
        match *self {
            Self::Added(after) => (None, Some(after)),
            Self::Removed(before) => (Some(before), None),
            Self::Renamed { before, after } | Self::Changed { before, after } | Self::Deprecated { before, after } => {
                (Some(before), Some(after))
            }
        }
    }

    /// The earlier symbol, or the later one if it was added.
    pub fn symbol(&self) -> &'a PublicSymbol {
        match *self {
            Self::Added(symbol) | Self::Removed(symbol) => symbol,
            Self::Renamed { before, .. } | Self::Changed { before, .. } | Self::Deprecated { before, .. } => before,
        }
    }
}

/// The changes, sorted by name. A symbol that has both changed and become deprecated is there twice.
pub fn between<'a>(before: &'a [PublicSymbol], after: &'a [PublicSymbol]) -> Vec<Change<'a>> {
    let all = Unpaired { before: before.iter().collect(), after: after.iter().collect() };
    let mut changes = Vec::new();
    let mut unpaired = Unpaired::default();
    for mut of_one_name in all.group_by(|symbol| Some(symbol.name.key())).into_values() {
        changes.extend(take_changes_under_one_name(&mut of_one_name));
        unpaired.before.extend(of_one_name.before);
        unpaired.after.extend(of_one_name.after);
    }
    for (before, after) in renames::take(&mut unpaired, before, after) {
        changes.push(Change::Renamed { before, after });
    }
    changes.extend(unpaired.before.into_iter().map(Change::Removed));
    changes.extend(unpaired.after.into_iter().map(Change::Added));
    changes.sort_by_cached_key(|change| (change.symbol().full_name(), change.word()));
    changes
}

/// Takes out the pairs among symbols that share a name, such as overloads, and returns how those have changed.
fn take_changes_under_one_name<'a>(symbols: &mut Unpaired<'a>) -> Vec<Change<'a>> {
    remove_repeated(&mut symbols.before);
    remove_repeated(&mut symbols.after);
    let unchanged = symbols.take_pairs(|symbol| Some(essence(symbol)));
    // Of the rest, pair the only two of a kind, and then the only two at all, as when a macro becomes a function.
    let mut changed = symbols.take_pairs(|symbol| Some(symbol.kind.noun()));
    changed.extend(symbols.take_pairs(|_| Some(())));

    let mut changes: Vec<Change> = changed.iter().map(|&(before, after)| Change::Changed { before, after }).collect();
    for (before, after) in unchanged.into_iter().chain(changed) {
        if after.is_deprecated && !before.is_deprecated {
            changes.push(Change::Deprecated { before, after });
        }
    }
    changes
}

/// A declaration may be repeated, as on both sides of an `#if`.
fn remove_repeated(symbols: &mut Vec<&PublicSymbol>) {
    let mut seen = FxHashSet::default();
    symbols.retain(|symbol| seen.insert(essence(symbol)));
}

/// The changes without those of members whose class has come, gone or been renamed as a whole.
fn outermost<'c, 'a>(changes: &'c [Change<'a>]) -> Vec<&'c Change<'a>> {
    let mut changes_of_whole_types = FxHashSet::default();
    for change in changes {
        let affects_members = matches!(change, Change::Added(_) | Change::Removed(_) | Change::Renamed { .. });
        if affects_members && change.symbol().kind.is_type() {
            changes_of_whole_types.insert((change.word(), change.symbol().name.key()));
        }
    }
    let follows_its_type =
        |change: &Change| changes_of_whole_types.contains(&(change.word(), change.symbol().name.parent().key()));
    changes.iter().filter(|change| !follows_its_type(change)).collect()
}
