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
    let (domain, word) = match directive.name.split_once(':') {
        _ if directive.name.ends_with("envvar") => (Domain::Standard, "envvar"),
        _ if directive.name.ends_with("confval") => (Domain::Standard, "confval"),
        Some((domain, word)) => (Domain::named(domain).unwrap_or(Domain::Python), word),
        None => (Domain::Python, &*directive.name),
    };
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
                let mut symbol = Symbol::new(domain, Kind::Other(kind), name);
                symbol.is_in_contents = domain != Domain::Standard && super::is_in_contents(parser, directive);
                let prefix =
                    if matches!(domain, Domain::Standard | Domain::Rst) { format!("{kind}-") } else { String::new() };
                let anchor = parser.ids.for_object(&prefix, &symbol.full_name());
                term = symbol_targets(symbol, vec![anchor], &directive.argument.span_of(signature));
            }
        }
        term.push(Inline::Code(shown_signature(directive, word, signature)));
        terms.push(term);
    }
    parser.domains.enclosing_object = inner;
    let mut body = parser.blocks(&directive.body);
    fields::group(parser, domain, &mut body, &directive.span);
    parser.domains.enclosing_object = outer;
    entry(directive, terms, body)
}

fn full_name(parser: &Parser, directive: &Directive, domain: Domain, signature: &str) -> Name {
    let head = signature.split(['(', '=', '[']).next().unwrap_or_default().split(": ").next().unwrap_or_default();
    let written = head.trim().rsplit([' ', '*', '&']).next().unwrap_or_default();
    let name = Name::of_parts(written.split('.'));
    let outer = &parser.domains.enclosing_object;
    match domain {
        Domain::Standard | Domain::Rst => name,
        // A method may repeat its class.
        _ if !outer.is_empty() && name.is_inside(&outer.last()) => outer.parent().join(&name),
        _ if !outer.is_empty() || domain != Domain::Python => outer.join(&name),
        _ => match directive.options.text("module") {
            Some(module) => Name::split(module).join(&name),
            None => parser.domains.module.join(&name),
        },
    }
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
        for inline in symbol_targets(symbol, vec![anchor], &written.full_span()) {
            if let Inline::Target(target) = inline {
                blocks.push(Block::Target(target));
            }
        }
    }
    parser.domains.module = name;
    let outer = mem::take(&mut parser.domains.enclosing_object);
    blocks.extend(parser.blocks(&directive.body));
    parser.domains.enclosing_object = outer;
    blocks
}
