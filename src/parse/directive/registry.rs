//! The table of directives: the names of each, its options, and the function that reads it.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Directive, admonition, breathe, code, design, figure, include, object, only, structure, table, toctree};
use crate::document::Block;
use crate::parse::{Parser, role, rst};
use Opening::{Argument, Body, Verbatim};

type Run = fn(&mut Parser, &Directive) -> Vec<Block>;

/// What the text on a directive's first line is.
#[derive(Clone, Copy, PartialEq)]
pub enum Opening {
    Argument,
    /// The start of the body, as in `.. note:: Mind the lid.`
    Body,
    /// The same, and the body has no options.
    Verbatim,
}

#[derive(Clone, Copy)]
pub struct Row {
    /// Separated by spaces, as the options are.
    names: &'static str,
    pub opening: Opening,
    /// Besides `name`, which every directive takes. `None` where `run` checks them itself.
    pub options: Option<&'static str>,
    pub run: Run,
}

const fn row(names: &'static str, opening: Opening, options: &'static str, run: Run) -> Row {
    Row { names, opening, options: Some(options), run }
}

/// For a directive whose options are free, or depend on more than its name.
const fn row_with_any_options(names: &'static str, opening: Opening, run: Run) -> Row {
    Row { names, opening, options: None, run }
}

const ADMONITION: &str = "class collapsible";
const CODE_BLOCK: &str = "caption class dedent emphasize-lines force lineno-start linenos number-lines";
const LITERAL_INCLUDE: &str = "append caption class dedent diff emphasize-lines encoding end-at end-before force \
    language lineno-match lineno-start linenos lines prepend pyobject start-after start-at tab-width";
const DOCTEST: &str = "hide no-trim-doctest-flags options pyversion skipif trim-doctest-flags";
const IMAGE: &str = "align alt class height loading scale target width";
const FIGURE: &str = "align alt class figclass figname figwidth height loading scale target width";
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
    row("admonition", Argument, ADMONITION, admonition::titled),
    row("versionadded versionchanged versionremoved deprecated", Argument, "", admonition::version_note),
    row("version-added version-changed version-removed version-deprecated", Argument, "", admonition::version_note),
    // Code
    row("code-block code sourcecode", Argument, CODE_BLOCK, code::block),
    row("literalinclude", Argument, LITERAL_INCLUDE, code::literal_include),
    row("doctest testcode testoutput", Argument, DOCTEST, code::doctest),
    row("parsed-literal line-block", Body, "class", code::parsed_literal),
    row("highlight", Argument, "force linenothreshold", code::set_language),
    // Figures and tables
    row("image", Argument, IMAGE, figure::image),
    row("figure", Argument, FIGURE, figure::figure),
    row("figure-md", Argument, "align class width", figure::markdown_figure),
    row("table", Argument, "align class width widths", table::captioned),
    row("list-table", Argument, "align class header-rows stub-columns width widths", table::from_list),
    row("csv-table", Argument, CSV_TABLE, table::from_csv),
    // What a page and a site are put together from
    row("toctree", Body, TOCTREE, toctree::toctree),
    row("tableofcontents", Body, "", |_, _| vec![Block::ExternalToctrees]),
    row("contents", Argument, "backlinks class depth local", toctree::contents),
    row("include", Argument, INCLUDE, include::include),
    row("only", Argument, "", only::only),
    row("eval-rst eval_rst", Verbatim, "", |parser, directive| rst::embedded(parser, &directive.body)),
    // Things that others refer to
    row_with_any_options("glossary", Body, object::glossary),
    row_with_any_options("option cmdoption", Argument, object::option),
    row_with_any_options("program", Argument, object::set_program),
    row_with_any_options("module currentmodule py:module py:currentmodule", Argument, object::set_module),
    row_with_any_options("default-domain", Argument, object::set_domain),
    row_with_any_options("c:namespace cpp:namespace", Argument, object::set_namespace),
    // Structure
    row("rubric", Argument, "class heading-level", structure::rubric),
    row("topic", Argument, "class", structure::aside),
    row("sidebar", Argument, "class subtitle", structure::aside),
    row("aside", Argument, "align class class-body class-title margin width", structure::aside),
    row("centered", Argument, "", structure::centered),
    row("epigraph highlights pull-quote", Body, "", structure::quotation),
    row("container rst-class cssclass", Argument, "class", structure::container),
    row("div", Argument, "class style", structure::container),
    row("compound acks card-header card-footer", Body, "class", structure::group),
    row("hlist", Body, "columns", structure::group),
    row("accordion", Body, "class flush", structure::group),
    row("raw", Argument, "class encoding file url", structure::raw),
    row("math", Body, "class label no-wrap nowrap", structure::math),
    row_with_any_options("meta", Body, structure::meta),
    row("index", Verbatim, "", structure::index),
    row("target-notes", Body, "class", rst::target_notes),
    row("role", Argument, "class format language", role::define),
    row("default-role", Argument, "", role::set_default),
    // These have nothing to show in Sphinx's HTML either.
    row("testsetup testcleanup", Argument, "skipif", |_, _| Vec::new()),
    row("tabularcolumns sectionauthor codeauthor moduleauthor title", Argument, "", |_, _| Vec::new()),
    // sphinx-design, sphinx-tabs and sphinx-inline-tabs
    row("grid", Argument, GRID, design::grid),
    row("grid-item", Body, GRID_ITEM, design::grid_item),
    row("grid-item-card", Argument, GRID_ITEM_CARD, design::grid_item_card),
    row("card", Argument, CARD, design::card),
    row("card-carousel", Argument, "class", design::carousel),
    row("steps", Body, "class color start", design::steps),
    row("step", Argument, "class class-content class-title", design::step),
    row("dropdown", Argument, DROPDOWN, design::dropdown),
    row("tab-set tabs", Body, "class orientation sync-group", design::tab_set),
    row("tab-item tab group-tab", Argument, TAB, design::tab),
    row("tab-set-code", Body, "class class-item class-set no-sync orientation sync-group", design::code_tabs),
    row("button-link button-ref", Argument, BUTTON, design::button),
    row("article-info", Body, ARTICLE_INFO, design::article_info),
];

static BY_NAME: LazyLock<FxHashMap<&str, Row>> =
    LazyLock::new(|| ROWS.iter().flat_map(|row| row.names.split_whitespace().map(|name| (name, *row))).collect());

/// `name` is in lower case.
pub fn find(name: &str) -> Option<Row> {
    if let Some(row) = BY_NAME.get(name) {
        return Some(*row);
    }
    if object::is_described_by(name) {
        return Some(row_with_any_options("", Argument, object::describe));
    }
    if crate::api::is_directive(name) {
        return Some(row_with_any_options("", Argument, breathe::embed));
    }
    None
}

/// Those that have a row of their own.
pub fn names() -> impl Iterator<Item = &'static str> {
    ROWS.iter().flat_map(|row| row.names.split_whitespace())
}
