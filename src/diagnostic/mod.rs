//! Findings as data, and the writers that print them.
//!
//! A finding is made with [`Diagnostic::new`], in the stage that sees the fault. Levels, `allow` comments, sorting
//! and the output formats are applied to it afterwards. `docs/architecture.md` has the steps to add one.

mod allow_comments;
mod code;
pub mod github;
mod help;
pub mod human;
pub mod identity;
pub mod json;
mod levels;
mod repository;
pub mod sarif;
mod spelling;

use std::path::Path;

pub use code::{Code, Level};
pub use help::{Fix, Help};
pub use levels::Levels;
pub use spelling::nearest;

use crate::source::{Fault, MAX_FILE_BYTES, PageName, Source, Span};

/// One thing that is wrong with the docs: what, where, and how to cure it.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub code: Code,
    pub level: Level,
    pub span: Span,
    pub message: String,
    pub help: String,
    /// The change that the help proposes, if an editor or `--fix` can make it.
    pub fix: Option<Box<Fix>>,
}

impl Diagnostic {
    /// `message` says what is wrong and `help` what to do, both in lower case and with names in backticks.
    pub fn new(code: Code, span: Span, message: impl Into<String>, help: impl Into<Help>) -> Self {
        let Help { text, fix } = help.into();
        let message = message.into();
        let fix = fix.or_else(|| fix_from_words(code, &message, &text));
        Self { code, level: code.default_level(), span, message, help: text, fix }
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
                format!("`{name}` is larger than {} MiB", MAX_FILE_BYTES / (1024 * 1024)),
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

    /// Also drops the fix of the earlier help.
    pub fn set_help(&mut self, help: impl Into<Help>) {
        Help { text: self.help, fix: self.fix } = help.into();
    }

    /// The page that its fix adds to an index.
    pub fn page_to_list(&self) -> Option<&PageName> {
        match self.fix.as_deref()? {
            Fix::ListPage(name) => Some(name),
            Fix::Replace { .. } => None,
        }
    }

    /// The text that its fix replaces, and the replacements to choose from. Returns `None` if it has no such
    /// fix, or if the wrong name is not written out in its span.
    pub fn replacements(&self) -> Option<(Span, &[String])> {
        let Fix::Replace { wrong_name, replacements } = self.fix.as_deref()? else { return None };
        // Labels are compared in lower case, and a link's own text may repeat the name before it.
        let offset = self.span.text().to_ascii_lowercase().rfind(&wrong_name.to_ascii_lowercase())?;
        let start = self.span.range.start + offset;
        Some((self.span.source.span(start..start + wrong_name.len()), replacements))
    }

    pub fn is_error(&self) -> bool {
        self.level == Level::Error
    }

    /// The level in the words of GitHub and SARIF.
    fn severity(&self) -> &'static str {
        if self.is_error() { "error" } else { "warning" }
    }

    /// The column just past the finding, which is cut off at the end of its first line.
    fn end_column(&self) -> usize {
        self.span.column() + self.span.text().chars().take_while(|c| *c != '\n').count()
    }
}

/// Applies the project's levels, sorts by file and position, and drops repeats.
pub fn apply_levels_and_sort(mut findings: Vec<Diagnostic>, levels: &Levels) -> Vec<Diagnostic> {
    levels.apply(&mut findings);
    findings.sort_by_cached_key(|finding| {
        (finding.span.file(), finding.span.range.start, finding.code, finding.message.clone())
    });
    // A file that several pages include is reported once.
    findings.dedup_by(|a, b| {
        a.span.source.path == b.span.source.path && a.span.range == b.span.range && a.message == b.message
    });
    findings
}

/// The one command that cures some of `findings`, if there is one.
pub fn remedy(findings: &[Diagnostic]) -> Option<&'static str> {
    if findings.iter().any(|finding| finding.page_to_list().is_some()) {
        Some("To list the unindexed pages, run `docsbuild check --fix`")
    } else {
        None
    }
}

/// "1 page", "2 pages".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// For a help that is given as a string: it offers names in place of the last that the message quotes.
fn fix_from_words(code: Code, message: &str, help: &str) -> Option<Box<Fix>> {
    let quoted = |text: &str| -> Vec<String> { text.split('`').skip(1).step_by(2).map(String::from).collect() };
    let replacements = match help.split_once("did you mean ") {
        Some((_, rest)) => quoted(rest).into_iter().take(1).collect(),
        None if code == Code::UnresolvedReference && help.starts_with("write `") => quoted(help),
        None => return None,
    };
    Some(Box::new(Fix::Replace { wrong_name: quoted(message).pop()?, replacements }))
}
