//! `docsbuild fetch`

use anyhow::{Result, bail};
use clap::Args;

use super::{Docs, Verdict, report};
use crate::config::Config;
use crate::diagnostic::counted;
use crate::external::{self, Fetched};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    docs: Docs,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let Fetched { count, failures } = download(&arguments.docs)?;
    if !failures.is_empty() {
        bail!(
            "{}\nhelp: correct the URL, try again later, or name a copy with `file` in docsbuild.toml",
            failures.join("\nerror: ")
        );
    }
    if count == 0 {
        report::status("There is nothing to fetch: the settings name no inventory to download");
    } else {
        report::status(&format!("Finished {}", counted(count, "download")));
    }
    Ok(Verdict::Clean)
}

/// For `build --fetch`, which goes on after a failure with the inventories that it has.
pub fn try_download(docs: &Docs) -> Result<()> {
    for failure in download(docs)?.failures {
        report::always(&report::warning_line(&failure));
    }
    Ok(())
}

fn download(docs: &Docs) -> Result<Fetched> {
    let folder = docs.find()?;
    let overrides = docs.overrides()?;
    let list = external::fetch_project_list(&Config::load(&folder, &overrides)?, report::status)?;
    // The settings are loaded again, since they now have the projects of that list.
    let inventories = external::fetch_inventories(&Config::load(&folder, &overrides)?, report::status)?;
    Ok(Fetched { count: list.count + inventories.count, failures: [list.failures, inventories.failures].concat() })
}
