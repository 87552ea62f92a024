//! Prints findings the way rustc prints its errors.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet, Title};

use super::{Code, Diagnostic};
use crate::source::{Fault, Source, Span, path};

/// How much of a very long line is shown before the start of a finding, and after it.
const BYTES_SHOWN_BEFORE: usize = 960;
const BYTES_SHOWN_AFTER: usize = 120;

/// The texts have colour codes. Print them through `anstream`, which removes them where they do not belong.
///
/// An unknown directive, role or language is shown where it is first used, with the number of its uses.
pub fn render_all(findings: &[Diagnostic]) -> impl Iterator<Item = String> {
    let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
    for finding in findings.iter().filter(|finding| is_shown_once(finding.code)) {
        *uses.entry(&finding.message).or_default() += 1;
    }
    findings.iter().filter_map(move |finding| {
        // The first use takes the count, so that the later ones find none.
        let count = if is_shown_once(finding.code) { uses.remove(finding.message.as_str())? } else { 1 };
        Some(render(finding, count))
    })
}

fn is_shown_once(code: Code) -> bool {
    matches!(code, Code::UnknownDirective | Code::UnknownRole | Code::UnknownLanguage)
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
    const NO_BREAK_SPACE: char = '\u{a0}';
    let (_, line) = span.source.line_at(span.range.start);
    // It cannot be seen, and is the likely cause of whatever is wrong with its line.
    let help = if span.source.text[line].contains(NO_BREAK_SPACE) {
        "this line has a no-break space; type a plain one instead"
    } else {
        help
    };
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

fn report(renderer: &Renderer, title: Title, span: &Span, help: &str) -> String {
    let text = &span.source.text;
    let (line_number, line) = span.source.line_at(span.range.start);
    let start = text.floor_char_boundary(line.start.max(span.range.start.saturating_sub(BYTES_SHOWN_BEFORE)));
    let end = text.floor_char_boundary(line.end.min(span.range.start + BYTES_SHOWN_AFTER));
    let file = path::shown(&span.source.path);

    let mut group = Group::with_title(title);
    let mut snippet = Snippet::source(&text[start..end]).line_start(line_number);
    if start == line.start && !text.is_empty() {
        snippet = snippet.path(&file);
    } else {
        // The renderer counts columns in what it is shown, so a line that is cut has to state its position.
        group = group.element(Origin::path(&file).line(line_number).char_column(span.column()));
    }
    if !text.is_empty() {
        let marked = span.range.start - start..span.range.end.min(end) - start;
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(marked)));
    }
    // The help may quote the user's text, and the renderer passes it through as it is.
    let help = help.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
    renderer.render(&[group.element(Level::HELP.message(&help))])
}
