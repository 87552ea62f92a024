//! The `[[step]]` and `[api]` tables.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StepSettings {
    pub name: String,
    /// The program and its arguments; no shell reads them.
    pub run: Vec<String>,
    #[serde(default)]
    pub inputs: Vec<String>,
    #[serde(default)]
    pub outputs: Vec<String>,
    #[serde(default)]
    pub needs: Vec<String>,
    /// In seconds.
    pub timeout: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ApiSettings {
    pub input: Vec<String>,
    pub doxyfile: Option<String>,
    /// Where in the site the reference's pages go.
    pub folder: Option<String>,
    /// What `@NAME@` stands for in the Doxyfile.
    pub variables: BTreeMap<String, String>,
    /// Doxygen's own settings, laid over the Doxyfile's.
    pub doxygen: BTreeMap<String, String>,
    /// The options that each of Breathe's directives has without saying so.
    pub embed_options: Vec<String>,
    pub autolink: bool,
}

impl Default for ApiSettings {
    fn default() -> Self {
        let (input, variables, doxygen, embed_options) = Default::default();
        Self { input, doxyfile: None, folder: None, variables, doxygen, embed_options, autolink: true }
    }
}

impl ApiSettings {
    /// Whether the settings ask for a reference, whatever the pages say.
    pub fn is_explicit(&self) -> bool {
        !self.input.is_empty() || self.doxyfile.is_some()
    }
}
