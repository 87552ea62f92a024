//! `docsbuild install` and `docsbuild package`

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, Subcommand};

use super::reporting::Reporting;
use super::{Docs, Programs, Verdict, build, report};
use crate::config::Format;
use crate::diagnostic::counted;
use crate::output::{Tally, transaction};
use crate::render::print;
use crate::ship::descriptor::Descriptor;
use crate::ship::{self, archive, install};
use crate::source::path::{folder, shown};

#[derive(Subcommand)]
pub enum Command {
    /// Build, and install the site under a prefix, with the PDF and man pages that have been built
    Install(Install),
    /// Pack installed docs as the `doc` component of one of TheRock's artifact descriptors
    Package(Package),
}

#[derive(Args)]
pub struct Install {
    #[command(flatten)]
    docs: Docs,
    /// The folder that gets share/doc and share/man; DESTDIR is put before it
    #[arg(long, value_name = "STAGE")]
    prefix: PathBuf,
    /// The folder under share/doc [default: the title, as in kettle-sdk]
    #[arg(long, value_parser = ship::checked_name)]
    name: Option<String>,
    /// Overwrite installed files that have been changed since
    #[arg(long)]
    force: bool,
    /// Install this variant of docsbuild.toml
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    #[command(flatten)]
    reporting: Reporting,
}

#[derive(Args)]
pub struct Package {
    /// The artifact descriptor, a TOML file
    descriptor: PathBuf,
    /// The folder that the descriptor's stages are under
    #[arg(long, value_name = "DIR")]
    root: PathBuf,
    /// The artifact's name, which starts NAME_doc_generic.tar.xz
    #[arg(long, value_parser = ship::checked_artifact_name)]
    name: String,
    /// Where to write the archive and its digest
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(command: Command) -> Result<Verdict> {
    match command {
        Command::Install(arguments) => install(&arguments),
        Command::Package(arguments) => package(&arguments),
    }
}

fn install(arguments: &Install) -> Result<Verdict> {
    let variant = arguments.variant.as_deref();
    let mut pipeline = arguments.docs.pipeline(Programs::Run)?;
    let (website, verdict) = build::refresh_html(&mut pipeline, variant, &arguments.reporting)?;
    if verdict == Verdict::Faulty {
        report::status("Nothing was installed");
        return Ok(verdict);
    }

    let name = arguments.name.clone().unwrap_or_else(|| print::short_name(&website.site));
    let cache = &website.site.config.cache;
    let pdf = build::refresh_printed(&mut pipeline, variant, Format::Pdf)?;
    let man = build::refresh_printed(&mut pipeline, variant, Format::Man)?;
    let root = install::root(&arguments.prefix)?;
    let files = install::files(&website, &name, &pdf, &man)?;
    report::notes(&transaction::recover(&root, &root)?);
    let Tally { removed, kept, .. } = install::install(&files, &root, &name, cache, arguments.force)?;
    report::kept_files(&kept);
    let man_pages = files.keys().filter(|path| path.starts_with("share/man/")).count();
    let pdfs = files.keys().filter(|path| folder(path) == format!("share/doc/{name}")).count();
    report::status(&format!(
        "Installed the site, {} and {} as `{name}` into {} ({}, {removed} removed)",
        counted(pdfs, "PDF"),
        counted(man_pages, "man page"),
        shown(&root),
        counted(files.len(), "file"),
    ));
    Ok(verdict)
}

fn package(arguments: &Package) -> Result<Verdict> {
    let descriptor = Descriptor::read(&arguments.descriptor, &arguments.name)?;
    let root = dunce::canonicalize(&arguments.root)
        .with_context(|| format!("cannot open the root folder {}", arguments.root.display()))?;
    let artifact = archive::pack(&descriptor, &root, &arguments.name)?;
    let out = crate::edit::locate(&arguments.out)?;
    report::notes(&transaction::recover(&out, &out)?);
    ship::deliver(&out, &artifact.files)?;
    for warning in &artifact.warnings {
        report::status(&report::warning_line(warning));
    }
    report::status(&format!("Packed {} into {}", counted(artifact.packed, "file"), shown(&out.join(artifact.name))));
    Ok(Verdict::Clean)
}
