//! What has changed in a project's headers between two revisions, and what in the docs that makes wrong.

mod coverage;
mod print;
mod renames;
mod stale;

use std::collections::BTreeMap;

pub use coverage::Coverage;
pub use print::{as_json, as_markdown, as_text, by_heading};
use rustc_hash::FxHashSet;
pub use stale::{StaleMention, stale_mentions};

use crate::api::PublicSymbol;
use crate::diagnostic::{Code, Diagnostic};
use crate::site::Site;
use crate::symbol::{Declaration, Kind, Meaning};

pub enum Change<'a> {
    Added(&'a PublicSymbol),
    Removed(&'a PublicSymbol),
    Renamed { before: &'a PublicSymbol, after: &'a PublicSymbol },
    Changed { before: &'a PublicSymbol, after: &'a PublicSymbol },
    Deprecated { before: &'a PublicSymbol, after: &'a PublicSymbol },
}

impl<'a> Change<'a> {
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

    /// The old one, if there was one.
    pub fn symbol(&self) -> &'a PublicSymbol {
        match *self {
            Self::Added(symbol) | Self::Removed(symbol) => symbol,
            Self::Renamed { before, .. } | Self::Changed { before, .. } | Self::Deprecated { before, .. } => before,
        }
    }
}

/// Sorted by name. A symbol that has both changed and become deprecated is there twice.
pub fn between<'a>(before: &'a [PublicSymbol], after: &'a [PublicSymbol]) -> Vec<Change<'a>> {
    type Namesakes<'a> = (Vec<&'a PublicSymbol>, Vec<&'a PublicSymbol>);
    let mut by_name: BTreeMap<String, Namesakes> = BTreeMap::new();
    for symbol in before {
        by_name.entry(symbol.name.key()).or_default().0.push(symbol);
    }
    for symbol in after {
        by_name.entry(symbol.name.key()).or_default().1.push(symbol);
    }
    let (mut changes, mut removed, mut added) = (Vec::new(), Vec::new(), Vec::new());
    for (mut old, mut new) in by_name.into_values() {
        // A declaration may be repeated, as on both sides of an `#if`.
        for namesakes in [&mut old, &mut new] {
            let mut seen = FxHashSet::default();
            namesakes.retain(|symbol| seen.insert(essence(symbol)));
        }
        let mut pairs = take_pairs(&mut old, &mut new, essence);
        let unchanged = pairs.len();
        pairs.extend(take_only_pairs(&mut old, &mut new));
        for (index, (before, after)) in pairs.into_iter().enumerate() {
            if index >= unchanged {
                changes.push(Change::Changed { before, after });
            }
            if after.is_deprecated && !before.is_deprecated {
                changes.push(Change::Deprecated { before, after });
            }
        }
        removed.extend(old);
        added.extend(new);
    }
    let renamed = renames::take(&mut removed, &mut added, before, after);
    changes.extend(renamed.into_iter().map(|(before, after)| Change::Renamed { before, after }));
    changes.extend(removed.into_iter().map(Change::Removed));
    changes.extend(added.into_iter().map(Change::Added));
    changes.sort_by_cached_key(|change| (change.symbol().full_name(), change.word()));
    changes
}

type Pairs<'a> = Vec<(&'a PublicSymbol, &'a PublicSymbol)>;

/// Takes out the pairs of an old and a new symbol that have a key which no other has. An empty key pairs nothing.
fn take_pairs<'a>(
    old: &mut Vec<&'a PublicSymbol>,
    new: &mut Vec<&'a PublicSymbol>,
    key: impl Fn(&PublicSymbol) -> String,
) -> Pairs<'a> {
    let mut groups: BTreeMap<String, [Vec<&PublicSymbol>; 2]> = BTreeMap::new();
    for (side, symbols) in [&*old, &*new].into_iter().enumerate() {
        for symbol in symbols {
            groups.entry(key(symbol)).or_default()[side].push(symbol);
        }
    }
    groups.remove("");
    let mut pairs = Pairs::new();
    for [before, after] in groups.values() {
        if let ([before], [after]) = (&before[..], &after[..]) {
            pairs.push((before, after));
        }
    }
    let taken: FxHashSet<*const PublicSymbol> =
        pairs.iter().flat_map(|(before, after)| [*before, *after]).map(std::ptr::from_ref).collect();
    old.retain(|symbol| !taken.contains(&std::ptr::from_ref(*symbol)));
    new.retain(|symbol| !taken.contains(&std::ptr::from_ref(*symbol)));
    pairs
}

/// Of namesakes that differ: the only two of a kind, or else the only two at all, as when a macro becomes a function.
fn take_only_pairs<'a>(old: &mut Vec<&'a PublicSymbol>, new: &mut Vec<&'a PublicSymbol>) -> Pairs<'a> {
    let mut pairs = take_pairs(old, new, |symbol| symbol.kind.noun().to_owned());
    pairs.extend(take_pairs(old, new, |_| "any".to_owned()));
    pairs
}

/// What a caller depends on: the declaration without its spaces, its parameters' names, and marks of deprecation.
fn essence(symbol: &PublicSymbol) -> String {
    let Declaration { text, marks, .. } = &symbol.declaration;
    // These names are used again in the declaration, where only their position counts.
    let mut numbered = symbol.declaration.marked_as(&Meaning::TemplateParameter);
    if symbol.kind == Kind::Macro {
        numbered = symbol.declaration.marked_as(&Meaning::Parameter);
    }
    let mut kept = text.clone();
    for mark in marks.iter().rev() {
        let is_parameter = matches!(mark.meaning, Meaning::Parameter | Meaning::InnerParameter);
        let is_deprecation = matches!(mark.meaning, Meaning::Reference(_))
            && text[mark.range.clone()].contains("DEPRECATED")
            && symbol.kind != Kind::Macro;
        if is_deprecation {
            let after = &kept[mark.range.end..];
            let arguments = if after.starts_with('(') { after.find(')').map_or(0, |end| end + 1) } else { 0 };
            kept.replace_range(mark.range.start..mark.range.end + arguments, "");
        } else if is_parameter && symbol.kind != Kind::Macro {
            kept.replace_range(mark.range.clone(), "");
        }
    }
    // A long value is not in the text.
    if symbol.value.len() > text.len() {
        kept += &symbol.value;
    }
    let mut essence = String::new();
    for piece in kept.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
        match numbered.iter().position(|name| name == word) {
            Some(position) => essence += &format!("${position}"),
            None => essence += word,
        }
        essence += piece[word.len()..].trim();
    }
    // Callers write the same call for `f()` and for `f(void)`.
    essence.replace("(void)", "()")
}

/// The changes without those of members whose class has come, gone or been renamed as a whole.
fn outermost<'c, 'a>(changes: &'c [Change<'a>]) -> Vec<&'c Change<'a>> {
    let is_whole_class = |change: &&Change| {
        change.symbol().kind.is_type()
            && matches!(change, Change::Added(_) | Change::Removed(_) | Change::Renamed { .. })
    };
    let classes: FxHashSet<_> =
        changes.iter().filter(is_whole_class).map(|it| (it.word(), it.symbol().name.key())).collect();
    changes.iter().filter(|it| !classes.contains(&(it.word(), it.symbol().name.parent().key()))).collect()
}

/// One for each new symbol that has neither a comment nor an entry written by hand. A class stands for its members.
pub fn undocumented(changes: &[Change], site: &Site) -> Vec<Diagnostic> {
    let (files, described) = (site.config.files(), described_by_hand(site));
    let lacks_comment = |change: &&Change| matches!(change, Change::Added(symbol) if !symbol.is_documented() && !described.contains(&symbol.name.key()));
    let lacking: Vec<Change> = changes.iter().filter(lacks_comment).map(|it| Change::Added(it.symbol())).collect();
    let mut findings = Vec::new();
    for symbol in outermost(&lacking).into_iter().map(Change::symbol) {
        let message = format!("the new {} `{}` has no comment", symbol.kind.noun(), symbol.full_name());
        let help = "say what it is for in a `/** … */` or `///` comment above it";
        findings.push(Diagnostic::new(Code::UndocumentedSymbol, symbol.span(&files), message, help));
    }
    findings
}

/// The keys of their names.
fn described_by_hand(site: &Site) -> FxHashSet<String> {
    let by_hand = site.symbols().filter(|(_, target, symbol)| !target.is_from_doxygen && symbol.domain.is_c_or_cpp());
    by_hand.flat_map(|(_, _, symbol)| symbol.names()).map(|name| name.key()).collect()
}
