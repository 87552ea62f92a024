//! Writes the files of a commit into a folder, for programs such as Doxygen that need real files.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::revision::{git, git_command};

/// Neither the work tree nor the index of `repository` is touched. `folder` must be new and absolute.
/// Returns the submodules that stay empty, since the clone lacks their commits.
pub fn export(repository: &Path, commit: &str, folder: &Path) -> Result<Vec<String>> {
    fs::create_dir_all(folder)?;
    let index_folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let mut command = git_command(repository);
    command.arg("--work-tree").arg(folder).env("GIT_INDEX_FILE", index_folder.path().join("index"));
    for setting in ["core.sparseCheckout=false", "core.splitIndex=false", "core.autocrlf=false"] {
        command.args(["-c", setting]);
    }
    let output = command.args(["read-tree", "--reset", "-u", "--no-recurse-submodules", commit]).output();
    let output = output.context("cannot run git")?;
    ensure!(output.status.success(), "git read-tree failed: {}", String::from_utf8_lossy(&output.stderr).trim());

    let mut empty_submodules = Vec::new();
    if !folder.join(".gitmodules").exists() {
        return Ok(empty_submodules);
    }
    // Each entry is `MODE TYPE ID`, a tab and a path.
    for entry in git(repository, &["ls-tree", "-r", "-z", commit]).unwrap_or_default().split('\0') {
        let Some(submodule_entry) = entry.strip_prefix("160000 commit ") else { continue };
        let Some((id, path)) = submodule_entry.split_once('\t') else { continue };
        let submodule = repository.join(path);
        if submodule.join(".git").exists() && git(&submodule, &["cat-file", "-t", id]).is_some() {
            for inner in export(&submodule, id, &folder.join(path))? {
                empty_submodules.push(format!("{path}/{inner}"));
            }
        } else {
            empty_submodules.push(path.to_owned());
        }
    }
    Ok(empty_submodules)
}
