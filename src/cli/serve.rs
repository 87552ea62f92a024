//! `docsbuild serve`

use std::net::IpAddr;

use anyhow::Result;
use clap::Args;

use super::report::{self, Reporting};
use super::watch::{self, Polling, Stage};
use super::{Docs, Programs, Verdict};
use crate::diagnostic::counted;
use crate::preview::{Server, Watcher};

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
    watch::follow(arguments.docs.pipeline(Programs::Run)?, watcher, |stage| {
        match (stage, &running) {
            (Stage::Read(website, changes), server) => {
                let config = &website.site.config;
                // A template can fail as it runs, and that must not replace the last good site.
                let theme = config.theme_folder();
                if !website.site.theme_files.is_empty()
                    && (changes.is_empty() || changes.paths().any(|path| path.starts_with(&theme)))
                {
                    website.try_every_page()?;
                }
                match server {
                    Some(server) => server.show(
                        website.clone(),
                        changes.paths().all(|path| config.split_suffix(&path.to_string_lossy()).is_some()),
                    ),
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
            (Stage::Failed(error), Some(server)) => server.fail(error),
            (_, None) => {}
        }
        Ok(())
    })
}

fn start(arguments: &Arguments, website: std::sync::Arc<crate::render::html::Website>) -> Result<Server> {
    let server = Server::start(arguments.host, arguments.port, website)?;
    report::always(&format!("Serving at {}", server.url));
    if arguments.open && open::that_detached(&server.url).is_err() {
        report::notes([&"found no browser to open; visit the address above".to_owned()]);
    }
    Ok(server)
}
