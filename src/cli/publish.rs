//! `docsbuild publish`

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Args;

use super::report::{self, Reporting};
use super::{Docs, Programs, Verdict, build};
use crate::config::Format;
use crate::diagnostic::counted;
use crate::output::{self, Destination};
use crate::pipeline::Changes;
use crate::render::Content;
use crate::render::html::Website;
use crate::source::path::shown;

/// Keeps GitHub Pages from hiding the folders whose names start with an underscore.
const NO_JEKYLL: &str = ".nojekyll";

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    docs: Docs,
    /// The folder to publish into; what docsbuild did not put there stays
    #[arg(long, value_name = "DEST")]
    into: PathBuf,
    /// Take the folder over: overwrite files that docsbuild did not write, such as Sphinx's
    #[arg(long)]
    force: bool,
    /// Publish this variant of docsbuild.toml
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let (start, docs, variant) = (Instant::now(), arguments.docs.find()?, arguments.variant.as_deref());
    let destination = Destination::new(&arguments.into, &docs, arguments.force)?;
    let mut pipeline = arguments.docs.pipeline(Programs::Run)?;
    pipeline.select(variant, Format::Html);
    let website = Website::new(pipeline.update(&Changes::default())?.into())?;
    let built = build::Output::default().destination(&docs, variant, Format::Html, false)?;
    let summary = build::write_html(&website, &built, start)?;
    let findings = &website.site.survey().findings;
    report::notes(website.site.notes().chain(website.notes()));
    let verdict = arguments.reporting.remark(findings);
    report::status(&format!("{summary}: {}", report::tally(findings)));
    if verdict == Verdict::Faulty {
        report::status("Nothing was published");
        return Ok(verdict);
    }

    let mut paths = website.paths();
    if destination.may_write(NO_JEKYLL)? {
        paths.insert(NO_JEKYLL.to_owned());
    }
    let tally = output::sync(&destination, &paths, |path| {
        let content = if path == NO_JEKYLL { Some(Content::Bytes(Vec::new())) } else { website.get(path)? };
        content.with_context(|| format!("nothing renders {path}"))
    })?;
    report::status(&format!(
        "Published into {} ({} written, {} removed)",
        shown(&destination.folder),
        counted(tally.written, "file"),
        tally.removed
    ));
    Ok(verdict)
}
