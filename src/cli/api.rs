//! `docsbuild api coverage` and `docsbuild api diff`

use std::io::{self, Write};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Subcommand, ValueEnum};

use super::since::MergeBase;
use super::{Docs, Programs, Verdict, report};
use crate::api::PublicSymbol;
use crate::api_changes::{self, Coverage};
use crate::diagnostic::counted;
use crate::pipeline::{Changes, Pipeline};
use crate::site::Site;
use crate::source::path::printable;

#[derive(Subcommand)]
pub enum Command {
    /// List the public symbols that lack a comment or appear nowhere on the site
    Coverage(CoverageArguments),
    /// List the symbols that were added, removed, renamed, changed or deprecated
    Diff(DiffArguments),
}

#[derive(Args)]
pub struct CoverageArguments {
    #[command(flatten)]
    docs: Docs,
    /// `json` lists every symbol, covered or not
    #[arg(long, value_enum, default_value_t = CoverageFormat::Human)]
    format: CoverageFormat,
    /// Fail if fewer of the symbols than this have a comment and are on the site
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    min: Option<f64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum CoverageFormat {
    Human,
    Json,
}

#[derive(Args)]
pub struct DiffArguments {
    #[command(flatten)]
    docs: Docs,
    /// Compare with the merge base of HEAD and this branch, tag or commit
    #[arg(long, value_name = "REF")]
    since: String,
    /// `markdown` suits release notes
    #[arg(long, value_enum, default_value_t = DiffFormat::Human)]
    format: DiffFormat,
}

#[derive(Clone, Copy, ValueEnum)]
enum DiffFormat {
    Human,
    Json,
    Markdown,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    match text.trim_end_matches('%').parse() {
        Ok(number) if (0.0..=100.0).contains(&number) => Ok(number),
        _ => Err("write a number from 0 to 100"),
    }
}

pub fn run(command: &Command) -> Result<Verdict> {
    match command {
        Command::Coverage(arguments) => coverage(arguments),
        Command::Diff(arguments) => diff(arguments),
    }
}

fn coverage(arguments: &CoverageArguments) -> Result<Verdict> {
    let (site, symbols) = site_and_symbols(&mut pipeline_with_doxygen(&arguments.docs)?)?;
    let coverage = Coverage::new(&symbols, &site);
    print(&match arguments.format {
        CoverageFormat::Human => coverage.as_text(),
        CoverageFormat::Json => format!("{:#}\n", coverage.as_json()),
    })?;
    let percent = coverage.percent();
    report::status(&format!(
        "{percent}% of {} have a comment and are on the site",
        counted(symbols.len(), "public symbol")
    ));
    match arguments.min {
        Some(minimum) if percent < minimum => {
            report::always(&format!("That is less than the {minimum}% that --min asks for"));
            Ok(Verdict::Faulty)
        }
        _ => Ok(Verdict::Clean),
    }
}

fn diff(arguments: &DiffArguments) -> Result<Verdict> {
    let mut pipeline = pipeline_with_doxygen(&arguments.docs)?;
    let config = pipeline.config()?;
    let base = MergeBase::find(&arguments.since, &config)?;
    let (_, after) = site_and_symbols(&mut pipeline)?;
    let before = base.public_symbols(&arguments.docs, &mut pipeline)?;
    let changes = api_changes::between(&before, &after);
    print(&match arguments.format {
        DiffFormat::Human => api_changes::as_text(&changes),
        DiffFormat::Json => format!("{:#}\n", api_changes::as_json(&changes)),
        DiffFormat::Markdown => api_changes::as_markdown(&changes),
    })?;
    report::status(&format!("{} since {}", counted(changes.len(), "change"), base.name));
    Ok(Verdict::Clean)
}

fn pipeline_with_doxygen(docs: &Docs) -> Result<Pipeline> {
    ensure!(!docs.no_api, "this command reads the headers, which --no-api forbids\nhelp: run it without --no-api");
    docs.pipeline(Programs::IsolatedDoxygen)
}

fn site_and_symbols(pipeline: &mut Pipeline) -> Result<(Site, Vec<PublicSymbol>)> {
    let site = pipeline.update(&Changes::default())?;
    let Some(symbols) = pipeline.public_symbols(&site.config)? else {
        bail!(
            "found no headers to read\nhelp: name them as `input`, or a Doxyfile as `doxyfile`, under `[api]` in docsbuild.toml"
        );
    };
    Ok((site, symbols))
}

/// Names come from the headers, which may hold characters that a terminal would obey.
fn print(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    let written = text.lines().try_for_each(|line| writeln!(out, "{}", report::safe_for_log(&printable(line))));
    report::ignore_closed_pipe(written).context("cannot write the report")
}
