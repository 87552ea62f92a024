//! The commands that help an author: `init`, `new` and `mv`.

use std::path::{self, Path, PathBuf};

use anyhow::Result;
use clap::{Args, Subcommand};

use super::docs::GivenSettings;
use super::{Verdict, report};
use crate::config::{self, Config, Overrides};
use crate::edit::{self, Plan};
use crate::pipeline::Pipeline;
use crate::source::path::printable;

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
        trial: Trial,
    },
    /// Move a page, a file, a folder or an anchor, rewrite the paths to and from it, and record a redirect
    Mv {
        /// What to move, or PAGE#ANCHOR for a heading that you have moved or renamed
        old: PathBuf,
        /// Its new path, or a folder to move it into
        new: PathBuf,
        #[command(flatten)]
        trial: Trial,
    },
}

#[derive(Args)]
pub struct Trial {
    /// Print the changes, and make none
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    settings: GivenSettings,
}

pub fn run(command: Command) -> Result<Verdict> {
    let (plan, is_dry_run) = match command {
        Command::Init { folder, settings } => {
            let overrides = settings.overrides()?;
            let folder =
                folder.or_else(|| config::find_docs(None, &Overrides::default()).ok()).unwrap_or_else(|| "docs".into());
            let docs = dunce::canonicalize(&folder).or_else(|_| edit::locate(&folder))?;
            report::notes(&edit::recover(&docs, &Overrides::default())?);
            (edit::init(&docs, &overrides)?, false)
        }
        Command::New { page, trial } => {
            let page = edit::locate(&page)?;
            (edit::new_page(&loader(&page, &trial)?, &page, trial.dry_run)?, trial.dry_run)
        }
        Command::Mv { ref old, ref new, ref trial } if let Some((old, old_anchor)) = split_anchor(old) => {
            let (new, new_anchor) = split_anchor(new).unwrap_or((new, ""));
            let old = edit::locate(old)?;
            let new = if new.as_os_str().is_empty() { old.clone() } else { edit::locate(new)? };
            let load = loader(&old, trial)?;
            (edit::move_anchor(&load, (&old, old_anchor), (&new, new_anchor), trial.dry_run)?, trial.dry_run)
        }
        Command::Mv { old, new, trial } => {
            let old = edit::locate(&old)?;
            let is_other_folder = new.is_dir() && dunce::canonicalize(&new)? != old;
            let goes_inside = is_other_folder || (!old.is_dir() && new.to_string_lossy().ends_with(path::is_separator));
            let new = edit::locate(&if goes_inside { new.join(old.file_name().unwrap_or_default()) } else { new })?;
            (edit::move_file(&loader(&old, &trial)?, &old, &new, trial.dry_run)?, trial.dry_run)
        }
    };
    tell(&plan, is_dry_run);
    Ok(Verdict::Clean)
}

/// `None` also for a file that has a `#` in its name.
fn split_anchor(argument: &Path) -> Option<(&Path, &str)> {
    let (file, anchor) = argument.to_str()?.rsplit_once('#')?;
    if anchor.is_empty() || anchor.contains(path::is_separator) || argument.symlink_metadata().is_ok() {
        return None;
    }
    Some((Path::new(file), anchor))
}

fn loader(file: &Path, trial: &Trial) -> Result<impl Fn() -> Result<Pipeline> + use<>> {
    let overrides = trial.settings.overrides()?;
    let docs = edit::docs_around(file, &overrides)?;
    if !trial.dry_run {
        report::notes(&edit::recover(&docs, &overrides)?);
    }
    report::setup(&Config::load(&docs, &overrides)?);
    Ok(move || Ok(Pipeline::new(docs.clone(), overrides.clone())))
}

/// What a dry run prints is all that it is for, so `--quiet` leaves it.
pub fn tell(plan: &Plan, is_dry_run: bool) {
    for line in plan.lines.iter().map(|line| printable(line)) {
        if is_dry_run { report::always(&line) } else { report::status(&line) }
    }
    report::notes(&plan.notes);
    if is_dry_run {
        report::status("This was a dry run: nothing was changed");
    }
}
