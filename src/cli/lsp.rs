//! `docsbuild lsp`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Verdict;
use super::docs::GivenSettings;
use crate::{config, lsp, progress};

#[derive(Args)]
pub struct Arguments {
    /// The folder with the root page [default: the one around each file that the editor opens]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Some editors pass it to every server
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    settings: GivenSettings,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    progress::hide();
    let overrides = arguments.settings.overrides()?;
    let folder = match &arguments.folder {
        Some(folder) => Some(config::find_docs(Some(folder), &overrides)?),
        None => None,
    };
    let was_shut_down = lsp::serve(folder, overrides)?;
    // The protocol asks for status 1 after an exit without a shutdown.
    Ok(if was_shut_down { Verdict::Clean } else { Verdict::Faulty })
}
