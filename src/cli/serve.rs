//! `docsbuild serve`

use std::net::IpAddr;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;

use super::report::{self, Reporting};
use super::watch::{self, Polling, Stage};
use super::{Docs, Programs, Verdict};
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

fn address(host: &str) -> Result<IpAddr, std::net::AddrParseError> {
    if host == "localhost" { "127.0.0.1" } else { host }.parse()
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let docs = arguments.docs.find()?;
    let watcher = Watcher::new(&docs, None, arguments.polling.poll)?;
    let mut running: Option<Server> = None;
    let mut has_failed = false;
    watch::follow(arguments.docs.pipeline(Programs::Run)?, watcher, |stage| {
        match (stage, &running) {
            (Stage::Read(website, changes), server) => {
                try_templates(website, changes, has_failed)?;
                has_failed = false;
                match server {
                    Some(server) => server.show(website.clone(), changes),
                    None => running = Some(start(arguments, website.clone())?),
                }
            }
            (Stage::Checked(website, start), Some(server)) => {
                let (pages, findings) = (counted(website.site.page_ids().len(), "page"), &website.site.all_findings());
                server.report(findings);
                Reporting::default().remark(findings)?;
                report::status(&format!(
                    "Checked {pages} in {:.2} s: {}",
                    start.elapsed().as_secs_f64(),
                    report::tally(findings)
                ));
            }
            (Stage::Failed(error), Some(server)) => {
                has_failed = true;
                server.fail(error);
            }
            (_, None) => {}
        }
        Ok(())
    })
}

/// A project's template can fail as it runs, and that must not replace the last good site.
fn try_templates(website: &Website, changes: &Changes, has_failed: bool) -> Result<()> {
    let site = &website.site;
    if !site.files.theme.keys().any(|name| name.ends_with(".html")) {
        return Ok(());
    }
    let saved: Vec<_> =
        site.page_ids().filter(|page| changes.touch_any(std::slice::from_ref(&site[*page].source.path))).collect();
    let only_pages_were_saved =
        !changes.is_empty() && changes.paths().all(|path| site.config.split_suffix(&path.to_string_lossy()).is_some());
    // Rendering every page on every save would make a large site's preview slow.
    if has_failed || !only_pages_were_saved {
        return website.try_every_page();
    }
    saved.into_iter().try_for_each(|page| website.get(&site[page].name.html_path()).map(drop))
}

fn start(arguments: &Arguments, website: Arc<Website>) -> Result<Server> {
    let server = Server::start(arguments.host, arguments.port, website)?;
    report::always(&format!("Serving at {}", server.url));
    if arguments.open && open::that_detached(&server.url).is_err() {
        report::notes([&"found no browser to open; visit the address above".to_owned()]);
    }
    Ok(server)
}
