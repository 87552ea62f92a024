//! The arguments that say which docs to read.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::report;
use crate::config::{self, Overrides};
use crate::edit;
use crate::pipeline::Pipeline;
use crate::source::Tree;

#[derive(Args)]
pub struct Docs {
    /// The folder with the root page [default: the first of ., docs, doc, docs/source and source/docs that has one]
    #[arg(value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// Leave out the API reference, so that Doxygen is not needed
    #[arg(long)]
    pub no_api: bool,
    #[command(flatten)]
    settings: GivenSettings,
}

/// The options that go with any command.
#[derive(Args)]
pub struct SettingsOptions {
    /// Read this file in place of DIR/docsbuild.toml
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Set a key of docsbuild.toml, as in version=1.2 or html.base-url=/docs/; may be repeated
    #[arg(long, global = true, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Keep Doxygen's XML and the other caches under this folder, in place of the docs folder
    #[arg(long, global = true, value_name = "DIR")]
    cache_dir: Option<PathBuf>,
}

/// The values of [`SettingsOptions`], for a command that reads the docs.
#[derive(Args)]
pub struct GivenSettings {
    #[arg(from_global)]
    config: Option<PathBuf>,
    #[arg(from_global)]
    set: Vec<String>,
    #[arg(from_global)]
    cache_dir: Option<PathBuf>,
}

impl GivenSettings {
    pub fn overrides(&self) -> Result<Overrides> {
        Ok(Overrides {
            file: self.config.as_deref().map(edit::locate).transpose()?,
            assignments: self.set.clone(),
            cache_dir: self.cache_dir.as_deref().map(edit::locate).transpose()?,
            ..Overrides::default()
        })
    }
}

/// Whether the project's steps and Doxygen may be run.
#[derive(Clone, Copy, PartialEq)]
pub enum Programs {
    Run,
    /// No step runs, and Doxygen runs only in a way that is safe on a stranger's files.
    IsolatedDoxygen,
    Skip,
}

impl Docs {
    pub fn find(&self) -> Result<PathBuf> {
        config::find_docs(self.folder.as_deref(), &self.overrides()?)
    }

    pub fn overrides(&self) -> Result<Overrides> {
        self.settings.overrides()
    }

    pub fn pipeline(&self, programs: Programs) -> Result<Pipeline> {
        let mut pipeline = Pipeline::new(self.find()?, self.overrides()?);
        match programs {
            Programs::Run => pipeline.allow_programs(report::progress, self.no_api),
            Programs::IsolatedDoxygen if !self.no_api => pipeline.allow_isolated_doxygen(report::progress),
            Programs::IsolatedDoxygen | Programs::Skip => {}
        }
        Ok(pipeline)
    }

    /// Gives an [`edit::Load`], for a command that reads the docs again after it has changed them.
    pub fn loader(&self, programs: Programs) -> Result<impl Fn() -> Result<Pipeline>> {
        let first = self.pipeline(programs)?;
        Ok(move || match programs {
            // An isolated run leaves nothing on the disk, so the pipelines have to share its results.
            Programs::IsolatedDoxygen => Ok(first.for_tree(Tree::Disk)),
            Programs::Run | Programs::Skip => self.pipeline(programs),
        })
    }
}
