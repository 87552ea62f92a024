//! The path by which a code host knows a finding's file.

use std::path::Path;
use std::{env, fs};

use super::Diagnostic;
use crate::source::path;

impl Diagnostic {
    /// The path from the top of the repository, or from GitHub's workspace if the checkout was made without git.
    pub(super) fn file_in_repository(&self) -> String {
        let file = &self.span.source.path;
        if let Some(top) = top_of_repository(file) {
            return path::between(top, file);
        }
        if let Some(workspace) = env::var_os("GITHUB_WORKSPACE")
            && let Ok(workspace) = dunce::canonicalize(workspace)
            && file.starts_with(&workspace)
        {
            return path::between(&workspace, file);
        }
        self.span.file()
    }
}

/// For a file in a submodule, this is the top of the repository which has the submodule.
fn top_of_repository(file: &Path) -> Option<&Path> {
    let mut repositories = file.ancestors().skip(1).filter(|folder| folder.join(".git").exists());
    let mut top = repositories.next()?;
    for outer in repositories {
        if !has_submodule(outer, top) {
            break;
        }
        top = outer;
    }
    Some(top)
}

fn has_submodule(repository: &Path, folder: &Path) -> bool {
    let Ok(modules) = fs::read_to_string(repository.join(".gitmodules")) else { return false };
    let wanted = path::between(repository, folder);
    let mut settings = modules.lines().filter_map(|line| line.split_once('='));
    settings.any(|(key, value)| key.trim() == "path" && value.trim().trim_matches('"').trim_end_matches('/') == wanted)
}
