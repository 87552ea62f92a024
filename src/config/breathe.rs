//! Translates the Doxygen projects of a `conf.py` into `[api.projects]`.

use serde_json::{Map, Value, json};

use super::python::{Module, text};
use crate::source::path;

/// The names in conf.py that this file reads, and the key of `[api]` that each fills. The first is rocm-docs-core's.
pub const KEYS: [(&str, &str); 6] = [
    ("doxygen_project", "projects"),
    ("breathe_projects_source", "projects"),
    ("breathe_projects", "projects"),
    ("breathe_default_project", "default-project"),
    ("breathe_doxygen_config_options", "sources-doxygen"),
    ("breathe_doxygen_aliases", "sources-aliases"),
];

/// Returns the values for `[api]`. `base` is the way from the docs folder to conf.py's.
pub fn projects(module: &Module, base: &str) -> Value {
    let mut api = json!({"projects": {}});
    let from_docs = |name: &str| if name.starts_with('/') { name.to_owned() } else { path::join(base, name) };
    if let Some(project) = module.values.get("doxygen_project")
        && let (Some(name), Some(xml)) = (project["name"].as_str(), project["path"].as_str())
    {
        api["projects"][name]["xml"] = from_docs(xml).into();
        api["default-project"] = name.into();
    }
    for (name, xml) in table(module, "breathe_projects") {
        if let Some(xml) = xml.as_str() {
            api["projects"][name]["xml"] = from_docs(xml).into();
        }
    }
    for (name, pair) in table(module, "breathe_projects_source") {
        let Some(folder) = pair[0].as_str() else { continue };
        let files = pair[1].as_array().into_iter().flatten().filter_map(Value::as_str);
        let mut sources: Vec<String> = files.map(|file| from_docs(&format!("{folder}/{file}"))).collect();
        // A computed list is most often a listing of the folder.
        if sources.is_empty() {
            sources.push(from_docs(folder));
        }
        api["projects"][name]["sources"] = sources.into();
    }
    if let Some(Value::String(name)) = module.values.get("breathe_default_project")
        && !name.is_empty()
    {
        api["default-project"] = name.as_str().into();
    }
    for (name, key) in
        [("breathe_doxygen_config_options", "sources-doxygen"), ("breathe_doxygen_aliases", "sources-aliases")]
    {
        let entries = table(module, name).filter_map(|(tag, value)| Some((tag.clone(), doxygen_value(value)?.into())));
        api[key] = Value::Object(entries.collect::<Map<_, _>>());
    }
    api
}

/// Whether only Python could tell the names of all the projects.
pub fn has_unknown_projects(module: &Module) -> bool {
    let is_computed = |name: &str| module.computed.contains_key(name);
    ["breathe_projects", "breathe_projects_source", "doxygen_project"].into_iter().any(is_computed)
}

fn table<'a>(module: &'a Module, name: &str) -> impl Iterator<Item = (&'a String, &'a Value)> {
    module.values.get(name).and_then(Value::as_object).into_iter().flatten()
}

fn doxygen_value(value: &Value) -> Option<String> {
    match value {
        Value::Bool(is_on) => Some(if *is_on { "YES" } else { "NO" }.to_owned()),
        _ => text(value),
    }
}
