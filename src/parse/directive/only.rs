//! Content for some editions: `{only} khr and not pdf`.

use std::iter::Peekable;
use std::mem;

use super::{Directive, Parser};
use crate::document::{Block, Node, walk};

/// Bounds the nesting of parentheses.
const MAX_EXPRESSION_LENGTH: usize = 500;

pub fn only(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    match evaluate(parser, &directive.argument) {
        Some(true) => {}
        Some(false) => return read_without_showing(parser, directive),
        None => {
            let help = "join tags with `and`, `or`, `not` and parentheses";
            directive.report_syntax(parser, "needs a condition on tags; its content is shown", help);
        }
    }
    parser.blocks(&directive.body)
}

/// `None` if `condition` is not well formed.
fn evaluate(parser: &mut Parser, condition: &str) -> Option<bool> {
    if condition.len() > MAX_EXPRESSION_LENGTH {
        return None;
    }
    let spaced = condition.replace('(', " ( ").replace(')', " ) ");
    let mut expression = Expression { words: spaced.split_whitespace().peekable(), parser };
    let value = expression.or_chain()?;
    if expression.words.next().is_none() { Some(value) } else { None }
}

/// The body is read although it is not shown, so that ids agree between editions and the pages in its toctrees are
/// not taken for orphans.
pub(super) fn read_without_showing(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let footnotes = mem::take(&mut parser.footnotes);
    let html_meta = parser.document.html_meta.clone();
    let section_numbering = parser.document.section_numbering.take();
    let hidden = parser.without_findings(|parser| parser.blocks(&directive.body));
    parser.footnotes = footnotes;
    parser.document.html_meta = html_meta;
    parser.document.section_numbering = section_numbering;
    walk(&hidden, &mut |node| {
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
    fn or_chain(&mut self) -> Option<bool> {
        let mut value = self.and_chain()?;
        while self.words.next_if_eq(&"or").is_some() {
            value |= self.and_chain()?;
        }
        Some(value)
    }

    fn and_chain(&mut self) -> Option<bool> {
        let mut value = self.operand()?;
        while self.words.next_if_eq(&"and").is_some() {
            value &= self.operand()?;
        }
        Some(value)
    }

    fn operand(&mut self) -> Option<bool> {
        match self.words.next()? {
            "not" => Some(!self.operand()?),
            "(" => {
                let value = self.or_chain()?;
                self.words.next_if_eq(&")")?;
                Some(value)
            }
            ")" | "and" | "or" => None,
            tag => Some(self.parser.has_tag(tag)),
        }
    }
}
