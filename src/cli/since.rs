//! `check --since`: the same check on the merge base, whose findings are then left out.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::check::{Checked, check};
use super::{Docs, Programs, report};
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

pub struct Base {
    /// As the user wrote it.
    pub name: String,
    repository: PathBuf,
    /// `None` before the first commit.
    commit: Option<String>,
}

impl Base {
    pub fn find(name: &str, config: &Config) -> Result<Self> {
        let repository = repository_around(&config.docs)
            .with_context(|| format!("--since needs a git repository, and {} is in none", shown(&config.docs)))?;
        let git = |arguments: &[&str]| git(repository, arguments);
        let commit_of = |name: &str| git(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")]);
        let found = commit_of(name);
        let commit = found.as_ref().and_then(|commit| git(&["merge-base", commit, "HEAD"]));
        let name = printable(name);
        if commit.is_none() {
            ensure!(
                which::which("git").is_ok(),
                "--since needs git\nhelp: install it with the system's package manager"
            );
            let Some(is_shallow) = git(&["rev-parse", "--is-shallow-repository"]).map(|answer| answer == "true") else {
                bail!(
                    "git cannot read the repository in {}\nhelp: see what `git status` says there",
                    shown(repository)
                );
            };
            match (found, is_shallow) {
                (None, _) if name == "HEAD" => {}
                (None, true) => bail!("this shallow clone has no `{name}`\nhelp: {FETCH_HISTORY}"),
                (None, false) => bail!(
                    "no branch, tag or commit is named `{name}`\nhelp: fetch it; a remote's branch is named as in `origin/main`"
                ),
                (Some(_), true) => {
                    bail!("this shallow clone ends before the merge base with `{name}`\nhelp: {FETCH_HISTORY}")
                }
                (Some(_), false) => bail!(
                    "`{name}` and HEAD have no commit in common\nhelp: name the branch that this one is to be merged into"
                ),
            }
        }
        Ok(Self { name, repository: repository.to_owned(), commit })
    }

    /// What the headers offered then. `now` must have been updated.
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
        ensure!(!commit.is_incomplete(), "{}", lacks_files(id));
        Ok(symbols)
    }

    /// Takes from `now` the findings and the links that the base has too. Returns the addresses that only the base has.
    /// `pipeline` has made `now`, and reads the base afterwards.
    pub fn compare(&self, docs: &Docs, pipeline: &mut Pipeline, now: &mut Checked) -> Result<Vec<LostAddress>> {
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
            check(pipeline, !now.links.is_empty())
        };
        ensure!(!commit.is_incomplete(), "{}", lacks_files(id));
        let before = match checked {
            Ok(before) => before,
            Err(error) => {
                let cause = error.to_string().lines().next().unwrap_or_default().to_owned();
                now.notes.push(format!("every finding counts as new, since {} cannot be checked: {cause}", self.name));
                return Ok(Vec::new());
            }
        };
        now.findings = identity::new_findings(&now.findings, &before.findings, |it| tree.exists(it), |it| it.exists());
        now.links.remove(&before.links);
        let lost = lost_addresses::find(&before.site, &now.site, &self.name);
        lost_addresses::explain_broken_links(&now.site, &lost, &mut now.findings);
        // Freeing a large site takes longer than the system's reclaiming it.
        std::mem::forget(before);
        Ok(lost)
    }

    /// Adds a redirect for each lost address whose new place is plain, and makes the links follow.
    pub fn redirect_lost(&self, docs: &Docs) -> Result<Plan> {
        let load = || docs.pipeline(Programs::Skip);
        let mut pipeline = load()?;
        let mut now = check(&mut pipeline, false)?;
        let mut lost = self.compare(docs, &mut pipeline, &mut now)?;
        // What a comment or a setting allows is not to be mended either.
        lost.retain(|it| {
            !diagnostic::apply_levels_and_sort(vec![it.finding.clone()], &now.site.config.levels).is_empty()
        });
        edit::redirect_lost(&load, &lost)
    }
}

/// The docs folder has been renamed since.
fn check_in_other_folder(docs: &Docs, tree: &Tree, gathers_links: bool) -> Result<Checked> {
    let overrides = Overrides { tree: tree.clone(), ..docs.overrides()? };
    check(&mut Pipeline::new(config::find_docs(None, &overrides)?, overrides), gathers_links)
}

fn lacks_files(commit: &str) -> String {
    format!("git lacks files of the commit {commit}\nhelp: fetch them, or see what `git fsck` says")
}
