//! Turns what Doxygen says into findings, each at the line of the header or the Doxyfile that it is about.

use std::fs;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::doxyfile::{Doxyfile, Word};
use super::template::unfilled_variable;
use crate::api::header_text::line_span;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Files, Source, Span, path};

/// A message that names no file and holds one of these says nothing about the reference.
const IGNORED: [&str; 8] = [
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
    /// The place for a finding that is about no line in particular.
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
    /// The findings of a run that has succeeded.
    pub fn findings(&self) -> Vec<Diagnostic> {
        let mut sources: FxHashMap<&str, Option<Arc<Source>>> = FxHashMap::default();
        let mut findings = Vec::new();
        for message in self.messages() {
            let Some((file, line)) = message.place else {
                let help = "correct the setting, or override it under `[api.doxygen]`";
                findings.push(Diagnostic::new(Code::Doxygen, self.setting_named_in(&message.text), message.text, help));
                continue;
            };
            let span = match sources.entry(file).or_insert_with(|| self.read_source(file)) {
                Some(source) => line_span(source, line),
                None => self.span.clone(),
            };
            let help = "correct the comment, or set `doxygen = \"allow\"` under `[check]`";
            findings.push(Diagnostic::new(Code::Doxygen, span, message.text, help));
        }
        findings.extend(self.finding_for_filter_output());
        findings
    }

    /// A filter that fails does so once for each file, and Doxygen goes on as if the file were empty.
    /// So only the last line that is not Doxygen's own is reported.
    fn finding_for_filter_output(&self) -> Option<Diagnostic> {
        let is_foreign = |line: &&str| !line.is_empty() && !is_continuation(line) && Message::parse(line).is_none();
        let line = self.output.lines().map(str::trim_end).rfind(is_foreign)?;
        let filter = self.doxyfile.words("INPUT_FILTER").first().or(self.doxyfile.words("FILTER_PATTERNS").first());
        let span = filter.map_or(self.span, |word| &word.span);
        let message = format!("a program that Doxygen ran printed: {line}");
        let help = "if it has failed, the reference lacks what the files that it filters declare";
        Some(Diagnostic::new(Code::Doxygen, span.clone(), message, help))
    }

    /// The finding for a run that has failed. `how` is as in "ended with exit status 1".
    pub fn failure(&self, how: &str, last_output: String) -> Diagnostic {
        // The error that stops Doxygen is its last.
        let Some(cause) = self.messages().into_iter().rfind(|message| message.is_error) else {
            return Diagnostic::new(Code::StepFailed, self.span.clone(), format!("Doxygen {how}"), last_output);
        };
        let span = if let Some((file, line)) = cause.place
            && let Some(source) = self.read_source(file)
        {
            line_span(&source, line)
        } else {
            self.setting_named_in(&cause.text)
        };
        let help = format!("it {how}; correct this, or pass --no-api to build the prose alone");
        Diagnostic::new(Code::StepFailed, span, format!("Doxygen failed: {}", cause.text), help)
    }

    fn messages(&self) -> Vec<Message<'_>> {
        let mut messages: Vec<Message> = Vec::new();
        let mut is_in_message = false;
        for line in self.output.lines().chain(self.warnings.lines()).map(str::trim_end) {
            if let Some(message) = Message::parse(line) {
                messages.push(message);
                is_in_message = true;
            } else if let Some(last) = messages.last_mut()
                && is_in_message
                && is_continuation(line)
            {
                if line.trim() != "Exiting..." {
                    last.text.extend([" ", line.trim_start()]);
                }
            } else {
                is_in_message = false;
            }
        }
        messages.retain(|message| !message.is_ignored());
        messages
    }

    /// The line of the Doxyfile that has a value which `message` quotes, or else a tag that it names.
    fn setting_named_in(&self, message: &str) -> Span {
        let quoted_texts: Vec<&str> = message.split('\'').skip(1).step_by(2).collect();
        let message_words: Vec<&str> =
            message.split(|c: char| !c.is_ascii_alphanumeric() && !"_@".contains(c)).collect();
        let mut values_of_named_tags: Vec<&Word> = Vec::new();
        let mut all_values: Vec<&Word> = Vec::new();
        for (tag, values) in self.doxyfile.tags() {
            if message_words.contains(&tag) {
                values_of_named_tags.extend(values);
            }
            all_values.extend(values);
        }
        // Of a value such as `other.tag=https://example.org`, Doxygen quotes only the first part.
        let is_quoted = |value: &&&Word| quoted_texts.contains(&value.text.split('=').next().unwrap_or_default());
        let quoted_value = values_of_named_tags.iter().chain(&all_values).find(is_quoted);
        match quoted_value.or(values_of_named_tags.first()) {
            Some(value) => value.span.clone(),
            None => self.span.clone(),
        }
    }

    /// Reads a file that a message names. It may lie outside the project, since Doxygen has read it too.
    fn read_source(&self, file: &str) -> Option<Arc<Source>> {
        let real = dunce::canonicalize(self.doxyfile.folder.join(file)).ok()?;
        if let Ok(source) = Files::new(real.parent()?).read(&real) {
            return Some(source);
        }
        // This is enough to name the place in a file that is not UTF-8.
        let bytes = fs::read(&real).ok()?;
        Some(Source::new(&real, String::from_utf8_lossy(&bytes)))
    }
}

impl<'a> Message<'a> {
    /// Reads the first line of a message, such as `lid.h:12: warning: text` or `error: text`.
    fn parse(line: &'a str) -> Option<Self> {
        for label in ["warning: ", "error: "] {
            let Some((before, text)) = line.split_once(label) else { continue };
            let place = match before.strip_suffix(": ").and_then(|place| place.rsplit_once(':')) {
                Some((file, number)) => Some((file, number.parse().unwrap_or(1))),
                None if before.is_empty() => None,
                None => continue,
            };
            return Some(Self { place, is_error: label == "error: ", text: text.to_owned() });
        }
        None
    }

    fn is_ignored(&self) -> bool {
        self.place.is_none() && IGNORED.iter().any(|part| self.text.contains(part))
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
