//! Prints findings, notes and summaries. A closed pipe ends the printing and nothing else.

use std::io::{self, BufWriter, Write};

use clap::{Args, ValueEnum};

use super::Verdict;
use crate::diagnostic::{Diagnostic, counted, human, json};

#[derive(Args, Default)]
pub struct Reporting {
    /// How to print findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    #[default]
    Human,
    Json,
}

impl Reporting {
    /// For `check`, whose findings are its output.
    pub fn print(&self, findings: &[Diagnostic]) -> Verdict {
        let _ = self.write(anstream::stdout().lock(), findings);
        self.verdict(findings)
    }

    /// For other commands, whose findings are remarks unless a program is to read them.
    pub fn remark(&self, findings: &[Diagnostic]) -> Verdict {
        if self.format != Format::Human {
            return self.print(findings);
        }
        let _ = self.write(anstream::stderr().lock(), findings);
        self.verdict(findings)
    }

    fn write(&self, out: impl Write, findings: &[Diagnostic]) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        match self.format {
            Format::Human => findings.iter().try_for_each(|finding| writeln!(out, "{}\n", human::render(finding)))?,
            Format::Json => writeln!(out, "{}", serde_json::to_string_pretty(&json::records(findings))?)?,
        }
        out.flush()
    }

    fn verdict(&self, findings: &[Diagnostic]) -> Verdict {
        if findings.iter().any(|finding| self.strict || finding.is_error()) { Verdict::Faulty } else { Verdict::Clean }
    }
}

/// "2 errors, 1 warning", or "no findings".
pub fn tally(findings: &[Diagnostic]) -> String {
    let errors = findings.iter().filter(|finding| finding.is_error()).count();
    let counts = [(errors, "error"), (findings.len() - errors, "warning")].into_iter().filter(|(count, _)| *count > 0);
    let phrases: Vec<_> = counts.map(|(count, noun)| counted(count, noun)).collect();
    if phrases.is_empty() { "no findings".to_owned() } else { phrases.join(", ") }
}

pub fn status(line: &str) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

pub fn notes<'a>(notes: impl IntoIterator<Item = &'a String>) {
    notes.into_iter().for_each(|note| status(&format!("\x1b[1mnote\x1b[0m: {note}")));
}

pub fn failure(error: &anyhow::Error) {
    let _ = writeln!(anstream::stderr(), "\x1b[1;91merror\x1b[0m: {error:#}");
}
