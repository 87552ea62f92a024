//! The arguments that say which docs to read.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::config;
use crate::pipeline::Pipeline;

#[derive(Args)]
pub struct Docs {
    /// The folder with the root page [default: the first of ., docs, doc, docs/source and source/docs that has one]
    #[arg(value_name = "DIR")]
    pub folder: Option<PathBuf>,
}

/// Whether the project's steps and Doxygen may be run.
#[derive(Clone, Copy, PartialEq)]
pub enum Programs {
    Run,
    Skip,
}

impl Docs {
    pub fn find(&self) -> Result<PathBuf> {
        config::find_docs(self.folder.as_deref())
    }

    pub fn pipeline(&self, _programs: Programs) -> Result<Pipeline> {
        Ok(Pipeline::new(self.find()?))
    }
}
