//! Says what in a `conf.py` would change Sphinx's site, and does not change docsbuild's.
//!
//! A setting counts as honoured once the translation has asked for it with [`Module::get`], as it
//! does for each of its rows. An extension whose work is built in belongs in [`BUILT_IN_EXTENSIONS`].

use serde_json::Value;

use super::convert::strings;
use crate::config::python::{Call, Module};
use crate::source::{Span, path};

/// The extensions whose syntax or work is built in, or that do nothing to a site.
const BUILT_IN_EXTENSIONS: &[&str] = &[
    "breathe",
    "m2r",
    "m2r2",
    "myst_parser",
    "recommonmark",
    "rocm_docs",
    "rocm_docs.doxygen",
    "sphinx.ext.autosectionlabel",
    "sphinx.ext.coverage",
    "sphinx.ext.doctest",
    "sphinx.ext.duration",
    "sphinx.ext.extlinks",
    "sphinx.ext.githubpages",
    "sphinx.ext.graphviz",
    "sphinx.ext.ifconfig",
    "sphinx.ext.imgconverter",
    "sphinx.ext.imgmath",
    "sphinx.ext.intersphinx",
    "sphinx.ext.mathjax",
    "sphinx.ext.todo",
    "sphinx_copybutton",
    "sphinx_design",
    "sphinx_external_toc",
    "sphinx_inline_tabs",
    "sphinx_markdown_tables",
    "sphinx_tabs.tabs",
    "sphinxcontrib.inkscapeconverter",
    "sphinxcontrib.jquery",
    "sphinxcontrib.mermaid",
    "sphinxcontrib.moderncmakedomain",
    "sphinxcontrib.rsvgconverter",
];

/// The prefixes of settings that are for Sphinx itself or its other builders, or that ask
/// for what docsbuild always does.
const WITHOUT_EFFECT_ON_SITE: &[&str] = &[
    "applehelp_",
    "coverage_",
    "devhelp_",
    "doctest_",
    "doxygen_root",
    "doxysphinx_enabled",
    "epub_",
    "gettext_",
    "graphviz_output_format",
    "htmlhelp_",
    "imgmath_",
    "intersphinx_cache_limit",
    "intersphinx_timeout",
    "keep_warnings",
    "latex_",
    "linkcheck_",
    "man_",
    "mathjax_path",
    "mermaid_output_format",
    "mermaid_version",
    "myst_heading_anchors",
    "needs_",
    "nitpicky",
    "qthelp_",
    "show_warning_types",
    "source_parsers",
    "spelling_",
    "texinfo_",
    "text_",
];

/// The prefixes of the settings that shape Sphinx's theme.
const OF_THEME: &[&str] = &["html_", "pygments_", "copybutton_"];

/// The prefixes of other settings. A name that conf.py never reads is taken for a setting too.
const OF_SITE: &[&str] = &[
    "add_module_names",
    "breathe_",
    "c_maximum_",
    "cpp_index_",
    "cpp_maximum_",
    "highlight_options",
    "intersphinx_",
    "locale_dirs",
    "manpages_url",
    "math_eqref_",
    "math_num",
    "myst_",
    "numfig_",
    "smartquotes",
    "source_encoding",
    "today_fmt",
];

/// The settings whose default is `True`, so that `False` asks for something.
const ON_BY_DEFAULT: &[&str] = &[
    "add_module_names",
    "html_copy_source",
    "html_domain_indices",
    "html_permalinks",
    "html_show_copyright",
    "html_use_index",
    "math_numfig",
    "myst_dmath_allow_digits",
    "myst_dmath_allow_labels",
    "myst_dmath_allow_space",
    "myst_footnote_sort",
    "myst_footnote_transition",
    "trim_doctest_flags",
];

/// Calls that make files for the build.
const FILE_MAKERS: &[&str] = &["subprocess.", "os.system", "os.symlink", "shutil.copy", "shutil.move", "exec"];
const LONGEST_QUOTE: usize = 60;

/// To be called after the translation. `has_templates` is whether `templates_path` holds any.
pub fn notes(module: &Module, has_templates: bool) -> Vec<String> {
    let mut of_theme: Vec<(&str, &Span)> = Vec::new();
    let mut of_site: Vec<(&str, &Span)> = Vec::new();
    for (name, variable) in &module.variables {
        let starts_like = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
        if name == "templates_path" && has_templates {
            of_theme.push((name, &variable.span));
        } else if module.is_honoured(name) || starts_like(WITHOUT_EFFECT_ON_SITE) || asks_for_nothing(module, name) {
            continue;
        } else if starts_like(OF_THEME) {
            of_theme.push((name, &variable.span));
        } else if starts_like(OF_SITE) || (!variable.is_read && name.starts_with(|c: char| c.is_ascii_lowercase())) {
            of_site.push((name, &variable.span));
        }
    }
    let setup: Vec<&Span> =
        module.setup_calls.iter().filter(|call| !is_honoured_in_setup(call)).map(|call| &call.span).collect();
    let file_makers: Vec<&Span> = module.calls.iter().filter(|call| makes_files(call)).map(|call| &call.span).collect();
    let star_imports: Vec<&Span> = module.star_imports.iter().collect();
    let notes = [
        note("docsbuild has its own theme, and ignores", of_theme, "the manual's \"Theme\" says how to change it"),
        note("docsbuild does not read", of_site, ""),
        note("docsbuild runs no extension, and lacks", missing_extensions(module), ""),
        note("`setup()` is never run, nor its", quoted(&setup), "a `[[step]]` in docsbuild.toml can make files"),
        note("conf.py is never run, nor its", quoted(&file_makers), "a `[[step]]` in docsbuild.toml can make files"),
        note("conf.py is never run, nor its", quoted(&star_imports), "put what that sets in docsbuild.toml"),
    ];
    let mut notes: Vec<String> = notes.into_iter().flatten().collect();
    if let Some(span) = module.computed.get("extensions") {
        notes
            .push(format!("{span}: some of `extensions` are computed, and have no effect, since conf.py is never run"));
    }
    notes
}

/// The settings that nothing has asked for, and that [`notes`] leaves out since they do nothing to a site.
pub fn without_effect(module: &Module) -> Vec<String> {
    let is_without_effect = |name: &&String| WITHOUT_EFFECT_ON_SITE.iter().any(|start| name.starts_with(start));
    let names = module.variables.keys().filter(is_without_effect);
    names.filter(|name| !module.is_honoured(name) && !asks_for_nothing(module, name)).cloned().collect()
}

/// The key and the value for a style sheet or a script that `setup()` adds.
pub fn added_file(call: &Call) -> Option<(&'static str, &Value)> {
    let key = match call.function.rsplit_once('.')?.1 {
        "add_css_file" | "add_stylesheet" => "html.css",
        "add_js_file" | "add_javascript" => "html.js",
        _ => return None,
    };
    match call.arguments.first() {
        Some(Some(name @ Value::String(_))) => Some((key, name)),
        _ => None,
    }
}

fn is_honoured_in_setup(call: &Call) -> bool {
    added_file(call).is_some() || runs_doxygen(call) || call.function.ends_with(".add_config_value")
}

/// Whether the setting `name` is empty or off, as it is by default.
fn asks_for_nothing(module: &Module, name: &str) -> bool {
    if module.computed.contains_key(name) {
        return false;
    }
    match module.values.get(name) {
        None | Some(Value::Null) => true,
        Some(Value::Bool(is_on)) => *is_on == ON_BY_DEFAULT.contains(&name),
        Some(Value::String(text)) => text.is_empty() || (name == "source_encoding" && text.starts_with("utf-8")),
        Some(Value::Array(items)) => items.is_empty(),
        Some(Value::Object(entries)) => entries.is_empty(),
        Some(Value::Number(_)) => false,
    }
}

fn missing_extensions(module: &Module) -> Vec<(&str, &Span)> {
    let listed: Vec<String> = module.values.get("extensions").into_iter().flat_map(strings).collect();
    let Some(variable) = module.variables.get("extensions") else { return Vec::new() };
    let mut missing = Vec::new();
    for name in &listed {
        if BUILT_IN_EXTENSIONS.contains(&name.as_str()) || name.ends_with("_theme") {
            continue;
        }
        // The list may be made of other variables.
        let mut written = variable.strings.iter().chain(module.variables.values().flat_map(|other| &other.strings));
        if let Some((text, span)) = written.find(|(text, _)| text == name) {
            missing.push((text.as_str(), span));
        }
    }
    missing
}

/// Such a call needs no note, since docsbuild runs Doxygen by itself.
fn runs_doxygen(call: &Call) -> bool {
    call.span.text().contains("doxygen") && !call.function.is_empty()
}

fn makes_files(call: &Call) -> bool {
    let mode = call.arguments.get(1).and_then(|mode| mode.as_ref()?.as_str());
    let opens_to_write = call.function == "open" && mode.is_some_and(|mode| mode.contains(['w', 'a', 'x']));
    let makes_files = opens_to_write || FILE_MAKERS.iter().any(|start| call.function.starts_with(start));
    makes_files && !runs_doxygen(call)
}

/// The start of each statement, as a note quotes it, with its place.
fn quoted<'s>(spans: &[&'s Span]) -> Vec<(&'s str, &'s Span)> {
    let start = |span: &'s Span| {
        let line = span.text().lines().next().unwrap_or_default();
        if line.len() > LONGEST_QUOTE { line.split('(').next().unwrap_or(line) } else { line }
    };
    spans.iter().map(|span| (start(span), *span)).collect()
}

/// One line about all of `items`, with the line of each that is not on the first one's.
fn note(fact: &str, mut items: Vec<(&str, &Span)>, cure: &str) -> Option<String> {
    items.sort_by_key(|(_, span)| span.range.start);
    let (_, first) = items.first()?;
    let named = |(name, span): &(&str, &Span)| {
        let name = path::printable(name);
        if span.line() == first.line() { format!("`{name}`") } else { format!("`{name}` (line {})", span.line()) }
    };
    let names = items.iter().map(named).collect::<Vec<_>>().join(", ");
    Some(if cure.is_empty() { format!("{first}: {fact} {names}") } else { format!("{first}: {fact} {names}; {cure}") })
}
