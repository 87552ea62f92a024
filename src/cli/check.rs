//! `docsbuild check`

use anyhow::Result;
use clap::Args;

use super::report::{self, Reporting};
use super::{Docs, Programs, Verdict, author, editions};
use crate::config::Format;
use crate::diagnostic::{self, counted};
use crate::edit;
use crate::external::Links;
use crate::interrupt;
use crate::pipeline::Changes;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    docs: Docs,
    #[command(flatten)]
    reporting: Reporting,
    /// First list each unindexed page in the nearest index, and correct mistyped entries
    #[arg(long)]
    fix: bool,
    /// Run the project's steps and Doxygen, as a build does
    #[arg(long)]
    full: bool,
    /// Also check http(s) links, over the network
    #[arg(long)]
    external: bool,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let load = || arguments.docs.pipeline(if arguments.full { Programs::Run } else { Programs::Skip });
    if arguments.fix {
        report::notes(&edit::recover(&arguments.docs.find()?, &arguments.docs.overrides()?)?);
        author::tell(&edit::fix(&load)?, false);
        // Ctrl+C may have come too late to take the changes back.
        interrupt::check()?;
    }
    let mut pipeline = load()?;
    let config = pipeline.config()?;
    report::setup(&config);
    let (mut findings, mut links, mut pages) = (editions::Findings::default(), Links::default(), 0);
    for variant in [None].into_iter().chain(config.settings.variants.keys().map(|name| Some(name.as_str()))) {
        pipeline.select(variant, Format::Html);
        let site = pipeline.update(&Changes::default())?;
        if variant.is_none() {
            report::notes(site.notes());
            pages = site.page_ids().len();
        }
        findings.add(variant, &site.all_findings());
        if arguments.external {
            links.add(&site);
        }
    }
    let (mut findings, mut scope) = (findings.into_sorted(), counted(pages, "page"));
    if arguments.external {
        let checked = links.check(&config.settings.external, report::detail)?;
        report::notes(&checked.notes);
        findings = diagnostic::settle([findings, checked.findings].concat(), &config.settings.check);
        scope += &format!(" and {}", counted(checked.asked, "URL"));
    }
    let verdict = arguments.reporting.print(&findings)?;
    if let Some(remedy) = diagnostic::remedy(&findings).filter(|_| !arguments.fix) {
        report::status(remedy);
    }
    report::status(&format!("Checked {scope}: {}", report::tally(&findings)));
    // Freeing a large site takes longer than the system's reclaiming it.
    std::mem::forget(pipeline);
    Ok(verdict)
}
