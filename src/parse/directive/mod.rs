//! The directives, shared by Markdown and reST. A new one is a function and a row in [`find`].

mod admonition;
mod breathe;
mod code;
mod design;
mod figure;
mod include;
mod object;
mod only;
mod options;
mod structure;
mod table;
mod toctree;

pub use crate::document::css_length;
pub(super) use figure::picture;
pub use options::Options;
pub(super) use structure::equation;

use super::Parser;
use crate::diagnostic::Code;
use crate::document::{Block, Inline, PanelKind};
use crate::source::{Excerpt, Span};

#[derive(Clone)]
pub struct Directive {
    /// In lower case.
    pub name: String,
    /// Of the name.
    pub span: Span,
    pub argument: Excerpt,
    pub options: Options,
    pub body: Excerpt,
}

type Run = fn(&mut Parser, &Directive) -> Vec<Block>;

/// What the text on a directive's first line is.
#[derive(Clone, Copy, PartialEq)]
enum Opening {
    Argument,
    /// The start of the body, as in `.. note:: Mind the lid.`
    Body,
    /// The same, and the body has no options.
    Verbatim,
}

fn find(name: &str) -> Option<(Opening, Run)> {
    use Opening::{Argument, Body, Verbatim};
    Some(match name {
        "note" | "tip" | "hint" | "important" | "attention" | "warning" | "caution" | "danger" | "error"
        | "seealso" => (Body, admonition::named),
        "todo" => (Body, admonition::todo),
        "admonition" => (Argument, admonition::titled),
        "versionadded" | "versionchanged" | "versionremoved" | "deprecated" => (Argument, admonition::version_note),
        "version-added" | "version-changed" | "version-removed" | "version-deprecated" => {
            (Argument, admonition::version_note)
        }

        "code-block" | "code" | "sourcecode" => (Argument, code::block),
        "literalinclude" => (Argument, code::literal_include),
        "doctest" | "testcode" | "testoutput" => (Argument, code::doctest),
        "parsed-literal" | "line-block" => (Body, code::parsed_literal),
        "highlight" => (Argument, code::set_language),

        "image" => (Argument, figure::image),
        "figure" => (Argument, figure::figure),
        "figure-md" => (Argument, figure::markdown_figure),
        "table" => (Argument, table::captioned),
        "list-table" => (Argument, table::from_list),
        "csv-table" => (Argument, table::from_csv),

        "toctree" => (Body, toctree::toctree),
        "tableofcontents" => (Body, |_, _| vec![Block::ExternalToctrees]),
        "contents" => (Argument, toctree::contents),
        "include" => (Argument, include::include),
        "only" => (Argument, only::only),
        "eval-rst" | "eval_rst" => (Verbatim, |parser, directive| super::rst::embedded(parser, &directive.body)),

        "glossary" => (Body, object::glossary),
        "option" | "cmdoption" => (Argument, object::option),
        "program" => (Argument, object::set_program),
        "module" | "currentmodule" | "py:module" | "py:currentmodule" => (Argument, object::set_module),
        "default-domain" => (Argument, object::set_domain),
        "c:namespace" | "cpp:namespace" => (Argument, object::set_namespace),
        "role" => (Argument, super::role::define),
        _ if object::is_described_by(name) => (Argument, object::describe),
        _ if crate::api::is_directive(name) => (Argument, breathe::embed),

        "rubric" => (Argument, structure::rubric),
        "topic" | "sidebar" | "aside" => (Argument, structure::aside),
        "centered" => (Argument, structure::centered),
        "epigraph" | "highlights" | "pull-quote" => {
            (Body, |parser, directive| vec![Block::Quote(parser.blocks(&directive.body))])
        }
        "container" | "div" | "class" | "rst-class" | "cssclass" => (Argument, structure::container),
        "compound" | "hlist" | "acks" | "accordion" | "card-header" | "card-footer" => {
            (Body, |parser, directive| vec![Block::group(&directive.name, parser.blocks(&directive.body))])
        }
        "raw" => (Argument, structure::raw),
        "math" => (Body, structure::math),
        "meta" => (Body, structure::meta),
        "index" => (Verbatim, structure::index),
        "target-notes" => (Body, super::rst::target_notes),
        "default-role" => (Argument, super::role::set_default),
        // These have nothing to show in Sphinx's HTML either.
        "testsetup" | "testcleanup" | "tabularcolumns" | "sectionauthor" | "codeauthor" | "moduleauthor" | "title" => {
            (Argument, |_, _| Vec::new())
        }

        "grid" => (Argument, design::grid),
        "grid-item" => (Body, design::grid_item),
        "grid-item-card" => (Argument, design::grid_item_card),
        "card" => (Argument, design::card),
        "card-carousel" => (Argument, design::carousel),
        "steps" => (Body, design::steps),
        "step" => (Argument, design::step),
        "dropdown" => (Argument, design::dropdown),
        "tab-set" | "tabs" => (Body, design::tab_set),
        "tab-item" | "tab" | "group-tab" => (Argument, design::tab),
        "tab-set-code" => (Body, design::code_tabs),
        "button-link" | "button-ref" => (Argument, design::button),
        "article-info" => (Body, design::article_info),
        _ => return None,
    })
}

/// Extensions' directives whose bodies are programs or diagrams, not prose.
const NOT_PROSE: [&str; 10] =
    ["mermaid", "graphviz", "digraph", "graph", "uml", "plantuml", "plot", "code-cell", "ipython", "autosummary"];

pub fn is_verbatim(name: &str) -> bool {
    matches!(find(name), Some((Opening::Verbatim, _)))
}

/// Whether the lines that follow the first, up to the options, continue an argument.
pub fn takes_argument(name: &str) -> bool {
    !matches!(find(&name.to_lowercase()), Some((Opening::Body | Opening::Verbatim, _)))
}

pub fn run(parser: &mut Parser, mut directive: Directive) -> Vec<Block> {
    let Some((opening, run)) = find(&directive.name) else { return unknown(parser, &directive) };
    if opening != Opening::Argument && !directive.argument.is_empty() {
        let mut body = directive.argument.clone();
        body.push_filler("\n");
        body.push(&directive.body, 0..directive.body.len());
        directive.body = body;
    }
    let name = directive.options.get("name").filter(|_| !matches!(&*directive.name, "meta" | "math"));
    let label = name.map(|name| Block::Target(Box::new(parser.label(name, name.full_span()))));
    label.into_iter().chain(run(parser, &directive)).collect()
}

fn unknown(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let name = &directive.name;
    let help =
        "its content is shown as written; check the spelling, or set `unknown-directive = \"allow\"` under `[check]`";
    parser.report(Code::UnknownDirective, directive.span.clone(), format!("unknown directive `{name}`"), help);
    let title = [name, &*directive.argument].join(" ");
    let options =
        directive.options.iter().map(|(key, value)| Block::Plain(vec![Inline::Code(format!(":{key}: {}", &**value))]));
    let mut body: Vec<_> = options.collect();
    if NOT_PROSE.contains(&name.as_str()) {
        body.push(Block::code(&*directive.body, "text"));
    } else {
        body.extend(parser.blocks(&directive.body).into_iter().map(|block| match block {
            // It may be only an example, so it places no page; but it may be meant, so it excuses them.
            Block::Toctree(toctree) if name != "ifconfig" => {
                let entries = toctree.entries.iter().map(|entry| entry.target.as_str()).collect::<Vec<_>>().join("\n");
                parser.document.withheld_toctrees.push(toctree);
                Block::code(entries, "text")
            }
            other => other,
        }));
    }
    vec![directive.panel(PanelKind::Aside, "unknown-directive", vec![Inline::Code(title.trim().to_owned())], body)]
}

impl Directive {
    pub fn new(name: Excerpt, argument: Excerpt, options: Options, body: Excerpt) -> Self {
        let body = body.part(body.trim_start_matches('\n').trim_end());
        Self { name: name.to_lowercase(), span: name.full_span(), argument, options, body }
    }

    /// With `classes`, and those that the options add.
    fn panel(&self, kind: PanelKind, classes: &str, title: Vec<Inline>, body: Vec<Block>) -> Block {
        let classes = self.options.classes(classes, &["class"]);
        Block::Panel(Box::new(crate::document::Panel { kind, classes, title, body }))
    }

    fn complain(&self, parser: &mut Parser, message: &str, help: &str) {
        parser.report(Code::InvalidSyntax, self.span.clone(), format!("`{}` {message}", self.name), help);
    }
}
