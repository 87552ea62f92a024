//! Translates `intersphinx_mapping`, and the projects that rocm-docs-core adds to it.

use serde_json::{Map, Value, json};

use super::convert::strings;
use crate::config::python::{Module, items_or_self};
use crate::source::path;

const ROCM_REPOSITORY: &str = "ROCm/rocm-docs-core";
const ROCM_BRANCH: &str = "develop";

/// The tables of `[inventories]`. Sphinx follows their paths from the docs folder.
pub fn inventories(mapping: &Value, has_file: &dyn Fn(&str) -> bool) -> Value {
    let mut tables = Map::new();
    for (name, pair) in mapping.as_object().into_iter().flatten() {
        let (url, locations) = match pair {
            Value::Array(pair) if pair.len() == 2 => (pair[0].as_str(), &pair[1]),
            // The other half is computed.
            Value::Array(_) => continue,
            // Before Sphinx 1.0 the URL was the key.
            location => (Some(name.as_str()), location),
        };
        let Some(url) = url else { continue };
        let mut download = Vec::new();
        let mut files = Vec::new();
        for location in items_or_self(locations) {
            let location = location.as_str().unwrap_or_default();
            if location.contains("://") {
                download.push(location.to_owned());
            } else if !location.is_empty() {
                files.push(path::join("", location));
            } else if locations.is_array() && url.contains("://") {
                // Among several locations, `None` stands for the usual one.
                download.push(format!("{}/objects.inv", url.trim_end_matches('/')));
            }
        }
        let existing = files.iter().find(|file| has_file(file));
        let file = if download.is_empty() { existing.or(files.first()) } else { existing };
        tables.insert(name.clone(), json!({"url": url, "file": file, "download": download}));
    }
    Value::Object(tables)
}

/// The `[project-list]` of a conf.py that uses rocm-docs-core.
pub fn rocm_project_list(module: &Module) -> Value {
    let setting = |name: &str| module.get(name).and_then(Value::as_str);
    let repository = setting("external_projects_remote_repository").filter(|name| !name.is_empty());
    let branch = setting("external_projects_remote_branch").filter(|name| !name.is_empty());
    let url = format!(
        "https://raw.githubusercontent.com/{}/{}/src/rocm_docs/data/projects.yaml",
        repository.unwrap_or(ROCM_REPOSITORY),
        branch.unwrap_or(ROCM_BRANCH)
    );
    let only = match module.get("external_projects") {
        Some(names @ Value::Array(_)) if !module.computed.contains_key("external_projects") => strings(names).collect(),
        _ => Value::Null,
    };
    json!({"url": url, "only": only, "this-project": setting("external_projects_current_project")})
}
