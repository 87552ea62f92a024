//! The small directives that shape a page or carry something through unchanged.

use super::{Directive, Parser};
use crate::config::Syntax;
use crate::diagnostic::Code;
use crate::document::{Block, Equation, Formula, PanelKind, Style, Target, TargetKind};
use crate::parse::raw_html;
use crate::source::{Excerpt, Span};

/// Besides HTML, the formats for which Sphinx and its extensions take raw markup.
const SPHINX_FORMATS: [&str; 10] =
    ["latex", "pdf", "manpage", "texinfo", "text", "xml", "odt", "epub", "markdown", "rst"];

pub fn rubric(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let title = parser.inlines(&directive.argument);
    [directive.panel(PanelKind::Rubric, "", title, Vec::new())]
        .into_iter()
        .chain(parser.blocks(&directive.body))
        .collect()
}

pub fn aside(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let title = parser.inlines(&directive.argument);
    let subtitle = directive
        .options
        .get("subtitle")
        .map(|subtitle| Block::panel(PanelKind::Rubric, parser.inlines(subtitle), Vec::new()));
    let body = subtitle.into_iter().chain(parser.blocks(&directive.body)).collect();
    vec![directive.panel(PanelKind::Aside, &directive.name, title, body)]
}

pub fn centered(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let line =
        Block::Paragraph(vec![crate::document::Inline::Styled(Style::Strong, parser.inlines(&directive.argument))]);
    vec![Block::group("centered", [line].into_iter().chain(parser.blocks(&directive.body)).collect())]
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

/// Without a body, they go to the next block.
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
    directive.check_one_source(parser, directive.options.has("file"));
    let markup = match directive.options.get("file") {
        Some(name) => {
            let file = parser
                .read_file(name, &name.full_span())
                .filter(|(source, _)| parser.try_grow_by(source.text.len(), &name.full_span()));
            file.map(|(source, _)| Excerpt::whole(&source))
        }
        None => Some(directive.body.clone()),
    };
    markup.map(|markup| Block::Html(Box::new(raw_html::read(parser, &markup)))).into_iter().collect()
}

fn report_raw_for_other_formats(parser: &mut Parser, directive: &Directive, formats: &str) {
    let mut formats = formats.split_whitespace();
    if !formats.clone().any(|format| SPHINX_FORMATS.contains(&format)) {
        return directive.report_syntax(parser, "names no format, so it is left out", "write `html` after its name");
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
    let target = label.map(|label| {
        parser.state.equations += 1;
        Block::Target(Box::new(Target::new(
            TargetKind::Equation,
            label,
            parser.ids.for_object("equation-", label),
            span.clone(),
        )))
    });
    let equation =
        Equation { formula: Formula::displayed(tex.trim(), span), number: label.map(|_| parser.state.equations) };
    target.into_iter().chain([Block::Math(Box::new(equation))]).collect()
}

pub fn meta(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    // Blank lines may stand between the fields.
    let lines = directive.body.lines().filter(|line| !line.trim().is_empty());
    let (in_body, rest) = super::Options::from_fields(&directive.body.join(lines));
    if !rest.is_empty() {
        let message = "`meta` holds only fields, so this is left out";
        parser.report(
            Code::InvalidSyntax,
            rest.full_span(),
            message,
            "write `:name: content`, and indent its further lines",
        );
    }
    let pairs = directive.options.iter().chain(in_body.iter());
    parser.document.html_meta.extend(pairs.map(|(name, content)| (name.to_owned(), content.replace('\n', " "))));
    Vec::new()
}

/// Each entry is listed in the general index.
pub fn index(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let anchor = parser.ids.numbered("index-", 0);
    let lines = directive.body.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(':'));
    let entries = lines
        .flat_map(|line| line.split_once(": ").map_or_else(|| line.split(',').collect(), |(_, entry)| vec![entry]));
    let target = |entry: &str| {
        Target::new(
            TargetKind::IndexEntry,
            entry.trim().trim_start_matches('!'),
            anchor.clone(),
            directive.span.clone(),
        )
    };
    entries.map(|entry| Block::Target(Box::new(target(entry)))).collect()
}
