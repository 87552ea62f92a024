//! The command line: arguments, printing and exit status. Each command has a module.

mod api;
mod author;
mod build;
mod check;
mod docs;
mod drift;
mod editions;
mod fetch;
mod help;
mod lsp;
mod programs;
mod publish;
mod publish_versions;
mod release;
mod report;
mod serve;
mod since;
mod watch;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::thread;

use anyhow::{Result, anyhow};
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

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
    #[command(flatten)]
    Programs(programs::Command),
    /// Print a script that completes docsbuild's commands and options in a shell
    Completions { shell: clap_complete::Shell },
}

/// How a command that did its job found the docs.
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
            return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
        }
    };
    cli.verbosity.apply();
    match on_large_stacks(cli) {
        Ok(Verdict::Clean) => ExitCode::SUCCESS,
        Ok(Verdict::Faulty) => ExitCode::from(1),
        Err(error) => {
            report::failure(&error);
            ExitCode::from(if interrupt::is_requested() { interrupt::EXIT_STATUS } else { 2 })
        }
    }
}

/// Only global options may stand before a command: `build`'s would be lost there without a word.
fn parse(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> Result<Cli, clap::Error> {
    let mut program = help::with_examples(Cli::command());
    let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    let matches = program.try_get_matches_from_mut(&arguments)?;
    // Clap keeps only those after the command, if there are any.
    let is_set = |argument: &&OsString| *argument == "--set" || argument.as_encoded_bytes().starts_with(b"--set=");
    if arguments.iter().filter(is_set).count() > matches.get_many::<String>("set").map_or(0, Iterator::count) {
        return Err(program.error(ErrorKind::ArgumentConflict, "every '--set' must be on the same side of the command"));
    }
    let is_given = |argument: &&clap::Arg| {
        matches.try_contains_id(argument.get_id().as_str()).is_ok_and(|is_set| is_set)
            && matches.value_source(argument.get_id().as_str()) == Some(ValueSource::CommandLine)
    };
    let stray = program.get_arguments().filter(|argument| !argument.is_global_set()).find(is_given);
    match stray.map(ToString::to_string).zip(matches.subcommand_name()) {
        Some((stray, name)) => {
            Err(program.error(ErrorKind::ArgumentConflict, format!("'{stray}' must follow '{name}'")))
        }
        None => Cli::from_arg_matches(&matches),
    }
}

fn on_large_stacks(cli: Cli) -> Result<Verdict> {
    // It fails only if the calling program has set up the pool, which then serves.
    let _ = rayon::ThreadPoolBuilder::new()
        .num_threads(cli.jobs.map_or(0, NonZeroUsize::get))
        .stack_size(STACK_BYTES)
        .build_global();
    let command = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(|| dispatch(cli.command.unwrap_or(Command::Build(cli.build))))?;
    command
        .join()
        .map_err(|_| anyhow!("this is a fault in docsbuild; please report it with the page that caused it"))?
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
        Command::Programs(command) => programs::run(command),
        Command::Completions { shell } => {
            help::print_completions(shell, Cli::command())?;
            Ok(Verdict::Clean)
        }
    }
}
