//! The directives of the C and C++ domains.

use std::mem;
use std::sync::Arc;

use super::{Scope, entry, fields};
use crate::diagnostic::Code;
use crate::document::{Block, Inline, Reference, ReferenceKind, Style, signature, symbol_targets};
use crate::parse::Parser;
use crate::parse::directive::Directive;
use crate::source::{Excerpt, Span};
use crate::symbol::grammar::{self, SyntaxError};
use crate::symbol::{Declaration, Domain, Kind, Name, Query, Symbol, Wanted};

fn domain_of(directive: &Directive) -> Domain {
    if directive.name.starts_with("c:") { Domain::C } else { Domain::Cpp }
}

fn kind_of(directive: &Directive) -> Kind {
    match directive.name.rsplit(':').next().unwrap_or_default() {
        "class" => Kind::Class,
        "struct" => Kind::Struct,
        "union" => Kind::Union,
        "concept" => Kind::Concept,
        "var" => Kind::Variable,
        "member" => Kind::Field,
        "type" => Kind::Type,
        "enum" => Kind::Enum,
        "enum-class" | "enum-struct" => Kind::ScopedEnum,
        "enumerator" => Kind::Enumerator,
        "macro" => Kind::Macro,
        _ => Kind::Function,
    }
}

/// Each line of the argument declares a symbol, and the body is read in the scope of the last.
pub fn describe(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let domain = domain_of(directive);
    let kind = kind_of(directive);
    let outer = parser.domains.scope(domain).clone();
    let mut inner = outer.clone();
    let mut terms = Vec::new();
    for text in signatures(&directive.argument) {
        let macros = &parser.config.settings.syntax.attribute_macros;
        match grammar::parse_declaration(&text, domain, kind, macros) {
            Ok(declaration) => {
                let mut symbol = declared_symbol(domain, kind, &declaration, &outer);
                symbol.is_in_contents = super::is_in_contents(parser, directive);
                inner = Scope::new(symbol.name.clone(), Some(kind));
                terms.push(term(parser, symbol, &declaration, super::is_indexed(directive), text.full_span()));
            }
            Err(error) => {
                report_unreadable(parser, &text, &error, kind);
                terms.push(vec![Inline::unlinked_code(&text)]);
            }
        }
    }
    if terms.is_empty() {
        directive.report_syntax(parser, "declares nothing", "write the declaration after its name");
    }
    *parser.domains.scope(domain) = inner;
    let mut body = parser.blocks(&directive.body);
    fields::group(parser, domain, &mut body, &directive.span);
    *parser.domains.scope(domain) = outer;
    entry(directive, terms, body)
}

/// The signatures in a directive's argument: one for each line, with single spaces. A backslash at the end of a line
/// continues it.
pub(super) fn signatures(argument: &Excerpt) -> Vec<Excerpt> {
    let mut signatures: Vec<Excerpt> = Vec::new();
    let mut continues = false;
    for line in argument.lines() {
        let without_backslash = line.trim_end().strip_suffix('\\');
        for word in without_backslash.unwrap_or(line).split_whitespace() {
            match signatures.last_mut() {
                Some(signature) if continues => {
                    signature.push_filler(" ");
                    signature.push(argument, argument.range_of(word));
                }
                _ => signatures.push(argument.part(word)),
            }
            continues = true;
        }
        continues = without_backslash.is_some();
    }
    signatures
}

fn declared_symbol(domain: Domain, kind: Kind, declaration: &Declaration, outer: &Scope) -> Symbol {
    let as_in_sphinx = outer.name.join(&declaration.name);
    // People repeat the struct's name in that of a field which they describe inside it.
    let repeats_scope = domain == Domain::C && declaration.name.is_inside(&outer.name.last()) && outer.kind.is_some();
    let name = if repeats_scope { outer.name.parent().join(&declaration.name) } else { as_in_sphinx.clone() };
    let mut symbol = Symbol::declared(domain, kind, name, declaration);
    if repeats_scope {
        symbol.other_names.push(as_in_sphinx);
    }
    // The enumerators of an unscoped enum are also known in the scope around it.
    if kind == Kind::Enumerator && outer.kind == Some(Kind::Enum) {
        symbol.other_names.push(outer.name.parent().join(&declaration.name));
    }
    symbol
}

fn term(parser: &mut Parser, symbol: Symbol, declaration: &Declaration, is_indexed: bool, span: Span) -> Vec<Inline> {
    let domain = symbol.domain;
    let scope = Arc::new(symbol.name.clone());
    let mut term = Vec::new();
    if is_indexed {
        let prefix = if domain == Domain::C { "c." } else { "" };
        let anchors = parser.ids.for_symbol(prefix, &symbol.name.written(domain), &symbol);
        term = symbol_targets(symbol, anchors, &span);
    }
    term.push(linked_signature(declaration, domain, &scope, &span));
    term
}

/// `code` as it is shown, where each name is a link if the docs describe it.
pub(super) fn linked_signature(code: &Declaration, domain: Domain, scope: &Arc<Name>, span: &Span) -> Inline {
    signature(code, &|name| Some(Reference::to_name_in_code(domain, name, scope, span)))
}

fn report_unreadable(parser: &mut Parser, text: &Excerpt, error: &SyntaxError, kind: Kind) {
    let word = text[error.at..].split(' ').next().unwrap_or_default();
    let span = if word.is_empty() { text.full_span() } else { text.span_of(word) };
    let help = "it is shown as written, and nothing can link to it; correct it, or name its macros in \
                `syntax.attribute-macros`";
    parser.report(Code::InvalidSyntax, span, format!("cannot read this {}: {}", kind.noun(), error.message), help);
}

/// `namespace`, `namespace-push` and `namespace-pop`.
pub fn set_namespace(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let domain = domain_of(directive);
    if directive.name.ends_with("-pop") {
        pop_namespace(parser, domain, &directive.span);
        return Vec::new();
    }
    let name = namespace_name(parser, domain, &directive.argument);
    let scope = parser.domains.scope(domain);
    scope.kind = None;
    if directive.name.ends_with("-push") {
        let inner = Arc::new(scope.name.join(&name));
        scope.pushed.push(mem::replace(&mut scope.name, inner));
    } else {
        // As in Sphinx, a pop after this goes back to the global scope.
        scope.pushed = if name.is_empty() { Vec::new() } else { vec![Arc::default()] };
        scope.name = Arc::new(name);
    }
    Vec::new()
}

fn pop_namespace(parser: &mut Parser, domain: Domain, span: &Span) {
    let scope = parser.domains.scope(domain);
    if let Some(earlier) = scope.pushed.pop() {
        scope.name = earlier;
        return;
    }
    scope.name = Arc::default();
    let help = "remove it; what follows is in the global scope";
    parser.report(Code::InvalidSyntax, span.clone(), "no namespace has been pushed", help);
}

/// The empty name is that of the global scope.
fn namespace_name(parser: &mut Parser, domain: Domain, written: &Excerpt) -> Name {
    if matches!(&**written, "NULL" | "nullptr" | "0") {
        return Name::default();
    }
    match grammar::parse_name(written, domain) {
        Ok(name) => name,
        Err(error) => {
            let message = format!("cannot read this namespace: {}", error.message);
            let help = format!("write a name such as `outer{}inner`, or `NULL`", domain.separator());
            parser.report(Code::InvalidSyntax, written.full_span(), message, help);
            Name::default()
        }
    }
}

/// Repeats the declarations of symbols that are described elsewhere, as links to them.
pub fn alias(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let domain = domain_of(directive);
    let depth = match directive.options.number("maxdepth", parser) {
        Some(0) => u8::MAX,
        Some(depth) => depth,
        None => 1,
    };
    let kind = ReferenceKind::Declarations { depth, skips_root: directive.options.has("noroot") };
    let mut terms = Vec::new();
    for text in signatures(&directive.argument) {
        let query = Query::new(Some(domain), Wanted::Any, &text, parser.domains.scope(domain).name.clone());
        let reference = Reference { kind, ..Reference::to_symbol(&text, query, text.full_span()) };
        terms.push(vec![Inline::styled(Style::Monospace, vec![Inline::link(reference, Vec::new())])]);
    }
    let body = parser.blocks(&directive.body);
    entry(directive, terms, body)
}
