//! The arguments that say which docs to read.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::programs::report_progress;
use crate::config;
use crate::pipeline::Pipeline;

#[derive(Args)]
pub struct Docs {
    /// The folder with the root page [default: the first of ., docs, doc, docs/source and source/docs that has one]
    #[arg(value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// Leave out the API reference, so that Doxygen is not needed
    #[arg(long)]
    no_api: bool,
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

    pub fn pipeline(&self, programs: Programs) -> Result<Pipeline> {
        let mut pipeline = Pipeline::new(self.find()?);
        if programs == Programs::Run {
            pipeline.allow_programs(report_progress, self.no_api);
        }
        Ok(pipeline)
    }
}
