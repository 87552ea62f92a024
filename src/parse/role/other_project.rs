//! The roles that name the project which they lead into.

use crate::document::{ANY_PROJECT, Inline, Reference, ReferenceKind};
use crate::parse::Parser;
use crate::parse::text::split_title;
use crate::source::Span;

/// The roles that have no targets in these docs, and the type of those in an inventory.
const ONLY_ELSEWHERE: [(&str, &str); 4] =
    [("rst:dir", "rst:directive"), ("rst:role", "rst:role"), ("keyword", "std:label"), ("token", "std:token")];

/// The roles without a domain whose target may start with a project's name.
const ROLES_OF_OBJECTS: &str = "term option envvar confval func class meth attr mod data const exc obj type struct \
    union enum enumerator member var macro concept";

/// Reads a role that names a project: in its own name, as `external:ref` and `external+hip:cpp:func` do, or in its
/// target, as in `hip:hipMalloc`. `None` for any other role.
pub fn run(parser: &mut Parser, name: &str, content: &str, span: &Span) -> Option<Vec<Inline>> {
    let (project, name, content) = match split_external(name) {
        Some((project, name)) => (project.to_owned(), name, content.to_owned()),
        None => {
            let (project, content) = split_prefix(parser, name, content)?;
            (project, name, content)
        }
    };
    let bare_name = name.strip_prefix("std:").unwrap_or(name);
    if let Some((_, object_type)) = ONLY_ELSEWHERE.iter().find(|(role, _)| *role == bare_name) {
        let (title, target) = split_title(&content);
        let address = format!("inv:{project}:{object_type}#{}", target.replace('%', "%25"));
        let shown = vec![Inline::code(title.unwrap_or(target))];
        return Some(vec![Inline::link(Reference::new(ReferenceKind::Address, address, span.clone()), shown)]);
    }
    let mut inlines = super::run_in_this_project(parser, name, &content, span.clone());
    for inline in &mut inlines {
        if let Inline::Link(link) = inline {
            link.reference.other_project = Some(project.as_str().into());
            link.reference.is_optional = false;
        }
    }
    Some(inlines)
}

/// The project, and the rest of the role's name.
fn split_external(role: &str) -> Option<(&str, &str)> {
    let (first, rest) = role.split_once(':')?;
    if first == "external" { Some((ANY_PROJECT, rest)) } else { Some((first.strip_prefix("external+")?, rest)) }
}

/// The project that the target starts with, and `content` without it. A label or a page of these
/// docs may start so too, so for their roles the resolver decides.
fn split_prefix(parser: &Parser, role: &str, content: &str) -> Option<(String, String)> {
    let (_, target) = split_title(content);
    let (project, rest) = target.trim_start_matches('~').split_once(':')?;
    if rest.starts_with(':') || !parser.config.settings.inventories.contains_key(project) {
        return None;
    }
    let word = role.rsplit(':').next()?;
    let is_in_domain = role.contains(':') && !matches!(word, "ref" | "doc" | "numref" | "any" | "expr" | "texpr");
    let refers_to_object = is_in_domain || ROLES_OF_OBJECTS.split_whitespace().any(|known| known == word);
    if !refers_to_object || super::is_custom_or_extlink(parser, role) {
        return None;
    }
    let prefix_start = content.rfind(&format!("{project}:{rest}"))?;
    let prefix_end = prefix_start + project.len() + ":".len();
    Some((project.to_owned(), format!("{}{}", &content[..prefix_start], &content[prefix_end..])))
}
