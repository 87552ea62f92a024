//! Findings as data, and the writers that print them.

mod code;
pub mod github;
pub mod human;
pub mod identity;
pub mod json;
mod levels;
mod repository;
pub mod sarif;

use std::path::Path;

pub use code::{Code, Level};
pub use levels::Levels;

use crate::source::{Fault, MAX_FILE_BYTES, Source, Span};

/// One thing that is wrong with the docs: what, where, and how to cure it.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub code: Code,
    pub level: Level,
    pub span: Span,
    pub message: String,
    pub help: String,
}

impl Diagnostic {
    pub fn new(code: Code, span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { code, level: code.default_level(), span, message: message.into(), help: help.into() }
    }

    /// Explains why the file `name`, asked for at `span`, could not be used.
    pub fn for_fault(fault: Fault, name: &str, span: Span) -> Self {
        match fault {
            Fault::Missing => Self::new(
                Code::MissingFile,
                span,
                format!("no file is named `{name}`"),
                "correct the path, or add the file",
            ),
            Fault::Outside => Self::new(
                Code::OutsideProject,
                span,
                format!("`{name}` leads outside the project"),
                "move the file into the project, or set `project-root` in docsbuild.toml",
            ),
            Fault::TooLarge => Self::new(
                Code::LimitExceeded,
                span,
                format!("`{name}` is larger than {} MiB", MAX_FILE_BYTES >> 20),
                "split it, or link to it as a download",
            ),
            Fault::Unreadable(reason) => Self::new(
                Code::UnreadablePage,
                span,
                format!("cannot read `{name}`: {reason}"),
                "make it a readable file, or exclude it",
            ),
            Fault::NotText(at) => {
                Self::new(Code::UnreadablePage, at, format!("`{name}` is not UTF-8 text"), "save the file as UTF-8")
            }
        }
    }

    /// docsbuild panicked during an `activity`, such as `reading`, on the page at `span`.
    pub fn for_panic(activity: &str, panic: &str, span: Span) -> Self {
        Self::new(
            Code::InternalError,
            span,
            format!("docsbuild failed while {activity} this page: {panic}"),
            "this is a fault in docsbuild; please report it with the page, and exclude the page until it is mended",
        )
    }

    /// What stands at `span` brings `file` into a variant that excludes it.
    pub fn for_excluded_content(file: &str, span: Span) -> Self {
        Self::new(
            Code::ExcludedContent,
            span,
            format!("`{file}` is published, although the variant excludes it"),
            "use it only within an `only` block for the other variants, or stop excluding it",
        )
    }

    /// The file `source` cannot be at `output` in the site, because `page` is.
    pub fn for_shadowed_file(output: &str, page: &str, source: &Path) -> Self {
        Self::new(
            Code::ShadowedFile,
            Source::new(source, "").first_line(),
            format!("the site's `{output}` is made from {page}, and is not this file"),
            "rename, remove or exclude one of the two",
        )
    }

    /// The names that its help offers in place of one that its message quotes, each with the text to replace.
    pub fn corrections(&self) -> Vec<(Span, &str)> {
        let offered: Vec<&str> = match (&self.code, self.help.split_once("did you mean ")) {
            (_, Some((_, rest))) => quoted(rest).take(1).collect(),
            (Code::UnresolvedReference, None) if self.help.starts_with("write `") => quoted(&self.help).collect(),
            _ => return Vec::new(),
        };
        // The wrong name is the last that the message quotes.
        let Some(wrong) = quoted(&self.message).last() else { return Vec::new() };
        let Some(at) = self.span.text().to_ascii_lowercase().rfind(&wrong.to_ascii_lowercase()) else {
            return Vec::new();
        };
        let place = self.span.source.span(self.span.range.start + at..self.span.range.start + at + wrong.len());
        offered.into_iter().map(|name| (place.clone(), name)).collect()
    }

    pub fn is_error(&self) -> bool {
        self.level == Level::Error
    }

    /// GitHub and SARIF have the same two words.
    fn severity(&self) -> &'static str {
        if self.is_error() { "error" } else { "warning" }
    }

    /// The column just past the finding, which is cut off at the end of its first line.
    fn end_column(&self) -> usize {
        self.span.column() + self.span.text().chars().take_while(|c| *c != '\n').count()
    }
}

/// What stands between backticks.
fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// Applies the project's levels, sorts by file and position, and drops repeats.
pub fn apply_levels_and_sort(mut findings: Vec<Diagnostic>, levels: &Levels) -> Vec<Diagnostic> {
    levels.apply(&mut findings);
    findings.sort_by_cached_key(|finding| {
        (finding.span.file(), finding.span.range.start, finding.code, finding.message.clone())
    });
    // A file that several pages include is reported once.
    findings.dedup_by(|a, b| {
        (&a.span.source.path, &a.span.range, &a.message) == (&b.span.source.path, &b.span.range, &b.message)
    });
    findings
}

/// The one command that cures some of `findings`, if there is one.
pub fn remedy(findings: &[Diagnostic]) -> Option<&'static str> {
    let is_unindexed = |finding: &Diagnostic| finding.code == Code::UnindexedPage;
    findings.iter().any(is_unindexed).then_some("To list the unindexed pages, run `docsbuild check --fix`")
}

/// The candidate that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 200;
    let allowed = (name.len() / 3).clamp(1, 4);
    let name = name.to_lowercase();
    candidates
        .into_iter()
        .filter(|candidate| name.len() <= LONGEST_COMPARED && candidate.len().abs_diff(name.len()) <= allowed)
        .map(|candidate| (candidate.to_lowercase(), candidate))
        // An edit removes at most one letter and adds at most one. Counting is far quicker than measuring.
        .filter(|(lowercase, _)| unshared_letters(&name, lowercase) <= 2 * allowed)
        .map(|(lowercase, candidate)| (strsim::osa_distance(&name, &lowercase), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// At least this many letters of either text have no counterpart in the other.
fn unshared_letters(first: &str, second: &str) -> usize {
    const SLOTS: usize = 32;
    let mut surplus = [0_isize; SLOTS];
    for letter in first.chars() {
        surplus[letter as usize % SLOTS] += 1;
    }
    for letter in second.chars() {
        surplus[letter as usize % SLOTS] -= 1;
    }
    surplus.iter().map(|count| count.unsigned_abs()).sum()
}

/// "1 page", "2 pages".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
