//! Notes, warnings and their kin.

use super::{Directive, Parser};
use crate::document::{Block, Inline, PanelKind, Tone};

pub fn named(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let title = match directive.name.as_str() {
        "seealso" => "See also".to_owned(),
        name => name[..1].to_uppercase() + &name[1..],
    };
    admonition(parser, directive, vec![Inline::Text(title)])
}

/// A hidden one is read too, since Sphinx numbers later ids as if it were there.
pub fn todo(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let findings = parser.findings.len();
    let todo = named(parser, directive);
    if !directive.options.has("name") {
        parser.ids.reserve("");
    }
    if parser.config.settings.syntax.show_todos {
        return todo;
    }
    parser.findings.truncate(findings);
    Vec::new()
}

pub fn titled(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let title = parser.inlines(&directive.argument);
    admonition(parser, directive, title)
}

fn admonition(parser: &mut Parser, directive: &Directive, title: Vec<Inline>) -> Vec<Block> {
    let classes = directive.options.classes(&directive.name, &["class"]);
    let tone = classes.split(' ').rev().find_map(tone).unwrap_or(Tone::Note);
    vec![directive.panel(PanelKind::Admonition(tone), "", title, parser.blocks(&directive.body))]
}

fn tone(name: &str) -> Option<Tone> {
    Some(match name {
        "note" | "seealso" => Tone::Note,
        "tip" | "hint" => Tone::Tip,
        "important" | "todo" => Tone::Important,
        "warning" | "caution" | "attention" => Tone::Warning,
        "danger" | "error" => Tone::Danger,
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
    let (version, remark) = argument.split_at(argument.find(char::is_whitespace).unwrap_or(argument.len()));
    let mut body = parser.blocks(&argument.part(remark.trim()));
    body.extend(parser.blocks(&directive.body));
    let lead = format!("{lead} {version}{}", if body.is_empty() { "." } else { ": " });
    let lead = Inline::classed("version-lead", vec![Inline::Text(lead)]);
    match body.first_mut() {
        Some(Block::Paragraph(first)) => first.insert(0, lead),
        _ => body.insert(0, Block::Paragraph(vec![lead])),
    }
    vec![Block::group(format!("version-note {class}"), body)]
}
