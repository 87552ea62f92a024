//! Gathers `:param x:` and similar fields under the headings that a reader expects.

use std::mem;

use rustc_hash::FxHashMap;

use super::c_family::linked_signature;
use crate::document::{Block, Definition, DefinitionKind, Fields, Inline, plain_text};
use crate::parse::Parser;
use crate::source::Span;
use crate::symbol::{Domain, grammar};

/// Changes the field lists that stand directly in a description.
pub fn group(parser: &mut Parser, domain: Domain, description: &mut [Block], span: &Span) {
    for block in description {
        if let Block::Definitions(DefinitionKind::Fields, written) = block {
            *written = grouped(parser, domain, mem::take(written), span);
        }
    }
}

/// An item of a field list, with its name as plain text.
struct Field {
    name: String,
    definition: Definition,
}

fn grouped(parser: &mut Parser, domain: Domain, definitions: Vec<Definition>, span: &Span) -> Vec<Definition> {
    let mut written = Vec::new();
    for definition in definitions {
        written.push(Field { name: plain_text(&definition.terms.concat()), definition });
    }
    let types = variable_types(&written);
    let mut known = Fields::default();
    let mut others = Vec::new();
    for Field { name, definition } in written {
        let (word, subject) = name.split_once(' ').unwrap_or((&name, ""));
        let is_shown_with_variable = matches!(word, "type" | "vartype") && types.contains_key(subject);
        // Only autodoc reads `:meta:`.
        if is_shown_with_variable || word == "meta" {
            continue;
        }
        let Some(heading) = heading(word, domain) else {
            others.push(definition);
            continue;
        };
        if subject.is_empty() {
            known.add(heading, definition.body);
            continue;
        }
        let mut term = subject_term(parser, domain, heading, subject, span);
        if let Some(written_type) = types.get(subject) {
            term.push(Inline::text(" ("));
            term.extend(written_type.iter().cloned());
            term.push(Inline::text(")"));
        }
        known.add_rows(heading, vec![Definition { terms: vec![term], body: definition.body }]);
    }
    let mut definitions = known.into_definitions();
    definitions.extend(others);
    definitions
}

/// What each `:type x:` says, for every `x` that a field such as `:param x:` describes.
fn variable_types(fields: &[Field]) -> FxHashMap<String, Vec<Inline>> {
    let described: Vec<&str> = fields.iter().filter_map(|field| described_variable(&field.name)).collect();
    let mut types = FxHashMap::default();
    for field in fields {
        if let Some(("type" | "vartype", variable)) = field.name.split_once(' ')
            && let [Block::Paragraph(line) | Block::Plain(line)] = &field.definition.body[..]
            && described.contains(&variable)
        {
            types.insert(variable.to_owned(), line.clone());
        }
    }
    types
}

fn described_variable(field_name: &str) -> Option<&str> {
    let (word, subject) = field_name.split_once(' ')?;
    if matches!(heading(word, Domain::Python), Some("Parameters" | "Variables")) { Some(subject) } else { None }
}

fn heading(word: &str, domain: Domain) -> Option<&'static str> {
    Some(match word {
        "param" | "parameter" | "arg" | "argument" | "keyword" | "kwarg" | "kwparam" => "Parameters",
        "tparam" => "Template parameters",
        "return" | "returns" => "Returns",
        "rtype" => "Return type",
        "retval" | "retvals" => "Return values",
        "throw" | "throws" | "exception" if domain != Domain::Python => "Throws",
        "raise" | "raises" | "except" | "exception" | "throws" => "Raises",
        "var" | "ivar" | "cvar" => "Variables",
        _ => return None,
    })
}

/// In C and C++, an exception and the type before a parameter's name are links.
fn subject_term(parser: &mut Parser, domain: Domain, heading: &str, subject: &str, span: &Span) -> Vec<Inline> {
    let (code, name) = match heading {
        "Throws" => (subject, ""),
        _ => subject.rsplit_once(' ').unwrap_or(("", subject)),
    };
    if domain.is_c_or_cpp()
        && let Ok(code) = grammar::parse_expression(code, domain)
    {
        let mut term = vec![linked_signature(&code, domain, &parser.domains.scope(domain).name, span)];
        if !name.is_empty() {
            term.extend([Inline::text(" "), Inline::unlinked_code(name)]);
        }
        return term;
    }
    vec![if heading == "Return values" { Inline::code(subject) } else { Inline::unlinked_code(subject) }]
}
