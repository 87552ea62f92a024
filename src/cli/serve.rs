//! `docsbuild serve`

use std::net::{AddrParseError, IpAddr, Ipv4Addr};
use std::slice;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use clap::Args;

use super::reporting::Reporting;
use super::watch::Polling;
use super::watch_loop::{self, Output};
use super::{Docs, Programs, Verdict, report};
use crate::diagnostic::counted;
use crate::pipeline::Changes;
use crate::preview::{Server, Watcher};
use crate::render::html::Website;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    docs: Docs,
    /// The port to listen on [default: the first free one from 8000]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The address to listen on; any but loopback lets others on the network read the site
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1", value_parser = address)]
    host: IpAddr,
    /// Open the site in the default browser
    #[arg(long)]
    open: bool,
    #[command(flatten)]
    polling: Polling,
}

fn address(host: &str) -> Result<IpAddr, AddrParseError> {
    if host == "localhost" { Ok(Ipv4Addr::LOCALHOST.into()) } else { host.parse() }
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let docs = arguments.docs.find()?;
    let watcher = Watcher::new(&docs, None, arguments.polling.poll);
    let preview = Preview { arguments, server: None, has_failed: false };
    watch_loop::run(arguments.docs.pipeline(Programs::Run)?, watcher, preview)
}

struct Preview<'a> {
    arguments: &'a Arguments,
    /// It is started with the first site.
    server: Option<Server>,
    /// Whether the last update failed.
    has_failed: bool,
}

impl Output for Preview<'_> {
    fn site_was_read(&mut self, website: &Arc<Website>, changes: &Changes) -> Result<()> {
        try_templates(website, changes, self.has_failed)?;
        self.has_failed = false;
        match &self.server {
            Some(server) => server.show_site(website.clone(), changes),
            None => self.server = Some(start(self.arguments, website.clone())?),
        }
        Ok(())
    }

    fn site_was_checked(&mut self, website: &Website, start: Instant) -> Result<()> {
        let findings = website.site.all_findings();
        if let Some(server) = &self.server {
            server.show_findings(&findings);
        }
        Reporting::HUMAN.print(&findings)?;
        let pages = counted(website.site.page_ids().len(), "page");
        let seconds = start.elapsed().as_secs_f64();
        report::status(&format!("Checked {pages} in {seconds:.2} s: {}", report::tally(&findings)));
        Ok(())
    }

    fn update_failed(&mut self, error: &anyhow::Error) {
        self.has_failed = true;
        if let Some(server) = &self.server {
            server.show_error(error);
        }
    }
}

/// A project's template can fail as it runs, and such a site must not replace the last good one.
fn try_templates(website: &Website, changes: &Changes, has_failed: bool) -> Result<()> {
    let site = &website.site;
    let has_own_templates = site.files.theme.keys().any(|name| name.ends_with(".html"));
    if !has_own_templates {
        return Ok(());
    }
    let only_pages_were_saved = !changes.is_empty() && changes.paths().all(|path| site.config.has_page_suffix(path));
    if has_failed || !only_pages_were_saved {
        return website.try_every_page();
    }
    // Rendering every page on every save would make a large site's preview slow.
    for page in site.page_ids().map(|page| &site[page]) {
        if changes.touch_any(slice::from_ref(&page.source.path)) {
            website.get(&page.name.html_path())?;
        }
    }
    Ok(())
}

fn start(arguments: &Arguments, website: Arc<Website>) -> Result<Server> {
    let server = Server::start(arguments.host, arguments.port, website)?;
    report::always(&format!("Serving at {}", server.url));
    if arguments.open && open::that_detached(&server.url).is_err() {
        report::note("found no browser to open; visit the address above");
    }
    Ok(server)
}
