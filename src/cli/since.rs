//! `check --since`: the same check on the merge base, whose findings are then left out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::check::{CheckedDocs, check_all_variants};
use super::{Docs, Programs, leave_to_system, report};
use crate::api::PublicSymbol;
use crate::config::{self, Config, Overrides};
use crate::diagnostic::{self, identity};
use crate::edit::{self, Plan};
use crate::pipeline::{Changes, Pipeline};
use crate::site::lost_addresses::{self, LostAddress};
use crate::source::Tree;
use crate::source::commit::Commit;
use crate::source::path::{printable, shown};
use crate::source::revision::{git, repository_around};

const FETCH_HISTORY: &str = "fetch the history with `git fetch --unshallow`, with `fetch-depth: 0` for \
                             actions/checkout, or with `GIT_DEPTH: 0` on GitLab";

/// The last commit that HEAD has in common with the one that `--since` names.
pub struct MergeBase {
    /// The argument of `--since`.
    pub name: String,
    repository: PathBuf,
    /// This is `None` before the repository's first commit.
    commit: Option<String>,
}

impl MergeBase {
    pub fn find(name: &str, config: &Config) -> Result<Self> {
        let repository = repository_around(&config.docs)
            .with_context(|| format!("--since needs a git repository, and {} is in none", shown(&config.docs)))?;
        let named = git(repository, &["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")]);
        let commit = named.as_ref().and_then(|named| git(repository, &["merge-base", named, "HEAD"]));
        let name = printable(name);
        if commit.is_none() {
            explain_missing_base(repository, &name, named.is_some())?;
        }
        Ok(Self { name, repository: repository.to_owned(), commit })
    }

    /// The symbols that the headers had in this commit. `now` must have been updated.
    pub fn public_symbols(&self, docs: &Docs, now: &mut Pipeline) -> Result<Vec<PublicSymbol>> {
        let Some(id) = &self.commit else { return Ok(Vec::new()) };
        let config = now.config()?;
        let commit = Arc::new(Commit::open(&self.repository, id, &config.docs)?);
        let tree = Tree::Commit(commit.clone());
        let mut then = now.for_tree(tree.clone());
        let by_own_settings = match then.update(&Changes::default()) {
            Ok(site) => then.public_symbols(&site.config)?,
            Err(_) => None,
        };
        let symbols = match by_own_settings {
            Some(symbols) => symbols,
            // The headers may be older than the docs.
            None => {
                let mut with_old_files = Config::load(&config.docs, &docs.overrides()?)?;
                with_old_files.tree = tree;
                now.public_symbols_in(&with_old_files)?.unwrap_or_default()
            }
        };
        ensure_complete(&commit, id)?;
        Ok(symbols)
    }

    /// Removes from `now` the findings and the links that this commit has too, and returns the addresses
    /// that only this commit has. `pipeline` is the one that made `now`. It is left reading the commit.
    pub fn compare(&self, docs: &Docs, pipeline: &mut Pipeline, now: &mut CheckedDocs) -> Result<Vec<LostAddress>> {
        let Some(id) = &self.commit else { return Ok(Vec::new()) };
        report::detail(&format!("Merge base: {id}"));
        let folder = pipeline.config()?.docs.clone();
        let commit = Arc::new(Commit::open(&self.repository, id, &folder)?);
        let tree = Tree::Commit(commit.clone());
        let checked = if docs.folder.is_none() && !tree.exists(&folder) {
            check_in_other_folder(docs, &tree, !now.links.is_empty())
        } else {
            // The pages that are as they were are not read again.
            let mut changes = Changes::default();
            changes.extend(commit.differences_in(&folder)?);
            pipeline.switch_tree(tree.clone(), &changes);
            check_all_variants(pipeline, !now.links.is_empty())
        };
        ensure_complete(&commit, id)?;
        let before = match checked {
            Ok(before) => before,
            Err(error) => {
                let cause = error.to_string().lines().next().unwrap_or_default().to_owned();
                now.notes.push(format!("every finding counts as new, since {} cannot be checked: {cause}", self.name));
                return Ok(Vec::new());
            }
        };
        now.findings = identity::new_findings(&now.findings, &before.findings, |file| tree.exists(file), Path::exists);
        now.links.remove(&before.links);
        let lost = lost_addresses::find(&before.site, &now.site, &self.name);
        lost_addresses::explain_broken_links(&now.site, &lost, &mut now.findings);
        leave_to_system(before);
        Ok(lost)
    }

    /// Adds a redirect for each lost address whose new place is certain, and makes the links follow.
    pub fn redirect_lost(&self, docs: &Docs) -> Result<Plan> {
        let load = || docs.pipeline(Programs::Skip);
        let mut pipeline = load()?;
        let mut now = check_all_variants(&mut pipeline, false)?;
        let mut lost = self.compare(docs, &mut pipeline, &mut now)?;
        let is_allowed = |address: &LostAddress| {
            diagnostic::apply_levels_and_sort(vec![address.finding.clone()], &now.site.config.levels).is_empty()
        };
        lost.retain(|address| !is_allowed(address));
        edit::redirect_lost(&load, &lost)
    }
}

/// For a commit in which the docs folder had another name.
fn check_in_other_folder(docs: &Docs, tree: &Tree, gathers_links: bool) -> Result<CheckedDocs> {
    let overrides = Overrides { tree: tree.clone(), ..docs.overrides()? };
    check_all_variants(&mut Pipeline::new(config::find_docs(None, &overrides)?, overrides), gathers_links)
}

/// Fails with the reason why git found no merge base, unless that is only that HEAD has no commit yet.
fn explain_missing_base(repository: &Path, name: &str, names_a_commit: bool) -> Result<()> {
    ensure!(which::which("git").is_ok(), "--since needs git\nhelp: install it with the system's package manager");
    let Some(answer) = git(repository, &["rev-parse", "--is-shallow-repository"]) else {
        bail!("git cannot read the repository in {}\nhelp: see what `git status` says there", shown(repository));
    };
    let is_shallow = answer == "true";
    if names_a_commit {
        ensure!(!is_shallow, "this shallow clone ends before the merge base with `{name}`\nhelp: {FETCH_HISTORY}");
        bail!("`{name}` and HEAD have no commit in common\nhelp: name the branch that this one is to be merged into");
    }
    if name == "HEAD" {
        return Ok(());
    }
    ensure!(!is_shallow, "this shallow clone has no `{name}`\nhelp: {FETCH_HISTORY}");
    bail!("no branch, tag or commit is named `{name}`\nhelp: fetch it; a remote's branch is named as in `origin/main`")
}

/// A file that git could not give has seemed unreadable, so the comparison would be wrong.
fn ensure_complete(commit: &Commit, id: &str) -> Result<()> {
    ensure!(
        !commit.is_incomplete(),
        "git lacks files of the commit {id}\nhelp: fetch them, or see what `git fsck` says"
    );
    Ok(())
}
