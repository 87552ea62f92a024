//! The table of directives: the names of each, its options, and the function that reads it.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::design::{card, grid, tabs};
use super::{
    Directive, admonition, breathe, code, design, diagram, figure, glossary, ifconfig, include, only, production_list,
    program, structure, table, toctree,
};
use crate::document::Block;
use crate::parse::domain::{c_family, cmake, other};
use crate::parse::{Parser, domain, role, rst};
use FirstLine::{Argument, ArgumentAlone, Body, Nothing, Verbatim};

type Run = fn(&mut Parser, &Directive) -> Vec<Block>;

/// What the text on a directive's first line is.
#[derive(Clone, Copy, PartialEq)]
pub enum FirstLine {
    /// An argument, such as a title or a language. A body may follow.
    Argument,
    /// An argument, and the directive has no body.
    ArgumentAlone,
    /// The directive has neither an argument nor a body.
    Nothing,
    /// The start of the body, as in `.. note:: Mind the lid.`
    Body,
    /// The start of the body, in which even lines that look like options are kept as they are.
    Verbatim,
}

impl FirstLine {
    pub fn is_argument(self) -> bool {
        matches!(self, Argument | ArgumentAlone)
    }
}

#[derive(Clone, Copy)]
pub struct Row {
    /// Separated by spaces, as the options are.
    names: &'static str,
    pub first_line: FirstLine,
    /// Besides `name`, which every directive takes. `None` where `run` checks them itself.
    pub options: Option<&'static str>,
    /// Whether the body is something other than the page's markup, such as code.
    pub has_literal_body: bool,
    pub run: Run,
}

impl Row {
    /// Marks a directive whose body is not the page's markup. This matters in the output of a project's template.
    const fn with_literal_body(self) -> Self {
        Self { has_literal_body: true, ..self }
    }
}

/// `names` and `options` are each separated by spaces.
const fn row(names: &'static str, first_line: FirstLine, options: &'static str, run: Run) -> Row {
    Row { names, first_line, options: Some(options), has_literal_body: false, run }
}

/// For a directive whose options are free, or depend on more than its name.
const fn row_with_any_options(names: &'static str, first_line: FirstLine, run: Run) -> Row {
    Row { names, first_line, options: None, has_literal_body: false, run }
}

// Long lists of names.
const C_OBJECTS: &str = "c:enum c:enumerator c:function c:macro c:member c:struct c:type c:union c:var";
const CPP_OBJECTS: &str = "cpp:class cpp:concept cpp:enum cpp:enum-class cpp:enum-struct cpp:enumerator cpp:function \
    cpp:member cpp:struct cpp:type cpp:union cpp:var";
const NAMESPACES: &str =
    "c:namespace c:namespace-pop c:namespace-push cpp:namespace cpp:namespace-pop cpp:namespace-push";
const OTHER_OBJECTS: &str = "attribute class classmethod confval data decorator decoratormethod describe envvar \
    exception function method object property staticmethod type js:attribute js:class js:data js:function js:method \
    py:attribute py:class py:classmethod py:data py:decorator py:decoratormethod py:exception py:function py:method \
    py:property py:staticmethod py:type rst:directive rst:role std:confval std:envvar";
const DOXYGEN_ITEMS: &str = "doxygenconcept doxygendefine doxygenenum doxygenenumvalue doxygenfunction doxygentypedef \
    doxygenunion doxygenvariable";

// Long lists of options.
const OBJECT: &str = "no-contents-entry no-index no-index-entry no-typesetting nocontentsentry noindex noindexentry";
const C_OBJECT: &str = "no-contents-entry no-index no-index-entry no-typesetting nocontentsentry noindex noindexentry \
    single-line-parameter-list tparam-line-spec";
const CMAKE_OBJECT: &str = "no-contents-entry no-index no-index-entry no-typesetting noindex target";
const OTHER_OBJECT: &str = "abstract abstractmethod annotation async canonical classmethod default final module \
    no-contents-entry no-index no-index-entry no-typesetting nocontentsentry noindex noindexentry \
    single-line-parameter-list single-line-type-parameter-list staticmethod type value";
const MODULE: &str = "deprecated no-contents-entry no-index no-index-entry no-typesetting noindex platform synopsis";
const DOXYGEN_CLASS: &str = "allow-dot-graphs membergroups members members-only no-link outline path private-members \
    project protected-members show undoc-members";
const DOXYGEN_GROUP: &str = "content-only desc-only inner members no-link no-title outline path private-members \
    project protected-members sort undoc-members";
const DOXYGEN_FILE: &str = "allow-dot-graphs no-link outline path project sections";
const ADMONITION: &str = "class collapsible";
const CODE_BLOCK: &str = "caption class dedent emphasize-lines force lineno-start linenos number-lines";
const LITERAL_INCLUDE: &str = "append caption class dedent diff emphasize-lines encoding end-at end-before force \
    language lineno-match lineno-start linenos lines prepend pyobject start-after start-at tab-width";
const DOCTEST: &str = "hide no-trim-doctest-flags options pyversion skipif trim-doctest-flags";
pub const IMAGE: &str = "align alt class height loading scale target width";
const FIGURE: &str = "align alt class figclass figname figwidth height loading scale target width";
const GRAPHVIZ: &str = "align alt caption class graphviz_dot layout";
const CSV_TABLE: &str =
    "align class delim encoding escape file header header-rows keepspace quote stub-columns url width widths";
const TOCTREE: &str = "caption class glob hidden includehidden maxdepth numbered reversed titlesonly";
const INCLUDE: &str = "class code encoding end-before end-line heading-offset literal number-lines parser \
    relative-docs relative-images start-after start-line tab-width";
const GRID: &str = "class class-container class-row gutter margin outline padding reverse";
const GRID_ITEM: &str = "child-align child-direction class columns margin outline padding";
const CARD: &str = "class class-body class-card class-footer class-header class-img-bottom class-img-top class-title \
    footer header img-alt img-background img-bottom img-top link link-alt link-new-tab link-type margin shadow \
    text-align width";
const GRID_ITEM_CARD: &str = "class class-body class-card class-footer class-header class-img-bottom class-img-top \
    class-item class-title columns footer header img-alt img-background img-bottom img-top link link-alt \
    link-new-tab link-type margin padding shadow text-align width";
const DROPDOWN: &str = "animate chevron class class-body class-container class-title color icon margin open";
const TAB: &str = "class class-container class-content class-label new-set selected sync";
const BUTTON: &str = "align class click-parent color expand new-tab outline ref-type shadow tooltip";
const ARTICLE_INFO: &str =
    "author avatar avatar-alt avatar-link avatar-outline class-avatar class-container date read-time";

static ROWS: &[Row] = &[
    // Admonitions
    row("note tip hint important attention warning caution danger error seealso", Body, ADMONITION, admonition::named),
    row("todo", Body, ADMONITION, admonition::todo),
    row("todolist", Nothing, "", admonition::todo_list),
    row("admonition", Argument, ADMONITION, admonition::titled),
    row("versionadded versionchanged versionremoved deprecated", Argument, "", admonition::version_note),
    row("version-added version-changed version-removed version-deprecated", Argument, "", admonition::version_note),
    // Code
    row("code-block code sourcecode", Argument, CODE_BLOCK, code::block).with_literal_body(),
    row("literalinclude", ArgumentAlone, LITERAL_INCLUDE, code::literal_include),
    row("doctest testcode testoutput", Argument, DOCTEST, code::doctest).with_literal_body(),
    row("parsed-literal line-block", Body, "class", code::parsed_literal),
    row("highlight", ArgumentAlone, "force linenothreshold", code::set_language),
    row("productionlist", Argument, "", production_list::production_list).with_literal_body(),
    // Figures and tables
    row("image", ArgumentAlone, IMAGE, figure::image),
    row("figure", Argument, FIGURE, figure::figure),
    row("figure-md", Argument, "align class width", figure::markdown_figure),
    row("graphviz", Argument, GRAPHVIZ, diagram::graphviz).with_literal_body(),
    row("digraph graph", Argument, GRAPHVIZ, diagram::named_graph).with_literal_body(),
    row("mermaid", Argument, "align alt caption class config title zoom", diagram::mermaid).with_literal_body(),
    row("table", Argument, "align class width widths", table::captioned),
    row("list-table", Argument, "align class header-rows stub-columns width widths", table::from_list),
    row("csv-table", Argument, CSV_TABLE, table::from_csv),
    // What a page and a site are put together from
    row("toctree", Body, TOCTREE, toctree::toctree).with_literal_body(),
    row("tableofcontents", Nothing, "", |_, _| vec![Block::ExternalToctrees]),
    row("contents", ArgumentAlone, "backlinks class depth local", toctree::contents),
    row("include", ArgumentAlone, INCLUDE, include::include),
    row("only", Argument, "", only::only),
    row("ifconfig", Argument, "", ifconfig::ifconfig),
    row("sectnum section-numbering", Nothing, "depth prefix start suffix", toctree::number_sections),
    row("eval-rst eval_rst", Verbatim, "", |parser, directive| rst::embedded(parser, &directive.body))
        .with_literal_body(),
    // Things that others refer to
    row("glossary", Body, "sorted", glossary::glossary),
    row("option cmdoption", Argument, OBJECT, program::option),
    row("program", Argument, "", program::set_program),
    // Domains
    row("default-domain", Argument, "", domain::set_default),
    row(C_OBJECTS, Argument, C_OBJECT, c_family::describe),
    row(CPP_OBJECTS, Argument, C_OBJECT, c_family::describe),
    row(NAMESPACES, Argument, "", c_family::set_namespace),
    row("c:alias cpp:alias", Argument, "maxdepth noroot", c_family::alias),
    row("cmake:command cmake:variable cmake:envvar cmake:genex", Argument, CMAKE_OBJECT, cmake::describe),
    row("cmake:signature", Argument, "break target", cmake::signature),
    row("cmake-module", Argument, "encoding", cmake::module),
    row(OTHER_OBJECTS, Argument, OTHER_OBJECT, other::describe),
    row("module currentmodule py:module py:currentmodule", Argument, MODULE, other::set_module),
    // Breathe
    row("doxygenclass doxygenstruct doxygeninterface", Argument, DOXYGEN_CLASS, breathe::embed),
    row("doxygengroup doxygennamespace", Argument, DOXYGEN_GROUP, breathe::embed),
    row("doxygenpage", Argument, "content-only no-title path project", breathe::embed),
    row("doxygenfile autodoxygenfile", Argument, DOXYGEN_FILE, breathe::embed),
    row("doxygenindex autodoxygenindex", Argument, "allow-dot-graphs no-link outline path project", breathe::embed),
    row(DOXYGEN_ITEMS, Argument, "no-link outline path project", breathe::embed),
    // Structure
    row("rubric", Argument, "class heading-level", structure::rubric),
    row("topic", Argument, "class", structure::aside),
    row("sidebar", Argument, "class subtitle", structure::aside),
    row("aside", Argument, "align class class-body class-title margin width", structure::aside),
    row("centered", Argument, "", structure::centered),
    row("epigraph highlights pull-quote", Body, "", structure::quotation),
    row("container", Argument, "class", structure::container),
    row("rst-class cssclass", Argument, "", structure::classes),
    row("div", Argument, "class style", structure::container),
    row("compound acks card-header card-footer", Body, "class", structure::group),
    row("hlist", Body, "columns", structure::group),
    row("accordion", Body, "class flush", structure::group),
    row("raw", Argument, "class encoding file url", structure::raw),
    row("math", Body, "class label no-wrap nowrap", structure::math).with_literal_body(),
    row_with_any_options("meta", Body, structure::meta).with_literal_body(),
    row("index", Verbatim, "", structure::index).with_literal_body(),
    row("target-notes", Nothing, "class", rst::target_notes),
    row("role", ArgumentAlone, "class format language", role::define),
    row("default-role", ArgumentAlone, "", role::set_default),
    // These have nothing to show in Sphinx's HTML either.
    row("testsetup testcleanup", Argument, "skipif", |_, _| Vec::new()),
    row("tabularcolumns sectionauthor codeauthor moduleauthor title", ArgumentAlone, "", |_, _| Vec::new()),
    // sphinx-design, sphinx-tabs and sphinx-inline-tabs
    row("grid", Argument, GRID, grid::grid),
    row("grid-item", Body, GRID_ITEM, grid::item),
    row("grid-item-card", Argument, GRID_ITEM_CARD, grid::item_card),
    row("card", Argument, CARD, card::card),
    row("card-carousel", Argument, "class", grid::carousel),
    row("steps", Body, "class color start", design::steps),
    row("step", Argument, "class class-content class-title", design::step),
    row("dropdown", Argument, DROPDOWN, design::dropdown),
    row("tab-set tabs", Body, "class orientation sync-group", tabs::tab_set),
    row("tab-item tab group-tab", Argument, TAB, tabs::tab),
    row("tab-set-code", Body, "class class-item class-set no-sync orientation sync-group", tabs::code_tabs),
    row("button-link button-ref", Argument, BUTTON, design::button),
    row("article-info", Nothing, ARTICLE_INFO, design::article_info),
];

static BY_NAME: LazyLock<FxHashMap<&str, Row>> = LazyLock::new(|| {
    let mut by_name = FxHashMap::default();
    for row in ROWS {
        for name in row.names.split_whitespace() {
            by_name.insert(name, *row);
        }
    }
    by_name
});

/// `name` is in lower case.
pub fn find(name: &str) -> Option<Row> {
    BY_NAME.get(name).copied()
}

pub fn names() -> impl Iterator<Item = &'static str> {
    ROWS.iter().flat_map(|row| row.names.split_whitespace())
}

pub fn options_of(name: &str) -> impl Iterator<Item = &'static str> + use<> {
    let options = find(&name.to_lowercase()).and_then(|row| row.options).unwrap_or_default();
    options.split_whitespace().chain(["name"])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_has_two_rows() {
        let mut seen = Vec::new();
        for name in names() {
            assert!(!seen.contains(&name), "`{name}` has two rows, and only the last would count");
            seen.push(name);
        }
    }
}
