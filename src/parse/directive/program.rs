//! `program` and `option`, which describe a command line.

use super::{Directive, Parser};
use crate::document::{Block, Definition, DefinitionKind, Inline, Target, TargetKind};
use crate::source::Span;

pub fn set_program(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let name = directive.argument.split_whitespace().collect::<Vec<_>>().join("-");
    parser.state.program = if name == "None" { None } else { Some(name) };
    Vec::new()
}

/// `-o <file>, --output=<file>` defines each spelling.
pub fn option(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let signature = &directive.argument;
    let mut term = Vec::new();
    for spelling in signature.lines().flat_map(|line| line.split(", ")) {
        term.push(Inline::target(option_target(parser, spelling, signature.span_of(spelling))));
    }
    term.push(Inline::code(signature.to_string()));
    let definition = Definition { terms: vec![term], body: parser.blocks(&directive.body) };
    vec![Block::Definitions(DefinitionKind::Objects, vec![definition])]
}

fn option_target(parser: &mut Parser, spelling: &str, span: Span) -> Target {
    let option = spelling.trim().split([' ', '=', '[']).next().unwrap_or_default();
    let is_positional = !option.starts_with(['-', '/']);
    let mut id = if is_positional { format!("arg-{option}") } else { option.to_owned() };
    let mut name = option.to_owned();
    if let Some(program) = &parser.state.program {
        id = format!("{program}-{id}");
        name = format!("{program} {name}");
    }
    Target::new(TargetKind::Option, name, parser.ids.for_object("cmdoption-", &id), span)
}
