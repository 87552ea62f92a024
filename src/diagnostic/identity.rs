//! Tells which findings of two revisions are the same, although their lines and files have moved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::Diagnostic;
use crate::source::{Source, path};

/// A line that so many files have says nothing about which is which.
const MAX_FILES_WITH_LINE: usize = 20;

/// Ways to describe a finding within its file, the strictest first, so that of two like findings
/// the one on a changed line is taken for the new one.
const DESCRIPTIONS: [fn(&Diagnostic) -> String; 5] = [
    |finding| format!("{}\n{}\n{}", message(finding), line(finding, 1), line(finding, 0)),
    |finding| format!("{}\n{}", message(finding), line(finding, 0)),
    message,
    // The message may name a file that was renamed.
    |finding| format!("{}\n{}", last_word_of_text(finding), QUOTED.replace_all(&without_files(finding), "")),
    // So may the name of a page, which is the same finding whatever its first line says.
    |finding| if finding.span.range.start == 0 { without_files(finding) } else { message(finding) },
];

static QUOTED: LazyLock<Regex> = LazyLock::new(|| Regex::new("`[^`]*`").expect("it is a constant"));

/// Those of `now` that `before` lacks. The two functions say whether a file was there then, and is now.
pub fn new_findings(
    now: &[Diagnostic],
    before: &[Diagnostic],
    existed: impl Fn(&Path) -> bool,
    exists: impl Fn(&Path) -> bool,
) -> Vec<Diagnostic> {
    let renamed = renames(&sources(before, |file| !exists(file)), &sources(now, |file| !existed(file)));
    let mut new: Vec<&Diagnostic> = now.iter().collect();
    let mut unmatched: Vec<&Diagnostic> = before.iter().collect();
    for describe in DESCRIPTIONS {
        let mut old: BTreeMap<_, Vec<&Diagnostic>> = BTreeMap::new();
        for finding in unmatched {
            let file = &finding.span.source.path;
            old.entry((renamed.get(file).unwrap_or(file), finding.code, describe(finding))).or_default().push(finding);
        }
        new.retain(|finding| {
            old.get_mut(&(&finding.span.source.path, finding.code, describe(finding))).and_then(Vec::pop).is_none()
        });
        unmatched = old.into_values().flatten().collect();
    }
    new.into_iter().cloned().collect()
}

/// One for each of `findings`, which stays the same when lines are added above it or its line is reworded.
pub fn fingerprints(findings: &[Diagnostic]) -> Vec<String> {
    let mut counts: FxHashMap<u64, usize> = FxHashMap::default();
    let fingerprint = |finding: &Diagnostic| {
        let hash =
            xxh3_64([finding.code.name(), &finding.file_in_repository(), &message(finding)].join("\n").as_bytes());
        let count = counts.entry(hash).or_default();
        *count += 1;
        format!("{hash:016x}:{count}")
    };
    findings.iter().map(fingerprint).collect()
}

/// Without the numbers of lines.
fn message(finding: &Diagnostic) -> String {
    static LINE_NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(`[^`]*`)|(?:\blines? |:)[0-9]+").expect("it is a constant"));
    LINE_NUMBER.replace_all(&finding.message, "$1").into_owned()
}

/// Messages name files without backticks, as in "guide/a.md has no anchor `#b`".
fn without_files(finding: &Diagnostic) -> String {
    static FILE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(`[^`]*`)|[^\s`]+\.\w+[^\s`]*").expect("it is a constant"));
    FILE.replace_all(&message(finding), "$1").into_owned()
}

/// The finding's own line, or one of those above it.
fn line(finding: &Diagnostic, above: usize) -> &str {
    /// Keeps the cost down for many findings on one long line.
    const MAX_BYTES: usize = 200;
    let source = &finding.span.source;
    let mut range = source.line_at(finding.span.range.start).1;
    for _ in 0..above {
        range = source.line_at(range.start.saturating_sub(1)).1;
    }
    let text = source.text[range].trim();
    &text[..text.floor_char_boundary(MAX_BYTES)]
}

/// Of `[a](../b.md#c)`, `c)`: what stays when either end of a link moves.
fn last_word_of_text(finding: &Diagnostic) -> &str {
    let text = finding.span.text().lines().next().unwrap_or_default();
    text.rsplit(['/', '#', '(']).next().unwrap_or(text)
}

fn sources(findings: &[Diagnostic], is_wanted: impl Fn(&Path) -> bool) -> Vec<&Arc<Source>> {
    let by_path: BTreeMap<&Path, &Arc<Source>> =
        findings.iter().map(|finding| (&*finding.span.source.path, &finding.span.source)).collect();
    by_path.into_values().filter(|source| is_wanted(&source.path)).collect()
}

/// From the path of each file that is `gone` to that of the `added` one that has most of its lines.
/// git would find these only among the files of its index.
pub fn renames(gone: &[&Arc<Source>], added: &[&Arc<Source>]) -> FxHashMap<PathBuf, PathBuf> {
    let gone_lines: Vec<FxHashSet<&str>> = gone.iter().map(|source| lines_of(source)).collect();
    let mut having: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, lines) in gone_lines.iter().enumerate() {
        lines.iter().for_each(|line| having.entry(line).or_default().push(index));
    }
    let mut pairs = Vec::new();
    for (new, source) in added.iter().enumerate() {
        let lines = lines_of(source);
        let holders = lines.iter().filter_map(|line| having.get(line));
        let candidates: FxHashSet<usize> =
            holders.filter(|it| it.len() <= MAX_FILES_WITH_LINE).flatten().copied().collect();
        for old in candidates {
            let percent = 100 * lines.intersection(&gone_lines[old]).count() / lines.len().max(gone_lines[old].len());
            if percent >= 50 {
                pairs.push((percent, old, new));
            }
        }
    }
    pairs.sort_unstable();
    let (mut renamed, mut taken) = (FxHashMap::default(), FxHashSet::default());
    for (_, old, new) in pairs.into_iter().rev() {
        if !renamed.contains_key(&gone[old].path) && taken.insert(new) {
            renamed.insert(gone[old].path.clone(), added[new].path.clone());
        }
    }
    renamed
}

/// A file without text is known by its name.
fn lines_of(source: &Source) -> FxHashSet<&str> {
    let name = path::file_name(source.path.to_str().unwrap_or_default());
    let lines: FxHashSet<&str> = source.text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    if lines.is_empty() { FxHashSet::from_iter([name]) } else { lines }
}
