//! Prints the findings in the format that was asked for, and says whether they fail the command.

use std::collections::BTreeMap;
use std::fs::OpenOptions;
use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, slice};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use serde::Serialize;

use super::{Verdict, report};
use crate::diagnostic::{Diagnostic, github, human, json, sarif};

/// A program that reads standard output expects one report at most.
static HAS_PRINTED_REPORT: AtomicBool = AtomicBool::new(false);

#[derive(Args)]
pub struct Reporting {
    /// How to print findings [default: github under GitHub Actions, else human]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Human,
    Json,
    Github,
    Sarif,
}

impl Reporting {
    /// For `watch` and `serve`, which a person watches.
    pub const HUMAN: Self = Self { format: Some(Format::Human), strict: false };

    /// For `check`, whose findings are its output, and so go to standard output.
    pub fn print_as_output(&self, findings: &[Diagnostic]) -> Result<Verdict> {
        HAS_PRINTED_REPORT.store(true, Ordering::Relaxed);
        self.print_to(anstream::stdout().lock(), findings)
    }

    /// For the other commands. Their findings go to standard error, unless a program is to read them.
    pub fn print(&self, findings: &[Diagnostic]) -> Result<Verdict> {
        if self.format() == Format::Human {
            self.print_to(anstream::stderr().lock(), findings)
        } else {
            self.print_as_output(findings)
        }
    }

    /// Gives a program that reads the findings the place of the error that ended the command.
    pub fn print_fatal(&self, error: &anyhow::Error) {
        if let Some(human::Fatal(finding)) = error.downcast_ref()
            && self.format() != Format::Human
            && !HAS_PRINTED_REPORT.load(Ordering::Relaxed)
        {
            // The error itself goes to standard error in any case.
            let _ = self.print_as_output(slice::from_ref(finding));
        }
    }

    /// Appends to the page that GitHub shows for the job, if there is one.
    pub fn add_to_job_summary(&self, markdown: impl FnOnce() -> String) {
        let file = env::var_os("GITHUB_STEP_SUMMARY").unwrap_or_default();
        if self.format() != Format::Github || file.is_empty() {
            return;
        }
        let opened = OpenOptions::new().create(true).append(true).open(file);
        if let Err(error) = opened.and_then(|mut file| file.write_all(markdown().as_bytes())) {
            report::note(format!("cannot write the job summary to the file in GITHUB_STEP_SUMMARY: {error}"));
        }
    }

    pub fn verdict(&self, findings: &[Diagnostic]) -> Verdict {
        let fails = if self.strict { !findings.is_empty() } else { findings.iter().any(Diagnostic::is_error) };
        if fails { Verdict::Faulty } else { Verdict::Clean }
    }

    fn format(&self) -> Format {
        match self.format {
            Some(format) => format,
            None if report::is_on_github() => Format::Github,
            None => Format::Human,
        }
    }

    fn print_to(&self, out: impl Write, findings: &[Diagnostic]) -> Result<Verdict> {
        report::ignore_closed_pipe(write(out, self.format(), findings)).context("cannot write the report")?;
        self.add_to_job_summary(|| github::summary(findings, &report::tally(findings)));
        print_counts_by_code(findings);
        Ok(self.verdict(findings))
    }
}

fn write(out: impl Write, format: Format, findings: &[Diagnostic]) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    match format {
        Format::Human => {
            for text in human::render_all(findings) {
                writeln!(out, "{}\n", report::safe_for_log(&text))?;
            }
        }
        Format::Github => {
            for finding in findings {
                writeln!(out, "{}", github::annotation(finding))?;
            }
        }
        Format::Json => write_json(&mut out, &json::records(findings))?,
        Format::Sarif => write_json(&mut out, &sarif::log(findings))?,
    }
    out.flush()
}

fn write_json(mut out: impl Write, value: &impl Serialize) -> io::Result<()> {
    // GitHub's runner would take `##[` for a command. With an escape it is the same JSON.
    let text = serde_json::to_string_pretty(value)?.replace("##[", "#\\u0023[");
    writeln!(out, "{text}")
}

fn print_counts_by_code(findings: &[Diagnostic]) {
    let mut counts = BTreeMap::new();
    for finding in findings {
        *counts.entry(finding.code.name()).or_insert(0) += 1;
    }
    for (code, count) in counts {
        report::detail(&format!("{count:>5} {code}"));
    }
}
