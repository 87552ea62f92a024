//! The roles that refer to a symbol.

use std::sync::Arc;

use super::c_family::linked_signature;
use super::cmake;
use crate::diagnostic::Code;
use crate::document::{Inline, Reference};
use crate::parse::Parser;
use crate::parse::role::Role;
use crate::symbol::{Domain, Name, Query, Wanted, grammar};

/// The names that an editor offers. Synonyms and rare ones are left out.
pub const OFFERED_NAMES: &str = "c:data c:enum c:enumerator c:expr c:func c:macro c:member c:struct c:type c:union \
    c:var cpp:any cpp:class cpp:concept cpp:enum cpp:enumerator cpp:expr cpp:func cpp:member cpp:struct cpp:type \
    cpp:union cpp:var cmake:command cmake:module cmake:variable";

/// The roles of Python, JavaScript and the standard domain.
const OTHER_ROLES: [&str; 12] =
    ["func", "class", "meth", "attr", "mod", "data", "const", "exc", "obj", "type", "deco", "confval"];

/// `None` if no domain has such a role.
pub fn run(parser: &mut Parser, role: &Role) -> Option<Inline> {
    let (domain, word) = parser.domains.split(role.name)?;
    let in_domain = match domain {
        Domain::C | Domain::Cpp => c_family(parser, domain, word, role),
        Domain::CMake => cmake::role(word, role),
        _ => None,
    };
    if in_domain.is_some() {
        return in_domain;
    }
    let names_domain = role.name.contains(':');
    let refers_to_symbol = match word {
        // Without a domain it is the role that finds pages and labels too.
        "any" => names_domain,
        _ if OTHER_ROLES.contains(&word) => true,
        // Such as `struct`, where C is not the default domain.
        _ => !names_domain && Wanted::by_role(word).is_some(),
    };
    if refers_to_symbol { Some(optional_link(parser, word, role)) } else { None }
}

/// `word` is the role's name without its domain, here and below.
fn c_family(parser: &mut Parser, domain: Domain, word: &str, role: &Role) -> Option<Inline> {
    let scope = parser.domains.scope(domain).name.clone();
    if matches!(word, "expr" | "texpr") {
        return Some(expression(parser, domain, &scope, role));
    }
    let name = symbol_name(&role.target);
    let query = Query::new(Some(domain), Wanted::by_role(word)?, name, scope);
    let mut reference = Reference::to_symbol(name, query, role.span.clone());
    // Where `any` is the default role, backquotes hold any code at all, and not only names.
    if word == "any" && parser.state.default_role.as_deref().is_some_and(|default| default.ends_with("any")) {
        reference.is_optional = true;
    }
    Some(link(parser, word, role, reference))
}

fn expression(parser: &mut Parser, domain: Domain, scope: &Arc<Name>, role: &Role) -> Inline {
    match grammar::parse_expression(&role.text, domain) {
        Ok(code) => linked_signature(&code, domain, scope, &role.span),
        Err(error) => {
            let message = format!("cannot read this expression: {}", error.message);
            parser.report(Code::InvalidSyntax, role.span.clone(), message, "correct it, or write it as plain code");
            Inline::code(&role.text)
        }
    }
}

/// The symbols of other languages are mostly autodoc's or another project's, so it is no fault if one is not found.
pub fn optional_link(parser: &Parser, word: &str, role: &Role) -> Inline {
    let state = &parser.domains;
    let scope = if state.enclosing_object.is_empty() { &state.module } else { &state.enclosing_object };
    let name = symbol_name(&role.target);
    let query = Query::new(Some(Domain::Python), Wanted::Any, name, Arc::new(scope.clone()));
    link(parser, word, role, Reference::to_symbol(name, query, role.span.clone()).optional())
}

/// The target without the marks that say how to show it.
fn symbol_name(target: &str) -> &str {
    let name = target.trim_start_matches(['~', '!', '.']);
    if name.ends_with("operator()") { name } else { name.trim_end_matches("()") }
}

/// `~a.b` shows only `b`, and `!a` is never a link.
fn link(parser: &Parser, word: &str, role: &Role, reference: Reference) -> Inline {
    let shown = match &role.title {
        Some(title) => title.clone(),
        None => shown_name(parser, word, &role.target),
    };
    if role.target.starts_with('!') { Inline::code(shown) } else { Inline::link(reference, vec![Inline::code(shown)]) }
}

fn shown_name(parser: &Parser, word: &str, target: &str) -> String {
    let mut name = symbol_name(target);
    if target.starts_with('~') {
        name = name.rsplit(['.', ':']).next().unwrap_or(name);
    }
    let has_parentheses = match word {
        "func" | "meth" => parser.config.settings.syntax.function_parentheses,
        _ => target.ends_with("()"),
    };
    if has_parentheses && !name.contains('(') { format!("{name}()") } else { name.to_owned() }
}
