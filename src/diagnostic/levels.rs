//! How seriously a project takes each finding: by its code, by its file, and by a comment above it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use globset::GlobSet;
use rustc_hash::FxHashMap;

use super::allow_comments::AllowComments;
use super::{Code, Diagnostic, Level, nearest};
use crate::source::{Source, path};

#[derive(Default)]
pub struct Levels {
    /// The folder from which the patterns of `by_path` are matched.
    pub docs: PathBuf,
    pub everywhere: BTreeMap<Code, Level>,
    /// The last that matches counts.
    pub by_path: Vec<(GlobSet, BTreeMap<Code, Level>)>,
}

impl Levels {
    /// Sets the level of each finding, and drops those that are allowed.
    pub(super) fn apply(&self, findings: &mut Vec<Diagnostic>) {
        // A source's address can serve as a key, because its findings keep it alive until the loop has ended.
        let mut comments_by_source: FxHashMap<*const Source, AllowComments> = FxHashMap::default();
        for finding in findings.iter_mut() {
            finding.level = self.level_of(finding);
            let source = &*finding.span.source;
            let comments = comments_by_source.entry(source).or_insert_with(|| AllowComments::of(source));
            if comments.is_empty() {
                continue;
            }
            let code = finding.code.name();
            match nearest(code, comments.codes_allowed_on(finding.span.line())) {
                Some(allowed) if allowed == code => finding.level = Level::Allow,
                Some(misspelt) => {
                    finding.help = format!("the comment allows `{misspelt}`; to allow this, write `{code}`");
                }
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

    /// Whether `patterns` match the finding's file or a folder that holds it. It may be outside the docs folder.
    fn covers(&self, patterns: &GlobSet, finding: &Diagnostic) -> bool {
        let file = path::between(&self.docs, &finding.span.source.path);
        let mut folders = file.match_indices('/').map(|(slash, _)| &file[..slash]);
        patterns.is_match(&file) || folders.any(|folder| patterns.is_match(folder))
    }
}
