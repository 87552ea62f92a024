//! Reads a Doxyfile, and fills in the `@NAME@` that CMake would.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::api::xml::Visibility;
use crate::config::Config;
use crate::source::{Files, Source, Span, path};

const MAX_INCLUDE_DEPTH: usize = 10;

/// One of a tag's values.
#[derive(Clone)]
pub struct Word {
    pub text: String,
    /// Of the line that gave it.
    pub span: Span,
}

/// Doxygen's settings: the text that it is given, and what docsbuild understands of that.
pub struct Doxyfile {
    /// Where Doxygen runs, and so where relative paths start.
    pub folder: PathBuf,
    pub text: String,
    /// What `@INCLUDE` has pulled in.
    pub included: Vec<PathBuf>,
    tags: BTreeMap<String, Vec<Word>>,
}

impl Doxyfile {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), text: String::new(), included: Vec::new(), tags: BTreeMap::new() }
    }

    pub fn read(source: &Arc<Source>, variables: &BTreeMap<String, String>, config: &Config, files: &Files) -> Self {
        let mut doxyfile = Self::new(source.path.parent().unwrap_or(&config.docs));
        let lines: Vec<_> =
            lines(source).map(|(line, span)| (doxyfile.filled(line, variables, config), span)).collect();
        doxyfile.text = lines.iter().flat_map(|(line, _)| [line, "\n"]).chain(["\n"]).collect();
        doxyfile.take_in(lines, files, 0);
        doxyfile
    }

    /// Adds a line such as `RECURSIVE = YES`, which the user asked for at `span`.
    pub fn push(&mut self, line: String, span: &Span, files: &Files) {
        let line = line.replace('\n', " ");
        self.text.extend([&line, "\n"]);
        self.take_in(vec![(line, span.clone())], files, 0);
    }

    pub fn words(&self, tag: &str) -> &[Word] {
        self.tags.get(tag).map_or(&[], Vec::as_slice)
    }

    pub fn value(&self, tag: &str) -> Option<String> {
        let words: Vec<&str> = self.words(tag).iter().map(|word| &*word.text).collect();
        (!words.is_empty()).then(|| words.join(" "))
    }

    /// For a tag that is off by default.
    pub fn is_on(&self, tag: &str) -> bool {
        self.value(tag).is_some_and(|value| matches!(&*value.to_uppercase(), "YES" | "TRUE" | "1"))
    }

    pub fn path(&self, word: &Word) -> PathBuf {
        path::normalize(&self.folder.join(&word.text))
    }

    /// Where Doxygen would write the format whose folder `tag` names.
    pub fn output_folder(&self, tag: &str, default: &str) -> PathBuf {
        let output = self.folder.join(self.value("OUTPUT_DIRECTORY").unwrap_or_default());
        path::normalize(&output.join(self.value(tag).as_deref().unwrap_or(default)))
    }

    pub fn visibility(&self) -> Visibility {
        let extracts_all = self.is_on("EXTRACT_ALL");
        Visibility {
            private: self.is_on("EXTRACT_PRIVATE"),
            undocumented_members: extracts_all || !self.is_on("HIDE_UNDOC_MEMBERS"),
            undocumented_classes: extracts_all || !self.is_on("HIDE_UNDOC_CLASSES"),
        }
    }

    /// `*.dox` is also the name of files that hold only comments.
    pub fn holds_settings(&self) -> bool {
        ["INPUT", "PROJECT_NAME", "OUTPUT_DIRECTORY", "GENERATE_XML"].iter().any(|tag| self.tags.contains_key(*tag))
    }

    fn take_in(&mut self, lines: Vec<(String, Span)>, files: &Files, depth: usize) {
        let mut continued: Option<String> = None;
        for (line, span) in lines.iter().filter(|(line, _)| !line.trim_start().starts_with('#')) {
            let (tag, value) = match (continued.take(), line.split_once('=')) {
                (Some(tag), _) => (tag, line.as_str()),
                (None, Some((tag, value))) => {
                    let name = tag.trim_end_matches('+').trim().to_owned();
                    if !tag.ends_with('+') {
                        self.tags.insert(name.clone(), Vec::new());
                    }
                    (name, value)
                }
                (None, None) => continue,
            };
            let open = value.trim_end().strip_suffix('\\');
            let value = with_environment(open.unwrap_or(value));
            let words = words(&value).map(|word| Word { text: word.replace('"', ""), span: span.clone() });
            self.tags.entry(tag.clone()).or_default().extend(words.filter(|word| !word.text.is_empty()));
            if tag == "@INCLUDE" && depth < MAX_INCLUDE_DEPTH {
                self.include(value.trim().trim_matches('"'), files, depth);
            }
            continued = open.map(|_| tag);
        }
    }

    fn include(&mut self, name: &str, files: &Files, depth: usize) {
        let folders = self.words("@INCLUDE_PATH").iter().map(|word| self.path(word)).chain([self.folder.clone()]);
        let candidates: Vec<_> = folders.map(|folder| path::normalize(&folder.join(name))).collect();
        let source = candidates.iter().find_map(|file| files.read(file).ok());
        let is_new = candidates.iter().any(|file| !self.included.contains(file));
        self.included.extend(candidates);
        if let Some(source) = source.filter(|_| is_new) {
            self.take_in(lines(&source).map(|(line, span)| (line.to_owned(), span)).collect(), files, depth + 1);
        }
    }

    /// A name that has no value stays as it is: an empty one would turn `@X@/` into the whole disk.
    fn filled(&self, line: &str, variables: &BTreeMap<String, String>, config: &Config) -> String {
        let Some((tag, value)) = line.contains('@').then(|| line.split_at(line.find('=').map_or(0, |at| at + 1)))
        else {
            return line.to_owned();
        };
        let fill = |word: &str| {
            let (word, backslash) = word.strip_suffix('\\').map_or((word, ""), |word| (word, " \\"));
            let text =
                substitute(word, "@", "@", |name| variables.get(name).cloned().or_else(|| self.variable(name, config)));
            let is_list = variables.keys().any(|name| word == format!("@{name}@"));
            // The folder of a checkout may have a space in its name.
            let quote = if text.contains(' ') && !word.contains('"') && !is_list { "\"" } else { "" };
            format!("{quote}{text}{quote}{backslash}")
        };
        if !value.contains('@') {
            return line.to_owned();
        }
        tag.to_owned() + &words(value).map(fill).collect::<Vec<_>>().join(" ")
    }

    fn variable(&self, name: &str, config: &Config) -> Option<String> {
        let settings = &config.settings;
        match name {
            "CMAKE_CURRENT_SOURCE_DIR" | "CMAKE_CURRENT_LIST_DIR" | "srcdir" => Some(with_slashes(&self.folder)),
            _ if name.ends_with("SOURCE_DIR") || name.ends_with("top_srcdir") => {
                Some(with_slashes(&config.project_root))
            }
            "PROJECT_NAME" | "CMAKE_PROJECT_NAME" | "PACKAGE_NAME" => Some(settings.title.clone().unwrap_or_default()),
            _ if name == "VERSION" || name.ends_with("_VERSION") => Some(settings.version.clone().unwrap_or_default()),
            _ => None,
        }
    }
}

pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn lines(source: &Arc<Source>) -> impl Iterator<Item = (&str, Span)> {
    source.text.split('\n').scan(0, |start, line| {
        let span = source.span(*start + line.len() - line.trim_start().len()..*start + line.len());
        *start += line.len() + 1;
        Some((line, span))
    })
}

/// Splits at the spaces outside quotes.
fn words(value: &str) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut previous) = (false, ' ');
    let parts = value.split(move |c: char| {
        is_quoted ^= c == '"' && previous != '\\';
        previous = c;
        c.is_whitespace() && !is_quoted
    });
    parts.filter(|word| !word.is_empty())
}

/// Doxygen reads `$(NAME)` from the environment.
pub fn with_environment(text: &str) -> String {
    substitute(text, "$(", ")", |name| Some(std::env::var(name).unwrap_or_default()))
}

fn substitute(mut text: &str, open: &str, close: &str, value: impl Fn(&str) -> Option<String>) -> String {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    let mut result = String::new();
    while let Some((before, rest)) = text.split_once(open) {
        let named = rest.split_once(close).filter(|(name, _)| is_name(name));
        let (value, after) = named.and_then(|(name, after)| Some((value(name)?, after))).unwrap_or((open.into(), rest));
        result.extend([before, &value]);
        text = after;
    }
    result + text
}
