//! The roles that refer to a symbol.

use std::sync::Arc;

use super::c_family::linked;
use super::cmake;
use crate::diagnostic::Code;
use crate::document::{Inline, Reference};
use crate::parse::Parser;
use crate::source::Span;
use crate::symbol::{Domain, Name, Query, Wanted, grammar};

const OTHER_ROLES: [&str; 12] =
    ["any", "func", "class", "meth", "attr", "mod", "data", "const", "exc", "obj", "type", "deco"];

/// What a role holds.
pub struct RoleText<'a> {
    pub whole: &'a str,
    /// These two are the parts of `title <target>`.
    pub title: Option<&'a str>,
    pub target: &'a str,
    pub span: &'a Span,
}

/// `None` if no domain has such a role.
pub fn run(parser: &mut Parser, role: &str, text: &RoleText) -> Option<Inline> {
    let (domain, word) = parser.domains.split(role)?;
    let in_domain = match domain {
        Domain::C | Domain::Cpp => c_family(parser, domain, word, text),
        // Only a space tells a title from the start of a name such as `CMAKE_<LANG>`.
        Domain::CMake if text.whole.contains(" <") => {
            cmake::role(word, text.title.map(String::from), text.target, text.span.clone())
        }
        Domain::CMake => cmake::role(word, None, text.whole, text.span.clone()),
        _ => None,
    };
    let is_other = match word {
        "any" => role.contains(':'),
        "confval" => true,
        _ => OTHER_ROLES.contains(&word),
    };
    match in_domain {
        Some(inline) => Some(inline),
        None if is_other => Some(other(parser, word, text)),
        // Such as `struct`, where C is not the default domain.
        None if !role.contains(':') && word != "any" && Wanted::by_role(word).is_some() => {
            Some(other(parser, word, text))
        }
        None => None,
    }
}

fn c_family(parser: &mut Parser, domain: Domain, word: &str, text: &RoleText) -> Option<Inline> {
    let scope = parser.domains.scope(domain).name.clone();
    if matches!(word, "expr" | "texpr") {
        return Some(expression(parser, domain, &scope, text));
    }
    let wanted = Wanted::by_role(word)?;
    // With it as the default role, backticks hold any code at all.
    let is_default_role =
        parser.state.default_role.as_deref().is_some_and(|role| role.ends_with("any")) && word == "any";
    Some(link(parser, word, text, |name| {
        let reference = Reference::to_symbol(name, Query::new(Some(domain), wanted, name, scope), text.span.clone());
        if is_default_role { reference.optional() } else { reference }
    }))
}

fn expression(parser: &mut Parser, domain: Domain, scope: &Arc<Name>, text: &RoleText) -> Inline {
    match grammar::parse_expression(text.whole, domain) {
        Ok(code) => linked(&code, domain, scope, text.span),
        Err(error) => {
            let message = format!("cannot read this expression: {}", error.message);
            parser.report(Code::InvalidSyntax, text.span.clone(), message, "correct it, or write it as plain code");
            Inline::Code(text.whole.to_owned())
        }
    }
}

/// The symbols of other languages are mostly autodoc's or another project's, so a miss is no fault.
pub fn other(parser: &Parser, word: &str, text: &RoleText) -> Inline {
    let state = &parser.domains;
    let scope = if state.enclosing_object.is_empty() { &state.module } else { &state.enclosing_object };
    link(parser, word, text, |name| {
        let query = Query::new(Some(Domain::Python), Wanted::Any, name, Arc::new(scope.clone()));
        Reference::to_symbol(name, query, text.span.clone()).optional()
    })
}

/// `~a.b` shows only `b`, and `!a` is never a link.
fn link(parser: &Parser, word: &str, text: &RoleText, reference: impl FnOnce(&str) -> Reference) -> Inline {
    let target = text.target;
    let name = target.trim_start_matches(['~', '!', '.']);
    let name = if name.ends_with("operator()") { name } else { name.trim_end_matches("()") };
    let shown = match text.title {
        Some(title) => title.to_owned(),
        None => {
            let short = if target.starts_with('~') { name.rsplit(['.', ':']).next().unwrap_or(name) } else { name };
            let is_call = match word {
                "func" | "meth" => parser.config.settings.syntax.function_parentheses,
                _ => target.ends_with("()"),
            };
            format!("{short}{}", if is_call && !short.contains('(') { "()" } else { "" })
        }
    };
    if target.starts_with('!') { Inline::Code(shown) } else { Inline::link(reference(name), vec![Inline::Code(shown)]) }
}
