//! Content for some editions: `{only} khr and not pdf`.

use std::iter::Peekable;
use std::mem;

use super::{Directive, Parser};
use crate::document::{Block, Node, walk};

/// Bounds the nesting of parentheses.
const MAX_EXPRESSION_LENGTH: usize = 500;

pub fn only(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let spaced = directive.argument.replace('(', " ( ").replace(')', " ) ");
    let mut expression = Expression { words: spaced.split_whitespace().peekable(), parser };
    let verdict = (directive.argument.len() <= MAX_EXPRESSION_LENGTH).then(|| expression.either()).flatten();
    let verdict = verdict.filter(|_| expression.words.next().is_none());
    if verdict.is_none() {
        directive.report_syntax(
            parser,
            "needs a condition on tags; its content is shown",
            "join tags with `and`, `or`, `not` and parentheses",
        );
    }
    if verdict != Some(false) {
        return parser.blocks(&directive.body);
    }
    read_without_showing(parser, directive)
}

/// The body is read all the same: ids then agree between editions, and its toctrees excuse their pages.
pub(super) fn read_without_showing(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let outer =
        (mem::take(&mut parser.footnotes), parser.document.html_meta.clone(), parser.document.section_numbering.take());
    let withheld = parser.without_findings(|parser| parser.blocks(&directive.body));
    (parser.footnotes, parser.document.html_meta, parser.document.section_numbering) = outer;
    walk(&withheld, &mut |node| {
        if let Node::Block(Block::Toctree(toctree)) = node {
            parser.document.toctrees_of_other_editions.push(toctree.clone());
        }
    });
    Vec::new()
}

struct Expression<'e, 'p> {
    words: Peekable<std::str::SplitWhitespace<'e>>,
    parser: &'e mut Parser<'p>,
}

impl Expression<'_, '_> {
    fn either(&mut self) -> Option<bool> {
        let mut value = self.both()?;
        while self.words.next_if_eq(&"or").is_some() {
            value |= self.both()?;
        }
        Some(value)
    }

    fn both(&mut self) -> Option<bool> {
        let mut value = self.single()?;
        while self.words.next_if_eq(&"and").is_some() {
            value &= self.single()?;
        }
        Some(value)
    }

    fn single(&mut self) -> Option<bool> {
        match self.words.next()? {
            "not" => Some(!self.single()?),
            "(" => self.either().filter(|_| self.words.next() == Some(")")),
            ")" | "and" | "or" => None,
            tag => Some(self.parser.has_tag(tag)),
        }
    }
}
