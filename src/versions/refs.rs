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
    /// The name of the tag or the branch in git.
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
        if wanted.is_empty() && (settings.branches.is_empty() || is_shallow(repository)) {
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
        wanted.push(branch(repository, config, name, folder)?);
    }
    ensure_own_folders(&wanted, config)?;
    let mut unwanted: Vec<String> = all_tags.into_iter().map(|tag| tag.folder).collect();
    unwanted.retain(|folder| wanted.iter().all(|source| source.folder != *folder));
    Ok(Selection { wanted, unwanted })
}

fn is_shallow(repository: &Path) -> bool {
    git(repository, &["rev-parse", "--is-shallow-repository"]).as_deref() == Some("true")
}

fn branch(repository: &Path, config: &Config, name: &str, folder: &str) -> Result<Ref> {
    let key = ["versions", "branches", name];
    if let Some(fault) = fault_in_folder_name(folder) {
        return Err(config.fault(&key, &fault, FOLDER_HELP));
    }
    // In CI only the branch that is being built is a local one.
    let commit_of = |place| git(repository, &["show-ref", "--verify", "--hash", &format!("refs/{place}/{name}")]);
    let Some(commit) = commit_of("heads").or_else(|| commit_of("remotes/origin")) else {
        let help = format!("correct the name, or {FETCH}");
        return Err(config.fault(&key, &format!("no branch is named `{name}`"), &help));
    };
    Ok(Ref { name: name.to_owned(), folder: folder.to_owned(), commit, origin: Origin::Branch })
}

fn tags(repository: &Path) -> Vec<Ref> {
    // With a `*`, a field is about what an annotated tag points at.
    let format = "--format=%(refname:strip=2) %(objecttype) %(objectname) %(*objecttype) %(*objectname)";
    let mut tags = Vec::new();
    for line in git(repository, &["for-each-ref", format, "refs/tags"]).unwrap_or_default().lines() {
        let fields: Vec<&str> = line.split(' ').filter(|field| !field.is_empty()).collect();
        if let [name, .., "commit", commit] = fields[..] {
            let folder = name.replace(|c| !is_in_folder_name(c), "-");
            tags.push(Ref { name: name.to_owned(), folder, commit: commit.to_owned(), origin: Origin::Tag });
        }
    }
    tags
}

/// Keeps the last release of each minor version, a pre-release that is later still, and the tags without a number.
fn last_patches(mut tags: Vec<Ref>) -> Vec<Ref> {
    tags.sort_by_cached_key(|tag| Number::in_name(&tag.folder));
    let mut kept = Vec::new();
    let mut last = BTreeMap::new();
    for tag in tags {
        let Some(number) = Number::in_name(&tag.folder) else {
            kept.push(tag);
            continue;
        };
        // The tags are sorted, so each one supersedes the pre-release before it.
        let pre_release = (number.major_and_minor(), false);
        last.remove(&pre_release);
        last.insert((number.major_and_minor(), number.is_release()), tag);
    }
    kept.extend(last.into_values());
    kept
}

fn ensure_own_folders(refs: &[Ref], config: &Config) -> Result<()> {
    let mut owners = BTreeMap::new();
    for source in refs {
        // Windows and macOS ignore case.
        let fault = match owners.insert(source.folder.to_lowercase(), &source.name) {
            Some(other) => Some(format!("`{other}` and `{}` would share the folder `{}`", source.name, source.folder)),
            None => fault_in_folder_name(&source.folder),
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
