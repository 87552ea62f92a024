//! Prints findings the way rustc prints its errors.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::{Code, Diagnostic};
use crate::source::{Fault, Source, Span, path};

/// How much of a very long line is shown on either side of the start of a finding.
const CONTEXT_BYTES: usize = 120;

/// With colour codes; print through `anstream`, which removes them where they do not belong.
///
/// An unknown directive, role or language is shown where it is first used, with the number of its uses.
pub fn render_all(findings: &[Diagnostic]) -> impl Iterator<Item = String> {
    let is_folded = |finding: &Diagnostic| {
        matches!(finding.code, Code::UnknownDirective | Code::UnknownRole | Code::UnknownLanguage)
    };
    let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
    for finding in findings.iter().filter(|finding| is_folded(finding)) {
        *uses.entry(&finding.message).or_default() += 1;
    }
    findings.iter().filter_map(move |finding| {
        let count = if is_folded(finding) { uses.remove(finding.message.as_str())? } else { 1 };
        Some(render(finding, count))
    })
}

fn render(finding: &Diagnostic, uses: usize) -> String {
    // Only what a program printed has lines of its own. Elsewhere a line end comes from a name.
    let (mut message, help) = match finding.code {
        Code::StepFailed | Code::Doxygen => (finding.message.clone(), finding.help.clone()),
        // Its help shows lines of settings.
        Code::UnknownDirective | Code::UnknownRole => (path::printable(&finding.message), finding.help.clone()),
        _ => (path::printable(&finding.message), path::printable(&finding.help)),
    };
    if uses > 1 {
        message += &format!(" (used {uses} times)");
    }
    let level = if finding.is_error() { Level::ERROR } else { Level::WARNING };
    report(&Renderer::styled(), level.primary_title(&message).id(finding.code.name()), &finding.span, &help)
}

/// An error at a place in a file that keeps docsbuild from doing its job, such as a bad setting.
pub fn fatal(span: &Span, message: &str, help: &str) -> anyhow::Error {
    let line = &span.source.text[span.source.line_at(span.range.start).1];
    let help = if line.contains('\u{a0}') { "this line has a no-break space; type a plain one instead" } else { help };
    let finding = Diagnostic::new(Code::InvalidSetting, span.clone(), message, help);
    Fatal(Diagnostic { level: super::Level::Error, ..finding }).into()
}

/// What [`fatal`] makes. It keeps its place for the formats that programs read.
#[derive(Debug)]
pub struct Fatal(pub Diagnostic);

impl fmt::Display for Fatal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Diagnostic { span, message, help, .. } = &self.0;
        f.write_str(&report(&Renderer::plain(), Level::ERROR.no_name().primary_title(message), span, help))
    }
}

impl std::error::Error for Fatal {}

/// For a file without which docsbuild cannot do its job.
pub fn unreadable(file: &Path, fault: Fault) -> anyhow::Error {
    let finding = Diagnostic::for_fault(fault, &path::shown(file), Source::new(file, "").first_line());
    fatal(&finding.span, &finding.message, &finding.help)
}

fn report(renderer: &Renderer, title: annotate_snippets::Title, span: &Span, help: &str) -> String {
    let (text, at) = (&span.source.text, span.range.start);
    let (number, line) = span.source.line_at(at);
    let end = text.floor_char_boundary(line.end.min(at + CONTEXT_BYTES));
    let start = text.floor_char_boundary(line.start.max(at.saturating_sub(CONTEXT_BYTES * 8)));
    let file = path::shown(&span.source.path);
    let mut group = annotate_snippets::Group::with_title(title);
    // The renderer counts columns in what it is shown, so a cut line states its own position.
    let snippet = Snippet::source(&text[start..end]).line_start(number);
    let snippet = if start == line.start && !text.is_empty() {
        snippet.path(&file)
    } else {
        group = group.element(annotate_snippets::Origin::path(&file).line(number).char_column(span.column()));
        snippet
    };
    if !text.is_empty() {
        group = group
            .element(snippet.annotation(AnnotationKind::Primary.span(at - start..span.range.end.min(end) - start)));
    }
    // The help may quote the user's text, and the renderer passes it through as it is.
    let help = help.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
    renderer.render(&[group.element(Level::HELP.message(&help))])
}
