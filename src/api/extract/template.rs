//! Fills in the variables of a Doxyfile: CMake's `@NAME@` and `${NAME}`, and Doxygen's own `$(NAME)`.

use std::collections::BTreeMap;
use std::path::Path;

use super::doxyfile::with_slashes;
use crate::config::Config;

/// What stands before and after the name of a variable.
const CMAKE_MARKS: [(&str, &str); 2] = [("@", "@"), ("${", "}")];

pub struct Template<'a> {
    pub variables: &'a BTreeMap<String, String>,
    pub config: &'a Config,
    /// The folder of the Doxyfile.
    pub folder: &'a Path,
}

impl Template<'_> {
    /// A variable that has no value stays as it is: an empty one would turn `@X@/` into the whole disk.
    pub fn fill(&self, line: &str) -> String {
        let value_start = line.find('=').map_or(0, |equals| equals + 1);
        let (tag, value) = line.split_at(value_start);
        let mut filled = self.substitute(tag);
        for piece in split_after_words(value) {
            let word = piece.trim_end_matches(|c: char| is_separator(c) || c == '\\');
            filled += &self.fill_word(word);
            filled += &piece[word.len()..];
        }
        filled
    }

    fn fill_word(&self, word: &str) -> String {
        let filled = self.substitute(word);
        // The folder of a checkout may have a space or a comma in its name.
        let would_be_split = filled != word && filled.contains([' ', ',', '#']) && !word.contains('"');
        // But the user's own variable may be meant as a list.
        if would_be_split && !self.is_users_variable(word) { format!("\"{filled}\"") } else { filled }
    }

    /// Whether all of `word` is one variable that the settings give a value.
    fn is_users_variable(&self, word: &str) -> bool {
        let mut names = CMAKE_MARKS.iter().filter_map(|(open, close)| word.strip_prefix(open)?.strip_suffix(close));
        names.any(|name| self.variables.contains_key(name))
    }

    fn substitute(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (open, close) in CMAKE_MARKS {
            text = substitute(&text, open, close, |name| self.variable(name));
        }
        text
    }

    fn variable(&self, name: &str) -> Option<String> {
        if let Some(value) = self.variables.get(name) {
            return Some(value.clone());
        }
        let Config { settings, project_root, .. } = self.config;
        match name {
            "CMAKE_CURRENT_SOURCE_DIR" | "CMAKE_CURRENT_LIST_DIR" | "srcdir" => Some(with_slashes(self.folder)),
            _ if name.ends_with("SOURCE_DIR") || name.ends_with("top_srcdir") => Some(with_slashes(project_root)),
            "PROJECT_NAME" | "CMAKE_PROJECT_NAME" | "PACKAGE_NAME" => Some(settings.title.clone().unwrap_or_default()),
            _ if name == "VERSION" || name.ends_with("_VERSION") => Some(settings.version.clone().unwrap_or_default()),
            _ => None,
        }
    }
}

/// Splits `value` after each separator that is not in quotes.
fn split_after_words(value: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut is_in_quotes = false;
    for (at, character) in value.char_indices() {
        if character == '"' && !value[..at].ends_with('\\') {
            is_in_quotes = !is_in_quotes;
        } else if is_separator(character) && !is_in_quotes {
            let end = at + character.len_utf8();
            pieces.push(&value[start..end]);
            start = end;
        }
    }
    pieces.push(&value[start..]);
    pieces
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || character == ','
}

/// The first of CMake's variables that `word` still has.
pub fn unfilled_variable(word: &str) -> Option<&str> {
    for (open, close) in CMAKE_MARKS {
        if let Some((_, after_open)) = word.split_once(open)
            && let Some((name, _)) = after_open.split_once(close)
            && is_name(name)
        {
            return Some(name);
        }
    }
    None
}

/// Doxygen reads `$(NAME)` from the environment.
pub fn with_environment(text: &str) -> String {
    substitute(text, "$(", ")", |name| Some(std::env::var(name).unwrap_or_default()))
}

fn substitute(mut text: &str, open: &str, close: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    let mut result = String::new();
    while let Some((before, rest)) = text.split_once(open) {
        result += before;
        if let Some((name, after)) = rest.split_once(close)
            && is_name(name)
            && let Some(value) = value_of(name)
        {
            result += &value;
            text = after;
        } else {
            result += open;
            text = rest;
        }
    }
    result + text
}

fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
}
