//! Translates the settings of a Sphinx `conf.py` into the keys of `docsbuild.toml`.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};

use super::python::{Module, text};
use super::{Extension, SETTINGS_FILE, breathe, overlay};
use crate::diagnostic::Code;
use crate::source::{Source, Span, path};

pub struct Inherited {
    pub settings: Value,
    pub computed: Vec<Computed>,
    /// The names that conf.py assigns and no row takes, and the extensions that it lists.
    pub unused: Vec<String>,
    pub extensions: Vec<String>,
    pub has_unknown_api_projects: bool,
}

impl Default for Inherited {
    fn default() -> Self {
        Self {
            settings: json!({}),
            computed: Vec::new(),
            unused: Vec::new(),
            extensions: Vec::new(),
            has_unknown_api_projects: false,
        }
    }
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
    ("exclude_patterns", "exclude", list),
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
    ("myst_enable_extensions", "syntax.extensions", extensions),
    ("myst_substitutions", "substitutions", |value, _| entries(value, |value| text(value).map(Value::from))),
    ("extlinks", "extlinks", |value, _| entries(value, extlink)),
    ("myst_url_schemes", "url-schemes", url_schemes),
    ("suppress_warnings", "check", suppressed),
    ("man_pages", "man", super::release::from_man_pages),
    ("breathe_default_members", "api.embed-options", list),
    ("breathe_domain_by_extension", "api.languages", |value, _| languages(value, "*.")),
    ("breathe_domain_by_file_pattern", "api.languages", |value, _| languages(value, "")),
    ("breathe_implementation_filename_extensions", "api.implementation-suffixes", list),
    ("breathe_show_define_initializer", "api.show-macro-values", flag),
    ("breathe_show_enumvalue_initializer", "api.show-enumerator-values", flag),
    ("breathe_show_include", "api.show-headers", flag),
    ("breathe_order_parameters_first", "api.parameters-first", flag),
    ("breathe_use_project_refids", "api.project-in-ids", flag),
    ("html_logo", "html.logo", file),
    ("html_favicon", "html.favicon", file),
    ("html_baseurl", "html.base-url", words),
    ("html_static_path", "html.static", files),
    ("html_extra_path", "html.extra", files),
    ("html_css_files", "html.css", static_urls),
    ("html_js_files", "html.js", static_urls),
];

const SUPPRESSIBLE: &[(&str, Code)] = &[
    ("toc.not_included", Code::UnindexedPage),
    ("toc.not_readable", Code::MissingPage),
    ("toc.duplicate_entry", Code::DuplicateEntry),
    ("toc.circular", Code::ToctreeCycle),
    ("toc.no_title", Code::MissingTitle),
    ("ref.ref", Code::UnresolvedReference),
    ("myst.xref_missing", Code::UnresolvedReference),
    ("myst.xref_missing", Code::BrokenAnchor),
    ("myst.directive_unknown", Code::UnknownDirective),
    ("myst.role_unknown", Code::UnknownRole),
    ("image.not_readable", Code::MissingFile),
    ("docutils", Code::InvalidSyntax),
    ("duplicate_declaration.c", Code::DuplicateSymbol),
    ("duplicate_declaration.cpp", Code::DuplicateSymbol),
];

const ROCM_EXTENSIONS: [&str; 5] = ["colon_fence", "dollarmath", "fieldlist", "replacements", "substitution"];

pub fn translate(conf: &Arc<Source>, docs: &Path) -> Result<Inherited> {
    let module = Module::read(conf)?;
    let base = path::between(docs, conf.path.parent().unwrap_or(docs));
    let mut inherited =
        Inherited { settings: json!({"syntax": {"extensions": [], "show-todos": false}}), ..Inherited::default() };
    for &(name, key, convert) in ROWS {
        if let Some(value) = module.values.get(name).and_then(|value| convert(value, &base)) {
            set(&mut inherited.settings, key, value);
        }
        if let Some(span) = module.computed.get(name).filter(|_| inherited.computed.iter().all(|seen| seen.key != key))
        {
            inherited.computed.push(Computed { key, span: span.clone() });
        }
    }
    let names = module.values.keys().chain(module.computed.keys().filter(|name| !module.values.contains_key(*name)));
    inherited.unused = names
        .filter(|name| ROWS.iter().all(|row| row.0 != *name) && !breathe::NAMES.contains(&name.as_str()))
        .cloned()
        .collect();
    inherited.extensions = module.values.get("extensions").into_iter().flat_map(strings).collect();
    apply_extensions(&module, &inherited.extensions, &mut inherited.settings);
    if reads_no_markdown(&module, &inherited.extensions) && !docs.join("index.md").exists() {
        inherited.settings["syntax"]["markdown-pages"] = false.into();
    }
    apply_repository(&module, &mut inherited.settings);
    let with_paths = Module::read_with_paths(conf)?;
    overlay(&mut inherited.settings, json!({"api": breathe::projects(&with_paths, &base)}));
    inherited.has_unknown_api_projects = breathe::has_unknown_projects(&with_paths);
    // Sphinx looks for no pages in the folders that it copies or takes templates from.
    for name in ["html_static_path", "html_extra_path", "templates_path"] {
        let folders = module.values.get(name).into_iter().flat_map(strings).map(|folder| path::join(&base, &folder));
        append(&mut inherited.settings["exclude"], folders.filter(|folder| !folder.is_empty()));
    }
    Ok(inherited)
}

fn apply_extensions(module: &Module, extensions: &[String], settings: &mut Value) {
    let uses = |name: &str| extensions.iter().any(|extension| extension.contains(name));
    // Older ROCm projects call the package instead of listing it.
    let is_rocm = uses("rocm_docs") || module.imports.contains("rocm_docs");
    let maps_projects =
        module.values.contains_key("intersphinx_mapping") || module.computed.contains_key("intersphinx_mapping");
    if is_rocm || maps_projects || ["autodoc", "autoapi", "intersphinx"].into_iter().any(uses) {
        settings["external-references"] = true.into();
    }
    if is_rocm {
        append(&mut settings["syntax"]["extensions"], ROCM_EXTENSIONS.map(String::from));
        if settings.get("toc").is_none() {
            settings["toc"] = ".sphinx/_toc.yml".into();
        }
    } else if (uses("recommonmark") || uses("m2r")) && !uses("myst") {
        settings["syntax"]["myst"] = false.into();
    }
    if uses("autosectionlabel") {
        let has_prefix = module.values.get("autosectionlabel_prefix_document") == Some(&Value::Bool(true));
        settings["syntax"]["section-labels"] = if has_prefix { "page-and-title" } else { "title" }.into();
    }
}

/// Whether `source_suffix` surely leaves `.md` out, and no extension adds it.
fn reads_no_markdown(module: &Module, extensions: &[String]) -> bool {
    let Some(suffixes) = module.values.get("source_suffix") else { return false };
    let lists_markdown = suffixes.get(".md").is_some() || strings(suffixes).any(|suffix| suffix == ".md");
    let is_parser = |name: &String| ["myst", "mark", "m2r", "md", "rocm_docs"].iter().any(|part| name.contains(part));
    let is_computed = ["source_suffix", "extensions"].iter().any(|name| module.computed.contains_key(*name));
    !lists_markdown && !is_computed && !extensions.iter().chain(&module.imports).any(is_parser)
}

/// Each theme has its own names for these.
fn apply_repository(module: &Module, settings: &mut Value) {
    let Some(options) = module.values.get("html_theme_options") else { return };
    for (key, names) in
        [("repository", ["repository_url", "source_repository"]), ("branch", ["repository_branch", "source_branch"])]
    {
        if let Some(value) = names.iter().find_map(|name| text(options.get(name)?)) {
            settings[key] = value.into();
        }
    }
}

fn set(settings: &mut Value, key: &str, value: Value) {
    let earlier = settings.pointer_mut(&format!("/{}", key.replace('.', "/")));
    if let (Some(Value::Array(earlier)), Value::Array(added)) = (earlier, &value) {
        earlier.extend(added.iter().cloned());
        return;
    }
    overlay(settings, key.rsplit('.').fold(value, |inner, name| json!({ name: inner })));
}

fn append(list: &mut Value, items: impl IntoIterator<Item = String>) {
    *list = strings(list).chain(items).collect();
}

/// One string, or those of a list; of a pair such as `("a.css", {…})`, the first.
fn strings(value: &Value) -> impl Iterator<Item = String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(|item| text(item.get(0).unwrap_or(item)))
}

fn words(value: &Value, _: &str) -> Option<Value> {
    Some(strings(value).collect::<Vec<_>>().join("; ")).filter(|words| !words.is_empty()).map(Value::from)
}

fn list(value: &Value, _: &str) -> Option<Value> {
    Some(strings(value).collect())
}

fn macros_with_arguments(value: &Value, _: &str) -> Option<Value> {
    Some(strings(value).map(|name| format!("{name}()")).collect())
}

/// Breathe also knows Python, PHP and C#, whose sources docsbuild shows as C++.
fn languages(value: &Value, pattern_start: &str) -> Option<Value> {
    let known = value.as_object()?.iter().filter(|(_, language)| *language == "c" || *language == "cpp");
    Some(known.map(|(pattern, language)| (format!("{pattern_start}{pattern}"), language.clone())).collect())
}

/// MathJax takes a macro's body, or a list of the body, the number of parameters and the first one's default.
fn math_macros(macros: &Value) -> Option<Value> {
    let mut preamble = String::new();
    for (name, definition) in macros.as_object()? {
        let parts: Vec<String> = strings(definition).collect();
        let Some((body, parameters)) = parts.split_first() else { continue };
        let parameters: String = parameters.iter().map(|part| format!("[{part}]")).collect();
        preamble += &format!("\\newcommand{{\\{name}}}{parameters}{{{body}}}\n");
    }
    Some(preamble.into())
}

fn flag(value: &Value, _: &str) -> Option<Value> {
    value.as_bool().or_else(|| Some(value.as_i64()? != 0)).map(Value::from)
}

fn file(value: &Value, base: &str) -> Option<Value> {
    let name = value.as_str().filter(|name| !name.is_empty())?;
    Some(if name.contains("://") { name.into() } else { path::join(base, name).into() })
}

fn files(value: &Value, base: &str) -> Option<Value> {
    Some(strings(value).map(|name| path::join(base, &name)).collect())
}

fn static_urls(value: &Value, _: &str) -> Option<Value> {
    Some(strings(value).map(|name| if name.contains("://") { name } else { format!("_static/{name}") }).collect())
}

fn entries(value: &Value, convert: fn(&Value) -> Option<Value>) -> Option<Value> {
    Some(Value::Object(
        value.as_object()?.iter().filter_map(|(key, value)| Some((key.clone(), convert(value)?))).collect(),
    ))
}

fn extlink(pair: &Value) -> Option<Value> {
    let url = pair.get(0)?.as_str()?;
    // Before Sphinx 4 the caption was a prefix.
    Some(match pair.get(1).and_then(Value::as_str) {
        Some(title) if title.contains("%s") => json!({"url": url, "title": title}),
        Some(prefix) => json!({"url": url, "title": format!("{prefix}%s")}),
        None => json!({"url": url}),
    })
}

/// A scheme that is only allowed, in a list or with `None`, leads to the address as written.
fn url_schemes(value: &Value, _: &str) -> Option<Value> {
    let names = value.as_object().map_or_else(|| strings(value).collect(), |map| Vec::from_iter(map.keys().cloned()));
    let own = names.into_iter().filter(|name| !matches!(&**name, "http" | "https" | "mailto" | "ftp"));
    Some(
        own.map(|name| {
            (name.clone(), url_scheme(&value[&name]).unwrap_or_else(|| json!({"url": format!("{name}:%s")})))
        })
        .collect(),
    )
}

fn url_scheme(value: &Value) -> Option<Value> {
    let pattern = |value: &Value| Some(value.as_str()?.replace("{{path}}", "%s").replace("#{{fragment}}", ""));
    let url = pattern(value.get("url").unwrap_or(value)).filter(|url| !url.contains("{{"))?;
    Some(match value.get("title").and_then(pattern) {
        Some(title) => json!({"url": url, "title": title}),
        None => json!({"url": url}),
    })
}

fn suffixes(value: &Value, _: &str) -> Option<Value> {
    let pairs: Vec<(String, &str)> = match value.as_object() {
        Some(map) => {
            map.iter().map(|(suffix, parser)| (suffix.clone(), parser.as_str().unwrap_or("restructuredtext"))).collect()
        }
        None => strings(value).map(|suffix| (suffix, "restructuredtext")).collect(),
    };
    let extra = pairs.into_iter().filter(|(suffix, _)| ![".md", ".rst", ".ipynb"].contains(&suffix.as_str()));
    Some(
        extra.map(|(suffix, parser)| (suffix, if parser == "restructuredtext" { "rst" } else { "markdown" })).collect(),
    )
}

/// MyST's other extensions are always on here, or change nothing.
fn extensions(value: &Value, _: &str) -> Option<Value> {
    let names = strings(value).map(|name| name.replace("attrs_image", "attrs_inline"));
    Some(names.filter(|name| serde_json::from_value::<Extension>(name.as_str().into()).is_ok()).collect())
}

fn suppressed(value: &Value, _: &str) -> Option<Value> {
    let covers =
        |written: &str, name: &str| written == name || name.split('.').next() == Some(written.trim_end_matches(".*"));
    let rows = SUPPRESSIBLE.iter().filter(|(name, _)| strings(value).any(|written| covers(&written, name)));
    Some(rows.map(|(_, code)| (code.name(), "allow")).collect())
}
