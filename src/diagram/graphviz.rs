//! Runs `dot`, and keeps what it drew for later builds.

use std::fs::{self, File};
use std::hash::{Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use xxhash_rust::xxh3::Xxh3Default;

use super::{Drawing, Problem, TIME_LIMIT};
use crate::diagnostic::Code;
use crate::source::build_folder;
use crate::steps;

pub const HOW_TO_INSTALL: &str = "install Graphviz, as by `apt install graphviz` or `brew install graphviz`";
const SOURCE_FILE: &str = "diagram.dot";
const SVG_FILE: &str = "diagram.svg";
const LOG_FILE: &str = "diagram.log";

pub fn find_dot() -> Option<PathBuf> {
    which::which("dot").ok()
}

pub fn draw(source: &str, layout: Option<&str>, id: &str, cache: &Path) -> Drawing {
    let Some(dot) = find_dot() else { return not_run("the program `dot` was not found") };
    let cache_file = cache.join(format!("{id}-{:x}.svg", hash_of_programs(&dot)));
    if let Ok(markup) = fs::read_to_string(&cache_file) {
        let drawing = Drawing::from_svg(&markup);
        if drawing.svg.is_some() {
            return drawing;
        }
    }
    let output = match run(&dot, source, layout) {
        Ok(output) => output,
        Err(error) => return not_run(&format!("`dot` could not be run: {error}")),
    };
    let messages: Vec<Message> = output.log.lines().filter_map(Message::read).collect();
    if let Some(error) = messages.iter().find(|message| message.is_error) {
        return Drawing::failed(error.line, error.text.clone());
    }
    let markup = match output.svg {
        Ok(markup) => with_own_ids(&markup, id),
        Err(reason) => return Drawing::failed(None, reason),
    };
    let mut drawing = Drawing::from_svg(&markup);
    for warning in messages {
        drawing.problems.push(Problem {
            code: Code::InvalidDiagram,
            line: warning.line,
            message: format!("Graphviz warns of this diagram: {}", warning.text),
            help: "correct it; the diagram is drawn all the same".to_owned(),
        });
    }
    // A drawing with a warning is not cached, so that every build reports the warning.
    if drawing.problems.is_empty() {
        // A cache that cannot be written costs only time.
        let _ = build_folder::create(cache).and_then(|()| fs::write(cache_file, markup));
    }
    drawing
}

fn not_run(reason: &str) -> Drawing {
    let message = format!("this diagram is shown as its source, since {reason}");
    let problem = Problem { code: Code::UnsupportedContent, line: None, message, help: HOW_TO_INSTALL.to_owned() };
    Drawing { svg: None, problems: vec![problem], should_retry: true }
}

/// Another release of Graphviz, or of docsbuild, may draw the same source differently.
fn hash_of_programs(dot: &Path) -> u64 {
    let mut hasher = Xxh3Default::new();
    let file = fs::metadata(dot).ok().map(|file| (file.len(), file.modified().ok()));
    (env!("CARGO_PKG_VERSION"), dot, file).hash(&mut hasher);
    hasher.finish()
}

struct Output {
    /// The error says why there is none.
    svg: Result<String, String>,
    /// What dot has printed to standard error.
    log: String,
}

fn run(dot: &Path, source: &str, layout: Option<&str>) -> io::Result<Output> {
    let folder = tempfile::tempdir()?;
    let path = |name: &str| folder.path().join(name);
    fs::write(path(SOURCE_FILE), source)?;
    let mut command = Command::new(dot);
    if let Some(engine) = layout {
        command.arg(format!("-K{engine}"));
    }
    command.args(["-Tsvg", SOURCE_FILE]).current_dir(folder.path());
    // With this variable, dot reads no file that a graph names, which might lie outside the project.
    command.env("SERVER_NAME", "docsbuild").env_remove("GV_FILE_PATH");
    command.stdout(File::create(path(SVG_FILE))?).stderr(File::create(path(LOG_FILE))?);
    let start = Instant::now();
    let status = steps::run_program(&mut command, || start.elapsed() > TIME_LIMIT)?;

    let read = |name: &str| fs::read(path(name)).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let svg = read(SVG_FILE)?;
    let svg = match status {
        None => Err(format!("`dot` took more than {} seconds", TIME_LIMIT.as_secs())),
        Some(status) if !status.success() => Err(format!("`dot` ended with {status}")),
        Some(_) if svg.is_empty() => Err("it holds no graph".to_owned()),
        Some(_) if svg.matches("</svg>").count() > 1 => Err("it holds more than one graph".to_owned()),
        Some(_) => Ok(svg),
    };
    Ok(Output { svg, log: read(LOG_FILE)? })
}

/// An error or a warning that dot has printed.
struct Message {
    is_error: bool,
    /// The line in the diagram's source, counted from 0.
    line: Option<usize>,
    text: String,
}

impl Message {
    /// Reads a line such as `Error: diagram.dot: syntax error in line 3 near '}'`.
    fn read(printed: &str) -> Option<Self> {
        let (level @ ("Error" | "Warning"), text) = printed.split_once(": ")? else { return None };
        let text = text.trim_start_matches(SOURCE_FILE).trim_start_matches(": ").trim();
        // dot has three messages for an image that it may not read.
        if text.contains("SERVER_NAME") || text.ends_with(" is unsafe") || text.starts_with("No or improper ") {
            return Some(Self { is_error: false, line: None, text: "it cannot show an image from a file".into() });
        }
        // The line number is taken out of the text: it counts from the start of the diagram, and not of the page.
        let (before, from_number) = text.split_once(" in line ").unwrap_or((text, ""));
        let after_number = from_number.trim_start_matches(|c: char| c.is_ascii_digit());
        let line = match from_number[..from_number.len() - after_number.len()].parse::<usize>() {
            Ok(number) => number.checked_sub(1),
            Err(_) => None,
        };
        let after = after_number.trim_start_matches(&format!(" of {SOURCE_FILE}"));
        Some(Self { is_error: level == "Error", line, text: format!("{before}{after}") })
    }
}

/// Puts `id` before each id, because dot calls the parts of every graph `node1`, `edge1` and so on. This cannot change
/// a label, since a quote in one is written `&quot;`.
fn with_own_ids(markup: &str, id: &str) -> String {
    markup.replace(" id=\"", &format!(" id=\"{id}-")).replace("=\"url(#", &format!("=\"url(#{id}-"))
}
