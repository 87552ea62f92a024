//! `docsbuild watch`

use std::time::Instant;

use anyhow::Result;
use clap::Args;

use super::reporting::Reporting;
use super::watch_loop::{self, Output};
use super::{Docs, Programs, Verdict, build, report};
use crate::config::Format;
use crate::output::Destination;
use crate::preview::Watcher;
use crate::render::html::Website;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    docs: Docs,
    #[command(flatten)]
    output: build::Output,
    #[command(flatten)]
    polling: Polling,
}

#[derive(Args)]
pub struct Polling {
    /// Look for changes a few times a second, for containers and network drives that report none
    #[arg(long)]
    pub poll: bool,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let docs = arguments.docs.find()?;
    let destination = arguments.output.destination(&docs, None, Format::Html, false)?;
    let watcher = Watcher::new(&docs, Some(&destination.folder), arguments.polling.poll);
    watch_loop::run(arguments.docs.pipeline(Programs::Run)?, watcher, Folder(destination))
}

struct Folder(Destination);

impl Output for Folder {
    fn site_was_checked(&mut self, website: &Website, start: Instant) -> Result<()> {
        let summary = build::write_html(website, &self.0, start)?;
        let findings = website.site.all_findings();
        Reporting::HUMAN.print(&findings)?;
        report::status(&format!("{summary}: {}", report::tally(&findings)));
        Ok(())
    }
}
