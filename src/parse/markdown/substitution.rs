//! MyST's `{{ name }}`, which stands for Markdown from the settings or the front matter.

use super::Reader;
use crate::config::Extension;
use crate::diagnostic::Code;
use crate::document::{Block, Inline};
use crate::parse::Parser;
use crate::parse::text::at_most;
use crate::source::{Excerpt, Span};

const MAX_NAME_LENGTH: usize = 200;

/// The name in the `{{ name }}` that `text` starts with, and the length of the whole.
pub fn leading(text: &str) -> Option<(&str, usize)> {
    let (inner, _) = at_most(text, MAX_NAME_LENGTH).strip_prefix("{{")?.split_once("}}")?;
    Some((inner.trim(), inner.len() + "{{}}".len()))
}

impl Reader<'_, '_> {
    /// A substitution that is a whole paragraph may stand for blocks.
    pub(super) fn block_substitution(&mut self) -> Option<Vec<Block>> {
        if !self.parser.has_extension(Extension::Substitution) {
            return None;
        }
        let (_, first_event) = self.events.peek()?;
        let start = first_event.start;
        let (name, length) = leading(&self.text[start..])?;
        let end = start + length;
        // The rest of this line and all of the next must be blank.
        if !self.text[end..].lines().take(2).all(|line| line.trim().is_empty()) {
            return None;
        }
        let value = value(self.parser, name)?;
        // This passes over the paragraph's events.
        self.markup_end = end;
        self.inlines();
        Some(expand(self.parser, name, value, self.text.span(start..end), Parser::blocks))
    }
}

/// `None`, and a finding, if the name has no value.
pub fn inline(parser: &mut Parser, name: &str, span: Span) -> Option<Vec<Inline>> {
    let Some(value) = value(parser, name) else {
        let help = "define it under `[substitutions]` in docsbuild.toml; expressions are not evaluated";
        parser.report(Code::UnresolvedReference, span, format!("no substitution is named `{name}`"), help);
        return None;
    };
    Some(expand(parser, name, value, span, Parser::inlines))
}

fn expand<'p, T: Default>(
    parser: &mut Parser<'p>,
    name: &str,
    value: String,
    span: Span,
    read: fn(&mut Parser<'p>, &Excerpt) -> T,
) -> T {
    parser.read_expansion(format!("`{{{{ {name} }}}}`"), value.len(), &span, |parser| {
        read(parser, &Excerpt::detached(value, span.clone()))
    })
}

fn value(parser: &mut Parser, name: &str) -> Option<String> {
    if let Some(value) = parser.substitution(name) {
        return Some(value);
    }
    if name == "env.docname" {
        return Some(parser.name.to_string());
    }
    parser.sphinx_setting(name.strip_prefix("env.config.")?)
}
