//! `docsbuild build`

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Args;

use super::report::{self, Reporting};
use super::{Docs, Verdict};
use crate::diagnostic::counted;
use crate::output::{self, Destination};
use crate::pipeline::{Changes, Pipeline};
use crate::render::html::Website;
use crate::source::path::shown;

#[derive(Args)]
#[group(id = "build")]
pub struct Arguments {
    #[command(flatten)]
    docs: Docs,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reporting: Reporting,
}

#[derive(Args)]
pub struct Output {
    /// Where to write the site [default: DIR/_build/html]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Overwrite files in the output folder that docsbuild did not write
    #[arg(long)]
    force: bool,
}

impl Output {
    pub fn destination(&self, docs: &Path) -> Result<Destination> {
        Destination::new(&self.out.clone().unwrap_or_else(|| docs.join("_build/html")), docs, self.force)
    }
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let start = Instant::now();
    let docs = arguments.docs.find()?;
    let destination = arguments.output.destination(&docs)?;
    let website = Website::new(Arc::new(Pipeline::new(docs).update(&Changes::default())?))?;
    report::notes(website.site.config.notes.iter().chain(website.notes()));
    let verdict = write(&website, &destination, &arguments.reporting, start);
    // Freeing a large site takes longer than the system's reclaiming it.
    std::mem::forget(website);
    verdict
}

/// Writes the whole site whatever its findings, and says what was done.
pub fn write(website: &Website, destination: &Destination, reporting: &Reporting, start: Instant) -> Result<Verdict> {
    let tally = output::sync(destination, &website.paths(), |path| {
        website.get(path)?.with_context(|| format!("nothing renders {path}"))
    })?;
    let findings = &website.site.survey().findings;
    let verdict = reporting.remark(findings);
    let removed = if tally.removed > 0 { format!(", {} removed", tally.removed) } else { String::new() };
    report::status(&format!(
        "Built {} into {} in {:.2} s ({} written{removed}): {}",
        counted(website.site.page_ids().len(), "page"),
        shown(&destination.folder),
        start.elapsed().as_secs_f64(),
        counted(tally.written, "file"),
        report::tally(findings)
    ));
    Ok(verdict)
}
