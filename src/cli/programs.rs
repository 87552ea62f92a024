//! The commands about outside programs.

use anyhow::Result;
use clap::Subcommand;

use super::Verdict;

#[derive(Subcommand)]
pub enum Command {}

pub fn run(command: Command) -> Result<Verdict> {
    match command {}
}
