//! Turns what Doxygen says into findings, each at the line of the header or the Doxyfile that it is about.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::doxyfile::Doxyfile;
use super::template::unfilled_variable;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Files, Source, Span, path};

/// Parts of the messages without a place that say nothing about the reference.
const HARMLESS: [&str; 8] = [
    // A Doxyfile is often written for another release.
    "has become obsolete",
    "ignoring unsupported tag",
    "was not enabled at compile time",
    "is not a valid enum value",
    "I'll adjust it for you",
    // A missing input has a finding of its own, and a comment that needs another missing folder gets one.
    "is not a readable file or directory",
    "input source '",
    "include path '",
];

/// What a run has printed, and what it has written to its file of warnings.
pub struct Messages<'a> {
    pub doxyfile: &'a Doxyfile,
    /// For what is about no line in particular.
    pub span: &'a Span,
    pub output: String,
    pub warnings: String,
}

struct Message<'a> {
    /// A file and a line.
    place: Option<(&'a str, usize)>,
    is_error: bool,
    text: String,
}

impl Messages<'_> {
    /// Of a run that has succeeded.
    pub fn findings(&self) -> Vec<Diagnostic> {
        let mut sources: FxHashMap<&str, Option<Arc<Source>>> = FxHashMap::default();
        let mut findings = Vec::new();
        for message in self.messages() {
            let (span, help) = match message.place {
                Some((file, line)) => {
                    let source = sources.entry(file).or_insert_with(|| read(&self.doxyfile.folder.join(file)));
                    let span = source.as_ref().map_or_else(|| self.span.clone(), |source| line_span(source, line));
                    (span, "correct the comment, or set `doxygen = \"allow\"` under `[check]`")
                }
                None => (self.setting_in(&message.text), "correct the setting, or override it under `[api.doxygen]`"),
            };
            findings.push(Diagnostic::new(Code::Doxygen, span, message.text, help));
        }
        // A filter that fails does so once for each file, and Doxygen goes on as if the file were empty.
        if let Some(line) = self.other_output().next_back() {
            let filters = ["INPUT_FILTER", "FILTER_PATTERNS"].iter().flat_map(|tag| self.doxyfile.words(tag));
            let span = filters.map(|word| &word.span).next().unwrap_or(self.span);
            let message = format!("a program that Doxygen ran printed: {line}");
            let help = "if it has failed, the reference lacks what the files that it filters declare";
            findings.push(Diagnostic::new(Code::Doxygen, span.clone(), message, help));
        }
        findings
    }

    /// `how` is as in "ended with exit status 1".
    pub fn failure(&self, how: &str, last_output: String) -> Diagnostic {
        // The error that stops Doxygen is its last.
        let Some(cause) = self.messages().into_iter().rfind(|message| message.is_error) else {
            return Diagnostic::new(Code::StepFailed, self.span.clone(), format!("Doxygen {how}"), last_output);
        };
        let source = cause.place.and_then(|(file, line)| Some((read(&self.doxyfile.folder.join(file))?, line)));
        let span = source.map_or_else(|| self.setting_in(&cause.text), |(source, line)| line_span(&source, line));
        let help = format!("it {how}; correct this, or pass --no-api to build the prose alone");
        Diagnostic::new(Code::StepFailed, span, format!("Doxygen failed: {}", cause.text), help)
    }

    fn messages(&self) -> Vec<Message<'_>> {
        let mut messages: Vec<Message> = Vec::new();
        let mut is_open = false;
        for line in self.output.lines().chain(self.warnings.lines()).map(str::trim_end) {
            if let Some(message) = Message::starting_at(line) {
                messages.push(message);
                is_open = true;
            } else if let Some(last) = messages.last_mut()
                && is_open
                && is_continuation(line)
            {
                if line.trim() != "Exiting..." {
                    last.text.extend([" ", line.trim_start()]);
                }
            } else {
                is_open = false;
            }
        }
        messages.retain(|it| it.place.is_some() || !HARMLESS.iter().any(|part| it.text.contains(part)));
        messages
    }

    /// The lines that are not Doxygen's own.
    fn other_output(&self) -> impl DoubleEndedIterator<Item = &str> {
        let lines = self.output.lines().map(str::trim_end);
        lines.filter(|line| !line.is_empty() && !is_continuation(line) && Message::starting_at(line).is_none())
    }

    /// The line that has a value which `text` quotes, or else a tag that it names.
    fn setting_in(&self, text: &str) -> Span {
        let quoted: Vec<&str> = text.split('\'').skip(1).step_by(2).collect();
        let names: Vec<&str> = text.split(|c: char| !c.is_ascii_alphanumeric() && !"_@".contains(c)).collect();
        let named = || self.doxyfile.tags().filter(|(tag, _)| names.contains(tag)).flat_map(|(_, words)| words);
        let all = self.doxyfile.tags().flat_map(|(_, words)| words);
        let by_value =
            named().chain(all).find(|word| quoted.contains(&word.text.split('=').next().unwrap_or_default()));
        by_value.or_else(|| named().next()).map_or(self.span, |word| &word.span).clone()
    }
}

impl<'a> Message<'a> {
    fn starting_at(line: &'a str) -> Option<Self> {
        for (label, is_error) in [("warning: ", false), ("error: ", true)] {
            let Some((before, text)) = line.split_once(label) else { continue };
            let place = before.strip_suffix(": ").and_then(|place| place.rsplit_once(':'));
            if place.is_some() || before.is_empty() {
                let place = place.map(|(file, line)| (file, line.parse().unwrap_or(1)));
                return Some(Self { place, is_error, text: text.to_owned() });
            }
        }
        None
    }
}

fn is_continuation(line: &str) -> bool {
    [" ", "\t", "Using the default", "Check the ", "Exiting..."].iter().any(|start| line.starts_with(start))
}

pub fn missing_inputs(doxyfile: &Doxyfile) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for word in doxyfile.words("INPUT") {
        let input = doxyfile.path(&word.text);
        if input.exists() {
            continue;
        }
        let help = match unfilled_variable(&word.text) {
            Some(name) => format!("give `{name}` a value under `[api.variables]` in docsbuild.toml"),
            None => "the reference is built without it; if it is generated, add a `[[step]]` that writes it".into(),
        };
        let message = format!("Doxygen's input `{}` does not exist", path::shown(&input));
        findings.push(Diagnostic::new(Code::Doxygen, word.span.clone(), message, help));
    }
    findings
}

/// Doxygen has read it, whether or not it lies in the project.
fn read(file: &Path) -> Option<Arc<Source>> {
    let real = dunce::canonicalize(file).ok()?;
    // Enough to name the place in a file that is not UTF-8.
    let lossy = || Some(Source::new(&real, String::from_utf8_lossy(&fs::read(&real).ok()?)));
    Files::new(real.parent()?).read(&real).ok().or_else(lossy)
}

fn line_span(source: &Arc<Source>, number: usize) -> Span {
    let start: usize = source.text.split_inclusive('\n').take(number.saturating_sub(1)).map(str::len).sum();
    let line = source.text[start..].lines().next().unwrap_or_default();
    source.span(start + line.len() - line.trim_start().len()..start + line.len())
}
