//! Notes, warnings and the other admonitions, todos, and notes about versions.

use super::{Directive, Parser};
use crate::document::{AdmonitionKind, Block, Inline, PanelKind, Target, TargetKind};
use crate::parse::text::split_before;

/// An admonition whose title is the directive's name.
pub fn named(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let title = match directive.name.as_str() {
        "seealso" => "See also".to_owned(),
        name => name[..1].to_uppercase() + &name[1..],
    };
    if directive.body.is_empty() {
        directive.report_syntax(parser, "has no content", "put its text inside it; in reST, indent the text");
    }
    admonition(parser, directive, vec![Inline::text(title)])
}

pub fn todo(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    // A hidden todo is read too, because Sphinx numbers later ids as if it were there.
    let is_shown = parser.config.settings.syntax.show_todos;
    let mut blocks =
        if is_shown { named(parser, directive) } else { parser.without_findings(|parser| named(parser, directive)) };
    // `todolist` links to each todo, so one without a name needs an anchor.
    if !directive.options.has("name") {
        let anchor = parser.ids.for_name("");
        blocks.insert(0, Block::target(Target::new(TargetKind::Local, "", anchor, directive.span.clone())));
    }
    if is_shown { blocks } else { Vec::new() }
}

pub fn todo_list(_: &mut Parser, _: &Directive) -> Vec<Block> {
    vec![Block::panel(PanelKind::TodoList, Vec::new(), Vec::new())]
}

pub fn titled(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let title = parser.inlines(&directive.argument);
    admonition(parser, directive, title)
}

fn admonition(parser: &mut Parser, directive: &Directive, title: Vec<Inline>) -> Vec<Block> {
    let classes = directive.options.classes(&directive.name, &["class"]);
    // A class such as `warning` overrides the directive's name.
    let kind = classes.split(' ').rev().find_map(kind_named).unwrap_or(AdmonitionKind::Note);
    let own_class = if directive.name == "todo" { "todo" } else { "" };
    vec![directive.panel(PanelKind::Admonition(kind), own_class, title, parser.blocks(&directive.body))]
}

fn kind_named(name: &str) -> Option<AdmonitionKind> {
    Some(match name {
        "note" | "seealso" => AdmonitionKind::Note,
        "tip" | "hint" => AdmonitionKind::Tip,
        "important" | "todo" => AdmonitionKind::Important,
        "warning" | "caution" | "attention" => AdmonitionKind::Warning,
        "danger" | "error" => AdmonitionKind::Danger,
        _ => return None,
    })
}

pub fn version_note(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let (class, lead) = match directive.name.trim_start_matches("version").trim_start_matches('-') {
        "added" => ("added", "Added in version"),
        "changed" => ("changed", "Changed in version"),
        "removed" => ("removed", "Removed in version"),
        _ => ("deprecated", "Deprecated since version"),
    };
    let argument = &directive.argument;
    let (version, remark) = split_before(argument, char::is_whitespace);
    let mut body = parser.blocks(&argument.part(remark.trim()));
    body.extend(parser.blocks(&directive.body));
    let lead = format!("{lead} {version}{}", if body.is_empty() { "." } else { ": " });
    let lead = Inline::classed("version-lead", vec![Inline::text(lead)]);
    match body.first_mut() {
        Some(Block::Paragraph(first)) => first.insert(0, lead),
        _ => body.insert(0, Block::Paragraph(vec![lead])),
    }
    vec![Block::group(format!("version-note {class}"), body)]
}
