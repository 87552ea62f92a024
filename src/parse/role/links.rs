//! The roles that link to a page, a label, a file or an address, or that make an entry in the index.

use super::Role;
use crate::config::LinkPattern;
use crate::document::{Inline, Reference, ReferenceKind, Target, TargetKind};
use crate::parse::text::split_before;
use crate::parse::{Parser, domain};
use crate::source::Span;

/// A link to the role's target. As in Sphinx, a target that starts with `!` is only shown.
pub(super) fn to_target(parser: &Parser, role: &Role, kind: ReferenceKind, content: Vec<Inline>) -> Inline {
    match role.target.strip_prefix('!') {
        Some(unlinked) => Inline::text(unlinked),
        None => Inline::link(parser.reference(kind, &role.target, role.span.clone()), content),
    }
}

/// A link that shows the role's title, or else the title of what it leads to.
pub(super) fn titled(parser: &Parser, role: &Role, kind: ReferenceKind) -> Vec<Inline> {
    vec![to_target(parser, role, kind, role.title_as_content())]
}

pub(super) fn term(parser: &mut Parser, role: &Role) -> Vec<Inline> {
    let content = vec![Inline::text(role.title_or_target())];
    vec![to_target(parser, role, ReferenceKind::Target(TargetKind::Term), content)]
}

pub(super) fn download(parser: &mut Parser, role: &Role) -> Vec<Inline> {
    let content = vec![Inline::Icon("download".into()), Inline::code(role.title_or_target())];
    vec![to_target(parser, role, ReferenceKind::File, content)]
}

pub(super) fn option(parser: &mut Parser, role: &Role) -> Vec<Inline> {
    if let Some(unlinked) = role.target.strip_prefix('!') {
        return vec![Inline::code(unlinked)];
    }
    let name = option_name(&role.target, parser.state.program.as_deref());
    let reference = Reference::new(ReferenceKind::Target(TargetKind::Option), name, role.span.clone());
    vec![Inline::link(reference, vec![Inline::code(role.title_or_target())])]
}

/// The option with its program before it, and without the value in `--out=file` or `--out file`.
fn option_name(written: &str, current_program: Option<&str>) -> String {
    let mut words = Vec::new();
    if written.starts_with('-') {
        words.extend(current_program);
    }
    for word in written.split([' ', '=', '[']) {
        words.push(word);
        if word.starts_with('-') {
            break;
        }
    }
    words.join(" ")
}

pub(super) fn environment_variable(parser: &mut Parser, role: &Role) -> Vec<Inline> {
    vec![new_index_entry(parser, &role.target, role), domain::roles::optional_link(parser, role.name, role)]
}

pub(super) fn index_entry(parser: &mut Parser, role: &Role) -> Vec<Inline> {
    // The entry may start with its type, as in `single: kettle`.
    let entry = role.target.rsplit(": ").next().unwrap_or_default();
    vec![new_index_entry(parser, entry, role), Inline::text(role.title_or_target())]
}

fn new_index_entry(parser: &mut Parser, name: &str, role: &Role) -> Inline {
    Inline::target(Target::new(TargetKind::IndexEntry, name, parser.ids.for_index_entry(), role.span.clone()))
}

/// `pep`, `rfc`, `cve` and `cwe`, whose target is a number in that series.
pub(super) fn numbered_document(parser: &mut Parser, role: &Role) -> Vec<Inline> {
    let (number, fragment) = split_before(&role.target, |c| c == '#');
    let url = match role.name {
        "pep" => format!("https://peps.python.org/pep-{number:0>4}/{fragment}"),
        "cve" => format!("https://www.cve.org/CVERecord?id=CVE-{number}{fragment}"),
        "cwe" => format!("https://cwe.mitre.org/data/definitions/{number}.html{fragment}"),
        _ => format!("https://datatracker.ietf.org/doc/html/rfc{number}.html{fragment}"),
    };
    let name = format!("{} {number}", role.name.to_uppercase());
    let shown = role.title.clone().unwrap_or_else(|| format!("{name}{fragment}"));
    let link = Inline::link(Reference::new(ReferenceKind::Address, url, role.span.clone()), vec![Inline::text(shown)]);
    vec![new_index_entry(parser, &name, role), link]
}

/// A link made from a pattern in the settings, in which `%s` stands for `value` and `%%` for a percent sign.
pub fn patterned_link(pattern: &LinkPattern, value: &str, mut content: Vec<Inline>, span: Span) -> Inline {
    let fill = |pattern: &str| pattern.split("%%").map(|part| part.replace("%s", value)).collect::<Vec<_>>().join("%");
    if content.is_empty() {
        content = vec![Inline::text(fill(pattern.title.as_ref().unwrap_or(&pattern.url)))];
    }
    Inline::link(Reference::new(ReferenceKind::Address, fill(&pattern.url), span), content)
}
