//! The `[[step]]` and `[api]` tables.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
    /// The project of a directive that names none, in place of this table.
    pub default_project: Option<String>,
    pub projects: BTreeMap<String, ApiProjectSettings>,
    /// Doxygen's settings for every project's `sources`.
    pub sources_doxygen: BTreeMap<String, String>,
    /// Doxygen's `ALIASES` for every project's `sources`.
    pub sources_aliases: BTreeMap<String, String>,
    /// The options that each of Breathe's directives has without saying so.
    pub embed_options: Vec<String>,
    pub autolink: bool,
    /// Those of other projects, which references may name though nothing here describes them.
    pub external_symbols: Vec<String>,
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

/// An `[api.projects.NAME]` table. The keys that `[api]` has too mean the same as there.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ApiProjectSettings {
    pub input: Vec<String>,
    pub doxyfile: Option<String>,
    pub folder: Option<String>,
    pub variables: BTreeMap<String, String>,
    pub doxygen: BTreeMap<String, String>,
    /// Where the project's own build puts Doxygen's XML.
    pub xml: Option<String>,
    /// The headers that `autodoxygenfile` and `autodoxygenindex` show.
    pub sources: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
            default_project: None,
            projects: BTreeMap::new(),
            sources_doxygen: BTreeMap::new(),
            sources_aliases: BTreeMap::new(),
            embed_options: Vec::new(),
            autolink: true,
            external_symbols: Vec::new(),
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
    /// The project that `[api]` itself describes.
    pub fn own_project(&self) -> ApiProjectSettings {
        let own = ApiProjectSettings {
            input: self.input.clone(),
            doxyfile: self.doxyfile.clone(),
            folder: self.folder.clone(),
            ..ApiProjectSettings::default()
        };
        self.with_shared_settings(&own)
    }

    /// `project`, with those `variables` and `doxygen` settings of `[api]` that it does not set itself.
    pub fn with_shared_settings(&self, project: &ApiProjectSettings) -> ApiProjectSettings {
        ApiProjectSettings {
            variables: self.variables.clone().into_iter().chain(project.variables.clone()).collect(),
            doxygen: self.doxygen.clone().into_iter().chain(project.doxygen.clone()).collect(),
            ..project.clone()
        }
    }
}

impl ApiProjectSettings {
    /// Whether it says what Doxygen is to be run on.
    pub fn is_explicit(&self) -> bool {
        !self.input.is_empty() || self.doxyfile.is_some()
    }
}
