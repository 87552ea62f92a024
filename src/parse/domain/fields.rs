//! Gathers `:param x:` and its kin under the headings that a reader expects.

use std::mem;

use rustc_hash::FxHashMap;

use super::c_family::linked;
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

fn grouped(parser: &mut Parser, domain: Domain, written: Vec<Definition>, span: &Span) -> Vec<Definition> {
    let written: Vec<(String, Definition)> =
        written.into_iter().map(|field| (plain_text(&field.terms.concat()), field)).collect();
    // `:type x:` says the type of `:param x:`, wherever it stands.
    let described: Vec<&str> = written.iter().filter_map(|(name, _)| described_variable(name)).collect();
    let mut types: FxHashMap<String, Vec<Inline>> = FxHashMap::default();
    for (name, field) in &written {
        if let Some(("type" | "vartype", variable)) = name.split_once(' ')
            && let [Block::Paragraph(line) | Block::Plain(line)] = &field.body[..]
            && described.contains(&variable)
        {
            types.insert(variable.to_owned(), line.clone());
        }
    }

    let (mut fields, mut others) = (Fields::default(), Vec::new());
    for (name, field) in written {
        let (word, subject) = name.split_once(' ').unwrap_or((&name, ""));
        match (heading(word, domain), subject) {
            _ if matches!(word, "type" | "vartype") && types.contains_key(subject) => {}
            // Only autodoc reads it.
            _ if word == "meta" => {}
            (None, _) => others.push(field),
            (Some(heading), "") => fields.add(heading, field.body),
            (Some(heading), _) => {
                let mut term = subject_term(parser, domain, heading, subject, span);
                if let Some(written_type) = types.get(subject) {
                    term.extend(
                        [Inline::text(" (")].into_iter().chain(written_type.clone()).chain([Inline::text(")")]),
                    );
                }
                fields.add_rows(heading, vec![Definition { terms: vec![term], body: field.body }]);
            }
        }
    }
    [fields.into_definitions(), others].concat()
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
        let mut term = vec![linked(&code, domain, &parser.domains.scope(domain).name, span)];
        if !name.is_empty() {
            term.extend([Inline::text(" "), Inline::unlinked_code(name)]);
        }
        return term;
    }
    vec![if heading == "Return values" { Inline::Code(subject.to_owned()) } else { Inline::unlinked_code(subject) }]
}
