//! Sphinx's domains: the directives that describe a symbol by hand, and the roles that refer to one.

pub mod c_family;
pub mod cmake;
mod fields;
pub mod other;
pub mod roles;

use std::sync::Arc;

use super::Parser;
use super::directive::{Directive, registry};
use crate::diagnostic::Code;
use crate::document::{Block, Definition, DefinitionKind, Inline};
use crate::symbol::{Domain, Kind, Name};

/// What the directives of domains have set for the rest of the page.
pub struct DomainState {
    /// The domain of a directive or a role that names none.
    pub default_domain: Domain,
    c: Scope,
    cpp: Scope,
    /// The Python or JavaScript object whose description is being read.
    enclosing_object: Name,
    module: Name,
}

/// Where in C's or C++'s tree of names the text stands.
#[derive(Clone, Default)]
pub struct Scope {
    pub name: Arc<Name>,
    /// The kind of the symbol of that name, while its description is read. A `namespace` directive gives none.
    kind: Option<Kind>,
    /// What each `namespace-pop` goes back to.
    pushed: Vec<Arc<Name>>,
}

impl Scope {
    pub fn new(name: Name, kind: Option<Kind>) -> Self {
        Self { name: Arc::new(name), kind, pushed: Vec::new() }
    }
}

impl DomainState {
    pub fn new(default_domain: &str) -> Self {
        Self {
            default_domain: Domain::named(default_domain).unwrap_or(Domain::Python),
            c: Scope::default(),
            cpp: Scope::default(),
            enclosing_object: Name::default(),
            module: Name::default(),
        }
    }

    pub fn scope(&mut self, domain: Domain) -> &mut Scope {
        if domain == Domain::C { &mut self.c } else { &mut self.cpp }
    }

    /// `c:func` and, where C is the default, `func` are both C's `func`.
    fn split<'n>(&self, name: &'n str) -> Option<(Domain, &'n str)> {
        match name.split_once(':') {
            Some((domain, word)) => Some((Domain::named(domain)?, word)),
            None => Some((self.default_domain, name)),
        }
    }
}

/// The full name of a directive that leaves out the default domain, if that domain has such a directive.
pub fn qualified_directive(parser: &Parser, name: &str) -> Option<String> {
    if name.contains(':') {
        return None;
    }
    let qualified = format!("{}:{name}", parser.domains.default_domain.name());
    if registry::find(&qualified).is_some() { Some(qualified) } else { None }
}

pub fn set_default(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let name = directive.argument.to_lowercase();
    match Domain::named(&name) {
        Some(domain) => parser.domains.default_domain = domain,
        None => {
            let help = "write `c`, `cpp`, `cmake`, `py`, `js`, `rst` or `std`";
            let message = format!("unknown domain `{name}`");
            parser.report(Code::InvalidSyntax, directive.argument.full_span(), message, help);
        }
    }
    Vec::new()
}

/// Whether references can find what the directive describes.
fn is_indexed(directive: &Directive) -> bool {
    !directive.options.has("no-index") && !directive.options.has("noindex")
}

fn is_in_contents(parser: &Parser, directive: &Directive) -> bool {
    let is_left_out = directive.options.has("no-contents-entry") || directive.options.has("nocontentsentry");
    parser.config.settings.syntax.symbols_in_contents && !is_left_out
}

/// The entry of one or more signatures that share a description.
fn entry(directive: &Directive, terms: Vec<Vec<Inline>>, body: Vec<Block>) -> Vec<Block> {
    if directive.options.has("no-typesetting") {
        let targets = terms.into_iter().flatten().filter(|inline| matches!(inline, Inline::Target(_)));
        return vec![Block::Plain(targets.collect())];
    }
    vec![Block::Definitions(DefinitionKind::Objects, vec![Definition { terms, body }])]
}

/// Makes blocks of the targets among `inlines`, for a symbol that has no signature to hold them.
fn target_blocks(inlines: Vec<Inline>) -> Vec<Block> {
    let mut blocks = Vec::new();
    for inline in inlines {
        if let Inline::Target(target) = inline {
            blocks.push(Block::Target(target));
        }
    }
    blocks
}
