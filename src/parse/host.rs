//! The parser as the page into which the API reference is written.

use std::mem;
use std::path::Path;
use std::sync::Arc;

use super::domain::Scope;
use super::{Context, FileScope, Parser, rst};
use crate::api::{EmbeddedRst, PageHost};
use crate::config::Syntax;
use crate::diagnostic::Diagnostic;
use crate::document::{Anchor, Block, Document, Inline};
use crate::source::{Excerpt, PageName, Source, Span};
use crate::symbol::{Domain, Name, Symbol};

/// Makes a document that has no file of its own, and returns it with what was found in it.
pub fn generate_document(
    name: &PageName,
    source: &Arc<Source>,
    context: Context,
    write: &dyn Fn(&mut dyn PageHost) -> Vec<Block>,
) -> (Document, Vec<Diagnostic>) {
    let mut parser = Parser::new(name, source, Syntax::Rst, context);
    let blocks = write(&mut parser);
    (Document { blocks, ..parser.document }, parser.findings)
}

impl PageHost for Parser<'_> {
    fn anchor_like(&mut self, wanted: &str) -> Anchor {
        self.ids.for_object("", wanted)
    }

    fn symbol_anchors(&mut self, readable: &str, symbol: &Symbol) -> Vec<Anchor> {
        self.ids.for_symbol("", readable, symbol)
    }

    fn namespace(&mut self, domain: Domain) -> Arc<Name> {
        self.domains.scope(domain).name.clone()
    }

    fn project_root(&self) -> &Path {
        &self.config.project_root
    }

    fn rst_blocks(&mut self, embedded: &EmbeddedRst) -> Vec<Block> {
        self.in_comment(embedded, rst::embedded)
    }

    fn rst_inlines(&mut self, embedded: &EmbeddedRst) -> Vec<Inline> {
        self.in_comment(embedded, |parser, text| {
            let scope = FileScope { syntax: Syntax::Rst, ..parser.scope.clone() };
            parser.with_scope(scope, |parser| parser.inlines(text))
        })
    }
}

impl Parser<'_> {
    /// Reads reST in the scope of the symbol whose comment it stands in.
    fn in_comment<T: Default>(&mut self, embedded: &EmbeddedRst, read: fn(&mut Parser, &Excerpt) -> T) -> T {
        let span = self.place_in_header(embedded).unwrap_or_else(|| embedded.span.clone());
        let text = Excerpt::detached(embedded.text.clone(), span.clone());
        let scope = Scope::new(Name::clone(&embedded.scope), None);
        let outer_c = mem::replace(self.domains.scope(Domain::C), scope.clone());
        let outer_cpp = mem::replace(self.domains.scope(Domain::Cpp), scope);
        // It is read like an include, because a comment may hold a directive that shows the same comment.
        let name = format!("the comment at {span}");
        let result = self.read_expansion(name, text.len(), &span, |parser| read(parser, &text));
        *self.domains.scope(Domain::C) = outer_c;
        *self.domains.scope(Domain::Cpp) = outer_cpp;
        result
    }

    /// The XML has only the line of the declaration, so the text is looked for above that.
    fn place_in_header(&self, embedded: &EmbeddedRst) -> Option<Span> {
        let (file, line) = embedded.declared_at?;
        let header = self.files.read(file).ok()?;
        let first_line = embedded.text.trim().lines().next()?;
        let end = header.offset_after_lines(line);
        let start = header.text[..end].rfind(first_line).or_else(|| header.text.find(first_line))?;
        Some(header.span(start..start + first_line.len()))
    }
}
