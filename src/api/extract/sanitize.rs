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

static COMMAND: LazyLock<Regex> = LazyLock::new(|| regex(r"(?<mark>[\\@])(?<name>[a-zA-Z]\w*)"));
static PLAIN_INCLUDE: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"^\s*#\s*(?:include|import)\s*["<](?<file>[^">]+)[">](?<rest>.*)$"#));
static OTHER_DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^\s*#\s*(?:define|undef|if|ifdef|ifndef|elif|else|endif|pragma|error|warning)\b"));
/// An alias's argument, such as `\1`, that touches a command or letters.
static JOINED_ARGUMENT: LazyLock<Regex> = LazyLock::new(|| regex(r"[\\@]\w*\\\d|\\\d+[a-zA-Z\\@]"));

fn regex(pattern: &'static str) -> Regex {
    Regex::new(pattern).expect("it is a constant")
}

/// Returns the text of `file` as Doxygen may see it.
///
/// `find_included` is called for each `#include`. It returns the copy of that file, if the file is the project's.
pub fn source(text: &str, file: &Path, mut find_included: impl FnMut(&str) -> Option<PathBuf>) -> String {
    let is_markdown = file.extension().is_some_and(|extension| extension == "md");
    let mut sanitized = String::with_capacity(text.len());
    // Doxygen takes a lone carriage return for the end of a line too.
    for line in without_file_commands(text).replace("\r\n", "\n").split(['\n', '\r']) {
        if let Some(include) = PLAIN_INCLUDE.captures(line) {
            let copy = find_included(&include["file"]);
            if leads_only_downwards(&include["file"]) {
                sanitized += line;
            } else {
                if let Some(copy) = copy {
                    sanitized += &format!("#include \"{}\"", with_slashes(&copy));
                }
                sanitized += &include["rest"];
            }
        } else if is_markdown || !may_be_hidden_include(line) || OTHER_DIRECTIVE.is_match(line) {
            sanitized += line;
        }
        sanitized.push('\n');
    }
    sanitized
}

/// Whether `path` is relative and has no `..`, so that it cannot lead out of the copy.
fn leads_only_downwards(path: &str) -> bool {
    path.split(['/', '\\']).all(|part| !part.is_empty() && part != ".." && !part.contains(':'))
}

/// Whether the line could be an `#include` whose file a macro names, or one that goes on in the next line.
fn may_be_hidden_include(line: &str) -> bool {
    let after_comment = line.rsplit("*/").next().unwrap_or(line);
    let is_directive =
        [line, after_comment].iter().any(|text| text.trim_start_matches(['\u{feff}', ' ', '\t']).starts_with('#'));
    is_directive && (line.contains("include") || line.contains("import") || line.contains("/*") || line.ends_with('\\'))
}

fn without_file_commands(text: &str) -> String {
    let replaced = COMMAND.replace_all(text, |command: &Captures| match &command["name"] {
        // Its comment is a page, and must not become the comment of what follows.
        "example" => format!("{}page", &command["mark"]),
        name if reads_file(name) || CONTINUING_COMMANDS.contains(&name) => format!("{}noop ", &command["mark"]),
        _ => command[0].to_owned(),
    });
    replaced.into_owned()
}

fn reads_file(command: &str) -> bool {
    let is_form_of = |known: &&str| matches!(command.strip_prefix(known), Some("" | "lineno" | "doc"));
    FILE_COMMANDS.iter().any(is_form_of)
}

/// `definition` is as in `name{1}=text`. Returns `None` if the alias could put a command together from pieces.
pub fn alias(definition: &str) -> Option<String> {
    let (name, text) = definition.split_once('=')?;
    if JOINED_ARGUMENT.is_match(text) {
        return None;
    }
    // The space keeps its end from joining what follows its use.
    Some(format!("{name}={} ", without_file_commands(text)))
}
