//! `glossary`, whose terms the `term` role refers to.

use super::{Directive, Parser};
use crate::document::{Block, Definition, DefinitionKind, Inline, Target, TargetKind, plain_text};
use crate::parse::text::indent;
use crate::source::Span;

pub fn glossary(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let body = &directive.body;
    let mut definitions = Vec::new();
    let mut lines = lines_without_comments(body).into_iter().peekable();
    while lines.peek().is_some() {
        let mut terms = Vec::new();
        while let Some(line) = lines.next_if(|line| !is_in_definition(line)) {
            // What follows ` : ` is a key to sort by.
            let mut term = parser.inlines(&body.part(line.split(" : ").next().unwrap_or(line)));
            parser.define_term(&mut term, body.span_of(line));
            terms.push(term);
        }
        let mut definition = Vec::new();
        while let Some(line) = lines.next_if(|line| is_in_definition(line)) {
            definition.push(line);
        }
        remove_list_markers(&mut definition);
        definitions.push(Definition { terms, body: parser.blocks(&body.join(definition).dedented()) });
    }
    if directive.options.has("sorted") {
        definitions.sort_by_cached_key(|entry| entry.terms.first().map(|term| plain_text(term).to_lowercase()));
    }
    vec![Block::Definitions(DefinitionKind::Terms, definitions)]
}

/// Leaves out the comments of both reST and MyST.
fn lines_without_comments(text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut is_in_rst_comment = false;
    for line in text.lines() {
        is_in_rst_comment = line.starts_with(".. ") || (is_in_rst_comment && indent(line) > 0);
        if !is_in_rst_comment && !line.starts_with('%') {
            lines.push(line);
        }
    }
    lines
}

fn is_in_definition(line: &str) -> bool {
    line.trim().is_empty() || indent(line) > 0 || line.starts_with(": ")
}

/// MyST may write the entries as a definition list, in which a definition starts with `: `.
fn remove_list_markers(lines: &mut [&str]) {
    if !lines.iter().any(|line| line.starts_with(": ")) {
        return;
    }
    for line in lines {
        *line = line.strip_prefix(": ").or(line.strip_prefix("  ")).unwrap_or(line);
    }
}

impl Parser<'_> {
    /// Puts a target at the start of `term`.
    pub(in crate::parse) fn define_term(&mut self, term: &mut Vec<Inline>, span: Span) {
        let name = plain_text(term);
        let anchor = self.ids.for_object("term-", &name);
        term.insert(0, Inline::target(Target::new(TargetKind::Term, name, anchor, span)));
    }
}
