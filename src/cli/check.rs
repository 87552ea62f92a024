//! `docsbuild check`

use anyhow::Result;
use clap::Args;

use super::report::{self, Reporting};
use super::{Docs, Programs, Verdict, editions};
use crate::config::Format;
use crate::diagnostic::counted;
use crate::pipeline::Changes;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    docs: Docs,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let mut pipeline = arguments.docs.pipeline(Programs::Skip)?;
    let config = pipeline.config()?;
    let (mut findings, mut pages) = (editions::Findings::default(), 0);
    for variant in [None].into_iter().chain(config.settings.variants.keys().map(|name| Some(name.as_str()))) {
        pipeline.select(variant, Format::Html);
        let site = pipeline.update(&Changes::default())?;
        if variant.is_none() {
            report::notes(site.notes());
            pages = site.page_ids().len();
        }
        findings.add(variant, &site.survey().findings);
    }
    let findings = findings.into_sorted();
    let verdict = arguments.reporting.print(&findings);
    report::status(&format!("Checked {}: {}", counted(pages, "page"), report::tally(&findings)));
    // Freeing a large site takes longer than the system's reclaiming it.
    std::mem::forget(pipeline);
    Ok(verdict)
}
