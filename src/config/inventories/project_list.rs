//! The `projects.yaml` of rocm-docs-core, which lists a family of projects and where their docs are.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::InventorySettings;

const DEVELOPMENT_BRANCH: &str = "develop";
const LATEST: &str = "latest";

#[derive(Deserialize)]
pub struct ProjectList {
    projects: BTreeMap<String, Entry>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Entry {
    Target(String),
    Project(Project),
}

#[derive(Clone, Default, Deserialize)]
struct Project {
    target: String,
    inventory: Option<OneOrMore>,
    development_branch: Option<String>,
    valid_versions: Option<OneOrMore>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
enum OneOrMore {
    One(String),
    More(Vec<Option<String>>),
}

impl ProjectList {
    /// An error completes a sentence that starts with the file's name.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let text = String::from_utf8_lossy(bytes);
        serde_saphyr::from_str(&text).map_err(|error| {
            let line = error.location().map(|location| format!("; see its line {}", location.line()));
            format!("is no list of `projects` that each have a `target`{}", line.unwrap_or_default())
        })
    }

    /// The docs that the `branch` of `this_project` links to, by the name of their project.
    pub fn inventories(&self, this_project: Option<&str>, branch: Option<&str>) -> BTreeMap<String, InventorySettings> {
        let own = this_project.and_then(|name| self.projects.get(name)).map(Entry::project).unwrap_or_default();
        let is_in_development = branch == Some(own.development_branch());
        // Read the Docs calls the branch `docs/6.2.0` `docs-6.2.0`.
        let branch = branch.unwrap_or(LATEST).replace('/', "-");
        let is_preview = branch.strip_suffix("-preview").is_some_and(|number| parse_number(number).is_some());
        let common =
            if branch == "stable" || is_preview || release_number(&branch).is_some() { &branch } else { LATEST };

        let mut inventories = BTreeMap::new();
        for (name, project) in self.projects.iter().map(|(name, entry)| (name, entry.project())) {
            let version =
                project.nearest_version(if is_in_development { project.development_branch() } else { common });
            let git_name = if version.starts_with("docs-") { version.replace('-', "/") } else { version.clone() };
            let fill = |url: &str| url.replace("${version}", &version).replace("${gh_version}", &git_name);
            let usual = InventorySettings { url: fill(&project.target), ..InventorySettings::default() };
            let mut download = Vec::new();
            for location in project.inventory.iter().flat_map(OneOrMore::items) {
                download.push(match location {
                    Some(url) => fill(&url),
                    None => usual.usual_location(),
                });
            }
            inventories.insert(name.clone(), InventorySettings { download, is_from_list: true, ..usual });
        }
        inventories
    }
}

impl Entry {
    fn project(&self) -> Project {
        match self {
            Self::Target(target) => Project { target: target.clone(), ..Project::default() },
            Self::Project(project) => project.clone(),
        }
    }
}

impl Project {
    fn development_branch(&self) -> &str {
        self.development_branch.as_deref().unwrap_or(DEVELOPMENT_BRANCH)
    }

    /// Where only some releases have docs: the last one up to `wanted`, or else the first.
    fn nearest_version(&self, wanted: &str) -> String {
        let Some(number) = release_number(wanted) else { return wanted.to_owned() };
        let valid = self.valid_versions.iter().flat_map(OneOrMore::items).flatten();
        let releases: BTreeMap<[u32; 3], String> =
            valid.filter_map(|name| Some((release_number(&name)?, name))).collect();
        let nearest = releases.range(..=number).next_back().or(releases.first_key_value());
        nearest.map_or(wanted, |(_, version)| version).to_owned()
    }
}

impl OneOrMore {
    fn items(&self) -> Vec<Option<String>> {
        match self {
            Self::One(item) => vec![Some(item.clone())],
            Self::More(items) => items.clone(),
        }
    }
}

fn release_number(version: &str) -> Option<[u32; 3]> {
    parse_number(version.strip_prefix("docs-")?)
}

fn parse_number(number: &str) -> Option<[u32; 3]> {
    number.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<u32>>>()?.try_into().ok()
}
