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
    let cached = cache.join(format!("{id}-{:x}.svg", stamp(&dot)));
    if let Ok(markup) = fs::read_to_string(&cached)
        && let drawing @ Drawing { svg: Some(_), .. } = Drawing::of(&markup)
    {
        return drawing;
    }
    let (svg, log) = match run(&dot, source, layout) {
        Ok(output) => output,
        Err(error) => return not_run(&format!("`dot` could not be run: {error}")),
    };
    let markup = match (svg, complaints(&log).find(|complaint| complaint.is_error)) {
        (_, Some(error)) => return Drawing::failed(error.line, error.text),
        (Err(reason), None) => return Drawing::failed(None, reason),
        (Ok(markup), None) => with_own_ids(&markup, id),
    };
    let mut drawing = Drawing::of(&markup);
    drawing.problems.extend(complaints(&log).map(|complaint| Problem {
        code: Code::InvalidDiagram,
        line: complaint.line,
        message: format!("Graphviz warns of this diagram: {}", complaint.text),
        help: "correct it; the diagram is drawn all the same".to_owned(),
    }));
    // One with a warning is drawn again, so that every build reports it. A cache that cannot be written costs only time.
    if drawing.problems.is_empty() {
        let _ = build_folder::create(cache).and_then(|()| fs::write(cached, markup));
    }
    drawing
}

fn not_run(reason: &str) -> Drawing {
    let message = format!("this diagram is shown as its source, since {reason}");
    let problem = Problem { code: Code::UnsupportedContent, line: None, message, help: HOW_TO_INSTALL.to_owned() };
    Drawing { svg: None, problems: vec![problem], is_provisional: true }
}

/// Another release of Graphviz, or of docsbuild, may draw otherwise.
fn stamp(dot: &Path) -> u64 {
    let mut hasher = Xxh3Default::new();
    let file = fs::metadata(dot).ok().map(|file| (file.len(), file.modified().ok()));
    (env!("CARGO_PKG_VERSION"), dot, file).hash(&mut hasher);
    hasher.finish()
}

/// The SVG or why there is none, and what dot printed.
fn run(dot: &Path, source: &str, layout: Option<&str>) -> io::Result<(Result<String, String>, String)> {
    let folder = tempfile::tempdir()?;
    let path = |name: &str| folder.path().join(name);
    fs::write(path(SOURCE_FILE), source)?;
    let mut command = Command::new(dot);
    command.args(layout.map(|engine| format!("-K{engine}"))).args(["-Tsvg", SOURCE_FILE]).current_dir(folder.path());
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
    Ok((svg, read(LOG_FILE)?))
}

struct Complaint {
    is_error: bool,
    line: Option<usize>,
    text: String,
}

/// Reads lines such as `Error: diagram.dot: syntax error in line 3 near '}'`.
fn complaints(log: &str) -> impl Iterator<Item = Complaint> {
    log.lines().filter_map(|line| {
        let (level, text) = line.split_once(": ").filter(|(level, _)| matches!(*level, "Error" | "Warning"))?;
        let text = text.trim_start_matches(SOURCE_FILE).trim_start_matches(": ").trim();
        // dot says it three times.
        if text.contains("SERVER_NAME") || text.ends_with(" is unsafe") || text.starts_with("No or improper ") {
            return Some(Complaint { is_error: false, line: None, text: "it cannot show an image from a file".into() });
        }
        // The number counts from the start of the diagram, and the finding has the page's own.
        let (before, after) = text.split_once(" in line ").unwrap_or((text, ""));
        let rest = after.trim_start_matches(|c: char| c.is_ascii_digit());
        let number: Option<usize> = after[..after.len() - rest.len()].parse().ok();
        let rest = rest.trim_start_matches(&format!(" of {SOURCE_FILE}"));
        let line = number.and_then(|number| number.checked_sub(1));
        Some(Complaint { is_error: level == "Error", line, text: format!("{before}{rest}") })
    })
}

/// dot calls the parts of every graph `node1`, `edge1` and so on. A quote in a label is written `&quot;`.
fn with_own_ids(markup: &str, id: &str) -> String {
    markup.replace(" id=\"", &format!(" id=\"{id}-")).replace("=\"url(#", &format!("=\"url(#{id}-"))
}
