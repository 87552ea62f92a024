//! `docsbuild publish`

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use super::reporting::Reporting;
use super::{Docs, Programs, Verdict, build, publish_versions, report};
use crate::config::{Config, Edition, Format};
use crate::diagnostic::counted;
use crate::output::{self, Destination};
use crate::render::Content;
use crate::source::path::shown;
use crate::versions::Request;

/// Keeps GitHub Pages from hiding the folders whose names start with an underscore.
const NO_JEKYLL: &str = ".nojekyll";

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    docs: Docs,
    /// The folder to publish into; what docsbuild did not put there stays
    #[arg(long, value_name = "DEST")]
    into: PathBuf,
    /// Publish the tags and branches that `[versions]` names, each in its folder, straight from git
    #[arg(long)]
    versions: bool,
    /// Publish the files as they are as this one version, and leave the others alone
    #[arg(long = "as", value_name = "NAME", conflicts_with = "versions")]
    version: Option<String>,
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
    if arguments.versions || arguments.version.is_some() {
        return run_with_versions(arguments, &destination);
    }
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
        if path == NO_JEKYLL {
            return Ok(Content::Bytes(Vec::new()));
        }
        website.get(path)?.with_context(|| format!("nothing renders {path}"))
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

fn run_with_versions(arguments: &Arguments, destination: &Destination) -> Result<Verdict> {
    let overrides = arguments.docs.overrides()?;
    let config = Config::load(&arguments.docs.find()?, &overrides)?;
    report::setup(&config);
    let variant = arguments.variant.as_deref();
    // This fails on a variant that the settings do not have.
    Edition::new(&config, variant, Format::Html)?;
    let request = Request { config: &config, overrides: &overrides, variant, skips_api: arguments.docs.no_api };
    match &arguments.version {
        Some(name) => publish_versions::from_work_tree(&request, name, destination, &arguments.reporting),
        None => publish_versions::from_git(&request, destination, &arguments.reporting),
    }
}
