//! The small directives that shape a page or carry something through unchanged.

use super::{Directive, Options, Parser};
use crate::config::Syntax;
use crate::diagnostic::Code;
use crate::document::{Block, Equation, Formula, Inline, PanelKind, Style, Target, TargetKind};
use crate::parse::raw_html;
use crate::parse::text::trimmed_lines;
use crate::source::Span;

/// Besides HTML, the formats for which Sphinx and its extensions take raw markup.
const SPHINX_FORMATS: [&str; 10] =
    ["latex", "pdf", "manpage", "texinfo", "text", "xml", "odt", "epub", "markdown", "rst"];

pub fn rubric(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let title = parser.inlines(&directive.argument);
    let mut blocks = vec![directive.panel(PanelKind::Rubric, "", title, Vec::new())];
    blocks.extend(parser.blocks(&directive.body));
    blocks
}

/// `topic`, `sidebar` and `aside`.
pub fn aside(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let title = parser.inlines(&directive.argument);
    let mut body = Vec::new();
    if let Some(subtitle) = directive.options.get("subtitle") {
        body.push(Block::panel(PanelKind::Rubric, parser.inlines(subtitle), Vec::new()));
    }
    body.extend(parser.blocks(&directive.body));
    vec![directive.panel(PanelKind::Aside, &directive.name, title, body)]
}

pub fn centered(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let line = Inline::styled(Style::Strong, parser.inlines(&directive.argument));
    let mut body = vec![Block::Paragraph(vec![line])];
    body.extend(parser.blocks(&directive.body));
    vec![Block::group("centered", body)]
}

pub fn quotation(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    vec![Block::Quote(parser.blocks(&directive.body))]
}

/// Its body, with the directive's name as a class.
pub fn group(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    vec![Block::group(directive.options.classes(&directive.name, &["class"]), parser.blocks(&directive.body))]
}

pub fn container(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    if directive.body.is_empty() {
        return Vec::new();
    }
    vec![directive.panel(PanelKind::Group, &directive.argument, Vec::new(), parser.blocks(&directive.body))]
}

/// `rst-class`. Without a body, it gives its classes to the next block.
pub fn classes(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    if directive.body.is_empty() && parser.scope.syntax == Syntax::Rst {
        parser.state.next_classes = directive.argument.to_string();
    }
    container(parser, directive)
}

pub fn raw(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let formats = directive.argument.to_lowercase();
    if !formats.split_whitespace().any(|format| format == "html") {
        report_raw_for_other_formats(parser, directive, &formats);
        return Vec::new();
    }
    directive.options.report_unsupported("url", parser, "save the markup in the project, and name it with `file`");
    let Some(markup) = directive.file_or_body(parser) else { return Vec::new() };
    vec![Block::Html(Box::new(raw_html::read(parser, &markup)))]
}

fn report_raw_for_other_formats(parser: &mut Parser, directive: &Directive, formats: &str) {
    let mut formats = formats.split_whitespace();
    if !formats.clone().any(|format| SPHINX_FORMATS.contains(&format)) {
        directive.report_syntax(parser, "names no format, so it is left out", "write `html` after its name");
        return;
    }
    let is_for_edition = formats.any(|format| match format {
        "latex" | "pdf" => parser.has_tag("pdf"),
        "manpage" => parser.has_tag("man"),
        _ => false,
    });
    if is_for_edition {
        let help = "only raw HTML is read; write it as ordinary markup, in an `only` block if need be";
        parser.report(Code::UnsupportedContent, directive.span.clone(), "this raw markup is left out", help);
    }
}

pub fn math(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let label = directive.options.text("label").or(directive.options.text("name"));
    if directive.body.trim().is_empty() {
        return Vec::new();
    }
    equation(parser, &directive.body, label, directive.span.clone())
}

pub(in crate::parse) fn equation(parser: &mut Parser, tex: &str, label: Option<&str>, span: Span) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut number = None;
    if let Some(label) = label {
        parser.state.numbered_equations += 1;
        number = Some(parser.state.numbered_equations);
        let anchor = parser.ids.for_object("equation-", label);
        blocks.push(Block::target(Target::new(TargetKind::Equation, label, anchor, span.clone())));
    }
    blocks.push(Block::Math(Box::new(Equation { formula: Formula::displayed(tex.trim(), span), number })));
    blocks
}

pub fn meta(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    // Blank lines may stand between the fields.
    let lines = directive.body.lines().filter(|line| !line.trim().is_empty());
    let (in_body, rest) = Options::from_fields(&directive.body.join(lines));
    if !rest.is_empty() {
        let message = "`meta` holds only fields, so this is left out";
        let help = "write `:name: content`, and indent its further lines";
        parser.report(Code::InvalidSyntax, rest.full_span(), message, help);
    }
    for (name, content) in directive.options.iter().chain(in_body.iter()) {
        parser.document.html_meta.insert(name.to_owned(), content.replace('\n', " "));
    }
    Vec::new()
}

/// Each entry is listed in the general index.
pub fn index(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let anchor = parser.ids.for_index_entry();
    let mut blocks = Vec::new();
    for line in trimmed_lines(&directive.body).filter(|line| !line.starts_with(':')) {
        // A line is either one entry after its type, as in `single: kettle`, or a list with commas.
        let entries = match line.split_once(": ") {
            Some((_, entry)) => vec![entry],
            None => line.split(',').collect(),
        };
        for entry in entries {
            let name = entry.trim().trim_start_matches('!');
            let target = Target::new(TargetKind::IndexEntry, name, anchor.clone(), directive.span.clone());
            blocks.push(Block::target(target));
        }
    }
    blocks
}
