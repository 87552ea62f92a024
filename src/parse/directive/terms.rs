//! Things that a page defines for others to refer to: terms and options.

use super::{Directive, Parser};
use crate::document::{Block, Definition, DefinitionKind, Inline, Target, TargetKind, plain_text};
use crate::parse::text::indent;
use crate::source::Span;

pub fn glossary(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let body = &directive.body;
    let mut definitions = Vec::new();
    let mut is_in_comment = false;
    let is_shown = |line: &&str| {
        is_in_comment = line.starts_with(".. ") || (is_in_comment && indent(line) > 0);
        !is_in_comment && !line.starts_with('%')
    };
    let mut lines = body.lines().filter(is_shown).peekable();
    // MyST writes the entries as a definition list.
    let defines = |line: &&str| line.trim().is_empty() || indent(line) > 0 || line.starts_with(": ");
    while lines.peek().is_some() {
        let mut terms = Vec::new();
        while let Some(line) = lines.next_if(|line| !defines(line)) {
            let mut term = parser.inlines(&body.part(line.split(" : ").next().unwrap_or(line)));
            parser.define_term(&mut term, body.span_of(line));
            terms.push(term);
        }
        let described: Vec<_> = std::iter::from_fn(|| lines.next_if(defines)).collect();
        let is_list = described.iter().any(|line| line.starts_with(": "));
        let described = described.into_iter().map(|line| {
            if is_list { line.strip_prefix(": ").or(line.strip_prefix("  ")).unwrap_or(line) } else { line }
        });
        definitions.push(Definition { terms, body: parser.blocks(&body.join(described).dedented()) });
    }
    if directive.options.has("sorted") {
        definitions
            .sort_by_cached_key(|definition| definition.terms.first().map(|term| plain_text(term).to_lowercase()));
    }
    vec![Block::Definitions(DefinitionKind::Terms, definitions)]
}

impl Parser<'_> {
    pub(in crate::parse) fn define_term(&mut self, term: &mut Vec<Inline>, span: Span) {
        let name = plain_text(term);
        let anchor = self.ids.for_object("term-", &name);
        term.insert(0, target(TargetKind::Term, name, anchor, span));
    }
}

pub fn set_program(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    parser.state.program =
        Some(directive.argument.split_whitespace().collect::<Vec<_>>().join("-")).filter(|name| name != "None");
    Vec::new()
}

/// `-o <file>, --output=<file>` defines each spelling.
pub fn option(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let (program, signature) = (parser.state.program.clone(), &directive.argument);
    let mut term = Vec::new();
    for spelling in signature.lines().flat_map(|line| line.split(", ")) {
        let name = spelling.trim().split([' ', '=', '[']).next().unwrap_or_default();
        let kind = if name.starts_with(['-', '/']) { "" } else { "arg-" };
        let prefix = program.as_ref().map(|program| format!("{program}-")).unwrap_or_default();
        let anchor = parser.ids.for_object("cmdoption-", &format!("{prefix}{kind}{name}"));
        let name = program.as_ref().map_or_else(|| name.to_owned(), |program| format!("{program} {name}"));
        term.push(target(TargetKind::Option, name, anchor, signature.span_of(spelling)));
    }
    term.push(Inline::Code(signature.to_string()));
    vec![Block::Definitions(
        DefinitionKind::Objects,
        vec![Definition { terms: vec![term], body: parser.blocks(&directive.body) }],
    )]
}

fn target(kind: TargetKind, name: String, anchor: String, span: Span) -> Inline {
    Inline::Target(Box::new(Target::new(kind, name, anchor, span)))
}
