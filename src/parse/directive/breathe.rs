//! Breathe's directives, which put a part of the API reference into the page.

use super::{Directive, Parser};
use crate::api::Embedding;
use crate::diagnostic::Code;
use crate::document::{Block, Inline};
use crate::parse::ApiAccess;

pub fn embed(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    parser.document.embeds_api = true;
    let (name, defaults) = (directive.argument.trim(), &parser.config.settings.api.embed_options);
    let embedded = match parser.api {
        ApiAccess::Ready(api, folder) => {
            let option = |key: &str| match directive.options.iter().find(|(given, _)| *given == key) {
                Some((_, value)) => Some(&**value),
                None => defaults.iter().any(|default| default == key).then_some(""),
            };
            let span = if name.is_empty() { directive.span.clone() } else { directive.argument.full_span() };
            let claim = &mut |wanted: &str| parser.ids.for_object("", wanted);
            api.embed(Embedding {
                directive: &directive.name,
                name,
                option: &option,
                span: span.clone(),
                folder,
                claim,
            })
            .map_err(|(message, help)| parser.report(Code::UnresolvedReference, span, message, help))
        }
        ApiAccess::Pending => {
            parser.document.is_incomplete = true;
            Err(())
        }
        ApiAccess::Absent => {
            let message = format!("`{}` needs Doxygen's output, and no Doxyfile was found", directive.name);
            let help = "name the headers as `input`, or the Doxyfile as `doxyfile`, under `[api]` in docsbuild.toml";
            parser.report(Code::UnresolvedReference, directive.span.clone(), message, help);
            Err(())
        }
    };
    embedded.unwrap_or_else(|()| vec![Block::Paragraph(vec![Inline::Code(name.to_owned())])])
}
