//! The tags and branches that `[versions]` names, and the folder of each.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::STABLE;
use super::number::Number;
use super::record::Origin;
use crate::config::Config;
use crate::source::path::printable;
use crate::source::revision::git;

const FETCH: &str = "fetch it with `git fetch --tags`, with `fetch-depth: 0` for actions/checkout, or with \
                     `GIT_DEPTH: 0` on GitLab";

#[derive(Clone)]
pub struct Ref {
    /// As git has it.
    pub name: String,
    pub folder: String,
    pub commit: String,
    pub origin: Origin,
}

pub struct Selection {
    pub wanted: Vec<Ref>,
    /// The folders of the repository's other tags.
    pub unwanted: Vec<String>,
}

pub fn select(repository: &Path, config: &Config) -> Result<Selection> {
    let settings = &config.settings.versions;
    if settings.tags.is_none() && settings.branches.is_empty() {
        bail!("the settings name no versions\nhelp: add `tags = \"v*\"` under `[versions]` in docsbuild.toml");
    }
    ensure!(which::which("git").is_ok(), "--versions needs git\nhelp: install it with the system's package manager");
    let all_tags = tags(repository);
    let mut wanted = Vec::new();
    if let Some(pattern) = &settings.tags {
        let matcher = config.globs(&["versions", "tags"], std::slice::from_ref(pattern))?;
        wanted.extend(all_tags.iter().filter(|tag| matcher.is_match(&tag.name)).cloned());
        // A project may have no release yet, but a shallow clone only seems to have none.
        let is_shallow = || git(repository, &["rev-parse", "--is-shallow-repository"]).is_some_and(|it| it == "true");
        if wanted.is_empty() && (settings.branches.is_empty() || is_shallow()) {
            let help = format!("correct the pattern; or if the clone lacks the tag, {FETCH}");
            return Err(config.fault(&["versions", "tags"], &format!("no tag matches `{pattern}`"), &help));
        }
    }
    if settings.last_patch_only {
        wanted = last_patches(wanted);
    }
    // A tag that is named like the folder of the newest release is no version of its own.
    wanted.retain(|tag| tag.folder != STABLE && !settings.folders.contains(&tag.folder));
    for (name, folder) in &settings.branches {
        let key = ["versions", "branches", name];
        if let Some(fault) = fault_in_folder_name(folder) {
            return Err(config.fault(&key, &fault, FOLDER_HELP));
        }
        // In CI only the branch that is being built is a local one.
        let commit_of = |place| git(repository, &["show-ref", "--verify", "--hash", &format!("refs/{place}/{name}")]);
        let Some(commit) = commit_of("heads").or_else(|| commit_of("remotes/origin")) else {
            return Err(config.fault(
                &key,
                &format!("no branch is named `{name}`"),
                &format!("correct the name, or {FETCH}"),
            ));
        };
        wanted.push(Ref { name: name.clone(), folder: folder.clone(), commit, origin: Origin::Branch });
    }
    ensure_own_folders(&wanted, config)?;
    let unwanted = all_tags.into_iter().map(|tag| tag.folder);
    Ok(Selection { unwanted: unwanted.filter(|folder| wanted.iter().all(|it| it.folder != *folder)).collect(), wanted })
}

fn tags(repository: &Path) -> Vec<Ref> {
    // With a `*`, a field is about what an annotated tag points at.
    let format = "--format=%(refname:strip=2) %(objecttype) %(objectname) %(*objecttype) %(*objectname)";
    let mut tags = Vec::new();
    for line in git(repository, &["for-each-ref", format, "refs/tags"]).unwrap_or_default().lines() {
        if let [name, .., "commit", commit] = line.split(' ').filter(|it| !it.is_empty()).collect::<Vec<_>>()[..] {
            let folder = name.replace(|c| !is_in_folder_name(c), "-");
            tags.push(Ref { name: name.to_owned(), folder, commit: commit.to_owned(), origin: Origin::Tag });
        }
    }
    tags
}

/// Of each minor version, the last release, and a candidate that is later still.
fn last_patches(mut tags: Vec<Ref>) -> Vec<Ref> {
    tags.sort_by_cached_key(|tag| Number::in_name(&tag.folder));
    let mut kept = Vec::new();
    let mut last = BTreeMap::new();
    for tag in tags {
        let Some(number) = Number::in_name(&tag.folder) else {
            kept.push(tag);
            continue;
        };
        last.remove(&(number.major_and_minor(), false));
        last.insert((number.major_and_minor(), number.is_release()), tag);
    }
    kept.extend(last.into_values());
    kept
}

fn ensure_own_folders(refs: &[Ref], config: &Config) -> Result<()> {
    let mut owners = BTreeMap::new();
    for one in refs {
        // Windows and macOS ignore case.
        let fault = match owners.insert(one.folder.to_lowercase(), &one.name) {
            Some(other) => Some(format!("`{other}` and `{}` would share the folder `{}`", one.name, one.folder)),
            None => fault_in_folder_name(&one.folder),
        };
        if let Some(fault) = fault {
            return Err(config.fault(&["versions"], &printable(&fault), "change `tags` or `branches` to leave it out"));
        }
    }
    Ok(())
}

pub const FOLDER_HELP: &str =
    "use letters, digits and `.-_+@`, starting with a letter or a digit, as in `v1.2` or `latest`";

pub fn fault_in_folder_name(name: &str) -> Option<String> {
    const TAKEN: [&str; 7] = [STABLE, "index.html", "404.html", "sitemap.xml", "versions.json", "robots.txt", "cname"];
    if TAKEN.contains(&name.to_lowercase().as_str()) {
        return Some(format!("the name `{name}` is reserved, and cannot be that of a version's folder"));
    }
    if !name.starts_with(char::is_alphanumeric) || name.ends_with('.') || !name.chars().all(is_in_folder_name) {
        return Some(format!("`{}` cannot be the name of a version's folder", printable(name)));
    }
    None
}

fn is_in_folder_name(c: char) -> bool {
    c.is_alphanumeric() || ".-_+@".contains(c)
}
