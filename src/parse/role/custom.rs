//! The roles that a page defines with the `role` directive, and the `default-role` directive.

use super::Role;
use crate::diagnostic::Code;
use crate::document::{Block, Inline};
use crate::parse::Parser;
use crate::parse::directive::Directive;

/// What a custom role does with its text. It then gives the result its own name as a class.
#[derive(Clone)]
pub enum Base {
    PlainText,
    /// Runs the role of this name.
    Role(String),
    /// Leaves it out, because it is raw LaTeX or the like.
    RawForOtherFormats,
}

impl Base {
    fn is_role(&self, name: &str) -> bool {
        matches!(self, Self::Role(base) if base == name)
    }
}

/// `.. role:: name` or `.. role:: name(base)`.
pub fn define(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let definition = directive.argument.to_lowercase();
    let custom_roles = &mut parser.state.custom_roles;
    let (name, mut base) = match definition.split_once('(') {
        None => (definition.trim(), Base::PlainText),
        Some((name, rest)) => {
            let base_name = rest.trim_end_matches(')').trim();
            // A base that is a custom role is replaced by its own base, so that no chain of roles forms.
            (name.trim(), custom_roles.get(base_name).cloned().unwrap_or_else(|| Base::Role(base_name.to_owned())))
        }
    };
    // To redefine a role that is a base could form a cycle.
    if base.is_role(name) || custom_roles.values().any(|other_base| other_base.is_role(name)) {
        return Vec::new();
    }
    if base.is_role("raw") {
        match directive.options.text("format") {
            None => base = Base::PlainText,
            Some(format) if !format.contains("html") => base = Base::RawForOtherFormats,
            Some(_) => {}
        }
    }
    custom_roles.insert(name.to_owned(), base);
    Vec::new()
}

pub fn set_default(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let name = &directive.argument;
    parser.state.default_role = if name.is_empty() { None } else { Some(name.to_string()) };
    Vec::new()
}

pub(super) fn run(parser: &mut Parser, role: &Role, base: Base) -> Vec<Inline> {
    let content = match base {
        Base::PlainText => vec![Inline::text(&role.text)],
        Base::Role(name) => super::run(parser, &name, &role.written, role.span.clone()),
        Base::RawForOtherFormats => {
            if !parser.has_tag("html") {
                let help = "only raw HTML is read; write it as ordinary markup";
                parser.report(Code::UnsupportedContent, role.span.clone(), "this raw markup is left out", help);
            }
            Vec::new()
        }
    };
    vec![Inline::classed(role.name, content)]
}
