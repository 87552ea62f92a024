//! Prints findings, notes and summaries. A closed pipe ends the printing and nothing else; findings
//! that cannot be written for another reason are a failure.

use std::collections::BTreeMap;
use std::env;
use std::fs::OpenOptions;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use serde::Serialize;

use super::Verdict;
use crate::config::Config;
use crate::diagnostic::{Diagnostic, counted, github, human, json, sarif};
use crate::output::transaction;
use crate::source::path::shown;

static IS_QUIET: AtomicBool = AtomicBool::new(false);
static IS_VERBOSE: AtomicBool = AtomicBool::new(false);
/// Standard output holds one report at most.
static HAS_REPORTED: AtomicBool = AtomicBool::new(false);

#[derive(Args)]
pub struct Verbosity {
    /// Print only findings and failures
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Also print what is read and asked, and how many findings each code has
    #[arg(short, long, global = true, conflicts_with = "quiet")]
    verbose: bool,
}

impl Verbosity {
    pub fn apply(&self) {
        if self.quiet {
            crate::progress::hide();
        }
        IS_QUIET.store(self.quiet, Ordering::Relaxed);
        IS_VERBOSE.store(self.verbose, Ordering::Relaxed);
    }
}

#[derive(Args)]
pub struct Reporting {
    /// How to print findings [default: github under GitHub Actions, else human]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

/// For the commands that a person watches.
impl Default for Reporting {
    fn default() -> Self {
        Self { format: Some(Format::Human), strict: false }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Human,
    Json,
    Github,
    Sarif,
}

impl Reporting {
    /// For `check`, whose findings are its output.
    pub fn print(&self, findings: &[Diagnostic]) -> Result<Verdict> {
        HAS_REPORTED.store(true, Ordering::Relaxed);
        unless_pipe_closed(self.write(anstream::stdout().lock(), findings)).context("cannot write the report")?;
        Ok(self.conclude(findings))
    }

    /// For other commands, whose findings are remarks unless a program is to read them.
    pub fn remark(&self, findings: &[Diagnostic]) -> Result<Verdict> {
        if self.format() != Format::Human {
            return self.print(findings);
        }
        unless_pipe_closed(self.write(anstream::stderr().lock(), findings)).context("cannot write the report")?;
        Ok(self.conclude(findings))
    }

    /// Gives a program that reads the findings the place of the error that ended the command.
    pub fn print_fatal(&self, error: &anyhow::Error) {
        if let Some(human::Fatal(finding)) = error.downcast_ref()
            && self.format() != Format::Human
            && !HAS_REPORTED.load(Ordering::Relaxed)
        {
            // The error itself goes to standard error in any case.
            let _ = self.print(std::slice::from_ref(finding));
        }
    }

    /// Adds to the job summary, where there is one.
    pub fn summarize(&self, markdown: impl FnOnce() -> String) {
        if self.format() == Format::Github {
            add_to_job_summary(&markdown());
        }
    }

    fn format(&self) -> Format {
        self.format.unwrap_or(if is_on_github() { Format::Github } else { Format::Human })
    }

    fn write(&self, out: impl Write, findings: &[Diagnostic]) -> io::Result<()> {
        let (mut out, mut each) = (BufWriter::new(out), findings.iter());
        match self.format() {
            Format::Human => human::render_all(findings).try_for_each(|text| writeln!(out, "{}\n", loggable(&text)))?,
            Format::Github => each.try_for_each(|finding| writeln!(out, "{}", github::annotation(finding)))?,
            Format::Json => write_json(&mut out, &json::records(findings))?,
            Format::Sarif => write_json(&mut out, &sarif::log(findings))?,
        }
        out.flush()
    }

    fn conclude(&self, findings: &[Diagnostic]) -> Verdict {
        self.summarize(|| github::summary(findings, &tally(findings)));
        let mut counts = BTreeMap::new();
        findings.iter().for_each(|finding| *counts.entry(finding.code.name()).or_insert(0) += 1);
        counts.iter().for_each(|(code, count)| detail(&format!("{count:>5} {code}")));
        self.verdict(findings)
    }

    pub fn verdict(&self, findings: &[Diagnostic]) -> Verdict {
        if findings.iter().any(|finding| self.strict || finding.is_error()) { Verdict::Faulty } else { Verdict::Clean }
    }
}

/// A reader such as `head` closes the pipe once it has what it wants.
pub fn unless_pipe_closed(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// The escape reads as the same JSON, and as no command to GitHub's runner.
fn write_json(mut out: impl Write, value: &impl Serialize) -> io::Result<()> {
    writeln!(out, "{}", serde_json::to_string_pretty(value)?.replace("##[", "#\\u0023["))
}

/// Appends Markdown to the page that GitHub shows for the job.
fn add_to_job_summary(markdown: &str) {
    let Some(file) = env::var_os("GITHUB_STEP_SUMMARY").filter(|file| !file.is_empty()) else { return };
    let opened = OpenOptions::new().create(true).append(true).open(file);
    if let Err(error) = opened.and_then(|mut file| file.write_all(markdown.as_bytes())) {
        notes([&format!("cannot write the job summary to the file in GITHUB_STEP_SUMMARY: {error}")]);
    }
}

fn is_on_github() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

pub fn loggable(text: &str) -> String {
    if is_on_github() { github::without_commands(text) } else { text.to_owned() }
}

/// "2 errors, 1 warning", or "no findings".
pub fn tally(findings: &[Diagnostic]) -> String {
    let errors = findings.iter().filter(|finding| finding.is_error()).count();
    let counts = [(errors, "error"), (findings.len() - errors, "warning")].into_iter().filter(|(count, _)| *count > 0);
    let phrases: Vec<_> = counts.map(|(count, noun)| counted(count, noun)).collect();
    if phrases.is_empty() { "no findings".to_owned() } else { phrases.join(", ") }
}

/// Even under `--quiet`.
pub fn always(line: &str) {
    let _ = writeln!(anstream::stderr(), "{}", loggable(line));
}

pub fn status(line: &str) {
    if !IS_QUIET.load(Ordering::Relaxed) {
        always(line);
    }
}

/// Only under `--verbose`.
pub fn detail(line: &str) {
    if IS_VERBOSE.load(Ordering::Relaxed) {
        always(line);
    }
}

/// Which folders and settings were found, for those who wonder why a setting has no effect.
pub fn setup(config: &Config) {
    detail(&format!("Docs folder: {}", shown(&config.docs)));
    detail(&format!("Project root: {}", shown(&config.project_root)));
    for file in config.dependencies.iter().filter(|file| file.is_file()) {
        detail(&format!("Settings: {}", shown(file)));
    }
    if transaction::is_unfinished(&config.docs) {
        notes([&"a command that changes the sources has not finished; if it was killed, `docsbuild check --fix` takes its changes back".to_owned()]);
    }
}

pub fn notes<'a>(notes: impl IntoIterator<Item = &'a String>) {
    notes.into_iter().for_each(|note| status(&format!("\x1b[1mnote\x1b[0m: {note}")));
}

pub fn kept_files(files: &[PathBuf]) {
    for file in files {
        notes([&format!("{} is no longer built, but stays, since it may have been changed by hand", shown(file))]);
    }
}

pub fn failure(error: &anyhow::Error) {
    always(&format!("\x1b[1;91merror\x1b[0m: {error:#}"));
}
