//! How seriously a project takes each finding: by its code, by its file, and by a comment above it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::LazyLock;

use globset::GlobSet;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::{Code, Diagnostic, Level, nearest};
use crate::source::{Source, path};

#[derive(Default)]
pub struct Levels {
    /// Where the patterns start.
    pub docs: PathBuf,
    pub everywhere: BTreeMap<Code, Level>,
    /// The last that matches counts.
    pub by_path: Vec<(GlobSet, BTreeMap<Code, Level>)>,
}

/// A comment such as `<!-- docsbuild: allow broken-link -->`.
struct AllowComment {
    codes: Vec<String>,
    /// Counted from 1.
    lines: RangeInclusive<usize>,
}

impl Levels {
    /// Sets the level of each finding, and drops those that are allowed.
    pub(super) fn apply(&self, findings: &mut Vec<Diagnostic>) {
        // By the address of their source, which lives until the findings are dropped below.
        let mut comments: FxHashMap<*const Source, Vec<AllowComment>> = FxHashMap::default();
        for finding in findings.iter_mut() {
            finding.level = self.level_of(finding);
            let source = &*finding.span.source;
            let in_file = comments.entry(source).or_insert_with(|| allow_comments(source));
            if in_file.is_empty() {
                continue;
            }
            let (line, code) = (finding.span.line(), finding.code.name());
            let above = &in_file[..in_file.partition_point(|comment| *comment.lines.start() <= line)];
            let covering = above.iter().filter(|comment| comment.lines.contains(&line));
            match nearest(code, covering.flat_map(|comment| &comment.codes).map(String::as_str)) {
                Some(named) if named == code => finding.level = Level::Allow,
                Some(named) => finding.help = format!("the comment allows `{named}`; to allow this, write `{code}`"),
                None => {}
            }
        }
        findings.retain(|finding| finding.level != Level::Allow);
    }

    fn level_of(&self, finding: &Diagnostic) -> Level {
        for (patterns, levels) in self.by_path.iter().rev() {
            if let Some(level) = levels.get(&finding.code)
                && self.covers(patterns, finding)
            {
                return *level;
            }
        }
        self.everywhere.get(&finding.code).copied().unwrap_or(finding.level)
    }

    /// Whether `patterns` match the finding's file or a folder that holds it.
    fn covers(&self, patterns: &GlobSet, finding: &Diagnostic) -> bool {
        let file = path::between(&self.docs, &finding.span.source.path);
        patterns.is_match(&file) || file.match_indices('/').any(|(at, _)| patterns.is_match(&file[..at]))
    }
}

fn allow_comments(source: &Source) -> Vec<AllowComment> {
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:<!--|%|\.\.|#|//|/\*) *docsbuild: *allow +([\w-]+(?: *, *[\w-]+)*)").expect("it is a constant")
    });
    if !source.text.contains("docsbuild:") {
        return Vec::new();
    }
    let lines: Vec<&str> = source.text.lines().collect();
    let mut comments: Vec<AllowComment> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let Some(found) = COMMENT.captures(line) else { continue };
        let codes = found[1].split(',').map(|code| code.trim().trim_end_matches('-').to_owned()).collect();
        let follows_text = !line[..found.get_match().start()].trim_matches([' ', '\t', '>']).is_empty();
        let last = if follows_text { index } else { end_of_next_block(&lines, index, &COMMENT) };
        comments.push(AllowComment { codes, lines: index + 1..=last + 1 });
    }
    comments
}

/// The index of the last line of the paragraph, fence, directive or YAML item below `lines[comment]`.
fn end_of_next_block(lines: &[&str], comment: usize, comment_pattern: &Regex) -> usize {
    /// Bounds the search in a file of nothing but comments.
    const MAX_LINES_BETWEEN: usize = 10;
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_comment = |line: &str| comment_pattern.find(line).is_some_and(|found| found.start() == indent(line));
    let mut below = (comment + 1..lines.len()).take(MAX_LINES_BETWEEN);
    let Some(first) = below.find(|at| !lines[*at].trim().is_empty() && !is_comment(lines[*at])) else { return comment };
    let opening = lines[first].trim_start();
    let fence = ['`', '~', ':'].map(|mark| &opening[..opening.len() - opening.trim_start_matches(mark).len()]);
    if let Some(fence) = fence.iter().find(|fence| fence.len() >= 3) {
        return (first + 1..lines.len()).find(|at| lines[*at].trim_start().starts_with(fence)).unwrap_or(first);
    }
    let is_list_item = opening.starts_with("- ") || opening.starts_with("* ");
    let mut last = first;
    for (at, line) in lines.iter().enumerate().skip(first + 1).filter(|(_, line)| !line.trim().is_empty()) {
        let continues_paragraph = at == last + 1 && !is_list_item && indent(line) == indent(lines[first]);
        if is_comment(line) && continues_paragraph || indent(line) <= indent(lines[first]) && !continues_paragraph {
            break;
        }
        last = at;
    }
    last
}
