//! Tells which findings of two revisions are the same, although their lines and files have moved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::Diagnostic;
use crate::source::{Source, path};

/// A line that so many files have says nothing about which file is which.
const MAX_FILES_WITH_LINE: usize = 20;
/// A new file is taken for a renamed one if the two share this much of their lines.
const MIN_SHARED_PERCENT: usize = 50;
/// Only so much of a line is compared, which keeps the cost down for many findings on one long line.
const MAX_COMPARED_BYTES: usize = 200;

/// Two findings of one code in one file are the same if one of these describes them alike. The strictest
/// comes first, so that of two like findings the one on a changed line is taken for the new one.
const DESCRIPTIONS: [fn(&Diagnostic) -> String; 5] = [
    |finding| format!("{}\n{}\n{}", without_line_numbers(finding), line_above(finding), own_line(finding)),
    |finding| format!("{}\n{}", without_line_numbers(finding), own_line(finding)),
    without_line_numbers,
    // The message may name a file that was renamed.
    |finding| format!("{}\n{}", last_word_of_text(finding), QUOTED.replace_all(&without_files(finding), "")),
    // A finding about a whole page names the page, and is the same whatever its first line says.
    |finding| if finding.span.range.start == 0 { without_files(finding) } else { without_line_numbers(finding) },
];

static QUOTED: LazyLock<Regex> = LazyLock::new(|| Regex::new("`[^`]*`").expect("it is a constant"));

/// The findings of `now` that `before` lacks. The two functions say whether a file was there then, and is now.
pub fn new_findings(
    now: &[Diagnostic],
    before: &[Diagnostic],
    existed: impl Fn(&Path) -> bool,
    exists: impl Fn(&Path) -> bool,
) -> Vec<Diagnostic> {
    let renamed = renames(&sources(before, |file| !exists(file)), &sources(now, |file| !existed(file)));
    let mut unmatched_now: Vec<&Diagnostic> = now.iter().collect();
    let mut unmatched_before: Vec<&Diagnostic> = before.iter().collect();
    for describe in DESCRIPTIONS {
        let mut by_description: BTreeMap<_, Vec<&Diagnostic>> = BTreeMap::new();
        for finding in unmatched_before {
            let old_file = &finding.span.source.path;
            let file = renamed.get(old_file).unwrap_or(old_file);
            by_description.entry((file, finding.code, describe(finding))).or_default().push(finding);
        }
        // Each earlier finding can match only one of today's.
        unmatched_now.retain(|finding| {
            let alike = by_description.get_mut(&(&finding.span.source.path, finding.code, describe(finding)));
            alike.and_then(Vec::pop).is_none()
        });
        unmatched_before = by_description.into_values().flatten().collect();
    }
    unmatched_now.into_iter().cloned().collect()
}

/// A text for each of `findings` that stays the same when lines are added above it or its line is reworded.
pub fn fingerprints(findings: &[Diagnostic]) -> Vec<String> {
    let mut counts: FxHashMap<u64, usize> = FxHashMap::default();
    let mut fingerprints = Vec::new();
    for finding in findings {
        let identity = [finding.code.name(), &finding.file_in_repository(), &without_line_numbers(finding)].join("\n");
        let hash = xxh3_64(identity.as_bytes());
        let count = counts.entry(hash).or_default();
        *count += 1;
        fingerprints.push(format!("{hash:016x}:{count}"));
    }
    fingerprints
}

/// The finding's message without the numbers of lines.
fn without_line_numbers(finding: &Diagnostic) -> String {
    static LINE_NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(`[^`]*`)|(?:\blines? |:)[0-9]+").expect("it is a constant"));
    LINE_NUMBER.replace_all(&finding.message, "$1").into_owned()
}

/// The finding's message without the files either, which it names without backticks,
/// as in "guide/a.md has no anchor `#b`".
fn without_files(finding: &Diagnostic) -> String {
    static FILE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(`[^`]*`)|[^\s`]+\.\w+[^\s`]*").expect("it is a constant"));
    FILE.replace_all(&without_line_numbers(finding), "$1").into_owned()
}

fn own_line(finding: &Diagnostic) -> &str {
    line_at(&finding.span.source, finding.span.range.start)
}

fn line_above(finding: &Diagnostic) -> &str {
    let (_, own) = finding.span.source.line_at(finding.span.range.start);
    line_at(&finding.span.source, own.start.saturating_sub(1))
}

fn line_at(source: &Source, offset: usize) -> &str {
    let (_, line) = source.line_at(offset);
    let text = source.text[line].trim();
    &text[..text.floor_char_boundary(MAX_COMPARED_BYTES)]
}

/// For `[a](../b.md#c)` this is `c)`, which stays when either end of a link moves.
fn last_word_of_text(finding: &Diagnostic) -> &str {
    let text = finding.span.text().lines().next().unwrap_or_default();
    text.rsplit(['/', '#', '(']).next().unwrap_or(text)
}

fn sources(findings: &[Diagnostic], is_wanted: impl Fn(&Path) -> bool) -> Vec<&Arc<Source>> {
    let by_path: BTreeMap<&Path, &Arc<Source>> =
        findings.iter().map(|finding| (&*finding.span.source.path, &finding.span.source)).collect();
    by_path.into_values().filter(|source| is_wanted(&source.path)).collect()
}

/// From the path of each `removed` file to that of the `added` one that has most of its lines.
/// git would find these only among the files of its index.
pub fn renames(removed: &[&Arc<Source>], added: &[&Arc<Source>]) -> FxHashMap<PathBuf, PathBuf> {
    let mut renamed = FxHashMap::default();
    let mut taken = FxHashSet::default();
    let mut pairs = similar_pairs(removed, added);
    pairs.sort_unstable();
    for SimilarPair { old, new, .. } in pairs.into_iter().rev() {
        if !renamed.contains_key(&removed[old].path) && taken.insert(new) {
            renamed.insert(removed[old].path.clone(), added[new].path.clone());
        }
    }
    renamed
}

/// Holds the indexes of a removed file and an added one. It is ordered by their likeness first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SimilarPair {
    shared_percent: usize,
    old: usize,
    new: usize,
}

/// Compares only files that have a rare line in common.
fn similar_pairs(removed: &[&Arc<Source>], added: &[&Arc<Source>]) -> Vec<SimilarPair> {
    let old_lines: Vec<FxHashSet<&str>> = removed.iter().map(|source| lines_of(source)).collect();
    let mut old_files_by_line: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (old, lines) in old_lines.iter().enumerate() {
        for line in lines {
            old_files_by_line.entry(line).or_default().push(old);
        }
    }
    old_files_by_line.retain(|_, files| files.len() <= MAX_FILES_WITH_LINE);

    let mut pairs = Vec::new();
    for (new, source) in added.iter().enumerate() {
        let lines = lines_of(source);
        let candidates: FxHashSet<usize> =
            lines.iter().filter_map(|line| old_files_by_line.get(line)).flatten().copied().collect();
        for old in candidates {
            let shared = lines.intersection(&old_lines[old]).count();
            let shared_percent = 100 * shared / lines.len().max(old_lines[old].len());
            if shared_percent >= MIN_SHARED_PERCENT {
                pairs.push(SimilarPair { shared_percent, old, new });
            }
        }
    }
    pairs
}

/// A file without text is known by its name.
fn lines_of(source: &Source) -> FxHashSet<&str> {
    let name = path::file_name(source.path.to_str().unwrap_or_default());
    let lines: FxHashSet<&str> = source.text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    if lines.is_empty() { FxHashSet::from_iter([name]) } else { lines }
}
