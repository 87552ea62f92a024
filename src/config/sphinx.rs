//! Translates the settings of a Sphinx `conf.py` into the keys of `docsbuild.toml`.
//!
//! To honour another setting, add a row to [`ROWS`] or ask for it with [`Module::get`]. The user is
//! told of those that nothing asks for.

mod convert;
mod ignored;
mod intersphinx;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use convert::*;
use serde_json::{Value, json};

use super::layer::{Layer, nested, overlay};
use super::python::{Module, Variable, text};
use super::{SETTINGS_FILE, breathe};
use crate::source::{Source, Span, Tree, path};

#[derive(Default)]
pub struct Inherited {
    pub layer: Layer,
    pub computed: Vec<Computed>,
    /// About what would change Sphinx's site, and is not honoured.
    pub notes: Vec<String>,
    /// The settings that are not honoured either, but do nothing to a site.
    pub without_effect: Vec<String>,
    pub has_unknown_api_projects: bool,
}

/// A setting that matters, but whose value only Python could tell.
pub struct Computed {
    pub key: &'static str,
    span: Span,
}

impl fmt::Display for Computed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { key, span } = self;
        write!(f, "{span}: `{}` is computed, and conf.py is never run; set `{key}` in {SETTINGS_FILE}", span.text())
    }
}

/// Takes a value, and the way from the docs folder to conf.py's folder.
type Convert = fn(&Value, &str) -> Option<Value>;

/// Sphinx's name, docsbuild's key, and how to convert. A later row overrides an earlier one,
/// or adds to it where both give a list.
const ROWS: &[(&str, &str, Convert)] = &[
    ("project", "title", words),
    ("version", "version", words),
    ("release", "version", words),
    ("copyright", "copyright", words),
    ("project_copyright", "copyright", words),
    ("author", "author", words),
    ("language", "language", words),
    ("master_doc", "root-page", words),
    ("root_doc", "root-page", words),
    ("exclude_patterns", "exclude", patterns),
    ("include_patterns", "include", patterns),
    ("external_toc_path", "toc", words),
    ("external_toc_template_path", "toc", words),
    ("external_toc_exclude_missing", "exclude-unlisted", flag),
    ("source_suffix", "syntax.suffixes", suffixes),
    ("default_role", "syntax.default-role", words),
    ("primary_domain", "syntax.default-domain", words),
    ("c_id_attributes", "syntax.attribute-macros", list),
    ("cpp_id_attributes", "syntax.attribute-macros", list),
    ("c_paren_attributes", "syntax.attribute-macros", macros_with_arguments),
    ("cpp_paren_attributes", "syntax.attribute-macros", macros_with_arguments),
    ("add_function_parentheses", "syntax.function-parentheses", flag),
    ("toc_object_entries", "syntax.symbols-in-contents", flag),
    ("highlight_language", "syntax.highlight-language", words),
    ("rst_prolog", "syntax.rst-prolog", words),
    ("rst_epilog", "syntax.rst-epilog", words),
    ("mathjax_config", "syntax.math-preamble", |value, _| math_macros(value.pointer("/TeX/Macros")?)),
    ("mathjax2_config", "syntax.math-preamble", |value, _| math_macros(value.pointer("/TeX/Macros")?)),
    ("mathjax3_config", "syntax.math-preamble", |value, _| math_macros(value.pointer("/tex/macros")?)),
    ("mathjax4_config", "syntax.math-preamble", |value, _| math_macros(value.pointer("/tex/macros")?)),
    ("todo_include_todos", "syntax.show-todos", flag),
    ("numfig", "syntax.number-figures", flag),
    ("numfig_format", "syntax.number-formats", number_formats),
    ("myst_fence_as_directive", "syntax.fence-directives", list),
    ("myst_enable_extensions", "syntax.extensions", extensions),
    ("myst_substitutions", "substitutions", |value, _| entries(value, |value| text(value).map(Value::from))),
    ("extlinks", "extlinks", |value, _| entries(value, extlink)),
    ("myst_url_schemes", "url-schemes", url_schemes),
    ("suppress_warnings", "check", suppressed),
    ("intersphinx_disabled_reftypes", "external.needs-prefix", list),
    ("latex_elements", "pdf.paper", paper),
    ("man_pages", "man", super::pdf_and_man::from_man_pages),
    ("breathe_default_members", "api.embed-options", list),
    ("breathe_domain_by_extension", "api.languages", |value, _| languages(value, "*.")),
    ("breathe_domain_by_file_pattern", "api.languages", |value, _| languages(value, "")),
    ("breathe_implementation_filename_extensions", "api.implementation-suffixes", list),
    ("breathe_show_define_initializer", "api.show-macro-values", flag),
    ("breathe_show_enumvalue_initializer", "api.show-enumerator-values", flag),
    ("nitpick_ignore", "api.external-symbols", |value, _| second_of_pairs(value)),
    ("breathe_show_include", "api.show-headers", flag),
    ("breathe_order_parameters_first", "api.parameters-first", flag),
    ("breathe_use_project_refids", "api.project-in-ids", flag),
    ("html_logo", "html.logo", file),
    ("html_favicon", "html.favicon", file),
    ("html_baseurl", "html.base-url", words),
    ("rocm_docs_generate_llms", "html.llms-txt", flag),
    ("rocm_docs_generate_llms_full", "html.llms-txt", flag),
    ("html_static_path", "html.static", files),
    ("html_extra_path", "html.extra", files),
    ("html_css_files", "html.css", static_urls),
    ("html_js_files", "html.js", static_urls),
];

const ROCM_EXTENSIONS: [&str; 5] = ["colon_fence", "dollarmath", "fieldlist", "replacements", "substitution"];

pub fn translate(conf: &Arc<Source>, docs: &Path, tree: &Tree) -> Result<Inherited> {
    let module = Module::read(conf)?;
    let with_paths = Module::read_with_paths_and_year(conf)?;
    let base = path::between(docs, conf.path.parent().unwrap_or(docs));
    let has_file = |name: &str| tree.exists(&docs.join(name));
    let mut inherited = Inherited::default();
    inherited.layer.values = json!({"syntax": {"extensions": [], "show-todos": false}});
    inherited.apply_rows(&module, &with_paths, &base);
    inherited.apply_calls(&module, &base);
    inherited.apply_intersphinx(&module, &has_file);
    inherited.apply_config_values(&module);
    inherited.apply_projects(&module, &with_paths, &base);

    let settings = &mut inherited.layer.values;
    let extensions: Vec<String> = module.get("extensions").into_iter().flat_map(strings).collect();
    apply_extensions(&module, &extensions, settings);
    apply_source_suffix(&module, &extensions, &has_file, settings);
    apply_repository(&module, settings);
    apply_logos(&module, &base, settings);
    let folders_of =
        |name: &str| module.get(name).into_iter().flat_map(strings).map(|folder| path::join(&base, &folder));
    // Sphinx looks for no pages in the folders that it copies or takes templates from.
    for name in ["html_static_path", "html_extra_path", "templates_path"] {
        append(&mut settings["exclude"], folders_of(name).filter(|folder| !folder.is_empty()));
    }
    let has_files = |folder: String| tree.list(&docs.join(folder)).is_ok_and(|files| !files.is_empty());
    inherited.notes = ignored::notes(&module, folders_of("templates_path").any(has_files));
    inherited.without_effect = ignored::without_effect(&module);
    Ok(inherited)
}

impl Inherited {
    fn add_computed(&mut self, key: &'static str, span: &Span) {
        if self.computed.iter().all(|seen| seen.key != key) {
            self.computed.push(Computed { key, span: span.clone() });
        }
    }

    fn apply_rows(&mut self, module: &Module, with_paths: &Module, base: &str) {
        for &(name, key, convert) in ROWS {
            module.mark_as_honoured(name);
            // A copyright often has the current year.
            let reading = if key == "copyright" { with_paths } else { module };
            if let Some(written) = reading.values.get(name)
                && let Some(value) = convert(written, base)
            {
                let key_parts: Vec<&str> = key.split('.').collect();
                add_places(&mut self.layer, &key_parts, &value, &reading.variables[name]);
                set(&mut self.layer.values, key, value);
            }
            // Most of `latex_elements` is not about the paper.
            if let Some(span) = reading.computed.get(name)
                && key != "pdf.paper"
            {
                self.add_computed(key, span);
            }
        }
    }

    /// `tags.add(…)`, and the style sheets and scripts that `setup()` adds.
    fn apply_calls(&mut self, module: &Module, base: &str) {
        for call in module.calls.iter().filter(|call| call.function == "tags.add") {
            match &call.arguments[..] {
                [Some(tag @ Value::String(_))] if !call.is_conditional => {
                    set(&mut self.layer.values, "tags", json!([tag]));
                }
                _ => self.add_computed("tags", &call.span),
            }
        }
        for (key, name) in module.setup_calls.iter().filter_map(ignored::added_file) {
            set(&mut self.layer.values, key, static_urls(name, base).unwrap_or_default());
        }
    }

    fn apply_intersphinx(&mut self, module: &Module, has_file: &dyn Fn(&str) -> bool) {
        const NAME: &str = "intersphinx_mapping";
        if let Some(mapping) = module.get(NAME) {
            let inventories = intersphinx::inventories(mapping, has_file);
            add_places(&mut self.layer, &["inventories"], &inventories, &module.variables[NAME]);
            self.layer.values["inventories"] = inventories;
        }
        if let Some(span) = module.computed.get(NAME) {
            self.add_computed("inventories", span);
        }
    }

    /// What `setup()` declares for `ifconfig` to test, with the value that conf.py gives it or else its default.
    fn apply_config_values(&mut self, module: &Module) {
        for call in module.setup_calls.iter().filter(|call| call.function.ends_with(".add_config_value")) {
            let [Some(Value::String(name)), default, ..] = &call.arguments[..] else { continue };
            if let Some(span) = module.computed.get(name) {
                self.add_computed("syntax.config-values", span);
            } else if let Some(value) = module.get(name).or(default.as_ref()) {
                set(&mut self.layer.values, "syntax.config-values", json!({ name: without_none(value) }));
            }
        }
    }

    fn apply_projects(&mut self, module: &Module, with_paths: &Module, base: &str) {
        overlay(&mut self.layer.values, json!({"api": breathe::projects(with_paths, base)}));
        self.has_unknown_api_projects = breathe::has_unknown_projects(with_paths);
        for (name, key) in breathe::KEYS {
            module.mark_as_honoured(name);
            let Some(variable) = with_paths.variables.get(name) else { continue };
            let value = self.layer.values["api"][key].clone();
            add_places(&mut self.layer, &["api", key], &value, variable);
        }
    }
}

/// Records that `value` comes from `variable`, and each part of it from the string that it was made of.
fn add_places(layer: &mut Layer, key: &[&str], value: &Value, variable: &Variable) {
    layer.places.insert(key, variable.span.clone());
    let parts: Vec<&str> = match value {
        Value::Object(entries) => entries.keys().map(String::as_str).collect(),
        Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
        _ => Vec::new(),
    };
    for part in parts {
        // A path may have gained a folder.
        let is_source = |text: &str| part.strip_suffix(text).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
        if let Some((_, span)) = variable.strings.iter().find(|(text, _)| is_source(text)) {
            layer.places.insert(&[key, &[part]].concat(), span.clone());
        }
    }
}

fn apply_extensions(module: &Module, extensions: &[String], settings: &mut Value) {
    let uses = |name: &str| extensions.iter().any(|extension| extension.contains(name));
    // Older ROCm projects call the package instead of listing it.
    let is_rocm = uses("rocm_docs") || module.imports.contains("rocm_docs");
    if module.computed.contains_key("intersphinx_mapping") || uses("autodoc") || uses("autoapi") {
        settings["external-references"] = true.into();
    }
    if uses("moderncmakedomain") || extensions.iter().any(|extension| extension == "cmake") {
        settings["syntax"]["cmake-pages"] = true.into();
    }
    if is_rocm {
        settings["project-list"] = intersphinx::rocm_project_list(module);
        append(&mut settings["syntax"]["extensions"], ROCM_EXTENSIONS.map(String::from));
        if settings.get("toc").is_none() {
            settings["toc"] = ".sphinx/_toc.yml".into();
        }
    } else if (uses("recommonmark") || uses("m2r")) && !uses("myst") {
        settings["syntax"]["myst"] = false.into();
    }
    if uses("autosectionlabel") {
        let has_prefix = module.get("autosectionlabel_prefix_document") == Some(&Value::Bool(true));
        settings["syntax"]["section-labels"] = if has_prefix { "page-and-title" } else { "title" }.into();
    }
}

/// Turns off the kinds of page that `source_suffix` surely leaves out, and no extension adds.
fn apply_source_suffix(module: &Module, extensions: &[String], has_file: &dyn Fn(&str) -> bool, settings: &mut Value) {
    let Some(suffixes) = module.get("source_suffix") else { return };
    if module.computed.contains_key("source_suffix") {
        return;
    }
    // With a root page of that kind, conf.py is a leftover.
    let leaves_out = |suffix: &str| {
        let is_listed = suffixes.get(suffix).is_some() || strings(suffixes).any(|listed| listed == suffix);
        !is_listed && !has_file(&format!("index{suffix}"))
    };
    let is_parser = |name: &String| ["myst", "mark", "m2r", "md", "rocm_docs"].iter().any(|part| name.contains(part));
    let may_read_markdown =
        module.computed.contains_key("extensions") || extensions.iter().chain(&module.imports).any(is_parser);
    if leaves_out(".md") && !may_read_markdown {
        settings["syntax"]["markdown-pages"] = false.into();
    }
    if leaves_out(".rst") {
        settings["syntax"]["rst-pages"] = false.into();
    }
}

/// Each theme has its own names for the repository and the branch.
fn apply_repository(module: &Module, settings: &mut Value) {
    const KEYS: [(&str, &str); 4] = [
        ("source_repository", "repository"),
        ("repository_url", "repository"),
        ("source_branch", "branch"),
        ("repository_branch", "branch"),
    ];
    let Some(Value::Object(options)) = module.values.get("html_theme_options") else { return };
    for (name, key) in KEYS {
        if let Some(value) = options.get(name).and_then(text) {
            settings[key] = value.into();
        }
    }
    let is_logo = |option: &str| matches!(option, "light_logo" | "dark_logo" | "logo");
    let has_others = options.keys().any(|option| !is_logo(option) && KEYS.iter().all(|(name, _)| name != option));
    if !has_others && !module.computed.contains_key("html_theme_options") {
        module.mark_as_honoured("html_theme_options");
    }
}

/// Furo names its logos from `_static`; the PyData and Book themes name theirs from conf.py's folder.
fn apply_logos(module: &Module, base: &str, settings: &mut Value) {
    // This theme puts the logo on blue, so many are white.
    let is_on_blue = module.values.get("html_theme").is_some_and(|theme| theme == "sphinx_rtd_theme");
    if is_on_blue && module.values.contains_key("html_logo") {
        settings["html"]["logo-on-accent"] = true.into();
    }
    let Some(options) = module.values.get("html_theme_options") else { return };
    for (key, furo, pydata) in [("logo", "light_logo", "image_light"), ("logo-dark", "dark_logo", "image_dark")] {
        let from_furo = static_urls(&options[furo], base).and_then(|urls| urls.get(0).cloned());
        if let Some(logo) = from_furo.or_else(|| file(&options["logo"][pydata], base)) {
            settings["html"][key] = logo;
        }
    }
}

/// `key` has dots. A list is added to one that is already there.
fn set(settings: &mut Value, key: &str, value: Value) {
    let earlier = settings.pointer_mut(&format!("/{}", key.replace('.', "/")));
    if let (Some(Value::Array(earlier)), Value::Array(added)) = (earlier, &value) {
        earlier.extend(added.iter().cloned());
        return;
    }
    overlay(settings, nested(&Vec::from_iter(key.split('.')), value));
}

fn append(list: &mut Value, items: impl IntoIterator<Item = String>) {
    *list = strings(list).chain(items).collect();
}
