//! The commands about outside programs, and the progress of those that run.

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::Subcommand;

use super::{Verdict, report};
use crate::steps::Progress;

mod doctor;

#[derive(Subcommand)]
pub enum Command {
    /// Say which other programs these docs need, which were found, and how to get the rest
    Doctor(doctor::Arguments),
}

pub fn run(command: Command) -> Result<Verdict> {
    match command {
        Command::Doctor(arguments) => doctor::run(&arguments),
    }
}

/// A log gets only what has happened; a terminal also what is happening.
pub fn report_progress(title: &str, progress: Progress) {
    report::status(&match progress {
        Progress::Running(_) if !io::stderr().is_terminal() => return,
        Progress::Running(time) if time.is_zero() => format!("Running {title}"),
        Progress::Running(time) => format!("Still running {title} after {} s", time.as_secs()),
        Progress::Waiting => format!("Waiting for another build to finish {title}"),
        Progress::Finished(time) => format!("Ran {title} in {:.2} s", time.as_secs_f64()),
        Progress::Superseded => format!("Stopped {title}, since what it reads has changed"),
    });
}
