//! `docsbuild publish`

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use super::report::{self, Reporting};
use super::{Docs, Programs, Verdict, build};
use crate::diagnostic::counted;
use crate::output::{self, Destination};
use crate::render::Content;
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
    /// Take the folder over: overwrite files that docsbuild did not write, such as Sphinx's, or that were changed
    #[arg(long)]
    force: bool,
    /// Publish this variant of docsbuild.toml
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let destination = Destination::new(&arguments.into, &arguments.docs.find()?, arguments.force)?;
    let mut pipeline = arguments.docs.pipeline(Programs::Run)?;
    let (website, verdict) = build::refresh_html(&mut pipeline, arguments.variant.as_deref(), &arguments.reporting)?;
    if verdict == Verdict::Faulty {
        report::status("Nothing was published");
        return Ok(verdict);
    }

    destination.ensure_apart_from(&website.site)?;
    let mut paths = destination.paths_of(&website)?;
    if destination.is_free(NO_JEKYLL)? {
        paths.insert(NO_JEKYLL.to_owned());
    }
    let render = |path: &str| {
        let content = if path == NO_JEKYLL { Some(Content::Bytes(Vec::new())) } else { website.get(path)? };
        content.with_context(|| format!("nothing renders {path}"))
    };
    let tally = output::sync(&destination, &paths, render, || None)?;
    report::kept_files(&tally.kept);
    report::status(&format!(
        "Published into {} ({} written, {} removed)",
        shown(&destination.folder),
        counted(tally.written, "file"),
        tally.removed
    ));
    Ok(verdict)
}
