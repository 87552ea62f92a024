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
    /// Of the line that gave it.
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

type Line = (String, Span);

impl Doxyfile {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), text: String::new(), included: Vec::new(), tags: BTreeMap::new() }
    }

    /// Fills in what CMake would, with `variables` before the values that docsbuild knows.
    pub fn read(source: &Arc<Source>, variables: &BTreeMap<String, String>, config: &Config, files: &Files) -> Self {
        let mut doxyfile = Self::new(source.path.parent().unwrap_or(&config.docs));
        let template = Template { variables, config, folder: &doxyfile.folder };
        let lines: Vec<Line> = lines(source).map(|(line, span)| (template.fill(&line), span)).collect();
        // The empty line ends a last value that is continued.
        doxyfile.text = lines.iter().flat_map(|(line, _)| [line, "\n"]).chain(["\n"]).collect();
        doxyfile.take_in(lines, files, 0);
        doxyfile
    }

    /// Adds a line such as `RECURSIVE = YES`, which the user asked for at `span`.
    pub fn push(&mut self, line: String, span: &Span, files: &Files) {
        let line = line.replace('\n', " ");
        self.text.extend([&line, "\n\n"]);
        self.take_in(vec![(line, span.clone())], files, 0);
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

    /// `*.dox` is also the name of files that hold only comments.
    pub fn holds_settings(&self) -> bool {
        ["INPUT", "PROJECT_NAME", "OUTPUT_DIRECTORY", "GENERATE_XML"].iter().any(|tag| self.tags.contains_key(*tag))
    }

    fn take_in(&mut self, lines: Vec<Line>, files: &Files, depth: usize) {
        let mut lines = lines.into_iter();
        while let Some((line, span)) = lines.next() {
            if line.trim_start().starts_with('#') {
                continue;
            }
            let Some((name, first_part)) = line.split_once('=') else { continue };
            let mut parts = vec![(first_part.to_owned(), span)];
            while let Some((last, _)) = parts.last_mut()
                && let Some(continued) = last.trim_end().strip_suffix('\\')
            {
                *last = continued.to_owned();
                let Some(next) = lines.next() else { break };
                parts.push(next);
            }
            let tag = name.trim_end_matches('+').trim();
            let mut value = Value::read(&parts, tag != "PREDEFINED");
            if parts.iter().any(|(part, _)| part.contains("$(")) {
                let written: String = parts.iter().map(|(part, _)| part.replace('"', "")).collect();
                for word in &mut value.words {
                    word.may_be_from_environment = !written.contains(&word.text);
                }
            }
            if tag == "@INCLUDE" {
                self.include(&value.text, files, depth);
            }
            if name.ends_with('+') {
                self.tags.entry(tag.to_owned()).or_default().words.extend(value.words);
            } else {
                self.tags.insert(tag.to_owned(), value);
            }
        }
    }

    fn include(&mut self, name: &str, files: &Files, depth: usize) {
        let folders = self.paths("@INCLUDE_PATH").into_iter().chain([self.folder.clone()]);
        let candidates: Vec<PathBuf> = folders.map(|folder| path::normalize(&folder.join(name))).collect();
        let source = candidates.iter().find_map(|file| files.read(file).ok());
        let is_new = candidates.iter().any(|file| !self.included.contains(file));
        self.included.extend(candidates);
        if let Some(source) = source
            && is_new
            && depth < MAX_INCLUDE_DEPTH
        {
            self.take_in(lines(&source).collect(), files, depth + 1);
        }
    }
}

impl Value {
    /// `parts` are the lines of one value. A `#` outside quotes starts a comment that takes the later lines too.
    fn read(parts: &[Line], splits_at_commas: bool) -> Self {
        let mut value = Self::default();
        let (mut is_quoted, mut is_word_open) = (false, false);
        'parts: for (part, span) in parts {
            let part = with_environment(part) + " ";
            let mut characters = part.chars().peekable();
            while let Some(mut character) = characters.next() {
                match character {
                    '#' if !is_quoted => break 'parts,
                    '"' => {
                        is_quoted = !is_quoted;
                        // A closing quote ends the word; an opening one may stand inside it.
                        is_word_open &= is_quoted;
                        continue;
                    }
                    '\\' if characters.next_if_eq(&'"').is_some() => character = '"',
                    // `\\` and `\#` stay as they are, and lose their meaning.
                    '\\' if matches!(characters.peek(), Some('\\' | '#')) => {
                        value.add(character, span, &mut is_word_open);
                        character = characters.next().unwrap_or(character);
                    }
                    _ => {}
                }
                if !is_quoted && (character.is_whitespace() || (character == ',' && splits_at_commas)) {
                    value.text.push(character);
                    is_word_open = false;
                } else {
                    value.add(character, span, &mut is_word_open);
                }
            }
        }
        value.text = value.text.trim().to_owned();
        value
    }

    fn add(&mut self, character: char, span: &Span, is_word_open: &mut bool) {
        self.text.push(character);
        match self.words.last_mut() {
            Some(word) if *is_word_open => word.text.push(character),
            _ => self.words.push(Word { text: character.into(), span: span.clone(), may_be_from_environment: false }),
        }
        *is_word_open = true;
    }
}

pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn lines(source: &Arc<Source>) -> impl Iterator<Item = Line> {
    source.text.split('\n').scan(0, |start, line| {
        let span = source.span(*start + line.len() - line.trim_start().len()..*start + line.len());
        *start += line.len() + 1;
        Some((line.to_owned(), span))
    })
}
