//! The command line: arguments, printing and exit status. Each command has a module.
//!
//! `report` prints progress and notes, and `reporting` prints findings.

mod api;
mod author;
mod build;
mod check;
mod docs;
mod doctor;
mod fetch;
mod header_changes;
mod help;
mod lsp;
mod publish;
mod publish_versions;
mod release;
mod report;
mod reporting;
mod serve;
mod since;
mod variant_findings;
mod watch;
mod watch_loop;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::thread;

use anyhow::{Result, bail};
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::{STACK_BYTES, interrupt};
use docs::{Docs, Programs};

/// Builds, checks and previews Markdown and reStructuredText documentation.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    build: build::Arguments,
    /// How many threads to use [default: one for each core]
    #[arg(short, long, global = true, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    settings: docs::SettingsOptions,
    #[command(flatten)]
    verbosity: report::Verbosity,
}

#[derive(Subcommand)]
enum Command {
    /// Check the docs and write the site (the default command)
    Build(build::Arguments),
    /// Report unindexed pages, broken links and other faults
    Check(check::Arguments),
    /// Ask about the symbols that the headers declare
    #[command(subcommand)]
    Api(api::Command),
    /// Download the inventories of the projects that the docs link to
    Fetch(fetch::Arguments),
    /// Build, and build again on every change
    Watch(watch::Arguments),
    /// Preview the site in a browser that follows every save
    Serve(serve::Arguments),
    /// Serve an editor as a language server, on standard input and output
    Lsp(lsp::Arguments),
    #[command(flatten)]
    Author(author::Command),
    /// Build, and copy the site into the folder that a web server or GitHub Pages serves
    Publish(publish::Arguments),
    #[command(flatten)]
    Release(release::Command),
    /// Say which other programs these docs need, which were found, and how to get the rest
    Doctor(doctor::Arguments),
    /// Print a script that completes docsbuild's commands and options in a shell
    Completions { shell: clap_complete::Shell },
}

/// The exit status if docsbuild could not do its job.
const FAILURE_STATUS: u8 = 2;

/// What a command that did its job says of the docs.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Clean,
    Faulty,
}

/// Runs the command line `arguments`, the first of which is the program's name.
///
/// The status is 0 if the docs are clean, 1 if they have errors, and 2 if docsbuild could not do
/// its job.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let cli = match parse(arguments) {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return ExitCode::from(if usage.use_stderr() { FAILURE_STATUS } else { 0 });
        }
    };
    cli.verbosity.apply();
    match on_large_stacks(cli) {
        Ok(Verdict::Clean) => ExitCode::SUCCESS,
        Ok(Verdict::Faulty) => ExitCode::from(1),
        Err(error) => {
            report::failure(&error);
            ExitCode::from(if interrupt::is_requested() { interrupt::EXIT_STATUS } else { FAILURE_STATUS })
        }
    }
}

/// Also refuses the command lines of which clap would silently drop a part.
fn parse(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> Result<Cli, clap::Error> {
    let mut program = help::with_examples(Cli::command());
    let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    let matches = program.try_get_matches_from_mut(&arguments)?;
    if has_dropped_a_set(&arguments, &matches) {
        return Err(program.error(ErrorKind::ArgumentConflict, "every '--set' must be on the same side of the command"));
    }
    if let Some(command) = matches.subcommand_name()
        && let Some(option) = build_option_before_command(&program, &matches)
    {
        return Err(program.error(ErrorKind::ArgumentConflict, format!("'{option}' must follow '{command}'")));
    }
    Cli::from_arg_matches(&matches)
}

/// If `--set` is given on both sides of the command, clap keeps only those after it.
fn has_dropped_a_set(arguments: &[OsString], matches: &ArgMatches) -> bool {
    let is_set = |argument: &&OsString| *argument == "--set" || argument.as_encoded_bytes().starts_with(b"--set=");
    let kept = matches.get_many::<String>("set").unwrap_or_default().count();
    arguments.iter().filter(is_set).count() > kept
}

/// The options of `build` are accepted without a command, and would have no effect before one.
fn build_option_before_command(program: &clap::Command, matches: &ArgMatches) -> Option<String> {
    for argument in program.get_arguments().filter(|argument| !argument.is_global_set()) {
        let id = argument.get_id().as_str();
        let has_value = matches.try_contains_id(id).unwrap_or(false);
        if has_value && matches.value_source(id) == Some(ValueSource::CommandLine) {
            return Some(argument.to_string());
        }
    }
    None
}

/// Deeply nested markup needs more stack than a thread has by default.
fn on_large_stacks(cli: Cli) -> Result<Verdict> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(cli.jobs.map_or(0, NonZeroUsize::get));
    // This fails only if the calling program has set up the pool already. That pool is then used.
    let _ = pool.stack_size(STACK_BYTES).build_global();
    let command = cli.command.unwrap_or(Command::Build(cli.build));
    let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(|| dispatch(command))?;
    match thread.join() {
        Ok(result) => result,
        Err(_) => bail!("this is a fault in docsbuild; please report it with the page that caused it"),
    }
}

fn dispatch(command: Command) -> Result<Verdict> {
    match command {
        Command::Build(arguments) => build::run(&arguments).inspect_err(|error| arguments.reporting.print_fatal(error)),
        Command::Check(arguments) => check::run(&arguments).inspect_err(|error| arguments.reporting.print_fatal(error)),
        Command::Api(command) => api::run(&command),
        Command::Fetch(arguments) => fetch::run(&arguments),
        Command::Watch(arguments) => watch::run(&arguments),
        Command::Serve(arguments) => serve::run(&arguments),
        Command::Lsp(arguments) => lsp::run(&arguments),
        Command::Author(command) => author::run(command),
        Command::Publish(arguments) => publish::run(&arguments),
        Command::Release(command) => release::run(command),
        Command::Doctor(arguments) => doctor::run(&arguments),
        Command::Completions { shell } => {
            help::print_completions(shell, Cli::command())?;
            Ok(Verdict::Clean)
        }
    }
}

/// Freeing a large site takes long, and the system reclaims it at once when the process ends.
fn leave_to_system<T>(value: T) {
    std::mem::forget(value);
}
