//! Reads a Doxyfile by the rules of Doxygen's own reader.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::template::{Template, with_environment};
use crate::config::Config;
use crate::source::{Files, Source, Span, path};

/// As in Doxygen.
const MAX_INCLUDE_DEPTH: usize = 10;

/// One of a tag's values.
#[derive(Clone)]
pub struct Word {
    pub text: String,
    /// The line that gave it.
    pub span: Span,
    pub may_be_from_environment: bool,
}

/// Doxygen reads a tag either as one text or as a list. This holds both readings.
#[derive(Default)]
struct Value {
    text: String,
    words: Vec<Word>,
}

/// Doxygen's settings: the text that it is given, and what docsbuild understands of that.
pub struct Doxyfile {
    /// Where Doxygen runs, and so where relative paths start.
    pub folder: PathBuf,
    pub text: String,
    /// Every path at which `@INCLUDE` has looked.
    pub included: Vec<PathBuf>,
    tags: BTreeMap<String, Value>,
}

/// The text of a line, and where it is.
type Line = (String, Span);

impl Doxyfile {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), text: String::new(), included: Vec::new(), tags: BTreeMap::new() }
    }

    /// Fills in what CMake would, with `variables` before the values that docsbuild knows.
    pub fn read(source: &Arc<Source>, variables: &BTreeMap<String, String>, config: &Config, files: &Files) -> Self {
        let mut doxyfile = Self::new(source.path.parent().unwrap_or(&config.docs));
        let template = Template { variables, config, folder: &doxyfile.folder };
        let lines: Vec<Line> = lines_of(source).into_iter().map(|(line, span)| (template.fill(&line), span)).collect();
        for (line, _) in &lines {
            doxyfile.text.extend([line, "\n"]);
        }
        // The empty line ends a last value that is continued.
        doxyfile.text.push('\n');
        doxyfile.read_lines(lines, files, 0);
        doxyfile
    }

    /// Adds a line such as `RECURSIVE = YES`, which the user asked for at `span`.
    pub fn push(&mut self, line: &str, span: &Span, files: &Files) {
        let line = line.replace('\n', " ");
        self.text.extend([&line, "\n\n"]);
        self.read_lines(vec![(line, span.clone())], files, 0);
    }

    /// For a tag that holds a list.
    pub fn words(&self, tag: &str) -> &[Word] {
        self.tags.get(tag).map_or(&[], |value| &value.words)
    }

    /// For a tag that holds one text.
    pub fn value(&self, tag: &str) -> Option<&str> {
        let text = &self.tags.get(tag)?.text;
        if text.is_empty() { None } else { Some(text) }
    }

    /// Every tag that is set, with its words.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &[Word])> {
        self.tags.iter().map(|(tag, value)| (tag.as_str(), value.words.as_slice()))
    }

    /// For a tag that is off by default.
    pub fn is_on(&self, tag: &str) -> bool {
        self.value(tag).is_some_and(|value| matches!(&*value.to_uppercase(), "YES" | "TRUE" | "1" | "ALL"))
    }

    /// For a tag that is on by default.
    pub fn is_off(&self, tag: &str) -> bool {
        self.value(tag).is_some() && !self.is_on(tag)
    }

    /// Resolves a path that the Doxyfile names.
    pub fn path(&self, name: &str) -> PathBuf {
        path::normalize(&self.folder.join(name))
    }

    /// For a tag that holds a list of paths.
    pub fn paths(&self, tag: &str) -> Vec<PathBuf> {
        self.words(tag).iter().map(|word| self.path(&word.text)).collect()
    }

    /// Where Doxygen would write the format whose folder `tag` names.
    pub fn output_folder(&self, tag: &str, default: &str) -> PathBuf {
        let output = self.path(self.value("OUTPUT_DIRECTORY").unwrap_or_default());
        path::normalize(&output.join(self.value(tag).unwrap_or(default)))
    }

    /// Whether this really is a Doxyfile. A file named `*.dox` may just as well hold comments.
    pub fn holds_settings(&self) -> bool {
        ["INPUT", "PROJECT_NAME", "OUTPUT_DIRECTORY", "GENERATE_XML"].iter().any(|tag| self.tags.contains_key(*tag))
    }

    fn read_lines(&mut self, lines: Vec<Line>, files: &Files, include_depth: usize) {
        let mut lines = lines.into_iter();
        while let Some((line, span)) = lines.next() {
            if line.trim_start().starts_with('#') {
                continue;
            }
            let Some((before_equals, after_equals)) = line.split_once('=') else { continue };
            let tag = before_equals.trim_end_matches('+').trim();
            let value = Value::read(tag, &with_continuations((after_equals.to_owned(), span), &mut lines));
            if tag == "@INCLUDE" {
                self.include(&value.text, files, include_depth);
            }
            if before_equals.ends_with('+') {
                self.tags.entry(tag.to_owned()).or_default().words.extend(value.words);
            } else {
                self.tags.insert(tag.to_owned(), value);
            }
        }
    }

    fn include(&mut self, name: &str, files: &Files, include_depth: usize) {
        let mut folders = self.paths("@INCLUDE_PATH");
        folders.push(self.folder.clone());
        let candidates: Vec<PathBuf> = folders.iter().map(|folder| path::normalize(&folder.join(name))).collect();
        let source = candidates.iter().find_map(|file| files.read(file).ok());
        let is_new = candidates.iter().any(|file| !self.included.contains(file));
        self.included.extend(candidates);
        if let Some(source) = source
            && is_new
            && include_depth < MAX_INCLUDE_DEPTH
        {
            self.read_lines(lines_of(&source), files, include_depth + 1);
        }
    }
}

/// Returns `first` and the lines that continue it, without the backslashes at their ends.
fn with_continuations(first: Line, later_lines: &mut impl Iterator<Item = Line>) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut next = Some(first);
    while let Some((text, span)) = next {
        let Some(continued) = text.trim_end().strip_suffix('\\') else {
            lines.push((text, span));
            break;
        };
        lines.push((continued.to_owned(), span));
        next = later_lines.next();
    }
    lines
}

impl Value {
    /// `lines` hold what follows the `=` after `tag`.
    fn read(tag: &str, lines: &[Line]) -> Self {
        // The parameters of a predefined macro have commas between them.
        let mut reader = ValueReader { splits_at_commas: tag != "PREDEFINED", ..ValueReader::default() };
        for (line, span) in lines {
            reader.read_line(&with_environment(line), span);
        }
        let mut value = reader.value;
        value.text = value.text.trim().to_owned();

        if lines.iter().any(|(line, _)| line.contains("$(")) {
            let written: String = lines.iter().map(|(line, _)| line.replace('"', "")).collect();
            for word in &mut value.words {
                word.may_be_from_environment = !written.contains(&word.text);
            }
        }
        value
    }
}

/// Splits the lines of one value into words.
#[derive(Default)]
struct ValueReader {
    value: Value,
    splits_at_commas: bool,
    is_in_quotes: bool,
    is_in_word: bool,
    /// A `#` outside quotes starts a comment, which takes the later lines of the value too.
    is_in_comment: bool,
}

impl ValueReader {
    fn read_line(&mut self, line: &str, span: &Span) {
        let mut characters = line.chars().chain([' ']).peekable();
        while !self.is_in_comment
            && let Some(character) = characters.next()
        {
            let is_separator = character.is_whitespace() || (character == ',' && self.splits_at_commas);
            match character {
                '#' if !self.is_in_quotes => self.is_in_comment = true,
                // An opening quote may stand inside a word, but a closing one ends it.
                '"' if !self.is_in_quotes => self.is_in_quotes = true,
                '"' => {
                    self.is_in_quotes = false;
                    self.is_in_word = false;
                }
                '\\' => {
                    // `\"` is a quote. `\\` and `\#` keep their backslash, but lose their meaning too.
                    let escaped = characters.next_if(|next| matches!(next, '"' | '\\' | '#'));
                    if escaped != Some('"') {
                        self.add_to_word('\\', span);
                    }
                    if let Some(escaped) = escaped {
                        self.add_to_word(escaped, span);
                    }
                }
                _ if is_separator && !self.is_in_quotes => {
                    self.value.text.push(character);
                    self.is_in_word = false;
                }
                _ => self.add_to_word(character, span),
            }
        }
    }

    fn add_to_word(&mut self, character: char, span: &Span) {
        let Value { text, words } = &mut self.value;
        text.push(character);
        match words.last_mut() {
            Some(word) if self.is_in_word => word.text.push(character),
            _ => words.push(Word { text: character.into(), span: span.clone(), may_be_from_environment: false }),
        }
        self.is_in_word = true;
    }
}

pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn lines_of(source: &Arc<Source>) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut start = 0;
    for line in source.text.split('\n') {
        let indent = line.len() - line.trim_start().len();
        lines.push((line.to_owned(), source.span(start + indent..start + line.len())));
        start += line.len() + 1;
    }
    lines
}
