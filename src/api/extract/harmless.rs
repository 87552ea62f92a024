//! Takes out of sources and aliases all that would make Doxygen read a file of their choosing.
//! Every line keeps its number.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::doxyfile::with_slashes;

/// How the names of the commands that read a file start, as in `\includelineno` and `\snippetdoc`.
const FILE_COMMANDS: [&str; 19] = [
    "include",
    "snippet",
    "dontinclude",
    "verbinclude",
    "htmlinclude",
    "latexinclude",
    "rtfinclude",
    "maninclude",
    "docbookinclude",
    "xmlinclude",
    "example",
    "image",
    "dotfile",
    "mscfile",
    "diafile",
    "plantumlfile",
    "mermaidfile",
    "cite",
    "doxyconfig",
];
/// They go on reading the file that `\dontinclude` has named.
const CONTINUING_COMMANDS: [&str; 4] = ["line", "skip", "skipline", "until"];

static COMMAND: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"([\\@])([a-zA-Z]\w*)").expect("it is a constant"));

/// `find` gives the place in the copy of the file that an `#include` names, if that is the project's.
pub fn source(text: &str, file: &Path, mut find: impl FnMut(&str) -> Option<PathBuf>) -> String {
    static PLAIN_INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^\s*#\s*(?:include|import)\s*(["<])([^">]+)([">])(.*)$"#).expect("it is a constant")
    });
    static OTHER_DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^\s*#\s*(?:define|undef|if|ifdef|ifndef|elif|else|endif|pragma|error|warning)\b")
            .expect("it is a constant")
    });
    let is_markdown = file.extension().is_some_and(|extension| extension == "md");
    let mut harmless = String::with_capacity(text.len());
    // Doxygen takes a lone carriage return for the end of a line too.
    for line in without_file_commands(text).replace("\r\n", "\n").split(['\n', '\r']) {
        if let Some(parts) = PLAIN_INCLUDE.captures(line) {
            let name = &parts[2];
            let place = find(name);
            let stays_below =
                name.split(['/', '\\']).all(|part| !part.is_empty() && part != ".." && !part.contains(':'));
            match place {
                _ if stays_below => harmless += line,
                Some(place) => harmless += &format!("#include \"{}\"{}", with_slashes(&place), &parts[4]),
                None => harmless += &parts[4],
            }
        } else if is_markdown || !may_be_hidden_include(line) || OTHER_DIRECTIVE.is_match(line) {
            harmless += line;
        }
        harmless.push('\n');
    }
    harmless
}

/// Such as one whose file a macro names, or one that goes on in the next line.
fn may_be_hidden_include(line: &str) -> bool {
    let code = line.rsplit("*/").next().unwrap_or(line);
    let is_directive =
        [line, code].iter().any(|text| text.trim_start_matches(['\u{feff}', ' ', '\t']).starts_with('#'));
    is_directive && (line.contains("include") || line.contains("import") || line.contains("/*") || line.ends_with('\\'))
}

fn without_file_commands(text: &str) -> String {
    let replaced = COMMAND.replace_all(text, |parts: &Captures| match &parts[2] {
        // Its comment is a page, and must not become that of what follows.
        "example" => format!("{}page", &parts[1]),
        name if reads_file(name) || CONTINUING_COMMANDS.contains(&name) => format!("{}noop ", &parts[1]),
        _ => parts[0].to_owned(),
    });
    replaced.into_owned()
}

fn reads_file(command: &str) -> bool {
    let is_form_of = |known: &&str| matches!(command.strip_prefix(known), Some("" | "lineno" | "doc"));
    FILE_COMMANDS.iter().any(is_form_of)
}

/// `definition` is as in `name{1}=text`. `None` if it could put a command together from pieces.
pub fn alias(definition: &str) -> Option<String> {
    static JOINED_ARGUMENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\\@]\w*\\\d|\\\d+[a-zA-Z\\@]").expect("it is a constant"));
    let (name, text) = definition.split_once('=')?;
    if JOINED_ARGUMENT.is_match(text) {
        return None;
    }
    // The space keeps its end from joining what follows its use.
    Some(format!("{name}={} ", without_file_commands(text)))
}
