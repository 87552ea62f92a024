//! Asks git which revision of the project this is, and the environment when it is built.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, bail};
use jiff::Timestamp;

/// `None` outside a repository, without git, or before the first commit.
pub fn describe(project_root: &Path) -> Option<String> {
    let revision = git(project_root, &["describe", "--tags", "--always"])?;
    // `describe --dirty` would rewrite the index, whatever it is told about locks.
    let changes = git(project_root, &["status", "--porcelain", "--untracked-files=no", "--no-renames"]);
    Some(if changes.is_some() { format!("{revision}-dirty") } else { revision })
}

/// What git prints for `arguments`, if it succeeds and prints anything.
pub fn git(project_root: &Path, arguments: &[&str]) -> Option<String> {
    let output = git_command(repository_around(project_root)?).args(arguments).output().ok()?;
    let printed = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    if output.status.success() && !printed.is_empty() { Some(printed) } else { None }
}

/// The files that git writes on a switch of branch and on a commit.
pub fn files_of_head(project_root: &Path) -> Vec<PathBuf> {
    let Some(repository) = repository_around(project_root) else { return Vec::new() };
    let mut folder = repository.join(".git");
    // In a submodule or a further work tree, `.git` is a file that names the folder.
    if folder.is_file()
        && let Ok(text) = std::fs::read_to_string(&folder)
        && let Some(named) = text.strip_prefix("gitdir:")
    {
        folder = super::path::normalize(&repository.join(named.trim()));
    }
    vec![folder.join("HEAD"), folder.join("logs").join("HEAD")]
}

pub fn repository_around(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}

pub fn git_command(repository: &Path) -> Command {
    let mut command = Command::new("git");
    // Naming the repository lets git work in a container where another user owns the checkout,
    // without a change to anyone's configuration.
    command.args(["--git-dir=.git", "--work-tree=.", "--no-optional-locks", "-c", "core.fsmonitor=false"]);
    command.current_dir(repository).stdin(Stdio::null());
    command
}

/// The time that a reproducible build asks for.
pub fn source_date_epoch() -> Result<Option<Timestamp>> {
    let text = std::env::var("SOURCE_DATE_EPOCH").unwrap_or_default();
    if text.trim().is_empty() {
        return Ok(None);
    }
    match timestamp(&text) {
        Some(time) => Ok(Some(time)),
        None => bail!("SOURCE_DATE_EPOCH is `{text}`\nhelp: set it to a number of seconds since 1970, or unset it"),
    }
}

/// Reads a number of seconds since 1970.
pub fn timestamp(seconds: &str) -> Option<Timestamp> {
    let seconds: i64 = seconds.trim().parse().ok()?;
    if seconds < 0 {
        return None;
    }
    Timestamp::from_second(seconds).ok()
}
