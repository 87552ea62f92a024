//! The directives, shared by Markdown and reST. A new one is a function and a row in [`registry`].

mod admonition;
mod breathe;
mod code;
mod design;
mod diagram;
mod figure;
mod ifconfig;
mod include;
pub(super) mod mistakes;
mod only;
mod options;
mod production_list;
pub(super) mod registry;
mod structure;
mod table;
mod terms;
mod toctree;

pub use crate::document::css_length;
pub(super) use code::{check_language, fenced as fenced_code};
pub(super) use figure::picture;
pub use options::Options;
pub(super) use structure::equation;

use super::{Parser, template};
use crate::config::Syntax;
use crate::diagnostic::Code;
use crate::document::{Block, Inline, PanelKind};
use crate::source::{Excerpt, Span};
use registry::{FirstLine, Row};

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

/// Extensions' directives whose bodies are programs or diagrams, not prose.
const NOT_PROSE: [&str; 6] = ["uml", "plantuml", "plot", "code-cell", "ipython", "autosummary"];

/// The built-in directives whose bodies are not read as Markdown.
const LITERAL_BODIES: &str = "code-block code sourcecode doctest testcode testoutput productionlist toctree \
    eval-rst eval_rst math meta index graphviz digraph graph mermaid";

pub fn is_verbatim(name: &str) -> bool {
    registry::find(name).is_some_and(|row| row.first_line == FirstLine::Verbatim)
}

/// Whether the lines that follow the first, up to the options, continue an argument.
pub fn takes_argument(name: &str) -> bool {
    registry::find(&name.to_lowercase()).is_none_or(|row| row.first_line.is_argument())
}

pub fn run(parser: &mut Parser, mut directive: Directive) -> Vec<Block> {
    if parser.config.settings.directives.contains_key(&directive.name) {
        directive.unescape_values(parser, None);
        return template::directive(parser, directive);
    }
    let exists = |name: &str| registry::find(name).is_some();
    if let Some(name) = super::domain::qualified_directive(parser, &directive.name, exists) {
        directive.name = name;
    }
    let Some(row) = registry::find(&directive.name) else {
        directive.unescape_values(parser, None);
        return unknown(parser, &directive);
    };
    directive.unescape_values(parser, Some(row));
    if let Some(options) = row.options {
        directive.check_options(parser, options.split_whitespace());
    }
    if !row.first_line.is_argument() {
        directive.move_argument_to_body(parser.scope.syntax);
    }
    mistakes::check(parser, &directive, row);
    let label = if matches!(&*directive.name, "meta" | "math") { None } else { directive.label(parser) };
    label.into_iter().chain((row.run)(parser, &directive)).collect()
}

/// For a directive that defines a substitution, and so is not [`run`].
pub fn check_options(parser: &mut Parser, directive: &Directive) {
    let options = match directive.name.as_str() {
        "unicode" => "ltrim rtrim trim",
        "image" => registry::IMAGE,
        _ => return,
    };
    directive.check_options(parser, options.split_whitespace());
}

fn unknown(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let name = &directive.name;
    let own = parser.config.settings.directives.keys().map(String::as_str);
    let help =
        template::help_for_unknown("directives", name, own.chain(registry::names().map(|name| -> &str { name })));
    parser.report(Code::UnknownDirective, directive.span.clone(), format!("unknown directive `{name}`"), help);
    let title = [name, &*directive.argument].join(" ");
    let options =
        directive.options.iter().map(|(key, value)| Block::Plain(vec![Inline::Code(format!(":{key}: {}", &**value))]));
    let mut body: Vec<_> = options.collect();
    if NOT_PROSE.contains(&name.as_str()) {
        body.push(Block::code(&*directive.body, "text"));
    } else {
        // It may be written in any syntax.
        let blocks = parser.without_findings_of(
            |code| matches!(code, Code::InvalidSyntax | Code::UnknownLanguage),
            |parser| parser.blocks(&directive.body),
        );
        body.extend(blocks.into_iter().map(|block| match block {
            // It may be only an example, so it places no page; but it may be meant, so it excuses them.
            Block::Toctree(toctree) => {
                let entries = toctree.entries.iter().map(|entry| entry.target.as_str()).collect::<Vec<_>>().join("\n");
                parser.document.toctrees_of_other_editions.push(toctree);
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

    /// For a directive that takes no argument, as in `.. note:: Mind the lid.`
    pub(in crate::parse) fn move_argument_to_body(&mut self, syntax: Syntax) {
        if self.argument.is_empty() {
            return;
        }
        let mut body = std::mem::replace(&mut self.argument, self.body.empty_at(0));
        if !self.body.is_empty() {
            // In reST a blank line has stood between the two.
            body.push_filler(if syntax == Syntax::Rst { "\n\n" } else { "\n" });
            body.push(&self.body, 0..self.body.len());
        }
        self.body = body;
    }

    /// What its `name` option defines.
    pub(in crate::parse) fn label(&self, parser: &mut Parser) -> Option<Block> {
        let name = self.options.get("name")?;
        Some(Block::Target(Box::new(parser.label(name, name.full_span()))))
    }

    /// In a template's output, gives the printed values back to all that is not read as Markdown again.
    fn unescape_values(&mut self, parser: &Parser, row: Option<Row>) {
        if parser.template_stack.is_empty() {
            return;
        }
        let is_literal = row.is_some() && LITERAL_BODIES.split_whitespace().any(|name| name == self.name);
        if is_literal || row.is_none_or(|row| row.first_line.is_argument()) {
            self.argument = parser.unescape_values_in_excerpt(self.argument.clone());
        }
        self.options.change_values(|value| parser.unescape_values_in_excerpt(value));
        if is_literal {
            self.body = parser.unescape_values_in_excerpt(self.body.clone());
        } else if self.name == "raw" {
            self.body = parser.unescape_values_in_html(self.body.clone());
        }
    }

    /// Reports each option that is not among `known`, or is given twice. Every directive takes `name`.
    pub(in crate::parse) fn check_options<'k>(&self, parser: &mut Parser, known: impl IntoIterator<Item = &'k str>) {
        self.options.check(parser, &self.name, known);
    }

    /// With `classes`, and those that the options add.
    fn panel(&self, kind: PanelKind, classes: &str, title: Vec<Inline>, body: Vec<Block>) -> Block {
        let classes = self.options.classes(classes, &["class"]);
        Block::Panel(Box::new(crate::document::Panel { kind, classes, title, body }))
    }

    /// For a directive whose content is in its body or in a file.
    fn check_one_source(&self, parser: &mut Parser, has_file: bool) {
        if has_file && !self.body.is_empty() {
            self.report_syntax(
                parser,
                "has both a file and content, so its content is left out",
                "remove one of the two",
            );
        }
    }

    fn report_syntax(&self, parser: &mut Parser, message: &str, help: &str) {
        parser.report(Code::InvalidSyntax, self.span.clone(), format!("`{}` {message}", self.name), help);
    }
}
