//! Breathe's directives, which put a part of the API reference into the page.

use super::{Directive, Parser};
use crate::api::Embedding;
use crate::api::extract::{Answer, ApiProject};
use crate::diagnostic::Code;
use crate::document::{Block, Inline};

pub fn embed(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let (name, defaults) = (directive.argument.trim(), &parser.config.settings.api.embed_options);
    let given = |key: &str| directive.options.iter().find(|(given, _)| *given == key).map(|(_, value)| &**value);
    let embedded = match parser.api.project(&directive.name, given("project"), given("path")) {
        Answer::Ready(ApiProject { api, folder, .. }) => {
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
                folder: folder.as_deref(),
                claim,
            })
            .map_err(|(message, help)| parser.report(Code::UnresolvedReference, span, message, help))
        }
        Answer::Pending => {
            parser.document.is_incomplete = true;
            Err(())
        }
        Answer::Unavailable { message, help } => {
            parser.report(Code::UnresolvedReference, directive.span.clone(), message, help);
            Err(())
        }
    };
    embedded.unwrap_or_else(|()| vec![Block::Paragraph(vec![Inline::Code(name.to_owned())])])
}
