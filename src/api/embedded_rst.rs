//! The reST that a comment holds between `\verbatim embed:rst` and `\endverbatim`.

use std::path::Path;

use super::Writer;
use super::xml::Element;
use crate::document::{Block, Inline};
use crate::source::Span;
use crate::symbol::Name;

pub struct EmbeddedRst<'a> {
    pub text: String,
    /// The symbol whose comment it is in. Names are looked up from there.
    pub scope: Name,
    /// The header and the line of that symbol.
    pub declared_at: Option<(&'a Path, usize)>,
    /// Where findings go if the text is not found in the header.
    pub span: Span,
}

/// Returns the form, such as `:inline`, and the text. `None` if it is ordinary verbatim text.
fn form_and_text(verbatim: &str) -> Option<(&str, &str)> {
    let rest = verbatim.trim_start().strip_prefix("embed:rst")?;
    Some(rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len())))
}

pub fn is_inline_rst(element: &Element) -> bool {
    element.name == "verbatim" && matches!(form_and_text(&element.text()), Some((":inline", _)))
}

impl<'a> Writer<'a> {
    /// `None` if it is ordinary verbatim text.
    pub(super) fn rst_blocks(&mut self, verbatim: &Element) -> Option<Vec<Block>> {
        let verbatim = verbatim.text();
        let (form, text) = form_and_text(&verbatim)?;
        if self.is_repeating {
            return Some(Vec::new());
        }
        let margin = match form {
            ":leading-asterisk" => "*",
            ":leading-slashes" => "///",
            _ => "",
        };
        let mut lines = Vec::new();
        for line in text.trim_start_matches([' ', '\t']).lines() {
            // Spaces take the margin's place, so that the columns stay those of the header.
            if line.trim_start().starts_with(margin) {
                lines.push(line.replacen(margin, &" ".repeat(margin.len()), 1));
            } else {
                lines.push(line.to_owned());
            }
        }
        Some(self.host.rst_blocks(&self.embedded_rst(lines.join("\n"))))
    }

    pub(super) fn rst_inlines(&mut self, verbatim: &Element) -> Vec<Inline> {
        let verbatim = verbatim.text();
        let text = form_and_text(&verbatim).map_or("", |(_, text)| text);
        self.host.rst_inlines(&self.embedded_rst(text.trim().replace('\n', " ")))
    }

    fn embedded_rst(&self, text: String) -> EmbeddedRst<'a> {
        let api = self.api;
        let documented = &self.documented;
        EmbeddedRst {
            text,
            scope: api.place(&documented.id).map(|place| place.symbol_name()).unwrap_or_default(),
            declared_at: api.source_of(&documented.file).map(|file| (file.as_path(), documented.line)),
            span: self.span.clone(),
        }
    }
}
