//! `docsbuild check`

use anyhow::Result;
use clap::Args;

use super::report::{self, Reporting};
use super::{Docs, Verdict};
use crate::diagnostic::counted;
use crate::pipeline::{Changes, Pipeline};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    docs: Docs,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let site = Pipeline::new(arguments.docs.find()?).update(&Changes::default())?;
    let findings = &site.survey().findings;
    report::notes(&site.config.notes);
    let verdict = arguments.reporting.print(findings);
    report::status(&format!("Checked {}: {}", counted(site.page_ids().len(), "page"), report::tally(findings)));
    // Freeing a large site takes longer than the system's reclaiming it.
    std::mem::forget(site);
    Ok(verdict)
}
