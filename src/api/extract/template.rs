//! Fills in the variables of a Doxyfile: CMake's `@NAME@` and `${NAME}`, and Doxygen's own `$(NAME)`.

use std::collections::BTreeMap;
use std::path::Path;

use super::doxyfile::with_slashes;
use crate::config::Config;

const CMAKE_MARKS: [(&str, &str); 2] = [("@", "@"), ("${", "}")];

pub struct Template<'a> {
    pub variables: &'a BTreeMap<String, String>,
    pub config: &'a Config,
    /// The Doxyfile's.
    pub folder: &'a Path,
}

impl Template<'_> {
    /// A name that has no value stays as it is: an empty one would turn `@X@/` into the whole disk.
    pub fn fill(&self, line: &str) -> String {
        let (tag, value) = line.split_at(line.find('=').map_or(0, |at| at + 1));
        let (mut is_quoted, mut previous) = (false, ' ');
        let pieces = value.split_inclusive(|c: char| {
            is_quoted ^= c == '"' && previous != '\\';
            previous = c;
            (c.is_whitespace() || c == ',') && !is_quoted
        });
        let mut filled = self.substitute(tag);
        for piece in pieces {
            let word = piece.trim_end_matches(|c: char| c.is_whitespace() || c == ',' || c == '\\');
            filled.extend([&self.fill_word(word), &piece[word.len()..]]);
        }
        filled
    }

    fn fill_word(&self, word: &str) -> String {
        let text = self.substitute(word);
        let is_whole_word = |name| CMAKE_MARKS.iter().any(|(open, close)| word == format!("{open}{name}{close}"));
        // The folder of a checkout may have a space or a comma in its name, but the user's variable may be a list.
        let needs_quotes = text.contains([' ', ',', '#']) && text != word && !word.contains('"');
        if needs_quotes && !self.variables.keys().any(is_whole_word) { format!("\"{text}\"") } else { text }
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

/// The first of CMake's variables that `word` still has.
pub fn unfilled_variable(word: &str) -> Option<&str> {
    let names = CMAKE_MARKS.iter().filter_map(|(open, close)| Some(word.split_once(open)?.1.split_once(close)?.0));
    names.into_iter().find(|name| is_name(name))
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
