//! The commands that help an author: `init`, `new` and `mv`.

use std::path::{self, Path, PathBuf};

use anyhow::Result;
use clap::{Args, Subcommand};

use super::docs::GivenSettings;
use super::{Verdict, report};
use crate::config::{self, Config, Overrides};
use crate::edit::{self, Plan};
use crate::pipeline::Pipeline;

#[derive(Subcommand)]
pub enum Command {
    /// Start a docs folder, or write docsbuild.toml from its conf.py and Doxyfile
    Init {
        /// The docs folder [default: the one that is there, else docs]
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
        #[command(flatten)]
        settings: GivenSettings,
    },
    /// Create a page and list it in the nearest index
    New {
        /// The file to create, such as docs/guide/tuning.md
        page: PathBuf,
        #[command(flatten)]
        options: EditOptions,
    },
    /// Move a page, a file, a folder or an anchor, rewrite the paths to and from it, and record a redirect
    Mv {
        /// What to move, or PAGE#ANCHOR for a heading that you have moved or renamed
        old: PathBuf,
        /// Its new path, or a folder to move it into
        new: PathBuf,
        #[command(flatten)]
        options: EditOptions,
    },
}

#[derive(Args)]
pub struct EditOptions {
    /// Print the changes, and make none
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    settings: GivenSettings,
}

pub fn run(command: Command) -> Result<Verdict> {
    match command {
        Command::Init { folder, settings } => report::changes(&init(folder, &settings.overrides()?)?),
        Command::New { page, options } => options.report(&new_page(&page, &options)?),
        Command::Mv { old, new, options } => {
            let plan = match split_anchor(&old) {
                Some((file, anchor)) => move_anchor(file, anchor, &new, &options)?,
                None => move_file(&old, &new, &options)?,
            };
            options.report(&plan);
        }
    }
    Ok(Verdict::Clean)
}

fn init(folder: Option<PathBuf>, overrides: &Overrides) -> Result<Plan> {
    let folder = match folder {
        Some(folder) => folder,
        None => config::find_docs(None, &Overrides::default()).unwrap_or("docs".into()),
    };
    // The folder need not exist.
    let docs = dunce::canonicalize(&folder).or_else(|_| edit::locate(&folder))?;
    report::notes(edit::recover(&docs, &Overrides::default())?);
    edit::init(&docs, overrides)
}

fn new_page(page: &Path, options: &EditOptions) -> Result<Plan> {
    let page = edit::locate(page)?;
    edit::new_page(&options.loader_for(&page)?, &page, options.dry_run)
}

fn move_anchor(old_file: &Path, old_anchor: &str, new: &Path, options: &EditOptions) -> Result<Plan> {
    let old_file = edit::locate(old_file)?;
    let (new_file, new_anchor) = split_anchor(new).unwrap_or((new, ""));
    // `#anchor` alone is in the same page.
    let new_file = if new_file.as_os_str().is_empty() { old_file.clone() } else { edit::locate(new_file)? };
    let load = options.loader_for(&old_file)?;
    edit::move_anchor(&load, (&old_file, old_anchor), (&new_file, new_anchor), options.dry_run)
}

fn move_file(old: &Path, new: &Path, options: &EditOptions) -> Result<Plan> {
    let old = edit::locate(old)?;
    let is_other_folder = new.is_dir() && dunce::canonicalize(new)? != old;
    let is_new_folder_for_file = !old.is_dir() && new.to_string_lossy().ends_with(path::is_separator);
    let new = if is_other_folder || is_new_folder_for_file {
        edit::locate(&new.join(old.file_name().unwrap_or_default()))?
    } else {
        edit::locate(new)?
    };
    edit::move_file(&options.loader_for(&old)?, &old, &new, options.dry_run)
}

/// Splits `page.md#anchor`. Returns `None` without an anchor, and for a file that has a `#` in its name.
fn split_anchor(argument: &Path) -> Option<(&Path, &str)> {
    let (file, anchor) = argument.to_str()?.rsplit_once('#')?;
    if anchor.is_empty() || anchor.contains(path::is_separator) || argument.symlink_metadata().is_ok() {
        return None;
    }
    Some((Path::new(file), anchor))
}

impl EditOptions {
    /// Gives the [`edit::Load`] for the docs that `file` lies in, after taking back an unfinished change to them.
    fn loader_for(&self, file: &Path) -> Result<impl Fn() -> Result<Pipeline> + use<>> {
        let overrides = self.settings.overrides()?;
        let docs = edit::docs_around(file, &overrides)?;
        if !self.dry_run {
            report::notes(edit::recover(&docs, &overrides)?);
        }
        report::setup(&Config::load(&docs, &overrides)?);
        Ok(move || Ok(Pipeline::new(docs.clone(), overrides.clone())))
    }

    fn report(&self, plan: &Plan) {
        if self.dry_run {
            report::dry_run(plan);
        } else {
            report::changes(plan);
        }
    }
}
