//! The `[versions]` table.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct VersionSettings {
    /// A pattern for the tags to publish.
    pub tags: Option<String>,
    /// From the name of a branch to that of its folder.
    pub branches: BTreeMap<String, String>,
    /// Whether of 1.2.0 and 1.2.1 only the latter is published.
    pub last_patch_only: bool,
    /// Those in the destination that another tool built, and that the switcher is to list.
    pub folders: Vec<String>,
    /// Whether the steps and Doxygen's filters of a tag or a branch may run.
    pub run_steps: bool,
    pub pdf: bool,
    /// What to work out the history of symbols from, in place of the input of `[api]`.
    pub headers: Vec<String>,
}
