//! Python's and JavaScript's objects, environment variables and settings. Their signatures are shown as written.

use std::mem;

use super::{entry, fields};
use crate::document::{Block, Inline, symbol_targets};
use crate::parse::Parser;
use crate::parse::directive::Directive;
use crate::symbol::{Domain, Kind, Name, Symbol};

const KINDS: [&str; 16] = [
    "function",
    "class",
    "method",
    "classmethod",
    "staticmethod",
    "attribute",
    "property",
    "data",
    "exception",
    "decorator",
    "decoratormethod",
    "type",
    "envvar",
    "confval",
    "directive",
    "role",
];

/// Options that are words before the signature.
const PREFIXES: [&str; 6] = ["final", "abstract", "abstractmethod", "async", "classmethod", "staticmethod"];
/// Options whose values follow the signature, each after a sign.
const SUFFIXES: [(&str, &str); 4] = [("type", ": "), ("value", " = "), ("default", " = "), ("annotation", " ")];

pub fn describe(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let (domain, word) = domain_and_word(&directive.name);
    // `describe` and `object` have no kind, and define nothing.
    let kind = KINDS.into_iter().find(|kind| *kind == word);
    let outer = parser.domains.enclosing_object.clone();
    let mut inner = outer.clone();
    let mut terms = Vec::new();
    for signature in directive.argument.lines() {
        let mut term = Vec::new();
        if let Some(kind) = kind {
            let name = full_name(parser, directive, domain, signature);
            if matches!(domain, Domain::Python | Domain::JavaScript) {
                inner = name.clone();
            }
            if super::is_indexed(directive) && !name.is_empty() {
                term = targets(parser, directive, Symbol::new(domain, Kind::Other(kind), name), kind, signature);
            }
        }
        term.push(Inline::code(shown_signature(directive, word, signature)));
        terms.push(term);
    }
    parser.domains.enclosing_object = inner;
    let mut body = parser.blocks(&directive.body);
    fields::group(parser, domain, &mut body, &directive.span);
    parser.domains.enclosing_object = outer;
    entry(directive, terms, body)
}

/// The domain of the directive, and its name without that.
fn domain_and_word(directive: &str) -> (Domain, &str) {
    let (domain, word) = directive.split_once(':').unwrap_or(("py", directive));
    if matches!(word, "envvar" | "confval") {
        return (Domain::Standard, word);
    }
    (Domain::named(domain).unwrap_or(Domain::Python), word)
}

fn targets(parser: &mut Parser, directive: &Directive, mut symbol: Symbol, kind: &str, signature: &str) -> Vec<Inline> {
    symbol.is_in_contents = symbol.domain != Domain::Standard && super::is_in_contents(parser, directive);
    let prefix =
        if matches!(symbol.domain, Domain::Standard | Domain::Rst) { format!("{kind}-") } else { String::new() };
    let anchor = parser.ids.for_object(&prefix, &symbol.full_name());
    symbol_targets(symbol, vec![anchor], &directive.argument.span_of(signature))
}

fn full_name(parser: &Parser, directive: &Directive, domain: Domain, signature: &str) -> Name {
    let name = Name::of_parts(written_name(signature).split('.'));
    if matches!(domain, Domain::Standard | Domain::Rst) {
        return name;
    }
    let outer = &parser.domains.enclosing_object;
    if outer.is_empty() && domain == Domain::Python {
        return match directive.options.text("module") {
            Some(module) => Name::split(module).join(&name),
            None => parser.domains.module.join(&name),
        };
    }
    // A method may repeat the name of its class.
    if !outer.is_empty() && name.is_inside(&outer.last()) { outer.parent().join(&name) } else { outer.join(&name) }
}

/// The last word before the parameters, the value or the type.
fn written_name(signature: &str) -> &str {
    let before_parameters = signature.split(['(', '=', '[']).next().unwrap_or_default();
    let before_type = before_parameters.split(": ").next().unwrap_or_default();
    before_type.trim().rsplit([' ', '*', '&']).next().unwrap_or_default()
}

fn shown_signature(directive: &Directive, word: &str, signature: &str) -> String {
    let mut shown = String::new();
    for prefix in PREFIXES {
        if directive.options.has(prefix) || prefix == word {
            shown += &format!("{} ", prefix.replace("staticmethod", "static"));
        }
    }
    match word {
        "class" | "exception" | "property" | "type" => shown += &format!("{word} "),
        "decorator" | "decoratormethod" => shown.push('@'),
        _ => {}
    }
    shown += signature;
    for (option, sign) in SUFFIXES {
        if let Some(value) = directive.options.text(option) {
            shown += &format!("{sign}{value}");
        }
    }
    shown
}

/// `module` and `currentmodule`.
pub fn set_module(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let written = &directive.argument;
    let name = if &**written == "None" { Name::default() } else { Name::split(written) };
    let mut blocks = Vec::new();
    if !directive.name.ends_with("currentmodule") && super::is_indexed(directive) && !name.is_empty() {
        let symbol = Symbol::new(Domain::Python, Kind::Other("module"), name.clone());
        let anchor = parser.ids.for_object("module-", written);
        blocks = super::target_blocks(symbol_targets(symbol, vec![anchor], &written.full_span()));
    }
    parser.domains.module = name;
    let outer = mem::take(&mut parser.domains.enclosing_object);
    blocks.extend(parser.blocks(&directive.body));
    parser.domains.enclosing_object = outer;
    blocks
}
