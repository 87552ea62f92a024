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

/// For a build, which goes on with what there is.
pub fn try_download(docs: &Docs) -> Result<()> {
    for failure in download(docs)?.failures {
        report::always(&format!("\x1b[1;33mwarning\x1b[0m: {failure}"));
    }
    Ok(())
}

fn download(docs: &Docs) -> Result<Fetched> {
    let (folder, overrides) = (docs.find()?, docs.overrides()?);
    let list = external::fetch_project_list(&Config::load(&folder, &overrides)?, report::status)?;
    // The settings now have the projects of the list.
    let inventories = external::fetch_inventories(&Config::load(&folder, &overrides)?, report::status)?;
    Ok(Fetched { count: list.count + inventories.count, failures: [list.failures, inventories.failures].concat() })
}
