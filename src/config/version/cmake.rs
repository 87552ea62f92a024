//! The version in a `CMakeLists.txt`, as far as `set()` tells the variables in it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::regex;

/// Bounds a file that doubles a variable on every line.
const MAX_VALUE_BYTES: usize = 256;

struct Command<'t> {
    /// In lower case.
    name: String,
    arguments: Vec<&'t str>,
}

pub fn version(text: &str) -> Option<String> {
    let mut variables: BTreeMap<&str, String> = BTreeMap::new();
    let mut version = None;
    for Command { name, arguments } in commands(text) {
        let after_keyword = arguments.iter().skip_while(|argument| **argument != "VERSION").nth(1);
        let given = after_keyword.and_then(|argument| expand(argument, &variables));
        match (name.as_str(), &arguments[..]) {
            ("set", [variable, value, ..]) => match expand(value, &variables) {
                Some(value) => {
                    variables.insert(variable, value);
                }
                None => {
                    variables.remove(variable);
                }
            },
            // ROCm's macro replaces the project's version.
            ("rocm_setup_version", _) if given.is_some() => return given,
            ("project", _) if version.is_none() => version = given,
            _ => {}
        }
    }
    version
}

/// `None` if `argument` has a variable whose value is not known.
fn expand(argument: &str, variables: &BTreeMap<&str, String>) -> Option<String> {
    let mut pieces = argument.split("${");
    let mut value = pieces.next()?.to_owned();
    for piece in pieces {
        let (name, after) = piece.split_once('}')?;
        value += variables.get(name)?;
        value += after;
    }
    if value.is_empty() || value.len() > MAX_VALUE_BYTES { None } else { Some(value) }
}

fn commands(text: &str) -> Vec<Command<'_>> {
    // A token is a bracket comment, a line comment, a quoted argument, a parenthesis or a word.
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| regex(r##"(?s)#\[=*\[.*?\]=*\]|#[^\n]*|"(?:\\.|[^"\\])*"|[()]|[^\s()#"]+"##));
    let mut commands: Vec<Command> = Vec::new();
    let mut depth: usize = 0;
    for token in TOKEN.find_iter(text).map(|token| token.as_str()) {
        match token {
            "(" => depth += 1,
            ")" => depth = depth.saturating_sub(1),
            _ if token.starts_with('#') => {}
            _ if depth == 0 => commands.push(Command { name: token.to_ascii_lowercase(), arguments: Vec::new() }),
            _ => {
                if let Some(command) = commands.last_mut() {
                    command.arguments.push(token.trim_matches('"'));
                }
            }
        }
    }
    commands
}
