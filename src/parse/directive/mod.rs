//! The directives, shared by Markdown and reST.
//!
//! To add one, write a function that turns a [`Directive`] into blocks, such as [`structure::aside`], and give it a
//! row in [`registry`]. The row lists its options and says what its first line is. [`run`] then reports unknown
//! options and makes the label for `:name:`, so the function need not.
//!
//! Such a function reads nested markup with `parser.blocks(&directive.body)` or `parser.inlines(…)`, gets the values
//! of options from [`Options`], and reports bad input with [`Directive::report_syntax`].
//!
//! `docs/directives.md` lists every directive with its options, and a test compares that list with the rows.

mod admonition;
mod breathe;
mod code;
mod design;
mod diagram;
mod figure;
mod glossary;
mod ifconfig;
mod include;
pub(super) mod mistakes;
mod only;
mod options;
mod production_list;
mod program;
pub(super) mod registry;
mod structure;
mod table;
mod toctree;

pub(super) use code::{check_language, fenced as fenced_code};
pub(super) use figure::picture;
pub use options::Options;
pub(super) use structure::equation;

use super::{Parser, domain, template};
use crate::config::Syntax;
use crate::diagnostic::Code;
use crate::document::{Block, Inline, Panel, PanelKind};
use crate::source::{Excerpt, Span};
use registry::{FirstLine, Row};

/// One use of a directive, in either syntax.
#[derive(Clone)]
pub struct Directive {
    /// In lower case.
    pub name: String,
    /// Where its name stands.
    pub span: Span,
    /// What follows its name, without the spaces around it.
    pub argument: Excerpt,
    pub options: Options,
    pub body: Excerpt,
}

/// Extensions' directives whose bodies are programs or diagrams, not prose.
const NOT_PROSE: [&str; 6] = ["uml", "plantuml", "plot", "code-cell", "ipython", "autosummary"];

/// Whether all that follows the directive's name is its body, even lines that look like options.
pub fn is_verbatim(name: &str) -> bool {
    registry::find(name).is_some_and(|row| row.first_line == FirstLine::Verbatim)
}

/// Whether the lines that follow the first, up to the options, continue an argument.
pub fn takes_argument(name: &str) -> bool {
    match registry::find(&name.to_lowercase()) {
        Some(row) => row.first_line.is_argument(),
        None => true,
    }
}

pub fn run(parser: &mut Parser, mut directive: Directive) -> Vec<Block> {
    if parser.config.settings.directives.contains_key(&directive.name) {
        directive.unescape_values(parser, None);
        return template::directive(parser, directive);
    }
    if let Some(name) = domain::qualified_directive(parser, &directive.name) {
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
    let mut blocks = Vec::new();
    // To `meta` the option `name` is a field like any other, and to `math` it is the equation's label.
    if !matches!(&*directive.name, "meta" | "math") {
        blocks.extend(directive.label(parser));
    }
    blocks.extend((row.run)(parser, &directive));
    blocks
}

/// For a directive that defines a substitution, and so is not [`run`].
pub fn check_substitution_options(parser: &mut Parser, directive: &Directive) {
    let options = match directive.name.as_str() {
        "unicode" => "ltrim rtrim trim",
        "image" => registry::IMAGE,
        _ => return,
    };
    directive.check_options(parser, options.split_whitespace());
}

/// Reports the directive, and shows all of it so that no text is lost.
fn unknown(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let name = &directive.name;
    let mut known: Vec<&str> = parser.config.settings.directives.keys().map(String::as_str).collect();
    known.extend(registry::names().collect::<Vec<_>>());
    let help = template::help_for_unknown("directives", name, known.into_iter());
    parser.report(Code::UnknownDirective, directive.span.clone(), format!("unknown directive `{name}`"), help);

    let mut body = Vec::new();
    for (key, value) in directive.options.iter() {
        body.push(Block::Plain(vec![Inline::code(format!(":{key}: {}", &**value))]));
    }
    if NOT_PROSE.contains(&name.as_str()) {
        body.push(Block::code(&*directive.body, "text"));
    } else {
        body.extend(body_of_unknown(parser, directive));
    }
    let title = format!("{name} {}", &*directive.argument).trim().to_owned();
    vec![directive.panel(PanelKind::Aside, "unknown-directive", vec![Inline::code(title)], body)]
}

fn body_of_unknown(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    // The body may be written in any syntax, so what looks like a mistake may be none.
    let is_dropped = |code| matches!(code, Code::InvalidSyntax | Code::UnknownLanguage);
    let mut blocks = parser.without_findings_of(is_dropped, |parser| parser.blocks(&directive.body));
    for block in &mut blocks {
        // A toctree here may be only an example, so it puts no page in the navigation. But it may also be meant,
        // so its pages are not reported as orphans.
        if let Block::Toctree(toctree) = block {
            let entries: Vec<&str> = toctree.entries.iter().map(|entry| entry.target.as_str()).collect();
            let listing = Block::code(entries.join("\n"), "text");
            parser.document.toctrees_of_other_editions.push(toctree.clone());
            *block = listing;
        }
    }
    blocks
}

impl Directive {
    pub fn new(name: Excerpt, argument: Excerpt, options: Options, body: Excerpt) -> Self {
        let body = body.part(body.trim_start_matches('\n').trim_end());
        Self { name: name.to_lowercase(), span: name.full_span(), argument, options, body }
    }

    /// For a directive that takes no argument, as in `.. note:: Mind the lid.`
    pub fn move_argument_to_body(&mut self, syntax: Syntax) {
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
    pub fn label(&self, parser: &mut Parser) -> Option<Block> {
        let name = self.options.get("name")?;
        Some(Block::target(parser.label(name, name.full_span())))
    }

    /// In a template's output, gives the printed values back to all that is not read as Markdown again.
    fn unescape_values(&mut self, parser: &Parser, row: Option<Row>) {
        if !parser.is_in_template() {
            return;
        }
        let is_literal = row.is_some_and(|row| row.has_literal_body);
        let first_line_is_body = row.is_some_and(|row| !row.first_line.is_argument());
        if is_literal || !first_line_is_body {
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
    pub fn check_options<'k>(&self, parser: &mut Parser, known: impl IntoIterator<Item = &'k str>) {
        self.options.check(parser, &self.name, known);
    }

    /// A panel that has `classes`, and those of the `class` option.
    fn panel(&self, kind: PanelKind, classes: &str, title: Vec<Inline>, body: Vec<Block>) -> Block {
        let classes = self.options.classes(classes, &["class"]);
        Block::Panel(Box::new(Panel { kind, classes, title, body }))
    }

    /// For a directive whose content is either its body or a file, once it is known to name a file.
    fn report_body_beside_file(&self, parser: &mut Parser) {
        if !self.body.is_empty() {
            let message = "has both a file and content, so its content is left out";
            self.report_syntax(parser, message, "remove one of the two");
        }
    }

    /// The text of the file that the `file` option names, or else the body.
    fn file_or_body(&self, parser: &mut Parser) -> Option<Excerpt> {
        if self.options.has("file") {
            self.report_body_beside_file(parser);
        }
        match self.options.get("file") {
            Some(name) => parser.read_whole_file(name),
            None => Some(self.body.clone()),
        }
    }

    /// Reports that the file which the argument names lacks the text `marker`, the value of the option `key`.
    fn report_missing_marker(&self, parser: &mut Parser, key: &str, marker: &Excerpt) {
        let message = format!("`{}` does not hold `{}`", &*self.argument, &**marker);
        let help = format!("correct `{key}`, or add that text to the file");
        parser.report(Code::InvalidSyntax, marker.full_span(), message, help);
    }

    /// Reports a mistake at the directive's name. `message` goes on from that name, as in "has no rows".
    pub fn report_syntax(&self, parser: &mut Parser, message: &str, help: &str) {
        parser.report(Code::InvalidSyntax, self.span.clone(), format!("`{}` {message}", self.name), help);
    }
}
