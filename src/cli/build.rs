//! `docsbuild build`

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::reporting::Reporting;
use super::variant_findings::VariantFindings;
use super::{Docs, Programs, Verdict, fetch, leave_to_system, report};
use crate::config::{Config, Edition, Format};
use crate::diagnostic::{self, Diagnostic, counted};
use crate::output::{self, Destination, Tally};
use crate::pipeline::{Changes, Pipeline};
use crate::render::html::Website;
use crate::render::man::Manual;
use crate::render::{Content, print};
use crate::ship;
use crate::site::Site;
use crate::source::path::shown;

#[derive(Args)]
#[group(id = "build")]
pub struct Arguments {
    #[command(flatten)]
    docs: Docs,
    #[command(flatten)]
    output: Output,
    /// What to make: the site, one book, or manual pages
    #[arg(long, value_enum, default_value_t, value_name = "FORMAT")]
    to: Format,
    /// Build this variant of docsbuild.toml, into DIR/_build/NAME; may be repeated
    #[arg(long, value_name = "NAME")]
    variant: Vec<String>,
    /// Build every variant
    #[arg(long, conflicts_with = "variant")]
    all_variants: bool,
    /// First download the inventories of other projects, as `fetch` does
    #[arg(long)]
    fetch: bool,
    #[command(flatten)]
    pub reporting: Reporting,
}

#[derive(Args)]
pub struct Output {
    /// Where to write [default: DIR/_build/html, or pdf or man beside it]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Overwrite files in the output folder that docsbuild did not write, or that were changed since
    #[arg(long)]
    force: bool,
}

impl Output {
    /// Under `--out`, each of several variants gets a folder of its name.
    pub fn destination(
        &self,
        docs: &Path,
        variant: Option<&str>,
        format: Format,
        is_one_of_several: bool,
    ) -> Result<Destination> {
        let folder = match &self.out {
            Some(out) if is_one_of_several => out.join(variant.unwrap_or_default()),
            Some(out) => out.clone(),
            None => docs.join("_build").join(variant.unwrap_or_default()).join(format.name()),
        };
        Destination::new(&folder, docs, self.force)
    }
}

/// The folder for an output that `install` or `publish` then copies elsewhere. It follows `--cache-dir`.
fn cached_destination(config: &Config, variant: Option<&str>, format: Format) -> Result<Destination> {
    Destination::new(&config.cache.join(variant.unwrap_or_default()).join(format.name()), &config.docs, false)
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    if arguments.fetch {
        fetch::try_download(&arguments.docs)?;
    }
    let mut start = Instant::now();
    let mut pipeline = arguments.docs.pipeline(Programs::Run)?;
    pipeline.find_revision_early();
    let config = pipeline.config()?;
    report::setup(&config);
    let variants = arguments.variants(&config)?;
    let are_several = arguments.all_variants || variants.len() > 1;
    let mut findings = VariantFindings::default();
    let mut summaries = Vec::new();
    for (index, variant) in variants.into_iter().enumerate() {
        let destination = arguments.output.destination(&config.docs, variant, arguments.to, are_several)?;
        pipeline.select(variant, arguments.to);
        let site = Arc::new(pipeline.update(&Changes::default())?);
        // The other variants would repeat the notes.
        let prints_notes = index == 0;
        if prints_notes {
            report::notes(site.notes());
        }
        let written = match arguments.to {
            Format::Html => {
                let website = Website::new(site.clone())?;
                if prints_notes {
                    report::notes(website.notes());
                }
                let summary = write_html(&website, &destination, start)?;
                if !are_several {
                    leave_to_system(website);
                }
                Written { summary, findings: Vec::new() }
            }
            Format::Pdf => write_pdf(&site, &destination, start)?,
            Format::Man => write_man(&site, &destination, start)?,
        };
        let found = [&site.all_findings()[..], &written.findings].concat();
        summaries.push(format!("{}: {}", written.summary, report::tally(&found)));
        findings.add(variant, &found);
        start = Instant::now();
    }
    let verdict = arguments.reporting.print(&findings.into_sorted())?;
    for summary in &summaries {
        report::status(summary);
    }
    leave_to_system(pipeline);
    Ok(verdict)
}

impl Arguments {
    /// The variants to build, where `None` is the site without a variant.
    fn variants<'a>(&'a self, config: &'a Config) -> Result<Vec<Option<&'a str>>> {
        let names: Vec<&String> = if self.all_variants {
            ensure!(!config.settings.variants.is_empty(), "docsbuild.toml has no `[variants.NAME]` table");
            config.settings.variants.keys().collect()
        } else if self.variant.is_empty() {
            return Ok(vec![None]);
        } else {
            self.variant.iter().collect()
        };
        let mut variants = Vec::new();
        for name in names {
            // A wrong name must not leave half the variants built.
            Edition::new(config, Some(name), Format::Html)?;
            variants.push(Some(name.as_str()));
        }
        Ok(variants)
    }
}

/// Brings the PDF or the man pages in their usual folder up to date, if they have ever been built.
/// Returns that folder.
pub fn refresh_printed(pipeline: &mut Pipeline, variant: Option<&str>, format: Format) -> Result<PathBuf> {
    let start = Instant::now();
    let config = pipeline.config()?;
    let destination = cached_destination(&config, variant, format)?;
    if !destination.has_output()? {
        return Ok(destination.folder);
    }
    pipeline.select(variant, format);
    let site = pipeline.update(&Changes::default())?;
    let written = if format == Format::Man {
        write_man(&site, &destination, start)?
    } else if destination.is_up_to_date(ship::typst::fingerprint(&site)?)? {
        return Ok(destination.folder);
    } else {
        write_pdf(&site, &destination, start).with_context(|| {
            format!("the PDF in {} is out of date; remove that folder to go without it", shown(&destination.folder))
        })?
    };
    if let Some(failure) = site.failures().first() {
        bail!("{}: {}\nhelp: {}", failure.span, failure.message, failure.help);
    }
    report::status(&format!("{}: {}", written.summary, report::tally(&written.findings)));
    Ok(destination.folder)
}

/// Builds the site into its usual folder and reports on it, for a command that then takes it elsewhere.
pub fn refresh_html(
    pipeline: &mut Pipeline,
    variant: Option<&str>,
    reporting: &Reporting,
) -> Result<(Website, Verdict)> {
    let start = Instant::now();
    pipeline.select(variant, Format::Html);
    let website = Website::new(pipeline.update(&Changes::default())?.into())?;
    let destination = cached_destination(&website.site.config, variant, Format::Html)?;
    let summary = write_html(&website, &destination, start)?;
    let findings = &website.site.all_findings().into_owned();
    report::notes(website.site.notes().chain(website.notes()));
    let verdict = reporting.print(findings)?;
    report::status(&format!("{summary}: {}", report::tally(findings)));
    Ok((website, verdict))
}

/// Writes the whole site whatever its findings, and returns a line that says what was done.
pub fn write_html(website: &Website, destination: &Destination, start: Instant) -> Result<String> {
    let tally = output::sync_website(destination, website)?;
    Ok(summary(&counted(website.site.page_ids().len(), "page"), destination, &tally, start))
}

/// What came of writing one output.
struct Written {
    /// A line that says what was done.
    summary: String,
    /// Those that only this format has, at the project's levels.
    findings: Vec<Diagnostic>,
}

impl Written {
    fn new(site: &Site, summary: String, findings: Vec<Diagnostic>) -> Self {
        Self { summary, findings: diagnostic::apply_levels_and_sort(findings, &site.config.levels) }
    }
}

fn write_pdf(site: &Site, destination: &Destination, start: Instant) -> Result<Written> {
    let inputs = ship::typst::fingerprint(site)?;
    let (pdf, findings) = ship::typst::compile(site, print::date(site)?)?;
    let name = format!("{}.pdf", print::short_name(site));
    let only_path = [name.clone()].into();
    let tally = output::sync(destination, &only_path, |_| Ok(Content::Bytes(pdf.clone())), || Some(inputs))?;
    Ok(Written::new(site, summary(&name, destination, &tally, start), findings))
}

fn write_man(site: &Site, destination: &Destination, start: Instant) -> Result<Written> {
    let Manual { files, findings, .. } = Manual::new(site, print::date(site)?);
    if files.is_empty() && findings.is_empty() {
        report::note("no page has `man: SECTION` in its front matter, and no function is documented");
    }
    let tally = ship::write(destination, &files)?;
    Ok(Written::new(site, summary(&counted(files.len(), "man page"), destination, &tally, start), findings))
}

fn summary(product: &str, destination: &Destination, tally: &Tally, start: Instant) -> String {
    report::kept_files(&tally.kept);
    let removed = if tally.removed > 0 { format!(", {} removed", tally.removed) } else { String::new() };
    format!(
        "Built {product} into {} in {:.2} s ({} written{removed})",
        shown(&destination.folder),
        start.elapsed().as_secs_f64(),
        counted(tally.written, "file"),
    )
}
