//! Every key of `docsbuild.toml`, with its default.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::external::ExternalSettings;
use super::inventories::{InventorySettings, ProjectListSettings};
use super::markup::MarkupTemplate;
use super::pdf_and_man::{ManPage, PdfSettings};
use super::programs::{ApiSettings, StepSettings};
use super::versions::VersionSettings;
use crate::diagnostic::{Code, Level};

/// Paths are relative to the docs folder.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub title: Option<String>,
    pub version: Option<String>,
    pub version_file: Option<String>,
    /// A regular expression whose first group is the version in `version_file`.
    pub version_pattern: Option<String>,
    /// In place of what `git describe` says.
    pub revision: Option<String>,
    pub copyright: Option<String>,
    pub author: Option<String>,
    pub language: Option<String>,
    pub root_page: Option<String>,
    pub project_root: Option<String>,
    pub exclude: Vec<String>,
    /// If there are any, only the files that match one of these patterns are pages.
    pub include: Vec<String>,
    /// For `only`, in every variant.
    pub tags: Vec<String>,
    pub toc: Option<String>,
    /// Whether the pages that `_toc.yml` does not list are left out.
    pub exclude_unlisted: bool,
    pub repository: Option<String>,
    pub branch: Option<String>,
    /// Autodoc, or a project without an inventory here, may supply labels that docsbuild cannot see.
    pub external_references: bool,
    pub api: ApiSettings,
    #[serde(rename = "step")]
    pub steps: Vec<StepSettings>,
    pub syntax: SyntaxSettings,
    pub html: HtmlSettings,
    pub pdf: PdfSettings,
    pub man: Vec<ManPage>,
    pub external: ExternalSettings,
    pub inventories: BTreeMap<String, InventorySettings>,
    pub project_list: ProjectListSettings,
    pub check: BTreeMap<Code, Level>,
    pub check_paths: Vec<PathLevels>,
    pub substitutions: BTreeMap<String, String>,
    pub extlinks: BTreeMap<String, LinkPattern>,
    pub roles: BTreeMap<String, MarkupTemplate>,
    pub directives: BTreeMap<String, MarkupTemplate>,
    pub url_schemes: BTreeMap<String, LinkPattern>,
    /// What `${project:name}` stands for in `_toc.yml.in`.
    pub projects: BTreeMap<String, String>,
    /// From the old address of a page or an anchor to its new one, or to a URL.
    pub redirects: BTreeMap<String, String>,
    pub variants: BTreeMap<String, Variant>,
    pub versions: VersionSettings,
}

/// A `[[check-paths]]` table.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct PathLevels {
    pub paths: Vec<String>,
    #[serde(flatten)]
    pub levels: BTreeMap<Code, Level>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Variant {
    pub tags: Vec<String>,
    pub exclude: Vec<String>,
    pub substitutions: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct SyntaxSettings {
    /// Off, `%` starts no comment.
    pub myst: bool,
    pub extensions: Vec<Extension>,
    /// Whether `.md` files are pages.
    pub markdown_pages: bool,
    /// Whether `.rst` files are pages.
    pub rst_pages: bool,
    /// Beside `.md` and `.rst`.
    pub suffixes: BTreeMap<String, Syntax>,
    pub default_role: Option<String>,
    /// The language of a directive or a role that names none, such as `function`.
    pub default_domain: String,
    /// Macros that may stand in a declaration like an attribute. `NAME()` takes arguments.
    pub attribute_macros: Vec<String>,
    /// Whether a link to a function ends in `()`.
    pub function_parentheses: bool,
    /// Whether toctrees list the symbols of a page, as they do its sections.
    pub symbols_in_contents: bool,
    /// Whether a page such as `module/FindKettle` describes the CMake object that its title names.
    pub cmake_pages: bool,
    pub highlight_language: String,
    /// TeX that defines macros for every formula.
    pub math_preamble: String,
    pub rst_prolog: String,
    pub rst_epilog: String,
    pub show_todos: bool,
    pub number_figures: bool,
    pub number_formats: NumberFormats,
    /// The languages of fences that are read as the directive of that name.
    pub fence_directives: Vec<String>,
    /// What the names in the condition of an `ifconfig` stand for.
    pub config_values: BTreeMap<String, serde_json::Value>,
    pub section_labels: SectionLabels,
}

impl Default for SyntaxSettings {
    fn default() -> Self {
        Self {
            myst: true,
            extensions: vec![Extension::ColonFence, Extension::Deflist],
            markdown_pages: true,
            rst_pages: true,
            suffixes: BTreeMap::new(),
            default_role: None,
            default_domain: "py".to_owned(),
            attribute_macros: Vec::new(),
            function_parentheses: true,
            symbols_in_contents: true,
            cmake_pages: false,
            highlight_language: String::new(),
            math_preamble: String::new(),
            rst_prolog: String::new(),
            rst_epilog: String::new(),
            show_todos: true,
            number_figures: false,
            number_formats: NumberFormats::default(),
            fence_directives: Vec::new(),
            config_values: BTreeMap::new(),
            section_labels: SectionLabels::None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Syntax {
    Markdown,
    Rst,
}

/// MyST's optional syntax, under MyST's names.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Extension {
    Amsmath,
    AttrsBlock,
    AttrsInline,
    ColonFence,
    Deflist,
    Dollarmath,
    Fieldlist,
    HtmlAdmonition,
    Replacements,
    Smartquotes,
    Substitution,
}

/// `%s` stands for the number.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct NumberFormats {
    pub figure: String,
    pub table: String,
    pub code_block: String,
    pub section: String,
}

impl Default for NumberFormats {
    fn default() -> Self {
        Self {
            figure: "Fig. %s".into(),
            table: "Table %s".into(),
            code_block: "Listing %s".into(),
            section: "Section %s".into(),
        }
    }
}

/// Whether every heading is a label too, and how it is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum SectionLabels {
    None,
    Title,
    PageAndTitle,
}

/// `%s` stands for what the page writes.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct LinkPattern {
    pub url: String,
    pub title: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct HtmlSettings {
    pub logo: Option<String>,
    pub logo_dark: Option<String>,
    /// For a logo that was drawn for a coloured bar.
    pub logo_on_accent: bool,
    /// What a shared link shows.
    pub preview_image: Option<String>,
    pub llms_txt: bool,
    pub favicon: Option<String>,
    pub accent: Option<String>,
    pub base_url: Option<String>,
    pub css: Vec<String>,
    pub js: Vec<String>,
    /// Copied into `_static`.
    #[serde(rename = "static")]
    pub static_paths: Vec<String>,
    /// Copied to the top of the site.
    pub extra: Vec<String>,
    /// The folder of templates that override the theme's.
    pub theme: Option<String>,
}

impl HtmlSettings {
    /// The files and URLs that the theme uses, by their key.
    pub fn resources(&self) -> [(&'static str, &[String]); 6] {
        [
            ("logo", self.logo.as_slice()),
            ("logo-dark", self.logo_dark.as_slice()),
            ("favicon", self.favicon.as_slice()),
            ("preview-image", self.preview_image.as_slice()),
            ("css", &self.css),
            ("js", &self.js),
        ]
    }
}

#[cfg(test)]
mod tests {
    use schemars::generate::SchemaSettings;
    use snapbox::{Assert, Data};

    /// `SNAPSHOTS=overwrite` writes it anew.
    #[test]
    fn the_schema_for_editors_is_that_of_the_settings() {
        let schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<super::Settings>();
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/environment/docsbuild.schema.json");
        let expected = Data::read_from(file.as_ref(), None).raw();
        Assert::new().action_env("SNAPSHOTS").eq(format!("{:#}\n", schema.as_value()), expected);
    }
}
