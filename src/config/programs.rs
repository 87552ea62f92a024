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
    /// The language of the headers whose path matches a pattern.
    pub languages: BTreeMap<String, HeaderLanguage>,
    /// Breathe's directives prefer a declaration in a header to one in a file with such a suffix.
    pub implementation_suffixes: Vec<String>,
    pub show_macro_values: bool,
    pub show_enumerator_values: bool,
    /// Whether an entry names the header that declares it.
    pub show_headers: bool,
    /// Whether the parameters come before the details of a description.
    pub parameters_first: bool,
    /// Whether Doxygen's id for an embedded entry starts with the name of its project.
    pub project_in_ids: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HeaderLanguage {
    C,
    Cpp,
}

impl Default for ApiSettings {
    fn default() -> Self {
        Self {
            input: Vec::new(),
            doxyfile: None,
            folder: None,
            variables: BTreeMap::new(),
            doxygen: BTreeMap::new(),
            embed_options: Vec::new(),
            autolink: true,
            languages: BTreeMap::new(),
            implementation_suffixes: [".c", ".cc", ".cpp"].map(String::from).to_vec(),
            show_macro_values: true,
            show_enumerator_values: true,
            show_headers: true,
            parameters_first: false,
            project_in_ids: false,
        }
    }
}

impl ApiSettings {
    /// Whether the settings ask for a reference, whatever the pages say.
    pub fn is_explicit(&self) -> bool {
        !self.input.is_empty() || self.doxyfile.is_some()
    }
}
