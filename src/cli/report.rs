//! Prints progress, notes and failures on standard error. Findings are printed by `reporting`.

use std::env;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;

use crate::config::Config;
use crate::diagnostic::{Diagnostic, counted, github};
use crate::edit::Plan;
use crate::output::transaction;
use crate::source::path::{printable, shown};
use crate::steps::Progress;

static IS_QUIET: AtomicBool = AtomicBool::new(false);
static IS_VERBOSE: AtomicBool = AtomicBool::new(false);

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

/// Prints even under `--quiet`.
pub fn always(line: &str) {
    let _ = writeln!(anstream::stderr(), "{}", safe_for_log(line));
}

/// Prints unless `--quiet` is given.
pub fn status(line: &str) {
    if !IS_QUIET.load(Ordering::Relaxed) {
        always(line);
    }
}

/// Prints only under `--verbose`.
pub fn detail(line: &str) {
    if IS_VERBOSE.load(Ordering::Relaxed) {
        always(line);
    }
}

pub fn note(text: impl Display) {
    status(&format!("\x1b[1mnote\x1b[0m: {text}"));
}

pub fn notes(texts: impl IntoIterator<Item = impl Display>) {
    for text in texts {
        note(text);
    }
}

/// The line for a warning that is no finding, because it has no place in the docs.
pub fn warning_line(text: &str) -> String {
    format!("\x1b[1;33mwarning\x1b[0m: {text}")
}

pub fn failure(error: &anyhow::Error) {
    always(&format!("\x1b[1;91merror\x1b[0m: {error:#}"));
}

/// Says which folders and settings were found, for those who wonder why a setting has no effect.
pub fn setup(config: &Config) {
    detail(&format!("Docs folder: {}", shown(&config.docs)));
    detail(&format!("Project root: {}", shown(&config.project_root)));
    for file in config.dependencies.iter().filter(|file| file.is_file()) {
        detail(&format!("Settings: {}", shown(file)));
    }
    if transaction::is_unfinished(&config.docs) {
        note(
            "a command that changes the sources has not finished; \
             if it was killed, `docsbuild check --fix` takes its changes back",
        );
    }
}

/// For a step or Doxygen. A log gets only what has happened, and a terminal also what is happening.
pub fn progress(title: &str, progress: Progress) {
    let line = match progress {
        Progress::Running(_) if !io::stderr().is_terminal() => return,
        Progress::Running(time) if time.is_zero() => format!("Running {title}"),
        Progress::Running(time) => format!("Still running {title} after {} s", time.as_secs()),
        Progress::Waiting => format!("Waiting for another build to finish {title}"),
        Progress::Finished(time) => format!("Ran {title} in {:.2} s", time.as_secs_f64()),
        Progress::Superseded => format!("Stopped {title}, since what it reads has changed"),
    };
    status(&line);
}

/// For the changes that a command has made to the sources.
pub fn changes(plan: &Plan) {
    for line in &plan.lines {
        status(&printable(line));
    }
    notes(&plan.notes);
}

/// The changes are all that a dry run is for, so `--quiet` does not hide them.
pub fn dry_run(plan: &Plan) {
    for line in &plan.lines {
        always(&printable(line));
    }
    notes(&plan.notes);
    status("This was a dry run: nothing was changed");
}

pub fn kept_files(files: &[PathBuf]) {
    for file in files {
        note(format!("{} is no longer built, but stays, since it may have been changed by hand", shown(file)));
    }
}

/// "2 errors, 1 warning", or "no findings".
pub fn tally(findings: &[Diagnostic]) -> String {
    let errors = findings.iter().filter(|finding| finding.is_error()).count();
    let warnings = findings.len() - errors;
    match (errors, warnings) {
        (0, 0) => "no findings".to_owned(),
        (_, 0) => counted(errors, "error"),
        (0, _) => counted(warnings, "warning"),
        _ => format!("{}, {}", counted(errors, "error"), counted(warnings, "warning")),
    }
}

pub fn is_on_github() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// Under GitHub Actions, text from the docs must not read as a command to the runner.
pub fn safe_for_log(text: &str) -> String {
    if is_on_github() { github::without_commands(text) } else { text.to_owned() }
}

/// A reader such as `head` closes the pipe once it has what it wants, which is no failure.
pub fn ignore_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}
