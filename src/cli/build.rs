//! `docsbuild build`

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::report::{self, Reporting};
use super::{Docs, Programs, Verdict, editions, fetch};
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

#[derive(Args, Default)]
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
            Some(out) => out.join(variant.filter(|_| is_one_of_several).unwrap_or_default()),
            None => docs.join("_build").join(variant.unwrap_or_default()).join(format.name()),
        };
        Destination::new(&folder, docs, self.force)
    }
}

/// The usual folder of an output that a command then takes elsewhere. It follows `--cache-dir`.
fn cached_destination(config: &Config, variant: Option<&str>, format: Format) -> Result<Destination> {
    Destination::new(&config.cache.join(variant.unwrap_or_default()).join(format.name()), &config.docs, false)
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    if arguments.fetch {
        fetch::try_download(&arguments.docs)?;
    }
    let mut start = Instant::now();
    let mut pipeline = arguments.docs.pipeline(Programs::Run)?;
    let config = pipeline.config()?;
    report::setup(&config);
    let variants = arguments.variants(&config)?;
    let (mut findings, mut summaries) = (editions::Findings::default(), Vec::new());
    for &variant in &variants {
        let destination = arguments.output.destination(
            &config.docs,
            variant,
            arguments.to,
            arguments.all_variants || variants.len() > 1,
        )?;
        pipeline.select(variant, arguments.to);
        let site = Arc::new(pipeline.update(&Changes::default())?);
        report::notes(site.notes().filter(|_| summaries.is_empty()));
        let (summary, own_findings) = match arguments.to {
            Format::Html => {
                let website = Website::new(site.clone())?;
                report::notes(website.notes().iter().filter(|_| summaries.is_empty()));
                (write_html(&website, &destination, start)?, Vec::new())
            }
            Format::Pdf => write_pdf(&site, &destination, start)?,
            Format::Man => write_man(&site, &destination, start)?,
        };
        let found =
            [&site.all_findings()[..], &diagnostic::apply_levels_and_sort(own_findings, &config.levels)].concat();
        summaries.push(format!("{summary}: {}", report::tally(&found)));
        findings.add(variant, &found);
        start = Instant::now();
    }
    let verdict = arguments.reporting.remark(&findings.into_sorted())?;
    summaries.iter().for_each(|summary| report::status(summary));
    // Freeing a large site takes longer than the system's reclaiming it.
    std::mem::forget(pipeline);
    Ok(verdict)
}

impl Arguments {
    fn variants<'a>(&'a self, config: &'a Config) -> Result<Vec<Option<&'a str>>> {
        let names: Vec<&String> =
            if self.all_variants { config.settings.variants.keys().collect() } else { self.variant.iter().collect() };
        ensure!(!self.all_variants || !names.is_empty(), "docsbuild.toml has no `[variants.NAME]` table");
        // A wrong name must not leave half the variants built.
        names.iter().try_for_each(|name| Edition::new(config, Some(name), Format::Html).map(drop))?;
        Ok(if names.is_empty() { vec![None] } else { names.into_iter().map(|name| Some(name.as_str())).collect() })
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
    let (summary, findings) = if format == Format::Man {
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
    let findings = diagnostic::apply_levels_and_sort(findings, &site.config.levels);
    report::status(&format!("{summary}: {}", report::tally(&findings)));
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
    let verdict = reporting.remark(findings)?;
    report::status(&format!("{summary}: {}", report::tally(findings)));
    Ok((website, verdict))
}

/// Writes the whole site whatever its findings, and returns a line that says what was done.
pub fn write_html(website: &Website, destination: &Destination, start: Instant) -> Result<String> {
    let tally = output::sync_website(destination, website)?;
    Ok(summary(&counted(website.site.page_ids().len(), "page"), destination, &tally, start))
}

fn write_pdf(site: &Site, destination: &Destination, start: Instant) -> Result<(String, Vec<Diagnostic>)> {
    let inputs = ship::typst::fingerprint(site)?;
    let (pdf, findings) = ship::typst::compile(site, print::date(site)?)?;
    let name = format!("{}.pdf", print::short_name(site));
    let only_path = [name.clone()].into();
    let tally = output::sync(destination, &only_path, |_| Ok(Content::Bytes(pdf.clone())), || Some(inputs))?;
    Ok((summary(&name, destination, &tally, start), findings))
}

fn write_man(site: &Site, destination: &Destination, start: Instant) -> Result<(String, Vec<Diagnostic>)> {
    let Manual { files, findings, .. } = Manual::new(site, print::date(site)?);
    if files.is_empty() && findings.is_empty() {
        report::notes([&"no page has `man: SECTION` in its front matter, and no function is documented".to_owned()]);
    }
    let tally = ship::write(destination, &files)?;
    Ok((summary(&counted(files.len(), "man page"), destination, &tally, start), findings))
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
